"""The report on A4 pages."""

import io
import logging

from fpdf import FPDF, FontFace
from matplotlib.font_manager import FontProperties, findfont

from nbfreq_desktop.export.fonts import BUILT_IN, families_for, font_files
from nbfreq_desktop.export.report import Picture, PrintedTable, Report
from nbfreq_desktop.progress import Progress, stages

_MARGIN, _GAP, _LINE, _TABLE_LINE = 18.0, 4.0, 5.0, 4.2
# A column of phrases is never narrower than this, or it would hold one word a line.
_PHRASE = 30.0
# fontTools reports each font table that it does not subset.
logging.getLogger("fontTools.subset").setLevel(logging.ERROR)


class _Pages(FPDF):
    def footer(self) -> None:
        self.set_y(-12)
        self.set_font("text", size=8)
        self.cell(0, _LINE, str(self.page_no()), align="C")

    def turn(self, sideways: bool) -> None:
        if sideways != (self.w > self.h):
            self.add_page(orientation="L" if sideways else "P")

    def paragraph(self, text: str, points: float, bold: bool = False, room: float = 0) -> None:
        """`room` is what must fit below it on the same page, in millimetres."""
        if self.will_page_break(room + _LINE):
            self.add_page(same=True)
        self.set_font("text", "B" if bold else "", points)
        self.multi_cell(0, 0.5 * points, text, align="L", new_x="LMARGIN", new_y="NEXT")
        self.ln(1.5)


def as_pdf(report: Report, progress: Progress) -> bytes:
    pages = _Pages(format="A4")
    # Otherwise "{nb}" in a user's text would become the number of pages.
    pages.alias_nb_pages(None)  # type: ignore[arg-type]
    pages.set_margins(_MARGIN, _MARGIN)
    pages.set_auto_page_break(True, _MARGIN)
    pages.set_title(report.title)
    _add_fonts(pages, report)
    pages.add_page()
    pages.paragraph(report.title, 16, bold=True)
    pages.paragraph(report.byline, 8)
    for chapter, each in stages(report.chapters, progress):
        pages.turn(sideways=False)
        pages.ln(_GAP)
        pages.paragraph(chapter.title, 13, bold=True, room=25)
        for paragraph in chapter.paragraphs:
            pages.paragraph(paragraph, 9.5)
        _add_pictures(pages, chapter.pictures)
        for table, _ in stages(chapter.tables, each):
            _add_table(pages, table)
    return bytes(pages.output())


def _add_fonts(pages: _Pages, report: Report) -> None:
    texts = [report.title]
    for chapter in report.chapters:
        texts += chapter.paragraphs
        texts += [
            cell for table in chapter.tables for row in (table.header, *table.rows) for cell in row
        ]
    pages.add_font("text", "", font_files()[BUILT_IN])
    pages.add_font("text", "B", str(findfont(FontProperties(family=[BUILT_IN], weight="bold"))))
    others = families_for("".join(texts))[1:]
    for family in others:
        pages.add_font(family, "", font_files()[family])
    pages.set_fallback_fonts(others, exact_match=False)


def _add_pictures(pages: _Pages, pictures: list[Picture]) -> None:
    """At their own size where that fits, and side by side where two do."""
    left, top, bottom = _MARGIN, pages.get_y(), pages.get_y()
    for picture in pictures:
        shrink = min(1, pages.epw / picture.size[0], (pages.eph - 2 * _LINE) / picture.size[1])
        width, height = (side * shrink for side in picture.size)
        if left + width > _MARGIN + pages.epw + 0.1:
            left, top = _MARGIN, bottom
        if top + _LINE + height > pages.page_break_trigger:
            pages.add_page()
            left, top, bottom = _MARGIN, _MARGIN, _MARGIN
        pages.set_font("text", "B", 8.5)
        pages.text(left + 1, top + 3.5, picture.title)
        pages.image(io.BytesIO(picture.png), left, top + _LINE, width, height)
        left, bottom = left + width + _GAP, max(bottom, top + _LINE + height + _GAP / 2)
    pages.set_y(bottom)


def _column_widths(pages: _Pages, table: PrintedTable) -> tuple[list[float], list[float]]:
    """What each column needs to be readable, and to keep its cells on one line."""
    pages.set_font("text", "B", 7)
    least, wanted = [], []
    for name, *cells in zip(table.header, *table.rows, strict=True):
        words = [word[:24] for text in (name, *cells) for word in text.split()] or [""]
        widest = max(map(pages.get_string_width, cells), default=0)
        least.append(max(min(widest, _PHRASE), *map(pages.get_string_width, words)) + 3.3)
        wanted.append(max(widest, pages.get_string_width(name)) + 3.3)
    return least, wanted


def _add_table(pages: _Pages, table: PrintedTable) -> None:
    least, wanted = _column_widths(pages, table)
    pages.turn(sideways=sum(least) > min(pages.w, pages.h) - 2 * _MARGIN)
    pages.ln(1)
    # A short table moves to the next page whole; a long one must break somewhere.
    lines = len(table.rows) + 3 if len(table.rows) <= 20 else 4
    pages.paragraph(table.title, 8.5, bold=True, room=_TABLE_LINE * lines)
    # Whole words first, then whole cells as far as the page allows; failing that, smaller type.
    shrink = min(1, pages.epw / sum(least))
    share = min(1, max(0, pages.epw - sum(least)) / (sum(wanted) - sum(least) or 1))
    widths = [
        shrink * (low + share * (high - low)) for low, high in zip(least, wanted, strict=True)
    ]
    pages.set_font("text", size=7 * shrink)
    pages.set_draw_color(190)
    pages.c_margin = 1.5 * shrink
    with pages.table(
        [table.header, *table.rows],
        width=min(sum(widths), pages.epw),
        col_widths=widths,
        align="LEFT",
        line_height=_TABLE_LINE * shrink,
        borders_layout="HORIZONTAL_LINES",
        headings_style=FontFace(emphasis="BOLD"),
        text_align=["RIGHT" if numeric else "LEFT" for numeric in table.numeric],
        v_align="TOP",
    ):
        pass
    pages.c_margin = 1
    pages.ln(1)
    if table.remark:
        pages.paragraph(table.remark, 7)
