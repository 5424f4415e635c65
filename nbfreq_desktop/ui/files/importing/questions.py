"""Questions about a file that can be read in several ways.

An answered question stays visible, so that the user can try the other answer.
"""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton, QVBoxLayout, QWidget

from nbfreq_desktop.tables import Ambiguity, ImportOptions
from nbfreq_desktop.ui.widgets.controls import row
from nbfreq_desktop.ui.widgets.text import button_text, heading


def _differing_field(ambiguity: Ambiguity) -> str:
    """The one setting in which the readings differ."""
    first, second = (vars(options) for _, options in ambiguity.readings[:2])
    return next(field for field in first if first[field] != second[field])


class _Question(QFrame):
    def __init__(self, ambiguity: Ambiguity, answered: Callable[[str, Any], object]) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.text, field = ambiguity.question, _differing_field(ambiguity)
        self._group = QButtonGroup(self)
        self._buttons = {}
        for description, options in ambiguity.readings:
            value = getattr(options, field)
            self._buttons[value] = button = QRadioButton(button_text(description))
            button.clicked.connect(lambda _=False, value=value: answered(field, value))
            self._group.addButton(button)
        layout = QVBoxLayout(self)
        layout.addWidget(heading(ambiguity.question, wrap=True))
        layout.addLayout(row(*self._buttons.values(), None))

    def show_answer(self, answer: Any) -> None:
        self._group.setExclusive(False)
        for value, button in self._buttons.items():
            button.setChecked(value == answer)
        self._group.setExclusive(True)


class Questions(QWidget):
    def __init__(self, answered: Callable[[str, Any], object]) -> None:
        super().__init__()
        self._answered = answered
        self._asked: dict[str, _Question] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.hide()

    def show_questions(self, ambiguities: tuple[Ambiguity, ...], options: ImportOptions) -> None:
        unanswered = {_differing_field(ambiguity): ambiguity for ambiguity in reversed(ambiguities)}
        for field, question in list(self._asked.items()):
            current = field in unanswered and unanswered[field].question == question.text
            if not current and getattr(options, field) is None:
                self._asked.pop(field).hide()
                question.deleteLater()
        for field, ambiguity in reversed(unanswered.items()):
            if field not in self._asked:
                self._asked[field] = _Question(ambiguity, self._answered)
                self._layout.addWidget(self._asked[field])
        for field, question in self._asked.items():
            question.show_answer(getattr(options, field))
        self.setVisible(bool(self._asked))
