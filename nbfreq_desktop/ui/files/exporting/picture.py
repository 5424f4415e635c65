"""A figure's preview, rendered just as its file will be."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from nbfreq_desktop.charts.model import Figure
from nbfreq_desktop.charts.styling import size_of
from nbfreq_desktop.charts.wording import number
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.setup.figure_options import OPTIONS, FigureOptions
from nbfreq_desktop.ui.widgets.pictures import scaled_to_fit

# No screen shows more, so a larger output is previewed at this size, with the same layout.
_MOST_PIXELS = 4_000_000


def preview_of(figure: Figure, options: FigureOptions, progress: Progress) -> tuple[QImage, str]:
    """Render a figure as an image, and describe its printed size in words."""
    from nbfreq_desktop.export import figures

    figures.check_page(size := size_of(figure, options), options.dpi)
    width, height = figures.pixels(size, options.dpi)
    measures = f"{number(size[0])} × {number(size[1])} mm"
    if options.format in ("png", "tiff"):
        measures += f", {width:,} × {height:,} pixels at {options.dpi:,} dpi"
    shrink = min(1, (_MOST_PIXELS / (width * height)) ** 0.5)
    smaller = replace(options, dpi=int(max(OPTIONS["dpi"].bounds[0], options.dpi * shrink)))
    return QImage.fromData(figures.render(figure, smaller, "png", progress)), measures


class Picture(QLabel):
    """Shows an image scaled to fit."""

    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.image = QImage()

    def show_image(self, image: QImage) -> None:
        self.image = image
        if not image.isNull():
            self.setPixmap(scaled_to_fit(QPixmap.fromImage(image), self))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_image(self.image)
