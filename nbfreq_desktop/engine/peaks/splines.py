"""Penalised splines for the logarithm of counts, fitted many at once (Eilers and Marx 1996).

Every pairing of a warp of the axis with a strength of penalty is one model. All see the same
counts, so their Laplace evidence can be compared, and curves are drawn from them in proportion.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints, read_only
from nbfreq_desktop.engine.peaks.models import Models

SPLINES = 22
DRAWS = 400
#: At full strength the curve is a normal one on the warped axis; at the least it is wavy.
_STRENGTHS = np.array([0.1, 1.0, 10.0, 100.0, 2e3, 1e5])
#: The log of their prior weights. Real shapes are seldom as smooth as the stiffest.
_STRENGTH_PRIOR = np.array([1, 1, 0.5, 0, -0.7, -0.7])
#: Before seeing the counts, a curve is expected to be about normal: its slope at the median and
#: its curvature, in robust σ, lie within this of 0 and 1.
_NORMAL_WITHIN = 0.6
#: The level is left to the counts. This only keeps the algebra regular.
_LEVEL_PRECISION = 1e-4
_MOST_STEPS, _CONVERGED = 25, 0.1
#: Only so many fits are finished, and none that starts this far behind the best in log evidence.
_MOST_KEPT, _HOPELESS = 48, 10.0


@dataclass(frozen=True, eq=False)
class Posterior:
    """`DRAWS` curves, each a row of spline `weights` on one of the warps.

    `evidence` is the logarithm of that of all the models together.
    """

    warps: Ints
    weights: Floats
    evidence: float


def basis(places: Floats, closed: bool) -> Floats:
    """Cubic B-splines at `places` from 0 to 1, along a new last axis. `closed` joins the ends."""
    spans = SPLINES if closed else SPLINES - 3
    scaled = np.clip(places.ravel(), 0, 1 - 1e-12) * spans
    first = scaled.astype(np.intp)
    t = scaled - first
    rest, square = 1 - t, t * t
    outer, inner = (rest * rest * rest / 6, square * t / 6), 2 / 3 - square * (1 - t / 2)
    pieces = outer[0], inner, 1 - outer[0] - inner - outer[1], outer[1]
    values = np.zeros(len(t) * SPLINES)
    row = np.arange(0, len(values), SPLINES)
    for k, piece in enumerate(pieces):
        values[row + ((first + k) % SPLINES if closed else first + k)] = piece
    return values.reshape(*places.shape, SPLINES)


@cache
def _roughness(closed: bool) -> Floats:
    """The matrix that gives the sum of the squared third differences of the weights."""
    identity = np.eye(SPLINES)
    differences = np.diff(np.vstack((identity, identity[:3])) if closed else identity, 3, axis=0)
    return differences.T @ differences


@cache
def _noise() -> Floats:
    """The same for every fit, so that a result never changes. Mirrored, to steady the medians."""
    half = np.random.default_rng(0).standard_normal((DRAWS // 2, 1, SPLINES))
    return np.concatenate((half, -half), axis=1).reshape(DRAWS, SPLINES)


@cache
def shifts() -> Floats:
    """A standard normal number for each draw, mirrored as the draws are and independent of them."""
    half = np.random.default_rng(1).standard_normal((DRAWS // 2, 1))
    return read_only((half * [1, -1]).ravel())


def _prior(lows: Floats, highs: Floats, closed: bool, models: Models) -> tuple[Floats, Floats]:
    """For each warp, the expected weights, and their precision where roughness says nothing."""
    level = np.full((len(lows), SPLINES, SPLINES), _LEVEL_PRECISION / SPLINES**2)
    if closed:
        return np.zeros((len(lows), SPLINES)), level
    knots = lows[:, None] + (highs - lows)[:, None] * (np.arange(SPLINES) - 1) / (SPLINES - 3)
    powers = np.stack(
        (np.ones_like(knots), knots * _NORMAL_WITHIN, knots**2 * _NORMAL_WITHIN / 2), 1
    )
    readers = np.linalg.solve(powers @ powers.transpose(0, 2, 1), powers)[:, 1:]
    expected = models.expected(knots)
    return expected - expected.mean(axis=1, keepdims=True), level + readers.transpose(
        0, 2, 1
    ) @ readers


def flat_evidence(counts: Floats, widths: Floats) -> float:
    """The log evidence of an even spread over cells of these widths."""
    counts, widths = counts[widths > 0], widths[widths > 0]
    total = counts.sum()
    likelihood = counts @ np.log(total * widths / widths.sum()) - total
    return float(likelihood + np.log(_LEVEL_PRECISION / total) / 2)


@dataclass(frozen=True, eq=False)
class _Fits:
    """Fits under way, one to a row. `weights` are departures from the model's expected curve."""

    models: Ints
    strengths: Ints
    weights: Floats
    logs: Floats
    curvature: Floats
    score: Floats

    def take(self, rows: np.ndarray) -> "_Fits":
        return _Fits(*(each[rows] for each in vars(self).values()))


class _Fitter:
    """Newton's method for the penalised Poisson likelihood."""

    def __init__(self, counts: Floats, edges: Floats, models: Models, closed: bool) -> None:
        edges = models.warp(edges)[0]
        lows, highs = edges[:, 0], edges[:, -1]
        middles = (edges[:, 1:] + edges[:, :-1]) / 2
        self.counts = counts
        self.designs = basis((middles - lows[:, None]) / (highs - lows)[:, None], closed)
        self.roughness = _roughness(closed)
        self.expected, self.loose = _prior(lows, highs, closed, models)
        self.offsets = np.log(np.diff(edges)) + np.matvec(self.designs, self.expected)
        belief = np.add.outer(models.log_prior, _STRENGTH_PRIOR)
        volume = np.add.outer(
            np.linalg.slogdet(self.roughness + self.loose)[1],
            (SPLINES - (1 if closed else 3)) * np.log(_STRENGTHS),
        )
        self._constant = volume / 2 + belief - np.logaddexp.reduce(belief.ravel())

    def _newton(self, designs: Floats, offsets: Floats, logs: Floats) -> tuple[Floats, Floats]:
        means = np.exp(logs)
        across = designs.transpose(0, 2, 1)
        pull = np.matvec(across, means * (logs - offsets) + self.counts - means)
        return (across * means[..., None, :]) @ designs, pull

    def _precision(self, models: Ints, strengths: Ints) -> Floats:
        return _STRENGTHS[strengths, None, None] * self.roughness + self.loose[models]

    def _score(self, precision: Floats, weights: Floats, logs: Floats) -> Floats:
        penalty = np.vecdot(weights, np.matvec(precision, weights))
        return logs @ self.counts - np.exp(logs).sum(axis=1) - penalty / 2

    def start(self, logs: Floats, strengths: Ints) -> _Fits:
        """One step for every model from the same guess, which lets its strengths share the work."""
        gram, pull = self._newton(self.designs, self.offsets, logs)
        models = np.arange(len(gram)).repeat(len(strengths))
        strengths = np.tile(strengths, len(gram))
        precision = self._precision(models, strengths)
        curvature = gram[models] + precision
        weights = np.linalg.solve(curvature, pull[models, :, None])[..., 0].astype(np.float64)
        fitted = weights.reshape(len(gram), -1, SPLINES) @ self.designs.transpose(0, 2, 1)
        logs = (fitted + self.offsets[:, None]).reshape(len(models), -1)
        logs = np.minimum(logs, np.log(self.counts.sum()) + 1)
        score = self._score(precision, weights, logs)
        return _Fits(models, strengths, weights, logs, curvature, score)

    def step(self, fits: _Fits) -> _Fits:
        designs, offsets = self.designs[fits.models], self.offsets[fits.models]
        gram, pull = self._newton(designs, offsets, fits.logs)
        precision = self._precision(fits.models, fits.strengths)
        curvature = gram + precision
        aim = np.linalg.solve(curvature, pull[..., None])[..., 0]
        rise = np.matvec(designs, aim) + offsets - fits.logs
        # The step overshoots where a mean is far too low, so it is cut short there.
        room = np.maximum(np.log(self.counts + 1) - fits.logs, 0) + 1
        stride = 1 / np.maximum((rise / room).max(axis=1, keepdims=True), 1)
        weights, logs = fits.weights + stride * (aim - fits.weights), fits.logs + stride * rise
        score = self._score(precision, weights, logs)
        return _Fits(fits.models, fits.strengths, weights, logs, curvature, score)

    def evidence(self, fits: _Fits) -> Floats:
        diagonals = np.einsum("mii->mi", np.linalg.cholesky(fits.curvature))
        constant = self._constant[fits.models, fits.strengths]
        return fits.score + constant - np.log(diagonals).sum(axis=1)


def _converge(fitter: _Fitter, fits: _Fits) -> _Fits:
    done = []
    for _ in range(_MOST_STEPS):
        before, fits = fits.score, fitter.step(fits)
        ready = np.abs(fits.score - before) < _CONVERGED
        done.append(fits.take(ready))
        fits = fits.take(~ready)
        if ready.all():
            break
    columns = zip(*(vars(each).values() for each in (*done, fits)), strict=True)
    return _Fits(*map(np.concatenate, columns))


def fit_splines(counts: Floats, edges: Floats, models: Models, closed: bool) -> Posterior:
    """Fit every model at every strength to the counts of cells whose `edges` are in robust σ."""
    fitter = _Fitter(counts, edges, models, closed)
    # The first guess is the counts themselves, smoothed where they are few.
    smooth = np.convolve(np.pad(counts, 2, "edge"), np.array([1, 2, 3, 2, 1]) / 9, "valid") + 0.02
    guess = np.log(smooth + (counts - smooth) * counts / (counts + 5))
    # Every model worth keeping lies near one good fit, so one step from there can rank them all.
    fits = fitter.start(guess, np.array([1]))
    good = fitter.step(fitter.step(fits.take(np.argsort(-fits.score)[:1])))
    fits = fitter.start(good.logs[0], np.arange(len(_STRENGTHS)))
    evidence = fitter.evidence(fits)
    ranked = np.argsort(-evidence)[:_MOST_KEPT]
    fits = _converge(fitter, fits.take(ranked[evidence[ranked] >= evidence.max() - _HOPELESS]))

    evidence = fitter.evidence(fits)
    order = np.lexsort((fits.strengths, fits.models))
    shares = np.exp(evidence[order] - evidence.max()).cumsum()
    pairs = shares.searchsorted((np.arange(DRAWS // 2) + 0.5) / (DRAWS // 2) * shares[-1])
    used, drawn = np.unique(order[pairs].repeat(2), return_inverse=True)
    fits = fits.take(used)
    spread = np.linalg.inv(np.linalg.cholesky(fits.curvature))
    centres = fits.weights + fitter.expected[fits.models]
    weights = centres[drawn] + np.vecmat(_noise(), spread[drawn])
    return Posterior(fits.models[drawn], weights, float(np.logaddexp.reduce(evidence)))
