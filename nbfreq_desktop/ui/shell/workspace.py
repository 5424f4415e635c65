"""What the window shows while a study is open: the rail, the shared bar, a place and the rows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSettings
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from nbfreq_desktop.study.data.opening import can_take_files
from nbfreq_desktop.study.setup.figure_options import FigureOptions
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.files.exporting import exporter
from nbfreq_desktop.ui.files.reloading import Reloader
from nbfreq_desktop.ui.files.viewpoints import remember_viewpoint
from nbfreq_desktop.ui.formatting.side import FormatPanel
from nbfreq_desktop.ui.places.data.page import DataPage
from nbfreq_desktop.ui.places.registry import PLACES
from nbfreq_desktop.ui.places.shape.page import ShapePage
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.shell.account import AccountPanel
from nbfreq_desktop.ui.shell.bar import Bar
from nbfreq_desktop.ui.shell.menus import Handlers, Menus
from nbfreq_desktop.ui.shell.rail import Rail
from nbfreq_desktop.ui.shell.rows import RowsPanel
from nbfreq_desktop.ui.shell.rows_control import RowsQuestion
from nbfreq_desktop.ui.tasks import activity
from nbfreq_desktop.ui.widgets.controls import boxed, column, row
from nbfreq_desktop.ui.widgets.placeholder import ContentOrPlaceholder

#: In line heights. The list of rows starts hidden in a narrower window, and where rows have no
#: names.
_MIN_WIDTH_FOR_ROWS = 70


class Workspace(QWidget):
    def __init__(self, document: Document, menus: Menus, width: int) -> None:
        super().__init__()
        self.document, self._menus = document, menus
        document.setParent(self)
        self.exporter, self.reloader = exporter.Exporter(document, self), Reloader(document, self)
        self.rail, self.bar = Rail(document.go), Bar(document, menus)
        self.account, self.rows = AccountPanel(document), RowsPanel(document)
        self.format = FormatPanel(document, self.shown_figure)
        self.format.toggled.connect(self._show_current_place)
        self.account.reread.connect(self.reloader.reread)
        #: The pages by their places' ids. Each but Shape is made at its first visit.
        self.pages: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self.body = ContentOrPlaceholder(self._stack)
        shape = self._page("shape")
        assert isinstance(shape, ShapePage)
        self.shape = shape
        self.account.cell_requested.connect(
            lambda name, row: self._go_to_data().correct_cell(name, row)
        )
        self.question = RowsQuestion(self.bar.rows)
        asking = column(self.question)
        self.bar.rows.changed.connect(
            lambda: asking.setContentsMargins(16, 0 if self.question.isHidden() else 8, 12, 0)
        )
        self.bar.rows.changed.connect(
            lambda: self.account.count_as(
                self.bar.rows.state.account if self.bar.rows.state else ""
            )
        )
        middle = column(self.account, asking)
        middle.addWidget(self.body, 1)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._splitter.addWidget(boxed(middle))
        self._splitter.addWidget(self.rows)
        self._splitter.setStretchFactor(0, 1)
        right = column(self.bar)
        beside = row(self._splitter, self.format)
        beside.setStretch(0, 1)
        right.addLayout(beside, 1)
        layout = row(self.rail, right)
        for each in (middle, beside, right, layout):
            each.setSpacing(0)
        self.setLayout(layout)
        self._splitter.splitterMoved.connect(
            lambda: QSettings().setValue("layout/rows", self.rows.width())
        )
        shape.size_parts()
        shape.splitter.restoreState(QSettings().value("layout/curve", b""))  # type: ignore[arg-type]
        is_wide = width >= _MIN_WIDTH_FOR_ROWS * self.fontMetrics().height()
        is_worth_room = is_wide and document.setup.label is not None
        menus.actions["rows"].setChecked(
            bool(QSettings().value("layout/listed", is_worth_room, bool))
        )
        if document.viewpoint.place not in PLACES:
            document.viewpoint.place = "map" if document.setup.features else "shape"
        document.place_requested.connect(self._show_current_place)
        document.command_requested.connect(menus.run)
        document.edited.connect(self._show_current_place)

    @property
    def place(self) -> str:
        return self.document.viewpoint.place or "shape"

    def commands(self) -> Handlers:
        """The handlers of the commands that apply to the current study and place."""
        document, history = self.document, self.document.history
        commands: dict[str, Callable[[], object]] = {
            **{f"place.{name}": partial(document.go, name) for name in PLACES},
            **{f"export.{name}": partial(self.exporter.export, name) for name in exporter.FILES},
            **{f"export.{k}": partial(self.exporter.export_report, k) for k in exporter.REPORTS},
            "export.figure": self.export_shown_figure,
            "export.everything": self.exporter.export_everything,
            "decimal_comma": self._toggle_decimal_comma,
            "filter": self.bar.filters.ask_for_filter,
            "reset_layout": self.reset_layout,
            "new_column": lambda: self._go_to_data().ask_for_formula(),
            "edit_column": self._edit_column,
            "other_file": self.reloader.use_another_file,
        }
        for applies, more in (
            (history.undo_name is not None, {"undo": document.undo}),
            (history.redo_name is not None, {"redo": document.redo}),
            (document.setup.settings.zeta, {"reset_zeta": partial(document.set_zeta, None)}),
            (can_take_files(document.study), {"add_files": self.reloader.add_files}),
            (self.place == "data", {"find": lambda: self._go_to_data().search.setFocus()}),
            (PLACES[self.place].plots, {"format": self._toggle_format}),
            (PLACES[self.place].rows, {"rows": self._toggle_rows, "find": self._find}),
            (
                document.source is not None,
                {"import_settings": self.reloader.change_settings, "reload": self.reloader.reload},
            ),
            (
                document.setup.column is not None,
                {
                    "account": self.account.show_account,
                    "exclude_outliers": self.bar.filters.exclude_outliers,
                    "sweep_settings": self.shape.zeta.show_settings,
                },
            ),
        ):
            if applies:
                commands |= more
        return commands

    def _go_to_data(self) -> DataPage:
        page = self.show_place("data")
        assert isinstance(page, DataPage)
        return page

    def _edit_column(self) -> None:
        name = None if self.place == "data" else self.document.setup.column
        self._go_to_data().ask_about_column(name)

    def _toggle_decimal_comma(self) -> None:
        comma = self.document.setup.figures.decimal_comma
        self.document.change_part("choice of CSV", FigureOptions, decimal_comma=not comma)

    def _toggle_format(self) -> None:
        if self.format.is_open:
            self.format.fold_away()
        else:
            self.format.open_for(self.shown_figure(), "title")

    def _toggle_rows(self) -> None:
        if self.format.is_open:  # it stood in the list's place, so the user asks for the list
            self._menus.actions["rows"].setChecked(True)
            self.format.is_open = False
        QSettings().setValue("layout/listed", self._menus.actions["rows"].isChecked())
        self._show_current_place()

    def _find(self) -> None:
        self._menus.actions["rows"].setChecked(True)
        self.format.fold_away()
        self.rows.search.setFocus()

    def reset_layout(self) -> None:
        self._menus.actions["rows"].setChecked(True)
        self._toggle_rows()
        QSettings().remove("layout/rows")
        self._size_rows()
        self.shape.size_parts()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rows.setMaximumWidth(self.width() // 4)
        self._size_rows()

    def _size_rows(self) -> None:
        wanted = QSettings().value("layout/rows", self.rows.preferred_width(), int)
        width = min(wanted, self.rows.maximumWidth())  # type: ignore[call-overload]
        self._splitter.setSizes([self.width() - self.rail.width() - width, width])

    def leave(self) -> None:
        """Cancels the study's tasks, and saves the layout and the viewpoint."""
        document = self.document
        document.blockSignals(True)
        for runner in activity().runners(self):
            runner.discard()
        QSettings().setValue("layout/curve", self.shape.splitter.saveState())
        if document.fingerprint and not document.modified:
            remember_viewpoint(document.fingerprint, document.viewpoint)

    def show_place(self, place: str, view: str | None = None) -> QWidget:
        self.document.go(place, view)
        return self.pages[place]

    def _page(self, place: str) -> QWidget:
        if place not in self.pages:
            self.pages[place] = PLACES[place].make(self.document)
            self._stack.addWidget(self.pages[place])
        return self.pages[place]

    def _show_current_place(self) -> None:
        place = PLACES[self.place]
        self.rail.buttons[place.id].setChecked(True)
        self.bar.enable_only(place.uses)
        self.format.setVisible(place.plots and self.format.is_open)
        self.rows.setVisible(
            place.rows and not self.format.is_open and self._menus.actions["rows"].isChecked()
        )
        self._stack.setCurrentWidget(self._page(place.id))
        if "values" in place.uses and self.document.setup.column is None:
            self.body.notify(
                f"{place.title} needs a column of numbers. Map can make some from these data.",
                "Go to Map",
                partial(self.document.go, "map"),
            )
        else:
            self.body.reveal()

    def export_shown_figure(self) -> None:
        self.shown_figure().export_button.click()

    def shown_figure(self) -> FigureView:
        """The topmost figure in sight, or else on the page; never a small plot against ζ."""
        views = self.pages[self.place].findChildren(FigureView)
        on_page = [view for view in views if view.isVisible() and not view.plot.compact]
        shown = [view for view in on_page if not view.visibleRegion().isEmpty()] or on_page
        topmost = min(shown, key=lambda view: view.mapTo(self, QPoint()).y(), default=None)
        return topmost or self.shape.histogram
