"""The record that describes one statistic in which groups can be compared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from nbfreq_desktop.engine.common import Progress
from nbfreq_desktop.engine.compare.contrasts import Contrasts
from nbfreq_desktop.engine.compare.groups import ComparedGroups

#: What a difference is: one between values of the data, one between shares, Cliff's δ, a ratio
#: of hazards or of SDs, or nothing where there is only a test.
Measure = Literal["values", "shares", "dominance", "hazards", "spreads", "none"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Statistic:
    """All that a comparison knows of one statistic.

    Attributes
    ----------
    name
        Its name in Python, JSON, on the command line and in study files.
    tip
        What it asks, for someone who has to choose one.
    test
        Summarises each group and runs the tests. Results are in the data's units.
    refusal
        A sentence on why it does not suit these groups; empty if it does.
    noun
        What a reader is told that it is, as in "geometric mean".
    measure
        What kind of thing a difference is.
    subject_number
        What each subject's rows are reduced to, as in "mean". Empty if they are not.
    summary
        The name of a `Summary.centre`, where that is not the `noun`.
    falls_on_levels
        Whether its value for ratings is a level, or halfway between two, and so is not rounded.
    has_equal_spread_tests
        Whether `ComparedGroups.equal_spread` chooses between its tests.
    """

    name: str
    tip: str
    test: Callable[[ComparedGroups, Progress | None], Contrasts]
    refusal: Callable[[ComparedGroups], str] = lambda _: ""
    noun: Callable[[ComparedGroups], str]
    measure: Callable[[ComparedGroups], Measure] = lambda _: "values"
    subject_number: Callable[[ComparedGroups], str] = lambda _: "mean"
    summary: str = ""
    falls_on_levels: bool = False
    has_equal_spread_tests: bool = False
