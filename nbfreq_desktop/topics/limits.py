"""Values beyond a limit, in words and in plots."""

from collections.abc import Callable

import numpy as np

from nbfreq_desktop.charts.framing import Window
from nbfreq_desktop.charts.model import Layer, Rug, Span
from nbfreq_desktop.charts.wording import UNDEFINED, value, whole_percent
from nbfreq_desktop.engine import Sample
from nbfreq_desktop.engine.classic.percentiles import quantiles
from nbfreq_desktop.study.data.series import Series

#: A plot shows this share of its width beyond the outermost limit.
_ROOM = 0.08
_MOST_TICKS = 300
_PART = "values beyond a limit"


def limit_text(sample: Sample, series: Series, found: float) -> str:
    """What an infinite quantile stands for, as in "<0.5"; a dash where there is no such limit."""
    is_above = found > 0
    limit = sample.distribution.known_range[is_above] if sample.censored else found
    if not np.isfinite(limit):
        return UNDEFINED
    return (">" if is_above else "<") + value(limit, series.column.notation, 6)


def quantile_text(
    sample: Sample, series: Series, share: float, write: Callable[[float], str]
) -> str:
    """A quantile of all rows as `write` gives it, or the limit that it lies beyond."""
    found = float(quantiles(sample, share))
    return write(found) if np.isfinite(found) else limit_text(sample, series, found)


def estimator(sample: Sample) -> str:
    """What a paper calls the distribution of a sample with censored rows."""
    if sample.design.below is not None and sample.design.above is not None:
        return "the estimate for doubly censored data (Turnbull, 1974)"
    return "the product-limit estimate (Kaplan and Meier, 1958)"


def _sides(sample: Sample, series: Series) -> list[tuple[int, np.ndarray, str]]:
    """For each side with censored rows: 0 below or 1 above, their limits, and a phrase for them."""
    sides = []
    for side, rows in enumerate((sample.design.below, sample.design.above)):
        if rows is not None:
            limits, where = np.unique(sample.recorded[rows]), ("below", "above")[side]
            low, high = (value(end, series.column.notation, 6) for end in limits[[0, -1]])
            if side and series.events is not None:
                where = "censored"
            elif len(limits) == 1:
                where += f" the limit of {low}"
            else:
                where += f" limits of {low} to {high}"
            sides.append((side, limits, f"{whole_percent(sample.censored_shares[side])} {where}"))
    return sides


def censored_text(sample: Sample, series: Series) -> str:
    """As in "43% below the limit of 0.5", or "28% censored"."""
    return " and ".join(phrase for _, _, phrase in _sides(sample, series))


def window_with_limits(sample: Sample, window: Window, log: bool) -> Window:
    """The window, with room for the rows beyond a limit that lies at its end."""
    if not sample.censored:
        return window
    there, back = (np.log, np.exp) if log else (np.asarray, np.asarray)
    with np.errstate(all="ignore"):
        ends, limits = there(np.array(window)), there(np.array(sample.distribution.known_range))
    width = ends[1] - ends[0]
    wanted = limits + _ROOM * width * np.array([-1, 1])
    low, high = back(np.where(np.abs(wanted - ends) < width / 2, wanted, ends))
    if sample.distribution.known_range[0] > 0:
        low = max(low, 0)
    return min(float(low), window[0]), max(float(high), window[1])


def limit_layers(sample: Sample, series: Series, window: Window) -> list[Layer]:
    """Shading beyond the outermost limits, and a tick at each limit where there are several."""
    layers: list[Layer] = []
    for side, limits, phrase in _sides(sample, series):
        if len(limits) > 1:
            ticks = limits[:: 1 + len(limits) // _MOST_TICKS]
            layers.append(Rug(ticks, "outlier", phrase, part=_PART))
            phrase = ""
        is_end = np.isfinite(sample.distribution.known_range[side]) and series.events is None
        if len(limits) == 1 or is_end:
            ends = window[side], float(np.clip(limits[-side], *window))
            layers.append(Span(min(ends), max(ends), "data", phrase, part=_PART))
    return layers
