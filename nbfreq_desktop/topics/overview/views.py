"""The tabs of Data, and what it exports: the table's source, and the changes made to it."""

from nbfreq_desktop.topics.overview import source
from nbfreq_desktop.topics.view import Tab, View, by_id

TABS = {
    "sheet": Tab("sheet", "Sheet", "Every cell, to look up and correct."),
    "overview": Tab(
        "overview", "Overview", "The shape and the faults of every column, one to a line."
    ),
}
VIEWS = by_id(
    View(
        "source",
        "Data",
        "The source and its changes.",
        source.source_section,
        applies=lambda _: True,
    )
)
