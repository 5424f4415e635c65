"""Who is linked to whom, answered from the sorted values `x` without building a graph.

The neighbours of a row are one run of `x`, so two searches give its degree, and a cluster ends
wherever the next value is out of reach.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.sample.sorted_values import CHUNK, SortedValues
from nbfreq_desktop.engine.sample.sorting import side_by_side

SLACK = 2 * np.finfo(np.float64).eps
_GAP_BLOCK = 256


@np.errstate(over="ignore")
def limit(values: Floats, zeta: float | Floats) -> Floats:
    """The highest value that each of `values` is linked to. This is the one rule for a link.

    The slack links 0.7 to 0.8 at ζ = 0.1, as a person would. Each step of the sum keeps the
    order of `values`, so the limit never decreases.
    """
    return (values + SLACK * np.abs(values)) + zeta * (1 + SLACK)


def run_stop(x: Floats, zeta: float, values: Floats) -> Ints:
    """One past the last index linked to each of `values`."""
    return x.searchsorted(limit(values, zeta), "right")


@np.errstate(over="ignore")
def run_start(x: Floats, zeta: float, values: Floats) -> Ints:
    """The first index whose limit takes in each of `values`, which keeps links symmetric."""
    start = x.searchsorted(values - zeta - 4 * SLACK * (np.abs(values) + zeta))
    # That margin is generous. Where it let in a row too many, bisect with the rule itself.
    unsure = np.flatnonzero(limit(x.take(start, mode="clip"), zeta) < values)
    if len(unsure):
        wanted, low = values[unsure], np.minimum(start[unsure], len(x) - 1)
        high = np.full_like(low, len(x))
        while (high - low > 1).any():
            middle = (low + high) // 2
            short = limit(x[middle], zeta) < wanted
            low, high = np.where(short, middle, low), np.where(short, high, middle)
        start[unsure] = high
    return start


def within(line: SortedValues, zeta: float, positions: Floats) -> Ints:
    """The amount within ζ of each position: for a plain row, its degree plus one."""
    before = line.amount_below(run_start(line.x, zeta, positions))
    if line.period is None:
        return line.amount_below(run_stop(line.x, zeta, positions)) - before
    ahead = line.twice.amount_below(run_stop(line.twice.x, zeta, positions))
    behind = line.total - line.amount_below(run_start(line.x, zeta, positions + line.period))
    return np.minimum(ahead - before + behind, line.total)


def within_each(line: SortedValues, zeta: float) -> Ints:
    """As `within` for the line's own entries, but quicker."""
    if line.period is not None:
        return within(line, zeta, line.x)
    reach = reach_of(line.x, zeta)
    degrees = degrees_of(reach)
    if line.cumulative is None:
        return np.add(degrees, 1, out=degrees)
    return line.cumulative[reach + 1] - line.cumulative[reach - degrees]


def as_degrees(line: SortedValues, amounts: Ints) -> np.ndarray:
    """Amounts within ζ as degrees: the other rows, or with weights the share of the weight."""
    return amounts / line.total if line.weighted else np.maximum(amounts - 1, 0)


def closes(line: SortedValues, zeta: float) -> bool:
    """Whether the links go right round a circle, which starts after its widest gap."""
    return line.period is not None and bool(line.x[0] + line.period <= limit(line.x[-1:], zeta)[0])


def _in_step(x: Floats, limits: Floats, low: int, high: int) -> bool:
    """Whether each limit takes in one more row than the last, as in evenly spaced data."""
    if high - low != len(limits) - 1:
        return False
    return bool(((limits[:-1] < x[low:high]) & (x[low:high] <= limits[1:])).all())


def reach_of(x: Floats, zeta: float, check: Callable[[], None] = lambda: None) -> Ints:
    """The whole network: for each index, the last index that it is linked to."""
    reach = np.empty(len(x), np.intp)

    def fill_every_other(first: int) -> None:
        for start in range(first, len(x), 2 * CHUNK):
            check()
            limits = limit(x[start : start + CHUNK], zeta)
            low, high = x.searchsorted(limits[[0, -1]], "right")
            part = reach[start : start + CHUNK]
            if _in_step(x, limits, low, high):
                part[:] = np.arange(low - 1, high)
            else:
                # Searching only the stretch that can hold the answers keeps it in the cache.
                np.add(x[low:high].searchsorted(limits, "right"), low - 1, out=part)

    side_by_side(len(x), partial(fill_every_other, 0), partial(fill_every_other, CHUNK))
    return reach


def joined_reach(x: Floats, zetas: Floats, check: Callable[[], None] = lambda: None) -> Ints:
    """The networks at several ζ laid end to end as one, which saves NumPy calls on small data."""
    if len(zetas) == 1:
        return reach_of(x, zetas[0], check)
    offsets = len(x) * np.arange(len(zetas))[:, None] - 1
    return (x.searchsorted(limit(x, zetas[:, None]), "right") + offsets).ravel()


def degrees_of(reach: Ints) -> Ints:
    """A row's run starts after all the rows whose reach falls short of it."""
    degrees = np.empty_like(reach)
    for start in range(0, len(reach), CHUNK):
        stop = min(start + CHUNK, len(reach))
        low, high = reach.searchsorted([start, stop - 1])
        ending = np.bincount(reach[low:high] - (start - 1), minlength=stop - start)
        np.subtract(reach[start:stop] - low, ending.cumsum(), out=degrees[start:stop])
    return degrees


def repeated(values: np.ndarray, counts: Ints) -> np.ndarray:
    """`numpy.repeat` a chunk at a time, because it holds the GIL and would freeze the window."""
    bounds = np.concatenate(([0], counts.cumsum()))
    result = np.empty(bounds[-1], values.dtype)
    for start in range(0, len(result), CHUNK):
        stop = min(start + CHUNK, len(result))
        first, last = bounds.searchsorted([start, stop - 1], "right")
        inside = np.concatenate(([start], bounds[first:last], [stop]))
        result[start:stop] = values[first - 1 : last].repeat(inside[1:] - inside[:-1])
    return result


def breaks_at(x: Floats, zeta: float) -> Ints:
    """The indices at which a new cluster starts, not counting 0."""
    if len(x) > CHUNK:
        # A block whose ends are linked holds no break, and in large data most are.
        firsts = np.arange(0, len(x) - 1, _GAP_BLOCK)
        ends = x.take(firsts + _GAP_BLOCK, mode="clip")
        firsts = firsts[ends > limit(x[firsts], zeta)]
        if len(firsts) * _GAP_BLOCK < len(x) // 4:
            after = (firsts[:, None] + np.arange(1, _GAP_BLOCK + 1)).ravel()
            after = after[after < len(x)]
            return after[x[after] > limit(x[after - 1], zeta)]
    return np.flatnonzero(x[1:] > limit(x[:-1], zeta)) + 1


def cluster_bounds(x: Floats, zeta: float) -> Ints:
    """Cluster k is `x[bounds[k] : bounds[k + 1]]`."""
    return np.concatenate(([0], breaks_at(x, zeta), [len(x)]))


def largest_cluster_sizes(line: SortedValues, zetas: Floats) -> Ints:
    """The amount in the largest cluster at each of the ascending `zetas`, from the gaps alone."""
    x, sizes = line.x, np.full(len(zetas), line.total)
    breaks = breaks_at(x, zetas[0])
    done = 0
    while done < len(zetas) and len(breaks):
        batch = zetas[done : done + max(1, CHUNK // 8 // len(breaks))]
        still_open = x[breaks] > limit(x[breaks - 1], batch[:, None])
        starts = np.maximum.accumulate(still_open * line.amount_below(breaks), axis=1)
        inner = (starts[:, 1:] - starts[:, :-1]).max(axis=1, initial=0)
        outer = np.maximum(starts[:, 0], line.total - starts[:, -1])
        sizes[done : done + len(batch)] = np.maximum(inner, outer)
        breaks = breaks[still_open[-1]]
        done += len(batch)
    return sizes
