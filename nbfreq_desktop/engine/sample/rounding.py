"""How the values were recorded: the step that they were rounded to, and which of them repeat.

A *rounding cell* is the interval of true values that would be recorded as one value. A *lattice* is
an evenly spaced set of values, such as the multiples of 0.5. Data are *heaped* when people favour
some values, as with ages that end in 0 or 5.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints, Mask
from nbfreq_desktop.engine.sample.sorted_values import SKETCH_SIZE, SortedValues

#: Values this close, as a share of the middle half's range, differ only by floating-point error.
_FLOAT_ERROR = 1e-8
#: Steps that were themselves rounded, as in 0.33, 0.67 and 1, may differ by this share.
STEP_TOLERANCE = 0.04
#: Shifting the data by a true step must land this share of the rows on other rows, unless every
#: value is on its lattice anyway.
_MIN_OVERLAP = 0.3
#: The lattice must hold this many times the share of the rows that it would hold by chance.
_HEAPING_RATIO = 1.3
#: Data are discrete if they have at most this many values, rare ones aside, with this many rows to
#: a value on average.
MAX_LEVELS, _ROWS_PER_LEVEL = 12, 1.7
#: The rows needed to a value where the values are not consecutive steps.
_ROWS_PER_SCATTERED_LEVEL = 6
#: Values that hold under this share of the rows are rare, and do not decide how data are read.
RARE_SHARE = 0.02
#: Gaps between converted whole numbers, such as their logarithms, change by less than this factor.
_SMOOTH_GAPS = 1.5


@dataclass(frozen=True, eq=False)
class ValueCounts:
    """Distinct values with their exact amounts. Of a large sample, only a selection by rank.

    Attributes
    ----------
    values, amounts, rows : ndarray
        Each value in ascending order, its total amount, and its number of rows.
    noise : float
        Values within this of each other differ only by floating-point error, and count as equal.
    has_float_error : bool
        Whether any values were merged for that reason.
    """

    values: Floats
    amounts: Ints
    rows: Ints
    noise: float
    has_float_error: bool

    @property
    def repeats(self) -> bool:
        """Whether tied values are more than rare, leaving aside the most frequent value."""
        return bool(self.rows.sum() - self.rows.max() > (1 + RARE_SHARE) * (len(self.rows) - 1))

    def amount_at(self, values: Floats, tolerance: float) -> Ints:
        """The amount within `tolerance` of each of `values`."""
        below = np.append(0, self.amounts.cumsum())
        stops = self.values.searchsorted(values + tolerance, "right")
        return below[stops] - below[self.values.searchsorted(values - tolerance)]


@np.errstate(over="ignore")
def count_values(ordered: SortedValues) -> ValueCounts:
    """Count the distinct values: all of them, or in a large sample its quantiles and its tails."""
    points = ordered.x
    if ordered.rows > 2 * SKETCH_SIZE:
        tail = np.geomspace(1, ordered.total / SKETCH_SIZE * 4, 64)
        ends = ordered.at_rank(np.concatenate((tail - 1, ordered.total - tail)))
        points = np.concatenate((ordered.sketch(), ends))
    points = np.unique(points)
    # Halved first, so that the range cannot overflow.
    lower, upper = points[[len(points) // 4, -1 - len(points) // 4]] / 2
    noise = 2 * _FLOAT_ERROR * float(upper - lower)
    points = points[np.diff(points, prepend=-np.inf) > noise]
    starts = ordered.x.searchsorted(points - noise)
    stops = ordered.x.searchsorted(points + noise, "right")
    below, up_to = ordered.amount_below(starts), ordered.amount_below(stops)
    rows = ordered.rows_below(stops) - ordered.rows_below(starts)
    has_float_error = bool((ordered.x[starts] < ordered.x[stops - 1]).any())
    return ValueCounts(
        ordered.at_rank((below + up_to) // 2), up_to - below, rows, noise, has_float_error
    )


@dataclass(frozen=True, eq=False)
class Rounding:
    """The cells that the values were rounded from: even ones, uneven ones, or none.

    Attributes
    ----------
    value_counts : ValueCounts
        The distinct values that the rounding was inferred from.
    step : float or None
        The width of even cells. For heaped data, the distance between the favoured values.
    origin : float
        The middle of one of the even cells.
    lows, highs : ndarray or None
        The ends of uneven cells, such as classes or the logarithms of whole numbers.
    discrete : bool
        Whether the values are ratings, small counts or a few levels.
    heaped : bool
        Whether more than a rare share of the rows lie between the points of the lattice.
    """

    value_counts: ValueCounts
    step: float | None = None
    origin: float = 0.0
    lows: Floats | None = None
    highs: Floats | None = None
    discrete: bool = False
    heaped: bool = False

    @np.errstate(over="ignore", invalid="ignore")
    def cells(self, values: ArrayLike) -> tuple[Floats, Floats]:
        """The ends of the cell that holds each value; the value itself where there is none."""
        at = np.asarray(values, np.float64)
        if self.step is not None:
            # The 1e-6 puts a value on the border of two cells in the upper one, whatever its
            # floating-point error.
            middle = self.origin + self.step * np.floor((at - self.origin) / self.step + 0.5 + 1e-6)
            return middle - self.step / 2, middle + self.step / 2
        if self.lows is None or self.highs is None:
            return at, at
        k = np.maximum(self.lows.searchsorted(at, "right") - 1, 0)
        inside = (self.lows[k] <= at) & (at <= self.highs[k])
        return np.where(inside, self.lows[k], at), np.where(inside, self.highs[k], at)

    def on_lattice(self, values: Floats) -> Mask:
        if self.step is None:
            return np.zeros(len(values), bool)
        return _on_lattice(values, self.step, self.origin)

    def snap(self, points: Floats) -> Floats:
        """Move each point to the nearer end of its cell, so that a bin edge splits no cell."""
        low, high = self.cells(points)
        return np.where(points - low <= (high - points) * (1 + 1e-6), low, high)


def _on_lattice(values: Floats, step: float, origin: float) -> Mask:
    places = (values - origin) / step
    return np.abs(places - np.rint(places)) <= 2 * STEP_TOLERANCE


def _find_lattice(value_counts: ValueCounts) -> tuple[float, float] | None:
    """The step and one point of the lattice that the data were rounded to; None if there is none.

    Each candidate step is scored by how much the data overlap themselves when shifted by it, much
    as in an autocorrelation. That finds the step of evenly rounded data in spite of stray values,
    and the distance between the favoured values of heaped data.
    """
    values, amounts = value_counts.values, value_counts.amounts
    gaps = np.diff(values)
    ranked = np.argsort(-amounts, kind="stable")
    steps = [gaps.min()]
    for size in (3, 6, 12, 24, len(values)):
        between = np.sort(np.diff(np.sort(values[ranked[:size]])))
        steps.append(between[(len(between) - 1) // 2])
    median_gap, total = steps[-1], amounts.sum()
    found = []
    # The outer cells reach a step beyond the values, which must still be a number.
    candidates = np.unique(steps)
    for step in candidates[np.isfinite(abs(values).max() + candidates)]:
        tolerance = STEP_TOLERANCE * min(step, median_gap)
        shared = np.minimum(amounts, value_counts.amount_at(values + step, tolerance))
        first = int(shared.argmax())
        # The largest match is left out, or any two peaks would pass for a lattice.
        overlap = shared.sum() - shared[first]
        if overlap >= _MIN_OVERLAP * (total - amounts.max()) > 0:
            # The mean of the gaps that match, so that the lattice does not drift off the values.
            matched = values[shared > 0]
            one_step_on = values[values.searchsorted(matched + step - tolerance)]
            step = np.average(one_step_on - matched, weights=shared[shared > 0])
            # Whole inches in whole centimetres overlap at 3, but 3 is not their step.
            on_lattice_amount = amounts[_on_lattice(values, step, values[first])].sum()
            if on_lattice_amount < total * _HEAPING_RATIO * min(median_gap / step, 0.5):
                continue
        elif not _on_lattice(values, step, values[first]).all():
            continue
        found.append((overlap, float(step), float(values[first])))
    if not found:
        return None
    # Take the finest step whose overlap is within sampling error of the best.
    enough = max(found)[0] * (1 - 1 / np.sqrt(value_counts.rows.sum()))
    return next((step, origin) for overlap, step, origin in found if overlap >= enough)


def _gaps_change_smoothly(value_counts: ValueCounts) -> bool:
    """Whether the values look like converted whole numbers, with slowly changing gaps."""
    gaps = np.diff(value_counts.values)
    smooth = np.maximum(gaps[1:], gaps[:-1]) <= _SMOOTH_GAPS * np.minimum(gaps[1:], gaps[:-1])
    repeated = (value_counts.rows - 1)[1:-1]
    return bool(2 * repeated[smooth].sum() > repeated.sum() > value_counts.rows.sum() / 2)


def _cells_around(values: Floats) -> tuple[Floats, Floats]:
    """Cells that reach half-way to each neighbour, but at most the gap on the other side."""
    gaps = np.diff(values)
    before, after = np.append(gaps[0], gaps), np.append(gaps, gaps[-1])
    return values - np.minimum(before / 2, after), values + np.minimum(after / 2, before)


def _has_few_levels(
    ordered: SortedValues, value_counts: ValueCounts, step: float | None, by_class: bool
) -> bool:
    """Whether the data are discrete: a few values, each repeated, hold nearly all the rows."""
    cumulative = np.sort(value_counts.amounts)[::-1][:MAX_LEVELS].cumsum()
    levels = 1 + int(cumulative.searchsorted((1 - RARE_SHARE) * ordered.total))
    # Values that are not consecutive need many more rows each to count as levels, since they may be
    # continuous data with duplicated rows.
    low, high = ordered.at_rank(np.array([RARE_SHARE, 1 - RARE_SHARE]) * ordered.total)
    consecutive = step is not None and high - low < step * MAX_LEVELS
    rows_per_level = _ROWS_PER_LEVEL if consecutive else _ROWS_PER_SCATTERED_LEVEL
    repeated = ordered.rows - value_counts.rows.max() >= rows_per_level * (levels - 1)
    return levels <= len(cumulative) and bool(by_class or repeated)


@np.errstate(all="ignore")
def rounding_of(ordered: SortedValues, by_class: bool = False) -> Rounding:
    """Infer how the values were rounded.

    `by_class` says that each row is a class with an amount, and not an observation.
    """
    value_counts = count_values(ordered)
    if len(value_counts.values) < 2 or not (by_class or value_counts.repeats):
        return Rounding(value_counts)
    lattice = _find_lattice(value_counts) if np.isfinite(np.ptp(value_counts.values)) else None
    discrete = _has_few_levels(ordered, value_counts, lattice[0] if lattice else None, by_class)
    smooth = _gaps_change_smoothly(value_counts)
    # A lattice finer than every gap is only the unit that converted values were written in.
    if lattice is not None and not (
        smooth and np.diff(value_counts.values).min() > _SMOOTH_GAPS * lattice[0]
    ):
        strays = value_counts.amounts[~_on_lattice(value_counts.values, *lattice)].sum()
        heaped = bool(strays > RARE_SHARE * value_counts.amounts.sum())
        return Rounding(value_counts, *lattice, discrete=discrete, heaped=heaped)
    if discrete or by_class or smooth:
        lows, highs = _cells_around(value_counts.values)
        return Rounding(value_counts, lows=lows, highs=highs, discrete=discrete)
    return Rounding(value_counts)


@np.errstate(all="ignore")
def class_edges(values: Floats, lows: Floats, highs: Floats) -> tuple[Floats, bool]:
    """The bounds between the classes that hold `values`, and whether they grow by ratio.

    An open class at either end is taken to be as wide as the next one.
    """
    if not len(lows) == len(highs) == len(values):
        raise AnalysisError("There must be one class for each value.")
    used = np.flatnonzero(np.isfinite(values))
    middles, first = np.unique(values[used], return_index=True)
    low, high = lows[used[first]], highs[used[first]]
    # Classes such as 0–4 and 5–9 meet half-way.
    inner = (high[:-1] + low[1:]) / 2
    if len(inner) < 2 or not ((middles[:-1] <= inner) & (inner <= middles[1:])).all():
        raise AnalysisError("There must be three or more classes, and they must not overlap.")
    widths, factors = np.diff(inner), np.diff(np.log(inner))
    by_ratio = bool(np.ptp(np.log(factors)) < np.ptp(np.log(widths)) / 2)
    if by_ratio:
        beyond = inner[[0, -1]] * np.exp(factors[[0, -1]] * [-1, 1])
    else:
        beyond = inner[[0, -1]] + widths[[0, -1]] * [-1, 1]
    ends = np.array([low[0], high[-1]])
    ends = np.where(np.isfinite(ends) & ((ends > 0) | (not by_ratio)), ends, beyond)
    return np.concatenate(
        ([min(ends[0], middles[0])], inner, [max(ends[1], middles[-1])])
    ), by_ratio
