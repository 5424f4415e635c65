"""The window in which a figure of the report is laid out, annotated and saved."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from PySide6.QtGui import QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QFormLayout, QWidget

from nbfreq_desktop.charts.styling import Drawing
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study import pinning
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.pins import Item
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.report.formatting import FormatTarget
from nbfreq_desktop.topics.report.items import BuiltItem, ItemBuilder
from nbfreq_desktop.topics.report.titles import panel_titles
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.files.exporting.picture import Picture, preview_of
from nbfreq_desktop.ui.formatting.pane import FormatPane
from nbfreq_desktop.ui.places.report.annotations import AnnotationForm
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import (
    ComboBox,
    boxed,
    button,
    check_box,
    column,
    row,
    scrolling,
)
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.placeholder import ContentOrPlaceholder
from nbfreq_desktop.ui.widgets.text import plain_label


def _plots_of(item: Item[Setup]) -> list[object]:
    """What tells an item from its neighbours, and stays the same while it is formatted."""
    return [(pin.key, pin.setup.column, pin.setup.filters) for pin in item.pins]


class Composer(Dialog):
    """Edits the figure at `index` among the report's items. Each change can be undone."""

    def __init__(self, document: Document, index: int, parent: QWidget) -> None:
        super().__init__(parent, "Edit figure")
        self.document, self._index = document, index
        self._plots = _plots_of(self.item)
        self.drawing: Drawing | None = None
        self._built: BuiltItem | None = None
        self.annotations = AnnotationForm(lambda new: self._change_layout(annotations=new))
        self.form = FormatPane(document)
        self.form.addTab(scrolling(column(self.annotations)), "Notes")
        side = boxed(column(self._panel_controls(), self.form))
        side.setFixedWidth(self.form.width())
        self.picture, self.measures = Picture(), plain_label(wrap=False)
        self.preview = ContentOrPlaceholder(self.picture)
        self.preview.notify("Drawing the figure…")
        self.split = button("Split", self._split, "Make each plot a figure of its own again.")
        self.split.setVisible(len(self._plots) > 1)
        self.save = button("Save figure…", self._save)
        body = row(side)
        body.addWidget(self.preview, 1)
        done = button("Done", self.accept, primary=True)
        buttons = row(self.split, self.measures, None, self.save, done)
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

    def _panel_controls(self) -> QFormLayout:
        """The controls that only a figure of several panels has."""
        self.panel = ComboBox({}, lambda _: self._follow_pane(), "The panel that you format.")
        counts = {None: "Automatic"} | {n: str(n) for n in range(1, 7)}
        self.across = ComboBox(counts, lambda n: self._change_layout(across=n))
        self.shared = check_box(
            "Share the axes",
            lambda on: self._change_layout(share_axes=on),
            "Panels that show the same quantity get the same range.",
        )
        form = self._layout_form = QFormLayout()
        form.addRow("Panels across", self.across)
        form.addRow("", self.shared)
        form.addRow("Format", self.panel)
        for control in (self.shared, self.panel):
            form.setRowVisible(control, len(self._plots) > 1)
        return form

    def _set_item(self, item: Item[Setup]) -> None:
        study = pinning.set_item(self.document.study, self._index, item)
        self.document.edit("change of the figure", study)

    def _change_layout(self, **changes: Any) -> None:
        self._set_item(replace(self.item, layout=replace(self.item.layout, **changes)))

    def _split(self) -> None:
        self.document.edit("splitting of a figure", pinning.split(self.document.study, self._index))

    def _follow(self) -> None:
        """Set the controls from the study, and redraw the preview."""
        session = self.document.session
        items = session.setup.report.items[self._index : self._index + 1]
        if not items or _plots_of(items[0]) != self._plots:
            self.reject()  # the figure is gone: its addition was undone, or it was split
            return
        item, layout = items[0], items[0].layout
        self.across.set(layout.across)
        self.shared.setChecked(layout.share_axes)
        self._follow_pane()

        def draw(progress: Progress) -> tuple[BuiltItem, QImage, str]:
            built = ItemBuilder(session).build(item, part(progress, 0, 0.5))
            drawing = built.content
            assert isinstance(drawing, Drawing)
            return built, *preview_of(drawing.figure, drawing.options, progress)

        self.save.setEnabled(False)
        self.measures.setText("Drawing…")
        self._runner.run("Drawing", draw, self._show, self._fail)

    def _follow_pane(self) -> None:
        """Point the Format pane at the chosen panel."""
        item, built, chosen = self.item, self._built, self.panel.value or 0
        letters = built.letters if built else list(ascii_uppercase[: len(item.pins)])
        titles = panel_titles(self.document.study, item)
        self.panel.offer({i: shorten(f"{letters[i]}: {each}") for i, each in enumerate(titles)})
        self.panel.set(chosen)
        self.annotations.follow(item.layout.annotations, letters)
        recipe = catalogue.RECIPES.get(item.pins[chosen].key)
        self.form.setEnabled(recipe is not None)
        if recipe is not None:
            target = FormatTarget(recipe, (self._index, chosen))
            self.form.follow(target, built.plots[chosen] if built else None, self.drawing)

    def _show(self, outcome: tuple[BuiltItem, QImage, str]) -> None:
        self._built, image, measures = outcome
        assert isinstance(self._built.content, Drawing)
        self.drawing = self._built.content
        self._follow_pane()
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
