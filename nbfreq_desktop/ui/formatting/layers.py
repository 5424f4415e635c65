"""The list of a figure's layers and groups, each with its colour."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLabel, QWidget

from nbfreq_desktop.charts.palette import Ink, Palette
from nbfreq_desktop.charts.parts import Part
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.study.setup.figure_options import LayerEdit
from nbfreq_desktop.ui.formatting.controls import Swatch
from nbfreq_desktop.ui.widgets.controls import boxed, check_box, column, row
from nbfreq_desktop.ui.widgets.text import button_text, plain_label, tooltip

#: More entries than this would be a list to search, and no longer one to pick from.
_MOST_LISTED = 30
_NAME_LETTERS = 24


class _ColouredList(QWidget):
    """Rows of a name and a swatch, by key. They are remade only when the keys change."""

    def __init__(self) -> None:
        super().__init__()
        self.names: dict[str, QCheckBox | QLabel] = {}
        self.swatches: dict[str, Swatch] = {}
        self._rows = column()
        self._rows.setSpacing(0)
        self.setLayout(self._rows)

    def make_name(self, key: str) -> QCheckBox | QLabel:
        raise NotImplementedError

    def recolour(self, key: str, colour: str | None) -> None:
        raise NotImplementedError

    def offer(self, names: Mapping[str, str]) -> None:
        if list(names) != list(self.names):
            while (old := self._rows.takeAt(0)) and (widget := old.widget()):
                widget.hide()
                widget.deleteLater()
            self.names = {key: self.make_name(key) for key in names}
            self.swatches = {key: Swatch(partial(self.recolour, key)) for key in names}
            for key in names:
                line = boxed(row(self.names[key], None, self.swatches[key]))
                self._rows.addWidget(line)
                line.show()
        for key, name in names.items():
            label, text = self.names[key], shorten(name, _NAME_LETTERS)
            label.setText(button_text(text) if isinstance(label, QCheckBox) else text)
            label.setToolTip(tooltip(name if text != name else ""))
            self.swatches[key].setAccessibleName(f"Colour of {text}")


class LayersControl(_ColouredList):
    """A tick and a colour for each part of a figure. `changed` gets all of their edits."""

    def __init__(self, changed: Callable[[tuple[LayerEdit, ...]], object]) -> None:
        super().__init__()
        self._changed, self._edits = changed, dict[str, LayerEdit]()

    def make_name(self, key: str) -> QCheckBox:
        return check_box("", lambda on: self._keep(replace(self._edit_of(key), shown=on)))

    def recolour(self, key: str, colour: str | None) -> None:
        self._keep(replace(self._edit_of(key), colour=colour))

    def _edit_of(self, key: str) -> LayerEdit:
        return self._edits.get(key, LayerEdit(key))

    def _keep(self, edit: LayerEdit) -> None:
        edits = {**self._edits, edit.part: edit}.values()
        self._changed(tuple(each for each in edits if each != LayerEdit(each.part)))

    def set(self, edits: Sequence[LayerEdit]) -> None:
        self._edits = {each.part: each for each in edits}

    def show_parts(self, parts: Sequence[Part], palette: Palette) -> None:
        parts = parts[:_MOST_LISTED]
        self.offer({part.key: part.name for part in parts})
        for part in parts:
            edit, tick = self._edit_of(part.key), self.names[part.key]
            assert isinstance(tick, QCheckBox)
            tick.setChecked(edit.shown)
            self.swatches[part.key].setVisible(part.ink is not None)
            if part.ink is not None:
                self.swatches[part.key].set(edit.colour or palette.colour(part.ink))


class GroupColours(_ColouredList):
    """A colour for each group. `changed` gets a name, and its colour or None for the usual."""

    def __init__(self, changed: Callable[[str, str | None], object]) -> None:
        super().__init__()
        self._changed = changed

    def make_name(self, key: str) -> QLabel:
        return plain_label(wrap=False)

    def recolour(self, key: str, colour: str | None) -> None:
        self._changed(key, colour)

    def show_groups(self, groups: Mapping[str, Ink], palette: Palette) -> None:
        self.offer({name: name for name in list(groups)[:_MOST_LISTED]})
        for name, swatch in self.swatches.items():
            swatch.set(palette.colour(groups[name]))
