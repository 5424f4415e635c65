"""The steps that lead from the data as read to the table that is analysed.

A step names columns as they are called now. Amendments of one column apply in their order, and a
made column always rests on the amended ones, whichever came first.
"""

from msgspec import Struct

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.study.setup.filters import Filter
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.study.setup.weighting import Weighting
from nbfreq_desktop.tables import Limits, Table
from nbfreq_desktop.tables.model.column import number_text
from nbfreq_desktop.tables.model.table import listed
from nbfreq_desktop.tables.values.retyping import ColumnType

MOST_STEPS = 10_000
TYPE_NAMES: dict[ColumnType, str] = {
    "number": "numbers",
    "text": "text",
    "date": "dates",
    "classes": "classes",
}


class Correction(Struct, frozen=True, tag="correction"):
    column: str
    #: An index into the rows. A reload moves it to where the row then is.
    row: int
    was: str
    text: str

    def describe(self, table: Table) -> str:
        was, text = (f"“{each}”" if each else "empty" for each in (self.was, self.text))
        return f"{self.column}, {table.place_of(self.row)}: {was} changed to {text}"


class Rename(Struct, frozen=True, tag="rename"):
    column: str
    in_file: str

    def describe(self, table: Table) -> str:
        return f"“{self.in_file}” renamed “{self.column}”"


class Unit(Struct, frozen=True, tag="unit"):
    column: str
    unit: str

    def describe(self, table: Table) -> str:
        return f"{self.column} " + (f"is in {self.unit}" if self.unit else "has no unit")


class Retype(Struct, frozen=True, tag="retype"):
    column: str
    to: ColumnType
    #: For dates such as 01/02/2024, where the column does not settle it.
    day_first: bool | None = None

    def describe(self, table: Table) -> str:
        return f"{self.column} is read as {TYPE_NAMES[self.to]}"


class Merge(Struct, frozen=True, tag="merge"):
    column: str
    categories: tuple[str, ...]
    into: str

    def describe(self, table: Table) -> str:
        into = f"“{self.into}”" if self.into else "empty"
        return f"{self.column}: {listed(list(self.categories), most=8)} changed to {into}"


class MissingCodes(Struct, frozen=True, tag="missing codes"):
    column: str
    codes: tuple[float, ...]

    def describe(self, table: Table) -> str:
        codes = ", ".join(map(number_text, self.codes)) or "no number"
        return f"{self.column}: {codes} counted as missing"


class Formula(Struct, frozen=True, tag="formula"):
    makes: tuple[str]
    formula: str

    def describe(self, table: Table) -> str:
        name = self.makes[0]
        return f"New column: {name}" if name == self.formula else f"{name} = {self.formula}"


class PeakOf(Struct, frozen=True, tag="peak of"):
    """The peak that each row belongs to, under the choices that held when it was made."""

    makes: tuple[str]
    column: str
    settings: Settings
    filters: tuple[Filter, ...] = ()
    limits: Limits | None = None
    weighting: Weighting | None = None
    period: float | None = None

    def describe(self, table: Table) -> str:
        return f"{self.makes[0]} = the peak of “{self.column}” that each row belongs to"


class FromFeatures(Struct, frozen=True, tag="from features"):
    makes: tuple[str, ...]
    #: Which numbers: a `ColumnSource` of `topics.map.results.columns`.
    source: str
    choices: MapChoices
    filters: tuple[Filter, ...] = ()
    limits: Limits | None = None

    def describe(self, table: Table) -> str:
        return f"{listed(list(self.makes))} made from {listed(list(self.choices.columns) or ['—'])}"


class Kept(Struct, frozen=True, tag="kept"):
    """A column that version 1 made. It kept the numbers, among those read, but not the recipe."""

    column: str

    def describe(self, table: Table) -> str:
        return f"{self.column} was made from features, and is not worked out again"


Amendment = Correction | Rename | Unit | Retype | Merge | MissingCodes | Kept
#: These take an analysis, so their results are held on to and saved with the study.
Finding = PeakOf | FromFeatures
Making = Formula | Finding
Step = Amendment | Making
