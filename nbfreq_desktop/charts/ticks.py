"""Chooses the positions and text of axis ticks, for the window and for exports alike."""

import math
import textwrap
from collections.abc import Sequence
from itertools import pairwise

from nbfreq_desktop.charts.dates import date_ticks
from nbfreq_desktop.charts.model import Axis
from nbfreq_desktop.charts.wording import alike, in_millions, number, shorten
from nbfreq_desktop.study.setup.figure_options import TickFormat
from nbfreq_desktop.tables.model.notation import DAY, clock_text

Ticks = list[tuple[float, str]]
_CLOCK_STEPS = (
    *(count * unit for unit in (1, 60) for count in (1, 2, 5, 10, 15, 30)),
    *(hours * 3600 for hours in (1, 2, 3, 6, 12, 24)),
)
#: Cut any shorter, a label such as "Strongly agree" says nothing.
_SHORTEST_LABEL = 8
#: As multiples of the type size: the width of a digit, and the space between two labels.
_CHARACTER_WIDTH, _LABEL_GAP = 0.62, 0.8

#: A name under a group is wrapped to at most this many lines, or else slanted.
_MOST_NAME_LINES = 3
#: The room that a slanted name takes along the axis, as a multiple of the type size.
_SLANTED_WIDTH = 1.8
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def are_slanted(axis: Axis, length: float) -> bool:
    """Whether the names along a horizontal axis are too long to stand level, even if wrapped."""
    return axis.names and not _wrapped_names(axis, length)


def _wrapped_names(axis: Axis, length: float) -> Ticks:
    """The names of groups, wrapped to the room that each has. Returns [] if they do not fit."""
    assert axis.ticks and axis.limits
    room = length / max(axis.limits[1] - axis.limits[0], 1)
    letters = max(int((room - _LABEL_GAP / 2) / _CHARACTER_WIDTH), 1)
    lines = [textwrap.wrap(text, letters, break_long_words=False) for _, text in axis.ticks]
    if any(
        len(each) > _MOST_NAME_LINES or len(max(each or [""], key=len)) > letters for each in lines
    ):
        return []
    return [(at, "\n".join(each)) for (at, _), each in zip(axis.ticks, lines, strict=True)]


def ticks_for(axis: Axis, low: float, high: float, length: float, across: bool) -> Ticks:
    """As many ticks as have room, each as its value and its text.

    Parameters
    ----------
    axis
        Gives the scale and the notation, and any fixed ticks.
    low, high
        The range on show.
    length
        The length of the axis, as a multiple of the type size.
    across
        Whether the axis is horizontal, so that the width of the labels counts.
    """
    if not (math.isfinite(high - low) and low < high):
        return []
    if axis.ticks is not None:
        if across and axis.names and (wrapped := _wrapped_names(axis, length)):
            return [tick for tick in wrapped if low <= tick[0] <= high]
        own = [tick for tick in axis.ticks if low <= tick[0] <= high]
        needed = len(own) * (1.25 if not across else _SLANTED_WIDTH if axis.names else _width(own))
        return own[:: max(1, math.ceil(needed / max(length, 1)))]
    ticks = _stepped_ticks(axis, low, high, length, across) or _round_ticks(
        axis, low, high, length, across
    )
    return _with_value_labels(ticks, axis, (low, high), length, across) or ticks


def _with_value_labels(
    ticks: Ticks, axis: Axis, window: tuple[float, float], length: float, across: bool
) -> Ticks:
    """Add a tick such as "5 Agree" for each labelled value. Returns [] if there is no room."""
    low, high = window
    labels = {at: label for at, label in axis.notation.labels.items() if low <= at <= high}
    if not labels or len(labels) > length:
        return []
    positions = sorted({*labels, *(at for at, _ in ticks if at == round(at))})
    scale = math.log if axis.log else float
    gap = min(
        (scale(b) - scale(a) for a, b in pairwise(positions)), default=scale(high) - scale(low)
    )
    room = length * gap / (scale(high) - scale(low))
    if across:
        letters = min(int((room - _LABEL_GAP) / _CHARACTER_WIDTH) - 2, 24)
    else:
        letters = 16 if room >= 1.25 else 0
    if letters < min(_SHORTEST_LABEL, max(map(len, labels.values()))):
        return []
    return [
        (at, f"{text} {shorten(labels[at], letters)}" if at in labels else text)
        for at, text in _formatted(positions, None)
    ]


def _stepped_ticks(axis: Axis, low: float, high: float, length: float, across: bool) -> Ticks:
    """Ticks at the user's step, or at the least multiple of it at which their labels fit."""
    if not axis.step or axis.log or not (high - low) / axis.step < 1e12:
        return []
    times = max(1, math.ceil((high - low) / axis.step / max(length, 1)))
    while values := _multiples(step := times * axis.step, low, high):
        ticks = (
            _clock_texts(axis, values, step)
            if axis.notation.clock
            else _formatted(values, step, axis.numbers)
        )
        if len(ticks) < 2 or (len(ticks) - 1) * (_width(ticks) if across else 1.2) <= length:
            return ticks
        times += max(1, times // 4)
    return []


def _round_ticks(axis: Axis, low: float, high: float, length: float, across: bool) -> Ticks:
    """Try ever fewer ticks at round values, until their labels fit."""
    ticks: Ticks = []
    clock = axis.notation.clock
    for most in range(9, 0, -1):
        if axis.dates:
            candidate = date_ticks(low, high, most)
        elif clock:
            candidate = _clock_ticks(axis, low, high, most)
        elif axis.log and len(values := _log_values(low, high, most)) > 1:
            candidate = _formatted(values, None, axis.numbers)
        else:
            # Ticks finer than the decimals on show would be given numbers that are wrong.
            least_step = 10.0**-axis.numbers if isinstance(axis.numbers, int) else 0
            least_step = (
                max(least_step, axis.whole) if high - low > max(least_step, axis.whole) else 0
            )
            step = _round_step(max((high - low) / most, least_step))
            candidate = _formatted(_multiples(step, low, high), step, axis.numbers)
        # A single tick gives no scale, so the previous ticks are kept if they do not touch.
        if len(candidate) < 2 and len(ticks) * (_width(ticks) if across else 1.2) <= length:
            break
        ticks = candidate or ticks
        if len(ticks) * (_width(ticks) + 0.6 if across else 2.0) <= length:
            break
    return ticks


def _width(ticks: Ticks) -> float:
    """The width of the widest label with its gap, as a multiple of the type size."""
    return _CHARACTER_WIDTH * max((len(text) for _, text in ticks), default=0) + _LABEL_GAP


def _round_step(least: float) -> float:
    """The smallest 1, 2 or 5 times a power of ten that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * 0.999)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _clock_ticks(axis: Axis, low: float, high: float, most: int) -> Ticks:
    """About `most` ticks at round seconds, minutes or hours."""
    least = (high - low) / most
    step = _round_step(least) if least < 1 else 3600 * _round_step(least / 3600)
    step = next((each for each in _CLOCK_STEPS if each >= least > 0.5), step)
    values = _multiples(step, low, high)
    if axis.log and high > 10 * low:
        hours = _log_values(2 * DAY / 3600, max(high, 3 * DAY) / 3600, most)
        values = [at for at in (*_CLOCK_STEPS, *(3600 * h for h in hours)) if low <= at <= high]
        values = values[:: math.ceil(len(values) / most) or 1] or _log_values(low, high, most)
        step = min(values, default=1)
    return _clock_texts(axis, values, step)


def _clock_texts(axis: Axis, values: Sequence[float], step: float) -> Ticks:
    decimals = max(0, math.ceil(-math.log10(step) - 1e-9))
    daily = axis.notation.clock == "time of day"
    return [
        (at, clock_text(at % DAY if daily and at != DAY else at, decimals).replace("-", "−"))
        for at in values
    ]


def _log_values(low: float, high: float, most: int) -> list[float]:
    """At most `most` round values for a log axis: 1, 2, 5, 10, … or powers of ten."""
    powers = range(math.floor(math.log10(low)), min(math.ceil(math.log10(high)) + 1, 308))
    for factors in ((1, 2, 5), (1,)):
        values = [f * 10.0**p for p in powers for f in factors if low <= f * 10.0**p <= high]
        if len(values) <= most:
            break
    return values[:: max(1, math.ceil(len(values) / most))]


def _in_format(value: float, step: float | None, numbers: TickFormat) -> str:
    """A tick's number in the user's format, with more decimals only if it would else be wrong."""
    if numbers == "percent":
        return f"{number(100 * value, 4, step and 100 * step)}%"
    if numbers == "powers" and value:
        factor, power = f"{value:.9e}".split("e")
        raised = f"10{str(int(power)).translate(_SUPERSCRIPTS)}"
        return raised if float(factor) == 1 and not step else f"{float(factor):g}×{raised}"
    needed = len(f"{value:.9f}".rstrip("0").partition(".")[2])
    if isinstance(numbers, int):
        return f"{value:.{max(numbers, needed)}f}"
    return f"{value:,.{needed}f}"


def _formatted(
    values: Sequence[float], step: float | None, numbers: TickFormat | None = None
) -> Ticks:
    """Write the values in one style. `step` is their spacing, if it is even."""
    if numbers is not None:
        return [(value, _in_format(value, step, numbers).replace("-", "−")) for value in values]
    texts = [number(value, 4, step) for value in values]
    if step and not any("e" in text for text in texts):
        decimals = max((len(text.partition(".")[2]) for text in texts), default=0)
        texts = [f"{value:.{decimals}f}" for value in values] if decimals else texts
    short = [in_millions(value) for value in values]
    if all(words or abs(value) < 1e6 for words, value in zip(short, values, strict=True)):
        texts = [words or text for words, text in zip(short, texts, strict=True)]
    texts = alike(texts)
    return [(value, text.replace("-", "−")) for value, text in zip(values, texts, strict=True)]
