"""How much each row stands for: a count of rows, a weight, or an amount in a class."""

from typing import Literal

import numpy as np
from msgspec import Struct

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.setup.references import ColumnName
from nbfreq_desktop.tables import Table
from nbfreq_desktop.wording import count

WeightKind = Literal["counts", "weights", "amounts"]
#: Each kind's name and meaning.
WEIGHT_KINDS: dict[WeightKind, tuple[str, str]] = {
    "counts": ("Counts", "Each row stands for that many observations, as in a frequency table."),
    "weights": ("Weights", "Each row is one observation, and matters in proportion to this."),
    "amounts": (
        "Amounts",
        "How much fell in each class, such as grams on a sieve. They give a shape, but no sample "
        "size and so no intervals.",
    ),
}


class Weighting(Struct, frozen=True):
    """The column that weights the rows, and what its numbers mean."""

    column: ColumnName
    kind: WeightKind

    def describe(self) -> str:
        return {
            "counts": f"each row counted “{self.column}” times",
            "weights": f"weighted by “{self.column}”",
            "amounts": f"with the amounts in “{self.column}”",
        }[self.kind]

    def weights(self, table: Table, needed: np.ndarray) -> np.ndarray:
        """The weight of every row. Raises `UserError` if one in the mask `needed` is invalid."""
        column = table.column(self.column)
        if column.kind != "number":
            raise UserError(
                f"“{self.column}” does not hold numbers, so it cannot give the {self.kind}."
            )
        weights = column.numbers()
        faults = [(weights < 0, "negative", "Correct or leave out")]
        if self.kind == "counts":
            faults += [
                (np.isnan(weights), "missing", "Enter 0 for none, or leave out"),
                (
                    weights > np.floor(weights),
                    "not a whole number",
                    "Use the column as weights, or correct",
                ),
            ]
        for wrong, fault, advice in faults:
            if how_many := int(np.count_nonzero(wrong & needed)):
                where = table.place_of(int(np.argmax(wrong & needed)))
                if how_many > 1:
                    where += f" and {count(how_many - 1, 'other')}"
                raise UserError(
                    f"The {self.kind[:-1]} in “{self.column}” is {fault} in {where}. "
                    f"{advice} {'that row' if how_many == 1 else 'those rows'}."
                )
        return weights
