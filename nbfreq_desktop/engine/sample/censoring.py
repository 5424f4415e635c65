"""Values that are known only to lie beyond a limit, and the distribution that allows for them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats, Ints, lazy
from nbfreq_desktop.engine.sample.design import Design

#: Turnbull's iteration stops when no share moves by more than this, or after so many rounds.
_TOLERANCE, _MAX_ROUNDS = 1e-10, 500
#: Shares this close are equal: they differ by the rounding error of a running sum or product.
_SAME_SHARE = 1e-9


@dataclass(frozen=True, eq=False)
class KaplanMeier:
    """The distribution of all rows, the measured and the censored.

    With limits on one side it is the product-limit estimate, with limits on both Turnbull's, and
    with none the empirical distribution. SciPy's `ecdf` takes neither weights nor lower limits.

    Parameters
    ----------
    recorded : ndarray of shape (rows,)
        Each row's value, or its limit where `design` says that it is censored. NaN is missing.
    design : Design
        The rows' weights, and which of them lie below or above their limit.

    References
    ----------
    Kaplan EL, Meier P (1958). Nonparametric estimation from incomplete observations. Journal of the
    American Statistical Association 53, 457–481.

    Turnbull BW (1974). Nonparametric estimation of a survivorship function with doubly censored
    data. Journal of the American Statistical Association 69, 169–173.
    """

    recorded: Floats
    design: Design

    @lazy
    def _side(self) -> Floats:
        """For each row: -1 below its limit, 1 above it, 0 if measured, and NaN if missing."""
        side = np.where(np.isfinite(self.recorded), 0.0, np.nan)
        for sign, rows in ((-1, self.design.below), (1, self.design.above)):
            if rows is not None:
                side[rows] += sign
        return side

    @lazy
    def values(self) -> Floats:
        """The distinct measured values in ascending order, between -inf and inf.

        Those two stand for what lies beyond the outermost limits.
        """
        return np.concatenate(([-np.inf], np.unique(self.recorded[self._side == 0]), [np.inf]))

    @lazy
    def _places(self) -> Ints:
        """Each row's index in `values`. For a censored row, the nearest that it may really have."""
        places = self.values.searchsorted(self.recorded).clip(max=len(self.values) - 1)
        places[self._side == -1] -= 1
        above = self._side == 1
        places[above] = self.values.searchsorted(self.recorded[above], "right")
        return places

    @lazy
    def _observed(self) -> Floats:
        """The share of the rows at each place: below a limit, measured, and above a limit."""
        amounts, size = self.design.amounts, len(self.values)
        totals = np.array(
            [
                np.bincount(self._places[rows], None if amounts is None else amounts[rows], size)
                for rows in (self._side == side for side in (-1, 0, 1))
            ]
        )
        return totals / totals.sum()

    @lazy
    def shares(self) -> Floats:
        """The estimated share of the rows at each of `values`."""
        below, measured, above = self._observed
        if not above.any():
            return _product_limit(measured[::-1], below[::-1])[::-1]
        shares = _product_limit(measured + below, above)
        for _ in range(_MAX_ROUNDS if below.any() else 0):
            # Each row below a limit is shared among the values that it may have.
            shared = shares * _from_each(_ratio(below, shares.cumsum()))
            shares, before = _product_limit(measured + shared, above), shares
            if np.abs(shares - before).max() < _TOLERANCE:
                break
        return shares

    @lazy
    def cumulative(self) -> Floats:
        """The estimated share at or below each of `values`."""
        return self.shares.cumsum().clip(max=1)

    @lazy
    def known_range(self) -> tuple[float, float]:
        """The limits beyond which some rows lie and nothing was measured; else -inf and inf."""
        low = self.recorded[self._side == -1].min() if self.shares[0] else -np.inf
        high = self.recorded[self._side == 1].max() if self.shares[-1] else np.inf
        return float(low), float(high)

    def share_below(self, values: ArrayLike, inclusive: bool = True) -> Floats:
        """The share at or below each value, or strictly below it; NaN outside `known_range`."""
        values, (low, high) = np.asarray(values, float), self.known_range
        places = self.values[1:-1].searchsorted(values, "right" if inclusive else "left")
        return np.where((low <= values) & (values <= high), self.cumulative[places], np.nan)

    def quantile(self, shares: ArrayLike) -> Floats:
        """The least value with each share at or below it; -inf or inf if that is beyond a limit.

        Where exactly that share lies at or below a value, it is midway to the next, as in R's
        survival package.
        """
        shares, last = np.asarray(shares, float), len(self.values) - 1
        lowest, highest = (0 if self.shares[0] else 1), (last if self.shares[-1] else last - 1)
        first, second = (
            self.values[self.cumulative.searchsorted(shares + slack).clip(lowest, highest)]
            for slack in (-_SAME_SHARE, _SAME_SHARE)
        )
        with np.errstate(invalid="ignore"):
            return np.where(np.isfinite(second - first), first / 2 + second / 2, first)

    def measured_chance(self, values: ArrayLike) -> Floats:
        """The chance that a row with each value would be measured, and not lie beyond its limit."""
        chances = _ratio(self._observed[1], self.shares)
        return np.interp(np.asarray(values, float), self.values[1:-1], chances[1:-1])

    def influence(self, value: float) -> Floats:
        """Each row's influence on the share at or below `value`; NaN for a missing row.

        `Design.variance_of_mean` turns it into a variance, which for independent rows is
        Greenwood's. Limits on the far side of `value` are taken as measured values. That is exact
        unless a lower limit lies above an upper one.
        """
        below, measured, above = self._observed
        last = len(self.values) - 1
        place = int(self.values[1:-1].searchsorted(value, "right"))
        if below[place + 1 :].any():
            mirrored = (measured + above)[::-1], below[::-1], last - place - 1
            found = -_influence(*mirrored, last - self._places, self._side == -1)
        else:
            found = _influence(measured + below, above, place, self._places, self._side == 1)
        return np.where(np.isnan(self._side), np.nan, found)


def _from_each(shares: Floats) -> Floats:
    """The sum of the shares from each place to the last."""
    return shares[::-1].cumsum()[::-1]


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)


def _at_risk(events: Floats, censored: Floats) -> Floats:
    """The share still observed at each place. `censored` rows lie at their place or later."""
    return _from_each(events + censored) - censored


def _product_limit(events: Floats, censored: Floats) -> Floats:
    """Kaplan and Meier's share at each place. What outlasts every event goes to the last."""
    hazards = _ratio(events, _at_risk(events, censored)).clip(max=1)
    if censored[-1]:
        hazards[-1] = 1
    return hazards * np.append(1, np.cumprod(1 - hazards[:-1]))


def _influence(
    events: Floats, censored: Floats, place: int, places: Ints, is_censored: np.ndarray
) -> Floats:
    """The rows' influence on the product-limit share up to and including `place`."""
    at_risk = _at_risk(events, censored)[: place + 1]
    hazards = _ratio(events[: place + 1], at_risk).clip(max=1)
    per_survivor = _ratio(np.ones(place + 1), at_risk * (1 - hazards))
    expected = np.append(0, (hazards * per_survivor).cumsum())
    happened = np.where(~is_censored & (places <= place), per_survivor[places.clip(max=place)], 0)
    exposed = np.minimum(places + ~is_censored, place + 1)
    return np.prod(1 - hazards) * (happened - expected[exposed])


def tied_beyond_limits(recorded: Sequence[Floats], designs: Sequence[Design]) -> list[Floats]:
    """Several groups' values, made fit to be ranked together.

    All that lies below the highest lower limit of any group is one tie, and so is all above the
    lowest upper limit. Unlike limits would otherwise make a difference of their own (Helsel DR
    2012, Statistics for Censored Environmental Data, 2nd edition, Wiley).
    """
    pairs = list(zip(recorded, designs, strict=True))
    low, high = -np.inf, np.inf
    for values, design in pairs:
        if design.below is not None:
            low = max(low, np.nanmax(values[design.below], initial=low))
        if design.above is not None:
            high = min(high, np.nanmin(values[design.above], initial=high))
    under, over = np.nextafter(low, -np.inf), np.nextafter(high, np.inf)
    tied = []
    for values, design in pairs:
        ranked = np.where(values < low, under, np.where(values > high, over, values))
        for rows, tie in ((design.below, under), (design.above, over)):
            if rows is not None:
                ranked[rows & np.isfinite(values)] = tie
        tied.append(ranked)
    return tied
