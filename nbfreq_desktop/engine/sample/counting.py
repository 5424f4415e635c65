"""Counting rows in cells that respect their rounding, at a cost that does not grow with n."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints, lazy
from nbfreq_desktop.engine.sample.rounding import Rounding
from nbfreq_desktop.engine.sample.scales import ZERO, Ratio
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: A spike is a value with this many rows, and this many times those of any of its neighbours.
_SPIKE_ROWS, _SPIKE_CONTRAST, _SPIKE_NEIGHBOURS = 5, 3, 8
_MOST_SPIKES = 8
#: Fewer cells cannot tell scatter from shape.
_FEWEST_CELLS = 10
#: The roughest place counts for no more than this many times the scatter elsewhere.
_SHARP = 4
#: People favour every fifth step.
_FAVOURED_EVERY = 5
#: From this share of the rows, one value outweighs the peak that it stands on.
DOMINANT = 0.2


@dataclass(frozen=True, eq=False)
class CellCounter:
    """`rounding` is in the data's units; all else here is in positions on `line`.

    `evidence` is how many independent rows the whole line is worth. `bounds` are the natural ones.
    """

    line: SortedValues
    rounding: Rounding
    log10: bool
    evidence: float
    bounds: tuple[float, float]

    def to_position(self, values: Floats) -> Floats:
        return Ratio().to_position(np.maximum(values, 0)) if self.log10 else values

    def to_data(self, positions: Floats) -> Floats:
        return Ratio().to_data(positions) if self.log10 else positions

    def around(self, positions: Floats) -> tuple[Floats, Floats]:
        """The stretch within which values count as equal to each of `positions`."""
        if self.log10:
            return positions - 1e-9, positions + 1e-9
        return (
            positions - self.rounding.value_counts.noise,
            positions + self.rounding.value_counts.noise,
        )

    def cells(self, positions: Floats) -> tuple[Floats, Floats]:
        values = self.to_data(positions)
        low, high = self.rounding.cells(values)
        if not self.log10:
            return low, high
        # The cell of the lowest values may reach down to zero, which has no logarithm.
        low = np.where(low > 0, low, values / 2)
        rounded = (low < high) & (values > 0)
        return tuple(np.where(rounded, self.to_position(end), positions) for end in (low, high))  # type: ignore[return-value]

    def edges(self, marks: Floats) -> Floats:
        """The first and last of `marks`, and the rest moved to the ends of rounding cells."""
        inner = self.to_position(self.rounding.snap(self.to_data(marks[1:-1])))
        edges = np.concatenate((marks[:1], inner.clip(marks[0], marks[-1]), marks[-1:]))
        apart = np.diff(edges) > 1e-3 * np.diff(marks).min()
        return np.append(edges[:-1][apart], marks[-1])

    def _below(self, line: SortedValues, marks: Floats) -> tuple[Ints, Ints]:
        """The amount below each mark, without the rows that lie on it and with them."""
        low, high = self.around(marks)
        starts, stops = line.x.searchsorted(low), line.x.searchsorted(high, "right")
        return line.amount_below(starts), line.amount_below(stops)

    def shares(self, edges: Floats) -> Floats:
        """The share of all rows between each two edges. A row on an inner edge is split."""
        before, through = self._below(self.line.twice if self.line.period else self.line, edges)
        below = (before + through) / 2
        if self.line.period is None:
            below[[0, -1]] = before[0], through[-1]
        return np.diff(below) / self.line.total

    def counts(self, edges: Floats) -> Floats:
        """Independent rows in each cell. A spike is cut down to the level of its neighbours."""
        counts, widths = self.shares(edges) * self.evidence, np.diff(edges)
        spikes = self.spikes
        low, high = self.around(spikes)
        own = self.line.amount_between(low, high) * (self.evidence / self.line.total)
        room = np.diff(self.cells(spikes), axis=0)[0]
        if self.line.period is not None:
            turns = np.floor((spikes - edges[0]) / self.line.period) * self.line.period
            spikes, low, high = spikes - turns, low - turns, high - turns
        for k in np.flatnonzero((high >= edges[0]) & (low <= edges[-1])):
            first, last = (edges.searchsorted([low[k], high[k]]) - 1).clip(0, len(counts) - 1)
            counts[first : last + 1] -= own[k] / (1 + last - first)
            beside = [j for j in (first - 1, last + 1) if 0 <= j < len(counts)]
            level = np.mean(counts[beside] / widths[beside]) if beside else 0
            counts[first] += min(own[k], level * min(room[k], widths[first]))
        return np.maximum(counts, 0)

    def scatter(self, edges: Floats) -> float:
        """How many times more the counts of neighbouring cells vary than chance would have them.

        Favoured values and repeated rows do that, and the counts are worth so much less.
        """
        if len(edges) <= _FEWEST_CELLS or not self.rounding.value_counts.repeats:
            return 1.0
        counts, widths = self.counts(edges), np.diff(edges) / (edges[-1] - edges[0])
        rows, room = (np.convolve(each, np.ones(4), "valid") for each in (counts, widths))
        third = np.diff(counts / widths, 3)
        by_chance = np.convolve(1 / widths, [1, 9, 9, 1], "valid") / room
        residuals = third / np.sqrt(by_chance)
        if self.rounding.step is not None and len(residuals) >= 4 * _FAVOURED_EVERY:
            # A liking that comes round again evens out over a peak, so it counts by half.
            phase = np.arange(len(rows)) % _FAVOURED_EVERY
            cycle = np.bincount(phase, residuals * rows) / np.maximum(
                np.bincount(phase, rows**2), 1e-9
            )
            residuals -= cycle[phase] * rows / 2
        squares = residuals**2
        # One sharp feature, which spoils four differences in a row, is shape and not scatter.
        worst = int(np.convolve(squares, np.ones(4), "valid").argmax()) + np.arange(4)
        rest = np.delete(squares, worst).sum() / max(np.delete(rows, worst).sum(), 1e-9)
        squares[worst] = np.minimum(squares[worst], _SHARP * rest * rows[worst])
        return max(1.0, float(squares.sum() / max(rows.sum(), 1e-9)))

    @lazy
    def spikes(self) -> Floats:
        """The positions of values that are far more frequent than any near them."""
        tally, step = self.rounding.value_counts, self.rounding.step
        if self.rounding.discrete:
            return np.empty(0)
        found = [0.0] if self.log10 and self.line.x[0] == ZERO else []
        low, high = self.rounding.cells(tally.values)
        heights = tally.amounts / (high - low if step is None and (low < high).all() else 1)
        for k in np.argsort(-tally.amounts, kind="stable")[:_MOST_SPIKES]:
            # A value that holds a fifth of the rows need only tower over the next ones.
            many = (
                tally.amounts[k] >= DOMINANT * self.line.total and tally.rows[k] >= _SPIKE_ROWS**2
            )
            reach = 1 if many else _SPIKE_NEIGHBOURS
            near = np.abs(np.arange(len(tally.values)) - k) <= reach
            if step is not None:
                near |= np.abs(tally.values - tally.values[k]) <= (min(reach, 2) + 0.5) * step
            near[k] = False
            rival = heights[near].max(initial=0)
            if tally.rows[k] >= _SPIKE_ROWS and heights[k] >= _SPIKE_CONTRAST * rival:
                found.append(tally.values[k])
        return self.to_position(np.unique(found))

    def without_spikes(self, positions: Floats) -> Floats:
        for low, high in zip(*self.around(self.spikes), strict=True):
            positions = positions[(positions < low) | (positions > high)]
        return positions

    def spread_out(self, size: int) -> Floats:
        """`size` positions evenly spaced in rank, with each cell's rows spread evenly over it."""
        line = self.line
        ranks = (np.arange(size) + 0.5) * (line.total / size)
        points = line.at_rank(ranks)
        low, high = self.cells(points)
        rounded = low < high
        if not rounded.any():
            return points
        edges = np.unique(np.concatenate((low[rounded], high[rounded])))
        below = np.mean(self._below(line, edges), axis=0)
        return np.sort(np.where(rounded, np.interp(ranks, below, edges), points))
