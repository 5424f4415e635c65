"""The open study as widgets see it: every edit goes through here, and they follow its signals."""

from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, ParamSpec

import numpy as np
from PySide6.QtCore import QObject, Signal

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.files import legible
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.references import without_stale
from nbfreq_desktop.study.model import Setup, Source, Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.storage.file import Viewpoint
from nbfreq_desktop.study.storage.history import History
from nbfreq_desktop.topics.report.outline import LOOKING, Focus
from nbfreq_desktop.topics.shape.histogram import histogram_chart
from nbfreq_desktop.topics.shape.rotation import rows_between
from nbfreq_desktop.topics.shape.summary import in_words
from nbfreq_desktop.ui.tasks import TaskRunner

P = ParamSpec("P")
NO_ROWS = np.empty(0, np.intp)
_LARGE = 50_000
CANCELLED = "You cancelled this calculation."


def _changer(fields: Callable[P, Setup]) -> Callable[Concatenate["Document", str, P], None]:
    def change(document: "Document", name: str, /, *_: P.args, **changes: P.kwargs) -> None:
        document.edit(name, document.study.changed(**changes))  # type: ignore[arg-type]

    return change


class Document(QObject):
    edited = Signal()
    #: Why an edit was not made.
    refused = Signal(str)
    #: `analysis` or `problem` now belongs to the study as it stands.
    analysed = Signal()
    #: With the widget that made the selection.
    selected = Signal(object)
    stored = Signal()
    #: A request to export or to copy a figure: its `Recipe`, and the zoomed range of x or None.
    export_wanted = Signal(object, object)
    copy_wanted = Signal(object, object)
    #: The same, to add a figure or a `ResultTable` to the report.
    pin_wanted = Signal(object, object)
    #: A request to save a composed `Drawing`, and the window that asks.
    save_wanted = Signal(object, object)
    #: The viewpoint has moved to another place or view.
    place_wanted = Signal()
    command_wanted = Signal(str)

    def __init__(
        self,
        study: Study,
        path: Path | None = None,
        fingerprint: str | None = None,
        viewpoint: Viewpoint | None = None,
        unsaved: bool = False,
        pasted: str = "",
    ) -> None:
        """`fingerprint` is that of the file at `path`, as it was last read or written here."""
        super().__init__()
        self._analysing, self._selecting = TaskRunner(self), TaskRunner(self)
        self._analysing.cancelled.connect(lambda: self._fail(CANCELLED))
        self.history = History(study)
        self.session = Session(study)
        self.path, self.fingerprint = path, fingerprint
        #: Widgets keep it up to date, and start from it.
        self.viewpoint = viewpoint or Viewpoint()
        self._pasted = pasted
        self._saved = None if unsaved else study
        #: The last analysis that landed. It is out of date while `pending`.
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
        return legible(self.path.name if self.path else self.study.table.name)

    @property
    def source(self) -> Source | str | None:
        """The files or pasted text that the data were read from, if there is one."""
        return self.study.source or self._pasted or None

    @property
    def modified(self) -> bool:
        return self.study != self._saved

    @property
    def large(self) -> bool:
        """Whether exact results take long enough that they should wait for a drag to rest."""
        return self.study.table.rows > _LARGE

    @property
    def pending(self) -> bool:
        return self._analysing.busy

    @property
    def same_series(self) -> bool:
        """Whether `analysis` is of the numbers now chosen, though perhaps at another ζ."""
        done = self._analysed_session
        return done is not None and done.series_key == self.session.series_key

    @property
    def focus(self) -> Focus:
        """What the user looks at, or last did, of all that a report can be about."""
        place, views = self.viewpoint.place, self.viewpoint.views
        place = place if place in LOOKING else views.get("report", "shape")
        return Focus(place, views.get(place))

    def go(self, place: str, view: str | None = None) -> None:
        """Shows a place of `places.PLACES`, and perhaps one of its views."""
        if self.viewpoint.place in LOOKING:
            self.viewpoint.views["report"] = self.viewpoint.place
        self.viewpoint.place = place
        if view is not None:
            self.viewpoint.views[place] = view
        self.place_wanted.emit()

    def run(self, command: str) -> None:
        """Runs a command by its id."""
        self.command_wanted.emit(command)

    def expect_file(self) -> None:
        """The user wants a study file, so the study is unsaved until there is one."""
        if self.path is None or not self.path.exists():
            self._saved = None
            self.stored.emit()

    def mark_saved(self, study: Study, path: Path, fingerprint: str) -> None:
        self._saved, self.path, self.fingerprint = study, path, fingerprint
        self.stored.emit()

    def edit(self, name: str, study: Study, gesture: object = None) -> None:
        """The one way to change the study. `name` completes "Undo …"."""
        try:
            if stale := without_stale(study)[1]:  # as from a dialog that the data changed under
                raise UserError(stale[0])
            changed = self.history.record(name, study, gesture)
        except UserError as refusal:
            self.edited.emit()  # the controls go back to what holds
            self.refused.emit(str(refusal))
            return
        if changed:
            self.refresh(dragging=gesture is not None)

    def guess(self, name: str, study: Study) -> None:
        """An edit that the app makes unasked. It can be undone, and alone is not worth saving."""
        untouched = not self.modified
        self.edit(name, study)
        if untouched:
            self._saved = self.study
            self.stored.emit()

    #: An edit of the set-up, as in `change("naming of rows", followed=())`.
    change = _changer(Setup)

    def change_part(
        self, name: str, part: Callable[P, object], /, *_: P.args, **changes: P.kwargs
    ) -> None:
        self.edit(name, self.study.changed_part(part, *_, **changes))

    def set_zeta(self, zeta: float | None, gesture: object = None) -> None:
        """A ζ has its meaning on the scale in use, so that scale is then kept."""
        study, settings = self.study, self.setup.settings
        open_choice = settings.log10 is None and settings.preset == "automatic"
        if zeta is not None and open_choice and self.same_series:
            assert self.analysis is not None and self._analysed_session is not None
            study = study.changed_part(Settings, log10=self.analysis.result.log10)
            # The numbers on show are still the chosen ones, so a drag goes on unbroken.
            self._analysed_session = self._analysed_session.on(study)
        self.edit("change of ζ", edits.set_zeta(study, zeta), gesture)

    def undo(self) -> None:
        self.history.undo()
        self.refresh()

    def redo(self) -> None:
        self.history.redo()
        self.refresh()

    def refresh(self, dragging: bool = False) -> None:
        table = self.study.table
        session = self.session = self.session.on(self.history.study)
        self._analysing.run(
            "Analysing",
            lambda progress: _analyse(session, progress),
            lambda analysis: self._land(session, analysis, ""),
            self._fail,
            wait=self.large and dragging,
        )
        # Only now, or those who follow the selection would take the old analysis for current.
        if session.study.table.source_rows is not table.source_rows:
            self.select(NO_ROWS)
        self.edited.emit()

    def _fail(self, problem: str) -> None:
        self._land(None, None, problem)

    def _land(self, session: Session | None, analysis: Analysis | None, problem: str) -> None:
        self._analysed_session, self.analysis, self.problem = session, analysis, problem
        self.analysed.emit()

    def select(self, rows: np.ndarray, origin: object = None) -> None:
        self._selecting.discard()
        if len(rows) or len(self.selection):
            self.selection = rows
            self.selected.emit(origin)

    def select_between(self, low: float, high: float) -> None:
        if (analysis := self.analysis) is not None:
            self._selecting.run(
                "Selecting",
                lambda _: rows_between(analysis, low, high),
                self.select,
                lambda _: None,
            )


def _analyse(session: Session, progress: Progress) -> Analysis:
    analysis = session.analysis(progress)
    # Results are lazy. Asking once here leaves the GUI thread nothing to compute.
    for fraction, ask in ((0.6, histogram_chart), (0.8, in_words)):
        progress(fraction)
        ask(analysis)
    _ = analysis.account
    return analysis
