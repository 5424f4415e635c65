"""A study's choices, items, vectors and cross-validation, each cached until its inputs change."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.study.data.map_guess import guess_choices
from nbfreq_desktop.study.data.query import filters_in_force, kept_rows
from nbfreq_desktop.study.data.row_roles import RowRoles, row_roles, under_file_names
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import LeftOut
from nbfreq_desktop.study.setup.map_choices import Look, MapChoices
from nbfreq_desktop.tables import Limits
from nbfreq_desktop.tables.formats.signal_tables import value_column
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


def _roles_key(session: Session) -> object:
    chosen = choices(session)
    return (
        session.study.table,
        session.setup.rows,
        session.setup.comparing.paired,
        chosen.kind,
        chosen.columns,
        chosen.roles,
    )


def roles(session: Session) -> RowRoles:
    """The subject and the time of the items.

    The label is never the subject, and a long table's time runs within its items, not between them.
    """
    chosen = choices(session)

    def find() -> RowRoles:
        label = () if chosen.label is None else (chosen.label,)
        # The columns of a table may include the subject, which must stay a candidate.
        as_read = under_file_names(session.study)
        measured = value_column(as_read) if chosen.kind == "table" else None
        pairs = zip(session.study.table.columns, as_read.columns, strict=True)
        values = [now.name for now, old in pairs if old.name == measured] or chosen.columns[:1]
        found = row_roles(session.study, values, label)
        # What was chosen holds as it stands, so that a step's columns always get the same folds.
        rows = session.setup.rows
        subject = found.subject if rows.subject is None and rows.applies_guesses else rows.subject
        subject = subject if subject and subject[:1] != label else ()
        return replace(found, subject=subject, time=() if chosen.kind == "long" else found.time)

    return session.cache.get("map roles", _roles_key(session), find)


def known_roles(session: Session) -> RowRoles | None:
    """The `roles` if they are already cached. It computes nothing."""
    return session.cache.peek("map roles", _roles_key(session)) if known_choices(session) else None


def choices_in_force(session: Session) -> MapChoices:
    """The choices, without the column of the subject, or else those of the time.

    The time stays if it is all that there is to map.
    """
    chosen, found = choices(session), roles(session)
    columns = tuple(name for name in chosen.columns if name not in found.subject[:1])
    timeless = tuple(name for name in columns if found.subject or name not in found.time)
    return replace(chosen, columns=timeless if set(timeless) - set(chosen.roles) else columns)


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

    A map has no place for a censored value, so by default it counts as 0.8. As a missing value it
    would be filled with an estimate that is much further off.
    """
    chosen = session.setup.limits
    return "limit" if chosen in (None, "censor") else chosen


def _items_key(session: Session) -> object:
    """All that the items depend on.

    It holds the columns in use and not the table, so that adding a column recomputes nothing.
    """
    filters, chosen = filters_in_force(session.study), choices_in_force(session)
    used = {*chosen.columns, *chosen.roles, *(getattr(f, "column", None) for f in filters)}
    return (
        [column for column in session.study.table.columns if column.name in used],
        (filters, session.setup.limits),
        (chosen.kind, chosen.columns, chosen.label, chosen.series_by, chosen.time),
        (chosen.hidden, chosen.channels, chosen.width, chosen.phrases, chosen.label_parts),
        chosen.by_content,
    )


def known_items(session: Session) -> Items | None:
    """The items if they are already cached. It computes nothing."""
    return session.cache.peek("map items", _items_key(session)) if known_roles(session) else None


def items(session: Session, progress: Progress = silent) -> Items:
    table = session.study.table

    def make() -> Items:
        return items_of(
            table, choices_in_force(session), _filtered_rows(session), limits(session), progress
        )

    return session.cache.get("map items", _items_key(session), make, progress)


def _items_and_choices(session: Session, progress: Progress) -> tuple[Items, MapChoices]:
    """The items, and the choices with those reset that affect neither vectors nor classifier."""
    plain = replace(choices(session), ratios=True, categories=None, groups=None, look=Look())
    return items(session, progress), replace(plain, classify=False, sums_up=True)


def vectors(session: Session, progress: Progress = silent) -> Vectors:
    (found, chosen) = _items_and_choices(session, part(progress, 0, 0.5))
    remaining = part(progress, 0.5, 1)
    key = found, replace(chosen, model="logistic", balanced=False)
    return session.cache.get("vectors", key, lambda: vectors_of(*key, None, remaining), remaining)


def design(session: Session) -> Design:
    """The items' subjects or times. Subjects of one item each, or a single one, count as none."""
    table, found, rows = session.study.table, roles(session), items(session).rows
    if (subjects := found.subjects(table)) is not None:
        clustered = Design(subjects=subjects[rows])
        return clustered if 1 < clustered.subject_count < len(rows) else Design()
    times = found.times(table)
    return Design(times=None if times is None else times[rows])


def cross_validation(session: Session, progress: Progress = silent) -> CrossValidation:
    (found, chosen), related = _items_and_choices(session, part(progress, 0, 0.1)), roles(session)
    columns = [session.study.table.column(name) for name in (*related.subject, *related.time)]
    remaining = part(progress, 0.1, 1)
    return session.cache.get(
        "cross-validation",
        (found, chosen, columns),
        lambda: classify(found, chosen, remaining, design(session)),
        remaining,
    )


def is_classified(session: Session) -> bool:
    """Whether the user has asked for a classifier."""
    return session.setup.features is not None and session.setup.features.classify
