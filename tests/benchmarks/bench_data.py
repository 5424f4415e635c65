"""Working on the data: formulas, corrections, stacked files, counts, the sheet and the overview."""

import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.storage.history import History
from nbfreq_desktop.tables import ImportOptions
from nbfreq_desktop.tables.stacking import read_stack
from nbfreq_desktop.topics.shape.headline import headline
from nbfreq_desktop.ui.shell.window import MainWindow
from tests.benchmarks import samples
from tests.benchmarks.measure import Row, race
from tests.benchmarks.stage import at_rest, run_until, staged, watch
from tests.helpers import study_of
from tests.ui.driving import show_study

FRAMES, STALL = 60, 0.1


def _large(rows: int) -> Study:
    return study_of(mass=samples.lognormal(rows), length=samples.lognormal(rows, 1))


def _formulas(study: Study) -> Iterator[Row]:
    mass, length = (column.numbers() for column in study.table.columns)
    kinds = np.array(["large", "small"], object)
    for formula, peer in {
        "mass / length^2": lambda: mass / length**2,
        "(ln(mass) - mean(mass)) / sd(mass)": lambda: (np.log(mass) - mass.mean()) / mass.std(),
        'if(mass < 18, "small", "large")': lambda: kinds[(mass < 18).astype(np.intp)],
    }.items():

        def ours(formula: str = formula) -> object:
            return editing.compute(Study(study.base, study.setup), "new", formula).table

        yield race(f"`{formula}`, 10M rows", ours, "NumPy", peer, 2, 3)


def _stacks(folder: Path) -> Iterator[Row]:
    for title, preamble in (("", ""), (", each under a title of its own", "Run {}\n")):
        (runs := folder / f"runs{len(title)}").mkdir()
        for run in range(200):
            cells = {name: samples.lognormal(5000, run + 200 * n) for n, name in enumerate("xyz")}
            text = pd.DataFrame(cells).round(4).to_csv(index=False)
            (runs / f"run{run}.csv").write_text(preamble.format(run) + text)
        skip = preamble.count("\n")
        yield race(
            f"200 files of 5,000 × 3, stacked{title}",
            lambda runs=runs: read_stack(runs, ImportOptions()),
            "a loop of `pandas.read_csv`",
            lambda runs=runs, skip=skip: [pd.read_csv(p, skiprows=skip) for p in runs.iterdir()],
            1.5,
            3,
        )


def _counts() -> Row:
    values = np.arange(1000)
    shares = np.exp(-(((values - 500) / 150) ** 2))

    def answer(total: int) -> str:
        counts = np.round(shares / shares.sum() * total)
        return headline(Session(study_of(size=values, count=counts)).analysis())

    return race(
        "A frequency table of 1,000 lines that counts a billion",
        lambda: answer(10**9),
        "one that counts 100,000",
        lambda: answer(10**5),
        1.5,
    )


def _kept_for_undo() -> Row:
    history = History(_large(1_000_000))
    tracemalloc.start()
    for row in range(100):
        history.record("correction", editing.correct(history.study, "mass", row, "20"))
    held = tracemalloc.get_traced_memory()[0] / 1e6
    tracemalloc.stop()
    return Row("Memory held after 100 corrections among 1M rows", held, unit="MB")


def _show(window: MainWindow, study: Study) -> None:
    show_study(window, study)
    run_until(at_rest())


def _correcting(window: MainWindow) -> Row:
    _show(window, _large(1_000_000))
    document, page = window.document, window.workspace.show_place("data")
    document.go("shape")
    times = []
    for row in range(5):
        old = document.analysis
        times.append(
            watch(
                lambda row=row: page.sheet.cells.typed.emit("mass", row, "20"),
                lambda old=old: document.analysis is not old,
            )[0]
        )
    return Row("Correcting one cell among 1M rows, to the plot", float(np.median(times)), limit=0.2)


def _sheet(window: MainWindow, study: Study) -> Iterator[Row]:
    _show(window, study)
    document, workspace = window.document, window.workspace
    yield Row(
        "Longest stall: opening a sheet of 10M rows",
        watch(lambda: document.go("data"))[1],
        limit=STALL,
    )
    sheet = workspace.pages["data"].sheet

    def frames() -> float:
        start, bar = time.perf_counter(), sheet.verticalScrollBar()
        for frame in range(FRAMES):
            bar.setValue(bar.maximum() * frame // FRAMES)
            sheet.repaint()
        return (time.perf_counter() - start) / FRAMES

    yield Row("One frame, dragging through 10M rows", frames(), limit=1 / 30)
    header = sheet.horizontalHeader()
    for name, act in {
        "sorting": lambda: header.setSortIndicator(0, header.sortIndicatorOrder()),
        "searching": lambda: sheet.search("12.34"),
        "ending the search": lambda: sheet.search(""),
        "selecting all": sheet.selectAll,
    }.items():
        taken, stall = watch(act)
        yield Row(f"Longest stall: {name} (takes {taken:.2f} s)", stall, limit=STALL)
    yield Row("One frame, sorted and all selected", frames(), limit=1 / 30)
    sheet.clearSelection()
    document.edit("new column", editing.compute(document.study, "new", "mass / length^2"))
    run_until(at_rest())
    start = time.perf_counter()
    document.undo()
    yield Row("Undoing a formula over 10M rows", time.perf_counter() - start, limit=0.05)
    run_until(at_rest())


def _overview(window: MainWindow) -> Iterator[Row]:
    columns = {f"v{seed}": samples.lognormal(5000, seed).round(seed % 4) for seed in range(300)}
    _show(window, study_of(**columns))
    start = time.perf_counter()
    view = window.workspace.show_place("data", "overview").overview
    run_until(lambda: view.lines.line(view.rowAt(view.viewport().height() - 1)))
    session = "Overview of 300 columns of 5,000 rows"
    yield Row(f"{session}: the first screenful", time.perf_counter() - start, limit=0.3)
    run_until(lambda: view.lines.line(299))
    yield Row(f"{session}: all", time.perf_counter() - start, limit=4)


def run() -> Iterator[Row]:
    large = _large(10_000_000)
    yield from _formulas(large)
    yield _counts()
    yield _kept_for_undo()
    with staged() as (window, folder):
        yield from _stacks(folder)
        yield from _overview(window)
        yield _correcting(window)
        yield from _sheet(window, large)
