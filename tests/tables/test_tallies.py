"""Frequency tables and classes, and what only looks like them."""

from math import nan

import numpy as np
import pytest

from nbfreq_desktop.tables import read_pasted
from nbfreq_desktop.tables.model.column import text_array
from nbfreq_desktop.tables.roles.tallies import guess_tally
from nbfreq_desktop.tables.values.classes import class_column, read_class


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("63-125", (63, 125)),
        ("0,5 – 1,5 mm", (0.5, 1.5)),
        ("-10 to -5", (-10, -5)),
        ("$10,000-$14,999", (10_000, 14_999)),
        ("(10,20]", (10, 20)),
        ("<63", (nan, 63)),
        ("under 5 years", (nan, 5)),
        ("65+", (65, nan)),
        ("85 and over", (85, nan)),
        ("2019-20", (nan, nan)),
        ("10k-20k", (nan, nan)),
        ("A-7", (nan, nan)),
    ],
)
def test_classes(text, limits):
    assert read_class(text) == pytest.approx(limits, nan_ok=True)


def test_classes_of_rounded_values_meet():
    column = class_column("age", text_array(["20-29", "10-19", "30+", "n/a"]))
    assert np.array_equal(column.classes[0], [19.5, 10, 29.5, nan], equal_nan=True)
    assert column.values[:2].tolist() == [24.5, 14.5]


@pytest.mark.parametrize(
    ("text", "tally"),
    [
        ("eggs,Freq 0,9 1,5 2,2 3,1", ("eggs", "Freq", "counts")),
        ("score,n,percent 1,2,20 2,5,50 3,3,30", ("score", "n", "counts")),
        ("sex,age,count F,1,4 F,2,6 F,3,1 M,1,2 M,2,7 M,3,3", ("age", "count", "counts")),
        ("age,people 0-9,12 10-19,30 20-29,7", ("age", "people", "amounts")),
        ("year,count 2001,4 2002,9 2003,2", None),
        ("dose,count 1,4 1,5 2,9 2,8 3,2 3,3", None),
        ("plot,depth,count a,1,4 b,2,9 c,3,2", None),
        ("area,count 1.3,4 2.9,9 7.1,2 7.5,3", None),
        ("age,mean_weight 0-9,22.5 10-19,50.1 20-29,70.3", None),
    ],
)
def test_tallies(text, tally):
    assert guess_tally(read_pasted(text.replace(" ", "\n"))) == tally
