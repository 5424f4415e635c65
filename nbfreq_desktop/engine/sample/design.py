"""What the rows of a sample are, and the variance of a mean that follows from that."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints, Mask, lazy
from nbfreq_desktop.engine.sample.autocorrelation import variance_inflation
from nbfreq_desktop.engine.sample.checks import Weighting, as_floats


class Variance(NamedTuple):
    """The variance of an estimate, and the degrees of freedom for its Student's t."""

    value: float
    degrees_of_freedom: float


@dataclass(frozen=True, eq=False)
class Design:
    """How the rows were sampled. Every variance, interval and test comes from this.

    Each array has one entry for each row of the sample, in the rows' own order. Subjects outrank
    times, which count only where the rows are of fewer than two subjects.

    Attributes
    ----------
    weighting
        What `amounts` are: counts, sampling weights, or amounts by class. None if there are none.
    amounts
        Each row's count, weight or amount.
    subjects
        The number, from 0, of the sampled unit that each row belongs to, such as an animal or a
        school. Groups that are compared number their subjects alike, so a number that stands in two
        groups makes a pair.
    times
        When each row was measured, in any unit. Only their order matters here. NaN is unknown.
    below, above
        Which rows are censored: their true value lies below, or above, the one recorded. None if
        no row is.

    References
    ----------
    Lumley T (2010). Complex Surveys: A Guide to Analysis Using R. Wiley.
    """

    weighting: Weighting | None = None
    amounts: Floats | None = None
    subjects: Ints | None = None
    times: Floats | None = None
    below: Mask | None = None
    above: Mask | None = None

    def take(self, rows: np.ndarray) -> "Design":
        """The design of some of the rows, given as indices or as a mask."""
        names = ("amounts", "subjects", "times", "below", "above")
        arrays = {name: getattr(self, name) for name in names}
        return replace(self, **{k: array[rows] for k, array in arrays.items() if array is not None})

    @property
    def weight_arguments(self) -> dict[str, Any]:
        """The keyword argument that gives a `Sample` these counts, weights or amounts, if any."""
        return {} if self.weighting is None else {self.weighting: self.amounts}

    @lazy
    def censored(self) -> Mask | None:
        """Which rows lie beyond a limit on either side; None if none does."""
        if self.below is None or self.above is None:
            return self.above if self.below is None else self.below
        return self.below | self.above

    @lazy
    def subject_count(self) -> int:
        """How many subjects have a row; 0 where the rows have no subjects."""
        return 0 if self.subjects is None else int(np.count_nonzero(np.bincount(self.subjects)))

    @property
    def is_clustered(self) -> bool:
        """Whether variances come from the differences between subjects."""
        return self.subject_count > 1

    @property
    def is_series(self) -> bool:
        """Whether variances come from the autocorrelation in time."""
        return self.times is not None and not self.is_clustered

    def variance_of_mean(self, scores: Floats, fitted_means: int = 1) -> Variance:
        """The variance of the (weighted) mean of one score for each row. NaN scores are skipped.

        Any smooth estimate has the variance of the mean of its influence values. With weights this
        is the linearised variance, and with subjects the cluster-robust one. In time it is the
        long-run variance, on half the effective rows as degrees of freedom; for `fitted_means`,
        see `variance_inflation`.
        """
        design, residuals = self._residuals(scores)
        if len(residuals) < 2:
            return Variance(np.nan, np.nan)
        total = len(residuals) if design.amounts is None else design.amounts.sum()
        independent = design._variance_if_independent(residuals)
        variance, freedom = design._variance_if_dependent(residuals, independent, fitted_means)
        return Variance(float(variance / total**2), float(freedom))

    def design_effect(self, scores: Floats) -> float:
        """How many times subjects or time inflate the variance of the scores' mean. At least 1."""
        design, residuals = self._residuals(scores)
        if len(residuals) < 2:
            return 1.0
        independent = design._variance_if_independent(residuals)
        if not independent.value > 0:
            return 1.0
        dependent = design._variance_if_dependent(residuals, independent, fitted_means=0)
        return max(1.0, float(dependent.value / independent.value))

    def totals_in_time(self, per_row: Floats) -> Floats:
        """The sum of the rows at each time, in the order of time. An unknown time comes last."""
        assert self.times is not None
        times = self.times
        if (times[1:] > times[:-1]).all():
            return per_row
        order = np.argsort(times, kind="stable")
        times = times[order]
        starts = np.flatnonzero(np.append(True, times[1:] != times[:-1]))
        return np.add.reduceat(per_row[order], starts)

    def _residuals(self, scores: Floats) -> tuple["Design", Floats]:
        """The design of the rows that have a score, and those scores less their mean."""
        design, used = self, np.isfinite(scores)
        if not used.all():
            design, scores = self.take(used), scores[used]
        if not len(scores):
            return design, scores
        return design, scores - np.average(scores, weights=design.amounts)

    def _weighted(self, residuals: Floats) -> Floats:
        return residuals if self.amounts is None else residuals * self.amounts

    def _variance_if_independent(self, residuals: Floats) -> Variance:
        """The variance of the weighted sum of the residuals, were the rows independent."""
        weighted, rows = self._weighted(residuals), len(residuals)
        if self.amounts is None:
            return Variance(_unbiased_squares(weighted, rows), rows - 1)
        total = float(self.amounts.sum())
        if self.weighting == "counts":
            return Variance(float(weighted @ residuals) * total / (total - 1), total - 1)
        kish_size = total**2 / float(self.amounts @ self.amounts)
        return Variance(_unbiased_squares(weighted, rows), kish_size - 1)

    def _variance_if_dependent(
        self, residuals: Floats, independent: Variance, fitted_means: int
    ) -> Variance:
        """The same, allowing for subjects or time."""
        if self.is_clustered:
            assert self.subjects is not None
            totals = np.bincount(self.subjects, self._weighted(residuals)).astype(float)
            return Variance(_unbiased_squares(totals, self.subject_count), self.subject_count - 1)
        if not self.is_series:
            return independent
        totals = self.totals_in_time(self._weighted(residuals))
        if len(totals) < 2:
            return independent
        inflation = variance_inflation(totals, fitted_means)
        variance = inflation * _unbiased_squares(totals, len(totals))
        return Variance(max(variance, independent.value), max(len(totals) / inflation / 2, 1))


def _unbiased_squares(totals: Floats, count: int) -> float:
    """The sum of squares of `count` totals, raised for the mean that was taken from them."""
    return float(totals @ totals) * count / (count - 1)


def subject_numbers(subjects: ArrayLike, size: int) -> Ints:
    """Any labels as numbers from 0. A row with a missing label is a subject of its own."""
    labels = _one_for_each_row(np.asarray(subjects), size, "subject")
    # Such numbers are kept as they are, so that several groups can share them.
    if labels.dtype.kind in "iu" and 0 <= labels.min(initial=0) <= labels.max(initial=0) < 1 << 24:
        return labels.astype(np.intp, copy=False)
    import pandas as pd

    numbers, distinct = pd.factorize(
        np.asarray(subjects, object) if labels.dtype.kind == "U" else labels
    )
    unknown = numbers < 0
    numbers[unknown] = len(distinct) + np.arange(np.count_nonzero(unknown))
    return numbers


def time_array(times: ArrayLike) -> np.ndarray:
    """Numbers, durations or dates. Dates may be objects, pandas' periods, or texts in ISO 8601."""
    given = np.asarray(times)
    if given.dtype.kind not in "OU" or given.ndim != 1:
        return given
    import pandas as pd

    match pd.api.types.infer_dtype(given):
        case "period":
            return pd.PeriodIndex(given).to_timestamp().to_numpy()
        case "timedelta":
            return pd.to_timedelta(given).to_numpy()
        case "integer" | "floating" | "mixed-integer-float" | "integer-na" | "decimal" | "empty":
            return given
    try:
        return pd.to_datetime(given, format="ISO8601", utc=True).tz_localize(None).to_numpy()
    except (TypeError, ValueError):
        raise AnalysisError(
            "The times must all be numbers or all dates; as text, write a date like 2024-01-31."
        ) from None


def as_times(times: ArrayLike, size: int) -> Floats:
    """Numbers as they are, and dates or durations as seconds (since 1970)."""
    given = time_array(times)
    if given.dtype.kind == "M":
        given = given - np.datetime64(0, "s")
    if given.dtype.kind == "m":
        given = given / np.timedelta64(1, "s")
    return _one_for_each_row(as_floats(given, "times"), size, "time")


def censored_rows(marks: ArrayLike | None, used: Mask, name: str) -> Mask | None:
    """The `used` rows that are marked True or 1; None if there are none."""
    if marks is None:
        return None
    given = _one_for_each_row(as_floats(marks, f"marks of “{name}”"), len(used), f"“{name}”")
    if not np.isin(given[used], (0, 1)).all():
        raise AnalysisError(f"“{name}” must be True or False for each value.")
    rows = used & (given == 1)
    return rows if rows.any() else None


def _one_for_each_row(array: np.ndarray, size: int, name: str) -> np.ndarray:
    if array.shape != (size,):
        raise AnalysisError(
            f"There must be one {name} for each value, and there are {array.size:,} for {size:,}."
        )
    return array
