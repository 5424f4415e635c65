"""Equal values: the most frequent one, spikes, and the step between ratings or counts."""

from dataclasses import dataclass

import numpy as np

from .common import Floats, Ints, Mask

_FAR = 10
_SPIKE_SHARE, _SPIKE_ROWS, _SPIKE_CONTRAST = 0.05, 8, 5
_TIED_SHARE = 0.4
# Steps differ a little where they were rounded, as those of 0.33, 0.67 and 1 do.
_STEP_TOLERANCE = 1.2
_NOISE = 1e-12
_NOISE_CONTRAST = 1e4


@dataclass(frozen=True, eq=False)
class Ties:
    """`gap` is the usual distance between distinct values; `rounded` says that it is a real step.

    Each of the ascending `dominant` values holds a fifth of the rows. `spikes`, commonest first,
    are far more frequent than the values beside them. Values within `noise` count as equal.
    """

    commonest: float
    gap: float
    rounded: bool
    dominant: Floats
    spikes: Floats
    noise: float


def equal_runs(x: Floats, values: Floats, noise: float) -> tuple[Ints, Ints]:
    """Where the rows equal to each of `values` start and stop."""
    return x.searchsorted(values - noise), x.searchsorted(values + noise, "right")


def _counts(x: Floats, values: Floats, noise: float) -> Ints:
    starts, stops = equal_runs(x, values, noise)
    return stops - starts


def _arithmetic_noise(distinct: Floats) -> float:
    """How far apart "equal" values may be in a computed column, where 1.1 − 0.8 ≠ 0.3.

    It is 0 unless the gaps fall into two classes, one of them of the size of rounding errors.
    """
    noise = _NOISE * np.sort(np.abs(distinct))[(len(distinct) - 1) // 2]
    gaps = np.diff(distinct)
    real = gaps > noise
    if real.all() or real.sum() < 2 or gaps[real].min() < _NOISE_CONTRAST * noise:
        return 0.0
    firsts, lasts = distinct[np.append(True, real)], distinct[np.append(real, True)]
    return float(noise) if (lasts - firsts).max() <= noise else 0.0


def _is_dominant(counts: Ints, n: int) -> Mask:
    """A fifth of the rows, or a third where that is only three or four of them."""
    return ((counts >= 5) & (5 * counts >= n)) | ((counts >= 3) & (3 * counts >= n))


def ties_of(x: Floats, points: Floats, median: float) -> Ties | None:
    """None where few values repeat. `points` is a sketch of `x`, which is not constant."""
    if np.count_nonzero(points[1:] == points[:-1]) < max(1, len(points) // 25):
        return None
    distinct = np.unique(points)
    noise = _arithmetic_noise(distinct)
    starts, stops = equal_runs(x, distinct[np.diff(distinct, prepend=-np.inf) > noise], noise)
    distinct, counts = x[(starts + stops) // 2], stops - starts
    sides = x.take([starts - 1, stops], mode="clip")
    beside = _counts(x, sides, noise) * [starts > 0, stops < len(x)]

    # A gap counts for as many rows as its rarer end has, so that stray values count for little.
    gaps = (np.abs(sides - distinct) * (beside > 0)).ravel()
    weights = np.minimum(beside, counts).ravel()
    order = gaps.argsort()
    running = weights[order].cumsum()
    usual = gaps[order[running.searchsorted(running[-1] / 2)]]
    gap = float(gaps[gaps <= _STEP_TOLERANCE * usual].max()) + 2 * noise

    dominant = _is_dominant(counts, len(x))
    distance = np.abs(distinct - median)
    # A code such as −999 may be repeated more often than any true value is.
    far = ~dominant & (distance > _FAR * max(gap, x[3 * len(x) // 4] - x[len(x) // 4]))
    top = np.lexsort(((distance / gap).round(3), -counts, far))[0]
    others = np.delete(counts, top)
    on_lattice = _STEP_TOLERANCE * gaps[gaps > 0].min() >= usual
    is_spike = (counts >= max(_SPIKE_ROWS, _SPIKE_SHARE * len(x))) & (
        counts >= _SPIKE_CONTRAST * beside.max(axis=0)
    )
    return Ties(
        commonest=float(distinct[top]),
        gap=gap,
        rounded=bool(on_lattice or others[others > 1].sum() > _TIED_SHARE * others.sum()),
        dominant=distinct[dominant],
        spikes=distinct[is_spike][np.argsort(-counts[is_spike], kind="stable")],
        noise=noise,
    )
