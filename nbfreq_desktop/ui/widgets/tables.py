"""Table views: one look for all, and a view of a `ResultTable` that sorts and copies as a table."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QLocale,
    QMimeData,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QAction, QFont, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.charts.readable import as_shown, column_writer
from nbfreq_desktop.charts.wording import cell
from nbfreq_desktop.export.sheets import for_clipboard
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import styled
from nbfreq_desktop.ui.widgets.problems import tell
from nbfreq_desktop.ui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
#: Qt's views slow down with the model's row count, so rows are fetched this many at a time.
_PAGE_ROWS = 500
#: Measuring every column of a very wide table would freeze the window.
#: In pixels: room for a short sentence, such as the reason why a row is odd.
_WIDEST_RESULT = 600
_MAX_FITTED_COLUMNS = 100
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_DISPLAY, _TIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole


class PagedModel(QAbstractTableModel):
    """A table model that fetches rows as the view scrolls.

    Subclasses set `headers`, a name and a tooltip for each column, and implement `value`.
    """

    headers: list[tuple[str, str]]
    total = 0
    _loaded = 0

    def value(self, line: int, column: int) -> object:
        raise NotImplementedError

    def restart(self, total: int, loaded: int = _PAGE_ROWS) -> None:
        """Resets the model to `total` rows, of which the first `loaded` are fetched at once."""
        self.beginResetModel()
        self.total, self._loaded = total, min(total, max(loaded, _PAGE_ROWS))
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._loaded

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def canFetchMore(self, parent: Index) -> bool:
        return self._loaded < self.total

    def fetchMore(self, parent: Index) -> None:
        more = min(_PAGE_ROWS, self.total - self._loaded)
        self.beginInsertRows(ROOT, self._loaded, self._loaded + more - 1)
        self._loaded += more
        self.endInsertRows()

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal and role in (_DISPLAY, _TIP):
            name, tip = self.headers[section]
            return name if role == _DISPLAY else tooltip(tip)
        if orientation == Qt.Orientation.Horizontal and role == _ALIGNMENT and self.total:
            return self.data(self.index(0, section), role) or _LEFT
        return None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TIP, _ALIGNMENT):
            return None
        value = self.value(index.row(), index.column())
        if role == _ALIGNMENT:
            return None if isinstance(value, str | bool | np.bool_) else _RIGHT
        text = self.text(value, index.column())
        return text if role == _DISPLAY else tooltip(text[:1000])

    def text(self, value: object, column: int) -> str:
        return cell(value)


class TableView(QTableView):
    """A table view in the app's style.

    `to_copy` is called at Ctrl+C, and returns a task that builds the `ResultTable` to copy.
    """

    def __init__(
        self, to_copy: Callable[[], Callable[[Progress], ResultTable]] | None = None
    ) -> None:
        super().__init__()
        font = self.font()
        font.setFeature(QFont.Tag("tnum"), 1)  # digits of one width, which line up
        self.setFont(font)
        self.setAlternatingRowColors(True)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(10)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        if to_copy is not None:
            self._copying = TaskRunner(self)
            self.copy_action = QAction("Copy as a table", self)
            self.copy_action.setShortcut(QKeySequence.StandardKey.Copy)
            self.copy_action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.copy_action.triggered.connect(lambda: _copy(self, self._copying, to_copy()))
            self.addAction(self.copy_action)


def fit_columns(view: QTableView, widest: int) -> None:
    """Resizes the columns to their contents, up to `widest` pixels each."""
    for index in range(min(view.model().columnCount(), _MAX_FITTED_COLUMNS)):
        view.resizeColumnToContents(index)
        view.setColumnWidth(index, min(view.columnWidth(index) + 8, widest))


def _copy(parent: QWidget, runner: TaskRunner, make: Callable[[Progress], ResultTable]) -> None:
    def set_clipboard(forms: tuple[str, str]) -> None:
        content = QMimeData()
        content.setText(forms[0])
        content.setHtml(forms[1])
        QGuiApplication.clipboard().setMimeData(content)

    # Use the decimal mark that a spreadsheet on this computer expects.
    comma = QLocale.system().decimalPoint() == ","
    runner.run(
        "Copying",
        lambda progress: for_clipboard(make(progress), comma, progress),
        set_clipboard,
        lambda problem: tell(parent, problem),
    )


class ResultTableModel(PagedModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = ResultTable("", "", {})
        self.headers = []
        #: For each displayed line, the index of its row in the table.
        self.order = np.empty(0, np.intp)
        self._columns: list[Any] = []
        self._writers: dict[int, Callable[[float], str]] = {}

    def show_table(self, table: ResultTable) -> None:
        self.table, self._columns = table, list(table.columns.values())
        self.headers = [(name, table.tips.get(name, "")) for name in table.columns]
        self._writers = {}
        self.sort(-1)

    def text(self, value: object, column: int) -> str:
        if not isinstance(value, float):
            return cell(value)
        if column not in self._writers:
            self._writers[column] = column_writer(self.table, self.headers[column][0])
        return self._writers[column](value)

    def value(self, line: int, column: int) -> object:
        return self._columns[column][self.order[line]]

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.order = np.arange(self.table.length)
        if 0 <= column < len(self._columns):
            self.order = self.table.order_by(column, order == Qt.SortOrder.DescendingOrder)
        self.restart(len(self.order))


class ResultTableView(TableView):
    def __init__(self, most_lines: int = 12) -> None:
        super().__init__(self._to_copy)
        self.table_model, self.most_lines = ResultTableModel(self), most_lines
        self.setModel(self.table_model)
        self.setSortingEnabled(True)
        styled(self, "results").setShowGrid(False)

    def show_table(self, table: ResultTable) -> None:
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.table_model.show_table(table)
        self.setAccessibleName(table.title)
        for index in range(min(len(table.columns), 20)):
            self.resizeColumnToContents(index)
            self.setColumnWidth(index, min(self.columnWidth(index), _WIDEST_RESULT))
        lines = min(table.length, self.most_lines) * self.verticalHeader().defaultSectionSize()
        bars = (self.horizontalHeader(), self.horizontalScrollBar())
        self.setFixedHeight(lines + sum(bar.sizeHint().height() for bar in bars) + 4)

    def _to_copy(self) -> Callable[[Progress], ResultTable]:
        """The selected lines, or all of them where at most one is selected."""
        table, order = self.table_model.table, self.table_model.order
        lines = sorted(index.row() for index in self.selectionModel().selectedRows())
        rows = order[lines] if 1 < len(lines) < self.table_model.rowCount() else order
        return lambda _: as_shown(table.take(rows))
