"""How often `changes` is wrong on simulated series, and how long it and the record take."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.stats import rankdata

from nbfreq_desktop.engine import Changes, changes
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.tables import Column, Table
from nbfreq_desktop.topics.time.record_plot import record_chart
from tests.benchmarks.measure import Row, race
from tests.benchmarks.series import RISE_AND_RETURN, STEADY, STEP, TREND, wandering

SAMPLES, SEED = 1000, 2027


def _percent(name: str, wrong: list[bool], limit: float | None = None) -> Row:
    return Row(f"{name}, of {len(wrong)}", 100 * float(np.mean(wrong)), limit=limit, unit="%")


def _found(levels: np.ndarray, correlation: float = 0) -> list[Changes]:
    random = np.random.default_rng(SEED)
    return [changes(levels + wandering(random, len(levels), correlation)) for _ in range(SAMPLES)]


def _steps_anywhere() -> list[Changes]:
    """Steps of 1 SD in 100 readings, with at least ten on either side."""
    random = np.random.default_rng(SEED)
    places = random.integers(10, 91, SAMPLES)
    return [changes((np.arange(100) >= at) + random.normal(size=100)) for at in places]


def _misplaced(found: list[Changes], time: int) -> list[bool]:
    stepped = [each.step_list for each in found if each.step_list]
    return [not any(step.low <= time <= step.high for step in steps) for steps in stepped]


def false_claims() -> Iterator[Row]:
    for index, (name, draw) in enumerate(STEADY.items()):
        random = np.random.default_rng([SEED, index])
        claimed = [changes(*draw(random)).form != "steady" for _ in range(SAMPLES)]
        yield _percent(f"Change claimed: {name}", claimed, 7)


def true_changes() -> Iterator[Row]:
    steps, returns, trends = map(_found, (STEP, RISE_AND_RETURN, TREND))
    for name, found in (("Step of 1 SD", steps), ("Rise and return", returns), ("Trend", trends)):
        yield _percent(f"{name} missed", [each.form == "steady" for each in found], 10)
    anywhere = _steps_anywhere()
    yield _percent("Step of 1 SD anywhere missed", [each.form == "steady" for each in anywhere])
    for name, found in (("Step of 1 SD", steps), ("Step of 1 SD anywhere", anywhere)):
        yield _percent(f"{name} called a step", [each.form == "steps" for each in found])
    missed = [each.form == "steady" for each in _found(1.5 * TREND, 0.5)]
    yield _percent("Trend of 3 SD missed, AR 0.5", missed)
    yield _percent("Trend of 2 SD called a step", [each.form == "steps" for each in trends], 10)
    for rise in (1, 4):
        called = [each.form == "steps" for each in _found(TREND * rise / 2)]
        yield _percent(f"Trend of {rise} SD called a step", called, 10)
    yield _percent("Interval misses a step of 1 SD", _misplaced(steps, 49), 10)
    yield _percent("Interval misses a step of 2 SD", _misplaced(_found(2 * STEP), 49), 10)
    long = _found(2.0 * (np.arange(1000) >= 300), 0.8)
    yield _percent("Interval misses a step of 2 SD, AR 0.8, n = 1,000", _misplaced(long, 299), 10)
    for name, found, slope in (("", trends, 0.02), (", AR 0.8", _found(TREND, 0.8), 0.02)):
        missed = [not each.slope_interval[0] <= slope <= each.slope_interval[1] for each in found]
        yield _percent(f"Interval misses the slope{name}", missed)


def _logger(size: int) -> tuple[np.ndarray, np.ndarray]:
    """A reading each minute, with a daily cycle and a step."""
    minutes = np.arange(size)
    values = wandering(np.random.default_rng(SEED), size, 0.5) + (minutes > size / 3)
    return values + np.sin(2 * np.pi * minutes / 1440), np.datetime64("2001-01-01T00:00") + minutes


def _once(name: str, call: Callable[[], object]) -> Row:
    start = time.process_time()
    call()
    return Row(name, time.process_time() - start)


def speed() -> Iterator[Row]:
    import ruptures

    many, dates = _logger(1_000_000)
    yield race("1M readings", lambda: changes(many, dates), "rankdata", lambda: rankdata(many), 5)
    few, few_dates = _logger(10_000)
    yield race(
        "10,000 readings",
        lambda: changes(few, few_dates),
        "ruptures.Binseg, 3 steps",
        lambda: ruptures.Binseg(model="l2").fit(few).predict(n_bkps=3),
        0.5,
        repeats=3,
    )
    values, dates = _logger(10_000_000)
    seconds = dates.astype("M8[s]").astype(float)
    columns = Column("time", "date", seconds), Column.of_numbers("x", values)
    study = Study.begin(Table("logger", columns, np.arange(len(values))))
    session = Session(study.changed(column="x", rows=RowOptions((), ("time",))))
    yield _once("Record of 10M readings, at first", lambda: record_chart(session, (None, None)))
    for name, limits in (("all", (None, None)), ("a hundredth", (seconds[0], seconds[100_000]))):
        yield _once(f"The same, zoomed to {name}", partial(record_chart, session, limits))


def run() -> Iterator[Row]:
    yield from false_claims()
    yield from true_changes()
    yield from speed()
