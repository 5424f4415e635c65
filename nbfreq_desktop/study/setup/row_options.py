"""What the user has said of the rows: their subject and their time."""

from dataclasses import dataclass

from nbfreq_desktop.study.setup.references import ColumnName


@dataclass(frozen=True)
class RowOptions:
    """What the user has said of the rows. None leaves it to the app's guess, and () is none."""

    #: The columns that together name the sampled unit, such as an animal or a school.
    subject: tuple[ColumnName, ...] | None = None
    #: The columns that together give the order in time, the coarsest first.
    time: tuple[ColumnName, ...] | None = None
    #: False only offers a guess, so that a study from before format 3 keeps its results.
    applies_guesses: bool = True
