"""Whether a series changes at all, and whether it does so in steps or gradually.

What a fit explains must be large against the long-run variance of its own residuals. It must also
be likelier than AR(1) noise about one level, with and without errors of reading, since a fit takes
the slow part out of a wandering series, whose residuals then look tame. The penalties are our own,
set by simulation; docs/development/accuracy.md has the error rates.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.intervals import ALPHA
from nbfreq_desktop.engine.sample.autocorrelation import variance_inflation
from nbfreq_desktop.engine.sample.design import Variance
from nbfreq_desktop.engine.time.noise import hidden_drift, persistence
from nbfreq_desktop.engine.time.segments import segmentations, shortest_stretch, stretch_means

#: A quartic follows one rise and fall, as of a year's temperatures, but no step.
CURVE_DEGREE = 4
#: The penalties of a line and of a curve. That of each step is `_STEP` · ln n.
_LINE, _CURVE, _STEP = 10.0, 22.0, 2.25
#: The likelihood ratio pays this too, times the squared correlation: its tail is longer near 1.
_WANDERING = 10.0
#: Plain steps pay this many times their penalty, as values may have long tails. One of them must
#: part its stretches by this many times the larger of their SDs.
_PLAIN, _LEAP = 1.5, 3.5
#: Both must hold this share of the series, or they may be a burst of skewed values.
_LEAST_PLAIN = 0.08
#: Against a line, the first step pays this much for having chosen its own place. Each further
#: step pays this many times its penalty, so that a large step brings no false ones with it.
_CHOICE_OF_PLACE, _FURTHER_STEP = 7.0, 1.5
#: Ranks that a line explains to this share are a trend, however smooth they are: under one more in
#: a hundred wandering series of at least this length go so steadily one way.
_ONE_WAY, _FEWEST_ONE_WAY = 0.92, 20
#: Steps and a trend that differ by less than this are hard to tell apart.
_CLOSE_CALL = 4.0
#: What a line, a curve, one step and each of several must gain on a drift under errors of reading,
#: as multiples of their penalties.
_DRIFT_LINE, _DRIFT_CURVE, _DRIFT_STEP, _DRIFT_STEPS = 0.7, 0.75, 1.15, 1.05
#: That is asked in part, and then in full, as the drift's share of the variance passes these. A
#: small step or trend cannot be told from a small drift, and is a change either way.
_DRIFT_SHARES = (0.23, 0.48)
#: The variance of a series that wanders is known no worse than this; see `long_run_variance`.
_FEWEST_DEGREES_OF_FREEDOM = 3.0


def long_run_variance(residuals: Floats, fitted_means: int, parameters: int) -> Variance:
    """n times the variance of the mean of n readings, from the residuals of a fit.

    For `fitted_means`, see `variance_inflation`. The degrees of freedom are half the effective
    readings, as everywhere in time.
    """
    size, inflation = len(residuals), variance_inflation(residuals, fitted_means)
    variance = inflation * float(residuals @ residuals) / max(size - parameters, 1)
    return Variance(variance, max(size / inflation / 2, _FEWEST_DEGREES_OF_FREEDOM))


def polynomial_fit(x: Floats, y: Floats, degree: int) -> np.polynomial.Legendre:
    return np.polynomial.Legendre.fit(x, y, degree, full=True)[0]  # `full` keeps it from warning


class Choice(NamedTuple):
    #: For any change.
    p: float
    #: Those of the best steps; none where there is no change, or a trend fits better.
    cuts: list[int]
    #: Whether steps fit clearly better than a trend, or a trend than steps.
    is_clear: bool = True


@dataclass(frozen=True)
class _Fit:
    """A line, a curve or some steps, as fitted to a series."""

    cuts: list[int]
    #: The sum of squares that it leaves, and the long-run variance of those residuals.
    squares: float
    variance: float
    #: What it explains, in long-run variances.
    explained: float
    #: Twice the log likelihood that it gains on AR(1) noise, less the charge for wandering.
    likelihood: float
    #: The same on a drift under errors of reading, and how much of that is asked of it.
    beyond_drift: float
    asked: float
    penalty: float
    #: What it is charged when fits are set against each other, in long-run variances.
    cost: float

    @property
    def margin(self) -> float:
        """By how much it passes every test; negative if it fails one."""
        margin = min(self.explained, self.likelihood) - self.penalty
        return min(margin, self.beyond_drift - self.asked) if self.asked else margin


def _untied(ranks: Floats) -> Floats:
    """Equal ranks spread over their places, so that rounding looks like an error of reading."""
    _, which, counts = np.unique(ranks, return_inverse=True, return_counts=True)
    spacing = np.ptp(ranks) / len(ranks)
    return ranks + (counts[which] - 1) * spacing * (
        np.random.default_rng(0).random(len(ranks)) - 0.5
    )


def _fits(series: Floats, parameters: int, are_ranks: bool) -> list[_Fit]:
    """A line, a curve, and each number of steps whose last ones are more than a drift."""
    size, series = len(series), series - series.mean()
    total, (correlation, deviance) = float(series @ series), persistence(series)
    order, log_size = np.arange(float(size)), float(np.log(size))
    untied = _untied(series) if are_ranks else series
    drift = hidden_drift(untied)
    weight = float(np.interp(drift.share, _DRIFT_SHARES, (0, 1)))

    def fit(
        fitted: Floats, cuts: list[int], terms: int, penalty: float, asked: float, cost: float
    ) -> _Fit:
        residuals, used = series - fitted, parameters + terms + 1
        squares = float(residuals @ residuals)
        variance = long_run_variance(residuals, (4 if cuts else 2) * terms, used).value
        variance = max(variance, 1e-9 * total / size)
        gain = (deviance - persistence(residuals)[1]) * (1 - used / size)
        return _Fit(
            cuts,
            squares,
            variance,
            explained=(total - squares) / variance,
            likelihood=gain - _WANDERING * correlation**2,
            beyond_drift=drift.deviance - hidden_drift(untied - fitted).deviance,
            asked=asked * penalty,
            penalty=penalty,
            cost=cost,
        )

    fits = [fit(polynomial_fit(order, series, 1)(order), [], 1, _LINE, weight * _DRIFT_LINE, 0)]
    if size > 4 * CURVE_DEGREE:
        curve, cost = polynomial_fit(order, series, CURVE_DEGREE), (CURVE_DEGREE - 1) * log_size
        fits.append(fit(curve(order), [], CURVE_DEGREE, _CURVE, weight * _DRIFT_CURVE, cost))
    each, best = max(_STEP * log_size, _LINE), -np.inf
    for cuts in segmentations(series, shortest_stretch(series)):
        count = len(cuts)
        cost = _CHOICE_OF_PLACE + (count - 1) * each * _FURTHER_STEP
        asked = weight * _DRIFT_STEP if count == 1 else _DRIFT_STEPS
        found = fit(stretch_means(series, cuts), cuts, count, each * count, asked, cost)
        if (gained := found.beyond_drift - found.penalty) > best:
            fits.append(found)
            best = gained
    return fits


def _p_value(margin: float) -> float:
    """`ALPHA` where a fit just pays its penalty, and falling from there as the tail of χ² does."""
    return float(np.exp(min(np.log(ALPHA) - margin / 2, 0)))


def _has_a_leap(values: Floats, cuts: list[int]) -> bool:
    """Whether the stretches on either side of some cut stand well apart."""
    return any(
        abs(np.median(after) - np.median(before)) > _LEAP * max(before.std(), after.std())
        for before, after in pairwise(np.split(values, cuts))
        if min(len(before), len(after)) >= _LEAST_PLAIN * len(values)
    )


def _plain_steps(values: Floats, parameters: int) -> Choice | None:
    """Steps that are plain in the values themselves, if any are.

    Ranks shrink the largest leap to one place, and so hide it in a short or wandering series.
    """
    fits = _fits(values, parameters, are_ranks=False)
    gradual = max(0, *(each.likelihood for each in fits if not each.cuts))
    stepped = [each for each in fits if each.cuts]
    best = max(stepped, key=lambda each: each.likelihood - _PLAIN * each.penalty, default=None)
    if best is None or not _has_a_leap(values, best.cuts):
        return None
    margin = min(best.likelihood - gradual, best.beyond_drift) - _PLAIN * best.penalty
    return Choice(_p_value(margin), best.cuts) if margin > 0 else None


def choose_form(values: Floats, ranks: Floats, parameters: int) -> Choice:
    """The best fit to a series, from which so many `parameters` have been fitted before."""
    if not (np.ptp(ranks) > 0 and values.var() > 0):
        return Choice(1.0, [])
    fits = _fits(ranks, parameters, are_ranks=True)
    line, total = fits[0], ranks.var() * len(ranks)
    excess = total / max(line.squares, 1e-9 * total) - 1 / (1 - _ONE_WAY)
    if len(ranks) >= _FEWEST_ONE_WAY and excess > line.margin and excess > 0:
        fits[0] = replace(line, explained=_LINE + excess, likelihood=_LINE + excess, asked=0)
    p = _p_value(max(each.margin for each in fits))
    if plain := _plain_steps(values, parameters):
        return plain._replace(p=min(p, plain.p))
    if not p < ALPHA:
        return Choice(p, [])
    # One variance serves all here, since the noise in each one's own would decide close calls.
    variance = min(each.variance for each in fits if each.margin > 0)
    criteria = np.array([each.squares / variance + each.cost for each in fits])
    best = fits[criteria.argmin()]
    rivals = criteria[[bool(each.cuts) != bool(best.cuts) for each in fits]]
    return Choice(p, best.cuts, bool((rivals > criteria.min() + _CLOSE_CALL).all()))
