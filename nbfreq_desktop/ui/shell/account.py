"""What became of the file's rows: the import's notices, entries such as <0.8, and the count."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.charts.wording import count
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.tables import Limits
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.files.importing.notices import NoticeList
from nbfreq_desktop.ui.widgets import dialogs
from nbfreq_desktop.ui.widgets.answer import Banner
from nbfreq_desktop.ui.widgets.controls import ComboBox, column, styled, tool_button
from nbfreq_desktop.ui.widgets.text import button_text

_LIMITS: dict[Limits, str] = {
    "omit": "Leave them out",
    "limit": "Use the limit",
    "half": "Use half of the limit",
}
_NOTICE_LINES = 4


class AccountPanel(QWidget):
    """Banners, which take no room while empty. `tally` and `recall` go in the status bar."""

    #: The `ImportOptions` with which to read the file again.
    reread = Signal(object)
    #: A column's name and a row.
    cell_wanted = Signal(str, int)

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
        self.limits = ComboBox(
            _LIMITS, lambda choice: document.change("choice for limits", limits=choice)
        )
        self.limits.setAccessibleName("What becomes of entries such as <0.8")
        self._limited = Banner("warning")
        self._limited.line.addWidget(self.limits)
        layout = column(self._notes, self._limited)
        layout.setContentsMargins(16, 8, 12, 0)
        self.setLayout(layout)
        self._dismissed: set[object] = set()
        self._noticed: object = None
        self._asked: object = None
        document.edited.connect(self._follow)
        document.analysed.connect(self._count)

    def _follow(self) -> None:
        table, setup = self.document.study.table, self.document.setup
        if self._noticed != (table, setup.column):
            self._noticed = (table, setup.column)
            chosen = (each for each in table.columns if each.name == setup.column)
            # Unreadable cells have a note of their own, which leads to them.
            notices = [each for each in table.notices_about(chosen) if each.rule != "unreadable"]
            self.notices.show_notices(notices, self.document.source is not None)
        limited = table.column(setup.column).limited if setup.column is not None else 0
        base = self.document.study.base
        self.limits.set(setup.limits or "omit")
        self._limited.say(self._about_limits() if limited else "")
        self._arrange()
        self.tally.setEnabled(setup.column is not None)
        if not self.document.same_series:
            self.tally.setText(count(table.rows, "row"))
        if limited and setup.limits is None and self._asked != (base, setup.column):
            self._asked = (base, setup.column)
            QTimer.singleShot(0, self, self._ask_about_limits)

    def _arrange(self) -> None:
        notices = self.notices.notices
        unread = any(notice.text not in self._dismissed for notice in notices)
        self._notes.setVisible(unread)
        self.recall.setText(f"{count(len(notices), 'note')} on the import")
        self.recall.setHidden(unread or not notices)
        self.setVisible(unread or not self._limited.isHidden())

    def _dismiss(self) -> None:
        self._dismissed.update(notice.text for notice in self.notices.notices)
        self._arrange()

    def _recall(self) -> None:
        self._dismissed.clear()
        self._arrange()

    def _count(self) -> None:
        if self.document.analysis is not None:
            self.tally.setText(button_text(self.document.analysis.account))

    def _about_limits(self) -> str:
        name = self.document.setup.column or ""
        cells = self.document.study.table.column(name).limited
        return (
            f"In “{name}”, {count(cells, 'cell')} {'gives' if cells == 1 else 'give'} only a "
            "limit, as “<0.8” does. Leaving them out biases the result, which is then labelled "
            "“detected values only”."
        )

    def _ask_about_limits(self) -> None:
        study = self.document.study
        if self._asked != (study.base, study.setup.column):
            return
        question = f"{self._about_limits()}\n\nWhat should become of them?"
        answer = dialogs.choose(self, question, list(_LIMITS.values()), dismiss="Later")
        if answer is not None:
            self.document.change("choice for limits", limits=list(_LIMITS)[answer])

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
            dialog.cell_wanted.connect(self.cell_wanted)
            dialog.reread.connect(self.reread)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()
