"""The sheet: every cell, to sort, search, select, copy and correct."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QItemSelectionRange, QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QHeaderView, QWidget

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.arrangement import Arrangement, arranged
from nbfreq_desktop.study.data.query import filters_in_force, kept_rows
from nbfreq_desktop.topics.overview.text import cells_table
from nbfreq_desktop.ui.document import NO_ROWS, Document
from nbfreq_desktop.ui.places.data.cells import CellsModel
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.tables import Index, TableView

_MOST_FITTED, _WIDEST, _PADDING = 200, 320, 30


class DataSheetView(TableView):
    #: A column's name, and where on the screen its menu is wanted.
    menu_requested = Signal(str, QPoint)
    #: The name of a made column, one of whose cells the user began to edit.
    formula_requested = Signal(str)
    #: The lines have changed.
    arranged = Signal()
    failed = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(self._to_copy)
        self.document = document
        self.cells = CellsModel(document.study.table, self)
        self.setModel(self.cells)
        self.setAccessibleName("Sheet")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.setCornerButtonEnabled(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._ask_for_menu)
        header, numbers = self.horizontalHeader(), self.verticalHeader()
        for each in (header, numbers):
            # Or to paint itself, a header would ask every selected cell whether it is selected.
            each.setSelectionModel(QItemSelectionModel(self.cells, self))
        numbers.show()
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._sort)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(lambda at: self._ask_for_menu(at, header))
        self.wanted = Arrangement()
        self._only_selected = False
        self._arranging, self._filtering = TaskRunner(self), TaskRunner(self)
        self._fitted: list[str] = []
        self._filtered: object = None
        self._sought: tuple[str, int] | None = None
        self._quiet = False
        self.selectionModel().selectionChanged.connect(self._select)
        document.edited.connect(self.follow)
        document.selected.connect(self._mark)
        self.follow()
        self._mark(None)

    @property
    def current_column(self) -> str | None:
        index = self.currentIndex()
        return self.cells.table.columns[index.column()].name if index.isValid() else None

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.follow()
        self._reveal_marked()

    def follow(self) -> None:
        study, old = self.document.study, self.cells.table
        if study.table is not old or not self._fitted:
            current, top = self.currentIndex(), self.verticalScrollBar().value()
            self.cells.show_table(study.table, study.setup.steps)
            if not self.currentIndex().isValid() and study.table.source_rows is old.source_rows:
                place = min(current.column(), len(study.table.columns) - 1)
                self._go(self.cells.index(current.row(), place))
                self.verticalScrollBar().setValue(top)
            self._fit()
            if self.cells.place_of(self.wanted.column) < 0:
                self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            if study.table.source_rows is not old.source_rows:
                self._arrange()
            self.viewport().update()
        key = self.document.session.series_key
        if self.isVisible() and key != self._filtered:
            self._filtered = key
            self._filtering.run(
                "",
                lambda _: kept_rows(study, filters_in_force(study)),
                self._dim,
                lambda _: self._dim(np.zeros(study.table.rows, bool)),
            )

    def _dim(self, kept: np.ndarray | None) -> None:
        if kept is None or len(kept) == self.cells.table.rows:
            self.cells.kept = kept
            self.viewport().update()

    def _fit(self) -> None:
        """To the first cells. A width that the user has dragged stays."""
        cells, metrics = self.cells, self.fontMetrics()
        titles = [
            cells.headerData(place, Qt.Orientation.Horizontal)
            for place in range(min(cells.columnCount(), _MOST_FITTED))
        ]
        for place, title in enumerate(titles):
            if len(titles) != len(self._fitted) or title != self._fitted[place]:
                texts = [cells.text(line, place) for line in range(min(cells.rowCount(), 64))]
                longest = max(texts, key=len, default="")[:80]
                width = max(metrics.horizontalAdvance(each) for each in (title, longest, "0000"))
                self.setColumnWidth(place, min(width + _PADDING, _WIDEST))
        self._fitted = titles
        digits = len(str(cells.table.source_rows[-1:].max(initial=0))) + 1
        self.verticalHeader().setFixedWidth(metrics.horizontalAdvance("0" * digits) + 14)

    # Order

    def search(self, text: str) -> None:
        self.wanted = replace(self.wanted, search=text.strip())
        self._arrange()

    def show_only_selected(self, on: bool) -> None:
        self._only_selected = on
        self._arrange()

    def _sort(self, place: int, order: Qt.SortOrder) -> None:
        name = self.cells.table.columns[place].name if place >= 0 else None
        descending = order == Qt.SortOrder.DescendingOrder
        self.wanted = replace(self.wanted, column=name, descending=descending)
        self._arrange()

    def _arrange(self) -> None:
        table, wanted = self.cells.table, self.wanted
        among = self.cells.marked if self._only_selected else None
        self._arranging.run(
            "Searching" if wanted.search else "Sorting",
            lambda progress: arranged(table, wanted, among, progress),
            self._land,
            self.failed.emit,
            debounce=self.document.large and bool(wanted.search),
        )

    def _land(self, order: np.ndarray | None) -> None:
        self.cells.arrange(order)
        self.cells.marked = np.sort(self.document.selection)
        self.scrollToTop()
        self.arranged.emit()
        if (sought := self._sought) is not None:
            self.show_cell(*sought)

    def show_cell(self, name: str, row: int | None = None) -> None:
        """Without a row, the column in the line that is current."""
        self._sought = None
        if row is not None and self._arranging.busy:
            self._sought = name, row
            return
        current = self.currentIndex()
        top = current.row() if current.isValid() else max(self.rowAt(0), 0)
        line = top if row is None else self.cells.line_of(row)
        if line is not None:
            self._go(index := self.cells.index(line, self.cells.place_of(name)))
            hints = QAbstractItemView.ScrollHint
            self.scrollTo(index, hints.EnsureVisible if row is None else hints.PositionAtCenter)
            self.setFocus()

    def _go(self, index: Index) -> None:
        """It leaves the rows that are selected in the plots as they are."""
        self._quiet = True
        self.setCurrentIndex(index)
        self._quiet = False

    # Selection

    def _spans(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(place) for place in range(selection.count())]

    def _selected_lines(self) -> np.ndarray:
        spans = [(each.top(), each.bottom() + 1) for each in self._spans()]
        if len(spans) < 2:
            return np.arange(*spans[0]) if spans else NO_ROWS
        chosen = np.zeros(self.cells.rowCount(), bool)
        for start, stop in spans:
            chosen[start:stop] = True
        return np.flatnonzero(chosen)

    def _select(self) -> None:
        if not (self._quiet or self._only_selected):
            rows = self._selected_lines()
            # All lines are all rows, in whatever order they are shown.
            if self.cells.order is not None and len(rows) < self.cells.table.rows:
                rows = np.sort(self.cells.rows_of(rows))
            self.document.select(rows, self)

    def _mark(self, origin: object) -> None:
        selection = self.document.selection
        self.cells.marked = selection if origin is self else np.sort(selection, kind="stable")
        if origin is not self:
            self._quiet = True
            self.clearSelection()
            self._quiet = False
            if self._only_selected:
                self._arrange()
            self._reveal_marked()
        self.viewport().update()

    def _reveal_marked(self) -> None:
        marked = self.cells.marked
        if self.isVisible() and len(marked) and not self.selectionModel().hasSelection():
            line = self.cells.line_of(int(marked[0]))
            if line is not None:
                across = self.horizontalScrollBar().value()
                self.scrollTo(self.cells.index(line, 0), self.ScrollHint.PositionAtCenter)
                self.horizontalScrollBar().setValue(across)

    def _to_copy(self) -> Callable[[Progress], ResultTable]:
        """The selected cells under their columns' names; with none, all that the sheet shows."""
        table, spans = self.cells.table, self._spans()
        places = sorted({place for each in spans for place in range(each.left(), each.right() + 1)})
        lines = self._selected_lines() if places else np.arange(self.cells.rowCount())
        columns = [table.columns[place] for place in places] or table.columns
        rows = self.cells.rows_of(lines)
        return lambda _: cells_table(columns, rows)

    # Editing

    def edit(self, index: Index, *how: object) -> bool:  # type: ignore[override]
        triggers = QAbstractItemView.EditTrigger
        if how and index.isValid() and (column := self.cells.table.columns[index.column()]).made:
            if how[0] in (triggers.DoubleClicked, triggers.EditKeyPressed):
                self.formula_requested.emit(column.name)
            return False
        return bool(super().edit(index, *how))

    def begin_editing(self) -> None:
        self.edit(self.currentIndex(), QAbstractItemView.EditTrigger.EditKeyPressed, None)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter moves down, as in a spreadsheet."""
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self._go(below)

    def _pasted(self, event: QEvent) -> str | None:
        """One value goes into the cell. A whole table opens as new data, as it does elsewhere."""
        if not (isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)):
            return None
        text = QGuiApplication.clipboard().text().strip()
        return text if text and self.currentIndex().isValid() and not {*text} & {*"\t\n"} else None

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._pasted(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, editing = self.currentIndex(), self.state() == QAbstractItemView.State.EditingState
        if text := self._pasted(event):
            self.cells.setData(index, text)
        elif index.isValid() and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.cells.setData(index, "")
        elif index.isValid() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not editing:
                self.begin_editing()
        else:
            super().keyPressEvent(event)

    def _ask_for_menu(self, at: QPoint, header: QHeaderView | None = None) -> None:
        if (place := self.columnAt(at.x())) >= 0:
            where = (header or self).viewport().mapToGlobal(at)
            self.menu_requested.emit(self.cells.table.columns[place].name, where)
