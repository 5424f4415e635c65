"""How a file is to be read, what reading it decided, and the questions it left open."""

from dataclasses import dataclass, replace
from typing import Literal, Self

Kind = Literal["number", "text", "date"]
#: What becomes of an entry such as `<0.8`: it is left out, or taken as 0.8, or as 0.4.
Limits = Literal["censor", "omit", "limit", "half"]
#: The rules that `rules_off` can name. The others are undone by an option of their own.
SWITCHES = (
    *["side-by-side", "above-the-table", "row-names", "repeated-headers", "other-tables"],
    *["below-the-table", "comments", "empty-rows", "uneven-rows", "cut-short", "summary-rows"],
    *["flags", "excluded", "minutes-first", "hours-first", "time-of-day"],
    *["frequency-table", "case-weights", "round-data", "unlike-files", "local-times"],
)


@dataclass(frozen=True)
class ImportOptions:
    """The user's instructions for reading a file. An option that is None is guessed.

    Rows count from 1, as an editor or a spreadsheet shows them.
    """

    sheet: str | None = None
    encoding: str | None = None
    #: One character; " " is any run of spaces, and "" makes each line one cell.
    separator: str | None = None
    #: The decimal mark, "." or ",", for columns whose own cells leave it open, as 1,234 does.
    decimal: str | None = None
    #: Whether 01/02/2024 is the first of February.
    day_first: bool | None = None
    #: Where the table starts: its first header row, or its first data row if it has no header.
    first_row: int | None = None
    #: How many rows, from `first_row` on, are the header.
    header_rows: int | None = None
    last_row: int | None = None
    #: (column name, kind) for each column whose kind is not to be guessed.
    column_types: tuple[tuple[str, Kind], ...] = ()
    #: Numbers that stand for "no value", in every column.
    missing_codes: tuple[float, ...] | None = None
    #: Which of the tables in the file or sheet to read, from 1.
    table: int | None = None
    #: The keys of the rules that are not to be applied.
    rules_off: tuple[str, ...] = ()
    #: The cells to read, as in "B4:H20" or "B4:H". Several blocks are stacked under their titles.
    ranges: tuple[str, ...] = ()
    #: Sheets that are read alike and stacked under their names, in place of `sheet`.
    sheets: tuple[str, ...] = ()
    #: Whether the names stand to the left of the values, so that each row becomes a column.
    turn: bool = False
    #: Whether columns are stacked into one of values and one of groups.
    stack: bool | None = None
    #: The columns of numbers that stay as they are when the others are stacked.
    keep: tuple[str, ...] | None = None
    #: Whether the rows that a workbook hides are left out.
    visible_only: bool = False

    def without(self, *rules: str) -> Self:
        """The same options, with these rules switched off too."""
        return replace(self, rules_off=(*self.rules_off, *rules))


@dataclass(frozen=True)
class Notice:
    """Something that the user should know about the data, and what they can do about it.

    An import makes most of them, and saves them with its table, so these fields are part of the
    study file's format. `study.data.notices` makes those that depend on the user's choices.
    """

    #: The key of the rule, as in "summary-rows".
    rule: str
    #: What was done and why, in whole sentences.
    text: str
    #: The requested options, changed so that reading again takes the decision back.
    undo: ImportOptions | None = None
    #: The text of the button that undoes it or acts on it, as in "Keep them".
    action: str = "Undo"
    #: The columns concerned; none where it is the whole table.
    columns: tuple[str, ...] = ()
    #: In place of `undo`, several other readings, each with its name in a menu.
    choices: tuple[tuple[str, ImportOptions], ...] = ()

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Offer:
    """One of several tables in a file or sheet. `ImportOptions.table` chooses it by its number."""

    title: str
    rows: int
    columns: int
    #: As in "lines 4 to 20".
    where: str
    #: As in "A4:D20".
    cells: str = ""

    def __str__(self) -> str:
        return f"{self.title} ({self.rows:,} × {self.columns:,}, {self.where})"


@dataclass(frozen=True)
class Skipped:
    """Something in the file that is no part of the table."""

    where: str
    text: str
    why: str


@dataclass(frozen=True)
class Ambiguity:
    """A file that can be read in several ways. The table holds the first of the `readings`."""

    question: str
    readings: tuple[tuple[str, ImportOptions], ...]
    columns: tuple[str, ...]
