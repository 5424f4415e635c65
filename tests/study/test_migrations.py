"""Studies as released versions saved them.

`version-1.json` and `version-2.json` hold what 0.1.0 and 0.2.0 read from their own. The data of
0.2.0's are simulated.
"""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.pinning import as_pinned, setups_of
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.storage.encoding import to_json
from nbfreq_desktop.study.storage.file import load_study, open_study, save_study
from nbfreq_desktop.study.storage.migrations import migrate
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.report.outline import Focus
from nbfreq_desktop.topics.report.writing import write_report
from nbfreq_desktop.topics.saved_values import moved_figures
from nbfreq_desktop.topics.shape.record import record

SAMPLES = Path(__file__).parent / "samples"
THEN = json.loads((SAMPLES / "version-1.json").read_text(encoding="utf-8"))


THEN_2 = json.loads((SAMPLES / "version-2.json").read_text(encoding="utf-8"))


def check(study, then):
    analysis = Session(study).analysis()
    rows = analysis.series.rows_at(np.flatnonzero(np.isfinite(analysis.series.values)))
    now = record(analysis) | {"rows": " ".join(analysis.labels(rows))}
    assert {key: now[key] for key in then} == pytest.approx(then)


@pytest.mark.parametrize("name", THEN)
def test_an_old_study_has_the_rows_scale_and_network_that_it_had(name, tmp_path):
    opened = open_study(SAMPLES / f"version-1-{name}.nbfreq")
    assert opened.notices == []
    check(opened.study, THEN[name])
    save_study(opened.study, tmp_path / "again.nbfreq")
    check(load_study(tmp_path / "again.nbfreq"), THEN[name])


def test_a_study_of_version_2_keeps_its_steps_and_its_report():
    opened = open_study(SAMPLES / "version-2-report.nbfreq")
    assert opened.study.table.column("mass").numbers()[7] == 50
    report = write_report(Session(opened.study), Focus(), silent)
    (figure,) = report.figures
    assert (figure.title, len(figure.drawing.figure.panels)) == ("Mass.", 2)
    assert report.tables[0].parts[0].rows[0][0] == "48"


def rows_used(study):
    series = Session(study).series()
    return " ".join(map(str, series.rows_at(np.flatnonzero(np.isfinite(series.values)))))


def check_cells(study, then):
    for name, cells in then["cells"].items():
        column, cells = study.table.column(name), cells.split(" | ")
        if column.kind == "number":
            expected = pytest.approx(np.array(cells, float), rel=1e-6, abs=1e-6, nan_ok=True)
            assert column.numbers("limit") == expected, name
        else:
            assert column.texts().tolist() == cells, name


@pytest.mark.parametrize("name", THEN_2)
def test_a_study_of_0_2_0_has_the_rows_columns_and_report_that_it_had(name, tmp_path):
    opened, then = open_study(SAMPLES / f"version-2-{name}.nbfreq"), THEN_2[name]
    assert opened.notices == []
    save_study(opened.study, tmp_path / "again.nbfreq")
    for study in (opened.study, load_study(tmp_path / "again.nbfreq")):
        assert [column.name for column in study.table.columns] == then["columns"]
        check_cells(study, then)
        assert rows_used(study) == then["rows"]
        pinned = [rows_used(as_pinned(study, each)) for each in setups_of(study)[1:]]
        assert pinned == then["pinned rows"]
    session = Session(opened.study)
    groups = compare(session).analyses
    assert [(each.series.name, each.result.n) for each in groups] == list(then["groups"].items())
    assert groups[0].series.roles.paired == then["paired"]
    assert record(session.analysis())["mean"] == pytest.approx(then["mean"])
    report = write_report(session, Focus(), silent)
    assert [len(each.drawing.figure.panels) for each in report.figures] == then["panels"]
    assert len(report.tables) == then["tables"]


@pytest.mark.parametrize("name", THEN_2)
def test_the_made_columns_of_0_2_0_come_out_the_same_when_worked_out_again(name):
    study = load_study(SAMPLES / f"version-2-{name}.nbfreq")
    check_cells(Study(study.base, study.setup), THEN_2[name])


def test_an_old_formula_skips_unticked_rows_once_it_is_typed_again():
    study = load_study(SAMPLES / "version-2-plates.nbfreq")
    again = editing.compute(study, "z", editing.step_that_makes(study, "z").formula, "z")
    spreads = [np.std(Session(each).series().values) for each in (study, again)]
    assert spreads == pytest.approx([0.03, 1], abs=0.02)


@pytest.mark.parametrize("name", THEN_2)
def test_only_the_figures_that_have_moved_are_listed(name):
    opened = open_study(SAMPLES / f"version-2-{name}.nbfreq")
    moved = moved_figures(opened, Session(opened.study))
    fewer = Session(edits.tick_rows(opened.study, np.array([0]), False))
    more = moved_figures(opened, fewer)
    assert "version 0.2.0" in more[0]
    assert [any(line.startswith("Mean was") for line in each) for each in (moved, more)] == [0, 1]


def settings_in(content, path=""):
    if isinstance(content, dict | list):
        for key, each in content.items() if isinstance(content, dict) else enumerate(content):
            yield from settings_in(each, f"{path}/{key}")
    else:
        yield path, content


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.nbfreq")), ids=lambda path: path.stem)
def test_no_setting_of_an_old_study_is_passed_over(path):
    """Decoding ignores a key that the classes have lost, so a migration must carry it over."""
    study = load_study(path)
    with zipfile.ZipFile(path) as archive:
        migrated = migrate(json.loads(archive.read("study.json")), study.table)["setup"]
    live = json.loads(to_json(study.setup))
    assert set(settings_in(json.loads(to_json(migrated)))) <= set(settings_in(live))


def test_columns_that_were_compared_in_logarithms_each_lose_their_own_zeros(tmp_path):
    with zipfile.ZipFile(SAMPLES / "version-1-logarithms.nbfreq") as old:
        parts = {name: old.read(name) for name in old.namelist()}
    index = json.loads(parts["study.json"])
    index["setup"]["comparing"]["columns"] = ["dose", "mass"]
    with zipfile.ZipFile(path := tmp_path / "a.nbfreq", "w") as archive:
        for name, data in (parts | {"study.json": json.dumps(index)}).items():
            archive.writestr(name, data)
    assert [each.result.n for each in compare(Session(load_study(path))).analyses] == [45, 48]


def test_axes_that_were_in_logarithms_come_to_the_datas_units():
    path = SAMPLES / "version-1-logarithms.nbfreq"
    with zipfile.ZipFile(path) as archive:
        index = json.loads(archive.read("study.json"))
    edit = {"x_limits": [-1, 2], "y_limits": [0, 9]}
    slots = ("histogram log10: dose", "pg log10: dose", "histogram: mass")
    index["setup"]["figures"]["edits"] = {slot: json.loads(json.dumps(edit)) for slot in slots}
    edits = migrate(index, load_study(path).table)["setup"]["figures"]["edits"]
    slots = [slot.replace(" log10", "") for slot in slots]
    assert [edits[slot]["x_limits"] for slot in slots] == [[0.1, 100], [-1, 2], [-1, 2]]
    assert edits[slots[0]]["y_limits"] == [0, 9]
