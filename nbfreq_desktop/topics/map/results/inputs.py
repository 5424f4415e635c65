"""A study's choices, items, vectors and cross-validation, each cached until its inputs change."""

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
    """The user's choices, or the guess if one has been made. It computes nothing."""
    return session.setup.features or session.cache.peek("map choices", session.study.table)


def choices(session: Session) -> MapChoices:
    """The user's choices, or else a guess, which is made now if need be."""
    table = session.study.table
    return session.setup.features or session.cache.get(
        "map choices", table, lambda: guess_choices(table)
    )


def _filtered_rows(session: Session) -> np.ndarray | None:
    """A mask of the rows that pass the filters; None if there are none.

    A number that the Map made for a series of a long table stands in the series' first row only. A
    filter on it must keep or drop the whole series.
    """
    table = session.study.table
    chosen = choices(session)
    limit_rule = session.setup.limits or "omit"
    filters = list(filters_in_force(session.study))
    if chosen.kind == "long" and chosen.series_by is not None:
        series = table.column(chosen.series_by).groups()[0]
        derived = {c.name: c for c in table.columns if c.made}
        for index, row_filter in enumerate(filters):
            if (
                name := row_filter.outliers_of
                if isinstance(row_filter, LeftOut)
                else row_filter.column
            ) in derived:
                keeps = row_filter.keeps(table, limit_rule)
                if isinstance(row_filter, LeftOut):
                    filters[index] = LeftOut.of(np.isin(series, series[~keeps]))
                else:
                    passed = series[keeps & derived[name].used()]
                    filters[index] = LeftOut.of(~np.isin(series, passed))
    return kept_rows(session.study, filters)


def limits(session: Session) -> Limits:
    """How to read an entry such as `<0.8`.

    Unless the user has chosen, it counts as 0.8. As a missing value it would be filled with an
    estimate that is much further off.
    """
    return session.setup.limits or "limit"


def _items_key(session: Session) -> object:
    """All that the items depend on.

    It holds the columns in use and not the table, so that adding a column recomputes nothing.
    """
    filters, chosen = filters_in_force(session.study), choices(session)
    used = {*chosen.columns, *chosen.roles, *(getattr(f, "column", None) for f in filters)}
    return (
        [column for column in session.study.table.columns if column.name in used],
        (filters, session.setup.limits),
        (chosen.kind, chosen.columns, chosen.label, chosen.series_by, chosen.time),
        (chosen.hidden, chosen.channels, chosen.width, chosen.phrases),
    )


def known_items(session: Session) -> Items | None:
    """The items if they are already cached. It computes nothing."""
    return session.cache.peek("map items", _items_key(session)) if known_choices(session) else None


def items(session: Session, progress: Progress = silent) -> Items:
    table = session.study.table

    def make() -> Items:
        return items_of(table, choices(session), _filtered_rows(session), limits(session), progress)

    return session.cache.get("map items", _items_key(session), make, progress)


def _items_and_choices(session: Session, progress: Progress) -> tuple[Items, MapChoices]:
    """The items, and the choices with those reset that affect neither vectors nor classifier."""
    plain = replace(choices(session), ratios=True, categories=None, groups=None, look=Look())
    return items(session, progress), replace(plain, classify=False)


def vectors(session: Session, progress: Progress = silent) -> Vectors:
    (found, chosen) = _items_and_choices(session, part(progress, 0, 0.5))
    remaining = part(progress, 0.5, 1)
    key = found, replace(chosen, model="logistic", balanced=False)
    return session.cache.get("vectors", key, lambda: vectors_of(*key, None, remaining), remaining)


def cross_validation(session: Session, progress: Progress = silent) -> CrossValidation:
    key, remaining = _items_and_choices(session, part(progress, 0, 0.1)), part(progress, 0.1, 1)
    return session.cache.get("cross-validation", key, lambda: classify(*key, remaining), remaining)


def is_classified(session: Session) -> bool:
    """Whether the user has asked for a classifier."""
    return session.setup.features is not None and session.setup.features.classify
