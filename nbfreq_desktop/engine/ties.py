"""Equal values: the most frequent one, spikes, and the step between ratings or counts."""

from dataclasses import dataclass

import numpy as np

from .common import Floats

_DOMINANT_SHARE, _DOMINANT_ROWS = 0.2, 4
_SPIKE_SHARE, _SPIKE_ROWS, _SPIKE_CONTRAST = 0.05, 8, 5
_TIED_SHARE = 0.4
# Steps differ a little where they were rounded, as those of 0.33, 0.67 and 1 do.
_STEP_TOLERANCE = 1.2


@dataclass(frozen=True, eq=False)
class Ties:
    """`gap` is the usual distance between distinct values; `rounded` says that it is a real step.

    Each of the ascending `dominant` values holds a fifth of the rows. `spikes`, commonest first,
    are far more frequent than the values beside them.
    """

    commonest: float
    gap: float
    rounded: bool
    dominant: Floats
    spikes: Floats


def _counts(x: Floats, values: Floats) -> np.ndarray:
    return x.searchsorted(values, "right") - x.searchsorted(values)


def ties_of(x: Floats, points: Floats, median: float) -> Ties | None:
    """None where few values repeat. `points` is a sketch of `x`, which is not constant."""
    if np.count_nonzero(points[1:] == points[:-1]) < max(1, len(points) // 25):
        return None
    distinct = np.unique(points)
    starts, stops = x.searchsorted(distinct), x.searchsorted(distinct, "right")
    counts = stops - starts
    below, above = x.take(starts - 1, mode="clip"), x.take(stops, mode="clip")
    beside = np.array([_counts(x, below) * (starts > 0), _counts(x, above) * (stops < len(x))])

    # A gap counts for as many rows as its rarer end has, so that stray values count for little.
    gaps = np.concatenate((distinct - below, above - distinct))
    weights = np.minimum(beside, counts).ravel()
    order = gaps.argsort()
    running = weights[order].cumsum()
    usual = gaps[order[running.searchsorted(running[-1] / 2)]]
    gap = float(gaps[gaps <= _STEP_TOLERANCE * usual].max())

    top = np.lexsort(((np.abs(distinct - median) / gap).round(3), -counts))[0]
    others = np.delete(counts, top)
    on_lattice = _STEP_TOLERANCE * gaps[gaps > 0].min() >= usual
    is_spike = (counts >= max(_SPIKE_ROWS, _SPIKE_SHARE * len(x))) & (
        counts >= _SPIKE_CONTRAST * beside.max(axis=0)
    )
    return Ties(
        commonest=float(distinct[top]),
        gap=gap,
        rounded=bool(on_lattice or others[others > 1].sum() > _TIED_SHARE * others.sum()),
        dominant=distinct[counts >= max(_DOMINANT_ROWS, _DOMINANT_SHARE * len(x))],
        spikes=distinct[is_spike][np.argsort(-counts[is_spike], kind="stable")],
    )
