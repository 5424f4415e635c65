"""The bar above every place: the choices that all of them share, and the toolbar."""

from collections.abc import Collection

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import date_parts
from nbfreq_desktop.study.data.date_parts import DatePart
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.editor import Editor
from nbfreq_desktop.ui.places.registry import BarControl
from nbfreq_desktop.ui.shell.filters import FilterChips
from nbfreq_desktop.ui.shell.menus import Menus
from nbfreq_desktop.ui.shell.rows_control import RowsButton
from nbfreq_desktop.ui.widgets.controls import (
    ComboBox,
    boxed,
    button,
    column,
    labelled,
    row,
    styled,
    tool_button,
)

_TOOLS = ("open", "save", "undo", "redo")


def _tool(action: QAction) -> QToolButton:
    tool = tool_button("", "")
    tool.setDefaultAction(action)
    tool.setAccessibleName(action.iconText())
    return tool


def _group_choices(study: Study) -> dict[object, str]:
    """The columns, each date followed by its parts. Categories come first, as the likeliest."""
    choices: dict[object, str] = {None: "None"}
    for each in sorted(study.table.columns, key=lambda each: each.kind == "number"):
        if each.name == study.setup.column:
            continue
        if each.name == study.setup.comparing.by or not date_parts.is_too_fine_to_group(each):
            choices[each.name] = each.name
        for part in date_parts.parts_of(each):
            if date_parts.column_with(study, date_parts.part_formula(each, part)) is None:
                choices[each.name, part] = date_parts.part_name(each.name, part)
    return choices


class Bar(QFrame):
    def __init__(self, document: Document, menus: Menus) -> None:
        super().__init__()
        styled(self, "bar")
        self.document, self._editor = document, Editor(document, self)
        self.values = ComboBox({}, self._choose_values, "The column of numbers to analyse.")
        self.groups = ComboBox(
            {}, self._choose_groups, "A column, such as species or year, that splits the rows."
        )
        self.rows = RowsButton(document)
        for choice in (self.values, self.groups, self.rows):
            choice.setMinimumWidth(4 * self.fontMetrics().height())
        self._shared: dict[BarControl, QWidget] = {
            "values": self._labelled_box("V&alues", self.values, 15),
            "groups": self._labelled_box("&Group by", self.groups, 14),
            "rows": self._labelled_box("Ro&ws", self.rows, 22),
        }
        self.filter = button(
            "Filter", lambda: menus.run("filter"), "Keep only some of the rows.", icon="filter"
        )
        self.filters = FilterChips(document)
        self.tools = {name: _tool(menus.actions[name]) for name in (*_TOOLS, "rows")}
        self.export = button(
            "Export", lambda: None, "Figures, reports and tables.", icon="export", primary=True
        )
        self.export.setMenu(menus.menus["export"])
        tools = row(*(self.tools[name] for name in _TOOLS), self.tools["rows"])
        tools.setSpacing(2)
        top = row()
        for box in self._shared.values():
            top.addWidget(box, box.maximumWidth())
        top.addWidget(self.filter)
        top.addStretch(1)
        top.addLayout(tools)
        top.addWidget(self.export)
        top.setSpacing(10)
        layout = column(top, self.filters)
        layout.setContentsMargins(16, 7, 12, 7)
        self.setLayout(layout)
        document.edited.connect(self._update_controls)

    def _labelled_box(self, name: str, choice: QWidget, lines: int) -> QWidget:
        """A control with its label, at most `lines` line heights wide."""
        layout = labelled(name, choice, beside=True)
        layout.setStretch(1, 1)
        box = boxed(layout)
        box.setMaximumWidth(lines * self.fontMetrics().height())
        return box

    def enable_only(self, controls: Collection[BarControl]) -> None:
        """Disables the other controls. Hiding them would shift the layout between places."""
        # The Map has rows even where there is no column of numbers.
        has_rows = self.document.setup.column is not None or self.document.viewpoint.place == "map"
        for name, box in self._shared.items():
            box.setEnabled(name in controls and has_rows)

    def _choose_values(self, name: str) -> None:
        self.document.edit("choice of column", edits.choose_column(self.document.study, name))

    def _choose_groups(self, choice: str | tuple[str, DatePart] | None) -> None:
        if not isinstance(choice, tuple):
            self.document.edit("choice of groups", edits.compare_by(self.document.study, choice))
            return
        self.groups.set(self.document.setup.comparing.by)  # until the part's column is made
        self._editor.apply(
            "choice of groups",
            lambda study, progress: date_parts.group_by_part(study, *choice, progress),
            self.document.refused.emit,
        )

    def _update_controls(self) -> None:
        study, setup = self.document.study, self.document.setup
        self.values.offer({name: name for name in study.number_columns})
        self.values.set(setup.column)
        self.groups.offer(_group_choices(study))
        self.groups.set(setup.comparing.by)
