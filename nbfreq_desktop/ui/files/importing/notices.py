"""What an import decided, in full, each with the button that takes it back."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QScrollArea, QSizePolicy, QWidget

from nbfreq_desktop.tables import Notice
from nbfreq_desktop.ui.widgets.controls import button
from nbfreq_desktop.ui.widgets.text import button_text, plain_label, tooltip


class NoticeList(QScrollArea):
    """As tall as its text, up to `most_lines`, and then it scrolls. Hidden when empty."""

    #: The `ImportOptions` with which to read the file again.
    reread = Signal(object)

    def __init__(self, most_lines: int = 8, parent: QWidget | None = None) -> None:
        super().__init__(parent, widgetResizable=True)
        self.setAccessibleName("Notes on this import")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._most_lines = most_lines
        self.notices: tuple[Notice, ...] = ()
        #: By the key of the rule.
        self.buttons: dict[str, QPushButton] = {}
        self.show_notices(())

    def show_notices(self, notices: Sequence[Notice], undoable: bool = True) -> None:
        self.notices, self.buttons = tuple(notices), {}
        # A button may be in the middle of its own click.
        if (old := self.takeWidget()) is not None:
            old.deleteLater()
        page = QWidget()
        grid = QGridLayout(page)
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setColumnStretch(0, 1)
        for at, notice in enumerate(notices):
            label = plain_label(notice.text)
            label.setToolTip(tooltip(f"Rule: {notice.rule}"))
            grid.addWidget(label, at, 0)
            if undoable and notice.undo is not None:
                undo = button(
                    button_text(notice.action),
                    partial(self.reread.emit, notice.undo),
                    "Read the file again without this decision.",
                )
                undo.setAutoDefault(False)
                grid.addWidget(undo, at, 1)
                self.buttons[notice.rule] = undo
        self.setWidget(page)
        self.setVisible(bool(notices))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        page, hint = self.widget(), super().sizeHint()
        needed = 0 if page is None else max(page.heightForWidth(self.width()), 0)
        return QSize(hint.width(), min(needed, self._most_lines * self.fontMetrics().lineSpacing()))

    def minimumSizeHint(self) -> QSize:
        return QSize(super().minimumSizeHint().width(), self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()
