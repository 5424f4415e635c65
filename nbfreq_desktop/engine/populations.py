"""The populations in a sample: a mixture of normals or lognormals, with cut-offs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.classic.cells import Cells, coarse_cells, excess_overdispersion
from nbfreq_desktop.engine.classic.families import FAMILIES, LOGNORMAL, NORMAL, Family
from nbfreq_desktop.engine.classic.fits import Verdict, judge
from nbfreq_desktop.engine.classic.likelihood import influences, maximise_likelihood
from nbfreq_desktop.engine.classic.mixture_fits import MOST_PARTS, mixture_searches, most_parts
from nbfreq_desktop.engine.classic.moments import moments
from nbfreq_desktop.engine.classic.percentiles import percentiles
from nbfreq_desktop.engine.classic.starts import starts_for
from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints, Progress, lazy, report
from nbfreq_desktop.engine.intervals import t_critical
from nbfreq_desktop.engine.sample.design import Variance
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.sorted_values import CHUNK

if TYPE_CHECKING:
    import pandas as pd

#: A difference in BIC that is strong evidence (Kass and Raftery 1995). We ask it of each population
#: beyond the clear peaks, and of another family than that of the scale in use.
STRONG = 6.0
TOO_FEW_VALUES = "There are too few different values for populations; read their peaks instead."
#: A part that rests on fewer rows describes those rows and no population.
_MIN_ROWS = 2.5
#: BIC is no guard against a mixture that fits by luck, unless it has this many rows to a part.
_ROWS_PER_PART = 10


@dataclass(frozen=True, eq=False)
class Populations:
    """A model of a sample as one or more populations, in ascending order of their centres.

    Peaks are seen in the data. Populations that overlap are only a model, which is no better than
    its assumption that each is normal, or lognormal.

    Attributes
    ----------
    count : int
        The number of populations.
    family : str
        What each population is: "Normal" or "Lognormal", or for a single one any family of `fits`.
    table : DataFrame
        Each population's `centre` (its median), `sd` and `share`, each with the `_low` and `_high`
        end of a 95% interval.
    cutoffs : DataFrame
        For each two neighbours, the `value` at which they are equally probable, its 95% interval
        (`low`, `high`), and the share of the rows on its wrong side (`misassigned`). NaN where one
        of the two is the more probable all the way between their centres.
    probabilities : ndarray of shape (rows, count)
        The probability that each row belongs to each population. NaN for a row that was not fitted.
    membership : ndarray of shape (rows,)
        Each row's population, from 1; 0 for a row that was not fitted.
    scores : dict of int to float
        The best BIC for each number of populations that was tried. Lower is better.
    sample : Sample
        The rows that were fitted, which the shares are of. Spikes of equal values are not in it.
    """

    sample: Sample
    scores: dict[int, float]
    _model: Family
    _point: Floats
    _cells: Cells
    _overdispersion: float

    def __repr__(self) -> str:
        return f"Populations(count={self.count}, family={self.family!r})"

    @property
    def count(self) -> int:
        return self._model.parts

    @property
    def family(self) -> str:
        return self._model.part_name

    @lazy
    @np.errstate(all="ignore")
    def verdict(self) -> Verdict:
        """Whether the model follows the data, as for a `Fit`."""
        return judge(self._model, self._point, self._cells)[1]

    @np.errstate(all="ignore")
    def densities(self, values: ArrayLike) -> Floats:
        """Each population's density times its share, of shape (count, values)."""
        return np.exp(self._model.log_pdfs(self._point, np.asarray(values, float)))

    # Estimates, on scales where their errors are near normal

    def _quantities(self, points: Floats) -> Floats:
        """The centres, log SDs, log odds and cut-offs, in that order, of each column of points."""
        model = self._model
        shares, medians, sds = model.summaries(points)
        centres = np.log(medians) if self._is_lognormal else medians
        odds = shares / (1 - shares) if self.count > 1 else shares
        cutoffs = _crossings(shares, points[: self.count], points[self.count : 2 * self.count])
        return np.concatenate((centres, np.log(sds), np.log(odds), cutoffs))

    @property
    def _is_lognormal(self) -> bool:
        return self.family == LOGNORMAL.name

    @lazy
    @np.errstate(all="ignore")
    def _errors(self) -> list[Variance]:
        """The variance of each of the estimates that `_quantities` lists."""
        cells, design = self._cells, self.sample.design
        by_cell = influences(self._model, self._point, cells, self._quantities)
        if not cells.has_sample_size:
            return [Variance(np.nan, np.nan)] * len(by_cell)
        if design.weighting != "weights" and design.subjects is None and design.times is None:
            variances = by_cell**2 @ cells.with_open_cells[2] / cells.size**2
            return [Variance(each, max(cells.size - len(self._point), 1)) for each in variances]
        used = np.isfinite(self.sample.recorded)
        design, places = design.take(used), cells.places(self.sample)[used]
        found = (design.variance_of_mean(scores[places]) for scores in by_cell)
        excess = excess_overdispersion(self.sample, self._overdispersion)
        return [Variance(value * excess, freedom) for value, freedom in found]

    @lazy
    @np.errstate(all="ignore")
    def _estimates(self) -> list[Floats]:
        """Centres, SDs, shares and cut-offs, each as rows of estimates, low ends and high ends."""
        from scipy.special import expit

        variances, freedom = np.array(self._errors).T
        reach = t_critical(freedom) * np.sqrt(variances)
        found = self._quantities(self._point[:, None])[:, 0]
        ends = np.array([found, found - reach, found + reach])
        centres, sds, odds, cutoffs = np.split(ends, self.count * np.arange(1, 4), axis=1)
        if self._is_lognormal:
            centres, cutoffs = np.exp(centres), np.exp(cutoffs)
        between = (centres[0, :-1] < cutoffs[0]) & (cutoffs[0] < centres[0, 1:])
        if self.count > 1:
            return [centres, np.exp(sds), expit(odds), np.where(between, cutoffs, np.nan)]
        # One population is all the rows, so it needs the model only for what lies beyond a limit.
        median, sd = np.array(percentiles(self.sample, [50])).T, moments(self.sample).sd
        centres = median if np.isfinite(median[0]).all() else centres
        return [centres, np.exp(sds) if sd is None else np.array([sd]).T, np.ones((3, 1)), cutoffs]

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(
            {
                name + end: values
                for name, found in zip(("centre", "sd", "share"), self._estimates, strict=False)
                for end, values in zip(("", "_low", "_high"), found, strict=True)
            }
        )

    @property
    def cutoffs(self) -> "pd.DataFrame":
        import pandas as pd

        (values, low, high), shares = self._estimates[3], self._estimates[2][0]
        below = self._model.cdfs(self._point, values)
        belongs_below = np.arange(self.count)[:, None] <= np.arange(len(values))
        wrong = np.where(belongs_below, shares[:, None] - below, below).sum(axis=0)
        return pd.DataFrame({"value": values, "low": low, "high": high, "misassigned": wrong})

    # The rows

    @lazy
    @np.errstate(all="ignore")
    def probabilities(self) -> Floats:
        model, point, sample = self._model, self._point, self.sample
        values = sample.recorded
        if self.count == 1:
            return np.where(np.isfinite(values), 1.0, np.nan)[:, None]
        if self._is_lognormal:
            # A rounded zero stands for a value inside its cell.
            values = np.where(values <= 0, self._cells.high[0] / 2, values)
        logs = np.empty((self.count, len(values)))
        for start in range(0, len(values), CHUNK):
            logs[:, start : start + CHUNK] = model.log_pdfs(point, values[start : start + CHUNK])
        for rows, is_above in ((sample.design.below, False), (sample.design.above, True)):
            if rows is not None:
                logs[:, rows] = model.log_tails(point, values[rows], is_above)
        # In place, since this is the largest array that an analysis makes.
        logs -= logs.max(axis=0)
        heights = np.exp(logs, out=logs)
        heights /= heights.sum(axis=0)
        return heights.T

    @lazy
    def membership(self) -> Ints:
        """By the cut-offs if there are all of them; else, and beyond a limit, the most probable."""
        sample, cutoffs = self.sample, self._estimates[3][0]
        if sample.censored or np.isnan(cutoffs).any():
            places = self.probabilities.argmax(axis=1)
        else:
            places = np.zeros(sample.size, np.intp)
        if not np.isnan(cutoffs).any():
            measured = np.isfinite(sample.values)
            places[measured] = cutoffs.searchsorted(sample.values[measured])
        return np.where(np.isfinite(sample.recorded), places + 1, 0)


def _crossings(shares: Floats, means: Floats, log_sds: Floats) -> Floats:
    """Where each normal curve gives way to the next, by a quadratic; NaN if it never does."""
    heights, sds = np.log(shares) - log_sds, np.exp(log_sds)
    # In units of the upper curve's SD, from the lower one's mean.
    gap, ratio = np.diff(means, axis=0) / sds[1:], sds[1:] / sds[:-1]
    constant = gap**2 - 2 * np.diff(heights, axis=0)
    return means[:-1] + sds[1:] * constant / (gap + np.sqrt(gap**2 - (1 - ratio**2) * constant))


class _Candidate(NamedTuple):
    bic: float
    parts: int
    #: Whether it is normal on the scale that the sample is analysed on.
    is_usual: bool
    model: Callable[[], tuple[Family, Floats]]


def _single(family: Family, cells: Cells, usual: Family) -> list[_Candidate]:
    found = maximise_likelihood(family, starts_for(family, cells), cells)
    if found is None:
        return []
    point, likelihood = found
    bic = len(family.parameters(point)) * np.log(cells.size) - 2 * likelihood
    return [_Candidate(float(bic), 1, family is usual, lambda: (family, point))]


def _mixtures(cells: Cells, usual: Family, least: int, count: int | None) -> list[_Candidate]:
    """Mixtures with their own SDs and with one SD, which shows close populations in fewer rows."""
    rows = cells.size * cells.design_effect
    most = count or min(most_parts(cells), int(rows / _ROWS_PER_PART))
    return [
        _Candidate(
            search.bic(each), each.count, search.part is usual, partial(search.as_family, each)
        )
        for search in mixture_searches(cells)
        for common_sd in (False, True)
        for each in search.fits(max(most, 1), count or least, common_sd)
        if each.count == count or each.shares.min() * rows >= _MIN_ROWS
    ]


def _checked_count(count: object, cells: Cells) -> int:
    if not isinstance(count, int | np.integer) or not 1 <= count <= MOST_PARTS:
        raise AnalysisError(
            f"The number of populations must be a whole one from 1 to {MOST_PARTS}."
        )
    if count > max(most_parts(cells), 1):
        raise AnalysisError(
            f"There are too few different values to tell {count} populations apart."
        )
    return int(count)


def can_have_populations(sample: Sample) -> bool:
    """Whether the values are more than a few levels, as ratings and small counts are not."""
    return not sample.rounding.discrete and len(sample.rounding.value_counts.values) > 2


@np.errstate(all="ignore")
def find_populations(
    sample: Sample,
    count: int | None = None,
    least: int = 1,
    overdispersion: float = 1.0,
    progress: Progress | None = None,
) -> Populations:
    """Fit `count` populations, or `least` and as many more as BIC gives strong evidence for.

    Every single family competes with the mixtures, so that one skewed population is not split.
    The counts are divided by `overdispersion`, which allows for duplicated rows and heaping, or by
    the design effect if that is larger.
    """
    if sample.period is not None:
        raise AnalysisError(
            "Populations are fitted to values on a line, and these values go round."
        )
    if not can_have_populations(sample):
        raise AnalysisError(TOO_FEW_VALUES)
    cells = coarse_cells(sample, overdispersion)
    count = None if count is None else _checked_count(count, cells)
    usual = LOGNORMAL if sample.log10 else NORMAL
    candidates = _mixtures(cells, usual, least, count)
    for done, family in enumerate(FAMILIES):
        report(progress, done / len(FAMILIES))
        if family.suits(cells):
            candidates += _single(family, cells, usual)
    candidates = [each for each in candidates if np.isfinite(each.bic)]
    scores = {each.parts: each.bic for each in sorted(candidates, key=lambda each: -each.bic)}
    if not scores or (count is not None and count not in scores):
        raise AnalysisError("No model of populations could be fitted to these values.")
    if count is None:
        allowed = (parts for parts in scores if parts >= min(least, max(scores)))
        count = min(allowed, key=lambda parts: scores[parts] + STRONG * parts)
    best = min(
        (each for each in candidates if each.parts == count),
        key=lambda each: each.bic - STRONG * each.is_usual,
    )
    return Populations(sample, dict(sorted(scores.items())), *best.model(), cells, overdispersion)
