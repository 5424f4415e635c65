"""The value of a part of a formula: numbers, dates, booleans or texts, for all rows at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables import Column, Limits, parse_date, parse_number
from nbfreq_desktop.tables.model.column import Texts, text_array
from nbfreq_desktop.tables.model.notation import Clock

ValueKind = Literal["number", "date", "truth", "text", "empty"]
_KIND_NAMES = {"number": "numbers", "date": "dates", "truth": "yes or no", "text": "text"}
_TRUTHS = ("no", "yes")


@dataclass(frozen=True, eq=False)
class Value:
    """The result of a part of a formula.

    Attributes
    ----------
    kind
        What it holds. A "truth" is a boolean, stored as 0 or 1.
    data
        One entry for each row, or a 0-dimensional array where all rows are the same. A missing
        entry is NaN, or -1 for text.
    names
        The distinct texts. For text, `data` holds indices into this, so each is processed only
        once.
    clock
        Set where the numbers are seconds of a duration or a time of day.
    title
        What an error message calls it.
    """

    kind: ValueKind
    data: np.ndarray
    names: Sequence[str] = ()
    clock: Clock | None = None
    title: str = "this part"

    @classmethod
    def of_column(cls, column: Column, limits: Limits) -> "Value":
        title = f"“{column.name}”"
        if column.kind == "text":
            return cls("text", *column.groups(), title=title)
        return cls(column.kind, column.numbers(limits), clock=column.clock, title=title)

    @classmethod
    def of_texts(cls, codes: np.ndarray, texts: Sequence[str]) -> "Value":
        """Text from indices into `texts`, which may hold repeats and empty strings."""
        names: dict[str, int] = {}
        new_codes = [names.setdefault(text, len(names)) if text else -1 for text in texts]
        return cls("text", np.asarray(np.array([*new_codes, -1])[codes]), list(names))

    @property
    def missing(self) -> np.ndarray:
        return self.data < 0 if self.kind == "text" else np.isnan(self.data)

    def type_error(self, caller: str, wanted: str, advice: str = "") -> UserError:
        """The error for an operator or function, `caller`, that needs another kind of value."""
        given = _KIND_NAMES.get(self.kind, "nothing")
        problem = f"{caller} needs {wanted}, but {self.title} gives {given}"
        return UserError(f"{problem}; {advice}." if advice else f"{problem}.")

    def numbers(self, caller: str) -> np.ndarray:
        """`data`, or an error that names the operator or function `caller` if it is no number."""
        if self.kind == "text":
            raise self.type_error(caller, "numbers", "number(…) reads numbers out of text")
        if self.kind == "date":
            raise self.type_error(
                caller, "numbers", "use year(…), or subtract one date from another"
            )
        return self.data

    def truths(self, caller: str) -> np.ndarray:
        if self.kind not in ("truth", "empty"):
            raise self.type_error(caller, "a condition such as age < 18")
        return self.data

    def as_text(self) -> "Value":
        if self.kind == "text":
            return self
        if self.kind == "truth":
            return Value("text", np.where(self.missing, -1, self.data).astype(np.intp), _TRUTHS)
        kind: Literal["date", "number"] = "date" if self.kind == "date" else "number"
        codes, names = Column("", kind, np.atleast_1d(self.data), clock=self.clock).groups()
        return Value("text", codes.reshape(self.data.shape), names)

    def coerced_like(self, other: "Value") -> "Value":
        """Reads a quoted text as a date or time, if `other` is one. Otherwise it is unchanged."""
        if self.kind != "text" or self.data.ndim or self.data < 0:
            return self
        if other.kind == "date":
            return Value("date", np.asarray(parse_date(self.names[0])))
        return Value("number", np.asarray(parse_number(self.names[0]))) if other.clock else self

    def map_text(self, change: Callable[[str], str]) -> "Value":
        """The text with `change` applied to each entry."""
        texts = self.as_text()
        return Value.of_texts(texts.data, [change(name) for name in texts.names])

    def map_to_number(self, kind: ValueKind, measure: Callable[[str], float]) -> "Value":
        """The number or boolean that `measure` gives for each text."""
        texts = self.as_text()
        return Value(kind, np.asarray(np.array([*map(measure, texts.names), np.nan])[texts.data]))

    def words(self) -> Texts:
        texts = self.as_text()
        return text_array([*texts.names, ""])[np.atleast_1d(texts.data)]


def truth(found: np.ndarray, *inputs: Value) -> Value:
    """A boolean value that is missing wherever one of `inputs` is."""
    data = np.asarray(found, float)
    for each in inputs:
        if (missing := each.missing).any():
            data = np.where(missing, np.nan, data)
    return Value("truth", data)


def with_shared_codes(values: Sequence[Value]) -> tuple[list[np.ndarray], list[str]]:
    """Recodes several texts as indices into one shared list. Returns the indices and the list."""
    names: dict[str, int] = {}
    codes = []
    for each in map(Value.as_text, values):
        new_codes = [names.setdefault(name, len(names)) for name in each.names]
        codes.append(np.array([*new_codes, -1])[each.data])
    return codes, list(names)
