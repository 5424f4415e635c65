"""A column of numbers, checked and sorted once, on one scale."""

from copy import copy
from dataclasses import replace
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints, Mask, lazy, read_only
from nbfreq_desktop.engine.sample.censoring import KaplanMeier
from nbfreq_desktop.engine.sample.checks import (
    Weighting,
    as_floats,
    checked_amounts,
    cumulative_amounts,
)
from nbfreq_desktop.engine.sample.counting import CellCounter
from nbfreq_desktop.engine.sample.design import Design, as_times, censored_rows, subject_numbers
from nbfreq_desktop.engine.sample.rounding import Rounding, class_edges, count_values, rounding_of
from nbfreq_desktop.engine.sample.scales import (
    Ratio,
    Scale,
    check_ratio,
    circular_scale,
    spans_powers_of_ten,
    widest_gap,
)
from nbfreq_desktop.engine.sample.sorted_values import CHUNK, SKETCH_SIZE, SortedValues
from nbfreq_desktop.engine.sample.sorting import copy_and_sort, sort_with_rows
from nbfreq_desktop.engine.settings import positive

MIN_VALUES = 3
#: Amounts by class have no sample size. Their curve is fitted as if there were this many rows.
_NOMINAL_ROWS = 1000.0


class Sample:
    """The finite values of a column in ascending order, and the rows that they came from.

    It keeps its own copy, so later changes to the input do not reach it. Give at most one of
    `counts`, `weights` and `amounts`.

    Parameters
    ----------
    values : array_like of shape (rows,)
        The numbers. NaN and ±inf are missing.
    counts : array_like of shape (rows,), optional
        Frequencies: each row stands for that many observations.
    weights : array_like of shape (rows,), optional
        Sampling weights, of which only the proportions matter.
    amounts : array_like of shape (rows,), optional
        Quantities such as grams on a sieve, which give a shape but no sample size.
    classes : (array_like, array_like), optional
        The low and high bounds of each row's class, NaN where the class is open.
    period : float, optional
        The length of one turn of circular data, such as 360 for bearings.
    subjects : array_like of shape (rows,), optional
        The label of the sampled unit that each row belongs to, such as an animal.
    times : array_like of shape (rows,), optional
        When each row was measured, as numbers or dates.
    below, above : array_like of bool, of shape (rows,), optional
        The censored rows, whose value is only a limit that the true one lies below, or above.
        `recorded`, `censored` and `distribution` take them in. All else, from `n` to the network,
        is of the measured values alone, of which there may be few or none: see `has_shape`.

    Attributes
    ----------
    values : ndarray of shape (size,)
        The column in its original order. A row that is censored, or whose count or weight is zero,
        is NaN.
    recorded : ndarray of shape (size,)
        The same, with its limit for each censored row.
    size, missing : int
        The number of rows given, and of those without a value.
    n : int
        The number of measured observations: the rows used, or the sum of the counts.
    censored : int
        The number of further observations that lie beyond a limit.
    sorted : ndarray
        The values used, in ascending order.
    plain : SortedValues
        Those values with their amounts, in the data's units.
    scaled : SortedValues
        The same as positions on `scale`. The network and the curve are computed from these.
    design : Design
        What the rows are: their weights, subjects, times and limits.
    scale : Scale
        Converts between values and positions.

    Raises
    ------
    AnalysisError
        If the input is not numbers, a count or weight is invalid, or there are under three values.
    """

    def __init__(
        self,
        values: ArrayLike,
        *,
        counts: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        amounts: ArrayLike | None = None,
        classes: tuple[ArrayLike, ArrayLike] | None = None,
        period: float | None = None,
        subjects: ArrayLike | None = None,
        times: ArrayLike | None = None,
        below: ArrayLike | None = None,
        above: ArrayLike | None = None,
    ) -> None:
        given = as_floats(values)
        offered: dict[Weighting, ArrayLike | None]
        offered = {"counts": counts, "weights": weights, "amounts": amounts}
        named = [name for name, column in offered.items() if column is not None]
        if len(named) > 1:
            raise AnalysisError(f"Give either {named[0]} or {named[1]}, not both.")
        self.weighting: Weighting | None = named[0] if named else None
        self.size = len(given)
        self.period = None if period is None else positive(period, "The period")
        self.scale = Scale()
        if self.period is not None:
            self.scale = circular_scale(given, self.period)
            given = self.scale.to_data(given)
        self._classes = None
        if classes is not None:
            self._classes = class_edges(given, *(as_floats(ends, "classes") for ends in classes))

        column = offered[self.weighting] if self.weighting else None
        self.design = Design(
            self.weighting,
            checked_amounts(given, column, self.weighting)
            if self.weighting and column is not None
            else None,
            None if subjects is None else subject_numbers(subjects, self.size),
            None if times is None else as_times(times, self.size),
        )
        if below is not None or above is not None:
            self._censor(given, below, above)
        beyond = self.design.censored
        measured = given if beyond is None else np.where(beyond, np.nan, given)
        if self.design.amounts is not None:
            self._sort_with(measured, self.design.amounts)
        elif subjects is not None or times is not None:
            self._sort_with_order(measured)
        else:
            self._sort(measured)
        self.recorded, self.censored = self.values, 0
        if beyond is not None:
            self.recorded = read_only(np.where(beyond, given, self.values))
            self.censored = self.count_rows(beyond)
            self.missing -= int(np.count_nonzero(beyond))
        self.sorted = read_only(self.plain.x)
        self.n = self.plain.rows
        if (rows := self.n + self.censored) == 0:
            raise AnalysisError("There are no numbers to analyse; choose a column that has some.")
        if rows < MIN_VALUES:
            raise AnalysisError(
                f"At least {MIN_VALUES} values are needed to find a typical one, "
                f"and there {'is only 1' if rows == 1 else f'are only {rows}'}."
            )
        # With nothing measured, these lose against the ends of any other sample.
        self.min: float = float(self.sorted[0]) if self.n else np.inf
        self.max: float = float(self.sorted[-1]) if self.n else -np.inf
        #: The same object as `plain`, unless the scale is circular or logarithmic.
        self.scaled = self.plain
        #: The index in `sorted` of the first entry of `scaled`. It is 0 unless data are circular.
        self._first = 0
        if self.period is not None:
            self._first = widest_gap(self.plain)
            self.scaled = self.plain.rotated(self._first)
            self.scale = replace(self.scale, start=float(self.scaled.x[0]))  # type: ignore[type-var]

    def _censor(self, given: Floats, below: ArrayLike | None, above: ArrayLike | None) -> None:
        """Put the rows that lie beyond a limit in `design`."""
        used = np.isfinite(given)
        if self.design.amounts is not None:
            used &= self.design.amounts > 0
        below, above = censored_rows(below, used, "below"), censored_rows(above, used, "above")
        if below is not None and above is not None and (below & above).any():
            raise AnalysisError("A value cannot lie both below and above its limit.")
        self.design = replace(self.design, below=below, above=above)
        if self.design.censored is not None and self.period is not None:
            raise AnalysisError("Values that go round cannot lie beyond a limit.")

    def _sort(self, given: Floats) -> None:
        """Set `values`, `plain` and `missing`, where each row counts once."""
        own, ascending = copy_and_sort(given)
        self.values: Floats = read_only(own)
        # Sorting leaves -inf at the front, and +inf and NaN at the back.
        first, stop = ascending.searchsorted(-np.inf, "right"), ascending.searchsorted(np.inf)
        self.plain = SortedValues(ascending[first:stop], period=self.period)
        self.missing = self.size - len(self.plain.x)

    def _sort_with_order(self, given: Floats) -> None:
        """The same, and `order`, which the design effect would otherwise sort for again."""
        self.values = read_only(given.copy())
        order, ascending, _ = sort_with_rows(self.values)
        self.__dict__["order"] = read_only(order)
        self.plain = SortedValues(ascending, period=self.period)
        self.missing = self.size - len(ascending)

    def _sort_with(self, given: Floats, amounts: Floats) -> None:
        """Set `values`, `plain`, `missing` and `order`, where rows have counts or weights."""
        assert self.weighting is not None
        self.missing = self.size - int(np.count_nonzero(np.isfinite(given)))
        self.values = read_only(given.copy() if amounts.all() else np.where(amounts, given, np.nan))
        order, ascending, amounts = sort_with_rows(self.values, amounts)
        self.__dict__["order"] = read_only(order)
        cumulative = cumulative_amounts(amounts, self.weighting) if len(order) else None
        self.plain = SortedValues(ascending, cumulative, self.weighting != "counts", self.period)

    @property
    def has_shape(self) -> bool:
        """Whether enough values were measured for a network and peaks. Ranks need none."""
        return self.n >= MIN_VALUES

    def require_shape(self) -> None:
        """Raise an `AnalysisError` that says what is known, unless the sample `has_shape`."""
        if self.has_shape:
            return
        sides = []
        for side, rows in (("below", self.design.below), ("above", self.design.above)):
            if rows is not None:
                low, high = self.recorded[rows].min(), self.recorded[rows].max()
                sides.append(
                    f"{side} {low:g}" if low == high else f"{side} limits of {low:g} to {high:g}"
                )
        some = f"{self.censored:,} of the" if self.n else "All"
        raise AnalysisError(
            f"{some} {self.censored + self.n:,} values are known only to lie {' or '.join(sides)}, "
            f"and a curve or a peak needs {MIN_VALUES} measured ones."
        )

    # The scale

    @property
    def log10(self) -> bool:
        return isinstance(self.scale, Ratio)

    @property
    def wants_ratio_scale(self) -> bool:
        """Whether the values span powers of ten, or their classes grow by a constant ratio."""
        if self.period is not None or not self.has_shape:
            return False
        by_ratio = self._classes is not None and self._classes[1]
        # Weights say how much each row counts, and do not affect the choice of scale.
        rows = SortedValues(self.sorted) if self.weighting == "weights" else self.plain
        return by_ratio or spans_powers_of_ten(rows)

    def on_scale(self, log10: bool) -> "Sample":
        """The same rows on the ratio scale, or on the plain one, without sorting them again."""
        return self if log10 == self.log10 else self._on_other_scale

    @lazy
    def _on_other_scale(self) -> "Sample":
        other = copy(self)
        other.__dict__.pop("counter", None)
        other.scale, other.scaled = Scale(), self.plain
        if not self.log10:
            check_ratio(self.plain)
            other.scale = Ratio()
            other.scaled = replace(self.plain, x=other.to_position(self.sorted))
        return other

    def to_position(self, values: ArrayLike) -> Floats:
        """Values in the data's units as positions on the sample's scale."""
        return self.scale.to_position(values)

    def to_data(self, positions: ArrayLike) -> Floats:
        """Positions as values in the data's units. A row's position gives exactly its value."""
        if self.scaled is self.plain:
            return np.asarray(positions, np.float64)
        if not self.n:
            return self.scale.to_data(positions)
        index = np.minimum(self.scaled.x.searchsorted(positions), len(self.sorted) - 1)
        exact = self.sorted[(index + self._first) % len(self.sorted)]
        return np.where(self.scaled.x[index] == positions, exact, self.scale.to_data(positions))

    @property
    def bounds(self) -> tuple[float, float]:
        """The natural bounds that the values suggest: 0 below, and 1 or 100 above; else ±inf."""
        if self.min < 0 or self.period is not None:
            return -np.inf, np.inf
        return 0.0, next(bound for bound in (1.0, 100.0, np.inf) if self.max <= bound)

    # Summaries

    @overload
    def quantile(self, share: float) -> float: ...
    @overload
    def quantile(self, share: np.ndarray | list[float]) -> Floats: ...
    def quantile(self, share: ArrayLike) -> float | Floats:
        """As NumPy's default; with weights, the value that has that share of them below it.

        Circular values are counted from the widest gap between them.
        """
        if self.period is None:
            found = self.plain.quantile(share)
        else:
            found = self.to_data(self.scaled.quantile(share))
        return found if found.ndim else float(found)

    @lazy
    def median(self) -> float:
        return self.quantile(0.5)

    @lazy
    def distribution(self) -> KaplanMeier:
        """The distribution of all rows, with those beyond a limit."""
        return KaplanMeier(self.recorded, self.design)

    @lazy
    def censored_shares(self) -> tuple[float, float]:
        """The share of all rows, or of their weight, below a limit and above one."""
        amounts = self.design.amounts
        amounts = np.isfinite(self.recorded) if amounts is None else amounts
        below, above = (
            0.0 if rows is None else float(amounts[rows].sum() / amounts.sum())
            for rows in (self.design.below, self.design.above)
        )
        return below, above

    @property
    def measured_share(self) -> float:
        """The share of all rows, or of their weight, that lies beyond no limit."""
        return 1 - sum(self.censored_shares) if self.censored else 1.0

    def count_rows(self, rows: Mask) -> int:
        """How many observations the masked rows stand for."""
        counts = self.design.amounts if self.weighting == "counts" else None
        return int(np.count_nonzero(rows) if counts is None else counts[rows].sum())

    @lazy
    def design_effect(self) -> float:
        """How many rows it takes to match one independent row, given the subjects or times.

        It is that of the score cos(π·u), where u is a row's rank as a share of all rows. This is
        the slowest wave in the distribution, and so the one that dependent rows disturb most.
        """
        if self.design.subjects is None and self.design.times is None:
            return 1.0
        # Single precision is ample here, and its cosine is many times quicker.
        angles = self.scaled.mid_rank_shares(np.float32) * np.float32(np.pi)
        scores = np.full(self.size, np.nan, np.float32)
        scores[self.scaled_order] = np.cos(angles, out=angles)
        return self.design.design_effect(scores.astype(np.float64))

    @property
    def effective_n(self) -> float | None:
        """How many independent rows of equal weight the sample is worth; None for amounts."""
        size = self.weighted_n
        return None if size is None else max(size / self.design_effect, 1.0)

    @lazy
    def weighted_n(self) -> float | None:
        """The size were the rows independent: Kish's (Σw)² / Σw², None for amounts, else n."""
        if self.weighting != "weights":
            return None if self.weighting == "amounts" else float(self.n)
        cumulative, squares = self.plain.cumulative, 0.0
        assert cumulative is not None
        for start in range(0, self.n, CHUNK):
            weights = np.diff(cumulative[start : start + CHUNK + 1]).astype(np.float64)
            squares += float(weights @ weights)
        return float(self.plain.total**2 / squares)

    @property
    def by_class(self) -> bool:
        """Whether each row is a class with an amount, and not an observation."""
        return self._classes is not None or self.weighting == "amounts"

    @property
    def zeros(self) -> int:
        return self.count_between(0, 0)

    @lazy
    def _moments(self) -> tuple[float, float]:
        if self.period is not None:
            radians_per_unit = 2 * np.pi / self.period
            resultant = np.average(
                np.exp(1j * radians_per_unit * self.sorted), weights=self.plain.amounts
            )
            length = np.clip(abs(resultant), np.finfo(float).tiny, 1)
            # Rounded, so that floating-point error does not turn a mean of 0° into 360°.
            mean = round(float(np.angle(resultant)), 12) / radians_per_unit
            std = np.sqrt(2 * np.log(1 / length)) / radians_per_unit
            return float(self.scale.to_data(mean)), float(std)
        return self.plain.moments(self.weighted_n)

    @property
    def mean(self) -> float:
        """The mean, or for circular data the circular mean."""
        return self._moments[0]

    @property
    def std(self) -> float:
        """The sample standard deviation (n − 1 in the divisor), or the circular one."""
        return self._moments[1]

    def share_below(self, values: ArrayLike, side: Literal["left", "right"] = "left") -> Floats:
        """The share of the rows or weight below each value; with "right", at or below it."""
        return self.plain.amount_below(self.sorted.searchsorted(values, side)) / self.plain.total

    def share_of_all_below(self, values: ArrayLike, side: Literal["left", "right"]) -> Floats:
        """As `share_below`, with the censored rows. NaN beyond the outermost limit."""
        if self.censored:
            return self.distribution.share_below(values, inclusive=side == "right")
        return self.share_below(values, side)

    def count_between(self, low: float, high: float) -> int:
        """How many rows lie from `low` to `high`, both included."""
        ends = [self.sorted.searchsorted(low), self.sorted.searchsorted(high, "right")]
        return max(0, int(np.diff(self.plain.rows_below(ends))[0]))

    @lazy
    def distinct(self) -> tuple[Floats, Floats]:
        """Each value once, and its amount. The amounts add up to `n`."""
        firsts = np.flatnonzero(np.append(True, self.sorted[1:] != self.sorted[:-1]))
        amounts = np.diff(self.plain.amount_below(np.append(firsts, len(self.sorted))))
        return self.sorted[firsts], amounts * (self.n / self.plain.total)

    def sketch(self, size: int = SKETCH_SIZE) -> Floats:
        """Up to `size` values, evenly spaced in rank."""
        return self.plain.sketch(size)

    # Rounding, and the counts that allow for it

    @lazy
    def rounding(self) -> Rounding:
        """How the values were rounded, or the classes that they were given in."""
        if self._classes is not None:
            edges = self._classes[0]
            return Rounding(count_values(self.plain), lows=edges[:-1], highs=edges[1:])
        return rounding_of(self.plain if self.log10 else self.scaled, self.weighting == "amounts")

    @lazy
    def counter(self) -> CellCounter:
        """Counts the rows in cells, for fitting a curve to them."""
        low, high = self.bounds
        bounds = (-np.inf, float(np.log10(high))) if self.log10 else (low, high)
        effective_size = self.weighted_n or _NOMINAL_ROWS
        return CellCounter(self.scaled, self.rounding, self.log10, effective_size, bounds)

    # The way back to the rows

    @lazy
    def order(self) -> Ints:
        """The row of each sorted value. Rows of equal value come in no particular order."""
        return sort_with_rows(self.values)[0]

    @property
    def scaled_order(self) -> Ints:
        """The row of each entry of `scaled`."""
        return np.roll(self.order, -self._first) if self._first else self.order

    @property
    def rank_shares(self) -> Floats:
        """Each row's mid-rank as a share of all rows or weight; NaN for a row with no value."""
        shares = np.full(self.size, np.nan)
        shares[self.scaled_order] = self.scaled.mid_rank_shares()
        return shares

    def rows_between(self, low: float, high: float) -> Ints:
        """The rows, in ascending order, with a value from `low` to `high`, both included."""
        inside = (self.values >= max(low, self.min)) & (self.values <= min(high, self.max))
        return np.flatnonzero(inside)

    def rows_at(self, entries: Ints) -> Mask:
        """A mask of the rows at the ascending `entries` of `scaled`, which must not split ties."""
        marked = np.zeros(self.size, bool)
        if len(entries) and ("order" in self.__dict__ or len(entries) > self.size // 100):
            marked[self.scaled_order[entries]] = True
        elif len(entries):
            # Quicker than sorting the rows, where the entries are few and mostly at the ends.
            wanted = np.sort(self.to_data(self.scaled.x[entries]))
            split = wanted.searchsorted(self.median)
            low, high = np.append(-np.inf, wanted)[split], np.append(wanted, np.inf)[split]
            rows = np.flatnonzero((self.values <= low) | (self.values >= high))
            marked[rows] = np.isin(self.values[rows], wanted)
        return marked

    def in_row_order(self, per_entry: np.ndarray) -> np.ndarray:
        """Rearrange one number per entry of `scaled` into one per row, with 0 for missing rows."""
        per_row = np.zeros(self.size, per_entry.dtype)
        per_row[self.scaled_order] = per_entry
        return per_row

    def without(self, rows: np.ndarray) -> "Sample":
        """The same sample with the masked rows left out."""
        design = self.design
        rest = Sample(
            np.where(rows, np.nan, self.recorded),
            period=self.period,
            subjects=design.subjects,
            times=design.times,
            below=design.below,
            above=design.above,
            **design.weight_arguments,
        )
        rest.require_shape()
        rest._classes = self._classes
        return rest.on_scale(self.log10)


def as_sample(values: ArrayLike | Sample) -> Sample:
    return values if isinstance(values, Sample) else Sample(values)
