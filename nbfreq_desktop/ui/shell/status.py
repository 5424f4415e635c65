"""The status bar's progress bar and Cancel button, for the window's running tasks."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from nbfreq_desktop.ui.tasks import TaskRunner, activity
from nbfreq_desktop.ui.widgets.controls import button, row
from nbfreq_desktop.ui.widgets.text import plain_label

_UPDATE_MS = 120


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
        # A task that ends before the first tick is never shown, which avoids flicker.
        self._timer = QTimer(self, interval=_UPDATE_MS)
        self._timer.timeout.connect(self._update)
        activity().changed.connect(self._start_or_stop)

    def _runners(self) -> list[TaskRunner]:
        """The window's runners whose task has a title, the newest last."""
        return [
            runner
            for runner in activity().runners(self._window)
            if runner.latest and runner.latest.title
        ]

    def _start_or_stop(self) -> None:
        if not self._runners():
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _update(self) -> None:
        self._start_or_stop()
        if (runners := self._runners()) and (task := runners[-1].latest):
            self.title.setText(
                self.fontMetrics().elidedText(task.title, Qt.TextElideMode.ElideMiddle, 320)
            )
            self.bar.setMaximum(100 if task.fraction else 0)
            self.bar.setValue(round(100 * task.fraction))
            self.show()

    def cancel(self) -> None:
        """Cancels the task on display. The bar then shows the next one, if there is one."""
        if runners := self._runners():
            runners[-1].cancel()
