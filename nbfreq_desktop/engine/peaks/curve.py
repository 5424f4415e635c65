"""A fitted density, held as posterior draws, and the probability that the data are uniform."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats, lazy
from nbfreq_desktop.engine.intervals import LEVEL
from nbfreq_desktop.engine.peaks.splines import (
    DRAWS,
    Posterior,
    basis,
    fixed_log_marginal_likelihood,
)
from nbfreq_desktop.engine.sample.scales import Circular, Scale

#: Rows are counted in this many cells, and the curve is read at a few points in each.
CELLS, POINTS_PER_CELL = 80, 3
#: The prior odds of a uniform density are this number over n. With more rows, its two sharp edges
#: are a stronger claim.
_FLAT_ROWS = 25
#: The odds are capped, or every handful of rows would be called flat.
_MAX_FLAT_ODDS = 0.6


@dataclass(frozen=True, eq=False)
class Curve:
    """The posterior draws of the density of one stretch of the data.

    Attributes
    ----------
    positions : ndarray of shape (points,)
        Where the curve is evaluated, ascending.
    heights : ndarray of shape (DRAWS, points)
        Each draw's density there, as a share of all the sample's rows per unit of the scale.
    flat_probability : float
        The posterior probability that the stretch is uniform instead.
    overdispersion : float
        What the counts were divided by before the fit, for repeated values or dependent rows.
    levels : bool
        Whether the data are discrete. The positions are then the levels, and the heights their
        shares.
    closed : bool
        Whether the curve goes right round a circle.
    """

    positions: Floats
    heights: Floats
    flat_probability: float
    overdispersion: float = 1.0
    levels: bool = False
    closed: bool = False

    @lazy
    def mean_heights(self) -> Floats:
        """The mean of the draws, taken on the square-root scale to damp the few very high ones."""
        return np.sqrt(self.heights).mean(axis=0) ** 2


def draw_heights(posterior: Posterior, places: Floats, factors: Floats, closed: bool) -> Floats:
    """Evaluate the posterior draws, to give an array of shape (DRAWS, points).

    `places` has a row for each model: the points on its warped axis, scaled to run from 0 to 1.
    `factors` has the matching multipliers, which turn expected counts into a density.
    """
    logs = np.empty((DRAWS, places.shape[1]))
    used = np.unique(posterior.warps)
    designs = basis(places[used], posterior.coefficients.shape[1], closed)
    for warp, design in zip(used, designs, strict=True):
        of_this_warp = posterior.warps == warp
        logs[of_this_warp] = posterior.coefficients[of_this_warp] @ design.T + np.log(factors[warp])
    return np.exp(logs.clip(-200, 200))


def probability_of_flat(
    counts: Floats, edges: Floats, log_marginal_likelihood: float, overdispersion: float = 1
) -> float:
    """The posterior probability of a uniform density, against a fit with this likelihood."""
    log_odds = (
        fixed_log_marginal_likelihood(counts, np.diff(edges))
        - log_marginal_likelihood
        + np.log(min(_MAX_FLAT_ODDS, _FLAT_ROWS / counts.sum() / overdispersion))
    )
    return float((1 + np.tanh(log_odds / 2)) / 2)


@dataclass(frozen=True, eq=False)
class Fitted:
    """The fitted density of a whole sample, to be evaluated at any values.

    It is the share of the rows per unit of the scale, which on the ratio scale is a power of ten.
    Spikes have no width and are left out. The density is 0 beyond the rows that it was fitted to.
    """

    curves: tuple[Curve, ...]
    scale: Scale
    #: The same curves on what the rows are worth, given their subjects or times.
    cautious_curves: tuple[Curve, ...]
    #: The share of the rows that were measured. Those beyond a limit hold the rest of the area.
    measured_share: float = 1.0

    def density(self, values: ArrayLike) -> Floats:
        """The density at each of `values`, which are in the data's units."""
        return self._interpolate(self.curves, values, lambda curve: curve.mean_heights)

    def band(self, values: ArrayLike) -> tuple[Floats, Floats]:
        """The low and high ends of a pointwise 95% credible band at each of `values`."""

        def side(share: float) -> Floats:
            return self._interpolate(
                self.cautious_curves,
                values,
                lambda curve: np.quantile(curve.heights, share, axis=0),
            )

        return side((1 - LEVEL) / 2), side((1 + LEVEL) / 2)

    @np.errstate(all="ignore")
    def _interpolate(
        self, curves: tuple[Curve, ...], values: ArrayLike, heights_of: Callable[[Curve], Floats]
    ) -> Floats:
        positions = self.scale.to_position(values)
        total = np.zeros(positions.shape)
        for curve in curves:
            at, first = positions, curve.positions[0]
            if isinstance(self.scale, Circular):
                at = first + (positions - first) % self.scale.period
            heights = heights_of(curve) / (np.gradient(curve.positions) if curve.levels else 1)
            total += np.nan_to_num(np.interp(at, curve.positions, heights, left=0, right=0))
        return total * self.measured_share
