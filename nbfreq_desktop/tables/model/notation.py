"""How the numbers of a column are written: plainly, as h:mm:ss, or with labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

#: Both are held as seconds; a time of day counts them from midnight.
Clock = Literal["duration", "time of day"]
#: In seconds. The year is the mean one of the Gregorian calendar.
DAY, WEEK, YEAR = 86_400, 604_800, 31_556_952
#: In seconds since 1970, which began on a Thursday.
FIRST_MONDAY = 4 * DAY
#: Beyond this many seconds a float no longer holds each one, so they are written as a number.
_LONGEST_CLOCK = 2.0**53


@dataclass(frozen=True)
class Notation:
    clock: Clock | None = None
    #: What numbers stand for, as in {5: "Very happy"}.
    labels: Mapping[float, str] = field(default_factory=dict, hash=False)


PLAIN = Notation()


def clock_text(seconds: float, decimals: int | None = None) -> str:
    """As in 26:05:09. Without `decimals`, as many as the seconds have, down to a microsecond."""
    if not abs(seconds) < _LONGEST_CLOCK:
        return f"{seconds:.6g}"
    places = 6 if decimals is None else decimals
    whole, fraction = divmod(round(abs(seconds) * 10**places), 10**places)
    sign = "-" if seconds < 0 and (whole or fraction) else ""
    tail = f".{fraction:0{places}}" if places else ""
    tail = tail.rstrip(".0") if decimals is None else tail
    return f"{sign}{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}{tail}"
