"""A weight for each feature, drawn as the data are: as a picture, as traces, or else as bars."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.model import Axis, Bars, Chart, Heat
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.plots.signals import signal_chart
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.vectors.signals import Signals

#: The colour and the legend of the bars below zero, and of those above.
BarStyles = Sequence[tuple[Ink, str]]
_PLAIN: BarStyles = (("muted", ""), ("muted", ""))


def weight_bars(
    names: list[str], weights: np.ndarray, axis: Axis, title: str = "", styles: BarStyles = _PLAIN
) -> Chart:
    """One bar for each name, from the top down."""
    positions = -np.arange(len(names), dtype=float)
    ticks = tuple(zip(positions.tolist(), names, strict=True))
    layers = [
        Bars(weights[side], positions[side], ink, name)
        for side, (ink, name) in zip((weights < 0, weights >= 0), styles, strict=True)
        if side.any()
    ]
    return Chart(axis, Axis(ticks=ticks), layers, title)


def weights_as_signal(session: Session, weights: np.ndarray, title: str) -> Chart | None:
    """The weights as an image or traces; None unless the features are pixels or readings."""
    content = inputs.items(session).content
    if not isinstance(content, Signals) or not inputs.vectors(session).are_readings:
        return None
    array = weights[: content.arrays[0].size].reshape(content.arrays[0].shape)
    chart = signal_chart(content, array, [], title)
    picture = chart.layers[0]
    if not isinstance(picture, Heat):
        return replace(chart, y=Axis("Weight"))
    grey_levels = 0.5 + 0.5 * array[::-1] / (abs(array).max() or 1)
    caption = "Lighter than mid-grey is a weight above zero, and darker is one below"
    if content.tints is not None:
        caption += ". The weights of colour are not drawn"
    return replace(chart, layers=[replace(picture, shades=grey_levels)], explanation=caption)
