"""A tab that shows one `Section`, computed in the background while the tab is visible."""

from collections.abc import Iterable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from nbfreq_desktop.charts.model import Figure, ResultTable, Section
from nbfreq_desktop.charts.styling import bracket_levels
from nbfreq_desktop.study.setup.figure_options import FigureOptions
from nbfreq_desktop.study.setup.pins import Contents
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.report.pins import can_pin
from nbfreq_desktop.topics.view import SectionBuilder
from nbfreq_desktop.ui.document import CANCELLED, Document
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.answer import Answer
from nbfreq_desktop.ui.widgets.controls import (
    boxed,
    card,
    column,
    page_margins,
    pin_button,
    row,
    scrolling,
    tool_button,
)
from nbfreq_desktop.ui.widgets.placeholder import ContentOrPlaceholder
from nbfreq_desktop.ui.widgets.tables import ResultTableView
from nbfreq_desktop.ui.widgets.text import heading, plain_label

#: In pixels. In a tall window, the top of the next figure then shows that there is more.
_MAX_FIGURE_HEIGHT = 520
#: A figure grows to fit at most this many row labels.
_MAX_LABEL_LINES = 80


class SectionPage(QWidget):
    """Shows a section's text, figures and tables, and rebuilds them after each edit.

    Subclasses add their controls with `set_controls`, and override the hooks that they need.

    Parameters
    ----------
    document : Document
        The open study.
    build : SectionBuilder
        Computes the section, on a worker thread.
    recipes : iterable of Recipe
        One for each figure that the section can hold, used to export it.
    """

    #: Whether the page is a tab inside Shape, which supplies the headline and the margins.
    nested = False
    #: How many figures and tables come before `more_words`.
    items_before_words = 1

    def __init__(
        self, document: Document, build: SectionBuilder, recipes: Iterable[Recipe]
    ) -> None:
        super().__init__()
        self.document, self.build = document, build
        self.section: Section | None = None
        self.figures: dict[str, FigureView] = {}
        self.tables: dict[str, ResultTableView] = {}
        self._recipes = {recipe.key: recipe for recipe in recipes}
        self._requested_study: object = None
        self._items_to_add: list[Figure | ResultTable] = []
        self._items_added = 0
        self._runner = TaskRunner(self)
        self._runner.cancelled.connect(self._on_cancelled)
        self.answer = Answer(nested=self.nested)
        # Inside Shape there is little height, so only one sentence comes before the first figure.
        self.more_words = plain_label(muted=True)
        self.controls: QWidget | None = None
        #: The keys of the figures on show, as an ordered set.
        self._fitted: dict[str, None] = {}
        self._stack = column(self.answer, self.more_words, None)
        self.scroller = scrolling(self._stack)
        self.body = ContentOrPlaceholder(self.scroller)
        self._layout = column() if self.nested else page_margins(column())
        self._layout.addWidget(self.body, 1)
        self.setLayout(self._layout)
        # The old figures stay this long before "Working…" replaces them, which avoids flicker.
        self._working_timer = QTimer(self, singleShot=True, interval=200)
        self._working_timer.timeout.connect(lambda: self.body.notify("Working…"))
        self._add_timer = QTimer(self, singleShot=True, interval=0)
        self._add_timer.timeout.connect(self._add_next_item)
        document.edited.connect(self.refresh)
        document.figure_changed.connect(self._fit_heights)

    @property
    def busy(self) -> bool:
        return self._runner.busy or bool(self._items_to_add)

    @property
    def text(self) -> str:
        return f"{self.answer.text} {self.more_words.text()}".strip()

    def set_controls(self, controls: QLayout) -> None:
        """Adds controls above the page. A nested page's are placed by Shape, beside its tabs."""
        self.controls = boxed(controls)
        if not self.nested:
            self._layout.insertWidget(0, self.controls)

    def follow_setup(self) -> None:
        """Hook: set the controls from `document.setup`."""

    def show_text(self, section: Section) -> None:
        """Hook: where the section's headline and other text go."""
        rest = "\n".join(filter(None, (section.explanation, section.details)))
        self.answer.say(section.headline, "" if self.nested else rest)
        self.more_words.setText(rest if self.nested else "")
        self.more_words.setVisible(bool(self.more_words.text()))

    def follow_section(self, section: Section) -> None:
        """Hook: a new section has arrived."""

    def arranged(self, section: Section) -> list[Figure | ResultTable]:
        """Hook: the order on the page."""
        return [*section.figures, *section.tables]

    def height_kept_free(self, room: int) -> int:
        """Hook: how much of the visible height the figures leave to what follows them."""
        return 0

    def show_problem(self, problem: str) -> None:
        """Hook: say why there is no section, and offer the next step."""
        self.body.notify(problem)

    def prepare_figure(self, view: FigureView) -> None:
        """Hook: a figure's view has just been made."""

    def prepare_table(self, key: str, view: ResultTableView) -> None:
        """Hook: a table's view has just been made."""

    def refresh(self, again: bool = False) -> None:
        """Rebuilds the section if the study has changed, or in any case with `again`."""
        if not self.isVisible():
            return
        self.follow_setup()
        # Each figure's view applies the user's format, so a change of it recomputes nothing.
        wanted = self.document.study.changed(figures=FigureOptions(), report=Contents())
        session, build = self.document.session.on(wanted), self.build
        if again or wanted != self._requested_study:
            self._requested_study = wanted
            if not self._working_timer.isActive():
                self._working_timer.start()
            self._runner.run(
                "Working", lambda progress: build(session, progress), self._show, self._fail
            )

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._runner.busy:
            self._runner.discard()
            self._requested_study = None

    def _on_cancelled(self) -> None:
        self._working_timer.stop()
        self.body.notify(CANCELLED, "Start again", lambda: self.refresh(again=True))

    def _fail(self, problem: str) -> None:
        self._working_timer.stop()
        self.section, self._items_to_add = None, []
        self.show_problem(problem)

    def _show(self, section: Section) -> None:
        self._working_timer.stop()
        self.section = section
        self.show_text(section)
        self._items_to_add, self._items_added = self.arranged(section), 0
        self._fitted = {f.key: None for f in section.figures if f.key in self._fitted}
        figures, tables = (
            {each.key for each in kind} for kind in (section.figures, section.tables)
        )
        for key, view in self.figures.items():
            view.setVisible(key in figures)
        for key, table in self.tables.items():
            table.parentWidget().setVisible(key in tables)  # type: ignore[union-attr]
        self.follow_section(section)
        self._add_next_item()
        self.body.reveal()

    def _add_next_item(self) -> None:
        """Adds one figure or table per turn of the event loop, to keep the window responsive."""
        if not self._items_to_add or self.section is None:
            self._fit_heights()
            return
        self._items_added += 1
        # The layout holds the answer, the leading items, `more_words`, and then the other items.
        leads = self._items_added <= self.items_before_words
        place = self._items_added if leads else self._items_added + 1
        item = self._items_to_add.pop(0)
        widget = self._figure_view(item) if isinstance(item, Figure) else self._table_view(item)
        if self._stack.indexOf(widget) != place:
            self._stack.removeWidget(widget)
            self._stack.insertWidget(place, widget)
        if leads and self._stack.indexOf(self.more_words) != place + 1:
            self._stack.removeWidget(self.more_words)
            self._stack.insertWidget(place + 1, self.more_words)
        widget.show()
        self._fit_heights()
        self._add_timer.start()

    def _figure_view(self, figure: Figure) -> QWidget:
        if figure.key not in self.figures:
            self.figures[figure.key] = FigureView(self.document, self._recipes[figure.key])
            self.prepare_figure(self.figures[figure.key])
        view = self.figures[figure.key]
        self._fitted[figure.key] = None
        view.show_figure(figure)
        return view

    def _least_height(self, figure: Figure | None) -> int:
        """The height at which a figure's rows and brackets have room."""
        if figure is None:
            return 0
        first, line = figure.panels[0], self.fontMetrics().height()
        labels_height = round(min(first.lines_needed, _MAX_LABEL_LINES) * line) + 50
        for_brackets = bracket_levels(first) * line if first.upright else 0
        rows = -(-len(figure.panels) // figure.columns)
        return 60 + (max(labels_height, 160) + for_brackets) * rows

    def _fit_heights(self) -> None:
        """Makes each figure fill the visible height, or taller if its labels need more."""
        frames = [table.parentWidget() for table in self.tables.values() if table.isVisible()]
        items = (*(self.figures[key] for key in self._fitted), *filter(None, frames))
        above = min((item.y() for item in items), default=0)
        room = self.body.height() - above
        room -= self.height_kept_free(room)
        most = room if len(self._fitted) == 1 else min(room, _MAX_FIGURE_HEIGHT)
        for view in (self.figures[key] for key in self._fitted):
            view.setFixedHeight(max(self._least_height(view.figure), most))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_heights()

    def _table_view(self, table: ResultTable) -> QWidget:
        if table.key not in self.tables:
            view = self.tables[table.key] = ResultTableView()
            copy = tool_button(
                "Copy", "Copy for Word or Excel, as a table.", view.copy_action.trigger, icon="copy"
            )
            pin = pin_button(table.title, lambda: self.document.pin_requested.emit(table, None))
            frame = card(column(row(heading(table.title), None, pin, copy), view))
            pin.setVisible(can_pin(table))
            frame.setParent(self)
            frame.show()
            self.prepare_table(table.key, view)
        view = self.tables[table.key]
        view.show_table(table)
        return view.parentWidget() or view
