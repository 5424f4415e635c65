"""How the values were recorded: the step that they were rounded to, and which of them repeat."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints, Mask
from nbfreq_desktop.engine.sample.sorted_values import SKETCH, SortedValues

#: Values this close, as a share of the middle half's range, differ only by floating-point error.
_NOISE = 1e-8
#: Steps that were themselves rounded, such as 0.33, 0.67 and 1, differ by this share.
STEP_TOLERANCE = 0.04
#: A step must lay this share of the rows on others, unless nearly every value is a multiple of it.
_OVERLAP = 0.3
#: The values on a step must be this many times commoner than those between.
_FAVOURED = 1.3
#: Stems suit data that have at most this many values, rare ones aside, each with a few rows.
MOST_LEVELS, _ROWS_PER_LEVEL = 12, 1.7
_ROWS_PER_SCATTERED_LEVEL = 6
RARE = 0.02
#: Gaps between converted whole numbers, such as their logarithms, change by less than this factor.
_SMOOTH_GAPS = 1.5


@dataclass(frozen=True, eq=False)
class ValueCounts:
    """Distinct values with their exact amounts: all of them, or a sketch of a large sample's.

    Values within `noise` of each other count as equal; `blurred` says that some needed it.
    """

    values: Floats
    amounts: Ints
    rows: Ints
    noise: float
    blurred: bool

    @property
    def repeats(self) -> bool:
        """Whether rows share their values more than rarely, one spike aside."""
        return bool(self.rows.sum() - self.rows.max() > (1 + RARE) * (len(self.rows) - 1))

    def amount_at(self, values: Floats, tolerance: float) -> Ints:
        below = np.append(0, self.amounts.cumsum())
        stops = self.values.searchsorted(values + tolerance, "right")
        return below[stops] - below[self.values.searchsorted(values - tolerance)]


@np.errstate(over="ignore")
def tally_of(line: SortedValues) -> ValueCounts:
    marks = line.x
    if line.rows > 2 * SKETCH:
        tail = np.geomspace(1, line.total / SKETCH * 4, 64)
        ends = line.at_rank(np.concatenate((tail - 1, line.total - tail)))
        marks = np.concatenate((line.sketch(), ends))
    marks = np.unique(marks)
    # Halved first, so that the range cannot overflow.
    lower, upper = marks[[len(marks) // 4, -1 - len(marks) // 4]] / 2
    noise = 2 * _NOISE * float(upper - lower)
    marks = marks[np.diff(marks, prepend=-np.inf) > noise]
    starts, stops = line.x.searchsorted(marks - noise), line.x.searchsorted(marks + noise, "right")
    below, through = line.amount_below(starts), line.amount_below(stops)
    rows = line.rows_below(stops) - line.rows_below(starts)
    blurred = bool((line.x[starts] < line.x[stops - 1]).any())
    return ValueCounts(line.at_rank((below + through) // 2), through - below, rows, noise, blurred)


@dataclass(frozen=True, eq=False)
class Rounding:
    """The cells that values were rounded from: a lattice of `step` through `origin`, or uneven
    ones from `lows` to `highs`, or none.

    Where some values are favoured, the step is that between the favoured ones, and `heaped` is
    set. `discrete` means ratings, small counts or a few levels.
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
            # The hair keeps a value that lies just between two cells from wavering.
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

    def snap(self, marks: Floats) -> Floats:
        """Move each mark to the nearer end of its cell, so that counting splits no cell."""
        low, high = self.cells(marks)
        return np.where(marks - low <= (high - marks) * (1 + 1e-6), low, high)


def _on_lattice(values: Floats, step: float, origin: float) -> Mask:
    places = (values - origin) / step
    return np.abs(places - np.rint(places)) <= 2 * STEP_TOLERANCE


def _lattice(tally: ValueCounts) -> tuple[float, float] | None:
    """The step and a point of the lattice: the shift that lays the data best on themselves.

    That is the plain step of evenly rounded data, whatever strays lie between, and the step
    between the favoured values of heaped data.
    """
    values, amounts = tally.values, tally.amounts
    gaps = np.diff(values)
    ranked = np.argsort(-amounts, kind="stable")
    steps = [gaps.min()]
    for size in (3, 6, 12, 24, len(values)):
        between = np.sort(np.diff(np.sort(values[ranked[:size]])))
        steps.append(between[(len(between) - 1) // 2])
    usual, total = steps[-1], amounts.sum()
    found = []
    # The outer cells reach a step beyond the values, which must still be a number.
    tried = np.unique(steps)
    for step in tried[np.isfinite(abs(values).max() + tried)]:
        tolerance = STEP_TOLERANCE * min(step, usual)
        shared = np.minimum(amounts, tally.amount_at(values + step, tolerance))
        first = int(shared.argmax())
        # Without the best pair, or any two peaks would pass for a lattice.
        overlap = shared.sum() - shared[first]
        if overlap >= _OVERLAP * (total - amounts.max()) > 0:
            # The mean of the gaps that match, so that the lattice does not drift off the values.
            matched = values[shared > 0]
            ahead = values[values.searchsorted(matched + step - tolerance)]
            step = np.average(ahead - matched, weights=shared[shared > 0])
            # Whole inches in whole centimetres overlap at 3, but 3 is not their step.
            on = amounts[_on_lattice(values, step, values[first])].sum()
            if on < total * _FAVOURED * min(usual / step, 0.5):
                continue
        elif not _on_lattice(values, step, values[first]).all():
            continue
        found.append((overlap, float(step), float(values[first])))
    if not found:
        return None
    # The finest step that does as well as the best, within the noise of counting.
    enough = max(found)[0] * (1 - 1 / np.sqrt(tally.rows.sum()))
    return next((step, origin) for overlap, step, origin in found if overlap >= enough)


def _gaps_change_smoothly(tally: ValueCounts) -> bool:
    gaps = np.diff(tally.values)
    smooth = np.maximum(gaps[1:], gaps[:-1]) <= _SMOOTH_GAPS * np.minimum(gaps[1:], gaps[:-1])
    repeated = (tally.rows - 1)[1:-1]
    return bool(2 * repeated[smooth].sum() > repeated.sum() > tally.rows.sum() / 2)


def _cells_around(values: Floats) -> tuple[Floats, Floats]:
    """Half-way to each neighbour, but no farther than the whole way to the other one."""
    gaps = np.diff(values)
    before, after = np.append(gaps[0], gaps), np.append(gaps, gaps[-1])
    return values - np.minimum(before / 2, after), values + np.minimum(after / 2, before)


def _has_few_levels(
    line: SortedValues, tally: ValueCounts, step: float | None, by_class: bool
) -> bool:
    most = np.sort(tally.amounts)[::-1][:MOST_LEVELS].cumsum()
    levels = 1 + int(most.searchsorted((1 - RARE) * line.total))
    # Scattered values need many more rows each than a run of them, or they are just repeated rows.
    low, high = line.at_rank(np.array([RARE, 1 - RARE]) * line.total)
    in_a_run = step is not None and high - low < step * MOST_LEVELS
    each = _ROWS_PER_LEVEL if in_a_run else _ROWS_PER_SCATTERED_LEVEL
    repeated = line.rows - tally.rows.max() >= each * (levels - 1)
    return levels <= len(most) and bool(by_class or repeated)


@np.errstate(all="ignore")
def rounding_of(line: SortedValues, by_class: bool = False) -> Rounding:
    """`by_class` says that each row is a class with an amount, and not an observation."""
    tally = tally_of(line)
    if len(tally.values) < 2 or not (by_class or tally.repeats):
        return Rounding(tally)
    lattice = _lattice(tally) if np.isfinite(np.ptp(tally.values)) else None
    discrete = _has_few_levels(line, tally, lattice[0] if lattice else None, by_class)
    smooth = _gaps_change_smoothly(tally)
    # A lattice finer than every gap is only the unit that converted values were written in.
    if lattice is not None and not (
        smooth and np.diff(tally.values).min() > _SMOOTH_GAPS * lattice[0]
    ):
        strays = tally.amounts[~_on_lattice(tally.values, *lattice)].sum()
        heaped = bool(strays > RARE * tally.amounts.sum())
        return Rounding(tally, *lattice, discrete=discrete, heaped=heaped)
    if discrete or by_class or smooth:
        lows, highs = _cells_around(tally.values)
        return Rounding(tally, lows=lows, highs=highs, discrete=discrete)
    return Rounding(tally)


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
