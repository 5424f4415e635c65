"""The window: time to each result, frames a second, the longest stall, and Cancel."""

import gc
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication
from scipy.stats import gaussian_kde

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.export import outputs
from nbfreq_desktop.study.storage.file import save_study
from nbfreq_desktop.topics.examples import simulated
from nbfreq_desktop.ui.places.registry import PLACES
from nbfreq_desktop.ui.plots.plot import Plot
from nbfreq_desktop.ui.shell.window import MainWindow
from nbfreq_desktop.ui.tasks import activity
from nbfreq_desktop.ui.widgets import theme
from nbfreq_desktop.ui.widgets.tabs import ViewTabs
from tests.benchmarks import samples
from tests.benchmarks.measure import Row, best
from tests.benchmarks.stage import at_rest, run_until, staged, watch
from tests.helpers import study_of
from tests.ui.driving import show_study, shows_content

FRAMES, STALL = 90, 0.1
LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def _step(name: str, act: Callable[[], object], done: Callable[[], object] | None = None) -> Row:
    taken, stall = watch(act, done)
    return Row(f"Longest stall: {name} (takes {taken:.2f} s)", stall, limit=STALL)


def _plotted(window: MainWindow) -> Callable[[], bool]:
    """True once a study other than the present one has its histogram on show."""
    old = window.document and window.document.history

    def plotted() -> bool:
        document = window.document
        return bool(
            document and document.history is not old and shows_content(window.workspace.shape.body)
        )

    return plotted


def _frames(name: str, plot: Plot, modifier: object = PLAIN, button: object = LEFT) -> Row:
    """Each frame is one event of the mouse, and all the painting that follows from it."""
    area, viewport = plot.box.geometry(), plot.viewport()

    def send(kind: QEvent.Type, frame: int) -> None:
        at = QPointF(area.left() + area.width() * (0.2 + 0.5 * frame / FRAMES), area.center().y())
        event = QMouseEvent(kind, at, at, button, button, modifier)
        if name == "zooming":
            notch = QPoint(0, 15 if frame < FRAMES / 2 else -15)
            event = QWheelEvent(
                at, at, QPoint(), notch, NONE, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
            )
        QApplication.sendEvent(viewport, event)
        QApplication.processEvents()
        QApplication.processEvents()

    if button == LEFT:
        send(QEvent.Type.MouseButtonPress, 0)
    start = time.perf_counter()
    for frame in range(FRAMES):
        send(QEvent.Type.MouseMove, frame)
    each = (time.perf_counter() - start) / FRAMES
    if button == LEFT:
        send(QEvent.Type.MouseButtonRelease, FRAMES)
    run_until(at_rest())
    return Row(f"One frame of {name}, 10M values ({1 / each:.0f} a second)", each, limit=1 / 30)


def _opening(window: MainWindow, scratch: Path) -> Iterator[Row]:
    yield _step("the first example", partial(window.opener.open_example, "two_peaks"))
    path = samples.csv_of(scratch, 10**6)

    def peer() -> None:
        values = pd.read_csv(path)["value"].to_numpy()
        gaussian_kde(values)(np.linspace(values.min(), values.max(), 200))

    runs = [watch(partial(window.opener.open_file, path), _plotted(window)) for _ in range(3)]
    beside = "read_csv and gaussian_kde"
    yield Row("Opening a 1M-row CSV to the first plot", min(runs)[0], best(peer, 2), beside, 0.25)
    yield Row("Longest stall: opening it", max(stall for _, stall in runs), limit=STALL)

    path = samples.csv_of(scratch, 500_000, labels=True)
    yield _step("500,000 distinct labels", partial(window.opener.open_file, path), _plotted(window))
    rows = window.workspace.rows
    order = Qt.SortOrder.DescendingOrder
    yield _step("sorting them", partial(rows.view.horizontalHeader().setSortIndicator, 0, order))
    yield _step("searching them", partial(rows.search.setText, "se 4999"))
    window.document.path = scratch / "labels.nbfreq"
    yield _step("saving them", window.saver.save)
    yield _step("reopening them", partial(window.opener.open_file, window.document.path))
    book = scratch / "book.xlsx"
    pd.read_csv(path, nrows=100_000).to_excel(book, index=False)
    gc.collect()  # what openpyxl left in making the file is not the app's to pay for
    yield _step("a 100,000-row xlsx", partial(window.opener.open_file, book), _plotted(window))


def _ten_million(window: MainWindow, scratch: Path) -> Iterator[Row]:
    path = scratch / "huge.nbfreq"
    save_study(study_of(x=samples.lognormal(10**7)), path)
    yield _step("a 10M study to its plot", partial(window.opener.open_file, path), _plotted(window))
    workspace, document = window.workspace, window.document
    histogram = workspace.shape.histogram.plot
    yield _frames("dragging ζ", workspace.shape.sweeps.pg.plot)
    yield _frames("panning", histogram, SHIFT)
    yield _frames("zooming", histogram, button=NONE)
    yield _frames("hovering", histogram, button=NONE)
    yield _step("selecting half of 10M", partial(document.select_between, 0, 20))
    yield _step(
        "unticking them", workspace.rows.row_actions[2].trigger, lambda: not document.pending
    )
    watch(lambda: (document.undo(), document.select(np.empty(0, int))))
    for view in ("numbers", "populations", "evidence", "methods", "fit", "network"):
        yield _step(f"Shape's {view} at 10M", partial(document.go, "shape", view))
    watch(partial(document.go, "shape", "curve"))
    yield _step("the export window at 10M", workspace.export_shown_figure)
    QApplication.activeModalWidget().close()
    report = outputs.report_writer(document.session, "pdf")
    yield _step("a PDF report at 10M", partial(workspace.exporter.write, scratch / "a.pdf", report))
    yield _step("saving 10M", window.saver.save)

    document.change_part("", Settings, steps=200)
    run_until(at_rest())
    sweeps = workspace.shape.sweeps.later
    sweeps.button.click()
    run_until(window.busy.isVisible)
    freed, _ = watch(window.busy.cancel, sweeps.button.isVisible)
    yield Row("Cancelling a 10M sweep, until the window is free", freed, limit=0.25)
    sweeps.button.click()
    run_until(window.busy.isVisible)
    ended, _ = watch(window.busy.cancel, lambda: not activity().running)
    yield Row("The same, until its thread has ended", ended)


def _every_view(window: MainWindow, place: str, data: str) -> Iterator[Row]:
    yield _step(f"{data} in {PLACES[place].title}", partial(window.document.go, place))
    for tabs in window.workspace.pages[place].findChildren(ViewTabs):
        for index in filter(tabs.isTabVisible, range(tabs.count())):
            if index != tabs.currentIndex():
                yield _step(f"{data}, {tabs.tabText(index)}", partial(tabs.setCurrentIndex, index))


def _other_work(window: MainWindow, scratch: Path) -> Iterator[Row]:
    for name, study in (("53 years", samples.years()), ("1,000 groups", samples.groups())):
        yield _step(f"opening {name}", partial(show_study, window, study))
        yield from _every_view(window, "compare", name)
    rows = outputs.csv_writer(window.document.session, "rows")
    write = window.workspace.exporter.write
    yield _step("1M rows as CSV", partial(write, scratch / "a.csv", rows))
    watch(partial(show_study, window, simulated.two_peaks()))
    yield _step("drawing a network of 600 rows", partial(window.document.go, "shape", "network"))
    for name in ("dark", "system"):
        yield _step(f"changing to the {name} theme", partial(theme.use_theme, name))
    yield _step("the gallery", partial(window.opener.open_example, "gallery"))
    for name in ("messages", "traces", "pictures"):
        yield _step(f"the map of simulated {name}", partial(window.opener.open_example, name))
    random = np.random.default_rng(0)
    words = np.array([f"w{index}" for index in range(5000)])
    texts = [" ".join(row) for row in words[random.zipf(1.3, (100_000, 12)) % 5000].tolist()]
    path = scratch / "texts.csv"
    pd.DataFrame({"kind": random.choice(["a", "b"], len(texts)), "text": texts}).to_csv(
        path, index=False
    )
    yield _step("the map of 100,000 texts", partial(window.opener.open_file, path, True))
    watch(partial(window.opener.open_example, "species"))
    for place in PLACES:
        yield from _every_view(window, place, "penguins")


def _dependent_rows(window: MainWindow, _: Path) -> Iterator[Row]:
    random, rows = np.random.default_rng(0), np.arange(10**6)
    mouse = rows // 1000
    area = random.normal(100, 10, 1000)[mouse] + random.normal(0, 20, len(rows))
    mice = study_of(drug=np.array(["a", "b"])[mouse % 2], mouse=mouse + 1, area=area)
    yield _step("opening 1M cells in 1,000 mice", partial(show_study, window, mice))
    yield from _every_view(window, "compare", "1M cells")
    rows = np.arange(10**7)
    level = np.sin(rows * 2 * np.pi / 86_400) + (rows > 6e6) + random.normal(size=len(rows))
    logger = study_of(time=rows * 1.0, level=level).changed(column="level")
    yield _step("opening 10M readings", partial(show_study, window, logger))
    yield _step("10M readings in Time", partial(window.document.go, "time"))


def run() -> Iterator[Row]:
    with staged() as (window, scratch):
        for part in (_opening, _ten_million, _dependent_rows, _other_work):
            yield from part(window, scratch)
