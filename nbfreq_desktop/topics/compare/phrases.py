"""How groups, differences and p-values are written."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbfreq_desktop.charts.wording import amount, listing, number, shorten, with_unit
from nbfreq_desktop.engine.compare import STATISTICS, Contrasts, Statistic
from nbfreq_desktop.tables import period_of
from nbfreq_desktop.tables.model.notation import Notation
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison
from nbfreq_desktop.topics.compare.results.differences import Tested
from nbfreq_desktop.topics.shape.estimates import EstimateText, estimate, ratio_text

#: As in "peak, median or mean".
ANY_STATISTIC = listing([each.name for each in STATISTICS], conjunction="or")
#: As in "peak, median and mean".
ALL_STATISTICS = listing([each.name for each in STATISTICS])
#: Levels that need their column's name beside them to mean anything.
_ANSWERS = frozenset(("yes", "no", "true", "false", "low", "medium", "high", "none", "other"))


def _speaks_for_itself(level: str) -> bool:
    named = len(level) > 2 and level[0].isalpha() and level.casefold() not in _ANSWERS
    return named or (period_of(level) or 0) > 1


def name_of(comparison: Comparison, member: ComparedSeries) -> str:
    """For a sentence, in which "1" or "yes" alone would say nothing."""

    def prefixes() -> list[str]:
        return [
            "" if all(map(_speaks_for_itself, comparison.levels(index))) else f"{shorten(factor)} "
            for index, factor in enumerate(comparison.factors)
        ] or [""]

    both = zip(comparison.cache.get("prefixes", None, prefixes), member.levels, strict=True)
    # "nearc2 1" would read as two numbers.
    return "/".join(
        prefix + "= " * prefix[-2:-1].isdigit() + shorten(level, 60) for prefix, level in both
    )


def kind_of(comparison: Comparison) -> str:
    """What the series are, taken together."""
    factors = " and ".join(map(shorten, comparison.factors))
    return f"groups of {factors}" if factors else "columns"


def notation_of(comparison: Comparison) -> Notation:
    return comparison.column.notation


def gap_notation(comparison: Comparison) -> Notation:
    """A difference of times of day is a duration, and has no labels."""
    return Notation("duration" if notation_of(comparison).clock and not comparison.log10 else None)


def quantity_of(comparison: Comparison) -> str:
    series = comparison.analyses[0].series
    unit = series.column.unit
    return series.quantity if comparison.factors else f"Value ({unit})" if unit else "Value"


def value_label(comparison: Comparison) -> str:
    return quantity_of(comparison) + ", ratio scale" * comparison.log10


def zeta_words(comparison: Comparison, zeta: float) -> str:
    if comparison.log10:
        return f"ζ = {number(zeta, 3)} ({ratio_text(zeta)})"
    return f"ζ = {amount(zeta, notation_of(comparison))}"


def zeta_rule(comparison: Comparison) -> str:
    if comparison.shared_zeta is None:
        return "each series has its own link range ζs"
    return f"all series share the link range {zeta_words(comparison, comparison.shared_zeta)}"


def caveat_of(comparison: Comparison) -> str:
    return next((each.caveat for each in comparison.analyses if each.caveat), "")


@dataclass(frozen=True)
class Gap:
    """One statistic of one pair, as it is told."""

    comparison: Comparison
    tested: Tested
    statistic: Statistic
    pair: int

    @property
    def _contrasts(self) -> Contrasts:
        return self.tested.found[self.statistic.name]

    @cached_property
    def _figures(self) -> np.ndarray:
        contrasts, pair = self._contrasts, self.pair
        return np.array([contrasts.difference[pair], contrasts.low[pair], contrasts.high[pair]])

    @property
    def p(self) -> float:
        return float(self._contrasts.p_adjusted[self.pair])

    @property
    def _falls(self) -> bool:
        return bool(self._figures[0] < self.comparison.log10)

    @property
    def _turned(self) -> bool:
        """The higher one is named first, except against a reference or an earlier time."""
        fixed = self.tested.reference is not None or self.comparison.timeline is not None
        return self._falls and not fixed

    @property
    def names(self) -> tuple[str, str]:
        """Which is spoken of, and which it is set against."""
        first, second = (self.comparison.analysed[i] for i in self.tested.found.couples[self.pair])
        one, other = (first, second) if self._turned else (second, first)
        return name_of(self.comparison, one), name_of(self.comparison, other)

    @property
    def within_rows(self) -> bool:
        return self.statistic.paired_test is not None and bool(self.tested.found.paired[self.pair])

    @property
    def noun(self) -> str:
        found = self.tested.found
        return self.statistic.label(found, found.couples[self.pair])

    @property
    def size(self) -> EstimateText:
        centre, low, high = self._figures.tolist()
        if self.comparison.log10:
            if self._turned:
                with np.errstate(divide="ignore"):
                    centre, low, high = (1 / self._figures[[0, 2, 1]]).tolist()
            if math.isinf(high):
                return EstimateText(number(centre, 2), f"{number(low, 2)} or more")
        elif self._falls:
            centre, low, high = -centre, -high + 0.0, -low + 0.0
        notation = gap_notation(self.comparison)
        # Steps between ratings are written as they are.
        levels = self.statistic.falls_on_levels and all(2 * x % 1 == 0 for x in (centre, low, high))
        interval = None if math.isnan(low) else (low, high)
        # By ratio, so that a limit just above zero is not rounded to it.
        found = estimate(centre, interval, notation, by_ratio=low > 0, exact=levels, finer=True)
        if low == high:
            found = EstimateText(found.centre, f"{found.centre} to {found.centre}")
        return EstimateText(*(text.replace("-", "−").replace("–", " to ") for text in found))

    def told(self, *remarks: str, past: bool = False) -> str:
        """As in "the peak is 1,400 g higher for Gentoo than for Adelie (95% interval …)"."""
        (one, other), size, ratio = self.names, self.size, self.comparison.log10
        facts = [f"95% {'CI' if past else 'interval'} {size.interval}"] * bool(size.interval)
        subject, verb = f"the {self.noun}", "was" if past else "is"
        if self.within_rows:
            subject, verb = "values", "were" if past else "are"
            facts.insert(0, f"{self.noun} {'ratio' if ratio else 'change'}")
        gap = with_unit(size.centre, self.comparison.column, difference=True)
        if ratio:
            claim = f"{size.centre} times as high for {one} as for {other}"
        elif self._figures[0] == 0:
            claim = f"{gap} apart for {one} and {other}"
            subject, verb = subject + "s" * (not self.within_rows), "were" if past else "are"
        else:
            way = "lower" if self._falls and not self._turned else "higher"
            claim = f"{gap} {way} for {one} than for {other}"
        facts += remarks
        return f"{subject} {verb} {claim}" + f" ({'; '.join(facts)})" * bool(facts)
