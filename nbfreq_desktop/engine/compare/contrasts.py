"""What the tests of one statistic give: each group's summary, each pair's difference, and p."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.engine.common import Floats, Mask, lazy
from nbfreq_desktop.engine.intervals import ALPHA, Estimate

HOLM = "Holm's method"


class Outcome(NamedTuple):
    """The result of one test. `symbol` names its `statistic`, as "t" does; both may be absent."""

    name: str = ""
    p: float = np.nan
    symbol: str = ""
    statistic: float = np.nan
    freedom: tuple[float, ...] = ()


class PairResult(NamedTuple):
    """One pair's difference in one statistic. What is not known is NaN.

    Attributes
    ----------
    first, second
        The statistic in each of the two groups, from the units that were tested.
    difference
        The second group against the first, with its interval.
    test
        Its p-value is not adjusted for the number of pairs, and `p_adjusted` is.
    effect
        The effect size that goes with the statistic, with its interval.
    first_n, second_n
        How many units were tested.
    """

    first: float = np.nan
    second: float = np.nan
    difference: Estimate = Estimate()
    test: Outcome = Outcome()
    effect: Estimate = Estimate()
    p_adjusted: float = np.nan
    first_n: int = 0
    second_n: int = 0


class Summary(NamedTuple):
    """One group's tested units: how many, their statistic, and their SD or quartiles."""

    n: int
    centre: float
    sd: float = np.nan
    quartiles: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Contrasts:
    """The tests of one statistic.

    Attributes
    ----------
    pairs
        The result for each pair of groups.
    summaries
        One for each group.
    overall
        The test that the statistic is the same in all the groups.
    factors
        The tests of two factors and their interaction; empty where there are none.
    adjustment
        How the pairs' p-values were adjusted for their number.
    is_ratio
        Whether each difference is the second group over the first, and not less the first.
    effect
        The name of the effect size; empty if it is the difference itself.
    """

    pairs: Sequence[PairResult]
    summaries: Sequence[Summary]
    overall: Outcome
    factors: tuple[Outcome, ...] = ()
    adjustment: str = HOLM
    is_ratio: bool = False
    effect: str = ""

    @classmethod
    def of(
        cls,
        pairs: Sequence[PairResult],
        summaries: Sequence[Summary],
        overall: Outcome | None = None,
        factors: tuple[Outcome, ...] = (),
    ) -> "Contrasts":
        """Adjust by Holm's method. With no `overall` test, the pair with the least p is that."""
        adjusted = holm(np.array([pair.test.p for pair in pairs]))
        if len(pairs) == 1 or np.isnan(adjusted).all():
            overall = pairs[0].test
        elif overall is None or np.isnan(overall.p):
            least = int(np.nanargmin(adjusted))
            name = f"{pairs[least].test.name} of each pair, adjusted"
            overall = Outcome(name, float(adjusted[least]))
        return cls(pairs, summaries, overall, factors).adjusted(HOLM, adjusted)

    def adjusted(self, method: str, p_values: Floats) -> "Contrasts":
        both = zip(self.pairs, p_values.tolist(), strict=True)
        return replace(
            self, pairs=[pair._replace(p_adjusted=p) for pair, p in both], adjustment=method
        )

    @lazy
    def p_adjusted(self) -> Floats:
        return np.array([pair.p_adjusted for pair in self.pairs])

    @property
    def clear(self) -> Mask:
        """Whether each difference is significant after adjustment."""
        return self.p_adjusted < ALPHA


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) adjustment, over those that are not NaN."""
    tested = np.flatnonzero(~np.isnan(p_values))
    order = tested[np.argsort(p_values[tested])]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


@np.errstate(over="ignore")
def as_ratios(contrasts: Contrasts) -> Contrasts:
    """Results on base-10 logarithms in the data's units, where each difference is a ratio."""

    def unlogged(*logarithms: float) -> list[float]:
        return np.power(10.0, logarithms).tolist()

    pairs = []
    for pair in contrasts.pairs:
        first, second, *difference = unlogged(pair.first, pair.second, *pair.difference)
        pairs.append(pair._replace(first=first, second=second, difference=Estimate(*difference)))
    summaries = []
    for each in contrasts.summaries:
        centre, sd, low, high = unlogged(each.centre, each.sd, *each.quartiles or (0, 0))
        summaries.append(Summary(each.n, centre, sd, each.quartiles and (low, high)))
    return replace(contrasts, pairs=pairs, summaries=summaries, is_ratio=True)
