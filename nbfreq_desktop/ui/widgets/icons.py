"""Line icons from resources/icons/line, in the colours of the current theme."""

from functools import cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from nbfreq_desktop.assets import RESOURCES
from nbfreq_desktop.ui.widgets import theme


@cache
def _picture(name: str, colour: str, width: int, height: int) -> QPixmap:
    drawing = (RESOURCES / "icons" / "line" / f"{name}.svg").read_bytes()
    picture = QPixmap(width, height)
    # A pixmap wider than the icon leaves a gap before the text, which Qt has no setting for.
    square = QRectF(0, 0, min(width, height), min(width, height))
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(drawing.replace(b"currentColor", colour.encode())).render(painter, square)
    return picture


class _Engine(QIconEngine):
    def __init__(self, name: str, ink: str | None) -> None:
        super().__init__()
        self._name, self._ink = name, ink

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        ink = "disabled" if mode == QIcon.Mode.Disabled else self._ink
        colour = theme.colour(ink).name() if ink else "#ffffff"
        return QPixmap(_picture(self._name, colour, size.width(), size.height()))

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        size = rect.size() * painter.device().devicePixelRatio()
        painter.drawPixmap(rect, self.pixmap(size, mode, state))

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._ink)


@cache
def icon(name: str, ink: str | None = "muted") -> QIcon:
    """The icon `name`. `ink` is a key of `theme.COLOURS`, or None for white."""
    return QIcon(_Engine(name, ink))
