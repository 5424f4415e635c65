"""Cutting a series into stretches of steady level, by binary segmentation.

A *cut* is the index of the first reading after a step.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from nbfreq_desktop.engine.common import Floats

MOST_STEPS = 10
#: A shorter stretch is a few outliers, and no level.
_SHORTEST_STRETCH = 5
#: A stretch must be long enough to expect this many values other than the commonest.
_FEWEST_EVENTS = 1.5


def shortest_stretch(series: Floats) -> int:
    """The fewest readings in a stretch: more where most are equal, as the zeros of rare events."""
    size = len(series)
    others = size - np.unique(series, return_counts=True)[1].max()
    return int(min(max(_SHORTEST_STRETCH, _FEWEST_EVENTS * size / max(others, 1)), size // 3))


def cut_gains(series: Floats, shortest: int) -> Floats:
    """The sum of squares that each cut explains, from the cut `shortest` up."""
    size = len(series)
    cuts = np.arange(shortest, size - shortest + 1.0)
    sums = np.cumsum(series - series.mean())[shortest - 1 : size - shortest]
    return sums**2 * size / (cuts * (size - cuts))


def stretch_means(series: Floats, cuts: list[int]) -> Floats:
    """For each reading, the mean of its stretch."""
    lengths = np.diff([0, *cuts, len(series)])
    return np.repeat(np.add.reduceat(series, [0, *cuts]) / lengths, lengths)


def segmentations(series: Floats, shortest: int) -> Iterator[list[int]]:
    """The cuts for one step, two steps, and so on up to `MOST_STEPS`.

    After each new cut the others move to their best places between their neighbours, since a cut
    that was made while another step was unknown is often misplaced.
    """
    known: dict[tuple[int, int], tuple[float, int]] = {}

    def best_cut(start: int, stop: int) -> tuple[float, int]:
        if stop - start < 2 * shortest:
            return 0.0, start
        if (start, stop) not in known:
            gains = cut_gains(series[start:stop], shortest)
            known[start, stop] = float(gains.max()), start + shortest + int(gains.argmax())
        return known[start, stop]

    bounds = [0, len(series)]
    for _ in range(MOST_STEPS):
        gain, cut = max(best_cut(*stretch) for stretch in pairwise(bounds))
        if not gain > 0:
            return
        bounds = sorted([*bounds, cut])
        for index in range(1, len(bounds) - 1):
            bounds[index] = best_cut(bounds[index - 1], bounds[index + 1])[1]
        yield bounds[1:-1]
