"""Browsing series or images, and picking tokens from them."""

import math
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.charts.model import Section
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.map_choices import DEFAULT_TOKENS, MOST_TOKEN_SIZE
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.sections import token_matches
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.map.controls import edit_choices
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.widgets.controls import boxed, button, labelled, row, set_quietly, spin_box
from nbfreq_desktop.ui.widgets.problems import tell


class TokenPicker(QWidget):
    """The Tokens view's controls. It also turns drags and clicks in the plot into tokens."""

    #: The user has asked for another series, image or token.
    moved = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        #: The signals, and the index of the one in the plot; None once an edit has outdated them.
        self.plotted: tuple[Signals, int] | None = None
        self._token_count = 0
        self._item_and_token = (0, 0)
        self.recipe = Recipe(
            "one-signal",
            "Pick tokens",
            lambda session, progress: [
                token_matches.one_signal(session, *self._item_and_token, progress)
            ],
        )
        self.item = spin_box(
            (1, 1), self._on_spin_box_changed, "Selecting a row in the list shows it here too."
        )
        self.token = spin_box(
            (1, 1), self._on_spin_box_changed, "The token whose best match is marked."
        )
        self.learn = button(
            "Learn tokens",
            lambda: edit_choices(
                document, "learning of tokens", tokens=True, learned=DEFAULT_TOKENS
            ),
            "Find typical snippets by clustering.",
        )
        self.remove = button("Remove this token", self._remove, "For tokens that you picked.")
        self._token_box = boxed(labelled("Token", self.token, beside=True))
        number = labelled("Show number", self.item, beside=True)
        self.setLayout(row(number, self._token_box, self.remove, self.learn, None))

    def section(self, session: Session, progress: Progress) -> Section:
        """The Tokens section, led by the plot in which tokens are picked."""
        is_series = not token_matches.signals_of(session, progress).are_images
        how = "Drag across a stretch of the series" if is_series else "Click a patch of the image"
        instruction = f"{how} to make it a token."
        section = Section("Tokens", "No tokens are in use yet.", token_matches.RESONANCE_TIP)
        if token_matches.has_tokens(session):
            section = token_matches.section(session, progress)
        figures = [self.recipe.build(session, progress), *section.figures]
        return replace(section, explanation=f"{instruction} {section.explanation}", figures=figures)

    def prepare(self, view: FigureView) -> None:
        """Connect to the mouse in the plot in which tokens are picked."""
        view.plot.selects_range = True
        view.plot.range_selected.connect(self._pick_stretch)
        view.plot.clicked.connect(self._pick_patch)

    def follow(self, signals: Signals, tokens: int) -> None:
        """Update the controls for results that have arrived. `tokens` is the number of tokens."""
        choices, self._token_count = inputs.choices(self.document.session), tokens
        for box, most, wanted in zip(
            (self.item, self.token),
            (len(signals.arrays), max(tokens, 1)),
            self._item_and_token,
            strict=True,
        ):
            box.blockSignals(True)
            box.setMaximum(most)
            box.setValue(wanted + 1)
            box.blockSignals(False)
        self._item_and_token = self.item.value() - 1, self.token.value() - 1
        self.plotted = signals, self._item_and_token[0]
        self._token_box.setVisible(tokens > 0)
        self.remove.setVisible(tokens > 0 and self.token.value() <= len(choices.picked))
        self.learn.setVisible(not (tokens and choices.learned))

    def show_item(self, item: int) -> None:
        self._item_and_token = item, self._item_and_token[1]
        set_quietly(self.item, item + 1)

    def _on_spin_box_changed(self, _: int) -> None:
        self._item_and_token = self.item.value() - 1, self.token.value() - 1
        self.moved.emit()

    def _remove(self) -> None:
        picked, index = inputs.choices(self.document.session).picked, self.token.value() - 1
        edit_choices(
            self.document, "removal of a token", picked=picked[:index] + picked[index + 1 :]
        )

    def _pick_stretch(self, low: float, high: float) -> None:
        """Make a token of the steps of a series that the user dragged across."""
        if (plotted := self.plotted) and not plotted[0].are_images:
            signals, item = plotted
            channel_count, length = signals.arrays[item].shape
            first, last = max(math.ceil(low), 1), min(math.floor(high), length)
            if 2 <= last - first + 1 <= MOST_TOKEN_SIZE:
                self._add(signals, item, 0, first - 1, (channel_count, last - first + 1))
            else:
                tell(self, f"A token has from 2 to {MOST_TOKEN_SIZE:,} steps; drag again.")

    def _pick_patch(self, x: float, y: float) -> None:
        """Make a token of the square around a click. An image's y runs from 0 down to -height."""
        if (plotted := self.plotted) and plotted[0].are_images:
            signals, item = plotted
            height, width = signals.arrays[item].shape
            side = signals.token_shape(inputs.choices(self.document.session).token_size)[0]
            side = min(side, height, width)
            if 0 <= x <= width and 0 <= -y <= height:
                top = min(max(round(-y - side / 2), 0), height - side)
                left = min(max(round(x - side / 2), 0), width - side)
                self._add(signals, item, top, left, (side, side))

    def _add(self, signals: Signals, item: int, top: int, left: int, size: tuple[int, int]) -> None:
        choices = inputs.choices(self.document.session)
        learned = choices.learned if self._token_count else 0
        try:
            picked = tuple(dict.fromkeys((*choices.picked, signals.cut(item, top, left, size))))
            self._item_and_token = item, len(picked) - 1
            edit_choices(
                self.document, "picking of a token", tokens=True, picked=picked, learned=learned
            )
        except UserError as error:
            tell(self, str(error))
