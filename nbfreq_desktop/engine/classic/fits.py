"""Which family of distributions suits the data, and whether any does."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.classic.cells import Cells, cells_of, coarse_cells
from nbfreq_desktop.engine.classic.families import FAMILIES, Family
from nbfreq_desktop.engine.classic.likelihood import intervals, log_likelihoods, maximise_likelihood
from nbfreq_desktop.engine.classic.mixture_fits import mixture_searches, most_parts
from nbfreq_desktop.engine.classic.starts import starts_for
from nbfreq_desktop.engine.common import AnalysisError, Floats, Progress, lazy, report
from nbfreq_desktop.engine.sample.sample import Sample

Verdict = Literal["fits", "close", "misses"]
#: The 1% points of √n times Kolmogorov's distance, with no, one and two fitted parameters
#: (Stephens 1974).
_KOLMOGOROV_CRITICAL = (1.628, 1.308, 1.035)
#: With very many rows every family fails a test; a distance up to this still serves in practice.
CLOSE_ENOUGH = 0.02
#: With fewer rows for each part, BIC is no guard against a mixture that fits by luck.
_ROWS_PER_PART = 15
#: Mixtures of up to this many parts are always listed, and a larger one only if it is the best.
_LISTED_PARTS = 3


@dataclass(frozen=True, eq=False)
class Fit:
    """The maximum-likelihood fit of one family of distributions.

    Attributes
    ----------
    family : str
        The family's name.
    parameters : dict of str to float
        The estimates, named as in textbooks.
    aic, bic : float or None
        The information criteria.
    behind : float or None
        How far the BIC lies above that of the best family.
    distance : float or None
        Kolmogorov's distance: the largest difference between the empirical and the fitted CDF.
    verdict : {"fits", "close", "misses"} or None
        Whether that distance is within chance at the 1% level, beyond chance but small, or neither.
    rounded : bool
        Whether values were taken to stand for their rounding intervals.
    parts : int
        The number of components, which is above 1 for a mixture.
    failure : str or None
        Why there is no fit. The numbers above are then None.
    """

    family: str
    parameters: dict[str, float] = field(default_factory=dict)
    aic: float | None = None
    bic: float | None = None
    behind: float | None = None
    distance: float | None = None
    verdict: Verdict | None = None
    rounded: bool = False
    parts: int = 1
    failure: str | None = None
    _found: tuple[Family, Floats, Cells] | None = field(default=None, repr=False)

    @property
    def _model(self) -> tuple[Family, Floats, Cells]:
        if self._found is None:
            raise AnalysisError(f"The {self.family} fit failed, so choose another family.")
        return self._found

    @lazy
    def intervals(self) -> dict[str, tuple[float, float]]:
        """95% intervals by parameter; none for a bound, or where the Hessian is unusable."""
        with np.errstate(all="ignore"):
            return intervals(*self._found) if self._found else {}

    @np.errstate(all="ignore")
    def pdf(self, x: ArrayLike) -> Floats:
        family, point, _ = self._model
        return np.exp(family.log_pdf(point, np.asarray(x, dtype=np.float64)))

    @np.errstate(all="ignore")
    def qq(self) -> tuple[Floats, Floats]:
        """The Q–Q plot: what the fit expects, and what was observed. Equal values are one point."""
        family, point, cells = self._model
        shares = (cells.cumulative[:-1] + cells.cumulative[1:]) / 2
        return family.quantiles(point, shares), cells.values


def judge(family: Family, point: Floats, cells: Cells) -> tuple[float, Verdict]:
    """The least Kolmogorov distance, wherever in their cells the rows lie, and its verdict."""
    before, through = cells.cumulative[:-1], cells.cumulative[1:]
    # Heaped values share a cell, and are passed together.
    before = before[cells.low.searchsorted(cells.low)]
    through = through[cells.high.searchsorted(cells.high, "right") - 1]
    gaps = np.maximum(
        family.cdf(point, cells.low) - before, through - family.cdf(point, cells.high)
    )
    distance = float(max(gaps.max(), 0))
    fitted_parameters = int((family.units(point) > 0).sum())
    critical = _KOLMOGOROV_CRITICAL[min(fitted_parameters, 2)] / np.sqrt(cells.size)
    # Where only a share of the rows could be measured, chance makes gaps at most so much larger.
    measured = cells.rows / cells.size / np.diff(cells.cumulative)
    # Without a sample size, no distance can be put down to chance.
    if (gaps * measured).max() <= (critical if cells.has_sample_size else 0):
        return distance, "fits"
    return distance, "close" if distance <= CLOSE_ENOUGH else "misses"


def _fit(family: Family, cells: Cells) -> Fit:
    if len(cells.values) == 1:
        return Fit(family.name, failure="All the values are equal.")
    found = maximise_likelihood(family, starts_for(family, cells), cells)
    if found is None:
        return Fit(family.name, failure="The fit did not settle on usable parameters.")
    return _fit_at(family, *found, cells)


def _fit_at(family: Family, point: Floats, likelihood: float, cells: Cells) -> Fit:
    parameters, (distance, verdict) = family.parameters(point), judge(family, point, cells)
    # The shares of a mixture add up to 1, so one of them is not free.
    free = len(parameters) - (family.parts > 1)
    return Fit(
        family.name,
        parameters,
        aic=2 * free - 2 * likelihood,
        bic=float(np.log(cells.size)) * free - 2 * likelihood,
        distance=distance,
        verdict=verdict,
        rounded=cells.rounded,
        parts=family.parts,
        _found=(family, point, cells),
    )


def _mixture_fits(sample: Sample, cells: Cells, overdispersion: float) -> list[Fit]:
    """Mixtures as found in coarse cells, and judged on the same `cells` as the other families."""
    if most_parts(cells) < 2:
        return []
    coarse, fits = coarse_cells(sample, overdispersion), []
    most = max(min(most_parts(coarse), int(cells.size / _ROWS_PER_PART)), 1)
    for search in mixture_searches(coarse):
        found = search.fits(most, _LISTED_PARTS)
        for mixture in found:
            if mixture.count <= _LISTED_PARTS or mixture is min(found, key=search.bic):
                family, point = search.as_family(mixture)
                likelihood = float(log_likelihoods(family, point[None], cells)[0])
                if family.suits(cells) and np.isfinite(likelihood):
                    fits.append(_fit_at(family, point, likelihood, cells))
    return fits


@np.errstate(all="ignore")
def fit_families(
    sample: Sample, progress: Progress | None = None, overdispersion: float = 1.0
) -> tuple[Fit, ...]:
    """Fit each family that suits the range of the data; best first, failures last.

    They are ranked by BIC, since AIC often prefers a mixture for data of one family. The sample
    size is divided by `overdispersion`, which allows for duplicated rows and heaping, or by the
    design effect if that is larger.
    """
    if sample.period is not None:
        raise AnalysisError("These families describe values on a line, and these values go round.")
    cells = cells_of(sample, overdispersion)
    families = [each for each in FAMILIES if each.suits(cells)]
    fits = []
    for done, family in enumerate(families):
        report(progress, done / len(families))
        fits.append(_fit(family, cells))
    fits += _mixture_fits(sample, cells, overdispersion)
    report(progress, 1.0)
    scores = np.array([np.inf if fit.bic is None else fit.bic for fit in fits])
    return tuple(
        replace(
            fits[each], behind=None if fits[each].failure else float(scores[each] - min(scores))
        )
        for each in scores.argsort(kind="stable")
    )
