"""The curves of all groups on one pair of axes, which Shape shows as soon as rows are grouped."""

from functools import partial

from PySide6.QtCore import Signal

from nbfreq_desktop.charts.model import Section
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare import curves, verdict
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.section_page import SectionPage
from nbfreq_desktop.ui.widgets.answer import WAITING
from nbfreq_desktop.ui.widgets.controls import button, row


def _section(session: Session, progress: Progress) -> Section:
    words = verdict.in_words(compare(session, part(progress, 0, 0.6)))
    return Section("Groups", words, figures=[curves.OVERLAY.build(session, part(progress, 0.6, 1))])


class GroupsPage(SectionPage):
    nested = True
    #: What the groups show, in one sentence; empty where they cannot be shown.
    answered = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document, _section, (curves.OVERLAY,))
        self.answer.hide()
        self._runner.cancelled.connect(partial(self.answered.emit, ""))
        self.test = button("Do they differ?", partial(document.go, "compare"), icon="compare")
        self.set_controls(row(self.test))

    def refresh(self, again: bool = False) -> None:
        super().refresh(again)
        if self._runner.busy:
            self.answered.emit(WAITING)

    def follow_section(self, section: Section) -> None:
        self.answered.emit(section.headline)

    def show_problem(self, problem: str) -> None:
        self.answered.emit("")
        self.body.notify(problem, "Do not group", self._ungroup)

    def _ungroup(self) -> None:
        self.document.edit("choice of groups", edits.compare_by(self.document.study, None))
