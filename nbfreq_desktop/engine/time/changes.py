"""Whether a series has changed, and when: steps and trends, each with its interval."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats, lazy
from nbfreq_desktop.engine.intervals import ALPHA, t_critical
from nbfreq_desktop.engine.sample.checks import as_floats, checked_amounts
from nbfreq_desktop.engine.sample.design import (
    Design,
    Variance,
    as_times,
    subject_numbers,
    time_array,
)
from nbfreq_desktop.engine.time.cycles import DAY, WEEK, YEAR, take_out_cycles
from nbfreq_desktop.engine.time.forms import (
    CURVE_DEGREE,
    choose_form,
    long_run_variance,
    polynomial_fit,
)
from nbfreq_desktop.engine.time.levels import Levels, block_starts, levels_of, run_means
from nbfreq_desktop.engine.time.segments import cut_gains, stretch_means

if TYPE_CHECKING:
    import pandas as pd

Form = Literal["steady", "steps", "trend"]
FEWEST_TIMES = 8
#: Fewer subjects are particular series, such as three airports, and no sample of subjects.
FEWEST_SUBJECTS = 5
#: With fewer times, a trend among subjects rests on them alone. With more, it must also stand out
#: from the wandering that they share, as stations share their weather.
_FEWEST_TO_SHOW_WANDERING = 20
#: The squares of numbers between these, and sums of those, fit a float.
_SAFE_SIZES = (1e-100, 1e100)
#: A longer series is judged on the means of this many blocks. Steps are then placed exactly.
_MOST_BLOCKS = 4096
#: The 95% point of the likelihood ratio for the place of a step (Siegmund 1988).
_PLACE_CUTOFF = 7.35
#: In placing a step, values are drawn in to this quantile of the stretch on their side.
_CLIPPED_SHARE = 0.1
#: A curve is told of where it adds this share to what a line explains, and this many variances.
_LEAST_BEND, _CLEAR_BEND = 0.05, 15.0


@dataclass(frozen=True)
class Step:
    """One step. Its times are numbers, and for dates seconds since 1970.

    Attributes
    ----------
    time, low, high
        The last time before the step, and its 95% interval.
    before, after
        The means of the stretches on either side, without any cycle.
    size_interval
        The 95% interval of `after` − `before`, given the time.
    rises
        Whether the ranks are higher afterwards. A few extreme values can turn the means round.
    """

    time: float
    low: float
    high: float
    before: float
    after: float
    size_interval: tuple[float, float]
    rises: bool


@dataclass(frozen=True, eq=False)
class Changes:
    """What `changes` finds.

    Attributes
    ----------
    form : {"steady", "steps", "trend"}
        "steady" means that no change is clear, and not that there is none.
    p : float
        An approximate p-value for any change. It is under 0.05 unless the form is "steady".
    steps : DataFrame
        A row for each step: `time` (the last before it), `low` and `high` (its 95% interval), and
        the means `before` and `after`.
    slope, slope_interval : float, (float, float)
        The least-squares slope and its 95% interval, for each unit of time; for dates, each second.
    rises : bool
        Whether the ranks rise with time.
    curve : callable or None
        Where a trend clearly bends, a smooth curve that gives the level at any time.
    cycles : tuple of float
        The periods of the cycles that were taken out; for dates, in seconds.
    form_is_clear : bool
        False where steps and a trend fit about equally well.
    apparent : Changes or None
        For a "steady" series, the steps or trend that its readings plainly show, though chance or
        wandering could explain them.
    step_list : tuple of Step
        The steps, with their times as numbers and with the intervals of their sizes.
    levels : Levels
        The series that was judged: the mean at each time, without the cycles.
    """

    form: Form
    p: float
    levels: Levels
    slope: float
    slope_interval: tuple[float, float]
    rises: bool
    step_list: tuple[Step, ...] = ()
    curve: np.polynomial.Legendre | None = None
    cycles: tuple[float, ...] = ()
    form_is_clear: bool = True
    apparent: "Changes | None" = None
    #: The NumPy kind of the times that were given: "M" for dates, "m" for durations.
    time_kind: str = "f"
    time_zone: tzinfo | None = None

    def __repr__(self) -> str:
        return f"Changes(form={self.form!r}, p={self.p:.3g}, steps={len(self.step_list)})"

    def with_p(self, p: float) -> "Changes":
        """The same with a p-value that is no smaller. A change that then fails is only apparent."""
        found = replace(self, p=p)
        if p < ALPHA or self.form == "steady":
            return found
        return replace(found, form="steady", step_list=(), curve=None, apparent=found)

    @lazy
    def steps(self) -> "pd.DataFrame":
        import pandas as pd

        names = ["time", "low", "high", "before", "after"]
        rows = [[getattr(step, name) for name in names] for step in self.step_list]
        table = pd.DataFrame(rows, columns=names, dtype=float)
        if self.time_kind in "Mm":
            for name in names[:3]:
                microseconds = np.rint(1e6 * table[name].to_numpy()).astype(np.int64)
                table[name] = microseconds.astype(f"{self.time_kind}8[us]")
                if self.time_zone is not None:
                    table[name] = table[name].dt.tz_localize("UTC").dt.tz_convert(self.time_zone)
        return table


def changes(
    values: ArrayLike,
    times: ArrayLike | None = None,
    *,
    subjects: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    periods: Sequence[float] | None = None,
) -> Changes:
    """Find whether a series is steady, changes in steps, or follows a trend.

    Cycles are taken out first. A line, a smooth curve and up to ten steps are then fitted to the
    normal scores of the ranks. One of them must be likelier than ARMA(1, 1) noise about one level,
    so that a series that merely wanders is not said to change.

    Parameters
    ----------
    values : array_like of shape (rows,)
        NaN and ±inf are missing.
    times : array_like of shape (rows,), optional
        Numbers or dates, in any order. Rows of one time are averaged. By default 0, 1, 2 and so on.
    subjects : array_like of shape (rows,), optional
        The label of the unit, such as a country, that each row belongs to. With five or more that
        are followed through time, a change must be clear within those subjects.
    weights : array_like of shape (rows,), optional
        The weight of each row in the mean of its time.
    periods : sequence of float, optional
        The lengths of the cycles to try, in the unit of the times or in seconds. By default a day,
        a week and a year for dates. One cycle of any other length is always looked for.

    Returns
    -------
    Changes

    Raises
    ------
    AnalysisError
        If the input is not numbers, or has under eight times and no subjects to test instead.

    References
    ----------
    Scott AJ, Knott M (1974). Biometrics 30(3), 507–512, for binary segmentation. Siegmund D (1988).
    International Statistical Review 56(1), 31–48, for the interval of a step.

    Examples
    --------
    >>> found = changes([3, 1, 2, 1, 3, 2, 2, 1, 8, 9, 7, 9, 8, 7, 9, 8], range(2001, 2017))
    >>> found.form, found.steps["time"].tolist()
    ('steps', [2008.0])
    """
    numbers = as_floats(values)
    size = len(numbers)
    given = np.arange(size) if times is None else time_array(times)
    design = Design(
        None if weights is None else "weights",
        None if weights is None else checked_amounts(numbers, weights, "weights"),
        None if subjects is None else subject_numbers(subjects, size),
        as_times(given, size),
    )
    kind = given.dtype.kind
    if periods is None:
        periods = (DAY, WEEK, YEAR) if kind in "Mm" else ()
    elif not all(0 < period < np.inf for period in periods):
        raise AnalysisError("The period of a cycle must be a number above 0.")
    found = changes_of(levels_of(numbers, design), periods)
    zone = _zone_of(times) if kind == "M" else None
    apparent = found.apparent and replace(found.apparent, time_kind=kind, time_zone=zone)
    return replace(found, apparent=apparent, time_kind=kind, time_zone=zone)


def _zone_of(dates: ArrayLike | None) -> tzinfo | None:
    """The time zone of the first date that has one. Only dates that are objects can."""
    given = np.asarray(dates)
    objects = given if given.dtype.kind == "O" else ()
    return next(filter(None, (getattr(each, "tzinfo", None) for each in objects)), None)


def changes_of(levels: Levels, periods: Sequence[float] = ()) -> Changes:
    """As `changes`, for rows that are already reduced to their levels."""
    among_subjects = _trend_among_subjects(levels)
    if (size := len(levels.times)) < FEWEST_TIMES:
        if among_subjects is None:
            raise AnalysisError(
                f"At least {FEWEST_TIMES} different times are needed to tell a change from chance, "
                f"and there {'is only 1' if size == 1 else f'are only {size}'}."
            )
        return among_subjects
    for numbers in (levels.values, levels.times):
        if (largest := np.abs(numbers).max()) and not _SAFE_SIZES[0] < largest < _SAFE_SIZES[1]:
            raise AnalysisError("These numbers are too large or too small; use another unit.")
    found = _changes_in_series(levels, periods)
    if among_subjects is None or (found.step_list and _holds_within_subjects(found)):
        return found
    if found.step_list or (size < _FEWEST_TO_SHOW_WANDERING and found.curve is None):
        return replace(among_subjects, levels=found.levels, cycles=found.cycles)
    intervals = np.array([found.slope_interval, among_subjects.slope_interval])
    reach = np.ptp(intervals, axis=1).max() / 2
    found = replace(found, slope_interval=(found.slope - reach, found.slope + reach))
    if found.curve is not None:  # subjects that all rise and fall again have no slope to test
        return found
    p = max(found.p, among_subjects.p)
    return replace(found, p=p, form="trend" if p < ALPHA else "steady")


def _interval(estimate: float, variance: Variance) -> tuple[float, float]:
    reach = t_critical(variance.degrees_of_freedom) * np.sqrt(variance.value)
    return float(estimate - reach), float(estimate + reach)


def _trend_among_subjects(levels: Levels) -> Changes | None:
    """The slope within subjects, by Student's t; None if there are too few."""
    from scipy.special import stdtr

    if levels.slope_variance is None or levels.subjects < FEWEST_SUBJECTS:
        return None
    slope, variance = levels.slope, levels.slope_variance
    t = abs(slope) / max(np.sqrt(variance.value), np.finfo(float).tiny ** 0.5)
    p = float(2 * stdtr(variance.degrees_of_freedom, -t))
    form: Form = "trend" if p < ALPHA else "steady"
    return Changes(form, p, levels, slope, _interval(slope, variance), slope > 0)


def _holds_within_subjects(found: Changes) -> bool:
    """Whether every step is clear, by the paired t-test, in the subjects seen on both its sides."""
    times = found.levels.times
    ends = [*(step.time for step in found.step_list), times[-1]]
    starts = times[[0, *times.searchsorted(ends[:-2], "right")]]
    for step, start, end in zip(found.step_list, starts, ends[1:], strict=True):
        differences = found.levels.changes_within_subjects(start, step.time, end)
        if len(differences) < 2:
            return False
        low, high = _interval(differences.mean(), Design().variance_of_mean(differences))
        if not (low > 0 if step.rises else high < 0):
            return False
    return True


def _changes_in_series(levels: Levels, periods: Sequence[float]) -> Changes:
    from scipy.stats import rankdata

    values, cycles = take_out_cycles(levels.times, levels.values, periods)
    parameters = sum(cycle.parameters for cycle in cycles)
    starts = block_starts(len(values), _MOST_BLOCKS)
    # Rounded, so that the last bits of a mean or of a cycle do not rank equal values apart.
    resolution = 1e-12 * np.abs(levels.values).max() or 1
    ranks = run_means(rankdata(np.rint(values / resolution)), starts)
    times, means = run_means(levels.times, starts), run_means(values, starts)
    p, cuts, form_is_clear, is_seen = choose_form(means, ranks, parameters)

    elapsed = times - times.mean()
    slope = float(elapsed @ (means - means.mean()) / (elapsed @ elapsed))
    about_line = means - means.mean() - slope * elapsed
    variance, freedom = long_run_variance(about_line, 2, parameters + 2)
    found = Changes(
        "steady",
        p,
        replace(levels, values=values),
        slope,
        _interval(slope, Variance(variance / (elapsed @ elapsed), freedom)),
        bool(elapsed @ ranks > 0),
        cycles=tuple(cycle.period for cycle in cycles),
        form_is_clear=form_is_clear,
    )
    if not is_seen:
        return found
    if cuts:
        rank_means = run_means(ranks, np.array([0, *cuts]))
        steps = _steps(found.levels, starts[cuts].tolist(), np.diff(rank_means) > 0, parameters)
        found = replace(found, form="steps", step_list=steps)
    else:
        found = replace(found, form="trend", curve=_bend(times, means, about_line, parameters))
    return found.with_p(p)


def _bend(
    times: Floats, means: Floats, about_line: Floats, parameters: int
) -> np.polynomial.Legendre | None:
    """A smooth curve through the series, if it fits clearly better than the line."""
    curve = polynomial_fit(times, means, min(CURVE_DEGREE, len(times) // 4))
    residuals = means - curve(times)
    gain = about_line @ about_line - residuals @ residuals
    by_line = means.var() * len(means) - about_line @ about_line
    variance = long_run_variance(residuals, 0, parameters + curve.degree() + 1).value
    return curve if gain > max(_LEAST_BEND * by_line, _CLEAR_BEND * variance) else None


def _steps(levels: Levels, cuts: list[int], rises: np.ndarray, parameters: int) -> tuple[Step, ...]:
    """The steps near these cuts, each placed exactly and measured."""
    times, values = levels.times, levels.values
    bounds, places = [0, *cuts, len(values)], []
    for index in range(1, len(bounds) - 1):
        start, cut, stop = bounds[index - 1 : index + 2]
        best, first, last = (start + at for at in _place(values[start:stop], cut - start))
        bounds[index] = best
        places.append(times[[best - 1, first - 1, last - 1]].tolist())
    residuals = values - stretch_means(values, bounds[1:-1])
    variance, freedom = long_run_variance(residuals, 4 * len(cuts), parameters + len(cuts) + 1)
    # Stretches may differ in spread, but are taken to be alike in autocorrelation.
    inflation = variance / (residuals.var() or 1)
    stretches = [values[start:stop] for start, stop in pairwise(bounds)]
    steps = []
    for (time, low, high), pair, up in zip(places, pairwise(stretches), rises, strict=True):
        before, after = (float(each.mean()) for each in pair)
        of_size = Variance(inflation * sum(each.var() / len(each) for each in pair), freedom)
        steps.append(
            Step(time, low, high, before, after, _interval(after - before, of_size), bool(up))
        )
    return tuple(steps)


def _place(values: Floats, near: int) -> tuple[int, int, int]:
    """The best cut of two stretches that meet `near` an index, and the ends of its interval.

    Ranks would misplace a large step, as they shrink the gap to that between neighbours.
    """
    ends = [
        np.quantile(side[:: len(side) // _MOST_BLOCKS + 1], [_CLIPPED_SHARE, 1 - _CLIPPED_SHARE])
        for side in (values[:near], values[near:])
    ]
    if np.ptp(ends) > 0:
        values = values.clip(np.min(ends), np.max(ends))
    gains = cut_gains(values, 1)
    best = 1 + int(gains.argmax())
    variance = long_run_variance(values - stretch_means(values, [best]), 4, 2).value
    likely = 1 + np.flatnonzero(gains >= gains.max() - _PLACE_CUTOFF * variance)
    return best, int(likely[0]), int(likely[-1])
