"""Whether the groups differ, in one sentence, and what else a reader must know."""

from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.charts.wording import (
    count,
    listing,
    number,
    p_text,
    sentence_case,
    shorten,
    with_unit,
)
from nbfreq_desktop.engine import Peak, Result, clear_peaks
from nbfreq_desktop.engine.compare import ALPHA, FEWEST_ROWS, MEAN, STATISTICS, Statistic
from nbfreq_desktop.topics.compare.curves import MOST_CURVES
from nbfreq_desktop.topics.compare.phrases import (
    ANY_STATISTIC,
    PairDifference,
    caveat_of,
    kind_of,
    name_of,
    notation_of,
)
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison
from nbfreq_desktop.topics.compare.results.differences import ComparisonTests
from nbfreq_desktop.topics.compare.scene import series_to_draw
from nbfreq_desktop.topics.shape.headline import peak_estimate

#: A sentence names this many groups or pairs, and counts the rest.
_MOST_NAMED = 3


def _by_headline_rank(tests: ComparisonTests) -> list[Statistic]:
    """The statistics, with the one that the headline should prefer first."""
    return sorted(STATISTICS, key=lambda statistic: statistic.headline_rank(tests.differences))


def clear_pairs(tests: ComparisonTests) -> np.ndarray:
    """For each pair, whether it clearly differs in any statistic."""
    return np.any([tests.differences[statistic.name].clear for statistic in STATISTICS], axis=0)


def leading_difference(comparison: Comparison, tests: ComparisonTests) -> PairDifference | None:
    """The difference that the headline reports.

    That is a clear change from the first time to the last, or else the largest clear difference,
    or else the largest of all.
    """
    differences, order = tests.differences, _by_headline_rank(tests)
    ends = (0, len(differences.names) - 1)
    if comparison.timeline and len(comparison.factors) < 2 and ends in differences.pair_indices:
        pair = differences.pair_indices.index(ends)
        for statistic in order:
            if differences[statistic.name].clear[pair]:
                return PairDifference(comparison, tests, statistic, pair)
    preferred = [(each, differences[each.name]) for each in order]
    fallback = [(each, differences[each.name]) for each in reversed(STATISTICS)]
    # An interval of no width, as between two spikes, tells least.
    usable = [
        (each, contrasts.clear & (contrasts.low < contrasts.high)) for each, contrasts in preferred
    ]
    usable += [(each, contrasts.clear) for each, contrasts in preferred]
    usable += [(each, ~np.isnan(contrasts.p)) for each, contrasts in fallback]
    usable += [(each, ~np.isnan(contrasts.difference)) for each, contrasts in fallback]
    # The first of these selections that has any pair gives its largest difference.
    for statistic, among in usable:
        if among.any():
            sizes = differences[statistic.name].difference[among]
            largest = np.abs(np.log(sizes) if differences.log10 else sizes).argmax()
            return PairDifference(comparison, tests, statistic, int(np.flatnonzero(among)[largest]))
    return None


def _all_names(comparison: Comparison) -> str:
    """All the series: by name if they are few, and otherwise counted."""
    names = [name_of(comparison, compared) for compared in comparison.analysed[: _MOST_NAMED + 1]]
    if len(names) <= _MOST_NAMED:
        return listing(names)
    return f"the {len(comparison.analysed):,} {kind_of(comparison)}"


def _other_pairs_clause(comparison: Comparison, tests: ComparisonTests, reported: Statistic) -> str:
    """A clause on the pairs other than the one in the headline."""
    clear, pair_indices = clear_pairs(tests), tests.differences.pair_indices
    if len(pair_indices) == 1:
        return ""
    how = f" in {ANY_STATISTIC}" if (clear != tests.differences[reported.name].clear).any() else ""
    if clear.all():
        every = "both" if len(pair_indices) == 2 else f"all {len(pair_indices):,}"
        return f"; {every} pairs clearly differ{how}"
    if len(unclear := np.flatnonzero(~clear)) == 1:
        names = [name_of(comparison, comparison.analysed[i]) for i in pair_indices[unclear[0]]]
        return f"; {' and '.join(names)} do not clearly differ"
    if clear.sum() == 1:
        return "; no other pair clearly differs"
    return f"; {clear.sum():,} of the {len(pair_indices):,} pairs clearly differ{how}"


def _two_factor_headline(comparison: Comparison, tests: ComparisonTests) -> str:
    """The headline for two factors and their interaction."""
    (a, b), (*mains, both) = map(shorten, comparison.factors), tests.effects
    verbs = ["differs " if each.p < ALPHA else "does not clearly differ " for each in mains]
    if all(each.p < ALPHA for each in mains):
        verbs[1] = ""
    parts = [
        f"{verb}by {name} ({p_text(each.p)})"
        for verb, name, each in zip(verbs, (a, b), mains, strict=True)
    ]
    depends = "depends" if both.p < ALPHA else "does not clearly depend"
    return (
        f"The {MEAN.label(tests.differences)} {parts[0]} and {parts[1]}; the effect of "
        f"{b} {depends} on {a} ({p_text(both.p)})."
    )


def _difference_headline(comparison: Comparison, tests: ComparisonTests) -> str:
    """One sentence on the leading difference, or on the lack of one."""
    leading, overall = leading_difference(comparison, tests), tests.differences.overall
    if leading is not None and overall is None:
        claim = sentence_case(leading.clause())
        return f"{claim}; amounts have no sample size, so nothing is tested."
    if leading is not None and overall is not None and leading.p < ALPHA:
        # The smallest p of several statistics is too often small by chance, so it needs the
        # overall test or a Bonferroni correction behind it.
        if overall.p >= ALPHA and leading.p >= ALPHA / len(STATISTICS):
            return f"There is only weak evidence of a difference: {leading.clause()}."
        others = _other_pairs_clause(comparison, tests, leading.statistic)
        return f"{sentence_case(leading.clause())}{others}."
    if overall is not None and overall.p < ALPHA:
        which = (
            "no pair clearly differs" if len(tests.differences.pair_indices) > 1 else "not clearly"
        )
        return (
            f"The distributions of {_all_names(comparison)} differ ({p_text(overall.p)}), but "
            f"{which} in {ANY_STATISTIC}."
        )
    return f"No clear difference between {_all_names(comparison)}."


def headline(comparison: Comparison, tests: ComparisonTests) -> str:
    """Whether the series differ, in one sentence."""
    if tests.effects:
        return _two_factor_headline(comparison, tests)
    return _difference_headline(comparison, tests)


def _overall_words(comparison: Comparison, tests: ComparisonTests) -> list[str]:
    """Sentences on the overall test, and on what it leaves open."""
    differences, leading = tests.differences, leading_difference(comparison, tests)
    if differences.overall is None:
        return []
    words, p = [], differences.overall.p
    if clear_pairs(tests).any() or p >= ALPHA:
        verb = "differ" if p < ALPHA else "do not clearly differ"
        words.append(f"Taken whole, the distributions {verb} ({p_text(p)}).")
    if leading is not None and leading.p >= ALPHA:
        at_most = "At the widest, " if len(differences.pair_indices) > 1 else "In these data "
        words.append(f"{at_most}{leading.clause()}; a real difference is not ruled out.")
    elif leading is not None:
        preferred = _by_headline_rank(tests)[0]
        contrasts = differences[preferred.name]
        if not contrasts.clear.any() and not np.isnan(contrasts.p).all():
            words.append(preferred.note_if_unclear)
    return words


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
    names = listing([name_of(comparison, each) for each in several[:_MOST_NAMED]], len(several))
    if len(several) == len(series_list):
        names = "each"
    return f"There is more than one clear peak for {names}."


def how_paired(tests: ComparisonTests) -> str:
    """As in "by patient" or "row by row"."""
    return f"by {shorten(tests.paired_by)}" if tests.paired_by else "row by row"


def findings(comparison: Comparison, tests: ComparisonTests) -> list[str]:
    """The sentences that follow the headline."""
    words = [_difference_headline(comparison, tests)] if tests.effects else []
    words += [*_overall_words(comparison, tests), _peak_counts(comparison)]
    if tests.differences.paired.any() and tests.differences.overall is not None:
        words.append(f"Tests are paired {how_paired(tests)}.")
    if tests.reference is not None and len(comparison.analysed) > 2:
        words.append(f"Each is set against {shorten(tests.reference)}.")
    small = sum(
        (each.result.sample.effective_n or np.inf) < FEWEST_ROWS for each in comparison.analyses
    )
    if small:
        few = f"{count(small, 'group')} with under {FEWEST_ROWS} rows"
        names = [each.name for each in STATISTICS if each.tests_small_groups]
        verb = "is" if len(names) == 1 else "are"
        words.append(f"For {few}, only the {listing(names)} {verb} tested.")
    return [*filter(None, words), *left_out(comparison)]


def left_out(comparison: Comparison) -> list[str]:
    """Sentences on rows with no group, and on series that could not be analysed."""
    words = []
    if rows := sum(len(compared.series.values) for compared in comparison.ungrouped):
        factors = " or ".join(map(shorten, comparison.factors))
        words.append(
            f"{count(rows, 'row')} with no {factors} {'is' if rows == 1 else 'are'} left out."
        )
    if failed := [compared for compared in comparison.all_series if compared.analysis is None]:
        names = listing([name_of(comparison, each) for each in failed[:_MOST_NAMED]], len(failed))
        words.append(f"Not analysed: {names}. {failed[0].problem}")
    return words


def warnings(comparison: Comparison, tests: ComparisonTests | None) -> list[str]:
    """Sentences on what may make the answer wrong."""
    words = []
    if caveat := caveat_of(comparison):
        words.append(f"Some or all series are of {caveat}, which can make or hide a difference.")
    if tests is not None and (repeats := tests.repeats) is not None:
        name = shorten(repeats.column)
        words.append(
            f"Rows with the same {name} (about {number(repeats.rows, 2)} each) are alike, but the "
            f"tests count them as independent and so are too sure. Keep one row for each {name} "
            "with a filter, or split the groups again under “And by”."
        )
    return words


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
        text = f"No clear peak in {_all_names(comparison)}"
    elif len(series_list) <= _MOST_NAMED:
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
