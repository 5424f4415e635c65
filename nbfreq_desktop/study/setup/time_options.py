"""The user's choices in the Time place."""

from dataclasses import dataclass
from typing import Literal

Period = Literal["hour", "day", "week", "month", "year", "decade"]
CyclePart = Literal["hour", "weekday", "month", "season"]


@dataclass(frozen=True)
class TimeOptions:
    #: The period over which readings are averaged before changes are looked for, if any.
    every: Period | None = None
    #: The cycle on show. None is the one whose means differ most.
    cycle: CyclePart | None = None
    #: The first and last time of the stretch that is set beside the rest; dates are in seconds.
    stretch: tuple[float, float] | None = None
    #: Whether the shape through time is shaded behind the record.
    shading: bool = True
