"""Whether the groups differ, in one sentence, and the sentences that follow it."""

from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.charts.wording import (
    listing,
    p_text,
    sentence_case,
    shorten,
    whole_percent,
    with_unit,
)
from nbfreq_desktop.engine import Peak, Result, clear_peaks
from nbfreq_desktop.engine.compare import ALPHA, STATISTICS
from nbfreq_desktop.engine.compare.distributions import WATSON
from nbfreq_desktop.tables.vocabulary import is_cycle_name
from nbfreq_desktop.topics.compare.caveats import left_out, notes, uncompared_names, why_untested
from nbfreq_desktop.topics.compare.claims import (
    adjusted_p_text,
    compared_quantity,
    group_name,
    leading_difference,
    named_pairs,
    sizes_text,
    summaries_clause,
    summarised_quantity,
)
from nbfreq_desktop.topics.compare.curves import MOST_CURVES
from nbfreq_desktop.topics.compare.phrases import MOST_NAMED, all_names, name_of, notation_of
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison
from nbfreq_desktop.topics.compare.results.differences import ComparisonTests
from nbfreq_desktop.topics.compare.scene import series_to_draw
from nbfreq_desktop.topics.shape.headline import peak_estimate

#: The share of zeros takes the headline from the other values only below this p, so that the two
#: tests together claim a false difference in at most 6% of samples.
_P_FOR_ZEROS_TO_LEAD = 0.01


def headline_p(tests: ComparisonTests) -> float:
    """The p of the overall test; against a reference, the least adjusted p of the pairs."""
    adjusted = tests.contrasts.p_adjusted
    if tests.reference is None or np.isnan(adjusted).all():
        return tests.contrasts.overall.p
    return float(np.nanmin(adjusted))


def zeros_clause(tests: ComparisonTests, past: bool = False) -> str:
    """The share of zeros in each group and its test; empty unless zeros are compared apart."""
    if (zeros := tests.differences.zeros) is None or np.isnan(zeros.overall.p):
        return ""
    shares = [each.centre for each in zeros.summaries]
    low, high = (
        f"{whole_percent(shares[index])} for {group_name(tests, index)}"
        for index in np.argsort(shares, kind="stable")[[0, -1]].tolist()
    )
    verb = "did not clearly differ" if past else "does not clearly differ"
    if zeros.overall.p < ALPHA:
        verb = "differed" if past else "differs"
    test = f"{zeros.overall.name}, " if past else ""
    return f"the share of zeros {verb} (from {low} to {high}; {test}{p_text(zeros.overall.p)})"


def _zeros_lead(tests: ComparisonTests) -> bool:
    zeros = tests.differences.zeros
    if zeros is None or tests.contrasts.factors or headline_p(tests) < ALPHA:
        return False
    return zeros.overall.p < _P_FOR_ZEROS_TO_LEAD


def _two_factor_headline(tests: ComparisonTests) -> str:
    (a, b), (*mains, both) = map(shorten, tests.comparison.factors), tests.contrasts.factors
    verbs = ["differs " if each.p < ALPHA else "does not clearly differ " for each in mains]
    if all(each.p < ALPHA for each in mains):
        verbs[1] = ""
    parts = [
        f"{verb}by {name} ({p_text(each.p)})"
        for verb, name, each in zip(verbs, (a, b), mains, strict=True)
    ]
    depends = "depends" if both.p < ALPHA else "does not clearly depend"
    return (
        f"The {compared_quantity(tests)} {parts[0]} and {parts[1]}; the effect of "
        f"{b} {depends} on {a} ({p_text(both.p)}; {sizes_text(tests)})."
    )


def description(tests: ComparisonTests) -> str:
    """A clause on how the groups stand, with no test; empty if nothing can be said."""
    if len(tests.differences.names) > MOST_NAMED or not (each := summaries_clause(tests, False)):
        return ""
    return f"the {summarised_quantity(tests)} is {each}"


def waiting_headline(tests: ComparisonTests) -> str:
    """The headline while the window asks what the rows are."""
    clauses = description(tests), "the test waits for your answer to the question above."
    return sentence_case("; ".join(filter(None, clauses)))


def _one_factor_headline(tests: ComparisonTests) -> str:
    leading, p = leading_difference(tests), headline_p(tests)
    quantity, names = compared_quantity(tests), all_names(tests.comparison)
    if leading is None or np.isnan(p):
        clauses = description(tests), f"no test is made, since {why_untested(tests)}."
        return sentence_case("; ".join(filter(None, clauses)))
    is_one_pair, sizes = len(tests.contrasts.pairs) == 1, sizes_text(tests)
    shown = p_text(p) if tests.reference is None or is_one_pair else f"least adjusted {p_text(p)}"
    if p >= ALPHA:
        return f"No clear difference in the {quantity} between {names} ({shown}; {sizes})."
    if is_one_pair or tests.reference is not None:
        own_p = adjusted_p_text(tests.contrasts, leading.pair)
        return f"{sentence_case(leading.clause(own_p, sizes))}."
    opening = f"The {quantity} differs between {names} ({shown}; {sizes})"
    if any(map(is_cycle_name, tests.comparison.factors)):
        widest = leading_difference(tests, clear_first=False) or leading
        return f"{opening}: from lowest to highest, {widest.clause(subject='it')}."
    if not leading.is_clear:
        return f"{opening}, though no single pair clearly does."
    return f"{opening}: {leading.clause(subject='it')}."


def headline(tests: ComparisonTests) -> str:
    """Whether the series differ in the chosen statistic, in one sentence."""
    if tests.contrasts.factors:
        answer = _two_factor_headline(tests)
    elif _zeros_lead(tests):
        answer = f"{sentence_case(zeros_clause(tests))}."
    else:
        answer = _one_factor_headline(tests)
    # A group that is nearly all non-detects may be the very one that differs.
    if names := uncompared_names(tests):
        return f"{answer.removesuffix('.')}; {names} could not be compared."
    return answer


def _about_pairs(tests: ComparisonTests) -> str:
    """A sentence on the pairs that the headline leaves open."""
    leading, clear = leading_difference(tests), tests.contrasts.clear
    tested = ~np.isnan(tests.contrasts.p_adjusted)
    if leading is None or not tested.any():
        return ""
    if not clear.any():
        if not (estimate := leading.estimate()):
            return ""
        which = (
            f"At the widest, for {' against '.join(leading.names)}"
            if len(clear) > 1
            else "In these data"
        )
        return f"{which}: {estimate}; a real difference is not ruled out."
    if tested.sum() == 1:
        return ""
    if clear.all():
        return (
            "Both pairs clearly differ."
            if len(clear) == 2
            else f"All {len(clear):,} pairs clearly differ."
        )
    if clear.sum() <= MOST_NAMED:
        names = named_pairs(tests, np.flatnonzero(clear), MOST_NAMED)
        return f"The difference is clear only for {names}."
    return f"Of the {tested.sum():,} pairs, {clear.sum():,} clearly differ."


def distributions_clause(tests: ComparisonTests, past: bool = False) -> str:
    """The test of the whole distributions; empty where it would only repeat the chosen test."""
    overall = tests.differences.overall
    is_repeat = tests.differences.is_binary or tests.contrasts.overall.name == WATSON
    if overall is None or is_repeat:
        return ""
    verb = "did not clearly differ" if past else "do not clearly differ"
    if overall.p < ALPHA:
        verb = "differed" if past else "differ"
    test = f"{overall.name}, " if past else ""
    return f"taken whole, the distributions {verb} ({test}{p_text(overall.p)})"


def _has_several_peaks(result: Result) -> bool:
    """On the ratio scale, a spike of zeros does not count as a peak."""
    return sum(peak.centre > 0 or not result.log10 for peak in clear_peaks(result)) > 1


def _peak_counts(comparison: Comparison) -> str:
    """A sentence that names the series with several clear peaks; empty if there are none."""
    series_list = comparison.analysed
    several = [
        compared
        for compared in series_list
        if compared.analysis and _has_several_peaks(compared.analysis.selected)
    ]
    if not several:
        return ""
    names = listing([name_of(comparison, each) for each in several[:MOST_NAMED]], len(several))
    if len(several) == len(series_list):
        names = "each"
    return f"There is more than one clear peak for {names}."


def findings(tests: ComparisonTests) -> list[str]:
    """The sentences that follow the headline."""
    differences, zeros_lead = tests.differences, _zeros_lead(tests)
    words = []
    if differences.wanted not in (None, differences.statistic):
        words.append(STATISTICS[differences.wanted].refusal(differences))
    words += [_one_factor_headline(tests) if zeros_lead else "", _about_pairs(tests)]
    clauses = "" if zeros_lead else zeros_clause(tests), distributions_clause(tests)
    words += [f"{sentence_case(clause)}." for clause in clauses if clause]
    if not differences.is_censored:  # a limit may cut a peak off, or make one
        words.append(_peak_counts(tests.comparison))
    return [*filter(None, words), *notes(tests)]


def in_words(comparison: Comparison) -> str:
    """Where the series peak, with no test."""
    series_list = series_to_draw(comparison, MOST_CURVES)
    with_peaks = {
        compared: compared.analysis.selected
        for compared in series_list
        if compared.analysis and clear_peaks(compared.analysis.selected)
    }

    def peaks_text(compared: ComparedSeries, peaks: Sequence[Peak]) -> str:
        centres = [
            peak_estimate(with_peaks[compared], peak, notation_of(comparison)).centre
            for peak in peaks
        ]
        return (
            f"{with_unit(listing(centres), comparison.column)} for {name_of(comparison, compared)}"
        )

    if not with_peaks:
        text = f"No clear peak in {all_names(comparison)}"
    elif len(series_list) <= MOST_NAMED:
        parts = [
            peaks_text(compared, clear_peaks(with_peaks[compared]))
            if compared in with_peaks
            else f"none clear for {name_of(comparison, compared)}"
            for compared in series_list
        ]
        text = f"Peaks: {'; '.join(parts)}"
    else:
        ordered = sorted(with_peaks, key=lambda compared: with_peaks[compared].modes[0].centre)
        low, high = (
            peaks_text(compared, with_peaks[compared].modes[:1])
            for compared in (ordered[0], ordered[-1])
        )
        drawn = len(series_list)
        text = f"Among the {drawn:,} series drawn, the highest peak lies from {low} to {high}"
    return " ".join([f"{text}.", *left_out(comparison)])
