"""The steps and trends of a record: of each series, and of each subject."""

from dataclasses import dataclass, replace

from nbfreq_desktop.engine import AnalysisError, Changes
from nbfreq_desktop.engine.time.changes import changes_of
from nbfreq_desktop.engine.time.windows import MovingShape, moving_shape
from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.topics.time.results.record import Readings, Record

_CIRCULAR = "Values that go round have no level, so they are drawn but not tested for a change."


@dataclass(frozen=True, eq=False)
class SeriesFinding:
    """The `changes` of one series, or else the `problem` that prevented a test."""

    readings: Readings
    changes: Changes | None
    problem: str = ""

    @property
    def has_changed(self) -> bool:
        return self.changes is not None and self.changes.form != "steady"


def _finding(record: Record, readings: Readings, among: int = 1) -> SeriesFinding:
    """The p-value is adjusted by Bonferroni's rule for `among` series."""
    if record.source.period is not None:
        return SeriesFinding(readings, None, _CIRCULAR)
    try:
        found = changes_of(readings.levels, record.scale.periods)
    except AnalysisError as refusal:
        return SeriesFinding(readings, None, str(refusal))
    return SeriesFinding(readings, found.with_p(min(found.p * among, 1.0)))


def findings_of(record: Record, progress: Progress = silent) -> list[SeriesFinding]:
    """One for each series."""

    def find() -> list[SeriesFinding]:
        series = record.series
        return [_finding(record, each, len(series)) for each, _ in stages(series, progress)]

    return record.cache.get("findings", None, find, progress)


def pooled_finding(record: Record) -> SeriesFinding:
    """That of several series together. Each has its own level, so a gap in one is no change."""

    def find() -> SeriesFinding:
        whole = record.whole
        if whole.design.subjects is None and record.groups is not None:
            whole = replace(whole, design=replace(whole.design, subjects=record.groups + 1))
        return _finding(record, whole)

    return record.cache.get("pooled finding", None, find)


def subject_findings(record: Record, progress: Progress = silent) -> list[SeriesFinding]:
    """One for each subject that can be tested alone, unless the subjects are the series."""

    def find() -> list[SeriesFinding]:
        subjects = [] if record.by in record.roles.subject else record.subjects
        found = (_finding(record, each) for each, _ in stages(subjects, progress))
        return [each for each in found if each.changes]

    return record.cache.get("subject findings", None, find, progress)


def shape_of(record: Record, progress: Progress = silent) -> MovingShape | None:
    """The shape of all the readings through time; None if they are too few."""
    whole, period = record.whole, record.source.period
    return record.cache.get(
        "shape",
        None,
        lambda: moving_shape(whole.values, whole.design, whole.log10, period, progress),
        progress,
    )
