"""Which clusters are the body of the data, which are separate groups, and which are outliers."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.classic.alternatives import fence_positions
from nbfreq_desktop.engine.common import Floats, Ints, Mask
from nbfreq_desktop.engine.network.bulk import bulk_of, spread_of
from nbfreq_desktop.engine.network.links import repeated
from nbfreq_desktop.engine.peaks.finding import peaks_of
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.scales import ZERO
from nbfreq_desktop.engine.sample.sorted_values import SortedValues
from nbfreq_desktop.engine.settings import OutlierRule

#: Outliers are few by their nature: rows beyond this share are a tail or a group.
MOST_SHARE = 0.1
#: This many rows close together are a group, however far away.
GROUP_ROWS = 5
#: A tail goes on across a gap of up to so many times the mean of the few gaps before it.
_TAIL_RATIO, _TAIL_GAPS = 8, 5
#: Far out in a long tail, a gap of this share of the way there is nothing.
_FAR_OUT = 0.25
#: An error is gross if its gap is this many times what may be crossed.
_GROSS = 8
#: No gap within a ten-point rating makes an outlier.
_RATING_STEPS = 9.5


@dataclass(frozen=True)
class SeparateGroup:
    """Rows that stand apart from the largest cluster but are too many to be outliers."""

    low: float
    high: float
    rows: int


@dataclass(frozen=True, eq=False)
class Bodies:
    """The runs of the line's entries that are not outliers. `main` has the largest cluster."""

    starts: Ints
    stops: Ints
    main: int = 0

    def rows(self, line: SortedValues) -> Ints:
        return line.rows_below(self.stops) - line.rows_below(self.starts)

    def groups(self, sample: Sample) -> tuple[SeparateGroup, ...]:
        ends = sample.to_data(sample.scaled.x[[self.starts, self.stops - 1]])
        found = [
            SeparateGroup(*each)
            for each in zip(*ends.tolist(), self.rows(sample.scaled).tolist(), strict=True)
        ]
        return tuple(sorted(found[: self.main] + found[self.main + 1 :], key=lambda g: g.low))

    def outside(self, size: int) -> Ints:
        """The entries that are outliers."""
        starts, lengths = (
            np.append(0, self.stops),
            np.append(self.starts, size) - np.append(0, self.stops),
        )
        return np.arange(lengths.sum()) + repeated(starts - (lengths.cumsum() - lengths), lengths)


def _tail_gaps(x: Floats, zeta: float, edges: Floats, upward: bool) -> Floats:
    """The mean of the few gaps between distinct values that lead up, or down, to each edge."""
    back, lacking = edges, np.zeros(len(edges))
    for _ in range(_TAIL_GAPS):
        index = x.searchsorted(back) - 1 if upward else x.searchsorted(back, "right")
        lacking += (index < 0) | (index == len(x))
        back = x.take(index, mode="clip")
    return (np.abs(edges - back) + lacking * zeta) / _TAIL_GAPS


def _small_gaps(sample: Sample, lows: Floats, highs: Floats) -> Floats:
    """The widest that each gap may be and still be nothing: mostly the spread of its peak."""
    bulk, counter, rounding = bulk_of(sample), sample.counter, sample.rounding
    middle = bulk.line.at_rank(bulk.line.total // 2)
    small = np.maximum(bulk.spread, _FAR_OUT * np.maximum(lows - middle, middle - highs))
    for peak in peaks_of(sample).found:
        inside = (lows >= peak.reach[0]) & (highs <= peak.reach[1])
        if peak.clear and inside.any():
            own = spread_of(sample, sample.scaled.between(*peak.reach))
            small[inside] = np.maximum(small[inside], own)
    # What lies within the cells that values were rounded from is no gap.
    small += (counter.cells(lows)[1] - lows) + (highs - counter.cells(highs)[0])
    if rounding.discrete:
        rated = [rounding.on_lattice(counter.to_data(ends)) for ends in (lows, highs)]
        small = np.maximum(small, _RATING_STEPS * bulk.floor * np.all(rated, axis=0))
    return small


def _strains(sample: Sample, zeta: float, breaks: Ints, patient: bool) -> Floats:
    """Each gap as a multiple of what may be crossed: anywhere, going up a tail, and going down."""
    x = sample.scaled.x
    lows, highs = x[breaks - 1], x[breaks]
    gaps = np.minimum(highs - lows, np.finfo(float).max)
    # Nothing is crossed at first under the paper's rule, and nothing ever leads to the zeros.
    strains = np.tile(np.maximum(gaps / zeta, 1.5), (3, 1))
    if patient:
        strains[:] = gaps / _small_gaps(sample, lows, highs)
    if patient and not sample.rounding.discrete:
        usual = [_tail_gaps(x, zeta, lows, True), _tail_gaps(x, zeta, highs, False)]
        strains[1:] = np.minimum(strains[1:], gaps / np.multiply(_TAIL_RATIO, usual))
    if sample.log10 and sample.min == 0:
        strains[:, 0] = np.nan
    return strains


def _handed_on(owner: Ints, passable: Mask) -> Ints:
    """Hand each owner on to the clusters after it, as far as the first gap that is too wide."""
    index = np.arange(len(owner))
    source = np.maximum.accumulate(np.where((owner >= 0) | np.append(True, ~passable), index, 0))
    return owner[source]


def _with_tails(standing: Mask, upward: Mask, downward: Mask) -> Ints:
    """For each cluster, the standing one that it counts with, or −1."""
    owner = np.where(standing, np.arange(len(standing)), -1)
    from_below = _handed_on(owner, upward)
    return np.where(from_below >= 0, from_below, _handed_on(owner[::-1], downward[::-1])[::-1])


def _standing(sample: Sample, bounds: Ints) -> Mask:
    """The clusters that are no one's tail: the largest, and those with a peak or the zeros."""
    line = sample.scaled
    amounts = np.diff(line.amount_below(bounds))
    standing = np.zeros(len(amounts), bool)
    standing[amounts.argmax()] = True
    standing[0] |= sample.log10 and sample.min == 0
    for peak in peaks_of(sample).found:
        if peak.clear and peak.low <= peak.centre <= line.x[-1]:
            above = min(int(line.x.searchsorted(peak.centre)), len(line.x) - 1)
            nearest = min(max(above - 1, 0), above, key=lambda k: abs(line.x[k] - peak.centre))
            standing[bounds.searchsorted(nearest, "right") - 1] = True
    return standing


@np.errstate(all="ignore")
def _owners(sample: Sample, zeta: float, bounds: Ints, patient: bool) -> Ints:
    line = sample.scaled
    rows, weights = np.diff(line.rows_below(bounds)), np.diff(line.amount_below(bounds))
    standing = _standing(sample, bounds)
    if standing.all():
        return np.arange(len(rows))
    near, up, down = strains = _strains(sample, zeta, bounds[1:-1], patient)
    # A small sample may hold a few gross errors, even where they come to more than a tenth.
    usual = max(MOST_SHARE * line.rows, 1)
    most = max(usual, min(GROUP_ROWS - 1, line.rows // 3))
    patience = 1.0
    while True:
        owner = _with_tails(standing, up <= patience, down <= patience)
        firsts = np.flatnonzero(np.append(True, ~(near <= patience) | (np.diff(owner) != 0)))
        many = np.add.reduceat(rows, firsts) >= GROUP_ROWS
        heavy = np.add.reduceat(weights, firsts) > most / line.rows * line.total
        groups = standing.copy()
        groups[firsts] |= (owner[firsts] < 0) & (many | heavy)
        owner = _with_tails(groups, up <= patience, down <= patience)
        if rows[owner < 0].sum() <= (most if patience >= _GROSS else usual) or patience == np.inf:
            return owner
        following = strains[strains > patience].min(initial=np.inf)
        patience = max(2 * patience, min(following, _GROSS) if patience < _GROSS else following)


def bodies_of(sample: Sample, zeta: float, bounds: Ints, patient: bool) -> Bodies:
    """Our rule. It is `patient` under `automatic`, which follows thin tails outwards."""
    owner = _owners(sample, zeta, bounds, patient) if len(bounds) > 2 else np.zeros(1, np.intp)
    firsts = np.flatnonzero(np.diff(owner, prepend=-2))
    kept = owner[firsts] >= 0
    starts, stops = bounds[firsts][kept], bounds[np.append(firsts[1:], len(owner))][kept]
    largest = bounds[np.diff(sample.scaled.amount_below(bounds)).argmax()]
    return Bodies(starts, stops, int(starts.searchsorted(largest, "right")) - 1)


@np.errstate(all="ignore")
def fenced_bodies(sample: Sample, rule: OutlierRule) -> Bodies:
    """Tukey's fences or three standard deviations, on the sample's own scale."""
    line = sample.scaled
    zeros = int(line.x.searchsorted(ZERO, "right")) if sample.log10 else 0
    low, high = fence_positions(sample, rule)
    start, stop = max(zeros, line.x.searchsorted(low)), line.x.searchsorted(high, "right")
    if not zeros:
        return Bodies(np.array([start]), np.array([stop]))
    return Bodies(np.array([0, start]), np.array([zeros, max(start, stop)]), 1)
