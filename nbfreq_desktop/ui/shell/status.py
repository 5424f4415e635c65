"""The status bar's progress and Cancel, for whatever work the window has running."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from nbfreq_desktop.ui.tasks import TaskRunner, activity
from nbfreq_desktop.ui.widgets.controls import button, row
from nbfreq_desktop.ui.widgets.text import plain_label

_EVERY_MS = 120


class BusyIndicator(QWidget):
    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self._window = window
        self.title = plain_label(wrap=False)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(160, self.fontMetrics().height() - 2)
        self.cancel_button = button("Cancel", self.cancel, "Stop this work (Esc).")
        self.cancel_button.setFixedHeight(self.fontMetrics().height() + 4)
        self.setLayout(row(self.title, self.bar, self.cancel_button))
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.hide()
        # Work that ends before the first tick never shows, which spares a flicker.
        self._timer = QTimer(self, interval=_EVERY_MS)
        self._timer.timeout.connect(self._update)
        activity().changed.connect(self._follow)

    def _runners(self) -> list[TaskRunner]:
        """Those with a title, the newest last."""
        return [
            runner
            for runner in activity().runners(self._window)
            if runner.latest and runner.latest.title
        ]

    def _follow(self) -> None:
        if not self._runners():
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _update(self) -> None:
        self._follow()
        if (runners := self._runners()) and (task := runners[-1].latest):
            self.title.setText(
                self.fontMetrics().elidedText(task.title, Qt.TextElideMode.ElideMiddle, 320)
            )
            self.bar.setMaximum(100 if task.fraction else 0)
            self.bar.setValue(round(100 * task.fraction))
            self.show()

    def cancel(self) -> None:
        """Stops the work that the bar names; any other then takes its place."""
        if runners := self._runners():
            runners[-1].cancel()
