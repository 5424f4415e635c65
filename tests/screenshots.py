"""Remakes the pictures in docs/images from the real window."""

import sys
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.assets import DOCS
from nbfreq_desktop.ui.app import start_application
from nbfreq_desktop.ui.tasks import activity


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


def take(widget: QWidget, name: str) -> None:
    settle()
    path = DOCS / "images" / f"{name}.png"
    path.parent.mkdir(exist_ok=True)
    widget.grab().save(str(path))
    # A palette keeps the manual, which ships in every build, small.
    Image.open(path).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(
        path, optimize=True
    )


def main(profile: Path) -> None:
    app = start_application(profile)
    from nbfreq_desktop.study import examples
    from nbfreq_desktop.ui.window import MainWindow

    window = MainWindow()
    window.resize(1280, 760)
    window.show()
    window.show_study(examples.two_peaks())
    workspace = window.workspace
    take(window, "shape")
    take(workspace.shape.histogram, "histogram")
    workspace.export_shown_figure()
    settle()
    take(app.activeModalWidget(), "export")
    app.activeModalWidget().close()
    workspace.show_page("Modes")
    take(window, "modes")
    years = tuple(str(year) for year in range(1990, 2021, 6))
    window.show_study(examples.panel().changed_part("comparing", columns=years))
    workspace.show_page("Compare")
    take(window, "compare")
    activity().shut_down()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        sys.exit(main(Path(scratch)))
