"""Hartigan's dip test of whether the data have one peak (Hartigan and Hartigan 1985)."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.peaks.finding import peaks_of
from nbfreq_desktop.engine.sample.sample import Sample

MAX_DIP_ROWS = 50_000
_MIN_ROWS = 4
#: The table of the dip ends here, and gives 0 for anything beyond.
_LEAST_P = 1e-5


@dataclass(frozen=True)
class Dip:
    """The dip test. A small `p_value` speaks against a single peak; 1e-5 is the least.

    `rows` evenly spaced quantiles were tested: as many as the effective sample size, up to
    `MAX_DIP_ROWS`. `ties_spread` says that rounded values were first spread over their step,
    without which each would be a peak of its own.
    """

    statistic: float
    p_value: float
    rows: int
    ties_spread: bool


def dip_test(sample: Sample) -> Dip | None:
    """Run the test. None for under four values, constant data, or amounts without a sample size.

    On the ratio scale it tests the logarithms of the values above zero.
    """
    if sample.effective_n is None or sample.min == sample.max:
        return None
    # Repeated, weighted or dependent rows are worth fewer, and only that many are tested.
    inflation = max(peaks_of(sample).overdispersion, sample.design_effect)
    independent_rows = round(sample.counter.effective_size / inflation)
    x = sample.counter.unrounded(max(1, min(MAX_DIP_ROWS, independent_rows)))
    if sample.log10:
        x = x[x > sample.to_position(0)]
    if len(x) < _MIN_ROWS or x[0] == x[-1] or not np.isfinite(x).all():
        return None
    import diptest

    # Quartered, so that no difference overflows; the test ignores origin and unit.
    statistic, p_value = diptest.diptest(x / 4 - x[len(x) // 2] / 4)
    low, high = sample.rounding.cells(sample.sketch(_MIN_ROWS))
    return Dip(float(statistic), max(float(p_value), _LEAST_P), len(x), bool((low < high).any()))
