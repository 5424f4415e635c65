"""Dates, clocks, weights and encodings in SPSS, Stata and SAS files; and R files."""

import datetime
import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.model import limits


@pytest.fixture
def written(tmp_path):
    def write(form, frame, **settings):
        getattr(pyreadstat, f"write_{form}")(pd.DataFrame(frame), str(tmp_path / "f"), **settings)
        return (tmp_path / "f").read_bytes()

    return write


@pytest.mark.parametrize("form", ["sav", "dta", "xport"])
def test_dates_and_times(read, written, contents, form):
    moment = datetime.datetime(2020, 5, 1, 13, 30)
    table = read(written(form, {"D": [moment.date()], "M": [moment], "T": [moment.time()]}))
    assert contents(table) == {"D": ["2020-05-01"], "M": ["2020-05-01 13:30:00"], "T": [48_600]}
    assert table.column("T").clock == "time of day"


def test_a_tagged_or_impossible_date_costs_only_its_cell(read, written):
    days = {"d": ["a", 366.0, 9_999_999.0]}
    table = read(
        written("dta", days, variable_format={"d": "%td"}, missing_user_values={"d": ["a"]})
    )
    assert table.column("d").texts().tolist() == [".a", "1961-01-01", "9999999"]
    assert table.column("d").used().tolist() == [False, True, False]
    assert [notice.rule for notice in table.notices] == ["unreadable"]


def test_spss_declared_missing_dates_and_long_durations(read, written, contents):
    start = (datetime.date(1900, 1, 1) - datetime.date(1582, 10, 14)).total_seconds()
    frame = {"d": [start, start + 86_400], "stay": [72_000.0, 144_000.0]}
    formats = {"d": "DATE11", "stay": "TIME8"}
    table = read(written("sav", frame, variable_format=formats, missing_ranges={"d": [start]}))
    assert table.column("d").used().tolist() == [False, True]
    assert table.column("stay").texts().tolist() == ["20:00:00", "40:00:00"]


def test_value_labels_are_the_columns_notation(read, written):
    labels = {"v": {1: "low", 2: "high", 9: "refused"}}
    data = written("sav", {"v": [1, 2, 9]}, variable_value_labels=labels, missing_ranges={"v": [9]})
    assert read(data).column("v").notation.labels == {1: "low", 2: "high"}


def test_the_spss_weight_is_found_past_long_texts_and_labels(read, written):
    frame = {"town": ["x" * 20], "score": [1.0], "how many people": [3.0], "z": [2.0]}
    frame = {name.replace(" ", "_"): cells for name, cells in frame.items()}
    data = written("sav", frame, column_labels={"score": "Score"}, missing_ranges={"score": [9]})
    assert read(data).weight is None
    # Twenty letters take three records, so the fifth is the second number.
    assert read(data[:76] + struct.pack("<i", 5) + data[80:]).weight == "how_many_people"


@pytest.mark.parametrize(
    ("encoding", "name"), [("mac_roman", "é"), ("latin_1", "é"), ("cp1251", "Ж"), ("cp932", "山")]
)
def test_python_names_of_encodings_serve(read, written, contents, encoding, name):
    data = written("xport", {"N": ["QQ"]}).replace(b"QQ", name.encode(encoding).ljust(2))
    assert contents(read(data, encoding=encoding)) == {"N": [name]}
    with pytest.raises(UserError, match="encoding"):
        read(data)


FRAME = pd.DataFrame(
    {
        "site": pd.Categorical(["Forêt", None, "Lac"]),
        "note": ["a", "NA", None],
        "n": pd.array([1, None, 3], "Int32"),
        "ok": pd.array([True, False, None], "boolean"),
        "x": [1.5, np.nan, 2.5],
    },
    index=pd.Index(["p", "q", "r"], dtype=object),
)
CELLS = {
    "Row name": ["p", "q", "r"],
    "site": ["Forêt", "", "Lac"],
    "note": ["a", "NA", ""],
    "n": [1, None, 3],
    "ok": ["TRUE", "FALSE", ""],
    "x": [1.5, None, 2.5],
}


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "xz", None])
@pytest.mark.parametrize("file_format", ["xdr", "ascii"])
def test_rds(read, contents, tmp_path, compression, file_format):
    rdata.write_rds(tmp_path / "f", FRAME, compression=compression, file_format=file_format)
    assert contents(read((tmp_path / "f").read_bytes())) == CELLS


def test_a_workspace_offers_its_objects(read, contents, tmp_path, monkeypatch):
    objects = {"m": np.arange(6.0).reshape(3, 2), "k": 1, "all": {"lakes": FRAME}}
    rdata.write_rda(tmp_path / "f", objects)
    table = read(data := (tmp_path / "f").read_bytes())
    assert (contents(table), table.sheets) == (CELLS, ("m", "all$lakes"))
    assert contents(read(data, sheet="m")) == {"m 1": [0, 2, 4], "m 2": [1, 3, 5]}
    monkeypatch.setattr(limits, "MAX_R_TEXTS", 5)
    with pytest.raises(UserError, match="5 cells of text"):
        read(data)


def test_r_dates_and_durations(read, contents):
    """Written by hand in R's ASCII serialisation, since the library writes no such classes."""

    def texts(*words):
        return f"16 {len(words)} " + " ".join(f"262153 {len(word)} {word}" for word in words)

    def tagged(**attributes):
        chain = (f"1026 1 262153 {len(k)} {k} {v}" for k, v in attributes.items())
        return " ".join(chain) + " 254"

    day = f"782 2 366 NA {tagged(**{'class': texts('Date')})}"
    wait = f"782 2 1.5 90 {tagged(**{'class': texts('difftime')}, units=texts('mins'))}"
    when = f"782 2 0 NA {tagged(**{'class': texts('POSIXct')}, tzone=texts('Asia/Tokyo'))}"
    about = tagged(names=texts("day", "wait", "when", "more"), **{"class": texts("data.frame")})
    stream = f"A 2 262400 131840 787 4 {day} {wait} {when} 19 2 254 254 {about} "
    table = read(stream.replace(" ", "\n"))
    when = ["1970-01-01 09:00:00", ""]
    assert contents(table) == {"day": ["1971-01-02", ""], "wait": [90, 5400], "when": when}
    assert "“more”" in table.notices[0].text
