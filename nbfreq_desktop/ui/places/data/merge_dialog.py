"""Merging a column's categories. Each set of similar spellings is offered in turn, ticked."""

from collections import Counter

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from nbfreq_desktop.charts.wording import count
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.data.spellings import alike_spellings
from nbfreq_desktop.tables import Column
from nbfreq_desktop.ui.editor import Editor
from nbfreq_desktop.ui.places.data.asking import EditDialog
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import column, labelled
from nbfreq_desktop.ui.widgets.text import plain_label
from nbfreq_desktop.ui.widgets.ticklist import TickList


def _sizes(cells: Column) -> Counter[str]:
    """The number of rows in each category."""
    codes, names = cells.groups()
    sizes = np.bincount(codes + 1, minlength=len(names) + 1)[1:]
    return Counter(dict(zip(names, sizes.tolist(), strict=True)))


class MergeDialog(EditDialog):
    def __init__(self, editor: Editor, parent: QWidget, name: str) -> None:
        super().__init__(editor, parent, f"Merge the categories of {name}", "Merge")
        self._name, self._sizes = name, Counter[str]()
        self.advice = plain_label("Tick the categories that are one, or tick one to rename it.")
        self.categories, self.into = TickList(), QLineEdit()
        self.tally = plain_label(muted=True)
        self.categories.changed.connect(self._update_summary)
        layout = column(self.advice, self.categories, self.tally, margin=12)
        layout.addLayout(labelled("Call them &all", self.into))
        self.finish_layout(layout)
        self.resize(26 * self.fontMetrics().height(), 27 * self.fontMetrics().height())
        self._runner = TaskRunner(self)
        self._load_categories()

    def _load_categories(self) -> None:
        cells = self.editor.document.study.table.column(self._name)
        self.ok.setEnabled(False)
        self._runner.run(
            "Listing categories", lambda _: _sizes(cells), self._show_categories, self.problem.say
        )

    def _show_categories(self, sizes: Counter[str]) -> None:
        self._sizes = sizes
        self._alike = alike_spellings(sizes, initials=True)
        self.into.setModified(False)
        self.categories.offer(list(sizes), self._alike[0] if self._alike else ())
        if self._alike:
            self.advice.setText("The ticked categories look like one. Change the ticks if not.")

    def _update_summary(self) -> None:
        ticked = self.categories.names_where(ticked=True)
        rows = sum(self._sizes[name] for name in ticked)
        self.tally.setText(f"{len(ticked):,} ticked, in {count(rows, 'row')}")
        self.ok.setEnabled(bool(ticked))
        if not self.into.isModified():
            best = max(ticked, key=lambda name: (len(name) > 1, self._sizes[name]), default="")
            self.into.setText(best)

    def submit(self) -> None:
        name, ticked, into = self._name, self.categories.names_where(ticked=True), self.into.text()
        self._more_sets_left = any(set(each).isdisjoint(ticked) for each in self._alike)
        self.apply(
            "merging of categories",
            lambda study, progress: editing.merge(study, name, ticked, into, progress),
            name,
        )

    def accept(self) -> None:
        """Stays open while another set of similar spellings is left."""
        if self._more_sets_left:
            self.buttons.button(self.buttons.StandardButton.Cancel).setText("Close")
            self._load_categories()
        else:
            super().accept()
