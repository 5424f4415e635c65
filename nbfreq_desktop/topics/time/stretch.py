"""A stretch of a record: its shape beside the rest, and the edits that filter or group by time."""

import numpy as np

from nbfreq_desktop.charts.framing import OUTSIDE, Window, caption, frame, top_of
from nbfreq_desktop.charts.model import Area, Axis, Chart, Layer, Line
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.charts.terms import axis_of
from nbfreq_desktop.charts.wording import count, shorten
from nbfreq_desktop.engine import Result, Settings, analyze_sample
from nbfreq_desktop.engine.sample.sample import MIN_VALUES
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data.date_parts import with_column
from nbfreq_desktop.study.data.row_edits import set_time
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import Condition
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.setup.time_options import TimeOptions
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.histogram import density_curve, max_height_in
from nbfreq_desktop.topics.time.results.findings import SeriesFinding, findings_of
from nbfreq_desktop.topics.time.results.gathering import (
    column_times,
    readings_of,
    record_of,
    year_columns,
)
from nbfreq_desktop.topics.time.results.record import Record
from nbfreq_desktop.topics.time.wording import level_text


def _rows_of(record: Record, stretch: Window) -> slice:
    times = record.whole.times
    return slice(times.searchsorted(stretch[0]), times.searchsorted(stretch[1], "right"))


def snapped(record: Record, stretch: Window) -> Window | None:
    """The first and last time inside a range; None if it leaves too few readings in or out."""
    rows, times = _rows_of(record, stretch), record.whole.times
    if not MIN_VALUES <= rows.stop - rows.start <= len(times) - MIN_VALUES:
        return None
    return float(times[rows.start]), float(times[rows.stop - 1])


def stretch_of(session: Session) -> Window | None:
    """The stretch that the user has dragged across, if it still lies in the record."""
    stretch = session.setup.timing.stretch
    return None if stretch is None else snapped(readings_of(session), stretch)


def _inside(session: Session) -> tuple[Record, Window, np.ndarray]:
    record, stretch = readings_of(session), stretch_of(session)
    if stretch is None:
        raise UserError("Drag across a stretch of the record to see its shape beside the rest.")
    inside = np.zeros(len(record.whole.values), bool)
    inside[_rows_of(record, stretch)] = True
    return record, stretch, inside


def summary(session: Session) -> str:
    record, stretch, inside = _inside(session)
    values, weights = record.whole.values, record.whole.design.amounts
    text = f"{record.between(*stretch)}: {count(int(inside.sum()), 'reading')}"
    if record.source.period is not None:
        return f"{text}."
    own, rest = (
        float(np.average(values[rows], weights=None if weights is None else weights[rows]))
        for rows in (inside, ~inside)
    )
    own_text, rest_text = (level_text(record, each, own - rest) for each in (own, rest))
    return f"{text} with a mean of {own_text}, against {rest_text} in the rest."


def _beside_the_rest(session: Session, progress: Progress) -> list[Chart]:
    record, stretch, inside = _inside(session)
    whole, log = record.whole, record.whole.log10
    parts: dict[str, tuple[np.ndarray, Ink]] = {
        "The rest": (~inside, "muted"),
        record.between(*stretch): (inside, "second"),
    }
    results: list[Result] = []
    for name, (rows, _) in parts.items():
        progress(len(results) / 2)
        sample = whole.take(rows, name).sample(record.source.period)
        results.append(analyze_sample(sample, Settings(log10=log)))
    frames = np.array([frame(result, log=log) for result in results])
    window, top = (float(frames.min()), float(frames.max())), 0.0
    layers: list[Layer] = []
    for (name, (_, ink)), result in zip(parts.items(), results, strict=True):
        x, y = density_curve(result, window, log, 400)
        top = max(top, max_height_in(window, x, y))
        layers += [Area(x, np.zeros(len(x)), y, ink, opacity=0.15), Line(x, y, ink, name)]
    outside = sum(each.n - each.sample.count_between(*window) for each in results)
    return [
        Chart(
            Axis(
                shorten(record.quantity, 60),
                log=log,
                limits=window,
                notation=record.column.notation,
            ),
            axis_of("ratio_density" if log else "value_density", top_of(top)),
            layers,
            caption=caption(record.caveat),
            outside=f"{OUTSIDE}: {count(outside, 'value')}" if outside else "",
        )
    ]


STRETCH = Recipe("time-stretch", "Stretch", _beside_the_rest)


def filter_to_stretch(session: Session, progress: Progress = silent) -> Study:
    """Keeps the rows of the stretch; in a table with a column for each time, those columns."""
    record, (first, last), _ = _inside(session)
    study = session.study.changed_part(TimeOptions, stretch=None)
    if names := year_columns(study):
        times = column_times(names)[1]
        kept = [name for name, time in zip(names, times, strict=True) if first <= time <= last]
        if len(kept) < 2:
            raise UserError("A record needs two times or more; drag across a longer stretch.")
        study = edits.choose_column(
            study, study.setup.column if study.setup.column in kept else kept[-1]
        )
        return study.changed_part(CompareOptions, columns=tuple(kept))
    name = record.scale.column
    if name is None:
        study, name = with_column(
            _with_fixed_time(study, record), "Time", record.scale.formula, progress
        )
    return edits.add_filter(
        edits.add_filter(study, Condition(name, "≥", first)), Condition(name, "≤", last)
    )


def _with_fixed_time(study: Study, record: Record) -> Study:
    """Settles the time that was guessed, so that a column made from it cannot take its place."""
    return set_time(study, record.roles.time)


def stepped_series(record: Record, findings: list[SeriesFinding]) -> SeriesFinding | None:
    """The finding whose stretches can become a column: the only one with steps, in a long table."""
    stepped = [each for each in findings if each.changes and each.changes.step_list]
    return stepped[0] if len(findings) == len(stepped) == 1 and record.scale.formula else None


def group_by_stretches(session: Session, progress: Progress = silent) -> Study:
    """Makes a column that names the stretch between steps of each row, and groups by it."""
    record = record_of(session)
    finding = stepped_series(record, findings_of(record))
    if finding is None or finding.changes is None:
        raise UserError("This record has no steps, so it has no stretches to compare.")
    times, scale = finding.changes.levels.times, record.scale
    cuts = times.searchsorted([step.time for step in finding.changes.step_list], "right")
    names = [
        record.between(times[start], times[stop - 1]).replace('"', '""')
        for start, stop in zip([0, *cuts], [*cuts, len(times)], strict=True)
    ]
    if len(set(names)) < len(names):
        names = [f"{number}: {name}" for number, name in enumerate(names, 1)]
    cases = [
        f'{scale.formula} < {scale.literal(times[cut])}, "{name}"'
        for cut, name in zip(cuts, names, strict=False)
    ]
    formula = f'if({", ".join(cases)}, "{names[-1]}")'
    study = _with_fixed_time(session.study, record)
    study, name = with_column(study, "Stretch", formula, progress, found_in=study.setup.column)
    in_order = tuple(each.replace('""', '"') for each in names)
    return edits.compare_by(study, name).changed_part(CompareOptions, order=in_order)
