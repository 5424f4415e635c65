"""The data as intervals: each distinct value stands for all that would be rounded to it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints, lazy
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: Up to this many rows, every distinct value gets a cell of its own.
_ALL_ROWS_UP_TO = 1000
#: Beyond that, only the values at this many quantiles and ranks in each tail do. Pooling the rows
#: between them changes no parameter by a tenth of its interval.
_RANKS, _TAIL_RANKS = 300, 20
#: Coarse cells are cut at this many quantiles, ranks in each tail, and even steps or ratios.
_COARSE_RANKS, _COARSE_TAIL_RANKS, _COARSE_STEPS = 80, 8, 50
#: In coarse cells, so many rows at either end are wild if they lie beyond the others by this share
#: of the others' range. They count only as lying beyond, or one slip would decide the fit.
_WILD_ROWS, _WILD_GAP = 2, 0.25
#: Amounts by class have no sample size, but BIC needs one to penalise parameters.
_NOMINAL_ROWS = 100.0


class Censored(NamedTuple):
    """The limits on one side, in ascending order, and the rows beyond each."""

    limits: Floats
    rows: Floats


@dataclass(frozen=True, eq=False)
class Cells:
    """Interval-censored data: `rows[i]` rows lie from `low[i]` to `high[i]`, about `values[i]`.

    For an exact value, both ends are that value. `values` ascend. Further rows lie `below` or
    `above` a limit. Weights are scaled so that all rows add up to the effective sample size.
    `rounded` says that some cells come from rounding.
    """

    values: Floats
    low: Floats
    high: Floats
    rows: Floats
    below: Censored
    above: Censored
    rounded: bool
    #: False for amounts, whose size is nominal and gives no interval or test.
    has_sample_size: bool
    #: The share of all rows that lies below each cell, and then up to the end of the last.
    cumulative: Floats
    #: The part of the design effect that the overdispersion does not already account for.
    design_effect: float

    @lazy
    def with_open_cells(self) -> tuple[Floats, Floats, Floats]:
        """`low`, `high` and `rows`, followed by a cell with an infinite end for each limit."""
        below, above = self.below, self.above
        return (
            np.concatenate((self.low, np.full(len(below.rows), -np.inf), above.limits)),
            np.concatenate((self.high, below.limits, np.full(len(above.rows), np.inf))),
            np.concatenate((self.rows, below.rows, above.rows)),
        )

    @property
    def is_censored(self) -> bool:
        return bool(len(self.below.rows) or len(self.above.rows))

    @lazy
    def size(self) -> float:
        return float(self.with_open_cells[2].sum())

    def at_shares(self, shares: Floats) -> Ints:
        """The cells that hold these quantiles of the measured rows."""
        cumulative = self.rows.cumsum()
        return cumulative.searchsorted(shares * cumulative[-1]).clip(max=len(self.rows) - 1)

    def places(self, sample: Sample) -> Ints:
        """The index in `with_open_cells` of each row that has a value or a limit."""
        places = self.low.searchsorted(sample.recorded, "right") - 1
        first = len(self.rows)
        for side, marked, wild, end in (
            (self.below, sample.design.below, sample.values < self.low[0], self.low[0]),
            (self.above, sample.design.above, sample.values > self.high[-1], self.high[-1]),
        ):
            rows = wild if marked is None else wild | marked
            limits = np.where(wild[rows], end, sample.recorded[rows])
            places[rows] = first + _nearest(side.limits, limits)
            first += len(side.rows)
        return places


def _nearest(marks: Floats, values: Floats) -> Ints:
    return (marks[:-1] / 2 + marks[1:] / 2).searchsorted(values)


def _measured(sample: Sample) -> SortedValues:
    """The values to fit. Zeros are left out on the ratio scale."""
    if sample.log10 and sample.min == 0 < sample.max:
        return sample.plain.between(np.nextafter(0, 1), np.inf)
    return sample.plain


def _censored(sample: Sample, side: int, most: int) -> Censored:
    """The rows below (`side` 0) or above (1) a limit, as a share of the measured ones.

    Of more than `most` limits, each is moved to the nearest of so many quantiles.
    """
    rows, amounts = (sample.design.below, sample.design.above)[side], sample.design.amounts
    if rows is None:
        return Censored(np.empty(0), np.empty(0))
    limits = sample.recorded[rows]
    marks = np.unique(limits)
    if len(marks) > most:
        marks = np.unique(np.quantile(limits, (np.arange(most) + 0.5) / most, method="nearest"))
    totals = np.bincount(_nearest(marks, limits), None if amounts is None else amounts[rows])
    share = sample.censored_shares[side] / sample.measured_share
    return Censored(marks, totals * (share / totals.sum()))


def excess_overdispersion(sample: Sample, overdispersion: float) -> float:
    """The part of the overdispersion that the design effect does not already account for.

    Repeats within subjects show in both, so only the larger of the two counts.
    """
    return max(overdispersion / sample.design_effect, 1.0)


def _cells(
    sample: Sample,
    ordered: SortedValues,
    cuts: Ints,
    ends: Floats,
    overdispersion: float,
    most: int,
) -> Cells:
    """A cell between each two `cuts` of `ordered`, with those `ends`; rows outside are censored."""
    size = (sample.effective_n or _NOMINAL_ROWS) / excess_overdispersion(sample, overdispersion)
    before = ordered.amount_below(cuts)
    sides = []
    for side, outside in enumerate((before[0], ordered.total - before[-1])):
        limits, shares = _censored(sample, side, most)
        if outside:
            end = ends[side, -side]
            at = limits.searchsorted(end)
            limits = np.insert(limits, at, end)
            shares = np.insert(shares, at, outside / sample.plain.total)
        sides.append(Censored(limits, shares * size))
    first, last = ordered.x[cuts[:-1]], ordered.x[cuts[1:] - 1]
    cumulative = before / ordered.total
    if sample.censored:
        share_below = sample.distribution.share_below
        cumulative = np.append(share_below(first, inclusive=False), share_below(last[-1]))
    return Cells(
        ordered.at_rank((before[:-1] + before[1:]) // 2),
        ends[0],
        ends[1],
        np.diff(before) * (size / sample.plain.total),
        sides[0],
        sides[1],
        rounded=bool((sample.rounding.cells(first)[0] < first).any()),
        has_sample_size=sample.effective_n is not None,
        cumulative=cumulative,
        design_effect=max(sample.design_effect / overdispersion, 1.0),
    )


def _tail_ranks(ordered: SortedValues, quantiles: int, count: int) -> Floats:
    """Ranks that thin out from each end to the first of so many quantiles."""
    tail = np.geomspace(1, ordered.total / quantiles, count)
    return np.append(tail - 1, ordered.total - tail)


def cells_of(sample: Sample, overdispersion: float = 1.0) -> Cells:
    """A cell for each distinct value; in a large sample, for some values and the runs between.

    The counts are divided by `overdispersion` or the design effect, whichever is larger.
    """
    ordered = _measured(sample)
    marks = ordered.x
    if ordered.rows > _ALL_ROWS_UP_TO:
        tails = ordered.at_rank(_tail_ranks(ordered, _RANKS, _TAIL_RANKS))
        marks = np.append(ordered.sketch(_RANKS), tails)
    cuts = np.union1d(ordered.x.searchsorted(marks), ordered.x.searchsorted(marks, "right"))
    first, last = ordered.x[cuts[:-1]], ordered.x[cuts[1:] - 1]
    ends = np.array([sample.rounding.cells(first)[0], sample.rounding.cells(last)[1]])
    return _cells(sample, ordered, cuts, ends, overdispersion, _ALL_ROWS_UP_TO)


def _tame_range(sample: Sample, ordered: SortedValues) -> Floats:
    """The least and the greatest value that is not wild."""
    ranks = np.arange(1 + min(_WILD_ROWS, ordered.rows // 10))
    if ordered.weighted:
        ends = ordered.x[np.array([ranks, -1 - ranks])]
    else:
        ends = ordered.at_rank(np.array([ranks, ordered.total - 1 - ranks]))
    positions = sample.to_position(ends)
    reach = _WILD_GAP * (positions[1, -1] - positions[0, -1]) or np.inf
    return ends[[0, 1], (np.abs(positions - positions[:, -1:]) <= reach).argmax(axis=1)]


def coarse_cells(sample: Sample, overdispersion: float = 1.0) -> Cells:
    """At most some 200 cells, each with a width, for models that are too slow for `cells_of`.

    The sample must have two or more different values.
    """
    ordered = _measured(sample)
    least, greatest = _tame_range(sample, ordered)
    tails = ordered.at_rank(_tail_ranks(ordered, _COARSE_RANKS, _COARSE_TAIL_RANKS))
    marks = np.append(ordered.sketch(_COARSE_RANKS), tails)
    following = ordered.x.take(ordered.x.searchsorted(marks, "right"), mode="clip")
    steps = [np.linspace(least, greatest, _COARSE_STEPS)]
    if least > 0:
        steps.append(np.geomspace(least, greatest, _COARSE_STEPS))
    inner = np.concatenate((marks / 2 + following / 2, *steps))
    inner = np.unique(sample.rounding.snap(inner))
    (low, _), (_, high) = sample.rounding.cells([least, greatest])
    noise = sample.rounding.value_counts.noise
    inner = inner[(least + noise < inner) & (inner < greatest - noise)]
    # Rounding cells may have gaps between them, and their edges differ by floating-point error.
    edges = np.concatenate(([low], inner[np.diff(inner, prepend=low) > noise], [high]))
    cuts = ordered.x.searchsorted(edges)
    cuts[0], cuts[-1] = ordered.x.searchsorted(least), ordered.x.searchsorted(greatest, "right")
    ends = np.array([edges[:-1], edges[1:]])[:, np.diff(cuts) > 0]
    return _cells(sample, ordered, np.unique(cuts), ends, overdispersion, _COARSE_STEPS)
