"""How the network changes with ζ: the heat map of relative degree, and where paths are longest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.network.curves import degrees_at, safe_linspace
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.scales import ZERO_POSITION

_COLUMNS, _ROWS = 300, 100


@dataclass(frozen=True, eq=False)
class HeatMap:
    """`relative_degree[i, j]` is the degree at `values[j]` over the highest at `zetas[i]`."""

    values: Floats
    zetas: Floats
    relative_degree: Floats


def _bulk_range(sample: Sample, zeta: float, peaks: Floats) -> tuple[float, float]:
    """Positions that take in every peak and the middle half, but no far tail."""
    if sample.period is not None:
        return sample.min, sample.max
    ordered = sample.scaled
    if sample.log10 and sample.max:
        ordered = ordered.between(ZERO_POSITION / 2, np.inf)
    lower, upper = ordered.quantile([0.25, 0.75]).tolist()
    margin = 3 * max(upper - lower, zeta)
    low = max(ordered.x[0], min(lower - margin, peaks.min() - 3 * zeta))
    high = min(ordered.x[-1], max(upper + margin, peaks.max() + 3 * zeta))
    return low, high


@np.errstate(over="ignore")
def heat_map(sample: Sample, zetas: Floats, zeta: float, peaks: Floats) -> HeatMap:
    """Both axes are evenly spaced: values on the sample's scale, and ζ over the span of `zetas`."""
    low, high = _bulk_range(sample, zeta, sample.to_position(peaks))
    if not low < high:
        low, high = low - zeta, high + zeta
    marks = safe_linspace(low, high, _COLUMNS)
    first, last = (zetas[0], zetas[-1]) if len(zetas) > 1 else (zetas[0] / 2, zetas[0] * 1.5)
    rows = safe_linspace(first, last, _ROWS)
    # Each column stands for the row nearest to it, if it holds one: otherwise a peak narrower
    # than a column could fall between two.
    x = sample.scaled.x if sample.log10 else sample.sorted
    above = x.searchsorted(marks)
    sides = x.take([above - 1, above], mode="clip")
    distances = np.abs(sides / 2 - marks / 2)
    nearest = np.where(distances[0] < distances[1], *sides)
    positions = np.where(distances.min(axis=0) <= (marks[1] - marks[0]) / 4, nearest, marks)
    if sample.log10:
        marks, positions = sample.to_data(marks), sample.to_data(positions)
    degrees = np.array([degrees_at(sample, zeta, positions) for zeta in rows])
    highest = degrees.max(axis=1, keepdims=True)
    return HeatMap(marks, rows, degrees / np.where(highest > 0, highest, 1))


class PathPeaks(NamedTuple):
    """The ζ at which D and Lavg are highest in a sweep; None where no ζ gives a link."""

    diameter: float | None
    avg_path_length: float | None


def path_peaks(metrics: Mapping[str, np.ndarray]) -> PathPeaks:
    """Paths are longest when the clusters have just joined up: the paper's check on ζs."""

    def peak(name: str) -> float | None:
        lengths = np.nan_to_num(np.asarray(metrics[name]))
        return float(np.asarray(metrics["zeta"])[lengths.argmax()]) if lengths.any() else None

    return PathPeaks(peak("diameter"), peak("avg_path_length"))
