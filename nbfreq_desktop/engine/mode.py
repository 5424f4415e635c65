"""The headline mode at one ζ, with the remedies of `automatic`, and the homogeneity it gives."""

import numpy as np

from .common import Floats
from .peak import Peak, tied_peaks
from .sample import Sample
from .shape import Shape


def peak_of_value(x: Floats, value: float) -> Peak:
    return Peak(float(value), x[x.searchsorted(value) : x.searchsorted(value, "right")])


def spike_within(x: Floats, zeta: float, peak: Peak) -> Peak:
    """The value that fills over half of the peak's window, or else the peak as it is."""
    low, high = x.searchsorted(peak.value - zeta), x.searchsorted(peak.value + zeta, "right")
    # A value that fills over half of a sorted run must be its middle one.
    spike = peak_of_value(x, x[min((low + high) // 2, len(x) - 1)])
    return spike if len(spike.members) > max(1, (high - low) / 2) else peak


def leading_peak(sample: Sample, zeta: float, tied: Floats, shape: Shape | None) -> Peak:
    """The mode, given the rows of highest degree. Without a `shape` it is the plain one."""
    if shape is not None and shape.commonest is not None:
        return peak_of_value(sample.sorted, shape.commonest)
    peak = tied_peaks(tied, zeta, sample.median)[0]
    return peak if shape is None else spike_within(sample.sorted, zeta, peak)


@np.errstate(over="ignore")
def homogeneity(sample: Sample, zeta: float | Floats, mode: float | Floats) -> Floats:
    """ζ / mode, which means something only on a scale that starts at zero; otherwise NaN."""
    return zeta / np.where((sample.min >= 0) & (mode > 0), mode, np.nan)
