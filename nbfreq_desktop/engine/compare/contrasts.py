"""Differences between pairs of estimates, each with a 95% interval and a p-value, all at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbfreq_desktop.engine.common import Floats, lazy
from nbfreq_desktop.engine.compare.estimates import AT_95, SCORES, Estimate, Mean, wrapped

ALPHA = 0.05
#: Decimals that are equal by hand may differ by this share of themselves as floats.
_ROUNDING_ERROR = 1e-9


@dataclass(frozen=True, eq=False)
class Contrasts:
    """The difference in one statistic for each pair of groups; NaN where there is none.

    Attributes
    ----------
    first, second
        The statistic in each of the two groups.
    difference
        `second` minus `first`, or on the ratio scale `second` divided by `first`.
    low, high
        The 95% interval of the difference.
    p
        The p-value, not adjusted for the number of pairs.
    """

    first: Floats
    second: Floats
    difference: Floats
    low: Floats
    high: Floats
    p: Floats

    @lazy
    def p_adjusted(self) -> Floats:
        """By Holm's method, over the pairs that were tested."""
        tested = np.flatnonzero(~np.isnan(self.p))
        order = tested[np.argsort(self.p[tested])]
        adjusted = np.full(len(self.p), np.nan)
        adjusted[order] = np.maximum.accumulate(self.p[order] * np.arange(len(order), 0, -1))
        return np.minimum(adjusted, 1)

    @property
    def clear(self) -> np.ndarray:
        """Whether each difference is significant after adjustment."""
        return self.p_adjusted < ALPHA

    def with_p_at_least(self, least_p: Floats) -> "Contrasts":
        return replace(self, p=np.maximum(self.p, least_p))


def _stacked(estimates: Sequence[Estimate]) -> tuple[Floats, ...]:
    """The centres, and the distances below and above them, as three arrays."""
    return tuple(
        np.array([getattr(each, name) for each in estimates])
        for name in ("centre", "below", "above")
    )


def _combined_margins(one: Floats, other: Floats, correlation: Floats) -> Floats:
    """√(one² + other² − 2·r·one·other), with no square that could overflow."""
    r = correlation[:, None]
    return np.maximum.accumulate(np.hypot(one - r * other, np.sqrt(1 - r**2) * other), axis=1)


def _difference_in_bias(firsts: Sequence[Estimate], seconds: Sequence[Estimate]) -> Floats:
    """The difference in smoothing bias, shrunk to zero where it is within its standard error."""
    both = list(zip(firsts, seconds, strict=True))
    difference = np.array([b.bias - a.bias for a, b in both])
    error = np.array([np.hypot(a.bias_error, b.bias_error) for a, b in both])
    return np.where(np.abs(difference) > error, difference * (1 - (error / difference) ** 2), 0)


@np.errstate(all="ignore")
def combine_limits(
    firsts: Sequence[Estimate],
    seconds: Sequence[Estimate],
    correlation: Floats,
    period: float | None,
) -> Contrasts:
    """The method of variance estimates recovery (MOVER; Zou and Donner 2008).

    It keeps each interval's skew. Widening it by the difference in smoothing bias is our own.
    The p-value is the level at which the interval would just reach zero, so the two agree.
    """
    from scipy.special import ndtr

    (a, a_below, a_above), (b, b_below, b_above) = _stacked(firsts), _stacked(seconds)
    difference = wrapped(b - a, period)
    down, up = (
        _combined_margins(b_below, a_above, correlation),
        _combined_margins(b_above, a_below, correlation),
    )
    bias = _difference_in_bias(firsts, seconds)[:, None]
    down, up = down + bias.clip(0), up - bias.clip(max=0)
    # Interpolate the normal score at which the limit on the side of zero just reaches zero.
    towards_zero, size = (
        np.where(difference[:, None] > 0, down, up),
        np.abs(difference) * (1 - _ROUNDING_ERROR),
    )
    after = (towards_zero < size[:, None]).sum(axis=1).clip(1, len(SCORES) - 1)
    near, far = (towards_zero[np.arange(len(difference)), after + step] for step in (-1, 0))
    fraction = np.nan_to_num((size - near) / (far - near), nan=0.0).clip(0, 1)
    score = SCORES[after - 1] + fraction * (SCORES[after] - SCORES[after - 1])
    low, high = (
        np.where(np.abs(end) <= _ROUNDING_ERROR * np.abs(difference), 0, end)
        for end in (difference - down[:, AT_95], difference + up[:, AT_95])
    )
    return Contrasts(a, b, difference, low, high, np.where(np.isnan(low), np.nan, 2 * ndtr(-score)))


@np.errstate(all="ignore")
def t_test(difference: Floats, error: Floats, freedom: Floats) -> tuple[Floats, Floats, Floats]:
    """The 95% limits and p of a difference; NaN where the values do not vary at all."""
    from scipy.special import stdtr, stdtrit

    error = np.where(error > _ROUNDING_ERROR * np.abs(difference), error, np.nan)
    margin = stdtrit(freedom, 1 - ALPHA / 2) * error
    return difference - margin, difference + margin, 2 * stdtr(freedom, -np.abs(difference) / error)


@np.errstate(all="ignore")
def welch(firsts: Sequence[Mean], seconds: Sequence[Mean], period: float | None) -> Contrasts:
    """Welch's t-test of each pair of means."""
    (a, a_error, a_freedom), (b, b_error, b_freedom) = (
        np.array([(mean.centre, mean.error, mean.freedom) for mean in side]).T
        for side in (firsts, seconds)
    )
    difference, error = wrapped(b - a, period), np.hypot(a_error, b_error)
    freedom = 1 / ((a_error / error) ** 4 / a_freedom + (b_error / error) ** 4 / b_freedom)
    return Contrasts(a, b, difference, *t_test(difference, error, freedom))
