"""Shape: one column's answer, its curve or the evidence for it, and the plots against ζ."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from nbfreq_desktop.topics.shape.views import VIEWS
from nbfreq_desktop.ui.document import CANCELLED, Document
from nbfreq_desktop.ui.places.section_page import SectionPage
from nbfreq_desktop.ui.places.shape import view_pages
from nbfreq_desktop.ui.places.shape.groups import GroupsPage
from nbfreq_desktop.ui.places.shape.histogram import HistogramView
from nbfreq_desktop.ui.places.shape.summary import ShapeAnswer
from nbfreq_desktop.ui.places.shape.sweeps import SweepPlots
from nbfreq_desktop.ui.places.shape.zeta import ZetaPanel
from nbfreq_desktop.ui.widgets.controls import GAP, boxed, column, page_margins, row, scrolling
from nbfreq_desktop.ui.widgets.flow import Flow
from nbfreq_desktop.ui.widgets.placeholder import ContentOrPlaceholder
from nbfreq_desktop.ui.widgets.tabs import ViewTabs


class ShapePage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.summary, self.histogram = ShapeAnswer(document), HistogramView(document)
        if document.setup.gallery:
            document.viewpoint.views.setdefault("shape", "gallery")
        self.tabs = ViewTabs(document, "shape", VIEWS)
        self.tabs.chosen.connect(self._show_view)
        self._controls = row()
        heads = Flow(self.tabs)
        heads.add_last(boxed(self._controls))
        #: By id. Each but the curve is made when it is first shown.
        self.views: dict[str, QWidget] = {"curve": self.histogram}
        self._about_groups = ""
        self._stack = QStackedWidget()
        self._stack.addWidget(self.histogram)
        self._stack.setMinimumHeight(14 * self.fontMetrics().height())
        self.zeta, self.sweeps = ZetaPanel(document), SweepPlots(document)
        method = row(self.zeta)
        method.addWidget(self.sweeps, 1)
        self.splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=GAP)
        self.splitter.addWidget(self._stack)
        self._method = boxed(method)
        self.splitter.addWidget(self._method)
        self.splitter.setCollapsible(0, False)
        self.splitter.setStretchFactor(0, 5)
        self.splitter.setStretchFactor(1, 2)
        layout = column(self.summary)
        layout.setSpacing(6)
        layout.addWidget(self.splitter, 1)
        self.body = ContentOrPlaceholder(scrolling(layout))
        # The tabs come first, so that no headline, however long, can move them.
        page = page_margins(column(heads))
        page.setSpacing(6)
        page.addWidget(self.body, 1)
        self.setLayout(page)
        # The old curve may stand for a moment, which spares a flicker and keeps the focus.
        self._slow = QTimer(self, singleShot=True, interval=150)
        self._slow.timeout.connect(lambda: self.body.notify("Working…"))
        document.edited.connect(self._follow)
        document.analysed.connect(self._show)

    def size_parts(self) -> None:
        self.splitter.setSizes([1000, 420])

    def _show_view(self) -> None:
        setup, view = self.document.setup, self.tabs.current
        if view == "curve" and setup.comparing.by is not None and setup.group is None:
            view = "groups"
        if view not in self.views:
            self._add_view(view)
        for name, page in self.views.items():
            if isinstance(page, SectionPage) and page.controls:
                page.controls.setVisible(name == view)
        self._stack.setCurrentWidget(self.views[view])
        self._method.setVisible(self.tabs.current == "curve")
        self.summary.set_wording(view != "curve", self._about_groups if view == "groups" else "")

    def _add_view(self, view: str) -> None:
        page: SectionPage
        if view == "groups":
            page = GroupsPage(self.document)
        else:
            page = view_pages.PAGES.get(view, view_pages.ShapeViewPage)(self.document, VIEWS[view])
        self.views[view] = page
        self._stack.addWidget(page)
        if page.controls:
            self._controls.addWidget(page.controls)
        if isinstance(page, GroupsPage):
            page.answered.connect(self._tell_of_groups)

    def _tell_of_groups(self, sentence: str) -> None:
        self._about_groups = sentence
        self._show_view()

    def _follow(self) -> None:
        self.tabs.offer("gallery", self.document.setup.gallery is not None)
        self._show_view()
        if self.document.pending and not self.document.same_series:
            self._slow.start()

    def _show(self) -> None:
        document = self.document
        self._slow.stop()
        if document.analysis is not None:
            self.body.reveal()
        elif document.problem == CANCELLED:
            self.body.notify(CANCELLED, "Start again", document.refresh)
        elif step := document.history.undo_name:
            self.body.notify(document.problem, f"Undo the {step}", document.undo)
        else:
            self.body.notify(document.problem)
