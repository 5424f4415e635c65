"""A collapsible panel, for settings that are rarely needed."""

from PySide6.QtWidgets import QLayout, QWidget

from nbfreq_desktop.ui.widgets.controls import boxed, column, row, styled, tool_button
from nbfreq_desktop.ui.widgets.icons import icon


class Fold(QWidget):
    """`toggle` and `content` may also be placed apart, in other layouts."""

    def __init__(self, title: str, content: QLayout, tip: str = "") -> None:
        super().__init__()
        self.toggle = styled(tool_button(title, tip, icon="folded"), "fold")
        self.toggle.setCheckable(True)
        self.toggle.toggled.connect(self._open)
        self.content = boxed(content)
        self.setLayout(column(row(self.toggle, None), self.content))
        self._open(False)

    def _open(self, opened: bool) -> None:
        self.toggle.setIcon(icon("unfolded" if opened else "folded"))
        self.content.setVisible(opened)
