"""The window in which a figure of the report is laid out, annotated and saved."""

from dataclasses import replace
from functools import partial
from string import ascii_uppercase
from typing import Any

from PySide6.QtGui import QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QFormLayout, QLineEdit, QTabWidget, QWidget

from nbfreq_desktop.charts.styling import Drawing
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study import pinning
from nbfreq_desktop.study.setup.figure_options import OPTIONS, FigureOptions
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.pins import Item
from nbfreq_desktop.topics.report.composing import WIDTHS
from nbfreq_desktop.topics.report.items import ItemBuilder
from nbfreq_desktop.topics.report.titles import panel_titles
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.files.exporting.option_controls import control_for
from nbfreq_desktop.ui.files.exporting.picture import Picture, preview_of
from nbfreq_desktop.ui.places.report.annotations import AnnotationForm
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import ComboBox, button, check_box, column, row, scrolling
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.numbers import NumberField
from nbfreq_desktop.ui.widgets.placeholder import ContentOrPlaceholder
from nbfreq_desktop.ui.widgets.text import plain_label

_AUTOMATIC = "Automatic"


class Composer(Dialog):
    """Edits the figure at `index` among the report's items. Each change can be undone."""

    def __init__(self, document: Document, index: int, parent: QWidget) -> None:
        super().__init__(parent, "Edit figure")
        self.document, self._index = document, index
        self._plots = [(pin.key, pin.setup) for pin in self.item.pins]
        self.drawing: Drawing | None = None
        self.annotations = AnnotationForm(lambda new: self._change_layout(annotations=new))
        self.tabs = tabs = QTabWidget()
        tabs.tabBar().setAccessibleName("Settings of the figure")
        tabs.addTab(scrolling(self._form()), "Layout")
        tabs.addTab(self.annotations, "Lines and notes")
        tabs.setFixedWidth(21 * self.fontMetrics().height())
        self.picture, self.measures = Picture(), plain_label(wrap=False)
        self.preview = ContentOrPlaceholder(self.picture)
        self.preview.notify("Drawing the figure…")
        self.split = button("Split", self._split, "Make each plot a figure of its own again.")
        self.split.setVisible(len(self._plots) > 1)
        self.numbers = self._option_control("numbers")
        self.save = button("Save figure…", self._save)
        body = row(tabs)
        body.addWidget(self.preview, 1)
        done = button("Done", self.accept, primary=True)
        buttons = row(self.split, self.measures, None, self.numbers, self.save, done)
        self.setLayout(column(body, buttons, margin=10))
        self.resize(1100, 620)
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(document.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self).activated.connect(document.redo)
        self._runner = TaskRunner(self)
        document.edited.connect(self._follow)
        self._follow()

    @property
    def item(self) -> Item[Setup]:
        return self.document.setup.report.items[self._index]

    def _form(self) -> QFormLayout:
        widths = {mm: f"{name} ({mm:g} mm)" for mm, name in WIDTHS.items()}
        self.widths = ComboBox(
            {None: _AUTOMATIC} | widths, lambda mm: self._change_layout(width=mm)
        )
        self.height_field = NumberField(lambda mm: self._change_layout(height=mm))
        self.height_field.setPlaceholderText(_AUTOMATIC)
        counts = {n: str(n) for n in range(1, 7)}
        self.across = ComboBox({None: _AUTOMATIC} | counts, lambda n: self._change_layout(across=n))
        self.shared = check_box(
            "Share the axes",
            lambda on: self._change_layout(share_axes=on),
            "Panels that show the same quantity get the same range.",
        )
        self.format = self._option_control("format")
        self.dpi = self._option_control("dpi")
        self.titles = [QLineEdit() for _ in self._plots]
        form = self._layout_form = QFormLayout()
        form.addRow("Width", self.widths)
        form.addRow("Height (mm)", self.height_field)
        form.addRow("Panels across", self.across)
        form.addRow("", self.shared)
        for index, field in enumerate(self.titles):
            field.editingFinished.connect(partial(self._retitle, index))
            form.addRow(f"Title of plot {index + 1}", field)
        form.addRow("Save as", self.format)
        form.addRow(OPTIONS["dpi"].label, self.dpi)
        for control in (self.shared, *self.titles):
            form.setRowVisible(control, len(self._plots) > 1)
        return form

    def _set_item(self, item: Item[Setup]) -> None:
        study = pinning.set_item(self.document.study, self._index, item)
        self.document.edit("change of the figure", study)

    def _change_layout(self, **changes: Any) -> None:
        self._set_item(replace(self.item, layout=replace(self.item.layout, **changes)))

    def _option_control(self, name: str) -> Any:
        """The control for one of the options that all figures share."""

        def change(value: Any) -> None:
            study = self.document.study.changed_part(FigureOptions, **{name: value})
            self.document.edit("change of figure style", study)

        return control_for(OPTIONS[name], change)

    def _retitle(self, index: int) -> None:
        if self.isVisible():
            pins = list(self.item.pins)
            pins[index] = replace(pins[index], title=self.titles[index].text().strip() or None)
            self._set_item(replace(self.item, pins=tuple(pins)))

    def _split(self) -> None:
        self.document.edit("splitting of a figure", pinning.split(self.document.study, self._index))

    def _follow(self) -> None:
        """Set the controls from the study, and redraw the preview."""
        session = self.document.session
        items = session.setup.report.items[self._index : self._index + 1]
        if [(pin.key, pin.setup) for item in items for pin in item.pins] != self._plots:
            self.reject()  # the figure is gone: its addition was undone, or it was split
            return
        item, layout, style = items[0], items[0].layout, session.setup.figures
        self.widths.set(layout.width)
        self.height_field.set(layout.height)
        self.across.set(layout.across)
        self.shared.setChecked(layout.share_axes)
        self.format.set(style.format)
        self.dpi.set(style.dpi)
        self.numbers.set(style.numbers)
        for field, pin, usual in zip(
            self.titles, item.pins, panel_titles(session.study, item), strict=True
        ):
            field.setPlaceholderText(usual)
            field.setText(pin.title or "")
        self.annotations.follow(layout.annotations, ascii_uppercase[: len(item.pins)])

        def draw(progress: Progress) -> tuple[Drawing, list[str], QImage, str]:
            built = ItemBuilder(session).build(item, part(progress, 0, 0.5))
            drawing = built.content
            assert isinstance(drawing, Drawing)
            return drawing, built.letters, *preview_of(drawing.figure, drawing.options, progress)

        self.save.setEnabled(False)
        self.measures.setText("Drawing…")
        self._runner.run("Drawing", draw, self._show, self._fail)

    def _show(self, outcome: tuple[Drawing, list[str], QImage, str]) -> None:
        self.drawing, letters, image, measures = outcome
        self.annotations.follow(self.item.layout.annotations, letters)
        for field, letter in zip(self.titles, letters, strict=True):
            self._layout_form.labelForField(field).setText(f"Title of {letter}")  # type: ignore[attr-defined]
        self._layout_form.setRowVisible(self.across, len(self.drawing.figure.panels) > 1)
        self.measures.setText(measures)
        self.save.setEnabled(True)
        self.preview.reveal()
        self.picture.show_image(image)

    def _fail(self, problem: str) -> None:
        self.measures.clear()
        self.preview.notify(problem, "Undo the last change", self.document.undo)

    def _save(self) -> None:
        self.document.save_requested.emit(self.drawing, self)
