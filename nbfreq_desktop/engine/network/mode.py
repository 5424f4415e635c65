"""The exception that `automatic` makes to the paper's mode, and the homogeneity of a mode."""

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.network.best_linked import ModeCandidate
from nbfreq_desktop.engine.sample.counting import DOMINANT_SHARE
from nbfreq_desktop.engine.sample.sample import Sample

#: A value with fewer rows than this must hold a third of the sample, not a fifth, to be the mode.
_DOMINANT_ROWS, _DOMINANT_IN_FEW = 5, 1 / 3


def candidate_at(sample: Sample, position: float) -> ModeCandidate:
    """All the rows at one value, floating-point error aside."""
    (low,), (high,) = sample.counter.equal_range(np.array([position]))
    members = sample.scaled.between(low, high).x
    members = members[:1] if members[0] == members[-1] else np.unique(members)
    return ModeCandidate(float(position), members)


@np.errstate(all="ignore")
def most_frequent(sample: Sample) -> ModeCandidate | None:
    """The most frequent value, where the automatic preset takes it as the mode; else None.

    That is so for ratings, small counts and classes, and where one value holds a fifth of the rows.
    """
    value_counts = sample.rounding.value_counts
    ranked = np.flatnonzero(value_counts.amounts == value_counts.amounts.max())
    # Rounded, so that floating-point error does not pick between two equally near the median.
    distances = np.abs(value_counts.values[ranked] / 2 - sample.median / 2)
    k = ranked[np.nan_to_num(distances / distances.max()).round(6).argmin()]
    share, rows = value_counts.amounts[k] / sample.scaled.total, value_counts.rows[k]
    needed_share = DOMINANT_SHARE if rows >= _DOMINANT_ROWS else _DOMINANT_IN_FEW
    dominant = rows >= 3 and share >= needed_share
    if not (sample.rounding.discrete or dominant or sample.weighting == "amounts"):
        return None
    return candidate_at(sample, sample.counter.to_position(value_counts.values[[k]])[0])


@np.errstate(over="ignore")
def homogeneity(sample: Sample, zeta: float | Floats, mode: float | Floats) -> Floats:
    """ζ / mode, which means something only on a plain scale that starts at zero; otherwise NaN."""
    from_zero = sample.min >= 0 and sample.scaled is sample.plain
    return zeta / np.where(from_zero & (mode > 0), mode, np.nan)
