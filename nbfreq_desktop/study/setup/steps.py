"""The steps that lead from the table as it was read to the table that is analysed.

A step refers to columns and categories by their present names, which edits keep up to date through
the types of `references`. Amendments of one column apply in their order. A new column is always
computed from the amended columns, even if the amendment came later.
"""

from typing import Annotated

from msgspec import Meta, Struct

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.study.setup.basis import Basis
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.study.setup.references import (
    Category,
    ColumnName,
    FormulaText,
    Refers,
    RowIndex,
)
from nbfreq_desktop.tables import Table
from nbfreq_desktop.tables.model.column import number_text
from nbfreq_desktop.tables.values.retyping import ColumnType
from nbfreq_desktop.wording import quoted_names

MOST_STEPS = 10_000
TYPE_NAMES: dict[ColumnType, str] = {
    "number": "numbers",
    "text": "text",
    "date": "dates",
    "classes": "classes",
}


class Correction(Struct, frozen=True, tag="correction"):
    """Replaces one cell's text, `was`, with `text`."""

    column: ColumnName
    #: An index into the rows. A reload moves it to where the row then is.
    row: RowIndex
    was: str
    text: str

    def describe(self, table: Table) -> str:
        was, text = (f"“{each}”" if each else "empty" for each in (self.was, self.text))
        return f"{self.column}, {table.place_of(self.row)}: {was} changed to {text}"


class Rename(Struct, frozen=True, tag="rename"):
    """Gives the column that the file calls `in_file` the name `column`."""

    column: ColumnName
    in_file: str

    def describe(self, table: Table) -> str:
        return f"“{self.in_file}” renamed “{self.column}”"


class Unit(Struct, frozen=True, tag="unit"):
    """Sets the unit of a column. An empty one means that it has none."""

    column: ColumnName
    unit: str

    def describe(self, table: Table) -> str:
        return f"{self.column} " + (f"is in {self.unit}" if self.unit else "has no unit")


class Retype(Struct, frozen=True, tag="retype"):
    """Reads a column's cells as another type."""

    column: ColumnName
    to: ColumnType
    #: For dates such as 01/02/2024, where the column does not settle it.
    day_first: bool | None = None

    def describe(self, table: Table) -> str:
        return f"{self.column} is read as {TYPE_NAMES[self.to]}"


class Merge(Struct, frozen=True, tag="merge"):
    """Gives several categories of a column the one name `into`."""

    column: ColumnName
    categories: tuple[Category, ...]
    into: Category

    def describe(self, table: Table) -> str:
        into = f"“{self.into}”" if self.into else "empty"
        return f"{self.column}: {quoted_names(self.categories, most=8)} changed to {into}"


class MissingCodes(Struct, frozen=True, tag="missing codes"):
    """Sets which numbers, such as -999, stand for a missing value in a column."""

    column: ColumnName
    codes: tuple[float, ...]

    def describe(self, table: Table) -> str:
        codes = ", ".join(map(number_text, self.codes)) or "no number"
        return f"{self.column}: {codes} counted as missing"


class Formula(Struct, frozen=True, tag="formula"):
    """Computes a new column from a formula. `makes` holds its name."""

    makes: tuple[ColumnName]
    formula: FormulaText
    #: Whether a column's mean and the like skip the rows that are unticked.
    skips_unticked: bool = True
    #: The column whose values chose the formula's numbers, as they do the times of its steps.
    found_in: ColumnName | None = None

    def describe(self, table: Table) -> str:
        name = self.makes[0]
        text = f"New column: {name}" if name == self.formula else f"{name} = {self.formula}"
        if self.found_in is not None:
            text += f", as found in “{self.found_in}”"
        return text if self.skips_unticked else f"{text}, with unticked rows counted"


class PeakOf(Struct, frozen=True, tag="peak of"):
    """The peak that each row belongs to, under the choices that held when it was made."""

    makes: tuple[ColumnName]
    column: ColumnName
    settings: Settings
    basis: Basis

    def describe(self, table: Table) -> str:
        return f"{self.makes[0]} = the peak of “{self.column}” that each row belongs to"


class PopulationOf(Struct, frozen=True, tag="population of"):
    """Each row's population and its probability, under the choices that held when it was made."""

    makes: tuple[ColumnName, ColumnName]
    column: ColumnName
    #: The number of populations, whether it was found or set.
    count: Annotated[int, Meta(ge=1, le=10)]
    settings: Settings
    basis: Basis

    def describe(self, table: Table) -> str:
        return (
            f"{self.makes[0]} = which of {self.count} fitted populations of “{self.column}” each "
            "row belongs to"
        )


class FromFeatures(Struct, frozen=True, tag="from features"):
    """Makes columns from one of the Map's results, under the choices that held at the time."""

    makes: tuple[ColumnName, ...]
    #: Which result of the Map, as in "components" or "groups".
    source: str
    choices: MapChoices
    basis: Basis
    #: For scores, the class of each column.
    classes: tuple[Annotated[str, Refers("category", "choices.label")], ...] = ()

    def describe(self, table: Table) -> str:
        inputs = quoted_names(self.choices.columns) if self.choices.columns else "the Map"
        return f"{quoted_names(self.makes)} made from {inputs}"


#: A step that changes an existing column.
Amendment = Correction | Rename | Unit | Retype | Merge | MissingCodes
#: A step whose columns take an analysis. They are cached, and saved with the study.
Finding = PeakOf | PopulationOf | FromFeatures
#: A step that makes new columns, whose names are in its `makes`.
ColumnStep = Formula | Finding
Step = Amendment | ColumnStep
