"""A study's features, each stage remembered for as long as what it rests on stays the same."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.study.data.map_guess import guess_choices
from nbfreq_desktop.study.data.query import filters_in_force, kept_rows
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import LeftOut
from nbfreq_desktop.study.setup.map_choices import Look, MapChoices
from nbfreq_desktop.tables import Limits
from nbfreq_desktop.topics.map.models.classifier import CrossValidation, classify
from nbfreq_desktop.topics.map.vectors.building import Vectors, vectors_of
from nbfreq_desktop.topics.map.vectors.items import Items, items_of


def known_choices(session: Session) -> MapChoices | None:
    """The user's choices, or the guess if the Map has made one. Never waits."""
    return session.setup.features or session.cache.peek("feature guess", session.study.table)


def choices(session: Session) -> MapChoices:
    table = session.study.table
    return session.setup.features or session.cache.get(
        "feature guess", table, lambda: guess_choices(table)
    )


def _kept(session: Session) -> np.ndarray | None:
    """A derived number stands in one row of a long series, but a filter on it is of them all."""
    table, chosen, read = session.study.table, choices(session), session.setup.limits or "omit"
    filters = list(filters_in_force(session.study))
    if chosen.kind == "long" and chosen.series_by is not None:
        series = table.column(chosen.series_by).groups()[0]
        derived = {c.name: c for c in table.columns if c.made}
        for index, each in enumerate(filters):
            if (name := each.outliers_of if isinstance(each, LeftOut) else each.column) in derived:
                keeps = each.keeps(table, read)
                if isinstance(each, LeftOut):
                    filters[index] = LeftOut.of(np.isin(series, series[~keeps]))
                else:
                    passed = series[keeps & derived[name].used()]
                    filters[index] = LeftOut.of(~np.isin(series, passed))
    return kept_rows(session.study, filters)


def limits(session: Session) -> Limits:
    """Unasked, `<0.8` is taken as 0.8 here: its column's mean would be far further off."""
    return session.setup.limits or "limit"


def _items_key(session: Session) -> object:
    """It holds columns rather than the table, so that adding a derived one repeats nothing."""
    filters, chosen = filters_in_force(session.study), choices(session)
    used = {*chosen.columns, *chosen.roles, *(getattr(f, "column", None) for f in filters)}
    return (
        [column for column in session.study.table.columns if column.name in used],
        (filters, session.setup.limits),
        (chosen.kind, chosen.columns, chosen.label, chosen.series_by, chosen.time),
        (chosen.hidden, chosen.channels, chosen.width, chosen.phrases),
    )


def known_items(session: Session) -> Items | None:
    return (
        session.cache.peek("feature items", _items_key(session)) if known_choices(session) else None
    )


def items(session: Session, progress: Progress = silent) -> Items:
    table = session.study.table

    def make() -> Items:
        return items_of(table, choices(session), _kept(session), limits(session), progress)

    return session.cache.get("feature items", _items_key(session), make, progress)


def _key(session: Session, progress: Progress) -> tuple[Items, MapChoices]:
    """Without the choices that only the map heeds."""
    plain = replace(choices(session), ratios=True, categories=None, groups=None, look=Look())
    return items(session, progress), replace(plain, classify=False)


def vectors(session: Session, progress: Progress = silent) -> Vectors:
    (found, chosen), rest = _key(session, part(progress, 0, 0.5)), part(progress, 0.5, 1)
    key = found, replace(chosen, model="logistic", balanced=False)
    return session.cache.get("vectors", key, lambda: vectors_of(*key, None, rest), rest)


def cross_validation(session: Session, progress: Progress = silent) -> CrossValidation:
    key, rest = _key(session, part(progress, 0, 0.1)), part(progress, 0.1, 1)
    return session.cache.get("verdict", key, lambda: classify(*key, rest), rest)


def is_classified(session: Session) -> bool:
    return session.setup.features is not None and session.setup.features.classify
