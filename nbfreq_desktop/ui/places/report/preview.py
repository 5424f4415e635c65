"""Shows the pages of the PDF that would be exported, rendering them as they come into view."""

from PIL.Image import Image
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.ui.tasks import TaskRunner

_A4_ASPECT, _GAP = 297 / 210, 12
#: The widest that a page is shown, in font heights. It is about the printed size.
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
        #: The pages near the view, by index. Old ones are shown, stretched, until new ones arrive.
        self.images: dict[int, QImage] = {}
        self._requested: object = None
        self._runner = TaskRunner(self)

    def show_pdf(self, pdf: bytes, count: int) -> None:
        self.pdf, self.count = pdf, count
        self._update_pages()

    def _page_rect(self, page: int) -> QRect:
        room = self.viewport().width()
        width = max(min(room - 2 * _GAP, _WIDEST * self.fontMetrics().height()), 1)
        height = round(width * _A4_ASPECT)
        top = _GAP + page * (height + _GAP) - self.verticalScrollBar().value()
        return QRect((room - width) // 2, top, width, height)

    def _update_pages(self) -> None:
        """Set the scroll range, and start rendering the pages in and next to the view."""
        bar, shown = self.verticalScrollBar(), self.viewport().height()
        page_step = self._page_rect(0).height() + _GAP
        bar.setRange(0, max(0, self.count * page_step + _GAP - shown))
        bar.setPageStep(shown)
        first, last = bar.value() // page_step, (bar.value() + shown) // page_step
        pages = range(max(first - 1, 0), min(last + 2, self.count))
        pdf, width = self.pdf, round(self._page_rect(0).width() * self.devicePixelRatioF())

        def draw(progress: Progress) -> dict[int, QImage]:
            from nbfreq_desktop.export.pdf_pages import as_pictures

            pictures = map(_as_image, as_pictures(pdf, pages, width, progress))
            return dict(zip(pages, pictures, strict=True))

        if pages and self._requested != (pdf, pages, width):
            self._requested = pdf, pages, width
            self._runner.run("", draw, self._show_images, lambda _: None)
        self.viewport().update()

    def _show_images(self, images: dict[int, QImage]) -> None:
        self.images = images
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_pages()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._update_pages()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), self.palette().color(QPalette.ColorRole.Window))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(self.palette().color(QPalette.ColorRole.Mid))
            for page in range(self.count):
                if (rect := self._page_rect(page)).intersects(event.rect()):
                    painter.fillRect(rect, Qt.GlobalColor.white)
                    if page in self.images:
                        painter.drawImage(rect, self.images[page])
                    painter.drawRect(rect.adjusted(-1, -1, 0, 0))
