"""The statistics in which groups are compared, and the one to begin with.

To add one, write its `Statistic` in a module of its own, and list it below, in `StatisticName` and
`STATISTICS`. The control, the tables, the sentences and the JSON follow.
"""

from typing import Literal

from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.compare.means import MEAN, has_direction
from nbfreq_desktop.engine.compare.medians import MEDIAN
from nbfreq_desktop.engine.compare.peaks import PEAK
from nbfreq_desktop.engine.compare.ranks import RANKS, can_reach_significance
from nbfreq_desktop.engine.compare.shares import SHARE
from nbfreq_desktop.engine.compare.spreads import SPREAD
from nbfreq_desktop.engine.compare.statistic import Statistic

#: The names that a study file may hold.
StatisticName = Literal["mean", "ranks", "share", "median", "peak", "spread"]
STATISTICS = {each.name: each for each in (MEAN, RANKS, SHARE, MEDIAN, PEAK, SPREAD)}
#: `Differences.pairs` has a line for each of these, whatever is chosen.
ALWAYS_LISTED = (PEAK, MEDIAN, MEAN)
#: Whole numbers from a range no wider than this, as from 0 to 10, are taken for ratings.
_WIDEST_RATING = 10


def _are_ratings(groups: ComparedGroups) -> bool:
    low, high = min(s.min for s in groups.samples), max(s.max for s in groups.samples)
    is_narrow = max(high - low, abs(low), abs(high)) <= _WIDEST_RATING
    return is_narrow and not any((rows.values % 1).any() for rows in groups.rows)


def first_choice(groups: ComparedGroups) -> Statistic:
    """The statistic that suits the kind of data. How the groups differ plays no part."""
    if groups.period is not None:
        return MEAN if all(map(has_direction, groups.samples)) else RANKS
    if groups.is_censored:
        return RANKS
    if groups.is_binary:
        return SHARE
    by_ranks = groups.has_sample_size and _are_ratings(groups) and can_reach_significance(groups)
    return RANKS if by_ranks else MEAN
