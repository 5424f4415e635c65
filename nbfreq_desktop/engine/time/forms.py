"""Whether a series changes at all, and whether it does so in steps or gradually.

A fit must make the series likelier than noise about one level does, by more than its penalty. The
penalties are our own, set by simulation; docs/development/accuracy.md has the error rates.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.intervals import ALPHA
from nbfreq_desktop.engine.sample.autocorrelation import variance_inflation
from nbfreq_desktop.engine.sample.design import Variance
from nbfreq_desktop.engine.time.noise import likelihood_gains
from nbfreq_desktop.engine.time.segments import (
    cut_gains,
    segmentations,
    shortest_stretch,
    stretch_means,
)

#: A quartic follows one rise and fall, as of a year's temperatures, but no step.
CURVE_DEGREE = 4
#: The penalties of a line and of a curve. That of each step is `_STEP` + ln n.
_LINE, _CURVE, _STEP = 7.6, 22.0, 6.4
#: A gain is shrunk as if each parameter used up this many readings; short series need it.
_READINGS_PER_PARAMETER = 1.4
#: Plain steps pay this many times their penalty, as values may have long tails. One of them must
#: part its stretches by this many times the larger of their SDs.
_PLAIN, _LEAP = 1.5, 3.5
#: Both must hold this share of the series, or they may be a burst of skewed values.
_LEAST_PLAIN = 0.08
#: Against a line, each step after the first pays this many times its penalty, so that a large step
#: brings no false ones with it.
_FURTHER_STEP = 1.5
#: A step is favoured over a line by this much, which leaves a tenth of modest trends misnamed.
_STEP_FAVOUR = 1.0
#: A faint trend often looks stepped, so a step pays half of what it explains short of this.
_FAINT = 19.5
#: Ranks that a line explains to this share are a trend, however smooth they are: few wandering
#: series go so steadily one way.
_ONE_WAY = 0.92
#: Steps and a trend that differ by less than this are hard to tell apart.
_CLOSE_CALL = 4.0
#: A fit is plain to see if it explains this share of the variance, and would pass were the
#: readings independent. The eye takes in no more detail than this many such readings would give.
_APPARENT, _READINGS_SEEN = 0.25, 120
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
    #: Those of the best steps; none where a trend fits better.
    cuts: list[int]
    #: Whether steps fit clearly better than a trend, or a trend than steps.
    is_clear: bool = True
    #: Whether there is a change to describe: a clear one, or one that is only apparent.
    is_seen: bool = True


@dataclass(frozen=True, eq=False)
class _Fit:
    """A line, a curve or some steps, as fitted to a series."""

    cuts: list[int]
    terms: int
    residuals: Floats
    #: Twice the log likelihood that it gains on noise about one level, and what that must exceed.
    gain: float
    penalty: float

    @property
    def margin(self) -> float:
        return self.gain - self.penalty

    @property
    def squares(self) -> float:
        return float(self.residuals @ self.residuals)


def _normal_scores(series: Floats) -> tuple[Floats, Floats]:
    """The scores with equal values alike, and with those in a fixed random order.

    In the second, rounding looks like an error of reading, and not like a flight of steps.
    """
    from scipy.special import ndtri

    size = len(series)
    order = np.lexsort((np.random.default_rng(0).random(size), series))
    untied = np.empty(size)
    untied[order] = ndtri(np.arange(1, size + 1) / (size + 1))
    _, which, counts = np.unique(series, return_inverse=True, return_counts=True)
    return (np.bincount(which, untied) / counts)[which], untied


def _step_penalty(size: int) -> float:
    return _STEP + float(np.log(size))


def _fits(series: Floats, untied: Floats, parameters: int) -> list[_Fit]:
    """A line, a curve, and each number of steps that does better than any smaller one.

    They are fitted to `series`, and their likelihood is that of `untied`.
    """
    size, order = len(series), np.arange(float(len(series)))
    penalties = {1: _LINE} | ({CURVE_DEGREE: _CURVE} if size > 4 * CURVE_DEGREE else {})
    forms: list[tuple[Floats, list[int], int, float]] = [
        (polynomial_fit(order, series, degree)(order), [], degree, penalty)
        for degree, penalty in penalties.items()
    ]
    forms += [
        (stretch_means(series, cuts), cuts, len(cuts), len(cuts) * _step_penalty(size))
        for cuts in segmentations(series, shortest_stretch(series))
    ]
    gains = likelihood_gains(untied, np.array([form[0] for form in forms]))
    fits: list[_Fit] = []
    for (fitted, cuts, terms, penalty), gain in zip(forms, gains.tolist(), strict=True):
        kept = max(1 - _READINGS_PER_PARAMETER * (parameters + terms + 1) / size, 0)
        fit = _Fit(cuts, terms, series - fitted, kept * gain, penalty)
        if not cuts or all(fit.margin > each.margin for each in fits if each.cuts):
            fits.append(fit)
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


def _plain_steps(values: Floats, fits: list[_Fit]) -> Choice | None:
    """Steps that are plain in the values themselves, if any are.

    Ranks shrink the largest leap to one place, and so hide it in a short or wandering series.
    """
    gradual = max(0, *(each.gain for each in fits if not each.cuts))
    stepped = [each for each in fits if each.cuts]
    best = max(stepped, key=lambda each: each.gain - _PLAIN * each.penalty, default=None)
    if best is None or not _has_a_leap(values, best.cuts):
        return None
    margin = best.gain - gradual - _PLAIN * best.penalty
    return Choice(_p_value(margin), best.cuts) if margin > 0 else None


def _cost_of_a_step(series: Floats, variance: float) -> float:
    """What one step pays against a line, in variances.

    As in a Bayes factor, it is credited with its mean likelihood over all places, not its best.
    """
    gains = cut_gains(series, shortest_stretch(series)) / variance
    for_its_place = -2 * np.log(np.exp((gains - gains.max()) / 2).mean())
    return float(for_its_place + max(_FAINT - gains.max(), 0) / 2 - _STEP_FAVOUR)


def _best_form(series: Floats, fits: list[_Fit], variance: float) -> tuple[_Fit, bool]:
    """The fit that describes a series best, and whether it clearly beats the other kind.

    One variance serves all fits, since the noise in each one's own would decide close calls.
    """
    size, variance = len(series), max(variance, 1e-9 * series.var())
    first_step = _cost_of_a_step(series, variance)
    further_step = _FURTHER_STEP * _step_penalty(size)

    def cost(fit: _Fit) -> float:
        more = fit.terms - 1
        return first_step + more * further_step if fit.cuts else more * float(np.log(size))

    criteria = np.array([fit.squares / variance + cost(fit) for fit in fits])
    best = fits[criteria.argmin()]
    rivals = criteria[[bool(each.cuts) != bool(best.cuts) for each in fits]]
    return best, bool((rivals > criteria.min() + _CLOSE_CALL).all())


def _apparent_form(values: Floats, fits: list[_Fit]) -> tuple[_Fit | None, bool]:
    """As `_best_form`, for centred values as they stand; no fit if they show no change."""
    size, total = len(values), float(values @ values)
    variance = max(min(each.squares for each in fits) / size, total / _READINGS_SEEN)
    best, is_clear = _best_form(values, fits, variance)
    most_left = min(1 - _APPARENT, np.exp(-_PLAIN * best.penalty / size))
    return (best if best.squares < most_left * total else None), is_clear


def _noise_variance(fit: _Fit, parameters: int) -> float:
    fitted_means = (4 if fit.cuts else 2) * fit.terms
    return long_run_variance(fit.residuals, fitted_means, parameters + fit.terms + 1).value


def _one_way_margin(ranks: Floats) -> float:
    """Positive if the ranks rise or fall so steadily that no wandering would."""
    total = ranks.var() * len(ranks)
    left = total * (1 - np.corrcoef(np.arange(len(ranks)), ranks)[0, 1] ** 2)
    # At least what one swap of neighbours leaves, as a perfect order is no certainty.
    return float(total / max(left, 2) - 1 / (1 - _ONE_WAY))


def choose_form(values: Floats, ranks: Floats, parameters: int) -> Choice:
    """The best fit to a series, from which so many `parameters` have been fitted before."""
    if not (np.ptp(ranks) > 0 and values.var() > 0):
        return Choice(1.0, [], is_seen=False)
    scores, untied = _normal_scores(ranks)
    fits = _fits(scores, untied, parameters)
    if (one_way := _one_way_margin(ranks)) > max(fits[0].margin, 0):
        fits[0] = replace(fits[0], gain=_LINE + one_way)
    p = _p_value(max(each.margin for each in fits))
    values = values - values.mean()
    value_fits = _fits(values, values, parameters)
    if plain := _plain_steps(values, value_fits):
        return plain._replace(p=min(p, plain.p))
    seen, is_clear = _apparent_form(values, value_fits)
    if not p < ALPHA:
        return Choice(p, seen.cuts, is_clear) if seen else Choice(p, [], is_seen=False)
    variance = min(_noise_variance(each, parameters) for each in fits if each.margin > 0)
    best, is_clear_in_scores = _best_form(scores, fits, variance)
    # Scores turn a late, steep rise into steps, so those must also beat an apparent curve.
    if best.cuts and seen and not seen.cuts and seen.terms == CURVE_DEGREE:
        about_steps = values - stretch_means(values, best.cuts)
        if seen.squares < about_steps @ about_steps:
            return Choice(p, [], is_clear)
    return Choice(p, best.cuts, is_clear_in_scores)
