"""Values in ascending order, with their cumulative amounts. Network and curve both use them.

The words that the engine uses for them:

- An *entry* is one element of the sorted array.
- Its *amount* is how much it counts: 1 for a plain row, else its count or its scaled weight.
- A *rank* is a cumulative amount, from 0 to the total.

Quantiles and sums are defined by rank and amount, never by index, so a table of counts gives
exactly what its repeated rows would.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats, Ints, lazy

#: Long arrays are worked through in pieces of this size, which fit the processor's cache.
CHUNK = 1 << 15
#: How many quantiles stand in for a large sample where only its shape matters.
SKETCH_SIZE = 2048
#: The interquartile range of a normal distribution, in σ.
NORMAL_IQR = 1.349


@dataclass(frozen=True, eq=False)
class SortedValues:
    """Values in ascending order, each with an amount.

    Attributes
    ----------
    x : ndarray of shape (entries,)
        The values, ascending and finite.
    cumulative : ndarray of shape (entries + 1,), or None
        The total amount before each entry, then the grand total. Amounts are whole numbers, so that
        sums are exact. None if each entry is one row.
    weighted : bool
        Whether the amounts are weights. If not, they are numbers of rows.
    period : float or None
        The length of one turn, for circular data.
    """

    x: Floats
    cumulative: Ints | None = None
    weighted: bool = False
    period: float | None = None

    def amount_below(self, index: ArrayLike) -> Ints:
        """The total amount of the entries before each index."""
        return np.asarray(index) if self.cumulative is None else self.cumulative[np.asarray(index)]

    def rows_below(self, index: ArrayLike) -> Ints:
        """The number of rows before each index, whatever their weights."""
        return np.asarray(index) if self.weighted else self.amount_below(index)

    @lazy
    def total(self) -> int:
        return int(self.amount_below(len(self.x)))

    @property
    def rows(self) -> int:
        return len(self.x) if self.weighted else self.total

    @lazy
    def amounts(self) -> Ints:
        return (
            np.ones(len(self.x), np.intp) if self.cumulative is None else np.diff(self.cumulative)
        )

    def amount_between(self, low: ArrayLike, high: ArrayLike) -> Ints:
        """The amount from each `low` to its `high`, both included."""
        starts, stops = self.x.searchsorted(low), self.x.searchsorted(high, "right")
        return self.amount_below(stops) - self.amount_below(starts)

    def at_rank(self, ranks: ArrayLike) -> Floats:
        """The value at each rank, that is, the one with that much of the total amount before it."""
        index = np.clip(ranks, 0, self.total - 1).astype(np.intp)
        if self.cumulative is not None:
            index = self.cumulative.searchsorted(index, "right") - 1
        return self.x[index]

    def quantile(self, shares: ArrayLike) -> Floats:
        """Interpolated linearly between the two nearest rows, as NumPy does by default."""
        rank, fraction = np.divmod(np.multiply(shares, self.total - 1), 1)
        below, above = self.at_rank(rank), self.at_rank(rank + 1)
        return np.where(below == above, below, below * (1 - fraction) + above * fraction)

    def mid_rank_shares(self, dtype: type[np.floating] = np.float64) -> np.ndarray:
        """The share of the total below each entry, with half of those that equal it."""
        is_new = self.x[1:] != self.x[:-1]
        if self.cumulative is None and is_new.all():
            return (np.arange(len(self.x), dtype=dtype) + dtype(0.5)) / dtype(len(self.x))
        bounds = np.flatnonzero(np.concatenate(([True], is_new, [True])))
        below = self.amount_below(bounds)
        middles = (below[:-1] + below[1:]) / (2 * self.total)
        return np.repeat(middles.astype(dtype), np.diff(bounds))

    def sketch(self, size: int = SKETCH_SIZE) -> Floats:
        """Up to `size` evenly spaced quantiles, which summarise the shape of all the values."""
        if self.cumulative is None and len(self.x) <= size:
            return self.x
        size = min(size, self.rows)
        return self.at_rank((np.arange(size) + 0.5) * (self.total / size))

    def moments(self, effective_size: float | None) -> tuple[float, float]:
        """The mean and the standard deviation.

        The latter has Bessel's correction for a sample of `effective_size` rows; none for None.
        """
        # Scaled by a power of two, which is exact, so that squares neither overflow nor vanish.
        exponent = np.frexp(max(-self.x[0], self.x[-1]))[1]
        # Sums are taken about the median, which is within one σ of the mean, so that little
        # precision is lost to cancellation.
        centre = np.ldexp(self.quantile(0.5), -exponent)
        total = squares = 0.0
        for start in range(0, len(self.x), CHUNK):
            weighted_shifts = shifted = np.ldexp(self.x[start : start + CHUNK], -exponent) - centre
            if self.cumulative is not None:
                weighted_shifts = shifted * self.amounts[start : start + CHUNK]
            total += weighted_shifts.sum()
            squares += weighted_shifts @ shifted
        offset = total / self.total
        divisor: float = self.total
        if effective_size and effective_size > 1:
            divisor -= self.total / effective_size
        deviation = np.sqrt(max(squares - offset * total, 0) / divisor)
        with np.errstate(over="ignore"):
            return float(np.ldexp(centre + offset, exponent)), float(np.ldexp(deviation, exponent))

    def part(self, start: int, stop: int) -> "SortedValues":
        """The entries from `start` to before `stop`. The part is never circular."""
        cumulative = self.cumulative
        if cumulative is not None:
            cumulative = cumulative[start : stop + 1]
            if start:
                cumulative = cumulative - cumulative[0]
        return SortedValues(self.x[start:stop], cumulative, self.weighted)

    def between(self, low: float, high: float) -> "SortedValues":
        """The entries with a value from `low` to `high`, both included."""
        return self.part(int(self.x.searchsorted(low)), int(self.x.searchsorted(high, "right")))

    def rotated(self, first: int) -> "SortedValues":
        """The same circular data starting at entry `first`; earlier ones move up a period."""
        assert self.period is not None
        x = np.concatenate((self.x[first:], self.x[:first] + self.period))
        if self.cumulative is None:
            return replace(self, x=x)
        return replace(self, x=x, cumulative=np.append(0, np.roll(self.amounts, -first).cumsum()))

    @lazy
    def two_turns(self) -> "SortedValues":
        """Circular data written out twice, one period apart, so that a search need not wrap."""
        assert self.period is not None
        cumulative = self.cumulative
        if cumulative is not None:
            cumulative = np.concatenate((cumulative, cumulative[1:] + self.total))
        return SortedValues(
            np.concatenate((self.x, self.x + self.period)), cumulative, self.weighted
        )

    @lazy
    def pooled(self) -> tuple[Floats, Ints | None]:
        """The distinct values, and the number of rows at each.

        Where few rows repeat, pooling would save little: all the values are given, with None.
        """
        is_first = np.ones(len(self.x), bool)
        np.not_equal(self.x[1:], self.x[:-1], out=is_first[1:])
        if self.rows == len(self.x) and np.count_nonzero(is_first) > len(self.x) // 4:
            return self.x, None
        bounds = np.append(np.flatnonzero(is_first), len(self.x))
        return self.x[bounds[:-1]], np.diff(self.rows_below(bounds))


@np.errstate(all="ignore")
def robust_spread(points: Floats) -> float:
    """A robust estimate of σ from ascending `points`.

    It is the length of the shortest interval that holds half of them, scaled to equal σ for normal
    data; or the standard deviation, if that is smaller.
    """
    half = len(points) // 2
    shortest = float((points[half:] - points[: len(points) - half]).min()) / NORMAL_IQR
    if shortest == 0:
        return robust_spread(np.unique(points)) if points[0] < points[-1] else 0.0
    return shortest * min(1.0, float(((points - points[half]) / shortest).std(ddof=1)))
