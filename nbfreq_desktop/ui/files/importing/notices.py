"""A list of notices in full, each with the button that acts on it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from nbfreq_desktop.tables import Notice
from nbfreq_desktop.ui.widgets.controls import button
from nbfreq_desktop.ui.widgets.text import button_text, plain_label, tooltip

#: The height of a notice that has a button, in lines of text.
_LINES_WITH_BUTTON = 2


class NoticeList(QScrollArea):
    """As tall as its text, up to `most_lines`, and then it scrolls. Hidden when empty."""

    #: The `ImportOptions` with which to read the file again.
    reread = Signal(object)

    def __init__(self, most_lines: int = 8, parent: QWidget | None = None) -> None:
        super().__init__(parent, widgetResizable=True)
        self.setAccessibleName("Notes on the data")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._most_lines, self._extra_lines = most_lines, 0
        self.notices: tuple[Notice, ...] = ()
        #: By the key of the rule.
        self.buttons: dict[str, QPushButton] = {}
        self.show_notices(())

    def show_notices(
        self,
        notices: Sequence[Notice],
        can_reread: bool = True,
        actions: Mapping[Notice, Callable[[], object]] | None = None,
    ) -> None:
        """Replaces the list's contents.

        Parameters
        ----------
        notices
            In the order to show them.
        can_reread
            Whether there is a file to read again, which a notice's `undo` needs.
        actions
            What the buttons of some notices do instead of reading the file again. These notices
            get room beyond `most_lines`.
        """
        actions = actions or {}
        self.notices, self.buttons = tuple(notices), {}
        self._extra_lines = _LINES_WITH_BUTTON * len(actions)
        # A button may be in the middle of its own click.
        if (old := self.takeWidget()) is not None:
            old.deleteLater()
        page = QWidget()
        grid = QGridLayout(page)
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setColumnStretch(0, 1)
        for line, notice in enumerate(notices):
            label = plain_label(notice.text)
            label.setToolTip(tooltip(f"Rule: {notice.rule}"))
            grid.addWidget(label, line, 0)
            if notice in actions:
                action = button(button_text(notice.action), actions[notice])
            elif can_reread and notice.choices:
                action = self._menu_button(notice)
            elif can_reread and notice.undo is not None:
                action = button(
                    button_text(notice.action),
                    partial(self.reread.emit, notice.undo),
                    "Read the file again without this decision.",
                )
            else:
                continue
            action.setAutoDefault(False)
            grid.addWidget(action, line, 1)
            self.buttons[notice.rule] = action
        self.setWidget(page)
        self.setVisible(bool(notices))
        self.updateGeometry()

    def _menu_button(self, notice: Notice) -> QPushButton:
        opener = QPushButton(button_text(notice.action))
        opener.setMenu(menu := QMenu(opener))
        for name, options in notice.choices:
            menu.addAction(button_text(name), partial(self.reread.emit, options))
        return opener

    def sizeHint(self) -> QSize:
        page, hint = self.widget(), super().sizeHint()
        needed = 0 if page is None else max(page.heightForWidth(self.width()), 0)
        most = (self._most_lines + self._extra_lines) * self.fontMetrics().lineSpacing()
        return QSize(hint.width(), min(needed, most))

    def minimumSizeHint(self) -> QSize:
        return QSize(super().minimumSizeHint().width(), self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()
