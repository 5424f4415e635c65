"""Finding all the peaks of a sample.

The data are split at very wide gaps into *stretches*, since one spline cannot follow groups that
lie far apart. Each stretch gets its own curve and peaks. Spikes, which are single values with very
many rows, are added last.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.peaks.circle import fills_circle, fit_circle
from nbfreq_desktop.engine.peaks.curve import Curve
from nbfreq_desktop.engine.peaks.levels import fit_levels
from nbfreq_desktop.engine.peaks.reading import (
    FEW_ROWS,
    SMALL_PEAK_ROWS,
    SMALL_SHARE,
    CurvePeak,
    is_level_with,
    read_peaks,
)
from nbfreq_desktop.engine.peaks.splines import DRAWS
from nbfreq_desktop.engine.peaks.stretch import fit_stretch
from nbfreq_desktop.engine.sample.counting import DOMINANT_SHARE, CellCounter
from nbfreq_desktop.engine.sample.rounding import STEP_TOLERANCE
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: A gap separates two stretches if it is this many times the geometric mean of two ranges: that of
#: the rows beside it, and the interquartile range.
_SEPARATING_GAP = 1.8
#: The rows beside a gap take in at least this many distinct values on each side.
_VALUES_BESIDE_GAP = 4
#: If no peak is even this probable, the data are called flat.
_FLAT_BELOW = 0.25

_PeakAndCurve = tuple[CurvePeak, Curve | None]
#: The rows of a stretch, with its curve if one can be fitted.
Stretch = tuple[SortedValues, Curve | None]


@dataclass(frozen=True, eq=False)
class FittedPeaks:
    """The peaks of a sample, and the curves that they were read from.

    `found` is never empty. A spike that lies inside another peak's basin comes after that peak.
    """

    found: tuple[CurvePeak, ...]
    curves: tuple[Curve, ...]

    @property
    def overdispersion(self) -> float:
        return max((curve.overdispersion for curve in self.curves), default=1.0)


def _separating_positions(counter: CellCounter, points: Floats, span: int) -> Floats:
    """The middles of the gaps that are too wide for one curve to cross.

    `points` are evenly spaced quantiles. Over `span` of them must lie on each side of a gap.
    """
    if len(points) < 2 * span + 2:
        return np.empty(0)
    low, high = counter.cells(points)
    left, right = points[span : -span - 1], points[span + 1 : -span]
    # Tied rows have no range, so the rows beside a gap must include a few distinct values.
    distinct = np.unique(points)
    below = distinct.searchsorted(left) - _VALUES_BESIDE_GAP
    above = distinct.searchsorted(right) + _VALUES_BESIDE_GAP
    before = left - np.minimum(low[: -2 * span - 1], distinct.take(below, mode="clip"))
    after = np.maximum(high[2 * span + 1 :], distinct.take(above, mode="clip")) - right
    near_an_end = (below < 0) | (above >= len(distinct))
    local_range = np.where(near_an_end, 2 * np.maximum(before, after), (before + after) / 2)
    middle_half = points[-1 - len(points) // 4] - points[len(points) // 4]
    min_gap = _SEPARATING_GAP * np.sqrt(local_range) * np.sqrt(np.maximum(local_range, middle_half))
    cuts = (left / 2 + right / 2)[right - left > min_gap]
    if not len(cuts):
        return cuts
    further_cuts = [
        _separating_positions(counter, part, span)
        for part in np.split(points, points.searchsorted(cuts))
    ]
    return np.sort(np.concatenate((cuts, *further_cuts)))


def _spike_peak(position: float, low: float, high: float) -> CurvePeak:
    """A peak at exactly one position, with a basin from `low` to `high`."""
    ends = position, position
    return CurvePeak("spike", position, ends, 1.0, np.full(DRAWS, position), low, high, ends)


def _peak_without_width(ordered: SortedValues) -> CurvePeak:
    """A spike at the median, for rows that have no width to fit a curve to."""
    median = float(ordered.at_rank(ordered.total // 2))
    return _spike_peak(median, float(ordered.x[0]), float(ordered.x[-1]))


def _is_uniform_by_design(counter: CellCounter) -> bool:
    """Whether the values are evenly spaced or discrete, and all exactly as frequent.

    Row numbers, years and the levels of an experiment are like that, however few they are.
    """
    value_counts = counter.rounding.value_counts
    gaps = np.diff(counter.to_position(value_counts.values))
    return bool(
        np.ptp(value_counts.amounts) == 0
        and (counter.rounding.discrete or np.ptp(gaps) <= STEP_TOLERANCE * gaps[0])
    )


def _as_flat(curve: Curve, ordered: SortedValues) -> tuple[CurvePeak, Curve]:
    """The "flat" peak that stands for uniform data, and their curve made level."""
    low, high = ends = float(curve.positions[0]), float(curve.positions[-1])
    middle = float(ordered.at_rank(ordered.total // 2).clip(low, high))
    shares = np.random.default_rng(0).permutation(np.linspace(0, 1, DRAWS))
    peak = CurvePeak("flat", middle, ends, 0.0, low * (1 - shares) + high * shares, low, high, ends)
    level = np.average(
        curve.mean_heights, weights=None if curve.levels else np.gradient(curve.positions)
    )
    return peak, replace(curve, heights=np.full_like(curve.heights, level))


def _with_tails(peaks: list[CurvePeak], ordered: SortedValues) -> list[CurvePeak]:
    """Widen the basins of the first and last peak to take in the tails of their stretch."""
    peaks[0] = replace(peaks[0], low=float(ordered.x[0]))
    peaks[-1] = replace(peaks[-1], high=float(ordered.x[-1]))
    return peaks


def fit_between(counter: CellCounter, low: float, high: float, design_effect: float = 1) -> Stretch:
    """Fit one curve to the rows above `low` and up to `high`, or to all levels or a whole circle.

    The counts are divided by `design_effect`, or by their overdispersion if that is larger.
    """
    ordered = counter.ordered
    if fills_circle(ordered):
        return ordered, fit_circle(counter, design_effect)
    if counter.rounding.discrete:
        return ordered, fit_levels(counter, design_effect)
    part = ordered.between(np.nextafter(low, np.inf), high)
    points = counter.without_spikes(part.sketch())
    return part, fit_stretch(counter, part, points, design_effect) if len(points) > 1 else None


def _fit_stretches(counter: CellCounter) -> list[Stretch]:
    """Cut the rows at each very wide gap, and fit the parts that have enough rows for a peak."""
    ordered = counter.ordered
    if fills_circle(ordered) or counter.rounding.discrete:
        return [fit_between(counter, -np.inf, np.inf)]
    points = counter.without_spikes(ordered.sketch())
    min_share = min(SMALL_SHARE, SMALL_PEAK_ROWS / counter.effective_size)
    min_points = min_share * len(ordered.sketch())
    cuts = _separating_positions(counter, points, max(_VALUES_BESIDE_GAP, int(min_points) - 1))
    return [
        fit_between(counter, low, high)
        for low, high in pairwise([-np.inf, *cuts, np.inf])
        if np.count_nonzero((points > low) & (points <= high)) >= max(min_points, 2)
    ]


def _peaks_of_stretch(
    counter: CellCounter, part: SortedValues, curve: Curve | None, alone: bool
) -> list[_PeakAndCurve]:
    """The peaks of one stretch. `alone` says that the sample has no other stretch."""
    if curve is None:
        dominant = part.total >= DOMINANT_SHARE * counter.ordered.total
        return [(_peak_without_width(part), None)] if dominant else []
    peaks = read_peaks(curve, counter)
    most_probable = max(peaks, key=lambda peak: peak.probability)
    enough_rows = counter.effective_size / curve.overdispersion >= FEW_ROWS
    if not alone:
        # A stretch is certainly a peak, even if flat, since an empty gap lies beside it.
        peaks[peaks.index(most_probable)] = replace(most_probable, probability=1.0)
    elif (most_probable.probability < _FLAT_BELOW and enough_rows) or _is_uniform_by_design(
        counter
    ):
        flat, curve = _as_flat(curve, part)
        peaks = [flat]
    return [(peak, curve) for peak in (peaks if curve.closed else _with_tails(peaks, part))]


def _add_spike(counter: CellCounter, found: list[_PeakAndCurve], spike: float) -> None:
    """Add a spike to the peaks `found`, if it holds enough of the rows.

    A spike at about the top of a peak is not listed apart. If it is large, it replaces that peak.
    """
    (low,), (high,) = counter.equal_range(np.array([spike]))
    share = counter.ordered.amount_between(low, high) / counter.ordered.total
    spike_peak = _spike_peak(spike, float(low), float(high))
    for k, (peak, curve) in enumerate(found):
        if curve and peak.kind in ("peak", "edge") and is_level_with(spike, peak, curve, counter):
            beside = not peak.fitted_range[0] < spike < peak.fitted_range[1]
            if share >= (SMALL_SHARE if beside else DOMINANT_SHARE):
                low, high = min(peak.low, low), max(peak.high, high)
                widened = replace(spike_peak, fitted_range=peak.fitted_range, low=low, high=high)
                found[k] = widened, curve
            return
    if share >= SMALL_SHARE:
        found.append((spike_peak, None))


def read_stretches(counter: CellCounter, stretches: list[Stretch]) -> FittedPeaks:
    """The peaks of the fitted stretches, and the spikes."""
    found: list[_PeakAndCurve] = []
    for part, curve in stretches:
        found += _peaks_of_stretch(counter, part, curve, alone=len(stretches) == 1)
    for spike in counter.spikes.tolist():
        _add_spike(counter, found, spike)
    peaks = tuple(peak for peak, _ in found) or (_peak_without_width(counter.ordered),)
    return FittedPeaks(peaks, tuple(dict.fromkeys(curve for _, curve in found if curve)))


@np.errstate(all="ignore")
def find_peaks(counter: CellCounter) -> FittedPeaks:
    """The peaks of the counted rows, taken as independent."""
    varied = len(counter.rounding.value_counts.values) > 1
    return read_stretches(counter, _fit_stretches(counter) if varied else [])


_cache: WeakKeyDictionary[Sample, FittedPeaks] = WeakKeyDictionary()


def peaks_of(sample: Sample) -> FittedPeaks:
    """The peaks of the rows as they stand. They do not depend on ζ, so they are kept."""
    return _cache.get(sample) or _cache.setdefault(sample, find_peaks(sample.counter))
