"""Remakes the manual's pictures and those of the start screen, from the real window.

With `--review FOLDER [FILE…]` it pictures every place for each example or file instead, light and
dark, at two sizes. Set QT_SCALE_FACTOR=2 for a screen at 200%.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from nbfreq_desktop.assets import DOCS
from nbfreq_desktop.charts.model import Note
from nbfreq_desktop.ui.app import start_application
from nbfreq_desktop.ui.files.examples import EXAMPLES
from nbfreq_desktop.ui.places.registry import PLACES
from nbfreq_desktop.ui.plots.canvas import Canvas
from nbfreq_desktop.ui.shell.start import picture_path
from nbfreq_desktop.ui.shell.window import MainWindow
from nbfreq_desktop.ui.tasks import activity
from nbfreq_desktop.ui.widgets import theme
from tests.ui.driving import pick


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def settle() -> None:
    for _ in range(2):
        pause(300)
        while activity().running:
            pause(30)
    pause(300)


def take(widget: QWidget, path: Path) -> None:
    settle()
    if isinstance(widget, MainWindow):
        widget.statusBar().clearMessage()
    path.parent.mkdir(parents=True, exist_ok=True)
    widget.grab().save(str(path))
    Image.open(path).convert("RGB").save(path, optimize=True)


def opened(window: MainWindow, source: str):
    window.documents.put(None)
    if source in EXAMPLES:
        window.opener.open_example(source)
    else:
        window.opener.open_file(Path(source))
    settle()
    return window.workspace


def start_screen(window: MainWindow) -> None:
    for example in (each.id for each in EXAMPLES.values() if each.pictured):
        chart = opened(window, example).shown_figure().plot.chart
        layers = [layer for layer in chart.layers if not isinstance(layer, Note)]
        bare = replace(chart, x=replace(chart.x, visible=False), layers=layers, equal_aspect=False)
        canvas = Canvas()
        canvas.resize(320, 220)
        canvas.show()
        for name in ("dark", "light"):
            theme.use_theme(name)
            canvas.draw(bare)
            take(canvas, picture_path(example, name == "dark"))
        canvas.hide()


def manual(window: MainWindow) -> None:
    images = DOCS / "images"
    window.documents.put(None)
    take(window, images / "start.png")
    workspace = opened(window, "penguins")
    workspace.account.dismiss.click()
    take(window, images / "shape.png")
    workspace.export_shown_figure()
    settle()
    take(QApplication.activeModalWidget(), images / "export.png")
    QApplication.activeModalWidget().close()
    workspace.shape.histogram.pin_button.click()
    workspace.show_place("data", "overview")
    take(window, images / "data.png")
    workspace.show_place("compare", "peaks")
    take(window, images / "explained.png")
    pick(workspace.bar.groups, "Species")
    workspace.show_place("compare", "groups")
    take(window, images / "compare.png")
    workspace.shown_figure().pin_button.click()
    settle()
    report = workspace.show_place("report")
    report.contents.list.selectAll()
    report.contents.combine.click()
    settle()
    QApplication.activeModalWidget().accept()
    settle()
    report.pages.verticalScrollBar().setValue(240)
    take(window, images / "report.png")
    opened(window, "logger").account.dismiss.click()
    take(window, images / "time.png")
    take(opened(window, "two_peaks").shape.histogram, images / "histogram.png")


def review(window: MainWindow, folder: Path, sources: list[str]) -> None:
    for source in sources:
        workspace = opened(window, source)
        for name in ("light", "dark"):
            theme.use_theme(name)
            for width, height in ((1280, 720), (1920, 1080)):
                window.resize(width, height)
                for place in PLACES:
                    workspace.show_place(place)
                    take(window, folder / f"{Path(source).stem}-{place}-{name}-{width}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--review", type=Path, metavar="FOLDER")
    parser.add_argument("files", nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        start_application(Path(profile)).setQuitOnLastWindowClosed(False)
        window = MainWindow()
        window.resize(1280, 760)
        window.show()
        if options.review:
            real = [each.id for each in EXAMPLES.values() if each.credit]
            review(window, options.review, options.files or real)
        else:
            start_screen(window)
            manual(window)
        activity().shut_down()


if __name__ == "__main__":
    main()
