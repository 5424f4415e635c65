"""The mode: the value with the highest degree, found exactly without visiting every row."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.network.links import (
    breaks_at,
    limit,
    repeated,
    run_start,
    run_stop,
    within,
    within_each,
)
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

_SEARCH_FROM = 4096
_FIRST_MARKS = 256
_FAN_OUT = 8
_MOST_OPENED = 0.125


@dataclass(frozen=True, eq=False)
class Top:
    """Rows that share a degree and follow each other within ζ. `members` are their positions."""

    position: float
    members: Floats


def highest_of(x: Floats, amounts: Ints) -> tuple[int, Floats]:
    """The highest of `amounts`, and the distinct ascending positions that have it."""
    top = amounts.max()
    tied = x[amounts == top]
    fresh = np.append(True, tied[1:] > tied[:-1])
    return int(top), tied if fresh.all() else tied[fresh]


def best_linked(line: SortedValues, zeta: float, start: int, stop: int) -> tuple[int, Floats]:
    """As `highest_of` the amounts within ζ, among the entries from `start` to before `stop`.

    No row in a block can count more than from the run start of its first row to the run stop
    of its last, so only blocks whose bound reaches the best count so far are opened.
    """
    x = line.x
    if line.period is not None:
        # On a circle the entries may run on past the last one, into the next turn.
        own = x[start:stop] if stop <= len(x) else np.append(x[: stop - len(x)], x[start:])
        return highest_of(own, within(line, zeta, own))
    if stop - start > _SEARCH_FROM:
        stride = _FAN_OUT ** int(np.log((stop - start) / _FIRST_MARKS) / np.log(_FAN_OUT))
        marks = np.arange(start, stop + stride - 1, stride)[None, :]
        best = 0
        found: list[Floats] = []
        while marks.size <= max(_SEARCH_FROM, (stop - start) * _MOST_OPENED):
            values = x[np.minimum(marks, stop - 1)]
            firsts = line.amount_below(run_start(x, zeta, values.ravel())).reshape(marks.shape)
            stops = line.amount_below(run_stop(x, zeta, values))
            counts = stops - firsts
            if counts.max() > best:
                best, found = int(counts.max()), []
            found.append(values[counts == best])
            promising = (stops[:, 1:] - firsts[:, :-1] >= best) & (values[:, 1:] > values[:, :-1])
            if stride == 1 or not promising.any():
                return best, np.unique(np.concatenate(found))
            stride //= _FAN_OUT
            marks = marks[:, :-1][promising][:, None] + stride * np.arange(_FAN_OUT + 1)
    # Few rows, or a top so flat that the bounds rule out little.
    low, high = 0, len(x)
    if stop - start < len(x):
        low, high = run_start(x, zeta, x[[start]])[0], run_stop(x, zeta, x[[stop - 1]])[0]
    amounts = within_each(line.part(low, high), zeta)
    return highest_of(x[start:stop], amounts[start - low : stop - low])


def leading_top(line: SortedValues, tied: Floats, zeta: float, median: float) -> Top:
    """Of the tops among positions of equal degree, that with most rows, then nearest the median."""
    if len(tied) == 1:
        return Top(float(tied[0]), tied)
    members, stretch = tied, line.between(tied[0], tied[-1])
    if len(stretch.x) == len(tied) == stretch.total and not len(breaks_at(tied, zeta)):
        # Evenly spaced data tie in their millions, each row with a value of its own.
        return Top(float(tied[0] + (tied - tied[0]).sum() / len(tied)), tied)
    amounts = line.amount_between(tied, tied)
    cuts = (tied[1:] > limit(tied[:-1], zeta)).nonzero()[0] + 1
    if line.period is not None and len(cuts) and tied[0] + line.period <= limit(tied[-1:], zeta)[0]:
        first = cuts[0]
        members, amounts, cuts = np.roll(tied, -first), np.roll(amounts, -first), cuts[1:] - first
        tied = np.append(tied[first:], tied[:first] + line.period)
    if not len(cuts):
        return Top(
            float(tied[0] + ((tied - tied[0]) * amounts).sum() / amounts.sum()), np.sort(members)
        )
    bounds = np.concatenate(([0], cuts, [len(tied)]))
    starts = bounds[:-1]
    sizes, offsets = (
        np.add.reduceat(amounts, starts),
        tied - repeated(tied[starts], np.diff(bounds)),
    )
    means = tied[starts] + np.add.reduceat(offsets * amounts, starts) / sizes
    with np.errstate(over="ignore"):
        # In single precision, so that rounding does not pick between two equally near tops.
        distance = (np.abs(means - median) / zeta).astype(np.float32)
    k = np.lexsort((distance, -sizes))[0]
    return Top(float(means[k]), np.sort(members[bounds[k] : bounds[k + 1]]))
