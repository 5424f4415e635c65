"""Notices about the column being analysed, and the edits that their buttons make.

Unlike the notices of an import, they depend on the user's choices, so they are never saved.
"""

import numpy as np

from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import row_edits
from nbfreq_desktop.study.data.query import kept_rows
from nbfreq_desktop.study.data.row_roles import row_roles
from nbfreq_desktop.study.data.row_words import roles_sentence
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.filters import Categories
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.tables import Column, Notice, State
from nbfreq_desktop.tables.model.column import number_text
from nbfreq_desktop.tables.roles.events import guess_events
from nbfreq_desktop.tables.roles.tallies import guess_tally
from nbfreq_desktop.tables.roles.totals import totals_among
from nbfreq_desktop.wording import quoted_names

#: The rules whose notice means that the result is likely to be off until the user acts.
WARNING_RULES = ("offered-events", "offered-rows", "totals", "unreadable")


def study_notices(study: Study) -> list[Notice]:
    """What the user should know about the rows, weights, scale, totals and unreadable cells."""
    if study.setup.column is None:
        return []
    column, kept = study.table.column(study.setup.column), kept_rows(study)
    found = (
        _about_events(study, column),
        _about_rows(study, column),
        _about_weights(study),
        _about_period(study, column),
        _about_totals(study, column, kept),
        _about_unreadable_cells(study, column),
    )
    return [notice for notice in found if notice is not None]


def apply_action(study: Study, notice: Notice) -> Study:
    """Makes the edit that one of `study_notices` offers.

    Unreadable cells have no such edit: the user is led to `unreadable_rows` to correct them.
    """
    match notice.rule:
        case "case-weights" | "frequency-table":
            return edits.weigh_by(study, None)
        case "dependent-rows":
            return row_edits.count_each_row(study)
        case "offered-rows":
            return study.changed_part(RowOptions, applies_guesses=True)
        case "offered-events":
            times, events = notice.columns
            return row_edits.set_events(study, times, events)
        case "round-data":
            return edits.set_period(study, notice.columns[0], None)
        case "totals":
            (label,) = notice.columns
            totals = totals_among(study.table.column(label))
            return edits.add_filter(study, Categories(label, tuple(totals), wanted=False))
    raise ValueError(f"the rule {notice.rule} offers no edit")


def unreadable_rows(study: Study, name: str) -> np.ndarray:
    """The rows that pass the filters and whose cell in this column could not be read."""
    states = study.table.column(name).states
    if states is None:
        return np.empty(0, np.intp)
    rows, kept = np.flatnonzero(states == State.UNREADABLE), kept_rows(study)
    return rows if kept is None else rows[kept[rows]]


def _about_guess(study: Study, rule: str, text: str, action: str, column: str) -> Notice:
    """Tells of a guess by `Study.begin`, which reading the file without its rule also avoids."""
    return Notice(rule, text, study.base.requested.without(rule), action, (column,))


def _about_rows(study: Study, column: Column) -> Notice | None:
    """Tells of a guessed subject or time, or offers it to a study from before format 3."""
    chosen, factors = study.setup.rows, study.setup.comparing.factors
    roles = row_roles(study, [column.name], factors)
    if not chosen.applies_guesses:
        guessing = study.changed_part(RowOptions, applies_guesses=True)
        offered = row_roles(guessing, [column.name], factors)
        if (offered.subject or offered.time) and not (roles.subject or roles.time):
            sign = (
                f"share a “{offered.subject[0]}”"
                if offered.subject
                else "follow one another in time"
            )
            text = f"Rows that {sign} may be alike, but this study takes every row as independent."
            return Notice("offered-rows", text, action="Allow for that")
        return None
    if not (roles.subject or roles.time) or (chosen.subject if roles.subject else chosen.time):
        return None
    return Notice("dependent-rows", roles_sentence(roles), action="Count each row")


def _about_events(study: Study, column: Column) -> Notice | None:
    """Offers a column that seems to say which survival times are censored."""
    if study.setup.events_of(column.name) or not (guess := guess_events(study.table, column)):
        return None
    name, happened = guess
    (other,) = set(study.table.column(name).groups()[1]) - {happened}
    text = (
        f"If “{name}” {other} means that the event had not happened yet, those rows of "
        f"“{column.name}” are only lower limits, and the results are too low."
    )
    return Notice(
        "offered-events", text, action="Treat them as censored", columns=(column.name, name)
    )


def _about_weights(study: Study) -> Notice | None:
    weighting = study.setup.weighting
    if weighting is None:
        return None
    if weighting.column == study.table.weight:
        rule = "case-weights"
        text = f"The file names “{weighting.column}” as its case weight, so that is applied."
    else:
        tally = None if weighting.kind == "weights" else guess_tally(study.base)
        if not tally or tally.by != weighting.column:
            return None
        rule = "frequency-table"
        quantity = "how many cases" if weighting.kind == "counts" else "how much"
        entry = "class" if study.base.column(tally.values).kind == "text" else "value"
        text = (
            f"This was read as a frequency table: “{tally.by}” says {quantity} each {entry} of "
            f"“{tally.values}” has."
        )
    return _about_guess(study, rule, text, "Count each row once", weighting.column)


def _about_period(study: Study, column: Column) -> Notice | None:
    if not (period := study.setup.periods.get(column.name)):
        return None
    wraps_at = "midnight" if column.clock else f"{number_text(period)} = 0"
    text = f"“{column.name}” goes round: values on both sides of {wraps_at} are neighbours."
    return _about_guess(study, "round-data", text, "Use a straight scale", column.name)


def _about_totals(study: Study, column: Column, kept: np.ndarray | None) -> Notice | None:
    if study.setup.label is None:
        return None
    labels = study.table.column(study.setup.label)
    if not (totals := totals_among(labels)):
        return None
    used = column.used("limit")
    used_labels = set(labels.texts(used if kept is None else used & kept).tolist())
    counted = [name for name in totals if name in used_labels]
    if not counted:
        return None
    if len(counted) == 1:
        problem = "looks like a total of other rows, and counts as a row like any other"
        action = "Leave it out"
    else:
        problem = "look like totals of other rows, and count as rows like any other"
        action = "Leave them out"
    text = f"{quoted_names(counted, most=3)} {problem}."
    return Notice("totals", text, action=action, columns=(labels.name,))


def _about_unreadable_cells(study: Study, column: Column) -> Notice | None:
    rows = unreadable_rows(study, column.name)
    if not len(rows):
        return None
    first = f"“{column.texts(rows[:1])[0][:40]}” in {study.table.place_of(rows[0])}"
    if len(rows) == 1:
        text = f"{first} is not a number, and is left out."
    else:
        text = f"{len(rows):,} cells are not numbers, and are left out. The first is {first}."
    action = "Show it" if column.made else "Correct it"
    return Notice("unreadable", text, action=action, columns=(column.name,))
