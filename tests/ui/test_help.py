import re

import pytest
from PySide6.QtCore import QUrl

from nbfreq_desktop.assets import DOCS
from nbfreq_desktop.ui.shell.help import HelpWindow


def links(page):
    return re.findall(r"]\(([^)]+)\)", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", sorted(DOCS.glob("*.md")), ids=lambda page: page.name)
def test_every_link_of_the_manual_leads_to_its_heading(page, qtbot):
    manual = HelpWindow(None)
    qtbot.addWidget(manual)
    manual.show()
    browser = manual.browser
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = DOCS / (name or page.name)
        assert target.is_file()
        assert not name.startswith("development/"), "a bundle does not hold those pages"
        if target.suffix == ".md":
            manual.show_page(page.name)
            browser.anchorClicked.emit(QUrl(link))
            title = target.read_text(encoding="utf-8").splitlines()[0].removeprefix("# ")
            assert browser.toPlainText().startswith(title)
        if anchor:
            assert browser.textCursor().block().text().lower().replace(" ", "-") == anchor
            assert browser.viewport().rect().contains(browser.cursorRect())


def test_every_paragraph_of_the_manual_is_drawn(qtbot):
    manual = HelpWindow(None)
    qtbot.addWidget(manual)
    manual.show()
    for name in manual.pages:
        manual.show_page(name)
        document = manual.browser.document()
        document.size()  # finishes the layout
        for number in range(document.blockCount()):
            block = document.findBlockByNumber(number)
            assert block.layout().lineCount() or not block.text(), f"{name}: {block.text()}"


def test_the_developer_pages_link_to_files_that_exist():
    for page in [DOCS.parent / "README.md", *DOCS.glob("development/*.md")]:
        for link in links(page):
            assert (page.parent / link.partition("#")[0]).exists(), f"{link} in {page.name}"
