import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureEdits, FigureOptions
from nbfreq_desktop.study.setup.filters import Categories, Condition, Contains
from nbfreq_desktop.study.setup.model import CompareOptions, RowOptions, ShapeOptions
from nbfreq_desktop.study.storage.file import VERSION, load_study, open_study, save_study
from nbfreq_desktop.tables import read_pasted, read_table
from nbfreq_desktop.topics.examples import simulated_maps
from nbfreq_desktop.topics.report.outline import Focus
from nbfreq_desktop.topics.report.writing import write_report
from nbfreq_desktop.topics.shape.record import record
from tests.helpers import trees_csv

SAMPLES = Path(__file__).parent / "samples"
SIMULATED = """Simulated trees
name;height;kind;planted
Ash;1,0;broad;2001-03-04
Bay;2,0;broad;2002-03-04
Elm;2,5;broad;2003-03-04
Fir;3,0;needle;2004-03-04
Oak;<8;broad;2005-03-04
Yew;40;needle;2006-03-04
Gap;-999;needle;2007-03-04
Büx;2,1;shrub;2008-03-04
Lime;2,2;broad;2009-03-04
Old;2,3;broad;1990-03-04
Dead ash;2,4;broad;2010-03-04
"""


def rich_study():
    """A bit of everything. It comes to the six values of `helpers.trees`, at ζ = 1."""
    study = Study.begin(read_pasted(SIMULATED)).changed(limits="half", followed=("Elm",))
    study = editing.set_missing_codes(study, "height", [-999])
    study = edits.tick_rows(study, np.array([8]), False)
    for rule in (
        Categories("kind", ("shrub",), False),
        Condition("planted", "≥", 946684800),
        Contains("name", "dead", False),
    ):
        study = edits.add_filter(study, rule)
    study = study.changed_part(Settings, zeta=1, window=5, log10=False)
    study = study.changed_part(ShapeOptions, log_x=True)
    study = edits.share_zeta(edits.compare_by(study, "kind"), 2)
    own = FigureEdits(size=(100, 70), points=8, title="Heights $5", x_limits=(0.5, None))
    return edits.edit_figure(
        study.changed_part(FigureOptions, dpi=600, colours="grey"), "histogram: height", own
    )


def as_of_old(study):
    """The study with the settings that keep an old one's results and figures."""
    study = study.changed(rows=RowOptions(applies_guesses=False))
    study = study.changed_part(FigureOptions, note_zeta=True, note_values=True)
    return study.changed_part(CompareOptions, alphabetical=True)


def check_rich(study, old=False):
    found = record(Session(study).analysis())
    assert (found["n"], found["mode"], found["mode_labels"]) == (6, 2.5, ["Bay", "Fir"])
    assert (found["diameter"], found["avg_path_length"], found["outliers"]) == (3, 1.6, 1)
    assert study.setup == (as_of_old(rich_study()) if old else rich_study()).setup
    assert [skipped.text for skipped in study.table.skipped] == ["Simulated trees"]
    assert study.table.column("name").texts()[7] == "Büx"
    assert (study.table.options.separator, study.table.options.decimal) == (";", ",")


def test_a_study_reopens_whole(tmp_path):
    save_study(rich_study(), tmp_path / "a.nbfreq")
    check_rich(load_study(tmp_path / "a.nbfreq"))


@pytest.mark.parametrize("version", [1, 2, 3])
def test_the_sample_of_every_released_format_version_opens(version):
    """These files are never made again: they stand for what users have saved."""
    check_rich(load_study(SAMPLES / f"version-{version}.nbfreq"), old=version < 3)
    traces = load_study(SAMPLES / f"version-{version}-features.nbfreq")
    assert traces.setup.features.kind == simulated_maps.traces().setup.features.kind


def test_the_sample_of_version_3_holds_the_steps_and_settings_that_it_added():
    """Simulated birds. The first 40 are auks, and the fourth is unticked."""
    opened = open_study(SAMPLES / "version-3-steps.nbfreq")
    setup, table = opened.study.setup, opened.study.table
    scores, _, populations, centred = setup.steps
    assert opened.notices == []
    assert (scores.classes, scores.basis.periods) == (
        ("Razorbill", "Gull", "Tern"),
        {"bearing": 360},
    )
    assert table.column("Score for Auk").numbers()[4:40].min() > 0
    assert (populations.count, len(table.column(populations.makes[0]).groups()[1])) == (3, 3)
    assert np.delete(table.column(centred.makes[0]).numbers(), 3).mean() == pytest.approx(0)
    assert (setup.rows.subject, setup.comparing.order[0]) == (("name",), "Tern")
    assert (setup.events[0].happened, setup.comparing.statistic) == (("Gull",), "ranks")
    assert len(write_report(Session(opened.study), Focus(), silent).figures) == 1


def test_a_study_names_its_source_by_a_relative_path(tmp_path):
    (folder := tmp_path / "private").mkdir()
    source = trees_csv(folder)
    save_study(Study.begin(read_table(source), source), folder / "a.nbfreq")
    assert b"private" not in (folder / "a.nbfreq").read_bytes()
    moved = folder.rename(tmp_path / "moved")
    assert load_study(moved / "a.nbfreq").source == moved / "trees.csv"


def rewritten(tmp_path, change, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(SAMPLES / "version-1.nbfreq") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(parts["study.json"])
    change(index, parts)
    with zipfile.ZipFile(tmp_path / "a.nbfreq", "w", compression) as archive:
        for name, data in (parts | {"study.json": json.dumps(index)}).items():
            archive.writestr(name, data)
    return tmp_path / "a.nbfreq"


TABLE_PIN = {"kind": "table", "key": "outliers", "name": "Outliers", "about": "column"}
TWO_TABLES_IN_ONE = {"items": [{"pins": [TABLE_PIN | {"setup": {"settings": {}}}] * 2}]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda index, _: index.update(version=VERSION + 1, setup="changed"), "newer version"),
        (lambda index, _: index.update(version=0), "damaged"),
        (lambda index, _: index.update(setup=[]), "damaged"),
        (lambda index, _: index["setup"]["settings"].update(zeta=-1), "damaged"),
        (lambda index, _: index["setup"].update(report=TWO_TABLES_IN_ONE), "damaged"),
        (lambda _, parts: parts.pop("table/1.values.f64"), "damaged"),
        (lambda _, parts: parts.update({"table/pad": bytes(60_000_000)}), "damaged"),
    ],
)
def test_a_newer_or_damaged_study_is_explained(tmp_path, change, cause):
    with pytest.raises(UserError, match=cause):
        load_study(rewritten(tmp_path, change, zipfile.ZIP_DEFLATED))


@pytest.mark.parametrize(
    ("change", "notice"),
    [
        (lambda setup: setup.update(column="speed"), "called “speed”"),
        (lambda setup: setup.update(column="name"), "called “name”"),
        (lambda setup: setup.update(label="tag"), "“tag” to name"),
        (lambda setup: setup["comparing"].update(by="site"), "“site” to group"),
        (lambda setup: setup["comparing"].update(columns=["height", "2012"]), "without “2012”"),
        (lambda setup: setup["filters"][0].update(bits=""), "left-out rows"),
        (lambda setup: setup["filters"][2].update(column="name"), "filter on “name”"),
    ],
)
def test_a_stale_reference_costs_that_setting_only(tmp_path, change, notice):
    opened = open_study(rewritten(tmp_path, lambda index, _: change(index["setup"])))
    (told,) = opened.notices
    assert notice in told
    assert Session(opened.study).analysis().result.n >= 6
    assert opened.study.setup.figures == as_of_old(rich_study()).setup.figures


def test_a_file_that_changes_during_a_save_is_kept(tmp_path):
    read = save_study(rich_study(), path := tmp_path / "a.nbfreq")
    with pytest.raises(UserError, match="changed it just now"):
        save_study(rich_study(), path, lambda _: path.write_text("theirs"), replacing=read)
    assert path.read_text() == "theirs"


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255), st.booleans())
def test_a_cut_or_flipped_byte_never_gives_other_results(tmp_path_factory, place, flip, cut):
    data = bytearray((SAMPLES / "version-1.nbfreq").read_bytes())
    data[index := int(place * len(data))] ^= flip
    path = tmp_path_factory.getbasetemp() / "flipped.nbfreq"
    path.write_bytes(data[:index] if cut else data)
    try:
        study = load_study(path)
    except UserError as error:
        assert "damaged" in str(error)
    else:
        check_rich(study, old=True)
