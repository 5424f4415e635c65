import pytest

from nbfreq_desktop.tables import Column, vocabulary


@pytest.mark.parametrize(
    ("name", "description", "unit", "quantity"),
    [
        ("body_mass_g", "", "g", "body_mass_g"),
        ("Length (mm)", "", "mm", "Length (mm)"),
        ("Length [mm]", "mm", "mm", "Length [mm]"),
        ("nitrate", "mg/L", "mg/L", "nitrate (mg/L)"),
        ("price_per_kg", "", "", "price_per_kg"),
        ("speed_m_s", "", "", "speed_m_s"),
        ("height_M", "", "", "height_M"),
        ("mass", "", "", "mass"),
    ],
)
def test_a_unit_is_found_and_stands_once_in_a_title(name, description, unit, quantity):
    column = Column.of_numbers(name, [1, 2], description)
    assert (column.unit, column.quantity) == (unit, quantity)


@pytest.mark.parametrize(
    ("test", "passes", "fails"),
    [
        (vocabulary.is_id_name, ["ID", "tree_no", "zipCode", "Patient"], ["acid", "per patient"]),
        (vocabulary.is_time_name, ["Year", "visit"], ["reaction time"]),
        (vocabulary.is_time_axis_name, ["t", "time_s", "week"], ["temp", "wave height"]),
        (vocabulary.is_date_name, ["birth_date", "DateTime"], ["sales to date", "update"]),
        (vocabulary.is_count_name, ["Freq", "n", "number of birds"], ["country"]),
    ],
)
def test_names_are_matched_by_whole_words(test, passes, fails):
    assert [name for name in passes + fails if test(name)] == passes
