"""Durations, times of day and value labels on axes and in sentences."""

import numpy as np
import pytest

from nbfreq_desktop.charts.model import Axis
from nbfreq_desktop.charts.ticks import ticks_for
from nbfreq_desktop.charts.wording import amount, value
from nbfreq_desktop.tables import Column, Notation, Table
from nbfreq_desktop.tables.model.storage import pack, unpack

DURATION, DAILY = Notation("duration"), Notation("time of day")
RATING = Notation(labels={1: "Unhappy", 5: "Very happy"})


def test_values_and_amounts():
    assert value(9264.3, DURATION) == "2:34:24"
    assert value(144_000, DURATION) == "40:00:00"
    assert value(9.58, DURATION) == "0:00:09.58"
    assert value(3599.9, DURATION) == "1:00:00"
    assert value(-1800, DAILY) == "23:30:00"
    assert amount(-1800, DAILY) == "-0:30:00"
    assert [value(5, RATING), value(4, RATING), amount(5, RATING)] == ["5 (Very happy)", "4", "5"]


@pytest.mark.parametrize(
    ("axis", "window", "texts"),
    [
        (Axis(notation=DURATION), (7000, 18_100), "2:00:00|3:00:00|4:00:00|5:00:00"),
        (Axis(notation=DURATION), (9.4, 10.6), "0:00:09.5|0:00:10.0|0:00:10.5"),
        (Axis(notation=DAILY), (-4000, 4000), "23:00:00|0:00:00|1:00:00"),
        (Axis(notation=DURATION, log=True), (50, 700), "0:01:00|0:02:00|0:05:00|0:10:00"),
    ],
)
def test_clock_ticks_are_round_times(axis, window, texts):
    assert "|".join(text for _, text in ticks_for(axis, *window, 26, across=True)) == texts


def test_labels_stand_on_an_axis_that_has_room():
    axis = Axis(whole=True, notation=RATING)
    wide, narrow = ([t for _, t in ticks_for(axis, 0.5, 5.5, room, True)] for room in (60, 15))
    assert wide == ["1 Unhappy", "2", "3", "4", "5 Very happy"]
    assert narrow == ["1", "2", "3", "4", "5"]


def test_a_saved_table_keeps_its_clocks_and_its_weight():
    column = Column("t", "number", np.array([61.5, np.nan]), clock="duration")
    table = unpack(pack(Table("a", (column,), np.array([1, 2]), weight="t")))
    assert (table.column("t").texts().tolist(), table.weight) == (["0:01:01.5", ""], "t")
