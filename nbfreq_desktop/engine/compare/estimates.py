"""One group's peak, median and mean on the working scale, and how far off each may be."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.peak_rows import Peak
from nbfreq_desktop.engine.result import Result
from nbfreq_desktop.engine.sample.sample import Sample

Statistic = Literal["peak", "median", "mean"]
STATISTICS: tuple[Statistic, ...] = get_args(Statistic)

Z95 = 1.959963984540054
#: The normal scores at which confidence limits are kept. The last gives p ≈ 1e-88.
SCORES = np.sort(np.r_[np.arange(0, 6, 0.25), Z95, 6, 7, 8, 10, 12, 14, 17, 20])
AT_95 = int(SCORES.searchsorted(Z95))
#: With fewer, even the lowest and highest value are no 95% interval for the median.
FEWEST_ROWS = 6
#: Few rows may bunch by chance and give a peak too narrow an interval, so its limits follow
#: Student's t. Without that, 2% of pairs of 12 normal values had p < 0.005.
_ROWS_PER_FREEDOM = 3
#: A smooth curve puts a lopsided peak too far towards its long tail: for two-piece normals and
#: triangles, by up to this factor times this power of the rows, times its third L-moment.
_LEAN, _LEAN_FALLS = 17.0, -0.2
#: The standard error of that moment is about this many times the second one over √n.
_SKEW_NOISE = 0.45
_RANKS = np.linspace(-0.975, 0.975, 40)


@dataclass(frozen=True, eq=False)
class Estimate:
    """`below` and `above` are the distances to the confidence limits at each of `SCORES`."""

    centre: float
    below: Floats
    above: Floats
    #: How far smoothing may have drawn it towards a long tail, and the standard error of that.
    lean: float = 0.0
    lean_error: float = 0.0

    @classmethod
    def without_limits(cls, centre: float = np.nan) -> "Estimate":
        unknown = np.full(len(SCORES), np.nan)
        return cls(centre, unknown, unknown)


@dataclass(frozen=True)
class Mean:
    centre: float
    error: float
    freedom: float


def evidence_of(sample: Sample) -> float:
    return sample.effective_n or np.nan


def row_weights(sample: Sample) -> Floats:
    """Each input row's count, or its weight as a share; 0 for a row that is not used."""
    if sample.weighting is None:
        return np.isfinite(sample.values).astype(float)
    amounts = sample.in_row_order(sample.scaled.amounts).astype(float)
    return amounts if sample.weighting == "counts" else amounts / amounts.sum()


def wrapped(gaps: Floats, period: float | None) -> Floats:
    """The shorter way round, where values go round."""
    return gaps if period is None else (gaps + period / 2) % period - period / 2


def main_peaks(result: Result) -> list[Peak]:
    """Those that may be the main one, ascending: the highest, and any not clearly the smaller."""
    usable = [m for m in result.modes if m.kind != "flat" and (m.centre > 0 or not result.log10)]
    if not usable:
        return []
    most, rows = max(mode.share for mode in usable), result.sample.effective_n or np.inf
    rivals = [m for m in usable if most - m.share <= Z95 * np.sqrt((most + m.share) / rows)]
    return sorted({usable[0], *rivals}, key=lambda mode: mode.centre)


def peak_estimate(result: Result, mode: Peak) -> Estimate:
    from scipy.special import ndtr, stdtrit

    sample = result.sample
    centre = float(sample.to_position(mode.centre))
    if mode.interval is None or not evidence_of(sample) >= FEWEST_ROWS:
        return Estimate.without_limits(centre)
    reach = (sample.to_position(mode.interval) - centre) * [-1, 1]
    if sample.period is not None:
        reach = np.minimum(reach % sample.period, sample.period / 2)
    freedom = max(mode.share * evidence_of(sample) / _ROWS_PER_FREEDOM, 2)
    scores = -stdtrit(freedom, ndtr(-SCORES))
    below, above = np.outer(reach.clip(0), scores / Z95)
    if result.discrete or mode.kind == "spike":
        rivals = _rival_levels(sample, mode)
        below, above = np.maximum(below, rivals[0]), np.maximum(above, rivals[1])
    elif mode.kind == "peak":
        return Estimate(centre, below, above, *_lean(sample, mode))
    return Estimate(centre, below, above)


def _lean(sample: Sample, mode: Peak) -> tuple[float, float]:
    own = sample.scaled.between(*sample.to_position([mode.low, mode.high]))
    if not len(own.x):  # it crosses the end of a circle
        return 0.0, 0.0
    values, rows = own.quantile(0.5 + _RANKS / 2), mode.share * evidence_of(sample)
    offsets = values - values.mean()
    spread, skew = np.mean(offsets * _RANKS), np.mean(offsets * (3 * _RANKS**2 - 1) / 2)
    share = _LEAN * rows**_LEAN_FALLS
    return share * skew, share * _SKEW_NOISE * spread / np.sqrt(rows)


def _rival_levels(sample: Sample, mode: Peak) -> tuple[Floats, Floats]:
    """How far off the levels lie whose counts do not fall short of the peak's by each score.

    The interval of a level may have no width, and then says nothing of how sure it is.
    """
    values, amounts = sample.distinct
    amounts = amounts * (evidence_of(sample) / sample.n)
    gaps = wrapped(sample.to_position(values) - sample.to_position(mode.centre), sample.period)
    top = amounts[np.abs(gaps).argmin()]
    own = ((values >= mode.low) & (values <= mode.high)) | (mode.low > mode.high)
    shortfall = (top - amounts[own]) / np.sqrt(top + amounts[own])
    order = np.argsort(shortfall)
    gaps = np.append(0, gaps[own][order])
    reached = shortfall[order].searchsorted(SCORES, "right")
    return -np.minimum.accumulate(gaps)[reached], np.maximum.accumulate(gaps)[reached]


def median_estimate(sample: Sample) -> Estimate:
    """Limits from order statistics, which hold under ties. Values that go round have no median."""
    if sample.period is not None or (sample.log10 and sample.median == 0):
        return Estimate.without_limits()
    centre, rows = float(sample.to_position(sample.median)), evidence_of(sample)
    if not rows >= FEWEST_ROWS:
        return Estimate.without_limits(centre)
    reach = SCORES * np.sqrt(rows) / 2 / (rows - 1)
    limits = sample.to_position(sample.quantile(0.5 + np.outer([-1, 1], reach.clip(max=0.5))))
    # Past the last row, limits go on at the pace that brought them there.
    below, above = np.abs(limits - centre) * np.maximum(2 * reach, 1)
    return Estimate(centre, below, above)


def mean_estimate(sample: Sample, geometric: bool) -> Mean:
    rows = evidence_of(sample)
    if geometric:
        centre, spread = sample.scaled.moments(sample.effective_n)
    elif sample.log10:
        if sample.mean == 0:
            return Mean(np.nan, np.nan, np.nan)
        centre, spread = np.log10(sample.mean), sample.std / sample.mean / np.log(10)
    elif sample.period is not None:
        turn = 2 * np.pi / sample.period
        angles, amounts = turn * (sample.sorted - sample.mean), sample.plain.amounts
        length = max(np.average(np.cos(angles), weights=amounts), np.finfo(float).eps)
        scatter = np.sqrt(np.average(np.sin(angles) ** 2, weights=amounts))
        centre, spread = sample.mean, scatter / length / turn
    else:
        centre, spread = sample.mean, sample.std
    # Weights that rest on one row leave nothing to judge the scatter by.
    return Mean(centre, spread / np.sqrt(rows) if rows >= 2 else np.nan, rows - 1)
