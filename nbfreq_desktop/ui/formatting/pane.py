"""The Format pane, laid out from the declarations in `figure_options.py`."""

from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout, QLineEdit, QTabWidget, QWidget

from nbfreq_desktop.charts import styling
from nbfreq_desktop.charts.model import Chart, Figure
from nbfreq_desktop.charts.names import in_plain_words
from nbfreq_desktop.charts.parts import parts_of
from nbfreq_desktop.study.setup.figure_options import (
    AXES_TAB,
    MM_PER_INCH,
    OPTIONS,
    PER_FIGURE_OPTIONS,
    PLOT_TAB,
    TABS,
    FigureEdits,
    FigureOptions,
    Option,
)
from nbfreq_desktop.topics.report.formatting import FormatTarget, with_group_colours
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.formatting.controls import control_for
from nbfreq_desktop.ui.formatting.layers import GroupColours, LayersControl
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import ComboBox, button, row, scrolling, styled
from nbfreq_desktop.ui.widgets.numbers import NumberField
from nbfreq_desktop.ui.widgets.text import heading, plain_label

#: The pane's width, as a multiple of the font's height.
WIDTH = 17
_PRESETS = {
    "single": "1 column, 85 mm",
    "wide": "1½ columns, 120 mm",
    "double": "2 columns, 174 mm",
    "slide": "Slide (16:9)",
}
_DIRECTIONS = {"x": "Horizontal", "y": "Vertical"}
_AXIS_OPTIONS = [name for name, option in OPTIONS.items() if option.axis]


def _installed_fonts(_: object) -> list[str]:
    from nbfreq_desktop.export.fonts import font_files

    return list(font_files())


class FormatPane(QTabWidget):
    """A control for each figure option. Each change is an edit of the study, and can be undone.

    Attributes
    ----------
    target
        The figure that it edits. None until `follow` is first called.
    controls
        The control of each option, by the name of its field.
    preset, sides
        The controls of the size: a list of usual sizes, and fields for width and height.
    group_colours
        The colours of the groups, which hold for every figure.
    """

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.target: FormatTarget | None = None
        self._figure: Figure | None = None
        self._page: styling.Drawing | None = None
        self.controls: dict[str, Any] = {
            name: LayersControl(partial(self._change, name))
            if option.control == "layers"
            else control_for(option, partial(self._change, name))
            for name, option in OPTIONS.items()
            if option.control != "size"
        }
        self.preset = ComboBox({}, self._choose_preset)
        self.preset.offer(_PRESETS)
        self.preset.setPlaceholderText("Your own size")
        self.sides = [NumberField(partial(self._set_side, index)) for index in (0, 1)]
        self.group_colours = GroupColours(self._recolour_group)
        self._headings = {key: heading() for key in ("x", "y")}
        self._headings["groups"] = heading("Colours of the groups")
        self._no_axes = plain_label("This figure has no one pair of axes to set.", muted=True)
        self._reset = button("Reset the axes", self._reset_axes)
        self._forms = {tab: QFormLayout(verticalSpacing=5) for tab in TABS}
        self._fill_forms()
        self.tabBar().setAccessibleName("Format of the figure")
        self.setUsesScrollButtons(False)
        self.setFixedWidth(WIDTH * self.fontMetrics().height())
        self._fonts = TaskRunner(self)

    def _fill_forms(self) -> None:
        previous: dict[str, object] = {}
        for name, option in OPTIONS.items():
            if option.tab is None:
                continue
            form, scope = self._forms[option.tab], (option.axis, name in PER_FIGURE_OPTIONS)
            if previous.get(option.tab) != scope:
                if option.axis:
                    form.addRow(self._headings[option.axis])
                elif name not in PER_FIGURE_OPTIONS:
                    form.addRow(heading("For all figures"))
            previous[option.tab] = scope
            self._add_row(form, name, option)
        self._forms[PLOT_TAB].addRow(self._headings["groups"])
        self._forms[PLOT_TAB].addRow(self.group_colours)
        self._forms[AXES_TAB].addRow(self._no_axes)
        self._forms[AXES_TAB].addRow("", self._reset)
        for tab, form in self._forms.items():
            form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
            form.setContentsMargins(2, 8, 4, 0)
            self.addTab(styled(scrolling(form), "clear"), tab)

    def _add_row(self, form: QFormLayout, name: str, option: Option) -> None:
        if option.control == "size":
            fields = [*self.sides, self.controls["inches"]]
            for field, text in zip(fields, ("Width", "Height", "Unit"), strict=True):
                field.setAccessibleName(text)
            form.addRow(option.label, self.preset)
            form.addRow(row(fields[0], plain_label("×", wrap=False), *fields[1:]))
        elif option.control == "layers":
            form.addRow(heading(option.label))
            form.addRow(self.controls[name])
        elif option.control == "switch" and option.axis is None:
            form.addRow(self.controls[name])
        else:
            form.addRow("" if option.control == "switch" else option.label, self.controls[name])

    def showEvent(self, event: QShowEvent) -> None:
        if self.controls["font"].count() <= 1:
            self._fonts.run("", _installed_fonts, self._offer_fonts, lambda _: None)

    def _offer_fonts(self, fonts: list[str]) -> None:
        self.controls["font"].offer({name: name for name in fonts})
        self.controls["font"].set(self.options.font)

    @property
    def options(self) -> FigureOptions:
        return self.document.setup.figures

    @property
    def edits(self) -> FigureEdits:
        return self.target.edits(self.document.study) if self.target else FigureEdits()

    def go_to(self, name: str) -> None:
        """Show an option's tab, and put the cursor in its control."""
        self.setCurrentIndex(TABS.index(OPTIONS[name].tab or PLOT_TAB))
        control: QWidget = self.controls[name]
        control.setFocus()
        if isinstance(field := control.focusProxy() or control, QLineEdit):
            field.selectAll()

    def _change(self, name: str, value: Any) -> None:
        if name in PER_FIGURE_OPTIONS:
            self._change_edits(**{name: value})
        else:
            self.document.change_part("change of figure style", FigureOptions, **{name: value})

    def _change_edits(self, **changes: Any) -> None:
        if self.target and any(getattr(self.edits, name) != new for name, new in changes.items()):
            study = self.target.changed(self.document.study, **changes)
            self.document.edit("change of the figure", study)

    def _reset_axes(self) -> None:
        self._change_edits(**{name: OPTIONS[name].default for name in _AXIS_OPTIONS})

    def _recolour_group(self, name: str, colour: str | None) -> None:
        def change(colours: dict[str, str]) -> dict[str, str]:
            others = {key: each for key, each in colours.items() if key != name}
            return {**others, name: colour} if colour else others

        self.document.edit("choice of colours", with_group_colours(self.document.study, change))

    def _choose_preset(self, preset: str) -> None:
        if self.target and self._page:
            figure = self._page.figure
            slide_points = 16.0 if len(figure.panels) == 1 else 10.0
            points = slide_points if preset == "slide" else FigureEdits.points
            size = styling.preset_sizes(figure)[preset]
            study = self.target.resized(self.document.study, size, refit=preset != "slide")
            self.document.edit("change of the figure", self.target.changed(study, points=points))

    def _set_side(self, index: int, value: float | None) -> None:
        if self.target and self._page:
            sides = list(self._page.size)
            sides[index] = (value or 0) * (MM_PER_INCH if self.options.inches else 1)
            size = None if value is None else (sides[0], sides[1])
            study = self.target.resized(self.document.study, size)
            self.document.edit("change of the figure", study)

    def follow(
        self, target: FormatTarget, figure: Figure | None, page: styling.Drawing | None = None
    ) -> None:
        """Set every control from the study.

        Parameters
        ----------
        target
            The figure to edit.
        figure
            That figure without the user's styling. None keeps the last one.
        page
            For a figure in the report, the whole that it is a panel of. None keeps the last one.
        """
        self.target, self._figure = target, figure or self._figure
        options, edits, figure = self.options, self.edits, self._figure
        if self.controls["font"].count() <= 1:
            self.controls["font"].offer({options.font: options.font})
        for name, control in self.controls.items():
            control.set(getattr(edits if name in PER_FIGURE_OPTIONS else options, name))
        palette = styling.palette_of(options)
        self.controls["curve_colour"].set(palette.colour("data"))
        self.controls["curve_colour"].setEnabled(options.colours == "colour")
        if figure is None:
            return
        chart = figure.panels[0]
        self._page = (page or self._page) if target.pinned else styling.Drawing(figure, options)
        self._show_size()
        self._show_automatic_axes(chart)
        self.controls["layers"].show_parts(parts_of(figure, options.note_values), palette)
        self.group_colours.show_groups(chart.groups, palette)
        self._show_rows(target, figure)

    def _show_rows(self, target: FormatTarget, figure: Figure) -> None:
        """Show only the options that this figure has."""
        chart, has_axes = figure.panels[0], styling.has_one_pair_of_axes(figure)
        for name, option in OPTIONS.items():
            if option.axis:
                has_numbers = getattr(chart, chart.drawn_axis(option.axis)).ticks is None
                shown = has_axes and (has_numbers or option.control == "text")
            elif not option.general:
                shown = name in target.recipe.options
            else:
                continue
            self._forms[option.tab or ""].setRowVisible(self.controls[name], shown)
        for widget in (self._headings["x"], self._headings["y"], self._reset):
            self._forms[AXES_TAB].setRowVisible(widget, has_axes)
        self._forms[AXES_TAB].setRowVisible(self._no_axes, not has_axes)
        self._forms[PLOT_TAB].setRowVisible(self._headings["groups"], bool(chart.groups))

    def _show_size(self) -> None:
        if self._page is None:
            return
        size, presets = self._page.size, styling.preset_sizes(self._page.figure)
        self.preset.set(next((name for name, each in presets.items() if each[0] == size[0]), None))
        for side, field in zip(size, self.sides, strict=True):
            field.set(side / (MM_PER_INCH if self.options.inches else 1), 4)

    def _show_automatic_axes(self, chart: Chart) -> None:
        """Show what the figure chooses by itself wherever the user has chosen nothing."""
        for edited in "xy":
            which = chart.drawn_axis(edited)
            axis, log_switch = getattr(chart, which), self.controls[f"log_{edited}"]
            self._headings[edited].setText(f"{_DIRECTIONS[which]} axis")
            self.controls[f"{edited}_label"].setPlaceholderText(in_plain_words(axis.label))
            self.controls[f"{edited}_limits"].show_automatic(
                styling.limits_of(chart, which), _DIRECTIONS[which]
            )
            if getattr(self.edits, f"log_{edited}") is None:
                log_switch.set(axis.log)
            log_switch.setEnabled(styling.can_be_log(chart, which))
            self.controls[f"{edited}_step"].setEnabled(not log_switch.isChecked())
            self.controls[f"{edited}_format"].setEnabled(not axis.notation.clock)
