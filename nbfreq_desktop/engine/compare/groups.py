"""The groups that are compared, and which of them are set against each other."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbfreq_desktop.engine.common import Floats, Mask, lazy
from nbfreq_desktop.engine.compare.estimates import Mean, effective_size, mean_estimate
from nbfreq_desktop.engine.compare.matching import Matching
from nbfreq_desktop.engine.peak_rows import Peak
from nbfreq_desktop.engine.result import Result
from nbfreq_desktop.engine.sample.sample import Sample

#: The indices of two groups.
Pair = tuple[int, int]


@dataclass(frozen=True, eq=False, repr=False)
class ComparedGroups:
    """The input of every test between groups.

    Attributes
    ----------
    names
        The name of each group.
    results
        The analysis of each group, all on one scale.
    pair_indices
        The pairs of groups to test, each as two indices.
    matching
        Which rows of different groups are the same subject; None if none are.
    tracked
        The peak to compare in each group, where it was followed through time. By default the
        main peaks are compared.
    """

    names: Sequence[Hashable]
    results: Sequence[Result]
    pair_indices: Sequence[Pair]
    matching: Matching | None = None
    tracked: Sequence[Peak | None] | None = None

    @lazy
    def samples(self) -> list[Sample]:
        return [result.sample for result in self.results]

    @property
    def log10(self) -> bool:
        return self.samples[0].log10

    @property
    def period(self) -> float | None:
        return self.samples[0].period

    @lazy
    def geometric(self) -> bool:
        """Whether the means that are compared are geometric: on the ratio scale, with no zero."""
        return self.log10 and all(sample.min > 0 for sample in self.samples)

    @lazy
    def paired(self) -> Mask:
        """For each pair, whether it is tested within subjects."""
        matching = self.matching
        return np.array(
            [bool(matching and matching.are_paired(*each)) for each in self.pair_indices]
        )

    @lazy
    def means(self) -> list[Mean]:
        return [mean_estimate(sample, self.geometric) for sample in self.samples]

    def by_pair(self, per_group: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        """Given an item for each group, those of every pair's first group and of its second."""
        return [per_group[a] for a, _ in self.pair_indices], [
            per_group[b] for _, b in self.pair_indices
        ]

    @lazy
    def smallest_possible_p(self) -> Floats:
        """For each pair, the p of a permutation test if the two groups did not overlap at all."""
        from scipy.special import betaln

        a, b = map(np.array, self.by_pair([effective_size(sample) for sample in self.samples]))
        one_arrangement = np.exp(betaln(a + 1, b + 1)) * (a + b + 1)  # 1 / C(a + b, a)
        return 2 * np.where(self.paired, 0.5 ** np.minimum(a, b), one_arrangement)
