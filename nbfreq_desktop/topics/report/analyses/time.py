"""The report on a record through time."""

from nbfreq_desktop import __version__
from nbfreq_desktop.assets import APP_NAME
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.report.analyses.kind import (
    AnalysisKind,
    AnalysisText,
    OutlineEntry,
    column_title,
    filters_fact,
    non_empty,
    weighting_fact,
)
from nbfreq_desktop.topics.shape import methods
from nbfreq_desktop.topics.time import changes, cycles, orbits, trends
from nbfreq_desktop.topics.time.methods import CYCLES, changes_paragraph
from nbfreq_desktop.topics.time.record_plot import RECORD
from nbfreq_desktop.topics.time.results.findings import findings_of
from nbfreq_desktop.topics.time.results.gathering import has_time, record_of, year_columns
from nbfreq_desktop.topics.time.results.panels import panel_comparison


def _name(study: Study) -> str:
    setup = study.setup
    name = study.table.name if year_columns(study) else column_title(study)
    return ", ".join(filter(None, (f"{name} through time", setup.group)))


def _series_text(session: Session, progress: Progress) -> AnalysisText:
    """For Trends and Orbits along groups that are no times, such as doses."""
    comparison = panel_comparison(session, progress)
    preparation = methods.preparation_of_several(comparison.analyses)
    return AnalysisText(
        (trends.answer(comparison, progress),),
        non_empty(weighting_fact(session), filters_fact(session)),
        " ".join([*preparation, methods.methods_for_several(comparison.analyses)]),
    )


def _text(session: Session, progress: Progress) -> AnalysisText:
    if not has_time(session.study):
        return _series_text(session, progress)
    section, record = changes.words_and_tables(session, progress), record_of(session)
    facts = non_empty(
        f"n = {len(record.whole.values):,}",
        weighting_fact(session),
        "ratio scale" if record.whole.log10 else "",
        filters_fact(session),
        record.caveat,
    )
    used = [record.column.name, *record.roles.time]
    words = [
        f"Change through time was analysed in {APP_NAME} {__version__}.",
        *methods.preparation(session.setup, session.study.table, used),
        changes_paragraph(record, findings_of(record)),
    ]
    return AnalysisText(non_empty(section.headline, section.explanation), facts, " ".join(words))


def _outline(session: Session, progress: Progress) -> list[OutlineEntry]:
    findings = findings_of(record_of(session, progress), progress)
    only_steps = all(each.changes and each.changes.step_list for each in findings)
    return [(RECORD,), "time-steps", *([] if only_steps else ["time-changes"])]


def _trend_methods(session: Session, progress: Progress) -> str:
    comparison = panel_comparison(session, progress)
    return "" if comparison.timeline is None else " ".join(trends.methods(comparison, progress))


def _record_methods(session: Session, progress: Progress) -> str:
    if not session.setup.timing.shading:
        return ""
    return (
        "The shape through time is the network-based curve (Derrible and Ahmad, 2015) of a moving "
        "window, which covers a twentieth of the time on show and at least 40 readings."
    )


TIME = AnalysisKind(
    place="time",
    is_in_focus=lambda session, place: place == "time" and has_time(session.study),
    name=_name,
    text=_text,
    outline=_outline,
    extra_methods={
        RECORD.key: _record_methods,
        **dict.fromkeys((cycles.CYCLE.key, "time-cycle-means"), lambda session, progress: CYCLES),
        **dict.fromkeys((trends.TRENDS.key, trends.NETWORK.key), _trend_methods),
        **dict.fromkeys((orbits.PATHS.key, orbits.POLAR.key), orbits.methods),
    },
)
