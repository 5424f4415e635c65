"""The figures and tables of one view of the Map, and what the mouse does in them."""

from collections.abc import Callable, Mapping, Sequence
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
from nbfreq_desktop.topics.map.sections import groups, main_view, odd_rows, prediction
from nbfreq_desktop.topics.map.vectors.items import Items
from nbfreq_desktop.topics.map.views import VIEWS
from nbfreq_desktop.ui.document import NO_ROWS, Document
from nbfreq_desktop.ui.places.map.picking import TokenPicker
from nbfreq_desktop.ui.places.map.previews import preview
from nbfreq_desktop.ui.places.section_page import SectionPage
from nbfreq_desktop.ui.plots.plot import HoverText
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.widgets.tables import ResultTableView
from nbfreq_desktop.ui.widgets.text import plain_label

_MAPS = main_view.SCATTER, groups.SCATTER


@dataclass(frozen=True, eq=False, kw_only=True)
class MapContent(Section):
    """A section with all that the mouse may ask about, so that the window computes nothing."""

    view: str
    session: Session
    items: Items
    plane: axes.Plane | None = None
    groups: Groups | None = None
    #: By a sheet's key, the items that each of its lines stands for.
    lines: Mapping[str, Sequence[ArrayLike]] = field(default_factory=dict)

    def rows_of(self, items: ArrayLike) -> np.ndarray:
        """Their table rows, and so whole series."""
        return np.flatnonzero(np.isin(self.items.item_of_row, items))


class Results(SectionPage):
    nested = True
    #: The `MapContent` that has arrived, or None where there is none to show.
    arrived = Signal(object)
    #: What was said no longer holds; with the words that stand in for it.
    withdrawn = Signal(str)
    #: A cell of the confusion matrix, as the true class and the predicted one.
    cell_clicked = Signal(int, int)
    word_clicked = Signal(str)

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
        self._slow.timeout.connect(partial(self.withdrawn.emit, "Working…"))
        self._runner.cancelled.connect(partial(self.withdrawn.emit, ""))

    @property
    def shown(self) -> MapContent | None:
        return self.section if isinstance(self.section, MapContent) else None

    def _builder(self, view: str) -> Callable[[Session, Progress], MapContent]:
        section = self.picker.section if view == "tokens" else VIEWS[view].section

        def build(session: Session, progress: Progress) -> MapContent:
            made, lines = section(session, progress), dict[str, Sequence[ArrayLike]]()
            if view == "groups":
                lines["map-groups"] = [profile.members for profile in structure.profiles(session)]
            elif view == "odd":
                lines["odd-rows"] = odd_rows.items_to_list(session, progress).tolist()
            elif view == "classify":
                lines["predictions"] = np.flatnonzero(inputs.items(session).labels < 0).tolist()
            return MapContent(
                **vars(made),
                view=view,
                session=session,
                items=inputs.items(session),
                plane=axes.plane(session, progress) if view in ("look", "groups") else None,
                groups=structure.groups(session) if view == "groups" else None,
                lines=lines,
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
        """The page shows the headline, and the details stand below the figures."""
        self.details.setText(section.details)

    def follow_section(self, section: Section) -> None:
        assert isinstance(section, MapContent)
        self.arrived.emit(section)
        QTimer.singleShot(0, self, self._mark_selection)

    def arranged(self, section: Section) -> list[Figure | ResultTable]:
        assert isinstance(section, MapContent)
        figures, tables = section.figures, section.tables
        lead = 2 if section.view in ("look", "tokens", "odd") else 0
        if section.view == "groups":
            figures = figures[::-1]
            lead = int(figures[0].key == groups.EXAMPLES.key)
        return [*figures[:lead], *tables[:1], *figures[lead:], *tables[1:]]

    def prepare_figure(self, view: FigureView) -> None:
        if view.recipe in _MAPS:
            view.plot.hint_of_row = self._hint
            view.plot.rows_selected.disconnect()
            view.plot.rows_selected.connect(self._select)
            # After the view's own marking, which knows only of the points that are drawn.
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
            shown, model = self.shown, view.table_model
            lines = model.order[[index.row() for index in view.selectionModel().selectedRows()]]
            if shown is None or not len(lines):
                return
            if key == "word-counts":
                self.word_clicked.emit(str(next(iter(model.sheet.columns.values()))[lines[-1]]))
            elif key in shown.lines and self._current(shown):
                self.document.select(shown.rows_of(np.hstack([shown.lines[key][k] for k in lines])))

        view.selectionModel().selectionChanged.connect(follow)

    def _current(self, shown: MapContent) -> bool:
        return shown.session.study.table.rows == self.document.study.table.rows

    def _hint(self, table_row: int, x: float, y: float) -> HoverText:
        if (shown := self.shown) is None or not len(items := self.items_at([table_row])):
            return HoverText(x, y, "Working…")
        return HoverText(
            x, y, *preview(shown.session, shown.items, items[0], self.devicePixelRatioF())
        )

    def items_at(self, rows: ArrayLike) -> np.ndarray:
        if (shown := self.shown) is None or not self._current(shown):
            return NO_ROWS
        items = np.unique(shown.items.item_of_row[np.asarray(rows, np.intp)])
        return items[items >= 0]

    def _select(self, rows: np.ndarray) -> None:
        """Whole series, and also the points among these that a crowd leaves undrawn."""
        if (shown := self.shown) is not None and shown.plane is not None:
            points = shown.plane.points
            picked = points[self.items_at(rows)]
            low, high = picked.min(axis=0, initial=np.inf), picked.max(axis=0, initial=-np.inf)
            inside = ((low <= points) & (points <= high)).all(axis=1)
            self.document.select(shown.rows_of(np.flatnonzero(inside)))

    def _mark_selection(self) -> None:
        if (shown := self.shown) and shown.plane is not None:
            chosen = shown.plane.points[self.items_at(self.document.selection)]
            x, y = chosen[scatter.points_to_draw(chosen, np.zeros(len(chosen), int))].T
            for view in filter(None, (self.figures.get(recipe.key) for recipe in _MAPS)):
                view.plot.set_overlay([Points(x, y, "second", weight=1.7)])
