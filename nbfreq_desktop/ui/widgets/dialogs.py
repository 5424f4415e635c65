"""The small questions that the app asks."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from nbfreq_desktop.ui.widgets.problems import message_box
from nbfreq_desktop.ui.widgets.text import button_text


class Dialog(QDialog):
    """Deletes itself once closed."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def showEvent(self, event: QShowEvent) -> None:
        # On Linux, Qt gives OK and Cancel pictures in a style that is not ours.
        for box in self.findChildren(QDialogButtonBox):
            for each in box.buttons():
                each.setIcon(QIcon())
        super().showEvent(event)


def choose(
    parent: QWidget, question: str, answers: Sequence[str], dismiss: str = "Cancel"
) -> int | None:
    """The index of the answer given. The first is the default, unless `dismiss` is "OK"."""
    box = message_box(parent, question, QMessageBox.Icon.Question)
    buttons = [box.addButton(button_text(a), QMessageBox.ButtonRole.AcceptRole) for a in answers]
    nothing = box.addButton(dismiss, QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(nothing if dismiss == "OK" else buttons[0])
    given: list[int] = []
    for index, each in enumerate(buttons):
        each.clicked.connect(lambda _=False, index=index: given.append(index))
    box.exec()
    return given[0] if given else None


def _ask_all(dialog: QFileDialog) -> list[Path]:
    accepted = dialog.exec()
    dialog.deleteLater()
    paths = [Path(name) for name in dialog.selectedFiles()] if accepted else []
    if paths:
        remember_folder(paths[0])
    return paths


def _ask(dialog: QFileDialog) -> Path | None:
    return next(iter(_ask_all(dialog)), None)


def _dialog(parent: QWidget, title: str, patterns: str = "") -> QFileDialog:
    return QFileDialog(parent, title, str(QSettings().value("folder", str(Path.home()))), patterns)


def remember_folder(path: Path) -> None:
    QSettings().setValue("folder", str(path.absolute().parent))


def ask_open_path(parent: QWidget, title: str, patterns: str) -> Path | None:
    dialog = _dialog(parent, title, f"{patterns};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _ask(dialog)


def ask_open_paths(parent: QWidget, title: str, patterns: str) -> list[Path]:
    dialog = _dialog(parent, title, f"{patterns};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _ask_all(dialog)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    dialog = _dialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _ask(dialog)


def ask_save_path(parent: QWidget, title: str, name: str, suffix: str, *others: str) -> Path | None:
    """A path that ends in one of the suffixes. Nothing is replaced without the user's yes."""
    offered = f"{name}.{suffix}"
    while True:
        dialog = _dialog(parent, title, f"{suffix.upper()} file (*.{suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # A system's dialog checks the name as typed, and we must check the name that is written.
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.selectFile(offered)
        if (path := _ask(dialog)) is None:
            return None
        if path.suffix.lower()[1:] not in (suffix, *others):
            path = path.with_name(f"{path.name}.{suffix}")
        if not path.exists():
            return path
        answer = choose(parent, f"{path.name} exists already.", ["Use another name…", "Replace it"])
        if answer != 0:
            return path if answer else None
        offered = path.name
