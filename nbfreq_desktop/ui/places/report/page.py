"""The Report place: the list of its items, beside a preview of its pages."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from nbfreq_desktop.charts.wording import count
from nbfreq_desktop.export.outputs import report_file
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study import pinning
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.report.model import Report
from nbfreq_desktop.topics.report.outline import Focus, usual_items
from nbfreq_desktop.topics.report.writing import write_report
from nbfreq_desktop.ui.document import CANCELLED, Document
from nbfreq_desktop.ui.places.report.contents import WIDTH, ContentsList
from nbfreq_desktop.ui.places.report.preview import PagesView
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.answer import Answer
from nbfreq_desktop.ui.widgets.controls import boxed, button, column, labelled, page_margins, row
from nbfreq_desktop.ui.widgets.placeholder import ContentOrPlaceholder
from nbfreq_desktop.ui.widgets.problems import tell
from nbfreq_desktop.ui.widgets.text import plain_label

_FORMATS = {"docx": "Word…", "pdf": "PDF…", "html": "Web page…"}
_HOW_TO_PIN = (
    "This report follows what you last looked at. To make your own, press “Add to report” on any "
    "figure or table. It keeps the column, filters and settings that it has then, so one report "
    "can cover several columns."
)


def _typeset(session: Session, focus: Focus, progress: Progress) -> tuple[Report, bytes, int]:
    """Return the report, its PDF and the number of pages."""
    from nbfreq_desktop.export.pdf_pages import page_count

    report = write_report(session, focus, part(progress, 0, 0.5))
    pdf = report_file(report, "pdf", part(progress, 0.5, 1))
    return report, pdf, page_count(pdf)


class ReportPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.report: Report | None = None
        self.answer, self.contents, self.pages = Answer(), ContentsList(document), PagesView()
        self.preview = ContentOrPlaceholder(self.pages)
        self.title = QLineEdit()
        self.title.editingFinished.connect(self._retitle)
        self.exports = {
            kind: button(
                text,
                partial(document.run, f"export.{kind}"),
                "Save the report in this format.",
                primary=kind == "docx",
            )
            for kind, text in _FORMATS.items()
        }
        self.keep = button(
            "Start from this report",
            self._pin_automatic_items,
            "List its figures and tables here, to reorder, retitle, combine or add to them.",
        )
        self._unpinned = boxed(column(plain_label(_HOW_TO_PIN, muted=True), self.keep, None))
        side = boxed(
            column(labelled("Title of the re&port", self.title), self._unpinned, self.contents)
        )
        side.setFixedWidth(WIDTH * self.fontMetrics().height())
        head, body = row(), row(side)
        head.addWidget(self.answer, 1)
        head.addLayout(row(*self.exports.values()))
        body.addWidget(self.preview, 1)
        layout = page_margins(column(head))
        layout.addLayout(body, 1)
        self.setLayout(layout)
        self._requested: object = None
        self._runner, self._pinning_runner = TaskRunner(self), TaskRunner(self, must_finish=True)
        self._runner.cancelled.connect(lambda: self._fail(CANCELLED))
        document.edited.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._runner.busy:
            self._runner.discard()
            self._requested = None

    def _follow(self) -> None:
        """Rewrite the report if the page is visible and the study or the focus has changed."""
        session, focus = self.document.session, self.document.focus
        if not self.isVisible() or self._requested == (session.study, focus):
            return
        self._requested, pinned = (session.study, focus), bool(session.setup.report.items)
        self._unpinned.setVisible(not pinned)
        self.contents.setVisible(pinned)
        self.contents.follow()
        self.title.setText(session.setup.report.title or "")
        self.answer.say("Writing the report…")
        if not pinned or self.report is None:
            self.preview.notify("")
        self._runner.run(
            "Writing the report", partial(_typeset, session, focus), self._show, self._fail
        )

    def _show(self, outcome: tuple[Report, bytes, int]) -> None:
        report, pdf, pages = outcome
        self.report = report
        self.title.setPlaceholderText(report.title)
        kind = "Your" if self.document.setup.report.items else "A short"
        kinds = ((report.figures, "figure"), (report.tables, "table"))
        parts = (
            " and ".join(count(len(each), noun) for each, noun in kinds if each) or "words alone"
        )
        self.answer.say(f"{kind} report: {parts} on {count(pages, 'page')}")
        self.pages.show_pdf(pdf, pages)
        self.preview.reveal()
        self._enable_exports(True)

    def _fail(self, problem: str) -> None:
        self._requested = self.report = None
        self.answer.say("There is no report yet")
        self.preview.notify(problem, "Try again", self._follow)
        self._enable_exports(False)

    def _enable_exports(self, allowed: bool) -> None:
        for each in (self.keep, *self.exports.values()):
            each.setEnabled(allowed)

    def _retitle(self) -> None:
        study = self.document.study
        report = replace(study.setup.report, title=self.title.text().strip() or None)
        self.document.edit("title of the report", study.changed(report=report))

    def _pin_automatic_items(self) -> None:
        document = self.document
        self._pinning_runner.run(
            "Listing",
            partial(usual_items, document.session, document.focus),
            lambda items: document.edit(
                "start of a report", pinning.with_items(document.study, items)
            ),
            partial(tell, self),
        )
