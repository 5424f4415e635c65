import pytest

from nbfreq_desktop.charts.names import in_plain_words


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("body_mass_g", "Body mass (g)"),
        ("Sepal.Length by species", "Sepal length by species"),
        ("Difference in mean, flipper_length_mm.", "Difference in mean, flipper length (mm)."),
        *((same, same) for same in ("pH", "p53", "IL_6", "my_data.csv", "From “body_mass_g”")),
    ],
)
def test_joined_names_are_spelt_out_and_others_stay(name, printed):
    assert in_plain_words(name) == printed


def test_in_a_sentence_only_columns_are_spelt_out():
    assert (
        in_plain_words("The leaf_area of wild_type", {"leaf_area"}) == "The leaf area of wild_type"
    )
