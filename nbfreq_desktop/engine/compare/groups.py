"""The groups that are compared, and which of them are set against each other."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats, Ints, Mask, Progress, lazy, report
from nbfreq_desktop.engine.compare.contrasts import PairResult
from nbfreq_desktop.engine.compare.units import (
    Rows,
    Unit,
    Units,
    complete_pairs,
    rows_of,
    shared_keys,
)
from nbfreq_desktop.engine.peak_rows import Peak
from nbfreq_desktop.engine.result import Result
from nbfreq_desktop.engine.sample.censoring import tied_beyond_limits
from nbfreq_desktop.engine.sample.sample import Sample

#: The indices of two groups.
Pair = tuple[int, int]
#: Tests two groups' units, which are complete pairs if the third argument is true.
PairTest = Callable[[Units, Units, bool], PairResult]
#: Groups are paired where this share of the smallest one's units is in the others as well. With
#: less, the complete pairs would waste more than pairing gains.
_LEAST_OVERLAP = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class ComparedGroups:
    """The input of every test between groups.

    Attributes
    ----------
    names
        The name of each group.
    results
        The analysis of each group, all on one scale. Their designs give the subjects and times.
    pair_indices
        The pairs of groups to test, each as two indices.
    paired_rows
        Whether the same place in every group is one subject.
    has_events
        Whether the values are known to be times to an event.
    grid
        How many levels each of two crossed factors has. The groups fill that grid row by row.
    tracked
        The peak to compare in each group, where it was followed through time. By default the
        main peaks are compared.
    equal_spread
        Whether the tests take the groups to be equally spread. None decides by their sizes.
    chosen_threshold
        The value above which a row counts towards a share. None chooses one.
    """

    names: Sequence[Hashable]
    results: Sequence[Result]
    pair_indices: Sequence[Pair]
    _: KW_ONLY
    paired_rows: bool = False
    has_events: bool = False
    grid: tuple[int, int] | None = None
    tracked: Sequence[Peak | None] | None = None
    equal_spread: bool | None = None
    chosen_threshold: float | None = None

    # The values

    @lazy
    def samples(self) -> list[Sample]:
        return [result.sample for result in self.results]

    @property
    def log10(self) -> bool:
        return self.samples[0].log10

    @property
    def period(self) -> float | None:
        return self.samples[0].period

    @property
    def geometric(self) -> bool:
        """Whether the means that are compared are geometric, and so of the positive values."""
        return self.log10

    @property
    def has_sample_size(self) -> bool:
        """False for amounts by class, which cannot be tested."""
        return self.samples[0].weighting != "amounts"

    @lazy
    def has_zeros(self) -> bool:
        """Whether there are zeros on the ratio scale, where they have no place."""
        return self.log10 and any(sample.min == 0 for sample in self.samples)

    @lazy
    def is_censored(self) -> bool:
        return any(sample.censored for sample in self.samples)

    @lazy
    def are_times_to_event(self) -> bool:
        """Whether rows are censored as in a survival study, and not by an instrument's ceiling.

        Unless `has_events` says so, that shows in a row censored before another was measured.
        """
        if not self.is_censored or any(s.design.below is not None for s in self.samples):
            return False
        limits = [s.recorded[s.design.above] for s in self.samples if s.design.above is not None]
        return self.has_events or bool(min(map(np.min, limits)) < max(s.max for s in self.samples))

    @lazy
    def is_binary(self) -> bool:
        """Whether there are just two different values, as for yes or no."""
        ends = {end for sample in self.samples for end in (sample.min, sample.max)}
        if len(ends) != 2 or self.is_censored:
            return False
        return all(sum(s.count_between(end, end) for end in ends) == s.n for s in self.samples)

    @lazy
    def tied_values(self) -> list[Floats]:
        """Each group's values, with all that lies beyond the tightest limits as one tie."""
        values = [rows.values for rows in self.rows]
        if not self.is_censored:
            return values
        return tied_beyond_limits(values, [rows.design for rows in self.rows])

    @lazy
    def positions(self) -> list[Floats]:
        """Each group's values on the working scale. A zero on the ratio scale is not finite."""
        return [self.to_position(rows.values) for rows in self.rows]

    @np.errstate(divide="ignore", invalid="ignore")
    def to_position(self, values: ArrayLike) -> Floats:
        """Values as they are, or on the ratio scale their logarithms."""
        return np.log10(values) if self.log10 else np.asarray(values, float)

    # The units

    @lazy
    def rows(self) -> list[Rows]:
        return rows_of(self.samples, self.paired_rows)

    @property
    def unit(self) -> Unit:
        return self.rows[0].unit

    @lazy
    def are_repeated(self) -> bool:
        """Whether any subject or time has several rows in one group."""
        return any(rows.are_repeated for rows in self.rows)

    @property
    def is_clustered(self) -> bool:
        """Whether each subject's rows have to be reduced to one number."""
        return self.unit == "subject" and self.are_repeated

    def units(self, scores: Sequence[Floats]) -> list[Units]:
        """Given a score for each row of each group, each unit's mean score."""
        found = []
        for rows, own, positions in zip(self.rows, scores, self.positions, strict=True):
            units = rows.units(own, self.are_repeated)
            if self.unit == "time":
                readings = rows.values if self.has_zeros else positions
                readings = rows.means(np.where(np.isfinite(own), readings, np.nan))
                units = replace(units, readings=readings[np.isfinite(readings)])
            found.append(units)
        return found

    def row_shares(self, group: int) -> Floats:
        """Each row's share of its group. Subjects count equally, unless the rows have weights.

        The rows of units that `complete` leaves out have none.
        """
        rows = self.rows[group]
        weights, (keys, places) = rows.weights, rows.membership
        if self.is_clustered and rows.design.weighting != "weights":
            weights = weights / rows.sizes[places]
        if (kept := self.complete_units[group].keys) is not None and len(kept) < len(keys):
            weights = weights * np.isin(keys, kept)[places]
        return weights / weights.sum()

    @lazy
    def complete_units(self) -> list[Units]:
        """Each group's `complete` units, with their mean values."""
        return self.complete(self.units([rows.values for rows in self.rows]))

    # The pairs

    @lazy
    def paired(self) -> Mask:
        """For each pair, whether it is tested within subjects, or time by time."""
        if self.unit == "row":
            return np.zeros(len(self.pair_indices), bool)
        keys = [rows.membership[0] for rows in self.rows]
        return np.array([_overlap([keys[a], keys[b]]) is not None for a, b in self.pair_indices])

    @lazy
    def paired_sets(self) -> list[Ints]:
        """The indices of the groups, in sets that pairing links. An unpaired group is alone."""
        size = len(self.names)
        if not self.paired.any():
            return list(np.arange(size)[:, None])
        from scipy.sparse import coo_array, csgraph

        firsts, seconds = np.array(self.pair_indices)[self.paired].T
        links = coo_array((np.ones(len(firsts)), (firsts, seconds)), shape=(size, size))
        count, labels = csgraph.connected_components(links, directed=False)
        return [np.flatnonzero(labels == label) for label in range(count)]

    def complete(self, units: Sequence[Units]) -> list[Units]:
        """Without the units that a group of their `paired_sets` lacks, if enough are left."""
        kept = list(units)
        for members in self.paired_sets:
            keys = [own for index in members if (own := units[index].keys) is not None]
            if len(keys) > 1 and (shared := _overlap(keys)) is not None:
                for index in members:
                    kept[index] = units[index].among(shared)
        return kept

    @lazy
    def incomplete_units(self) -> int:
        """How many subjects or times `complete` leaves out."""
        if not self.paired.any():
            return 0
        lost = 0
        for members in self.paired_sets:
            keys = [self.rows[index].membership[0] for index in members]
            if len(keys) > 1 and (shared := _overlap(keys)) is not None:
                lost += len(np.unique(np.concatenate(keys))) - len(shared)
        return lost

    @property
    def are_independent(self) -> bool:
        """Whether there is one factor and no pairing, as the tests of several groups assume."""
        return self.grid is None and not self.paired.any()

    @property
    def has_every_pair(self) -> bool:
        return 2 * len(self.pair_indices) == len(self.names) * (len(self.names) - 1)

    def test_pairs(
        self, units: Sequence[Units], test: PairTest, progress: Progress | None = None
    ) -> list[PairResult]:
        """Run a test on each pair of groups, giving it only the complete pairs of a paired one."""
        results = []
        for done, (a, b) in enumerate(self.pair_indices):
            report(progress, done / len(self.pair_indices))
            first, second, paired = units[a], units[b], bool(self.paired[done])
            if paired:
                first, second = complete_pairs(first, second)
            found = test(first, second, paired) if first.n and second.n else PairResult()
            results.append(found._replace(first_n=first.n, second_n=second.n))
        return results

    def by_pair(self, per_group: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        """Given an item for each group, those of every pair's first group and of its second."""
        return [per_group[a] for a, _ in self.pair_indices], [
            per_group[b] for _, b in self.pair_indices
        ]


def _overlap(keys: Sequence[Ints]) -> Ints | None:
    """The keys that all of these groups have; None if they are too few to pair the groups by."""
    shared = reduce(shared_keys, keys)
    return shared if len(shared) >= max(_LEAST_OVERLAP * min(map(len, keys)), 2) else None
