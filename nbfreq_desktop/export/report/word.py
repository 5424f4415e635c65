"""The report as a Word file, in Word's own styles so that it merges into a manuscript."""

import io
from datetime import UTC, datetime
from functools import cache
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from PIL import ImageFont

from nbfreq_desktop.export.fonts import bold_file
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

_A4 = 210, 297
_CELL, _REFERENCE = "Table Text", "Bibliography"
#: Size in points, and the space above and below.
_STYLES = {
    "Normal": (10, 0, 6),
    "Title": (18, 0, 4),
    "Subtitle": (9, 0, 8),
    "Heading 1": (13, 12, 4),
    "Heading 2": (11.5, 10, 3),
    "Caption": (8.5, 6, 8),
    _CELL: (8, 1, 1),
    _REFERENCE: (9, 0, 3),
}
_FONT, _PADDING_MM = "Arial", 1.2
_WHOLE_ROWS = 20


def _element(parent: Any, tag: str, **attributes: object) -> Any:
    made = OxmlElement(
        f"w:{tag}", {qn(f"w:{name}"): str(each) for name, each in attributes.items()}
    )
    parent.append(made)
    return made


def _field(paragraph: Any, instruction: str, shown: str, bold: bool = False) -> None:
    """Word works it out again when figures are moved or added."""
    run = paragraph.add_run(shown)
    run.bold = bold
    _element(paragraph._p, "fldSimple", instr=instruction).append(run._r)


def _begin(report: Report) -> Document:
    document = docx.Document()
    facts = document.core_properties
    facts.title, facts.author, facts.comments = report.title[:255], "", ""
    facts.created = facts.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = map(Mm, _A4)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(
        (_A4[0] - TEXT_WIDTH_MM) / 2
    )
    page.footer_distance = Mm(8)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _field(footer, "PAGE", "1")
    for name, (points, above, below) in _STYLES.items():
        if name not in document.styles:
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles[
                "Normal"
            ]
        style = document.styles[name]
        style.font.size, style.font.color.rgb, style.font.italic = (
            Pt(points),
            RGBColor(0, 0, 0),
            False,
        )
        shape = style.paragraph_format
        shape.space_before, shape.space_after, shape.line_spacing = Pt(above), Pt(below), 1.0
    document.styles["Normal"].font.name = _FONT
    document.styles["Caption"].font.bold = False
    hanging = document.styles[_REFERENCE].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Mm(6), Mm(-6)
    document.add_paragraph(report.title, "Title")
    document.add_paragraph(report.byline, "Subtitle")
    return document


def _add_caption(document: Document, noun: str, block: NumberedFigure | NumberedTable) -> Any:
    paragraph = document.add_paragraph(style="Caption")
    paragraph.paragraph_format.keep_together = True
    paragraph.add_run(f"{noun} ").bold = True
    _field(paragraph, rf"SEQ {noun} \* ARABIC", str(block.number), bold=True)
    paragraph.add_run(f". {block.title}").bold = True
    paragraph.add_run(f" {block.caption}")
    return paragraph


def _add_figure(document: Document, figure: NumberedFigure, png: bytes) -> None:
    paragraph = document.add_paragraph()
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    paragraph.paragraph_format.keep_with_next = True
    paragraph.paragraph_format.space_after = Pt(0)
    picture = paragraph.add_run().add_picture(io.BytesIO(png), Mm(figure.size_on_page[0]))
    picture._inline.docPr.set("descr", figure.title)
    # Left unsaid, LibreOffice pushes the picture into the margin.
    picture._inline.attrib.update({"distL": "0", "distR": "0"})
    _add_caption(document, "Figure", figure)


@cache
def _measuring_font() -> ImageFont.FreeTypeFont:
    """As wide as bold Arial and all that stands in for it, so that no number is broken."""
    return ImageFont.truetype(bold_file(), 100)


def _width(text: str) -> float:
    return _measuring_font().getlength(text) / 100 * Pt(_STYLES[_CELL][0]).mm


def _add_grid(document: Document, grid: PrintedTable) -> None:
    lines = [grid.header, *grid.rows]
    widths = fitted_widths(grid, _width, 2 * _PADDING_MM + 0.2)
    table = document.add_table(len(lines), len(grid.header))
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(width)
    rules = OxmlElement("w:tblBorders")
    table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(rules)
    for side in ("top", "bottom"):
        _element(rules, side, val="single", sz=8, color="000000")
    margins = OxmlElement("w:tblCellMar")
    table._tbl.tblPr.find(qn("w:tblLayout")).addnext(margins)
    for side in ("left", "right"):
        _element(margins, side, w=Mm(_PADDING_MM).twips, type="dxa")
    style = document.styles[_CELL].style_id
    for place, (row, texts) in enumerate(zip(table.rows, lines, strict=True)):
        _element(row._tr.get_or_add_trPr(), "cantSplit")
        if not place:
            _element(row._tr.get_or_add_trPr(), "tblHeader")
        for cell, text, numeric, width in zip(row.cells, texts, grid.numeric, widths, strict=True):
            cell.width, paragraph = Mm(width), cell.paragraphs[0]
            # By its id, since python-docx looks through all styles for a name.
            paragraph._p.style = style
            if numeric:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if not place or place < len(lines) - 1 < _WHOLE_ROWS:
                paragraph.paragraph_format.keep_with_next = True
            run = paragraph.add_run(text)
            if not place:
                run.bold = True
                rule = _element(cell._tc.get_or_add_tcPr(), "tcBorders")
                _element(rule, "bottom", val="single", sz=4, color="000000")


def _add_table(document: Document, table: NumberedTable) -> None:
    caption = _add_caption(document, "Table", table).paragraph_format
    caption.keep_with_next, caption.space_after = True, Pt(3)
    for grid in table.parts:
        _add_grid(document, grid)
        # Word joins tables that have no paragraph between them.
        document.add_paragraph(table.note if grid is table.parts[-1] else "", _CELL)


def as_docx(report: Report, progress: Progress) -> bytes:
    pictures, document = pictures_of(report, "png", part(progress, 0, 0.7)), _begin(report)
    for block, _ in stages(report.blocks, part(progress, 0.7, 1)):
        match block:
            case Heading():
                document.add_heading(block.text, block.level)
            case Paragraph(kind="reference"):
                document.add_paragraph(block.text, _REFERENCE)
            case Paragraph():
                paragraph = document.add_paragraph()
                paragraph.add_run(block.text, "Strong" if block.kind == "lead" else None)
            case NumberedFigure():
                _add_figure(document, block, pictures[block.number])
            case NumberedTable():
                _add_table(document, block)
    document.save(file := io.BytesIO())
    return file.getvalue()
