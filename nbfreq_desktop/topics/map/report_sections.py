"""The Map's parts of a report, which hold more tables than the window shows."""

from dataclasses import replace

from nbfreq_desktop.charts.model import Section
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map import describing, look, prediction
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.vectors.building import uses_tokens


def is_mapped(session: Session) -> bool:
    """Only once the Map has been opened."""
    return inputs.known_choices(session) is not None


def has_words(session: Session) -> bool:
    return (choices := inputs.known_choices(session)) is not None and choices.kind == "text"


def has_tokens(session: Session) -> bool:
    choices = inputs.known_choices(session)
    if choices is None or not choices.has_signals:
        return False
    # Series that turned out to differ in length use tokens unasked.
    items = inputs.known_items(session)
    return choices.tokens or (items is not None and uses_tokens(items, choices))


def is_classified(session: Session) -> bool:
    return session.setup.features is not None and session.setup.features.classify


def map_section(session: Session, progress: Progress) -> Section:
    section = look.section(session, part(progress, 0, 0.4))
    more = look.weights_table(session), describing.derived_table(session, part(progress, 0.4, 1))
    return replace(section, tables=[*section.tables, *more])


def prediction_section(session: Session, progress: Progress) -> Section:
    section = prediction.section(session, progress)
    return replace(section, tables=[*section.tables, *prediction.tables_in_full(session)])
