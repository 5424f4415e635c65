"""All the peaks of a sample: its spikes, and those of a curve for each far-apart stretch."""

from dataclasses import dataclass, replace
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.peaks.circle import fit_circle, goes_right_round
from nbfreq_desktop.engine.peaks.curve import Curve
from nbfreq_desktop.engine.peaks.levels import fit_levels
from nbfreq_desktop.engine.peaks.reading import LEAST_SHARE, CurvePeak, is_level_with, read_peaks
from nbfreq_desktop.engine.peaks.splines import DRAWS
from nbfreq_desktop.engine.peaks.stretch import fit_stretch
from nbfreq_desktop.engine.sample.counting import DOMINANT, CellCounter
from nbfreq_desktop.engine.sample.rounding import STEP_TOLERANCE
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: A gap parts two stretches if it is wide beside both the few rows next to it and the middle half
#: of all: this many times the geometric mean of those two ranges.
_CHASM, _FEW = 1.8, 4
#: Where no peak is even this probable, the values are spread evenly.
_FLAT_BELOW = 0.25

_Found = tuple[CurvePeak, Curve | None]


@dataclass(frozen=True, eq=False)
class Peaks:
    """`found` is never empty. Where a spike lies inside another's basin, it comes later."""

    found: tuple[CurvePeak, ...]
    curves: tuple[Curve, ...]

    @property
    def scatter(self) -> float:
        return max((curve.scatter for curve in self.curves), default=1.0)


def _cuts(counter: CellCounter, points: Floats, span: int) -> Floats:
    """Positions that part stretches of over `span` points, too far apart for one curve."""
    if len(points) < 2 * span + 2:
        return np.empty(0)
    low, high = counter.cells(points)
    left, right = points[span : -span - 1], points[span + 1 : -span]
    # Repeated rows take up no room, so the rows beside a gap include a few distinct values.
    distinct = np.unique(points)
    below, above = distinct.searchsorted(left) - _FEW, distinct.searchsorted(right) + _FEW
    before = left - np.minimum(low[: -2 * span - 1], distinct.take(below, mode="clip"))
    after = np.maximum(high[2 * span + 1 :], distinct.take(above, mode="clip")) - right
    lacking = (below < 0) | (above >= len(distinct))
    room = np.where(lacking, 2 * np.maximum(before, after), (before + after) / 2)
    middle_half = points[-1 - len(points) // 4] - points[len(points) // 4]
    least = _CHASM * np.sqrt(room) * np.sqrt(np.maximum(room, middle_half))
    cuts = (left / 2 + right / 2)[right - left > least]
    if not len(cuts):
        return cuts
    within = [_cuts(counter, part, span) for part in np.split(points, points.searchsorted(cuts))]
    return np.sort(np.concatenate((cuts, *within)))


def _single(position: float, low: float, high: float) -> CurvePeak:
    ends = position, position
    return CurvePeak("spike", position, ends, 1.0, np.full(DRAWS, position), low, high, ends)


def _lump(line: SortedValues) -> CurvePeak:
    """Rows with no width to fit a curve to."""
    return _single(float(line.at_rank(line.total // 2)), float(line.x[0]), float(line.x[-1]))


def _is_even(counter: CellCounter) -> bool:
    """Row numbers, years and the levels of a design are flat by making, however few they are."""
    tally = counter.rounding.value_counts
    gaps = np.diff(counter.to_position(tally.values))
    return bool(
        np.ptp(tally.amounts) == 0
        and (counter.rounding.discrete or np.ptp(gaps) <= STEP_TOLERANCE * gaps[0])
    )


def _flat(curve: Curve, line: SortedValues) -> tuple[CurvePeak, Curve]:
    low, high = ends = float(curve.positions[0]), float(curve.positions[-1])
    middle = float(line.at_rank(line.total // 2).clip(low, high))
    shares = np.random.default_rng(0).permutation(np.linspace(0, 1, DRAWS))
    peak = CurvePeak("flat", middle, ends, 0.0, low * (1 - shares) + high * shares, low, high, ends)
    level = np.average(
        curve.typical, weights=None if curve.levels else np.gradient(curve.positions)
    )
    return peak, replace(curve, heights=np.full_like(curve.heights, level))


def _spanning(peaks: list[CurvePeak], line: SortedValues) -> list[CurvePeak]:
    """The outer peaks of a stretch take in its tails."""
    peaks[0] = replace(peaks[0], low=float(line.x[0]))
    peaks[-1] = replace(peaks[-1], high=float(line.x[-1]))
    return peaks


def _stretches(counter: CellCounter) -> list[tuple[SortedValues, Curve | None]]:
    line = counter.line
    if goes_right_round(line):
        return [(line, fit_circle(counter))]
    if counter.rounding.discrete:
        return [(line, fit_levels(counter))]
    points = counter.without_spikes(line.sketch())
    stretches = []
    least = LEAST_SHARE * len(line.sketch())
    for low, high in pairwise(
        [-np.inf, *_cuts(counter, points, max(_FEW, int(least) - 1)), np.inf]
    ):
        own = points[(points > low) & (points <= high)]
        if len(own) >= max(least, 2):
            part = line.between(np.nextafter(low, np.inf), high)
            stretches.append((part, fit_stretch(counter, part, own)))
    return stretches


def _read(
    counter: CellCounter, part: SortedValues, curve: Curve | None, alone: bool
) -> list[_Found]:
    if curve is None:
        return [(_lump(part), None)] if part.total >= DOMINANT * counter.line.total else []
    peaks = read_peaks(curve, counter)
    surest = max(peaks, key=lambda peak: peak.probability)
    if not alone:
        # Even a level stretch stands above the emptiness beside it.
        peaks[peaks.index(surest)] = replace(surest, probability=1.0)
    elif surest.probability < _FLAT_BELOW or _is_even(counter):
        flat, curve = _flat(curve, part)
        peaks = [flat]
    return [(peak, curve) for peak in (peaks if curve.closed else _spanning(peaks, part))]


def _add_spike(counter: CellCounter, found: list[_Found], spike: float) -> None:
    """A spike is listed apart, unless a peak is level with it. It may then take its place."""
    (low,), (high,) = counter.around(np.array([spike]))
    share = counter.line.amount_between(low, high) / counter.line.total
    single = _single(spike, float(low), float(high))
    for k, (peak, curve) in enumerate(found):
        if curve and peak.kind in ("peak", "edge") and is_level_with(spike, peak, curve, counter):
            beside = not peak.reach[0] < spike < peak.reach[1]
            if share >= (LEAST_SHARE if beside else DOMINANT):
                low, high = min(peak.low, low), max(peak.high, high)
                found[k] = replace(single, reach=peak.reach, low=low, high=high), curve
            return
    if share >= LEAST_SHARE:
        found.append((single, None))


@np.errstate(all="ignore")
def _find_peaks(counter: CellCounter) -> Peaks:
    stretches = _stretches(counter) if len(counter.rounding.value_counts.values) > 1 else []
    found = [each for both in stretches for each in _read(counter, *both, len(stretches) == 1)]
    for spike in counter.spikes.tolist():
        _add_spike(counter, found, spike)
    peaks = tuple(peak for peak, _ in found) or (_lump(counter.line),)
    return Peaks(peaks, tuple(dict.fromkeys(curve for _, curve in found if curve)))


_cache: WeakKeyDictionary[Sample, Peaks] = WeakKeyDictionary()


def peaks_of(sample: Sample) -> Peaks:
    """The peaks of a sample. They do not depend on ζ, so they are kept as long as the sample is."""
    return _cache.get(sample) or _cache.setdefault(sample, _find_peaks(sample.counter))
