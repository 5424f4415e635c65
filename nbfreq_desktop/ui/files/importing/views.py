"""What the tables of both import dialogs share."""

from PySide6.QtWidgets import QTableView

#: Measuring every column of a very wide table would hold up the window.
_MOST_FITTED = 100


def fit_columns(view: QTableView, widest: int) -> None:
    for place in range(min(view.model().columnCount(), _MOST_FITTED)):
        view.resizeColumnToContents(place)
        view.setColumnWidth(place, min(view.columnWidth(place) + 8, widest))
