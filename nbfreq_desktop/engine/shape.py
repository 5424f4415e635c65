"""What `automatic` learns before it sweeps: far-apart parts, a robust spread and a noise floor.

Nothing here depends on the origin or the unit of the data.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .common import Floats, Ints
from .ties import equal_runs, ties_of

_SKETCH = 2048
_NORMAL_HALF = 1.349
_STEPS_PER_SPREAD = 4
_LOW_FLOOR, _HIGH_FLOOR = 0.7, 1.2
_FLOOR_TIMES_DRIFT, _FLOOR_TIMES_SKEW = 0.5, 0.3
_FLOOR_POWER, _CORNER_POWER, _CORNER_FROM = -1 / 7, -1 / 5, 10_000
_CELLS = 4
_CHASM = 3
_ISLAND_ROWS = 10


@dataclass(frozen=True, eq=False)
class Shape:
    """`parts` are the index bounds of far-apart parts; `main`, the largest, sets `spread`.

    Below a ζ of `floor` the curve is mostly noise. `resolution` is the step of rounded data, and
    `step` is that too where it is coarse: ratings and small counts. `commonest` is set where the
    mode is simply the most frequent value, with values within `noise` counted as equal.
    """

    spread: float
    floor: float
    parts: Ints
    main: slice
    resolution: float | None = None
    step: float | None = None
    commonest: float | None = None
    spikes: tuple[float, ...] = ()
    noise: float = 0.0


def sketch(x: Floats, size: int = _SKETCH) -> Floats:
    """Evenly spaced order statistics, which stand in for the shape of a large sample."""
    return x if len(x) <= size else x[(2 * np.arange(size) + 1) * len(x) // (2 * size)]


def usable(scale: float) -> float:
    """The nearest scale that leaves room to compute a grid of ζ in floating point."""
    return float(min(max(scale, 1e-300), 1e305))


def robust_spread(x: Floats) -> float:
    """The shortest half scaled to a normal σ, or the standard deviation if that is smaller."""
    half = len(x) // 2
    shortest = float((x[half:] - x[: len(x) - half]).min()) / _NORMAL_HALF
    if shortest == 0:
        return robust_spread(np.unique(x)) if x[0] < x[-1] else 0.0
    scaled = (x - x[half]) / shortest
    scaled -= scaled.sum() / len(x)
    return shortest * min(1.0, float(np.sqrt(scaled @ scaled / (len(x) - 1))))


def _rim(heights: np.ndarray) -> np.ndarray:
    """At each point, the lower of the highest points to its left and to its right."""
    return np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])


def _hints_at_two_peaks(heights: Ints) -> bool:
    rim = _rim(heights)
    dip = rim - heights
    score = dip / np.sqrt(rim + heights + 1)
    deep = (score >= 1) & (dip >= 0.3 * rim) & (rim >= 0.4 * heights.max())
    return bool((deep | (score >= 3)).any())


def _crest(heights: Ints) -> float:
    """The centre of what lies within two standard errors of the top: steadier than the top."""
    top = heights.max()
    weights = np.maximum(heights - (top - 2 * np.sqrt(top + 1)), 0)
    return float(weights @ np.arange(len(heights)) / weights.sum())


def _noise_floor(x: Floats, spread: float, unit: float) -> float:
    """A wider ζ places a peak more steadily, but drags a lopsided one and merges neighbours.

    So the floor rises from its lowest only for fairly symmetric data with one peak, which stays
    put when ζ is quadrupled. A peak that is still dragged far in a large sample is a corner,
    whose error is all drag, and there the floor falls faster with n.
    """
    cell, margin = _LOW_FLOOR * unit / _CELLS, 4 * _CELLS
    half = int(4 * spread / cell) + margin
    # The odd offset keeps the marks off rounded values, where noise would decide a count.
    below = x.searchsorted(x[len(x) // 2] + cell * (np.arange(-half, half + 1) + 0.318))
    centres = np.arange(margin, len(below) - margin)
    narrow, wide = (below[centres + cells] - below[centres - cells] for cells in (_CELLS, margin))
    if _hints_at_two_peaks(narrow):
        return _LOW_FLOOR * unit
    drift = abs(_crest(wide) - _crest(narrow)) * cell / unit
    low, middle, high = x[len(x) // 10], x[len(x) // 2], x[-1 - len(x) // 10]
    skew = abs((high - middle) - (middle - low)) / (high - low)
    corner = _LOW_FLOOR * max(1, len(x) / _CORNER_FROM) ** (_CORNER_POWER - _FLOOR_POWER)
    by_drift = max(corner, np.divide(_FLOOR_TIMES_DRIFT, drift))
    by_skew = max(_LOW_FLOOR, np.divide(_FLOOR_TIMES_SKEW, skew))
    return float(min(_HIGH_FLOOR, by_drift, by_skew) * unit)


def _valleys(points: Floats, span: int, resolution: float) -> list[int]:
    """The widest gap of each stretch that is many times thinner than somewhere on each side."""
    # Heaps on round numbers are cut down, or all that lies between two would be a valley.
    most = max(2, span // 4)
    kept = np.append(np.ones(most, bool), points[most:] > points[:-most]).nonzero()[0]
    points = points[kept]
    lengths = np.maximum(points[span:] - points[:-span], resolution)
    # Short spans vary more by chance, so they need a greater contrast.
    thin = (lengths > (3.5 + 400 / span**2) * -_rim(-lengths)).nonzero()[0]
    runs = np.split(thin, np.flatnonzero(np.diff(thin) > 1) + 1) if len(thin) else []
    widest = [run[0] + np.diff(points[run[0] : run[-1] + span + 1]).argmax() for run in runs]
    return [kept[gap + 1] - 1 for gap in widest]


def _chasms(points: Floats, span: int, resolution: float) -> Ints:
    """The gaps that are several times wider than the `span` gaps on either side together."""
    lengths = np.maximum(points[span:] - points[:-span], resolution)
    gaps = (points[1:] - points[:-1])[span:-span]
    beside = np.maximum(lengths[: len(gaps)], lengths[span + 1 :])
    return (gaps > _CHASM * beside).nonzero()[0] + span


def _straits(points: Floats, width: float) -> Ints:
    """The gaps over `width` that follow a sizeable run of rows, with another still to come."""
    wide = (points[1:] - points[:-1] > width).nonzero()[0]
    sizes = np.diff(np.concatenate(([-1], wide, [len(points) - 1])))
    return wide[(sizes >= max(_ISLAND_ROWS, len(points) / 10)).nonzero()[0][:-1]]


def _parts(x: Floats, points: Floats, resolution: float) -> list[int]:
    """The index bounds of the far-apart parts of `x`, whose sketch is `points`."""
    span = max(4, min(len(points) // 12, max(16, len(points) // 40)))
    cuts = {0, len(x)}
    if len(points) >= 2 * span + 2:
        gaps = [*_valleys(points, span, resolution), *_chasms(points, span, resolution)]
        # Groups that stay apart at the noise floor must not be bridged for the sake of pg.
        floor = _LOW_FLOOR * robust_spread(points) * len(x) ** _FLOOR_POWER
        for gap in {*gaps, *_straits(points, max(floor, 1.5 * resolution))}:
            # The sketch skips rows, so look for the widest gap among those that it skipped.
            low, high = x.searchsorted(points[gap], "right"), x.searchsorted(points[gap + 1])
            cuts.add(int(low + np.diff(x[low - 1 : high + 1]).argmax()))
    return sorted(cuts)


def _once_each(x: Floats, values: Floats, noise: float) -> Floats:
    starts, stops = equal_runs(x, values, noise)
    return np.concatenate(
        [x[a:b] for a, b in zip([0, *stops], [*(starts + 1), len(x)], strict=True)]
    )


@np.errstate(all="ignore")
def shape_of(x: Floats, median: float) -> Shape:
    """Describe sorted values that are not all equal."""
    rest, points = x, sketch(x)
    ties = ties_of(x, points, median)
    gap = usable(ties.gap) if ties else 0.0
    if ties and len(ties.dominant):
        # A spike has no width, so it counts once towards the spread.
        rest = _once_each(x, ties.dominant, ties.noise)
        points = sketch(rest)

    cuts = _parts(rest, points, gap)
    low, high = max(pairwise(cuts), key=lambda part: part[1] - part[0])
    part = rest[low:high]
    spread = usable(robust_spread(points if len(cuts) == 2 else sketch(part)) or gap or np.ptp(x))
    unit = spread * len(part) ** _FLOOR_POWER
    parts = np.array([*x.searchsorted(rest[cuts[:-1]]), len(x)])
    main = slice(*parts[cuts.index(low) :][:2])
    if ties and ties.rounded and (spread <= _STEPS_PER_SPREAD * gap or _LOW_FLOOR * unit <= gap):
        return Shape(spread, gap, parts, main, gap, gap, ties.commonest, noise=ties.noise)
    floor = _noise_floor(part, spread, unit)
    if not ties:
        return Shape(spread, floor, parts, main)
    return Shape(
        spread,
        floor,
        parts,
        main,
        resolution=gap if ties.rounded else None,
        commonest=ties.commonest if len(ties.dominant) else None,
        spikes=tuple(ties.spikes.tolist()),
        noise=ties.noise,
    )
