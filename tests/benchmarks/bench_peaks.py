"""Small peaks, many peaks and dependent rows, on simulated data; and what they cost in time.

Limits are upper ones, so rates of success are given as their misses.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator, default_rng
from sklearn.mixture import GaussianMixture

from nbfreq_desktop import engine
from tests.benchmarks import known_shapes
from tests.benchmarks.dependent_rows import in_subjects, in_time, in_two_halves
from tests.benchmarks.measure import Row

_Rows = Callable[[Generator], dict[str, np.ndarray]]

_DEPENDENT: dict[str, _Rows] = {
    "2 subjects × 60, ICC 0.5": lambda rng: in_subjects(rng, [60] * 2, 0.5),
    "3 subjects of 20 to 200, ICC 0.8": lambda rng: in_subjects(rng, [20, 80, 200], 0.8),
    "5 subjects × 120, ICC 0.95": lambda rng: in_subjects(rng, [120] * 5, 0.95),
    "10 subjects of 15 to 150, ICC 0.95": lambda rng: in_subjects(rng, [*range(15, 151, 15)], 0.95),
    "30 subjects × 40, ICC 0.97": lambda rng: in_subjects(rng, [40] * 30, 0.97),
    "AR 0.95, 400 readings": lambda rng: in_time(rng, 400, 0.95),
    "AR 0.99, 1,000 readings": lambda rng: in_time(rng, 1000, 0.99),
    "AR 0.99, 10,000 readings": lambda rng: in_time(rng, 10_000, 0.99),
}
_PLAINLY_TWO: dict[str, _Rows] = {
    "a step of 8 SD, AR 0.5": lambda rng: in_two_halves(in_time(rng, 1000, 0.5), 8),
    "4 + 4 mice 8 SD apart": lambda rng: in_two_halves(in_subjects(rng, [50] * 8, 0.5), 8),
}


def _generators(count: int) -> Iterator[Generator]:
    return (default_rng([2025, seed]) for seed in range(count))


def _clear_count(values: np.ndarray, **design: np.ndarray) -> int:
    return len(engine.clear_peaks(engine.analyze(values, **design)))


def _row(name: str, failures: list[bool], limit: float) -> Row:
    return Row(f"{name} ({len(failures)} samples)", 100 * np.mean(failures), limit=limit, unit="%")


def dependent_rows() -> Iterator[Row]:
    for name, draw in _DEPENDENT.items():
        results = [engine.analyze(**draw(rng)) for rng in _generators(100)]
        yield _row(
            f"False clear peak, {name}", [len(engine.clear_peaks(r)) > 1 for r in results], 7
        )
        intervals = [result.modes[0].interval for result in results]
        yield _row(f"Intervals that miss, {name}", [not a <= 0 <= b for a, b in intervals], 10)
    for name, draw in _PLAINLY_TWO.items():
        yield _row(
            f"Not two clear, {name}", [_clear_count(**draw(r)) != 2 for r in _generators(50)], 5
        )


def small_peaks() -> Iterator[Row]:
    missed = []
    for rng in _generators(100):
        rows, away = round(np.exp(rng.uniform(np.log(500), np.log(3000)))), rng.uniform(5, 10)
        small = rng.normal(rng.choice([-1, 1]) * away, rng.uniform(0.2, 1), rows)
        missed.append(_clear_count(np.append(rng.normal(size=100_000 - rows), small)) != 2)
    yield _row("A population of 0.5–3% in 100,000 rows, 5–10σ away, missed", missed, 5)
    tails = {
        "t, ν 2": lambda rng: rng.standard_t(2, 10**6),
        "Pareto 1.5": lambda rng: rng.pareto(1.5, 10**6),
        "lognormal, σ 0.8": lambda rng: rng.lognormal(0, 0.8, 10**6),
    }
    false = [_clear_count(draw(rng)) > 1 for draw in tails.values() for rng in _generators(15)]
    yield _row("False clear peak, heavy tails of 1M rows", false, 5)


def _peaks_by_scikit_learn(values: np.ndarray, most: int) -> int:
    """How many maxima the density has, of the best mixture by BIC."""
    column, grid = values[:, None], np.linspace(values.min(), values.max(), 2000)[:, None]
    fits = (GaussianMixture(count, random_state=0).fit(column) for count in range(1, most + 1))
    rising = np.diff(min(fits, key=lambda fit: fit.bic(column)).score_samples(grid)) > 0
    return int(np.count_nonzero(rising[:-1] & ~rising[1:]))


def _many(rng: Generator, count: int, n: int) -> np.ndarray:
    """Normals of unlike SD and share, 5.5 of their mean SD apart."""
    sds, shares = rng.uniform(0.8, 1.25, count), rng.uniform(1, 2, count)
    means = np.append(0, 2.75 * (sds[1:] + sds[:-1])).cumsum()
    which = rng.choice(count, n, p=shares / shares.sum())
    return rng.normal(100 + means[which], sds[which])


def many_peaks() -> Iterator[Row]:
    for count, n in ((4, 200), (7, 200), (11, 200), (14, 200), (9, 700), (14, 2000), (13, 20_000)):
        drawn = [_many(rng, count, n) for rng in _generators(20 if n < 10_000 else 5)]
        ours = np.mean([_clear_count(values) == count for values in drawn])
        peer = np.mean([_peaks_by_scikit_learn(values, count + 2) == count for values in drawn])
        work = f"{count} peaks in {n:,} rows, right in {ours:.0%} of {len(drawn)}"
        yield Row(f"{work}: behind scikit-learn", 100 * (peer - ours), limit=10, unit="points")


def coverage_by_shape() -> Iterator[Row]:
    shapes = [known_shapes.LOPSIDED, *known_shapes.TEXTBOOK["report"]]
    shapes += known_shapes.real_shapes("report")
    for n, count in ((200, 20), (2000, 20), (50_000, 10)):
        poor = []
        for shape in shapes:
            drawn = known_shapes.samples(shape.name, shape.draw, n, count, "report")
            ends = np.array([engine.analyze(x, log10=False).modes[0].interval for x in drawn])
            poor.append(np.mean((ends[:, 0] <= shape.peak) & (shape.peak <= ends[:, 1])) < 0.8)
        work = f"Of {len(shapes)} shapes, those covered in under 80% of {count} samples of {n:,}"
        yield Row(work, 100 * np.mean(poor), limit=5, unit="%")


def _cpu_seconds(values: np.ndarray, **design: np.ndarray) -> float:
    """For the first answer: ζ, the mode, every peak and the outliers."""
    times = []
    for _ in range(5):
        start = time.process_time()
        result = engine.analyze(values, **design)
        _ = result.mode, result.modes, result.outlier_count
        times.append(time.process_time() - start)
    return min(times)


def speed() -> Iterator[Row]:
    rng = default_rng(0)
    for count in (1, 3, 14):
        for n in (200, 10_000):
            work = f"First answer, {count} peaks in {n:,} values"
            yield Row(work, _cpu_seconds(_many(rng, count, n)), limit=0.03)
    for n in (10_000, 1_000_000):
        for name, rows in (
            ("subjects", in_subjects(rng, [n // 100] * 100, 0.3)),
            ("a time", in_time(rng, n, 0.9)),
        ):
            timed = partial(_cpu_seconds, rows.pop("values"))
            weighted = timed(weights=rng.uniform(1, 2, n))
            yield Row(f"The same with {name}, {n:,} rows", timed(**rows), weighted, "weights", 1.5)


def run() -> Iterator[Row]:
    for part in (dependent_rows, small_peaks, many_peaks, coverage_by_shape, speed):
        yield from part()
