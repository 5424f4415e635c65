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
_CELL_STYLE, _REFERENCE_STYLE = "Table Text", "Bibliography"
#: For each style, in points: the type size, and the space above and below.
_STYLES = {
    "Normal": (10, 0, 6),
    "Title": (18, 0, 4),
    "Subtitle": (9, 0, 8),
    "Heading 1": (13, 12, 4),
    "Heading 2": (11.5, 10, 3),
    "Caption": (8.5, 6, 8),
    _CELL_STYLE: (8, 1, 1),
    _REFERENCE_STYLE: (9, 0, 3),
}
_FONT, _PADDING_MM = "Arial", 1.5
_COMPATIBILITY_MODE = "w:compat/w:compatSetting[@w:name='compatibilityMode']"
#: Word 2013 and all later versions. With less, they open the file in Compatibility Mode.
_PRESENT_WORD = "15"
#: Bold Arial is at most about this wide, as a share of the font that text is measured in.
_ARIAL_SHARE = 0.9
# A table with fewer rows is kept on one page.
_FEWEST_ROWS_TO_BREAK = 20


def _add_element(parent: Any, tag: str, **attributes: object) -> Any:
    """Append a WordprocessingML element, for what python-docx has no method for."""
    made = OxmlElement(
        f"w:{tag}", {qn(f"w:{name}"): str(each) for name, each in attributes.items()}
    )
    parent.append(made)
    return made


def _add_field(paragraph: Any, instruction: str, shown: str, bold: bool = False) -> None:
    """Add a field, such as a figure number, which Word updates when things move."""
    run = paragraph.add_run(shown)
    run.bold = bold
    _add_element(paragraph._p, "fldSimple", instr=instruction).append(run._r)


def _new_document(report: Report) -> Document:
    """A document with its page, styles, title and byline."""
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = report.title[:255], "", ""
    properties.created = properties.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = map(Mm, _A4)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(
        (_A4[0] - TEXT_WIDTH_MM) / 2
    )
    page.footer_distance = Mm(8)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _add_field(footer, "PAGE", "1")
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
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(above), Pt(below), 1.0
        # The template's headings name a font of its theme, which overrules any other.
        # Its title has a coloured rule.
        for unwanted in style.element.xpath("w:rPr/w:rFonts | w:pPr/w:pBdr"):
            unwanted.getparent().remove(unwanted)
        style.font.name = _FONT
    for mode in document.settings.element.xpath(_COMPATIBILITY_MODE):
        mode.set(qn("w:val"), _PRESENT_WORD)
    document.styles["Caption"].font.bold = False
    hanging = document.styles[_REFERENCE_STYLE].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Mm(6), Mm(-6)
    document.add_paragraph(report.title, "Title")
    document.add_paragraph(report.byline, "Subtitle")
    return document


def _add_caption(document: Document, noun: str, block: NumberedFigure | NumberedTable) -> Any:
    paragraph = document.add_paragraph(style="Caption")
    paragraph.paragraph_format.keep_together = True
    paragraph.add_run(f"{noun} ").bold = True
    _add_field(paragraph, rf"SEQ {noun} \* ARABIC", str(block.number), bold=True)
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
    # Without these, LibreOffice pushes the picture into the margin.
    picture._inline.attrib.update({"distL": "0", "distR": "0"})
    _add_caption(document, "Figure", figure)


@cache
def _measuring_font() -> ImageFont.FreeTypeFont:
    """A font that is wider than bold Arial and its substitutes, and is always installed."""
    return ImageFont.truetype(bold_file(), 100)


def _width(text: str) -> float:
    return _ARIAL_SHARE * _measuring_font().getlength(text) / 100 * Pt(_STYLES[_CELL_STYLE][0]).mm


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
        _add_element(rules, side, val="single", sz=8, color="000000")
    margins = OxmlElement("w:tblCellMar")
    table._tbl.tblPr.find(qn("w:tblLayout")).addnext(margins)
    for side in ("left", "right"):
        _add_element(margins, side, w=Mm(_PADDING_MM).twips, type="dxa")
    style = document.styles[_CELL_STYLE].style_id
    for row_index, (row, texts) in enumerate(zip(table.rows, lines, strict=True)):
        _add_element(row._tr.get_or_add_trPr(), "cantSplit")
        if row_index == 0:
            _add_element(row._tr.get_or_add_trPr(), "tblHeader")
        for cell, text, numeric, width in zip(row.cells, texts, grid.numeric, widths, strict=True):
            cell.width, paragraph = Mm(width), cell.paragraphs[0]
            # By its id, since python-docx looks through all styles for a name.
            paragraph._p.style = style
            if numeric:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if row_index == 0 or row_index < len(lines) - 1 < _FEWEST_ROWS_TO_BREAK:
                paragraph.paragraph_format.keep_with_next = True
            run = paragraph.add_run(text)
            if row_index == 0:
                run.bold = True
                rule = _add_element(cell._tc.get_or_add_tcPr(), "tcBorders")
                _add_element(rule, "bottom", val="single", sz=4, color="000000")


def _add_table(document: Document, table: NumberedTable) -> None:
    caption = _add_caption(document, "Table", table).paragraph_format
    caption.keep_with_next, caption.space_after = True, Pt(3)
    for grid in table.parts:
        _add_grid(document, grid)
        # Word joins tables that have no paragraph between them.
        document.add_paragraph(table.note if grid is table.parts[-1] else "", _CELL_STYLE)


def as_docx(report: Report, progress: Progress) -> bytes:
    pictures, document = pictures_of(report, "png", part(progress, 0, 0.7)), _new_document(report)
    for block, _ in stages(report.blocks, part(progress, 0.7, 1)):
        match block:
            case Heading():
                document.add_heading(block.text, block.level)
            case Paragraph(kind="reference"):
                document.add_paragraph(block.text, _REFERENCE_STYLE)
            case Paragraph():
                document.add_paragraph(block.text)
            case NumberedFigure():
                _add_figure(document, block, pictures[block.number])
            case NumberedTable():
                _add_table(document, block)
    document.save(file := io.BytesIO())
    return file.getvalue()
