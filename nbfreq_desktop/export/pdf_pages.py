"""Splits PDF files into pages, overlays one page on another, and renders pages as images."""

import io
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from threading import Lock

import pypdfium2 as pdfium
from PIL import Image

from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.setup.figure_options import POINTS_PER_MM

# PDFium is not thread-safe. Its objects are closed under this lock, never by garbage collection.
_pdfium_lock = Lock()


@dataclass(frozen=True)
class Inset:
    """A PDF of one page, and where to overlay it: in millimetres from the page's top left."""

    pdf: bytes
    page: int
    left: float
    top: float
    width: float


def _as_bytes(document: pdfium.PdfDocument) -> bytes:
    document.save(file := io.BytesIO())
    return file.getvalue()


def each_page(pdf: bytes) -> list[bytes]:
    """Split a PDF into one PDF for each page."""

    def single_page(index: int) -> bytes:
        with pdfium.PdfDocument.new() as single:
            single.import_pages(whole, [index])
            return _as_bytes(single)

    with _pdfium_lock, pdfium.PdfDocument(pdf) as whole:
        return [pdf] if len(whole) == 1 else [single_page(index) for index in range(len(whole))]


def with_insets(pdf: bytes, insets: Sequence[Inset]) -> bytes:
    """Overlay the insets on a PDF. They stay vector graphics and searchable text."""
    with _pdfium_lock, ExitStack() as opened:
        document = opened.enter_context(pdfium.PdfDocument(pdf))
        for inset in insets:
            source = opened.enter_context(pdfium.PdfDocument(inset.pdf))
            width, height = source.get_page_size(0)
            scale = inset.width * POINTS_PER_MM / width
            with closing(document[inset.page]) as page:
                with closing(source.page_as_xobject(0, document)) as form:
                    placed = form.as_pageobject()
                bottom = page.get_height() - inset.top * POINTS_PER_MM - scale * height
                place = pdfium.PdfMatrix().scale(scale, scale)
                placed.transform(place.translate(inset.left * POINTS_PER_MM, bottom))
                page.insert_obj(placed)
                page.gen_content()
        return _as_bytes(document)


def page_count(pdf: bytes) -> int:
    with _pdfium_lock, pdfium.PdfDocument(pdf) as document:
        return len(document)


def as_pictures(pdf: bytes, pages: range, width: int, progress: Progress) -> Iterator[Image.Image]:
    """Render these pages as images that are `width` pixels wide."""
    for index, _ in stages(pages, progress):
        with (
            _pdfium_lock,
            pdfium.PdfDocument(pdf) as document,
            closing(document[index]) as page,
            closing(page.render(width / page.get_width())) as bitmap,
        ):
            picture = bitmap.to_pil().convert("RGB")
        yield picture
