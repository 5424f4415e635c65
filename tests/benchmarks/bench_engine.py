"""The engine beside its peers, on every shape of input."""

from collections.abc import Iterator
from functools import partial

import igraph
import numpy as np
from KDEpy import FFTKDE

from nbfreq_desktop import engine
from tests.benchmarks.measure import Row, best, peak_megabytes, race

MILLION = 1_000_000

SHAPES = {
    "lognormal": lambda rng, n: rng.lognormal(size=n),
    "normal": lambda rng, n: rng.normal(size=n),
    "uniform": lambda rng, n: rng.random(n),
    "heavy-tailed": lambda rng, n: rng.standard_cauchy(n),
    "three modes": lambda rng, n: rng.normal(size=n) + 6 * rng.integers(3, size=n),
    "heavily tied": lambda rng, n: rng.poisson(4, n).astype(float),
    "evenly spaced": lambda rng, n: rng.permutation(n).astype(float),
}
# The engine was not tuned on these.
HELD_OUT = {
    "Pareto (held out)": lambda rng, n: rng.pareto(1.5, n),
    "prices in cents (held out)": lambda rng, n: rng.gamma(2, 20, n).round(2),
    "40% zeros (held out)": lambda rng, n: rng.gamma(2, size=n) * (rng.random(n) > 0.4),
    "U-shaped (held out)": lambda rng, n: rng.beta(0.5, 0.5, n),
}


def draw(shape: str, n: int) -> np.ndarray:
    return (SHAPES | HELD_OUT)[shape](np.random.default_rng(0), n)


def first_answer(values: np.ndarray, **beside: np.ndarray) -> tuple:
    """ζs, the exact mode, every peak with its interval, and the outliers."""
    result = engine.analyze(values, **beside)
    return result.mode, result.modes, result.outlier_count


def every_metric(values: np.ndarray, zeta: float | None = None) -> tuple:
    result = engine.analyze(values, zeta=zeta)
    return result.modes, result.outlier_count, result.diameter


def _kdepy(values: np.ndarray) -> None:
    FFTKDE(bw="ISJ").fit(values).evaluate(1024)


def _dense_igraph(values: np.ndarray, zetas: np.ndarray) -> None:
    for zeta in zetas:
        matrix = np.abs(values[:, None] - values) <= zeta
        graph = igraph.Graph.Adjacency(matrix, mode="undirected", loops="ignore")
        graph.degree(), graph.diameter(), graph.average_path_length()
        graph.connected_components().giant().density()


def _mode_and_growth(shape: str) -> Iterator[Row]:
    small, large = draw(shape, MILLION), draw(shape, 10 * MILLION)
    for name, values, repeats in (("1M", small, 9), ("5M", large[: 5 * MILLION], 5)):
        work, ours = f"First answer, {name}, {shape}", partial(first_answer, values)
        try:
            yield race(
                work,
                ours,
                "KDEpy ISJ",
                partial(_kdepy, values),
                0.5 if name == "5M" else 1,
                repeats,
            )
        except ValueError:
            yield Row(work, best(ours, repeats), beside="KDEpy ISJ fails here")
    yield _growth(shape, small, large)


def _growth(shape: str, small: np.ndarray, large: np.ndarray, zeta: float | None = None) -> Row:
    ours, sort = (
        best(partial(work, large), 3) / best(partial(work, small), 7)
        for work in (partial(every_metric, zeta=zeta), np.sort)
    )
    return Row(f"Growth from 1M to 10M, every figure, {shape}", ours, sort, "numpy.sort", 1.3, "×")


def _sweep(shape: str, values: np.ndarray, zetas: np.ndarray | None = None) -> Row:
    def sweep() -> None:
        engine.analyze(values, zetas=zetas).sweep()

    sort = best(partial(np.sort, values), 9)
    return Row(f"Sweep of 100 ζ, 1M, {shape}", best(sweep, 2), sort, "one numpy.sort", 300)


def _small_data() -> Iterator[Row]:
    values = draw("lognormal", 2000)
    zetas = np.median(values) * np.arange(1, 11) / 20
    ours = best(lambda: engine.sweep_metrics(engine.Sample(values), zetas), 50)
    dense = best(partial(_dense_igraph, values, zetas), 1)
    yield Row("10 ζ, 2,000 values", ours, dense, "dense matrix and igraph", 1 / 2000)

    values = draw("lognormal", MILLION)
    groups = best(lambda: [first_answer(group) for group in values.reshape(1000, -1)], 1)
    yield Row("First answer for 1,000 groups of 1,000", groups, limit=10)
    columns = draw("prices in cents (held out)", 300 * 5000).reshape(300, -1)
    yield Row(
        "First answer for 300 columns of 5,000",
        best(lambda: [*map(first_answer, columns)], 2),
        limit=4,
    )
    for n in (100, 10_000):
        slowest = max(best(partial(first_answer, draw(shape, n))) for shape in SHAPES | HELD_OUT)
        yield Row(f"First answer, {n:,} values, slowest shape", slowest, limit=0.02)
    series = draw("normal", 53 * 200).reshape(53, -1)
    sweeps = best(lambda: [engine.analyze(one).sweep() for one in series], 3)
    yield Row("53 series of 200, 100 ζ each", sweeps, limit=1.2)


def _weighted() -> Iterator[Row]:
    rng = np.random.default_rng(1)
    for n in (10_000, 5 * MILLION):
        values = draw("lognormal", n)
        for name, column in (
            ("counts", rng.integers(1, 9, n) * 1.0),
            ("weights", rng.gamma(2, size=n)),
        ):
            ours, plain = (
                partial(first_answer, values, **{name: column}),
                partial(first_answer, values),
            )
            yield race(f"First answer with {name}, {n:,} rows", ours, "without", plain, 1.5)
        weighted = partial(first_answer, values, weights=column)
        for name, column in (("subjects", np.arange(n) * 1000 // n), ("times", np.arange(n) * 1.0)):
            ours = partial(first_answer, values, **{name: column})
            yield race(f"First answer with {name}, {n:,} rows", ours, "with weights", weighted, 1.5)
    table, counts = np.arange(1000.0), rng.multinomial(1000 * MILLION, np.hanning(1000) / 499.5)
    billion = partial(first_answer, table, counts=counts)
    yield race(
        "First answer, a billion in 1,000 counts",
        billion,
        "1,000 values",
        partial(first_answer, draw("normal", 1000)),
        1.5,
    )


def _ten_million() -> Iterator[Row]:
    values = draw("lognormal", 10 * MILLION)
    result = engine.analyze(values)
    yield Row(
        "The curve for one frame, 10M", best(lambda: engine.curve(result.sample, result.zeta))
    )
    yield Row("Interval and band, 10M", best(result.uncertainty, 2))
    yield Row("Heat map, 10M", best(result.heat_map, 2))
    peak = peak_megabytes(lambda: engine.analyze(values).sweep())
    yield Row(
        "Peak memory of a 10M sweep", peak / 10, limit=100, unit="bytes a value", peak_mb=peak
    )


def run() -> Iterator[Row]:
    yield from _small_data()
    yield from _weighted()
    yield from _ten_million()
    chain = draw("evenly spaced", MILLION)
    yield _growth("a chain with D = n − 1", chain, draw("evenly spaced", 10 * MILLION), zeta=1)
    yield _sweep("a chain, ζ from 1 to 100", chain, np.arange(1.0, 101))
    for shape in SHAPES | HELD_OUT:
        yield from _mode_and_growth(shape)
        yield _sweep(shape, draw(shape, MILLION))
