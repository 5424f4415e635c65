"""The automatic report, which is shown while nothing is pinned and follows the window."""

from contextlib import suppress
from dataclasses import dataclass

from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.pins import Item
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.report.analyses.kind import OutlineEntry
from nbfreq_desktop.topics.report.analyses.registry import KINDS
from nbfreq_desktop.topics.report.pins import pin_figure, pin_table

#: The places that a report can be about.
REPORTED_PLACES = tuple(kind.place for kind in KINDS.values())


@dataclass(frozen=True)
class Focus:
    """The place and the view that the user last looked at. With None, the set-up decides."""

    place: str | None = None
    view: str | None = None


def _pinned(session: Session, entries: list[OutlineEntry], progress: Progress) -> list[Item[Setup]]:
    """An item for each entry, except tables that are empty or that these data do not give."""
    items = []
    for entry in entries:
        if not isinstance(entry, str):
            items.append(Item(tuple(pin_figure(session, recipe) for recipe in entry)))
            continue
        with suppress(UserError, AnalysisError):
            if catalogue.VIEW_OF_TABLE[entry].table(entry, session, progress).length:
                items.append(Item((pin_table(session, entry),)))
    return items


def usual_items(session: Session, focus: Focus, progress: Progress) -> list[Item[Setup]]:
    """The outline of the analysis in focus, or its main figure and those of the open view."""
    kind = next(kind for kind in KINDS.values() if kind.is_in_focus(session, focus.place))
    items = _pinned(session, kind.outline(session, progress), progress)
    view = catalogue.VIEWS_BY_PLACE.get(focus.place or "", {}).get(focus.view or "")
    if view and view.extends_usual_report:
        entries: list[OutlineEntry] = [(recipe,) for recipe in list(view.figures)[:1]]
        entries += list(view.tables)[:1]
        own = _pinned(session, entries, progress)
        if any(item not in items for item in own):
            # The view is what the user is asking about, so only the main figure comes before it.
            items = items[:1] + [item for item in own if item not in items[:1]]
    return items
