"""The scale on which values are compared: plain, by ratio (logarithmic), or circular.

Throughout the engine a *value* is in the data's units, and a *position* is a value on the scale:
the value itself, its logarithm, or its place within one turn.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: The position given to zero on the ratio scale. It is finite, but too far below every real
#: logarithm to be linked to one.
ZERO_POSITION = -1e9
#: Data span powers of ten if this quantile is over this many times their median.
_RATIO_QUANTILE, _RATIO_SPAN = 0.95, 10


class Scale:
    """The plain scale, on which a position is the value itself. The other scales override it."""

    def to_position(self, values: ArrayLike) -> Floats:
        return np.asarray(values, np.float64)

    def to_data(self, positions: ArrayLike) -> Floats:
        return np.asarray(positions, np.float64)


class Ratio(Scale):
    """Positions are logarithms to base 10. A negative value has none."""

    @np.errstate(divide="ignore", invalid="ignore")
    def to_position(self, values: ArrayLike) -> Floats:
        return np.maximum(np.log10(np.asarray(values, np.float64)), ZERO_POSITION)

    @np.errstate(over="ignore", under="ignore")
    def to_data(self, positions: ArrayLike) -> Floats:
        return 10 ** np.asarray(positions, np.float64)


@dataclass(frozen=True)
class Circular(Scale):
    """The scale of bearings, times of day and other values that repeat every `period`.

    Values lie in one turn from `origin`, and positions in one turn from `start`, which follows the
    widest gap in the data. `ends_high` says that the point where the turn closes is written as the
    higher number: month 12, and not month 0.
    """

    period: float
    origin: float
    ends_high: bool
    start: float = 0.0

    @np.errstate(invalid="ignore")
    def to_position(self, values: ArrayLike) -> Floats:
        wrapped = self.to_data(values)
        return np.where(wrapped < self.start, wrapped + self.period, wrapped)

    @np.errstate(invalid="ignore")
    def to_data(self, positions: ArrayLike) -> Floats:
        turns = (np.asarray(positions, np.float64) - self.origin) / self.period
        whole = np.ceil(turns) - 1 if self.ends_high else np.floor(turns)
        return np.asarray(positions - whole * self.period)


def circular_scale(values: Floats, period: float) -> Circular:
    """The scale for the turn that the data are written in, such as 0 to 360 or −180 to 180."""
    finite = values[np.isfinite(values)]
    is_centred = bool((finite < 0).any() and (np.abs(finite) <= period / 2).all())
    origin = -period / 2 if is_centred else 0.0
    return Circular(
        period, origin, bool((finite == origin + period).any() > (finite == origin).any())
    )


def widest_gap(ordered: SortedValues) -> int:
    """The index of the entry that follows the widest gap on the circle."""
    assert ordered.period is not None
    return int(np.diff(ordered.x, prepend=ordered.x[-1] - ordered.period).argmax())


def spans_powers_of_ten(ordered: SortedValues) -> bool:
    """Whether the upper tail is so far above the median that a logarithmic scale suits better.

    Zeros are left out of the comparison. The answer is no if any value is negative.
    """
    zeros = int(ordered.amount_below(ordered.x.searchsorted(0, "right")))
    if ordered.x[0] < 0 or zeros == ordered.total:
        return False
    # A row's own value, not an interpolated one, so that one gross error cannot decide it.
    ranks = zeros + np.array([0.5, _RATIO_QUANTILE]) * (ordered.total - zeros - 1)
    middle, high = ordered.at_rank(ranks)
    return bool(high / _RATIO_SPAN > middle)


def check_ratio(ordered: SortedValues) -> None:
    """Raise an `AnalysisError` if these values cannot be put on the ratio scale."""
    if ordered.period is not None:
        raise AnalysisError("Values that go round have no ratio scale; use the plain one.")
    if (lowest := ordered.x[:1].min(initial=0)) < 0:
        raise AnalysisError(
            f"The ratio scale needs values of zero or more, and the lowest here is {lowest:g}; "
            "use the plain scale, or filter out the negative values."
        )


def shorter_way_round(gaps: Floats, period: float | None) -> Floats:
    """Differences taken the shorter way round the circle, if the values have a `period`."""
    return gaps if period is None else (gaps + period / 2) % period - period / 2
