"""Every metric of the network at many values of ζ."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats, Progress, report
from nbfreq_desktop.engine.network.best_linked import (
    ModeCandidate,
    best_linked,
    highest_amount,
    leading_candidate,
)
from nbfreq_desktop.engine.network.links import CHUNK, as_degrees, degrees_of, joined_reach
from nbfreq_desktop.engine.network.mode import homogeneity
from nbfreq_desktop.engine.network.paths import path_metrics
from nbfreq_desktop.engine.sample.sample import Sample, as_sample
from nbfreq_desktop.engine.settings import zeta_list

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (
    "zeta",
    "pg",
    "diameter",
    "avg_path_length",
    "mode",
    "max_degree",
    "homogeneity",
    "links",
    "density",
    "giant_density",
    "clusters",
)
_TWO_THREADS_FROM = 50_000

Metrics = dict[str, np.ndarray]


def _measure(
    sample: Sample, zetas: Floats, fixed_mode: ModeCandidate | None, check: Callable[[], None]
) -> Metrics:
    ordered, size = sample.scaled, len(sample.sorted)
    highest: Iterable[tuple[int, Floats]]
    if size > CHUNK // 8 or ordered.cumulative is not None or ordered.period is not None:
        highest = (best_linked(ordered, zeta, 0, size) for zeta in zetas)
    else:
        degrees = degrees_of(joined_reach(ordered.x, zetas)).reshape(-1, size)
        highest = (highest_amount(ordered.x, row) for row in degrees + 1)
    amounts, positions, median = [], [], float(ordered.quantile(0.5))
    for zeta, (amount, tied) in zip(zetas.tolist(), highest, strict=True):
        check()
        amounts.append(amount)
        positions.append((fixed_mode or leading_candidate(ordered, tied, zeta, median)).position)
    modes = sample.to_data(positions)
    return path_metrics(ordered, zetas, check) | {
        "zeta": zetas,
        "mode": modes,
        "max_degree": as_degrees(ordered, np.array(amounts)),
        "homogeneity": homogeneity(sample, zetas, modes),
    }


class _Stopped(Exception):
    """Ends a worker thread whose results are no longer wanted."""


def _on_two_threads(
    sample: Sample,
    batches: list[Floats],
    fixed_mode: ModeCandidate | None,
    progress: Progress | None,
) -> list[Metrics]:
    """`progress` is called on the caller's thread only, and what it raises stops the workers."""
    stopped = Event()

    def check() -> None:
        if stopped.is_set():
            raise _Stopped

    pool = ThreadPoolExecutor(2)
    try:
        jobs = [pool.submit(_measure, sample, batch, fixed_mode, check) for batch in batches]
        for done, job in enumerate(jobs):
            report(progress, done / len(jobs))
            while wait([job], timeout=0.05).not_done:
                report(progress, done / len(jobs))
            job.result()
        return [job.result() for job in jobs]
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


def sweep_metrics(
    sample: Sample,
    zetas: Iterable[float],
    progress: Progress | None = None,
    fixed_mode: ModeCandidate | None = None,
) -> Metrics:
    """One array for each of `COLUMNS`, in the order of `zetas`; NaN where a metric is undefined.

    The mode is the best-linked value at each ζ, unless a `fixed_mode` is given.
    """
    grid = np.array(zeta_list(zetas))
    size = max(1, CHUNK // len(sample.sorted))
    batches = [grid[start : start + size] for start in range(0, len(grid), size)]
    if len(sample.sorted) >= _TWO_THREADS_FROM:
        parts = _on_two_threads(sample, batches, fixed_mode, progress)
    else:
        parts = []
        for batch in batches:
            report(progress, len(parts) / len(batches))
            parts.append(_measure(sample, batch, fixed_mode, lambda: None))
    report(progress, 1.0)
    return {name: np.concatenate([part[name] for part in parts]) for name in COLUMNS}


def sweep(values: ArrayLike | Sample, zetas: Iterable[float]) -> "pd.DataFrame":
    """Measure the network of one column at each of several link ranges.

    Parameters
    ----------
    values : array_like of shape (rows,), or Sample
        The numbers. NaN and ±inf are missing.
    zetas : iterable of float
        From 1 to 10,000 link ranges, each above zero.

    Returns
    -------
    pandas.DataFrame
        One row for each ζ, in the order given. The columns are zeta, pg, diameter, avg_path_length,
        mode, max_degree, homogeneity, links, density and giant_density, as on a `Result`, and
        clusters, their number. The mode is always the best-linked value. What is undefined is NaN.

    Raises
    ------
    AnalysisError
        If the values or a ζ cannot be used.

    Examples
    --------
    >>> sweep([1, 2, 3, 10], [1, 7])["pg"].tolist()
    [0.75, 1.0]
    """
    import pandas as pd

    return pd.DataFrame(sweep_metrics(as_sample(values), zetas))
