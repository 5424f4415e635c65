"""The Format pane beside the plots, where it follows the figure that the user is looking at."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.topics.report.formatting import FormatTarget
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.formatting.pane import WIDTH, FormatPane
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.widgets.controls import GAP, column, row, styled, tool_button
from nbfreq_desktop.ui.widgets.text import heading, plain_label


class FormatPanel(QFrame):
    """Holds the pane, which is made when it is first needed.

    Parameters
    ----------
    document : Document
        The open study.
    shown_figure : callable
        Gives the figure to edit when the last one is no longer on show.
    """

    #: The user has opened or closed it; `is_open` says which.
    toggled = Signal()

    def __init__(self, document: Document, shown_figure: Callable[[], FigureView]) -> None:
        super().__init__()
        self.document, self._shown_figure = document, shown_figure
        self.is_open = False
        self.pane: FormatPane | None = None
        self._view: FigureView | None = None
        self.title = heading()
        self._nothing = plain_label("There is no figure to format here.", muted=True)
        self.close_button = tool_button("", "Close the Format pane", self.fold_away, icon="close")
        self._layout = column(row(self.title, None, self.close_button), self._nothing, margin=GAP)
        self._layout.setSpacing(0)
        styled(self, "side").setLayout(self._layout)
        self.setFixedWidth(WIDTH * self.fontMetrics().height() + 2 * GAP)
        self.hide()
        # Waits until a change of place or tab has shown and hidden all that it will.
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self._follow)
        document.format_requested.connect(self.open_for)
        document.figure_changed.connect(self._later.start)
        document.edited.connect(self._follow)

    def open_for(self, view: FigureView, option: str) -> None:
        """Show the pane for a figure, with the cursor in one option. "" opens or closes it."""
        if typing := self.focusWidget():
            typing.clearFocus()  # what was typed belongs to the last figure
        if not option and self.is_open and view is self._view:
            self.fold_away()
            return
        if self.pane is None:
            self.pane = FormatPane(self.document)
            policy = self.pane.sizePolicy()
            policy.setRetainSizeWhenHidden(True)  # which keeps the title at the top
            self.pane.setSizePolicy(policy)
            self._layout.addWidget(self.pane, 1)
        self._view, self.is_open = view, True
        self.toggled.emit()
        self._follow()
        self.pane.go_to(option or "title")

    def fold_away(self) -> None:
        self.is_open = False
        self.toggled.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._later.start()

    def _follow(self) -> None:
        if self.pane is None or not self.isVisible():
            return
        if self._view is None or not self._view.isVisible():
            self._view = self._shown_figure()
        view = self._view
        has_figure = view.isVisible() and view.figure is not None
        self._nothing.setVisible(not has_figure)
        self.pane.setVisible(has_figure)
        self.title.setText(shorten(f"Format: {view.recipe.title}", 28) if has_figure else "Format")
        if has_figure:
            self.pane.follow(FormatTarget(view.recipe), view.figure)
