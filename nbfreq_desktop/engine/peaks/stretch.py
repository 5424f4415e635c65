"""The curve for one stretch of a straight line."""

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.peaks.curve import (
    CELLS,
    POINTS_PER_CELL,
    Curve,
    chance_of_flat,
    draw_heights,
)
from nbfreq_desktop.engine.peaks.models import warps_for, with_pairs
from nbfreq_desktop.engine.peaks.splines import fit_splines
from nbfreq_desktop.engine.sample.counting import CellCounter
from nbfreq_desktop.engine.sample.rounding import RARE
from nbfreq_desktop.engine.sample.sorted_values import NORMAL_IQR, SortedValues

#: The curve covers this many robust σ on each side, or up to the farthest where a tail is heavy.
_REACH, _FARTHEST = 6.0, 40.0
#: The curve goes on past the outer rows by this many times their spacing. Less would hide that
#: the data end there, and more would make a hard edge look like a peak.
_PAD = 4
#: That spacing is the mean of so many gaps.
_OUTER_GAPS = 3


def _ends(counter: CellCounter, line: SortedValues, gaps: int) -> Floats:
    """Where the curve stops: past the outer rows and their cells, but within a natural bound."""
    x, outer = line.x, line.x[[0, -1]]
    gaps = min(gaps, line.rows - 1)
    ranks = (gaps + 0.5) * (line.total / line.rows)
    beyond = outer + _PAD * (outer - line.at_rank([ranks, line.total - ranks])) / gaps
    beyond = beyond.clip(*counter.bounds)
    low, high = counter.cells(outer)
    own = np.array([low[0], high[1]])
    if counter.rounding.heaped:
        # A favoured value's cell may reach past the last of the values between.
        inner = x[[x.searchsorted(outer[0], "right"), x.searchsorted(outer[1]) - 1]]
        own = own.clip(*(outer + (outer - inner) / 2))
    return np.array([min(own[0], beyond[0]), max(own[1], beyond[1])])


def _covered(
    counter: CellCounter, line: SortedValues, points: Floats, centre: float, spread: float
) -> SortedValues:
    """The rows that the curve is fitted to: all but far tails, and spikes at either end."""
    outer = min(max(4, int(RARE * len(points))), len(points) // 2)
    reach = (np.abs(points[[outer, -1 - outer]] - centre)).clip(_REACH * spread, _FARTHEST * spread)
    line = line.between(centre - reach[0], centre + reach[1])
    start, stop = 0, len(line.x)
    runs = list(zip(*counter.around(counter.spikes), strict=True))
    for low, high in runs:
        if start < stop and low <= line.x[start] <= high:
            start = int(line.x.searchsorted(high, "right"))
    for low, high in reversed(runs):
        if start < stop and low <= line.x[stop - 1] <= high:
            stop = int(line.x.searchsorted(low))
    return line.part(start, stop)


def fit_stretch(counter: CellCounter, line: SortedValues, points: Floats) -> Curve | None:
    """The curve for a stretch whose sketch is `points`; None where it has no width to fit."""
    lower, centre, upper = np.quantile(points, [0.25, 0.5, 0.75])
    cell = np.diff(np.concatenate(counter.cells(np.array([centre]))))[0]
    spread = max((upper - lower) / NORMAL_IQR, cell / 2) or np.ptp(points) / 4
    # Beyond these, floating point cannot tell the cells apart.
    if not 1e-12 * abs(centre) + 1e-290 < spread < 1e305:
        return None
    line = _covered(counter, line, points, centre, spread)
    if line.rows < 2 or line.x[0] == line.x[-1]:
        return None
    ends = (_ends(counter, line, _OUTER_GAPS) - centre) / spread
    # Among wild values, a rounding cell may be as wild.
    low, high = ends.clip(-2 * _FARTHEST, 2 * _FARTHEST)
    models = warps_for(low, high)
    # Cells are equal on the mean of the warped axes, so that they are fine enough for each.
    rough = np.sinh(np.linspace(np.arcsinh(low), np.arcsinh(high), CELLS))
    mean = models.warp(rough)[0].mean(axis=0)
    u = np.interp(np.linspace(mean[0], mean[-1], CELLS * POINTS_PER_CELL + 1), mean, rough)
    marks = centre + spread * u
    edges, scatter = counter.edges(marks[::POINTS_PER_CELL]), counter.scatter(counter.edges(marks))
    counts = counter.counts(edges) / scatter
    if not counts.any():
        return None
    plain = (edges - centre) / spread
    models = with_pairs(models, counts, plain)
    posterior = fit_splines(counts, plain, models, False)
    flat = chance_of_flat(
        counts, edges.clip(*_ends(counter, line, line.rows - 1)), posterior, scatter
    )
    positions = np.unique(marks.clip(line.x[0], line.x[-1]))
    warped, slopes = models.warp(np.concatenate(([low], (positions - centre) / spread, [high])))
    places = (warped[:, 1:-1] - warped[:, :1]) / (warped[:, -1:] - warped[:, :1])
    heights = draw_heights(posterior, places, slopes[:, 1:-1] * (scatter / counter.evidence), False)
    return Curve(positions, heights / spread, flat, scatter)
