from nbfreq_desktop.study.data.quantities import quantity_of_column, shared_quantity
from nbfreq_desktop.tables import Table


def table_of(name, *columns):
    return Table.from_arrays(name, {column: [1.0, 2.5] for column in columns})


def test_a_year_or_a_blank_name_is_explained_by_the_file():
    table = table_of("life_expectancy_1960_2012.csv", "2012", "Value", "mass")
    assert [quantity_of_column(table, each) for each in table.columns] == [
        *("life expectancy, 2012", "life expectancy", "mass")
    ]


def test_compared_columns_are_named_by_what_they_share():
    for table, expected in (
        (table_of("Book1.xlsx", "weight_before", "weight_after"), "weight"),
        (table_of("yield.csv", "Control", "Treated"), "yield"),
        (table_of("Book1.xlsx", "Control", "Treated"), "Measured value"),
    ):
        assert shared_quantity(table, table.columns) == expected
