"""The record: values against time, their steps or trend, and the shape through time behind them."""

from itertools import pairwise

import numpy as np

from nbfreq_desktop.charts.framing import Window, caption, edited_limits
from nbfreq_desktop.charts.group_colours import INKS
from nbfreq_desktop.charts.model import Area, Axis, Chart, Heat, Layer, Line, Points, Span
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.engine.time.windows import MovingShape
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import OpenLimits
from nbfreq_desktop.topics.compare.scene import evenly_chosen
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.time.results.findings import SeriesFinding, findings_of, shape_of
from nbfreq_desktop.topics.time.results.gathering import record_of
from nbfreq_desktop.topics.time.results.record import Readings, Record
from nbfreq_desktop.topics.time.stretch import stretch_of
from nbfreq_desktop.topics.time.wording import curve_points

#: More times than this in view are drawn as the lowest and highest in each of `_COLUMNS` parts.
_MOST_TIMES, _COLUMNS = 1000, 300
#: At most this many readings get a dot each, and so many subjects a line.
_MOST_DOTS, _MOST_LINES = 300, 150
#: The cells of the shading, across and up.
_SHADED = (150, 120)
#: The darkest shade, on the palette's ramp. Lines must still show against it.
_DARKEST = 0.42


def _in_view(times: np.ndarray, window: Window) -> slice:
    """The times in view, and one more at each end so that a line runs to the edge."""
    return slice(
        max(times.searchsorted(window[0]) - 1, 0), times.searchsorted(window[1], "right") + 1
    )


def _with_gaps(times: np.ndarray, values: np.ndarray, gap: float) -> tuple[np.ndarray, np.ndarray]:
    breaks = 1 + np.flatnonzero(np.diff(times) > gap)
    return np.insert(times, breaks, np.nan), np.insert(values, breaks, np.nan)


def _trace(
    readings: Readings, window: Window, most: int = _MOST_TIMES
) -> tuple[np.ndarray, np.ndarray, bool]:
    """The x and y of a series' line, and whether that is the outline of more than `most` times."""
    levels = readings.levels
    shown = _in_view(levels.times, window)
    times, values = levels.times[shown], levels.values[shown]
    if len(times) <= most:
        return *_with_gaps(times, readings.to_data(values), readings.gap), False
    edges = np.linspace(times[0], times[-1], min(most, _COLUMNS) + 1)
    starts = np.unique(times.searchsorted(edges[:-1]))
    firsts, lasts = times[starts], times[np.append(starts[1:], len(times)) - 1]
    is_gap = firsts[1:] - lasts[:-1] > max(readings.gap, edges[1] - edges[0])
    breaks = np.append(1 + np.flatnonzero(is_gap), len(starts))
    x = np.insert((firsts + lasts) / 2, breaks, np.nan)
    y = [
        np.insert(each.reduceat(values, starts), breaks, np.nan)
        for each in (np.minimum, np.maximum)
    ]
    return np.tile(x, 2), readings.to_data(np.concatenate(y)), True


def _series_layers(readings: Readings, window: Window, name: str) -> tuple[list[Layer], bool]:
    """A series as a line, with dots where they have room or where a gap leaves one alone."""
    x, y, is_outline = _trace(readings, window)
    known = np.pad(np.isfinite(x), 1)
    dotted = known[1:-1] if len(x) <= _MOST_DOTS else known[1:-1] & ~known[2:] & ~known[:-2]
    own = name.casefold() or "readings"
    return [
        Line(x, y, readings.ink, name, weight=0.6 if len(x) <= _MOST_DOTS else 0.4, part=own),
        Points(x[dotted], y[dotted], readings.ink, weight=0.55, part=own),
    ], is_outline


def _subject_layers(record: Record, window: Window, followed: tuple[str, ...]) -> list[Layer]:
    """A thin line for each subject, and a coloured one for each that the user follows."""
    subjects = [] if record.by in record.roles.subject else record.subjects
    if not subjects:
        return []
    chosen = [subjects[index] for index in evenly_chosen(len(subjects), _MOST_LINES)]
    traces = [_trace(each, window, 100)[:2] for each in chosen]
    x, y = (
        np.concatenate([np.append(each, np.nan) for each in own])
        for own in zip(*traces, strict=True)
    )
    name = f"Each {record.noun.singular}"
    layers: list[Layer] = [Line(x, y, "muted", name, weight=0.15, part="subjects")]
    marked = [each for each in subjects if each.name in followed]
    for each, ink in zip(marked, INKS[len(record.series) :], strict=False):
        layers.append(Line(*_trace(each, window)[:2], ink, shorten(each.name), "dashed", 0.9))
    return layers


def _row_dots(readings: Readings, window: Window) -> list[Layer]:
    """The single rows behind the means, where there is room for them."""
    shown = _in_view(readings.times, window)
    x, y = readings.times[shown], readings.values[shown]
    if len(readings.levels.times) == len(readings.values) or len(x) > 10 * _MOST_DOTS:
        return []
    return [Points(x, y, readings.ink, weight=0.45, opacity=0.35, part="rows")]


def _circular_dots(readings: Readings, window: Window, named: bool) -> Layer:
    """Evenly chosen readings of values that go round, which have neither a line nor a mean."""
    shown = _in_view(readings.times, window)
    x, y = readings.times[shown], readings.values[shown]
    step, name = len(x) // _MOST_TIMES + 1, shorten(readings.name) if named else ""
    return Points(x[::step], y[::step], readings.ink, name, weight=0.45, opacity=0.6)


def _fit_layers(finding: SeriesFinding, ink: Ink, named: bool) -> list[Layer]:
    """The steps with their intervals, or the trend with its band."""
    found, to_data = finding.changes, finding.readings.to_data
    if found is None or not finding.has_changed:
        return []
    times = found.levels.times
    layers: list[Layer] = []
    if found.form == "steps":
        steps = found.step_list

        def halfway_after(time: float) -> float:
            return float(time + times[times.searchsorted(time, "right")]) / 2

        for step in steps:
            name = "When (95% interval)" if named and step is steps[0] else ""
            high = times[times.searchsorted(step.high, "right")]
            layers.append(Span(step.low, high, ink, name, 0.13, part="intervals"))
        edges = [times[0], *(halfway_after(step.time) for step in steps), times[-1]]
        x = np.ravel(list(pairwise(edges)))
        y, name = np.repeat([steps[0].before, *(step.after for step in steps)], 2), "Level"
    elif found.curve is not None:
        (x, y), name = curve_points(found), "Trend"
    else:
        x, name = (
            np.array([times[0], times.mean(), times[-1]]),
            "Trend, with its slope's 95% interval",
        )
        y, *ends = (
            found.levels.values.mean() + slope * (x - x[1])
            for slope in (found.slope, *found.slope_interval)
        )
        low, high = to_data(np.sort(ends, axis=0))
        layers.append(Area(x, low, high, ink, opacity=0.15, part="intervals"))
    return [*layers, Line(x, to_data(y), ink, name if named else "", weight=1.3, part="fit")]


def _shape_layers(
    shape: MovingShape, window: Window, limits: Window, log: bool
) -> tuple[Layer, list[Layer]]:
    """The shading, and the lines of the clear peaks."""
    across, up = _SHADED
    times = np.linspace(*window, 2 * across + 1)[1::2]
    grid = (np.geomspace if log else np.linspace)(*limits, 2 * up + 1)[1::2]
    cell = np.diff(np.log10(limits) if log else limits)[0] / up
    # Readings that are drawn one by one speak for themselves, unless they split.
    is_sparse = len(shape.values) <= _MOST_DOTS
    shades = (_DARKEST / 2 if is_sparse else _DARKEST) * shape.curves(
        times, grid, max(shape.zeta, cell)
    )
    shading = Heat(shades, window, limits, 0.0, "Where values crowd", part="shading")
    peaks: list[Layer] = []
    for track in shape.tracks if shape.tracks[1:] or not is_sparse else ():
        centres = np.where(track.values_of("clear") == 1, track.values_of("centre"), np.nan)
        if np.isfinite(centres).sum() > 1:
            # No line across a gap, or across the plot where a peak passes the end of a circle.
            waits = np.diff(shape.times)
            is_cut = waits > max(3 * np.median(waits), shape.gap)
            is_cut |= np.abs(np.diff(centres)) > (shape.period or np.inf) / 2
            cuts = 1 + np.flatnonzero(is_cut)
            line = np.insert(shape.times, cuts, np.nan), np.insert(centres, cuts, np.nan)
            peaks.append(Line(*line, "text", "" if peaks else "Peaks", "dotted", 1.0, part="peaks"))
    return shading, peaks


def _with_margin(low: float, high: float, share: float, log: bool = False) -> Window:
    if log:
        low, high = _with_margin(np.log10(low), np.log10(high), share)
        return 10**low, 10**high
    margin = share * (high - low) or 0.05 * abs(low) or 0.5
    return float(low - margin), float(high + margin)


def record_chart(session: Session, limits: OpenLimits, progress: Progress = silent) -> Chart:
    """The record between these times. Once it has been drawn, any other range is quick."""
    record, setup = record_of(session, part(progress, 0, 0.2)), session.setup
    findings, whole = findings_of(record, part(progress, 0.2, 0.5)), record.whole
    shape = shape_of(record, part(progress, 0.5, 1)) if setup.timing.shading else None
    window = edited_limits(_with_margin(*record.span, 0.015), limits, False)
    lowest, highest = record.cache.get(
        "range", None, lambda: (whole.values.min(), whole.values.max())
    )
    y_limits = _with_margin(lowest, highest, 0.05, whole.log10)
    several, averaged = len(findings) > 1, len(whole.levels.times) < len(whole.values)

    layers, outlined = _subject_layers(record, window, setup.followed), False
    has_subject_lines = bool(layers)
    is_circular = record.source.period is not None
    if is_circular:
        layers = [_circular_dots(each, window, several) for each in record.series]
    for each in () if is_circular else record.series:
        name = shorten(each.name) if several else "Mean" if averaged else ""
        own, is_outline = _series_layers(each, window, name)
        layers += [*([] if has_subject_lines else _row_dots(each, window)), *own]
        outlined |= is_outline
    if shape is not None:
        shading, peaks = _shape_layers(shape, window, y_limits, whole.log10)
        layers = [shading, *layers, *peaks]
    for finding in findings:
        layers += _fit_layers(finding, finding.readings.ink if several else "outlier", not several)
    if (stretch := stretch_of(session)) is not None:
        layers.append(Span(*stretch, "second", "Chosen stretch", 0.2, part="stretch"))
    subjects = whole.design.subject_count if has_subject_lines else 0
    return Chart(
        record.scale.axis(window),
        Axis(
            shorten(record.quantity, 60),
            log=whole.log10,
            limits=y_limits,
            notation=record.column.notation,
        ),
        layers,
        caption=caption(
            record.caveat,
            "dots for some of the readings"
            if is_circular and len(whole.values) >= _MOST_TIMES
            else "",
            f"lines for some of {record.noun.count(subjects)}" if subjects > _MOST_LINES else "",
        ),
        explanation=caption(
            f"means by {record.every}" if record.every else "",
            "thin lines are the highest and lowest readings" if outlined else "",
            "shading is the NB curve of a moving window" if shape else "",
            "thick lines are steps or trends"
            if several and any(f.has_changed for f in findings)
            else "",
        ),
        groups={each.name: each.ink for each in record.series} if several else {},
    )


def _record(session: Session, progress: Progress) -> list[Chart]:
    return [record_chart(session, RECORD.edits(session.setup).x_limits, progress)]


RECORD = Recipe("time-record", "Record", _record, options=("x_limits",))
