"""What the Time place shows, as a background task works it out."""

from dataclasses import dataclass, replace

from nbfreq_desktop.charts.model import Section
from nbfreq_desktop.engine.time.changes import FEWEST_TIMES
from nbfreq_desktop.engine.time.windows import FEWEST_READINGS
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.time_options import CyclePart, Period
from nbfreq_desktop.topics.compare.results.comparison import Comparison, compare
from nbfreq_desktop.topics.compare.results.paths import naming_column
from nbfreq_desktop.topics.time import stretch
from nbfreq_desktop.topics.time.results.cycles import chosen_cycle, cycle_parts
from nbfreq_desktop.topics.time.results.findings import findings_of
from nbfreq_desktop.topics.time.results.gathering import (
    readings_of,
    record_of,
    time_roles,
    year_columns,
)
from nbfreq_desktop.topics.time.results.panels import (
    has_times_to_compare,
    is_ordered,
    panel_session,
)
from nbfreq_desktop.topics.time.results.record import Record
from nbfreq_desktop.topics.time.views import VIEWS

_COMPARE_INSTEAD = "To test a few times against each other, group by them in Compare."


@dataclass(frozen=True, eq=False)
class TimeContent(Section):
    """A section, with what the rest of the page needs.

    Attributes
    ----------
    views
        The tabs that suit these data.
    problem
        Why the tab has nothing to show.
    time
        The columns that give the time. None where the times are the names of columns.
    session
        Set where the record is on show, so that it can be drawn for another range.
    label
        The column that names the rows that can be followed, if `can_follow`.
    """

    views: tuple[str, ...] = ("record",)
    problem: str = ""
    time: tuple[str, ...] | None = None
    session: Session | None = None
    readings: Record | None = None
    periods: tuple[Period, ...] = ()
    cycles: tuple[CyclePart, ...] = ()
    cycle: CyclePart | None = None
    can_shade: bool = False
    has_stretches: bool = False
    stretch_text: str = ""
    comparison: Comparison | None = None
    can_follow: bool = False
    label: str | None = None


def _surroundings(session: Session, progress: Progress) -> TimeContent:
    """What does not depend on the tab."""
    study = session.study
    content = TimeContent("", time=None if year_columns(study) else time_roles(study).time)
    try:
        readings = readings_of(session, progress)
    except UserError:  # the tab says why
        return replace(
            content, views=("record", "trends") if is_ordered(session, progress) else ("record",)
        )
    cycles, subject = tuple(cycle_parts(readings)), readings.roles.subject
    can_follow = bool(readings.subjects) and len(subject) < 2
    panel = has_times_to_compare(session)
    offered = {
        "cycles": cycles,
        "trends": panel,
        "orbits": panel and readings.whole.levels.subjects,
    }
    return replace(
        content,
        views=tuple(view for view in VIEWS if offered.get(view, True)),
        readings=readings,
        periods=tuple(readings.periods_to_average),
        cycles=cycles,
        can_shade=len(readings.whole.values) >= 2 * FEWEST_READINGS,
        can_follow=can_follow,
        label=subject[0] if subject else None,
    )


def build_content(view: str, session: Session, progress: Progress) -> TimeContent:
    content = _surroundings(session, part(progress, 0, 0.1))
    try:
        section = VIEWS[view].section(session, part(progress, 0.1, 1))
    except UserError as refusal:
        return replace(content, problem=str(refusal))
    content = replace(content, **vars(section))
    if view == "record":
        record = record_of(session)
        is_tested = any(each.changes for each in findings_of(record))
        if not is_tested and 1 < len(record.whole.levels.times) < FEWEST_TIMES:
            content = replace(content, explanation=_COMPARE_INSTEAD)
        return replace(
            content,
            session=session,
            has_stretches=stretch.stepped_series(record, findings_of(record)) is not None,
            stretch_text=stretch.summary(session) if stretch.stretch_of(session) else "",
        )
    if view == "cycles":
        return replace(content, cycle=chosen_cycle(session).part)
    if view not in ("trends", "orbits"):
        return content
    panel = panel_session(session)
    comparison = compare(panel)
    label = naming_column(comparison, panel.setup)
    return replace(
        content,
        comparison=comparison,
        label=label,
        can_follow=bool(label or not comparison.factors),
    )
