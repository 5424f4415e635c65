"""The range of values that a plot first shows: the bulk, which no wild value can squash."""

import numpy as np

from nbfreq_desktop.charts.wording import count, sentence_case
from nbfreq_desktop.engine import Result, Sample
from nbfreq_desktop.engine.sample.scales import Circular
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.setup.figure_options import OpenLimits

Window = tuple[float, float]
OUTSIDE = "Outside this view"


def _power(exponent: float) -> float:
    return 10 ** np.clip(exponent, -307, 307)


def frame(result: Result, *, log: bool = False, full: bool = False) -> Window:
    sample = result.sample
    if sample.period is not None:
        return _whole_turn(sample)
    line = sample.plain.between(np.nextafter(0, 1), np.inf) if log else sample.plain
    if not len(values := line.x):
        return 1.0, 10.0
    scale, unscale = (np.log10, _power) if log else (np.float64, np.float64)
    least, most = scale(values[0]), scale(values[-1])
    low, high = least, most
    for share in () if full else (0.25, 0.1, 0.01):
        inner = max(int(share * line.total), int(line.rows >= 5))
        first, last = map(scale, line.at_rank([inner, line.total - 1 - inner]))
        if last > first:
            reach = 5 * (last - first)
            fences = unscale(max(first - reach, least)), unscale(min(last + reach, most))
            start, end = (
                np.searchsorted(values, fences[0]),
                np.searchsorted(values, fences[1], "right"),
            )
            low, high = min(first, scale(values[start])), max(last, scale(values[end - 1]))
            break
    # Every peak is in view, with as much of its far side as its own width suggests.
    for peak in result.modes:
        if peak.kind != "flat" and (peak.centre > 0 or not log):
            centre = scale(peak.centre)
            if centre > high:
                high = min(scale(peak.high), centre + 3 * (centre - high))
            elif centre < low:
                low = max(scale(max(peak.low, values[0])), centre - 3 * (low - centre))
    if most - least <= 1.6 * (high - low):
        low, high = least, most
    if sample.by_class:
        # Whole bars, though a first one that starts at zero has no start on a log axis.
        starts, ends = sample.rounding.cells(values[[0, -1]])
        low, high = scale(starts[0] if starts[0] > 0 or not log else values[0] / 2), scale(ends[1])
    margin = 0.04 * (high - low) or (0.5 if log else 0.1 * abs(low) or 1.0)
    # The zeros of a ratio scale stand in the margin.
    wider = 3 if log and sample.log10 and sample.min == 0 else 1
    return float(unscale(low - wider * margin)), float(unscale(high + margin))


def _whole_turn(sample: Sample) -> Window:
    assert isinstance(sample.scale, Circular)
    low, period = sample.scale.origin, sample.scale.period
    # A stem at either end of the turn stays clear of the frame.
    margin = 0.03 * period * sample.rounding.discrete
    return low - margin, low + period + margin


def edited_limits(limits: Window, edit: OpenLimits, log: bool) -> Window:
    low, high = (own if new is None else new for own, new in zip(limits, edit, strict=True))
    if low >= high:
        raise UserError("An axis must start below its end; change its limits.")
    if log and low <= 0:
        raise UserError("A log axis must start above zero; change its lower limit.")
    return low, high


def beyond(sample: Sample, window: Window, log: bool = False) -> str:
    """Says how many values a window leaves out on each side, if any."""
    below = sample.n - sample.count_between(window[0], np.inf)
    above = sample.n - sample.count_between(-np.inf, window[1])
    unplaced = sample.count_between(-np.inf, 0) if log else 0
    zeros = f"not on a log axis: {count(unplaced, 'zero')}" if sample.min == 0 < unplaced else ""
    parts = [
        f"{count(how_many, 'value')} {where}"
        for how_many, where in (
            (0 if zeros else unplaced, "at or below zero"),
            (below - unplaced, "lower"),
            (above, "higher"),
        )
        if how_many > 0
    ]
    return caption(zeros, f"{OUTSIDE}: {', '.join(parts)}" if parts else "")


def caption(*parts: str) -> str:
    return ". ".join(sentence_case(part) for part in parts if part)


def top_of(peak: float) -> Window:
    """Limits for an axis of counts or densities, with room for notes above the peak."""
    peak = peak or 1
    return -0.06 * peak, 1.2 * peak
