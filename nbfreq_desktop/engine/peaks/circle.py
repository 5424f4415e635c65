"""The curve for values that go right round a circle."""

import numpy as np

from nbfreq_desktop.engine.peaks.curve import (
    CELLS,
    POINTS_PER_CELL,
    Curve,
    chance_of_flat,
    draw_heights,
)
from nbfreq_desktop.engine.peaks.models import PLAIN
from nbfreq_desktop.engine.peaks.splines import fit_splines
from nbfreq_desktop.engine.sample.counting import CellCounter
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: Round data with a gap of this share of the circle are fitted as if on a straight line.
_OPEN_CIRCLE = 0.25


def goes_right_round(line: SortedValues) -> bool:
    return line.period is not None and line.x[-1] - line.x[0] > (1 - _OPEN_CIRCLE) * line.period


def fit_circle(counter: CellCounter) -> Curve:
    """The curve right round a circle, opened at its lowest point."""
    line = counter.line
    assert line.period is not None
    start = float(counter.cells(line.x[:1])[1][0])
    marks = start + line.period * np.linspace(0, 1, CELLS * POINTS_PER_CELL + 1)
    edges, scatter = counter.edges(marks[::POINTS_PER_CELL]), counter.scatter(counter.edges(marks))
    turns = (edges - start) / line.period
    counts = counter.counts(edges) / scatter + 1e-9
    posterior = fit_splines(counts, turns, PLAIN, True)
    levels = counter.rounding.discrete and counter.rounding.step is not None
    positions = (edges[1:] + edges[:-1]) / 2 if levels else marks[:-1]
    unit = np.diff(edges)[0] if levels else 1.0
    factor = np.array([[unit * scatter / counter.evidence / line.period]])
    heights = draw_heights(posterior, (positions[None] - start) / line.period, factor, True)
    lowest = int(np.sqrt(heights).mean(axis=0).argmin())
    index = np.arange(lowest, lowest + len(positions) + 1)
    positions = positions[index % len(positions)] + line.period * (index // len(positions))
    heights = heights.take(index, axis=1, mode="wrap")
    return Curve(
        positions,
        heights,
        chance_of_flat(counts, edges, posterior, scatter),
        scatter,
        levels,
        closed=True,
    )
