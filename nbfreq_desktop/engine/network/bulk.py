"""The rows among which the automatic preset chooses ζ, and the least ζ that suits them."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.network.links import SLACK
from nbfreq_desktop.engine.peaks.finding import peaks_of
from nbfreq_desktop.engine.sample.rounding import STEP_TOLERANCE, Rounding
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.sorted_values import SortedValues, robust_spread

#: The noise floor of ζ is this many robust spreads times n^(−1/7), the rate at which a kernel's
#: bandwidth should shrink to estimate a mode. Below it, the NB histogram is mostly noise.
_FLOOR_SPREADS, _FLOOR_POWER = 1.0, -1 / 7


@dataclass(frozen=True, eq=False)
class Bulk:
    """The rows of the largest clear peak, or all the rows if there are not several peaks.

    Attributes
    ----------
    ordered : SortedValues
        Those rows, as positions.
    spread : float
        Their robust σ.
    floor : float
        The least ζ that the automatic preset will choose.
    floor_is_step : bool
        Whether that is the step of coarsely rounded values, and not the noise floor.
    """

    ordered: SortedValues
    spread: float
    floor: float
    floor_is_step: bool


def clamp_scale(scale: float) -> float:
    """The nearest scale that leaves room to compute a grid of ζ in floating point."""
    return float(min(max(scale, 1e-300), 1e305))


def spread_of(sample: Sample, ordered: SortedValues) -> float:
    """The robust spread of some of the sample's rows. A spike has no width, and is left out."""
    points = sample.counter.without_spikes(ordered.sketch())
    return robust_spread(points) if len(points) > 1 else 0.0


@np.errstate(all="ignore")
def bulk_of(sample: Sample) -> Bulk:
    """Find the bulk of a sample, its spread, and the least ζ for it."""
    ordered, rounding, peaks = sample.scaled, sample.rounding, peaks_of(sample).found
    clear = [ordered.between(peak.low, peak.high) for peak in peaks if peak.clear]
    if len(clear) > 1:
        wide = [part for part in clear if len(part.x) and spread_of(sample, part)]
        ordered = max(wide, key=lambda part: part.total, default=ordered)
    distinct = sample.counter.to_position(rounding.value_counts.values)
    distinct = distinct[1:] if sample.log10 and sample.min == 0 else distinct
    spread = clamp_scale(spread_of(sample, ordered) or np.ptp(distinct) or abs(distinct[0]) or 1.0)
    floor = (
        _FLOOR_SPREADS
        * spread
        * (sample.counter.effective_size * ordered.total / sample.scaled.total) ** _FLOOR_POWER
    )
    low, high = sample.counter.cells(ordered.at_rank([ordered.total // 2]))
    step = clamp_scale(_widest_step(rounding, float(high[0] - low[0]), sample.log10))
    floor_is_step = bool(high > low) and (rounding.discrete or floor <= step)
    return Bulk(ordered, spread, step if floor_is_step else floor, floor_is_step)


def _widest_step(rounding: Rounding, cell: float, log10: bool) -> float:
    """The least ζ that links every value to the one a step away."""
    if rounding.step is None or log10:
        return cell
    values, slack = rounding.value_counts.values, STEP_TOLERANCE * cell
    distances = values.take(values.searchsorted(values + cell + slack) - 1) - values
    steps = distances[distances > cell - slack]
    if not len(steps):
        return cell
    widest, rounded = float(steps.max()), float(f"{steps.max():.6g}")
    # Where equal values differ by floating-point error, ζ must cover that error too.
    if rounding.value_counts.has_float_error:
        return widest + 2 * rounding.value_counts.noise
    return rounded if abs(rounded - widest) <= SLACK * np.abs(values).max() else widest
