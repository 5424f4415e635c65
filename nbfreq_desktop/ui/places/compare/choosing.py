"""Choosing which series to compare and which rows to follow."""

from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from nbfreq_desktop.study.data.compared_columns import compared_columns, dated_columns
from nbfreq_desktop.study.data.group_order import group_order
from nbfreq_desktop.study.data.series import row_labels
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.topics.compare.colours import MOST_FOLLOWED
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.widgets.controls import button
from nbfreq_desktop.ui.widgets.ticklist import TickDialog, TickList

_MOST_NUMBERED_ROWS = 100_000


def choose_series(document: Document, parent: QWidget) -> None:
    """Ask which groups, or which columns, to compare."""
    study, comparing = document.study, document.setup.comparing

    def find() -> tuple[Sequence[str], Collection[str]]:
        if comparing.by is None:
            return study.number_columns, compared_columns(study)
        names = group_order(study, comparing.by)
        return names, set(names) - set(comparing.hidden_groups)

    def chosen(ticks: TickList) -> None:
        if comparing.by is None:
            new = document.study.changed_part(
                CompareOptions, columns=ticks.names_where(ticked=True), same_unit=None
            )
        else:
            new = document.study.changed_part(
                CompareOptions, hidden_groups=ticks.names_where(ticked=False)
            )
        document.edit("choice of series", new)

    what = "groups" if comparing.by else "columns"
    dialog = TickDialog(parent, f"Choose {what}", find, chosen)
    dialog.hint.setText(f"Tick the {what} to compare.")
    dated = [] if comparing.by else dated_columns(study)
    for step, text in ((2, "Every 2nd"), (5, "Every 5th"), (10, "Every 10th")):
        every = lambda step=step: dialog.list.tick((dated or dialog.list.names)[::step])  # noqa: E731
        dialog.shortcuts.addWidget(button(text, every))
    dialog.open()


def choose_followed(document: Document, parent: QWidget, label: str | None) -> None:
    """Ask which rows to mark. The `label` column, if given, then names the rows everywhere."""
    table, setup = document.study.table, document.setup

    def find() -> tuple[Sequence[str], Collection[str]]:
        if label is not None:
            return table.column(label).groups()[1], setup.followed
        rows = np.arange(min(table.rows, _MOST_NUMBERED_ROWS))
        return row_labels(table, None, rows), setup.followed

    def chosen(ticks: TickList) -> None:
        followed = ticks.names_where(ticked=True)[:MOST_FOLLOWED]
        document.edit("naming of rows", document.study.changed(followed=followed, label=label))

    dialog = TickDialog(parent, "Follow rows", find, chosen)
    dialog.hint.setText(f"Tick up to {MOST_FOLLOWED} rows to mark them in every view.")
    dialog.list.all.hide()
    ok = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
    dialog.list.changed.connect(
        lambda: ok.setEnabled(len(dialog.list.model.ticked) <= MOST_FOLLOWED)
    )
    dialog.open()
