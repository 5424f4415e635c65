"""Differences between pairs of estimates, each with a 95% interval and a p-value, all at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbfreq_desktop.engine.common import Floats, lazy
from nbfreq_desktop.engine.compare.estimates import AT_95, SCORES, Estimate, Mean, wrapped

ALPHA = 0.05
#: Decimals that are equal by hand may differ by this share of themselves as floats.
_HAIR = 1e-9


@dataclass(frozen=True, eq=False)
class Contrasts:
    """One statistic in each pair: `second` less `first`, or over it. NaN where there is none."""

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
        return self.p_adjusted < ALPHA

    def at_least(self, least_p: Floats) -> "Contrasts":
        return replace(self, p=np.maximum(self.p, least_p))


def _stacked(estimates: Sequence[Estimate]) -> tuple[Floats, ...]:
    return tuple(
        np.array([getattr(each, name) for each in estimates])
        for name in ("centre", "below", "above")
    )


def _joint(one: Floats, other: Floats, correlation: Floats) -> Floats:
    """√(one² + other² − 2·r·one·other), with no square that could overflow."""
    r = correlation[:, None]
    return np.maximum.accumulate(np.hypot(one - r * other, np.sqrt(1 - r**2) * other), axis=1)


def _difference_in_lean(firsts: Sequence[Estimate], seconds: Sequence[Estimate]) -> Floats:
    """Like shapes lean alike, which cancels, so what chance could give is shrunk to nothing."""
    both = list(zip(firsts, seconds, strict=True))
    gap = np.array([b.lean - a.lean for a, b in both])
    error = np.array([np.hypot(a.lean_error, b.lean_error) for a, b in both])
    return np.where(np.abs(gap) > error, gap * (1 - (error / gap) ** 2), 0)


@np.errstate(all="ignore")
def from_limits(
    firsts: Sequence[Estimate],
    seconds: Sequence[Estimate],
    correlation: Floats,
    period: float | None,
) -> Contrasts:
    """The method of variance estimates recovery (MOVER), which keeps each interval's skew.

    The p-value is the level at which the interval would just reach zero, so the two agree.
    """
    from scipy.special import ndtr

    (a, a_below, a_above), (b, b_below, b_above) = _stacked(firsts), _stacked(seconds)
    gap = wrapped(b - a, period)
    down, up = _joint(b_below, a_above, correlation), _joint(b_above, a_below, correlation)
    lean = _difference_in_lean(firsts, seconds)[:, None]
    down, up = down + lean.clip(0), up - lean.clip(max=0)
    inward, size = np.where(gap[:, None] > 0, down, up), np.abs(gap) * (1 - _HAIR)
    after = (inward < size[:, None]).sum(axis=1).clip(1, len(SCORES) - 1)
    near, far = (inward[np.arange(len(gap)), after + step] for step in (-1, 0))
    part = np.nan_to_num((size - near) / (far - near), nan=0.0).clip(0, 1)
    score = SCORES[after - 1] + part * (SCORES[after] - SCORES[after - 1])
    low, high = (
        np.where(np.abs(end) <= _HAIR * np.abs(gap), 0, end)
        for end in (gap - down[:, AT_95], gap + up[:, AT_95])
    )
    return Contrasts(a, b, gap, low, high, np.where(np.isnan(low), np.nan, 2 * ndtr(-score)))


@np.errstate(all="ignore")
def t_test(gap: Floats, error: Floats, freedom: Floats) -> tuple[Floats, Floats, Floats]:
    """Low, high and p. Values that do not vary at all allow no t-test."""
    from scipy.special import stdtr, stdtrit

    error = np.where(error > _HAIR * np.abs(gap), error, np.nan)
    margin = stdtrit(freedom, 1 - ALPHA / 2) * error
    return gap - margin, gap + margin, 2 * stdtr(freedom, -np.abs(gap) / error)


@np.errstate(all="ignore")
def welch(firsts: Sequence[Mean], seconds: Sequence[Mean], period: float | None) -> Contrasts:
    (a, a_error, a_freedom), (b, b_error, b_freedom) = (
        np.array([(mean.centre, mean.error, mean.freedom) for mean in side]).T
        for side in (firsts, seconds)
    )
    gap, error = wrapped(b - a, period), np.hypot(a_error, b_error)
    freedom = 1 / ((a_error / error) ** 4 / a_freedom + (b_error / error) ** 4 / b_freedom)
    return Contrasts(a, b, gap, *t_test(gap, error, freedom))
