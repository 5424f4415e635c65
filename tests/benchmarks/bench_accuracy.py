"""How well the default finds modes, edges, outliers and intervals in simulated samples.

Every figure is seeded. For the full tables: `python -m tests.benchmarks.bench_accuracy`.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from numpy.random import default_rng
from scipy import optimize, stats

from nbfreq_desktop import engine
from nbfreq_desktop.engine.gallery import DISTRIBUTIONS
from tests.benchmarks.measure import Row

Draw = Callable[[int, int], np.ndarray]

SAMPLES = {100: 400, 2_000: 300, 100_000: 100}
METHODS = ("NBFreq", "Scott's histogram", "SciPy's KDE", "Robust KDE")
GALLERY = {shape.name: (shape.draw, shape.mode) for shape in DISTRIBUTIONS}


def _wide_noise(n: int, seed: int) -> np.ndarray:
    return default_rng(seed).normal(size=n) * np.where(np.arange(n) < n // 10, 10, 1)


def _slipped_decimals(n: int, seed: int) -> np.ndarray:
    return default_rng(seed).gamma(3, size=n) * np.where(np.arange(n) < n // 50, 100, 1)


PEAKED: dict[str, tuple[Draw, float]] = {
    shape.name: (shape.draw, shape.mode)
    for shape in DISTRIBUTIONS
    if shape.mode is not None and not shape.at_edge
} | {
    "Lognormal, σ 1": (lambda n, seed: default_rng(seed).lognormal(0, 1, n), np.exp(-1)),
    "Student's t, ν 3": (lambda n, seed: default_rng(seed).standard_t(3, n), 0.0),
    "Cauchy": (lambda n, seed: default_rng(seed).standard_cauchy(n), 0.0),
    "Normal, 10% ten times as wide": (_wide_noise, 0.0),
    "Gamma, 2% a hundred times too large": (_slipped_decimals, 2.0),
}
SHAPES = PEAKED | GALLERY


def mixture(*centres: float) -> Draw:
    return lambda n, seed: default_rng(seed).normal(size=n) + np.resize(centres, n)


def _kde_mode(x: np.ndarray, bandwidth: float) -> float:
    """The top of a Gaussian KDE, found on a grid and then polished, so no grid limits the peer."""
    ordered = np.sort(x)
    stride = 1 + len(x) // 4000
    rough, exact = (
        stats.gaussian_kde(points, bandwidth / points.std(ddof=1))
        for points in (ordered[stride // 2 :: stride], ordered)
    )
    grid = np.quantile(x, np.linspace(0.02, 0.98, 49))
    k = rough(grid).argmax()
    bounds = grid[max(k - 1, 0)], grid[min(k + 1, len(grid) - 1)]
    return optimize.minimize_scalar(lambda v: -exact(v)[0], bounds=bounds).x


def _estimates(x: np.ndarray) -> list[float]:
    counts, edges = np.histogram(x, "scott")
    std, rate = x.std(ddof=1), len(x) ** -0.2
    return [
        engine.analyze(x).mode,
        edges[counts.argmax() :][:2].mean(),
        _kde_mode(x, std * rate),
        _kde_mode(x, 0.9 * min(std, stats.iqr(x) / 1.34) * rate),
    ]


@cache
def mode_errors(n: int) -> np.ndarray:
    """Median error by shape and method, in robust σ: the interquartile range over 1.349."""
    table = []
    for draw, mode in PEAKED.values():
        estimates = np.array([_estimates(draw(n, seed)) for seed in range(SAMPLES[n])])
        scale = stats.iqr(draw(100_000, 0), scale="normal")
        table.append(np.median(np.abs(estimates - mode), axis=0) / scale)
    return np.array(table)


def percent(draw: Draw, n: int, figure: Callable[[engine.Result], float], samples: int) -> float:
    return 100 * np.mean([figure(engine.analyze(draw(n, seed))) for seed in range(samples)])


def clear_modes(result: engine.Result) -> int:
    return sum(mode.clear for mode in result.modes)


def false_clear(result: engine.Result) -> bool:
    return any(mode.clear for mode in result.modes[1:])


def coverage(name: str, n: int, samples: int) -> tuple[float, float]:
    """How often the interval holds the true mode, in per cent, and its median width in robust σ."""
    draw, mode = SHAPES[name]
    intervals = [engine.analyze(draw(n, seed)).uncertainty() for seed in range(samples)]
    width = np.median([found.width for found in intervals])
    scale = stats.iqr(draw(100_000, 0), scale="normal")
    return 100 * np.mean([found.low <= mode <= found.high for found in intervals]), width / scale


def run() -> Iterator[Row]:
    for n in SAMPLES:
        errors = mode_errors(n)
        means, worst = stats.gmean(errors), errors.max(axis=0)
        best = 1 + means[1:].argmin()
        work = f"Error of the mode, n = {n:,}"
        yield Row(f"{work}, geometric mean", means[0], means[best], METHODS[best], 1.25, "σ")
        yield Row(f"{work}, worst shape", worst[0], worst[best], METHODS[best], 1, "σ")


def _table(title: str, header: list[str], rows: Iterator[list[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n{'| --- ' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def print_errors() -> None:
    for n in SAMPLES:
        errors = mode_errors(n)
        names = [*PEAKED, "**Geometric mean**", "**Worst**"]
        figures = [*errors, stats.gmean(errors), errors.max(axis=0)]
        rows = (
            [name, *map("{:.3f}".format, row)] for name, row in zip(names, figures, strict=True)
        )
        _table(f"n = {n:,}", ["Shape", *METHODS], rows)


def print_rates() -> None:
    def rates(title: str, shapes: dict[str, Draw], sizes: list[int], figure: Callable) -> None:
        rows = (
            [name, *(f"{percent(draw, n, figure, 300):.1f}%" for n in sizes)]
            for name, draw in shapes.items()
        )
        _table(title, ["Shape", *(f"n = {n:,}" for n in sizes)], rows)

    def named(*names: str) -> dict[str, Draw]:
        return {name: SHAPES[name][0] for name in names}

    single = named("Normal", "Gamma", "Lognormal, σ 1", "Exponential", "Cauchy", "Uniform")
    sizes = [100, 500, 2_000, 20_000]
    rates("A false clear mode", single, sizes, false_clear)
    rates("Any second mode listed", single, sizes, lambda result: len(result.modes) > 1)
    pairs = {f"Two normals {gap}σ apart": mixture(0, gap) for gap in (3, 4, 6)}
    rates("Exactly two clear modes", pairs, sizes, lambda result: clear_modes(result) == 2)
    three = {"Three normals 6σ apart": mixture(0, 6, 12)}
    rates("Exactly three clear modes", three, sizes, lambda result: clear_modes(result) == 3)
    edges = named("Exponential", "Power", "Normal", "Gamma", "Lognormal, σ 1")
    rates("The edge flag", edges, [100, 1_000, 20_000], lambda result: result.modes[0].at_edge)
    rates("Rows called outliers", single, [20, 100, 2_000], lambda r: r.outlier_count / r.n)


def print_coverage() -> None:
    names = ["Normal", "Gamma", "Lognormal, σ 1", "Laplace", "Triangular", "Cauchy", "Exponential"]
    sizes = [30, *SAMPLES]
    rows = (
        [name, *("{:.0f}%, {:.2f}".format(*coverage(name, n, 100)) for n in sizes)]
        for name in names
    )
    _table("Coverage and width of the interval", ["Shape", *(f"n = {n:,}" for n in sizes)], rows)


if __name__ == "__main__":
    print_errors()
    print_rates()
    print_coverage()
