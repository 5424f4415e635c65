"""The side panel that lists the rows with their results. It shares the plots' selection."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any
from weakref import ref

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QLineEdit, QWidget

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.charts.readable import as_shown
from nbfreq_desktop.charts.terms import TERMS
from nbfreq_desktop.charts.wording import alike, count, number, shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.series import row_labels
from nbfreq_desktop.study.listing import FIELDS, Listing, Order, list_rows
from nbfreq_desktop.topics.compare.colours import MOST_FOLLOWED
from nbfreq_desktop.topics.shape.headline import peak_estimate
from nbfreq_desktop.topics.shape.naming import value_text
from nbfreq_desktop.ui.document import NO_ROWS, Document
from nbfreq_desktop.ui.places.registry import PLACES
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import ComboBox, column, labelled, styled
from nbfreq_desktop.ui.widgets.icons import icon
from nbfreq_desktop.ui.widgets.tables import Index, PagedModel, TableView
from nbfreq_desktop.ui.widgets.text import plain_label
from nbfreq_desktop.ui.widgets.ticklist import CHECK, check_state

_HEADERS = [
    ("Row", "Untick a row to leave it out of the analysis."),
    ("Value", "The number that is analysed."),
    ("Degree", f"Its neighbours. {TERMS['degree'].tip}"),
    ("Cluster", TERMS["cluster"].tip),
    ("Outlier", TERMS["outliers"].tip),
    ("Peak", "The centre of the peak that the row belongs to."),
    ("Weight", "Its count, weight or amount."),
]
_PEAK, _WEIGHT = 5, 6
_MAX_COPIED_ROWS = 50_000
# The column of values is at least as wide as this text.
_SHORTEST_VALUE = "-0.000"
# Text as wide as the check box before a name.
_TICK_BOX = "000"
_LONGEST_NAME = 14
# So many values, spread over all, set the width of their column.
_VALUES_MEASURED = 40


def _value_text(analysis: Analysis, value: float) -> str:
    sample = analysis.result.sample
    return alike([value_text(analysis, each, 5) for each in (value, sample.max)])[0]


def _peak_names(analysis: Analysis) -> list[str]:
    """Names each peak by its centre, as the headline does."""
    result, notation = analysis.result, analysis.series.column.notation
    return [
        "" if peak.kind == "flat" else peak_estimate(result, peak, notation).centre
        for peak in result.modes
    ]


class RowsModel(PagedModel):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.document, self.headers = document, _HEADERS
        self.listing: Listing | None = None
        #: Whether the listed degrees and clusters are up to date with ζ.
        self.current = False
        self.peaks: list[str] = []
        self._cells: Callable[[int], tuple[object, ...]] = lambda _: ()

    @property
    def rows(self) -> np.ndarray:
        return NO_ROWS if self.listing is None else self.listing.rows

    def show_listing(self, listing: Listing | None) -> None:
        self.listing, self.current = listing, True
        self._cells = lru_cache(200)(listing.cells) if listing else lambda _: ()
        self.peaks = _peak_names(listing.analysis) if listing and listing.analysis else []
        self.restart(len(self.rows), self.rowCount())

    def value(self, line: int, column: int) -> object:
        if column > 1 and not self.current:
            return ""
        value = self._cells(int(self.rows[line]))[column]
        if column == 1 and isinstance(value, float) and self.listing and self.listing.analysis:
            return _value_text(self.listing.analysis, value)
        if column == _PEAK and isinstance(value, np.integer):
            return self.peaks[value - 1]
        return value

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == 0 else flags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == CHECK and index.column() == 0 and self.listing is not None:
            ticked = self.listing.ticked
            return check_state(ticked is None or ticked[self.rows[index.row()]])
        if role == Qt.ItemDataRole.TextAlignmentRole and index.column() in (1, _PEAK):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = CHECK) -> bool:
        tick(self.document, self.rows[[index.row()]], Qt.CheckState(value) == check_state(True))
        return True


def tick(document: Document, rows: np.ndarray, ticked: bool) -> None:
    name = "ticking of rows" if ticked else "unticking of rows"
    document.edit(name, edits.tick_rows(document.study, rows, ticked))


class RowsView(TableView):
    def __init__(self, panel: "RowsPanel") -> None:
        super().__init__(panel.to_copy)
        self._panel = panel

    def selectAll(self) -> None:
        """Selects every listed row, including those that the model has not fetched yet."""
        self._panel.document.select(self._panel.model.rows, self)


class RowsPanel(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.order = document, Order()
        self.search = QLineEdit(placeholderText="Search the rows", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the rows")
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.labels = ComboBox(
            {},
            lambda name: document.change("choice of row names", label=name),
            "The column that says who or what each row is.",
        )
        naming = labelled("&Name rows by", self.labels, beside=True)
        naming.setStretch(1, 1)
        self.search.textChanged.connect(lambda text: self._reorder(search=text.strip()))
        self.model, self.view = RowsModel(document, self), RowsView(self)
        self.view.setModel(self.model)
        self.view.setAccessibleName("Rows")
        self._size_columns()
        self.status = plain_label(muted=True)
        styled(self, "side").setLayout(
            column(naming, self.search, self.view, self.status, margin=10)
        )
        self.view.setShowGrid(False)
        commands = {
            "Name these rows in the plots": self._follow_selected,
            "Stop naming rows": lambda: document.change("naming of rows", followed=()),
            "Untick these rows": lambda: tick(document, document.selection, False),
            "Tick these rows": lambda: tick(document, document.selection, True),
        }
        self.row_actions = [QAction(text, self) for text in commands]
        for action, command in zip(self.row_actions, commands.values(), strict=True):
            action.triggered.connect(command)
        self.view.addActions(self.row_actions)
        self._runner = TaskRunner(self)
        self._rows_on_top, self._syncing_selection = NO_ROWS, False
        self._listed_key: object = None
        self._waits_to_be_seen = False
        self._sized_sample: Callable[[], object] = lambda: None
        self.view.selectionModel().selectionChanged.connect(self._send_selection)
        self.model.rowsInserted.connect(self._show_selection)
        document.edited.connect(self._on_edited)
        document.place_requested.connect(self._update_visible_columns)
        document.analysed.connect(self._list_if_changed)
        document.selected.connect(self._on_selected)

    def _size_columns(self) -> None:
        header = self.view.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(
            lambda section, order: self._reorder(
                field=FIELDS[section] if section >= 0 else None,
                descending=order == Qt.SortOrder.DescendingOrder,
            )
        )
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        for index, text in enumerate(
            ("0" * _LONGEST_NAME, _SHORTEST_VALUE, *(name for name, _ in _HEADERS[2:]))
        ):
            self._fit_column(index, text)
        # Peak and Outlier move to the front, since the last columns may be out of view.
        header.moveSection(5, 2)
        header.moveSection(5, 3)
        header.moveSection(_WEIGHT, 2)
        header.hideSection(_WEIGHT)

    def preferred_width(self) -> int:
        """The width at which every column fits, in the current font."""
        scroll_bar = self.view.verticalScrollBar().sizeHint().width()
        return self.view.horizontalHeader().length() + scroll_bar + 24

    def _fit_column(self, index: int, *texts: str) -> None:
        width = max(map(self.view.fontMetrics().horizontalAdvance, texts))
        self.view.setColumnWidth(index, width + 14)

    def _fit_numbers(self, analysis: Analysis) -> None:
        """Widens the columns of numbers, since a truncated number would be misread."""
        sample = analysis.result.sample
        ends = (sample.min, *sample.sketch(_VALUES_MEASURED).tolist(), sample.max)
        self._fit_column(1, _SHORTEST_VALUE, *(_value_text(analysis, end) + "0" for end in ends))
        self._fit_column(2, "Degree", number(analysis.result.n))
        self._fit_column(_PEAK, "Peak", *self.model.peaks)
        self._fit_names()

    def _fit_names(self) -> None:
        if self.view.isColumnHidden(1):
            return
        names = (str(self.model.value(line, 0)) for line in range(min(self.model.total, 40)))
        self._fit_column(
            0, *(f"{_TICK_BOX}{shorten(name, _LONGEST_NAME)}" for name in ("Row", *names))
        )
        # Widen the names until the panel's edge falls between two columns.
        header, bar = self.view.horizontalHeader(), self.view.verticalScrollBar()
        room = self.view.maximumViewportSize().width() - bar.sizeHint().width()
        ends = (header.sectionPosition(i) + header.sectionSize(i) for i in range(header.count()))
        spare = min((room - end for end in ends if end <= room), default=0)
        self.view.setColumnWidth(0, self.view.columnWidth(0) + spare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_names()

    def showEvent(self, event: QShowEvent) -> None:
        if self._waits_to_be_seen:
            self._start_listing()

    def _reorder(self, **changes: Any) -> None:
        self.order, self._rows_on_top = replace(self.order, **changes), NO_ROWS
        self._start_listing()
        self.view.scrollToTop()

    @property
    def _listing_key(self) -> object:
        """What the listing depends on. It is rebuilt when this changes."""
        session = self.document.session
        return session.series_key, session.setup.settings, session.setup.label

    def _update_visible_columns(self) -> None:
        """Hides the columns that do not apply. If no column is analysed, only names remain."""
        place = PLACES.get(self.document.viewpoint.place or "")
        names_only = self.document.setup.column is None or bool(
            place and "values" not in place.uses
        )
        setup = self.document.setup
        # Per-row results come from all groups pooled, and would contradict the groups' own.
        pooled = setup.comparing.by is not None and setup.group is None
        for index in range(1, self.model.columnCount()):
            hidden = names_only or (
                not setup.weighting if index == _WEIGHT else pooled and index > 1
            )
            if hidden != self.view.isColumnHidden(index):
                self.view.setColumnHidden(index, hidden)
                self.view.horizontalHeader().setStretchLastSection(names_only)
                self._fit_names()
        # Names that are cut short often begin alike, as in “Census Tract 8904”.
        elide = Qt.TextElideMode
        self.view.setTextElideMode(elide.ElideRight if names_only else elide.ElideMiddle)

    def _on_edited(self) -> None:
        """Blanks the results that an edit has made stale, until the new analysis arrives."""
        listing, study = self.model.listing, self.document.study
        self.labels.offer({None: "Row in the file"} | {c.name: c.name for c in study.table.columns})
        self.labels.set(study.setup.label)
        self._update_visible_columns()
        if self._listing_key != self._listed_key:
            self._runner.discard()
            self._listed_key = None
            if (
                listing
                and listing.session.study.table.source_rows
                is not self.document.study.table.source_rows
            ):
                self._rows_on_top = NO_ROWS
                self.model.show_listing(None)
            if self.model.current:
                self.model.current = False
                self.view.viewport().update()
        self._update_status()

    def _list_if_changed(self) -> None:
        if self._listing_key != self._listed_key:
            self._start_listing()

    def _start_listing(self) -> None:
        document = self.document
        # A listing takes every row's degree and cluster, which is slow for a long table.
        self._waits_to_be_seen = document.large and not self.isVisible()
        if self._waits_to_be_seen:
            self._runner.discard()
            self._listed_key = None
            self._update_status()
        elif not document.pending:
            session, analysis, order, first = (
                document.session,
                document.analysis,
                self.order,
                self._rows_on_top,
            )
            self._listed_key = self._listing_key
            self._runner.run(
                "",
                lambda progress: list_rows(session, analysis, order, first, progress),
                self._show,
                lambda _: self._show(None),
                debounce=document.large,
            )
            self._update_status()

    def _show(self, listing: Listing | None) -> None:
        place, line = self.view.verticalScrollBar().value(), self.view.currentIndex().row()
        self.model.show_listing(listing)
        if (
            listing
            and listing.analysis
            and listing.analysis.result.sample is not self._sized_sample()
        ):
            self._sized_sample = ref(listing.analysis.result.sample)
            self._fit_numbers(listing.analysis)
        keep = QItemSelectionModel.SelectionFlag.NoUpdate
        self.view.selectionModel().setCurrentIndex(self.model.index(line, 0), keep)
        self.view.verticalScrollBar().setValue(place)
        self._show_selection()

    def _send_selection(self) -> None:
        """Passes the user's selection in the view on to the document."""
        if not self._syncing_selection:
            ranges = self.view.selectionModel().selection()
            lines = [np.arange(each.top(), each.bottom() + 1) for each in ranges]  # type: ignore[attr-defined]
            self.document.select(
                self.model.rows[np.unique(np.concatenate([NO_ROWS, *lines]))], self
            )

    def _on_selected(self, origin: object) -> None:
        if origin is self:
            self._update_status()
        elif origin is self.view:
            self._show_selection()
        else:
            # Rows picked in a plot are scattered through the table, so they are brought to the top.
            self._rows_on_top = self.document.selection
            self.view.scrollToTop()
            self._start_listing()

    def _show_selection(self) -> None:
        loaded = self.model.rows[: self.model.rowCount()]
        chosen = np.isin(loaded, self.document.selection, kind="table")
        edges = np.flatnonzero(np.diff(np.r_[False, chosen, False]))
        selection = QItemSelection()
        for start, end in edges.reshape(-1, 2).tolist():
            selection.select(self.model.index(start, 0), self.model.index(end - 1, len(FIELDS) - 1))
        self._syncing_selection = True
        self.view.selectionModel().select(
            selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self._syncing_selection = False
        self._update_status()

    def _update_status(self) -> None:
        selected = len(self.document.selection)
        text = count(self.model.total, "row") + (" found" if self.order.search else "")
        if selected:
            text += f", {selected:,} selected. Right-click to name or untick them."
        if not self.model.listing:
            text = "Listing the rows…" if self._runner.busy else ""
        self.status.setText(text)
        for action in self.row_actions:
            action.setEnabled(selected > 0)
        self.row_actions[1].setEnabled(bool(self.document.setup.followed))

    def _follow_selected(self) -> None:
        document, setup = self.document, self.document.setup
        names = row_labels(document.study.table, setup.label, document.selection[:MOST_FOLLOWED])
        followed = tuple(dict.fromkeys([*setup.followed, *names]))[-MOST_FOLLOWED:]
        document.change("naming of rows", followed=followed)

    def to_copy(self) -> Callable[[Progress], ResultTable]:
        """Returns the task that builds a table of the selected rows, or of all if none is."""
        listing, selection, peaks = self.model.listing, self.document.selection, self.model.peaks

        def make(progress: Progress) -> ResultTable:
            rows = NO_ROWS if listing is None else listing.rows
            rows = rows[np.isin(rows, selection)] if len(selection) else rows
            if listing is None or not 0 < len(rows) <= _MAX_COPIED_ROWS:
                raise UserError(
                    f"Select from 1 to {_MAX_COPIED_ROWS:,} rows, or export them as CSV."
                )
            headers = _HEADERS if listing.session.setup.weighting else _HEADERS[:_WEIGHT]
            names = [name for name, _ in headers]
            lines = [
                dict(zip(names, listing.cells(row), strict=False))
                for row, _ in stages(rows.tolist(), progress)
            ]
            for line in lines:
                if isinstance(peak := line[names[_PEAK]], np.integer):
                    line[names[_PEAK]] = peaks[peak - 1]
            return as_shown(ResultTable.of_rows("rows", "Rows", lines, {})).noted(
                listing.analysis.caveat if listing.analysis else ""
            )

        return make
