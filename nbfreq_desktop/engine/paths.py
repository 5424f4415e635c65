"""Shortest paths, links and densities of the network, exactly and in linear time.

Jumping from a row to its `reach` is always a shortest way forward. So with `end` the last index
of its cluster, the distances from row i to all later rows sum to S[i] = (end − i) + S[reach[i]].
"""

from collections.abc import Callable

import numpy as np

from .common import Floats, Ints
from .links import CHUNK

_WIDE_LEVEL = 1024


def _walk(reach: Ints, bounds: Ints, check: Callable[[], None]) -> tuple[Ints, np.ndarray]:
    """For each row, S and the number of jumps to the end of its cluster.

    Works back from the last row, a block at a time, so that all jumps out of a block land on
    finished rows. Jumps that stay inside a block are first joined up by pointer doubling.
    """
    sums = np.repeat(bounds[1:] - 1, np.diff(bounds))
    hops = np.zeros(len(reach), np.int32)
    stop = len(reach)
    while stop:
        check()
        start = max(0, stop - CHUNK)
        level = start + int(reach[start:stop].searchsorted(stop))
        if stop - level >= _WIDE_LEVEL:
            start = level
        target, total = reach[start:stop], sums[start:stop]
        total -= np.arange(start, stop)
        jumps = (total > 0).astype(np.int32)
        # Rows from `inside` on jump out of the block. A cluster's end jumps to itself and adds 0.
        while inside := int(target.searchsorted(stop)):
            local = target[:inside] - start
            further = jumps.take(local)
            if not further.any():
                break
            jumps[:inside] += further
            total[:inside] += total.take(local)
            target = np.concatenate((target.take(local), target[inside:]))
        total += sums.take(target)
        hops[start:stop] = jumps + hops.take(target)
        stop = start
    return sums, hops


def path_metrics(
    reach: Ints, n: int, check: Callable[[], None] = lambda: None
) -> dict[str, Floats]:
    """Figures of one or more networks of `n` rows each, laid end to end in `reach`.

    Each entry has one figure per network, NaN where it is undefined. `check` is called often,
    and may raise to stop the work.
    """
    firsts = np.arange(0, len(reach), n)
    ends = [
        start + np.flatnonzero(part == np.arange(start, start + len(part)))
        for start in range(0, len(reach), CHUNK)
        for part in [reach[start : start + CHUNK]]
    ]
    bounds = np.concatenate([[-1], *ends]) + 1
    starts, sizes = bounds[:-1], np.diff(bounds)
    first_cluster = starts.searchsorted(firsts)
    clusters = np.diff(first_cluster, append=len(starts))
    pairs = sizes * (sizes - 1) // 2
    links = np.add.reduceat(reach, starts) - starts * sizes - pairs

    giant_size = np.maximum.reduceat(sizes, first_cluster)
    candidates = np.flatnonzero(sizes == np.repeat(giant_size, clusters))
    giant = candidates[candidates.searchsorted(first_cluster)]

    sums, hops = _walk(reach, bounds, check)
    # Summed as floats: the total can pass 2^63.
    distance = sums.reshape(-1, n).sum(axis=1, dtype=np.float64)
    all_links = np.add.reduceat(links, first_cluster)
    with np.errstate(invalid="ignore"):
        return {
            "pg": giant_size / n,
            "diameter": np.maximum.reduceat(hops[starts], first_cluster).astype(np.intp),
            "avg_path_length": distance / np.add.reduceat(pairs, first_cluster),
            "links": all_links,
            "density": all_links / (n * (n - 1) / 2),
            "giant_density": links[giant] / pairs[giant],
            "clusters": clusters,
        }
