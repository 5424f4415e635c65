"""The results and the methods of a comparison, as a paper would state them."""

from contextlib import suppress

import numpy as np

from nbfreq_desktop.charts.wording import listing, number, sentence_case
from nbfreq_desktop.engine.compare import ALPHA, STATISTICS, Statistic
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.phrases import Gap, kind_of, name_of, p_text, zeta_rule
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
    return [each for each in STATISTICS if not np.isnan(tested.found[each].p).all()]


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
        words.append(f"Effects on the {'geometric ' * found.geometric}mean: {'; '.join(tests)}.")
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
        clear = [f"{found[each].clear.sum():,} for the {each}" for each in _made(tested)]
        words.append(
            f"Of the {pairs:,} pairs, the number with an adjusted p < {ALPHA} was {listing(clear)}."
            if clear_pairs(tested).any()
            else f"None of the {pairs:,} pairs differed at an adjusted p < {ALPHA}."
        )
    return " ".join(words)


def _test_methods(comparison: Comparison, tested: Tested) -> list[str]:
    found, sample = tested.found, comparison.analyses[0].result.sample
    if found.overall is None:
        return ["Amounts give no sample size, so differences have no interval and no test."]
    made = _made(tested)
    words = [
        "Distributions were compared by the k-sample Anderson–Darling statistic with midranks "
        f"(Scholz and Stephens, 1987), with p from {_NULLS[found.overall.null]}."
    ]
    if "peak" in made:
        if found.tracked:
            words.append("Of several peaks, the one that held most rows over time was compared.")
        elif any(len(result.modes) > 1 for result in found.results):
            words.append(
                "Of several peaks the main one was compared, or corresponding ones where none "
                "clearly held most rows."
            )
        words.append("For their differences, limits allowed for few rows and for unlike skew.")
    independent = not found.paired.all()
    combined = [f"{each}s" for each in made if each == "peak" or (each == "median" and independent)]
    if combined:
        words.append(
            f"Intervals for {'ratios' if found.log10 else 'differences'} of {listing(combined)} "
            "were combined from those of the two series (Zou and Donner, 2008)"
            + ", which for medians came from order statistics" * ("medians" in combined)
            + ", and p was the level at which the interval just reached no difference."
        )
    mean = "geometric means" if found.geometric else "circular means" if found.period else "means"
    how = (
        " on logarithms"
        if found.geometric
        else ", with the delta method for their ratio"
        if found.log10
        else ""
    )
    if independent and "mean" in made:
        words.append(f"{sentence_case(mean)} were compared by Welch's t-test{how}.")
    if found.paired.any():
        words.append(
            f"{'Series with the same subjects' if independent else 'Series'} were paired "
            f"{how_paired(tested)}: over complete pairs, the median change was tested by the sign "
            f"test and the mean change by the paired t-test{how}"
            + ", and the correlation between peaks was allowed for" * ("peak" in made)
            + "."
        )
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
