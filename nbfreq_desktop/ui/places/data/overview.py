"""The overview of all columns, one to a line. It fills in as their summaries are computed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QPainter, QPen, QPolygonF, QShowEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.tables import Column
from nbfreq_desktop.topics.overview import columns as overview
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets import theme
from nbfreq_desktop.ui.widgets.tables import Index, PagedModel, TableView
from nbfreq_desktop.ui.widgets.text import tooltip

Role = Qt.ItemDataRole
HEADERS = {
    "name": ("Column", "Click a line to open its column."),
    "sketch": ("Shape", "Its fitted curve without the outliers, or its commonest categories."),
    "words": ("In a few words", "Sorts by the number of clear peaks."),
    "used": ("Rows used", "Those with a value, after the filters."),
    "outliers": ("Outliers", "Values that lie far from the rest."),
    "suspect": (
        "Suspect cells",
        "Unreadable, missing-value codes, or categories in two spellings.",
    ),
}
FIELDS = list(HEADERS)
_REFRESH_MS = 60


class SummariesModel(PagedModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.headers = list(HEADERS.values())
        #: The columns in the order shown, each with the cache key of its summary.
        self.listed: list[tuple[Column, object]] = []
        #: By a column's name, the cache key and the summary. The background task writes here.
        self.found: dict[str, tuple[object, overview.ColumnSummary]] = {}

    def summary_at(self, position: int) -> overview.ColumnSummary | None:
        column, key = self.listed[position]
        return self.summary_for(column, key)

    def summary_for(self, column: Column, key: object) -> overview.ColumnSummary | None:
        stored_key, summary = self.found.get(column.name, (None, None))
        return summary if stored_key == key else None

    def value(self, line: int, column: int) -> object:
        field, found = FIELDS[column], self.summary_at(line)
        if field == "name":
            return self.listed[line][0].quantity
        if field == "sketch" or found is None:
            return "…" if field == "words" else ""
        return getattr(found, field) or (0 if field == "used" else "")

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        field = FIELDS[index.column()]
        if role == Role.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if index.column() > 2 else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if field == "suspect" and (found := self.summary_at(index.row())) and found.suspect:
            if role == Role.BackgroundRole:
                return theme.colour("caution")
            if role == Role.ToolTipRole:
                return tooltip(f"{found.why}. Click to mend them.")
        return super().data(index, role)


class _SketchDelegate(QStyledItemDelegate):
    """Paints a column's small curve or bar chart."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, SummariesModel)
        if (line := model.summary_at(index.row())) is None or not len(heights := line.heights):
            return
        box, pen_colour = QRectF(option.rect).adjusted(6, 4, -10, -3), theme.colour("accent")
        tops = box.bottom() - heights * box.height()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if line.bars:
            pen_colour.setAlphaF(0.7)
            width = min(box.width() / len(heights), box.height())
            for position, top in enumerate(np.minimum(tops, box.bottom() - 0.5)):
                corner = QPointF(box.left() + (position + 0.8) * width, box.bottom())
                painter.fillRect(
                    QRectF(QPointF(box.left() + position * width, top), corner), pen_colour
                )
        else:
            curve = list(map(QPointF, np.linspace(box.left(), box.right(), len(tops)), tops))
            painter.setPen(QPen(pen_colour, 1.3))
            painter.drawPolyline(curve)
            pen_colour.setAlphaF(0.2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen_colour)
            painter.drawPolygon(QPolygonF([box.bottomLeft(), *curve, box.bottomRight()]))
        painter.restore()


class Overview(TableView):
    #: A column's name, and whether its suspect cells were clicked.
    opened = Signal(str, bool)
    menu_requested = Signal(str, QPoint)
    #: Sends "" when all summaries are ready, or else the reason why they are not.
    finished = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(self._to_copy)
        self.document, self.lines = document, SummariesModel(self)
        self.setModel(self.lines)
        self.setAccessibleName("Overview of all columns")
        self.setShowGrid(False)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.setItemDelegateForColumn(FIELDS.index("sketch"), _SketchDelegate(self))
        height, header = self.fontMetrics().height(), self.horizontalHeader()
        self.verticalHeader().setDefaultSectionSize(2 * height)
        for position, width_in_lines in enumerate((12, 8, 0, 6, 5.5, 7)):
            self.setColumnWidth(position, round(width_in_lines * height))
        header.setSectionResizeMode(FIELDS.index("words"), QHeaderView.ResizeMode.Stretch)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._update_order)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._ask_for_menu)
        self.clicked.connect(self._open)
        self.activated.connect(self._open)
        self._columns: list[tuple[Column, object]] = []
        self._search = ""
        self._runner, self._timer = TaskRunner(self), QTimer(self, interval=_REFRESH_MS)
        self._runner.cancelled.connect(lambda: self._finish("You cancelled the overview."))
        self._timer.timeout.connect(self.viewport().update)
        document.edited.connect(self._refresh)

    @property
    def current_column(self) -> str | None:
        index = self.currentIndex()
        return self.lines.listed[index.row()][0].name if index.isValid() else None

    @property
    def found(self) -> dict[str, overview.ColumnSummary] | None:
        """The summaries by column name, or None until all are ready."""
        lines = {c.name: self.lines.summary_for(c, key) for c, key in self._columns}
        return None if None in lines.values() else lines  # type: ignore[return-value]

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._runner.discard()
        self._timer.stop()

    def search(self, text: str) -> None:
        self._search = text.strip().casefold()
        self._update_order()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        study, lines = self.document.study, self.lines
        shared = overview.shared_key(study)
        columns = [
            (each, overview.summary_key(study, each, shared)) for each in study.table.columns
        ]
        if columns != self._columns:
            self._columns = columns
            self._update_order()
        waiting = [each for each in columns if lines.summary_for(*each) is None]

        def fill(progress: Progress) -> str:
            for_others = overview.for_other_columns(study)
            for (column, key), _ in stages(waiting, progress):
                is_chosen = column.name == study.setup.column
                lines.found[column.name] = (
                    key,
                    overview.summarise_column(study if is_chosen else for_others, column.name),
                )
            return ""

        self._timer.start()
        self._runner.run("Looking at every column", fill, self._finish, self._finish)

    def _finish(self, problem: str) -> None:
        self._timer.stop()
        self._update_order()
        self.finished.emit(problem)

    def _update_order(self) -> None:
        header, lines = self.horizontalHeader(), self.lines
        listed = [each for each in self._columns if self._search in each[0].name.casefold()]
        if (position := header.sortIndicatorSection()) >= 0:
            field = {"sketch": "peaks", "words": "peaks"}.get(FIELDS[position], FIELDS[position])

            def sort_key(each: tuple[Column, object]) -> Any:
                if field == "name":
                    return each[0].name.casefold()
                # Negated, so that the first click brings the highest counts to the top.
                found = getattr(lines.summary_for(*each), field, None)
                return 1 if found is None else -found

            listed.sort(
                key=sort_key, reverse=header.sortIndicatorOrder() != Qt.SortOrder.AscendingOrder
            )
        moved = [c.name for c, _ in listed] != [c.name for c, _ in lines.listed]
        lines.listed = listed
        if moved:
            lines.restart(len(listed), len(listed))
        self.viewport().update()

    def _open(self, index: Index) -> None:
        line = self.lines.summary_at(index.row())
        suspect = FIELDS[index.column()] == "suspect" and bool(line and line.suspect)
        self.opened.emit(self.lines.listed[index.row()][0].name, suspect)

    def _ask_for_menu(self, at: QPoint) -> None:
        if (line := self.rowAt(at.y())) >= 0:
            self.menu_requested.emit(
                self.lines.listed[line][0].name, self.viewport().mapToGlobal(at)
            )

    def _to_copy(self) -> Callable[[Progress], ResultTable]:
        lines = self.lines
        columns = {
            name: [lines.value(line, position) for line in range(lines.total)]
            for position, (field, (name, _)) in enumerate(HEADERS.items())
            if field != "sketch"
        }
        return lambda _: ResultTable("overview", "Overview of all columns", columns)
