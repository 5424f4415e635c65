"""The prior shapes that a fitted curve is shrunk towards.

Each is a normal density on a *warped* (monotonically transformed) axis, which makes it skewed or
heavy-tailed, or else a mixture of two normals. A penalised spline adds whatever more the counts
call for. Positions are in robust σ from the median.
"""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints

#: Skewed shapes use the warp log(1 + s·u) / s. These are s times the distance from the median to
#: the end of the data: at ±1 the logarithm's singularity would fall on that end.
_SKEWS = np.array([0.0, 0.3, 0.6, 0.9, -0.3, -0.6, -0.9])
#: That distance is taken to be at least this, or the warp would squeeze the axis to nothing.
_MIN_EXTENT = 0.2
#: Heavy-tailed shapes use the warp asinh(strength·(u − pivot)). Each row is a strength, a pivot,
#: and the log prior weight relative to that of a skewed shape.
_TAILS = np.array(
    [(0.7, 0, 0), (2, 0, -1)]
    + [
        (strength, side * pivot, prior)
        for strength, pivot, prior in ((1, 0.5, -2), (2, 1, 0), (4, 1, 0))
        for side in (1, -1)
    ]
)
#: Mixtures of two normals: the distance between them in their common σ, the share of the upper one,
#: and the log prior weight.
_MIXTURE_GAPS, _MIXTURE_SHARES, _MIXTURE_PRIOR = (3.0, 4.5), (0.15, 0.32, 0.5, 0.68, 0.85), -2.0
#: Stands for a skew or strength of zero, by which the warps' formulas cannot divide.
_NEAR_ZERO = 1e-7


@dataclass(frozen=True, eq=False)
class Models:
    """A set of prior shapes, one to a row.

    Attributes
    ----------
    skews, tails, pivots : ndarray of shape (models, 1)
        The parameters of each model's warp: its skew, and the strength and pivot of its tails.
    log_prior : ndarray of shape (models,)
        The log prior weights, not normalised.
    mixtures : ndarray of shape (mixtures, 4)
        For the last models, which are unwarped mixtures: the lower mean, the common σ, the distance
        between the means in σ, and the upper share.
    """

    skews: Floats
    tails: Floats
    pivots: Floats
    log_prior: Floats
    mixtures: Floats

    def warp(self, u: Floats) -> tuple[Floats, Floats]:
        """The warped positions and each warp's slope there. At the median they are 0 and 1."""
        stretched = self.tails * (np.log1p(self.skews * u) / self.skews - self.pivots)
        at_median = -self.tails * self.pivots
        unit = np.sqrt(1 + at_median**2)
        slopes = unit / ((1 + self.skews * u) * np.sqrt(1 + stretched**2))
        return (np.arcsinh(stretched) - np.arcsinh(at_median)) * (unit / self.tails), slopes

    def take(self, rows: Ints) -> "Models":
        """Some of the models, by their indices in ascending order."""
        among_mixtures = rows - (len(self.log_prior) - len(self.mixtures))
        by_model = self.skews, self.tails, self.pivots, self.log_prior
        skews, tails, pivots, log_prior = (each[rows] for each in by_model)
        mixtures = self.mixtures[among_mixtures[among_mixtures >= 0]]
        return Models(skews, tails, pivots, log_prior, mixtures)

    def expected(self, warped: Floats) -> Floats:
        """Each model's log density, up to a constant, at its own row of warped positions."""
        logs = -(warped**2) / 2
        if len(self.mixtures):
            first, width, gap, share = self.mixtures.T[..., None]
            z = (warped[-len(self.mixtures) :] - first) / width
            both = np.log(1 - share) - z**2 / 2, np.log(share) - (z - gap) ** 2 / 2
            logs[-len(self.mixtures) :] = np.logaddexp(*both)
        return logs


_NO_WARP = np.full((1, 1), _NEAR_ZERO)
UNWARPED = Models(_NO_WARP, _NO_WARP, _NO_WARP, np.zeros(1), np.empty((0, 4)))


def single_peak_models(low: float, high: float) -> Models:
    """The skewed and heavy-tailed shapes, for data that run from `low` to `high`."""
    skews = _SKEWS / np.where(_SKEWS > 0, max(-low, _MIN_EXTENT), max(high, _MIN_EXTENT))
    rows = np.zeros((len(skews) + len(_TAILS), 4))
    rows[: len(skews), 0], rows[len(skews) :, 1:] = skews, _TAILS
    skews, tails, pivots, prior = rows.T[..., None]
    return Models(skews + _NEAR_ZERO, tails + _NEAR_ZERO, pivots, prior[:, 0], UNWARPED.mixtures)


def with_mixtures(models: Models, counts: Floats, edges: Floats) -> Models:
    """Add mixtures of two normals, each with the mean and variance of the counts."""
    middles = (edges[1:] + edges[:-1]) / 2
    mean = np.average(middles, weights=counts)
    variance = np.average((middles - mean) ** 2 + np.diff(edges) ** 2 / 12, weights=counts)
    gap, share = (each.ravel() for each in np.meshgrid(_MIXTURE_GAPS, _MIXTURE_SHARES))
    width = np.sqrt(variance / (1 + share * (1 - share) * gap**2))
    no_warp = np.full((len(gap), 1), _NEAR_ZERO)
    return Models(
        np.vstack((models.skews, no_warp)),
        np.vstack((models.tails, no_warp)),
        np.vstack((models.pivots, no_warp)),
        np.append(models.log_prior, np.full(len(gap), _MIXTURE_PRIOR)),
        np.column_stack((mean - share * gap * width, width, gap, share)),
    )
