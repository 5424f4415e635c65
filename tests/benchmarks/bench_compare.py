"""Many series at once, through Python."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, pairwise
from time import perf_counter

import numpy as np
from scipy import stats

import nbfreq_desktop as nb
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.sections import groups_section
from tests.benchmarks import samples
from tests.benchmarks.measure import Row, best, peak_megabytes, race


def _fifty_groups() -> Iterator[Row]:
    groups = {index: samples.lognormal(2000, index) for index in range(50)}

    def ours(paired: bool = False) -> object:
        found = nb.compare(groups, paired=paired)
        return found.pairs, found.p_same_distribution

    def theirs() -> None:
        stats.kruskal(*groups.values())
        for a, b in combinations(groups.values(), 2):
            stats.ttest_ind(a, b, equal_var=False).confidence_interval()
            stats.mannwhitneyu(a, b)

    session = "50 groups of 2,000 rows, all 1,225 pairs"
    yield Row(session, best(ours, 3), limit=2)
    yield race(session, ours, "SciPy's Welch and Mann–Whitney tests, with no peaks", theirs, 0.5, 2)
    yield Row(f"{session}, paired", best(lambda: ours(paired=True), 2), limit=2)


def _fresh(session: Callable[[Session], object], repeats: int) -> float:
    """On a new table each time, since a table remembers its groups."""
    works = [Session(samples.groups()) for _ in range(repeats)]
    return best(lambda: session(works.pop()), repeats)


def _thousand_groups() -> Iterator[Row]:
    session = "1,000 groups in 1M rows"
    first = _fresh(lambda each: groups_section(each, silent, early=True), 3)
    yield Row(f"{session}: the first figure and table", first, limit=0.5)
    heard: list[float] = []
    whole = _fresh(lambda each: groups_section(each, lambda _: heard.append(perf_counter())), 1)
    held = Session(samples.groups())
    memory = peak_megabytes(lambda: groups_section(held, silent))
    yield Row(f"{session}: all peaks and tests", whole, limit=10, peak_mb=memory)
    yield Row(
        f"{session}: longest wait for progress", max(b - a for a, b in pairwise(heard)), limit=0.5
    )


def subjects() -> Iterator[Row]:
    """Beside the mixed model that a statistician would fit."""
    import statsmodels.api as sm

    random = np.random.default_rng(0)
    subject = np.repeat(np.arange(1000), 1000)
    values, treated = random.normal(10 + random.normal(size=1000)[subject]), subject >= 500

    groups, subjects = ({"a": each[~treated], "b": each[treated]} for each in (values, subject))

    def ours(*wanted: str) -> object:
        found = nb.compare(groups, subjects=subjects)
        return [getattr(found, name) for name in wanted]

    def theirs() -> object:
        return sm.MixedLM(values, sm.add_constant(treated.astype(float)), subject).fit()

    for what, wanted, limit in (
        ("the test of the means, and of the distributions", ("p", "p_same_distribution"), 0.1),
        ("with medians and peaks too", ("p_same_distribution", "pairs"), None),
    ):
        name = f"1M rows in 1,000 subjects: {what}"
        yield race(name, partial(ours, *wanted), "statsmodels' MixedLM", theirs, limit, 2)


def run() -> Iterator[Row]:
    years = samples.years()

    def sweep_years() -> None:
        for analysis in compare(Session(years)).analyses:
            _ = analysis.result.mode, analysis.sweep()

    yield Row("53 years of 200 values, each with its sweep", best(sweep_years, 3), limit=2)
    yield from _fifty_groups()
    yield from _thousand_groups()
    yield from subjects()
