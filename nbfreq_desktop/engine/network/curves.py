"""The NB histogram, at as many points as a drawing needs."""

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.network.links import amount_within_zeta, as_degrees
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.settings import positive


def degrees_at(sample: Sample, zeta: float, values: ArrayLike) -> np.ndarray:
    """The degree that a row has at each of `values`: the rows within ζ less one, never below 0.

    With weights it is the share of the weight within ζ.
    """
    positions = sample.to_position(values)
    flat = positions.ravel()
    finite = np.isfinite(flat)
    amounts = amount_within_zeta(sample.scaled, positive(zeta), np.where(finite, flat, 0))
    return as_degrees(sample.scaled, amounts * finite).reshape(positions.shape)


def safe_linspace(low: float, high: float, points: int) -> Floats:
    """`numpy.linspace` for ends whose difference may be too large for a float."""
    marks = 2 * np.linspace(low / 2, high / 2, points)
    marks[[0, -1]] = low, high
    return marks


def thin_out(x: Floats, points: int, log: bool = False) -> Floats:
    """About `points` distinct values of the ascending `x`, for drawing; all where they are few.

    Half are evenly spaced along the axis, which is logarithmic with `log`, and half by rank.
    """
    if len(x) <= 4 * points:
        distinct = np.unique(x)
        if len(distinct) <= points:
            return distinct
    lowest = x.take(x.searchsorted(0, "right"), mode="clip")
    marks = max(2, points // 2)
    if log and lowest > 0:
        axis = np.geomspace(lowest, x[-1], marks)
    else:
        axis = safe_linspace(x[0], x[-1], marks)
    after = x.searchsorted(axis)
    ranks = np.linspace(0, len(x) - 1, marks).astype(np.intp)
    chosen = np.unique(x.take(np.concatenate((after, ranks)), mode="clip"))
    # Add the values next to those until none is left out or there are enough: heavily tied
    # data then show every value, and a gap shows both of its ends.
    new = chosen
    while len(new):
        neighbours = np.concatenate((x.searchsorted(new) - 1, x.searchsorted(new, "right")))
        new = np.setdiff1d(x.take(neighbours, mode="clip"), chosen)
        if len(chosen) + len(new) > points:
            break
        chosen = np.union1d(chosen, new)
    gap_starts = after[1:][np.diff(after) == 0] - 1
    return np.union1d(chosen, x.take(gap_starts, mode="clip"))


def curve(
    sample: Sample,
    zeta: float,
    low: float | None = None,
    high: float | None = None,
    points: int = 2000,
    log: bool = False,
) -> tuple[Floats, np.ndarray]:
    """The NB histogram: observed values, and their exact degrees.

    Parameters
    ----------
    sample : Sample
    zeta : float
        The link range, on the sample's scale.
    low, high : float, optional
        The range in view. One value beyond each end is included, so that a drawn line runs to the
        edge.
    points : int, default 2000
        About how many values to return at most.
    log : bool, default False
        Whether to space them for a logarithmic axis.

    Returns
    -------
    values, degrees : ndarray
        Ascending values of the sample, and the degree of each.
    """
    x = sample.sorted
    start = 0 if low is None else int(x.searchsorted(low))
    stop = len(x) if high is None else max(start, int(x.searchsorted(high, "right")))
    inside = thin_out(x[start:stop], points, log or sample.log10)
    values = np.concatenate((x[max(0, start - 1) : start], inside, x[stop : stop + 1]))
    return values, degrees_at(sample, zeta, values)
