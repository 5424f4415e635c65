"""The views of all places together. Exports and reports are made from this list."""

from collections.abc import Callable

from nbfreq_desktop.charts.model import ResultTable, Section
from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.pins import Pin
from nbfreq_desktop.topics.compare.views import VIEWS as COMPARE_VIEWS
from nbfreq_desktop.topics.map.views import VIEWS as MAP_VIEWS
from nbfreq_desktop.topics.overview import source
from nbfreq_desktop.topics.overview.views import VIEWS as OVERVIEW_VIEWS
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape import network, record, sweeps
from nbfreq_desktop.topics.shape.views import VIEWS as SHAPE_VIEWS
from nbfreq_desktop.topics.time.views import VIEWS as TIME_VIEWS

VIEWS_BY_PLACE = {
    "data": OVERVIEW_VIEWS,
    "shape": SHAPE_VIEWS,
    "compare": COMPARE_VIEWS,
    "time": TIME_VIEWS,
    "map": MAP_VIEWS,
}
VIEWS = [view for views in VIEWS_BY_PLACE.values() for view in views.values()]
#: By key. A figure that several views show belongs to the first.
VIEW_OF_FIGURE = {recipe.key: view for view in reversed(VIEWS) for recipe in view.figures}
VIEW_OF_TABLE = {key: view for view in VIEWS for key in view.tables}
RECIPES = {recipe.key: recipe for view in VIEWS for recipe in view.figures}
#: The tables that have a command of their own, by key.
TABLES: dict[str, Callable[[Session, Progress], ResultTable]] = {
    "summary": lambda session, _: record.summary_table([record.record(session.analysis())]),
    "rows": lambda session, progress: record.rows_table(session.analysis(), progress),
    "sweep": lambda session, progress: sweeps.sweep_table(session.analysis(), progress),
    "cleaned": lambda session, _: source.cleaned_table(session),
    "links": lambda session, _: network.edge_table(session.analysis()),
}


def caption_of(pin: Pin[Setup]) -> str:
    """What a pinned figure or table shows, for a reader who has only the caption."""
    if pin.kind == "figure":
        return VIEW_OF_FIGURE[pin.key].figures[RECIPES[pin.key]]
    return VIEW_OF_TABLE[pin.key].tables[pin.key]


def recipes_for(session: Session) -> list[Recipe]:
    shown = (recipe for view in VIEWS if view.applies(session) for recipe in view.figures)
    return list(dict.fromkeys(shown))


def sections_for(session: Session, progress: Progress) -> list[Section]:
    """A view that these data do not allow says why, and does not stop the rest."""
    found = []
    for view, each in stages([view for view in VIEWS if view.applies(session)], progress):
        try:
            found.append(view.exported_section(session, each))
        except (UserError, AnalysisError) as refusal:
            found.append(Section(view.title, str(refusal)))
    return found


def tables_for(session: Session, progress: Progress) -> list[ResultTable]:
    """Every table of results."""
    sections = sections_for(session, progress)
    tables = {table.key: table for section in sections for table in section.tables}
    leading = ("summary", "rows", "sweep") if "figures" in tables else ()
    return [*(TABLES[key](session, progress) for key in leading), *tables.values()]
