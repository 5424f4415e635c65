"""The pages of the very PDF that would be exported, drawn as they come into view."""

from PIL.Image import Image
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.ui.tasks import TaskRunner

_A4, _GAP = 297 / 210, 12
#: In lines of text: about the size of the printed page.
_WIDEST = 52


def _as_image(picture: Image) -> QImage:
    shape = picture.width, picture.height, 3 * picture.width, QImage.Format.Format_RGB888
    return QImage(picture.tobytes(), *shape).copy()


class PagesView(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview of the report")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(3 * self.fontMetrics().height())
        self.pdf, self.count = b"", 0
        #: Only those near the view. They stand in, stretched or stale, until new ones arrive.
        self.images: dict[int, QImage] = {}
        self._asked: object = None
        self._runner = TaskRunner(self)

    def show_pdf(self, pdf: bytes, count: int) -> None:
        self.pdf, self.count = pdf, count
        self._arrange()

    def _place_of(self, page: int) -> QRect:
        room = self.viewport().width()
        width = max(min(room - 2 * _GAP, _WIDEST * self.fontMetrics().height()), 1)
        height = round(width * _A4)
        top = _GAP + page * (height + _GAP) - self.verticalScrollBar().value()
        return QRect((room - width) // 2, top, width, height)

    def _arrange(self) -> None:
        bar, shown = self.verticalScrollBar(), self.viewport().height()
        pitch = self._place_of(0).height() + _GAP
        bar.setRange(0, max(0, self.count * pitch + _GAP - shown))
        bar.setPageStep(shown)
        first, last = bar.value() // pitch, (bar.value() + shown) // pitch
        pages = range(max(first - 1, 0), min(last + 2, self.count))
        pdf, width = self.pdf, round(self._place_of(0).width() * self.devicePixelRatioF())

        def draw(progress: Progress) -> dict[int, QImage]:
            from nbfreq_desktop.export.pdf_pages import as_pictures

            pictures = map(_as_image, as_pictures(pdf, pages, width, progress))
            return dict(zip(pages, pictures, strict=True))

        if pages and self._asked != (pdf, pages, width):
            self._asked = pdf, pages, width
            self._runner.run("", draw, self._land, lambda _: None)
        self.viewport().update()

    def _land(self, images: dict[int, QImage]) -> None:
        self.images = images
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), self.palette().color(QPalette.ColorRole.Window))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(self.palette().color(QPalette.ColorRole.Mid))
            for page in range(self.count):
                if (place := self._place_of(page)).intersects(event.rect()):
                    painter.fillRect(place, Qt.GlobalColor.white)
                    if page in self.images:
                        painter.drawImage(place, self.images[page])
                    painter.drawRect(place.adjusted(-1, -1, 0, 0))
