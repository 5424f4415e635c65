"""What a part of a formula comes to: numbers, dates, truths or texts, for all rows at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables import Column, Limits, parse_date, parse_number
from nbfreq_desktop.tables.model.column import Texts, text_array
from nbfreq_desktop.tables.model.notation import Clock

ValueKind = Literal["number", "date", "truth", "text", "empty"]
_CALLED = {"number": "numbers", "date": "dates", "truth": "yes or no", "text": "text"}
_TRUTHS = ("no", "yes")


@dataclass(frozen=True, eq=False)
class Value:
    """`data` has one entry for each row, or no dimension where it is the same for all.

    Texts are places in `names`, so work on them is done once for each different text. Missing is
    NaN, or among texts -1. A truth is 0 or 1.
    """

    kind: ValueKind
    data: np.ndarray
    names: Sequence[str] = ()
    clock: Clock | None = None
    #: What a message calls it.
    title: str = "this part"

    @classmethod
    def of_column(cls, column: Column, limits: Limits) -> "Value":
        title = f"“{column.name}”"
        if column.kind == "text":
            return cls("text", *column.groups(), title=title)
        return cls(column.kind, column.numbers(limits), clock=column.clock, title=title)

    @classmethod
    def of_texts(cls, places: np.ndarray, texts: Sequence[str]) -> "Value":
        """`texts` may repeat, or be empty."""
        names: dict[str, int] = {}
        moved = [names.setdefault(text, len(names)) if text else -1 for text in texts]
        return cls("text", np.asarray(np.array([*moved, -1])[places]), list(names))

    @property
    def missing(self) -> np.ndarray:
        return self.data < 0 if self.kind == "text" else np.isnan(self.data)

    def refusal(self, user: str, wanted: str, advice: str = "") -> UserError:
        return UserError(
            f"{user} needs {wanted}, but {self.title} gives {_CALLED.get(self.kind, 'nothing')}"
            f"{advice and '; '}{advice}."
        )

    def numbers(self, user: str) -> np.ndarray:
        if self.kind == "text":
            raise self.refusal(user, "numbers", "number(…) reads numbers out of text")
        if self.kind == "date":
            raise self.refusal(user, "numbers", "use year(…), or subtract one date from another")
        return self.data

    def truths(self, user: str) -> np.ndarray:
        if self.kind not in ("truth", "empty"):
            raise self.refusal(user, "a condition such as age < 18")
        return self.data

    def as_text(self) -> "Value":
        if self.kind == "text":
            return self
        if self.kind == "truth":
            return Value("text", np.where(self.missing, -1, self.data).astype(np.intp), _TRUTHS)
        kind: Literal["date", "number"] = "date" if self.kind == "date" else "number"
        codes, names = Column("", kind, np.atleast_1d(self.data), clock=self.clock).groups()
        return Value("text", codes.reshape(self.data.shape), names)

    def like(self, other: "Value") -> "Value":
        """A quoted date or time, as the kind that it is compared with."""
        if self.kind != "text" or self.data.ndim or self.data < 0:
            return self
        if other.kind == "date":
            return Value("date", np.asarray(parse_date(self.names[0])))
        return Value("number", np.asarray(parse_number(self.names[0]))) if other.clock else self

    def each_text(self, change: Callable[[str], str]) -> "Value":
        texts = self.as_text()
        return Value.of_texts(texts.data, [change(name) for name in texts.names])

    def measured(self, kind: ValueKind, measure: Callable[[str], float]) -> "Value":
        texts = self.as_text()
        return Value(kind, np.asarray(np.array([*map(measure, texts.names), np.nan])[texts.data]))

    def words(self) -> Texts:
        texts = self.as_text()
        return text_array([*texts.names, ""])[np.atleast_1d(texts.data)]


def truth(found: np.ndarray, *inputs: Value) -> Value:
    """Unknown wherever an input is missing."""
    data = np.asarray(found, float)
    for each in inputs:
        if (missing := each.missing).any():
            data = np.where(missing, np.nan, data)
    return Value("truth", data)


def among_same_names(values: Sequence[Value]) -> tuple[list[np.ndarray], list[str]]:
    """The places of several texts in one list of names."""
    names: dict[str, int] = {}
    places = []
    for each in map(Value.as_text, values):
        moved = [names.setdefault(name, len(names)) for name in each.names]
        places.append(np.array([*moved, -1])[each.data])
    return places, list(names)
