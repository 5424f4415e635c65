"""A view: one tab of a place, with the figures and tables that it can export or put in a report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from nbfreq_desktop.charts.model import ResultTable, Section
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.pinning import snapshot
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.pins import About
from nbfreq_desktop.topics.recipe import Recipe

SectionBuilder = Callable[[Session, Progress], Section]


def has_values(session: Session) -> bool:
    return session.setup.column is not None


@dataclass(frozen=True, eq=False)
class Tab:
    """One tab of a place: its id there, which study files record, its text and its tooltip."""

    id: str
    title: str
    tip: str


@dataclass(frozen=True, eq=False)
class View(Tab):
    """All that the window, the exports and the report know of a tab that shows results.

    Attributes
    ----------
    section
        Builds what the tab shows.
    figures
        Each figure's recipe, with its caption in a report.
    tables
        The key of each table that can go in a report, with its caption.
    applies
        Whether a study has this view at all.
    about
        What a report says that its figures and tables are about.
    exported
        Builds the section whose tables are exported, where it differs from `section`.
    table_builders
        By a table's key, a cheaper section that also holds that table.
    has_findings
        Whether a report prints its text, which then says more than the place's headline.
    extends_usual_report
        Whether its first figure and table join the unpinned report while the tab is open.
    """

    section: SectionBuilder
    figures: Mapping[Recipe, str] = field(default_factory=dict)
    tables: Mapping[str, str] = field(default_factory=dict)
    applies: Callable[[Session], bool] = has_values
    about: About = "column"
    exported: SectionBuilder | None = None
    table_builders: Mapping[str, SectionBuilder] = field(default_factory=dict)
    has_findings: bool = True
    extends_usual_report: bool = True

    def exported_section(self, session: Session, progress: Progress) -> Section:
        return _cached(self.exported or self.section, session, progress)

    def table(self, key: str, session: Session, progress: Progress) -> ResultTable:
        build = self.table_builders.get(key) or self.exported or self.section
        for table in _cached(build, session, progress).tables:
            if table.key == key:
                return table
        raise UserError("These data and settings give no such table.")


ViewT = TypeVar("ViewT", bound=View)


def by_id(*views: ViewT) -> dict[str, ViewT]:
    return {view.id: view for view in views}


def _cached(build: SectionBuilder, session: Session, progress: Progress) -> Section:
    # Neither the report's contents nor the style of exports changes a result.
    key = session.study.table, snapshot(session.setup)
    return session.cache.get(
        f"section {id(build)}", key, lambda: build(session, progress), progress
    )
