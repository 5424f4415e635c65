"""The places in the rail. A line in `PLACES` gives one its button, menu entry and shortcut."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from PySide6.QtWidgets import QWidget

# The menus read this list at launch, so a place's own code loads only when it is visited.
if TYPE_CHECKING:
    from nbfreq_desktop.ui.document import Document

#: The controls of the shared bar, apart from the filters, which apply in every place.
BarControl = Literal["values", "groups", "rows"]


@dataclass(frozen=True)
class Place:
    """A top-level page of the window. `make` builds its widget at the first visit."""

    id: str
    title: str
    icon: str
    tip: str
    make: Callable[["Document"], QWidget]
    #: The controls of the bar that apply to it. With "values", it needs a column of numbers.
    uses: tuple[BarControl, ...] = ("values", "groups", "rows")
    #: Whether the list of rows is shown beside it.
    rows: bool = True
    #: Whether it has plots, and so the Format pane.
    plots: bool = True


def _data(document: "Document") -> QWidget:
    from nbfreq_desktop.ui.places.data.page import DataPage

    return DataPage(document)


def _shape(document: "Document") -> QWidget:
    from nbfreq_desktop.ui.places.shape.page import ShapePage

    return ShapePage(document)


def _compare(document: "Document") -> QWidget:
    from nbfreq_desktop.ui.places.compare.page import ComparePage

    return ComparePage(document)


def _time(document: "Document") -> QWidget:
    from nbfreq_desktop.ui.places.time.page import TimePage

    return TimePage(document)


def _map(document: "Document") -> QWidget:
    from nbfreq_desktop.ui.places.map.page import MapPage

    return MapPage(document)


def _report(document: "Document") -> QWidget:
    from nbfreq_desktop.ui.places.report.page import ReportPage

    return ReportPage(document)


PLACES = {
    place.id: place
    for place in (
        Place(
            "data",
            "Data",
            "table",
            "The sheet, and every column at a glance.",
            _data,
            uses=("rows",),
            plots=False,
            rows=False,
        ),
        Place("shape", "Shape", "shape", "One column: its peaks, spread and outliers.", _shape),
        Place("compare", "Compare", "compare", "Groups, years or columns side by side.", _compare),
        Place(
            "time", "Time", "time", "Whether the values have changed, and when.", _time, rows=False
        ),
        Place(
            "map", "Map", "map", "Several columns, texts, traces or pictures.", _map, uses=("rows",)
        ),
        Place(
            "report",
            "Report",
            "report",
            "What will be exported, for Word, as PDF or as a web page.",
            _report,
            uses=(),
            rows=False,
            plots=False,
        ),
    )
}
