"""Whether 1,234 is a thousand or about one: the column says, else the file, else the user."""

from collections.abc import Iterable
from itertools import filterfalse
from typing import Literal, NamedTuple

from nbfreq_desktop.tables.model.column import State
from nbfreq_desktop.tables.model.grid import Plan
from nbfreq_desktop.tables.values.cells import NUMERIC, PLAIN_NUMBER, Sign, read_cell
from nbfreq_desktop.tables.values.parsing import CODE, doubtful_sign

#: How many numbers show each `Sign`.
Signs = list[int]
OTHER = {".": ",", ",": "."}
_NO_NUMBER = (State.EMPTY, State.MARK, State.BELOW, State.UNDETECTED)
_PROOFS = {".": (Sign.POINT, Sign.GROUPED_POINT), ",": (Sign.COMMA, Sign.GROUPED_COMMA)}


class DecimalMarkEvidence(NamedTuple):
    """`basis` is "proof" where the cells leave no doubt, and "open" where the user must say."""

    decimal: str
    basis: Literal["proof", "likely", "open"] = "proof"


def signs_of(cells: Iterable[str]) -> Signs:
    signs = [0] * len(Sign)
    for cell in map(read_cell, cells):
        signs[cell.sign] += cell.state in NUMERIC
    return signs


def pooled(columns: Iterable[Signs]) -> Signs:
    return list(map(sum, zip(signs_of(()), *columns, strict=True)))


def proofs(signs: Signs, mark: str) -> int:
    plain, grouped = _PROOFS[mark]
    return signs[plain] + signs[grouped]


def doubts(signs: Signs) -> int:
    return signs[Sign.DOUBTFUL_POINT] + signs[Sign.DOUBTFUL_COMMA]


def _proven(signs: Signs, column: Signs) -> str | None:
    """The one mark that `signs` prove, unless a slip or two would turn a column into thousands."""
    marks = [mark for mark in ".," if proofs(signs, mark)]
    if len(marks) != 1:
        marks = [mark for mark in marks if proofs(signs, mark) > 10 * proofs(signs, OTHER[mark])]
    for mark in marks:
        plain, grouped = _PROOFS[mark]
        if signs[grouped] or signs[plain] >= min(3, column[doubtful_sign(OTHER[mark])] / 4):
            return mark
    return None


def decide(
    column: Signs, file: Signs, separator: str | None, chosen: str | None
) -> DecimalMarkEvidence:
    """The decimal mark for a column's doubtful cells."""
    if own := _proven(column, column):
        return DecimalMarkEvidence(own)
    if chosen:
        return DecimalMarkEvidence(chosen)
    mixed = proofs(column, ".") or proofs(column, ",")
    if not mixed and (shared := _proven(file, column)):
        # Fixed three decimals are a likelier cause of 52.520 than the commas of other columns.
        unlike = shared == "," and column[Sign.DOUBTFUL_POINT]
        if unlike and separator == ",":
            return DecimalMarkEvidence(".", "open")
        # No format writes both 3 and 4,000 with a decimal comma, whatever the other columns do.
        if shared == "," != separator and column[Sign.NONE] and column[Sign.DOUBTFUL_COMMA]:
            return DecimalMarkEvidence(shared, "open")
        return DecimalMarkEvidence(shared, "likely" if unlike else "proof")
    usual = "," if separator == ";" and column[Sign.DOUBTFUL_COMMA] else "."
    if not doubts(column):
        return DecimalMarkEvidence(usual)
    if separator == "," and not proofs(column, ","):
        return DecimalMarkEvidence(".", "likely" if column[Sign.DOUBTFUL_COMMA] else "proof")
    # Three decimals throughout is how programs write; beside whole numbers it suggests thousands.
    if separator != ";" and sum(column) == column[Sign.DOUBTFUL_POINT]:
        return DecimalMarkEvidence(".", "likely")
    return DecimalMarkEvidence(usual, "open")


def plan_for(
    samples: list[tuple[str, ...]], separator: str | None, chosen: str | None
) -> tuple[Plan, list[Signs]]:
    """From the first cells of each column: which are plain numbers, and the signs seen in them."""
    signs = [signs_of(cells) for cells in samples]
    file: Signs = pooled(signs)
    settled = chosen or _proven(file, file) or ("." if separator == "," else None)
    decimal = "." if separator == "," else settled or "."
    blanks, whole_only = {}, set()
    for place, cells in enumerate(samples):
        odd = list(filterfalse(PLAIN_NUMBER[decimal].fullmatch, cells))
        marks = [cell for cell in odd if read_cell(cell).state in _NO_NUMBER]
        verdict = decide(signs[place], file, separator, chosen)
        usual = (len(odd) - len(marks)) * 10 <= len(cells) and not any(map(CODE.fullmatch, cells))
        if usual and verdict.basis != "open" and verdict.decimal == decimal:
            blanks[place] = max(marks, key=marks.count, default="")
            if not settled and sum(signs[place]) == signs[place][Sign.NONE]:
                whole_only.add(place)
    lengths = {place: max(map(len, cells)) for place, cells in enumerate(samples)}
    return Plan(decimal, blanks, frozenset(whole_only), lengths=lengths), signs
