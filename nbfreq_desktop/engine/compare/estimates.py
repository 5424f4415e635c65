"""Estimates with confidence limits at every level, and the differences between two of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.compare.contrasts import Outcome, PairResult
from nbfreq_desktop.engine.intervals import Z95, Estimate
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.scales import shorter_way_round

#: The normal scores at which confidence limits are kept. The last gives p ≈ 1e-88.
SCORES = np.sort(np.r_[np.arange(0, 6, 0.25), Z95, 6, 7, 8, 10, 12, 14, 17, 20])
AT_95 = int(SCORES.searchsorted(Z95))
#: With fewer, even the lowest and highest value are no 95% interval for the median.
FEWEST_ROWS = 6
#: Decimals that are equal by hand may differ by this share of themselves as floats.
ROUNDING_ERROR = 1e-9
COMBINED_LIMITS = "combined confidence limits"


@dataclass(frozen=True, eq=False)
class ConfidenceCurve:
    """An estimate with its limits at every level: the distances `below` and `above` it.

    There is one of each for each of `SCORES`. `size` is how many independent rows it rests on.
    """

    centre: float
    below: Floats
    above: Floats
    size: float

    @classmethod
    def without_limits(cls, centre: float = np.nan) -> "ConfidenceCurve":
        unknown = np.full(len(SCORES), np.nan)
        return cls(centre, unknown, unknown, np.nan)


def student_scores(freedom: float) -> Floats:
    """`SCORES` as the quantiles of Student's t with the same tails."""
    from scipy.special import ndtr, stdtrit

    return -stdtrit(freedom, ndtr(-SCORES))


def row_weights(sample: Sample) -> Floats:
    """Each input row's count, or its weight as a share; 0 for a row that is not used."""
    if sample.weighting is None:
        return np.isfinite(sample.values).astype(float)
    amounts = sample.in_row_order(sample.scaled.amounts).astype(float)
    return amounts if sample.weighting == "counts" else amounts / amounts.sum()


def smallest_possible_p(sizes: Floats) -> Floats:
    """The p of a permutation test if groups of these sizes (the first axis) do not overlap."""
    from scipy.special import gammaln

    arrangements = gammaln(sizes.sum(axis=0) + 1) - gammaln(sizes + 1).sum(axis=0)
    return np.exp(np.minimum(gammaln(len(sizes) + 1) - arrangements, 0))


def _stacked(estimates: Sequence[ConfidenceCurve]) -> tuple[Floats, ...]:
    return tuple(
        np.array([getattr(each, name) for each in estimates])
        for name in ("centre", "below", "above", "size")
    )


def _combined_margins(one: Floats, other: Floats, correlation: Floats) -> Floats:
    """√(one² + other² − 2·r·one·other), with no square that could overflow."""
    r = correlation[:, None]
    margins = np.hypot(one - r * other, np.sqrt(1 - r**2) * other)
    return np.maximum.accumulate(np.where(np.isinf(one + other), np.inf, margins), axis=1)


@np.errstate(all="ignore")
def combine_limits(
    firsts: Sequence[ConfidenceCurve],
    seconds: Sequence[ConfidenceCurve],
    correlation: Floats,
    period: float | None,
) -> list[PairResult]:
    """Each pair's difference, by the method of variance estimates recovery (Zou and Donner 2008).

    The interval keeps the skew of each group's own. The p-value is our addition: the level at
    which the interval would just reach zero, and no less than a permutation test could give.
    """
    from scipy.special import ndtr

    (a, a_below, a_above, a_size), (b, b_below, b_above, b_size) = map(_stacked, (firsts, seconds))
    difference = shorter_way_round(b - a, period)
    down = _combined_margins(b_below, a_above, correlation)
    up = _combined_margins(b_above, a_below, correlation)
    # Interpolate the normal score at which the limit on the side of zero just reaches zero.
    towards_zero = np.where(difference[:, None] > 0, down, up)
    size = np.abs(difference) * (1 - ROUNDING_ERROR)
    after = (towards_zero < size[:, None]).sum(axis=1).clip(1, len(SCORES) - 1)
    near, far = (towards_zero[np.arange(len(difference)), after + step] for step in (-1, 0))
    fraction = np.nan_to_num((size - near) / (far - near), nan=0.0).clip(0, 1)
    score = SCORES[after - 1] + fraction * (SCORES[after] - SCORES[after - 1])
    low, high = (
        np.where(np.abs(end) <= ROUNDING_ERROR * np.abs(difference), 0, end)
        for end in (difference - down[:, AT_95], difference + up[:, AT_95])
    )
    p = np.maximum(2 * ndtr(-score), smallest_possible_p(np.array([a_size, b_size])))
    low, high, p = np.where(np.isfinite(high - low), [low, high, p], np.nan)
    return [
        PairResult(first, second, Estimate(*interval), Outcome(COMBINED_LIMITS, own_p))
        for first, second, own_p, *interval in np.array([a, b, p, difference, low, high]).T.tolist()
    ]
