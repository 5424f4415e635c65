"""A tab that shows one `Section`, worked out in the background while the tab is in view."""

from collections.abc import Iterable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from nbfreq_desktop.charts.model import Figure, ResultTable, Section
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
    row,
    scrolling,
    tool_button,
)
from nbfreq_desktop.ui.widgets.notice import ContentOrNotice
from nbfreq_desktop.ui.widgets.pin import pin_button
from nbfreq_desktop.ui.widgets.tables import ResultTableView
from nbfreq_desktop.ui.widgets.text import heading, plain_label

# Pixels. In a tall window, the next figure shows that there is more.
_TALLEST = 520
#: Past this many lines, a figure names only some of its rows.
_MOST_LINES = 80


class SectionPage(QWidget):
    """Subclasses put their controls in with `set_controls`, and override the hooks they need."""

    #: Inside Shape, which has the headline and the margins.
    nested = False

    def __init__(
        self, document: Document, build: SectionBuilder, recipes: Iterable[Recipe]
    ) -> None:
        super().__init__()
        self.document, self.build = document, build
        self.section: Section | None = None
        self.figures: dict[str, FigureView] = {}
        self.tables: dict[str, ResultTableView] = {}
        self._recipes = {recipe.key: recipe for recipe in recipes}
        self._asked: object = None
        self._waiting: list[Figure | ResultTable] = []
        self._placed = 0
        self._runner = TaskRunner(self)
        self._runner.cancelled.connect(self._offer_again)
        self.answer = Answer(nested=self.nested)
        # Inside Shape there is little height, so only one sentence comes before the first figure.
        self.more_words = plain_label(muted=True)
        self.controls: QWidget | None = None
        self._heights: dict[str, int] = {}
        self._stack = column(self.answer, self.more_words, None)
        self.scroller = scrolling(self._stack)
        self.body = ContentOrNotice(self.scroller)
        self._layout = column() if self.nested else page_margins(column())
        self._layout.addWidget(self.body, 1)
        self.setLayout(self._layout)
        # Old figures may stand in for a moment, which spares a flicker, but no longer.
        self._slow = QTimer(self, singleShot=True, interval=200)
        self._slow.timeout.connect(lambda: self.body.notify("Working…"))
        self._filling = QTimer(self, singleShot=True, interval=0)
        self._filling.timeout.connect(self._show_next)
        document.edited.connect(self.refresh)

    @property
    def busy(self) -> bool:
        return self._runner.busy or bool(self._waiting)

    @property
    def text(self) -> str:
        return f"{self.answer.text} {self.more_words.text()}".strip()

    def set_controls(self, controls: QLayout) -> None:
        """Shape puts those of a nested page beside its tabs."""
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

    def show_problem(self, problem: str) -> None:
        """Hook: say why there is no section, and offer the next step."""
        self.body.notify(problem)

    def prepare_figure(self, view: FigureView) -> None:
        """Hook: a figure's view has just been made."""

    def prepare_table(self, key: str, view: ResultTableView) -> None:
        """Hook: a sheet's view has just been made."""

    def refresh(self, again: bool = False) -> None:
        """With `again`, also where the study is as it was, such as after a change of `build`."""
        if not self.isVisible():
            return
        self.follow_setup()
        # How figures are exported changes nothing on screen.
        wanted = self.document.study.changed(figures=FigureOptions(), report=Contents())
        session, build = self.document.session.on(wanted), self.build
        if again or wanted != self._asked:
            self._asked = wanted
            if not self._slow.isActive():
                self._slow.start()
            self._runner.run(
                "Working", lambda progress: build(session, progress), self._show, self._fail
            )

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._runner.busy:
            self._runner.discard()
            self._asked = None

    def _offer_again(self) -> None:
        self._slow.stop()
        self.body.notify(CANCELLED, "Start again", lambda: self.refresh(again=True))

    def _fail(self, problem: str) -> None:
        self._slow.stop()
        self.section, self._waiting = None, []
        self.show_problem(problem)

    def _show(self, section: Section) -> None:
        self._slow.stop()
        self.section = section
        self.show_text(section)
        self._waiting, self._placed = self.arranged(section), 0
        self._heights = {
            f.key: self._heights[f.key] for f in section.figures if f.key in self._heights
        }
        figures, tables = (
            {each.key for each in kind} for kind in (section.figures, section.tables)
        )
        for key, view in self.figures.items():
            view.setVisible(key in figures)
        for key, table in self.tables.items():
            table.parentWidget().setVisible(key in tables)  # type: ignore[union-attr]
        self.follow_section(section)
        self._show_next()
        self.body.reveal()

    def _show_next(self) -> None:
        """One figure or table for each turn of the event loop."""
        if not self._waiting or self.section is None:
            self._fit_heights()
            return
        shown = self._placed = self._placed + 1
        place = shown + (shown > 1)
        item = self._waiting.pop(0)
        widget = self._figure_view(item) if isinstance(item, Figure) else self._sheet_view(item)
        if self._stack.indexOf(widget) != place:
            self._stack.removeWidget(widget)
            self._stack.insertWidget(place, widget)
        if shown == 1 and self._stack.indexOf(self.more_words) != 2:
            self._stack.removeWidget(self.more_words)
            self._stack.insertWidget(2, self.more_words)
        widget.show()
        self._fit_heights()
        self._filling.start()

    def _figure_view(self, figure: Figure) -> QWidget:
        if figure.key not in self.figures:
            self.figures[figure.key] = FigureView(self.document, self._recipes[figure.key])
            self.prepare_figure(self.figures[figure.key])
        view, first = self.figures[figure.key], figure.panels[0]
        rows = -(-len(figure.panels) // figure.columns)
        named = round(min(first.lines_needed, _MOST_LINES) * self.fontMetrics().height()) + 50
        self._heights[figure.key] = 60 + max(named, 160) * rows
        view.show_figure(figure)
        return view

    def _fit_heights(self) -> None:
        """A figure fills the view, so that none needs scrolling unless its content does."""
        above = min((self.figures[key].y() for key in self._heights), default=0)
        room = self.body.height() - above
        most = room if len(self._heights) == 1 else min(room, _TALLEST)
        for key, least in self._heights.items():
            self.figures[key].setFixedHeight(max(least, most))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_heights()

    def _sheet_view(self, sheet: ResultTable) -> QWidget:
        if sheet.key not in self.tables:
            view = self.tables[sheet.key] = ResultTableView()
            copy = tool_button(
                "Copy", "Copy for Word or Excel, as a table.", view.copy_action.trigger, icon="copy"
            )
            pin = pin_button(sheet.title, lambda: self.document.pin_wanted.emit(sheet, None))
            frame = card(column(row(heading(sheet.title), None, pin, copy), view))
            pin.setVisible(can_pin(sheet))
            frame.setParent(self)
            frame.show()
            self.prepare_table(sheet.key, view)
        view = self.tables[sheet.key]
        view.show_table(sheet)
        return view.parentWidget() or view
