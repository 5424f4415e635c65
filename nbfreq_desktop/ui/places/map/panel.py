"""The choices of the Map: what a row is, and how it becomes a vector."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from nbfreq_desktop.charts.wording import count
from nbfreq_desktop.study.data.map_guess import guess_choices, guess_choices_with_label
from nbfreq_desktop.study.setup.map_choices import (
    DEFAULT_TOKENS,
    MOST_LABEL_PARTS,
    MOST_SEED,
    MOST_TOKEN_SIZE,
    MOST_TOKENS,
    Kind,
    MapChoices,
)
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.sections.token_matches import RESONANCE_TIP
from nbfreq_desktop.topics.map.vectors.building import centring_for
from nbfreq_desktop.topics.map.vectors.items import NO_LABEL
from nbfreq_desktop.topics.map.vectors.labels import classes_of, is_measurement
from nbfreq_desktop.topics.map.vectors.languages import LANGUAGES
from nbfreq_desktop.topics.map.vectors.records import Records
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.map.controls import edit_choices, with_label
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import (
    ComboBox,
    button,
    check_box,
    column,
    set_quietly,
    spin_box,
)
from nbfreq_desktop.ui.widgets.flow import Flow
from nbfreq_desktop.ui.widgets.fold import Fold
from nbfreq_desktop.ui.widgets.problems import tell
from nbfreq_desktop.ui.widgets.ticklist import TickDialog

_KINDS = {
    "table": "Numbers and categories",
    "text": "A text",
    "series": "A whole time series",
    "long": "One step of a time series",
    "images": "An image",
}
_WEIGHTINGS = {
    "presence": "Presence (0 or 1)",
    "count": "Count",
    "tfidf": "Weighted count (tf-idf)",
}
_SERIES_METHODS = {
    "raw": "Readings end to end",
    "summary": "Spectrum",
    "tokens": "Resonance with tokens",
}
_PICTURE_METHODS = _SERIES_METHODS | {"raw": "Each pixel", "summary": "Overall colour"}
_STOP_WORDS = {"map": "Off the map only", "drop": "Left out", "keep": "Kept, as a plain bag"}
_SUMMARY_TIP = (
    "Colours and spectra suit photographs and sounds, in which nothing has a fixed place."
)


class ChoicesPanel(QWidget):
    """The controls for `MapChoices`: one line, and the rest folded under More.

    The views' own controls stand on that line (`in_line`) or under More (`folded`).
    """

    def __init__(
        self, document: Document, in_line: Iterable[QWidget], folded: Iterable[QWidget]
    ) -> None:
        super().__init__()
        self.document, self._runner = document, TaskRunner(self)
        #: The data of the items last shown, from which automatic choices get their values.
        self.item_data: Records | BagOfWords | Signals | None = None
        #: Each control that is only sometimes visible, with its condition.
        self._conditional: list[tuple[QWidget, Callable[[MapChoices], bool]]] = []
        self._spin_boxes: dict[str, QSpinBox] = {}
        #: The table whose columns the combo boxes list.
        self._listed_table: object = None
        first, layout = self._row_controls()
        rest = Flow(*layout, *self._vector_controls(), *folded, gap=16)
        self.more = Fold(
            "More", rest, "What a row is, how it becomes a vector, and other settings."
        )
        self.more.hide()
        self.more.toggle.toggled.connect(self.more.setVisible)
        self.setLayout(column(Flow(*first, *in_line, self.more.toggle, gap=16), self.more))

    def _visible_if(
        self, condition: Callable[[MapChoices], bool], name: str, control: QWidget
    ) -> QWidget:
        """The control with its label, if any, to be shown only while `condition` holds."""
        box = with_label(name, control) if name else control
        self._conditional.append((box, condition))
        return box

    def _spin_box_for(
        self, field: str, span: tuple[int, int], tip: str, none_text: str = ""
    ) -> QSpinBox:
        """A spin box for one field of the choices.

        With `none_text`, its lowest value shows that text and stands for None.
        """

        def changed(value: int) -> None:
            chosen = None if none_text and value == span[0] else value
            edit_choices(self.document, "change of the vectors", **{field: chosen})

        box = self._spin_boxes[field] = spin_box(span, changed, tip)
        box.setSpecialValueText(none_text)
        return box

    def _row_controls(self) -> tuple[list[QWidget], list[QWidget]]:
        """Those that stay in view, and those for the layout of the table."""

        def choose(field: str, **also: Any) -> Callable[[Any], None]:
            return lambda name: edit_choices(
                self.document, "choice of column", **{field: name}, **also
            )

        def kind_is(*kinds: Kind) -> Callable[[MapChoices], bool]:
            return lambda choices: choices.kind in kinds

        self.kind = ComboBox(_KINDS, self._choose_kind, "What one row of the table holds.")
        self.text = ComboBox(
            {},
            lambda name: edit_choices(self.document, "choice of column", columns=(name,)),
            "The column whose words are counted.",
        )
        self.columns = button("", self.ask_for_columns, "The columns that make the vectors.")
        self.series_by = ComboBox({}, choose("series_by"), "Says which series a row belongs to.")
        self.time = ComboBox({}, choose("time"), "Irregular time stamps are resampled.")
        self.label = ComboBox(
            {}, self._choose_label, "Its classes colour the plot, and a classifier can learn them."
        )
        self.label_parts = ComboBox(
            {None: "One for each value"}
            | {k: f"Cut into {k}" for k in range(2, MOST_LABEL_PARTS + 1)},
            lambda parts: edit_choices(
                self.document, "cut of the label", label_parts=parts, hidden=()
            ),
            "This label is a measurement. Cut it into a few classes of about equal size.",
        )
        self.classes = button("Show or hide classes…", self.ask_for_classes)
        self.channels = self._spin_box_for(
            "channels", (1, 999), "The columns fall into this many equal runs, one for each sensor."
        )
        self.image_width = self._spin_box_for("width", (0, 9999), "Pixels in one line.", "Square")
        return [
            self._visible_if(kind_is("text"), "&Text", self.text),
            self._visible_if(lambda choices: choices.kind != "text", "", self.columns),
            with_label("&Label", self.label),
            self._visible_if(self._has_measured_label, "Classes", self.label_parts),
        ], [
            with_label("Each row is", self.kind),
            self._visible_if(kind_is("series"), "Channels", self.channels),
            self._visible_if(kind_is("images"), "Width", self.image_width),
            self._visible_if(kind_is("long"), "Series", self.series_by),
            self._visible_if(kind_is("long"), "Time", self.time),
        ]

    def _check_box_for(self, field: str, text: str, tip: str) -> QCheckBox:
        def switched(on: bool) -> None:
            edit_choices(self.document, "change of the vectors", **{field: on})

        return check_box(text, switched, tip)

    def _word_controls(self) -> list[QWidget]:
        change = partial(edit_choices, self.document, "change of the vectors")
        self.weighting = ComboBox(
            _WEIGHTINGS,
            lambda how: change(weighting=how),
            "Presence gives each word a 0 or 1. tf-idf is the count, weighted down for words that "
            "are in many texts.",
        )
        self.more_than = self._spin_box_for("more_than", (0, 9999), "Rarer words are dropped.")
        self.more_than.setSuffix(" times")
        self.stop_words = ComboBox(
            _STOP_WORDS,
            lambda how: change(stop_words=how),
            "Words such as “the” and “to”. They swamp a map, though they may help a classifier.",
        )
        self.language = ComboBox(
            {None: "Automatic", **LANGUAGES},
            lambda code: change(language=code),
            "Whose stop words are meant.",
        )
        self.phrases = self._check_box_for("phrases", "Two-word phrases", "Such as “not working”.")
        named_controls = (
            ("For each word", self.weighting),
            ("Words seen over", self.more_than),
            ("Stop words", self.stop_words),
            ("Language", self.language),
            ("", self.phrases),
        )
        return [self._visible_if(lambda c: c.kind == "text", *each) for each in named_controls]

    def _vector_controls(self) -> list[QWidget]:
        self.method = ComboBox({"raw": ""}, self._choose_method, f"{_SUMMARY_TIP}\n{RESONANCE_TIP}")
        self.learned = self._spin_box_for(
            "learned", (0, MOST_TOKENS), "So many are found by clustering snippets."
        )
        self.token_size = self._spin_box_for(
            "token_size", (1, MOST_TOKEN_SIZE), "Steps, or the side of a patch.", "Automatic"
        )
        self.remove_level = self._check_box_for(
            "remove_level",
            "Remove the level",
            "Compares shapes alone. Otherwise a high constant level makes all windows look alike.",
        )
        self.standardise = self._check_box_for(
            "standardise",
            "Standardise",
            "Gives each feature the same spread, so that large numbers do not drown small ones.",
        )
        self.ratios = self._check_box_for(
            "ratios",
            "Ratio scale where it suits",
            "Maps a column that spans powers of ten by its logarithm.",
        )
        self.categories = self._check_box_for(
            "categories",
            "Categories place rows",
            "Otherwise only measurements do, and categories serve to describe the groups.",
        )
        self.seed = self._spin_box_for(
            "seed", (0, MOST_SEED), "The same seed gives the same folds, tokens and t-SNE."
        )
        self.export = button(
            "Export vectors…", lambda: self.document.run("export.vectors"), "As a CSV file."
        )
        return [
            *self._word_controls(),
            self._visible_if(lambda choices: choices.has_signals, "Vector of", self.method),
            self._visible_if(self._has_tokens, "Tokens to learn", self.learned),
            self._visible_if(self._has_tokens, "Token size", self.token_size),
            self._visible_if(self._has_tokens, "", self.remove_level),
            self.standardise,
            self._visible_if(lambda choices: choices.kind == "table", "", self.ratios),
            self._visible_if(lambda _: self._has_non_measurements, "", self.categories),
            with_label("&Seed", self.seed),
            self._visible_if(lambda choices: choices.label is not None, "", self.classes),
            self.export,
        ]

    def _has_measured_label(self, choices: MapChoices) -> bool:
        table = self.document.study.table
        return bool(
            choices.label and (choices.label_parts or is_measurement(table.column(choices.label)))
        )

    def _has_tokens(self, choices: MapChoices) -> bool:
        return choices.has_signals and (
            choices.tokens or (self._lengths_differ and not choices.summarised)
        )

    @property
    def _lengths_differ(self) -> bool:
        return self.signals is not None and not self.signals.equal_lengths

    @property
    def _has_non_measurements(self) -> bool:
        """Whether there are both measurements and categories, so that the choice matters."""
        records = self.item_data
        if not isinstance(records, Records):
            return False
        return (
            0
            < len(records.measured)
            < len(records.number_names) + int((~records.marks_missing).sum())
        )

    @property
    def signals(self) -> Signals | None:
        return self.item_data if isinstance(self.item_data, Signals) else None

    def follow(self) -> None:
        """Set every control from the study's choices."""
        table, choices = self.document.study.table, inputs.known_choices(self.document.session)
        self.setEnabled(choices is not None)
        choices = choices or MapChoices()
        if self._listed_table is not table:
            self._listed_table = table
            names: dict[str | None, str] = {each.name: each.name for each in table.columns}
            self.text.offer({c.name: c.name for c in table.columns if c.kind == "text"})
            self.series_by.offer(names)
            timed = {c.name: c.name for c in table.columns if c.kind != "text"}
            self.time.offer({None: "The order of the rows"} | timed)
            self.label.offer({None: "None"} | names)
        methods = _PICTURE_METHODS if choices.kind == "images" else _SERIES_METHODS
        self.method.offer(
            {k: text for k, text in methods.items() if k != "raw" or not self._lengths_differ}
        )
        method = (
            "tokens" if self._has_tokens(choices) else "summary" if choices.summarised else "raw"
        )
        for control, value in (
            (self.kind, choices.kind),
            (self.text, next(iter(choices.columns), None)),
            (self.series_by, choices.series_by),
            (self.time, choices.time),
            (self.label, choices.label),
            (self.label_parts, choices.label_parts),
            (self.weighting, choices.weighting),
            (self.stop_words, choices.stop_words),
            (self.language, choices.language),
            (self.method, method),
        ):
            control.set(value)
        for field, box in self._spin_boxes.items():
            set_quietly(box, getattr(choices, field) or box.minimum())
        if inputs.known_roles(self.document.session) is not None:
            choices = inputs.choices_in_force(self.document.session)
        used = len(set(choices.columns) - set(choices.roles))
        self.columns.setText(f"{count(used, 'column')}…")
        self.standardise.setChecked(choices.standardised)
        by_default = isinstance(self.item_data, Records) and not self.item_data.mostly_measured
        self.categories.setChecked(by_default if choices.categories is None else choices.categories)
        self.phrases.setChecked(choices.phrases)
        self.ratios.setChecked(choices.ratios)
        self.remove_level.setChecked(bool(self.signals and centring_for(self.signals, choices)))
        for widget, condition in self._conditional:
            widget.setVisible(condition(choices))

    def _choose_method(self, method: str) -> None:
        choices = inputs.choices(self.document.session)
        learned = choices.learned or (0 if choices.picked else DEFAULT_TOKENS)
        edit_choices(
            self.document,
            "change of the vectors",
            tokens=method == "tokens",
            summarised=method == "summary",
            learned=learned,
        )

    def _choose_label(self, name: str | None) -> None:
        choices = inputs.choices(self.document.session)
        if name != choices.label:
            look = replace(choices.look, colour=None, by_groups=False)
            edit_choices(
                self.document, "choice of label", label=name, label_parts=None, hidden=(), look=look
            )

    def _choose_kind(self, kind: Kind) -> None:
        table, old = self.document.study.table, inputs.choices(self.document.session)

        def apply(choices: MapChoices) -> None:
            if self.document.study.table is table:
                self.document.change("choice of what a row is", features=choices)

        if kind != old.kind:
            guess_again = (
                partial(guess_choices_with_label, table, old.label)
                if old.label
                else partial(guess_choices, table)
            )
            self._runner.run(
                "Choosing columns", lambda _: guess_again(kind), apply, partial(tell, self)
            )

    def ask_for_columns(self) -> None:
        table, choices = self.document.study.table, inputs.choices(self.document.session)
        roles = inputs.known_roles(self.document.session)
        taken = (*choices.roles, *(roles.subject[:1] if roles else ()))
        names = [
            each.name
            for each in table.columns
            if each.name not in taken and (choices.kind == "table" or each.kind == "number")
        ]
        dialog = TickDialog(
            self,
            "Choose columns",
            lambda: (names, choices.columns),
            lambda ticks: edit_choices(
                self.document, "choice of columns", columns=ticks.names_where(ticked=True)
            ),
        )
        dialog.hint.setText("Tick the columns that make the vectors.")
        dialog.open()

    def ask_for_classes(self) -> None:
        table, choices = self.document.study.table, inputs.choices(self.document.session)

        def find() -> tuple[Sequence[str], Collection[str]]:
            labels, names = classes_of(table, choices, np.arange(table.rows))
            if (labels < 0).any():
                names.append(NO_LABEL)
            return names, set(names) - set(choices.hidden)

        dialog = TickDialog(
            self,
            "Show or hide classes",
            find,
            lambda ticks: edit_choices(
                self.document, "hiding of classes", hidden=ticks.names_where(ticked=False)
            ),
        )
        dialog.hint.setText("The plot and the classifier are worked out again from those ticked.")
        dialog.open()
