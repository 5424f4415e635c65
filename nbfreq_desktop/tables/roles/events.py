"""Finding the column that says which survival times ended in the event."""

from nbfreq_desktop.tables import vocabulary
from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.model.table import Table

#: A column of events has at most this many different entries.
MOST_OUTCOMES = 8


def outcome_columns(table: Table) -> list[Column]:
    """The columns with so few different entries that they could say whether an event happened."""
    # The first rows rule out most columns, without sorting a long one.
    few = (each for each in table.columns if len(set(each.texts(slice(100)))) <= MOST_OUTCOMES + 1)
    return [each for each in few if 2 <= len(each.groups()[1]) <= MOST_OUTCOMES]


def event_category(column: Column) -> str | None:
    """Which of a column's two categories means that the event happened; None if that is unclear.

    Of two numbers it is the higher, as in 0 and 1 or R's 1 and 2. A column that is named for the
    other outcome, such as "censored", is read the other way round.
    """
    names = column.groups()[1]
    if len(names) != 2:
        return None
    labels = list(column.notation.labels.values())
    words = labels if len(labels) == 2 else names
    stated = [vocabulary.says_event(word) for word in words]
    if stated[0] != stated[1]:
        return names[1] if stated[1] or stated[0] is False else names[0]
    agreed = [vocabulary.says_yes(word) for word in words]
    if column.kind != "number" and agreed[0] == agreed[1]:
        return None
    is_second = not agreed[0]
    return names[is_second != (vocabulary.says_event(column.name) is False)]


def guess_events(table: Table, times: Column) -> tuple[str, str] | None:
    """The column of events that goes with a column of times, and its category for the event."""
    if not vocabulary.is_follow_up_name(times.name) or (times.numbers("limit") < 0).any():
        return None
    named = [each for each in table.columns if vocabulary.is_event_name(each.name)]
    # Of "os_status" and "pfs_status", "os_months" goes with the first.
    own = set(vocabulary.name_words(times.name).split())
    named.sort(key=lambda each: -len(own & set(vocabulary.name_words(each.name).split())))
    for column in named:
        if column is not times and (happened := event_category(column)) is not None:
            return column.name, happened
    return None
