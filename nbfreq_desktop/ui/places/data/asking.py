"""The base of the dialogs that edit the data."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QDialogButtonBox, QWidget
from shiboken6 import isValid

from nbfreq_desktop.ui.editor import Edit, Editor
from nbfreq_desktop.ui.widgets.answer import Banner
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.problems import tell


class EditDialog(Dialog):
    """Stays open until its edit has succeeded, and shows the reason if the edit fails."""

    #: With the name of the column that was made or changed.
    made = Signal(str)

    def __init__(self, editor: Editor, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent, title)
        self.editor, self.study = editor, editor.document.study
        self.problem = Banner()
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.ok = self.buttons.button(standard.Ok)
        self.ok.setText(verb)
        self.buttons.accepted.connect(self.submit)
        self.buttons.rejected.connect(self.reject)

    def finish_layout(self, layout: QBoxLayout) -> None:
        """Adds the error banner and the buttons below `layout`, and installs it."""
        layout.addWidget(self.problem)
        layout.addWidget(self.buttons)
        self.setLayout(layout)

    def submit(self) -> None:
        """Called by the OK button. A subclass builds its edit and calls `apply`."""
        raise NotImplementedError

    def apply(self, name: str, edit: Edit, column: str) -> None:
        """Runs an edit, called `name` in the Undo menu, that makes or changes `column`."""
        parent = self.parentWidget()
        assert parent is not None

        def fail(problem: str) -> None:
            if not isValid(self):
                tell(parent, problem)
                return
            self.ok.setEnabled(True)
            self.problem.say(problem)

        def done() -> None:
            if isValid(self):
                self.accept()
                self.made.emit(column)

        self.ok.setEnabled(False)
        self.editor.apply(name, edit, fail, done)
