"""Makes the pin that "Add to report" stores: which figure or table, and the present set-up."""

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.pinning import snapshot
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.pins import About, Pin
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.report.analyses.registry import KINDS


def can_pin(shown: Recipe | ResultTable) -> bool:
    return shown.key in (
        catalogue.RECIPES if isinstance(shown, Recipe) else catalogue.VIEW_OF_TABLE
    )


def _pinned_setup(session: Session, about: About) -> Setup:
    return snapshot(KINDS[about].setup_to_pin(session))


def pin_figure(session: Session, recipe: Recipe) -> Pin[Setup]:
    about = catalogue.VIEW_OF_FIGURE[recipe.key].about
    edits = recipe.edits(session.setup)
    return Pin("figure", recipe.key, recipe.title, about, _pinned_setup(session, about), edits)


def pin_table(session: Session, key: str, progress: Progress = silent) -> Pin[Setup]:
    view = catalogue.VIEW_OF_TABLE[key]
    name = view.table(key, session, progress).title
    return Pin("table", key, name, view.about, _pinned_setup(session, view.about))
