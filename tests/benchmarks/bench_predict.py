"""How often Predict beats chance on labels that mean nothing, where rows are not independent."""

from collections.abc import Iterator

import numpy as np
from scipy.signal import lfilter

from nbfreq_desktop.engine.intervals import Estimate
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import Table
from nbfreq_desktop.topics.map.models.scoring import scores_of
from nbfreq_desktop.topics.map.opening import begin
from nbfreq_desktop.topics.map.results import inputs
from tests.benchmarks.measure import Row

SAMPLES, COLUMNS = 150, "abcdef"


def _balanced_accuracy(values: np.ndarray, classes: np.ndarray, **more: object) -> Estimate:
    """From the table alone: the subject or the time is left for the app to find."""
    columns = {**more, **dict(zip(COLUMNS, values.T, strict=True))}
    table = Table.from_arrays("t", {**columns, "class": [("ill", "well")[k] for k in classes]})
    session = Session(begin(table, choices=MapChoices("table", tuple(columns), "class")))
    return scores_of(inputs.cross_validation(session)).balanced


def patients(random: np.random.Generator, count: int, equal: bool) -> Estimate:
    sizes = np.full(count, 15) if equal else random.integers(3, 40, count)
    patient = np.repeat(np.arange(count), sizes)
    levels = random.normal(size=(count, len(COLUMNS)))[patient]
    values, classes = random.normal(levels, 0.3), (random.permutation(count) % 2)[patient]
    return _balanced_accuracy(values, classes, patient=[f"P{k}" for k in patient])


def before_and_after(random: np.random.Generator, correlation: float) -> Estimate:
    values = lfilter([1], [1, -correlation], random.normal(size=(900, len(COLUMNS))), axis=0)[300:]
    return _balanced_accuracy(values, np.arange(600) // 300, time=np.arange(600) / 2)


def run() -> Iterator[Row]:
    random = np.random.default_rng(2024)
    cases = {
        f"{count} patients of {'equal' if equal else 'unequal'} size": (patients, count, equal)
        for count, equal in ((4, True), (6, True), (10, False), (20, True), (30, False))
    } | {f"before and after, AR {r}": (before_and_after, r) for r in (0.9, 0.99)}
    for name, (draw, *options) in cases.items():
        rates = [draw(random, *options) for _ in range(SAMPLES)]
        beside = f"mean balanced accuracy {np.mean([rate.value for rate in rates]):.0%}"
        false = 100 * np.mean([rate.low > 0.5 for rate in rates])
        yield Row(f"Said to beat chance: {name}", false, beside=beside, limit=7, unit="%")
