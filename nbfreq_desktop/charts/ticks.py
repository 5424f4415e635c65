"""Where an axis has its ticks, and how they read. Both renderers ask here."""

import math
from collections.abc import Sequence
from itertools import pairwise

from nbfreq_desktop.charts.model import Axis
from nbfreq_desktop.charts.wording import alike, in_millions, number, shorten
from nbfreq_desktop.tables.model.notation import DAY, clock_text

Ticks = list[tuple[float, str]]
_CLOCK_STEPS = (
    *(count * unit for unit in (1, 60) for count in (1, 2, 5, 10, 15, 30)),
    *(hours * 3600 for hours in (1, 2, 3, 6, 12, 24)),
)
#: Cut any shorter, a label such as "Strongly agree" says nothing.
_SHORTEST_LABEL = 8


def ticks_for(axis: Axis, low: float, high: float, length: float, across: bool) -> Ticks:
    """As many round ticks as have room on an axis that is `length` times the type size."""
    if not (math.isfinite(high - low) and low < high):
        return []
    if axis.ticks is not None:
        own = [tick for tick in axis.ticks if low <= tick[0] <= high]
        needed = len(own) * (_width(own) if across else 1.25)
        return own[:: max(1, math.ceil(needed / max(length, 1)))]
    ticks = _round_ticks(axis, low, high, length, across)
    return _with_labels(ticks, axis, (low, high), length, across) or ticks


def _with_labels(
    ticks: Ticks, axis: Axis, window: tuple[float, float], length: float, across: bool
) -> Ticks:
    """The ticks with each labelled value among them, as in "5 Agree"; [] for no room."""
    low, high = window
    labels = {at: label for at, label in axis.notation.labels.items() if low <= at <= high}
    if not labels or len(labels) > length:
        return []
    places = sorted({*labels, *(at for at, _ in ticks if at == round(at))})
    scale = math.log if axis.log else float
    gap = min((scale(b) - scale(a) for a, b in pairwise(places)), default=scale(high) - scale(low))
    room = length * gap / (scale(high) - scale(low))
    letters = min(int((room - 0.8) / 0.62) - 2, 24) if across else 16 * (room >= 1.25)
    if letters < min(_SHORTEST_LABEL, max(map(len, labels.values()))):
        return []
    return [
        (at, f"{text} {shorten(labels[at], letters)}" if at in labels else text)
        for at, text in _labelled(places, None)
    ]


def _round_ticks(axis: Axis, low: float, high: float, length: float, across: bool) -> Ticks:
    ticks: Ticks = []
    clock = axis.notation.clock
    for most in range(9, 0, -1):
        if clock:
            fewer = _clock_ticks(axis, low, high, most)
        elif axis.log and len(values := _log_values(low, high, most)) > 1:
            fewer = _labelled(values, None)
        else:
            step = _round_step(max((high - low) / most, axis.whole and high - low > 1))
            fewer = _labelled(_multiples(step, low, high), step)
        # One tick gives no scale, so two stay wherever they do not touch.
        if len(fewer) < 2 and len(ticks) * (_width(ticks) if across else 1.2) <= length:
            break
        ticks = fewer or ticks
        if len(ticks) * (_width(ticks) + 0.6 if across else 2.0) <= length:
            break
    return ticks


def _width(ticks: Ticks) -> float:
    return 0.62 * max((len(text) for _, text in ticks), default=0) + 0.8


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * 0.999)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _clock_ticks(axis: Axis, low: float, high: float, most: int) -> Ticks:
    least = (high - low) / most
    step = _round_step(least) if least < 1 else 3600 * _round_step(least / 3600)
    step = next((each for each in _CLOCK_STEPS if each >= least > 0.5), step)
    values = _multiples(step, low, high)
    if axis.log and high > 10 * low:
        hours = _log_values(2 * DAY / 3600, max(high, 3 * DAY) / 3600, most)
        values = [at for at in (*_CLOCK_STEPS, *(3600 * h for h in hours)) if low <= at <= high]
        values = values[:: math.ceil(len(values) / most) or 1] or _log_values(low, high, most)
        step = min(values, default=1)
    decimals = max(0, math.ceil(-math.log10(step) - 1e-9))
    daily = axis.notation.clock == "time of day"
    return [
        (at, clock_text(at % DAY if daily and at != DAY else at, decimals).replace("-", "−"))
        for at in values
    ]


def _log_values(low: float, high: float, most: int) -> list[float]:
    powers = range(math.floor(math.log10(low)), min(math.ceil(math.log10(high)) + 1, 308))
    for factors in ((1, 2, 5), (1,)):
        values = [f * 10.0**p for p in powers for f in factors if low <= f * 10.0**p <= high]
        if len(values) <= most:
            break
    return values[:: max(1, math.ceil(len(values) / most))]


def _labelled(values: Sequence[float], step: float | None) -> Ticks:
    texts = [number(value, 4, step) for value in values]
    if step and not any("e" in text for text in texts):
        decimals = max((len(text.partition(".")[2]) for text in texts), default=0)
        texts = [f"{value:.{decimals}f}" for value in values] if decimals else texts
    short = [in_millions(value) for value in values]
    if all(words or abs(value) < 1e6 for words, value in zip(short, values, strict=True)):
        texts = [words or text for words, text in zip(short, texts, strict=True)]
    texts = alike(texts)
    return [(value, text.replace("-", "−")) for value, text in zip(values, texts, strict=True)]
