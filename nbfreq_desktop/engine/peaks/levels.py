"""The curve for ratings, small counts and other data with a few levels."""

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.peaks.curve import Curve, draw_heights, probability_of_flat
from nbfreq_desktop.engine.peaks.models import UNWARPED
from nbfreq_desktop.engine.peaks.splines import fit_splines
from nbfreq_desktop.engine.sample.counting import CellCounter
from nbfreq_desktop.engine.sample.rounding import MAX_LEVELS, RARE_SHARE

#: Among unevenly spaced levels, a gap this many times those on both sides gets an empty cell.
_VALLEY_GAP = 3


def _level_edges(counter: CellCounter) -> Floats:
    """The edges of a cell for each level, and of an empty one where a level is plainly unused."""
    ordered = counter.ordered
    value_counts, step = counter.rounding.value_counts, counter.rounding.step
    outer_ranks = np.array([RARE_SHARE / 2, 1 - RARE_SHARE / 2]) * ordered.total
    low, high = counter.to_data(ordered.at_rank(outer_ranks))
    # Use the even steps of the rounding, unless most of them would be empty.
    if step is not None and high - low < 2 * MAX_LEVELS * step:
        first, last = counter.rounding.cells([low, high])[0]
        return first + step * np.arange(round((last - first) / step) + 2)
    # A rare value between the levels, such as an imputed mean, counts with the nearer level.
    values = value_counts.values[value_counts.amounts >= RARE_SHARE * ordered.total]
    gaps = np.diff(values)
    if not len(gaps):
        return gaps
    padded = np.pad(gaps, 1, constant_values=np.inf)
    wide = gaps > _VALLEY_GAP * np.maximum(padded[:-2], padded[2:])
    inner = values[:-1] + gaps / 2, (values[:-1] + gaps / 4)[wide]
    return np.sort(np.concatenate(([values[0] - gaps[0] / 2], *inner, [values[-1] + gaps[-1] / 2])))


def fit_levels(counter: CellCounter, design_effect: float) -> Curve | None:
    """Fit a curve to the counts of the levels, taken as equally far apart; None for one level."""
    value_counts, bounds = counter.rounding.value_counts, _level_edges(counter)
    if len(bounds) < 3 or not np.isfinite(bounds).all():
        return None
    size = counter.effective_size / design_effect
    counts = counter.shares(counter.to_position(bounds)) * size
    index = np.arange(len(counts))
    centre = np.average(index, weights=counts)
    spread = np.sqrt(np.average((index - centre) ** 2, weights=counts) + 1 / 12)
    edges = (np.arange(len(bounds)) - 0.5 - centre) / spread
    posterior = fit_splines(counts, edges, UNWARPED, closed=False)
    factor = np.array([[1 / spread / size]])
    heights = draw_heights(posterior, (index[None] + 0.5) / len(index), factor, closed=False)
    # Each cell is placed at its most frequent value, or if empty at its middle.
    values = (bounds[1:] + bounds[:-1]) / 2
    ranked = value_counts.values[np.argsort(value_counts.amounts, kind="stable")]
    ranked = ranked[(ranked > bounds[0]) & (ranked < bounds[-1])]
    values[bounds.searchsorted(ranked) - 1] = ranked
    return Curve(
        counter.to_position(values),
        heights,
        probability_of_flat(counts, edges, posterior.log_marginal_likelihood, design_effect),
        design_effect,
        levels=True,
    )
