"""The mean, SD and their kin, with intervals that honour the design; and a test of normality."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.intervals import ALPHA, Estimate, t_critical
from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.engine.sample.sample import Sample

#: Royston's p for the Shapiro–Wilk test holds up to this many rows.
SHAPIRO_ROWS = 5000
#: The jackknife takes out at least this share, so that the change is not lost to rounding.
_LEAST_LEFT_OUT = 1e-6


@dataclass(frozen=True)
class Moments:
    """Each with its 95% interval; None where it is undefined.

    Attributes
    ----------
    mean, sd
        The SD has n − 1 in its divisor.
    geometric_mean, cv
        The geometric mean needs positive values, and the coefficient of variation no negative one.
    skewness
        The adjusted Fisher–Pearson coefficient G1, as SAS, SPSS and Excel give it. It has no
        interval, since for skewed data the usual ones miss far too often.
    """

    mean: Estimate | None = None
    geometric_mean: Estimate | None = None
    sd: Estimate | None = None
    cv: Estimate | None = None
    skewness: float | None = None


def _estimate(
    design: Design, value: float, scores: Floats, back: Callable[[Floats], Floats] = np.asarray
) -> Estimate:
    """A value with Student's interval from its influence `scores`, all then put through `back`."""
    variance, freedom = design.variance_of_mean(scores)
    reach = t_critical(freedom) * np.sqrt(variance)
    if design.weighting == "amounts":
        reach = np.nan
    return Estimate(*back(np.array([value, value - reach, value + reach])).tolist())


def _least_sd_factors(design: Design, z: Floats) -> tuple[float, float]:
    """The χ² interval of an SD of 1, from as many normal rows as dependent ones are worth.

    A short stretch of slow drift cannot show how far it would wander, so its jackknife is too sure.
    """
    if not (design.is_series or design.is_clustered):
        return 1.0, 1.0
    from scipy.special import chdtri

    counted = design.amounts if design.weighting == "counts" else None
    rows = len(z) if counted is None else counted.sum()
    freedom = max(rows / design.design_effect(z) - 1, 1)
    low, high = np.sqrt(freedom / chdtri(freedom, [ALPHA / 2, 1 - ALPHA / 2]))
    return float(low), float(high)


_cache: WeakKeyDictionary[Sample, Moments] = WeakKeyDictionary()


def moments(sample: Sample) -> Moments:
    """The moments of a sample on a line. It has none if any value lies beyond a limit.

    The intervals of the SD and the CV are by the jackknife on the log scale, so they do not
    assume a normal shape. With subjects or time they are at least as wide as a normal one's.
    """
    if sample.censored or sample.period is not None:
        return Moments()
    return _cache.get(sample) or _cache.setdefault(sample, _find_moments(sample))


@np.errstate(all="ignore")
def _find_moments(sample: Sample) -> Moments:
    design, values = sample.design, sample.values
    if not (used := np.isfinite(values)).all():
        design, values = design.take(used), values[used]
    mean, sd, amounts = sample.mean, sample.std, design.amounts
    geometric = None
    if sample.min > 0:
        logs = np.log(values)
        geometric = _estimate(design, float(np.average(logs, weights=amounts)), logs, np.exp)
    if not 0 < sd < np.inf:
        return Moments(Estimate(mean, np.nan, np.nan), geometric)

    z = (values - mean) / sd
    squares = z * z
    left_out = (
        1 / sample.n if amounts is None or not sample.plain.weighted else amounts / amounts.sum()
    )
    left_out = np.maximum(left_out, _LEAST_LEFT_OUT)
    first, second = (
        (np.average(power, weights=amounts) - left_out * power) / (1 - left_out)
        for power in (z, squares)
    )
    variances = (second - first**2).clip(np.finfo(float).eps)
    # A row's influence is the change that leaving it out makes, over its share.
    to_influence = 1 - 1 / left_out
    log_sds = np.log(variances) / 2
    down, up = _least_sd_factors(design, z)

    def jackknifed(value: float, logs_without_each: Floats) -> Estimate:
        centred = logs_without_each - np.average(logs_without_each, weights=amounts)
        found = _estimate(design, np.log(value), centred * to_influence, np.exp)
        return Estimate(value, min(found.low, value * down), max(found.high, value * up))

    cv = None
    if sample.min >= 0:
        cv = jackknifed(sd / mean, log_sds - np.log1p(first * sd / mean))
    skewness, size = None, sample.weighted_n
    if size is None or size > 2:
        adjustment = 1 if size is None else np.sqrt(size * (size - 1)) / (size - 2)
        second, third = (np.average(power, weights=amounts) for power in (squares, squares * z))
        skewness = float(adjustment * third / second**1.5)
    return Moments(
        _estimate(design, 0, z, lambda ends: mean + sd * ends),
        geometric,
        jackknifed(sd, log_sds),
        cv,
        skewness,
    )


class Normality(NamedTuple):
    """Shapiro and Wilk's statistic W, and its p-value."""

    w: float
    p: float


def shapiro_wilk(sample: Sample, of_logs: bool = False) -> Normality | None:
    """The test of normality, or of lognormality; None where it does not hold.

    It needs independent, measured rows of equal weight that vary, and at most `SHAPIRO_ROWS`.
    """
    from scipy.stats import shapiro

    design = sample.design
    is_plain = not (sample.censored or sample.by_class or sample.plain.weighted or sample.period)
    if not is_plain or design.is_clustered or design.is_series or sample.n > SHAPIRO_ROWS:
        return None
    if not 0 < sample.std < np.inf or (of_logs and sample.min <= 0):
        return None
    values = sample.sorted.repeat(sample.plain.amounts)
    found = shapiro(np.log(values / sample.min) if of_logs else (values - sample.mean) / sample.std)
    return Normality(float(found.statistic), float(found.pvalue))
