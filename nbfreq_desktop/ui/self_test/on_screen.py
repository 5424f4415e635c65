"""Checks of the real window."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtGui import QFontDatabase, QIcon, QImage
from PySide6.QtWidgets import QApplication, QMessageBox, QPlainTextEdit, QTabBar

from nbfreq_desktop.assets import DOCS, ICON
from nbfreq_desktop.export import outputs
from nbfreq_desktop.topics.shape import figures
from nbfreq_desktop.ui.files.examples import EXAMPLES
from nbfreq_desktop.ui.places.registry import PLACES
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.self_test.expecting import expect, expect_equal, expect_near
from nbfreq_desktop.ui.shell import help as manual
from nbfreq_desktop.ui.shell.window import MainWindow
from nbfreq_desktop.ui.shell.workspace import Workspace
from nbfreq_desktop.ui.tasks import activity


def _settle() -> None:
    """Runs the window until its workers, and those that they lead to, have finished."""
    idle = 0
    while idle < 4:
        loop = QEventLoop()
        QTimer.singleShot(25, loop.quit)
        loop.exec()
        idle = 0 if activity().running else idle + 1


@contextmanager
def _window() -> Iterator[MainWindow]:
    """A window in which any message box fails the check. It closes without asking to save."""
    window, messages = MainWindow(), []

    def dismiss() -> None:
        for box in window.findChildren(QMessageBox):
            if box.isVisible():
                messages.append(box.text())
                box.reject()

    watch = QTimer(window, interval=20)
    watch.timeout.connect(dismiss)
    watch.start()
    window.show()
    try:
        yield window
    finally:
        window.documents.put(None)
        window.close()
        _settle()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        expect_equal(messages, [], "the messages shown")


def _open(window: MainWindow, example: str) -> Workspace:
    window.opener.open_example(example)
    _settle()
    if window.workspace is None:
        raise AssertionError(f"The example {example} did not open")
    return window.workspace


def window_and_exports(folder: Path) -> None:
    with _window() as window:
        expect(not QIcon(str(ICON)).pixmap(64).isNull(), "the icon to load")
        expect("DejaVu Sans" in QFontDatabase.families(), "the font for symbols to load")
        expect("Inter" in QFontDatabase.families(), "the window's typeface to load")
        workspace = _open(window, "two_peaks")
        session = workspace.document.session
        # The example is drawn from normal distributions around these two lengths.
        peaks = [mode.value for mode in session.analysis().result.modes[:2]]
        expect_near(peaks, [24, 35], "the peaks of the fish lengths", within=1.5)
        workspace.exporter.write(folder / "rows.csv", outputs.csv_writer(session, "rows"))
        workspace.exporter.write(
            folder / "histogram.png", outputs.figure_writer(session, figures.HISTOGRAM, "png")
        )
        _settle()
        expect(window.grab().save(str(folder / "window.png")), "a picture of the window")
    with (folder / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    expect_equal(len(rows), 600, "the number of exported rows")
    ends = sorted(rows, key=lambda row: float(row["value"]))
    flags = [ends[place]["outlier"].lower() for place in (0, 200, -1)]
    expect_equal(flags, ["true", "false", "true"], "the shortest, an ordinary and the longest fish")
    dots = QImage(str(folder / "histogram.png")).dotsPerMeterX()
    expect_near(dots * 0.0254, 300, "the figure's dots per inch", within=0.1)


def every_example(_: Path) -> None:
    for example in EXAMPLES:
        with _window() as window:
            workspace = _open(window, example)
            views = workspace.pages[workspace.place].findChildren(FigureView)
            expect(any(view.isVisible() for view in views), f"a plot of the example {example}")


def every_place(_: Path) -> None:
    with _window() as window:
        workspace = _open(window, "panel")
        for place in PLACES:
            page = workspace.show_place(place)
            _settle()
            expect(not page.grab().isNull(), f"the place {place} to be painted")
            for tabs in page.findChildren(QTabBar):
                for index in filter(tabs.isTabVisible, range(tabs.count())):
                    tabs.setCurrentIndex(index)
                    _settle()


def help_and_licences(_: Path) -> None:
    with _window() as window:
        reader = manual.HelpWindow(window)
        for name in reader.pages:
            source = (DOCS / name).read_text(encoding="utf-8")
            reader.show_page(name)
            title = source.splitlines()[0].lstrip("# ")
            expect(title in reader.browser.toPlainText(), f"the help to show “{title}”")
            for picture in re.findall(r"!\[[^]]*]\(([^)]+)\)", source):
                expect(not QImage(str(DOCS / picture)).isNull(), f"the picture {picture} to load")
        manual.show_about(window)
        shown = "".join(box.toPlainText() for box in window.findChildren(QPlainTextEdit))
        expect(re.search(r"igraph \d.*GPL", shown), "About to give igraph's licence")


CHECKS = (window_and_exports, every_example, every_place, help_and_licences)
