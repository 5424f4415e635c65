"""A slider through the series, which can run by itself."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.widgets.controls import button, row, slider

_FRAME_MS = 250


class Player(QWidget):
    """Steps through the series. While playing, it waits as long as the page is `busy`."""

    def __init__(self, document: Document, busy: Callable[[], bool]) -> None:
        super().__init__()
        self.document, self._busy = document, busy
        self._names: list[str] = []
        self.slider = slider("Series")
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(self._show_frame)
        self.play = button("Play", self._toggle)
        self.setLayout(row(self.play, self.slider))
        self._playing = QTimer(self, interval=_FRAME_MS)
        self._playing.timeout.connect(self._advance)

    def offer(self, names: list[str]) -> None:
        if not self.slider.isSliderDown():
            self._names, frame = names, self.document.setup.comparing.frame
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(len(names) - 1)
                self.slider.setValue(names.index(frame) if frame in names else 0)

    def _show_frame(self, index: int) -> None:
        if index < len(self._names):
            study = self.document.study.changed_part(CompareOptions, frame=self._names[index])
            self.document.edit("move of the time slider", study, gesture=self.slider)

    def _toggle(self) -> None:
        if self._playing.isActive():
            self._stop()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self.play.setText("Pause")
        self._playing.start()

    def _advance(self) -> None:
        if self.slider.value() == self.slider.maximum():
            self._stop()
        elif not self._busy():
            self.slider.setValue(self.slider.value() + 1)

    def _stop(self) -> None:
        self._playing.stop()
        self.play.setText("Play")

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()
