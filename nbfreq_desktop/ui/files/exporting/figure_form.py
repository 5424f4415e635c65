"""The form of the export window, laid out from the declarations in `figure_options.py`."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QTabWidget

from nbfreq_desktop.charts import styling
from nbfreq_desktop.charts.model import Chart, Figure
from nbfreq_desktop.study.edits import edit_figure
from nbfreq_desktop.study.setup.figure_options import (
    AXES_TAB,
    MM_PER_INCH,
    OPTIONS,
    PER_FIGURE_OPTIONS,
    TABS,
    FigureEdits,
    FigureOptions,
)
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.files.exporting.option_controls import control_for
from nbfreq_desktop.ui.widgets.controls import ComboBox, boxed, button, row
from nbfreq_desktop.ui.widgets.numbers import NumberField

_PRESETS = {
    "single": "Single column (85 mm)",
    "double": "Double column (174 mm)",
    "slide": "Slide (16:9)",
}


class FigureForm(QTabWidget):
    """A control for each figure option. Each change is an edit of the study, and can be undone.

    Attributes
    ----------
    slot
        The key under which the edits of the figure on show are kept.
    controls
        The control of each option, by the name of its field.
    preset, sides
        The controls of the size: a list of usual sizes, and fields for width and height.
    """

    def __init__(self, document: Document, slot: str) -> None:
        super().__init__()
        self.document, self.slot = document, slot
        self._figure: Figure | None = None
        self.controls = {
            name: control_for(option, partial(self._change, name))
            for name, option in OPTIONS.items()
            if option.control != "size"
        }
        self.preset = ComboBox(_PRESETS, self._choose_preset)
        self.preset.setPlaceholderText("Your own size")
        self.sides = [NumberField(partial(self._set_side, index)) for index in (0, 1)]
        self._forms = {tab: QFormLayout() for tab in TABS}
        rows = sorted((each.position, name) for name, each in OPTIONS.items() if each.position)
        for (tab, _), name in rows:
            self._add_row(self._forms[tab], name)
        self._forms[AXES_TAB].addRow("", button("Reset these", self._reset_axes))
        for tab, form in self._forms.items():
            form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
            self.addTab(boxed(form), tab)

    def _add_row(self, form: QFormLayout, name: str) -> None:
        option = OPTIONS[name]
        if option.control == "size":
            fields = [*self.sides, self.controls["inches"]]
            for field, text in zip(fields, ("Width", "Height", "Unit"), strict=True):
                field.setAccessibleName(text)
            form.addRow(option.label, self.preset)
            form.addRow("Width, height", row(*fields))
        elif option.control == "switch" and option.axis is None:
            form.addRow(self.controls[name])
        elif option.control in ("switch", "colour"):  # they carry their own label
            form.addRow("", self.controls[name])
        else:
            form.addRow(option.label, self.controls[name])

    @property
    def options(self) -> FigureOptions:
        return self.document.setup.figures

    @property
    def edits(self) -> FigureEdits:
        return self.options.edits_of(self.slot)

    def _change(self, name: str, value: Any) -> None:
        if name in PER_FIGURE_OPTIONS:
            self._set_edits(replace(self.edits, **{name: value}))
        else:
            self.document.change_part("change of figure style", FigureOptions, **{name: value})

    def _set_edits(self, edits: FigureEdits) -> None:
        study = edit_figure(self.document.study, self.slot, edits)
        self.document.edit("change of the figure", study)

    def _reset_axes(self) -> None:
        self._set_edits(self.edits.page_only())

    def _choose_preset(self, preset: str) -> None:
        if self._figure is not None:
            slide_points = 16.0 if len(self._figure.panels) == 1 else 10.0
            points = slide_points if preset == "slide" else FigureEdits.points
            size = styling.preset_sizes(self._figure)[preset]
            self._set_edits(replace(self.edits, size=size, points=points))

    def _set_side(self, index: int, value: float | None) -> None:
        if self._figure is not None:
            size = list(styling.size_of(self._figure, self.options))
            size[index] = (value or 0) * (MM_PER_INCH if self.options.inches else 1)
            self._change("size", None if value is None else tuple(size))

    def follow(self, figure: Figure | None) -> None:
        """Set every control from the study. `figure` is unedited; None keeps the last one."""
        options, edits = self.options, self.edits
        for name, control in self.controls.items():
            control.set(getattr(edits if name in PER_FIGURE_OPTIONS else options, name))
        self.controls["curve_colour"].set(styling.palette_of(options).colour("data"))
        self.controls["curve_colour"].setEnabled(options.colours == "colour")
        self._figure = figure = figure or self._figure
        if figure is None:
            return
        self._show_size(figure)
        self._show_automatic_axes(figure.panels[0])
        editable = styling.has_one_pair_of_axes(figure)
        for name, option in OPTIONS.items():
            if option.axis and option.position:
                self._forms[option.position[0]].setRowVisible(self.controls[name], editable)

    def _show_size(self, figure: Figure) -> None:
        size, presets = styling.size_of(figure, self.options), styling.preset_sizes(figure)
        self.preset.set(next((name for name, each in presets.items() if each == size), None))
        for side, field in zip(size, self.sides, strict=True):
            field.set(side / (MM_PER_INCH if self.options.inches else 1), 4)

    def _show_automatic_axes(self, chart: Chart) -> None:
        """Show what the figure chooses by itself wherever the user has chosen nothing."""
        for which in "xy":
            axis, log_switch = getattr(chart, which), self.controls[f"log_{which}"]
            self.controls[f"{which}_label"].setPlaceholderText(axis.label)
            self.controls[f"{which}_limits"].show_automatic(styling.limits_of(chart, which))
            if getattr(self.edits, f"log_{which}") is None:
                log_switch.set(axis.log)
            log_switch.setEnabled(styling.can_be_log(chart, which))
