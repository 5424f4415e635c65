"""The most likely mixture of each number of normals, at a cost that does not grow with n."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.mixtures.starts import partitions, with_one_more

#: Two weak priors of ours keep a component from shrinking on to a few rows. One gives each
#: component this many further rows, and the other gives their log SDs this SD about their mean.
_PRIOR_ROWS, _PRIOR_SPREAD = 0.5, 0.7
#: All starts take the first number of steps, and the best of them goes on to the second.
_TRIAL_STEPS, _MAX_STEPS = 6, 60
#: A search ends when a step promises less than this much log-likelihood.
_TOLERANCE = 0.005
#: The search for the count goes this far past the best so far.
_PATIENCE = 2
#: Beyond this many SDs, the normal density is zero in floating point.
_MAX_Z = 38.0


@dataclass(frozen=True, eq=False)
class Mixture:
    """A mixture of normal distributions, with its components in ascending order of their means.

    Attributes
    ----------
    shares, means, sds : ndarray of shape (count,)
        The components. Their shares add up to 1.
    log_likelihood : float
        The sum over the rows of the log probability of their cell.
    rows : float
        How many rows it was fitted to.
    common_sd : bool
        Whether the components were made to have one SD.
    """

    shares: Floats
    means: Floats
    sds: Floats
    log_likelihood: float
    rows: float
    common_sd: bool = False

    @property
    def count(self) -> int:
        return len(self.shares)

    @property
    def bic(self) -> float:
        """The Bayesian information criterion; lower is better."""
        return float(self.parameter_count * np.log(self.rows) - 2 * self.log_likelihood)

    @property
    def parameter_count(self) -> int:
        return 2 * self.count if self.common_sd else 3 * self.count - 1

    def cdf(self, x: ArrayLike) -> Floats:
        from scipy.special import ndtr

        return ndtr((np.asarray(x, float)[..., None] - self.means) / self.sds) @ self.shares


def _normal_density(z: Floats) -> Floats:
    return np.exp(-0.5 * z * z) / np.sqrt(2 * np.pi)


class Likelihood:
    """The penalised likelihood of some cells, for a batch of points at once (see `starts`).

    The shares are left free and their total is charged for, as in a Poisson model. The maximum is
    the same, and each component's second derivatives then stand apart from the others'.
    """

    def __init__(self, low: Floats, high: Floats, rows: Floats, common_sd: bool) -> None:
        self.rows, self.common_sd = rows[rows > 0], common_sd
        edges, places = np.unique([low[rows > 0], high[rows > 0]], return_inverse=True)
        self.low, self.high = places.reshape(2, -1)
        # Points are in units of the edges' middle half, so that no square overflows.
        ends = edges[np.isfinite(edges)]
        self.centre = ends[len(ends) // 2]
        self.unit = ends[-1 - len(ends) // 4] - ends[len(ends) // 4]
        self.edges = (edges - self.centre) / self.unit

    def _across(self, at_edges: np.ndarray) -> Floats:
        return at_edges.take(self.high, axis=-1) - at_edges.take(self.low, axis=-1)

    def _by_component(self, points: Floats) -> tuple[Floats, Floats]:
        """The z of each edge, and the probability of each cell, by point and component."""
        from scipy.special import ndtr

        z = (self.edges - points[:, 1, :, None]) * np.exp(-points[:, 2, :, None])
        z = z.clip(-_MAX_Z, _MAX_Z)
        # From the nearer tail, so that a cell far above the mean is not lost to rounding.
        tail, is_upper = ndtr(-np.abs(z)), z > 0
        inside = self._across(np.where(is_upper, -tail, tail))
        return z, inside + self._across(is_upper.view(np.int8))

    def _allowed(self, points: Floats) -> Floats:
        """A copy of the points, each with its SDs pooled if they must be one."""
        points = points.copy()
        if self.common_sd:
            pooled = np.average(np.exp(2 * points[:, 2]), axis=1, weights=np.exp(points[:, 0]))
            points[:, 2] = np.log(pooled)[:, None] / 2
        return points

    def mixture_at(self, point: Floats) -> Mixture:
        points = self._allowed(point[None, :, point[1].argsort()])
        odds, means, sds = np.exp(points[0, 0]), points[0, 1], np.exp(points[0, 2])
        shares = odds / odds.sum()
        cells = shares @ self._by_component(points)[1][0]
        return Mixture(
            shares,
            self.centre + self.unit * means,
            self.unit * sds,
            float(np.log(cells + np.finfo(float).tiny) @ self.rows),
            float(self.rows.sum()),
            self.common_sd,
        )

    def point_of(self, mixture: Mixture) -> Floats:
        means, sds = (mixture.means - self.centre) / self.unit, mixture.sds / self.unit
        return np.array([np.log(mixture.shares), means, np.log(sds)])

    def derivatives(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """Each point's value, gradient and negative Hessian, with means in units of their SDs."""
        batch, _, count = points.shape
        z, inside = self._by_component(points)
        shares, density = np.exp(points[:, 0]), _normal_density(z)
        cells = np.einsum("bk,bkc->bc", shares, inside) + 1e-290
        moments = self._across(
            np.stack([density, density * z, density * z * z, density * z * z * z])
        )
        terms = np.concatenate((inside[None], -moments)) * (shares[..., None] / cells[:, None])
        scores = terms[:3].transpose(1, 0, 2, 3).reshape(batch, 3 * count, -1)
        held, m0, m1, m2, m3 = terms @ self.rows

        charge = (self.rows.sum() + _PRIOR_ROWS * count) * shares
        unlike = points[:, 2] - points[:, 2].mean(axis=1, keepdims=True)
        value = np.log(cells) @ self.rows + (
            _PRIOR_ROWS * points[:, 0] - charge - unlike**2 / (2 * _PRIOR_SPREAD**2)
        ).sum(axis=1)
        gradient = np.hstack((held + _PRIOR_ROWS - charge, m0, m1 - unlike / _PRIOR_SPREAD**2))
        own = np.array([[held - charge, m0, m1], [m0, m1, m2 - m0], [m1, m2 - m0, m3 - m1]])
        curvature = (scores * self.rows) @ scores.transpose(0, 2, 1)
        curvature -= np.einsum("ijbk,kl->bikjl", own, np.eye(count)).reshape(curvature.shape)
        curvature[:, -count:, -count:] += (np.eye(count) - 1 / count) / _PRIOR_SPREAD**2
        return value, gradient, curvature

    def free_parameters(self, count: int) -> Floats:
        """A column for each free parameter, which marks the coordinates that move with it."""
        free = np.eye(3 * count)
        if self.common_sd:
            return np.column_stack((free[:, :-count], free[:, -count:].sum(axis=1)))
        return free

    def climb(self, points: Floats, steps: int) -> Floats:
        """The best point after Newton's steps from each, damped as by Levenberg and Marquardt."""
        points, count = self._allowed(points), points.shape[-1]
        free = self.free_parameters(count)
        value, gradient, curvature = self.derivatives(points)
        damping = np.full((len(points), 1), 0.1)
        for _ in range(steps):
            # On this scale, a step of the EM algorithm would take the curvature as 1.
            rows = self.rows.sum() * np.exp(points[:, 0]) + 1
            scale = 1 / np.sqrt(np.hstack((rows, rows, 2 * rows)) @ free)
            scaled = np.nan_to_num(free.T @ curvature @ free * scale[:, None] * scale[..., None])
            strengths, axes = np.linalg.eigh(scaled)
            slopes = np.einsum("bij,bi->bj", axes, gradient @ free * scale)
            if ((slopes**2 / np.abs(strengths).clip(1e-4)).sum(axis=1) < 2 * _TOLERANCE).all():
                break
            # The absolute value turns a saddle into a way uphill.
            move = scale * np.einsum("bij,bj->bi", axes, slopes / (np.abs(strengths) + damping))
            move /= np.abs(move).max(axis=1, keepdims=True).clip(1)
            move = (move @ free.T).reshape(points.shape)
            move[:, 1] *= np.exp(points[:, 2])
            tried = (points + move, *self.derivatives(points + move))
            better = tried[1] > value
            for kept, new in zip((points, value, gradient, curvature), tried, strict=True):
                kept[better] = new[better]
            damping *= np.where(better, 0.25, 6)[:, None]
        return points[np.nan_to_num(value, nan=-np.inf).argmax()]


@np.errstate(all="ignore")
def fit_mixtures(
    low: Floats, high: Floats, rows: Floats, most: int = 10, least: int = 1, common_sd: bool = False
) -> list[Mixture]:
    """The best mixture of one normal, of two, and so on, for as long as BIC may still fall.

    Parameters
    ----------
    low, high : ndarray of shape (cells,)
        The ends of each cell, with `low < high`. A cell of censored values has one infinite end.
        The time taken grows with the number of cells, of which 100 to 200 are enough.
    rows : ndarray of shape (cells,)
        The effective number of rows in each cell.
    most, least : int
        The search stops at `most` components, and not before `least`.
    common_sd : bool
        Whether all components must have one SD.

    Returns
    -------
    list of Mixture
        By count, from 1. It has no more components than there are closed cells with rows.

    References
    ----------
    McLachlan GJ, Jones PN (1988). Fitting mixture models to grouped and truncated data via the EM
    algorithm. Biometrics 44, 571–578. The likelihood is theirs; the priors and the search are ours.
    """
    if not np.isfinite(high - low)[rows > 0].any():
        return []
    likelihood = Likelihood(low, high, rows, common_sd)
    edges, mixture_at = likelihood.edges, likelihood.mixture_at
    cuts = list(
        islice(partitions(edges[likelihood.low], edges[likelihood.high], likelihood.rows), most)
    )
    # Many even peaks gain nothing from two or three components, but their cuts show the way.
    promised = [min(mixture_at(start).bic for start in starts) for starts in cuts]
    found: list[Mixture] = []
    grown: list[Floats] = []
    for starts in cuts:
        point = likelihood.climb(np.array([*starts, *grown]), _TRIAL_STEPS)
        point = likelihood.climb(point[None], _MAX_STEPS)
        found.append(mixture_at(point))
        grown = with_one_more(point)
        best = min(found, key=lambda mixture: mixture.bic)
        is_hopeless = min(promised[len(found) :], default=np.inf) >= best.bic
        if is_hopeless and len(found) >= max(least, best.count + _PATIENCE):
            break
    return found


@np.errstate(all="ignore")
def with_own_sds(mixture: Mixture, low: Floats, high: Floats, rows: Floats) -> Mixture:
    """The nearest best fit to the same cells in which each component has its own SD."""
    likelihood = Likelihood(low, high, rows, common_sd=False)
    return likelihood.mixture_at(likelihood.climb(likelihood.point_of(mixture)[None], _MAX_STEPS))
