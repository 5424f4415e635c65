"""Percentiles and shares with their intervals, which assume no shape and honour the design."""

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats
from nbfreq_desktop.engine.intervals import LEVEL, Estimate, freedom_discount
from nbfreq_desktop.engine.sample.checks import as_floats
from nbfreq_desktop.engine.sample.sample import Sample

#: CLSI EP28 asks for this many reference values, and for intervals of this level on the limits.
REFERENCE_ROWS, REFERENCE_LEVEL = 120, 0.9
#: Greenwood's variance is too small with fewer rows beyond a value. The size is then no more than
#: Peto's: the rows that would still have been measured there.
_FEW_AT_RISK = 10
_REFERENCE_SHARES = np.array([0.025, 0.975])


def quantiles(sample: Sample, shares: ArrayLike) -> Floats:
    """The quantiles of all rows: Kaplan–Meier's if some are censored; ±inf beyond a limit."""
    shares = np.asarray(shares, float)
    if sample.censored:
        return sample.distribution.quantile(shares)
    return np.where(
        shares == 1, sample.max, np.where(shares == 0, sample.min, sample.quantile(shares))
    )


def is_in_classes(sample: Sample) -> bool:
    """Whether each row is a class, whose rows are then taken to be spread evenly over it."""
    return sample.by_class and not sample.censored


def ogive(sample: Sample) -> tuple[Floats, Floats]:
    """The ends of the classes, and the share below each."""
    values, amounts = sample.distinct
    ends = np.column_stack(sample.rounding.cells(values))
    through = amounts.cumsum() / amounts.sum()
    return ends.ravel(), np.column_stack((np.append(0, through[:-1]), through)).ravel()


def _in_classes(sample: Sample, shares: Floats) -> Floats:
    ends, below = ogive(sample)
    if sample.log10 and ends[0] > 0:
        return np.exp(np.interp(shares, below, np.log(ends)))
    return np.interp(shares, below, ends)


def _point_estimates(sample: Sample, shares: Floats) -> list[float]:
    return (_in_classes if is_in_classes(sample) else quantiles)(sample, shares).tolist()


def _binomial_size(sample: Sample, value: float, level: float) -> float:
    """How many independent rows would give as exact a share at or below `value`.

    It is lowered for the degrees of freedom of its variance.
    """
    design, rows = sample.design, sample.n + sample.censored
    most: float = rows
    if sample.censored:
        value = float(np.clip(value, *sample.distribution.known_range))
        share, scores = sample.distribution.share_below(value), sample.distribution.influence(value)
        if min(np.sum(sample.recorded < value), np.sum(sample.recorded > value)) < _FEW_AT_RISK:
            most = max(rows * float(sample.distribution.measured_chance(value)), 1)
    elif design.weighting == "weights" or design.is_clustered or design.is_series:
        share = sample.share_below(value, "right")
        scores = np.where(np.isfinite(sample.values), sample.values <= value, np.nan)
    else:
        return rows
    variance, freedom = design.variance_of_mean(scores)
    if not (1e-9 < share < 1 - 1e-9 and variance > 0):
        return min((sample.effective_n or 0) * rows / sample.n, most)
    discount = freedom_discount(rows, freedom, level)
    return float(np.clip(share * (1 - share) / variance * discount, 1, most))


def _with_interval(sample: Sample, share: float, value: float, level: float) -> Estimate:
    from scipy.stats import binom

    if sample.effective_n is None:
        return Estimate(value, np.nan, np.nan)
    size = round(_binomial_size(sample, value, level))
    ranks = np.add(binom.interval(level, size, share), (0, 1))
    shares = ((ranks - 0.5) / size).clip(0, 1)
    if sample.censored:
        ends = sample.distribution.quantile(shares)
    elif is_in_classes(sample):
        ends = _in_classes(sample, shares)
    else:
        ends = sample.plain.at_rank(shares * sample.plain.total)
    low, high = np.where([ranks[0] < 1, ranks[1] > size], [-np.inf, np.inf], ends)
    return Estimate(value, min(float(low), value), max(float(high), value))


def _check_on_a_line(sample: Sample) -> None:
    if sample.period is not None:
        raise AnalysisError(
            "Values that go round have no percentiles; analyse them on a straight scale for those."
        )


def percentiles(sample: Sample, percents: ArrayLike, level: float = LEVEL) -> list[Estimate]:
    """Each percentile, with an interval between two order statistics.

    A number is -inf or inf where it lies beyond a limit, and so is the end of an interval that the
    rows are too few to bound. Weights, subjects, time and censoring widen the interval through the
    effective size, as in Woodruff's (1952) method.
    """
    _check_on_a_line(sample)
    shares = as_floats(np.atleast_1d(percents), "percents") / 100
    if not ((shares >= 0) & (shares <= 1)).all():
        raise AnalysisError("A percentile must be from 0 to 100.")
    found = zip(shares.tolist(), _point_estimates(sample, shares), strict=True)
    return [_with_interval(sample, share, value, level) for share, value in found]


def reference_limits(sample: Sample) -> list[Estimate]:
    """The limits of the central 95% with 90% intervals, by the rank method of CLSI EP28-A3c."""
    _check_on_a_line(sample)
    shares = _REFERENCE_SHARES
    if not (sample.censored or sample.plain.weighted):
        # The standard takes the value at rank p·(n + 1), where NumPy takes 1 + p·(n − 1).
        shares = ((shares * (sample.n + 1) - 1) / (sample.n - 1)).clip(0, 1)
    found = zip(_REFERENCE_SHARES.tolist(), _point_estimates(sample, shares), strict=True)
    return [_with_interval(sample, share, value, REFERENCE_LEVEL) for share, value in found]


def share_above(sample: Sample, threshold: float, level: float = LEVEL) -> Estimate:
    """The share above a value, with Clopper and Pearson's interval at the effective size.

    It is NaN where the threshold lies beyond a limit.
    """
    from scipy.special import betaincinv

    _check_on_a_line(sample)
    share = 1 - float(sample.share_of_all_below(threshold, "right"))
    if is_in_classes(sample):
        ends, below = ogive(sample)
        by_ratio = sample.log10 and min(ends[0], threshold) > 0
        at, ends = (np.log(threshold), np.log(ends)) if by_ratio else (threshold, ends)
        share = 1 - float(np.interp(at, ends, below))
    if sample.effective_n is None or np.isnan(share):
        return Estimate(share, np.nan, np.nan)
    size, tail = _binomial_size(sample, threshold, level), (1 - level) / 2
    above, others = share * size, (1 - share) * size
    low = betaincinv(above, others + 1, tail) if above > 0 else 0
    high = betaincinv(above + 1, others, 1 - tail) if others > 0 else 1
    return Estimate(share, float(low), float(high))
