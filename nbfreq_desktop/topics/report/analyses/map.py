"""The report on a map of the rows."""

from dataclasses import replace

from nbfreq_desktop import __version__
from nbfreq_desktop.assets import APP_NAME
from nbfreq_desktop.charts.wording import count
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map import description
from nbfreq_desktop.topics.map import methods as map_methods
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.sections import groups, main_view, prediction
from nbfreq_desktop.topics.report.analyses.kind import (
    AnalysisKind,
    AnalysisText,
    OutlineEntry,
    filters_fact,
    non_empty,
)
from nbfreq_desktop.topics.shape import methods


def _text(session: Session, progress: Progress) -> AnalysisText:
    paragraph, items = map_methods.paragraph(session, progress), inputs.items(session)
    facts = non_empty(
        f"n = {description.count_of_items(session, len(items))}", filters_fact(session)
    )
    used = [*inputs.choices(session).columns, *inputs.choices(session).roles]
    prepared = methods.preparation(session.setup, session.study.table, used)
    opening = f"{count(session.study.table.rows, 'row')} were analysed in {APP_NAME} {__version__}."
    findings = groups.headline(session), groups.agreement(session)
    return AnalysisText(non_empty(*findings), facts, " ".join([opening, *prepared, paragraph]))


def _outline(session: Session, progress: Progress) -> list[OutlineEntry]:
    entries: list[OutlineEntry] = [(main_view.SCATTER,), (groups.SCATTER,), "map-groups"]
    if inputs.is_classified(session):
        entries += [(prediction.CONFUSION,), "class-scores"]
    return entries


MAP = AnalysisKind(
    place="map",
    is_in_focus=lambda session, place: place == "map" or session.setup.column is None,
    name=lambda study: study.table.name,
    text=_text,
    outline=_outline,
    setup_to_pin=lambda session: replace(session.setup, features=inputs.choices(session)),
)
