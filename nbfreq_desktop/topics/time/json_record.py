"""A record's changes and cycles as plain values, for JSON."""

from typing import Any

from nbfreq_desktop import __version__
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.time import wording
from nbfreq_desktop.topics.time.changes import size_of
from nbfreq_desktop.topics.time.results.cycles import cycles_of
from nbfreq_desktop.topics.time.results.findings import SeriesFinding, findings_of
from nbfreq_desktop.topics.time.results.gathering import readings_of, record_of
from nbfreq_desktop.topics.time.results.record import Record
from nbfreq_desktop.topics.time.results.timescale import iso_text


def _time(record: Record, time: float) -> float | str:
    """A number as it is, and a date in ISO 8601."""
    return iso_text(time) if record.scale.kind == "date" else time


def _series(record: Record, finding: SeriesFinding) -> dict[str, Any]:
    readings, found = finding.readings, finding.changes
    about = {"name": readings.name, "n": len(readings.values), "times": len(readings.levels.times)}
    if found is None:
        return about | {"form": None, "p": None, "steps": [], "problem": finding.problem}
    length, per = wording.rate_unit(record)
    slopes = (size_of(record, length * each) for each in (found.slope, *found.slope_interval))
    steps = [
        {name: _time(record, getattr(step, name)) for name in ("time", "low", "high")}
        | {name: float(readings.to_data(getattr(step, name))) for name in ("before", "after")}
        for step in found.step_list
    ]
    return (
        about
        | {"form": found.form, "p": found.p, "steps": steps}
        | dict(zip(("slope", "slope_low", "slope_high"), slopes, strict=True))
        | {"slope_per": per.partition(" ")[2], "periods": found.cycles}
    )


def json_record(session: Session) -> dict[str, Any]:
    """`form`, `p` and `steps` at the top are those of the series with the clearest change."""
    record = record_of(session)
    findings = findings_of(record)
    series = [_series(record, each) for each in findings]
    clearest = min(series, key=lambda each: 2 if each["p"] is None else each["p"])
    cycles = {
        part: {
            "clear": cycle.is_clear,
            "highest": cycle.names[cycle.means.argmax()],
            "lowest": cycle.names[cycle.means.argmin()],
            "means": dict(zip(cycle.names, cycle.means.tolist(), strict=True)),
        }
        for part, cycle in cycles_of(readings_of(session)).items()
    }
    return {
        "version": __version__,
        "column": record.name,
        **record.roles.record(),
        "by": record.by,
        "every": record.every,
        "log10": record.whole.log10,
        "headline": wording.headline(record, findings),
        **{key: clearest[key] for key in ("form", "p", "steps")},
        "series": series,
        "cycles": cycles,
    }
