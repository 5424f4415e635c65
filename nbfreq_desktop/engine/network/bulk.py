"""What `automatic` learns before it sweeps: the rows that matter most, and the least ζ for them."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.network.links import SLACK
from nbfreq_desktop.engine.peaks.finding import peaks_of
from nbfreq_desktop.engine.sample.rounding import STEP_TOLERANCE, Rounding
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.sorted_values import SortedValues, robust_spread

#: Below this many spreads times n^(−1/7), the rate that suits a mode, the curve is mostly noise.
_FLOOR, _FLOOR_POWER = 1.0, -1 / 7


@dataclass(frozen=True, eq=False)
class Bulk:
    """The rows of the largest peak, among which `automatic` chooses ζ, and the least ζ for them.

    `stepped` says that the floor is the step of coarsely rounded values.
    """

    line: SortedValues
    spread: float
    floor: float
    stepped: bool


def usable(scale: float) -> float:
    """The nearest scale that leaves room to compute a grid of ζ in floating point."""
    return float(min(max(scale, 1e-300), 1e305))


def spread_of(sample: Sample, line: SortedValues) -> float:
    """The robust spread of some of the sample's rows. A spike has no width, and is left out."""
    points = sample.counter.without_spikes(line.sketch())
    return robust_spread(points) if len(points) > 1 else 0.0


@np.errstate(all="ignore")
def bulk_of(sample: Sample) -> Bulk:
    line, rounding, peaks = sample.scaled, sample.rounding, peaks_of(sample).found
    clear = [line.between(peak.low, peak.high) for peak in peaks if peak.clear]
    if len(clear) > 1:
        wide = [part for part in clear if len(part.x) and spread_of(sample, part)]
        line = max(wide, key=lambda part: part.total, default=line)
    distinct = sample.counter.to_position(rounding.value_counts.values)
    distinct = distinct[1:] if sample.log10 and sample.min == 0 else distinct
    spread = usable(spread_of(sample, line) or np.ptp(distinct) or abs(distinct[0]) or 1.0)
    floor = (
        _FLOOR
        * spread
        * (sample.counter.evidence * line.total / sample.scaled.total) ** _FLOOR_POWER
    )
    low, high = sample.counter.cells(line.at_rank([line.total // 2]))
    step = usable(_widest_step(rounding, float(high[0] - low[0]), sample.log10))
    stepped = bool(high > low) and (rounding.discrete or floor <= step)
    return Bulk(line, spread, step if stepped else floor, stepped)


def _widest_step(rounding: Rounding, cell: float, log10: bool) -> float:
    """The least ζ that links every value to the one a step away."""
    if rounding.step is None or log10:
        return cell
    values, slack = rounding.value_counts.values, STEP_TOLERANCE * cell
    ahead = values.take(values.searchsorted(values + cell + slack) - 1) - values
    steps = ahead[ahead > cell - slack]
    if not len(steps):
        return cell
    widest, plain = float(steps.max()), float(f"{steps.max():.6g}")
    # Values that differ by floating-point error alone need it added; written decimals do not.
    if rounding.value_counts.blurred:
        return widest + 2 * rounding.value_counts.noise
    return plain if abs(plain - widest) <= SLACK * np.abs(values).max() else widest
