"""The controls of the export window. Each change is an edit of the study, and can be undone."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QFormLayout, QLineEdit, QTabWidget

from nbfreq_desktop.charts import styling
from nbfreq_desktop.charts.model import Figure
from nbfreq_desktop.charts.wording import number
from nbfreq_desktop.study.edits import edit_figure
from nbfreq_desktop.study.setup.figure_options import MM_PER_INCH, FigureEdits, FigureOptions
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.widgets.controls import ComboBox, boxed, button, check_box, row
from nbfreq_desktop.ui.widgets.numbers import NumberField

FORMATS = {"png": "PNG", "tiff": "TIFF", "pdf": "PDF (vector)", "svg": "SVG (vector, editable)"}
NUMBERS_TOO = (
    "Save its numbers too",
    "A CSV file beside the figure with every point that it draws, as many journals require.",
)
_PRESETS = {
    "single": "Single column (85 mm)",
    "double": "Double column (174 mm)",
    "slide": "Slide (16:9)",
}
_SWITCHES = {
    "legend": "Legend",
    "grid": "Grid",
    "note_zeta": "Note the link range ζ",
    "note_mode": "Mark the mode",
    "note_rows": "Name outliers and chosen rows",
}


class FigureForm(QTabWidget):
    def __init__(self, document: Document, slot: str) -> None:
        super().__init__()
        self.document, self.slot = document, slot
        self._figure: Figure | None = None
        for title, form in (
            ("Size", self._page()),
            ("Axes and text", self._axes()),
            ("Style", self._style()),
        ):
            form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
            self.addTab(boxed(form), title)

    @property
    def options(self) -> FigureOptions:
        return self.document.setup.figures

    @property
    def edits(self) -> FigureEdits:
        return self.options.edits_of(self.slot)

    def _set(self, name: str, value: Any) -> None:
        self.document.change_part("change of figure style", FigureOptions, **{name: value})

    def _edit(self, **changes: Any) -> None:
        study = edit_figure(self.document.study, self.slot, replace(self.edits, **changes))
        self.document.edit("change of the figure", study)

    def _page(self) -> QFormLayout:
        self.format = ComboBox(FORMATS, partial(self._set, "format"))
        self.preset = ComboBox(_PRESETS, self._choose_preset)
        self.preset.setPlaceholderText("Your own size")
        self.sides = [NumberField(partial(self._set_side, index)) for index in (0, 1)]
        self.unit = ComboBox({False: "mm", True: "inches"}, partial(self._set, "inches"))
        self.dpi = NumberField(
            lambda dpi: self._set("dpi", FigureOptions.dpi if dpi is None else round(dpi)),
            "Dots per inch. Journals ask for 300 to 1,200.",
        )
        self.points = NumberField(
            lambda points: self._edit(points=points or FigureEdits.points), "At the printed size."
        )
        for field, name in zip((*self.sides, self.unit), ("Width", "Height", "Unit"), strict=True):
            field.setAccessibleName(name)
        form = QFormLayout()
        form.addRow("Format", self.format)
        form.addRow("Size", self.preset)
        form.addRow("Width, height", row(*self.sides, self.unit))
        form.addRow("Resolution (dpi)", self.dpi)
        form.addRow("Type size (points)", self.points)
        self.numbers = check_box(NUMBERS_TOO[0], partial(self._set, "numbers"), NUMBERS_TOO[1])
        form.addRow("", self.numbers)
        return form

    def _choose_preset(self, preset: str) -> None:
        if self._figure is not None:
            on_slide = 16.0 if len(self._figure.panels) == 1 else 10.0
            points = on_slide if preset == "slide" else FigureEdits.points
            self._edit(size=styling.preset_sizes(self._figure)[preset], points=points)

    def _set_side(self, index: int, value: float | None) -> None:
        if self._figure is not None:
            size = list(styling.size_of(self._figure, self.options))
            size[index] = (value or 0) * (MM_PER_INCH if self.options.inches else 1)
            self._edit(size=None if value is None else tuple(size))

    def _axes(self) -> QFormLayout:
        self.texts = {name: QLineEdit() for name in ("title", "x_label", "y_label")}
        for name, field in self.texts.items():
            field.editingFinished.connect(
                lambda n=name, f=field: self._edit(**{n: f.text() or None})
            )
        self.limits = {
            which: [NumberField(partial(self._set_limit, which, end)) for end in (0, 1)]
            for which in "xy"
        }
        self.logs = {which: check_box("Log scale", partial(self._set_log, which)) for which in "xy"}
        form = QFormLayout()
        form.addRow("Title", self.texts["title"])
        for which, name in (("x", "Horizontal"), ("y", "Vertical")):
            form.addRow(f"{name} label", self.texts[f"{which}_label"])
            for field, end in zip(self.limits[which], ("from", "to"), strict=True):
                field.setAccessibleName(f"{name} axis {end}")
            form.addRow("From, to", row(*self.limits[which]))
            form.addRow("", self.logs[which])
        form.addRow("", button("Reset these", self._reset_axes))
        self._axes_form = form
        return form

    def _reset_axes(self) -> None:
        kept = self.edits.page_only()
        self.document.edit(
            "change of the figure", edit_figure(self.document.study, self.slot, kept)
        )

    def _set_limit(self, which: str, end: int, value: float | None) -> None:
        limits = list(getattr(self.edits, f"{which}_limits"))
        limits[end] = value
        self._edit(**{f"{which}_limits": tuple(limits)})

    def _set_log(self, which: str, on: bool) -> None:
        self._edit(**{f"log_{which}": on})

    def _style(self) -> QFormLayout:
        self.fonts = ComboBox({}, partial(self._set, "font"))
        self.colours = ComboBox(
            {"colour": "Colour-blind safe", "grey": "Greyscale"}, partial(self._set, "colours")
        )
        self.curve = button("Curve colour…", self._choose_colour)
        self.switches = {n: check_box(text, partial(self._set, n)) for n, text in _SWITCHES.items()}
        self.switches["note_rows"].setToolTip("To choose rows, right-click them in the row list.")
        form = QFormLayout()
        form.addRow("Font", self.fonts)
        form.addRow("Colours", self.colours)
        form.addRow("", self.curve)
        for switch in self.switches.values():
            form.addRow(switch)
        return form

    def _choose_colour(self) -> None:
        colour = QColorDialog.getColor(
            QColor(styling.palette_of(self.options).colour("data")), self
        )
        if colour.isValid():
            self._set("curve_colour", colour.name())

    def follow(self, figure: Figure | None) -> None:
        """Sets every control from the study and from the figure as it is before any edit."""
        options, edits = self.options, self.edits
        self._figure = figure = figure or self._figure
        self.format.set(options.format)
        self.unit.set(options.inches)
        self.dpi.set(options.dpi)
        self.numbers.setChecked(options.numbers)
        self.points.set(edits.points)
        self.fonts.set(options.font)
        self.colours.set(options.colours)
        self.curve.setEnabled(options.colours == "colour")
        for name, switch in self.switches.items():
            switch.setChecked(getattr(options, name))
        for name, field in self.texts.items():
            if not field.hasFocus():
                field.setText(getattr(edits, name) or "")
        if figure is None:
            return
        size = styling.size_of(figure, options)
        self.preset.set(
            next((k for k, s in styling.preset_sizes(figure).items() if s == size), None)
        )
        for side, field in zip(size, self.sides, strict=True):
            field.set(side / (MM_PER_INCH if options.inches else 1), 4)
        chart, editable = figure.panels[0], styling.has_one_pair_of_axes(figure)
        for line in range(1, 7):
            self._axes_form.setRowVisible(line, editable)
        for which in "xy":
            axis, log = getattr(chart, which), getattr(edits, f"log_{which}")
            self.texts[f"{which}_label"].setPlaceholderText(axis.label)
            self.logs[which].setChecked(axis.log if log is None else log)
            self.logs[which].setEnabled(styling.can_be_log(chart, which))
            own = styling.limits_of(chart, which)
            for end, field in enumerate(self.limits[which]):
                field.set(getattr(edits, f"{which}_limits")[end], 10)
                field.setPlaceholderText(number(own[end], 3, own[1] - own[0]).replace(",", ""))
