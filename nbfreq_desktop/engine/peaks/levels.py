"""The curve for ratings, small counts and other data with a few levels."""

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.peaks.curve import Curve, chance_of_flat, draw_heights
from nbfreq_desktop.engine.peaks.models import PLAIN
from nbfreq_desktop.engine.peaks.splines import fit_splines
from nbfreq_desktop.engine.sample.counting import CellCounter
from nbfreq_desktop.engine.sample.rounding import MOST_LEVELS, RARE

#: Among uneven levels, a gap this many times those on both sides of it is a valley.
_VALLEY_GAP = 3


def _level_edges(counter: CellCounter) -> Floats:
    """A cell for each level, and an empty one wherever a level is plainly unused."""
    line, tally, step = counter.line, counter.rounding.value_counts, counter.rounding.step
    low, high = counter.to_data(line.at_rank(np.array([RARE / 2, 1 - RARE / 2]) * line.total))
    # A lattice serves unless most of its points are unused.
    if step is not None and high - low < 2 * MOST_LEVELS * step:
        first, last = counter.rounding.cells([low, high])[0]
        return first + step * np.arange(round((last - first) / step) + 2)
    # A rare value between the levels, such as a mean that fills gaps, counts with the nearer.
    values = tally.values[tally.amounts >= RARE * line.total]
    gaps = np.diff(values)
    if not len(gaps):
        return gaps
    padded = np.pad(gaps, 1, constant_values=np.inf)
    wide = gaps > _VALLEY_GAP * np.maximum(padded[:-2], padded[2:])
    inner = values[:-1] + gaps / 2, (values[:-1] + gaps / 4)[wide]
    return np.sort(np.concatenate(([values[0] - gaps[0] / 2], *inner, [values[-1] + gaps[-1] / 2])))


def fit_levels(counter: CellCounter) -> Curve | None:
    """The curve through the counts of ratings or a few levels, taken as equally far apart."""
    tally, bounds = counter.rounding.value_counts, _level_edges(counter)
    if len(bounds) < 3 or not np.isfinite(bounds).all():
        return None
    counts = counter.shares(counter.to_position(bounds)) * counter.evidence
    index = np.arange(len(counts))
    centre = np.average(index, weights=counts)
    spread = np.sqrt(np.average((index - centre) ** 2, weights=counts) + 1 / 12)
    edges = (np.arange(len(bounds)) - 0.5 - centre) / spread
    posterior = fit_splines(counts, edges, PLAIN, False)
    factor = np.array([[1 / spread / counter.evidence]])
    heights = draw_heights(posterior, (index[None] + 0.5) / len(index), factor, False)
    # Each cell is known by its most frequent value.
    values = (bounds[1:] + bounds[:-1]) / 2
    ranked = tally.values[np.argsort(tally.amounts, kind="stable")]
    ranked = ranked[(ranked > bounds[0]) & (ranked < bounds[-1])]
    values[bounds.searchsorted(ranked) - 1] = ranked
    return Curve(
        counter.to_position(values),
        heights,
        chance_of_flat(counts, edges, posterior),
        levels=True,
    )
