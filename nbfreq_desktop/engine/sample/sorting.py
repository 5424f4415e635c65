"""Sorting a column, on two threads where it is long."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.sample.sorted_values import CHUNK

TWO_THREADS_FROM = 200_000

A = TypeVar("A")
B = TypeVar("B")


def side_by_side(size: int, first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
    if size < TWO_THREADS_FROM:
        return first(), second()
    with ThreadPoolExecutor(1) as helper:
        job = helper.submit(second)
        return first(), job.result()


def _sort_halves(parted: Floats) -> None:
    middle = len(parted) // 2
    side_by_side(len(parted), parted[:middle].sort, parted[middle:].sort)


def copy_and_sort(given: Floats) -> tuple[Floats, Floats]:
    """Large data are split at the median, and the halves sorted on a thread each."""
    if len(given) < TWO_THREADS_FROM:
        return given.copy(), np.sort(given)
    ordered, own = side_by_side(
        len(given), lambda: np.partition(given, len(given) // 2), given.copy
    )
    _sort_halves(ordered)
    return own, ordered


def _rough_order(values: Floats, mask: int) -> Ints:
    """The order by all but the last bits. Those carry the row, as a sort is far quicker than an
    argsort."""
    keys = values.view(np.int64) & ~mask
    for start in range(0, len(keys), CHUNK):
        keys[start : start + CHUNK] |= np.arange(start, min(start + CHUNK, len(keys)))
    keys.view(np.float64).partition(len(keys) // 2)
    _sort_halves(keys.view(np.float64))
    keys &= mask
    return keys


def sort_with_rows(values: Floats, beside: Floats | None = None) -> tuple[Ints, Floats, Floats]:
    """The rows with a finite value in ascending order, their values, and what is `beside` them."""
    beside = values[:0] if beside is None else beside
    finite = np.isfinite(values)
    if not finite.all():
        rows = np.flatnonzero(finite)
        order, ordered, beside = sort_with_rows(values[rows], beside[rows] if len(beside) else None)
        return rows[order], ordered, beside
    mask = (1 << len(values).bit_length()) - 1
    order = values.argsort() if len(values) < TWO_THREADS_FROM else _rough_order(values, mask)
    ordered, carried = side_by_side(
        len(values), lambda: values.take(order), lambda: beside.take(order[: len(beside)])
    )
    wrong = np.flatnonzero(ordered[1:] < ordered[:-1])
    if len(wrong):
        # Values that differ only in those last bits lie together, and are put right here.
        ends = np.unique(ordered[wrong].view(np.int64) & ~mask) | np.array([[0], [mask]])
        lows, highs = np.sort(ends.view(np.float64), axis=0)
        starts, stops = (
            np.sort(ordered.searchsorted(lows)),
            np.sort(ordered.searchsorted(highs, "right")),
        )
        starts[1:] = np.maximum(starts[1:], stops[:-1])
        lengths = stops - starts
        places = np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths)
        right = places[ordered[places].argsort()]
        for column in (order, ordered, carried)[: 3 if len(carried) else 2]:
            column[places] = column[right]
    return order, ordered, carried
