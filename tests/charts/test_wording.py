import pytest

from nbfreq_desktop.charts.model import Axis
from nbfreq_desktop.charts.ticks import ticks_for
from nbfreq_desktop.charts.wording import alike, listing


@pytest.mark.parametrize(
    ("low", "high", "log", "texts"),
    [
        (0, 12.5e9, False, ["0", "5 billion", "10 billion"]),
        (0, 2.1e6, False, ["0", "1 million", "2 million"]),
        (-2.5e6, 0.5e6, False, ["−2 million", "−1 million", "0"]),
        (1e9 - 1, 1e9 + 11, False, ["1,000,000,000", "1,000,000,005", "1,000,000,010"]),
        (900, 2e6, True, ["1,000", "10,000", "100,000", "1 million"]),
    ],
)
def test_large_ticks_read_in_words_where_that_is_exact(low, high, log, texts):
    assert [text for _, text in ticks_for(Axis(log=log), low, high, 32, True)] == texts


def test_large_numbers_in_a_list_can_be_told_apart():
    assert listing(alike(["34,279", "32,789", "9172.5"])) == "34,279; 32,789 and 9,172.5"
    assert listing(alike(["1999", "2004", "2010"])) == "1999, 2004 and 2010"
