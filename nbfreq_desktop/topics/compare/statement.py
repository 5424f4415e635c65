"""The results and the methods of a comparison, as a paper would state them."""

from contextlib import suppress

import numpy as np

from nbfreq_desktop.charts.wording import listing, number, p_text, sentence_case
from nbfreq_desktop.engine.compare import ALPHA, MEAN, STATISTICS, Differences, Statistic
from nbfreq_desktop.engine.compare.statistics import MethodsText
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.phrases import PairDifference, kind_of, name_of, zeta_rule
from nbfreq_desktop.topics.compare.results.comparison import Comparison, compare
from nbfreq_desktop.topics.compare.results.differences import ComparisonTests, tests_of
from nbfreq_desktop.topics.compare.verdict import clear_pairs, how_paired, leading_difference

_MOST_LISTED = 6
_NULL_DISTRIBUTIONS = {
    "limit": "its limiting distribution given the ties",
    "permutation": "random permutations",
    "subjects": "the approximate distribution under sign changes of each subject's contribution",
}


def _tested_statistics(tests: ComparisonTests) -> list[Statistic]:
    """The statistics for which at least one pair could be tested."""
    return [each for each in STATISTICS if not np.isnan(tests.differences[each.name].p).all()]


def _series_with_sizes(comparison: Comparison) -> str:
    """The series with their sizes: by name if they are few, and otherwise counted."""
    sizes = [each.result.n for each in comparison.analyses]
    if len(sizes) <= _MOST_LISTED:
        both = zip(comparison.analysed, sizes, strict=True)
        *others, last = (f"{name_of(comparison, compared)} (n = {n:,})" for compared, n in both)
        return " and ".join(filter(None, (", ".join(others), last)))
    n = f"{min(sizes):,}" + (f" to {max(sizes):,}" if max(sizes) > min(sizes) else "")
    return f"the {len(sizes):,} {kind_of(comparison)} (n = {n} each)"


def results_sentence(comparison: Comparison, tests: ComparisonTests) -> str:
    """The results, ready to paste.

    One pair is given in every statistic, and a few pairs in the leading one. Of many pairs, the
    leading one is given and the rest are counted.
    """
    differences, leading = tests.differences, leading_difference(comparison, tests)
    words = []
    if (overall := differences.overall) is not None:
        of = f" of {comparison.analyses[0].series.quantity}" if comparison.factors else ""
        verb = "differed" if overall.p < ALPHA else "did not clearly differ"
        test = "Anderson–Darling test"
        if overall.null == "subjects":
            test = f"paired {test}"
        words.append(
            f"The distribution{of} {verb} between {_series_with_sizes(comparison)}: "
            f"{test}, {p_text(overall.p)}."
        )
    if tests.effects:
        names = [*comparison.factors, "their interaction"]
        phrases = [
            f"{name}, F({', '.join(number(f, 3) for f in each.freedom)}) = {number(each.f, 3)}, "
            f"{p_text(each.p)}"
            for name, each in zip(names, tests.effects, strict=True)
        ]
        words.append(f"Effects on the {MEAN.label(differences)}: {'; '.join(phrases)}.")
    if leading is None:
        return " ".join(words)
    pairs, reported = len(differences.pair_indices), [leading]
    if pairs == 1:
        reported = [PairDifference(comparison, tests, statistic, 0) for statistic in STATISTICS]
    elif pairs <= _MOST_LISTED:
        reported = [
            PairDifference(comparison, tests, leading.statistic, pair) for pair in range(pairs)
        ]
    adjusted = "adjusted " if pairs > 1 else ""
    for difference in reported:
        if not np.isnan(difference.p) or difference == leading:
            p = [] if np.isnan(difference.p) else [f"{adjusted}{p_text(difference.p)}"]
            words.append(f"{sentence_case(difference.clause(*p, past=True))}.")
    if pairs > _MOST_LISTED and overall is not None:
        clear = [
            f"{differences[each.name].clear.sum():,} for the {each.name}"
            for each in _tested_statistics(tests)
        ]
        words.append(
            f"Of the {pairs:,} pairs, the number with an adjusted p < {ALPHA} was {listing(clear)}."
            if clear_pairs(tests).any()
            else f"None of the {pairs:,} pairs differed at an adjusted p < {ALPHA}."
        )
    return " ".join(words)


def _combined_limits_sentence(differences: Differences, texts: dict[str, MethodsText]) -> str:
    """The methods of the statistics whose intervals were combined from those of two series."""
    sources = "".join(
        f", which for {name}s came from {text.limits_from}"
        for name, text in texts.items()
        if text.limits_from
    )
    return (
        f"Intervals for {'ratios' if differences.log10 else 'differences'} of "
        f"{listing([f'{name}s' for name in texts])} were combined from those of the two series "
        f"(Zou and Donner, 2008){sources}, and p was the level at which the interval just reached "
        "no difference."
    )


def _paired_sentence(tests: ComparisonTests, texts: dict[str, MethodsText]) -> str:
    """How the series were paired, and which test each statistic then had."""
    phrases: list[str] = []
    for statistic in STATISTICS:
        if test := statistic.methods(tests.differences).paired_test:
            phrases.append(
                f"the {statistic.name} change {'by' if phrases else 'was tested by'} {test}"
            )
    allowances = [text.paired_allowance for text in texts.values() if text.paired_allowance]
    clauses = ", and ".join([" and ".join(phrases), *allowances])
    series = "Series" if tests.differences.paired.all() else "Series with the same subjects"
    return f"{series} were paired {how_paired(tests)}: over complete pairs, {clauses}."


def _test_methods(comparison: Comparison, tests: ComparisonTests) -> list[str]:
    """The sentences of the methods that describe the tests."""
    differences, sample = tests.differences, comparison.analyses[0].result.sample
    if differences.overall is None:
        return ["Amounts give no sample size, so differences have no interval and no test."]
    words = [
        "Distributions were compared by the k-sample Anderson–Darling statistic with midranks "
        f"(Scholz and Stephens, 1987), with p from {_NULL_DISTRIBUTIONS[differences.overall.null]}."
    ]
    texts = {each.name: each.methods(differences) for each in _tested_statistics(tests)}
    words += [remark for text in texts.values() for remark in text.remarks]
    if combined := {name: text for name, text in texts.items() if text.combines_limits}:
        words.append(_combined_limits_sentence(differences, combined))
    if not differences.paired.all():
        words += [text.unpaired_test for text in texts.values() if text.unpaired_test]
    if differences.paired.any():
        words.append(_paired_sentence(tests, texts))
    if tests.effects:
        words.append(
            "The two factors and their interaction were tested on the means by the ANOVA-type "
            "statistic (Brunner et al., 1997), and pairs were made within the levels of each."
        )
    if len(differences.pair_indices) > 1:
        against = f", each against {tests.reference}" if tests.reference is not None else ""
        words.append(
            "For each statistic, p-values were adjusted by Holm's method (Holm, 1979) over the "
            f"pairs tested ({len(differences.pair_indices):,} at most{against}); intervals were "
            "not adjusted."
        )
    if sample.weighting == "weights":
        words.append("Rows were weighted, and tests used Kish's effective sample size.")
    if sample.weighting == "counts":
        words.append("Each row stood for as many observations as its count.")
    return words


def methods(session: Session, progress: Progress = silent) -> str:
    """How the series were compared."""
    comparison = compare(session, progress)
    words = [f"In the comparison of {_series_with_sizes(comparison)}, {zeta_rule(comparison)}."]
    if not comparison.same_unit:
        return f"{words[0]} They were not taken to be in one unit, and were not tested."
    if comparison.log10:
        words.append("All were analysed on the ratio scale, and differences are given as ratios.")
    with suppress(UserError):  # the comparison's own section says why
        tests = tests_of(session, progress)
        words += _test_methods(comparison, tests)
    return " ".join(words)
