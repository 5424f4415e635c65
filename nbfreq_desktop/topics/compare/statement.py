"""The results and the methods of a comparison, as a paper would state them."""

import numpy as np

from nbfreq_desktop.charts.wording import listing, sentence_case, shorten
from nbfreq_desktop.engine.compare import ALPHA, Outcome
from nbfreq_desktop.engine.compare.contrasts import HOLM
from nbfreq_desktop.engine.compare.distributions import ANDERSON_DARLING
from nbfreq_desktop.engine.compare.estimates import COMBINED_LIMITS
from nbfreq_desktop.engine.compare.factors import ANOVA_TYPE, REPEATED_MEASURES
from nbfreq_desktop.engine.compare.survival import LOG_RANK
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.data.row_words import subject_text
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare import caveats, verdict
from nbfreq_desktop.topics.compare.claims import (
    PairDifference,
    adjusted_p_text,
    compared_quantity,
    leading_difference,
    outcome_text,
    sizes_text,
    summaries_clause,
    summarised_quantity,
    unit_noun,
)
from nbfreq_desktop.topics.compare.phrases import all_names, zeta_rule
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.results.differences import ComparisonTests, tests_if_allowed

#: Of more groups or pairs than this, the tables give each, and the text only counts them.
_MOST_LISTED_GROUPS, _MOST_LISTED_PAIRS = 6, 3
_NULL_DISTRIBUTIONS = {
    "limit": "its limiting distribution given the ties",
    "permutation": "random permutations",
    "signs": "an approximation to sign changes of each independent unit's contribution",
}
#: How the methods name the tests that need more than their name.
_DESCRIPTIONS = {
    ANOVA_TYPE: "the ANOVA-type statistic (Brunner et al., 1997)",
    REPEATED_MEASURES: "repeated-measures ANOVA with the Greenhouse–Geisser correction",
    COMBINED_LIMITS: (
        "an interval combined from those of the two groups (Zou and Donner, 2008), to which the "
        "software adds a p-value of its own: the level at which that interval reaches no difference"
    ),
}


def _test_text(test: Outcome) -> str:
    return f"{test.name}, {outcome_text(test)}"


def _pair_sentence(difference: PairDifference, subject: str = "") -> str:
    tests, (one, other) = difference.tests, difference.names
    is_alone = len(tests.contrasts.pairs) == 1
    test = (
        _test_text(difference.result.test)
        if is_alone
        else adjusted_p_text(tests.contrasts, difference.pair)
    )
    remarks = difference.effect() if is_alone else "", test
    if difference.is_clear:
        return f"{sentence_case(difference.clause(*remarks, past=True, subject=subject))}."
    details = "; ".join(filter(None, (difference.estimate(), *remarks)))
    subject = subject or f"the {compared_quantity(tests)}"
    return f"{sentence_case(subject)} did not clearly differ for {one} against {other} ({details})."


def _opening(tests: ComparisonTests) -> str:
    """The sentence with the main test."""
    contrasts, quantity = tests.contrasts, compared_quantity(tests)
    if contrasts.factors:
        (a, b), (*mains, both) = map(shorten, tests.comparison.factors), contrasts.factors
        first, second = (
            f"{'differed' if each.p < ALPHA else 'did not clearly differ'} by {name} "
            f"({outcome_text(each)})"
            for name, each in zip((a, b), mains, strict=True)
        )
        if all(each.p < ALPHA for each in mains):
            second = second.removeprefix("differed ")
        interaction = "an" if both.p < ALPHA else "no clear"
        interaction += f" interaction ({outcome_text(both)})"
        return f"The {quantity} {first} and {second}, with {interaction}."
    if np.isnan(contrasts.overall.p):
        return f"The {quantity} was not tested, since {caveats.why_untested(tests)}."
    if len(contrasts.pairs) == 1:
        return _pair_sentence(PairDifference(tests, 0))
    verb = "differed" if contrasts.overall.p < ALPHA else "did not clearly differ"
    names = all_names(tests.comparison)
    return f"The {quantity} {verb} between {names} ({_test_text(contrasts.overall)})."


def _summaries_sentence(tests: ComparisonTests) -> str:
    is_listed = len(tests.differences.names) <= _MOST_LISTED_GROUPS
    if not is_listed or not (each := summaries_clause(tests, with_details=True)):
        return f"Sample sizes: {sizes_text(tests)}."
    quantity = summarised_quantity(tests)
    return f"{'It' if quantity == compared_quantity(tests) else f'The {quantity}'} was {each}."


def _pair_sentences(tests: ComparisonTests) -> list[str]:
    """A few pairs one by one. Of many, the clear ones are counted and the largest is given."""
    contrasts, leading = tests.contrasts, leading_difference(tests)
    tested = np.flatnonzero(~np.isnan(contrasts.p_adjusted)).tolist()
    if len(contrasts.pairs) == 1 or leading is None or not tested:
        return []
    subject = f"the {tests.statistic.noun(tests.differences)}"
    if not leading.is_clear:
        return [f"No pair differed at an adjusted p < {ALPHA}."]
    if len(tested) <= _MOST_LISTED_PAIRS:
        return [_pair_sentence(PairDifference(tests, pair), subject) for pair in tested]
    largest = leading.clause(adjusted_p_text(contrasts, leading.pair), past=True, subject=subject)
    how_many = f"Of the {len(tested):,} pairs, {contrasts.clear.sum():,}"
    if contrasts.clear.sum() == len(tested):
        how_many = f"All {len(tested):,} pairs"
    return [
        f"{how_many} differed at an adjusted "
        f"p < {ALPHA}; in the pair that differed most, {largest}."
    ]


def results_sentences(tests: ComparisonTests) -> list[str]:
    """The results with their caveats, ready to paste. The first gives the main test."""
    clauses = verdict.zeros_clause(tests, past=True), verdict.distributions_clause(tests, past=True)
    return [
        _opening(tests),
        _summaries_sentence(tests),
        *_pair_sentences(tests),
        *(f"{sentence_case(clause)}." for clause in clauses if clause),
        *caveats.notes(tests),
        *caveats.warnings(tests.comparison),
    ]


def _described(name: str) -> str:
    has_article = "'s " in name.partition(" on ")[0] or name.endswith("ANOVA")
    return _DESCRIPTIONS.get(name) or (name if has_article else f"the {name}")


def _design_sentences(tests: ComparisonTests) -> list[str]:
    """What the units were, and how they were paired and weighted."""
    differences, roles, noun = tests.differences, tests.comparison.roles, unit_noun(tests)
    words = []
    if differences.is_clustered and noun is not None:
        reduced = tests.statistic.subject_number(differences)
        how = (
            f"its rows were reduced to their {reduced}"
            if reduced
            else "intervals allowed for its rows being alike"
        )
        words.append(
            f"The unit of analysis was the {noun.singular} ({subject_text(roles)}), and {how}."
        )
    if differences.unit == "time":
        words.append(
            f"The rows were a series in {listing(roles.time)}; variances were raised, and degrees "
            "of freedom lowered, for its autocorrelation."
        )
    if tests.paired_by is not None:
        which = "Groups" if differences.paired.all() else "Groups with the same subjects"
        words.append(f"{which} were paired by {shorten(tests.paired_by)}, using complete pairs.")
    if differences.samples[0].weighting == "weights":
        words.append("Variances under the sampling weights were found by linearisation.")
    if differences.are_times_to_event:
        words.append("Censored values were taken as times to an event that was not yet seen.")
    elif differences.is_censored and tests.statistic.name == "ranks":
        words.append("All values beyond the tightest limit of any group were ranked as one tie.")
    return words


def _test_sentences(tests: ComparisonTests) -> list[str]:
    """Which tests were made, each named once."""
    contrasts, differences = tests.contrasts, tests.differences
    tested = [pair.test.name for pair in contrasts.pairs if not np.isnan(pair.test.p)]
    if not tested:
        return []
    by_pairs = " or ".join(map(_described, dict.fromkeys(tested)))
    subject = f"The {compared_quantity(tests)}"
    scale = ", on logarithms" if differences.log10 and tests.statistic.name == "mean" else ""
    overall = contrasts.factors[0] if contrasts.factors else contrasts.overall
    if len(contrasts.pairs) > 1 and overall.symbol and overall.name not in tested:
        within = " within the levels of each factor" if len(tests.comparison.factors) > 1 else ""
        pairs = by_pairs if contrasts.adjustment == HOLM else contrasts.adjustment
        by_all = f"{_described(overall.name)}{scale}"
        words = [f"{subject} was compared by {by_all}, and pairs{within} by {pairs}."]
    else:
        words = [f"{subject} was compared by {by_pairs}{scale}."]
    if len(contrasts.pairs) > 1:
        against = "" if tests.reference is None else f", each against {tests.reference},"
        how = " by Holm's method (Holm, 1979)" if contrasts.adjustment == HOLM else ""
        words.append(
            f"The p-values of the {len(tested):,} pairs{against} were adjusted for their "
            f"number{how}; intervals were not."
        )
    if LOG_RANK in tested:
        words.append(
            "A hazard ratio is the ratio of observed to expected events in one group over that in "
            "the other, or Peto's estimate where either had no event."
        )
    if verdict.zeros_clause(tests) and differences.zeros is not None:
        by_zeros = _described(differences.zeros.overall.name)
        words.append(f"The share of zeros was compared apart, by {by_zeros}.")
    if verdict.distributions_clause(tests) and (whole := differences.overall) is not None:
        cited = " (Scholz and Stephens, 1987)" if whole.name == ANDERSON_DARLING else ""
        words.append(
            f"Whole distributions were compared by {_described(whole.name)}{cited}, with p from "
            f"{_NULL_DISTRIBUTIONS[whole.null]}."
        )
    return [*_design_sentences(tests), *words, "Tests were two-sided."]


def methods(session: Session, progress: Progress = silent) -> str:
    """How the series were compared; empty if they were not tested."""
    comparison, tests = compare(session, progress), tests_if_allowed(session, progress)
    words = [] if comparison.shared_zeta is None else [f"{sentence_case(zeta_rule(comparison))}."]
    return " ".join([*words, *(_test_sentences(tests) if tests else ())])
