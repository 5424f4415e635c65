"""The NB histogram: degree against value, with its peaks, outliers and named rows marked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import Window, beyond, caption, edited_limits, frame, top_of
from nbfreq_desktop.charts.model import (
    Area,
    Axis,
    Chart,
    Layer,
    Line,
    Note,
    Points,
    Rug,
    VerticalLine,
)
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.charts.parts import CURVE_LABELS
from nbfreq_desktop.charts.terms import TERMS, axis_of, degree_key
from nbfreq_desktop.charts.wording import count, percent
from nbfreq_desktop.engine import Result, Sample, curve, degrees_at
from nbfreq_desktop.engine.classic.alternatives import degree_density
from nbfreq_desktop.engine.classic.percentiles import quantiles
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.topics.limits import limit_layers, window_with_limits
from nbfreq_desktop.topics.shape.estimates import zeta_text
from nbfreq_desktop.topics.shape.headline import leads_with_mode
from nbfreq_desktop.topics.shape.levels import (
    amounts_at,
    has_levels,
    level_layers,
    level_term,
    levels_only,
    stems,
)
from nbfreq_desktop.topics.shape.naming import has_row_names, mode_names, row_names, value_text
from nbfreq_desktop.topics.shape.peak_marks import fitted_line, peak_marks
from nbfreq_desktop.topics.shape.rotation import rotate_chart, rotated_scale

NAMED_OUTLIERS = 5
ZETA_PREFIX = "ζ = "
CURVE_POINTS = 1200
_NAMED_ROWS = 12
_RUG_TICKS = 600


def thin_values(values: np.ndarray, window: Window, most: int) -> np.ndarray:
    """The sorted values in the window, cut to `most` that are spread by rank and by value."""
    values = values[
        np.searchsorted(values, window[0]) : np.searchsorted(values, window[1], "right")
    ]
    if len(values) <= most:
        return values
    by_rank = np.linspace(0, len(values) - 1, most // 2).astype(np.intp)
    by_place = np.searchsorted(values, np.linspace(values[0], values[-1], most // 2)[:-1])
    return values[np.union1d(by_rank, by_place)]


def outline(
    sample: Sample, zeta: float, x: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The curve, taken down to zero between clusters, where a straight line would invent data."""
    if not len(x):
        return x, y
    wide = np.flatnonzero(np.diff(sample.to_position(x) if sample.log10 else x) > zeta * (1 + 1e-9))
    # The curve may be a sample, whose points have other values between them.
    gaps = wide[sample.sorted[np.searchsorted(sample.sorted, x[wide], "right")] == x[wide + 1]]
    places = np.repeat(gaps + 1, 2)
    feet = np.column_stack([x[gaps], x[gaps + 1]]).ravel()
    x, y = np.insert(x, places, feet), np.insert(y.astype(float), places, 0.0)
    if sample.period and sample.min + sample.period - sample.max <= zeta:
        # It runs on across the end of the circle.
        ends = np.array([sample.max - sample.period, sample.min + sample.period])
        first, last = degrees_at(sample, zeta, ends)
        return np.r_[ends[0], x, ends[1]], np.r_[first, y, last]
    return np.r_[x[0], x, x[-1]], np.r_[0.0, y, 0.0]


def histogram_window(analysis: Analysis) -> Window:
    own = frame(analysis.selected, log=analysis.log_x, full=analysis.setup.view.full_range)
    own = window_with_limits(analysis.result.sample, own, analysis.log_x)
    return edited_limits(own, analysis.x_limits, analysis.log_x)


def density_curve(
    result: Result, window: Window, log: bool = False, points: int = CURVE_POINTS
) -> tuple[np.ndarray, np.ndarray]:
    """The curve scaled to an area of 1, on which any n and any ζ compare fairly."""
    x, y = curve(result.sample, result.zeta, *window, points=points, log=log)
    x, y = outline(result.sample, result.zeta, x, y)
    return x, degree_density(result, y)


def max_height_in(window: Window, x: np.ndarray, y: np.ndarray) -> float:
    """The highest finite `y` whose `x` lies in the window."""
    return float(y[(x >= window[0]) & (x <= window[1]) & np.isfinite(y)].max(initial=0))


def value_chart(
    analysis: Analysis,
    y: Axis,
    layers: list[Layer],
    window: Window,
    log: bool,
    measured_only: bool = True,
) -> Chart:
    """A chart with the values across, which says what it leaves out.

    `measured_only` says that its curve does without the rows beyond a limit.
    """
    series, sample = analysis.series, analysis.result.sample
    x = Axis(
        series.title + (", ratio scale" if sample.log10 else ""),
        series.column.description,
        log,
        window,
        whole=sample.has_shape and sample.rounding.step == 1 and analysis.result.discrete,
        notation=series.column.notation,
    )
    if sample.period == 360 and window[1] - window[0] >= 360:
        x = replace(x, ticks=tuple((at, f"{at}".replace("-", "−")) for at in range(-180, 361, 90)))
    lacks = "the curve is of the measured values" if measured_only and sample.censored else ""
    layers = [*limit_layers(sample, series, window), *layers]
    return Chart(
        x, y, layers, caption=caption(analysis.caveat, lacks), outside=beyond(sample, window, log)
    )


def _least_height(analysis: Analysis) -> float:
    """The height that stands for one row, which is where a log axis starts."""
    return analysis.selected.max_degree / 1000 if analysis.result.sample.plain.weighted else 1.0


def heights_at(analysis: Analysis, values: np.ndarray) -> np.ndarray:
    """The curve's height at each value. On a log axis, a degree of 0 is raised to the foot."""
    sample, zeta = analysis.result.sample, analysis.result.zeta
    heights = (
        amounts_at(sample, values) if levels_only(analysis) else degrees_at(sample, zeta, values)
    )
    return np.maximum(heights, 0.8 * _least_height(analysis) * analysis.setup.view.log_y)


def unmarked_chart(analysis: Analysis, window: Window, zeta: float | None) -> tuple[Chart, float]:
    """The curve at `zeta` (for None, the plain counts) with no marks, and its highest point."""
    view, sample = analysis.setup.view, analysis.result.sample
    x, y = curve(
        sample, zeta or analysis.result.zeta, *window, points=CURVE_POINTS, log=analysis.log_x
    )
    least = _least_height(analysis) if view.log_y else 0.0
    foot, key = 0.7 * least, degree_key(analysis.result)
    layers: list[Layer] = []
    if zeta is None:
        y, key = amounts_at(sample, x), level_term(sample)
        layers += level_layers(sample, x, y, foot)
    else:
        name = ZETA_PREFIX + zeta_text(analysis, zeta)
        if view.points:
            layers.append(Points(x, y, name=name, states_zeta=True))
        else:
            edge_x, edge_y = outline(sample, zeta, x, y)
            floor, edge_y = np.full(len(edge_x), foot), np.maximum(edge_y, foot)
            layers += [
                Area(edge_x, floor, edge_y, opacity=0.14),
                Line(edge_x, edge_y, name=name, states_zeta=True),
            ]
        if has_levels(analysis.result):
            name = TERMS[level_term(sample)].name
            layers.append(stems(x, amounts_at(sample, x), "second", name, foot))
        if view.rug:
            layers.append(Rug(thin_values(sample.sorted, window, _RUG_TICKS)))
    top = max_height_in(window, x, y)
    limits = (foot, 2 * max(top, least)) if view.log_y else top_of(top)
    height = axis_of(key, limits, view.log_y)
    return value_chart(analysis, height, layers, window, analysis.log_x), top


def histogram_chart(
    analysis: Analysis, window: Window | None = None, preview_zeta: float | None = None
) -> Chart:
    """The NB histogram. `preview_zeta` draws that ζ without row marks, which is much quicker."""
    if circle := rotated_scale(analysis):
        whole = _marked_chart(analysis, frame(analysis.selected), preview_zeta)
        return rotate_chart(analysis, circle, whole, window)
    return _marked_chart(analysis, window or histogram_window(analysis), preview_zeta)


def with_fitted(
    chart: Chart, top: float, fitted: Sequence[Line | Area | Points]
) -> tuple[Chart, float]:
    """Add the layers of the fitted curve to a chart that rises to `top`, and make room for them."""
    assert chart.x.limits is not None
    most = 2 * top  # at an edge the fitted curve is twice the NB curve, and may be far more
    for layer in fitted:
        heights = layer.high if isinstance(layer, Area) else layer.y
        top = max(top, min(max_height_in(chart.x.limits, layer.x, heights), most))
    y = chart.y if chart.y.log else replace(chart.y, limits=top_of(top))
    return replace(chart, y=y, layers=[*chart.layers, *fitted]), top


def _marked_chart(analysis: Analysis, window: Window, preview_zeta: float | None) -> Chart:
    view, sample = analysis.setup.view, analysis.result.sample
    zeta = preview_zeta or (None if levels_only(analysis) else analysis.result.zeta)
    chart, top = unmarked_chart(analysis, window, zeta)
    if zeta is not None and not has_levels(analysis.result):
        chart, top = with_fitted(chart, top, fitted_line(analysis, window, zeta))
    behind, marks = peak_marks(analysis, window, top)
    if view.centres:
        marks += _centre_lines(analysis)
    if preview_zeta is None:
        marks += _row_marks(analysis, window)
    chart = replace(chart, layers=[*behind, *chart.layers, *marks])
    return _with_cumulative_share(chart, sample, window, top) if view.cumulative else chart


def _centre_lines(analysis: Analysis) -> list[Layer]:
    """The mean and the median, as far as rows beyond a limit let them be known."""
    sample = analysis.result.sample
    mean, median = np.nan if sample.censored else sample.mean, float(quantiles(sample, 0.5))
    lines = (
        VerticalLine(mean, "muted", f"Mean {value_text(analysis, mean)}", "dashed"),
        VerticalLine(median, "muted", f"Median {value_text(analysis, median)}", "dotted"),
    )
    return [line for line in lines if np.isfinite(line.x)]


def _with_cumulative_share(chart: Chart, sample: Sample, window: Window, top: float) -> Chart:
    """A staircase that rises to `top`, read on a scale of its own."""
    assert chart.y.limits is not None
    foot = chart.y.limits[0]

    def height(shares: np.ndarray) -> np.ndarray:
        return foot * max(top / foot, 2) ** shares if chart.y.log else (top or 1) * shares

    x = np.unique([*window, *curve(sample, 1.0, *window, points=CURVE_POINTS, log=chart.x.log)[0]])
    shares = np.column_stack([sample.share_of_all_below(x, side) for side in ("left", "right")])
    line = Line(x.repeat(2), height(shares.ravel()), "text", "Cumulative share", weight=0.7)
    marks = np.linspace(0, 1, 5)
    ticks = tuple(zip(height(marks).tolist(), map(percent, marks), strict=True))
    return replace(chart, layers=[*chart.layers, line], right=Axis("Share up to here", ticks=ticks))


def _row_marks(analysis: Analysis, window: Window) -> list[Layer]:
    result = analysis.result
    layers: list[Layer] = []
    if not levels_only(analysis) and result.form == "peaks" and result.mode >= window[0]:
        x = np.array([result.mode])
        # The mean of tied rows may lie in a dip between them.
        y = heights_at(analysis, x) if result.mode_is_commonest else np.array([result.max_degree])
        what = "Commonest" if analysis.result.mode_is_commonest else "Most neighbours:"
        what = "Mode" if leads_with_mode(result) else what
        name = f"{what} {value_text(analysis, result.mode)}"
        layers.append(Points(x, y, "mode", name, "triangle", 1.5))
        if names := mode_names(analysis, 2, 24):
            layers.append(Note(result.mode, float(y[0]), names, part=CURVE_LABELS))
    layers += named_rows(analysis, analysis.followed_rows, "text", marked=True)
    if result.outlier_count:
        x = thin_values(result.outlier_values, window, CURVE_POINTS)
        y = heights_at(analysis, x)
        layers.append(Points(x, y, "outlier", count(result.outlier_count, "outlier"), "cross", 1.3))
        if has_row_names(analysis):
            layers += named_rows(analysis, analysis.farthest_outliers(NAMED_OUTLIERS), "outlier")
    return layers


def named_rows(analysis: Analysis, rows: np.ndarray, ink: Ink, marked: bool = False) -> list[Layer]:
    """A label for each of the rows, and with `marked` a dot. A shared name is written once."""
    rows = rows[:CURVE_POINTS]
    x = analysis.values_of(rows)
    y = heights_at(analysis, x)
    notes: dict[str, Layer] = {}
    for value, height, name in zip(
        x.tolist(), y.tolist(), row_names(analysis, rows, 24), strict=True
    ):
        notes.setdefault(name, Note(value, height, name, ink))
    layers = list(notes.values())[:_NAMED_ROWS]
    if marked and len(rows):
        layers.append(Points(x, y, ink, symbol="diamond", weight=1.5))
    return layers
