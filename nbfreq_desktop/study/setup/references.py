"""Types for the fields of steps and settings that refer to something in the table.

A field says what it refers to by its type, alone or within a tuple, an optional or the keys of a
dict: `by: ColumnName | None`, `colours: dict[SeriesName, Colour]`. A rename, a merge or a reload
then updates it, with no code for that field. To mypy and in the study file, these are plain `str`,
`int` and `bytes`.
"""

from dataclasses import dataclass
from typing import Annotated, Literal


@dataclass(frozen=True)
class Refers:
    """Marks a field as a reference.

    Attributes
    ----------
    to
        What kind of thing it refers to.
    column
        For a category, the field that names its column. It is looked for in the same object and
        then in those around it, and may be a path such as "choices.label".
    hides
        Whether the field lists what to hide. A merged group is hidden only if all its parts were.
    """

    to: Literal["column", "formula", "category", "series", "row", "rows", "row label"]
    column: str = ""
    hides: bool = False


ColumnName = Annotated[str, Refers("column")]
#: A formula, with the columns that it reads and the categories that it compares them with.
FormulaText = Annotated[str, Refers("formula")]
#: A category of the column in the nearest field called `column`. A stacked file is a category too.
Category = Annotated[str, Refers("category", "column")]
#: A compared series: a group of `comparing.by` and `second`, a level of either, or else a column.
SeriesName = Annotated[str, Refers("series")]
#: An index into the rows of the table.
RowIndex = Annotated[int, Refers("row")]
#: One bit for each row of the table.
RowBits = Annotated[bytes, Refers("rows")]
#: What a row is called: its entry in the `label` column, or else its place, as in "row 12".
RowLabel = Annotated[str, Refers("row label")]
