"""The open study as widgets see it: they edit it through a `Document` and follow its signals."""

from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, ParamSpec

import numpy as np
from PySide6.QtCore import QObject, Signal

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.files import replace_surrogates
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.references import without_stale
from nbfreq_desktop.study.model import Source, Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.storage.file import Viewpoint
from nbfreq_desktop.study.storage.history import History
from nbfreq_desktop.topics.report.outline import REPORTED_PLACES, Focus
from nbfreq_desktop.topics.shape.histogram import histogram_chart
from nbfreq_desktop.topics.shape.rotation import rows_between
from nbfreq_desktop.topics.shape.summary import in_words
from nbfreq_desktop.ui.tasks import TaskRunner

P = ParamSpec("P")
NO_ROWS = np.empty(0, np.intp)
_LARGE_ROWS = 50_000
CANCELLED = "You cancelled this calculation."


def _typed_change_method(
    fields: Callable[P, Setup],
) -> Callable[Concatenate["Document", str, P], None]:
    """Builds `Document.change`, so that mypy checks its keywords against `Setup`'s fields."""

    def change(document: "Document", name: str, /, *_: P.args, **changes: P.kwargs) -> None:
        document.edit(name, document.study.changed(**changes))  # type: ignore[arg-type]

    return change


class Document(QObject):
    """One open study, with its undo history, current analysis and selection.

    Parameters
    ----------
    study : Study
        The study to start from.
    path, fingerprint, viewpoint : optional
        As the attributes below.
    unsaved : bool
        Whether the study counts as modified from the start, as pasted or recovered data do.
    pasted : str
        The clipboard text that the data came from, kept so that it can be read again.

    Attributes
    ----------
    history : History
        The undo and redo stacks.
    session : Session
        The current study with its cache of results. Each edit replaces it, so a worker can safely
        keep the one that it was given.
    path : Path or None
        The study file, or None if there is none yet.
    fingerprint : str or None
        Identifies that file's content when it was last read or written here, so that saving can
        notice changes made elsewhere.
    viewpoint : Viewpoint
        The place and views on display. Widgets start from it and update it. It is not part of the
        undo history.
    analysis : Analysis or None
        The last finished analysis of the chosen column. It is out of date while `pending`.
    problem : str
        Why there is no analysis, as a message for the user; otherwise empty.
    selection : ndarray of int
        The indices of the selected rows, shared by all plots and tables.
    """

    #: The study has changed, by an edit, an undo or a redo.
    edited = Signal()
    #: An edit was rejected. Carries the message for the user.
    refused = Signal(str)
    #: `analysis` or `problem` is now up to date with the study.
    analysed = Signal()
    #: `selection` has changed. Carries the widget that changed it, or None.
    selected = Signal(object)
    #: `modified`, `path` or `fingerprint` may have changed without an edit, as after a save.
    stored = Signal()
    #: Requests to export or to copy a figure. They carry its `Recipe`, and the zoomed range of x
    #: or None.
    export_requested = Signal(object, object)
    copy_requested = Signal(object, object)
    #: A request to add a figure or a `ResultTable` to the report, with the same arguments.
    pin_requested = Signal(object, object)
    #: A request to save a figure of several panels. Carries it, and the window that asks.
    save_requested = Signal(object, object)
    #: A request to show the Format pane. Carries a figure's view, and the name of the option to go
    #: to, or "" to open or close the pane.
    format_requested = Signal(object, str)
    #: A figure's view has been drawn, shown or hidden.
    figure_changed = Signal()
    #: `viewpoint` names another place or view, which the window should now show.
    place_requested = Signal()
    #: A request to run the menu command with this id.
    command_requested = Signal(str)

    def __init__(
        self,
        study: Study,
        path: Path | None = None,
        fingerprint: str | None = None,
        viewpoint: Viewpoint | None = None,
        unsaved: bool = False,
        pasted: str = "",
    ) -> None:
        super().__init__()
        self._analysis_runner, self._selection_runner = TaskRunner(self), TaskRunner(self)
        self._analysis_runner.cancelled.connect(lambda: self._fail(CANCELLED))
        self.history = History(study)
        self.session = Session(study)
        self.path, self.fingerprint = path, fingerprint
        self.viewpoint = viewpoint or Viewpoint()
        self._pasted = pasted
        self._saved_study = None if unsaved else study
        self.analysis: Analysis | None = None
        self._analysed_session: Session | None = None
        self.problem = ""
        self.selection = NO_ROWS

    @property
    def study(self) -> Study:
        return self.session.study

    @property
    def setup(self) -> Setup:
        return self.session.setup

    @property
    def title(self) -> str:
        return replace_surrogates(self.path.name if self.path else self.study.table.name)

    @property
    def source(self) -> Source | str | None:
        """The files or pasted text that the data were read from, if there is one."""
        return self.study.source or self._pasted or None

    @property
    def modified(self) -> bool:
        return self.study != self._saved_study

    @property
    def large(self) -> bool:
        """Whether the table is so long that analysis should wait until a drag pauses."""
        return self.study.table.rows > _LARGE_ROWS

    @property
    def pending(self) -> bool:
        """Whether a new analysis is being computed."""
        return self._analysis_runner.busy

    @property
    def same_series(self) -> bool:
        """Whether `analysis` is of the numbers now chosen, though perhaps at another ζ."""
        done = self._analysed_session
        return done is not None and done.series_key == self.session.series_key

    @property
    def focus(self) -> Focus:
        """The place and view that the report is about: the current or the last reportable one."""
        place, views = self.viewpoint.place, self.viewpoint.views
        place = place if place in REPORTED_PLACES else views.get("report", "shape")
        return Focus(place, views.get(place))

    def go(self, place: str, view: str | None = None) -> None:
        """Shows a place of `places.registry.PLACES`, and optionally one of its views."""
        if self.viewpoint.place in REPORTED_PLACES:
            self.viewpoint.views["report"] = self.viewpoint.place
        self.viewpoint.place = place
        if view is not None:
            self.viewpoint.views[place] = view
        self.place_requested.emit()

    def run(self, command: str) -> None:
        """Runs a command by its id."""
        self.command_requested.emit(command)

    def expect_file(self) -> None:
        """Called as a save begins: a study without a file counts as modified until it has one."""
        if self.path is None or not self.path.exists():
            self._saved_study = None
            self.stored.emit()

    def mark_saved(self, study: Study, path: Path, fingerprint: str) -> None:
        self._saved_study, self.path, self.fingerprint = study, path, fingerprint
        self.stored.emit()

    def edit(self, name: str, study: Study, gesture: object = None) -> None:
        """Replaces the study, as one undoable step. Every change goes through here.

        Parameters
        ----------
        name : str
            Completes the menu text "Undo …".
        study : Study
            The study after the edit.
        gesture : object, optional
            Identifies a drag. Consecutive edits with the same gesture make one undo step.
        """
        try:
            if stale := without_stale(study)[1]:  # e.g. a dialog offered a column now gone
                raise UserError(stale[0])
            changed = self.history.record(name, study, gesture)
        except UserError as refusal:
            self.edited.emit()  # resets the controls to the unchanged study
            self.refused.emit(str(refusal))
            return
        if changed:
            self.refresh(dragging=gesture is not None)

    def guess(self, name: str, study: Study) -> None:
        """Makes an automatic edit, which can be undone but does not mark the study as modified."""
        untouched = not self.modified
        self.edit(name, study)
        if untouched:
            self._saved_study = self.study
            self.stored.emit()

    #: Edits fields of the `Setup`, as in `change("naming of rows", followed=())`.
    change = _typed_change_method(Setup)

    def change_part(
        self, name: str, part: Callable[P, object], /, *_: P.args, **changes: P.kwargs
    ) -> None:
        """Edits fields of the part of the `Setup` whose class is `part`."""
        self.edit(name, self.study.changed_part(part, *_, **changes))

    def set_zeta(self, zeta: float | None, gesture: object = None) -> None:
        """Fixes ζ, or makes it automatic with None. Fixing ζ also fixes the scale it refers to."""
        study, settings = self.study, self.setup.settings
        scale_is_automatic = settings.log10 is None and settings.preset == "automatic"
        if zeta is not None and scale_is_automatic and self.same_series:
            assert self.analysis is not None and self._analysed_session is not None
            study = study.changed_part(Settings, log10=self.analysis.result.log10)
            # The displayed values are unchanged, so a drag in progress can continue.
            self._analysed_session = self._analysed_session.on(study)
        self.edit("change of ζ", edits.set_zeta(study, zeta), gesture)

    def undo(self) -> None:
        self.history.undo()
        self.refresh()

    def redo(self) -> None:
        self.history.redo()
        self.refresh()

    def refresh(self, dragging: bool = False) -> None:
        """Switches to the history's current study, starts its analysis and emits `edited`."""
        before, table = self.study, self.study.table
        session = self.session = self.session.on(self.history.study)
        if _differ_only_in_format(before, session.study):
            self.edited.emit()
            return
        self._analysis_runner.run(
            "Analysing",
            lambda progress: _analyse(session, progress),
            lambda analysis: self._set_analysis(session, analysis, ""),
            self._fail,
            debounce=self.large and dragging,
        )
        # After starting the task, so that slots of `selected` see that the analysis is pending.
        if session.study.table.source_rows is not table.source_rows:
            self.select(NO_ROWS)
        self.edited.emit()

    def _fail(self, problem: str) -> None:
        self._set_analysis(None, None, problem)

    def _set_analysis(
        self, session: Session | None, analysis: Analysis | None, problem: str
    ) -> None:
        self._analysed_session, self.analysis, self.problem = session, analysis, problem
        self.analysed.emit()

    def select(self, rows: np.ndarray, origin: object = None) -> None:
        """Selects rows. `origin` is the widget that asks, so that it can ignore the signal."""
        self._selection_runner.discard()
        if len(rows) or len(self.selection):
            self.selection = rows
            self.selected.emit(origin)

    def select_between(self, low: float, high: float) -> None:
        if (analysis := self.analysis) is not None:
            self._selection_runner.run(
                "Selecting",
                lambda _: rows_between(analysis, low, high),
                self.select,
                lambda _: None,
            )


def _differ_only_in_format(old: Study, new: Study) -> bool:
    """Whether the look of figures has changed, and nothing that a result rests on."""
    figures, report = new.setup.figures, new.setup.report
    return old.setup.figures != figures and old.changed(figures=figures, report=report) == new


def _analyse(session: Session, progress: Progress) -> Analysis:
    analysis = session.analysis(progress)
    # Results are computed on first use. Doing that here keeps it off the GUI thread.
    for fraction, ask in ((0.6, histogram_chart), (0.8, in_words)):
        progress(fraction)
        ask(analysis)
    _ = analysis.account
    return analysis
