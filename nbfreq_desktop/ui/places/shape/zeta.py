"""How the link range ζ is chosen, and the means to set it by hand."""

from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QLineEdit,
    QWidget,
)

from nbfreq_desktop.charts.terms import TERMS
from nbfreq_desktop.charts.wording import number, significant
from nbfreq_desktop.engine import Settings
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data.zeta_lists import read_zetas, typed_zetas
from nbfreq_desktop.tables.model.notation import PLAIN
from nbfreq_desktop.topics.shape.estimates import ratio_text
from nbfreq_desktop.topics.shape.summary import how_zeta_was_chosen, network_statistics
from nbfreq_desktop.topics.shape.sweeps import zeta_limit
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.shape.summary import term_labels
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets import dialogs
from nbfreq_desktop.ui.widgets.answer import Banner, ValueList
from nbfreq_desktop.ui.widgets.controls import (
    ComboBox,
    button,
    column,
    row,
    slider,
    styled,
    tool_button,
)
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.numbers import NumberField
from nbfreq_desktop.ui.widgets.text import SMALL, heading, plain_label, scale_font, tooltip

_PRESETS = {
    "automatic": "Automatically",
    "paper": "As in the paper",
    "script": "As in the authors' script",
}
_PRESET_TIP = (
    "Automatically: steps of the data's spread, right for any origin and unit.\n"
    "As in the paper: 100 steps of 1% of the median.\n"
    "As in the authors' script: 10 steps of 5% or 10% of the median."
)
_FIELDS = {
    "step_percent": (
        "Step (%)",
        "A percentage of the median; under “Automatically”, of the spread.",
    ),
    "steps": ("Number of steps", "How many values of ζ are tried."),
    "window": ("Steps in a plateau", "For how many steps the largest cluster must stop growing."),
    "min_pg": ("Least share pg", f"A plateau counts only from here up. {TERMS['pg'].tip}"),
}
_NOTCHES = 200
_STATISTICS = ("pg", "diameter", "avg_path_length", "homogeneity")


class ZetaPanel(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        styled(self, "card")
        self.document = document
        self.slider = slider(TERMS["zeta"].name)
        self.slider.setRange(1, _NOTCHES)
        self.slider.setToolTip(tooltip(TERMS["zeta"].tip))
        self._gesture: object = None
        self.slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        self.slider.actionTriggered.connect(self._slide)
        self.typed = NumberField(document.set_zeta, TERMS["zeta"].tip)
        self.typed.setAccessibleName(TERMS["zeta"].name)
        self.back = tool_button(
            "", "Back to the automatic ζ", lambda: document.set_zeta(None), icon="reset"
        )
        self.settings = tool_button("More…", "How ζ is chosen.", self.show_settings)
        title = heading(TERMS["zeta"].name)
        title.setToolTip(tooltip(TERMS["zeta"].tip))
        self.ratio = plain_label(wrap=False, muted=True)
        self.ratio.setToolTip(tooltip("On the ratio scale, ζ is a distance between logarithms."))
        self.value_list = ValueList(term_labels(_STATISTICS), stacked=True)
        self.typed.setFixedWidth(5 * self.fontMetrics().height())
        layout = column(
            row(title, None, self.typed, self.back),
            row(self.slider, self.ratio, self.settings),
            self.value_list,
        )
        self._why = plain_label(muted=True)
        scale_font(self._why, SMALL)
        self._room = QWidget()
        self._why.setParent(self._room)
        layout.addWidget(self._room, 1)
        layout.setContentsMargins(12, 6, 8, 4)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.setFixedWidth(15 * self.fontMetrics().height())
        self._runner = TaskRunner(self)
        self._measured: object = None
        document.edited.connect(self._follow)
        document.analysed.connect(self._follow)

    def _slide(self) -> None:
        if (analysis := self.document.analysis) is not None:
            zeta = zeta_limit(analysis) * self.slider.sliderPosition() / _NOTCHES
            gesture = self._gesture if self.slider.isSliderDown() else None
            self.document.set_zeta(significant(zeta, 3), gesture)

    def _follow(self) -> None:
        document, settings = self.document, self.document.setup.settings
        analysis = document.analysis if document.same_series else None
        self.back.setEnabled(settings.zeta is not None)
        for control in (self.slider, self.typed):
            control.setEnabled(analysis is not None)
        zeta = settings.zeta or (analysis.selected.zeta if analysis else None)
        by_ratio = analysis is not None and analysis.result.log10
        self.ratio.setText(ratio_text(zeta) if zeta and by_ratio else "")
        self.ratio.setVisible(by_ratio)
        notation = analysis.series.column.notation if analysis and not by_ratio else PLAIN
        self.typed.set(zeta, 12 if settings.zeta else 4, notation)
        if analysis and zeta and not self.slider.isSliderDown():
            self.slider.setValue(round(min(zeta / zeta_limit(analysis), 1) * _NOTCHES))

        # No statistic stays on show for a ζ or a column that it does not belong to.
        current = analysis if analysis and analysis.setup.settings == settings else None
        if current is None:
            self._runner.discard()
            self.value_list.fill({})
            self._why.hide()
        elif current is not self._measured:
            self._runner.run(
                "",
                lambda _: network_statistics(current),
                self.value_list.fill,
                lambda _: None,
                document.large,
            )
            self._explain(how_zeta_was_chosen(current))
        self._measured = current

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_reason_if_it_fits()

    def _show_reason_if_it_fits(self) -> None:
        """It shows where there is room for all of it, and is a tooltip in any case."""
        width = self._room.width()
        self._why.setGeometry(0, 4, width, self._why.heightForWidth(width))
        self._why.setVisible(self._room.rect().contains(self._why.geometry()))

    def _explain(self, why: str) -> None:
        self._why.setText(why)
        self._show_reason_if_it_fits()
        for control in (self.slider, self.typed):
            control.setToolTip(tooltip(f"{TERMS['zeta'].tip}\n{why}"))

    def show_settings(self) -> None:
        SweepDialog(self.document, self).open()


class SweepDialog(Dialog):
    """Its changes apply at once, so that the user sees what they do."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent, "How ζ is chosen")
        self.document = document
        form = QFormLayout()
        self.preset = ComboBox(_PRESETS, self._choose_preset, _PRESET_TIP)
        form.addRow("Choose it", self.preset)
        self.fields: dict[str, NumberField] = {}
        for name, (text, tip) in _FIELDS.items():
            self.fields[name] = NumberField(lambda value, name=name: self._set(name, value), tip)  # type: ignore[misc]
            form.addRow(text, self.fields[name])
        self.listed = QLineEdit(placeholderText="such as 0.1 0.2 0.5")
        self.listed.setAccessibleName("List of ζ")
        self.listed.editingFinished.connect(self._take_typed)
        self.load = button("Load…", self._load, "Read the list from a text file or spreadsheet.")
        form.addRow("Or a list of ζ", row(self.listed, self.load))
        self.why, self.problem = plain_label(muted=True), Banner()
        buttons = QDialogButtonBox()
        buttons.addButton(button("Close", self.accept), QDialogButtonBox.ButtonRole.AcceptRole)
        hint = plain_label(
            "The sweep tries one ζ after another and selects the first at which the largest "
            "cluster has stopped growing. An empty field takes the preset's own value."
        )
        self.setLayout(column(hint, form, self.why, self.problem, buttons, margin=12))
        self.setMinimumWidth(440)
        self._loading = TaskRunner(self)
        document.analysed.connect(self._follow)
        self._follow()

    def _choose_preset(self, preset: str) -> None:
        self.document.edit("choice of preset", edits.choose_preset(self.document.study, preset))

    def _set(self, name: str, value: Any) -> None:
        self.document.change_part("change of the sweep", Settings, zeta=None, **{name: value})

    def _take_typed(self) -> None:
        if self.listed.isModified():
            try:
                self._set("zetas", typed_zetas(self.listed.text()))
                self.listed.setModified(False)
            except ValueError as error:
                self.problem.say(str(error))

    def _load(self) -> None:
        path: Path | None = dialogs.ask_open_path(
            self, "Load a list of ζ", "Lists (*.txt *.csv *.xlsx)"
        )
        if path is not None:
            self._loading.run(
                "Reading",
                lambda progress: read_zetas(path, progress),
                lambda zetas: self._set("zetas", zetas),
                self.problem.say,
            )

    def _follow(self) -> None:
        settings, analysis = self.document.setup.settings, self.document.analysis
        self.preset.set(settings.preset)
        for name, field in self.fields.items():
            field.set(getattr(settings, name))
            own = getattr(analysis.selected.choice, name) if analysis else None
            field.setPlaceholderText("" if own is None else number(own))
            field.setEnabled(settings.zetas is None or name not in ("step_percent", "steps"))
        if not self.listed.isModified():
            self.listed.setMaxLength(1_000_000)
            self.listed.setText(
                " ".join(np.format_float_positional(z, trim="-") for z in settings.zetas or ())
            )
        self.problem.say(self.document.problem)
        self.why.setText(how_zeta_was_chosen(analysis) if analysis else "")
