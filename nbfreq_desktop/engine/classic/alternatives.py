"""The classic answers, for comparison: histograms, a Gaussian KDE and outlier fences.

Each is worked out on the sample's own scale and with its weights, and given in the data's units.
On the ratio scale the zeros are no part of them.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, get_args

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats
from nbfreq_desktop.engine.network.curves import safe_linspace
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.scales import ZERO_POSITION
from nbfreq_desktop.engine.sample.sorted_values import SortedValues
from nbfreq_desktop.engine.settings import OutlierRule

Rule = Literal["scott", "fd", "sturges"]
RULES: tuple[Rule, ...] = get_args(Rule)
MAX_BINS = 6000
_CELLS_PER_BANDWIDTH = 16
#: The kernel is cut off at this many bandwidths.
_KERNEL_REACH = 8


class Histogram(NamedTuple):
    edges: Floats
    density: Floats


def _rows_with_positions(sample: Sample) -> tuple[SortedValues, float]:
    """The scaled values without the zeros of a ratio scale, and their effective number."""
    ordered = sample.scaled
    if sample.log10 and sample.max > 0:
        ordered = ordered.between(ZERO_POSITION / 2, np.inf)
    return ordered, (sample.weighted_n or sample.n) * ordered.total / sample.scaled.total


def _bin_width(ordered: SortedValues, n: float, rule: Rule) -> float:
    if rule == "scott":
        return ordered.moments(None)[1] * (24 * np.sqrt(np.pi) / n) ** (1 / 3)
    if rule == "fd":
        return 2 * float(np.ptp(ordered.quantile([0.25, 0.75]))) * n ** (-1 / 3)
    if rule == "sturges":
        return (ordered.x[-1] - ordered.x[0]) / (np.log2(n) + 1)
    raise AnalysisError(f"There is no bin rule called {rule!r}; choose from {', '.join(RULES)}.")


@np.errstate(over="ignore", invalid="ignore")
def histogram(sample: Sample, rule: Rule = "scott") -> Histogram:
    """Scott's, Freedman–Diaconis ("fd") or Sturges' histogram, as NumPy defines them.

    Where that would take over `MAX_BINS` bins, those in empty and thin stretches are merged, and
    the rest keep the rule's width. Circular values are binned as they are written.
    """
    ordered, n = _rows_with_positions(sample)
    width = _bin_width(ordered, n, rule)
    if sample.period is not None:
        ordered = sample.plain
    low, high, middle = ordered.x[0], ordered.x[-1], float(ordered.quantile(0.5))
    bins = np.ceil((high - low) / width) if 0 < width < np.inf else 1
    if low == high:
        value = sample.max
        edges = value + np.array([-0.5, 0.5]) * max(1.0, abs(value) * 1e-9)
        if sample.log10 and value:
            edges = value * 10 ** np.array([-0.5, 0.5])
        return Histogram(edges, ordered.total / sample.scaled.total / np.diff(edges))
    if bins <= MAX_BINS:
        edges = np.unique(safe_linspace(low, high, int(bins) + 1))
    else:
        used = np.floor((ordered.sketch(MAX_BINS // 2 - 2) - middle) / width)
        edges = middle + width * np.concatenate((used, used + 1))
        edges = np.union1d(edges[(edges > low) & (edges < high)], [low, high])
    amounts = np.diff(
        ordered.amount_below(ordered.x.searchsorted(edges[:-1])), append=ordered.total
    )
    edges = sample.to_data(edges) if sample.log10 else edges
    return Histogram(edges, amounts / sample.scaled.total / np.diff(edges))


def _pooled(ordered: SortedValues, bandwidth: float) -> tuple[Floats, Floats]:
    """The mean and the amount of the rows in each small part of a bandwidth that has any."""
    x = ordered.x
    cells = int((x[-1] / bandwidth - x[0] / bandwidth) * _CELLS_PER_BANDWIDTH) + 2
    if cells < len(x):
        starts = np.union1d(0, x.searchsorted(safe_linspace(x[0], x[-1], cells)))
    else:
        starts = np.arange(len(x))
    stops = np.append(starts[1:], len(x))
    amounts = (ordered.amount_below(stops) - ordered.amount_below(starts)).astype(np.float64)
    sums = np.add.reduceat(x if ordered.cumulative is None else x * ordered.amounts, starts)
    # Clipped, because the sum of large values is rounded.
    return np.clip(np.nan_to_num(sums / amounts), x[starts], x[stops - 1]), amounts


@np.errstate(all="ignore")
def kde(sample: Sample, grid: ArrayLike) -> Floats:
    """A Gaussian kernel density at `grid`, with Scott's bandwidth as in SciPy; 0 for constant data.

    What would spill over a natural bound is reflected back, and circular values wrap. Rows within a
    sixteenth of the bandwidth are pooled, which changes the curve by under 0.1% of its height.
    """
    values, (ordered, n) = np.asarray(grid, dtype=np.float64), _rows_with_positions(sample)
    bandwidth = ordered.moments(n)[1] * n**-0.2
    if not 0 < bandwidth < np.inf:
        return np.zeros(values.shape)
    at, (low, high) = sample.to_position(values), sample.bounds
    if sample.period is not None:
        images = [at - sample.period, at + sample.period]
    else:
        mirrors = [end for end in (low, high) if np.isfinite(end) and (end or not sample.log10)]
        images = [2 * end - at for end in sample.to_position(mirrors)]
    positions = np.array([at, *images])
    centres, amounts = _pooled(ordered, bandwidth)
    first, last = (
        centres.searchsorted(positions + side * _KERNEL_REACH * bandwidth) for side in (-1, 1)
    )
    total = np.zeros(positions.shape)
    for offset in range((last - first).max(initial=0)):
        index = first + offset
        distance = (centres.take(index, mode="clip") - positions) / bandwidth
        total += np.where(
            index < last, amounts.take(index, mode="clip") * np.exp(-0.5 * distance**2), 0
        )
    density = total.sum(axis=0) / sample.scaled.total / bandwidth / np.sqrt(2 * np.pi)
    if sample.log10:
        density = np.where(values > 0, density / values / np.log(10), 0)
    return np.where((values >= low) & (values <= high), density, 0)


class _Analysed(Protocol):
    @property
    def sample(self) -> Sample: ...
    @property
    def zeta(self) -> float: ...


def degree_density(result: _Analysed, degrees: ArrayLike) -> Floats:
    """Degrees as a density on the sample's scale: the share in a window, over the window's width.

    The width is 2ζ. Rounded values each stand for one step, so there it is a whole number of steps.
    Where the steps are only favoured, that holds as far as the values and rows are on them. Rows
    beyond a limit keep their share of the area, which the curve then lacks.
    """
    sample, width = result.sample, 2 * result.zeta
    step = sample.rounding.step
    if step is not None and not sample.log10:
        counts = sample.rounding.value_counts
        on_steps = sample.rounding.on_lattice(counts.values)
        both = on_steps.mean() * np.average(on_steps, weights=counts.amounts)
        whole_steps = (2 * np.floor(result.zeta / step + 1e-6) + 1) * step
        width += (whole_steps - width) * (both if sample.rounding.heaped else 1)
    shares = np.asarray(degrees) / (1 if sample.scaled.weighted else sample.n - 1)
    return shares * sample.measured_share / width


@dataclass(frozen=True)
class Fence:
    """A rule by which the `count` rows below `low` or above `high` are outliers."""

    low: float
    high: float
    count: int


class Fences(NamedTuple):
    """Tukey's rule, 1.5 interquartile ranges beyond the quartiles; and 3σ from the mean."""

    iqr: Fence
    z_score: Fence


@np.errstate(all="ignore")
def fence_positions(sample: Sample, rule: OutlierRule) -> tuple[float, float]:
    """The low and high fence of the "iqr" or the "z-score" rule, as positions on the scale."""
    ordered, n = _rows_with_positions(sample)
    if rule == "iqr":
        lower, upper = ordered.quantile([0.25, 0.75]).tolist()
        return lower - 1.5 * (upper - lower), upper + 1.5 * (upper - lower)
    mean, std = ordered.moments(sample.weighted_n and n)
    return mean - 3 * std, mean + 3 * std


def fences(sample: Sample) -> Fences:
    ordered, _ = _rows_with_positions(sample)

    def fence(rule: OutlierRule) -> Fence:
        ends = fence_positions(sample, rule)
        low, high = sample.to_data(np.array(ends)).tolist()
        return Fence(low, high, ordered.rows - ordered.between(*ends).rows)

    return Fences(fence("iqr"), fence("z-score"))
