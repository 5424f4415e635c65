"""Mixtures of normals and of lognormals, as points of a `Family`."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.classic.cells import Cells
from nbfreq_desktop.engine.classic.families import LOGNORMAL, NORMAL, Family
from nbfreq_desktop.engine.common import Floats, lazy
from nbfreq_desktop.engine.mixtures.normals import Mixture, fit_mixtures, with_own_sds

MOST_PARTS = 10


@dataclass(frozen=True, eq=False)
class MixtureSearch:
    """The mixtures of one family that suit some coarse cells.

    The cells' rows are multiplied by their design effect. Dependent rows are weak evidence for how
    many parts there are, but all of them show where the parts lie.
    """

    part: Family
    cells: Cells

    @lazy
    @np.errstate(divide="ignore")
    def _on_axis(self) -> tuple[Floats, Floats, Floats]:
        low, high, rows = self.cells.with_open_cells
        if self.part is LOGNORMAL:
            low, high = np.log(low.clip(0)), np.log(high)
        return low, high, rows * self.cells.design_effect

    def fits(self, most: int, least: int, common_sd: bool = False) -> list[Mixture]:
        """Those of two or more parts; see `fit_mixtures`."""
        return fit_mixtures(*self._on_axis, most, least, common_sd)[1:]

    def bic(self, mixture: Mixture) -> float:
        """The BIC of a mixture at the cells' own size, on the same footing as a single family's."""
        cells = self.cells
        likelihood = mixture.log_likelihood / cells.design_effect
        likelihood -= float(np.log(cells.high - cells.low) @ cells.rows)
        return float(mixture.parameter_count * np.log(cells.size) - 2 * likelihood)

    def as_family(self, mixture: Mixture) -> tuple[Family, Floats]:
        """The family and its point, in which each part has its own SD."""
        if mixture.common_sd:
            mixture = with_own_sds(mixture, *self._on_axis)
        odds = mixture.shares[1:] / mixture.shares[0]
        point = np.concatenate((mixture.means, np.log(mixture.sds), np.log(odds)))
        return self.part.mixture(mixture.count), point


def mixture_searches(cells: Cells) -> list[MixtureSearch]:
    """A search for each family that suits the range of the data."""
    return [MixtureSearch(part, cells) for part in (NORMAL, LOGNORMAL) if part.suits(cells)]


def most_parts(cells: Cells) -> int:
    """How many parts the cells can tell apart. With a parameter for each, anything would fit."""
    return min(MOST_PARTS, (len(cells.values) - 2) // 3)
