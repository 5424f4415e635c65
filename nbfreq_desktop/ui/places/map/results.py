"""The figures and tables of one view of the Map, and what the mouse does in them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QBoxLayout

from nbfreq_desktop.charts.model import Figure, Points, ResultTable, Section
from nbfreq_desktop.engine import Groups
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.plots import axes, scatter
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.sections import groups, main_view, prediction
from nbfreq_desktop.topics.map.vectors.items import Items
from nbfreq_desktop.topics.map.views import VIEWS, ItemsByTable
from nbfreq_desktop.ui.document import NO_ROWS, Document
from nbfreq_desktop.ui.places.map.picking import TokenPicker
from nbfreq_desktop.ui.places.map.previews import preview
from nbfreq_desktop.ui.places.section_page import SectionPage
from nbfreq_desktop.ui.plots.plot import HoverText
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.widgets.tables import ResultTableView
from nbfreq_desktop.ui.widgets.text import plain_label

_SCATTER_PLOTS = main_view.SCATTER, groups.SCATTER


@dataclass(frozen=True, eq=False, kw_only=True)
class MapContent(Section):
    """A section, with all that hovering or selecting needs, so that the window computes nothing."""

    view: str
    session: Session
    items: Items
    plane: axes.Plane | None = None
    #: The groups on display, and the best.
    groups: tuple[Groups, Groups] | None = None
    items_by_table: ItemsByTable = field(default_factory=dict)

    def rows_of(self, items: ArrayLike) -> np.ndarray:
        """The table rows of these items, including every row of a series."""
        return np.flatnonzero(np.isin(self.items.item_of_row, items))


class Results(SectionPage):
    """The scrolling figures and tables of the current view."""

    nested = True
    #: The `MapContent` that has arrived, or None where there is none to show.
    arrived = Signal(object)
    #: The headline is out of date. Carries the text to show in its place.
    withdrawn = Signal(str)
    #: A cell of the confusion matrix, as the true class and the predicted one.
    cell_clicked = Signal(int, int)
    word_clicked = Signal(str)
    #: The items of the groups that were selected in their table.
    groups_clicked = Signal(object)

    def __init__(self, document: Document, picker: TokenPicker) -> None:
        self.picker = picker
        recipes = [picker.recipe, *(each for view in VIEWS.values() for each in view.figures)]
        super().__init__(document, self._builder("look"), recipes)
        self.answer.hide()
        self.more_words.hide()
        self.details = plain_label(muted=True)
        stack = self.scroller.widget().layout()  # type: ignore[union-attr]
        assert isinstance(stack, QBoxLayout)
        stack.insertWidget(stack.count() - 1, self.details)
        self._working_timer.timeout.connect(partial(self.withdrawn.emit, "Working…"))
        self._runner.cancelled.connect(partial(self.withdrawn.emit, ""))

    @property
    def content(self) -> MapContent | None:
        return self.section if isinstance(self.section, MapContent) else None

    def _builder(self, view: str) -> Callable[[Session, Progress], MapContent]:
        build_section = self.picker.section if view == "tokens" else VIEWS[view].section

        def build(session: Session, progress: Progress) -> MapContent:
            return MapContent(
                **vars(build_section(session, progress)),
                view=view,
                session=session,
                items=inputs.items(session),
                plane=axes.plane(session, progress) if VIEWS[view].has_scatter else None,
                groups=(structure.groups(session), structure.best_groups(session))
                if view == "groups"
                else None,
                items_by_table=VIEWS[view].items_by_table(session, progress),
            )

        return build

    def show_view(self, view: str) -> None:
        self.build = self._builder(view)
        self.scroller.verticalScrollBar().setValue(0)
        self.refresh(again=True)

    def show_problem(self, problem: str) -> None:
        super().show_problem(problem)
        self.arrived.emit(None)

    def show_text(self, section: Section) -> None:
        """Show only the details, below the figures. `MapPage` shows the headline."""
        self.details.setText(section.details)

    def follow_section(self, section: Section) -> None:
        assert isinstance(section, MapContent)
        self.arrived.emit(section)
        QTimer.singleShot(0, self, self._mark_selection)

    def arranged(self, section: Section) -> list[Figure | ResultTable]:
        """The figures and tables from the top down: leading figures, the main table, the rest."""
        assert isinstance(section, MapContent)
        figures, tables = section.figures, section.tables
        figures_first = 2 if section.view in ("look", "tokens", "odd") else 0
        if section.view == "groups":
            figures = figures[::-1]
            figures_first = 1
        return [*figures[:figures_first], *tables[:1], *figures[figures_first:], *tables[1:]]

    def prepare_figure(self, view: FigureView) -> None:
        if view.recipe in _SCATTER_PLOTS:
            view.plot.hint_of_row = self._hover_text
            view.plot.rows_selected.disconnect()
            view.plot.rows_selected.connect(self._select)
            # Connected last, to override the view's own marking, which misses undrawn points.
            self.document.selected.connect(self._mark_selection)
        elif view.recipe is self.picker.recipe:
            self.picker.prepare(view)
        elif view.recipe is prediction.CONFUSION:
            view.title.setText(f"{view.recipe.title}: click a cell for its rows")
            view.plot.clicked.connect(
                lambda x, y: self.cell_clicked.emit(int(np.floor(-y)), int(np.floor(x)))
            )

    def prepare_table(self, key: str, view: ResultTableView) -> None:
        def follow() -> None:
            content, model = self.content, view.table_model
            indices = view.selectionModel().selectedRows()
            selected_rows = model.order[[index.row() for index in indices]]
            if content is None or not len(selected_rows):
                return
            if key == "word-counts":
                words = next(iter(model.table.columns.values()))
                self.word_clicked.emit(str(words[selected_rows[-1]]))
            elif key in content.items_by_table and self._has_same_rows(content):
                items = np.hstack([content.items_by_table[key][k] for k in selected_rows])
                self.document.select(content.rows_of(items))
                if key == "map-groups":
                    self.groups_clicked.emit(items)

        view.selectionModel().selectionChanged.connect(follow)

    def _has_same_rows(self, content: MapContent) -> bool:
        """Whether row numbers in these results still apply to the document's table."""
        return content.session.study.table.rows == self.document.study.table.rows

    def _hover_text(self, table_row: int, x: float, y: float) -> HoverText:
        if (content := self.content) is None or not len(items := self.items_at([table_row])):
            return HoverText(x, y, "Working…")
        return HoverText(
            x, y, *preview(content.session, content.items, items[0], self.devicePixelRatioF())
        )

    def items_at(self, rows: ArrayLike) -> np.ndarray:
        """The items that these table rows belong to."""
        if (content := self.content) is None or not self._has_same_rows(content):
            return NO_ROWS
        items = np.unique(content.items.item_of_row[np.asarray(rows, np.intp)])
        return items[items >= 0]

    def _select(self, rows: np.ndarray) -> None:
        """Select every item in the box around these rows' dots, including those not drawn."""
        if (content := self.content) is not None and content.plane is not None:
            points = content.plane.points
            picked = points[self.items_at(rows)]
            low, high = picked.min(axis=0, initial=np.inf), picked.max(axis=0, initial=-np.inf)
            inside = ((low <= points) & (points <= high)).all(axis=1)
            self.document.select(content.rows_of(np.flatnonzero(inside)))

    def _mark_selection(self) -> None:
        if (content := self.content) and content.plane is not None:
            chosen = content.plane.points[self.items_at(self.document.selection)]
            x, y = chosen[scatter.points_to_draw(chosen, np.zeros(len(chosen), int))].T
            for view in filter(None, (self.figures.get(recipe.key) for recipe in _SCATTER_PLOTS)):
                view.plot.set_overlay([Points(x, y, "second", weight=1.7)])
