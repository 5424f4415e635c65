"""Reading peaks from the posterior draws of a curve: how many, where, and how probable.

A peak's *basin* is the range between the valleys on either side of it. Its probability is the share
of the draws in which a clear valley parts it from a higher neighbour. These rules and their
thresholds are our own, set by simulation.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.intervals import LEVEL
from nbfreq_desktop.engine.peaks.curve import POINTS_PER_CELL, Curve
from nbfreq_desktop.engine.peaks.splines import DRAWS, normal_shifts
from nbfreq_desktop.engine.sample.counting import CellCounter

Kind = Literal["peak", "edge", "spike", "flat"]

#: A valley counts in a draw if its floor is at most this share of the lower peak's height.
_VALLEY_RATIO = 0.9
#: A peak must also hold this many independent rows.
_MIN_PEAK_ROWS = 3
#: A peak with under this share of the rows is *small*. Among sparse rows every draw has wiggles,
#: so a small peak needs this many rows, and a valley at the same place in this share of the draws.
SMALL_SHARE, SMALL_PEAK_ROWS, _SMALL_PEAK_PROBABILITY = 0.04, 20, 0.995
#: With fewer independent rows than this, even a normal sample often has no clear peak. They are
#: too few to be called flat, or broad.
FEW_ROWS = 30
#: A peak is clear from the first of these probabilities, and is listed at all from the second.
CLEAR, LISTED = 0.8, 0.4
#: A second mode of the NB histogram, which the paper's presets list, needs only this probability.
_SECOND_MODE_PROBABILITY = 0.1
#: Real densities have detail that no smooth curve holds. To allow for it, each draw's maximum gets
#: normal noise with a σ of this share of the peak's width at half height, times n^(−1/5).
_MODEL_ERROR = 0.19
#: Smoothing draws a lopsided peak towards its long side. So the interval is extended on the steep
#: side, by this many times the difference of the half-widths at half height, times n^(−1/5).
_LEAN = 1.05
#: A peak's top is where the curve has this share of its height. It is broad if it takes up the
#: second share of the width at half height; a normal's takes 0.57.
_TOP_HEIGHT, _BROAD_TOP = 0.8, 0.7
#: A value just outside a basin still counts with it: within 1.5 rounding cells, or this share of
#: the basin's width.
_BASIN_MARGIN = 0.05
#: In judging whether a single peak stands out, this share of the rows at each end is ignored.
_OUTER_SHARE = 0.1
_TAIL = (1 - LEVEL) / 2
#: Data pile up at an edge if, in this share of the draws, the curve there is nearly its highest.
_EDGE_PROBABILITY = 0.7
#: The interval extends past the last row if the maximum is on that row in this share of the draws.
_PAST_END_PROBABILITY = 0.1


@dataclass(frozen=True, eq=False)
class CurvePeak:
    """A peak as the curve alone gives it, in positions on the sample's scale.

    It does not depend on ζ. `peak_rows.assign_rows` turns it into the `Peak` of a result, whose
    docstring explains `kind`, `centre`, `interval`, `probability`, `draws` and `top`.

    Its basin runs from `low` to `high`. `fitted_range` is the part of the basin that the curve
    covers, which leaves out far tails.
    """

    kind: Kind
    centre: float
    interval: tuple[float, float]
    probability: float
    draws: Floats
    low: float
    high: float
    fitted_range: tuple[float, float]
    top: tuple[float, float] | None = None

    @property
    def clear(self) -> bool:
        return self.kind != "flat" and self.probability >= CLEAR


def _valleys(heights: Floats) -> list[int]:
    """The indices of the local minima, not counting the two ends."""
    falling = heights[1:] < heights[:-1]
    return (np.flatnonzero(falling[:-1] & ~falling[1:]) + 1).tolist()


def _highest_points(curve: Curve, start: int, stop: int) -> Ints:
    """The index of each draw's highest point from `start` to `stop`, both included."""
    return start + curve.heights[:, start : stop + 1].argmax(axis=1)


def _valley_probability(curve: Curve, start: int, valley: int, stop: int) -> float:
    """The share of the draws that dip clearly between their maxima on either side of `valley`."""
    left, right = _highest_points(curve, start, valley), _highest_points(curve, valley, stop)
    index, draws = np.arange(start, stop + 1), np.arange(len(left))
    between = (index >= left[:, None]) & (index <= right[:, None])
    valley_floor = curve.heights[:, start : stop + 1].min(axis=1, where=between, initial=np.inf)
    lower_peak = np.minimum(curve.heights[draws, left], curve.heights[draws, right])
    return float(np.mean(valley_floor <= _VALLEY_RATIO * lower_peak))


def _is_substantial(
    curve: Curve, counter: CellCounter, rows: float, side: slice, valley: int
) -> bool:
    """Whether the points on one `side` of a valley, which hold `rows`, may be a peak at all."""
    independent_rows = rows / curve.overdispersion + 1e-9
    if rows + 1e-9 >= SMALL_SHARE * counter.effective_size:
        return independent_rows >= _MIN_PEAK_ROWS
    summit = side.start + int(curve.mean_heights[side].argmax())
    dips = curve.heights[:, valley] < curve.heights[:, summit]
    return independent_rows >= SMALL_PEAK_ROWS and bool(dips.mean() >= _SMALL_PEAK_PROBABILITY)


def _parting_probability(
    curve: Curve, counter: CellCounter, below: Floats, start: int, valley: int, stop: int
) -> float:
    """The probability that `valley` parts two peaks. `below` counts the rows up to each point."""
    substantial = all(
        _is_substantial(curve, counter, below[last] - below[first], slice(first, last + 1), valley)
        for first, last in ((start, valley), (valley, stop))
    )
    return _valley_probability(curve, start, valley, stop) if substantial else 0.0


def _rows_below(curve: Curve, counter: CellCounter) -> Floats:
    return np.append(0, counter.counts(curve.positions).cumsum())


def _basins(curve: Curve, counter: CellCounter) -> list[tuple[int, int, float]]:
    """The first and last point of each listed peak's basin, and the peak's probability.

    It starts with a basin between each two valleys of the mean curve, and keeps merging the two
    that the least probable valley parts. The lower of their peaks takes that valley's probability.
    The basins that are listed are those left when every valley reaches `LISTED`.
    """
    mean_heights, below = curve.mean_heights, _rows_below(curve, counter)
    bounds = [0, *_valleys(mean_heights), len(mean_heights) - 1]
    cached: dict[tuple[int, ...], float] = {}

    def probability(k: int) -> float:
        key = tuple(bounds[k - 1 : k + 2])
        if key not in cached:
            cached[key] = _parting_probability(curve, counter, below, *key)
        return cached[key]

    def summit(k: int) -> int:
        return bounds[k] + int(mean_heights[bounds[k] : bounds[k + 1] + 1].argmax())

    listed, probabilities = None, {}
    while len(bounds) > 2:
        k = min(range(1, len(bounds) - 1), key=lambda k: (probability(k), -mean_heights[bounds[k]]))
        if listed is None and probability(k) * (1 - curve.flat_probability) >= LISTED:
            listed = bounds.copy()
        lower_summit = min(summit(k - 1), summit(k), key=lambda point: mean_heights[point])
        probabilities[lower_summit] = probability(k)
        del bounds[k]
    # The highest peak's probability is that the curve is uneven at all. The outermost rows are left
    # out, since the curve falls wherever the data end.
    first, last = below.searchsorted(below[-1] * np.array([_OUTER_SHARE, 1 - _OUTER_SHARE]))
    inner = curve.heights if curve.levels else curve.heights[:, first : last + 1]
    lowest = inner.min(axis=1)
    uneven = lowest <= _VALLEY_RATIO * curve.heights.max(axis=1)
    probabilities[summit(0)] = float(uneven.mean())
    bounds = listed or bounds
    return [
        (bounds[k], bounds[k + 1], probabilities.get(summit(k), 0.0) * (1 - curve.flat_probability))
        for k in range(len(bounds) - 1)
    ]


def _parabolic_maxima(curve: Curve, highest: Ints) -> Floats:
    """Refine each draw's highest point, by a parabola through it and its two neighbours."""
    positions = curve.positions
    if len(positions) < 3:
        return positions[highest]
    triples = highest.clip(1, len(positions) - 2) + np.array([[-1], [0], [1]])
    x, y = positions[triples], curve.heights[np.arange(len(highest)), triples]
    steps = np.diff(x, axis=0)
    rise, fall = np.diff(y, axis=0) / (steps / steps.sum(axis=0))
    vertex = x[0] + steps[0] / 2 + steps.sum(axis=0) / 2 * rise / (rise - fall)
    return np.where((rise > 0) & (fall < 0), vertex, positions[highest])


def _edge_limit(curve: Curve, counter: CellCounter, end: int) -> float:
    """How far past the last row the true edge may lie: three times the spacing of the rows."""
    positions = curve.positions
    low, high = counter.cells(positions[[end]])
    spacing = 3 / counter.effective_size / curve.mean_heights.max()
    # A value that many rows were rounded to is the edge itself.
    if spacing <= (high - low)[0]:
        spacing = 0.0
    return float(positions[end] + (spacing if end else -spacing))


def _central_interval(maxima: Floats) -> list[float]:
    """The ends of the central 95% of the draws."""
    return np.quantile(maxima, [_TAIL, 1 - _TAIL], method="nearest").tolist()


def _commonest_level(
    curve: Curve, counter: CellCounter, start: int, stop: int
) -> tuple[float, Floats]:
    """For discrete data, the most frequent level in a basin, and draws of it.

    The level is observed, so it needs no smoothing. Each draw is the most frequent level after
    adding sampling noise to the counts: the square root of a Poisson count has a σ of about 0.5.
    """
    ordered = counter.ordered
    levels = at = curve.positions[start : stop + 1]
    if ordered.period is not None:
        at = (levels - ordered.x[0]) % ordered.period + ordered.x[0]
    amounts = ordered.amount_between(*counter.equal_range(at))
    counts = amounts * (counter.effective_size / curve.overdispersion / ordered.total)
    drawn = np.sqrt(counts) + np.random.default_rng(0).normal(0, 0.5, (DRAWS, len(levels)))
    smoothed = curve.mean_heights[start : stop + 1]
    return float(levels[np.lexsort((-smoothed, -counts))[0]]), levels[drawn.argmax(axis=1)]


def _locate(
    curve: Curve, counter: CellCounter, start: int, stop: int
) -> tuple[float, Floats, list[float]]:
    """For continuous data: the median of the draws' maxima in a basin, those, and an interval."""
    positions, index = curve.positions, _highest_points(curve, start, stop)
    maxima = _parabolic_maxima(curve, index)
    heights = curve.mean_heights[start : stop + 1]
    upper_half = heights >= heights.max() / 2
    # A draw is left out if its maximum is on the border with the next basin, or off the upper half
    # of the main hill, as on a narrow bump with too few rows to be a peak.
    hills = np.cumsum(upper_half & ~np.append(False, upper_half[:-1])) * upper_half
    hill_of_draw = hills[index - start]
    main_hill = np.bincount(hill_of_draw, minlength=2)[1:].argmax() + 1
    borders = list({start, stop} - {0, len(positions) - 1})
    usable = ~np.isin(index, borders) & (hill_of_draw == main_hill)
    maxima = np.resize(maxima[usable], DRAWS) if usable.any() else maxima
    centre = float(np.median(maxima))
    left, right = positions[start : stop + 1][hills == main_hill][[0, -1]]
    rate = (counter.effective_size / curve.overdispersion) ** -0.2
    draws = maxima + _MODEL_ERROR * (right - left) * rate * normal_shifts()
    lean = _LEAN * ((centre - left) - (right - centre)) * rate
    ends = np.add(_central_interval(draws), [min(lean, 0), max(lean, 0)])
    basin = positions[[start, stop]]
    return centre, draws.clip(*basin), ends.clip(*basin).tolist()


def _broad_top(curve: Curve) -> tuple[float, float] | None:
    """The ends of the top of a curve with one peak, if no one place on it stands out."""
    heights = curve.mean_heights / curve.mean_heights.max()
    top, upper_half = (np.flatnonzero(heights >= level) for level in (_TOP_HEIGHT, 0.5))
    low, high, first, last = curve.positions[[top[0], top[-1], upper_half[0], upper_half[-1]]]
    is_level = heights[top[0] : top[-1] + 1].min() >= _TOP_HEIGHT**2
    is_wide = high - low > _BROAD_TOP * (last - first) and len(top) > 2 * POINTS_PER_CELL
    return (float(low), float(high)) if is_level and is_wide else None


def _read_peak(
    curve: Curve, counter: CellCounter, start: int, stop: int, probability: float
) -> CurvePeak:
    """The peak of the basin from point `start` to point `stop`."""
    positions = curve.positions
    kind: Kind = "peak"
    if curve.levels:
        centre, maxima = _commonest_level(curve, counter, start, stop)
        ends = _central_interval(maxima)
    else:
        centre, maxima, ends = _locate(curve, counter, start, stop)
        highest = curve.heights[:, start : stop + 1].max(axis=1)
        data_ends = set() if curve.closed else {start, stop} & {0, len(positions) - 1}
        for end in data_ends:
            at_end = curve.heights[:, end]
            in_last_cell = abs(positions.searchsorted(centre) - end) <= POINTS_PER_CELL - 1
            if in_last_cell or np.mean(at_end > _VALLEY_RATIO * highest) >= _EDGE_PROBABILITY:
                kind, centre = "edge", float(positions[end])
            if positions[end] in ends[:2] and np.mean(at_end == highest) > _PAST_END_PROBABILITY:
                ends.append(_edge_limit(curve, counter, end))
    fitted_range = float(positions[start]), float(positions[stop])
    interval = min(*ends, centre), max(*ends, centre)
    alone = not curve.levels and stop - start == len(positions) - 1
    enough_rows = counter.effective_size / curve.overdispersion >= FEW_ROWS
    top = _broad_top(curve) if alone and enough_rows else None
    return CurvePeak(kind, centre, interval, probability, maxima, *fitted_range, fitted_range, top)


def is_level_with(position: float, peak: CurvePeak, curve: Curve, counter: CellCounter) -> bool:
    """Whether the curve at `position`, in or just beside a basin, is about as high as its peak."""
    start, stop = curve.positions.searchsorted(peak.fitted_range).tolist()
    low, high = counter.cells(np.array([position]))
    margin = max(1.5 * (high - low)[0], _BASIN_MARGIN * np.ptp(peak.fitted_range))
    first, last = (
        _edge_limit(curve, counter, k) if k in (0, len(curve.positions) - 1) else curve.positions[k]
        for k in (start, stop)
    )
    if start == 0:
        first -= margin
    if stop == len(curve.positions) - 1:
        last += margin
    if not first <= position <= last:
        return False
    there = curve.heights[:, np.clip(curve.positions.searchsorted(position), start, stop)]
    highest = curve.heights[:, start : stop + 1].max(axis=1)
    return bool(np.mean(there <= _VALLEY_RATIO * highest) < CLEAR)


def split_at(curve: Curve, counter: CellCounter, peak: CurvePeak, valley: int) -> list[CurvePeak]:
    """Split a peak in two at a `valley` of the NB histogram, if the draws allow a valley there.

    The lower of the two is never clear. If the draws do not allow it, the peak is returned alone.
    """
    start, stop = curve.positions.searchsorted(peak.fitted_range).tolist()
    probability = _parting_probability(
        curve, counter, _rows_below(curve, counter), start, valley, stop
    )
    if probability < _SECOND_MODE_PROBABILITY:
        return [peak]
    probabilities = [
        min(probability, CLEAR - _TAIL) * (1 - curve.flat_probability),
        peak.probability,
    ]
    if curve.mean_heights[start:valley].max() > curve.mean_heights[valley : stop + 1].max():
        probabilities.reverse()
    below = _read_peak(curve, counter, start, valley, probabilities[0])
    above = _read_peak(curve, counter, valley, stop, probabilities[1])
    return [replace(below, low=peak.low), replace(above, high=peak.high)]


def read_peaks(curve: Curve, counter: CellCounter) -> list[CurvePeak]:
    """The listed peaks of one curve, in ascending order."""
    return [_read_peak(curve, counter, *basin) for basin in _basins(curve, counter)]
