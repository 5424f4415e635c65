"""A placeholder for content that is missing, with the reason and a next step."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from nbfreq_desktop.ui.widgets.controls import boxed, button, column, row
from nbfreq_desktop.ui.widgets.text import plain_label


class ContentOrPlaceholder(QStackedWidget):
    """Shows either `content` or a centred message with an optional button."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.content, self.text = content, plain_label()
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._next_step: Callable[[], object] | None = None
        self.button = button("", lambda: self._next_step and self._next_step(), primary=True)
        self._placeholder = boxed(
            column(None, self.text, row(None, self.button, None), None, margin=12)
        )
        self.addWidget(self._placeholder)
        self.addWidget(content)
        self.notify("")

    def notify(self, text: str, step: str = "", act: Callable[[], object] | None = None) -> None:
        """Shows `text` instead of the content, and a button `step` if there is an `act` to call."""
        self.text.setText(text)
        self.button.setText(step)
        self.button.setVisible(act is not None)
        self._next_step = act
        self.setCurrentWidget(self._placeholder)

    def reveal(self) -> None:
        """Shows the content."""
        self.setCurrentWidget(self.content)
