"""Maximum likelihood for values that are known only to lie in an interval."""

from collections.abc import Callable

import numpy as np

from nbfreq_desktop.engine.classic.cells import Cells
from nbfreq_desktop.engine.classic.families import Family
from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.intervals import Z95

#: A difference of two values of a CDF that is smaller than this is mostly rounding error.
_MIN_PROBABILITY = 1e-9
#: The step of numerical derivatives, in `Family.units`.
_STEP = 1e-4
#: How far a log width or an extra parameter may move from its start: a factor of about 3,000.
_MAX_MOVE = 8.0
_MAX_ITERATIONS = 60


def _logs_by_cell(family: Family, points: Floats, cells: Cells) -> Floats:
    """For each row of `points`, the log-likelihood of one row in each of `cells.with_open_cells`.

    A closed cell contributes its probability over its width; for an exact value, the density.
    """
    point, wide = points.T[..., None], np.flatnonzero(cells.high > cells.low)
    logs = np.full((len(points), len(cells.values)), np.nan)
    if len(wide):
        edges, place = np.unique([cells.low[wide], cells.high[wide]], return_inverse=True)
        low, high = place.reshape(2, -1)
        below = family.cdf(point, edges)
        probability = below[:, high] - below[:, low]
        probability[probability < _MIN_PROBABILITY] = np.nan
        logs[:, wide] = np.log(probability) - np.log(edges[high] - edges[low])
    if len(exact := np.flatnonzero(np.isnan(logs).any(axis=0))):
        density = family.log_pdf(point, cells.values[exact])
        logs[:, exact] = np.where(np.isnan(logs[:, exact]), density, logs[:, exact])
    tails = [
        np.logaddexp.reduce(family.log_tails(point, side.limits, above=side is cells.above))
        for side in (cells.below, cells.above)
        if len(side.rows)
    ]
    return np.hstack((logs, *tails))


def log_likelihoods(family: Family, points: Floats, cells: Cells) -> Floats:
    """The log-likelihood of each row of `points`; -inf where it cannot have given the data."""
    totals = _logs_by_cell(family, points, cells) @ cells.with_open_cells[2]
    return np.where(np.isfinite(totals), totals, -np.inf)


def _moves(family: Family, point: Floats) -> Floats:
    """One row for each fitted coordinate, which moves it by its unit."""
    units = family.units(point)
    return np.diag(units)[units > 0]


def maximise_likelihood(
    family: Family, starts: list[Floats], cells: Cells
) -> tuple[Floats, float] | None:
    """The best point and its log-likelihood, searched from the best start; None on failure."""
    from scipy.optimize import minimize

    if not starts:
        return None
    likelihoods = log_likelihoods(family, np.array(starts), cells)
    start, start_likelihood = starts[likelihoods.argmax()], float(likelihoods.max())
    if not np.isfinite(start_likelihood):
        return None
    moves = _moves(family, start)
    if not len(moves):
        return start, start_likelihood
    probes = np.vstack((np.zeros(len(start)), _STEP * moves, -_STEP * moves))

    def loss(offsets: Floats) -> tuple[float, Floats]:
        gains = log_likelihoods(family, start + offsets @ moves + probes, cells) - start_likelihood
        if not np.isfinite(gains).all():
            # Worse than the start, so that the search steps back.
            return 1.0 + float(offsets @ offsets), 2 * offsets
        ahead, behind = np.split(gains[1:] / cells.size, 2)
        return -gains[0] / cells.size, (behind - ahead) / (2 * _STEP)

    best = minimize(
        loss,
        np.zeros(len(moves)),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-_MAX_MOVE, _MAX_MOVE)] * len(moves),
        # To a thousandth of a unit of log-likelihood, however many rows there are.
        options={"maxiter": _MAX_ITERATIONS, "ftol": 1e-5 / cells.size, "gtol": 1e-7},
    )
    point = start + best.x @ moves
    # On equal values the likelihood grows without end as a width shrinks on to them.
    if point[1] - start[1] < 1 - _MAX_MOVE:
        return None
    return point, start_likelihood - best.fun * cells.size


def influences(
    family: Family, point: Floats, cells: Cells, quantities: Callable[[Floats], Floats]
) -> Floats:
    """The influence of a row in each of `cells.with_open_cells` on each quantity of a fit.

    `quantities` takes points as columns. The information is the mean outer product of the scores
    (Berndt, Hall, Hall and Hausman 1974). All is NaN for a family with no fitted parameter.
    """
    moves, shares = _STEP * _moves(family, point), cells.with_open_cells[2] / cells.size
    if not len(moves):
        return np.full((len(quantities(point[:, None])), len(shares)), np.nan)
    probes = np.vstack((point + moves, point - moves))
    scores = np.subtract(*np.split(_logs_by_cell(family, probes, cells), 2)) / _STEP
    slopes = np.subtract(*np.split(quantities(probes.T), 2, axis=1)) / _STEP
    scores = np.nan_to_num(scores - (scores @ shares)[:, None])
    information = (scores * shares) @ scores.T + _MIN_PROBABILITY * np.eye(len(moves))
    return slopes @ np.linalg.solve(information, scores)


def intervals(family: Family, point: Floats, cells: Cells) -> dict[str, tuple[float, float]]:
    """Wald's 95% interval for each parameter that has one, from the observed information.

    Second differences are taken over about a standard error, so that they also work at the kink in
    the likelihood of a Laplace distribution.
    """
    moves = _moves(family, point) / np.sqrt(cells.size)
    if not (len(moves) and cells.has_sample_size):
        return {}
    first, second = np.triu_indices(len(moves))
    corners = [point + a * moves[first] + b * moves[second] for a in (1, -1) for b in (1, -1)]
    likelihoods = log_likelihoods(family, np.vstack(corners), cells).reshape(4, -1)
    curvature = np.zeros((len(moves), len(moves)))
    curvature[first, second] = curvature[second, first] = np.array([-1, 1, 1, -1]) @ likelihoods / 4
    if not np.isfinite(curvature).all() or np.linalg.eigvalsh(curvature)[0] <= 0:
        return {}
    covariance = np.linalg.inv(curvature)
    sides = [
        [*family.parameters(point + side * move).values()] for side in (1, -1) for move in moves
    ]
    ahead, behind = np.split(np.array(sides), 2)
    found = {}
    for name, slope in zip(family.parameters(point), (ahead - behind).T, strict=True):
        if slope.any():
            # Step in the unconstrained coordinates and convert, so that a width stays positive and
            # a share below 1.
            slope = slope / np.abs(slope).max()
            reach = Z95 * covariance @ slope / np.sqrt(slope @ covariance @ slope) @ moves
            low, high = (family.parameters(point + side * reach)[name] for side in (-1, 1))
            if low < high:
                found[name] = low, high
    return found
