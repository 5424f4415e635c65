"""The controls that belong to one view of the Map."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from nbfreq_desktop.engine import Groups
from nbfreq_desktop.study.setup.map_choices import DEFAULT_TOKENS, MapChoices
from nbfreq_desktop.topics.map.plots import scatter
from nbfreq_desktop.topics.map.plots.axes import COMPONENT_TIP, TSNE_CAVEAT, Plane
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.sections.prediction import MODELS
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.widgets.controls import (
    ComboBox,
    boxed,
    button,
    check_box,
    labelled,
    row,
    set_quietly,
    slider,
)
from nbfreq_desktop.ui.widgets.text import plain_label, tooltip

_LAYOUTS = {"pca": "Straight axes", "tsne": "t-SNE"}
# The slider goes up to this many groups, or twice as many as were found if that is more.
_MIN_SLIDER_RANGE = 10
_MIN_COMBO_CHARACTERS = 10


def edit_choices(document: Document, name: str, gesture: object = None, **changes: Any) -> None:
    """Change some of the Map's choices, as one step of undo that is called `name`.

    Choices that were only a guess become the study's own. Edits with the same `gesture`, such as
    one drag of a slider, are undone together.
    """
    if (choices := inputs.known_choices(document.session)) is not None:
        new = replace(choices, **changes)
        if new.channels != choices.channels or (
            new.kind == "long" and new.columns != choices.columns
        ):
            # A picked token fits only the channels that it was cut from.
            new = replace(new, picked=(), learned=new.learned or DEFAULT_TOKENS)
        if new.columns != choices.columns:
            new = replace(new, groups=None)
        document.edit(name, document.study.changed(features=new), gesture)


def with_label(name: str, control: QWidget) -> QWidget:
    """A control and its label as one widget, so that a flow layout keeps them together."""
    if isinstance(control, QComboBox):
        control.setMinimumContentsLength(_MIN_COMBO_CHARACTERS)
    return boxed(labelled(name, control, beside=True))


class LookControls(QWidget):
    """The colours, layout and axes of the scatter plot."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        tip = f"A column, or a component. {COMPONENT_TIP}"
        self.across = ComboBox({}, lambda source: self._change(across=source), tip)
        self.up = ComboBox({}, lambda source: self._change(up=source), tip)
        self.colour = ComboBox(
            {},
            lambda name: self._change(colour=name, by_groups=name is None),
            "The groups that were found, or any column.",
        )
        self.method = ComboBox(
            _LAYOUTS,
            lambda layout: self._change(layout=layout),
            f"Straight axes are principal components (PCA) or columns. {TSNE_CAVEAT}.",
        )
        self.arrows = check_box(
            "Arrows", lambda on: self._change(arrows=on), "The way in which each feature grows."
        )
        self._axes = with_label("Across", self.across), with_label("Up", self.up)
        #: Those of the controls that belong under More.
        self.folded = boxed(row(with_label("Layout", self.method), *self._axes, self.arrows))
        self.setLayout(row(with_label("Colour", self.colour)))

    def _change(self, **changes: Any) -> None:
        if (choices := inputs.known_choices(self.document.session)) is not None:
            edit_choices(self.document, "change of the map", look=replace(choices.look, **changes))

    def follow(self, choices: MapChoices) -> None:
        names = (column.name for column in self.document.study.table.columns)
        self.colour.offer({None: "Groups found"} | {name: name for name in names})
        self.colour.set(scatter.coloured_by(self.document.session))
        self.method.set(choices.look.layout)
        self.arrows.setChecked(choices.look.arrows)

    def follow_plane(self, plane: Plane) -> None:
        axes = {k: k if isinstance(k, str) else f"Component {k}" for k in plane.available_sources}
        for box, choice, source in zip(
            self._axes, (self.across, self.up), plane.axis_sources or (None, None), strict=True
        ):
            box.setVisible(source is not None)
            choice.offer(axes)
            choice.set(source)
        self.arrows.setVisible(all(isinstance(k, int) for k in plane.axis_sources or [None]))


class GroupControls(QWidget):
    """The slider for fewer or more groups."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self._best_count = document, 1
        self._drag_gesture: object = None
        self.slider = slider("Number of groups")
        self.slider.setToolTip(tooltip("Join groups, or part them further."))
        self.slider.setPageStep(1)
        self.slider.setFixedWidth(12 * self.fontMetrics().height())
        self.slider.sliderPressed.connect(lambda: setattr(self, "_drag_gesture", object()))
        self.slider.valueChanged.connect(self._choose)
        self.automatic = button(
            "Best", lambda: self._choose(self._best_count), "As many as best sum the rows up."
        )
        coarser, finer = (plain_label(text, wrap=False) for text in ("Coarser", "Finer"))
        self.setLayout(row(coarser, self.slider, finer, self.automatic, None))

    def _choose(self, count: int) -> None:
        gesture = self._drag_gesture if self.slider.isSliderDown() else None
        wanted = None if count == self._best_count else count
        edit_choices(self.document, "number of groups", gesture, groups=wanted, sums_up=True)

    def follow_groups(self, groups: Groups, best: Groups) -> None:
        self._best_count = best.wanted
        sums_up = inputs.choices(self.document.session).sums_up
        self.automatic.setEnabled(groups.wanted != best.wanted or not sums_up)
        if not self.slider.isSliderDown():
            finest = max(_MIN_SLIDER_RANGE, 2 * groups.found, groups.wanted)
            self.slider.blockSignals(True)
            self.slider.setRange(1, min(finest, best.most_parts if best.is_cut else best.most))
            self.slider.blockSignals(False)
            set_quietly(self.slider, groups.wanted)


class WordControls(QWidget):
    """The box in which a word is looked up."""

    def __init__(self, look_up: Callable[[str], object]) -> None:
        super().__init__()
        self.word = QLineEdit(placeholderText="Type a word or phrase, or click one below")
        self.word.setMinimumWidth(20 * self.fontMetrics().height())
        self.word.textEdited.connect(look_up)
        self.setLayout(row(with_label("In context", self.word), None))


class PredictControls(QWidget):
    """The choice of classifier, and the buttons that use its predictions."""

    def __init__(
        self,
        document: Document,
        on_add_predictions: Callable[[], object],
        on_predict_file: Callable[[], object],
    ) -> None:
        super().__init__()
        change = partial(edit_choices, document, "change of the classifier")
        self.model = ComboBox(
            MODELS, lambda model: change(model=model), "Both part the classes by a weighted sum."
        )
        self.balanced = check_box(
            "Weigh classes equally",
            lambda on: change(balanced=on),
            "Finds more of a rare class, at the price of more false alarms.",
        )
        self.add_predictions = button(
            "Add predictions",
            on_add_predictions,
            "Add each row's predicted class and its probability to the table.",
        )
        self.predict_file = button(
            "Predict another file…", on_predict_file, "It needs the same columns."
        )
        #: Those of the controls that belong under More.
        self.folded = boxed(row(with_label("Model", self.model), self.balanced))
        self.setLayout(row(self.add_predictions, self.predict_file))

    def follow(self, choices: MapChoices) -> None:
        self.model.set(choices.model)
        self.balanced.setChecked(choices.balanced)
