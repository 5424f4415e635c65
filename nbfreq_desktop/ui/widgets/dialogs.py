"""Modal questions and file dialogs."""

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
        # On Linux, Qt gives OK and Cancel icons that do not match our style.
        for box in self.findChildren(QDialogButtonBox):
            for each in box.buttons():
                each.setIcon(QIcon())
        super().showEvent(event)


def choose(
    parent: QWidget, question: str, answers: Sequence[str], dismiss: str = "Cancel"
) -> int | None:
    """Asks a question, and returns the index of the answer, or None if it is dismissed.

    The first answer is the default button, unless `dismiss` is "OK".
    """
    box = message_box(parent, question, QMessageBox.Icon.Question)
    buttons = [box.addButton(button_text(a), QMessageBox.ButtonRole.AcceptRole) for a in answers]
    dismiss_button = box.addButton(dismiss, QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(dismiss_button if dismiss == "OK" else buttons[0])
    given: list[int] = []
    for index, each in enumerate(buttons):
        each.clicked.connect(lambda _=False, index=index: given.append(index))
    box.exec()
    return given[0] if given else None


def _exec_for_paths(dialog: QFileDialog) -> list[Path]:
    accepted = dialog.exec()
    dialog.deleteLater()
    paths = [Path(name) for name in dialog.selectedFiles()] if accepted else []
    if paths:
        remember_folder(paths[0])
    return paths


def _exec_for_path(dialog: QFileDialog) -> Path | None:
    return next(iter(_exec_for_paths(dialog)), None)


def _file_dialog(parent: QWidget, title: str, patterns: str = "") -> QFileDialog:
    return QFileDialog(parent, title, str(QSettings().value("folder", str(Path.home()))), patterns)


def remember_folder(path: Path) -> None:
    QSettings().setValue("folder", str(path.absolute().parent))


def ask_open_path(parent: QWidget, title: str, patterns: str) -> Path | None:
    dialog = _file_dialog(parent, title, f"{patterns};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _exec_for_path(dialog)


def ask_open_paths(parent: QWidget, title: str, patterns: str) -> list[Path]:
    dialog = _file_dialog(parent, title, f"{patterns};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _exec_for_paths(dialog)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    dialog = _file_dialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _exec_for_path(dialog)


def ask_save_path(parent: QWidget, title: str, name: str, suffix: str, *others: str) -> Path | None:
    """Asks for a path that ends in one of the suffixes, and confirms before overwriting."""
    offered = f"{name}.{suffix}"
    while True:
        dialog = _file_dialog(parent, title, f"{suffix.upper()} file (*.{suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # A system's dialog checks the name as typed, and we must check the name that is written.
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.selectFile(offered)
        if (path := _exec_for_path(dialog)) is None:
            return None
        if path.suffix.lower()[1:] not in (suffix, *others):
            path = path.with_name(f"{path.name}.{suffix}")
        if not path.exists():
            return path
        answer = choose(parent, f"{path.name} exists already.", ["Use another name…", "Replace it"])
        if answer != 0:
            return path if answer else None
        offered = path.name
