"""Round values that crowd the ends of their circle are drawn with those ends in the middle.

A *place* is a position along such a plot. The upper half of the turn has its places one turn down.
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
_CROWDED = 0.6
_PARTS = (4, 8, 12, 24, 36, 72, 360)


def turn_of(analysis: Analysis) -> Circular | None:
    """The circle, if it is drawn turned. A cumulative share has to start where the values do."""
    sample = analysis.result.sample
    if not isinstance(turn := sample.scale, Circular) or analysis.setup.view.cumulative:
        return None
    first, third = sample.share_below(turn.origin + turn.period * np.array([0.25, 0.75]))
    return turn if 1 - (third - first) > _CROWDED else None


def places_of(analysis: Analysis, values: np.ndarray) -> np.ndarray:
    turn = turn_of(analysis)
    return values if turn is None else _places(turn, values)


def ranges_between(analysis: Analysis, low: float, high: float) -> list[Window]:
    """The one or two ranges of values that lie between two places."""
    if (turn := turn_of(analysis)) is None:
        return [(low, high)]
    middle = turn.origin + turn.period / 2
    # A turn down and up again may not give a value back to its last digit.
    slack = 1e-12 * turn.period
    upper = max(low + turn.period - slack, np.nextafter(middle, np.inf)), high + turn.period + slack
    return [ends for ends in ((low, min(high, middle)), upper) if ends[0] <= ends[1]]


def rows_between(analysis: Analysis, low: float, high: float) -> np.ndarray:
    """The table's rows between two places, in ascending order."""
    sample = analysis.result.sample
    parts = [sample.rows_between(*ends) for ends in ranges_between(analysis, low, high)]
    own = parts[0] if len(parts) == 1 else np.sort(np.concatenate([np.empty(0, np.intp), *parts]))
    return analysis.series.rows_at(own)


def _places(turn: Circular, values: np.ndarray) -> np.ndarray:
    return np.where(values > turn.origin + turn.period / 2, values - turn.period, values)


def _moved(turn: Circular, layer: Layer) -> list[Layer]:
    match layer:
        case VerticalLine() | Note():
            return [replace(layer, x=float(_places(turn, np.array(layer.x))))]
        case Points() | Rug():
            return [replace(layer, x=_places(turn, layer.x))]
        case Span():
            low, high = max(layer.low, turn.origin), min(layer.high, turn.origin + turn.period)
            middle = turn.origin + turn.period / 2
            halves = (low, min(high, middle)), (max(low, middle) - turn.period, high - turn.period)
            return [replace(layer, low=start, high=end) for start, end in halves if start < end]
        case Line() | Area():
            # A break in a line stays behind the point before it.
            known = np.maximum.accumulate(np.arange(len(layer.x)) * np.isfinite(layer.x))
            x = layer.x[known]
            inside = np.flatnonzero((x >= turn.origin) & (x <= turn.origin + turn.period))
            order = inside[np.argsort(x[inside] <= turn.origin + turn.period / 2, kind="stable")]
            places = _places(turn, layer.x[order])
            if isinstance(layer, Line):
                return [replace(layer, x=places, y=layer.y[order])]
            return [replace(layer, x=places, low=layer.low[order], high=layer.high[order])]
    return [layer]


def _ticks(turn: Circular, window: Window) -> tuple[tuple[float, str], ...]:
    steps = [turn.period / parts for parts in _PARTS]
    steps = [step for step in steps if step.is_integer()] or steps
    step = next((step for step in steps if 4 * step <= window[1] - window[0]), steps[-1])
    places = turn.origin + np.arange(-turn.period / 2, turn.period / 2 + step / 2, step)
    names = (number(value).replace("-", "−") for value in turn.to_data(places).tolist())
    return tuple(zip(places.tolist(), names, strict=True))


def turned(analysis: Analysis, turn: Circular, chart: Chart, window: Window | None) -> Chart:
    """A chart of the whole circle, turned by half and shown between the places of `window`."""
    low, high = (end - turn.period / 2 for end in frame(analysis.selected))
    window = window or edited_limits((low, high), analysis.x_limits, False)
    # Times of day wrap by themselves.
    ticks = None if chart.x.notation.clock else _ticks(turn, window)
    layers = [moved for layer in chart.layers for moved in _moved(turn, layer)]
    x = replace(chart.x, limits=window, ticks=ticks, turned=(turn.origin, turn.period))
    return replace(chart, x=x, layers=layers)
