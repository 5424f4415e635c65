"""The report on A4 pages. A figure that does not fit waits for the next page, and text goes on."""

import logging
import unicodedata
from collections import deque
from collections.abc import Iterator

from fpdf import FPDF

from nbfreq_desktop.export.fonts import BUILT_IN, bold_file, families_for, font_files
from nbfreq_desktop.export.pdf_pages import Inset, with_insets
from nbfreq_desktop.export.report.pictures import pictures_of
from nbfreq_desktop.progress import Progress, part, stages
from nbfreq_desktop.topics.report.model import (
    TEXT_WIDTH_MM,
    Heading,
    NumberedFigure,
    NumberedTable,
    Paragraph,
    PrintedTable,
    Report,
)
from nbfreq_desktop.topics.report.tables import fitted_widths

_MARGIN, _GAP = (210 - TEXT_WIDTH_MM) / 2, 4.0
#: Type sizes in points, and a line's height in millimetres for each point.
_BODY, _SMALL, _CELL, _LEADING = 9.0, 8.0, 7.5, 0.48
_HEADINGS = {0: 15.0, 1: 12.0, 2: 10.0}
_PADDING = 1.4
# Shrunk further, a figure's type would be too small to read.
_LEAST_SCALE = 0.85
# A last page that is filled less than this is worth smaller figures to save.
_STUB = 0.15
# A table up to this high moves to the next page whole; a longer one must break somewhere.
_WHOLE_MM = 50.0
# fontTools reports each font table that it does not subset.
logging.getLogger("fontTools.subset").setLevel(logging.ERROR)


def _texts(report: Report) -> Iterator[str]:
    yield report.title
    for block in report.blocks:
        if isinstance(block, Heading | Paragraph):
            yield block.text
        else:
            yield block.title + block.caption
    for table in report.tables:
        yield from (
            cell for grid in table.parts for row in (grid.header, *grid.rows) for cell in row
        )


def _needs_shaping(letters: set[str]) -> bool:
    """It is several times slower, and only scripts that join, stack or run leftwards gain."""
    return any(
        unicodedata.bidirectional(each) in ("R", "AL") or unicodedata.category(each)[0] == "M"
        for each in letters
    )


class _Pages(FPDF):
    def __init__(self, report: Report, pictures: dict[int, bytes], scale: float) -> None:
        super().__init__(format="A4")
        self._figure_scale, self.last_filled = scale, 0.0
        self.pictures, self.insets = pictures, list[Inset]()
        #: The page of each block, by its index.
        self.pages_of: dict[int, int] = {}
        self._waiting: deque[tuple[int, NumberedFigure]] = deque()
        # Otherwise "{nb}" in a user's text would become the number of pages.
        self.alias_nb_pages(None)  # type: ignore[arg-type]
        self.set_margins(_MARGIN, _MARGIN)
        self.set_auto_page_break(False, _MARGIN)
        self.set_title(report.title)
        self.c_margin = 0
        text = "".join(_texts(report))
        self.add_font("text", "", font_files()[BUILT_IN])
        self.add_font("text", "B", bold_file())
        others = families_for(text)[1:]
        for family in others:
            self.add_font(family, "", font_files()[family])
        self.set_fallback_fonts(others, exact_match=False)
        if _needs_shaping(set(text)):
            self.set_text_shaping(True, direction="ltr")
        self.add_page()

    def footer(self) -> None:
        self.set_y(-12)
        self.set_font("text", size=_SMALL)
        self.cell(0, 4, str(self.page_no()), align="C")

    @property
    def room(self) -> float:
        return self.h - _MARGIN - self.y

    def need(self, height: float) -> None:
        """Turns pages until there is this much room. Waiting figures come first on each."""
        while self.room < height and self.y > _MARGIN:
            self.add_page()
            self._place_waiting()

    def finish_figures(self) -> None:
        while self._waiting:
            self.add_page()
            self._place_waiting()

    def lines(self, text: str, points: float, bold: bool = False, width: float = 0) -> list[str]:
        self.set_font("text", "B" * bold, points)
        width = width or self.epw
        if self.get_string_width(text) <= width:
            return [text]
        return self.multi_cell(width, 1, text, align="L", dry_run=True, output="LINES")  # type: ignore[return-value]

    def put(self, line: str, points: float, bold: bool = False, indent: float = 0) -> None:
        self.set_font("text", "B" * bold, points)
        self.set_x(_MARGIN + indent)
        self.cell(0, _LEADING * points, line, new_x="LMARGIN", new_y="NEXT")

    def paragraph(self, text: str, points: float, bold: bool = False, hanging: float = 0) -> None:
        lines = self.lines(text, points, bold, self.epw - hanging)
        for place, line in enumerate(lines):
            # Neither the first line nor the last stands alone on a page.
            pair = len(lines) > 1 and place in (0, len(lines) - 2)
            self.need(_LEADING * points * (1 + pair))
            self.put(line, points, bold, hanging if place else 0)
        self.y += 0.4 * _GAP

    def heading(self, index: int, block: Heading) -> None:
        self.y += 0.6 * _GAP
        self.need(24)
        self.pages_of[index] = self.page
        self.start_section(block.text, block.level - 1)
        self.paragraph(block.text, _HEADINGS[block.level], bold=True)

    def _caption(self, block: NumberedFigure | NumberedTable) -> list[tuple[str, bool]]:
        title = self.lines(f"{block.label}. {block.title}", _SMALL, bold=True)
        rest = self.lines(block.caption, _SMALL) if block.caption else []
        return [(line, True) for line in title] + [(line, False) for line in rest]

    def figure(self, index: int, figure: NumberedFigure) -> None:
        self._waiting.append((index, figure))
        self._place_waiting()

    def _place_waiting(self) -> None:
        while self._waiting:
            index, figure = self._waiting[0]
            caption, (width, height) = self._caption(figure), figure.size_on_page
            scale = min(
                self._figure_scale, (self.room - len(caption) * _LEADING * _SMALL - 1) / height
            )
            if scale < _LEAST_SCALE and self.y > _MARGIN:
                return
            self._waiting.popleft()
            self.pages_of[index], scale = self.page, max(scale, 0.2)
            left = (self.w - scale * width) / 2
            picture = self.pictures[figure.number]
            self.insets.append(Inset(picture, self.page - 1, left, self.y, scale * width))
            self.y += scale * height + 1
            for line, bold in caption:
                self.put(line, _SMALL, bold)
            self.y += _GAP

    def tabulation(self, index: int, table: NumberedTable) -> None:
        caption = self._caption(table)
        for grid in table.parts:
            widths = self._widths(grid)
            header, *rows = (
                [
                    self.lines(text, _CELL, row is grid.header, width - 2 * _PADDING + 0.01)
                    for text, width in zip(row, widths, strict=True)
                ]
                for row in (grid.header, *grid.rows)
            )
            whole = sum(map(_row_height, (header, *rows)))
            first = whole if whole <= _WHOLE_MM else sum(map(_row_height, (header, *rows[:3])))
            self.need(len(caption) * _LEADING * _SMALL + 2 + first)
            self.pages_of.setdefault(index, self.page)
            for line, bold in caption:
                self.put(line, _SMALL, bold)
            caption = [(f"{table.label}, continued", True)]
            self._head(header, widths, grid)
            for row in rows:
                if self.room < _row_height(row):
                    self._rule(widths, 0.1)
                    self.need(_row_height(header) + _row_height(row) + 12)
                    self.put(caption[0][0], _SMALL, bold=True)
                    self._head(header, widths, grid)
                self._row(row, widths, grid)
            self._rule(widths, 0.3)
            self.y += 0.4 * _GAP
        if table.note:
            self.paragraph(table.note, _CELL)
        self.y += 0.6 * _GAP

    def _widths(self, grid: PrintedTable) -> list[float]:
        self.set_font("text", "B", _CELL)
        return fitted_widths(grid, self.get_string_width, 2 * _PADDING)

    def _rule(self, widths: list[float], weight: float) -> None:
        self.set_line_width(weight)
        self.line(_MARGIN, self.y, _MARGIN + sum(widths), self.y)

    def _head(self, header: list[list[str]], widths: list[float], grid: PrintedTable) -> None:
        self.y += 1
        self._rule(widths, 0.3)
        self._row(header, widths, grid, bold=True)
        self._rule(widths, 0.15)

    def _row(
        self, row: list[list[str]], widths: list[float], grid: PrintedTable, bold: bool = False
    ) -> None:
        self.set_font("text", "B" * bold, _CELL)
        left, top = _MARGIN, self.y
        for lines, width, numeric in zip(row, widths, grid.numeric, strict=True):
            for place, line in enumerate(lines):
                self.set_xy(left + _PADDING, top + 0.4 + place * _LEADING * _CELL)
                self.cell(
                    width - 2 * _PADDING, _LEADING * _CELL, line, align="R" if numeric else "L"
                )
            left += width
        self.set_xy(_MARGIN, top + _row_height(row))

    def contents(self, entries: dict[int, tuple[int, str]]) -> dict[int, tuple[int, float]]:
        """Gives the page and height at which each entry awaits its number."""
        places = {}
        self.paragraph("Contents", _HEADINGS[1], bold=True)
        for index, (depth, text) in entries.items():
            self.need(_LEADING * _SMALL)
            places[index] = self.page, self.y
            first, *rest = self.lines(text, _SMALL, not depth, self.epw - 4 * depth - 14)
            self.put(first + "…" * bool(rest), _SMALL, not depth, 4 * depth)
        return places

    def number_contents(self, places: dict[int, tuple[int, float]]) -> None:
        last = self.page
        for index, (self.page, y) in places.items():
            # A change of size makes fpdf name the font again, on the page that it is now on.
            self.set_font("text", "", _BODY)
            self.set_font("text", "", _SMALL)
            self.set_xy(_MARGIN, y)
            link = self.add_link(page=self.pages_of[index])
            self.cell(0, _LEADING * _SMALL, str(self.pages_of[index]), align="R", link=link)
        self.page = last
        self.set_font("text", "", _BODY)


def _row_height(row: list[list[str]]) -> float:
    return max(map(len, row)) * _LEADING * _CELL + 0.8


def _typeset(
    report: Report, pictures: dict[int, bytes], scale: float, progress: Progress
) -> _Pages:
    pages = _Pages(report, pictures, scale)
    pages.paragraph(report.title, _HEADINGS[0], bold=True)
    pages.paragraph(report.byline, _SMALL)
    places = pages.contents(report.contents) if report.contents else {}
    for (index, block), _ in stages(list(enumerate(report.blocks)), progress):
        match block:
            case Heading():
                pages.heading(index, block)
            case Paragraph(kind="reference"):
                pages.paragraph(block.text, _SMALL, hanging=6)
            case Paragraph():
                pages.paragraph(block.text, _BODY, bold=block.kind == "lead")
            case NumberedFigure():
                pages.figure(index, block)
            case NumberedTable():
                pages.tabulation(index, block)
    pages.finish_figures()
    pages.last_filled = 1 - pages.room / pages.eph
    pages.number_contents(places)
    return pages


def as_pdf(report: Report, progress: Progress) -> bytes:
    pictures = pictures_of(report, "pdf", part(progress, 0, 0.6))
    pages = _typeset(report, pictures, 1, part(progress, 0.6, 0.8))
    if pages.page > 1 and pages.last_filled < _STUB:
        tighter = _typeset(report, pictures, _LEAST_SCALE, part(progress, 0.8, 0.9))
        pages = tighter if tighter.page < pages.page else pages
    return with_insets(bytes(pages.output()), pages.insets)
