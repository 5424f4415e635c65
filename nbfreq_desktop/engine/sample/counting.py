"""Counting rows in cells that respect their rounding, at a cost that does not grow with n."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints, lazy
from nbfreq_desktop.engine.sample.rounding import Rounding
from nbfreq_desktop.engine.sample.scales import ZERO_POSITION, Ratio
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: A spike is a value with at least 5 rows, and 3 times as many as any of the 8 distinct values on
#: either side of it.
_SPIKE_ROWS, _SPIKE_CONTRAST, _SPIKE_NEIGHBOURS = 5, 3, 8
#: Only this many of the most frequent values are tried as spikes.
_MAX_SPIKES = 8
#: With fewer cells, overdispersion cannot be told from the shape of the distribution.
_MIN_CELLS = 10
#: The roughest place counts for at most this many times the overdispersion elsewhere.
_MAX_LOCAL_EXCESS = 4
#: Digit preference repeats every fifth step, at values that end in 0 or 5.
_HEAPING_CYCLE = 5
#: A single value with this share of the rows outweighs the peak that it stands on.
DOMINANT_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class CellCounter:
    """Counts a sample's rows in cells (bins), allowing for rounding and for spikes.

    A *spike* is a single value that is far more frequent than those near it. The methods take and
    return positions on the sample's scale.

    Attributes
    ----------
    ordered : SortedValues
        The rows, as positions.
    rounding : Rounding
        How they were rounded. This alone is in the data's units.
    log10 : bool
        Whether positions are logarithms.
    effective_size : float
        How many independent rows the whole sample is worth.
    bounds : tuple of float
        The positions that the data cannot pass, such as 0 and 100 for percentages.
    """

    ordered: SortedValues
    rounding: Rounding
    log10: bool
    effective_size: float
    bounds: tuple[float, float]

    def to_position(self, values: Floats) -> Floats:
        return Ratio().to_position(np.maximum(values, 0)) if self.log10 else values

    def to_data(self, positions: Floats) -> Floats:
        return Ratio().to_data(positions) if self.log10 else positions

    def equal_range(self, positions: Floats) -> tuple[Floats, Floats]:
        """The low and high ends of what equals each position, floating-point error aside."""
        if self.log10:
            return positions - 1e-9, positions + 1e-9
        noise = self.rounding.value_counts.noise
        return positions - noise, positions + noise

    def cells(self, positions: Floats) -> tuple[Floats, Floats]:
        """The low and high ends of the rounding cell that holds each position."""
        values = self.to_data(positions)
        low, high = self.rounding.cells(values)
        if not self.log10:
            return low, high
        # The cell of the lowest values may reach down to zero, which has no logarithm.
        low = np.where(low > 0, low, values / 2)
        rounded = (low < high) & (values > 0)
        return tuple(np.where(rounded, self.to_position(end), positions) for end in (low, high))  # type: ignore[return-value]

    def edges(self, marks: Floats) -> Floats:
        """Bin edges near `marks` that split no rounding cell. The first and last are not moved."""
        inner = self.to_position(self.rounding.snap(self.to_data(marks[1:-1])))
        edges = np.concatenate((marks[:1], inner.clip(marks[0], marks[-1]), marks[-1:]))
        apart = np.diff(edges) > 1e-3 * np.diff(marks).min()
        return np.append(edges[:-1][apart], marks[-1])

    def _amounts_below(self, ordered: SortedValues, marks: Floats) -> tuple[Ints, Ints]:
        """The amount below each mark, without the rows that lie on it and with them."""
        low, high = self.equal_range(marks)
        starts, stops = ordered.x.searchsorted(low), ordered.x.searchsorted(high, "right")
        return ordered.amount_below(starts), ordered.amount_below(stops)

    def shares(self, edges: Floats) -> Floats:
        """The share of all rows between each two edges. A row on an inner edge is split."""
        ordered = self.ordered.two_turns if self.ordered.period else self.ordered
        before, through = self._amounts_below(ordered, edges)
        below = (before + through) / 2
        if self.ordered.period is None:
            below[[0, -1]] = before[0], through[-1]
        return np.diff(below) / self.ordered.total

    def counts(self, edges: Floats) -> Floats:
        """The effective number of rows in each cell, with spikes cut to their neighbours' level."""
        counts, widths = self.shares(edges) * self.effective_size, np.diff(edges)
        spikes = self.spikes
        low, high = self.equal_range(spikes)
        rows_per_amount = self.effective_size / self.ordered.total
        spike_rows = self.ordered.amount_between(low, high) * rows_per_amount
        spike_widths = np.diff(self.cells(spikes), axis=0)[0]
        if self.ordered.period is not None:
            turns = np.floor((spikes - edges[0]) / self.ordered.period) * self.ordered.period
            spikes, low, high = spikes - turns, low - turns, high - turns
        for k in np.flatnonzero((high >= edges[0]) & (low <= edges[-1])):
            first, last = (edges.searchsorted([low[k], high[k]]) - 1).clip(0, len(counts) - 1)
            counts[first : last + 1] -= spike_rows[k] / (1 + last - first)
            neighbours = [j for j in (first - 1, last + 1) if 0 <= j < len(counts)]
            density = np.mean(counts[neighbours] / widths[neighbours]) if neighbours else 0
            counts[first] += min(spike_rows[k], density * min(spike_widths[k], widths[first]))
        return np.maximum(counts, 0)

    def overdispersion(self, edges: Floats) -> float:
        """The variance of the cells' counts over that of Poisson counts; 1 at the least.

        Heaping and duplicated rows raise it, and the counts are then divided by it, as in a
        quasi-Poisson model. It is estimated from third differences of the counts, which are near
        zero for any smooth density.
        """
        if len(edges) <= _MIN_CELLS or not self.rounding.value_counts.repeats:
            return 1.0
        counts, widths = self.counts(edges), np.diff(edges) / (edges[-1] - edges[0])
        rows, spans = (np.convolve(each, np.ones(4), "valid") for each in (counts, widths))
        third_differences = np.diff(counts / widths, 3)
        variance_factor = np.convolve(1 / widths, [1, 9, 9, 1], "valid") / spans
        residuals = third_differences / np.sqrt(variance_factor)
        if self.rounding.step is not None and len(residuals) >= 4 * _HEAPING_CYCLE:
            # Digit preference that repeats regularly averages out over a peak, so half of it is
            # taken out of the residuals.
            phase = np.arange(len(rows)) % _HEAPING_CYCLE
            cycle = np.bincount(phase, residuals * rows) / np.maximum(
                np.bincount(phase, rows**2), 1e-9
            )
            residuals -= cycle[phase] * rows / 2
        squares = residuals**2
        # One sharp feature inflates four differences in a row. It is part of the shape, so its
        # contribution is capped.
        worst = int(np.convolve(squares, np.ones(4), "valid").argmax()) + np.arange(4)
        elsewhere = np.delete(squares, worst).sum() / max(np.delete(rows, worst).sum(), 1e-9)
        squares[worst] = np.minimum(squares[worst], _MAX_LOCAL_EXCESS * elsewhere * rows[worst])
        return max(1.0, float(squares.sum() / max(rows.sum(), 1e-9)))

    @lazy
    def spikes(self) -> Floats:
        """The positions of values that are far more frequent than any near them."""
        value_counts, step = self.rounding.value_counts, self.rounding.step
        if self.rounding.discrete:
            return np.empty(0)
        found = [0.0] if self.log10 and self.ordered.x[0] == ZERO_POSITION else []
        low, high = self.rounding.cells(value_counts.values)
        heights = value_counts.amounts / (high - low if step is None and (low < high).all() else 1)
        for k in np.argsort(-value_counts.amounts, kind="stable")[:_MAX_SPIKES]:
            # A value that holds a fifth of the rows is compared with its next neighbours only.
            dominant = (
                value_counts.amounts[k] >= DOMINANT_SHARE * self.ordered.total
                and value_counts.rows[k] >= _SPIKE_ROWS**2
            )
            reach = 1 if dominant else _SPIKE_NEIGHBOURS
            near = np.abs(np.arange(len(value_counts.values)) - k) <= reach
            if step is not None:
                distances = np.abs(value_counts.values - value_counts.values[k])
                near |= distances <= (min(reach, 2) + 0.5) * step
            near[k] = False
            tallest_neighbour = heights[near].max(initial=0)
            stands_out = heights[k] >= _SPIKE_CONTRAST * tallest_neighbour
            if stands_out and value_counts.rows[k] >= _SPIKE_ROWS:
                found.append(value_counts.values[k])
        return self.to_position(np.unique(found))

    def without_spikes(self, positions: Floats) -> Floats:
        for low, high in zip(*self.equal_range(self.spikes), strict=True):
            positions = positions[(positions < low) | (positions > high)]
        return positions

    def unrounded(self, size: int) -> Floats:
        """`size` evenly spaced quantiles, with tied rows spread evenly over their rounding cell."""
        ordered = self.ordered
        ranks = (np.arange(size) + 0.5) * (ordered.total / size)
        points = ordered.at_rank(ranks)
        low, high = self.cells(points)
        rounded = low < high
        if not rounded.any():
            return points
        edges = np.unique(np.concatenate((low[rounded], high[rounded])))
        below = np.mean(self._amounts_below(ordered, edges), axis=0)
        return np.sort(np.where(rounded, np.interp(ranks, below, edges), points))
