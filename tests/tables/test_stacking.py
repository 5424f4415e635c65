"""Several files as one table."""

import pytest

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.storage.file import load_study, save_study
from nbfreq_desktop.tables import ImportOptions
from nbfreq_desktop.tables.stacking import read_stack, stack


def stacked(folder, **texts):
    for name, text in texts.items():
        (folder / f"{name}.csv").write_bytes(text.encode())
    return read_stack(folder, ImportOptions())


def cells(table):
    return {column.name: ",".join(column.texts()) for column in table.columns}


@pytest.mark.parametrize("second", ["a,b\n3,z", "a,b\r\n3,z\r\n\r\n", "Run 10\n\nB;A\nz;3\n"])
def test_files_stack_by_name_in_their_natural_order(tmp_path, second):
    table = stacked(tmp_path, run10=second, run2="a,b\n1.5,x\n2,y\n")
    assert cells(table) == {"File": "run2.csv,run2.csv,run10.csv", "a": "1.5,2,3", "b": "x,y,z"}
    assert table.place_of(1) == "row 3 of run2.csv"


def test_files_under_titles_of_their_own(tmp_path):
    texts = {f"r{n}": f"Run {n}\n\nx,y\n{n}.5,1\n2,{n}\n3,3\n" for n in range(3)}
    table = stacked(tmp_path, **texts, r3="Run 3\nWarm\n\nx,y\n7,7\n8,8\n9,9\n")
    assert cells(table)["x"] == "0.5,2,3,1.5,2,3,2.5,2,3,7,8,9"
    assert table.source_rows.tolist() == [4, 5, 6] * 3 + [5, 6, 7]


def test_each_file_loses_its_own_summary_rows(tmp_path):
    text = "id,w\na,1\nb,2\nc,3\nd,6\nMean,3\n"
    assert cells(stacked(tmp_path, one=text, two=text))["w"] == "1,2,3,6,1,2,3,6"


def test_a_file_that_does_not_fit_is_named_and_the_rest_open(tmp_path):
    table = stacked(tmp_path, a="x,y\n1,2\n", b="x,y\n3,4\n", c="x\n5\n", d="p,q\n1,2\n", e="")
    assert (cells(table)["x"], cells(table)["y"]) == ("1,3,5", "2,4,")
    said = " ".join(map(str, table.notices))
    assert all(part in said for part in ("d.csv was left", "e.csv was left", "“c.csv” has no “y”"))


def test_words_in_one_file_do_not_make_text_of_the_numbers_in_the_others(tmp_path):
    table = stacked(tmp_path, a="x,y\n1,2\n3,4\n", b="y,x\npending,5\n")
    assert table.column("y").account() == "3 rows: 2 used, 1 not readable as a number"


def test_one_file_settles_the_dates_of_another(tmp_path):
    table = stacked(tmp_path, a="day,x\n01/02/2024,1\n", b="x,day\n2,02/25/2024\n")
    assert (cells(table)["day"], table.ambiguities) == ("2024-01-02,2024-02-25", ())


def test_too_many_files_are_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(stack, "MAX_FILES", 2)
    monkeypatch.setattr(stack, "read_batches", None)
    with pytest.raises(UserError, match="At most 2 files"):
        stacked(tmp_path, a="x\n1", b="x\n1", c="x\n1")


@pytest.mark.parametrize("as_folder", [True, False])
def test_a_study_knows_and_protects_all_its_files(tmp_path, as_folder):
    table = stacked(tmp_path, a="x\n1.5\n2\n", b="x\n7\n")
    source = tmp_path if as_folder else (tmp_path / "a.csv", tmp_path / "b.csv")
    save_study(Study.begin(table, source), tmp_path / "s.nbfreq")
    study = load_study(tmp_path / "s.nbfreq")
    assert (study.source, study.table.files) == (source, table.files)
    with pytest.raises(UserError, match="never changed"):
        study.protect_source(tmp_path / "b.csv")
