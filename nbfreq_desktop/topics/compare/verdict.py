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
    Gap,
    caveat_of,
    kind_of,
    name_of,
    notation_of,
)
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison
from nbfreq_desktop.topics.compare.results.differences import Tested
from nbfreq_desktop.topics.compare.scene import shown_members
from nbfreq_desktop.topics.shape.headline import peak_estimate

#: A sentence names this many groups or pairs, and counts the rest.
_MOST_NAMED = 3


def _in_order(tested: Tested) -> list[Statistic]:
    """The statistics, with the one that the headline should prefer first."""
    return sorted(STATISTICS, key=lambda statistic: statistic.headline_rank(tested.found))


def clear_pairs(tested: Tested) -> np.ndarray:
    """Those that clearly differ in any statistic."""
    return np.any([tested.found[statistic.name].clear for statistic in STATISTICS], axis=0)


def leading_gap(comparison: Comparison, tested: Tested) -> Gap | None:
    """From first to last in time; else the largest clear difference; else the largest there is."""
    found, order = tested.found, _in_order(tested)
    ends = (0, len(found.names) - 1)
    if comparison.timeline and len(comparison.factors) < 2 and ends in found.couples:
        pair = found.couples.index(ends)
        for statistic in order:
            if found[statistic.name].clear[pair]:
                return Gap(comparison, tested, statistic, pair)
    preferred = [(each, found[each.name]) for each in order]
    fallback = [(each, found[each.name]) for each in reversed(STATISTICS)]
    # An interval of no width, as between two spikes, tells least.
    usable = [(each, own.clear & (own.low < own.high)) for each, own in preferred]
    usable += [(each, own.clear) for each, own in preferred]
    usable += [(each, ~np.isnan(own.p)) for each, own in fallback]
    usable += [(each, ~np.isnan(own.difference)) for each, own in fallback]
    for statistic, among in usable:
        if among.any():
            sizes = found[statistic.name].difference[among]
            largest = np.abs(np.log(sizes) if found.log10 else sizes).argmax()
            return Gap(comparison, tested, statistic, int(np.flatnonzero(among)[largest]))
    return None


def _everyone(comparison: Comparison) -> str:
    names = [name_of(comparison, member) for member in comparison.analysed[: _MOST_NAMED + 1]]
    if len(names) <= _MOST_NAMED:
        return listing(names)
    return f"the {len(comparison.analysed):,} {kind_of(comparison)}"


def _the_rest(comparison: Comparison, tested: Tested, told: Statistic) -> str:
    clear, couples = clear_pairs(tested), tested.found.couples
    if len(couples) == 1:
        return ""
    how = f" in {ANY_STATISTIC}" if (clear != tested.found[told.name].clear).any() else ""
    if clear.all():
        every = "both" if len(couples) == 2 else f"all {len(couples):,}"
        return f"; {every} pairs clearly differ{how}"
    if len(unclear := np.flatnonzero(~clear)) == 1:
        names = [name_of(comparison, comparison.analysed[i]) for i in couples[unclear[0]]]
        return f"; {' and '.join(names)} do not clearly differ"
    if clear.sum() == 1:
        return "; no other pair clearly differs"
    return f"; {clear.sum():,} of the {len(couples):,} pairs clearly differ{how}"


def effects_words(comparison: Comparison, tested: Tested) -> str:
    (a, b), (*mains, both) = map(shorten, comparison.factors), tested.effects
    verbs = ["differs " if each.p < ALPHA else "does not clearly differ " for each in mains]
    if all(each.p < ALPHA for each in mains):
        verbs[1] = ""
    parts = [
        f"{verb}by {name} ({p_text(each.p)})"
        for verb, name, each in zip(verbs, (a, b), mains, strict=True)
    ]
    depends = "depends" if both.p < ALPHA else "does not clearly depend"
    return (
        f"The {MEAN.label(tested.found)} {parts[0]} and {parts[1]}; the effect of "
        f"{b} {depends} on {a} ({p_text(both.p)})."
    )


def _gap_words(comparison: Comparison, tested: Tested) -> str:
    gap, overall = leading_gap(comparison, tested), tested.found.overall
    if gap is not None and overall is None:
        return f"{sentence_case(gap.told())}; amounts have no sample size, so nothing is tested."
    if gap is not None and overall is not None and gap.p < ALPHA:
        # The best of several tests would pass by chance too often.
        if overall.p >= ALPHA and gap.p >= ALPHA / len(STATISTICS):
            return f"There is only weak evidence of a difference: {gap.told()}."
        return f"{sentence_case(gap.told())}{_the_rest(comparison, tested, gap.statistic)}."
    if overall is not None and overall.p < ALPHA:
        which = "no pair clearly differs" if len(tested.found.couples) > 1 else "not clearly"
        return (
            f"The distributions of {_everyone(comparison)} differ ({p_text(overall.p)}), but "
            f"{which} in {ANY_STATISTIC}."
        )
    return f"No clear difference between {_everyone(comparison)}."


def headline(comparison: Comparison, tested: Tested) -> str:
    return effects_words(comparison, tested) if tested.effects else _gap_words(comparison, tested)


def _overall_words(comparison: Comparison, tested: Tested) -> list[str]:
    found, gap = tested.found, leading_gap(comparison, tested)
    if found.overall is None:
        return []
    words, p = [], found.overall.p
    if clear_pairs(tested).any() or p >= ALPHA:
        verb = "differ" if p < ALPHA else "do not clearly differ"
        words.append(f"Taken whole, the distributions {verb} ({p_text(p)}).")
    if gap is not None and gap.p >= ALPHA:
        at_most = "At the widest, " if len(found.couples) > 1 else "In these data "
        words.append(f"{at_most}{gap.told()}; a real difference is not ruled out.")
    elif gap is not None:
        preferred = _in_order(tested)[0]
        own = found[preferred.name]
        if not own.clear.any() and not np.isnan(own.p).all():
            words.append(preferred.note_if_unclear)
    return words


def _has_several_peaks(result: Result) -> bool:
    """The zeros of a ratio scale are a group, and no peak of its curve."""
    return sum(peak.centre > 0 or not result.log10 for peak in clear_peaks(result)) > 1


def _peak_counts(comparison: Comparison) -> str:
    members = comparison.analysed
    several = [m for m in members if m.analysis and _has_several_peaks(m.analysis.selected)]
    if not several:
        return ""
    names = listing([name_of(comparison, each) for each in several[:_MOST_NAMED]], len(several))
    if len(several) == len(members):
        names = "each"
    return f"There is more than one clear peak for {names}."


def how_paired(tested: Tested) -> str:
    return f"by {shorten(tested.paired_by)}" if tested.paired_by else "row by row"


def findings(comparison: Comparison, tested: Tested) -> list[str]:
    """What follows the headline."""
    words = [_gap_words(comparison, tested)] if tested.effects else []
    words += [*_overall_words(comparison, tested), _peak_counts(comparison)]
    if tested.found.paired.any() and tested.found.overall is not None:
        words.append(f"Tests are paired {how_paired(tested)}.")
    if tested.reference is not None and len(comparison.analysed) > 2:
        words.append(f"Each is set against {shorten(tested.reference)}.")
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
    words = []
    if rows := sum(len(member.series.values) for member in comparison.ungrouped):
        factors = " or ".join(map(shorten, comparison.factors))
        words.append(
            f"{count(rows, 'row')} with no {factors} {'is' if rows == 1 else 'are'} left out."
        )
    if failed := [member for member in comparison.members if member.analysis is None]:
        names = listing([name_of(comparison, each) for each in failed[:_MOST_NAMED]], len(failed))
        words.append(f"Not analysed: {names}. {failed[0].problem}")
    return words


def warnings(comparison: Comparison, tested: Tested | None) -> list[str]:
    """What may make the answer wrong."""
    words = []
    if caveat := caveat_of(comparison):
        words.append(f"Some or all series are of {caveat}, which can make or hide a difference.")
    if tested is not None and (repeats := tested.repeats) is not None:
        name = shorten(repeats.column)
        words.append(
            f"Rows with the same {name} (about {number(repeats.rows, 2)} each) are alike, but the "
            f"tests count them as independent and so are too sure. Keep one row for each {name} "
            "with a filter, or split the groups again under “And by”."
        )
    return words


def in_words(comparison: Comparison) -> str:
    """Where the series peak, with no test."""
    members = shown_members(comparison, MOST_CURVES)
    places = {
        m: m.analysis.selected for m in members if m.analysis and clear_peaks(m.analysis.selected)
    }

    def place(member: ComparedSeries, peaks: Sequence[Peak]) -> str:
        centres = [
            peak_estimate(places[member], peak, notation_of(comparison)).centre for peak in peaks
        ]
        return f"{with_unit(listing(centres), comparison.column)} for {name_of(comparison, member)}"

    if not places:
        said = f"No clear peak in {_everyone(comparison)}"
    elif len(members) <= _MOST_NAMED:
        parts = [
            place(m, clear_peaks(places[m]))
            if m in places
            else f"none clear for {name_of(comparison, m)}"
            for m in members
        ]
        said = f"Peaks: {'; '.join(parts)}"
    else:
        ordered = sorted(places, key=lambda member: places[member].modes[0].centre)
        low, high = (place(m, places[m].modes[:1]) for m in (ordered[0], ordered[-1]))
        said = (
            f"Among the {len(members):,} series drawn, the highest peak lies from {low} to {high}"
        )
    return " ".join([f"{said}.", *left_out(comparison)])
