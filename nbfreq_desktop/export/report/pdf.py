"""The report on A4 pages. A figure that does not fit floats to the next page."""

import logging
import unicodedata
from collections import deque
from collections.abc import Iterator

from fpdf import FPDF, encryption
from fpdf.enums import TableBordersLayout, TableBorderStyle, TableCellStyle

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

# fpdf2 keeps its failure to import an optional package. The traceback holds the frames that first
# imported this module, and so would keep their study in memory for good.
if encryption.import_error is not None:
    encryption.import_error.__traceback__ = None

_MARGIN, _GAP = (210 - TEXT_WIDTH_MM) / 2, 4.0
#: Type sizes in points.
_BODY, _SMALL, _CELL = 9.0, 8.0, 7.5
#: The height of a line in millimetres, for each point of type size.
_LEADING = 0.48
_HEADING_SIZES = {0: 15.0, 1: 12.0, 2: 10.0}
#: In millimetres: the space left and right of a cell's text, and above and below it.
_PADDING, _ROW_PADDING = 1.4, 0.4
# Extra width for each column, so that a rounding error cannot wrap its widest cell.
_ROUNDING_SLACK = 0.01
# Shrunk further, a figure's type would be too small to read.
_LEAST_SCALE = 0.85
# If the last page is less full than this, smaller figures are tried in order to save it.
_NEARLY_EMPTY = 0.15
# A table up to this high moves to the next page whole; a longer one must break somewhere.
_TALLEST_UNBROKEN_MM = 50.0
# fontTools reports each font table that it does not subset.
logging.getLogger("fontTools.subset").setLevel(logging.ERROR)


def _texts(report: Report) -> Iterator[str]:
    """All text of the report, for choosing the fonts that can print it."""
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
    """Whether a script joins, stacks or runs right to left. Shaping is several times slower."""
    return any(
        unicodedata.bidirectional(each) in ("R", "AL") or unicodedata.category(each)[0] == "M"
        for each in letters
    )


class _JournalRules(TableBordersLayout):
    """Rules above and below the header and below the last row, as journals print tables."""

    def cell_style_getter(
        self,
        row_idx: int,
        col_idx: int,
        col_pos: int,
        num_heading_rows: int,
        num_rows: int,
        num_col_idx: int,
        num_col_pos: int,
    ) -> TableCellStyle:
        thick, thin = TableBorderStyle(thickness=0.3), TableBorderStyle(thickness=0.15)
        if row_idx == 0:
            return TableCellStyle(top=thick, bottom=thin)
        return TableCellStyle(bottom=thick if row_idx == num_rows - 1 else False)


class _Pages(FPDF):
    """The document while it is typeset. Figures are only given room, and are overlaid afterwards.

    Attributes
    ----------
    pictures
        Each figure as a PDF of one page, by its number.
    insets
        Where each figure is to be overlaid.
    pages_of
        The page on which each heading, figure and table starts, by its index in the report.
    last_filled
        The share of the last page that is used, once all is typeset.
    """

    def __init__(self, report: Report, pictures: dict[int, bytes], scale: float) -> None:
        super().__init__(format="A4")
        self._figure_scale, self.last_filled = scale, 0.0
        self.pictures, self.insets = pictures, list[Inset]()
        self.pages_of: dict[int, int] = {}
        self._postponed: deque[tuple[int, NumberedFigure]] = deque()
        self._continued_caption = ""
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

    def header(self) -> None:
        """Called by fpdf2 on each new page, before it repeats the header row of a table."""
        if self._continued_caption:
            self.print_line(self._continued_caption, _SMALL, bold=True)
            self.y += 1

    def footer(self) -> None:
        self.set_y(-12)
        self.set_font("text", size=_SMALL)
        self.cell(0, 4, str(self.page_no()), align="C")

    @property
    def room(self) -> float:
        """The height that is left on this page."""
        return self.h - _MARGIN - self.y

    def ensure_room(self, height: float) -> None:
        """Start new pages until this height is free. Postponed figures come first on each."""
        while self.room < height and self.y > _MARGIN:
            self.add_page()
            self._place_postponed()

    def finish_figures(self) -> None:
        while self._postponed:
            self.add_page()
            self._place_postponed()

    def wrapped(self, text: str, points: float, bold: bool = False, width: float = 0) -> list[str]:
        """Wrap a text to `width`, or else to the page, without printing it."""
        self.set_font("text", "B" if bold else "", points)
        width = width or self.epw
        if self.get_string_width(text) <= width:
            return [text]
        return self.multi_cell(width, 1, text, align="L", dry_run=True, output="LINES")  # type: ignore[return-value]

    def print_line(self, line: str, points: float, bold: bool = False, indent: float = 0) -> None:
        self.set_font("text", "B" if bold else "", points)
        self.set_x(_MARGIN + indent)
        self.cell(0, _LEADING * points, line, new_x="LMARGIN", new_y="NEXT")

    def paragraph(self, text: str, points: float, bold: bool = False, hanging: float = 0) -> None:
        lines = self.wrapped(text, points, bold, self.epw - hanging)
        if self._postponed:
            # A figure opens the next page, so a paragraph must not run over to there.
            self.ensure_room(min(_LEADING * points * len(lines), self.eph))
        for position, line in enumerate(lines):
            # Neither the first line nor the last stands alone on a page.
            keep_with_next = len(lines) > 1 and position in (0, len(lines) - 2)
            self.ensure_room(_LEADING * points * (2 if keep_with_next else 1))
            self.print_line(line, points, bold, hanging if position else 0)
        self.y += 0.4 * _GAP

    def heading(self, index: int, block: Heading, following: str) -> None:
        """Print a heading, on the page where the paragraph `following` it will start."""
        self.y += 0.6 * _GAP
        lines = len(self.wrapped(following, _BODY)) if self._postponed else 0
        self.ensure_room(min(24 + lines * _LEADING * _BODY, self.eph))
        self.pages_of[index] = self.page
        self.start_section(block.text, block.level - 1)
        self.paragraph(block.text, _HEADING_SIZES[block.level], bold=True)

    def _caption(self, block: NumberedFigure | NumberedTable) -> list[tuple[str, bool]]:
        """The lines of a caption, each with whether it is bold."""
        title = self.wrapped(f"{block.label}. {block.title}", _SMALL, bold=True)
        rest = self.wrapped(block.caption, _SMALL) if block.caption else []
        return [(line, True) for line in title] + [(line, False) for line in rest]

    def figure(self, index: int, figure: NumberedFigure) -> None:
        self._postponed.append((index, figure))
        self._place_postponed()

    def _place_postponed(self) -> None:
        """Place postponed figures in order, until one does not fit on this page."""
        while self._postponed:
            index, figure = self._postponed[0]
            caption, (width, height) = self._caption(figure), figure.size_on_page
            scale = min(
                self._figure_scale, (self.room - len(caption) * _LEADING * _SMALL - 1) / height
            )
            if scale < _LEAST_SCALE and self.y > _MARGIN:
                return
            self._postponed.popleft()
            self.pages_of[index], scale = self.page, max(scale, 0.2)
            left = (self.w - scale * width) / 2
            picture = self.pictures[figure.number]
            self.insets.append(Inset(picture, self.page - 1, left, self.y, scale * width))
            self.y += scale * height + 1
            for line, bold in caption:
                self.print_line(line, _SMALL, bold)
            self.y += _GAP

    def numbered_table(self, index: int, table: NumberedTable) -> None:
        caption, continued = self._caption(table), f"{table.label}, continued"
        for grid in table.parts:
            self.set_font("text", "B", _CELL)
            widths = fitted_widths(grid, self.get_string_width, 2 * _PADDING + _ROUNDING_SLACK)
            self.ensure_room(
                len(caption) * _LEADING * _SMALL + 2 + self._unbroken_height(grid, widths)
            )
            self.pages_of.setdefault(index, self.page)
            for line, bold in caption:
                self.print_line(line, _SMALL, bold)
            self.y += 1
            self._continued_caption = continued
            self._grid(grid, widths)
            self._continued_caption = ""
            caption = [(continued, True)]
            self.y += 0.4 * _GAP
        if table.note:
            self.paragraph(table.note, _CELL)
        self.y += 0.6 * _GAP

    def _unbroken_height(self, grid: PrintedTable, widths: list[float]) -> float:
        """The height that must fit on one page: a short table, or the header and three rows."""
        heights: list[float] = []
        for row in (grid.header, *grid.rows):
            lines = max(
                len(self.wrapped(text, _CELL, row is grid.header, width - 2 * _PADDING))
                for text, width in zip(row, widths, strict=True)
            )
            heights.append(lines * _LEADING * _CELL + 2 * _ROW_PADDING)
            if len(heights) >= 4 and sum(heights) > _TALLEST_UNBROKEN_MM:
                return sum(heights[:4])
        return sum(heights)

    def _grid(self, grid: PrintedTable, widths: list[float]) -> None:
        """fpdf2 wraps the cells, breaks the pages and repeats the header row."""
        self.set_font("text", "", _CELL)
        self.set_auto_page_break(True, _MARGIN)
        with self.table(
            [grid.header, *grid.rows],
            align="LEFT",
            v_align="TOP",
            width=min(sum(widths), self.epw),
            col_widths=widths,
            text_align=["RIGHT" if numeric else "LEFT" for numeric in grid.numeric],
            line_height=_LEADING * _CELL,
            padding=(_ROW_PADDING, _PADDING),
            borders_layout=_JournalRules(),
        ):
            pass
        self.set_auto_page_break(False, _MARGIN)

    def contents(self, entries: dict[int, tuple[int, str]]) -> dict[int, tuple[int, float]]:
        """Print the entries, and return the page and height where each one's page number goes.

        fpdf2's `insert_toc_placeholder` is not used, since it always ends the page.
        """
        positions = {}
        self.paragraph("Contents", _HEADING_SIZES[1], bold=True)
        for index, (depth, text) in entries.items():
            self.ensure_room(_LEADING * _SMALL)
            positions[index] = self.page, self.y
            first, *rest = self.wrapped(text, _SMALL, not depth, self.epw - 4 * depth - 14)
            self.print_line(f"{first}…" if rest else first, _SMALL, not depth, 4 * depth)
        return positions

    def number_contents(self, positions: dict[int, tuple[int, float]]) -> None:
        last = self.page
        for index, (self.page, y) in positions.items():
            # A change of size makes fpdf name the font again, on the page that it is now on.
            self.set_font("text", "", _BODY)
            self.set_font("text", "", _SMALL)
            self.set_xy(_MARGIN, y)
            link = self.add_link(page=self.pages_of[index])
            self.cell(0, _LEADING * _SMALL, str(self.pages_of[index]), align="R", link=link)
        self.page = last
        self.set_font("text", "", _BODY)


def _typeset(
    report: Report, pictures: dict[int, bytes], scale: float, progress: Progress
) -> _Pages:
    pages = _Pages(report, pictures, scale)
    pages.paragraph(report.title, _HEADING_SIZES[0], bold=True)
    pages.paragraph(report.byline, _SMALL)
    positions = pages.contents(report.contents) if report.contents else {}
    for (index, block), _ in stages(list(enumerate(report.blocks)), progress):
        match block:
            case Heading():
                following = report.blocks[index + 1 : index + 2]
                texts = (each.text for each in following if isinstance(each, Paragraph))
                pages.heading(index, block, "".join(texts))
            case Paragraph(kind="reference"):
                pages.paragraph(block.text, _SMALL, hanging=6)
            case Paragraph():
                pages.paragraph(block.text, _BODY)
            case NumberedFigure():
                pages.figure(index, block)
            case NumberedTable():
                pages.numbered_table(index, block)
    pages.finish_figures()
    pages.last_filled = 1 - pages.room / pages.eph
    pages.number_contents(positions)
    return pages


def as_pdf(report: Report, progress: Progress) -> bytes:
    pictures = pictures_of(report, "pdf", part(progress, 0, 0.6))
    pages = _typeset(report, pictures, 1, part(progress, 0.6, 0.8))
    if pages.page > 1 and pages.last_filled < _NEARLY_EMPTY:
        tighter = _typeset(report, pictures, _LEAST_SCALE, part(progress, 0.8, 0.9))
        pages = tighter if tighter.page < pages.page else pages
    return with_insets(bytes(pages.output()), pages.insets)
