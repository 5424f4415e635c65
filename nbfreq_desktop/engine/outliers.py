"""Which clusters are the main body of the data, which are separate groups, and which outliers.

In the paper, every row outside the largest cluster is an outlier. Our rule starts there, and spares
more. *Core* clusters are never outliers: the largest, and those that hold a clear peak. A cluster
that a small enough gap parts from a core one is its *tail*. Several rows close together are a
*separate group*. What is left are the outliers, and if they are too many, wider gaps are tolerated
until they are few.
"""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.classic.alternatives import fence_positions
from nbfreq_desktop.engine.common import Floats, Ints, Mask
from nbfreq_desktop.engine.network.bulk import bulk_of, spread_of
from nbfreq_desktop.engine.network.links import repeat_in_chunks
from nbfreq_desktop.engine.peaks.finding import peaks_of
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.scales import ZERO_POSITION
from nbfreq_desktop.engine.sample.sorted_values import SortedValues
from nbfreq_desktop.engine.settings import OutlierRule

#: Outliers are few by their nature: rows beyond this share are a tail or a group.
_MAX_OUTLIER_SHARE = 0.1
#: This many rows close together are a group, however far away.
GROUP_ROWS = 5
#: A tail continues across a gap of up to 8 times the mean of the 5 gaps before it.
_TAIL_RATIO, _TAIL_GAPS = 8, 5
#: Far out in a long tail, a gap is allowed up to this share of its distance from the median.
_FAR_TAIL_SHARE = 0.25
#: A row is a gross error if its gap is this many times the allowed one.
_GROSS_ERROR_RATIO = 8
#: No gap within a ten-point rating makes an outlier.
_RATING_STEPS = 9.5
#: A group is far out if an empty gap of this many interquartile ranges parts it from the rest.
_FAR_OUT = 1.5


@dataclass(frozen=True)
class SeparateGroup:
    """Rows that stand apart from the largest cluster but are too many to be outliers."""

    low: float
    high: float
    rows: int


@np.errstate(all="ignore")
def far_out(sample: Sample, group: SeparateGroup) -> bool:
    """Whether a wide gap lies between a group and the median. A ratio scale's zeros are not far."""
    x = sample.scaled.x
    lower, middle, upper = sample.scaled.quantile([0.25, 0.5, 0.75])
    low, high = sample.to_position([group.low, group.high])
    after = int(x.searchsorted(low) if low > middle else x.searchsorted(high, "right"))
    far = 0 < after < len(x) and x[after] - x[after - 1] > _FAR_OUT * (upper - lower)
    return bool(far) and not (sample.log10 and group.high == 0)


@dataclass(frozen=True, eq=False)
class InlierRuns:
    """The runs of sorted entries that are not outliers, each from its start to before its stop.

    `main` is the index of the run that holds the largest cluster. The others are separate groups.
    """

    starts: Ints
    stops: Ints
    main: int = 0

    def rows(self, ordered: SortedValues) -> Ints:
        return ordered.rows_below(self.stops) - ordered.rows_below(self.starts)

    def groups(self, sample: Sample) -> tuple[SeparateGroup, ...]:
        ends = sample.to_data(sample.scaled.x[[self.starts, self.stops - 1]])
        found = [
            SeparateGroup(*each)
            for each in zip(*ends.tolist(), self.rows(sample.scaled).tolist(), strict=True)
        ]
        return tuple(sorted(found[: self.main] + found[self.main + 1 :], key=lambda g: g.low))

    def outside(self, size: int) -> Ints:
        """The indices of the outliers, among `size` entries."""
        starts = np.append(0, self.stops)
        lengths = np.append(self.starts, size) - starts
        offsets = starts - (lengths.cumsum() - lengths)
        return np.arange(lengths.sum()) + repeat_in_chunks(offsets, lengths)


def _mean_gap_before(x: Floats, zeta: float, edges: Floats, upward: bool) -> Floats:
    """The mean of the few gaps between distinct values that lead up, or down, to each edge.

    Where the data run out, each gap that is missing counts as ζ.
    """
    back, missing_gaps = edges, np.zeros(len(edges))
    for _ in range(_TAIL_GAPS):
        index = x.searchsorted(back) - 1 if upward else x.searchsorted(back, "right")
        missing_gaps += (index < 0) | (index == len(x))
        back = x.take(index, mode="clip")
    return (np.abs(edges - back) + missing_gaps * zeta) / _TAIL_GAPS


def _allowed_gaps(sample: Sample, lows: Floats, highs: Floats) -> Floats:
    """How wide each gap, from `lows` to `highs`, may be without making an outlier.

    It is mostly the robust spread of the peak that the gap lies in.
    """
    bulk, counter, rounding = bulk_of(sample), sample.counter, sample.rounding
    middle = bulk.ordered.at_rank(bulk.ordered.total // 2)
    allowed = np.maximum(bulk.spread, _FAR_TAIL_SHARE * np.maximum(lows - middle, middle - highs))
    for peak in peaks_of(sample).found:
        inside = (lows >= peak.fitted_range[0]) & (highs <= peak.fitted_range[1])
        if peak.clear and inside.any():
            peak_spread = spread_of(sample, sample.scaled.between(*peak.fitted_range))
            allowed[inside] = np.maximum(allowed[inside], peak_spread)
    # The part of a gap that lies within rounding cells is not really empty.
    allowed += (counter.cells(lows)[1] - lows) + (highs - counter.cells(highs)[0])
    if rounding.discrete:
        on_rating = [rounding.on_lattice(counter.to_data(ends)) for ends in (lows, highs)]
        allowed = np.maximum(allowed, _RATING_STEPS * bulk.floor * np.all(on_rating, axis=0))
    return allowed


def _gap_ratios(sample: Sample, zeta: float, breaks: Ints, follow_tails: bool) -> Floats:
    """The width of each gap between clusters over the width that is allowed: shape (3, gaps).

    The three rows apply to any gap, to one in an upper tail, and to one in a lower tail. A gap with
    a ratio of up to 1 is crossed from the start, and one with NaN never is.
    """
    x = sample.scaled.x
    lows, highs = x[breaks - 1], x[breaks]
    gaps = np.minimum(highs - lows, np.finfo(float).max)
    # Under the paper's rule every ratio is above 1, so that no gap is crossed at first.
    ratios = np.tile(np.maximum(gaps / zeta, 1.5), (3, 1))
    if follow_tails:
        ratios[:] = gaps / _allowed_gaps(sample, lows, highs)
    if follow_tails and not sample.rounding.discrete:
        usual = [_mean_gap_before(x, zeta, lows, True), _mean_gap_before(x, zeta, highs, False)]
        ratios[1:] = np.minimum(ratios[1:], gaps / np.multiply(_TAIL_RATIO, usual))
    if sample.log10 and sample.min == 0:
        # The gap between the zeros and the logarithms is never crossed.
        ratios[:, 0] = np.nan
    return ratios


def _extend_upward(owner: Ints, crossable: Mask) -> Ints:
    """Copy each owner to the ownerless clusters above it, as far as a gap that is not crossable."""
    index = np.arange(len(owner))
    source = np.maximum.accumulate(np.where((owner >= 0) | np.append(True, ~crossable), index, 0))
    return owner[source]


def _attach_tails(core: Mask, upward: Mask, downward: Mask) -> Ints:
    """For each cluster, the index of the core cluster that it is or is a tail of; else −1.

    `upward` and `downward` say which gaps a tail may cross in that direction.
    """
    owner = np.where(core, np.arange(len(core)), -1)
    from_below = _extend_upward(owner, upward)
    return np.where(from_below >= 0, from_below, _extend_upward(owner[::-1], downward[::-1])[::-1])


def _core_clusters(sample: Sample, bounds: Ints) -> Mask:
    """A mask of the largest cluster, those with a clear peak, and the zeros of a ratio scale."""
    ordered = sample.scaled
    amounts = np.diff(ordered.amount_below(bounds))
    core = np.zeros(len(amounts), bool)
    core[amounts.argmax()] = True
    core[0] |= sample.log10 and sample.min == 0
    for peak in peaks_of(sample).found:
        if peak.clear and peak.low <= peak.centre <= ordered.x[-1]:
            above = min(int(ordered.x.searchsorted(peak.centre)), len(ordered.x) - 1)
            nearest = min(max(above - 1, 0), above, key=lambda k: abs(ordered.x[k] - peak.centre))
            core[bounds.searchsorted(nearest, "right") - 1] = True
    return core


@np.errstate(all="ignore")
def _assign_clusters(sample: Sample, zeta: float, bounds: Ints, follow_tails: bool) -> Ints:
    """For each cluster, the index of the core cluster or group that it joins; −1 for outliers."""
    ordered = sample.scaled
    rows, weights = np.diff(ordered.rows_below(bounds)), np.diff(ordered.amount_below(bounds))
    core = _core_clusters(sample, bounds)
    if core.all():
        return np.arange(len(rows))
    anywhere, up, down = ratios = _gap_ratios(sample, zeta, bounds[1:-1], follow_tails)
    # A small sample may hold a few gross errors, even where they come to more than a tenth.
    max_outliers = max(_MAX_OUTLIER_SHARE * ordered.rows, 1)
    max_gross_errors = max(max_outliers, min(GROUP_ROWS - 1, ordered.rows // 3))
    tolerance = 1.0
    while True:
        owner = _attach_tails(core, up <= tolerance, down <= tolerance)
        # Neighbouring ownerless clusters are a separate group if together they are large.
        firsts = np.flatnonzero(np.append(True, ~(anywhere <= tolerance) | (np.diff(owner) != 0)))
        many = np.add.reduceat(rows, firsts) >= GROUP_ROWS
        heavy = np.add.reduceat(weights, firsts) > max_gross_errors / ordered.rows * ordered.total
        groups = core.copy()
        groups[firsts] |= (owner[firsts] < 0) & (many | heavy)
        owner = _attach_tails(groups, up <= tolerance, down <= tolerance)
        only_gross_errors = tolerance >= _GROSS_ERROR_RATIO
        acceptable = max_gross_errors if only_gross_errors else max_outliers
        if rows[owner < 0].sum() <= acceptable or tolerance == np.inf:
            return owner
        # Too many are left: at least double the tolerance, and cross the next gap if not gross.
        next_ratio = ratios[ratios > tolerance].min(initial=np.inf)
        if not only_gross_errors:
            next_ratio = min(next_ratio, _GROSS_ERROR_RATIO)
        tolerance = max(2 * tolerance, next_ratio)


def network_inliers(sample: Sample, zeta: float, bounds: Ints, follow_tails: bool) -> InlierRuns:
    """The rows that are not outliers by the "network" rule, which this module describes.

    `bounds` are those of the clusters at `zeta`. With `follow_tails`, as under the automatic
    preset, a gap is judged against the spread of the data and the gaps before it, instead of ζ.
    """
    if len(bounds) > 2:
        owner = _assign_clusters(sample, zeta, bounds, follow_tails)
    else:
        owner = np.zeros(1, np.intp)
    firsts = np.flatnonzero(np.diff(owner, prepend=-2))
    kept = owner[firsts] >= 0
    starts, stops = bounds[firsts][kept], bounds[np.append(firsts[1:], len(owner))][kept]
    largest = bounds[np.diff(sample.scaled.amount_below(bounds)).argmax()]
    return InlierRuns(starts, stops, int(starts.searchsorted(largest, "right")) - 1)


@np.errstate(all="ignore")
def fence_inliers(sample: Sample, rule: OutlierRule) -> InlierRuns:
    """The rows within Tukey's fences or three standard deviations, on the sample's own scale.

    The zeros of a ratio scale are never outliers.
    """
    ordered = sample.scaled
    zeros = int(ordered.x.searchsorted(ZERO_POSITION, "right")) if sample.log10 else 0
    low, high = fence_positions(sample, rule)
    start, stop = max(zeros, ordered.x.searchsorted(low)), ordered.x.searchsorted(high, "right")
    if not zeros:
        return InlierRuns(np.array([start]), np.array([stop]))
    return InlierRuns(np.array([0, start]), np.array([zeros, max(start, stop)]), 1)
