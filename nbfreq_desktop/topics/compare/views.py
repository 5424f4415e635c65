"""The views of Compare, in the order of their tabs."""

from functools import partial

from nbfreq_desktop.topics.compare import along_range, curves, explaining, forest, sections
from nbfreq_desktop.topics.compare.group_plots.choosing import CAPTIONS
from nbfreq_desktop.topics.compare.results.comparison import is_compared
from nbfreq_desktop.topics.compare.results.explanations import has_peaks_to_explain
from nbfreq_desktop.topics.view import View, by_id

_comparison_view = partial(
    View,
    applies=lambda session: is_compared(session.study),
    about="comparison",
    has_findings=False,
    extends_usual_report=False,
)

VIEWS = by_id(
    _comparison_view(
        "groups",
        "Groups",
        "The values of each group, and whether the groups differ.",
        sections.groups_section,
        figures={
            **CAPTIONS,
            curves.MULTIPLES: (
                "The network-based curve of each series, on common axes, with its peaks."
            ),
            curves.OVERLAY: "The network-based curve of each series, scaled to unit area.",
            curves.RIDGELINE: (
                "The network-based curve of each series, scaled to unit area, with its peaks."
            ),
            curves.FRAME: "The network-based curve of one series of the comparison.",
            curves.SEPARATE: "The network-based curve of each column, on its own axes.",
        },
        tables={"groups": ""},
        exported=sections.series_tables,
    ),
    _comparison_view(
        "differences",
        "Differences",
        "Each pair's difference and test, and sentences for your paper.",
        sections.differences_section,
        figures={
            forest.DIFFERENCES: "How each pair of groups differs.",
        },
        tables={
            "differences": (
                "The first group named against the second. Limits are not adjusted for the number "
                "of pairs."
            )
        },
    ),
    _comparison_view(
        "range",
        along_range.TITLE,
        "The difference at each decile, which shows a change in one tail or one population.",
        along_range.section,
        figures={along_range.SHIFTS: "How the groups differ at each decile."},
        tables={
            "deciles": "Limits are for each decile by itself.",
            "group-populations": "Rows are parted at the cut-offs; p-values are adjusted.",
        },
        has_findings=True,
    ),
    View(
        "peaks",
        "What explains the peaks?",
        "Which other column tells the peaks apart.",
        explaining.section,
        figures={
            explaining.MAKE_UP: (
                "How the rows of each peak divide by the column that best tells the peaks apart."
            ),
            explaining.RANKING: "How well each other column tells which peak a row is in.",
        },
        tables={"peaks-make-up": "", "peaks-explained": ""},
        applies=has_peaks_to_explain,
    ),
)
