"""How groups, scales and differences are written."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbfreq_desktop.charts.wording import amount, listing, number, shorten, with_unit
from nbfreq_desktop.engine.compare import STATISTICS, Contrasts, Statistic
from nbfreq_desktop.tables import period_of
from nbfreq_desktop.tables.model.notation import Notation
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison
from nbfreq_desktop.topics.compare.results.differences import ComparisonTests
from nbfreq_desktop.topics.shape.estimates import EstimateText, estimate, ratio_text

#: As in "peak, median or mean".
ANY_STATISTIC = listing([each.name for each in STATISTICS], conjunction="or")
#: As in "peak, median and mean".
ALL_STATISTICS = listing([each.name for each in STATISTICS])
#: Levels that need their column's name beside them to mean anything.
_GENERIC_LEVELS = frozenset(
    ("yes", "no", "true", "false", "low", "medium", "high", "none", "other")
)


def _speaks_for_itself(level: str) -> bool:
    """Whether a level is understood without its column's name, as "Gentoo" or "2012" is."""
    named = len(level) > 2 and level[0].isalpha() and level.casefold() not in _GENERIC_LEVELS
    return named or (period_of(level) or 0) > 1


def name_of(comparison: Comparison, compared: ComparedSeries) -> str:
    """A series' name for a sentence, with its column where "1" or "yes" alone would be unclear."""

    def prefixes() -> list[str]:
        return [
            "" if all(map(_speaks_for_itself, comparison.levels(index))) else f"{shorten(factor)} "
            for index, factor in enumerate(comparison.factors)
        ] or [""]

    both = zip(comparison.cache.get("prefixes", None, prefixes), compared.levels, strict=True)
    # "nearc2 1" would read as two numbers.
    return "/".join(
        (f"{prefix}= " if prefix[-2:-1].isdigit() else prefix) + shorten(level, 60)
        for prefix, level in both
    )


def kind_of(comparison: Comparison) -> str:
    """What the series are: "columns", or as in "groups of species"."""
    factors = " and ".join(map(shorten, comparison.factors))
    return f"groups of {factors}" if factors else "columns"


def notation_of(comparison: Comparison) -> Notation:
    return comparison.column.notation


def difference_notation(comparison: Comparison) -> Notation:
    """How to write a difference: that of two clock times is a duration, and none has labels."""
    return Notation("duration" if notation_of(comparison).clock and not comparison.log10 else None)


def quantity_of(comparison: Comparison) -> str:
    """The name of what is measured, with its unit."""
    series = comparison.analyses[0].series
    unit = series.column.unit
    return series.quantity if comparison.factors else f"Value ({unit})" if unit else "Value"


def value_label(comparison: Comparison) -> str:
    """The title of the value axis."""
    quantity = quantity_of(comparison)
    return f"{quantity}, ratio scale" if comparison.log10 else quantity


def zeta_words(comparison: Comparison, zeta: float) -> str:
    """A link range as text; on the ratio scale, also as a ratio."""
    if comparison.log10:
        return f"ζ = {number(zeta, 3)} ({ratio_text(zeta)})"
    return f"ζ = {amount(zeta, notation_of(comparison))}"


def zeta_rule(comparison: Comparison) -> str:
    """A clause on whether the series share one link range."""
    if comparison.shared_zeta is None:
        return "each series has its own link range ζs"
    return f"all series share the link range {zeta_words(comparison, comparison.shared_zeta)}"


def caveat_of(comparison: Comparison) -> str:
    """The first caveat that any series has about its values; empty if none has one."""
    return next((each.caveat for each in comparison.analyses if each.caveat), "")


@dataclass(frozen=True)
class PairDifference:
    """The difference in one statistic for one pair of groups, and the words for it."""

    comparison: Comparison
    tests: ComparisonTests
    statistic: Statistic
    pair: int

    @property
    def _contrasts(self) -> Contrasts:
        return self.tests.differences[self.statistic.name]

    @cached_property
    def _estimate_and_limits(self) -> np.ndarray:
        contrasts, pair = self._contrasts, self.pair
        return np.array([contrasts.difference[pair], contrasts.low[pair], contrasts.high[pair]])

    @property
    def p(self) -> float:
        return float(self._contrasts.p_adjusted[self.pair])

    @property
    def _is_decrease(self) -> bool:
        return bool(self._estimate_and_limits[0] < (1 if self.comparison.log10 else 0))

    @property
    def _is_reversed(self) -> bool:
        """Whether the pair is reversed so that the higher group is named first.

        It never is against a reference or an earlier time.
        """
        fixed = self.tests.reference is not None or self.comparison.timeline is not None
        return self._is_decrease and not fixed

    @property
    def names(self) -> tuple[str, str]:
        """The group that the sentence is about, and the one that it is compared with."""
        first, second = (
            self.comparison.analysed[i] for i in self.tests.differences.pair_indices[self.pair]
        )
        one, other = (first, second) if self._is_reversed else (second, first)
        return name_of(self.comparison, one), name_of(self.comparison, other)

    @property
    def within_subjects(self) -> bool:
        """Whether this is a change within subjects, and not a difference between groups."""
        return self.statistic.paired_test is not None and bool(
            self.tests.differences.paired[self.pair]
        )

    @property
    def noun(self) -> str:
        """The statistic as the sentence names it, as in "main peak"."""
        differences = self.tests.differences
        return self.statistic.label(differences, differences.pair_indices[self.pair])

    @property
    def size(self) -> EstimateText:
        """The difference and its interval as text, in the direction that the sentence has."""
        centre, low, high = self._estimate_and_limits.tolist()
        if self.comparison.log10:
            if self._is_reversed:
                with np.errstate(divide="ignore"):
                    centre, low, high = (1 / self._estimate_and_limits[[0, 2, 1]]).tolist()
            if math.isinf(high):
                return EstimateText(number(centre, 2), f"{number(low, 2)} or more")
        elif self._is_decrease:
            centre, low, high = -centre, -high + 0.0, -low + 0.0
        notation = difference_notation(self.comparison)
        # Steps between ratings are written as they are.
        levels = self.statistic.falls_on_levels and all(2 * x % 1 == 0 for x in (centre, low, high))
        interval = None if math.isnan(low) else (low, high)
        # Rounding by ratio keeps a limit just above zero from being written as zero.
        written = estimate(centre, interval, notation, by_ratio=low > 0, exact=levels, finer=True)
        if low == high:
            written = EstimateText(written.centre, f"{written.centre} to {written.centre}")
        return EstimateText(*(text.replace("-", "−").replace("–", " to ") for text in written))

    def clause(self, *remarks: str, past: bool = False) -> str:
        """As in "the peak is 1,400 g higher for Gentoo than for Adelie (95% interval …)"."""
        (one, other), size, ratio = self.names, self.size, self.comparison.log10
        facts = [f"95% {'CI' if past else 'interval'} {size.interval}"] if size.interval else []
        subject, verb = f"the {self.noun}", "was" if past else "is"
        if self.within_subjects:
            subject, verb = "values", "were" if past else "are"
            facts.insert(0, f"{self.noun} {'ratio' if ratio else 'change'}")
        amount_text = with_unit(size.centre, self.comparison.column, difference=True)
        if ratio:
            claim = f"{size.centre} times as high for {one} as for {other}"
        elif self._estimate_and_limits[0] == 0:
            claim = f"{amount_text} apart for {one} and {other}"
            if not self.within_subjects:
                subject, verb = f"{subject}s", "were" if past else "are"
        else:
            way = "lower" if self._is_decrease and not self._is_reversed else "higher"
            claim = f"{amount_text} {way} for {one} than for {other}"
        facts += remarks
        text = f"{subject} {verb} {claim}"
        return f"{text} ({'; '.join(facts)})" if facts else text
