"""Points from which to search for a mixture.

A *point* has shape (3, components): the components' log shares, their means and their log SDs.
"""

from collections.abc import Iterator

import numpy as np

from nbfreq_desktop.engine.common import Floats

#: Only so many components are tried as two: those whose share times SD is the largest.
_MAX_SPLITS = 3


def partitions(low: Floats, high: Floats, rows: Floats) -> Iterator[list[Floats]]:
    """Starts for one component, then two and so on, from the best cuts of the cells into runs.

    The cuts are exact, by dynamic programming (Fisher 1958). Each count gets two starts: least
    squares suits components of like size, and the classification likelihood finds small ones.
    """
    closed = np.flatnonzero(np.isfinite(high - low))
    closed = closed[np.argsort(low[closed], kind="stable")]
    low, high, shares = low[closed], high[closed], rows[closed] / rows[closed].sum()
    if len(closed) > 2:
        # An end cell may reach out to a wild value, so only its inner part is used.
        reach = high[-2] - low[1]
        low[0], high[-1] = max(low[0], low[1] - reach / 8), min(high[-1], high[-2] + reach / 8)
    middles, within = (low + high) / 2, (high - low) ** 2 / 12
    sums = np.cumsum(shares * [np.ones(len(shares)), middles, middles**2 + within], axis=1)
    sums = np.pad(sums, ((0, 0), (1, 0)))
    # Each of these is for the run from cell i up to, but without, cell j.
    share, first_moment, second_moment = sums[:, None, :] - sums[:, :, None]
    mean = first_moment / share
    variance = np.maximum(second_moment / share - mean**2, within.min())
    runs = np.array([np.log(share), mean, np.log(variance) / 2])
    costs = np.where(share > 0, [share * variance, share * (runs[2] - runs[0])], np.inf)
    least = costs[:, 0]
    previous_cuts: list[np.ndarray] = []
    for _ in closed:
        starts = []
        for kind in range(len(costs)):
            cuts = [len(closed)]
            for previous in reversed(previous_cuts):
                cuts.insert(0, previous[kind, cuts[0]])
            starts.append(runs[:, [0, *cuts[:-1]], cuts])
        yield starts
        totals = least[:, :, None] + costs
        previous_cuts.append(totals.argmin(axis=1))
        least = totals.min(axis=1)


def with_one_more(point: Floats) -> list[Floats]:
    """Starts with one more component: one split in two side by side, or a broad one added."""
    starts = []
    for index in np.argsort(-point[0] - point[2])[:_MAX_SPLITS]:
        log_share, mean, log_sd = point[:, index]
        # The halves keep the mean and the variance of the whole: 0.8² + 0.6² = 1.
        halves = [
            (log_share - np.log(2), mean + side * np.exp(log_sd), log_sd + np.log(0.6))
            for side in (-0.8, 0.8)
        ]
        starts.append(np.column_stack((np.delete(point, index, axis=1), *halves)))
    shares, means, sds = np.exp(point[0]), point[1], np.exp(point[2])
    centre = shares @ means
    spread = np.sqrt(shares @ (sds**2 + (means - centre) ** 2))
    return [*starts, np.column_stack((point, (np.log(0.05), centre, np.log(2 * spread))))]
