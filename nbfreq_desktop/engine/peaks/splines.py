"""Bayesian P-splines for the logarithm of binned counts, with many models fitted at once.

The counts are taken to be Poisson. Their log mean is a prior shape from `models` plus a cubic
B-spline, whose third differences are penalised (Eilers and Marx 1996). Every prior shape is tried
at every strength of penalty. All are fitted to the same counts, so they can be averaged in
proportion to their marginal likelihoods, which Laplace's approximation gives (Tierney and Kadane
1986). The prior shapes, the grid of strengths and their weights are our own, set by simulation.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints, read_only
from nbfreq_desktop.engine.peaks.models import Models


class Resolution(NamedTuple):
    """The number of B-splines in a curve, and the strengths of the roughness penalty to try.

    At the highest strength the curve keeps its prior shape, and at the lowest it follows the counts
    closely.
    """

    splines: int
    strengths: Floats


USUAL = Resolution(22, np.array([0.1, 1.0, 10.0, 100.0, 2e3, 1e5]))
FINE = Resolution(48, np.array([0.02, 0.1, 0.5, 3.0, 20.0, 200.0]))
#: The number of curves drawn from the posterior.
DRAWS = 400
#: The strengths' log prior weights. Real distributions are seldom as smooth as the strongest.
_STRENGTH_PRIOR = np.array([1, 1, 0.5, 0, -0.7, -0.7])
#: The prior standard deviation of the log density's slope at the median and of its curvature, about
#: those of the prior shape. The roughness penalty leaves both free.
_SHAPE_PRIOR_SD = 0.6
#: The prior precision of the curve's overall level: nearly none, but the matrix stays invertible.
_LEVEL_PRECISION = 1e-4
#: Newton's method stops after this many steps, or when the score changes by less than this.
_MAX_STEPS, _CONVERGED = 25, 0.1
#: At most this many fits are run to convergence, and none whose log marginal likelihood starts this
#: far below the best.
_MAX_FITS, _MAX_LOG_DEFICIT = 48, 10.0


@dataclass(frozen=True, eq=False)
class Posterior:
    """`DRAWS` curves from the posterior, averaged over the models.

    Attributes
    ----------
    warps : ndarray of shape (DRAWS,)
        The index of the model, and so of the warped axis, that each curve belongs to.
    coefficients : ndarray of shape (DRAWS, splines)
        Each curve's B-spline coefficients on that axis.
    log_marginal_likelihood : float
        That of all the models together, weighted by their priors.
    expected_counts : ndarray of shape (cells,)
        Those of the most probable fit.
    """

    warps: Ints
    coefficients: Floats
    log_marginal_likelihood: float
    expected_counts: Floats


def basis(places: Floats, splines: int, closed: bool) -> Floats:
    """Cubic B-splines at `places` from 0 to 1, along a new last axis. `closed` joins the ends."""
    spans = splines if closed else splines - 3
    scaled = np.clip(places.ravel(), 0, 1 - 1e-12) * spans
    first = scaled.astype(np.intp)
    t = scaled - first
    rest, square = 1 - t, t * t
    outer, inner = (rest * rest * rest / 6, square * t / 6), 2 / 3 - square * (1 - t / 2)
    pieces = outer[0], inner, 1 - outer[0] - inner - outer[1], outer[1]
    values = np.zeros(len(t) * splines)
    row = np.arange(0, len(values), splines)
    for k, piece in enumerate(pieces):
        values[row + ((first + k) % splines if closed else first + k)] = piece
    return values.reshape(*places.shape, splines)


@cache
def _roughness(splines: int, closed: bool) -> Floats:
    """The matrix that gives the sum of the squared third differences of the coefficients."""
    identity = np.eye(splines)
    differences = np.diff(np.vstack((identity, identity[:3])) if closed else identity, 3, axis=0)
    return differences.T @ differences


@cache
def normal_draws(columns: int) -> Floats:
    """Standard normal numbers, of shape (DRAWS, columns), for drawing coefficients.

    The seed is fixed, so that a result never changes. They come in antithetic pairs (z and −z),
    which steadies the medians of the draws.
    """
    half = np.random.default_rng(0).standard_normal((DRAWS // 2, 1, columns))
    return read_only(np.concatenate((half, -half), axis=1).reshape(DRAWS, columns))


@cache
def normal_shifts() -> Floats:
    """One more standard normal number for each draw, also in antithetic pairs."""
    half = np.random.default_rng(1).standard_normal((DRAWS // 2, 1))
    return read_only((half * [1, -1]).ravel())


def _prior(
    lows: Floats, highs: Floats, splines: int, closed: bool, models: Models
) -> tuple[Floats, Floats]:
    """Each model's prior mean of the coefficients, and the precision of what is not penalised.

    Third differences say nothing of a curve's level, slope and curvature, so these get a prior of
    their own. On a circle only the level is free.
    """
    level = np.full((len(lows), splines, splines), _LEVEL_PRECISION / splines**2)
    if closed:
        return np.zeros((len(lows), splines)), level
    knots = lows[:, None] + (highs - lows)[:, None] * (np.arange(splines) - 1) / (splines - 3)
    powers = np.stack(
        (np.ones_like(knots), knots * _SHAPE_PRIOR_SD, knots**2 * _SHAPE_PRIOR_SD / 2), 1
    )
    # Least-squares estimates of the slope and the curvature from the coefficients, in prior SD.
    projections = np.linalg.solve(powers @ powers.transpose(0, 2, 1), powers)[:, 1:]
    expected = models.expected(knots)
    precision = level + projections.transpose(0, 2, 1) @ projections
    return expected - expected.mean(axis=1, keepdims=True), precision


def fixed_log_marginal_likelihood(counts: Floats, widths: Floats) -> float:
    """The log marginal likelihood of a fixed shape, whose cells hold shares in these proportions.

    For a uniform density they are the cells' widths.
    """
    counts, widths = counts[widths > 0], widths[widths > 0]
    total = counts.sum()
    likelihood = counts @ np.log(total * widths / widths.sum()) - total
    return float(likelihood + np.log(_LEVEL_PRECISION / total) / 2)


@dataclass(frozen=True, eq=False)
class _Fits:
    """Fits in progress, one to a row.

    Attributes
    ----------
    models, strengths : ndarray of int
        Each fit's index in the models, and in the strengths.
    coefficients : ndarray of shape (fits, splines)
        Its departure from the model's prior mean.
    log_means : ndarray of shape (fits, cells)
        The logarithms of its expected counts.
    hessian : ndarray of shape (fits, splines, splines)
        The Hessian of minus `score`, which is the posterior precision.
    score : ndarray
        Its penalised log-likelihood.
    """

    models: Ints
    strengths: Ints
    coefficients: Floats
    log_means: Floats
    hessian: Floats
    score: Floats

    def take(self, rows: np.ndarray) -> "_Fits":
        return _Fits(*(each[rows] for each in vars(self).values()))


class _Fitter:
    """Newton's method for the penalised Poisson likelihood."""

    def __init__(
        self, counts: Floats, edges: Floats, models: Models, closed: bool, resolution: Resolution
    ) -> None:
        splines, self.strengths = resolution
        edges = models.warp(edges)[0]
        lows, highs = edges[:, 0], edges[:, -1]
        middles = (edges[:, 1:] + edges[:, :-1]) / 2
        self.counts = counts
        self.designs = basis((middles - lows[:, None]) / (highs - lows)[:, None], splines, closed)
        self.roughness = _roughness(splines, closed)
        self.expected, self.shape_precision = _prior(lows, highs, splines, closed, models)
        self.offsets = np.log(np.diff(edges)) + np.matvec(self.designs, self.expected)
        log_prior = np.add.outer(models.log_prior, _STRENGTH_PRIOR)
        log_determinant = np.add.outer(
            np.linalg.slogdet(self.roughness + self.shape_precision)[1],
            (splines - (1 if closed else 3)) * np.log(self.strengths),
        )
        self._constant = log_determinant / 2 + log_prior - np.logaddexp.reduce(log_prior.ravel())

    def _normal_equations(
        self, designs: Floats, offsets: Floats, log_means: Floats
    ) -> tuple[Floats, Floats]:
        """XᵀWX and XᵀWz, the two sides of a step of iteratively reweighted least squares."""
        means = np.exp(log_means)
        transposed = designs.transpose(0, 2, 1)
        right_side = np.matvec(transposed, means * (log_means - offsets) + self.counts - means)
        return (transposed * means[..., None, :]) @ designs, right_side

    def _precision(self, models: Ints, strengths: Ints) -> Floats:
        return self.strengths[strengths, None, None] * self.roughness + self.shape_precision[models]

    def _score(self, precision: Floats, coefficients: Floats, log_means: Floats) -> Floats:
        penalty = np.vecdot(coefficients, np.matvec(precision, coefficients))
        return log_means @ self.counts - np.exp(log_means).sum(axis=1) - penalty / 2

    def start(self, log_means: Floats, strengths: Ints) -> _Fits:
        """One Newton step for every model and strength, all from the same guess.

        A model's normal equations then serve all of its strengths.
        """
        gram, right_side = self._normal_equations(self.designs, self.offsets, log_means)
        models = np.arange(len(gram)).repeat(len(strengths))
        strengths = np.tile(strengths, len(gram))
        precision = self._precision(models, strengths)
        hessian = gram[models] + precision
        solved = np.linalg.solve(hessian, right_side[models, :, None])
        coefficients = solved[..., 0].astype(np.float64)
        fitted = coefficients.reshape(len(gram), -1, gram.shape[-1]) @ self.designs.transpose(
            0, 2, 1
        )
        log_means = (fitted + self.offsets[:, None]).reshape(len(models), -1)
        log_means = np.minimum(log_means, np.log(self.counts.sum()) + 1)
        score = self._score(precision, coefficients, log_means)
        return _Fits(models, strengths, coefficients, log_means, hessian, score)

    def step(self, fits: _Fits) -> _Fits:
        """One damped Newton step for each fit."""
        designs, offsets = self.designs[fits.models], self.offsets[fits.models]
        gram, right_side = self._normal_equations(designs, offsets, fits.log_means)
        precision = self._precision(fits.models, fits.strengths)
        hessian = gram + precision
        target = np.linalg.solve(hessian, right_side[..., None])[..., 0]
        change = np.matvec(designs, target) + offsets - fits.log_means
        # The step overshoots where a mean is far too low, so it is cut short there.
        max_change = np.maximum(np.log(self.counts + 1) - fits.log_means, 0) + 1
        step_size = 1 / np.maximum((change / max_change).max(axis=1, keepdims=True), 1)
        coefficients = fits.coefficients + step_size * (target - fits.coefficients)
        log_means = fits.log_means + step_size * change
        score = self._score(precision, coefficients, log_means)
        return _Fits(fits.models, fits.strengths, coefficients, log_means, hessian, score)

    def log_marginal_likelihood(self, fits: _Fits) -> Floats:
        """Laplace's approximation for each fit, plus the log of its prior probability."""
        diagonals = np.einsum("mii->mi", np.linalg.cholesky(fits.hessian))
        constant = self._constant[fits.models, fits.strengths]
        return fits.score + constant - np.log(diagonals).sum(axis=1)


def _converge(fitter: _Fitter, fits: _Fits) -> _Fits:
    """Step each fit until its score settles. The fits come back in another order."""
    done = []
    for _ in range(_MAX_STEPS):
        before, fits = fits.score, fitter.step(fits)
        converged = np.abs(fits.score - before) < _CONVERGED
        done.append(fits.take(converged))
        fits = fits.take(~converged)
        if converged.all():
            break
    columns = zip(*(vars(each).values() for each in (*done, fits)), strict=True)
    return _Fits(*map(np.concatenate, columns))


def fit_splines(
    counts: Floats, edges: Floats, models: Models, closed: bool, resolution: Resolution = USUAL
) -> Posterior:
    """Fit every model at every strength of penalty, and draw curves from the posterior.

    Parameters
    ----------
    counts : ndarray of shape (cells,)
        The effective number of rows in each cell, which need not be whole.
    edges : ndarray of shape (cells + 1,)
        The ascending edges of the cells, in robust σ from the median, or in turns on a circle.
    models : Models
        The prior shapes to try.
    closed : bool
        Whether the curve is periodic, so that its two ends join.
    resolution : Resolution
        How much detail the curve can hold.

    Returns
    -------
    Posterior
        The draws, shared among the fits in proportion to their posterior probabilities.

    References
    ----------
    Eilers PHC, Marx BD (1996). Flexible smoothing with B-splines and penalties. Statistical Science
    11(2), 89–121.

    Tierney L, Kadane JB (1986). Accurate approximations for posterior moments and marginal
    densities. Journal of the American Statistical Association 81(393), 82–86.
    """
    fitter = _Fitter(counts, edges, models, closed, resolution)
    # The first guess is the counts themselves, smoothed where they are few.
    smooth = np.convolve(np.pad(counts, 2, "edge"), np.array([1, 2, 3, 2, 1]) / 9, "valid") + 0.02
    guess = np.log(smooth + (counts - smooth) * counts / (counts + 5))
    # All good fits have much the same expected counts, so one step from a pilot fit is enough to
    # rank the models.
    fits = fitter.start(guess, np.array([1]))
    pilot = fitter.step(fitter.step(fits.take(np.argsort(-fits.score)[:1])))
    fits = fitter.start(pilot.log_means[0], np.arange(len(resolution.strengths)))
    log_marginal_likelihood = fitter.log_marginal_likelihood(fits)
    ranked = np.argsort(-log_marginal_likelihood)[:_MAX_FITS]
    promising = log_marginal_likelihood[ranked] >= log_marginal_likelihood.max() - _MAX_LOG_DEFICIT
    fits = _converge(fitter, fits.take(ranked[promising]))

    log_marginal_likelihood = fitter.log_marginal_likelihood(fits)
    # Systematic sampling: each antithetic pair of draws goes to a fit by its probability.
    order = np.lexsort((fits.strengths, fits.models))
    shares = np.exp(log_marginal_likelihood[order] - log_marginal_likelihood.max()).cumsum()
    pairs = shares.searchsorted((np.arange(DRAWS // 2) + 0.5) / (DRAWS // 2) * shares[-1])
    used, drawn = np.unique(order[pairs].repeat(2), return_inverse=True)
    expected_counts = np.exp(fits.log_means[log_marginal_likelihood.argmax()])
    fits = fits.take(used)
    covariance_roots = np.linalg.inv(np.linalg.cholesky(fits.hessian))
    posterior_modes = fits.coefficients + fitter.expected[fits.models]
    coefficients, noise = posterior_modes[drawn], normal_draws(resolution.splines)
    for k, root in enumerate(covariance_roots):
        coefficients[drawn == k] += noise[drawn == k] @ root
    return Posterior(
        fits.models[drawn],
        coefficients,
        float(np.logaddexp.reduce(log_marginal_likelihood)),
        expected_counts,
    )
