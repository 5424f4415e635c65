"""The exception that `automatic` makes to the paper's mode, and the homogeneity of a mode."""

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.network.best_linked import Top
from nbfreq_desktop.engine.sample.counting import DOMINANT
from nbfreq_desktop.engine.sample.sample import Sample

#: In a handful of rows a fifth is too few to mean anything.
_DOMINANT_ROWS, _DOMINANT_IN_FEW = 5, 1 / 3


def value_top(sample: Sample, position: float) -> Top:
    """All the rows at one value, floating-point error aside."""
    (low,), (high,) = sample.counter.around(np.array([position]))
    members = sample.scaled.between(low, high).x
    members = members[:1] if members[0] == members[-1] else np.unique(members)
    return Top(float(position), members)


@np.errstate(all="ignore")
def most_frequent(sample: Sample) -> Top | None:
    """The commonest value: of ratings, small counts or classes, or one with a fifth of the rows."""
    tally = sample.rounding.value_counts
    ranked = np.flatnonzero(tally.amounts == tally.amounts.max())
    # Rounded, so that floating-point error does not pick between two equally near the median.
    distances = np.abs(tally.values[ranked] / 2 - sample.median / 2)
    k = ranked[np.nan_to_num(distances / distances.max()).round(6).argmin()]
    share, rows = tally.amounts[k] / sample.scaled.total, tally.rows[k]
    dominant = rows >= 3 and share >= (DOMINANT if rows >= _DOMINANT_ROWS else _DOMINANT_IN_FEW)
    if not (sample.rounding.discrete or dominant or sample.weighting == "amounts"):
        return None
    return value_top(sample, sample.counter.to_position(tally.values[[k]])[0])


@np.errstate(over="ignore")
def homogeneity(sample: Sample, zeta: float | Floats, mode: float | Floats) -> Floats:
    """ζ / mode, which means something only on a plain scale that starts at zero; otherwise NaN."""
    from_zero = sample.min >= 0 and sample.scaled is sample.plain
    return zeta / np.where(from_zero & (mode > 0), mode, np.nan)
