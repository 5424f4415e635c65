"""The Format pane: the time from a change until the figure is painted with it."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtWidgets import QApplication

from nbfreq_desktop.study import edits
from nbfreq_desktop.topics.report.formatting import FormatTarget
from nbfreq_desktop.ui.shell.window import MainWindow
from nbfreq_desktop.ui.tasks import activity
from tests.benchmarks.measure import Row
from tests.benchmarks.stage import run_until, staged, watch
from tests.helpers import study_of
from tests.ui.driving import show_study

LIMIT, REPEATS = 0.1, 9
#: For each place, options with two values that they take in turn.
CHANGES = {
    "shape": {"line_width": (2.0, 1.0), "x_limits": ((1, 90), (None, None))},
    "compare": {"dot_size": (2.0, 1.0), "upright": (False, True), "log_x": (True, False)},
}


def _redraw(window: MainWindow, name: str, value: object) -> float:
    """Seconds of processor time, on all threads, so that other programs do not count."""
    view, document = window.workspace.shown_figure(), window.document
    start = time.process_time()
    document.edit("format", FormatTarget(view.recipe).changed(document.study, **{name: value}))
    if activity().running:
        run_until(lambda: not activity().running)
    QApplication.processEvents()
    window.repaint()
    return time.process_time() - start


def _rows(window: MainWindow, place: str, size: int) -> Iterator[Row]:
    values = np.random.default_rng(0).normal(50, 5, size)
    study = study_of(x=values, group=np.resize(["a", "b", "c", "d"], size)).changed(column="x")
    watch(
        partial(show_study, window, study if place == "shape" else edits.compare_by(study, "group"))
    )
    watch(partial(window.workspace.show_place, place))
    watch(window.workspace.shown_figure().format_button.click)
    for name, in_turn in CHANGES[place].items():
        times = [_redraw(window, name, in_turn[index % 2]) for index in range(REPEATS)]
        yield Row(f"Format, {place}, {size:,} rows: {name}", float(np.median(times)), limit=LIMIT)


def run() -> Iterator[Row]:
    with staged() as (window, _):
        for size in (300, 100_000):
            for place in CHANGES:
                yield from _rows(window, place, size)
