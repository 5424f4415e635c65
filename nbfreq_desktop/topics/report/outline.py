"""The short report that a study gives while nothing is pinned: on what the user is looking at."""

from contextlib import suppress
from dataclasses import dataclass

from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.model import Setup
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.pins import About, Item
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.compare import curves, forest, sections, trends
from nbfreq_desktop.topics.compare.results.comparison import compare, is_compared
from nbfreq_desktop.topics.compare.results.differences import tests_of
from nbfreq_desktop.topics.map.results.inputs import is_classified
from nbfreq_desktop.topics.map.sections import groups, main_view, prediction
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.report.exhibits import pin_figure, pin_table
from nbfreq_desktop.topics.shape import figures

#: The places that a report can be about.
LOOKING = ("shape", "compare", "map")
# More pairs than this are a list to look things up in, and no longer a figure to read.
_MOST_PAIRS = 15
# Beyond this many rows, the paths at every ζ take longer than all the rest of a short report.
_MOST_FOR_PATHS = 200_000


@dataclass(frozen=True)
class Focus:
    """A place of the window, and the view chosen in it. None suits it to the set-up."""

    place: str | None = None
    view: str | None = None

    def about(self, session: Session) -> About:
        setup = session.setup
        if self.place == "map" or setup.column is None:
            return "map"
        side_by_side = setup.comparing.by if self.place == "shape" else is_compared(session.study)
        one_group = setup.group is not None and self.place != "compare"
        return "comparison" if side_by_side and not one_group else "column"


def _figure(session: Session, *recipes: Recipe) -> Item[Setup]:
    return Item(tuple(pin_figure(session, recipe) for recipe in recipes))


def _table(session: Session, key: str, progress: Progress) -> list[Item[Setup]]:
    """Nothing where these data give no such table, or an empty one."""
    with suppress(UserError, AnalysisError):
        if catalogue.VIEW_OF_TABLE[key].table(key, session, progress).length:
            return [Item((pin_table(session, key),))]
    return []


def _column(session: Session, progress: Progress) -> list[Item[Setup]]:
    items = [_figure(session, figures.HISTOGRAM)]
    if len(session.analysis(progress).result.modes) > 1:
        items += _table(session, "modes", progress)
    quick = len(session.analysis().result.sample.sorted) <= _MOST_FOR_PATHS
    items.append(_figure(session, figures.PG, *[figures.PATHS] * quick))
    return items + _table(session, "main-figures", progress) + _table(session, "outliers", progress)


def _comparison(session: Session, progress: Progress) -> list[Item[Setup]]:
    comparison = compare(session, progress)
    drawing = sections.usual_drawing(comparison) if comparison.alike else curves.SEPARATE
    items = [_figure(session, drawing), *_table(session, "groups", progress)]
    if comparison.alike and comparison.timeline is not None:
        items.insert(1, _figure(session, trends.TRENDS))
    with suppress(UserError):  # the findings say why
        if len(tests_of(session, progress).found.couples) <= _MOST_PAIRS:
            items += [
                _figure(session, forest.DIFFERENCES),
                *_table(session, "differences", progress),
            ]
    return items


def _map(session: Session, progress: Progress) -> list[Item[Setup]]:
    items = [_figure(session, main_view.SCATTER), _figure(session, groups.SCATTER)]
    items += _table(session, "map-groups", progress)
    if is_classified(session):
        items += [
            _figure(session, prediction.CONFUSION),
            *_table(session, "class-scores", progress),
        ]
    return items


def usual_items(session: Session, focus: Focus, progress: Progress) -> list[Item[Setup]]:
    make = {"column": _column, "comparison": _comparison, "map": _map}[focus.about(session)]
    items = make(session, progress)
    view = catalogue.VIEWS_BY_PLACE.get(focus.place or "", {}).get(focus.view or "")
    if view and view.extends_usual_report:
        seen = [_figure(session, recipe) for recipe in list(view.figures)[:1]]
        seen += [item for key in list(view.tables)[:1] for item in _table(session, key, progress)]
        items += [item for item in seen if item not in items]
    return items
