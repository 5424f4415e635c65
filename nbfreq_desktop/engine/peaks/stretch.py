"""Fitting a curve to one stretch of continuous data: a run of values with no very wide gap."""

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.peaks.curve import (
    CELLS,
    POINTS_PER_CELL,
    Curve,
    probability_of_flat,
)
from nbfreq_desktop.engine.peaks.detail import fit_density
from nbfreq_desktop.engine.peaks.models import single_peak_models, with_mixtures
from nbfreq_desktop.engine.peaks.reading import SMALL_PEAK_ROWS
from nbfreq_desktop.engine.sample.counting import CellCounter
from nbfreq_desktop.engine.sample.rounding import RARE_SHARE
from nbfreq_desktop.engine.sample.sorted_values import NORMAL_IQR, SortedValues

#: The curve covers 6 robust σ on each side of the median, or up to 40 where a tail is heavy.
_USUAL_EXTENT, _MAX_EXTENT = 6.0, 40.0
#: A tail is followed to this many times the distance of its last small peak, so that none is cut in
#: two. At least this many quantiles are too few for one.
_FAR_MARGIN, _FAR_POINTS = 1.3, 4
#: The curve goes on past the outermost rows by this many times their spacing. Less would hide that
#: the data end there, and more would make a hard edge look like a peak.
_PADDING = 4
#: That spacing is the mean of this many gaps.
_OUTER_GAPS = 3


def _curve_ends(counter: CellCounter, ordered: SortedValues, gaps: int) -> Floats:
    """Where the curve stops: past the outer rows and their cells, but within a natural bound."""
    x, outer = ordered.x, ordered.x[[0, -1]]
    gaps = min(gaps, ordered.rows - 1)
    ranks = (gaps + 0.5) * (ordered.total / ordered.rows)
    padded = outer + _PADDING * (outer - ordered.at_rank([ranks, ordered.total - ranks])) / gaps
    padded = padded.clip(*counter.bounds)
    low, high = counter.cells(outer)
    cell_ends = np.array([low[0], high[1]])
    if counter.rounding.heaped:
        # A favoured value's cell may reach past the last of the values between.
        inner = x[[x.searchsorted(outer[0], "right"), x.searchsorted(outer[1]) - 1]]
        cell_ends = cell_ends.clip(*(outer + (outer - inner) / 2))
    return np.array([min(cell_ends[0], padded[0]), max(cell_ends[1], padded[1])])


def _rows_to_fit(
    counter: CellCounter, ordered: SortedValues, points: Floats, centre: float, spread: float
) -> SortedValues:
    """The rows that the curve is fitted to: all but far tails, and spikes at either end."""
    small_peak = min(RARE_SHARE, SMALL_PEAK_ROWS / counter.effective_size)
    outer = min(max(_FAR_POINTS, int(small_peak * len(points))), len(points) // 2)
    reach = _FAR_MARGIN * np.abs(points[[outer, -1 - outer]] - centre)
    reach = reach.clip(_USUAL_EXTENT * spread, _MAX_EXTENT * spread)
    ordered = ordered.between(centre - reach[0], centre + reach[1])
    start, stop = 0, len(ordered.x)
    runs = list(zip(*counter.equal_range(counter.spikes), strict=True))
    for low, high in runs:
        if start < stop and low <= ordered.x[start] <= high:
            start = int(ordered.x.searchsorted(high, "right"))
    for low, high in reversed(runs):
        if start < stop and low <= ordered.x[stop - 1] <= high:
            stop = int(ordered.x.searchsorted(low))
    return ordered.part(start, stop)


def fit_stretch(
    counter: CellCounter, ordered: SortedValues, points: Floats, design_effect: float
) -> Curve | None:
    """Fit a curve to a stretch; None if it has no width to fit.

    `ordered` holds the stretch's rows, and `points` its evenly spaced quantiles without spikes.
    """
    lower, centre, upper = np.quantile(points, [0.25, 0.5, 0.75])
    cell = np.diff(np.concatenate(counter.cells(np.array([centre]))))[0]
    spread = max((upper - lower) / NORMAL_IQR, cell / 2) or np.ptp(points) / 4
    # Beyond these, floating point cannot tell the cells apart.
    if not 1e-12 * abs(centre) + 1e-290 < spread < 1e305:
        return None
    ordered = _rows_to_fit(counter, ordered, points, centre, spread)
    if ordered.rows < 2 or ordered.x[0] == ordered.x[-1]:
        return None
    ends = (_curve_ends(counter, ordered, _OUTER_GAPS) - centre) / spread
    # Where some values are extreme, a rounding cell may be extremely wide too.
    low, high = ends.clip(-2 * _MAX_EXTENT, 2 * _MAX_EXTENT)
    models = single_peak_models(low, high)
    # The cells are equally wide on the mean of the warped axes, so that they are fine enough for
    # every model.
    coarse_grid = np.sinh(np.linspace(np.arcsinh(low), np.arcsinh(high), CELLS))
    mean_warp = models.warp(coarse_grid)[0].mean(axis=0)
    even_grid = np.linspace(mean_warp[0], mean_warp[-1], CELLS * POINTS_PER_CELL + 1)
    marks = centre + spread * np.interp(even_grid, mean_warp, coarse_grid)
    edges = counter.edges(marks[::POINTS_PER_CELL])
    overdispersion = max(counter.overdispersion(counter.edges(marks)), design_effect)
    counts = counter.counts(edges) / overdispersion
    if not counts.any():
        return None
    standard_edges = (edges - centre) / spread
    models = with_mixtures(models, counts, standard_edges)
    density = fit_density(counts, standard_edges, models, cell / spread)
    uniform_edges = edges.clip(*_curve_ends(counter, ordered, ordered.rows - 1))
    flat_probability = probability_of_flat(
        counts, uniform_edges, density.log_marginal_likelihood, overdispersion
    )
    positions = np.unique(marks.clip(ordered.x[0], ordered.x[-1]))
    heights = density.draw((positions - centre) / spread) * overdispersion / counter.effective_size
    return Curve(positions, heights / spread, flat_probability, overdispersion)
