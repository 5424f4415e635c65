"""What is done for speed to whole columns gives what reading cell by cell does."""

import csv
import io
from datetime import UTC, datetime, timedelta, timezone
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbfreq_desktop.progress import silent
from nbfreq_desktop.tables.formats import quoting
from nbfreq_desktop.tables.model.column import text_array
from nbfreq_desktop.tables.model.date_text import moments
from nbfreq_desktop.tables.model.raw import RawColumn
from nbfreq_desktop.tables.values.dates import read_dates

SPELLINGS = ["%Y-%m-%d %H:%M:%S", "%Y/%m/%dT%H:%M:%S%z", "%d.%m.%Y %I:%M:%S %p", "%b %d, %Y %X"]


@given(st.lists(st.text("aé 1", max_size=12), min_size=1, max_size=30), st.integers(0, 30))
def test_texts_come_back_from_bytes_and_objects_alike(texts, cut):
    parts = np.array([text.encode() for text in texts[:cut]], "S32"), text_array(texts[cut:])
    for raw in (RawColumn.of(None, *parts), RawColumn.of(None, np.char.encode(texts, "utf-8"))):
        assert raw.texts().tolist() == [text.strip() for text in texts]
        assert raw.words.tolist() == list(dict.fromkeys(["", *map(str.strip, texts)]))


@pytest.mark.parametrize("late", ["a", "abcdefgh", "abcdefgé", "é" * 200])
@pytest.mark.parametrize("early", ["a", "site {}"])
def test_a_late_label_is_neither_cut_nor_taken_for_another(read, early, late):
    labels = [*map(early.format, range(60_000)), late, early.format(7)]
    table = read("label,x\n" + "".join(f"{label},1.5\n" for label in labels))
    assert table.column("label").texts().tolist() == labels


@given(
    st.lists(
        st.tuples(
            st.datetimes(datetime(1000, 1, 2), datetime(9999, 12, 30)),
            st.sampled_from(SPELLINGS),
            st.integers(-48, 48),
        ),
        min_size=1,
        max_size=20,
    )
)
def test_dates_of_mixed_spellings_are_those_that_python_wrote(dates):
    words, seconds, clocks = [], [], []
    for moment, spelling, quarters in dates:
        zone = timezone(timedelta(minutes=15 * quarters)) if "%z" in spelling else UTC
        moment = moment.replace(microsecond=0, tzinfo=zone)
        words.append(moment.strftime(spelling))
        seconds.append(moment.timestamp())
        clocks.append(moment.replace(tzinfo=UTC).timestamp())
    assert read_dates(text_array(words), None).seconds.tolist() == clocks
    assert read_dates(text_array(words), None, in_utc=True).seconds.tolist() == seconds
    assert moments(words[0]) == clocks[:1]


@pytest.mark.parametrize(
    "text", ["2023-02-29", "2024-13-01", "2024-00-10", "2024-04-31", "2024-01-01 10:61"]
)
def test_a_day_or_time_that_does_not_exist_is_no_date(text):
    assert np.isnan(read_dates(text_array([text, "2024-02-29"]), None).seconds).tolist() == [1, 0]


def test_a_minute_that_does_not_exist_is_no_time(read, contents):
    text = "wait\n" + "0:10:30\n" * 500 + "0:61:00\n0:00:05\n"
    assert contents(read(text))["wait"][-3:] == [630, None, 5]


@settings(max_examples=200)
@given(
    st.lists(st.lists(st.text('ab,"\n', max_size=9), min_size=2, max_size=2), max_size=20),
    st.sampled_from(["", 'x"y,1\n', '"x"y,1\n']),
)
def test_quotes_are_followed_across_the_blocks_that_are_checked(rows, stray):
    csv.writer(file := io.StringIO(), lineterminator="\n").writerows([["n", "v"], *rows])
    with patch.object(quoting, "_STEP", 64):
        breaks = quoting._breaks_in_cells((file.getvalue() + stray).encode(), ord(","), silent)
    expected = None if stray else sum(cell.count("\n") for row in rows for cell in row)
    assert (breaks if breaks is None else len(breaks)) == expected
