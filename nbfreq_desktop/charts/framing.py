"""Chooses the range of values that a plot opens with, so that outliers do not squash the rest."""

from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.charts.wording import count, sentence_case
from nbfreq_desktop.engine import Result, Sample
from nbfreq_desktop.engine.sample.scales import Circular
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.setup.figure_options import OpenLimits

Window = tuple[float, float]
OUTSIDE = "Outside this view"
# Values further than this many widths of the bulk from it are left out of the first view.
_FENCE_WIDTHS = 5
# If all values span at most this many times the chosen range, they are all shown after all.
_NEARLY_ALL = 1.6
# To take in far groups, the range grows to at most this many times its width.
_WITH_FAR_GROUPS = 5


def _power(exponent: float) -> float:
    """10 to this power, without overflow."""
    return 10 ** np.clip(exponent, -307, 307)


def frame(result: Result, *, log: bool = False, full: bool = False) -> Window:
    """The limits of the value axis: the bulk of the values and every peak, with a margin.

    Parameters
    ----------
    result
        The analysis of the values.
    log
        Whether the axis is logarithmic, which leaves out values ≤ 0.
    full
        Whether to include every value, however far out.
    """
    sample = result.sample
    if sample.period is not None:
        return _whole_turn(sample)
    values_in_view = sample.plain.between(np.nextafter(0, 1), np.inf) if log else sample.plain
    if not len(values := values_in_view.x):
        return 1.0, 10.0
    scale, unscale = (np.log10, _power) if log else (np.float64, np.float64)
    least, most = scale(values[0]), scale(values[-1])
    low, high = least, most
    # The bulk is the middle half or, where those values are all equal, the middle 80% or 98%.
    for share in () if full else (0.25, 0.1, 0.01):
        inner = max(int(share * values_in_view.total), int(values_in_view.rows >= 5))
        first, last = map(scale, values_in_view.at_rank([inner, values_in_view.total - 1 - inner]))
        if last > first:
            reach = _FENCE_WIDTHS * (last - first)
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
    # So is each far group, unless that would squash the rest.
    widest = _WITH_FAR_GROUPS * (high - low)
    for group in result.far_groups:
        if group.low > 0 or not log:
            wider = min(low, scale(group.low)), max(high, scale(group.high))
            low, high = wider if wider[1] - wider[0] <= widest else (low, high)
    if most - least <= _NEARLY_ALL * (high - low):
        low, high = least, most
    if sample.by_class:
        # Whole bars, though a first one that starts at zero has no start on a log axis.
        starts, ends = sample.rounding.cells(values[[0, -1]])
        low, high = scale(starts[0] if starts[0] > 0 or not log else values[0] / 2), scale(ends[1])
    margin = 0.04 * (high - low) or (0.5 if log else 0.1 * abs(low) or 1.0)
    # On a ratio scale, zeros are drawn in the left margin, which must be wider for them.
    left_factor = 3 if log and sample.log10 and sample.min == 0 else 1
    return float(unscale(low - left_factor * margin)), float(unscale(high + margin))


def _whole_turn(sample: Sample) -> Window:
    """The limits for circular values: one full cycle."""
    assert isinstance(sample.scale, Circular)
    low, period = sample.scale.origin, sample.scale.period
    # Discrete values are drawn as stems, which at either end would merge with the axis.
    margin = 0.03 * period if sample.rounding.discrete else 0.0
    return low - margin, low + period + margin


def widened(window: Window, values: Sequence[float], log: bool) -> Window:
    """The window, widened where it must be to hold these values with a margin."""
    scale, unscale = (np.log10, _power) if log else (np.float64, np.float64)
    places = [scale(each) for each in values if np.isfinite(each) and (each > 0 or not log)]
    low, high = scale(window[0]), scale(window[1])
    margin = 0.03 * (max([high, *places]) - min([low, *places]))
    least, most = min(places, default=np.inf) - margin, max(places, default=-np.inf) + margin
    return (
        float(unscale(least)) if least < low else window[0],
        float(unscale(most)) if most > high else window[1],
    )


def edited_limits(limits: Window, edit: OpenLimits, log: bool) -> Window:
    """Replace the ends that the user has typed, and raise a UserError if they cannot be."""
    low, high = (own if new is None else new for own, new in zip(limits, edit, strict=True))
    if low >= high:
        raise UserError("An axis must start below its end; change its limits.")
    if log and low <= 0:
        raise UserError("A log axis must start above zero; change its lower limit.")
    return low, high


def beyond(sample: Sample, window: Window, log: bool = False) -> str:
    """A caption that counts the values outside a window, or "" if there are none."""
    below = sample.n - sample.count_between(window[0], np.inf)
    above = sample.n - sample.count_between(-np.inf, window[1])
    not_positive = sample.count_between(-np.inf, 0) if log else 0
    zeros = (
        f"not on a log axis: {count(not_positive, 'zero')}"
        if sample.min == 0 < not_positive
        else ""
    )
    parts = [
        f"{count(how_many, 'value')} {where}"
        for how_many, where in (
            (0 if zeros else not_positive, "at or below zero"),
            (below - not_positive, "lower"),
            (above, "higher"),
        )
        if how_many > 0
    ]
    return caption(zeros, f"{OUTSIDE}: {', '.join(parts)}" if parts else "")


def caption(*parts: str) -> str:
    """Join the parts that are not empty as sentences."""
    return ". ".join(sentence_case(part) for part in parts if part)


def top_of(peak: float) -> Window:
    """Limits for an axis of counts or densities, with room for notes above the peak."""
    peak = peak or 1
    return -0.06 * peak, 1.2 * peak
