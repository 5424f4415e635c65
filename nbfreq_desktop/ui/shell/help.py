"""The offline manual, shown from the same files as docs/, and the About box."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import (
    QListWidget,
    QPlainTextEdit,
    QTextBrowser,
    QWidget,
)

from nbfreq_desktop import __version__
from nbfreq_desktop.assets import APP_NAME, CITATION, DOCS
from nbfreq_desktop.ui.widgets.controls import button, column, row
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.text import heading, plain_label

#: The pages that the Help menu lists. The help window lists `_MORE_PAGES` too.
PAGES = {
    "tutorial.md": "Five-minute tutorial",
    "recipes.md": "Recipes for common jobs",
    "window.md": "The window and its keys",
    "reading-the-plots.md": "How to read these plots",
    "method.md": "The method and its limits",
}
_MORE_PAGES = {
    "importing.md": "Opening files",
    "data.md": "Corrections, formulas and weights",
    "comparing.md": "Comparing years and groups",
    "time.md": "Change through time",
    "features.md": "The Map",
    "exporting.md": "Figures, reports and studies",
    "scripting.md": "Command line and Python",
}


def _anchor_of(title: str) -> str:
    """The name by which Markdown links refer to a heading, as on GitHub."""
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Screenshots are fitted to the page, smoothly."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image, ratio = QImage(str(DOCS / QUrl(name).path())), self.devicePixelRatioF()
        width = min(image.width(), self.viewport().width() - 50)
        image = image.scaledToWidth(
            round(width * ratio), Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(ratio)
        return image


class HelpWindow(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, f"{APP_NAME} help")
        self.pages = PAGES | _MORE_PAGES
        self._page = ""
        self.contents = QListWidget()
        self.contents.setAccessibleName("Pages")
        self.contents.addItems(list(self.pages.values()))
        self.contents.setSpacing(2)
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 24)
        self.contents.currentRowChanged.connect(
            lambda index: self.show_page(list(self.pages)[index])
        )
        self.browser = _Browser(openLinks=False)
        self.browser.document().setDocumentMargin(16)
        self.browser.anchorClicked.connect(self._follow_link)
        self.setLayout(row(self.contents, self.browser, margin=6))
        self.resize(1060, 660)

    def _follow_link(self, url: QUrl) -> None:
        self.show_page(url.path() or self._page, url.fragment())

    def show_page(self, name: str, anchor: str = "") -> None:
        """Shows a page of the manual, scrolled to the heading with that anchor if one is given."""
        if not (DOCS / name).is_file():
            return
        self._page = name
        self.contents.blockSignals(True)
        self.contents.setCurrentRow(list(self.pages).index(name) if name in self.pages else -1)
        self.contents.blockSignals(False)
        self.browser.setMarkdown((DOCS / name).read_text(encoding="utf-8"))
        document = self.browser.document()
        block, target = document.begin(), None
        while block.isValid():
            if (style := block.blockFormat()).headingLevel() > 1:
                style.setTopMargin(20)
                style.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(style)
                if _anchor_of(block.text()) == anchor:
                    target = block
            block = block.next()
        # Changing formats in the middle of Qt's lazy layout can leave paragraphs undrawn.
        document.markContentsDirty(0, document.characterCount())
        if target is not None:
            top = document.documentLayout().blockBoundingRect(target).top()
            # Moving to the end lays out the whole page, so that the scroll bar has its full range.
            self.browser.moveCursor(QTextCursor.MoveOperation.End)
            self.browser.setTextCursor(QTextCursor(target))
            self.browser.verticalScrollBar().setValue(round(top))


def show_help(parent: QWidget, page: str) -> None:
    window = parent.findChild(HelpWindow) or HelpWindow(parent)
    window.show()
    window.raise_()
    window.show_page(page)


def show_about(parent: QWidget) -> None:
    from nbfreq_desktop.licences import licence_texts

    dialog = Dialog(parent, f"About {APP_NAME}")
    licences = QPlainTextEdit(licence_texts(), readOnly=True)
    dialog.setLayout(
        column(
            heading(f"{APP_NAME} {__version__}", 1.5),
            plain_label(f"If you publish its results, please cite the method:\n{CITATION}"),
            heading("The software that it is built on"),
            licences,
            row(None, button("Close", dialog.accept)),
            margin=14,
        )
    )
    dialog.resize(720, 520)
    dialog.open()
