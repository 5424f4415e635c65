"""Differences between the peaks of groups.

The two peaks' intervals are combined as Zou and Donner (2008) describe. The rest is our own, and
was tuned on simulated data: Student's t for few rows, the allowance for the smoothing bias of a
skewed peak, the correlation that two fits are taken to share, and the floor under p.
"""

from itertools import product

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.compare.contrasts import Contrasts, combine_limits
from nbfreq_desktop.engine.compare.estimates import (
    FEWEST_ROWS,
    SCORES,
    Z95,
    Estimate,
    effective_size,
    wrapped,
)
from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.peak_rows import Peak
from nbfreq_desktop.engine.result import Result
from nbfreq_desktop.engine.sample.sample import Sample

#: Few rows may bunch by chance and give a peak too narrow an interval, so its limits follow
#: Student's t. Without that, 2% of pairs of 12 normal values had p < 0.005.
_ROWS_PER_FREEDOM = 3
#: Smoothing moves a skewed peak towards its long tail. For two-piece normals and triangles the
#: bias is at most _BIAS_FACTOR × n^_BIAS_EXPONENT × the third L-moment.
_BIAS_FACTOR, _BIAS_EXPONENT = 17.0, -0.2
#: The standard error of the third L-moment is about this many times the second one over √n.
_SKEW_NOISE = 0.45
#: The ranks, rescaled to run from −1 to 1, over which the L-moments are averaged.
_RANKS = np.linspace(-0.975, 0.975, 40)
#: Part of a peak's interval is uncertainty about the form of the curve, which two fits largely
#: share. Taken as independent, 95% intervals for a difference missed the truth in only about 1% of
#: samples, so two peaks are taken to have this correlation.
_SHARED_FIT_CORRELATION = 0.35
#: A fitted peak has noise of its own, which no pairing takes away.
_MOST_CORRELATION = 0.75


def peak_contrasts(groups: ComparedGroups) -> Contrasts:
    """The difference between the main peaks of each pair of groups."""
    if groups.tracked is None:
        candidates = [main_peaks(result) for result in groups.results]
    else:
        candidates = [[peak] if peak else [] for peak in groups.tracked]
    estimates: dict[tuple[int, Peak], Estimate] = {}
    influences: dict[tuple[int, Peak], Floats] = {}
    sides, correlation = [], np.zeros(len(groups.pair_indices))
    for index, (first, second) in enumerate(groups.pair_indices):
        peaks = _corresponding_peaks(candidates[first], candidates[second], groups.samples[0])
        if peaks is None:
            sides.append([Estimate.without_limits()] * 2)
            continue
        keys = [(first, peaks[0]), (second, peaks[1])]
        for group, peak in set(keys) - estimates.keys():
            estimates[group, peak] = peak_estimate(groups.results[group], peak)
            if groups.matching is not None:
                influences[group, peak] = groups.matching.influence(group, peak)
        sides.append([estimates[key] for key in keys])
        if all(peak.kind == "peak" and not groups.results[group].discrete for group, peak in keys):
            by_subjects = influences[keys[0]] @ influences[keys[1]] if groups.paired[index] else 0
            correlation[index] = np.clip(
                _SHARED_FIT_CORRELATION + by_subjects, -1, _MOST_CORRELATION
            )
    firsts, seconds = zip(*sides, strict=True)
    contrasts = combine_limits(firsts, seconds, correlation, groups.period)
    return contrasts.with_p_at_least(groups.smallest_possible_p)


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
        return abs(wrapped(np.diff(centres), sample.period)[0])

    return min(product(firsts, seconds), key=distance, default=None)


def main_peaks(result: Result) -> list[Peak]:
    """The highest peak, and any whose share is not clearly below the largest, sorted by value."""
    usable = [
        each
        for each in result.modes
        if each.kind != "flat" and (each.centre > 0 or not result.log10)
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


def peak_estimate(result: Result, peak: Peak) -> Estimate:
    """A peak's centre, with its 95% interval rescaled to every confidence level."""
    from scipy.special import ndtr, stdtrit

    sample = result.sample
    centre = float(sample.to_position(peak.centre))
    if peak.interval is None or not effective_size(sample) >= FEWEST_ROWS:
        return Estimate.without_limits(centre)
    half_widths = (sample.to_position(peak.interval) - centre) * [-1, 1]
    if sample.period is not None:
        half_widths = np.minimum(half_widths % sample.period, sample.period / 2)
    freedom = max(peak.share * effective_size(sample) / _ROWS_PER_FREEDOM, 2)
    scores = -stdtrit(freedom, ndtr(-SCORES))
    below, above = np.outer(half_widths.clip(0), scores / Z95)
    if result.discrete or peak.kind == "spike":
        rivals = _limits_from_counts(sample, peak)
        below, above = np.maximum(below, rivals[0]), np.maximum(above, rivals[1])
    elif peak.kind == "peak":
        return Estimate(centre, below, above, *_smoothing_bias(sample, peak))
    return Estimate(centre, below, above)


def _smoothing_bias(sample: Sample, peak: Peak) -> tuple[float, float]:
    """How far smoothing may have moved a skewed peak, and the standard error of that."""
    inside = sample.scaled.between(*sample.to_position([peak.low, peak.high]))
    if not len(inside.x):  # it crosses the end of a circle
        return 0.0, 0.0
    values, rows = inside.quantile(0.5 + _RANKS / 2), peak.share * effective_size(sample)
    offsets = values - values.mean()
    spread, skew = np.mean(offsets * _RANKS), np.mean(offsets * (3 * _RANKS**2 - 1) / 2)
    share = _BIAS_FACTOR * rows**_BIAS_EXPONENT
    return share * skew, share * _SKEW_NOISE * spread / np.sqrt(rows)


def _limits_from_counts(sample: Sample, peak: Peak) -> tuple[Floats, Floats]:
    """Confidence limits for the most frequent level, as distances below and above it.

    At each normal score they reach every level whose count is not significantly lower. The peak's
    own interval cannot serve, since on a few levels it may have no width.
    """
    values, amounts = sample.distinct
    amounts = amounts * (effective_size(sample) / sample.n)
    gaps = wrapped(sample.to_position(values) - sample.to_position(peak.centre), sample.period)
    top = amounts[np.abs(gaps).argmin()]
    inside = ((values >= peak.low) & (values <= peak.high)) | (peak.low > peak.high)
    shortfall = (top - amounts[inside]) / np.sqrt(top + amounts[inside])
    order = np.argsort(shortfall)
    gaps = np.append(0, gaps[inside][order])
    reached = shortfall[order].searchsorted(SCORES, "right")
    return -np.minimum.accumulate(gaps)[reached], np.maximum.accumulate(gaps)[reached]
