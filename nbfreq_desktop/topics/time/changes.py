"""The Record view: its answer, its figures, and the tables of steps and trends."""

from dataclasses import replace
from typing import Any

import numpy as np

from nbfreq_desktop.charts.model import ResultTable, Section
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.time import wording
from nbfreq_desktop.topics.time.record_plot import RECORD
from nbfreq_desktop.topics.time.results.findings import SeriesFinding, findings_of, subject_findings
from nbfreq_desktop.topics.time.results.gathering import record_of
from nbfreq_desktop.topics.time.results.record import Record
from nbfreq_desktop.topics.time.stretch import STRETCH, stretch_of

_FORMS = {"steady": "none clear", "steps": "steps", "trend": "trend"}
_LIMITS = ("Lower 95% limit", "Upper 95% limit")
_STEP_TIPS = {
    "Time (95% interval)": "The range in which the last time before the step may lie.",
    "Mean before": "Of the stretch up to the step, without any cycle.",
    "Mean after": "Of the stretch from the step on, without any cycle.",
}


def size_of(record: Record, size: float) -> float:
    """A difference of levels as tables give it: on the ratio scale, in percent."""
    with np.errstate(over="ignore"):
        return float(100 * (np.power(10.0, size) - 1)) if record.whole.log10 else size


def _percent_sign(record: Record) -> str:
    return " (%)" if record.whole.log10 else ""


def steps_table(record: Record, findings: list[SeriesFinding]) -> ResultTable | None:
    rows: list[dict[str, Any]] = []
    for each in findings:
        for step in each.changes.step_list if each.changes else ():
            sizes = (size_of(record, s) for s in (step.after - step.before, *step.size_interval))
            rows.append(
                ({"Series": each.readings.name} if len(findings) > 1 else {})
                | {"Last time before": record.text(step.time)}
                | {"Time (95% interval)": record.range_text(step.low, step.high)}
                | {"Mean before": float(each.readings.to_data(step.before))}
                | {"Mean after": float(each.readings.to_data(step.after))}
                | dict(zip((f"Change{_percent_sign(record)}", *_LIMITS), sizes, strict=True))
            )
    return ResultTable.of_rows("time-steps", "Steps", rows, _STEP_TIPS) if rows else None


def _trends_table(
    record: Record, findings: list[SeriesFinding], key: str, title: str, first: str
) -> ResultTable | None:
    length, per = wording.rate_unit(record)
    slope = f"Slope {per}{_percent_sign(record)}"
    rows = [
        {
            first: each.readings.name,
            "Time points": len(found.levels.times),
            "Kind of change": _FORMS[found.form],
            "p": found.p,
        }
        | {
            name: size_of(record, rate * length)
            for name, rate in zip(
                (slope, *_LIMITS), (found.slope, *found.slope_interval), strict=True
            )
        }
        for each in findings
        if (found := each.changes)
    ]
    tips = {
        "p": "An approximate p-value for any change.",
        slope: "Of a straight line, whether or not that is the best fit.",
    }
    return replace(ResultTable.of_rows(key, title, rows, tips), p_values=("p",)) if rows else None


def words_and_tables(session: Session, progress: Progress) -> Section:
    record = record_of(session, part(progress, 0, 0.3))
    findings = findings_of(record, part(progress, 0.3, 0.6))
    subjects = subject_findings(record, part(progress, 0.6, 1))
    noun = record.noun.singular
    tables = (
        steps_table(record, findings),
        _trends_table(record, findings, "time-changes", "Changes", "Series"),
        _trends_table(record, subjects, "time-subjects", "Each one alone", noun.capitalize()),
    )
    return Section(
        "Record",
        wording.headline(record, findings),
        wording.explanation(record, findings, subjects),
        tables=[each.noted(record.caveat) for each in tables if each is not None],
    )


def section(session: Session, progress: Progress) -> Section:
    words = words_and_tables(session, part(progress, 0, 0.5))
    figures = [RECORD.build(session, part(progress, 0.5, 0.9))]
    if stretch_of(session) is not None:
        figures.append(STRETCH.build(session, part(progress, 0.9, 1)))
    return replace(words, figures=figures)
