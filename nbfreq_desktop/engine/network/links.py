"""Which rows are linked, answered from the sorted values `x` without building a graph.

The neighbours of a row are one run of `x`, so two binary searches give its degree. A row's *reach*
is the last index that it is linked to, and a cluster ends wherever the next value is beyond it.
Functions that take `check` call it often, and it may raise to cancel the work.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.sample.sorted_values import CHUNK, SortedValues
from nbfreq_desktop.engine.sample.sorting import in_parallel

#: The relative floating-point error that is forgiven in deciding on a link.
SLACK = 2 * np.finfo(np.float64).eps
#: Long arrays are searched for gaps in blocks of this many entries.
_GAP_BLOCK = 256


@np.errstate(over="ignore")
def link_limit(values: Floats, zeta: float | Floats) -> Floats:
    """The highest value that each of `values` is linked to. This is the one rule for a link.

    The slack links 0.7 to 0.8 at ζ = 0.1, as a person would. Each step of the sum keeps the
    order of `values`, so the limit never decreases.
    """
    return (values + SLACK * np.abs(values)) + zeta * (1 + SLACK)


def after_last_linked(x: Floats, zeta: float, values: Floats) -> Ints:
    """One past the last index linked to each of `values`."""
    return x.searchsorted(link_limit(values, zeta), "right")


@np.errstate(over="ignore")
def first_linked(x: Floats, zeta: float, values: Floats) -> Ints:
    """The first index linked to each of `values`.

    It is the first whose `link_limit` takes the value in, which keeps links symmetric.
    """
    start = x.searchsorted(values - zeta - 4 * SLACK * (np.abs(values) + zeta))
    # That margin is generous. Where it let in a row too many, bisect with the rule itself.
    unsure = np.flatnonzero(link_limit(x.take(start, mode="clip"), zeta) < values)
    if len(unsure):
        wanted, low = values[unsure], np.minimum(start[unsure], len(x) - 1)
        high = np.full_like(low, len(x))
        while (high - low > 1).any():
            middle = (low + high) // 2
            falls_short = link_limit(x[middle], zeta) < wanted
            low, high = np.where(falls_short, middle, low), np.where(falls_short, high, middle)
        start[unsure] = high
    return start


def amount_within_zeta(ordered: SortedValues, zeta: float, positions: Floats) -> Ints:
    """The amount within ζ of each position: for a plain row, its degree plus one."""
    before = ordered.amount_below(first_linked(ordered.x, zeta, positions))
    if ordered.period is None:
        return ordered.amount_below(after_last_linked(ordered.x, zeta, positions)) - before
    ahead = ordered.two_turns.amount_below(after_last_linked(ordered.two_turns.x, zeta, positions))
    first_behind = first_linked(ordered.x, zeta, positions + ordered.period)
    wrapped_around = ordered.total - ordered.amount_below(first_behind)
    return np.minimum(ahead - before + wrapped_around, ordered.total)


def amount_within_zeta_of_each(ordered: SortedValues, zeta: float) -> Ints:
    """As `amount_within_zeta` at every entry's own position, but quicker."""
    if ordered.period is not None:
        return amount_within_zeta(ordered, zeta, ordered.x)
    reach = reach_of(ordered.x, zeta)
    degrees = degrees_of(reach)
    if ordered.cumulative is None:
        return np.add(degrees, 1, out=degrees)
    return ordered.cumulative[reach + 1] - ordered.cumulative[reach - degrees]


def as_degrees(ordered: SortedValues, amounts: Ints) -> np.ndarray:
    """Amounts within ζ as degrees: the other rows, or with weights the share of the weight."""
    return amounts / ordered.total if ordered.weighted else np.maximum(amounts - 1, 0)


def closes_circle(ordered: SortedValues, zeta: float) -> bool:
    """Whether circular data are linked across their widest gap too, and so form a ring."""
    if ordered.period is None:
        return False
    return bool(ordered.x[0] + ordered.period <= link_limit(ordered.x[-1:], zeta)[0])


def _advances_by_one(x: Floats, limits: Floats, low: int, high: int) -> bool:
    """Whether each limit takes in one more row than the last, as in evenly spaced data."""
    if high - low != len(limits) - 1:
        return False
    return bool(((limits[:-1] < x[low:high]) & (x[low:high] <= limits[1:])).all())


def reach_of(x: Floats, zeta: float, check: Callable[[], None] = lambda: None) -> Ints:
    """The whole network: for each index, the last index that it is linked to."""
    reach = np.empty(len(x), np.intp)

    def fill_alternate_chunks(first: int) -> None:
        for start in range(first, len(x), 2 * CHUNK):
            check()
            limits = link_limit(x[start : start + CHUNK], zeta)
            low, high = x.searchsorted(limits[[0, -1]], "right")
            part = reach[start : start + CHUNK]
            if _advances_by_one(x, limits, low, high):
                part[:] = np.arange(low - 1, high)
            else:
                # Searching only the stretch that can hold the answers keeps it in the cache.
                np.add(x[low:high].searchsorted(limits, "right"), low - 1, out=part)

    in_parallel(len(x), partial(fill_alternate_chunks, 0), partial(fill_alternate_chunks, CHUNK))
    return reach


def joined_reach(x: Floats, zetas: Floats, check: Callable[[], None] = lambda: None) -> Ints:
    """The networks at several ζ laid end to end as one, which saves NumPy calls on small data."""
    if len(zetas) == 1:
        return reach_of(x, zetas[0], check)
    offsets = len(x) * np.arange(len(zetas))[:, None] - 1
    return (x.searchsorted(link_limit(x, zetas[:, None]), "right") + offsets).ravel()


def degrees_of(reach: Ints) -> Ints:
    """The degree of each entry, from the reach of them all.

    A row's neighbours start after all the rows whose reach falls short of it.
    """
    degrees = np.empty_like(reach)
    for start in range(0, len(reach), CHUNK):
        stop = min(start + CHUNK, len(reach))
        low, high = reach.searchsorted([start, stop - 1])
        ending = np.bincount(reach[low:high] - (start - 1), minlength=stop - start)
        np.subtract(reach[start:stop] - low, ending.cumsum(), out=degrees[start:stop])
    return degrees


def repeat_in_chunks(values: np.ndarray, counts: Ints) -> np.ndarray:
    """`numpy.repeat` a chunk at a time, because it holds the GIL and would freeze the window."""
    bounds = np.concatenate(([0], counts.cumsum()))
    result = np.empty(bounds[-1], values.dtype)
    for start in range(0, len(result), CHUNK):
        stop = min(start + CHUNK, len(result))
        first, last = bounds.searchsorted([start, stop - 1], "right")
        inside = np.concatenate(([start], bounds[first:last], [stop]))
        result[start:stop] = values[first - 1 : last].repeat(inside[1:] - inside[:-1])
    return result


def cluster_starts(x: Floats, zeta: float) -> Ints:
    """The indices at which a new cluster starts, not counting 0."""
    if len(x) > CHUNK:
        # A block whose ends are linked holds no break, and in large data most are.
        firsts = np.arange(0, len(x) - 1, _GAP_BLOCK)
        ends = x.take(firsts + _GAP_BLOCK, mode="clip")
        firsts = firsts[ends > link_limit(x[firsts], zeta)]
        if len(firsts) * _GAP_BLOCK < len(x) // 4:
            after = (firsts[:, None] + np.arange(1, _GAP_BLOCK + 1)).ravel()
            after = after[after < len(x)]
            return after[x[after] > link_limit(x[after - 1], zeta)]
    return np.flatnonzero(x[1:] > link_limit(x[:-1], zeta)) + 1


def cluster_bounds(x: Floats, zeta: float) -> Ints:
    """Cluster k is `x[bounds[k] : bounds[k + 1]]`."""
    return np.concatenate(([0], cluster_starts(x, zeta), [len(x)]))


def largest_cluster_sizes(ordered: SortedValues, zetas: Floats) -> Ints:
    """The amount in the largest cluster at each of the ascending `zetas`, from the gaps alone."""
    x, sizes = ordered.x, np.full(len(zetas), ordered.total)
    breaks = cluster_starts(x, zetas[0])
    done = 0
    while done < len(zetas) and len(breaks):
        batch = zetas[done : done + max(1, CHUNK // 8 // len(breaks))]
        unbridged = x[breaks] > link_limit(x[breaks - 1], batch[:, None])
        starts = np.maximum.accumulate(unbridged * ordered.amount_below(breaks), axis=1)
        inner = (starts[:, 1:] - starts[:, :-1]).max(axis=1, initial=0)
        outer = np.maximum(starts[:, 0], ordered.total - starts[:, -1])
        sizes[done : done + len(batch)] = np.maximum(inner, outer)
        breaks = breaks[unbridged[-1]]
        done += len(batch)
    return sizes
