"""Durations and times of day."""

import datetime
import io

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from nbfreq_desktop.tables import read_pasted
from nbfreq_desktop.tables.model.notation import clock_text
from nbfreq_desktop.tables.values.clocks import read_clock
from nbfreq_desktop.tables.values.dates import on_clock_of


def lines(name, cells):
    return f"id;{name}\n" + "".join(f"r{n};{cell}\n" for n, cell in enumerate(cells.split("|")))


@pytest.mark.parametrize(
    ("name", "cells", "seconds", "clock"),
    [
        ("t", "4:13:58|03:07:33|DNF|0:00:01,5", [15_238, 11_253, None, 1.5], "duration"),
        ("t", "40:00:00|-0:30:00|2 days 01:00:00", [144_000, -1800, 176_400], "duration"),
        ("t", "59:30|1:02:10", [3570, 3730], "duration"),
        ("t", "18:30|36:47", [1110, 2207], "duration"),
        ("t", "1:02.5|1:10.25|59.3|1:00.0", [62.5, 70.25, 59.3, 60], "duration"),
        ("pace", "4:30|5:10", [270, 310], "duration"),
        ("hours worked", "38:30|40:00", [138_600, 144_000], "duration"),
        ("length of stay", "13:00:00|2:00:00", [46_800, 7200], "duration"),
        ("t", "23:30|00:15|NA", [84_600, 900, None], "time of day"),
        ("wake", "6:30|7:15:30", [23_400, 26_130], "time of day"),
        ("t", "12:00 AM|12:30 p.m.|4pm", [0, 45_000, 57_600], "time of day"),
    ],
)
def test_spellings(read, contents, name, cells, seconds, clock):
    table = read(lines(name, cells))
    assert (contents(table)[name], table.column(name).clock) == (seconds, clock)
    again = read(lines(name, cells), column_types=table.options.column_types)
    assert contents(again) == contents(table)


@pytest.mark.parametrize(("name", "cells"), [("t", "1:20|1:40|1:10|1:80"), ("titre", "1:20|1:40")])
def test_ratios_stay_text(read, name, cells):
    assert read(lines(name, cells)).column(name).kind == "text"


def test_a_stray_time_does_not_make_numbers_times(read, contents):
    assert contents(read(lines("t", "5|7|12:30|9|" * 3 + "4")))["t"] == [5, 7, None, 9] * 3 + [4]
    laps = read(lines("t", "58.1|59.3|57.75|" * 9 + "1:02.5")).column("t")
    assert laps.numbers()[-2:].tolist() == [57.75, 62.5]


def test_each_guess_can_be_undone(read):
    text = lines("t", "14:30|15:10")
    unit, daily = read(text).notices
    assert read(text, **vars(unit.undo)).column("t").numbers().tolist() == [870, 910]
    assert read(text, **vars(daily.undo)).column("t").clock == "duration"


@pytest.mark.parametrize("shown", ["[h]:mm:ss", "h:mm", "mm:ss"])
def test_workbook_times_keep_their_days(read, contents, shown):
    seconds = [0, 9264, 50_000, 90_000, 200_000]
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "t")
        days = [each / datetime.timedelta(1).total_seconds() for each in seconds]
        sheet.write_column(1, 0, days, book.add_format({"num_format": shown}))
    assert contents(read(file.getvalue())) == {"t": seconds}


@given(st.integers(-(10**12), 10**12))
def test_what_is_written_reads_back(milliseconds):
    assert read_clock(clock_text(milliseconds / 1000)) == milliseconds / 1000


def test_a_duration_too_long_for_a_clock_is_written_as_a_number():
    assert [clock_text(each) for each in (1e308, -1e308)] == ["1e+308", "-1e+308"]


def test_times_keep_the_clock_of_their_zone_and_mixed_zones_are_told_of():
    one_zone = read_pasted("when\n2024-01-01T08:15:00+10:00\n2024-01-02T09:15:00+10:00\n")
    assert (one_zone.columns[0].texts()[0], one_zone.notices) == ("2024-01-01 08:15:00", ())
    text = "when\n2024-03-31T01:30:00+01:00\n2024-03-31T03:30:00+02:00\n"
    (notice,) = read_pasted(text).notices
    assert read_pasted(text, notice.undo).columns[0].texts()[1] == "2024-03-31 01:30:00"


def test_a_moment_is_shown_on_the_clock_of_a_named_zone():
    summer, winter = 1_704_067_200.0, 1_719_792_000.0  # 1 January and 1 July 2024
    moments = np.array([summer, winter])
    assert (on_clock_of("Australia/Sydney", moments) - moments).tolist() == [11 * 3600, 10 * 3600]
    assert on_clock_of("", moments) is moments
