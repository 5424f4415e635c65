"""The mode: the value with the highest degree, found exactly without visiting every row."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.network.links import (
    after_last_linked,
    amount_within_zeta,
    amount_within_zeta_of_each,
    cluster_starts,
    first_linked,
    link_limit,
    repeat_in_chunks,
)
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: Up to this many entries, every degree is computed. Beyond it, blocks are ruled out by a bound.
_SEARCH_FROM = 4096
#: The search starts with at least this many blocks.
_FIRST_MARKS = 256
#: A block that may hold the mode is split into this many.
_FAN_OUT = 8
#: The search gives way to computing every degree once a round would visit this share of the
#: entries.
_MAX_SEARCHED_SHARE = 0.125


@dataclass(frozen=True, eq=False)
class ModeCandidate:
    """Rows that are tied for the highest degree, each within ζ of the next.

    `members` are their distinct positions, and `position` is the mean of the rows.
    """

    position: float
    members: Floats


def highest_amount(x: Floats, amounts: Ints) -> tuple[int, Floats]:
    """The highest of `amounts`, and the distinct ascending positions that have it."""
    highest = amounts.max()
    tied = x[amounts == highest]
    is_first = np.append(True, tied[1:] > tied[:-1])
    return int(highest), tied if is_first.all() else tied[is_first]


def best_linked(ordered: SortedValues, zeta: float, start: int, stop: int) -> tuple[int, Floats]:
    """The highest amount within ζ of an entry from `start` to before `stop`, and where it is.

    This is a branch-and-bound search. No row of a block can have more neighbours than lie between
    the first one of its first row and the last one of its last row. So only blocks whose bound
    reaches the best count so far are split further.
    """
    x = ordered.x
    if ordered.period is not None:
        # On a circle the entries may run on past the last one, into the next turn.
        entries = x[start:stop] if stop <= len(x) else np.append(x[: stop - len(x)], x[start:])
        return highest_amount(entries, amount_within_zeta(ordered, zeta, entries))
    if stop - start > _SEARCH_FROM:
        stride = _FAN_OUT ** int(np.log((stop - start) / _FIRST_MARKS) / np.log(_FAN_OUT))
        marks = np.arange(start, stop + stride - 1, stride)[None, :]
        best = 0
        found: list[Floats] = []
        while marks.size <= max(_SEARCH_FROM, (stop - start) * _MAX_SEARCHED_SHARE):
            values = x[np.minimum(marks, stop - 1)]
            first_indices = first_linked(x, zeta, values.ravel()).reshape(marks.shape)
            firsts = ordered.amount_below(first_indices)
            stops = ordered.amount_below(after_last_linked(x, zeta, values))
            counts = stops - firsts
            if counts.max() > best:
                best, found = int(counts.max()), []
            found.append(values[counts == best])
            promising = (stops[:, 1:] - firsts[:, :-1] >= best) & (values[:, 1:] > values[:, :-1])
            if stride == 1 or not promising.any():
                return best, np.unique(np.concatenate(found))
            stride //= _FAN_OUT
            marks = marks[:, :-1][promising][:, None] + stride * np.arange(_FAN_OUT + 1)
    # There are few rows, or the degrees are so even that the bounds rule out little.
    low, high = 0, len(x)
    if stop - start < len(x):
        low = first_linked(x, zeta, x[[start]])[0]
        high = after_last_linked(x, zeta, x[[stop - 1]])[0]
    amounts = amount_within_zeta_of_each(ordered.part(low, high), zeta)
    return highest_amount(x[start:stop], amounts[start - low : stop - low])


def leading_candidate(
    ordered: SortedValues, tied: Floats, zeta: float, median: float
) -> ModeCandidate:
    """Choose the mode among the positions that are `tied` for the highest degree.

    Those within ζ of each other form one candidate. The one with most rows wins, and of equally
    large ones, that nearest the median.
    """
    if len(tied) == 1:
        return ModeCandidate(float(tied[0]), tied)
    members, stretch = tied, ordered.between(tied[0], tied[-1])
    if len(stretch.x) == len(tied) == stretch.total and not len(cluster_starts(tied, zeta)):
        # A shortcut for evenly spaced data, where millions of distinct values can be tied.
        return ModeCandidate(float(tied[0] + (tied - tied[0]).sum() / len(tied)), tied)
    amounts = ordered.amount_between(tied, tied)
    cuts = (tied[1:] > link_limit(tied[:-1], zeta)).nonzero()[0] + 1
    if (
        ordered.period is not None
        and len(cuts)
        and tied[0] + ordered.period <= link_limit(tied[-1:], zeta)[0]
    ):
        # The last candidate joins the first across the end of the turn.
        first = cuts[0]
        members, amounts, cuts = np.roll(tied, -first), np.roll(amounts, -first), cuts[1:] - first
        tied = np.append(tied[first:], tied[:first] + ordered.period)
    if not len(cuts):
        return ModeCandidate(
            float(tied[0] + ((tied - tied[0]) * amounts).sum() / amounts.sum()), np.sort(members)
        )
    bounds = np.concatenate(([0], cuts, [len(tied)]))
    starts = bounds[:-1]
    sizes, offsets = (
        np.add.reduceat(amounts, starts),
        tied - repeat_in_chunks(tied[starts], np.diff(bounds)),
    )
    means = tied[starts] + np.add.reduceat(offsets * amounts, starts) / sizes
    with np.errstate(over="ignore"):
        # In single precision, so that rounding error does not pick between two equally near ones.
        distance = (np.abs(means - median) / zeta).astype(np.float32)
    k = np.lexsort((distance, -sizes))[0]
    return ModeCandidate(float(means[k]), np.sort(members[bounds[k] : bounds[k + 1]]))
