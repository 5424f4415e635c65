"""The main window: the start screen, or the workspace of one study."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from nbfreq_desktop.assets import APP_NAME
from nbfreq_desktop.ui.document_manager import DocumentManager
from nbfreq_desktop.ui.files.examples import EXAMPLES
from nbfreq_desktop.ui.files.opening import Opener
from nbfreq_desktop.ui.files.recovery import Autosave
from nbfreq_desktop.ui.files.saving import Saver
from nbfreq_desktop.ui.shell import help as manual
from nbfreq_desktop.ui.shell.menus import Handlers, Menus
from nbfreq_desktop.ui.shell.preload import load_workspace
from nbfreq_desktop.ui.shell.start import StartScreen, recent_files, set_recent
from nbfreq_desktop.ui.shell.status import BusyIndicator
from nbfreq_desktop.ui.shell.text_commands import text_handlers
from nbfreq_desktop.ui.tasks import activity
from nbfreq_desktop.ui.widgets import dialogs, theme
from nbfreq_desktop.ui.widgets.controls import boxed, row
from nbfreq_desktop.ui.widgets.focus import order_tab_stops
from nbfreq_desktop.ui.widgets.text import button_text
from nbfreq_desktop.wording import isolated

if TYPE_CHECKING:
    from nbfreq_desktop.ui.document import Document
    from nbfreq_desktop.ui.shell.workspace import Workspace


class MainWindow(QMainWindow):
    # A window has no parent to keep it alive.
    _open: ClassVar[set["MainWindow"]] = set()

    def __init__(self) -> None:
        super().__init__()
        theme.apply_style_sheet(self)
        self.setAcceptDrops(True)
        self._open.add(self)
        self.workspace: Workspace | None = None
        self._may_close = False
        self.documents = documents = DocumentManager(self)
        self.saver = Saver(documents)
        self.opener = opener = Opener(documents, self.saver, load_workspace)
        self.autosave = Autosave(documents, opener, lambda: self.free_window().autosave)
        documents.leaving.connect(self._drop_workspace)
        documents.replaced.connect(self._make_workspace)
        documents.changed.connect(self._update_title_and_menus)
        documents.said.connect(self.say)
        documents.used.connect(self.note_recent)
        opener.not_found.connect(self._forget_recent)
        self.menus = menus = Menus(self.menuBar())
        self.start = StartScreen(menus, opener.open_file)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.start)
        self.setCentralWidget(self._screens)
        self.statusBar().setSizeGripEnabled(False)
        self.busy = BusyIndicator(self)
        self.statusBar().addPermanentWidget(self.busy)
        QShortcut(Qt.Key.Key_Escape, self).activated.connect(self.busy.cancel)
        menus.actions[f"theme.{theme.chosen_theme()}"].setChecked(True)
        menus.menus["recent"].aboutToShow.connect(self._list_recent)
        # Leave room for the title bar and frame, which the system adds later.
        self.resize((self.screen().availableSize() - QSize(16, 48)).boundedTo(QSize(1400, 880)))
        self.restoreGeometry(QSettings().value("layout/window", b""))  # type: ignore[arg-type]
        self._update_title_and_menus()

    @property
    def document(self) -> "Document | None":
        return self.documents.document

    def close_study(self) -> None:
        self.saver.when_safe(partial(self.documents.put, None))

    def _make_workspace(self) -> None:
        if (document := self.document) is not None:
            from nbfreq_desktop.ui.shell.workspace import Workspace

            self.workspace = workspace = Workspace(document, self.menus, self.width())
            document.place_requested.connect(self._update_title_and_menus)
            workspace.exporter.finished.connect(self.say)
            workspace.reloader.finished.connect(self.say)
            self._screens.addWidget(workspace)
            self._screens.setCurrentWidget(workspace)
            self._row_counts = boxed(row(workspace.account.recall, workspace.account.tally))
            self.statusBar().addPermanentWidget(self._row_counts)
            workspace.bar.values.setFocus()

    def _drop_workspace(self) -> None:
        if (workspace := self.workspace) is not None:
            workspace.leave()
            self.workspace = None
            self._screens.removeWidget(workspace)
            self.statusBar().removeWidget(self._row_counts)
            self._row_counts.deleteLater()
            workspace.deleteLater()

    def _update_title_and_menus(self) -> None:
        document = self.document
        # "[*]" is where Qt marks unsaved changes; doubled, it is plain text.
        name = f"{document.title.replace('[*]', '[*][*]')}[*] – " if document else ""
        self.setWindowTitle(name + APP_NAME)
        if document is not None:
            self.setWindowModified(document.modified)
            actions, history = self.menus.actions, document.history
            actions["undo"].setText(f"&Undo {history.undo_name or ''}".strip())
            actions["redo"].setText(f"&Redo {history.redo_name or ''}".strip())
            actions["decimal_comma"].setChecked(document.setup.figures.decimal_comma)
        self.menus.bind(self._commands())

    def _commands(self) -> Handlers:
        opener = self.opener
        always: Handlers = {
            "open": opener.ask_for_file,
            "open.folder": opener.ask_for_folder,
            "open.features": opener.ask_for_map_data,
            "open.images": opener.ask_for_images,
            "paste": opener.paste,
            **text_handlers(opener.paste),
            "new_window": self.new_window,
            "quit": QApplication.closeAllWindows,
            "about": partial(manual.show_about, self),
            **{f"example.{name}": partial(opener.open_example, name) for name in EXAMPLES},
            **{f"theme.{name}": partial(theme.use_theme, name) for name in theme.SCHEMES},
            **{f"help.{page}": partial(manual.show_help, self, page) for page in manual.PAGES},
        }
        if self.workspace is None:
            return always
        return {
            **always,
            "save": self.saver.save,
            "save_as": partial(self.saver.save, True),
            "close": self.close_study,
            **self.workspace.commands(),
        }

    def _list_recent(self) -> None:
        menu = self.menus.menus["recent"]
        menu.clear()
        for path in recent_files():
            menu.addAction(button_text(path.name), partial(self.opener.open_file, path))
        menu.addSeparator()
        menu.addAction("Clear this list", self._clear_recent).setEnabled(bool(recent_files()))

    def _clear_recent(self) -> None:
        set_recent([])
        self.start.list_recent()

    def say(self, text: str) -> None:
        self.statusBar().showMessage(isolated(text), 15_000)

    def note_recent(self, path: Path) -> None:
        set_recent([path, *recent_files()])
        dialogs.remember_folder(path)
        self.start.list_recent()

    def _forget_recent(self, path: Path) -> None:
        set_recent([each for each in recent_files() if each != path])
        self.start.list_recent()

    def new_window(self) -> "MainWindow":
        window = MainWindow()
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.move(self.x() + 30, self.y() + 30)
        window.show()
        return window

    def free_window(self) -> "MainWindow":
        """This window if it is empty and idle, or else a new one."""
        idle = self.workspace is None and not activity().runners(self.opener)
        return self if idle else self.new_window()

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tab_stops(self._screens)
        return super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        # Never a move, after which the file manager would delete the user's file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        self.opener.open_files(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.saver.when_safe(self._allow_close)
        if not self._may_close:
            event.ignore()
            return
        QSettings().setValue("layout/window", self.saveGeometry())
        for runner in activity().runners(self):
            runner.discard()
        self.documents.put(None)
        self._open.discard(self)
        event.accept()

    def _allow_close(self) -> None:
        self._may_close = True
        # If a save ran first, the original close event was ignored, so close again.
        QTimer.singleShot(0, self, self.close)
