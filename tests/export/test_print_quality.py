"""What a typesetter or a journal's checks would find in the files."""

import io
import re
import zipfile
from dataclasses import replace

import numpy as np
import pypdf
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont
from matplotlib import font_manager

from nbfreq_desktop.charts.model import Axis, Chart, Figure, Line
from nbfreq_desktop.charts.styling import Drawing
from nbfreq_desktop.export import fonts
from nbfreq_desktop.export.figures import render
from nbfreq_desktop.export.outputs import report_file
from nbfreq_desktop.study.setup.figure_options import FigureEdits, FigureOptions
from nbfreq_desktop.topics.report.model import NumberedFigure, Paragraph, Report
from nbfreq_desktop.wording import isolated

FIGURE = Figure("line", "Line", [Chart(Axis("\ue000"), Axis(), [Line(np.arange(2), np.arange(2))])])


def pages_of(*blocks):
    pdf = report_file(Report("Title", "", list(blocks)), "pdf")
    return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(pdf)).pages]


def test_no_line_breaks_inside_a_p_value():
    paragraphs = [Paragraph(f"{'word ' * count}p < 0.001 at last") for count in range(17, 24)]
    (page,) = pages_of(*paragraphs)
    assert len(re.findall("p[ \xa0]<[ \xa0]0.001", page)) == len(paragraphs)


def test_a_figure_that_floats_does_not_part_a_paragraph():
    tall = Drawing(FIGURE, FigureOptions(edits={"": FigureEdits(size=(170, 150))}))
    filler, parted = Paragraph("filler " * 800), Paragraph(f"Opening {'middle ' * 500} closing.")
    pages = pages_of(filler, NumberedFigure(1, "Tall.", "", tall), parted)
    assert "Tall." in pages[1]
    assert [("Opening" in page, "closing." in page) for page in pages].count((True, True)) == 1


def test_a_label_cannot_reverse_a_sentence():
    (page,) = pages_of(Paragraph("In \u202eAdelie the mean was 12.5, and in אבג 34.5."))
    assert "Adelie the mean was 12.5" in page
    assert isolated("אב גד, הו 12") == "\u200eאב גד\u200e, \u200eהו\u200e 12"


def test_word_opens_it_as_a_present_day_file_with_one_font():
    content = report_file(Report("Title", "", []), "docx")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        settings, styles = (archive.read(f"word/{n}.xml").decode() for n in ("settings", "styles"))
    assert re.findall(r'"compatibilityMode"[^>]*w:val="(\d+)"', settings) == ["15"]
    for name in ("Title", "Heading1", "Heading2", "Normal"):
        (style,) = re.findall(f'w:styleId="{name}">.*?</w:style>', styles, re.S)
        assert re.findall("<w:rFonts (.*?)/>", style) == ['w:ascii="Arial" w:hAnsi="Arial"']


@pytest.fixture
def cff_font(tmp_path, monkeypatch):
    """Installs a font with CFF outlines, which has one letter that no other font has."""
    pen = T2CharStringPen(600, None)
    pen.moveTo((0, 0))
    pen.curveTo((0, 700), (500, 700), (500, 0))
    pen.closePath()
    builder, glyphs = FontBuilder(1000, isTTF=False), [".notdef", "arch"]
    builder.setupGlyphOrder(glyphs)
    builder.setupCharacterMap({0xE000: "arch"})
    builder.setupCFF("Arches", {}, dict.fromkeys(glyphs, pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (600, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Arches", "styleName": "Regular", "psName": "Arches"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(tmp_path / "arches.otf")
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])
    font_manager.fontManager.addfont(tmp_path / "arches.otf")
    fonts.font_files.cache_clear()
    yield "Arches"
    fonts.font_files.cache_clear()


def test_a_cff_font_is_embedded_as_the_truetype_that_it_is_declared_to_be(cff_font):
    pdf = render(FIGURE, replace(FigureOptions(), font=cff_font), "pdf")
    embedded = {
        str(font["/BaseFont"]).partition("+")[2]: font["/DescendantFonts"][0]["/FontDescriptor"]
        for font in (
            each.get_object()
            for each in pypdf.PdfReader(io.BytesIO(pdf)).pages[0]["/Resources"]["/Font"].values()
        )
    }
    font = TTFont(io.BytesIO(embedded[cff_font]["/FontFile2"].get_data()))
    assert font["glyf"][font.getGlyphOrder()[1]].xMax == 500
