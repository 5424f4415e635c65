"""Fitting a periodic curve to circular data that fill their circle."""

import numpy as np

from nbfreq_desktop.engine.peaks.curve import (
    CELLS,
    POINTS_PER_CELL,
    Curve,
    draw_heights,
    probability_of_flat,
)
from nbfreq_desktop.engine.peaks.models import UNWARPED
from nbfreq_desktop.engine.peaks.splines import fit_splines
from nbfreq_desktop.engine.sample.counting import CellCounter
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: Circular data with a gap of this share of the circle are fitted as if on a straight line.
_OPENING_GAP = 0.25


def fills_circle(ordered: SortedValues) -> bool:
    return (
        ordered.period is not None
        and ordered.x[-1] - ordered.x[0] > (1 - _OPENING_GAP) * ordered.period
    )


def fit_circle(counter: CellCounter, design_effect: float) -> Curve:
    """Fit a periodic curve. It starts and ends at its lowest point, so that no peak is cut."""
    ordered = counter.ordered
    assert ordered.period is not None
    start = float(counter.cells(ordered.x[:1])[1][0])
    marks = start + ordered.period * np.linspace(0, 1, CELLS * POINTS_PER_CELL + 1)
    edges = counter.edges(marks[::POINTS_PER_CELL])
    overdispersion = max(counter.overdispersion(counter.edges(marks)), design_effect)
    turns = (edges - start) / ordered.period
    counts = counter.counts(edges) / overdispersion + 1e-9
    posterior = fit_splines(counts, turns, UNWARPED, closed=True)
    levels = counter.rounding.discrete and counter.rounding.step is not None
    positions = (edges[1:] + edges[:-1]) / 2 if levels else marks[:-1]
    unit = np.diff(edges)[0] if levels else 1.0
    factor = np.array([[unit * overdispersion / counter.effective_size / ordered.period]])
    heights = draw_heights(
        posterior, (positions[None] - start) / ordered.period, factor, closed=True
    )
    lowest = int(np.sqrt(heights).mean(axis=0).argmin())
    index = np.arange(lowest, lowest + len(positions) + 1)
    positions = positions[index % len(positions)] + ordered.period * (index // len(positions))
    heights = heights.take(index, axis=1, mode="wrap")
    return Curve(
        positions,
        heights,
        probability_of_flat(counts, edges, posterior.log_marginal_likelihood, overdispersion),
        overdispersion,
        levels,
        closed=True,
    )
