"""Rows, in the bar: what the app takes the rows to be, and the dialog and question that set it."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QPushButton, QSizePolicy

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data import row_edits
from nbfreq_desktop.study.data.compared_columns import compared_columns
from nbfreq_desktop.study.data.row_roles import RowRoles
from nbfreq_desktop.study.data.row_words import question_text, roles_sentence
from nbfreq_desktop.study.data.series import series_of
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureOptions
from nbfreq_desktop.study.setup.pins import Contents
from nbfreq_desktop.study.setup.weighting import WEIGHT_KINDS, WeightKind
from nbfreq_desktop.tables import Limits
from nbfreq_desktop.tables.roles.events import outcome_columns
from nbfreq_desktop.topics.rows import rows_text
from nbfreq_desktop.topics.time.results.gathering import year_columns
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.answer import WAITING, Banner
from nbfreq_desktop.ui.widgets.controls import ComboBox, button, check_box, column, row, styled
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.text import button_text, plain_label, tooltip

_TIP = "Say which rows belong to one subject, their order in time, weights and censoring."
_LIMITS: dict[Limits, str] = {
    "censor": "Censor them: they count, as beyond their limit",
    "omit": "Leave them out",
    "limit": "Use the limit",
    "half": "Use half of the limit",
}


@dataclass(frozen=True)
class RowsState:
    """What the rows of the place on show are."""

    text: str
    roles: RowRoles
    #: The columns that are compared side by side, if that is what the place does.
    columns: tuple[str, ...] = ()
    #: How many rows the place uses, where those are not the rows of the chosen column.
    account: str = ""


#: Where there is no analysis. The place itself says why.
_UNKNOWN = RowsState("Choose…", RowRoles())


def _map_state(session: Session, progress: Progress) -> RowsState:
    from nbfreq_desktop.topics.map import description
    from nbfreq_desktop.topics.map.results import inputs

    inputs.items(session, progress)
    text, account = description.rows_text(session), description.account(session)
    return RowsState(text, inputs.roles(session), account=account)


def _state(session: Session, place: str, analysis: Analysis | None) -> RowsState:
    study, setup = session.study, session.setup
    if setup.column is None:
        return _UNKNOWN
    names = compared_columns(study) if place == "compare" and not setup.comparing.by else []
    names = year_columns(study) if place == "time" else names
    if len(names) > 1:
        series = [each for name in names for each in series_of(study, name, among=names)]
        return RowsState(rows_text(series), series[0].roles, tuple(names))
    if setup.comparing.by and place == "compare":
        series = series_of(study, setup.column, *setup.comparing.factors)
        return RowsState(rows_text(series), series[0].roles)
    if analysis is None:
        return _UNKNOWN
    return RowsState(
        rows_text([analysis.series], analysis.result.effective_n), analysis.series.roles
    )


class RowsButton(QPushButton):
    """Says what the rows are, and opens the dialog that sets it."""

    #: `state` has been worked out afresh.
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(autoDefault=False)
        styled(self, "field")
        self.document, self._runner = document, TaskRunner(self)
        self.state: RowsState | None = None
        self._key: object = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: RowsDialog(self).open())
        document.edited.connect(self._refresh)
        document.analysed.connect(self._refresh)
        document.place_requested.connect(self._refresh)
        self._show(None)

    def _refresh(self) -> None:
        session, place = self.document.session, self.document.viewpoint.place or "shape"
        comparing = session.setup.comparing
        key: object = session.series_key, comparing.factors, comparing.columns, place
        if place == "map":
            key = session.study.changed(figures=FigureOptions(), report=Contents())
        if key == self._key:
            return
        self._runner.discard()
        self._show(None)
        self._key, analysis = None, self.document.analysis
        if place == "map":
            self._key = key
            self._runner.run(
                "", partial(_map_state, session), self._show, lambda _: self._show(_UNKNOWN)
            )
        elif not self.document.pending:
            self._key = None if analysis is None else key
            self._runner.run(
                "",
                lambda _: _state(session, place, analysis),
                self._show,
                lambda _: self._show(_UNKNOWN),
            )

    def _show(self, state: RowsState | None) -> None:
        self.state = state
        said = f"{state.text}. {roles_sentence(state.roles)}\n" if state else ""
        self.setToolTip(tooltip(said + _TIP))
        self._fit_text()
        self.changed.emit()

    def _fit_text(self) -> None:
        text = self.state.text if self.state else WAITING
        room = self.width() - 2 * self.fontMetrics().height()
        self.setText(
            button_text(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()


class RowsQuestion(Banner):
    """Asks the one thing that a test needs to know, where the app cannot be sure of it."""

    def __init__(self, rows: RowsButton) -> None:
        super().__init__("warning")
        self._rows = rows
        self.yes, self.no = (button("", partial(self._answer, yes)) for yes in (True, False))
        self.line.addWidget(self.yes)
        self.line.addWidget(self.no)
        rows.changed.connect(self._show)

    def _show(self) -> None:
        state, is_comparing = self._rows.state, self._rows.document.viewpoint.place == "compare"
        words = question_text(state.roles, state.columns) if state and is_comparing else None
        if words:
            self.yes.setText(button_text(words.yes))
            self.no.setText(button_text(words.no))
        self.say(words.question if words else "")

    def _answer(self, yes: bool) -> None:
        if (state := self._rows.state) is not None:
            document = self._rows.document
            document.edit(
                "answer about the rows", row_edits.answer(document.study, state.roles, yes)
            )


class RowsDialog(Dialog):
    """Its changes apply at once, so that the user sees what they do."""

    def __init__(self, rows: RowsButton) -> None:
        super().__init__(rows, "What the rows are")
        self._rows, self.document = rows, rows.document
        self.subject = ComboBox(
            {}, self._choose_subject, "The animal, person, plot or other unit that was sampled."
        )
        self.within = ComboBox(
            {},
            self._choose_within,
            "Where the numbers start afresh, as mice 1 to 4 of each treatment.",
        )
        self.paired = check_box(
            "Each row is one subject, so the columns are paired",
            lambda on: self.document.edit("pairing", row_edits.pair_rows(self.document.study, on)),
        )
        self.time = ComboBox(
            {}, self._choose_time, "When each row was measured. Subjects, if any, count before it."
        )
        self.weight = ComboBox(
            {}, self._choose_weight, "A column that says how much, or how often, each row counts."
        )
        self.weight_kind = ComboBox(
            {kind: name for kind, (name, _) in WEIGHT_KINDS.items()},
            lambda kind: self._choose_weight(self.weight.value, kind),
            "\n".join(f"{name}: {tip}" for name, tip in WEIGHT_KINDS.values()),
        )
        self.limits = ComboBox(
            _LIMITS,
            lambda choice: self.document.change("choice for limits", limits=choice),
            "For entries that give only a limit. Any choice but censoring biases the results.",
        )
        self.events = ComboBox(
            {},
            self._choose_events,
            "For times until an event: the column that says whether it happened. In the other "
            "rows, the time is only a lower limit.",
        )
        self.happened = ComboBox(
            {},
            lambda entry: self._choose_events(self.events.value, entry),
            "The entry that means that the event happened. Rows with any other are censored.",
        )
        self.form = QFormLayout()
        self.form.addRow("&Subject", self.subject)
        self.form.addRow("&Numbered within", self.within)
        self.form.addRow("", self.paired)
        self.form.addRow("&Time", self.time)
        self.form.addRow("&Weight", self.weight)
        self.form.addRow("&Kind of weight", self.weight_kind)
        self.form.addRow("&Event", self.events)
        self.form.addRow("It &happened where that is", self.happened)
        self.form.addRow("Beyond a &limit", self.limits)
        self.said = plain_label(muted=True)
        self.guess = button(
            "Guess again", self._guess_again, "Let the app find the subject and time."
        )
        buttons = QDialogButtonBox()
        buttons.addButton(button("Close", self.accept), QDialogButtonBox.ButtonRole.AcceptRole)
        hint = plain_label(
            "Cells of one animal, or readings an hour apart, are alike and so worth fewer rows. "
            "Every interval and test allows for what is set here."
        )
        self.setLayout(
            column(hint, self.form, self.said, None, row(self.guess, buttons), margin=12)
        )
        self.setMinimumWidth(26 * self.fontMetrics().height())
        rows.changed.connect(self._follow)
        self.document.edited.connect(self._follow)
        self._follow()

    def _choose_subject(self, name: str | None) -> None:
        self.document.edit("choice of subject", row_edits.set_subject(self.document.study, name))

    def _choose_within(self, within: tuple[str, ...]) -> None:
        study = row_edits.set_subject(self.document.study, self.subject.value, within)
        self.document.edit("choice of subject", study)

    def _choose_time(self, names: tuple[str, ...]) -> None:
        self.document.edit("choice of time", row_edits.set_time(self.document.study, names))

    def _choose_weight(self, name: str | None, kind: WeightKind | None = None) -> None:
        self.document.edit("choice of weight", edits.weigh_by(self.document.study, name, kind))

    def _choose_events(self, name: str | None, happened: str | None = None) -> None:
        study, times = self.document.study, self.document.setup.column
        if times is not None:
            self.document.edit(
                "choice of event", row_edits.set_events(study, times, name, happened)
            )

    def _follow_censoring(self) -> None:
        table, setup = self.document.study.table, self.document.setup
        events = setup.events_of(setup.column)
        names = [each.name for each in outcome_columns(table) if each.name != setup.column]
        self.events.offer({None: "None: every value is complete"} | {name: name for name in names})
        self.events.set(events and events.column)
        if events is not None:
            self.happened.offer({name: name for name in table.column(events.column).groups()[1]})
            self.happened.set(events.happened[0] if events.happened else None)
        self.limits.set(setup.limits or "omit")
        self.form.setRowVisible(self.events, setup.column is not None and bool(names or events))
        self.form.setRowVisible(self.happened, events is not None)
        self.form.setRowVisible(self.limits, any(each.limited for each in table.columns))

    def _guess_again(self) -> None:
        self.document.edit("guess at the rows", row_edits.guess_again(self.document.study))

    def _follow(self) -> None:
        study, setup, state = self.document.study, self.document.setup, self._rows.state
        numbers = {name: name for name in study.number_columns if name != setup.column}
        self.weight.offer({None: "None"} | numbers)
        self.weight.set(setup.weighting and setup.weighting.column)
        self.weight_kind.set(setup.weighting and setup.weighting.kind)
        self.form.setRowVisible(self.weight_kind, setup.weighting is not None)
        self._follow_censoring()
        self.guess.setEnabled(row_edits.guess_again(study) != study)
        if state is None:
            return
        roles, names = state.roles, [c.name for c in study.table.columns if c.name != setup.column]
        subject, within = (roles.subject or (None,))[0], roles.subject[1:]
        self.subject.offer({None: "None: each row stands alone"} | {name: name for name in names})
        self.subject.set(subject)
        self.within.offer(_choices("The whole table", [n for n in names if n != subject], within))
        self.within.set(within)
        self.time.offer(_choices("None", names, roles.time))
        self.time.set(roles.time)
        self.paired.setChecked(roles.paired)
        self.form.setRowVisible(self.within, subject is not None)
        self.form.setRowVisible(self.paired, subject is None and bool(state.columns))
        self.said.setText(f"Now: {state.text}. {roles_sentence(roles)}")


def _choices(none: str, names: list[str], present: tuple[str, ...]) -> dict[tuple[str, ...], str]:
    """No column, any one, or the several that are in force."""
    return {key: ", ".join(key) or none for key in ((), present, *((name,) for name in names))}
