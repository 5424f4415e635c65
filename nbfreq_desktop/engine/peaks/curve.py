"""A fitted curve, as a few hundred draws, and the chance that the values are even instead."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats, lazy
from nbfreq_desktop.engine.peaks.splines import DRAWS, Posterior, basis, flat_evidence
from nbfreq_desktop.engine.sample.scales import Circular, Scale

#: Rows are counted in this many cells, and the curve is read at a few points in each.
CELLS, POINTS_PER_CELL = 80, 3
#: The coverage of every interval and band.
LEVEL = 0.95
#: The prior odds of an even spread are this over n: the more rows, the sharper its two edges are.
_FLAT_ROWS = 25
#: They are never better than this, or every handful of rows would be flat.
_FLAT_ODDS = 0.6


@dataclass(frozen=True, eq=False)
class Curve:
    """`heights[d, j]` is the density of draw d at `positions[j]`, as a share of all the rows.

    `flat` is the probability that the stretch is even instead. For `levels`, the positions are
    the data's own values, and the heights their shares. A `closed` curve goes right round.
    """

    positions: Floats
    heights: Floats
    flat: float
    scatter: float = 1.0
    levels: bool = False
    closed: bool = False

    @lazy
    def typical(self) -> Floats:
        return np.sqrt(self.heights).mean(axis=0) ** 2


def draw_heights(posterior: Posterior, places: Floats, factors: Floats, closed: bool) -> Floats:
    """Each draw at its own warp's row of `places`, times that row of `factors`."""
    logs = np.empty((DRAWS, places.shape[1]))
    used = np.unique(posterior.warps)
    for warp, design in zip(used, basis(places[used], closed), strict=True):
        own = posterior.warps == warp
        logs[own] = posterior.weights[own] @ design.T + np.log(factors[warp])
    return np.exp(logs.clip(-200, 200))


def chance_of_flat(
    counts: Floats, edges: Floats, posterior: Posterior, scatter: float = 1
) -> float:
    log_odds = (
        flat_evidence(counts, np.diff(edges))
        - posterior.evidence
        + np.log(min(_FLAT_ODDS, _FLAT_ROWS / counts.sum() / scatter))
    )
    return float((1 + np.tanh(log_odds / 2)) / 2)


@dataclass(frozen=True, eq=False)
class Fitted:
    """The share of the rows per unit of the scale: per power of ten on the ratio scale.

    Spikes have no width and are left out. The curve is 0 beyond the rows that it was fitted to.
    """

    curves: tuple[Curve, ...]
    scale: Scale

    def density(self, values: ArrayLike) -> Floats:
        return self._read(values, lambda curve: curve.typical)

    def band(self, values: ArrayLike) -> tuple[Floats, Floats]:
        """Where 95% of the draws lie, at each value singly."""

        def side(share: float) -> Floats:
            return self._read(values, lambda curve: np.quantile(curve.heights, share, axis=0))

        return side((1 - LEVEL) / 2), side((1 + LEVEL) / 2)

    @np.errstate(all="ignore")
    def _read(self, values: ArrayLike, heights_of: Callable[[Curve], Floats]) -> Floats:
        positions = self.scale.to_position(values)
        total = np.zeros(positions.shape)
        for curve in self.curves:
            at, first = positions, curve.positions[0]
            if isinstance(self.scale, Circular):
                at = first + (positions - first) % self.scale.period
            heights = heights_of(curve) / (np.gradient(curve.positions) if curve.levels else 1)
            total += np.nan_to_num(np.interp(at, curve.positions, heights, left=0, right=0))
        return total
