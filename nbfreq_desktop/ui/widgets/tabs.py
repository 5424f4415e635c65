"""The views inside one place."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabBar

from nbfreq_desktop.topics.view import Tab
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.widgets.text import tooltip


class ViewTabs(QTabBar):
    """A tab for each view of a place, kept in step with the document's viewpoint."""

    chosen = Signal(str)

    def __init__(self, document: Document, place: str, views: Mapping[str, Tab]) -> None:
        super().__init__(expanding=False, usesScrollButtons=False)
        self._viewpoint, self._place, self._ids = document.viewpoint, place, list(views)
        self.setAccessibleName("Views")
        for view in views.values():
            self.setTabToolTip(self.addTab(view.title), tooltip(view.tip))
        self._show_viewpoint()
        self.currentChanged.connect(self._on_current_changed)
        document.place_requested.connect(self._show_viewpoint)

    @property
    def current(self) -> str:
        return self._ids[self.currentIndex()]

    def choose(self, view: str) -> None:
        self.setCurrentIndex(self._ids.index(view))

    def offer(self, view: str, offered: bool) -> None:
        """Shows or hides a view's tab."""
        # QTabBar skips its layout if a tab is given the visibility that it already has.
        if self.isTabVisible(index := self._ids.index(view)) != offered:
            self.setTabVisible(index, offered)
            self.updateGeometry()

    def _show_viewpoint(self) -> None:
        if (view := self._viewpoint.views.get(self._place)) in self._ids:
            self.choose(view)

    def _on_current_changed(self) -> None:
        self._viewpoint.views[self._place] = self.current
        self.chosen.emit(self.current)
