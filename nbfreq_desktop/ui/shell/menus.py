"""The menu bar's QActions, by command id. An action without a handler is disabled."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from nbfreq_desktop.ui.shell.commands import MENUS, Command, Menu
from nbfreq_desktop.ui.widgets.focus import finish_typing
from nbfreq_desktop.ui.widgets.icons import icon

Handlers = Mapping[str, Callable[[], object]]


class Menus(QObject):
    def __init__(self, bar: QMenuBar) -> None:
        super().__init__(bar)
        self._window = bar.window()
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._handlers: Handlers = {}
        for menu in MENUS:
            self._add_menu(bar, menu)

    def _add_menu(self, parent: QMenuBar | QMenu, menu: Menu) -> None:
        made = self.menus[menu.id] = parent.addMenu(menu.title)
        group = QActionGroup(self) if menu.exclusive else None
        for entry in menu.entries:
            if entry is None:
                made.addSeparator()
            elif isinstance(entry, Menu):
                self._add_menu(made, entry)
            else:
                made.addAction(self._action(entry, group))

    def _action(self, command: Command, group: QActionGroup | None) -> QAction:
        action = self.actions[command.id] = QAction(command.title, self)
        action.setCheckable(command.checkable)
        if group is not None:
            group.addAction(action)
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(not command.checkable)
        if isinstance(command.key, str):
            action.setShortcut(QKeySequence(command.key))
        elif command.key is not None:
            action.setShortcuts(command.key)
        action.triggered.connect(lambda: self.run(command.id))
        return action

    def bind(self, handlers: Handlers) -> None:
        """Replaces all handlers. A command that is in no menu can still be called with `run`."""
        self._handlers = handlers
        for name, action in self.actions.items():
            action.setEnabled(name in handlers)

    def run(self, command: str) -> None:
        finish_typing(self._window)
        # Committing the typed text may have disabled the command, as an edit disables Redo.
        if handler := self._handlers.get(command):
            handler()
