"""Every kind of analysis that a report can be about."""

from nbfreq_desktop.study.setup.pins import About
from nbfreq_desktop.topics.report.analyses.column import COLUMN
from nbfreq_desktop.topics.report.analyses.comparison import COMPARISON
from nbfreq_desktop.topics.report.analyses.kind import AnalysisKind
from nbfreq_desktop.topics.report.analyses.map import MAP
from nbfreq_desktop.topics.report.analyses.time import TIME

#: By the name that a pin records. The automatic report is about the first that is in focus.
KINDS: dict[About, AnalysisKind] = {
    "map": MAP,
    "time": TIME,
    "comparison": COMPARISON,
    "column": COLUMN,
}
