"""The results and the methods of a comparison, as a paper would state them."""

from contextlib import suppress

import numpy as np

from nbfreq_desktop.charts.wording import listing, number, p_text, sentence_case
from nbfreq_desktop.engine.compare import ALPHA, MEAN, STATISTICS, Differences, Statistic
from nbfreq_desktop.engine.compare.statistics import MethodsText
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.phrases import Gap, kind_of, name_of, zeta_rule
from nbfreq_desktop.topics.compare.results.comparison import Comparison, compare
from nbfreq_desktop.topics.compare.results.differences import Tested, tests_of
from nbfreq_desktop.topics.compare.verdict import clear_pairs, how_paired, leading_gap

_MOST_LISTED = 6
_NULLS = {
    "limit": "its limiting distribution given the ties",
    "permutation": "random permutations",
    "subjects": "the approximate distribution under sign changes of each subject's contribution",
}


def _made(tested: Tested) -> list[Statistic]:
    return [each for each in STATISTICS if not np.isnan(tested.found[each.name].p).all()]


def _who(comparison: Comparison) -> str:
    sizes = [each.result.n for each in comparison.analyses]
    if len(sizes) <= _MOST_LISTED:
        both = zip(comparison.analysed, sizes, strict=True)
        *others, last = (f"{name_of(comparison, member)} (n = {n:,})" for member, n in both)
        return " and ".join(filter(None, (", ".join(others), last)))
    n = f"{min(sizes):,}" + (f" to {max(sizes):,}" if max(sizes) > min(sizes) else "")
    return f"the {len(sizes):,} {kind_of(comparison)} (n = {n} each)"


def results_sentence(comparison: Comparison, tested: Tested) -> str:
    """Ready to paste. With few pairs it gives them all, by one statistic; with one, by all."""
    found, lead = tested.found, leading_gap(comparison, tested)
    words = []
    if (overall := found.overall) is not None:
        of = f" of {comparison.analyses[0].series.quantity}" * bool(comparison.factors)
        verb = "differed" if overall.p < ALPHA else "did not clearly differ"
        test = f"{'paired ' * (overall.null == 'subjects')}Anderson–Darling test"
        words.append(
            f"The distribution{of} {verb} between {_who(comparison)}: {test}, {p_text(overall.p)}."
        )
    if tested.effects:
        names = [*comparison.factors, "their interaction"]
        tests = [
            f"{name}, F({', '.join(number(f, 3) for f in each.freedom)}) = {number(each.f, 3)}, "
            f"{p_text(each.p)}"
            for name, each in zip(names, tested.effects, strict=True)
        ]
        words.append(f"Effects on the {MEAN.label(found)}: {'; '.join(tests)}.")
    if lead is None:
        return " ".join(words)
    pairs, gaps = len(found.couples), [lead]
    if pairs == 1:
        gaps = [Gap(comparison, tested, statistic, 0) for statistic in STATISTICS]
    elif pairs <= _MOST_LISTED:
        gaps = [Gap(comparison, tested, lead.statistic, pair) for pair in range(pairs)]
    for gap in gaps:
        if not np.isnan(gap.p) or gap == lead:
            p = [] if np.isnan(gap.p) else ["adjusted " * (pairs > 1) + p_text(gap.p)]
            words.append(f"{sentence_case(gap.told(*p, past=True))}.")
    if pairs > _MOST_LISTED and overall is not None:
        clear = [f"{found[each.name].clear.sum():,} for the {each.name}" for each in _made(tested)]
        words.append(
            f"Of the {pairs:,} pairs, the number with an adjusted p < {ALPHA} was {listing(clear)}."
            if clear_pairs(tested).any()
            else f"None of the {pairs:,} pairs differed at an adjusted p < {ALPHA}."
        )
    return " ".join(words)


def _combined_limits_sentence(found: Differences, texts: dict[str, MethodsText]) -> str:
    """The methods of the statistics whose intervals were combined from those of two series."""
    sources = "".join(
        f", which for {name}s came from {text.limits_from}"
        for name, text in texts.items()
        if text.limits_from
    )
    return (
        f"Intervals for {'ratios' if found.log10 else 'differences'} of "
        f"{listing([f'{name}s' for name in texts])} were combined from those of the two series "
        f"(Zou and Donner, 2008){sources}, and p was the level at which the interval just reached "
        "no difference."
    )


def _paired_sentence(tested: Tested, texts: dict[str, MethodsText]) -> str:
    """How the series were paired, and which test each statistic then had."""
    tests: list[str] = []
    for statistic in STATISTICS:
        if test := statistic.methods(tested.found).paired_test:
            tests.append(f"the {statistic.name} change {'by' if tests else 'was tested by'} {test}")
    allowances = [text.paired_allowance for text in texts.values() if text.paired_allowance]
    clauses = ", and ".join([" and ".join(tests), *allowances])
    series = "Series" if tested.found.paired.all() else "Series with the same subjects"
    return f"{series} were paired {how_paired(tested)}: over complete pairs, {clauses}."


def _test_methods(comparison: Comparison, tested: Tested) -> list[str]:
    found, sample = tested.found, comparison.analyses[0].result.sample
    if found.overall is None:
        return ["Amounts give no sample size, so differences have no interval and no test."]
    words = [
        "Distributions were compared by the k-sample Anderson–Darling statistic with midranks "
        f"(Scholz and Stephens, 1987), with p from {_NULLS[found.overall.null]}."
    ]
    made = {each.name: each.methods(found) for each in _made(tested)}
    words += [remark for text in made.values() for remark in text.remarks]
    if combined := {name: text for name, text in made.items() if text.combines_limits}:
        words.append(_combined_limits_sentence(found, combined))
    if not found.paired.all():
        words += [text.unpaired_test for text in made.values() if text.unpaired_test]
    if found.paired.any():
        words.append(_paired_sentence(tested, made))
    if tested.effects:
        words.append(
            "The two factors and their interaction were tested on the means by the ANOVA-type "
            "statistic (Brunner et al., 1997), and pairs were made within the levels of each."
        )
    if len(found.couples) > 1:
        against = f", each against {tested.reference}" * (tested.reference is not None)
        words.append(
            "For each statistic, p-values were adjusted by Holm's method (Holm, 1979) over the "
            f"pairs tested ({len(found.couples):,} at most{against}); intervals were not "
            "adjusted."
        )
    if sample.weighting == "weights":
        words.append("Rows were weighted, and tests used Kish's effective sample size.")
    if sample.weighting == "counts":
        words.append("Each row stood for as many observations as its count.")
    return words


def methods(session: Session, progress: Progress = silent) -> str:
    """How the series were compared."""
    comparison = compare(session, progress)
    words = [f"In the comparison of {_who(comparison)}, {zeta_rule(comparison)}."]
    if not comparison.alike:
        return f"{words[0]} They were not taken to be in one unit, and were not tested."
    if comparison.log10:
        words.append("All were analysed on the ratio scale, and differences are given as ratios.")
    with suppress(UserError):  # the comparison's own section says why
        tested = tests_of(session, progress)
        words += _test_methods(comparison, tested)
    return " ".join(words)
