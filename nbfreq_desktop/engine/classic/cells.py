"""The data as intervals: each distinct value stands for all that would be rounded to it."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints, lazy
from nbfreq_desktop.engine.sample.sample import Sample

#: Up to this many rows, every distinct value gets a cell of its own.
_ALL_ROWS_UP_TO = 1000
#: Beyond that, only the values at this many quantiles and ranks in each tail do. Pooling the rows
#: between them changes no parameter by a tenth of its interval.
_RANKS, _TAIL_RANKS = 300, 20
#: Amounts by class have no sample size, but BIC needs one to penalise parameters.
_NOMINAL_ROWS = 100.0


@dataclass(frozen=True, eq=False)
class Cells:
    """Interval-censored data: `rows[i]` rows lie from `low[i]` to `high[i]`, about `values[i]`.

    For an exact value, both ends are that value. `values` ascend. Weights are scaled so that `rows`
    add up to the effective sample size. `rounded` says that some cells come from rounding.
    """

    values: Floats
    low: Floats
    high: Floats
    rows: Floats
    rounded: bool
    #: False for amounts, whose size is nominal and gives no interval or test.
    has_sample_size: bool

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


def cells_of(sample: Sample, overdispersion: float = 1.0) -> Cells:
    """A cell for each distinct value; in a large sample, for some values and the runs between.

    Zeros are left out on the ratio scale. The counts are divided by `overdispersion`.
    """
    ordered = sample.plain
    if sample.log10 and sample.min == 0 < sample.max:
        ordered = ordered.between(np.nextafter(0, 1), np.inf)
    marks = ordered.x
    if ordered.rows > _ALL_ROWS_UP_TO:
        tail = np.geomspace(1, ordered.total / _RANKS, _TAIL_RANKS)
        marks = np.append(ordered.sketch(_RANKS), ordered.at_rank([tail - 1, ordered.total - tail]))
    cuts = np.union1d(ordered.x.searchsorted(marks), ordered.x.searchsorted(marks, "right"))
    below = ordered.amount_below(cuts)
    first, last = ordered.x[cuts[:-1]], ordered.x[cuts[1:] - 1]
    low, high = sample.rounding.cells(first)[0], sample.rounding.cells(last)[1]
    size = (sample.effective_n or _NOMINAL_ROWS) / overdispersion
    return Cells(
        ordered.at_rank((below[:-1] + below[1:]) // 2),
        low,
        high,
        np.diff(below) * (size / sample.plain.total),
        rounded=bool((low < first).any()),
        has_sample_size=sample.effective_n is not None,
    )
