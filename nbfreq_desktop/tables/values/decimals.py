"""Whether 1,234 is a thousand or about one: the column says, else the file, else the user."""

from collections.abc import Iterable
from itertools import filterfalse
from typing import Literal, NamedTuple

from nbfreq_desktop.tables.model.column import State
from nbfreq_desktop.tables.model.grid import ParsePlan
from nbfreq_desktop.tables.values.cells import NUMERIC, PLAIN_NUMBER, Spelling, read_cell
from nbfreq_desktop.tables.values.parsing import CODE, doubtful_spelling

#: How many numbers show each `Spelling`.
SpellingCounts = list[int]
OTHER_MARK = {".": ",", ",": "."}
_NO_NUMBER = (State.EMPTY, State.MARK, State.BELOW, State.UNDETECTED)
_PROOFS = {
    ".": (Spelling.POINT, Spelling.GROUPED_POINT),
    ",": (Spelling.COMMA, Spelling.GROUPED_COMMA),
}


class DecimalMarkEvidence(NamedTuple):
    """`basis` is "proof" where the cells leave no doubt, and "open" where the user must say."""

    decimal: str
    basis: Literal["proof", "likely", "open"] = "proof"


def count_spellings(cells: Iterable[str]) -> SpellingCounts:
    spellings = [0] * len(Spelling)
    for cell in map(read_cell, cells):
        spellings[cell.spelling] += cell.state in NUMERIC
    return spellings


def sum_counts(columns: Iterable[SpellingCounts]) -> SpellingCounts:
    return list(map(sum, zip(count_spellings(()), *columns, strict=True)))


def count_proofs(spellings: SpellingCounts, mark: str) -> int:
    """How many numbers can only be read with this decimal mark."""
    plain, grouped = _PROOFS[mark]
    return spellings[plain] + spellings[grouped]


def count_doubtful(spellings: SpellingCounts) -> int:
    """How many numbers, such as 1,234, can be read with either decimal mark."""
    return spellings[Spelling.DOUBTFUL_POINT] + spellings[Spelling.DOUBTFUL_COMMA]


def _proven_mark(spellings: SpellingCounts, column: SpellingCounts) -> str | None:
    """The decimal mark that `spellings` establish, or None.

    One or two stray cells are not enough to turn the doubtful cells of `column` into thousands.
    """
    marks = [mark for mark in ".," if count_proofs(spellings, mark)]
    if len(marks) != 1:
        marks = [
            mark
            for mark in marks
            if count_proofs(spellings, mark) > 10 * count_proofs(spellings, OTHER_MARK[mark])
        ]
    for mark in marks:
        plain, grouped = _PROOFS[mark]
        if spellings[grouped] or spellings[plain] >= min(
            3, column[doubtful_spelling(OTHER_MARK[mark])] / 4
        ):
            return mark
    return None


def decide_decimal_mark(
    column: SpellingCounts, in_file: SpellingCounts, separator: str | None, chosen: str | None
) -> DecimalMarkEvidence:
    """The decimal mark for a column's doubtful cells.

    The column's own cells decide first, then the user's `chosen` mark, then the file's other
    columns, and last the habit that goes with the `separator`.
    """
    if own := _proven_mark(column, column):
        return DecimalMarkEvidence(own)
    if chosen:
        return DecimalMarkEvidence(chosen)
    mixed = count_proofs(column, ".") or count_proofs(column, ",")
    if not mixed and (shared := _proven_mark(in_file, column)):
        # Fixed three decimals are a likelier cause of 52.520 than the commas of other columns.
        conflicts = shared == "," and column[Spelling.DOUBTFUL_POINT]
        if conflicts and separator == ",":
            return DecimalMarkEvidence(".", "open")
        # No format writes both 3 and 4,000 with a decimal comma, whatever the other columns do.
        if shared == "," != separator and column[Spelling.NONE] and column[Spelling.DOUBTFUL_COMMA]:
            return DecimalMarkEvidence(shared, "open")
        return DecimalMarkEvidence(shared, "likely" if conflicts else "proof")
    usual = "," if separator == ";" and column[Spelling.DOUBTFUL_COMMA] else "."
    if not count_doubtful(column):
        return DecimalMarkEvidence(usual)
    if separator == "," and not count_proofs(column, ","):
        return DecimalMarkEvidence(".", "likely" if column[Spelling.DOUBTFUL_COMMA] else "proof")
    # Three decimals throughout is how programs write; beside whole numbers it suggests thousands.
    if separator != ";" and sum(column) == column[Spelling.DOUBTFUL_POINT]:
        return DecimalMarkEvidence(".", "likely")
    return DecimalMarkEvidence(usual, "open")


def plan_for(
    samples: list[tuple[str, ...]], separator: str | None, chosen: str | None
) -> tuple[ParsePlan, list[SpellingCounts]]:
    """From each column's first cells, a plan for parsing it, and the spellings that were seen."""
    spellings = [count_spellings(cells) for cells in samples]
    in_file: SpellingCounts = sum_counts(spellings)
    settled = chosen or _proven_mark(in_file, in_file) or ("." if separator == "," else None)
    decimal = "." if separator == "," else settled or "."
    blanks, integers_only = {}, set()
    for column_index, cells in enumerate(samples):
        not_plain = list(filterfalse(PLAIN_NUMBER[decimal].fullmatch, cells))
        marks = [cell for cell in not_plain if read_cell(cell).state in _NO_NUMBER]
        verdict = decide_decimal_mark(spellings[column_index], in_file, separator, chosen)
        usual = (len(not_plain) - len(marks)) * 10 <= len(cells) and not any(
            map(CODE.fullmatch, cells)
        )
        if usual and verdict.basis != "open" and verdict.decimal == decimal:
            blanks[column_index] = max(marks, key=marks.count, default="")
            if (
                not settled
                and sum(spellings[column_index]) == spellings[column_index][Spelling.NONE]
            ):
                integers_only.add(column_index)
    lengths = {column_index: max(map(len, cells)) for column_index, cells in enumerate(samples)}
    return ParsePlan(decimal, blanks, frozenset(integers_only), lengths=lengths), spellings
