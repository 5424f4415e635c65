import numpy as np

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.charts.readable import as_shown, writer_for


def written(*values):
    return list(map(writer_for(values), values))


def test_computed_numbers_get_four_figures():
    assert written(3700.662251655629, 5076.016260162602) == ["3701", "5076"]


def test_measured_numbers_stay_as_they_were():
    assert written(123.45, 0.25) == ["123.45", "0.25"]


def test_a_column_has_the_same_decimals_and_no_long_numbers():
    assert written(50.54896, 7.5, 81.0) == ["50.55", "7.50", "81.00"]
    assert written(152.5, 20.25, 3.0, 41.0, -0.00001) == [
        "152.50",
        "20.25",
        "3.00",
        "41.00",
        "0.00",
    ]


def test_thousands_are_marked_throughout_a_column_or_not_at_all():
    assert written(9172.0, 34279.0) == ["9,172", "34,279"]


def test_close_numbers_are_still_told_apart():
    assert written(1000 + 1 / 3, 1000 + 2 / 3) == ["1000.333", "1000.667"]


def test_a_copied_table_is_rounded_and_keeps_its_gaps_and_text():
    sheet = ResultTable(
        "", "", {"a": np.array([1e5 / 3, 2e5 / 3]), "b": [None, "x"], "n": [7, 10**9]}
    )
    assert as_shown(sheet).columns == {"a": [33333, 66667], "b": [None, "x"], "n": [7, 10**9]}
