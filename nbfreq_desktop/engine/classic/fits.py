"""Which family of distributions suits the data, and whether any does."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.classic.cells import Cells, cells_of
from nbfreq_desktop.engine.classic.families import FAMILIES, Family
from nbfreq_desktop.engine.classic.likelihood import intervals, maximise_likelihood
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
        return family.quantiles(point, cells.shares - cells.rows / cells.size / 2), cells.values


def _kolmogorov_distance(family: Family, point: Floats, cells: Cells) -> float:
    """The least Kolmogorov distance that is possible, wherever in their cells the rows lie."""
    gaps = []
    for side, edges in ((1, cells.low), (-1, cells.high)):
        # Compare the CDFs at the low edges, and the survival functions at the high ones.
        order = np.argsort(side * edges, kind="stable")
        passed = (cells.rows[order].cumsum() - cells.rows[order]) / cells.size
        expected = family.cdf(point, edges[order])
        gaps.append(((expected if side > 0 else 1 - expected) - passed).max())
    return float(max(*gaps, 0))


def _verdict(distance: float, critical: float) -> Verdict:
    if distance <= critical:
        return "fits"
    return "close" if distance <= CLOSE_ENOUGH else "misses"


def _fit(family: Family, cells: Cells) -> Fit:
    if len(cells.values) == 1:
        return Fit(family.name, failure="All the values are equal.")
    found = maximise_likelihood(family, starts_for(family, cells), cells)
    if found is None:
        return Fit(family.name, failure="The fit did not settle on usable parameters.")
    point, likelihood = found
    parameters, distance = family.parameters(point), _kolmogorov_distance(family, point, cells)
    # The shares of a mixture add up to 1, so one of them is not free.
    free = len(parameters) - (family.parts > 1)
    fitted_parameters = int((family.units(point) > 0).sum())
    critical = _KOLMOGOROV_CRITICAL[min(fitted_parameters, 2)] / np.sqrt(cells.size)
    if not cells.has_sample_size:
        # Without a sample size, no distance can be put down to chance.
        critical = 0.0
    return Fit(
        family.name,
        parameters,
        aic=2 * free - 2 * likelihood,
        bic=float(np.log(cells.size)) * free - 2 * likelihood,
        distance=distance,
        verdict=_verdict(distance, critical),
        rounded=cells.rounded,
        parts=family.parts,
        _found=(family, point, cells),
    )


def _is_identifiable(family: Family, cells: Cells) -> bool:
    """Whether the data have enough rows and distinct values to judge this family by.

    A mixture with as many parameters as there are distinct values would fit anything.
    """
    return family.parts == 1 or (
        len(cells.values) > 3 * family.parts + 1 and cells.size >= _ROWS_PER_PART * family.parts
    )


@np.errstate(all="ignore")
def fit_families(
    sample: Sample, progress: Progress | None = None, overdispersion: float = 1.0
) -> tuple[Fit, ...]:
    """Fit each family that suits the range of the data; best first, failures last.

    They are ranked by BIC, since AIC often prefers a mixture for data of one family. The sample
    size is divided by `overdispersion`, which allows for duplicated rows and heaping.
    """
    if sample.period is not None:
        raise AnalysisError("These families describe values on a line, and these values go round.")
    cells = cells_of(sample, overdispersion)
    families = [each for each in FAMILIES if each.suits(cells) and _is_identifiable(each, cells)]
    fits = []
    for done, family in enumerate(families):
        report(progress, done / len(families))
        fits.append(_fit(family, cells))
    report(progress, 1.0)
    scores = np.array([np.inf if fit.bic is None else fit.bic for fit in fits])
    return tuple(
        replace(
            fits[each], behind=None if fits[each].failure else float(scores[each] - min(scores))
        )
        for each in scores.argsort(kind="stable")
    )
