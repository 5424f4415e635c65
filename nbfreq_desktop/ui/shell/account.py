"""What became of the file's rows: the notices and the count."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.charts.wording import count
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.data.notices import (
    WARNING_RULES,
    apply_action,
    study_notices,
    unreadable_rows,
)
from nbfreq_desktop.tables import Notice
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.files.importing.notices import NoticeList
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.answer import Banner
from nbfreq_desktop.ui.widgets.controls import column, styled, tool_button
from nbfreq_desktop.ui.widgets.text import button_text

_NOTICE_LINES = 4


class AccountPanel(QWidget):
    """The banner of notices above every place, which takes no room while it is empty.

    It holds those of the import and of the study. The window puts two buttons in its status bar:
    `tally`, which counts the rows used, and `recall`, which brings dismissed notices back.
    """

    #: The `ImportOptions` with which to read the file again.
    reread = Signal(object)
    #: A column's name and a row.
    cell_requested = Signal(str, int)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.tally = tool_button(
            "", "See every row and cell that is not used, and why.", self.show_account
        )
        self.notices = styled(NoticeList(_NOTICE_LINES), "clear")
        self.notices.reread.connect(self.reread)
        self.dismiss = tool_button("", "Put these notes away", self._dismiss, icon="close")
        self.recall = tool_button("", "Show them again.", self._recall)
        self._notes = Banner("note")
        self._notes.text.hide()
        self._notes.line.addWidget(self.notices, 1)
        self._notes.line.addWidget(self.dismiss)
        layout = column(self._notes)
        layout.setContentsMargins(16, 8, 12, 0)
        self.setLayout(layout)
        self._runner = TaskRunner(self)
        self._study_notices: list[Notice] = []
        self._place_count = ""
        self._dismissed_texts: set[str] = set()
        # Each key holds what something was last done for, so that it is not done at every edit.
        self._import_notices_key: object = None
        self._study_notices_key: object = None
        document.edited.connect(self._refresh)
        document.analysed.connect(self._show_row_count)

    def _refresh(self) -> None:
        study, setup = self.document.study, self.document.setup
        table = study.table
        if (
            key := (self.document.session.series_key, setup.label, setup.comparing.factors)
        ) != self._study_notices_key:
            self._study_notices_key = key
            self._runner.run(
                "",
                lambda _: study_notices(study),
                self._set_study_notices,
                lambda _: self._set_study_notices([]),
            )
        if self._import_notices_key != (table, setup.column):
            self._import_notices_key = (table, setup.column)
            self._list_notices()
        self._update_visibility()
        self.tally.setEnabled(setup.column is not None)
        self._show_row_count()

    def _set_study_notices(self, notices: list[Notice]) -> None:
        if notices != self._study_notices:
            self._study_notices = notices
            self._list_notices()
            self._update_visibility()

    def _list_notices(self) -> None:
        """Lists the study's notices, warnings first, and then the import's."""
        table, name = self.document.study.table, self.document.setup.column
        of_study = sorted(self._study_notices, key=lambda each: each.rule not in WARNING_RULES)
        of_import = table.notices_about(each for each in table.columns if each.name == name)
        self.notices.show_notices(
            # The study has its own notice of unreadable cells, which leads to them.
            [*of_study, *(each for each in of_import if each.rule != "unreadable")],
            can_reread=self.document.source is not None,
            actions={notice: partial(self._act_on, notice) for notice in of_study},
        )
        warns = any(notice.rule in WARNING_RULES for notice in of_study)
        self._notes.set_kind("warning" if warns else "note")

    def _act_on(self, notice: Notice) -> None:
        if self._runner.busy:  # the notice is about the study as it was before the last edit
            return
        study = self.document.study
        if notice.rule == "unreadable":
            (name,) = notice.columns
            self.cell_requested.emit(name, int(unreadable_rows(study, name)[0]))
        else:
            self.document.edit(f"“{notice.action}”", apply_action(study, notice))

    def _update_visibility(self) -> None:
        notices = self.notices.notices
        unread = any(notice.text not in self._dismissed_texts for notice in notices)
        self._notes.setVisible(unread)
        self.recall.setText(f"{count(len(notices), 'note')} on the data")
        self.recall.setHidden(unread or not notices)
        self.setVisible(unread)

    def _dismiss(self) -> None:
        self._dismissed_texts.update(notice.text for notice in self.notices.notices)
        self._update_visibility()

    def _recall(self) -> None:
        self._dismissed_texts.clear()
        self._update_visibility()

    def _show_row_count(self) -> None:
        text, analysis = self._place_count, self.document.analysis
        if not text and analysis is not None and self.document.same_series:
            text = analysis.account
        self.tally.setText(button_text(text or count(self.document.study.table.rows, "row")))

    def count_as(self, text: str) -> None:
        """Shows a place's own count of its rows. An empty one shows the chosen column's again."""
        self._place_count = text
        self._show_row_count()

    def show_account(self) -> None:
        from nbfreq_desktop.ui.files.importing import AccountDialog

        document, setup = self.document, self.document.setup
        if setup.column is not None:
            dialog = AccountDialog(document.study.table, setup.column, setup.limits or "omit", self)
            dialog.codes_changed.connect(
                lambda name, codes: document.edit(
                    "change of missing codes",
                    editing.set_missing_codes(document.study, name, codes),
                )
            )
            dialog.cell_requested.connect(self.cell_requested)
            dialog.reread.connect(self.reread)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()
