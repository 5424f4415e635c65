"""Titles, headers, separators and footers of text tables."""

import pytest

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables import read_pasted

ROWS = "Ann,1.5,10\nBob,2.25,30\nCy,4,20\n"
CLEAN = "name,x,y\n" + ROWS
TABLE = {"name": ["Ann", "Bob", "Cy"], "x": [1.5, 2.25, 4], "y": [10, 30, 20]}
UNNAMED = {f"Column {place}": cells for place, cells in enumerate(TABLE.values(), 1)}

SAME_TABLE = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "single spaces": CLEAN.replace(",", " "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "aligned": "name     x    y\nAnn   1.5    10\nBob   2.25   30\nCy    4      20\n",
    "aligned with a rule": "Trial 2\nname  x     y\n----  ----  --\nAnn   1.5   10\n"
    "Bob   2.25  30\nCy    4     20\n\nSource: lab book 7\n",
    "spaces around cells": CLEAN.replace(",", " , "),
    "all quoted": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "quoted decimal commas": 'name,x,y\nAnn,"1,5",10\nBob,"2,25",30\nCy,4,20\n',
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Results, spring 2020\n" + CLEAN,
    "padded title": "Results,,\n,,\n" + CLEAN,
    "title with a stray quote": 'The 5" trial\n' + CLEAN,
    "comments": "# a, b, c\n# 1,2,3\n" + CLEAN,
    "long comments": "# a remark\n" * 3000 + CLEAN,
    "commented header": "# made today\n# name,x,y\n" + ROWS,
    "comment between rows": CLEAN.replace("Bob", "# 1,2,3,4 checked\nBob"),
    "settings": "Operator,Kim\nRate,100\nGain,2\n" + CLEAN,
    "settings apart": "Rate,100\nGain,2\n\n" + CLEAN,
    "many settings": "".join(f"Setting {n}:,{n}\n" for n in range(12)) + "\n" + CLEAN,
    "units": "name,x,y\n,mg/L,(s)\n" + ROWS,
    "labelled units": "name,x,y\nunit,furlong,ell\n" + ROWS,
    "dashes for units": "name,x,y\n,-,-\n" + ROWS,
    "dashes under every name": "name,x,y\n-,-,-\n" + ROWS,
    "detection limits": "name,x,y\n,ppb,ppb\nLOD,0.1,5\n" + ROWS,
    "groups": "Who,Results,\n" + CLEAN,
    "survey questions": "name,x,y\nYour name,How far do you walk?,Your age in years\n"
    '"{""ImportId"":""a""}","{""ImportId"":""b""}","{""ImportId"":""c""}"\n' + ROWS,
    "survey fillers": "name,x,y\n,Response,Open-Ended Response\n" + ROWS,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "empty columns": CLEAN.replace(",", ",,"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in rows": "name,x,y\n" + ROWS.replace("\n", ",\n"),
    "header again": CLEAN.replace("Bob", "name,x,y\nBob"),
    "footnotes": CLEAN + '\nSource: a survey, of 2020, in May, by post\n"Note:\n1,2,3"\n',
    "padded footnote": CLEAN + "* provisional,,\n",
    "footer with a number": CLEAN + "\nRows:,3\n",
    "total": CLEAN + "Total,7.75,60\n",
    "unlabelled total": CLEAN + ",7.75,60\n",
    "total by another name": CLEAN + "All three,7.75,60\n",
    "currency in the first row": CLEAN.replace("1.5,10", "$1.5,$10"),
    "a logger's first line": "TOA5,Mast,CR1000,123,v32,4567\nname,x,y\nTS,Volts,Deg C\n,Smp,Avg\n"
    + ROWS,
    "statistics": CLEAN + "\nMin,1.5,10\nMax,4,30\nMean,2.58,20\nSD,1.28,10\n",
    "second table": CLEAN + "\nsite,depth,width\nA,7,8\nB,9,9\n",
    "code fence": "```csv\n" + CLEAN + "```\n",
    "markdown": "| name | x | y |\n|---|---|---|\n| Ann | 1.5 | 10 |\n| Bob | 2.25 | 30 |\n"
    "| Cy | 4 | 20 |\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_form_gives_the_same_table(read, contents, form):
    table = read(SAME_TABLE[form])
    assert contents(table) == TABLE
    assert not table.ambiguities


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_form_with_windows_line_ends(read, contents, form):
    text = SAME_TABLE[form]
    assert contents(read(text if "\r" in text else text.replace("\n", "\r\n"))) == TABLE


@pytest.mark.parametrize("form", SAME_TABLE)
def test_the_resolved_options_read_the_same_again(read, contents, form):
    assert contents(read(SAME_TABLE[form], **vars(read(SAME_TABLE[form]).options))) == TABLE


OTHER_TABLES = {
    "no header": (ROWS, UNNAMED),
    "title and no header": ("My results\n" + ROWS, UNNAMED),
    "years": (
        "Land,2011,2012\nA,1,2\nB,3,4\n",
        {"Land": ["A", "B"], "2011": [1, 3], "2012": [2, 4]},
    ),
    "years over like values": (
        "Firm,2019,2020\nA,1500,2600\nB,3100,1990\n",
        {"Firm": ["A", "B"], "2019": [1500, 3100], "2020": [2600, 1990]},
    ),
    "years alone": ("2011,2012\n1.5,2\n3,4\n", {"2011": [1.5, 3], "2012": [2, 4]}),
    "one year": ("Country,2012\nA,70\nB,65\n", {"Country": ["A", "B"], "2012": [70, 65]}),
    "a year that is data": (
        "Al,2000\nBo,3500\n",
        {"Column 1": ["Al", "Bo"], "Column 2": [2000, 3500]},
    ),
    "years that are data": ("1990,5.5\n1991,6\n", {"Column 1": [1990, 1991], "Column 2": [5.5, 6]}),
    "years below names": (
        "who,born,died\nA,1900,1980\nB,1850,1911\n",
        {"who": ["A", "B"], "born": [1900, 1850], "died": [1980, 1911]},
    ),
    "wavelengths": (
        "sample,400,450\nA,0.1,0.3\nB,0.2,0.1\n",
        {"sample": ["A", "B"], "400": [0.1, 0.2], "450": [0.3, 0.1]},
    ),
    "numbered trials": (
        "Rat,1,2,3\nA,5,6.5,7\nB,2,3,5\n",
        {"Rat": ["A", "B"], "1": [5, 2], "2": [6.5, 3], "3": [7, 5]},
    ),
    "units in the first row only": (
        "n,a,b\nA,1%,2%\nB,3,4\nC,5,7\n",
        {"n": ["A", "B", "C"], "a": [1, 3, 5], "b": [2, 4, 7]},
    ),
    "a row of formats": (
        "day\tflow\n20d\t14n\n2020-01-01\t120\n2020-01-02\t135\n",
        {"day": ["2020-01-01", "2020-01-02"], "flow": [120, 135]},
    ),
    "a label that ends like a heading": (
        "Orange County,5,7,11\nKern,9,2,3\n",
        {
            "Column 1": ["Orange County", "Kern"],
            "Column 2": [5, 9],
            "Column 3": [7, 2],
            "Column 4": [11, 3],
        },
    ),
    "a first row with no label": (
        "n,a,b,c\n,1,2,3\nB,9,2,3\nC,4,4,1\n",
        {"n": ["", "B", "C"], "a": [1, 9, 4], "b": [2, 2, 4], "c": [3, 3, 1]},
    ),
    "names under years": (
        ",2019,,2020,\nsite,M,F,M,F\nA,1,2,3,4\nB,5,6,7,9\n",
        {
            "site": ["A", "B"],
            "2019 M": [1, 5],
            "2019 F": [2, 6],
            "2020 M": [3, 7],
            "2020 F": [4, 9],
        },
    ),
    "repeated and empty names": (
        "a,a,,b\n1,2,3,4\n5,7,7,8\n",
        {"a": [1, 5], "a (2)": [2, 7], "Column 3": [3, 7], "b": [4, 8]},
    ),
    "write.csv": ('"","x"\n"1",5.5\n"2",7\n', {"Column 1": ["1", "2"], "x": [5.5, 7]}),
    "write.table": (
        '"x" "y"\n"1" 5.5 3\n"2" 7 NA\n',
        {"Column 1": ["1", "2"], "x": [5.5, 7], "y": [3, None]},
    ),
    "row names": (
        "s1\ts2\ngA\t1\t2\ngB\t3\t5\n",
        {"Column 1": ["gA", "gB"], "s1": [1, 3], "s2": [2, 5]},
    ),
    "savetxt": ("# t v\n0.5 2\n1.5 7\n", {"t": [0.5, 1.5], "v": [2, 7]}),
    "count sign": ("#,v\n1,2.5\n2,7\n", {"#": [1, 2], "v": [2.5, 7]}),
    "labels with hashes": ("c,v\n#fa0,2\n#b00,7\n", {"c": ["#fa0", "#b00"], "v": [2, 7]}),
    "two-column log": (
        "Operator,Kim\nRate,100\ntime,volt\n0,1.5\n1,2\n2,7\n",
        {"time": [0, 1, 2], "volt": [1.5, 2, 7]},
    ),
    "setting above labels": (
        "Year,2020\n\nname,v\nA,1.5\nB,2\nC,4\n",
        {"name": ["A", "B", "C"], "v": [1.5, 2, 4]},
    ),
    "first rows missing": ("n,v\nA,\nB,NA\nC,3\n", {"n": ["A", "B", "C"], "v": [None, None, 3]}),
    "last rows missing": ("n,v\nA,3\nB,NA\nC,\n", {"n": ["A", "B", "C"], "v": [3, None, None]}),
    "first row dirty": ("n,v\nA,lost\nB,2\nC,3\n", {"n": ["A", "B", "C"], "v": [None, 2, 3]}),
    "Max and SD are labels": (
        "n,v\nA,3\nB,9\nC,4\nMax,5\nSD,7\n",
        {"n": ["A", "B", "C", "Max", "SD"], "v": [3, 9, 4, 5, 7]},
    ),
    "a middle dose after a low and a high one": (
        "n,v\nlow,10000\nhigh,90000\nmiddle,50000\n",
        {"n": ["low", "high", "middle"], "v": [10000, 90000, 50000]},
    ),
    "a first row that two others happen to add up to": (
        "n,v\nA,30000\nB,0\nC,10000\nD,20000\n",
        {"n": ["A", "B", "C", "D"], "v": [30000, 0, 10000, 20000]},
    ),
    "Total is a category": (
        "sex,v\nF,1\nTotal,3\nF,2\nTotal,5\n",
        {"sex": ["F", "Total", "F", "Total"], "v": [1, 3, 2, 5]},
    ),
    "semicolons in a label": ("n,v\na;b,1\nc;d,2\n", {"n": ["a;b", "c;d"], "v": [1, 2]}),
    "commas in a label": (
        "A, x;1,5\nB, y;2\n",
        {"Column 1": ["A, x", "B, y"], "Column 2": [1.5, 2]},
    ),
    "numbered labels": ("n,v\nSite 12,5\nSite 13,7\n", {"n": ["Site 12", "Site 13"], "v": [5, 7]}),
    "line break in a cell": ('n,v\n"a\nb",1\nc,2\n', {"n": ["a b", "c"], "v": [1, 2]}),
    "a bare return in a cell": (
        "n,v\na\rb,1\nc,2\rd,4\n",
        {"n": ["a b", "c", "d"], "v": [1, 2, 4]},
    ),
    "stray quotes": (
        'n,v\n"big,1\n5" disk,2\n"a, b",3\n',
        {"n": ['"big', '5" disk', "a, b"], "v": [1, 2, 3]},
    ),
    "ditto marks": (
        'n,g,v\nA,x,1\nB,",2\nC,",3\n',
        {"n": ["A", "B", "C"], "g": ["x", '"', '"'], "v": [1, 2, 3]},
    ),
    "aligned with gaps": (
        "city         a     b\nNew York   1.5    10\nRome              30\nSan Jose   4.0\n"
        "Oslo       2.0    40\n",
        {
            "city": ["New York", "Rome", "San Jose", "Oslo"],
            "a": [1.5, None, 4, 2],
            "b": [10, 30, None, 40],
        },
    ),
    "labels of several words": (
        "city v\nNew York 8.3\nRome 2.8\nRio de Janeiro 6.7\n",
        {"city": ["New York", "Rome", "Rio de Janeiro"], "v": [8.3, 2.8, 6.7]},
    ),
    "times between spaces": (
        "when v\n2024-01-05 10:00:00 1.5\n2024-01-05 11:30:00 2\n",
        {"when": ["2024-01-05 10:00:00", "2024-01-05 11:30:00"], "v": [1.5, 2]},
    ),
    "one column": ("Body height\n170\n182.5\n", {"Body height": [170, 182.5]}),
    "one column with a title": ("My class\nheight\n170\n182\n", {"height": [170, 182]}),
    "one column that opens with lost values": (
        "mass\nlost\nbroken\n70\n82\n75\n",
        {"mass": [None, None, 70, 82, 75]},
    ),
    "one column under settings": ("[Run]\nRate=100\n[Data]\nmass\n70\n82\n", {"mass": [70, 82]}),
    "one column with a unit": ("mass\n(kg)\n70\n82\n", {"mass": [70, 82]}),
    "one column of decimal commas": ("Weight, kg\n1,5\n0,250\n", {"Weight, kg": [1.5, 0.25]}),
    "bare decimal commas": ("1,5\n2,75\n0,250\n", {"Column 1": [1.5, 2.75, 0.25]}),
    "one column of thousands": ("n\n1,234,567\n12,000\n950\n", {"n": [1234567, 12000, 950]}),
    "one column of spaced thousands": (
        "1 234,5\n12 000\n950\n",
        {"Column 1": [1234.5, 12000, 950]},
    ),
    "two columns of whole numbers": ("x,y\n1,5\n2,7\n", {"x": [1, 2], "y": [5, 7]}),
    "two spaced columns": ("1 5\n2 7\n", {"Column 1": [1, 2], "Column 2": [5, 7]}),
    "times and no header": ("4:13:58\n3:07:33\n", {"Column 1": [15238, 11253]}),
    "a line of times": ("4:13:58, 3:07:33", {"Column 1": [15238, 11253]}),
    "sodium": ("Na\n1.5\n2\n", {"Na": [1.5, 2]}),
    "only text": ("a,b\nx,y\nz,w\n", {"a": ["x", "z"], "b": ["y", "w"]}),
    "only text, no header": (
        'ham\t"Hi, you\nspam\tWin "now"\nham\tOk\n',
        {"Column 1": ["ham", "spam", "ham"], "Column 2": ['"Hi, you', 'Win "now"', "Ok"]},
    ),
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("form", OTHER_TABLES)
def test_other_layouts(read, contents, form, end):
    text, expected = OTHER_TABLES[form]
    table = read(text.replace("\n", end))
    assert contents(table) == expected
    assert not table.ambiguities


@pytest.mark.parametrize(
    "text",
    [
        "1.5, 2, 30, 4",
        "1.5,2,30,4\n",
        "1.5 2 30 4",
        "1,5; 2; 30; 4;",
        "1,5 2 30 4",
        "1,5, 2, 30, 4",
        "1.5\t2\t30\t4",
        "[1.5, 2,\n 30, 4]",
        "c(1.5, 2, 30, 4)",
        "1.5, 2, 30,\n4",
        "1.5\r\n2\r\n30\r\n4\r\n",
        "1.5,\n2,\n30,\n4",
    ],
)
def test_a_pasted_list_is_one_column(contents, text):
    assert contents(read_pasted(text)) == {"Column 1": [1.5, 2, 30, 4]}


def test_units_and_questions_become_descriptions(read):
    assert read(SAME_TABLE["units"]).column("x").description == "mg/L"
    assert read(SAME_TABLE["survey questions"]).column("x").description == "How far do you walk?"
    assert read(SAME_TABLE["groups"]).column("y").description == "Results"


def test_every_line_is_a_header_a_row_or_listed_as_skipped(read):
    table = read('Title\n\nn,v\n"a\nb",1\n\nc,2\nd,4\nTotal,7\nSource: me\n')
    assert table.source_rows.tolist() == [4, 7, 8]
    assert [(entry.where, entry.text) for entry in table.skipped] == [
        ("line 1", "Title"),
        ("line 2", ""),
        ("line 6", ""),
        ("line 9", "Total,7"),
        ("line 10", "Source: me"),
    ]
    assert "Line 9 was left out as a total" in table.notices[0].text


def test_the_last_row_brings_a_total_back_or_cuts_the_table(read, contents):
    assert contents(read(SAME_TABLE["total"], last_row=5))["y"] == [10, 30, 20, 60]
    table = read(CLEAN, last_row=3)
    assert contents(table)["y"] == [10, 30]
    assert [entry.text for entry in table.skipped] == ["Cy,4,20"]


def test_the_start_can_be_set(read, contents):
    assert contents(read(SAME_TABLE["second table"], first_row=6))["depth"] == [7, 9]
    assert contents(read("1,2\n3.5,4\n", header_rows=1)) == {"1": [3.5], "2": [4]}
    assert contents(read("2011,2012\n3.5,4\n", header_rows=0))["Column 1"] == [2011, 3.5]


@pytest.mark.parametrize("row", ["Smith, Jo,5,6", "Jo,1,234,6"])
@pytest.mark.parametrize("first", [True, False])
def test_a_row_with_a_stray_separator_is_left_out_and_told(read, contents, row, first):
    table = read(f"name,x,y\n{row}\n{ROWS}" if first else f"{CLEAN}{row}\n")
    assert contents(table) == TABLE
    assert [entry.text for entry in table.skipped] == [row.replace(", ", ",")]
    assert "stray separator" in table.notices[0].text


def test_a_remark_beside_a_row_keeps_the_row(read, contents):
    table = read(CLEAN.replace("30", "30,check this"))
    assert contents(table) == TABLE
    assert [entry.text for entry in table.skipped] == ["check this"]


def test_a_short_row_between_spaces_is_left_out(read, contents):
    table = read("a b c\n1 2 3\n40 6\n7 8 19\n10 1 2\n")
    assert contents(table)["b"] == [2, 8, 1]
    assert "Line 3" in table.notices[0].text


def test_a_row_cut_short_is_left_out_and_told(read, contents):
    table = read(CLEAN + "Di,3.")
    assert contents(table) == TABLE
    assert "ends in the middle" in table.notices[0].text


@pytest.mark.parametrize("rows", ["A,1,5\nB,2,25\nC,3,5\n", "A,1,5\nB,2\nC,3,25\nD,4\n"])
def test_unquoted_decimal_commas_between_commas_are_refused(read, rows):
    with pytest.raises(UserError, match="more cells than its header"):
        read("name,value\n" + rows)


def test_pairs_that_may_be_decimals_are_asked_about(read, contents):
    text = "".join(f"{year},{year % 7 + 1}\n" for year in range(2001, 2005))
    (ambiguity,) = read(text).ambiguities
    readings = [contents(read(text, **vars(options))) for _, options in ambiguity.readings]
    assert readings == [
        {"Column 1": [2001.7, 2002.1, 2003.2, 2004.3]},
        {"Column 1": [2001, 2002, 2003, 2004], "Column 2": [7, 1, 2, 3]},
    ]
    assert [contents(read(text, decimal=mark)) for mark in ",."] == readings
