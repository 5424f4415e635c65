import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import docx
import numpy as np
import pypdf
import pypdfium2
import pytest

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.export import outputs
from nbfreq_desktop.export.figures import render
from nbfreq_desktop.export.pdf_pages import as_pictures
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import pinning
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.pins import Contents, Item
from nbfreq_desktop.topics.report.pins import pin_figure, pin_table
from nbfreq_desktop.topics.shape import figures as shape
from tests.helpers import HEIGHTS, normal_session, study_of

RISKY = "<i>x</i> {nb} **é** \x0b\x01$"


def written(session, kind):
    outputs.report_writer(session, kind)(file := io.BytesIO(), silent)
    return file.getvalue()


@pytest.fixture(scope="module")
def risky():
    names = ["Ash", "Bay", "Elm", "Fir", "Oak", "<script>alert(1)\x02", "Gap"]
    study = study_of(name=names, **{RISKY: HEIGHTS}).changed(column=RISKY, label="name")
    return Session(study.changed_part(Settings, zeta=1))


def texts_of(pdf):
    return [
        " ".join(page.extract_text().split()) for page in pypdf.PdfReader(io.BytesIO(pdf)).pages
    ]


def test_the_web_page_stands_alone_and_shows_text_as_typed(risky):
    html = written(risky, "html").decode()
    assert not re.search("<script|<i>|[\x01\x02\x0b]", html)
    assert set(re.findall(r'(?:src|href)="(.{5})', html)) == {"data:"}
    for fact in ("&lt;script&gt;alert(1)", "6 used, 1 empty", "Figure 2.", "pone.0142108"):
        assert fact in html


def test_the_pdf_has_vector_figures_and_at_most_three_pages(risky):
    pages = texts_of(pdf := written(risky, "pdf"))
    for fact in (
        "<i>x</i> {nb} **é**",
        "Figure 1. NB histogram",
        "Table 1.",
        "Neighbours (degree)",
    ):
        assert fact in " ".join(pages)
    assert len(pages) <= 3
    assert b"/Subtype/Image" not in pdf.replace(b" ", b"")


def test_word_gets_real_headings_captions_and_tables(risky):
    document = docx.Document(io.BytesIO(written(risky, "docx")))
    styled = [
        (each.style.name, "".join(each._p.xpath(".//w:t/text()"))) for each in document.paragraphs
    ]
    headings = [text for style, text in styled if style == "Heading 1"]
    assert headings == ["Results", "Methods", "References"]
    captions = [text for style, text in styled if style == "Caption"]
    assert captions[0].startswith("Figure 1. NB histogram: <i>x</i> {nb} **é**")
    assert document.element.xml.count("SEQ Figure") == len(document.inline_shapes) == 2
    (main,) = [table for table in document.tables if table.cell(0, 0).text == "n"]
    figures = {
        top.text: below.text for top, below in zip(*(row.cells for row in main.rows), strict=True)
    }
    assert [figures[name] for name in ("n", "Median", "Mode", "D", "Lavg")] == [
        "6",
        "2.75",
        "2.5",
        "3",
        "1.6",
    ]
    assert set(re.findall(r"<w:(\w+) w:val=\"single\"", main._tbl.xml)) == {"top", "bottom"}
    assert document.core_properties.author == ""


@pytest.mark.parametrize("word", ["אורך", "طويل"])
def test_hebrew_and_arabic_run_from_right_to_left(word):
    pdf = written(normal_session(30, report=Contents(f"Of {word} now")), "pdf")
    with pypdfium2.PdfDocument(pdf) as document:
        text = document[0].get_textpage()
        letters = [(text.get_charbox(i)[0], text.get_text_range(i, 1)) for i in range(11)]
    from_the_right = "".join(letter for _, letter in sorted(letters, reverse=True))
    assert word in from_the_right


def test_a_long_report_has_a_true_contents_list_and_full_pages():
    study = normal_session(60).study
    for zeta in range(1, 7):
        session = Session(study := study.changed_part(Settings, zeta=zeta))
        pins = (
            pin_figure(session, shape.HISTOGRAM),
            pin_table(session, "centralities" if zeta == 2 else "main-figures"),
        )
        study = pinning.add_items(study, *(Item((pin,), f"Item {pin.kind} {zeta}") for pin in pins))
    pages = texts_of(pdf := written(Session(study), "pdf"))
    with pypdfium2.PdfDocument(pdf) as document:
        first = document[0].get_textpage()
        for label in ("Figure 1.", "Figure 6.", "Table 5.", "References"):
            place = first.search(label).get_next()[0]
            _, foot, _, top = first.get_charbox(place)
            number = int(first.get_text_bounded(500, foot, 600, top))
            assert pages[number - 1].count(label) == 1 + (number == 1)
    for picture in as_pictures(pdf, range(len(pages) - 1), 100, silent):
        inked = np.flatnonzero((np.asarray(picture)[:-8] < 250).any(axis=(1, 2)))
        assert inked[-1] > 0.7 * picture.height


def test_a_control_character_leaves_an_svg_well_formed(risky):
    svg = render(shape.HISTOGRAM.build(risky), risky.setup.figures, "svg")
    assert "<i>x</i> {nb} **é**" in "".join(ElementTree.fromstring(svg).itertext())


@pytest.mark.parametrize("kind", ["png", "pdf"])
def test_what_cannot_be_drawn_gets_a_message(kind):
    huge = Session(study_of(x=np.linspace(0.1, 1, 40) ** 2 * 1.7e308))
    with pytest.raises(UserError, match="cannot be drawn"):
        render(shape.HISTOGRAM.build(huge), huge.setup.figures, kind)
    plain = normal_session(30)
    with pytest.raises(UserError, match="resolution must be"):
        render(shape.HISTOGRAM.build(plain), replace(plain.setup.figures, dpi=10**400), kind)
