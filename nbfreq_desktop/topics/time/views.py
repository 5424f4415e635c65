"""The views of Time, in the order of their tabs."""

from functools import partial

from nbfreq_desktop.topics.compare.results.comparison import is_compared
from nbfreq_desktop.topics.compare.sections import series_tables
from nbfreq_desktop.topics.time import orbits, trends
from nbfreq_desktop.topics.view import View, by_id

_panel_view = partial(
    View,
    applies=lambda session: is_compared(session.study),
    about="comparison",
    has_findings=False,
    extends_usual_report=False,
)

VIEWS = by_id(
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
        exported=series_tables,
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
