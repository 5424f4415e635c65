"""The panel beside the record that shows a chosen stretch."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from nbfreq_desktop.charts.model import Figure
from nbfreq_desktop.study.setup.time_options import TimeOptions
from nbfreq_desktop.topics.time.stretch import STRETCH
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.widgets.controls import button, column, row
from nbfreq_desktop.ui.widgets.text import plain_label


class StretchPanel(QWidget):
    """The shape of a stretch beside that of the rest. It is hidden while there is none."""

    def __init__(self, document: Document, filter_to_it: Callable[[], object]) -> None:
        super().__init__()
        self.view, self.text = FigureView(document, STRETCH), plain_label()
        self.filter = button(
            "Filter to it", filter_to_it, "Keep only this stretch, in every place."
        )
        self.clear = button(
            "Clear", lambda: document.change_part("choice of stretch", TimeOptions, stretch=None)
        )
        layout = column(self.view, self.text, row(self.filter, self.clear, None))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def show_stretch(self, figure: Figure | None, text: str) -> None:
        self.setVisible(figure is not None)
        if figure is not None:
            self.text.setText(text)
            self.view.show_figure(figure)
