"""Real files as their publishers saved them."""

import numpy as np
import pytest

from nbfreq_desktop.tables import guess_label_column, guess_value_column, read_table

UNTIDY = [
    ("API_SP.DYN.LE00.IN_DS2_en_csv_v2_107.csv", "2012", 258, 47.835, 83.4805, 72.433),
    ("eurostat_tps00001.tsv", "2019", 51, 34590, 513471676, 7000039),
    ("destatis_11111-0002.csv", "31.12.2016", 401, 35.7, 5495.63, 797.54),
    ("census_nst-est2019-01.xlsx", "2019", 57, 578759, 328239523, 4903185),
    ("lab_kwale_groundwater.xlsx", "As", 49, 0.801, 12.42, 1.573),
    ("noaa_co2_mm_mlo.txt", "Column 4", 712, 313.2, 409.65, 351.31),
    ("nasa_GLB.Ts+dSST.csv", "J-D", 142, -0.48, 1.02, -0.065),
    ("card.dta", "IQ", 2061, 50, 149, 103),
]


@pytest.mark.parametrize(("name", "column", "n", "least", "most", "median"), UNTIDY)
def test_untidy_files(shared_data, name, column, n, least, most, median):
    table = read_table(shared_data / "untidy" / name)
    values = table.column(column).numbers()
    values = values[~np.isnan(values)]
    assert (len(values), table.ambiguities) == (n, ())
    found = [values.min(), values.max(), np.median(values)]
    assert found == pytest.approx([least, most, median], abs=5e-5)


def test_accounts_and_guesses(shared_data):
    lab = read_table(shared_data / "untidy/lab_kwale_groundwater.xlsx")
    assert lab.column("As").account() == "76 rows: 49 used, 26 below a limit, 1 empty"
    areas = read_table(shared_data / "untidy/destatis_11111-0002.csv")
    assert areas.column("Column 1").texts()[0] == "01001"
    assert areas.column(guess_label_column(areas)).texts()[2] == "Lübeck, kreisfreie Stadt"
    assert guess_value_column(areas) == "31.12.2016"


@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [
        ("SMSSpamCollection.data", 5574, 2),
        ("census.data", 32561, 15),
        ("iris.data", 150, 5),
        ("optdigits.tra", 3823, 65),
    ],
)
def test_files_without_a_header(shared_data, name, rows, columns):
    table = read_table(shared_data / "shapes" / name)
    assert (table.rows, table.columns[-1].name) == (rows, f"Column {columns}")


def test_quotes_in_messages_are_text(shared_data):
    path = shared_data / "shapes/SMSSpamCollection.data"
    written = [line.split(b"\t")[1].count(b'"') for line in path.read_bytes().splitlines()]
    assert [text.count('"') for text in read_table(path).columns[1].texts()] == written
