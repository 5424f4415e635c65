"""How the values and rows of one series are written in sentences and on plots."""

import numpy as np

from nbfreq_desktop.charts import wording
from nbfreq_desktop.charts.wording import listing, shorten
from nbfreq_desktop.engine import Peak, Result
from nbfreq_desktop.engine.peaks.reading import Kind
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.tables.vocabulary import ends_with_id, is_counter_name

#: What a reader is told that each kind of peak is.
KIND_NAMES: dict[Kind, str] = {"peak": "peak", "edge": "pile-up", "spike": "spike", "flat": "flat"}


def told_kind(result: Result, peak: Peak) -> Kind:
    """The kind that a sentence or a plot gives. Ratings and small counts have plain peaks only."""
    return "peak" if result.discrete or peak.kind == "flat" else peak.kind


def value_text(analysis: Analysis, value: float, digits: int = 4) -> str:
    """A value with enough digits to place it on the curve, however far its origin is."""
    zeta = analysis.selected.zeta
    against = min(zeta, 1) * value if analysis.result.log10 else zeta
    return wording.value(value, analysis.series.column.notation, digits, against)


def has_row_names(analysis: Analysis) -> bool:
    """Whether the rows have real names, and not just a column that numbers them."""
    label = analysis.setup.label
    if label is None:
        return False
    is_number = analysis.series.table.column(label).kind == "number"
    return not (is_number and is_counter_name(label)) or ends_with_id(label)


def row_names(analysis: Analysis, rows: np.ndarray, length: int) -> list[str]:
    """For sentences and plots, where a bare ID would read as a value: "id 17" and not "17"."""
    column = shorten(analysis.setup.label or "", length // 2)
    return [
        shorten(f"{column} {name}" if name.replace(".", "", 1).isdecimal() else name, length)
        for name in analysis.labels(rows)
    ]


def mode_names(analysis: Analysis, most: int = 3, length: int = 60) -> str:
    """The names of the rows at the mode; empty where rows have no names or too many share it."""
    rows = analysis.mode_rows
    if not has_row_names(analysis) or not 0 < len(rows) <= 20:
        return ""
    if analysis.setup.label in analysis.series.roles.time:
        return ""  # when a common value happened to be read says nothing of it
    return listing(row_names(analysis, rows[:most], length), len(rows))
