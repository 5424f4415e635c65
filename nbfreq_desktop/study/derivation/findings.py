"""Where a study gets the function for steps that take an analysis, such as each row's peak.

That function belongs to the topics, which a study may not import. `nbfreq_desktop/__init__.py`
installs it. Python runs that file before any other of the package, so the window, the command line
and scripts cannot forget to. For the same reason, this module must import nothing heavy.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbfreq_desktop.progress import Progress
    from nbfreq_desktop.study.setup.steps import Finding
    from nbfreq_desktop.tables import Column, Table

    ComputeColumns = Callable[[Finding, Table, Progress], list[Column]]

_installed: ComputeColumns


def install(function: ComputeColumns) -> None:
    global _installed
    _installed = function


def compute_columns(step: Finding, inputs: Table, progress: Progress) -> list[Column]:
    """The columns that `step` makes from `inputs`, a table of just the columns that it names."""
    return _installed(step, inputs, progress)
