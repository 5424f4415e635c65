"""Drawing one series or one picture."""

import numpy as np

from nbfreq_desktop.charts.model import Axis, Chart, Heat, Layer, Line
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.topics.map.vectors.signals import Signals

#: The most series or pictures that one figure has side by side.
MOST_SHOWN = 12
_MOST_CHANNELS, _MOST_STEPS = 12, 2_000
_HIDDEN = Axis(visible=False)


def outline(readings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Steps from 1 and readings to draw: of a long channel, each stretch's lowest and highest."""
    steps = np.arange(len(readings))
    if len(readings) > _MOST_STEPS:
        size = -(-2 * len(readings) // _MOST_STEPS)
        stretches = np.pad(readings, (0, -len(readings) % size), "edge").reshape(-1, size)
        ends = np.sort([stretches.argmin(axis=1), stretches.argmax(axis=1)], axis=0)
        steps = (ends + steps[::size]).T.ravel()
    return steps + 1.0, readings[steps]


def shades(image: np.ndarray) -> np.ndarray:
    return (image - image.min()) / (np.ptp(image) or 1)


def signal_chart(signals: Signals, array: np.ndarray, marks: list[Layer], title: str = "") -> Chart:
    if not signals.channels:
        height, width = array.shape
        picture = Heat(shades(array)[::-1], (0, width), (-height, 0), grey=True)
        return Chart(_HIDDEN, _HIDDEN, [picture, *marks], title, equal_aspect=True)
    several = len(signals.channels) > 1
    lines: list[Layer] = [
        Line(*outline(readings), ink, shorten(signals.channels[ink]) * several, weight=0.7)
        for ink, readings in enumerate(array[:_MOST_CHANNELS])
    ]
    across = Axis("Step", "Time, counted in readings.")
    caption = f"The first {_MOST_CHANNELS} channels" if len(array) > _MOST_CHANNELS else ""
    return Chart(across, Axis("Reading"), [*marks, *lines], title, caption)
