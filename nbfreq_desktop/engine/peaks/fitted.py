"""The fitted curve, for drawing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.peaks.curve import Curve
from nbfreq_desktop.engine.peaks.reading import LEVEL
from nbfreq_desktop.engine.sample.scales import Circular, Scale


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
