import io
import itertools
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from matplotlib.figure import Figure as Page
from matplotlib.text import Text
from PIL import Image

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.export.figures import render
from nbfreq_desktop.export.fonts import families_for
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureEdits, FigureOptions
from nbfreq_desktop.study.setup.model import ShapeOptions
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.examples import simulated
from nbfreq_desktop.topics.shape import gallery
from nbfreq_desktop.topics.shape.figures import HISTOGRAM
from tests.helpers import normal_session, study_of, trees


def histogram(kind, study=None, own=None, **options):
    study = (study or trees()).changed_part(FigureOptions, **options)
    study = edits.edit_figure(study, HISTOGRAM.slot(study.setup), own or FigureEdits())
    return render(HISTOGRAM.build(Session(study)), study.setup.figures, kind)


def svg_texts(content):
    return [node.text for node in ElementTree.fromstring(content).iterfind(".//{*}text")]


@pytest.mark.parametrize("kind", ["png", "tiff"])
def test_size_and_resolution_are_what_a_journal_checks(kind):
    image = Image.open(io.BytesIO(histogram(kind, dpi=600)))
    assert image.size == (2008, 1417)
    assert [round(float(dpi)) for dpi in image.info["dpi"]] == [600, 600]
    assert image.mode == "RGB"


def test_a_pdf_has_its_size_and_embeds_real_fonts():
    (page,) = pypdf.PdfReader(io.BytesIO(histogram("pdf"))).pages
    assert [round(side / 72 * 25.4, 2) for side in page.mediabox[2:]] == [85, 60]
    fonts = [font.get_object() for font in page["/Resources"]["/Font"].values()]
    assert {font["/Subtype"] for font in fonts} == {"/Type0"}
    assert all("/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"] for font in fonts)
    assert "Most neighbours: 2.5" in page.extract_text()


def test_labels_print_as_typed_and_stay_editable():
    typed = ["$5 to $9_x", "<b>é & Ωμ</b>", r"_a \alpha^2"]
    own = FigureEdits(points=9, title=typed[0], x_label=typed[1], y_label=typed[2])
    content = histogram("svg", own=own)
    assert set(typed) <= set(svg_texts(content))
    assert re.search(r"font(-size)?: 9px[^>]*>&lt;b&gt;", content.decode())


def test_edits_stay_with_their_column():
    study = study_of(a=[1.0, 2, 2, 5], b=[70.0, 80, 80, 99]).changed(column="a")
    study = edits.edit_figure(study, HISTOGRAM.slot(study.setup), FigureEdits(x_label="Metres"))
    labelled = []
    for column in "ba":
        study = edits.choose_column(study, column)
        content = render(HISTOGRAM.build(Session(study)), study.setup.figures, "svg")
        labelled.append("Metres" in svg_texts(content))
    assert labelled == [False, True]


def test_another_script_is_set_in_a_font_that_has_it():
    families = families_for("寿命")
    if len(families) == 1:
        pytest.skip("no font for Chinese is installed")
    content = histogram("pdf", own=FigureEdits(x_label="寿命"))
    assert "寿命" in pypdf.PdfReader(io.BytesIO(content)).pages[0].extract_text()
    assert b"LastResort" not in content


def test_notes_can_be_turned_off():
    study = trees().changed_part(ShapeOptions, full_range=True)
    notes = {"ζ = 1", "Most neighbours: 2.5", "Tentative peak", "Bay and Fir", "Yew"}
    assert notes <= set(svg_texts(histogram("svg", study, note_zeta=True, note_values=True)))
    assert {"ζ = 1", "Bay and Fir"}.isdisjoint(svg_texts(histogram("svg", study)))
    plain = histogram("svg", study, note_zeta=False, note_mode=False, note_rows=False)
    assert notes.isdisjoint(svg_texts(plain))


def test_limits_log_scale_and_greyscale():
    own = FigureEdits(x_limits=(1, 1000), log_x=True)
    assert {"10", "100", "1000", "Yew"} <= set(svg_texts(histogram("svg", own=own)))
    pixels = np.asarray(Image.open(io.BytesIO(histogram("png", colours="grey"))), int)
    assert np.ptp(pixels[..., :3], axis=-1).max() == 0


@pytest.mark.parametrize(
    ("own", "options", "cause"),
    [
        (FigureEdits(x_limits=(5, 2)), {}, "start below its end"),
        (FigureEdits(x_limits=(0, 9), log_x=True), {}, "above zero"),
        (FigureEdits(size=(900, 900)), {"dpi": 1200}, "pixels"),
        (FigureEdits(size=(25, 22), points=30), {}, "no room"),
        (FigureEdits(), {"dpi": 0}, "resolution"),
    ],
)
def test_impossible_options_are_explained(own, options, cause):
    with pytest.raises(UserError, match=cause):
        histogram("png", own=own, **options)


@pytest.mark.parametrize("kind", ["pdf", "svg"])
def test_a_vector_figure_does_not_grow_with_the_data(kind):
    study = study_of(x=np.random.default_rng(0).standard_cauchy(400_000))
    assert len(histogram(kind, study.changed_part(ShapeOptions, points=True))) < 600_000


def long_names():
    session = normal_session(150, followed=("case 1", "case 2"))
    values = np.r_[session.study.table.column("x").values[:-3] * 1e4, 1e5, 1.1e5, 9e5]
    names = [f"A place with a long name, number {index}" for index in range(150)]
    title = "Mean concentration of dissolved arsenic in the well water (µg/L), second campaign"
    return study_of(name=names, **{title: values})


@pytest.mark.parametrize("make", [simulated.panel, long_names, simulated.gallery])
def test_no_default_figure_has_clipped_or_overlapping_text(make, monkeypatch):
    session, faults = Session(make()), []

    def inspect(page, *_, **__):
        page.canvas.draw()
        hidden = {
            t
            for axes in page.axes
            if not axes.axison
            for t in axes.xaxis.findobj(Text) + axes.yaxis.findobj(Text)
        }
        texts = [
            t for t in page.findobj(Text) if t.get_visible() and t.get_text() and t not in hidden
        ]
        boxes = [(text.get_text(), text.get_window_extent().padded(-0.5)) for text in texts]
        for text, box in boxes:
            if not (page.bbox.contains(*box.p0) and page.bbox.contains(*box.p1)):
                faults.append((recipe.key, text))
        pairs = itertools.combinations(boxes, 2)
        faults.extend((recipe.key, a[0], b[0]) for a, b in pairs if a[1].overlaps(b[1]))
        assert boxes

    monkeypatch.setattr(Page, "savefig", inspect)
    for recipe in (
        (gallery.ONE, gallery.TWELVE) if session.setup.gallery else catalogue.recipes_for(session)
    ):
        try:
            figure = recipe.build(session)
        except UserError:
            continue  # one that these data do not give
        render(figure, replace(FigureOptions(), format="svg"))
    assert faults == []
