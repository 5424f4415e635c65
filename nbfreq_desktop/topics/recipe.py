"""A figure that can be asked for by name: on screen, in the export window and in a report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from nbfreq_desktop.charts.model import Chart, Figure
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.model import Setup, ShapeOptions
from nbfreq_desktop.study.session import Session


@dataclass(frozen=True)
class Recipe:
    key: str
    title: str
    panels: Callable[[Session, Progress], Sequence[Chart]]
    #: How many panels stand side by side; None chooses by their number.
    columns: int | None = None
    shared: bool = False
    #: Whether values run across. Such a figure is computed for the axes that it is shown on.
    over_values: bool = False
    #: What it is a figure of. The user's edits to it are kept apart for each such thing.
    of: Literal["column", "comparison", "table"] = "column"

    def slot(self, setup: Setup) -> str:
        """Where this figure's edits are kept, since a label or limit suits one quantity only."""
        if self.of == "table":
            return self.key
        several = self.of == "comparison" and setup.comparing.by is None
        scale = " log10" * bool(setup.settings.log10)
        return f"{self.key}{scale}{'' if several else f': {setup.column}'}"

    def build(self, session: Session, progress: Progress = silent) -> Figure:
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
        columns = self.columns or min(
            len(panels), 2 if len(panels) == 4 else 3 + (len(panels) > 12)
        )
        return Figure(self.key, self.title, panels, columns, self.shared, self.slot(session.setup))
