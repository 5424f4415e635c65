"""The statistics in which groups are compared.

To add one, write its `Statistic` here and list it in `STATISTICS`. The tables, the forest plot,
the headline, the methods text, the JSON and the study file are all made from that list.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.compare.contrasts import Contrasts, combine_limits, welch
from nbfreq_desktop.engine.compare.estimates import median_estimate
from nbfreq_desktop.engine.compare.groups import ComparedGroups, Pair
from nbfreq_desktop.engine.compare.matching import Change, Matching
from nbfreq_desktop.engine.compare.peaks import peak_contrasts

#: With fewer, a peak's interval takes in most of the values.
_ROWS_FOR_A_PEAK = 30


@dataclass(frozen=True)
class MethodsText:
    """What a paper's methods say of one statistic's tests. Any part may be empty.

    Attributes
    ----------
    remarks
        Whole sentences on how it was estimated.
    combines_limits
        Whether the interval of a difference was combined from those of the two groups. One
        sentence says so for all such statistics.
    limits_from
        Where the groups' own intervals came from, as in "order statistics".
    unpaired_test
        A whole sentence on the test between independent groups.
    paired_test
        The name of the test within subjects, as in "the sign test".
    paired_allowance
        A clause on how pairing was allowed for, if there is no separate paired test.
    """

    remarks: tuple[str, ...] = ()
    combines_limits: bool = False
    limits_from: str = ""
    unpaired_test: str = ""
    paired_test: str = ""
    paired_allowance: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Statistic:
    """All that a comparison knows of one statistic.

    Attributes
    ----------
    name
        Its name in Python, JSON and study files.
    test
        Estimates it in each group and tests every pair, on the working scale.
    paired_test
        Tests one pair within subjects, in place of what `test` gave for that pair. None if
        `test` itself allows for pairing.
    methods
        The words of the methods text.
    headline_rank
        Of the statistics that clearly differ, the headline tells the one with the lowest rank.
    qualifier
        A word to put before its name in tables, legends and sentences, as in "geometric".
    pair_qualifier
        The same, for a sentence about one pair only.
    note_if_unclear
        What to add when it ranks first, and yet only another statistic clearly differs.
    falls_on_levels
        Whether its value for ratings is a level, or halfway between two, and so is not rounded.
    tests_small_groups
        Whether it is tested in groups of fewer than `FEWEST_ROWS` rows.
    """

    name: str
    test: Callable[[ComparedGroups], Contrasts]
    paired_test: Callable[[ComparedGroups, Matching, Pair], Change] | None = None
    methods: Callable[[ComparedGroups], MethodsText]
    headline_rank: Callable[[ComparedGroups], int]
    qualifier: Callable[[ComparedGroups], str] = lambda _: ""
    pair_qualifier: Callable[[ComparedGroups, Pair], str] = lambda *_: ""
    note_if_unclear: str = ""
    falls_on_levels: bool = False
    tests_small_groups: bool = False

    def label(self, groups: ComparedGroups, pair: Pair | None = None) -> str:
        """What a reader is told it is, as in "geometric mean", or for one `pair` "main peak"."""
        of_pair = self.pair_qualifier(groups, pair) if pair else ""
        return " ".join(filter(None, (of_pair, self.qualifier(groups), self.name)))


def _are_coarse(groups: ComparedGroups) -> bool:
    """Whether the groups have so few rows, or so few levels, that a peak says little."""
    rows = np.median([sample.effective_n or np.inf for sample in groups.samples])
    return bool(rows < _ROWS_FOR_A_PEAK or all(result.discrete for result in groups.results))


def _peak_qualifier(groups: ComparedGroups, pair: Pair) -> str:
    several = groups.tracked or any(len(groups.results[index].modes) > 1 for index in pair)
    return "main" if several else ""


def _peak_methods(groups: ComparedGroups) -> MethodsText:
    remarks = []
    if groups.tracked:
        remarks.append("Of several peaks, the one that held most rows over time was compared.")
    elif any(len(result.modes) > 1 for result in groups.results):
        remarks.append(
            "Of several peaks the main one was compared, or corresponding ones where none "
            "clearly held most rows."
        )
    remarks.append("For their differences, limits allowed for few rows and for unlike skew.")
    return MethodsText(
        tuple(remarks),
        combines_limits=True,
        paired_allowance="the correlation between peaks was allowed for",
    )


PEAK = Statistic(
    name="peak",
    test=peak_contrasts,
    methods=_peak_methods,
    # One of several peaks that are followed through time does not speak for its whole series.
    headline_rank=lambda groups: 3 if _are_coarse(groups) or groups.tracked else 0,
    pair_qualifier=_peak_qualifier,
    note_if_unclear="The peaks do not clearly differ.",
    falls_on_levels=True,
)


def _median_contrasts(groups: ComparedGroups) -> Contrasts:
    firsts, seconds = groups.by_pair([median_estimate(sample) for sample in groups.samples])
    uncorrelated = np.zeros(len(groups.pair_indices))
    contrasts = combine_limits(firsts, seconds, uncorrelated, period=None)
    return contrasts.with_p_at_least(groups.smallest_possible_p)


MEDIAN = Statistic(
    name="median",
    test=_median_contrasts,
    paired_test=lambda _, matching, pair: matching.median_change(*pair),
    methods=lambda groups: MethodsText(
        combines_limits=not groups.paired.all(),
        limits_from="order statistics",
        paired_test="the sign test",
    ),
    headline_rank=lambda _: 1,
    falls_on_levels=True,
)


def _mean_methods(groups: ComparedGroups) -> MethodsText:
    means, how = "Circular means" if groups.period else "Means", ""
    if groups.geometric:
        means, how = "Geometric means", " on logarithms"
    elif groups.log10:
        how = ", with the delta method for their ratio"
    return MethodsText(
        unpaired_test=f"{means} were compared by Welch's t-test{how}.",
        paired_test=f"the paired t-test{how}",
    )


MEAN = Statistic(
    name="mean",
    test=lambda groups: welch(*groups.by_pair(groups.means), groups.period),
    paired_test=lambda groups, matching, pair: matching.mean_change(*pair, groups.geometric),
    methods=_mean_methods,
    headline_rank=lambda groups: 0 if _are_coarse(groups) else 2,
    qualifier=lambda groups: "geometric" if groups.geometric else "",
    tests_small_groups=True,
)

#: In the order of tables and legends.
STATISTICS = (PEAK, MEDIAN, MEAN)
