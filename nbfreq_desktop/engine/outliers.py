"""Which clusters are the body of the data, which are separate groups, and which are outliers."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .common import Floats, Ints, Mask
from .links import degrees_of, reach_of, window_counts
from .shape import Shape

CLEAR_SCORE = 3.5
GROUP_SHARE = 0.1
GROUP_ROWS = 5
_CLEAR_DEGREE = int(np.ceil(CLEAR_SCORE**2))
_TAIL_GAPS = 5
_TAIL_RATIO = 8
_RATING_STEPS = 9.5


@dataclass(frozen=True)
class Group:
    """Rows that stand apart from the largest cluster but are too many to be outliers."""

    low: float
    high: float
    rows: int


def _is_sizeable(rows: Ints, n: int) -> Mask:
    return (rows >= GROUP_ROWS) & (rows >= GROUP_SHARE * n - 1e-7)


def _standing(x: Floats, zeta: float, bounds: Ints) -> Mask:
    """The largest cluster, and those that are large enough or have a clear mode."""
    sizes = np.diff(bounds)
    standing = _is_sizeable(sizes, len(x))
    standing[sizes.argmax()] = True
    # A lone cluster's saddle is 0, so its mode is clear from a certain degree on.
    unsure = np.flatnonzero(~standing & (sizes > _CLEAR_DEGREE))
    if len(unsure):
        middles = x[bounds[unsure] + sizes[unsure] // 2]
        standing[unsure] = window_counts(x, zeta, middles) > _CLEAR_DEGREE
        unsure = unsure[~standing[unsure]]
    if len(unsure):
        offsets = sizes[unsure].cumsum() - sizes[unsure]
        rows = np.arange(sizes[unsure].sum()) + np.repeat(bounds[unsure] - offsets, sizes[unsure])
        degrees = degrees_of(reach_of(x[rows], zeta))
        standing[unsure] = np.maximum.reduceat(degrees, offsets) >= _CLEAR_DEGREE
    return standing


@np.errstate(over="ignore")
def _passable(x: Floats, breaks: Ints, step: float | None, upward: bool) -> Mask:
    """Whether each gap is in keeping with the few gaps between distinct values before it."""
    gaps = x[breaks] - x[breaks - 1]
    edge = back = x[breaks - 1] if upward else x[breaks]
    taken = np.zeros(len(breaks))
    for _ in range(_TAIL_GAPS):
        index = x.searchsorted(back) - 1 if upward else x.searchsorted(back, "right")
        taken += (index >= 0) & (index < len(x))
        back = x.take(index, mode="clip")
    usual = np.abs(edge - back) / np.maximum(taken, 1)
    return gaps <= np.maximum(_TAIL_RATIO * usual, _RATING_STEPS * (step or 0))


def _spread(owner: Ints, passable: Mask) -> Ints:
    """Hand each owner on to the clusters after it, as far as the first gap that is too wide."""
    index = np.arange(len(owner))
    source = np.maximum.accumulate(np.where((owner >= 0) | np.append(True, ~passable), index, 0))
    return owner[source]


def _owners(x: Floats, zeta: float, bounds: Ints, shape: Shape | None) -> Ints:
    """For each cluster, the standing cluster that it counts with, or −1 for outliers."""
    standing = _standing(x, zeta, bounds)
    if shape is None or standing.all():
        return np.where(standing, np.arange(len(standing)), -1)
    # A far-apart part may be so much wider than the main one that ζ shatters it.
    for (low, high), sizeable in zip(
        pairwise(bounds.searchsorted(shape.parts)),
        _is_sizeable(np.diff(shape.parts), len(x)),
        strict=True,
    ):
        if sizeable and low < high and not standing[low:high].any():
            middle = (bounds[low] + bounds[high]) // 2
            standing[bounds.searchsorted(middle, "right") - 1] = True
    owner = np.where(standing, np.arange(len(standing)), -1)
    breaks = bounds[1:-1]
    up = _spread(owner, _passable(x, breaks, shape.step, upward=True))
    down = _spread(owner[::-1], _passable(x, breaks, shape.step, upward=False)[::-1])[::-1]
    return np.where(up >= 0, up, down)


@dataclass(frozen=True, eq=False)
class Bodies:
    """The runs `x[starts[k]:stops[k]]` that are not outliers. Run `main` has the largest cluster."""

    starts: Ints
    stops: Ints
    main: int

    def groups(self, x: Floats) -> tuple[Group, ...]:
        return tuple(
            Group(float(x[start]), float(x[stop - 1]), int(stop - start))
            for k, (start, stop) in enumerate(zip(self.starts, self.stops, strict=True))
            if k != self.main
        )

    def outside(self, x: Floats) -> Floats:
        gaps = zip([0, *self.stops], [*self.starts, len(x)], strict=True)
        return np.concatenate([x[low:high] for low, high in gaps])

    def excludes(self, x: Floats, values: Floats) -> Mask:
        """Which of `values`, rows of the sample in any order, are outliers."""
        lows, highs = x[self.starts], x[self.stops - 1]
        outside = (values < lows[self.main]) | (values > highs[self.main])
        others = values[outside]
        below = lows.searchsorted(others, "right") - 1
        outside[outside] = np.isfinite(others) & ((below < 0) | (others > highs[below]))
        return outside


def bodies_of(x: Floats, zeta: float, bounds: Ints, shape: Shape | None) -> Bodies:
    """Without a `shape` the rule is the plain one; with it, thin tails are spared."""
    owner = _owners(x, zeta, bounds, shape)
    firsts = np.flatnonzero(np.diff(owner, prepend=-2))
    kept = owner[firsts] >= 0
    starts, stops = bounds[firsts][kept], bounds[np.append(firsts[1:], len(owner))][kept]
    largest = bounds[np.diff(bounds).argmax()]
    return Bodies(starts, stops, int(starts.searchsorted(largest, "right")) - 1)
