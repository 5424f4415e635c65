"""The start screen, and the list of recent files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QWidget

from nbfreq_desktop.assets import APP_NAME, ICON
from nbfreq_desktop.ui.widgets.controls import boxed, button, column, row
from nbfreq_desktop.ui.widgets.text import button_text, heading, plain_label

#: Their keys are the names of the functions in `study.examples`.
EXAMPLES = {
    "two_peaks": "Fish lengths: two peaks, some errors",
    "skewed": "Incomes: a long tail",
    "panel": "Farm yields over 31 years",
    "gallery": "Twelve classic distributions",
}
#: And these, in `study.feature_examples`.
FEATURE_EXAMPLES = {
    "survey": "Travel survey: numbers and categories",
    "messages": "Messages to a help desk: text",
    "traces": "Pump vibrations: time series",
    "pictures": "Rings, crosses and squares: images",
}
_MOST_RECENT = 6


def recent_files() -> list[Path]:
    names = QSettings().value("recent", [], list)
    return [Path(name) for name in names]  # type: ignore[attr-defined]


def set_recent(paths: list[Path]) -> None:
    QSettings().setValue("recent", [str(path) for path in dict.fromkeys(paths)][:_MOST_RECENT])


def _link(text: str, clicked: Callable[[], object], tip: str = "") -> QPushButton:
    link = button(button_text(text), clicked, tip)
    link.setStyleSheet("text-align: left; padding: 5px 10px;")
    return link


class StartScreen(QWidget):
    def __init__(
        self,
        ask_for_file: Callable[[], object],
        paste: Callable[[], object],
        open_file: Callable[[Path], object],
        open_example: Callable[[str], object],
    ) -> None:
        super().__init__()
        self._open_file = open_file
        icon = QLabel()
        icon.setPixmap(QIcon(str(ICON)).pixmap(64))
        tagline = plain_label(
            "See the true shape of your numbers, without choosing bins.", wrap=False
        )
        self.open = button("Open a spreadsheet or study…", ask_for_file)
        self.open.setDefault(True)
        self.paste = button(
            "Paste numbers", paste, "Use the cells or numbers that you have copied."
        )
        self.features = button(
            "Text, series or images", lambda: None, "For data that are not one column of numbers."
        )
        self.features.setMenu(QMenu(self))
        opening = row()
        for each, stretch in ((self.open, 2), (self.paste, 1), (self.features, 1)):
            each.setMinimumHeight(40)
            opening.addWidget(each, stretch)
        drop = plain_label(
            "Or drop a file on this window: Excel, CSV, text, OpenDocument, SPSS, Stata or SAS. "
            "It is never changed, and nothing leaves your computer.",
            muted=True,
        )
        self.examples = {
            key: _link(text, partial(open_example, key)) for key, text in EXAMPLES.items()
        }
        self.more_examples = _link("Categories, text, series and images", lambda: None)
        self.more_examples.setMenu(menu := QMenu(self))
        for key, text in FEATURE_EXAMPLES.items():
            menu.addAction(text, partial(open_example, key))
        self.recent: list[QPushButton] = []
        self._recent = column()
        self._no_recent = plain_label("Files that you open are listed here.", muted=True)
        lists = row()
        examples = (*self.examples.values(), self.more_examples)
        lists.addLayout(column(heading("Try a simulated example"), *examples, None), 1)
        lists.addSpacing(16)
        lists.addLayout(column(heading("Recent"), self._no_recent, self._recent, None), 1)
        layout = column(
            row(icon, column(heading(APP_NAME, 2), tagline), None), opening, drop, lists
        )
        layout.setSpacing(14)
        for index in (0, 2):
            lists.itemAt(index).layout().setSpacing(5)  # type: ignore[union-attr]
        card = boxed(layout)
        card.setFixedWidth(self.fontMetrics().averageCharWidth() * 100)
        self.setLayout(column(None, row(None, card, None), None, margin=12))
        self.list_recent()

    def offer_features(self, *actions: QAction) -> None:
        self.features.menu().addActions(actions)

    def list_recent(self) -> None:
        for link in self.recent:
            link.hide()
            link.deleteLater()
        room = self.fontMetrics().averageCharWidth() * 42
        self.recent = [
            _link(
                self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, room),
                partial(self._open_file, path),
                str(path),
            )
            for path in recent_files()
        ]
        for link in self.recent:
            self._recent.addWidget(link)
        self._no_recent.setVisible(not self.recent)
