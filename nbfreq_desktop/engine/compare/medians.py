"""Medians: by their confidence limits, by the sign test, or as one for each subject."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats, Progress
from nbfreq_desktop.engine.compare.contrasts import (
    Contrasts,
    Outcome,
    PairResult,
    Summary,
    as_ratios,
)
from nbfreq_desktop.engine.compare.estimates import (
    AT_95,
    FEWEST_ROWS,
    SCORES,
    ConfidenceCurve,
    combine_limits,
    student_scores,
)
from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.compare.scores import score_contrasts, t_test
from nbfreq_desktop.engine.compare.statistic import Statistic
from nbfreq_desktop.engine.compare.units import Units, changes
from nbfreq_desktop.engine.intervals import ALPHA, Estimate
from nbfreq_desktop.engine.sample.sample import Sample

SIGN_TEST = "sign test"


def _rank_offsets(units: Units) -> tuple[Floats, float]:
    """How far from the median, as a share, each confidence limit lies; and the effective size.

    With weights or time this is Woodruff's (1952) interval.
    """
    if units.design.weighting == "amounts":
        return SCORES * np.nan, np.nan
    rows, scores = float(units.n), SCORES
    if units.design.weighting == "weights" or units.design.times is not None:
        signs = units.scored(np.sign(units.values - units.quantile(0.5)))
        rows, scores = signs.mean.freedom + 1, student_scores(signs.mean.freedom)
        if signs.mean.error > 0:
            rows = (signs.sd / signs.mean.error) ** 2
    if not rows >= FEWEST_ROWS:
        return SCORES * np.nan, rows
    return scores * np.sqrt(rows) / 2 / (rows - 1), rows


@np.errstate(invalid="ignore")
def median_estimate(
    units: Units, to_position: Callable[[ArrayLike], Floats] = np.asarray
) -> ConfidenceCurve:
    """The median with limits from order statistics, on the scale that `to_position` gives."""
    centre, (offsets, rows) = float(to_position(units.quantile(0.5))), _rank_offsets(units)
    if not np.isfinite(centre):
        return ConfidenceCurve.without_limits()
    if np.isnan(offsets).any():
        return ConfidenceCurve.without_limits(centre)
    limits = to_position(units.quantile(0.5 + np.outer([-1, 1], offsets.clip(max=0.5))))
    # Limits beyond the extreme rows are extrapolated linearly.
    below, above = np.abs(limits - centre) * np.maximum(2 * offsets, 1)
    return ConfidenceCurve(centre, below, above, rows)


def _censored_estimate(sample: Sample) -> ConfidenceCurve:
    """The Kaplan–Meier median. A confidence limit that lies beyond a limit is infinitely far."""
    curve = sample.distribution
    if not np.isfinite(median := float(curve.quantile(0.5))) or (sample.log10 and not median):
        return ConfidenceCurve.without_limits()
    centre = float(sample.to_position(median))
    variance, freedom = sample.design.variance_of_mean(curve.influence(median))
    if not variance > 0 or (rows := 0.25 / variance) < FEWEST_ROWS:
        return ConfidenceCurve.without_limits(centre)
    shares = 0.5 + np.outer([-1, 1], student_scores(freedom) * np.sqrt(variance))
    limits = curve.quantile(shares.clip(0, 1))
    known = np.isfinite(limits) & (np.abs(shares - 0.5) <= 0.5)
    distances = np.abs(sample.to_position(np.where(known, limits, median)) - centre)
    below, above = np.where(known, distances, np.inf)
    return ConfidenceCurve(centre, below, above, rows)


def _sign_test(first: Units, second: Units) -> PairResult:
    """The median change, and the test of rises against falls. Ties bear on neither side."""
    from scipy.special import bdtr, bdtrik

    change = changes(first, second)
    first_median, second_median, centre = (float(u.quantile(0.5)) for u in (first, second, change))
    signs = change.scored(np.sign(change.values))
    # The share that rose, less the share that fell, tells the direction where most are tied.
    balance, test = t_test(SIGN_TEST, signs.mean, size=1)
    estimate = median_estimate(change)
    low, high = centre - estimate.below[AT_95], centre + estimate.above[AT_95]
    if np.isnan(low):
        return PairResult(first_median, second_median, Estimate(centre))
    if change.is_plain:
        rises, falls = (int(np.count_nonzero(signs.values == sign)) for sign in (1, -1))
        test = Outcome(SIGN_TEST, min(1.0, float(2 * bdtr(min(rises, falls), rises + falls, 0.5))))
        outside = int(bdtrik(ALPHA / 2, change.n, 0.5))
        low, high = np.sort(change.values)[[outside, -1 - outside]]
    elif np.isnan(test.p):  # all changed one way, or none did
        test = Outcome(SIGN_TEST, min(1.0, 2 * 0.5**estimate.size) if balance.value else 1.0)
    interval = Estimate(centre, float(low), float(high))
    return PairResult(first_median, second_median, interval, test, balance)


def median_summaries(groups: ComparedGroups) -> list[Summary]:
    """Each group's median and quartiles: of its subjects' means, or by Kaplan–Meier."""
    shares = np.array([0.5, 0.25, 0.75])
    by_ratio = groups.log10 and groups.is_clustered and not groups.has_zeros
    values = groups.positions if by_ratio else [rows.values for rows in groups.rows]
    summaries = []
    for sample, units in zip(groups.samples, groups.complete(groups.units(values)), strict=True):
        quantiles = 10 ** units.quantile(shares) if by_ratio else units.quantile(shares)
        if groups.is_censored:
            quantiles = sample.distribution.quantile(shares)
        median, low, high = quantiles.tolist()
        summaries.append(Summary(units.n, median, quartiles=(low, high)))
    return summaries


def of_subject_quantiles(
    groups: ComparedGroups, progress: Progress | None, share: float = 0.5
) -> Contrasts:
    """t-tests on each subject's median, or other quantile. A group with a zero has no ratio."""
    units = []
    for rows in groups.rows:
        numbers = groups.to_position(rows.quantiles(share))
        known = numbers if np.isfinite(numbers).all() else np.full(len(numbers), np.nan)
        units.append(rows.units_of(known, repeated=True))
    found = score_contrasts(groups, units, progress)
    return as_ratios(found) if groups.log10 else found


def _of_rows(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    units = groups.units([rows.values for rows in groups.rows])
    estimates = [
        _censored_estimate(sample)
        if groups.is_censored
        else median_estimate(own, groups.to_position)
        for sample, own in zip(groups.samples, units, strict=True)
    ]
    combined = combine_limits(*groups.by_pair(estimates), np.zeros(len(groups.paired)), None)
    pairs = [
        pair._replace(first_n=first.n, second_n=second.n)
        for pair, first, second in zip(combined, *groups.by_pair(units), strict=True)
    ]
    # A change from or to a limit is not known, so such pairs are taken as independent.
    if groups.paired.any() and not groups.is_censored:
        within = groups.test_pairs(
            groups.units(groups.positions),
            lambda first, second, paired: _sign_test(first, second) if paired else PairResult(),
            progress,
        )
        for index in np.flatnonzero(groups.paired):
            pairs[index] = within[index]
    found = Contrasts.of(pairs, [])
    return replace(as_ratios(found) if groups.log10 else found, summaries=median_summaries(groups))


def _median_contrasts(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    of_subjects = groups.is_clustered and not groups.is_censored
    return (of_subject_quantiles if of_subjects else _of_rows)(groups, progress)


def _refusal(groups: ComparedGroups) -> str:
    if groups.period is not None:
        return "Values that go round have no median."
    return "Yes-or-no values have no useful median; compare shares." if groups.is_binary else ""


MEDIAN = Statistic(
    name="median",
    tip="Is the middle value higher in one group?",
    test=_median_contrasts,
    refusal=_refusal,
    noun=lambda _: "median",
    subject_number=lambda groups: "" if groups.is_censored else "median",
    falls_on_levels=True,
)
