"""A figure that can be asked for by name: on screen, in the export window and in a report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from nbfreq_desktop.charts.model import Chart, Figure
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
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
        What it is a figure of. The user's edits are kept separately for each column, and for the
        log scale, unless it is of the whole table.
    """

    key: str
    title: str
    panels: Callable[[Session, Progress], Sequence[Chart]]
    columns: int | None = None
    shared: bool = False
    over_values: bool = False
    of: Literal["column", "comparison", "table"] = "column"

    def slot(self, setup: Setup) -> str:
        """The key under which its edits are kept. A label or limit suits one quantity only."""
        if self.of == "table":
            return self.key
        compares_columns = self.of == "comparison" and setup.comparing.by is None
        scale = " log10" if setup.settings.log10 else ""
        column = "" if compares_columns else f": {setup.column}"
        return f"{self.key}{scale}{column}"

    def build(self, session: Session, progress: Progress = silent) -> Figure:
        """Compute the figure. `styling.styled` then applies the user's options to it."""
        if self.over_values:
            edits = session.setup.figures.edits_of(self.slot(session.setup))
            view = session.setup.view
            study = session.study.changed_part(
                ShapeOptions,
                log_x=view.log_x if edits.log_x is None else edits.log_x,
                log_y=view.log_y if edits.log_y is None else edits.log_y,
            )
            session = Session(study, session.cache, edits.x_limits)
        panels = self.panels(session, progress)
        columns = self.columns or _usual_columns(len(panels))
        return Figure(self.key, self.title, panels, columns, self.shared, self.slot(session.setup))
