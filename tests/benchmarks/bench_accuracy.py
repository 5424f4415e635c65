"""How well the default finds peaks, intervals and outliers, where the truth is known.

The engine was tuned on one half of the shapes and tables, and these figures are from the other.
All are seeded. For the tables of the manual: `python -m tests.benchmarks.bench_accuracy`.
"""

import time
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import default_rng
from scipy import ndimage, stats

from nbfreq_desktop import engine
from tests.benchmarks import known_shapes
from tests.benchmarks.known_shapes import NO_SECOND_PEAK, TWO_PEAKS, Half, Shape, samples
from tests.benchmarks.measure import Row

SIZES = (100, 2_000)
FALSE_SIZES = (50, 200, 1_000, 5_000)
METHODS = ("Centre", "Best-linked mode", "Scott's KDE", "Robust KDE", "Scott's histogram")
#: The median width of the interval of version 0.2.0 at n = 2,000 on the same shapes, in robust σ.
FORMER_WIDTHS = {"textbook": 0.36, "real": 0.27}
_ERROR_LIMITS = {
    ("textbook", 100): 0.8,
    ("real", 100): 0.8,
    ("textbook", 2000): 0.5,
    ("real", 2000): 0.7,
}


def _kde_mode(x: np.ndarray, bandwidth: float) -> float:
    """The top of a Gaussian KDE, on a grid far finer than any error that is measured here."""
    low, high = np.quantile(x, [0.02, 0.98]) + 4 * bandwidth * np.array([-1, 1])
    cell = max(min(bandwidth / 40, stats.iqr(x) / 400), bandwidth / 1000)
    counts, edges = np.histogram(x, min(int((high - low) / cell), 50_000), (low, high))
    cell = edges[1] - edges[0]
    smooth = ndimage.fourier_gaussian(np.fft.rfft(counts), bandwidth / cell, len(counts))
    return edges[np.fft.irfft(smooth, len(counts)).argmax()] + cell / 2


def _peers(x: np.ndarray) -> list[float]:
    counts, edges = np.histogram(x, "scott")
    std, rate = x.std(ddof=1), len(x) ** -0.2
    robust = 0.9 * min(std, stats.iqr(x) / 1.34)
    return [
        _kde_mode(x, std * rate),
        _kde_mode(x, robust * rate),
        edges[counts.argmax() :][:2].mean(),
    ]


class Located(NamedTuple):
    """By shape: each method's median error, the interval's coverage, and its median width."""

    errors: np.ndarray
    coverage: np.ndarray
    widths: np.ndarray

    @property
    def means(self) -> np.ndarray:
        return stats.gmean(self.errors)

    @property
    def better_kde(self) -> int:
        return 2 + int(self.means[2:4].argmin())


def shapes_of(kind: str, half: Half) -> list[Shape]:
    if kind == "lopsided":
        return [known_shapes.LOPSIDED]
    return known_shapes.TEXTBOOK[half] if kind == "textbook" else known_shapes.real_shapes(half)


def locate(kind: str, n: int, half: Half, effort: float = 1) -> Located:
    """Errors and widths are in robust σ: the interquartile range over 1.349."""
    errors, coverage, widths = [], [], []
    count = round(effort * (30 if kind == "real" else 150))
    for shape in shapes_of(kind, half):
        found, intervals = [], []
        for x in samples(shape.name, shape.draw, n, count, half):
            result = engine.analyze(x, log10=False)
            found.append([result.modes[0].centre, result.mode, *_peers(x)])
            intervals.append(result.modes[0].interval)
        (low, high), scale = np.transpose(intervals), shape.scale
        errors.append(np.median(np.abs(np.subtract(found, shape.peak)), axis=0) / scale)
        coverage.append(100 * np.mean((low <= shape.peak) & (shape.peak <= high)))
        widths.append(np.median(high - low) / scale)
    return Located(*map(np.array, (errors, coverage, widths)))


def clear_peaks(values: np.ndarray) -> int:
    return sum(mode.clear for mode in engine.analyze(values).modes)


def two_peaks_found(name: str, half: Half, effort: float = 1) -> float:
    draw, n, _ = TWO_PEAKS[name]
    drawn = samples(name, draw, n, round(400 * effort), half)
    return 100 * np.mean([clear_peaks(x) == 2 for x in drawn])


def false_peaks(kind: str, half: Half, effort: float = 1) -> np.ndarray:
    """By shape and size, how often a second peak is clear; in flat data, any peak."""

    def rate(name: str, draw: known_shapes.Draw, n: int) -> float:
        drawn = samples(name, draw, n, round(100 * effort), half)
        return 100 * np.mean([clear_peaks(x) > (kind != "Flat") for x in drawn])

    shapes = NO_SECOND_PEAK[kind][half]
    return np.array([[rate(*shape, n) for n in FALSE_SIZES] for shape in shapes.items()])


def long_columns(half: Half, effort: float = 1) -> list[np.ndarray]:
    columns = [x for x in known_shapes.real_columns(half).values() if len(x) >= 40]
    return columns[:: round(1 / effort)]


def outlier_shares(half: Half, effort: float = 1) -> np.ndarray:
    return np.array([engine.analyze(x).outlier_count / len(x) for x in long_columns(half, effort)])


def slips_caught(half: Half, effort: float = 1) -> np.ndarray:
    """In compact columns, which span under a factor of 3, one row's decimal point is moved."""
    rng, caught = default_rng(0), []
    for x in long_columns(half, effort):
        if 0 < x.max() / 3 < x.min():
            for factor in (10, 0.1):
                row, slipped = rng.integers(len(x)), x.copy()
                slipped[row] *= factor
                caught.append(engine.analyze(slipped).outliers[row])
    return np.reshape(caught, (-1, 2))


def seconds_after_sort(values: np.ndarray) -> float:
    times = []
    for _ in range(7):
        sample = engine.Sample(values)
        start = time.perf_counter()
        result = engine.analyze(sample)
        _ = result.modes, result.outlier_count
        times.append(time.perf_counter() - start)
    return min(times)


_located = cache(locate)
_false_peaks = cache(false_peaks)


def run() -> Iterator[Row]:
    """Limits are upper ones, so rates of success are given as their misses."""
    for (kind, n), limit in _ERROR_LIMITS.items():
        found = _located(kind, n, "report")
        peer, work = found.better_kde, f"{kind} shapes, n = {n:,}"
        yield Row(
            f"Error of the centre, {work}", *found.means[[0, peer]], METHODS[peer], limit, "σ"
        )
        yield Row(f"Intervals that miss, {work}", 100 - found.coverage.mean(), limit=10, unit="%")
    for kind, former in FORMER_WIDTHS.items():
        width = stats.gmean(_located(kind, 2_000, "report").widths)
        yield Row(
            f"Width of the interval, {kind} shapes, n = 2,000", width, former, "0.2.0", 1.5, "σ"
        )
    for name, (_, n, wanted) in TWO_PEAKS.items():
        missed = 100 - two_peaks_found(name, "report")
        yield Row(f"Two peaks missed, {name}, n = {n}", missed, limit=100 - wanted, unit="%")
    for kind in NO_SECOND_PEAK:
        worst = _false_peaks(kind, "report").mean(axis=1).max()
        yield Row(f"False clear peak, {kind.lower()}, worst shape", worst, limit=5, unit="%")
    shares = outlier_shares("report")
    work = f"Of {len(shares):,} real columns, those"
    yield Row(f"{work} with over a tenth outliers", 100 * np.mean(shares > 0.1), limit=0, unit="%")
    yield Row(f"{work} with any outlier", 100 * np.mean(shares > 0), unit="%")
    caught = slips_caught("report")
    yield Row(
        f"Of {caught.size:,} slipped decimal points, missed",
        100 * np.mean(~caught),
        limit=3,
        unit="%",
    )
    for n in (100, 10_000, 1_000_000, 10_000_000):
        values = default_rng(0).gamma(3, size=n)
        yield Row(
            f"ζ, peaks and outliers after the sort, n = {n:,}",
            seconds_after_sort(values),
            limit=0.015,
        )


def _table(header: list[str], rows: list[list[str]]) -> None:
    print(f"\n| {' | '.join(header)} |\n{'| --- ' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def print_tables() -> None:
    rows = []
    for kind, n in [*_ERROR_LIMITS, *(("lopsided", n) for n in SIZES)]:
        found = _located(kind, n, "report")
        ratios = found.errors[:, 0] / found.errors[:, found.better_kde]
        figures = [
            *map("{:.3f}".format, found.means),
            f"{stats.gmean(ratios):.2f}",
            f"{ratios.max():.1f}",
        ]
        interval = [
            f"{found.coverage.mean():.0f}%",
            f"{found.coverage.min():.0f}%",
            f"{stats.gmean(found.widths):.2f}",
        ]
        rows.append([f"{len(ratios)} {kind}, n = {n:,}", *figures, *interval])
    _table(
        ["Shapes", *METHODS, "Ratio", "Worst ratio", "Coverage", "Worst coverage", "Width"], rows
    )
    rows = [
        [f"{kind}: {name}", *map("{:.0f}%".format, rates)]
        for kind, halves in NO_SECOND_PEAK.items()
        for name, rates in zip(halves["report"], _false_peaks(kind, "report"), strict=True)
    ]
    _table(["False clear peak", *(f"n = {n:,}" for n in FALSE_SIZES)], rows)
    _table(
        ["Measure", "Figure", "Limit"],
        [[row.name, f"{row.figure:.3g}", f"{row.limit}"] for row in run()],
    )


if __name__ == "__main__":
    print_tables()
