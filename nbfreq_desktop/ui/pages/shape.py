"""The first tab: the answer in words, the NB histogram, and the sweep of ζ."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from nbfreq_desktop.ui.document import CANCELLED, Document
from nbfreq_desktop.ui.pages.histogram import HistogramView
from nbfreq_desktop.ui.pages.summary import SummaryStrip
from nbfreq_desktop.ui.pages.sweeps import SweepPlots
from nbfreq_desktop.ui.widgets.controls import boxed, column
from nbfreq_desktop.ui.widgets.notice import ContentOrNotice


class ShapePage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.summary = SummaryStrip(document)
        self.histogram = HistogramView(document)
        self.sweeps = SweepPlots(document)
        self.splitter = QSplitter(Qt.Orientation.Vertical)
        self.splitter.addWidget(self.histogram)
        self.splitter.addWidget(self.sweeps)
        self.splitter.setCollapsible(0, False)
        layout = column(self.summary)
        layout.addWidget(self.splitter, 1)
        self.body = ContentOrNotice(boxed(layout))
        self.setLayout(column(self.body, margin=6))
        document.edited.connect(self._wait)
        document.analysed.connect(self._show)

    def _wait(self) -> None:
        if not self.document.same_series:
            self.body.notify("Working…")

    def _show(self) -> None:
        document = self.document
        if document.analysis is not None:
            self.body.reveal()
        elif document.problem == CANCELLED:
            self.body.notify(CANCELLED, "Start again", document.refresh)
        elif step := document.history.undo_name:
            self.body.notify(document.problem, f"Undo the {step}", document.undo)
        else:
            self.body.notify(document.problem)
