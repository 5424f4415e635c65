"""One group's estimates on the working scale, with their confidence limits or errors."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.sample.sample import Sample

Z95 = 1.959963984540054
#: The normal scores at which confidence limits are kept. The last gives p ≈ 1e-88.
SCORES = np.sort(np.r_[np.arange(0, 6, 0.25), Z95, 6, 7, 8, 10, 12, 14, 17, 20])
AT_95 = int(SCORES.searchsorted(Z95))
#: With fewer, even the lowest and highest value are no 95% interval for the median.
FEWEST_ROWS = 6


@dataclass(frozen=True, eq=False)
class Estimate:
    """An estimate, and its distances `below` and `above` to the limits at each of `SCORES`."""

    centre: float
    below: Floats
    above: Floats
    #: How far smoothing may have moved it towards a long tail, and the standard error of that.
    bias: float = 0.0
    bias_error: float = 0.0

    @classmethod
    def without_limits(cls, centre: float = np.nan) -> "Estimate":
        unknown = np.full(len(SCORES), np.nan)
        return cls(centre, unknown, unknown)


@dataclass(frozen=True)
class Mean:
    """A mean, its standard error, and the degrees of freedom of that error."""

    centre: float
    error: float
    freedom: float


def effective_size(sample: Sample) -> float:
    """The effective sample size; NaN for amounts, which have none."""
    return sample.effective_n or np.nan


def row_weights(sample: Sample) -> Floats:
    """Each input row's count, or its weight as a share; 0 for a row that is not used."""
    if sample.weighting is None:
        return np.isfinite(sample.values).astype(float)
    amounts = sample.in_row_order(sample.scaled.amounts).astype(float)
    return amounts if sample.weighting == "counts" else amounts / amounts.sum()


def wrapped(gaps: Floats, period: float | None) -> Floats:
    """Differences taken the shorter way round the circle, if the values have a `period`."""
    return gaps if period is None else (gaps + period / 2) % period - period / 2


def median_estimate(sample: Sample) -> Estimate:
    """The median, with limits from order statistics, which hold under ties. NaN on a circle."""
    if sample.period is not None or (sample.log10 and sample.median == 0):
        return Estimate.without_limits()
    centre, rows = float(sample.to_position(sample.median)), effective_size(sample)
    if not rows >= FEWEST_ROWS:
        return Estimate.without_limits(centre)
    rank_offsets = SCORES * np.sqrt(rows) / 2 / (rows - 1)
    limits = sample.to_position(
        sample.quantile(0.5 + np.outer([-1, 1], rank_offsets.clip(max=0.5)))
    )
    # Limits beyond the extreme rows are extrapolated linearly.
    below, above = np.abs(limits - centre) * np.maximum(2 * rank_offsets, 1)
    return Estimate(centre, below, above)


def mean_estimate(sample: Sample, geometric: bool) -> Mean:
    """The arithmetic, geometric or circular mean, on the working scale."""
    rows = effective_size(sample)
    if geometric:
        centre, spread = sample.scaled.moments(sample.effective_n)
    elif sample.log10:
        if sample.mean == 0:
            return Mean(np.nan, np.nan, np.nan)
        centre, spread = np.log10(sample.mean), sample.std / sample.mean / np.log(10)
    elif sample.period is not None:
        radians_per_unit = 2 * np.pi / sample.period
        angles, amounts = radians_per_unit * (sample.sorted - sample.mean), sample.plain.amounts
        resultant_length = max(np.average(np.cos(angles), weights=amounts), np.finfo(float).eps)
        sideways = np.sqrt(np.average(np.sin(angles) ** 2, weights=amounts))
        centre, spread = sample.mean, sideways / resultant_length / radians_per_unit
    else:
        centre, spread = sample.mean, sample.std
    # Weights that rest on one row leave nothing to estimate the variance from.
    return Mean(centre, spread / np.sqrt(rows) if rows >= 2 else np.nan, rows - 1)
