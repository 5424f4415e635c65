"""The start screen, and the list of recent files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSettings, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QMenu, QPushButton, QWidget

from nbfreq_desktop.assets import APP_NAME, ICON, RESOURCES
from nbfreq_desktop.ui.files.examples import EXAMPLES, Example
from nbfreq_desktop.ui.shell.menus import Menus
from nbfreq_desktop.ui.widgets import theme
from nbfreq_desktop.ui.widgets.controls import (
    boxed,
    button,
    column,
    row,
    scrolling,
    styled,
    tool_button,
)
from nbfreq_desktop.ui.widgets.icons import icon
from nbfreq_desktop.ui.widgets.pictures import scaled_to_fit
from nbfreq_desktop.ui.widgets.text import (
    HEADLINE,
    SMALL,
    TITLE,
    button_text,
    heading,
    plain_label,
    scale_font,
)

_MAX_RECENT = 6
_COLUMNS = 4
#: The height of an example's picture, as a fraction of its width.
_PICTURE_HEIGHT = 0.7


def recent_files() -> list[Path]:
    names = QSettings().value("recent", [], list)
    return [Path(name) for name in names]  # type: ignore[attr-defined]


def set_recent(paths: list[Path]) -> None:
    QSettings().setValue("recent", [str(path) for path in dict.fromkeys(paths)][:_MAX_RECENT])


def picture_path(example: str, dark: bool) -> Path:
    """An example's thumbnail, which tests/screenshots.py makes from its plot."""
    return RESOURCES / "examples" / "pictures" / f"{example}-{'dark' if dark else 'light'}.png"


class _Picture(QWidget):
    def __init__(self, example: str) -> None:
        super().__init__()
        self._example = example

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return round(_PICTURE_HEIGHT * width)

    def paintEvent(self, event: QPaintEvent) -> None:
        picture = QPixmap(picture_path(self._example, theme.is_dark()))
        if not picture.isNull():
            picture = scaled_to_fit(picture, self)
            area = QRectF(picture.rect().topLeft(), picture.deviceIndependentSize())
            area.moveCenter(QRectF(self.rect()).center())
            with QPainter(self) as painter:
                painter.drawPixmap(area.topLeft(), picture)


class _Tile(QPushButton):
    def __init__(self, example: Example, chosen: Callable[[], object]) -> None:
        super().__init__()
        styled(self, "tile")
        self.setAccessibleName(f"{example.title}: {example.data}")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: chosen())
        source = plain_label(example.source, muted=True)
        scale_font(source, SMALL)
        layout = column(heading(example.title, wrap=True), plain_label(example.data), source)
        layout.insertWidget(0, _Picture(example.id), 1)
        layout.insertSpacing(1, 8)
        layout.setSpacing(2)
        layout.setContentsMargins(12, 12, 12, 10)
        self.setLayout(layout)
        for child in self.findChildren(QWidget):
            child.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setSizePolicy(QWidget().sizePolicy())

    def minimumSizeHint(self) -> QSize:
        return QSize(8, 10) * self.fontMetrics().height()

    def sizeHint(self) -> QSize:
        return QSize(20, 18) * self.fontMetrics().height()


class StartScreen(QWidget):
    def __init__(self, menus: Menus, open_file: Callable[[Path], object]) -> None:
        super().__init__()
        self._menus, self._open_file = menus, open_file
        self.recent: list[QPushButton] = []
        layout = row(self._side_panel())
        layout.addWidget(self._gallery(), 1)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.list_recent()

    def _side_panel(self) -> QWidget:
        run = self._menus.run
        logo = QLabel()
        logo.setPixmap(QIcon(str(ICON)).pixmap(44))
        tagline = plain_label("See the true shape of your numbers, without choosing bins.")
        scale_font(tagline, TITLE)
        self.open = button("Open a file…", partial(run, "open"), icon="open", primary=True)
        self.paste = button(
            "Paste numbers", partial(run, "paste"), "Use the cells or numbers that you have copied."
        )
        self.features = button(
            "Text, series or images",
            lambda: menu.popup(self.features.mapToGlobal(self.features.rect().bottomLeft())),
            "For data that are not one column of numbers.",
        )
        menu = QMenu(self)
        menu.addActions([self._menus.actions[name] for name in ("open.features", "open.images")])
        for each, name in ((self.open, "open"), (self.paste, "paste"), (self.features, "images")):
            each.setIcon(icon(name, None))
            each.setIconSize(QSize(24, 16))
        drop = plain_label(
            "Or drop files or a folder here: Excel, CSV, text, OpenDocument, SPSS, Stata, SAS, R "
            "or Prism. They are never changed, and nothing leaves your computer."
        )
        scale_font(drop, SMALL)
        self._recent_title, self._recent = heading("Recent"), column()
        self._recent.setSpacing(0)
        layout = column(row(logo, heading(APP_NAME, HEADLINE), None), tagline, margin=24)
        layout.addSpacing(12)
        for part in (self.open, self.paste, self.features, drop):
            layout.addWidget(part)
        layout.addSpacing(12)
        recent = styled(scrolling(column(self._recent_title, self._recent, None)), "clear")
        layout.addWidget(recent, 1)
        side = styled(QFrame(), "welcome")
        side.setLayout(layout)
        side.setFixedWidth(19 * self.fontMetrics().height())
        return side

    def _gallery(self) -> QWidget:
        self.examples = {
            example.id: _Tile(example, partial(self._menus.run, f"example.{example.id}"))
            for example in EXAMPLES.values()
            if example.pictured
        }
        grid = QGridLayout()
        grid.setSpacing(12)
        for index, tile in enumerate(self.examples.values()):
            grid.addWidget(tile, *divmod(index, _COLUMNS))
        every = tool_button("All examples", "")
        every.setMenu(self._menus.menus["examples"])
        every.setPopupMode(every.ToolButtonPopupMode.InstantPopup)
        tutorial = tool_button("Tutorial", "", partial(self._menus.run, "help.tutorial.md"))
        title = row(heading("Or try an example", HEADLINE), None, every, tutorial)
        return scrolling(row(None, boxed(column(None, title, grid, None)), None, margin=20))

    def list_recent(self) -> None:
        for link in self.recent:
            link.hide()
            link.deleteLater()
        room = 14 * self.fontMetrics().height()
        self.recent = []
        for path in recent_files():
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, room)
            link = button(button_text(name), partial(self._open_file, path), str(path))
            self.recent.append(styled(link, "recent"))
            self._recent.addWidget(link)
        self._recent_title.setVisible(bool(self.recent))
