"""Numbers, missing values, limits, codes and dates."""

import numpy as np
import pandas as pd
import pytest

from nbfreq_desktop.tables import State


@pytest.fixture
def column(read):
    """Reads cells as the column v of a table with labels."""

    def column(cells, separator="\t", **options):
        if separator == ",":
            cells = [f'"{cell}"' for cell in cells]
        rows = [f"r{place}{separator}{cell}\n" for place, cell in enumerate(cells)]
        table = read(f"name{separator}v\n" + "".join(rows), **options)
        return table, table.column("v")

    return column


def changes(notice):
    return {name: value for name, value in vars(notice.undo).items() if value is not None}


SPELLINGS = [
    ("1,234.5|12|1,000", [1234.5, 12, 1000]),
    ("1.234,5|12|1.000", [1234.5, 12, 1000]),
    ("1.234.567|1.000", [1234567, 1000]),
    ("0,250|1,500", [0.25, 1.5]),
    ("1 234,5|2\u00a0000|3\u202f000,25", [1234.5, 2000, 3000.25]),
    ("1'234.5|2’000", [1234.5, 2000]),
    ("12,34,567|1,000", [1234567, 1000]),
    ("−1.5|(2.5)|3.5-|–4|+5|-.17", [-1.5, -2.5, -3.5, -4, 5, -0.17]),
    ("$1,200.50|-$3|($4.25)|$ 5|$-6", [1200.5, -3, -4.25, 5, -6]),
    ("12,50 €|1.200,00 €|7", [12.5, 1200, 7]),
    ("12%|7.5 %|-1%", [12, 7.5, -1]),
    ("1e3|2.5E-2|1.5D+02", [1000, 0.025, 150]),
    ("1,5E+03|2", [1500, 2]),
    ("12 p|13 be|14*|15.5 (e)|16[1]|17²|18", [12, 13, 14, 15.5, 16, 17, 18]),
    ("12 kg|13kg|14.5 kg", [12, 13, 14.5]),
    ("１２．５|'7|3", [12.5, 7, 3]),
    ("1.5|2,5|3.25|4,75", [1.5, 2.5, 3.25, 4.75]),
    ("5|05|12|130", [5, 5, 12, 130]),
]


@pytest.mark.parametrize("separator", ["\t", ";", ","])
@pytest.mark.parametrize(("cells", "values"), SPELLINGS)
def test_spellings(column, cells, values, separator):
    table, v = column(cells.split("|"), separator)
    assert v.numbers().tolist() == values
    assert not table.ambiguities


@pytest.mark.parametrize("odd", ["500 g", "about 5", "3-4", "1.2.3", "5k", "1,23,4", "12 34"])
def test_what_is_no_comparable_number_is_counted_and_told(column, odd):
    table, v = column(["1 kg", "2 kg", odd, "4 kg"])
    assert v.account() == "4 rows: 3 used, 1 not readable as a number"
    assert f"“{odd}”" in table.notices[-1].text


@pytest.mark.parametrize(
    ("cells", "separator"),
    [("1,234|2,500", "\t"), ("1,234|2,500", ";"), ("1.234|2.500", ";"), ("1.234|2.500|950", "\t")],
)
def test_a_mark_that_could_be_either_is_asked_about(column, cells, separator):
    table, _ = column(cells.split("|"), separator)
    (ambiguity,) = table.ambiguities
    assert ambiguity.columns == ("v",)
    firsts = {}
    for description, options in ambiguity.readings:
        answered, v = column(cells.split("|"), separator, decimal=options.decimal)
        assert not answered.ambiguities
        firsts[description.split()[-1]] = v.numbers()[0]
    assert firsts == {"1.234": 1.234, "1234": 1234}


def test_other_columns_settle_a_doubt(read, contents):
    assert contents(read("a;b\n1.234;0,5\n2.500;1,25\n"))["a"] == [1234, 2500]
    assert contents(read("a;b\n1,234;0,5\n2,500;1,25\n"))["a"] == [1.234, 2.5]
    table = read("a\tb\n41.331\t0.5\n0\t1.25\n")
    assert (contents(table)["a"], table.ambiguities) == ([41.331, 0], ())
    assert contents(read('a,b\n"1,234",x\n950,y\n'))["a"] == [1234, 950]


def test_one_slip_does_not_turn_a_column_into_thousands(column):
    _, v = column([*(f"{n}.125" for n in range(1, 21)), "2,5"], ",")
    assert v.numbers()[[0, -1]].tolist() == [1.125, 2.5]


@pytest.mark.parametrize("count", [300, 250_000])
@pytest.mark.parametrize(
    ("early", "late", "first", "last"),
    [
        ("1.234", "1.234.567", 1234, 1234567),
        ("1,234", "0,5", 1.234, 0.5),
        ("12", "2,5", 12, 2.5),
        ("12", "1.000,5", 12, 1000.5),
        ("1.5", "−2", 1.5, -2),
    ],
)
def test_a_late_cell_counts_as_much_as_an_early_one(column, count, early, late, first, last):
    table, v = column([early] * count + [late])
    assert v.numbers()[[0, -1]].tolist() == [first, last]
    assert not table.ambiguities


def test_late_cells_of_other_kinds(column):
    assert column(["12"] * 300 + ["1.000"], ";")[0].ambiguities
    assert column(["10115"] * 300 + ["01067"])[1].texts()[[0, -1]].tolist() == ["10115", "01067"]
    assert column(["1.10"] * 200 + [f"part {n}" for n in range(300)])[1].texts()[0] == "1.10"
    assert column([""] * 300 + ["TRUE", "FALSE"])[1].texts()[-1] == "FALSE"
    _, v = column(["1.5", "NA"] * 200_000 + ["", "oops", "2"])
    assert v.account() == (
        "400,003 rows: 200,001 used, 1 empty, 200,000 marked as missing, 1 not readable as a number"
    )


@pytest.mark.parametrize(
    "mark", ["NA", "n/a", "NaN", "..", ":", ": c", "-", "–", "***", "#N/A", "#DIV/0!", "?", "NULL"]
)
def test_missing_marks(column, mark):
    assert column(["1", mark, "3"])[1].account() == "3 rows: 2 used, 1 marked as missing"


def test_namibia_stays_a_label(read, contents):
    assert contents(read("c,v\nNA,1\nZA,NA\nNone,3\n")) == {
        "c": ["NA", "ZA", "None"],
        "v": [1, None, 3],
    }


def test_infinite_cells_are_counted(column):
    assert column(["1", "inf", "-Inf", "1e999"])[1].account() == "4 rows: 1 used, 3 infinite"


def test_limits(column):
    _, v = column(["1.5", "<0.8", "< 0,4", ">100", "ND", "", "2"])
    nan = np.nan
    np.testing.assert_equal(v.numbers(), [1.5, nan, nan, nan, nan, nan, 2])
    np.testing.assert_equal(v.numbers("limit"), [1.5, 0.8, 0.4, 100, nan, nan, 2])
    np.testing.assert_equal(v.numbers("half"), [1.5, 0.4, 0.2, 100, nan, nan, 2])
    assert (v.limited, v.limited_left_out("half")) == (4, 1)
    assert v.texts([1, 4]).tolist() == ["<0.8", "ND"]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([310.5, 320, 315, -99.99], (-99.99,)),
        ([0, 1500, 3000, 20, -999], (-999,)),
        ([-5.5, 3, 12, -9999, -999], (-9999, -999)),
        ([18, 45, 70, 33, 999], (999,)),
        ([1, 2, 3, 4, 5, 99, 99, 99], (99,)),
        ([1, 2] + [9999] * 30, (9999,)),
        ([950, 1020, 999, 1100], ()),
        ([1012.1, 1013, 1012.5, 999.9], ()),
        ([-1200, -800, -999, 300], ()),
        ([10, 55, 80, 99, 99, 99], ()),
        ([0.5, 1.5, 2.5, 99.9], ()),
        ([999, 1999, 499, 9999, 4999, 7500], ()),
        ([1, 2, 3, 5000], ()),
        ([2010, 2011, 2012, 999, 999, 999], ()),
    ],
)
def test_classic_codes_count_only_far_from_the_rest(column, values, codes):
    table, v = column(map(str, values), ",")
    assert v.missing_codes == codes
    assert np.isnan(v.numbers()).tolist() == [value in codes for value in values]
    assert bool(table.notices) == bool(codes)


def test_codes_can_be_undone_and_added(column):
    table, _ = column(["1", "2", "0", "-999"])
    assert [notice.text for notice in table.notices] == ["-999 counts as missing in “v” (1 cell)."]
    undone = table.with_missing_codes("v", [])
    assert (undone.column("v").numbers()[-1], undone.notices) == (-999, ())
    added = column(["1", "2", "0", "-999"], missing_codes=(0,))[1]
    assert added.cell_states.tolist() == [State.VALUE, State.VALUE, State.CODE, State.VALUE]


@pytest.mark.parametrize(
    "cells", ["01001|11000", "007|012|100", "1a|1b|2a", "<=50K|>50K", "<18|18-64|>64", "TRUE|FALSE"]
)
def test_codes_and_classes_stay_text(column, cells):
    _, v = column(cells.split("|"))
    assert (v.kind, v.texts().tolist()) == ("text", cells.split("|"))


def test_numbers_keep_their_spelling_as_labels(column):
    for cells in (["01", "02", "12"], ["12345678901234567891", "12345678901234567892"]):
        assert column(cells)[1].texts().tolist() == cells


def test_types_can_be_set(column):
    assert column(["007", "012"], column_types=(("v", "number"),))[1].numbers().tolist() == [7, 12]
    assert column(["1.10", "2"], column_types=(("v", "text"),))[1].texts().tolist() == ["1.10", "2"]


@pytest.mark.parametrize(
    "cells",
    [
        "2024-02-01|2024-01-31",
        "01/02/2024|31/01/2024",
        "2/1/24|1/31/24",
        "01.02.2024|31.01.2024",
        "2024/2/1|2024/1/31",
        "1 Feb 2024|31-Jan-24",
        "February 1, 2024|Jan 31, 2024",
        "2/1/2024 12:00 AM|1/31/2024 0:00",
    ],
)
def test_dates(column, cells):
    table, v = column([*cells.split("|"), "NA"])
    assert (v.kind, v.texts().tolist()) == ("date", ["2024-02-01", "2024-01-31", "NA"])
    assert v.groups()[0].tolist() == [1, 0, -1]
    assert not table.ambiguities


@pytest.mark.parametrize("spelling", ["%Y-%m-%d %H:%M", "%m/%d/%Y %I:%M %p"])
def test_a_long_log_with_gaps_and_other_spellings(column, spelling):
    moments = pd.date_range("2020-01-01", periods=51_000, freq="7min", unit="s")
    _, v = column([*moments.strftime(spelling), "NA", "", "2 Jan 1970", "soon"])
    np.testing.assert_equal(v.values, [*moments.astype("int64"), np.nan, np.nan, 86_400, np.nan])
    assert v.cell_states[-4:].tolist() == [State.MARK, State.EMPTY, State.VALUE, State.UNREADABLE]


def test_an_open_date_order_is_asked_about(column):
    cells = ["01/02/2024", "03/02/2024"]
    (ambiguity,) = column(cells)[0].ambiguities
    firsts = [column(cells, day_first=o.day_first)[1].texts()[0] for _, o in ambiguity.readings]
    assert firsts == ["2024-02-01", "2024-01-02"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("padding", [0, 1_500_000])
def test_encodings(read, encoding, padding):
    table = read(
        ("n\tv\n" + "abcd\t12\n" * padding + "Zoë Müller\t£1\nPrice in €\t£2\n").encode(encoding)
    )
    assert table.column("n").texts()[-2:].tolist() == ["Zoë Müller", "Price in €"]


@pytest.mark.parametrize("end", ["\x1a", "\x0c\n", "\0" * 9])
def test_a_control_character_is_no_sign_of_an_encoding(read, contents, end):
    table = read("site,x\na,1\nb,2\n" + end)
    assert (contents(table)["x"], table.notices, table.ambiguities) == ([1, 2], (), ())


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("first", ["BMI", "MZ", "ID3", "GIF", "PK", "RIFF"])
def test_a_name_like_the_start_of_a_binary_file_is_a_name(read, contents, first, encoding):
    text = f"{first};Ort\n" + "21;Zürich\n24;Köln\n" * 3
    assert contents(read(text.encode(encoding)))["Ort"] == ["Zürich", "Köln"] * 3


def test_padding_with_zeros_is_no_data(read, contents):
    assert contents(read("Größe\n1\n2\n".encode() + bytes(512))) == {"Größe": [1, 2]}


def test_short_utf_8_is_not_mistaken_for_windows_text(read, contents):
    assert contents(read("x\n−1\n")) == {"x": [-1]}


def test_another_encoding_can_be_set(read, contents):
    assert contents(read("Рост\n170\n".encode("cp1251"), encoding="cp1251")) == {"Рост": [170]}


@pytest.mark.parametrize("cells", [("45322", "45323"), ("20240131", "20240201")])
def test_numbers_are_dates_only_under_such_a_name(read, contents, cells):
    table = read("visit date,pay to date\n" + "".join(f"{cell},{cell}\n" for cell in cells))
    assert contents(table) == {
        "visit date": ["2024-01-31", "2024-02-01"],
        "pay to date": list(map(float, cells)),
    }


def test_a_column_at_odds_with_the_file_is_asked_about(read):
    (ambiguity,) = read("a;b\n0,5;3\n1,25;4,000\n").ambiguities
    assert ambiguity.columns == ("b",)


@pytest.mark.parametrize(
    "cells",
    [
        "1st|2nd|3rd|3rd|2nd",
        "2nd|3rd|2nd",
        "1er|2e|3e",
        "1º|2º",
        "40117D22|40117E105|40117G310|40117E14|40117D35",
        "1. White|2. Black|1. White",
        "50-|55-|60-",
        "3 beds|4+ beds|3 beds|3 beds|4+ beds|3 beds",
    ],
)
def test_ordinals_and_lettered_codes_are_never_bent(column, cells):
    _, v = column(cells.split("|"))
    assert (v.kind, v.texts().tolist()) == ("text", cells.split("|"))


def test_powers_of_ten(column):
    _, v = column(["250", "10³", "2.5×10⁻²", "3 x 10^4", "10^2", "<10²", "110²"])
    assert v.numbers("limit").tolist() == [250, 1000, 0.025, 30_000, 100, 100, 110]


@pytest.mark.parametrize(
    ("rule", "cells", "numbers", "undone"),
    [
        ("flags", "1|2 p|3*|4", [1, 2, 3, 4], [1, None, None, 4]),
        ("units", "1 kg|2 kg", [1, 2], None),
        ("unreadable", "25|31|3d|2nd|44", [25, 31, None, None, 44], None),
        ("labels", "5 - Very happy|4|1 (Unhappy)|3", [5, 4, 1, 3], None),
    ],
)
def test_nothing_is_dropped_without_a_notice(column, contents, rule, cells, numbers, undone):
    table, _ = column(cells.split("|"))
    (notice,) = table.notices
    assert (notice.rule, contents(table)["v"]) == (rule, numbers)
    again, _ = column(cells.split("|"), **changes(notice))
    assert contents(again)["v"] == (undone or cells.split("|"))


def test_padded_readings_are_numbers_and_padded_codes_are_not(read):
    cells = ["00502", "00459", "00390", "00449", "00421"]
    table = read("CO2,zip\n" + "".join(f"{cell},{cell}\n" for cell in cells))
    assert (table.column("CO2").numbers()[0], table.column("zip").kind) == (502, "text")


def test_lists_of_ticked_answers_are_text(read, contents):
    text = 'score,options\n3.2,1\n2.3,"1,3"\n3.4,"2,4"\n'
    table = read(text)
    assert contents(table)["options"] == ["1", "1,3", "2,4"]
    assert contents(read(text, **vars(table.notices[0].undo)))["options"] == [1, 1.3, 2.4]


READINGS = [n * 0.7 - 3 for n in range(25)]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([0, 1, 2, 5, 12] + [-9900] * 20, (-9900,)),
        (READINGS + [7999, -7999, 6999] * 2, (-7999, 6999, 7999)),
        (READINGS + [-5000] * 3, (-5000,)),
        ([*range(12), -500, -500], (-500,)),
        ([*READINGS, 7999], ()),
        ([0, 0.1, 1, 3, 10, 1000] * 4, ()),  # doses
        ([-196, 4, 20, 37] * 4, ()),  # storage temperatures
        ([*range(5, 60), 499, 499, 1999, 1999], ()),  # prices
        ([0, 0, 0, 99, 99, 99], ()),  # the years 2000 and 1999
    ],
)
def test_codes_are_known_by_their_behaviour(column, values, codes):
    table, v = column(map(str, values), ",")
    assert v.missing_codes == codes
    for notice in table.notices:
        assert column(map(str, values), ",", **changes(notice))[1].used().all()


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Имя", "Возраст"]),
        ("gbk", ["地区", "平均温度"]),
        ("cp932", ["年月", "平均気温(℃)"]),
        ("cp1252", ["Température (°C)", "Größe"]),
    ],
)
@pytest.mark.parametrize("label", ["", "S"])
def test_a_guessed_legacy_encoding_is_told_and_is_right_or_one_click_away(
    read, encoding, names, label
):
    rows = "".join(f"{label}{n},{n}.5\n" for n in range(300))
    data = f"{','.join(names)}\n{rows}".encode(encoding)
    (notice,) = read(data).notices
    readings = [read(data), *(read(data, **vars(options)) for _, options in notice.choices)]
    assert names in [[column.name for column in table.columns] for table in readings]
    assert not read(data, encoding=encoding).notices


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "Город Рост Москва Казань Самара"),
        ("gbk", "地区 平均温度 北京 上海 广州"),
        ("cp932", "地域 平均気温 東京 さいたま 大阪"),
        ("cp949", "지역 몸무게 서울 부산 대구"),
        ("cp1252", "Ort Größe Köln Zürich Besançon"),
    ],
)
def test_the_computers_own_code_page_is_taken(read, contents, monkeypatch, encoding, words):
    monkeypatch.setattr("locale.getencoding", lambda: encoding)
    label, name, *places = words.split()
    text = f"{label};{name}\n" + "".join(f"{place};17\n" for place in places * 5)
    table = read(text.encode(encoding))
    assert (contents(table), table.ambiguities) == ({label: places * 5, name: [17] * 15}, ())


@pytest.mark.parametrize("name", ["Leitwert (µS)", "Temp °C", "Größe"])
def test_a_sign_in_a_western_header_stays_western(read, name):
    table = read(f"{name};n\n1,5;2\n".encode("cp1252") + b"2,5;3\n" * 300)
    assert (table.columns[0].name, table.ambiguities) == (name, ())
    (notice,) = table.notices
    spellings = [text.rpartition(" (")[0] for text, _ in notice.choices]
    assert len(set(spellings)) == len(spellings) and not any(s in name for s in spellings)


def test_a_stray_byte_costs_one_letter(read, contents):
    table = read("site,x\nForêt,1\nCa".encode("cp1252") + b"\x81n,2\n")
    assert contents(table) == {"site": ["Forêt", "Ca\ufffdn"], "x": [1, 2]}


@pytest.mark.parametrize("name", ["año", "Århus", "Gewicht ä", "Bogotá"])
def test_one_accent_leaves_western_text_western(read, name):
    data = f"{name},mass,length,note\n" + "north,1.5,20,fine\n" * 30
    assert read(data.encode("cp1252")).columns[0].name == name


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_mark(read, contents, encoding):
    assert contents(read("site\tOutput\nA\t1.5\nB\t2\n".encode(encoding)))["Output"] == [1.5, 2]
