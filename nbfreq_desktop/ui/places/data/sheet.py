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
    #: The name of a computed column, one of whose cells the user began to edit.
    formula_requested = Signal(str)
    #: A search or a sort has changed which rows are shown, or their order.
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
            # Otherwise, to paint itself, a header would query every selected cell, which is slow.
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
        self._sort_runner, self._filter_runner = TaskRunner(self), TaskRunner(self)
        self._fitted_titles: list[str] = []
        self._filter_key: object = None
        self._pending_cell: tuple[str, int] | None = None
        self._ignoring_selection = False
        self.selectionModel().selectionChanged.connect(self._publish_selection)
        document.edited.connect(self.follow)
        document.selected.connect(self._show_selection)
        self.follow()
        self._show_selection(None)

    @property
    def current_column(self) -> str | None:
        index = self.currentIndex()
        return self.cells.table.columns[index.column()].name if index.isValid() else None

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.follow()
        self._reveal_marked()

    def follow(self) -> None:
        """Shows the present table, and greys out the rows that the filters drop."""
        study, old = self.document.study, self.cells.table
        if study.table is not old or not self._fitted_titles:
            current, top = self.currentIndex(), self.verticalScrollBar().value()
            self.cells.show_table(study.table, study.setup.steps)
            if not self.currentIndex().isValid() and study.table.source_rows is old.source_rows:
                position = min(current.column(), len(study.table.columns) - 1)
                self._move_cursor(self.cells.index(current.row(), position))
                self.verticalScrollBar().setValue(top)
            self._fit_widths()
            if self.cells.index_of_column(self.wanted.column) < 0:
                self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            if study.table.source_rows is not old.source_rows:
                self._arrange()
            self.viewport().update()
        key = self.document.session.series_key
        if self.isVisible() and key != self._filter_key:
            self._filter_key = key
            self._filter_runner.run(
                "",
                lambda _: kept_rows(study, filters_in_force(study)),
                self._grey_out,
                lambda _: self._grey_out(np.zeros(study.table.rows, bool)),
            )

    def _grey_out(self, kept: np.ndarray | None) -> None:
        if kept is None or len(kept) == self.cells.table.rows:
            self.cells.kept = kept
            self.viewport().update()

    def _fit_widths(self) -> None:
        """Fits new columns' widths to their first cells. A width that the user dragged stays."""
        cells, metrics = self.cells, self.fontMetrics()
        titles = [
            cells.headerData(position, Qt.Orientation.Horizontal)
            for position in range(min(cells.columnCount(), _MOST_FITTED))
        ]
        for position, title in enumerate(titles):
            if len(titles) != len(self._fitted_titles) or title != self._fitted_titles[position]:
                texts = [cells.text(line, position) for line in range(min(cells.rowCount(), 64))]
                longest = max(texts, key=len, default="")[:80]
                width = max(metrics.horizontalAdvance(each) for each in (title, longest, "0000"))
                self.setColumnWidth(position, min(width + _PADDING, _WIDEST))
        self._fitted_titles = titles
        digits = len(str(cells.table.source_rows[-1:].max(initial=0))) + 1
        self.verticalHeader().setFixedWidth(metrics.horizontalAdvance("0" * digits) + 14)

    # Order

    def search(self, text: str) -> None:
        self.wanted = replace(self.wanted, search=text.strip())
        self._arrange()

    def show_only_selected(self, on: bool) -> None:
        self._only_selected = on
        self._arrange()

    def _sort(self, position: int, order: Qt.SortOrder) -> None:
        name = self.cells.table.columns[position].name if position >= 0 else None
        descending = order == Qt.SortOrder.DescendingOrder
        self.wanted = replace(self.wanted, column=name, descending=descending)
        self._arrange()

    def _arrange(self) -> None:
        table, wanted = self.cells.table, self.wanted
        among = self.cells.marked if self._only_selected else None
        self._sort_runner.run(
            "Searching" if wanted.search else "Sorting",
            lambda progress: arranged(table, wanted, among, progress),
            self._show_order,
            self.failed.emit,
            debounce=self.document.large and bool(wanted.search),
        )

    def _show_order(self, order: np.ndarray | None) -> None:
        self.cells.arrange(order)
        self.cells.marked = np.sort(self.document.selection)
        self.scrollToTop()
        self.arranged.emit()
        if (sought := self._pending_cell) is not None:
            self.show_cell(*sought)

    def show_cell(self, name: str, row: int | None = None) -> None:
        """Makes a cell current and scrolls to it. Without a row, it stays in the current line."""
        self._pending_cell = None
        if row is not None and self._sort_runner.busy:
            self._pending_cell = name, row
            return
        current = self.currentIndex()
        top = current.row() if current.isValid() else max(self.rowAt(0), 0)
        line = top if row is None else self.cells.line_of(row)
        if line is not None:
            self._move_cursor(index := self.cells.index(line, self.cells.index_of_column(name)))
            hints = QAbstractItemView.ScrollHint
            self.scrollTo(index, hints.EnsureVisible if row is None else hints.PositionAtCenter)
            self.setFocus()

    def _move_cursor(self, index: Index) -> None:
        """Moves the cursor without changing which rows are selected in the plots."""
        self._ignoring_selection = True
        self.setCurrentIndex(index)
        self._ignoring_selection = False

    # Selection

    def _selected_ranges(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(position) for position in range(selection.count())]

    def _selected_lines(self) -> np.ndarray:
        ranges = [(each.top(), each.bottom() + 1) for each in self._selected_ranges()]
        if len(ranges) < 2:
            return np.arange(*ranges[0]) if ranges else NO_ROWS
        chosen = np.zeros(self.cells.rowCount(), bool)
        for start, stop in ranges:
            chosen[start:stop] = True
        return np.flatnonzero(chosen)

    def _publish_selection(self) -> None:
        if not (self._ignoring_selection or self._only_selected):
            rows = self._selected_lines()
            # All lines are all rows, in whatever order they are shown.
            if self.cells.order is not None and len(rows) < self.cells.table.rows:
                rows = np.sort(self.cells.rows_of(rows))
            self.document.select(rows, self)

    def _show_selection(self, origin: object) -> None:
        """Highlights the document's selected rows. `origin` is the widget that selected them."""
        selection = self.document.selection
        self.cells.marked = selection if origin is self else np.sort(selection, kind="stable")
        if origin is not self:
            self._ignoring_selection = True
            self.clearSelection()
            self._ignoring_selection = False
            if self._only_selected:
                self._arrange()
            self._reveal_marked()
        self.viewport().update()

    def _reveal_marked(self) -> None:
        marked = self.cells.marked
        if self.isVisible() and len(marked) and not self.selectionModel().hasSelection():
            line = self.cells.line_of(int(marked[0]))
            if line is not None:
                scroll_x = self.horizontalScrollBar().value()
                self.scrollTo(self.cells.index(line, 0), self.ScrollHint.PositionAtCenter)
                self.horizontalScrollBar().setValue(scroll_x)

    def _to_copy(self) -> Callable[[Progress], ResultTable]:
        """The selected cells under their columns' names; with none, all that the sheet shows."""
        table, ranges = self.cells.table, self._selected_ranges()
        positions = sorted(
            {position for each in ranges for position in range(each.left(), each.right() + 1)}
        )
        lines = self._selected_lines() if positions else np.arange(self.cells.rowCount())
        columns = [table.columns[position] for position in positions] or table.columns
        rows = self.cells.rows_of(lines)
        return lambda _: cells_table(columns, rows)

    # Editing

    def edit(self, index: Index, *trigger_and_event: object) -> bool:  # type: ignore[override]
        triggers = QAbstractItemView.EditTrigger
        if (
            trigger_and_event
            and index.isValid()
            and (column := self.cells.table.columns[index.column()]).made
        ):
            if trigger_and_event[0] in (triggers.DoubleClicked, triggers.EditKeyPressed):
                self.formula_requested.emit(column.name)
            return False
        return bool(super().edit(index, *trigger_and_event))

    def begin_editing(self) -> None:
        self.edit(self.currentIndex(), QAbstractItemView.EditTrigger.EditKeyPressed, None)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter moves down, as in a spreadsheet."""
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self._move_cursor(below)

    def _pasted_value(self, event: QEvent) -> str | None:
        """The text, if the event pastes a single value. A whole table opens as new data instead."""
        if not (isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)):
            return None
        text = QGuiApplication.clipboard().text().strip()
        return text if text and self.currentIndex().isValid() and not {*text} & {*"\t\n"} else None

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._pasted_value(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, editing = self.currentIndex(), self.state() == QAbstractItemView.State.EditingState
        if text := self._pasted_value(event):
            self.cells.setData(index, text)
        elif index.isValid() and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.cells.setData(index, "")
        elif index.isValid() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not editing:
                self.begin_editing()
        else:
            super().keyPressEvent(event)

    def _ask_for_menu(self, at: QPoint, header: QHeaderView | None = None) -> None:
        if (position := self.columnAt(at.x())) >= 0:
            where = (header or self).viewport().mapToGlobal(at)
            self.menu_requested.emit(self.cells.table.columns[position].name, where)
