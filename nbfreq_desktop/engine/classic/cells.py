"""The data as intervals: each distinct value stands for all that would be rounded to it."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints, lazy
from nbfreq_desktop.engine.sample.sample import Sample

_ALL_ROWS_UP_TO = 1000
#: Enough that pooling the rows between them changes no parameter by a tenth of its interval.
_RANKS, _TAIL_RANKS = 300, 20
#: Amounts by class have no sample size, yet a family must pay something for each parameter.
_NOMINAL_ROWS = 100.0


@dataclass(frozen=True, eq=False)
class Cells:
    """`rows` of the data lie from `low` to `high`, which for an exact value are both that value.

    `values` ascend. Weights are scaled so that `rows` add up to the effective sample size.
    """

    values: Floats
    low: Floats
    high: Floats
    rows: Floats
    rounded: bool
    #: False for amounts, whose size is nominal and gives no interval or test.
    counted: bool

    @lazy
    def size(self) -> float:
        return float(self.rows.sum())

    @lazy
    def shares(self) -> Floats:
        """The share of the rows in each cell and those before it."""
        return self.rows.cumsum() / self.size

    def at_shares(self, shares: Floats) -> Ints:
        """The cells that hold these quantiles."""
        return self.shares.searchsorted(shares).clip(max=len(self.rows) - 1)


def cells_of(sample: Sample, scatter: float = 1.0) -> Cells:
    """Each distinct value; or of many rows, those at some hundreds of ranks and the runs between.

    Zeros are left out on the ratio scale. `scatter` rows count as one.
    """
    line = sample.plain
    if sample.log10 and sample.min == 0 < sample.max:
        line = line.between(np.nextafter(0, 1), np.inf)
    marks = line.x
    if line.rows > _ALL_ROWS_UP_TO:
        tail = np.geomspace(1, line.total / _RANKS, _TAIL_RANKS)
        marks = np.append(line.sketch(_RANKS), line.at_rank([tail - 1, line.total - tail]))
    cuts = np.union1d(line.x.searchsorted(marks), line.x.searchsorted(marks, "right"))
    below = line.amount_below(cuts)
    first, last = line.x[cuts[:-1]], line.x[cuts[1:] - 1]
    low, high = sample.rounding.cells(first)[0], sample.rounding.cells(last)[1]
    size = (sample.effective_n or _NOMINAL_ROWS) / scatter
    return Cells(
        line.at_rank((below[:-1] + below[1:]) // 2),
        low,
        high,
        np.diff(below) * (size / sample.plain.total),
        rounded=bool((low < first).any()),
        counted=sample.effective_n is not None,
    )
