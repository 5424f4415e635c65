"""The parts of a sentence about a test: what was compared, in how many units, and the result."""

import math
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.charts.wording import (
    alike,
    listing,
    number,
    p_text,
    shorten,
    value,
    with_minus_signs,
    with_unit,
)
from nbfreq_desktop.engine.compare import ALPHA, Contrasts, Outcome
from nbfreq_desktop.engine.compare.contrasts import PairResult, Summary
from nbfreq_desktop.engine.compare.medians import SIGN_TEST
from nbfreq_desktop.engine.compare.shares import threshold_of
from nbfreq_desktop.engine.compare.statistic import Measure
from nbfreq_desktop.engine.intervals import Estimate
from nbfreq_desktop.study.data.row_words import Noun, subject_noun
from nbfreq_desktop.tables.model.notation import PLAIN, Notation
from nbfreq_desktop.topics.compare.phrases import difference_notation, name_of, notation_of
from nbfreq_desktop.topics.compare.results.differences import ComparisonTests, difference_label
from nbfreq_desktop.topics.shape.estimates import EstimateText, estimate
from nbfreq_desktop.wording import joined_phrases, plural


def measure_of(tests: ComparisonTests) -> Measure:
    return tests.statistic.measure(tests.differences)


def group_name(tests: ComparisonTests, index: int) -> str:
    return name_of(tests.comparison, tests.comparison.analysed[index])


def measured(tests: ComparisonTests) -> str:
    """The compared column's name without its unit, or "values" where several are compared."""
    column = tests.comparison.column
    name = column.name.removesuffix(f"({column.unit})").strip() or column.name
    return shorten(name, 48) if tests.comparison.factors else "values"


def compared_quantity(tests: ComparisonTests) -> str:
    """What is compared, as in "mean of area" or "share of titre above 40"."""
    differences, column = tests.differences, tests.comparison.column
    noun, name = tests.statistic.noun(differences), measured(tests)
    if measure_of(tests) == "shares":
        if differences.is_binary and differences.chosen_threshold is None:
            upper = max(sample.max for sample in differences.samples)
            yes = column.notation.labels.get(upper) or value(upper, column.notation)
            yes = with_minus_signs(shorten(yes))
            return f"share with {name} = {yes}" if tests.comparison.factors else f"share of {yes}"
        threshold = with_minus_signs(value(threshold_of(differences), column.notation))
        return f"share with {name} above {with_unit(threshold, column)}"
    if differences.zeros is not None:
        return f"{noun} of {name} above zero"
    return (
        f"{noun} of {name}" if tests.comparison.factors and measure_of(tests) != "hazards" else noun
    )


def unit_noun(tests: ComparisonTests) -> Noun | None:
    """What the tested units are called; None for plain rows."""
    if tests.differences.unit == "time":
        # A pair, or a time with several rows, is more than one reading.
        holds_several = tests.differences.are_repeated or tests.differences.paired.any()
        return Noun.of("time point" if holds_several else "reading")
    return subject_noun(tests.comparison.roles) if tests.differences.unit == "subject" else None


def sizes_text(tests: ComparisonTests) -> str:
    """How many units were tested, as in "4 mice in each group" or "n = 25 and 60"."""
    sizes, noun = [each.n for each in tests.contrasts.summaries], unit_noun(tests)
    low, high, each = min(sizes), max(sizes), " in each group"
    numbers = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    if len(sizes) == 2 and low < high:
        numbers, each = f"{sizes[0]:,} and {sizes[1]:,}", ""
    if noun is None:
        return f"n = {numbers}{each}"
    if len(tests.differences.paired_sets) == 1:
        each = ", paired"
    return f"{numbers} {plural(noun.singular, high)}{each}"


def _signed(text: str) -> str:
    return with_minus_signs(text.replace("–", " to "))


def outcome_text(test: Outcome) -> str:
    """As in "t(7.6) = 2.31, p = 0.051"."""
    if not test.symbol:
        return p_text(test.p)
    freedom = ", ".join(number(round(each, 1 if each < 100 else 0), 9) for each in test.freedom)
    symbol = f"{test.symbol}({freedom})" if freedom else test.symbol
    return f"{symbol} = {_signed(number(test.statistic, 3))}, {p_text(test.p)}"


def interval_text(found: Estimate, notation: Notation = PLAIN, exact: bool = False) -> EstimateText:
    """An estimate and its limits, with the digits that they support and true minus signs."""
    centre, low, high = found
    if math.isinf(high):
        return EstimateText(number(centre, 2), f"{number(low, 2)} or more")
    # Rounding by ratio keeps a limit just above zero from being written as zero.
    limits = None if math.isnan(low) else (low, high)
    written = estimate(centre, limits, notation, by_ratio=low > 0, exact=exact, finer=True)
    if low == high:
        written = EstimateText(written.centre, f"{written.centre} to {written.centre}")
    return EstimateText(*map(_signed, written))


def value_text(tests: ComparisonTests, group: int, x: float, decimals: int) -> str:
    """One of a group's summary values. One that lies beyond a limit is given as that limit."""
    notation = notation_of(tests.comparison)
    if math.isinf(x):
        low, high = tests.differences.samples[group].distribution.known_range
        return with_minus_signs(
            f"<{value(low, notation)}" if x < 0 else f">{value(high, notation)}"
        )
    if notation.clock or not 0 <= decimals <= 7 or not abs(x) < 1e15:
        return with_minus_signs(value(x, notation))
    return _signed(f"{round(x, decimals) + 0.0:{',' if abs(x) >= 10_000 else ''}.{decimals}f}")


def summary_decimals(tests: ComparisonTests) -> int:
    """The decimals for all the groups' summaries: two digits of their spread, or intervals."""
    summaries = tests.contrasts.summaries
    shown = np.array([x for each in summaries for x in (each.centre, *(each.quartiles or ()))])
    shown = shown[np.isfinite(shown)]
    sizes = np.abs(shown) / 10
    if not tests.contrasts.is_ratio and any(each.sd > 0 for each in summaries):
        sizes = np.array([each.sd for each in summaries])
    elif not tests.differences.log10 and len(shown):
        sizes = np.array([min(sizes.max(), np.ptp(shown) or np.inf)])
    if not tests.contrasts.is_ratio and measure_of(tests) == "values":
        widths = [pair.difference.high - pair.difference.low for pair in tests.contrasts.pairs]
        sizes = np.append(sizes, widths)
    sizes = sizes[sizes > 0]
    decimals = max(0, 1 - math.floor(math.log10(sizes.min()))) if len(sizes) else 0
    # Medians of ratings or counts need no more decimals than they have.
    needed = (d for d in range(decimals) if np.array_equal(shown.round(d), shown))
    return next(needed, decimals) if summaries[0].quartiles else decimals


def summary_text(tests: ComparisonTests, group: int, decimals: int, with_details: bool) -> str:
    """One group's statistic, as in "4.1 g" or "4.1 g (SD 0.3, n = 12 mice)"."""
    summary: Summary = tests.contrasts.summaries[group]
    noun, column = unit_noun(tests), tests.comparison.column
    details = [f"n = {noun.count(summary.n) if noun else f'{summary.n:,}'}"]
    if measure_of(tests) == "shares":
        centre = f"{number(100 * summary.centre, 3 if summary.n > 100 else 2)}%"
        if not math.isnan(summary.sd) and tests.differences.is_clustered:
            details.insert(0, f"SD {number(100 * summary.sd, 2)}%")
    else:
        centre = value_text(tests, group, summary.centre, decimals)
        if not (tests.differences.log10 and measure_of(tests) == "spreads"):
            centre = with_unit(centre, column)
        if summary.quartiles and not math.isnan(summary.quartiles[0]):
            low, high = (value_text(tests, group, x, decimals) for x in summary.quartiles)
            details.insert(0, f"IQR {low} to {high}")
        elif tests.contrasts.is_ratio and not math.isnan(summary.sd):
            details.insert(0, f"geometric SD {summary.sd:.2f}")
        elif not math.isnan(summary.sd):
            details.insert(0, f"SD {value_text(tests, group, summary.sd, decimals)}")
    return f"{centre} ({', '.join(details)})" if with_details else centre


def summaries_clause(tests: ComparisonTests, with_details: bool) -> str:
    """As in "4.1 g for A and 5.0 g for B"; empty if no group has a value."""
    decimals = summary_decimals(tests)
    parts = [
        f"{summary_text(tests, group, decimals, with_details)} for {group_name(tests, group)}"
        for group, summary in enumerate(tests.contrasts.summaries)
        if not math.isnan(summary.centre)
    ]
    return joined_phrases(alike(parts))


def summarised_quantity(tests: ComparisonTests) -> str:
    """What `summaries_clause` gives, as in "median of score"."""
    differences, unit = tests.differences, unit_noun(tests)
    if differences.is_clustered and unit and not differences.is_censored:
        if tests.statistic.name == "median":
            return f"mean of each {unit.singular}'s median"
        if tests.statistic.summary:
            return f"{tests.statistic.summary} of each {unit.singular}'s mean"
    if not tests.statistic.summary:
        return compared_quantity(tests)
    noun = (
        f"Kaplan–Meier {tests.statistic.summary}"
        if tests.differences.is_censored
        else tests.statistic.summary
    )
    return f"{noun} of {measured(tests)}" if tests.comparison.factors else noun


def adjusted_p_text(contrasts: Contrasts, pair: int) -> str:
    text = p_text(contrasts.pairs[pair].p_adjusted)
    return f"adjusted {text}" if len(contrasts.pairs) > 1 else text


def named_pairs(tests: ComparisonTests, pairs: np.ndarray, most: int) -> str:
    """As in "B against A and C against A", with any beyond `most` counted."""
    names = [" against ".join(PairDifference(tests, pair).names) for pair in pairs[:most]]
    return listing(names, len(pairs))


@dataclass(frozen=True)
class PairDifference:
    """One pair's difference in the chosen statistic, and the words for it."""

    tests: ComparisonTests
    pair: int

    @property
    def result(self) -> PairResult:
        return self.tests.contrasts.pairs[self.pair]

    @property
    def is_clear(self) -> bool:
        return self.result.p_adjusted < ALPHA

    @property
    def names(self) -> tuple[str, str]:
        """The group that the sentence is about, and the one that it is compared with."""
        first, second = self.tests.differences.pair_indices[self.pair]
        return group_name(self.tests, second), group_name(self.tests, first)

    def _size(self, sign: int = 1) -> EstimateText:
        """The difference with its unit, and its interval. A `sign` of −1 turns them round."""
        tests, (centre, low, high) = self.tests, self.result.difference
        measure = measure_of(tests)
        if tests.contrasts.is_ratio or measure == "dominance":
            return interval_text(self.result.difference)
        factor = sign * (100 if measure == "shares" else 1)
        found = Estimate(factor * centre + 0.0, *(factor * x + 0.0 for x in (low, high)[::sign]))
        if measure == "shares":
            text = interval_text(found)
            return text._replace(centre=f"{text.centre} percentage points")
        # Steps between ratings are written as they are.
        levels = tests.statistic.falls_on_levels and all(2 * x % 1 == 0 for x in found)
        text = interval_text(found, difference_notation(tests.comparison), levels)
        return text._replace(
            centre=with_unit(text.centre, tests.comparison.column, difference=True)
        )

    def estimate(self) -> str:
        """As in "difference in mean −1.2 g, 95% CI −3.0 to 0.6"; empty if there is none."""
        if math.isnan(self.result.difference.value):
            return ""
        size, label = self._size(), difference_label(self.tests)
        name = label if measure_of(self.tests) == "dominance" else label[0].lower() + label[1:]
        # Only p-values allow for several pairs, so an unclear pair's interval may miss zero.
        is_one_of_many = len(self.tests.contrasts.pairs) > 1 and not self.is_clear
        interval = f"{'unadjusted ' if is_one_of_many else ''}95% CI {size.interval}"
        return f"{name} {size.centre}" + (f", {interval}" if size.interval else "")

    def effect(self) -> str:
        """The effect size with its interval, where it is not the difference itself."""
        name, found = self.tests.contrasts.effect, self.result.effect
        if not name or math.isnan(found.low):
            return ""
        size = interval_text(found)
        return f"{name} {size.centre}, 95% CI {size.interval}"

    def clause(self, *remarks: str, past: bool = False, subject: str = "") -> str:
        """As in "the mean of mass is 1,400 g higher for Gentoo than for Adelie (95% CI …)".

        `subject` stands in for the name of what is compared, as "it" does.
        """
        tests, (one, other), centre = self.tests, self.names, self.result.difference.value
        verb, subject = "was" if past else "is", subject or f"the {compared_quantity(tests)}"
        none, measure = float(tests.contrasts.is_ratio), measure_of(tests)
        size, facts = self._size(-1 if centre < 0 else 1), self.estimate()
        if measure == "none":
            text = f"{subject} {'differed' if past else 'differs'} between {other} and {one}"
        elif measure == "dominance" or (centre == none and self.result.test.name == SIGN_TEST):
            way = "lower" if self.result.effect.value < 0 else "higher"
            values = f"values of {measured(tests)}" if tests.comparison.factors else "values"
            tend = "tended" if past else "tend"
            text = f"{values} {tend} to be {way} for {one} than for {other}"
        else:
            facts = f"95% CI {size.interval}" if size.interval else ""
            if self.result.test.name == SIGN_TEST:
                facts = ", ".join(filter(None, (difference_label(tests).lower(), facts)))
                subject = (
                    f"the typical value of {measured(tests)}"
                    if tests.comparison.factors
                    else "the typical value"
                )
            claim = f"{size.centre} {'lower' if centre < 0 else 'higher'} for {one} than for"
            if tests.contrasts.is_ratio:
                claim = f"{size.centre} times as high for {one} as for"
            text = f"{subject} {verb} {claim} {other}"
        details = "; ".join(filter(None, (facts, *remarks)))
        return f"{text} ({details})" if details else text


def leading_difference(tests: ComparisonTests, clear_first: bool = True) -> PairDifference | None:
    """The largest clear difference, or else the largest tested one, or else the largest of all."""
    contrasts = tests.contrasts
    sizes = np.array([pair.difference.value for pair in contrasts.pairs])
    with np.errstate(divide="ignore"):
        sizes = np.abs(np.log(sizes) if contrasts.is_ratio else sizes)
    for among in (contrasts.clear & clear_first, ~np.isnan(contrasts.p_adjusted), ~np.isnan(sizes)):
        if len(pairs := np.flatnonzero(among)):
            order = np.lexsort((contrasts.p_adjusted[pairs], -np.nan_to_num(sizes[pairs])))
            return PairDifference(tests, int(pairs[order[0]]))
    return None
