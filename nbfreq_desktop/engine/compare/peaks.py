"""Peaks: whether the commonest value lies higher in one group.

The two peaks' own intervals are combined as Zou and Donner (2008) describe. Which peaks correspond,
the limits of a most frequent level, and the correlation of paired peaks are our own.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from nbfreq_desktop.engine.common import Floats, Progress, report
from nbfreq_desktop.engine.compare.contrasts import Contrasts, Summary, as_ratios
from nbfreq_desktop.engine.compare.estimates import (
    AT_95,
    SCORES,
    ConfidenceCurve,
    combine_limits,
    student_scores,
)
from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.compare.statistic import Statistic
from nbfreq_desktop.engine.compare.units import Units, complete_pairs
from nbfreq_desktop.engine.intervals import Z95
from nbfreq_desktop.engine.peak_rows import Peak
from nbfreq_desktop.engine.result import Result, clear_peaks
from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.scales import shorter_way_round

#: Fewer independent rows may bunch by chance, and give a peak too narrow an interval.
FEWEST_FOR_A_PEAK = 10
#: A fitted peak has noise of its own, which no pairing takes away.
_MOST_CORRELATION = 0.75
#: A fitted curve's random draws take most of a megabyte, so only this many groups keep theirs.
_MOST_KEPT_CURVES = 100


def find_every_peak(results: Sequence[Result], progress: Progress | None = None) -> None:
    """Find the peaks of every result, which is the slow part of a comparison."""
    for done, result in enumerate(results):
        report(progress, done / len(results))
        _ = result.modes, result.outlier_count
        if len(results) > _MOST_KEPT_CURVES:
            vars(result.sample).pop("peaks", None)


def _peak_contrasts(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    """The difference between the main peaks of each pair of groups."""
    find_every_peak(groups.results, progress)
    if groups.tracked is None:
        candidates = [main_peaks(result) for result in groups.results]
    else:
        candidates = [[peak] if peak and peak.clear else [] for peak in groups.tracked]
    estimate = cache(lambda group, peak: _peak_estimate(groups, group, peak))
    influence = cache(lambda group, peak: _influence(groups, group, peak))
    sides, correlation = [], np.zeros(len(groups.pair_indices))
    compared = [max(own, key=lambda peak: peak.share, default=None) for own in candidates]
    for index, pair in enumerate(groups.pair_indices):
        peaks = _corresponding_peaks(candidates[pair[0]], candidates[pair[1]], groups.samples[0])
        are_levels = all(groups.results[group].discrete for group in pair)
        # A spike or a pile-up stands where a limit puts it, so it is set only against its like.
        if peaks is None or not (are_levels or peaks[0].kind == peaks[1].kind):
            sides.append([ConfidenceCurve.without_limits()] * 2)
            continue
        sides.append(list(map(estimate, pair, peaks)))
        if len(groups.pair_indices) == 1:
            compared[pair[0]], compared[pair[1]] = peaks
        is_paired = groups.paired[index] and groups.unit == "subject"
        if is_paired and peaks[0].kind == "peak" and not are_levels:
            first, second = complete_pairs(*map(influence, pair, peaks))
            correlation[index] = np.clip(first.values @ second.values, -1, _MOST_CORRELATION)
    firsts, seconds = zip(*sides, strict=True)
    sizes = [units.n for units in groups.units([rows.values for rows in groups.rows])]
    combined = combine_limits(firsts, seconds, correlation, groups.period)
    pairs = [
        pair._replace(first_n=first_n, second_n=second_n)
        for pair, first_n, second_n in zip(combined, *groups.by_pair(sizes), strict=True)
    ]
    if groups.period is not None:
        to_data = groups.samples[0].scale.to_data
        pairs = [
            pair._replace(first=float(to_data(pair.first)), second=float(to_data(pair.second)))
            for pair in pairs
        ]
    found = Contrasts.of(pairs, [])
    summaries = [
        Summary(n, np.nan if peak is None else peak.centre)
        for n, peak in zip(sizes, compared, strict=True)
    ]
    return replace(as_ratios(found) if groups.log10 else found, summaries=summaries)


@np.errstate(all="ignore")
def _influence(groups: ComparedGroups, group: int, peak: Peak) -> Units:
    """Each subject's influence on a peak's position, as a vector of length 1.

    The dot product of two groups' influences estimates the correlation of their peaks. Rows
    beside a peak draw it their way, and distant rows do not move it.
    """
    rows, centre = groups.rows[group], groups.samples[0].to_position(peak.centre)
    offsets = shorter_way_round(groups.samples[0].to_position(rows.values) - centre, groups.period)
    # The kernel's bandwidth takes in the nearer half of the peak's rows.
    offsets = offsets / Units(np.abs(offsets), rows.design).quantile(peak.share / 2)
    scores = np.nan_to_num(offsets * np.exp(-(offsets**2) / 2))
    totals = rows.totals(scores - np.average(scores, weights=rows.weights))
    return Units(np.nan_to_num(totals / np.linalg.norm(totals)), Design(), rows.membership[0])


def _corresponding_peaks(
    firsts: list[Peak], seconds: list[Peak], sample: Sample
) -> tuple[Peak, Peak] | None:
    """Of two groups' candidates for the main peak, the two to compare, on the scale of `sample`.

    Like is compared with like, so that a mere swap of which peak is higher is no difference.
    """
    if len(firsts) == len(seconds) and sample.period is None:
        in_order = zip(firsts, seconds, strict=True)
        return max(in_order, key=lambda two: two[0].share + two[1].share, default=None)

    def distance(two: tuple[Peak, Peak]) -> float:
        centres = sample.to_position([peak.centre for peak in two])
        return abs(shorter_way_round(np.diff(centres), sample.period)[0])

    return min(product(firsts, seconds), key=distance, default=None)


def main_peaks(result: Result) -> list[Peak]:
    """The highest clear peak, and any whose share is not clearly below the largest, by value."""
    usable = [
        each
        for each in result.modes
        if each in clear_peaks(result) and (each.centre > 0 or not result.log10)
    ]
    if not usable:
        return []
    largest_share, rows = max(peak.share for peak in usable), result.sample.effective_n or np.inf
    rivals = [
        each
        for each in usable
        if largest_share - each.share <= Z95 * np.sqrt((largest_share + each.share) / rows)
    ]
    return sorted({usable[0], *rivals}, key=lambda peak: peak.centre)


def _peak_estimate(groups: ComparedGroups, group: int, peak: Peak) -> ConfidenceCurve:
    """A peak's centre, with its 95% interval rescaled to every confidence level."""
    result, subjects = groups.results[group], groups.rows[group].unit_count
    sample, rows = result.sample, result.sample.effective_n or np.nan
    centre = float(sample.to_position(peak.centre))
    if peak.interval is None or not rows >= FEWEST_FOR_A_PEAK or subjects < 2:
        return ConfidenceCurve.without_limits(centre)
    half_widths = (sample.to_position(peak.interval) - centre) * [-1, 1]
    if sample.period is not None:
        half_widths = np.minimum(half_widths % sample.period, sample.period / 2)
    scores = student_scores(subjects - 1) if groups.is_clustered else SCORES
    below, above = np.outer(half_widths.clip(0), scores / scores[AT_95])
    if result.discrete or peak.kind == "spike":
        rivals = _limits_from_counts(sample, peak, rows)
        below, above = np.maximum(below, rivals[0]), np.maximum(above, rivals[1])
    return ConfidenceCurve(centre, below, above, rows)


def _limits_from_counts(sample: Sample, peak: Peak, rows: float) -> tuple[Floats, Floats]:
    """Confidence limits for the most frequent level, as distances below and above it.

    At each normal score they reach every level whose count is not significantly lower. The peak's
    own interval cannot serve, since on a few levels it may have no width.
    """
    values, amounts = sample.distinct
    amounts = amounts * (rows / sample.n)
    gaps = shorter_way_round(
        sample.to_position(values) - sample.to_position(peak.centre), sample.period
    )
    top = amounts[np.abs(gaps).argmin()]
    inside = ((values >= peak.low) & (values <= peak.high)) | (peak.low > peak.high)
    shortfall = (top - amounts[inside]) / np.sqrt(top + amounts[inside])
    order = np.argsort(shortfall)
    gaps = np.append(0, gaps[inside][order])
    reached = shortfall[order].searchsorted(SCORES, "right")
    return -np.minimum.accumulate(gaps)[reached], np.maximum.accumulate(gaps)[reached]


def _refusal(groups: ComparedGroups) -> str:
    if groups.is_censored:
        return "A limit may cut a peak off, so peaks are not compared; compare ranks."
    return "Yes-or-no values have no peak; compare shares." if groups.is_binary else ""


def _noun(groups: ComparedGroups) -> str:
    several = groups.tracked or any(len(clear_peaks(result)) > 1 for result in groups.results)
    return "main peak" if several else "peak"


PEAK = Statistic(
    name="peak",
    tip="Does the commonest value lie higher in one group?",
    test=_peak_contrasts,
    refusal=_refusal,
    noun=_noun,
    subject_number=lambda _: "",
    falls_on_levels=True,
)
