"""The settings that a finding rests on."""

from dataclasses import dataclass, field

from nbfreq_desktop.study.setup.events import Events
from nbfreq_desktop.study.setup.filters import Filter
from nbfreq_desktop.study.setup.references import ColumnName
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.study.setup.weighting import Weighting
from nbfreq_desktop.tables import Limits


@dataclass(frozen=True)
class Basis:
    """The fields of `Setup` that decide which numbers a column gives, as they were at one moment.

    Each field has the name and the meaning that it has in `Setup`, and is copied by that name.
    """

    filters: tuple[Filter, ...] = ()
    limits: Limits | None = None
    weighting: Weighting | None = None
    periods: dict[ColumnName, float] = field(default_factory=dict)
    events: tuple[Events, ...] = ()
    rows: RowOptions = field(default_factory=RowOptions)
