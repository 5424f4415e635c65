"""The views of Time, in the order of their tabs."""

from functools import partial

from nbfreq_desktop.charts.model import Section
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.sections import series_tables
from nbfreq_desktop.topics.time import changes, cycles, orbits, trends
from nbfreq_desktop.topics.time.record_plot import RECORD
from nbfreq_desktop.topics.time.results.cycles import cycle_parts
from nbfreq_desktop.topics.time.results.gathering import has_time, readings_of
from nbfreq_desktop.topics.time.results.panels import has_series, panel_session
from nbfreq_desktop.topics.time.stretch import STRETCH
from nbfreq_desktop.topics.view import View, by_id


def _has_cycles(session: Session) -> bool:
    try:
        return has_time(session.study) and bool(cycle_parts(readings_of(session)))
    except UserError:
        return False


def _series_tables(session: Session, progress: Progress) -> Section:
    return series_tables(panel_session(session), progress)


_panel_view = partial(View, applies=has_series, about="time", has_findings=False)

VIEWS = by_id(
    View(
        "record",
        "Record",
        "The values against time, with their steps or trend.",
        changes.section,
        figures={
            RECORD: "The values against time, with any clear steps or trend.",
            STRETCH: "The network-based curve of one stretch and of the rest, scaled to unit area.",
        },
        tables={
            "time-steps": "The limits are those of the change, given its time.",
            "time-changes": "The slope is that of a straight line, whatever the kind of change.",
            "time-subjects": "P-values and intervals are not adjusted for the number of series.",
        },
        applies=lambda session: has_time(session.study),
        about="time",
        exported=changes.words_and_tables,
        has_findings=False,
    ),
    View(
        "cycles",
        "Cycles",
        "The values by hour, weekday, month or season.",
        cycles.section,
        figures={
            cycles.CYCLE: "The network-based curve for each part of the cycle, with its peaks."
        },
        tables={"time-cycle-means": ""},
        applies=_has_cycles,
        about="time",
        exported=cycles.words_and_table,
    ),
    _panel_view(
        "trends",
        "Trends",
        "Every peak, and the network's figures, from series to series.",
        trends.section,
        figures={
            trends.TRENDS: "Every peak from series to series, and its share.",
            trends.NETWORK: "The figures of each series' network.",
        },
        tables={"series-peaks": "Low and High bound the 95% interval.", "series": ""},
        exported=_series_tables,
    ),
    _panel_view(
        "orbits",
        "Orbits",
        "How single rows move about the peak.",
        orbits.section,
        figures={
            orbits.PATHS: (
                "How far single rows lie from the peak, in link ranges, from series to series."
            ),
            orbits.POLAR: (
                "The distance of single rows from the peak, in link ranges, as orbits about it."
            ),
        },
        tables={"orbits": ""},
        exported=orbits.reported_section,
        table_builders={"orbits": orbits.section},
    ),
)
