"""The scale on which values are compared: plain, by ratio, or round."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: Where zeros sit on the ratio scale: out of reach of every logarithm.
ZERO = -1e9
_RATIO_QUANTILE, _RATIO_SPAN = 0.95, 10


class Scale:
    """The plain scale, and the way between the data's units and positions on a `SortedValues`."""

    def to_position(self, values: ArrayLike) -> Floats:
        return np.asarray(values, np.float64)

    def to_data(self, positions: ArrayLike) -> Floats:
        return np.asarray(positions, np.float64)


class Ratio(Scale):
    """Positions are logarithms to base 10. A negative value has none."""

    @np.errstate(divide="ignore", invalid="ignore")
    def to_position(self, values: ArrayLike) -> Floats:
        return np.maximum(np.log10(np.asarray(values, np.float64)), ZERO)

    @np.errstate(over="ignore", under="ignore")
    def to_data(self, positions: ArrayLike) -> Floats:
        return 10 ** np.asarray(positions, np.float64)


@dataclass(frozen=True)
class Circular(Scale):
    """Values lie in one turn from `origin`, and positions in one turn from `start`.

    `ends_high` says that the data call the end of the turn by its higher name, as months do.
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
    """The turn that the data are written in: 0 to 360, 1 to 12, or −180 to 180."""
    finite = values[np.isfinite(values)]
    centred = bool((finite < 0).any() and (np.abs(finite) <= period / 2).all())
    origin = -period / 2 if centred else 0.0
    return Circular(
        period, origin, bool((finite == origin + period).any() > (finite == origin).any())
    )


def widest_gap(line: SortedValues) -> int:
    """The entry that follows the widest gap round the circle."""
    assert line.period is not None
    return int(np.diff(line.x, prepend=line.x[-1] - line.period).argmax())


def spans_powers_of_ten(line: SortedValues) -> bool:
    """Whether no one ζ could serve both the middle of the values and their upper tail."""
    zeros = int(line.amount_below(line.x.searchsorted(0, "right")))
    if line.x[0] < 0 or zeros == line.total:
        return False
    # A row's own value, not an interpolated one, so that one gross error cannot decide it.
    middle, high = line.at_rank(zeros + np.array([0.5, _RATIO_QUANTILE]) * (line.total - zeros - 1))
    return bool(high / _RATIO_SPAN > middle)


def check_ratio(line: SortedValues) -> None:
    if line.period is not None:
        raise AnalysisError("Values that go round have no ratio scale; use the plain one.")
    if line.x[0] < 0:
        raise AnalysisError(
            f"The ratio scale needs values of zero or more, and the lowest here is {line.x[0]:g}; "
            "use the plain scale, or filter out the negative values."
        )
