"""What the map shows beside the point under the pointer: its text, trace or image."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.description import names_of
from nbfreq_desktop.topics.map.plots.signals import decimated, grey_levels
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.vectors.items import Items
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords
from nbfreq_desktop.ui.widgets.theme import chart_palette

_WIDTH, _HEIGHT, _MOST_LINES = 200, 96, 8


def preview(
    session: Session, items: Items, item: int, pixel_ratio: float
) -> tuple[str, QPixmap | None]:
    """The text and picture for an item's hover box. `pixel_ratio` is the screen's."""
    content, label = items.content, shorten(items.class_of(item))
    if isinstance(content, BagOfWords):
        return "\n".join(filter(None, (label, shorten(content.texts[item][:2000], 280)))), None
    name = shorten(names_of(session, items.rows[[item]])[0], 60)
    lines = [name if label in name else f"{name} ({label})"]
    if isinstance(content, Signals):
        array = content.arrays[item]
        picture = (
            _image(array, content.colours(item), pixel_ratio)
            if content.are_images
            else _trace(array, pixel_ratio)
        )
        picture.setDevicePixelRatio(pixel_ratio)
        return lines[0], picture
    choices, row = inputs.choices_in_force(session), items.rows[[item]]
    for title in [each for each in choices.columns if each not in choices.roles][:_MOST_LINES]:
        lines.append(shorten(f"{title}: {session.study.table.column(title).texts(row)[0]}", 48))
    return "\n".join(lines), None


def _image(pixels: np.ndarray, colours: np.ndarray | None, pixel_ratio: float) -> QPixmap:
    rgb = np.dstack([255 * grey_levels(pixels)] * 3) if colours is None else colours
    rgb, (height, width) = np.ascontiguousarray(rgb, np.uint8), pixels.shape
    image = QImage(rgb.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()
    size = round(_WIDTH * pixel_ratio), round(_HEIGHT * pixel_ratio)
    return QPixmap.fromImage(image.scaled(*size, Qt.AspectRatioMode.KeepAspectRatio))


def _trace(channels: np.ndarray, pixel_ratio: float) -> QPixmap:
    picture = QPixmap(round(_WIDTH * pixel_ratio), round(_HEIGHT * pixel_ratio))
    picture.fill(chart_palette().colour("paper"))
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for ink, levels in enumerate(grey_levels(channels[:_MOST_LINES])):
            steps, levels = decimated(levels)
            x = (steps - 1) / max(channels.shape[1] - 1, 1) * picture.width()
            painter.setPen(pg.mkPen(chart_palette().colour(ink)))
            painter.drawPath(pg.arrayToQPath(x, (0.95 - 0.9 * levels) * picture.height()))
    return picture
