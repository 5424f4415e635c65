"""Circular values that crowd the ends of their circle are drawn rotated by half a turn.

A *position* is an x coordinate of such a plot: the upper half of the circle is moved one period
down, so that the two ends meet in the middle.
"""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import Window, edited_limits, frame
from nbfreq_desktop.charts.model import (
    Area,
    Chart,
    Layer,
    Line,
    Note,
    Points,
    Rug,
    Span,
    VerticalLine,
)
from nbfreq_desktop.charts.wording import number
from nbfreq_desktop.engine.sample.scales import Circular
from nbfreq_desktop.study.analysis import Analysis

#: Values spread evenly have half of their number within a quarter turn of the ends.
_CROWDED_SHARE = 0.6
_TICK_DIVISIONS = (4, 8, 12, 24, 36, 72, 360)


def rotated_scale(analysis: Analysis) -> Circular | None:
    """The circular scale, if the plot is rotated. A cumulative plot never is."""
    sample = analysis.result.sample
    if not isinstance(circle := sample.scale, Circular) or analysis.setup.view.cumulative:
        return None
    first, third = sample.share_below(circle.origin + circle.period * np.array([0.25, 0.75]))
    return circle if 1 - (third - first) > _CROWDED_SHARE else None


def plot_positions(analysis: Analysis, values: np.ndarray) -> np.ndarray:
    circle = rotated_scale(analysis)
    return values if circle is None else _positions(circle, values)


def ranges_between(analysis: Analysis, low: float, high: float) -> list[Window]:
    """The one or two ranges of values that lie between two positions."""
    if (circle := rotated_scale(analysis)) is None:
        return [(low, high)]
    middle = circle.origin + circle.period / 2
    # A turn down and up again may not give a value back to its last digit.
    slack = 1e-12 * circle.period
    upper = (
        max(low + circle.period - slack, np.nextafter(middle, np.inf)),
        high + circle.period + slack,
    )
    return [ends for ends in ((low, min(high, middle)), upper) if ends[0] <= ends[1]]


def rows_between(analysis: Analysis, low: float, high: float) -> np.ndarray:
    """The table's rows between two positions, in ascending order."""
    sample = analysis.result.sample
    parts = [sample.rows_between(*ends) for ends in ranges_between(analysis, low, high)]
    own = parts[0] if len(parts) == 1 else np.sort(np.concatenate([np.empty(0, np.intp), *parts]))
    return analysis.series.rows_at(own)


def _positions(circle: Circular, values: np.ndarray) -> np.ndarray:
    return np.where(values > circle.origin + circle.period / 2, values - circle.period, values)


def _rotate_layer(circle: Circular, layer: Layer) -> list[Layer]:
    match layer:
        case VerticalLine() | Note():
            return [replace(layer, x=float(_positions(circle, np.array(layer.x))))]
        case Points() | Rug():
            return [replace(layer, x=_positions(circle, layer.x))]
        case Span():
            low, high = (
                max(layer.low, circle.origin),
                min(layer.high, circle.origin + circle.period),
            )
            middle = circle.origin + circle.period / 2
            halves = (
                (low, min(high, middle)),
                (max(low, middle) - circle.period, high - circle.period),
            )
            return [replace(layer, low=start, high=end) for start, end in halves if start < end]
        case Line() | Area():
            # A break in a line stays behind the point before it.
            known = np.maximum.accumulate(np.arange(len(layer.x)) * np.isfinite(layer.x))
            x = layer.x[known]
            inside = np.flatnonzero((x >= circle.origin) & (x <= circle.origin + circle.period))
            order = inside[
                np.argsort(x[inside] <= circle.origin + circle.period / 2, kind="stable")
            ]
            positions = _positions(circle, layer.x[order])
            if isinstance(layer, Line):
                return [replace(layer, x=positions, y=layer.y[order])]
            return [replace(layer, x=positions, low=layer.low[order], high=layer.high[order])]
    return [layer]


def _ticks(circle: Circular, window: Window) -> tuple[tuple[float, str], ...]:
    steps = [circle.period / parts for parts in _TICK_DIVISIONS]
    steps = [step for step in steps if step.is_integer()] or steps
    step = next((step for step in steps if 4 * step <= window[1] - window[0]), steps[-1])
    positions = circle.origin + np.arange(-circle.period / 2, circle.period / 2 + step / 2, step)
    names = (number(value).replace("-", "−") for value in circle.to_data(positions).tolist())
    return tuple(zip(positions.tolist(), names, strict=True))


def rotate_chart(
    analysis: Analysis, circle: Circular, chart: Chart, window: Window | None
) -> Chart:
    """A chart of the whole circle, rotated by half and shown between the positions of `window`."""
    low, high = (end - circle.period / 2 for end in frame(analysis.selected))
    window = window or edited_limits((low, high), analysis.x_limits, False)
    # Times of day wrap by themselves.
    ticks = None if chart.x.notation.clock else _ticks(circle, window)
    layers = [moved for layer in chart.layers for moved in _rotate_layer(circle, layer)]
    x = replace(chart.x, limits=window, ticks=ticks, turned=(circle.origin, circle.period))
    return replace(chart, x=x, layers=layers)
