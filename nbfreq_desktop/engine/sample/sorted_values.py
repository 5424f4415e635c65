"""Ascending values with their cumulative amounts: what the network and the curve both work on.

Everything is asked by rank or by amount, never by position in the array, so a table of counts
gives exactly what its repeated rows would.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import Floats, Ints, lazy

#: Long arrays are worked through in pieces of this size, which fit the processor's cache.
CHUNK = 1 << 15
SKETCH = 2048
#: The interquartile range of a normal distribution, in σ.
NORMAL_IQR = 1.349


@dataclass(frozen=True, eq=False)
class SortedValues:
    """`cumulative[i]` is the amount before entry i; None where each entry is one row.

    Amounts are whole numbers, so that sums are exact. They are rows, unless `weighted`.
    With a `period` the line closes into a circle.
    """

    x: Floats
    cumulative: Ints | None = None
    weighted: bool = False
    period: float | None = None

    def amount_below(self, index: ArrayLike) -> Ints:
        return np.asarray(index) if self.cumulative is None else self.cumulative[np.asarray(index)]

    def rows_below(self, index: ArrayLike) -> Ints:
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
        """The value that has each of `ranks` of the amount before it."""
        index = np.clip(ranks, 0, self.total - 1).astype(np.intp)
        if self.cumulative is not None:
            index = self.cumulative.searchsorted(index, "right") - 1
        return self.x[index]

    def quantile(self, shares: ArrayLike) -> Floats:
        """Interpolated linearly between the two nearest rows, as NumPy does by default."""
        rank, fraction = np.divmod(np.multiply(shares, self.total - 1), 1)
        below, above = self.at_rank(rank), self.at_rank(rank + 1)
        return np.where(below == above, below, below * (1 - fraction) + above * fraction)

    def sketch(self, size: int = SKETCH) -> Floats:
        """Up to `size` values evenly spaced in rank, which stand in for the shape of them all."""
        if self.cumulative is None and len(self.x) <= size:
            return self.x
        size = min(size, self.rows)
        return self.at_rank((np.arange(size) + 0.5) * (self.total / size))

    def moments(self, evidence: float | None) -> tuple[float, float]:
        """The mean, and the standard deviation of a sample of `evidence` rows, if it is one."""
        # Scaled by a power of two, which is exact, so that squares neither overflow nor vanish.
        exponent = np.frexp(max(-self.x[0], self.x[-1]))[1]
        # About the median, which is within one σ of the mean, so that little cancels below.
        centre = np.ldexp(self.quantile(0.5), -exponent)
        total = squares = 0.0
        for start in range(0, len(self.x), CHUNK):
            weighed = shifted = np.ldexp(self.x[start : start + CHUNK], -exponent) - centre
            if self.cumulative is not None:
                weighed = shifted * self.amounts[start : start + CHUNK]
            total += weighed.sum()
            squares += weighed @ shifted
        offset = total / self.total
        freedom = self.total - self.total / evidence if evidence and evidence > 1 else self.total
        deviation = np.sqrt(max(squares - offset * total, 0) / freedom)
        with np.errstate(over="ignore"):
            return float(np.ldexp(centre + offset, exponent)), float(np.ldexp(deviation, exponent))

    def part(self, start: int, stop: int) -> "SortedValues":
        """The entries from `start` to before `stop`, as a straight line."""
        own = self.cumulative
        if own is not None:
            own = own[start : stop + 1] - own[start] if start else own[: stop + 1]
        return SortedValues(self.x[start:stop], own, self.weighted)

    def between(self, low: float, high: float) -> "SortedValues":
        return self.part(int(self.x.searchsorted(low)), int(self.x.searchsorted(high, "right")))

    def turned(self, first: int) -> "SortedValues":
        """The same circle, starting at entry `first`."""
        assert self.period is not None
        x = np.concatenate((self.x[first:], self.x[:first] + self.period))
        if self.cumulative is None:
            return replace(self, x=x)
        return replace(self, x=x, cumulative=np.append(0, np.roll(self.amounts, -first).cumsum()))

    @lazy
    def twice(self) -> "SortedValues":
        """Two turns of the circle, as a straight line."""
        assert self.period is not None
        own = self.cumulative
        if own is not None:
            own = np.concatenate((own, own[1:] + self.total))
        return SortedValues(np.concatenate((self.x, self.x + self.period)), own, self.weighted)

    @lazy
    def pooled(self) -> tuple[Floats, Ints | None]:
        """Values and the rows that each stands for; None for one each, where few rows repeat."""
        is_first = np.ones(len(self.x), bool)
        np.not_equal(self.x[1:], self.x[:-1], out=is_first[1:])
        if self.rows == len(self.x) and np.count_nonzero(is_first) > len(self.x) // 4:
            return self.x, None
        bounds = np.append(np.flatnonzero(is_first), len(self.x))
        return self.x[bounds[:-1]], np.diff(self.rows_below(bounds))


@np.errstate(all="ignore")
def robust_spread(points: Floats) -> float:
    """The shortest half scaled to a normal σ, or the standard deviation if that is smaller."""
    half = len(points) // 2
    shortest = float((points[half:] - points[: len(points) - half]).min()) / NORMAL_IQR
    if shortest == 0:
        return robust_spread(np.unique(points)) if points[0] < points[-1] else 0.0
    return shortest * min(1.0, float(((points - points[half]) / shortest).std(ddof=1)))
