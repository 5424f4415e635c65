"""Checks of the readers, the analyses and the writers, against values worked out by hand."""

import io
import math
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from nbfreq_desktop.assets import RESOURCES
from nbfreq_desktop.engine import Settings, analyze, compare
from nbfreq_desktop.export import outputs
from nbfreq_desktop.isolation import call_in_subprocess
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureOptions
from nbfreq_desktop.study.setup.pins import Contents
from nbfreq_desktop.study.storage.file import load_study, save_study
from nbfreq_desktop.tables import ImportOptions, read_table
from nbfreq_desktop.topics.examples import simulated
from nbfreq_desktop.topics.shape import figures as shape
from nbfreq_desktop.topics.shape import network
from nbfreq_desktop.ui.self_test.expecting import expect, expect_equal, expect_near

SAMPLES = RESOURCES / "self_test"
_WITH_ACCENTS = (
    *("csv", "txt", "csv.gz", "zip", "xlsx", "xls", "ods", "html", "pzfx"),
    *("sav", "zsav", "dta", "RData", "rds"),
)
_NUMBERS_ONLY = ("por", "xpt", "fcs")
_SITES = ["Forêt", "Lac", "Pré", "Col", "Île"]
_DEPTHS = [1.25, 2.5, 2.5, 3.75, 9.5]


def _depths() -> Session:
    """At this ζ, both depths of 2.5 are linked to each other, to 1.25 and to 3.75."""
    study = Study.begin(read_table(SAMPLES / "simulated.txt")).changed(column="Depth", label="Site")
    return Session(study.changed_part(Settings, zeta=1.25))


def _written(session: Session, path: Path, writer: outputs.Writer) -> bytes:
    outputs.write_file(session, path, writer)
    return path.read_bytes()


def file_readers(_: Path) -> None:
    for suffix in (*_WITH_ACCENTS, *_NUMBERS_ONLY):
        # The computer's own code page, which would be guessed, need not be Western.
        options = ImportOptions(encoding="cp1252" if suffix == "csv" else None)
        columns = read_table(SAMPLES / f"simulated.{suffix}", options).columns
        expect_near(np.asarray(columns[-1].values), _DEPTHS, f"the numbers in .{suffix}")
        if suffix in _WITH_ACCENTS:
            expect_equal(list(columns[0].texts()), _SITES, f"the names in .{suffix}")
    cyrillic = read_table(SAMPLES / "simulated-cyrillic.csv", ImportOptions(encoding="cp1251"))
    expect_equal(cyrillic.columns[0].name, "Глубина озера", "a name in a legacy encoding")
    # As a large workbook is read.
    table = call_in_subprocess(silent, read_table, SAMPLES / "simulated.xlsx")
    expect_near(np.asarray(table.columns[-1].values), _DEPTHS, "the numbers from a child process")


def figure_formats(folder: Path) -> None:
    session = Session(_depths().study.changed_part(FigureOptions, size=(127.0, 76.2), dpi=200))
    files = {
        kind: _written(
            session,
            folder / f"figure.{kind}",
            outputs.figure_writer(session, shape.HISTOGRAM, kind),
        )
        for kind in ("png", "tiff", "pdf", "svg")
    }
    for kind in ("png", "tiff"):
        picture = Image.open(io.BytesIO(files[kind]))
        expect_equal(picture.size, (1000, 600), f"the pixels of 5 by 3 inches of {kind}")
        expect(np.asarray(picture.convert("L")).min() < 100, f"ink in the {kind}")
    expect(b"/MediaBox [ 0 0 360 216 ]" in files["pdf"], "a PDF page of 5 by 3 inches")
    drawing = ElementTree.fromstring(files["svg"])
    expect_equal(drawing.get("width"), "360pt", "the width of the SVG")
    expect("Depth" in "".join(drawing.itertext()), "the column's name in the SVG")


def reports_and_workbook(folder: Path) -> None:
    session = Session(simulated.two_peaks())
    html = _written(
        session, folder / "report.html", outputs.report_writer(session, "html")
    ).decode()
    for part in ("Length (cm)", "data:image/", "Derrible"):
        expect(part in html, f"“{part}” in the HTML report")
    pdf = _written(session, folder / "report.pdf", outputs.report_writer(session, "pdf"))
    from nbfreq_desktop.export.pdf_pages import as_pictures

    (page,) = as_pictures(pdf, range(1), 400, silent)
    expect(np.ptp(np.asarray(page), axis=2).max() > 100, "a figure's colours on the PDF's page")
    hebrew = session.on(session.study.changed(report=Contents("אורך")))
    pdf = _written(hebrew, folder / "shaped.pdf", outputs.report_writer(hebrew, "pdf"))
    expect(b"DejaVuSans" in pdf, "a font in the PDF report with shaped text")
    word = _written(session, folder / "report.docx", outputs.report_writer(session, "docx"))
    with zipfile.ZipFile(io.BytesIO(word)) as parts:
        expect(b"SEQ Figure" in parts.read("word/document.xml"), "a numbered figure in Word")
    _written(session, folder / "results.xlsx", outputs.workbook_writer(session))
    rows = read_table(folder / "results.xlsx", ImportOptions(sheet="Rows"))
    lengths = np.asarray(session.series().values)
    expect_near(np.asarray(rows.column("value").values), lengths, "the values in the workbook")


def fits_and_dip_test(_: Path) -> None:
    values = np.random.default_rng(0).lognormal(1, 0.8, 400)
    fits = {fit.family: fit for fit in analyze(values).fits()}
    expect_equal([name for name, fit in fits.items() if fit.failure], [], "the fits that failed")
    by_formula = len(values) * (math.log(2 * math.pi * values.var()) + 1) + 4
    expect_near(fits["Normal"].aic or 0, by_formula, "the AIC of the normal fit", within=1e-3)
    expect_equal(next(iter(fits)), "Lognormal", "the best fit to lognormal values")
    # Two equal heaps far apart have the largest dip there is, a quarter.
    heap = np.linspace(0, 1, 100)
    dip = analyze(np.r_[heap, heap + 1000]).dip
    expect_near([dip.statistic, dip.p_value] if dip else [], [0.25, 0], "the dip and its p", 0.01)


def tests_between_groups(_: Path) -> None:
    groups = {"a": [1.5, 2.5, 3.5], "b": [2.5, 3.5, 4.5], "c": [5.5, 6.5, 7.5]}
    # F = 13 on 2 and 6 degrees of freedom, whose tail is (1 + F / 3)⁻³.
    expect_near(compare(groups).p or 0, (3 / 16) ** 3, "the p of an ANOVA")
    # Every subject ranks the groups alike, so Friedman's χ² is 6 on 2 degrees of freedom.
    paired = compare(groups, statistic="ranks", paired=True)
    expect_near(paired.p or 0, math.exp(-3), "the p of Friedman's test")


def network_in_a_child_process(folder: Path) -> None:
    session = _depths()
    figures = network.centrality_table(session.analysis(), silent).columns
    # The two shortest paths from 1.25 to 3.75 each pass through one 2.5.
    expect_near(np.asarray(figures["Betweenness"]), [0, 0.5, 0.5, 0, 0], "the betweenness")
    graph = _written(session, folder / "network.graphml", outputs.graphml_writer(session))
    expect_equal(len(ElementTree.fromstring(graph).findall(".//{*}edge")), 5, "the links")
    expect("Forêt".encode() in graph, "the labels in the GraphML file")


def saving_and_reopening(folder: Path) -> None:
    study, path = _depths().study, folder / "étude ζ.nbfreq"
    save_study(study.changed(label=None), path)
    save_study(study, path)
    reopened = load_study(path)
    expect_equal(reopened.setup, study.setup, "the settings of a study saved over another")
    expect_near(Session(reopened).analysis().result.degrees, [2, 3, 3, 2, 0], "the degrees")


CHECKS = (
    file_readers,
    figure_formats,
    reports_and_workbook,
    fits_and_dip_test,
    tests_between_groups,
    network_in_a_child_process,
    saving_and_reopening,
)
