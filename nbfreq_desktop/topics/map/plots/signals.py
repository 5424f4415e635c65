"""Drawing one series or one picture."""

import numpy as np

from nbfreq_desktop.charts.model import Axis, Chart, Heat, Layer, Line
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.topics.map.vectors.signals import Signals

#: The most series or pictures that one figure has side by side.
MOST_SHOWN = 12
_MOST_CHANNELS, _MOST_STEPS = 12, 2_000
_HIDDEN = Axis(visible=False)


def decimated(readings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The steps (from 1) and readings to draw for one channel.

    A long channel is cut into stretches, and only the lowest and highest of each are kept.
    """
    steps = np.arange(len(readings))
    if len(readings) > _MOST_STEPS:
        size = -(-2 * len(readings) // _MOST_STEPS)
        stretches = np.pad(readings, (0, -len(readings) % size), "edge").reshape(-1, size)
        ends = np.sort([stretches.argmin(axis=1), stretches.argmax(axis=1)], axis=0)
        steps = (ends + steps[::size]).T.ravel()
    return steps + 1.0, readings[steps]


def grey_levels(image: np.ndarray) -> np.ndarray:
    """The values rescaled to run from 0 to 1."""
    return (image - image.min()) / (np.ptp(image) or 1)


def signal_chart(
    signals: Signals,
    array: np.ndarray,
    overlays: list[Layer],
    title: str = "",
    colours: np.ndarray | None = None,
) -> Chart:
    """An image, or a line for each channel of a series, together with the `overlays`.

    `colours` are the image's RGB bytes, if it has any.
    """
    if signals.are_images:
        height, width = array.shape
        picture = Heat(
            grey_levels(array)[::-1],
            (0, width),
            (-height, 0),
            grey=True,
            colours=None if colours is None else colours[::-1],
        )
        return Chart(_HIDDEN, _HIDDEN, [picture, *overlays], title, equal_aspect=True)
    # A single channel needs no legend.
    names = [shorten(name) for name in signals.channels] if len(signals.channels) > 1 else [""]
    lines: list[Layer] = [
        Line(*decimated(readings), ink, names[ink], weight=0.7)
        for ink, readings in enumerate(array[:_MOST_CHANNELS])
    ]
    across = Axis("Step", "Time, counted in readings.")
    caption = f"The first {_MOST_CHANNELS} channels" if len(array) > _MOST_CHANNELS else ""
    return Chart(across, Axis("Reading"), [*overlays, *lines], title, caption)
