"""Tables with many rows at each of a few times, whose times can be compared as series."""

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.tables.roles.columns import SAMPLED_ROWS
from nbfreq_desktop.tables.roles.entries import Entries
from nbfreq_desktop.topics.compare.results.comparison import Comparison, compare, is_compared
from nbfreq_desktop.topics.time.results.gathering import time_roles, year_columns

#: A panel has at most this many times, and on average at least so many rows at each.
_MOST_TIMES, _FEWEST_ROWS = 200, 10


def _by_time(study: Study) -> Study | None:
    """The study grouped by its time, if it is a long panel that is not so grouped already."""
    roles, options = time_roles(study), study.setup.comparing
    if len(roles.time) != 1 or roles.time[0] in options.factors or year_columns(study):
        return None
    column = study.table.column(roles.time[0])
    if Entries.of(column, slice(SAMPLED_ROWS)).count > _MOST_TIMES:  # a quick no for a logger
        return None
    times = Entries.of(column)
    if not 1 < times.count <= min(_MOST_TIMES, times.filled / _FEWEST_ROWS):
        return None
    if options.by is None or options.by in roles.subject:
        grouped = edits.compare_by(study, roles.time[0])
        return grouped.changed_part(CompareOptions, zeta=options.zeta)
    return edits.split_again(study, roles.time[0])


def panel_session(session: Session) -> Session:
    """The session whose compared series are the times; or this one, if it has none to group by."""
    study = _by_time(session.study)
    if study is not None:
        # A cache of its own, so that Compare's series are not computed again after each visit.
        return Session(study, session.cache.get("panel", None, Cache))
    if not is_compared(session.study):
        raise UserError("This view needs many rows at each of a few times, as countries by year.")
    return session


def panel_comparison(session: Session, progress: Progress = silent) -> Comparison:
    return compare(panel_session(session), progress)


def has_series(session: Session) -> bool:
    """Whether there are series to follow peaks along, in time or not."""
    return is_compared(session.study) or _by_time(session.study) is not None


def has_times_to_compare(session: Session) -> bool:
    """Whether the table has many rows at each of a few times."""
    study = session.study
    by_time = not set(time_roles(study).time).isdisjoint(study.setup.comparing.factors)
    return bool(by_time or year_columns(study) or _by_time(study))


def is_ordered(session: Session, progress: Progress = silent) -> bool:
    """Whether the compared series follow one another, as doses do."""
    try:
        return is_compared(session.study) and compare(session, progress).timeline is not None
    except UserError:
        return False
