"""Shortest paths, links and densities of the network, exactly and in linear time.

Jumping from a row to its `reach` is always a shortest way forward. So with `end` the last index
of its cluster, the distances from row i to all later rows sum to S[i] = (end − i) + S[reach[i]].
"""

from collections.abc import Callable

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.network.links import (
    CHUNK,
    closes_circle,
    joined_reach,
    largest_cluster_sizes,
    repeat_in_chunks,
)
from nbfreq_desktop.engine.network.ring import ring_metrics
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: A run of this many rows that all jump out of their block is handled as a block of its own.
_WIDE_LEVEL = 1024
#: The low bits of a packed integer, which hold a number of jumps.
_JUMP_BITS = CHUNK.bit_length()
#: With more rows than this, pairs of rows outgrow 64-bit integers and are summed as floats.
_MAX_INTEGER_ROWS = 2**31


def _join_jumps(target: Ints, total: Ints, jumps: np.ndarray) -> tuple[Ints, np.ndarray]:
    """Pointer doubling: join the jumps in `target` until each leaves the block or ends a cluster.

    Returns the sums of `total` and of `jumps` along the joined jumps. To look both up at once, they
    are packed into one integer, or into one complex number where the totals are floats.
    """
    packed = total.dtype.kind == "i"
    combined = (total << _JUMP_BITS) | jumps if packed else total + 1j * jumps
    while inside := int(target.searchsorted(len(target))):
        local = target[:inside]
        further = combined.take(local)
        # A cluster's end jumps to itself and adds 0.
        if not (further[0] or further.any()):
            break
        combined[:inside] += further
        local[:] = target.take(local)
    if not packed:
        return combined.real, combined.imag.astype(np.int32)
    return combined >> _JUMP_BITS, combined & ((1 << _JUMP_BITS) - 1)


def _sum_distances(reach: Ints, sums: Ints, check: Callable[[], None]) -> np.ndarray:
    """Turn `sums` from end − i into S, and return each row's jumps to the end of its cluster.

    Works back from the last row, a block at a time, so that all jumps out of a block land on
    finished rows. Jumps that stay inside a block are first joined up by pointer doubling.
    """
    hops = np.zeros(len(reach), np.int32)
    stop = len(reach)
    while stop:
        check()
        start = max(0, stop - CHUNK)
        level = start + int(reach[start:stop].searchsorted(stop))
        if stop - level >= _WIDE_LEVEL:
            start = level
        target, total = reach[start:stop] - start, sums[start:stop]
        jumps: np.ndarray = total > 0
        if target[0] < len(target):
            total[:], jumps = _join_jumps(target, total, jumps)
        total += sums[start:].take(target)
        np.add(jumps, hops[start:].take(target), out=hops[start:stop])
        stop = start
    return hops


def _cluster_bounds(reach: Ints) -> Ints:
    """A cluster ends at a row that reaches no further than itself."""
    bounds = [np.zeros(1, np.intp)]
    for start in range(0, len(reach), CHUNK):
        part = reach[start : start + CHUNK]
        if part[0] < start + len(part):
            bounds.append(start + 1 + np.flatnonzero(part == np.arange(start, start + len(part))))
    return np.concatenate(bounds)


def _measure(
    reach: Ints, counts: Ints | None, networks: int, check: Callable[[], None]
) -> dict[str, Floats]:
    """The metrics of several networks of the same rows, laid end to end in `reach`.

    With `counts`, each entry of `reach` stands for that many rows of equal value.
    """
    bounds = _cluster_bounds(reach)
    starts, entries = bounds[:-1], np.diff(bounds)
    if counts is None:
        sizes = entries
        links = np.add.reduceat(reach, starts) - starts * sizes - sizes * (sizes - 1) // 2
        sums = repeat_in_chunks(bounds[1:] - 1, entries)
        for start in range(0, len(sums), CHUNK):
            sums[start : start + CHUNK] -= np.arange(start, min(start + CHUNK, len(sums)))
    else:
        counts = np.tile(counts, networks)
        cumulative = counts.cumsum()
        sizes, tied_pairs = np.add.reduceat(counts, starts), counts * (counts - 1) // 2
        links = np.add.reduceat(counts * (cumulative[reach] - cumulative) + tied_pairs, starts)
        sums = repeat_in_chunks(cumulative[bounds[1:] - 1], entries) - cumulative
    hops = np.maximum(_sum_distances(reach, sums, check)[starts], sizes > 1)
    # Summed as floats: the total can pass 2^63.
    distances = sums if counts is None else sums * counts.astype(np.float64) + tied_pairs
    distance = distances.reshape(networks, -1).sum(axis=1, dtype=np.float64)

    first_cluster = starts.searchsorted(np.arange(networks) * (len(reach) // networks))
    clusters = np.diff(first_cluster, append=len(starts))
    giant_size = np.maximum.reduceat(sizes, first_cluster)
    candidates = np.flatnonzero(sizes == repeat_in_chunks(giant_size, clusters))
    giant = candidates[candidates.searchsorted(first_cluster)]
    pairs, all_links = sizes * (sizes - 1) // 2, np.add.reduceat(links, first_cluster)
    n = int(sizes.sum()) // networks
    with np.errstate(invalid="ignore"):
        return {
            "pg": giant_size / n,
            "diameter": np.maximum.reduceat(hops, first_cluster).astype(np.intp),
            "avg_path_length": distance / np.add.reduceat(pairs, first_cluster),
            "links": all_links,
            "density": all_links / (n * (n - 1) / 2),
            "giant_density": links[giant] / pairs[giant],
            "clusters": clusters,
        }


def path_metrics(
    ordered: SortedValues, zetas: Floats, check: Callable[[], None] = lambda: None
) -> dict[str, Floats]:
    """Each metric of the network by name, with one value per ζ; NaN where it is undefined.

    With weights, pg is the share of the weight, and all else is that of the rows. `check` is called
    often, and may raise to stop the work.
    """
    values, counts = ordered.pooled
    if counts is not None and ordered.rows * len(zetas) > _MAX_INTEGER_ROWS:
        counts = counts.astype(np.float64)
    metrics = _measure(joined_reach(values, zetas, check), counts, len(zetas), check)
    for k, zeta in enumerate(zetas.tolist()):
        if closes_circle(ordered, zeta):
            for name, value in ring_metrics(ordered, zeta, check).items():
                metrics[name][k] = value
    if ordered.weighted:
        order = zetas.argsort()
        metrics["pg"][order] = largest_cluster_sizes(ordered, zetas[order]) / ordered.total
    return metrics
