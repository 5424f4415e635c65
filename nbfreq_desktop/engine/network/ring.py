"""Paths and links where the network goes right round a circle.

The rows within k links of a row are one arc, whose ends are k jumps away on either side. Summed
over k, the rows outside that arc give the row's distances to all others.
"""

from collections.abc import Callable

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.network.links import after_last_linked
from nbfreq_desktop.engine.sample.sorted_values import SortedValues


def ring_reach(x: Floats, period: float, zeta: float) -> Ints:
    """The last index that each is linked to, counting on into the next turn."""
    reach = after_last_linked(np.concatenate((x, x + period)), zeta, x) - 1
    return np.minimum(reach, np.arange(len(x)) + len(x) - 1)


class _Walker:
    """Follows the longest link in one direction round the circle, from every entry at once.

    Indices keep counting from one turn to the next. `below` is the number of rows before each
    entry, and `side` is 1 if the entry landed on is to be counted too.
    """

    def __init__(self, jump: Ints, below: Floats, side: int) -> None:
        self.jump, self.below, self.side = jump, below, side
        self.at = np.arange(len(jump))

    def rows_before(self, index: Ints) -> Floats:
        turns, place = np.divmod(index, len(self.jump))
        return self.below[place + self.side] + turns * self.below[-1]

    def advance(self, jumps: int) -> Floats:
        """Make `jumps` jumps by doubling, and sum `rows_before` over the entries landed on."""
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


def ring_metrics(ordered: SortedValues, zeta: float, check: Callable[[], None]) -> dict[str, float]:
    """The metrics of `path_metrics` that differ when the network is one ring."""
    assert ordered.period is not None
    x, pooled = ordered.pooled
    counts = np.ones(len(x)) if pooled is None else pooled.astype(np.float64)
    size, rows, below = len(x), ordered.rows, np.append(0, counts.cumsum())
    reach = ring_reach(x, ordered.period, zeta)
    back = np.concatenate((reach - size, reach)).searchsorted(np.arange(size)) - size
    ahead, behind = _Walker(reach, below, 1), _Walker(back, below, 0)
    arcs = np.minimum(ahead.rows_before(reach) - behind.rows_before(back), rows)
    links = counts @ (arcs - 1) / 2

    jumps_per_turn = at = 0
    while at < size - 1:
        jumps_per_turn, at = jumps_per_turn + 1, reach[at]
    # No arc covers the circle in under half the jumps of a full turn, so those are made at once.
    diameter = max(0, (jumps_per_turn - 3) // 2)
    distances = (
        rows - 1 + diameter * float(rows) - ahead.advance(diameter) + behind.advance(diameter)
    )
    while True:
        check()
        diameter += 1
        outside = np.maximum(rows - ahead.advance(1) + behind.advance(1), 0)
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
