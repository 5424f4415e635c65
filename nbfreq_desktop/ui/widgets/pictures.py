"""Scaling pixmaps for the screen's device pixel ratio."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget


def scaled_to_fit(picture: QPixmap, widget: QWidget) -> QPixmap:
    """Scales `picture` to fit `widget`, keeping its aspect ratio."""
    ratio = widget.devicePixelRatioF()
    scaled = picture.scaled(
        widget.size() * ratio,
        Qt.AspectRatioMode.KeepAspectRatio,
        Qt.TransformationMode.SmoothTransformation,
    )
    scaled.setDevicePixelRatio(ratio)
    return scaled
