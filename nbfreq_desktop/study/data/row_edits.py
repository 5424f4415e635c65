"""Edits of what the rows are. Each takes a study and returns the new one."""

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.data.row_roles import RowRoles
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.events import Events
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.tables.roles.events import MOST_OUTCOMES, event_category
from nbfreq_desktop.wording import quoted_names


def set_subject(study: Study, name: str | None, within: tuple[str, ...] | None = None) -> Study:
    """Takes the rows that share an entry of this column for one subject, or with None, none.

    `within` are the columns in which the entries start afresh. None leaves that to be worked out.
    """
    subject = () if name is None else (name, *(within or ()))
    recur = True if name is not None and within == () else None
    return study.changed_part(RowOptions, subject=subject).changed_part(
        CompareOptions, paired=recur
    )


def set_time(study: Study, names: tuple[str, ...]) -> Study:
    return study.changed_part(RowOptions, time=names)


def set_events(study: Study, times: str, column: str | None, happened: str | None = None) -> Study:
    """Names the column that says which `times` ended in the event, or with None, none.

    `happened` is its category for the event. By default that is guessed, or else its last.
    """
    events = tuple(each for each in study.setup.events if each.times != times)
    if column is not None:
        cells = study.table.column(column)
        names = cells.groups()[1]
        if column == times or not 0 < len(names) <= MOST_OUTCOMES:
            raise UserError(
                f"“{column}” cannot say which events happened; choose a column with a few "
                "different entries, such as 0 and 1."
            )
        if happened is not None and happened not in names:
            raise UserError(f"“{column}” has no “{happened}”; it has {quoted_names(names)}.")
        events += (Events(times, column, (happened or event_category(cells) or names[-1],)),)
    return study.changed(events=events)


def pair_rows(study: Study, paired: bool) -> Study:
    """Whether each row is one subject, where columns are compared. Subjects outrank times."""
    return study.changed_part(CompareOptions, paired=paired)


def count_each_row(study: Study) -> Study:
    """Takes the rows for independent."""
    return study.changed_part(RowOptions, subject=(), time=())


def guess_again(study: Study) -> Study:
    return study.changed(rows=RowOptions()).changed_part(CompareOptions, paired=None)


def answer(study: Study, roles: RowRoles, yes: bool) -> Study:
    """Records the answer to `roles.question`."""
    match roles.question:
        case "same subjects":
            return set_subject(study, roles.subject[0], () if yes else roles.subject[1:])
        case "is a subject":
            return set_subject(study, roles.subject[0] if yes else None)
        case _:
            return pair_rows(study, yes)
