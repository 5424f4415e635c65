"""The shapes that a curve is drawn towards: normal curves on warped axes, and pairs of normals.

A penalised spline adds whatever else the counts insist on. Positions are in robust σ from the
median.
"""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats

#: Skew, by a logarithm: how near to the end of the data its zero lies, as a share of the way.
_SKEWS = np.array([0.0, 0.3, 0.6, 0.9, -0.3, -0.6, -0.9])
#: That way counts as at least this long, or the warp would fold the axis flat.
_NEAREST = 0.2
#: Heavy tails, by an inverse hyperbolic sine: how hard it pulls, about which point, and the log
#: of its prior weight beside that of a skew.
_TAILS = np.array(
    [(0.7, 0, 0), (2, 0, -1)]
    + [
        (pull, side * pivot, prior)
        for pull, pivot, prior in ((1, 0.5, -2), (2, 1, 0), (4, 1, 0))
        for side in (1, -1)
    ]
)
#: Two normals: how many of their σ apart, the share of the upper one, and the log prior weight.
_PAIR_GAPS, _PAIR_SHARES, _PAIR_PRIOR = (3.0, 4.5), (0.15, 0.32, 0.5, 0.68, 0.85), -2.0
_NONE = 1e-7


@dataclass(frozen=True, eq=False)
class Models:
    """Each field has a row for each model. The last ones are the `pairs`, on the plain axis."""

    skews: Floats
    tails: Floats
    pivots: Floats
    log_prior: Floats
    pairs: Floats

    def warp(self, u: Floats) -> tuple[Floats, Floats]:
        """The warped positions and each warp's slope there. At the median they are 0 and 1."""
        pulled = self.tails * (np.log1p(self.skews * u) / self.skews - self.pivots)
        at_median = -self.tails * self.pivots
        unit = np.sqrt(1 + at_median**2)
        slopes = unit / ((1 + self.skews * u) * np.sqrt(1 + pulled**2))
        return (np.arcsinh(pulled) - np.arcsinh(at_median)) * (unit / self.tails), slopes

    def expected(self, warped: Floats) -> Floats:
        """The log density that each model expects at its own row of warped positions."""
        logs = -(warped**2) / 2
        if len(self.pairs):
            first, width, gap, share = self.pairs.T[..., None]
            z = (warped[-len(self.pairs) :] - first) / width
            both = np.log(1 - share) - z**2 / 2, np.log(share) - (z - gap) ** 2 / 2
            logs[-len(self.pairs) :] = np.logaddexp(*both)
        return logs


_UNBENT = np.full((1, 1), _NONE)
PLAIN = Models(_UNBENT, _UNBENT, _UNBENT, np.zeros(1), np.empty((0, 4)))


def warps_for(low: float, high: float) -> Models:
    """The single peaks, for data that reach from `low` to `high`."""
    skews = _SKEWS / np.where(_SKEWS > 0, max(-low, _NEAREST), max(high, _NEAREST))
    rows = np.zeros((len(skews) + len(_TAILS), 4))
    rows[: len(skews), 0], rows[len(skews) :, 1:] = skews, _TAILS
    skews, tails, pivots, prior = rows.T[..., None]
    return Models(skews + _NONE, tails + _NONE, pivots, prior[:, 0], PLAIN.pairs)


def with_pairs(models: Models, counts: Floats, edges: Floats) -> Models:
    """Add the pairs of normals that have the mean and variance of the counts."""
    middles = (edges[1:] + edges[:-1]) / 2
    mean = np.average(middles, weights=counts)
    variance = np.average((middles - mean) ** 2 + np.diff(edges) ** 2 / 12, weights=counts)
    gap, share = (each.ravel() for each in np.meshgrid(_PAIR_GAPS, _PAIR_SHARES))
    width = np.sqrt(variance / (1 + share * (1 - share) * gap**2))
    none = np.full((len(gap), 1), _NONE)
    return Models(
        np.vstack((models.skews, none)),
        np.vstack((models.tails, none)),
        np.vstack((models.pivots, none)),
        np.append(models.log_prior, np.full(len(gap), _PAIR_PRIOR)),
        np.column_stack((mean - share * gap * width, width, gap, share)),
    )
