"""A figure that can be asked for by name: on screen, in the export window and in a report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from nbfreq_desktop.charts.model import Chart, Figure
from nbfreq_desktop.charts.styling import Zoom, with_zoom
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.edits import edit_figure
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureEdits
from nbfreq_desktop.study.setup.model import Setup, ShapeOptions


def _usual_columns(panels: int) -> int:
    if panels == 4:
        return 2
    return 4 if panels > 12 else min(panels, 3)


@dataclass(frozen=True)
class Recipe:
    """How to build one kind of figure from a study.

    Attributes
    ----------
    key
        Identifies it in file names, pins and study files.
    title
        Its name in the window.
    panels
        Computes its charts.
    columns
        How many panels stand side by side. None chooses by their number.
    shared
        Whether all panels plot the same two quantities.
    over_values
        Whether the x axis shows the analysed values. Such a figure is computed only for the range
        and scale on show, so it must be rebuilt when they change.
    of
        What it is a figure of. The user's edits are kept separately for each column, unless it
        is of the whole table.
    options
        The fields of `FigureEdits` that `panels` reads. The Format pane offers them here only.
    family
        Recipes of one family are ways to draw one figure, and share the user's edits.
    """

    key: str
    title: str
    panels: Callable[[Session, Progress], Sequence[Chart]]
    columns: int | None = None
    shared: bool = False
    over_values: bool = False
    of: Literal["column", "comparison", "table"] = "column"
    options: tuple[str, ...] = ()
    family: str = ""

    def slot(self, setup: Setup) -> str:
        """The key under which its edits are kept. A label or limit suits one quantity only."""
        key = self.family or self.key
        compares_columns = self.of == "comparison" and setup.comparing.by is None
        return key if self.of == "table" or compares_columns else f"{key}: {setup.column}"

    def edits(self, setup: Setup) -> FigureEdits:
        """The user's edits to this figure."""
        return setup.figures.edits_of(self.slot(setup))

    def edits_to_build(self, setup: Setup) -> FigureEdits:
        """Those of the edits that `build` reads. The others are applied to what it returns."""
        names = (*self.options, *(("x_limits", "log_x", "log_y") if self.over_values else ()))
        return FigureEdits(**{name: getattr(self.edits(setup), name) for name in names})

    def zoomed(self, session: Session, zoom: Zoom) -> Session:
        """The session in which this figure has the range that it is zoomed to on screen."""
        edits = with_zoom(self.edits(session.setup), zoom)
        return session.on(edit_figure(session.study, self.slot(session.setup), edits))

    def framed(self, session: Session) -> Session:
        """The session with the range and the scale that the user has set for this figure."""
        if not self.over_values:
            return session
        edits, view = self.edits(session.setup), session.setup.view
        study = session.study.changed_part(
            ShapeOptions,
            log_x=view.log_x if edits.log_x is None else edits.log_x,
            log_y=view.log_y if edits.log_y is None else edits.log_y,
        )
        return Session(study, session.cache, edits.x_limits)

    def build(self, session: Session, progress: Progress = silent) -> Figure:
        """Compute the figure. `styling.styled` then applies the user's options to it."""
        session = self.framed(session)
        panels = self.panels(session, progress)
        columns = self.columns or _usual_columns(len(panels))
        return Figure(self.key, self.title, panels, columns, self.shared, self.slot(session.setup))
