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


def in_parallel(size: int, first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
    """The results of both functions, run on a thread each if the data's `size` repays that."""
    if size < TWO_THREADS_FROM:
        return first(), second()
    with ThreadPoolExecutor(1) as helper:
        job = helper.submit(second)
        return first(), job.result()


def _sort_halves(partitioned: Floats) -> None:
    """Sort in place an array that is already partitioned at its middle."""
    middle = len(partitioned) // 2
    in_parallel(len(partitioned), partitioned[:middle].sort, partitioned[middle:].sort)


def copy_and_sort(given: Floats) -> tuple[Floats, Floats]:
    """A copy and a sorted copy. Large data are split at the median, and sorted on two threads."""
    if len(given) < TWO_THREADS_FROM:
        return given.copy(), np.sort(given)
    ascending, own = in_parallel(
        len(given), lambda: np.partition(given, len(given) // 2), given.copy
    )
    _sort_halves(ascending)
    return own, ascending


def _approximate_order(values: Floats, low_bits: int) -> Ints:
    """An argsort that ignores the `low_bits` of each value.

    A sort is far quicker than an argsort. So each value's lowest bits are replaced by its row
    number, the values are sorted, and the row numbers are read back.
    """
    keys = values.view(np.int64) & ~low_bits
    for start in range(0, len(keys), CHUNK):
        keys[start : start + CHUNK] |= np.arange(start, min(start + CHUNK, len(keys)))
    keys.view(np.float64).partition(len(keys) // 2)
    _sort_halves(keys.view(np.float64))
    keys &= low_bits
    return keys


def sort_with_rows(values: Floats, amounts: Floats | None = None) -> tuple[Ints, Floats, Floats]:
    """Sort the finite values, and return their row numbers, the values and their `amounts`.

    The last array is empty if no amounts are given.
    """
    amounts = values[:0] if amounts is None else amounts
    finite = np.isfinite(values)
    if not finite.all():
        rows = np.flatnonzero(finite)
        order, ascending, amounts = sort_with_rows(
            values[rows], amounts[rows] if len(amounts) else None
        )
        return rows[order], ascending, amounts
    low_bits = (1 << len(values).bit_length()) - 1
    order = (
        values.argsort() if len(values) < TWO_THREADS_FROM else _approximate_order(values, low_bits)
    )
    ascending, sorted_amounts = in_parallel(
        len(values), lambda: values.take(order), lambda: amounts.take(order[: len(amounts)])
    )
    misplaced = np.flatnonzero(ascending[1:] < ascending[:-1])
    if len(misplaced):
        # The approximate order can misplace values that differ only in their lowest bits. Such
        # values lie in short runs, which are sorted again here.
        high_bits = np.unique(ascending[misplaced].view(np.int64) & ~low_bits)
        ends = high_bits | np.array([[0], [low_bits]])
        lows, highs = np.sort(ends.view(np.float64), axis=0)
        starts, stops = (
            np.sort(ascending.searchsorted(lows)),
            np.sort(ascending.searchsorted(highs, "right")),
        )
        starts[1:] = np.maximum(starts[1:], stops[:-1])
        lengths = stops - starts
        places = np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths)
        corrected = places[ascending[places].argsort()]
        for column in (order, ascending, sorted_amounts)[: 3 if len(sorted_amounts) else 2]:
            column[places] = column[corrected]
    return order, ascending, sorted_amounts
