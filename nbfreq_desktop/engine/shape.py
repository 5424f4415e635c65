"""What `automatic` learns before it sweeps: steps, spikes, far-apart parts and a robust spread.

Nothing here depends on the origin or the unit of the data.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .common import Floats, Ints

SKETCH = 2048
_NORMAL_HALF = 1.349
_SPIKE_SHARE = 0.2
_SPIKE_ROWS = 4
_STEPS_PER_SPREAD = 4


@dataclass(frozen=True, eq=False)
class Shape:
    """`parts` are index bounds of far-apart parts, and `main` is the part that sets ζ.

    `step` is set for ratings and small counts. `commonest` is set when the mode is simply the
    most frequent value: for such data, and for a column with a spike.
    """

    spread: float
    floor: float
    parts: Ints
    main: slice
    step: float | None = None
    commonest: float | None = None


def sketch(x: Floats, size: int = SKETCH) -> Floats:
    """Evenly spaced order statistics, which stand in for the shape of a large sample."""
    return x if len(x) <= size else x[(2 * np.arange(size) + 1) * len(x) // (2 * size)]


def robust_spread(x: Floats) -> float:
    """The shortest half scaled to a normal σ, or the standard deviation if that is smaller."""
    half = len(x) // 2
    shortest = float((x[half:] - x[: len(x) - half]).min()) / _NORMAL_HALF
    if shortest == 0:
        return robust_spread(np.unique(x)) if x[0] < x[-1] else 0.0
    scaled = (x - x[half]) / shortest
    scaled -= scaled.sum() / len(x)
    return shortest * min(1.0, float(np.sqrt(scaled @ scaled / (len(x) - 1))))


def _noise_floor(spread: float, n: int) -> float:
    return 0.7 * spread * n ** (-1 / 7)


def _typical_step(x: Floats, starts: Ints, stops: Ints) -> float:
    """The usual distance from a value to the next, where the rows are."""
    after = np.unique(np.concatenate((starts[starts > 0], stops[stops < len(x)])))
    gaps = x[after] - x[after - 1]
    weights = np.minimum(
        after - x.searchsorted(x[after - 1]), x.searchsorted(x[after], "right") - after
    )
    order = gaps.argsort()
    running = weights[order].cumsum()
    usual = gaps[order[running.searchsorted(running[-1] / 2)]]
    # Steps differ a little where they were rounded, as 0.33, 0.67 and 1 are.
    return float(gaps[gaps <= 1.2 * usual].max())


def _valleys(x: Floats, resolution: float) -> list[float]:
    """Values that start a new part: the data are many times thinner there than on both sides."""
    span = max(4, min(len(x) // 8, max(16, len(x) // 40)))
    if len(x) < 2 * span + 2:
        return []
    lengths = np.maximum(x[span:] - x[:-span], resolution)
    tightest = np.maximum(
        np.minimum.accumulate(lengths), np.minimum.accumulate(lengths[::-1])[::-1]
    )
    # Short spans vary more by chance, so they need a greater contrast.
    thin = (lengths > (6 + 400 / span**2) * tightest).nonzero()[0]
    if not len(thin):
        return []
    gaps = np.diff(x)
    runs = np.split(thin, np.flatnonzero(np.diff(thin) > 1) + 1)
    return [x[run[0] + gaps[run[0] : run[-1] + span].argmax() + 1] for run in runs]


def _parts(x: Floats, points: Floats, resolution: float) -> Ints:
    cuts = set()
    for value in _valleys(points, resolution):
        # The sketch skips rows, so look for the widest gap among those that it skipped.
        low = int(x.searchsorted(points[points.searchsorted(value) - 1], "right"))
        cuts.add(low + int(np.diff(x[low - 1 : x.searchsorted(value) + 1]).argmax()))
    return np.array([0, *sorted(cuts), len(x)])


@np.errstate(over="ignore", invalid="ignore")
def shape_of(x: Floats, median: float) -> Shape:
    """Describe sorted values that are not all equal."""
    n, points = len(x), sketch(x)
    rest, resolution, commonest, is_spiked, is_tied = x, 0.0, None, False, False
    repeats = np.count_nonzero(points[1:] == points[:-1])
    if repeats >= max(1, len(points) // 10):
        distinct = np.unique(points)
        starts, stops = x.searchsorted(distinct), x.searchsorted(distinct, "right")
        counts = stops - starts
        top = np.lexsort((np.abs(distinct - median), -counts))[0]
        commonest = float(distinct[top])
        resolution = _typical_step(x, starts, stops)
        is_tied = counts[counts > 1].sum() >= 0.4 * counts.sum()
        is_spiked = counts[top] >= max(_SPIKE_ROWS, _SPIKE_SHARE * n)
        if is_spiked:
            # A spike has no width, so it counts once towards the spread.
            keep = np.ones(n, bool)
            for k in np.flatnonzero(counts >= max(_SPIKE_ROWS, _SPIKE_SHARE * n)):
                keep[starts[k] + 1 : stops[k]] = False
            rest = x[keep]
            points = sketch(rest)

    cuts = _parts(rest, points, resolution)
    low, high = max(pairwise(cuts), key=lambda part: part[1] - part[0])
    spread = robust_spread(points if len(cuts) == 2 else sketch(rest[low:high])) or resolution
    floor = _noise_floor(spread, high - low)
    parts = np.append(x.searchsorted(rest[cuts[:-1]]), n)
    main = slice(int(x.searchsorted(rest[low])), int(x.searchsorted(rest[high - 1], "right")))
    if is_tied and (spread <= _STEPS_PER_SPREAD * resolution or floor <= resolution):
        return Shape(resolution, resolution, parts, main, resolution, commonest)
    return Shape(spread, floor, parts, main, None, commonest if is_spiked else None)
