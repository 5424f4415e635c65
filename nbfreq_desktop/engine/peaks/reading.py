"""Reading peaks from the draws of a curve: how many there are, where, and how surely."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.peaks.curve import LEVEL, POINTS_PER_CELL, Curve
from nbfreq_desktop.engine.peaks.splines import DRAWS, shifts
from nbfreq_desktop.engine.sample.counting import CellCounter

Kind = Literal["peak", "edge", "spike", "flat"]

#: A peak counts in a draw if its saddle is at most this share of its height.
_SADDLE = 0.9
#: It must also hold this share of the rows, and this many of them.
LEAST_SHARE, _LEAST_ROWS = 0.04, 3
#: It is clear if it counts in this share of the draws, and listed at all from the lower one.
CLEAR, LISTED = 0.8, 0.4
#: A second mode of the NB histogram, which the paper's presets list, needs only this share.
_CONCEIVABLE = 0.1
#: Real shapes have detail that no smooth curve holds. So each draw's top is shifted at random, by
#: this share of the peak's width at half height, times n^(−1/5).
_DETAIL = 0.14
#: A value is beside a basin if it is a rounding step from it, or this share of its width.
_BESIDE = 0.05
#: A sole peak must stand above more than this share of the rows at either end.
_OUTER = 0.1
_TAIL = (1 - LEVEL) / 2
#: Data pile up at an edge if, in this share of the draws, the top does not stand out from it.
_EDGE = 0.7
#: The interval goes on past the last row if the top is on that row in this share of the draws.
_BEYOND = 0.1


@dataclass(frozen=True, eq=False)
class CurvePeak:
    """A peak in positions on the line. Its basin runs from `low` to `high`.

    `tops` is where it lies in each draw. `reach` is the part of the basin that the curve covers.
    """

    kind: Kind
    centre: float
    interval: tuple[float, float]
    probability: float
    tops: Floats
    low: float
    high: float
    reach: tuple[float, float]

    @property
    def clear(self) -> bool:
        return self.kind != "flat" and self.probability >= CLEAR


def _valleys(heights: Floats) -> list[int]:
    falling = heights[1:] < heights[:-1]
    return (np.flatnonzero(falling[:-1] & ~falling[1:]) + 1).tolist()


def _tops(curve: Curve, start: int, stop: int) -> Ints:
    return start + curve.heights[:, start : stop + 1].argmax(axis=1)


def _chance_of_valley(curve: Curve, start: int, valley: int, stop: int) -> float:
    """The share of the draws that dip between their tops on either side of `valley`."""
    left, right = _tops(curve, start, valley), _tops(curve, valley, stop)
    index, draws = np.arange(start, stop + 1), np.arange(len(left))
    between = (index >= left[:, None]) & (index <= right[:, None])
    saddle = curve.heights[:, start : stop + 1].min(axis=1, where=between, initial=np.inf)
    lesser = np.minimum(curve.heights[draws, left], curve.heights[draws, right])
    return float(np.mean(saddle <= _SADDLE * lesser))


def _least(curve: Curve, counter: CellCounter) -> float:
    return max(LEAST_SHARE * counter.evidence, _LEAST_ROWS * curve.scatter) - 1e-9


def _basins(curve: Curve, counter: CellCounter) -> list[tuple[int, int, float]]:
    """The first and last point of each listed peak's basin, and the peak's probability.

    The least sure valley is filled in, again and again. The lesser of the two peaks that it
    parted takes its probability.
    """
    typical, positions = curve.typical, curve.positions
    bounds = [0, *_valleys(typical), len(typical) - 1]
    below = np.append(0, counter.counts(positions).cumsum())
    least = _least(curve, counter)
    known: dict[tuple[int, ...], float] = {}

    def chance(k: int) -> float:
        key = start, valley, stop = tuple(bounds[k - 1 : k + 2])
        if key not in known:
            enough = min(below[valley] - below[start], below[stop] - below[valley]) >= least
            known[key] = _chance_of_valley(curve, *key) if enough else 0.0
        return known[key]

    def summit(k: int) -> int:
        return bounds[k] + int(typical[bounds[k] : bounds[k + 1] + 1].argmax())

    listed, chances = None, {}
    while len(bounds) > 2:
        k = min(range(1, len(bounds) - 1), key=lambda k: (chance(k), -typical[bounds[k]]))
        if listed is None and chance(k) * (1 - curve.flat) >= LISTED:
            listed = bounds.copy()
        chances[min(summit(k - 1), summit(k), key=lambda top: typical[top])] = chance(k)
        del bounds[k]
    # The outermost rows are left out, since the curve falls there wherever the data end.
    first, last = below.searchsorted(below[-1] * np.array([_OUTER, 1 - _OUTER]))
    lowest = curve.heights[
        :, 0 if curve.levels else first : None if curve.levels else last + 1
    ].min(axis=1)
    uneven = lowest <= _SADDLE * curve.heights.max(axis=1)
    chances[summit(0)] = float(uneven.mean())
    bounds = listed or bounds
    return [
        (bounds[k], bounds[k + 1], chances.get(summit(k), 0.0) * (1 - curve.flat))
        for k in range(len(bounds) - 1)
    ]


def _between_points(curve: Curve, tops: Ints) -> Floats:
    """The top of a parabola through each highest point and its neighbours."""
    positions = curve.positions
    if len(positions) < 3:
        return positions[tops]
    around = tops.clip(1, len(positions) - 2) + np.array([[-1], [0], [1]])
    x, y = positions[around], curve.heights[np.arange(len(tops)), around]
    steps = np.diff(x, axis=0)
    rise, fall = np.diff(y, axis=0) / (steps / steps.sum(axis=0))
    vertex = x[0] + steps[0] / 2 + steps.sum(axis=0) / 2 * rise / (rise - fall)
    return np.where((rise > 0) & (fall < 0), vertex, positions[tops])


def _beyond(curve: Curve, counter: CellCounter, end: int) -> float:
    """The true edge lies beyond the last row, by up to three times the spacing of the rows."""
    positions = curve.positions
    low, high = counter.cells(positions[[end]])
    spacing = 3 / counter.evidence / curve.typical.max()
    # A value that many rows were rounded to is the edge itself.
    spacing *= spacing > (high - low)[0]
    return float(positions[end] + (spacing if end else -spacing))


def _middle(tops: Floats) -> list[float]:
    """The ends of the middle 95%."""
    return np.quantile(tops, [_TAIL, 1 - _TAIL], method="nearest").tolist()


def _commonest_level(
    curve: Curve, counter: CellCounter, start: int, stop: int
) -> tuple[float, Floats]:
    """The most frequent value is a fact, which needs no smoothing. Its draws are of the counts."""
    line = counter.line
    own = at = curve.positions[start : stop + 1]
    if line.period is not None:
        at = (own - line.x[0]) % line.period + line.x[0]
    counts = line.amount_between(*counter.around(at)) * (counter.evidence / line.total)
    drawn = np.sqrt(counts) + np.random.default_rng(0).normal(0, 0.5, (DRAWS, len(own)))
    smoothed = curve.typical[start : stop + 1]
    return float(own[np.lexsort((-smoothed, -counts))[0]]), own[drawn.argmax(axis=1)]


def _drawn_tops(curve: Curve, counter: CellCounter, start: int, stop: int) -> tuple[float, Floats]:
    positions, index = curve.positions, _tops(curve, start, stop)
    tops = _between_points(curve, index)
    heights = curve.typical[start : stop + 1]
    high = heights >= heights.max() / 2
    # A draw has no say in the peak's place if it only slopes up to the next basin, or if its top
    # is off the peak's upper half, as on a needle with too few rows to be a peak.
    hills = np.cumsum(high & ~np.append(False, high[:-1])) * high
    on = hills[index - start]
    main = np.bincount(on, minlength=2)[1:].argmax() + 1
    own = ~np.isin(index, list({start, stop} - {0, len(positions) - 1})) & (on == main)
    tops = np.resize(tops[own], DRAWS) if own.any() else tops
    width = np.ptp(positions[start : stop + 1][hills == main])
    detail = _DETAIL * width * (counter.evidence / curve.scatter) ** -0.2
    return float(np.median(tops)), (tops + detail * shifts()).clip(*positions[[start, stop]])


def _peak(
    curve: Curve, counter: CellCounter, start: int, stop: int, probability: float
) -> CurvePeak:
    positions = curve.positions
    kind: Kind = "peak"
    if curve.levels:
        centre, tops = _commonest_level(curve, counter, start, stop)
        ends = _middle(tops)
    else:
        centre, tops = _drawn_tops(curve, counter, start, stop)
        ends, highest = _middle(tops), curve.heights[:, start : stop + 1].max(axis=1)
        for end in () if curve.closed else {start, stop} & {0, len(positions) - 1}:
            in_last_cell = abs(positions.searchsorted(centre) - end) <= POINTS_PER_CELL - 1
            if in_last_cell or np.mean(curve.heights[:, end] > _SADDLE * highest) >= _EDGE:
                kind, centre = "edge", float(positions[end])
            if positions[end] in ends[:2] and np.mean(curve.heights[:, end] == highest) > _BEYOND:
                ends.append(_beyond(curve, counter, end))
    reach = float(positions[start]), float(positions[stop])
    interval = min(*ends, centre), max(*ends, centre)
    return CurvePeak(kind, centre, interval, probability, tops, *reach, reach)


def is_level_with(position: float, peak: CurvePeak, curve: Curve, counter: CellCounter) -> bool:
    """Whether a peak fails to stand clear above the curve at a position in or beside its basin."""
    start, stop = curve.positions.searchsorted(peak.reach).tolist()
    low, high = counter.cells(np.array([position]))
    margin = max(1.5 * (high - low)[0], _BESIDE * np.ptp(peak.reach))
    first, last = (
        _beyond(curve, counter, k) if k in (0, len(curve.positions) - 1) else curve.positions[k]
        for k in (start, stop)
    )
    if (
        not first - margin * (start == 0)
        <= position
        <= last + margin * (stop + 1 == len(curve.positions))
    ):
        return False
    there = curve.heights[:, np.clip(curve.positions.searchsorted(position), start, stop)]
    return bool(np.mean(there <= _SADDLE * curve.heights[:, start : stop + 1].max(axis=1)) < CLEAR)


def split_at(curve: Curve, counter: CellCounter, peak: CurvePeak, valley: int) -> list[CurvePeak]:
    """A peak and the bump beyond a valley that was seen elsewhere, if the draws allow the bump."""
    start, stop = curve.positions.searchsorted(peak.reach).tolist()
    sides = counter.counts(curve.positions[[start, valley, stop]])
    chance = _chance_of_valley(curve, start, valley, stop)
    if chance < _CONCEIVABLE or sides.min() < _least(curve, counter):
        return [peak]
    chances = [min(chance, CLEAR - _TAIL) * (1 - curve.flat), peak.probability]
    if curve.typical[start:valley].max() > curve.typical[valley : stop + 1].max():
        chances.reverse()
    below = _peak(curve, counter, start, valley, chances[0])
    above = _peak(curve, counter, valley, stop, chances[1])
    return [replace(below, low=peak.low), replace(above, high=peak.high)]


def read_peaks(curve: Curve, counter: CellCounter) -> list[CurvePeak]:
    """The listed peaks of one curve, in ascending order."""
    return [_peak(curve, counter, *basin) for basin in _basins(curve, counter)]
