"""The NB histogram, at as many points as a drawing needs."""

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.network.links import as_degrees, within
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.settings import positive


def degrees_at(sample: Sample, zeta: float, values: ArrayLike) -> np.ndarray:
    """The degree that a row has at each of `values`: the rows within ζ less one, never below 0.

    With weights it is the share of the weight within ζ.
    """
    positions = sample.to_position(values)
    flat = positions.ravel()
    finite = np.isfinite(flat)
    amounts = within(sample.scaled, positive(zeta), np.where(finite, flat, 0))
    return as_degrees(sample.scaled, amounts * finite).reshape(positions.shape)


def evenly(low: float, high: float, points: int) -> Floats:
    """`numpy.linspace` for ends whose difference may be too large for a float."""
    marks = 2 * np.linspace(low / 2, high / 2, points)
    marks[[0, -1]] = low, high
    return marks


def spread_out(x: Floats, points: int, log: bool = False) -> Floats:
    """Distinct values of `x`: all where they are few, else about `points` over axis and ranks."""
    if len(x) <= 4 * points:
        distinct = np.unique(x)
        if len(distinct) <= points:
            return distinct
    lowest = x.take(x.searchsorted(0, "right"), mode="clip")
    marks = max(2, points // 2)
    axis = np.geomspace(lowest, x[-1], marks) if log and lowest > 0 else evenly(x[0], x[-1], marks)
    after = x.searchsorted(axis)
    ranks = np.linspace(0, len(x) - 1, marks).astype(np.intp)
    chosen = np.unique(x.take(np.concatenate((after, ranks)), mode="clip"))
    # Add the values next to those until none is left out or there are enough: heavily tied
    # data then show every value, and a gap shows both of its ends.
    fresh = chosen
    while len(fresh):
        beside = np.concatenate((x.searchsorted(fresh) - 1, x.searchsorted(fresh, "right")))
        fresh = np.setdiff1d(x.take(beside, mode="clip"), chosen)
        if len(chosen) + len(fresh) > points:
            break
        chosen = np.union1d(chosen, fresh)
    shores = after[1:][np.diff(after) == 0] - 1
    return np.union1d(chosen, x.take(shores, mode="clip"))


def curve(
    sample: Sample,
    zeta: float,
    low: float | None = None,
    high: float | None = None,
    points: int = 2000,
    log: bool = False,
) -> tuple[Floats, np.ndarray]:
    """Ascending real values from `low` to `high` with their exact degrees.

    One neighbour beyond each end is included, so that a line runs to the edge of the view.
    With `log`, the points are spread for a logarithmic value axis.
    """
    x = sample.sorted
    start = 0 if low is None else int(x.searchsorted(low))
    stop = len(x) if high is None else max(start, int(x.searchsorted(high, "right")))
    inside = spread_out(x[start:stop], points, log or sample.log10)
    values = np.concatenate((x[max(0, start - 1) : start], inside, x[stop : stop + 1]))
    return values, degrees_at(sample, zeta, values)
