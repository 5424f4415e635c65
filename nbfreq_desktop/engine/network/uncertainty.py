"""How far the NB histogram could move in another sample of the same size.

A resample only changes how many rows fall in each window, so those counts are drawn directly,
and the work does not grow with the number of rows.
"""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import AnalysisError, Floats, Progress, report
from nbfreq_desktop.engine.intervals import LEVEL
from nbfreq_desktop.engine.network.curves import thin_out
from nbfreq_desktop.engine.network.links import amount_within_zeta, as_degrees
from nbfreq_desktop.engine.sample.sample import Sample

_RESAMPLES = 500
_POINTS = 500


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """The sampling uncertainty of the leading peak and of the NB histogram.

    Amounts by class have no sample size: their interval is NaN, and their band has no width.

    Attributes
    ----------
    low, high, width : float
        The ends and the width of the 95% interval for the centre of the leading peak.
    values, band_low, band_high : ndarray
        Values of the sample, and a pointwise 95% bootstrap band for the degree at each.
    """

    low: float
    high: float
    values: Floats
    band_low: Floats
    band_high: Floats
    width: float


def estimate_uncertainty(
    sample: Sample,
    zeta: float,
    interval: tuple[float, float] | None,
    seed: int,
    progress: Progress | None,
) -> Uncertainty:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise AnalysisError(f"The seed must be a whole number of 0 or more, not {seed}.")
    ordered, values = sample.scaled, thin_out(sample.sorted, _POINTS, sample.log10)
    amounts = amount_within_zeta(ordered, zeta, sample.to_position(values))
    band = np.array([amounts, amounts])
    report(progress, 0.5)
    if sample.weighted_n is not None:
        rows, rng = round(sample.weighted_n), np.random.default_rng(seed)
        drawn = rng.binomial(rows, amounts / ordered.total, (_RESAMPLES, len(values)))
        band = np.quantile(drawn, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
        band = band * (ordered.total / rows)
        # Stretched for dependent rows. To draw only the few that they are worth would give steps.
        band += (band - amounts) * (np.sqrt(sample.design_effect) - 1)
        band = band.clip(0, ordered.total)
    report(progress, 1.0)
    low, high = interval or (np.nan, np.nan)
    width = high - low if sample.period is None else (high - low) % sample.period
    band_low, band_high = as_degrees(ordered, band)
    return Uncertainty(low, high, values, band_low, band_high, width)
