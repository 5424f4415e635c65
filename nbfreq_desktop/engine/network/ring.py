"""Paths and links where the network goes right round a circle.

The rows within k links of a row are one arc, whose ends are k jumps away on either side. Summed
over k, the rows outside that arc give the row's distances to all others.
"""

from collections.abc import Callable

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.network.links import run_stop
from nbfreq_desktop.engine.sample.sorted_values import SortedValues


def ring_reach(x: Floats, period: float, zeta: float) -> Ints:
    """The last index that each is linked to, counting on into the next turn."""
    reach = run_stop(np.concatenate((x, x + period)), zeta, x) - 1
    return np.minimum(reach, np.arange(len(x)) + len(x) - 1)


class _Walker:
    """Jumps one way round, from every entry at once. Indices run on from turn to turn."""

    def __init__(self, jump: Ints, below: Floats, side: int) -> None:
        self.jump, self.below, self.side = jump, below, side
        self.at = np.arange(len(jump))

    def rows_before(self, index: Ints) -> Floats:
        turns, place = np.divmod(index, len(self.jump))
        return self.below[place + self.side] + turns * self.below[-1]

    def leap(self, jumps: int) -> Floats:
        """Jump so often, by doubling, and return the sum of `rows_before` the landings."""
        size, rows = len(self.jump), self.below[-1]
        stride, sums, length = self.jump, self.rows_before(self.jump), 1
        total = np.zeros(size)
        while jumps:
            if jumps & 1:
                turns, place = np.divmod(self.at, size)
                total += sums[place] + turns * (length * rows)
                self.at = stride[place] + turns * size
            if jumps := jumps >> 1:
                turns, place = np.divmod(stride, size)
                sums = sums + sums[place] + turns * (length * rows)
                stride, length = stride[place] + turns * size, 2 * length
        return total


def ring_metrics(line: SortedValues, zeta: float, check: Callable[[], None]) -> dict[str, float]:
    assert line.period is not None
    x, pooled = line.pooled
    counts = np.ones(len(x)) if pooled is None else pooled.astype(np.float64)
    size, rows, below = len(x), line.rows, np.append(0, counts.cumsum())
    reach = ring_reach(x, line.period, zeta)
    back = np.concatenate((reach - size, reach)).searchsorted(np.arange(size)) - size
    ahead, behind = _Walker(reach, below, 1), _Walker(back, below, 0)
    arcs = np.minimum(ahead.rows_before(reach) - behind.rows_before(back), rows)
    links = counts @ (arcs - 1) / 2

    circuit = at = 0
    while at < size - 1:
        circuit, at = circuit + 1, reach[at]
    # No arc can close in fewer than half the jumps of a circuit.
    diameter = max(0, (circuit - 3) // 2)
    distances = rows - 1 + diameter * float(rows) - ahead.leap(diameter) + behind.leap(diameter)
    while True:
        check()
        diameter += 1
        outside = np.maximum(rows - ahead.leap(1) + behind.leap(1), 0)
        if not outside.any():
            break
        distances += outside
    pairs = rows * (rows - 1) / 2
    return {
        "diameter": diameter,
        "avg_path_length": counts @ distances / 2 / pairs,
        "links": links,
        "density": links / pairs,
        "giant_density": links / pairs,
    }
