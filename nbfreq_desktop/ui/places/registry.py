"""The places in the rail. A line in `PLACES` gives one its button, menu entry and shortcut."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from PySide6.QtWidgets import QWidget

# The menus read this list at launch, so a place's own code loads only when it is visited.
if TYPE_CHECKING:
    from nbfreq_desktop.ui.document import Document

#: The controls of the shared bar, apart from the filters, which hold everywhere.
Shared = Literal["values", "groups", "weight"]


@dataclass(frozen=True)
class Place:
    id: str
    title: str
    icon: str
    tip: str
    make: Callable[["Document"], QWidget]
    #: What it heeds in the bar. One that heeds the values needs a column of numbers.
    heeds: tuple[Shared, ...] = ("values", "groups", "weight")
    #: Whether the list of rows stands beside it.
    rows: bool = True


def _data(document: "Document") -> QWidget:
    from nbfreq_desktop.ui.places.data.page import DataPage

    return DataPage(document)


def _shape(document: "Document") -> QWidget:
    from nbfreq_desktop.ui.places.shape.page import ShapePage

    return ShapePage(document)


def _compare(document: "Document") -> QWidget:
    from nbfreq_desktop.ui.places.compare.page import ComparePage

    return ComparePage(document)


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
            heeds=("weight",),
            rows=False,
        ),
        Place("shape", "Shape", "shape", "One column: its peaks, spread and outliers.", _shape),
        Place("compare", "Compare", "compare", "Groups, years or columns side by side.", _compare),
        Place("map", "Map", "map", "Several columns, texts, traces or pictures.", _map, heeds=()),
        Place(
            "report",
            "Report",
            "report",
            "What will be exported, for Word, as PDF or as a web page.",
            _report,
            heeds=(),
            rows=False,
        ),
    )
}
