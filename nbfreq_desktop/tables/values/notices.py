"""What the user is told, or asked, about the reading of cells."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nbfreq_desktop.tables.model.column import Column, State, number_text
from nbfreq_desktop.tables.model.options import Ambiguity, ImportOptions, Kind, Notice
from nbfreq_desktop.tables.values.cells import Spelling, read_cell
from nbfreq_desktop.tables.values.decimals import OTHER_MARK
from nbfreq_desktop.wording import count, quoted_names

MARK_NAMES = {".": "point", ",": "comma"}
_ACTIONS = {"text": "Read as text", "number": "Read as numbers"}


def retyping_notice(
    rule: str, text: str, names: list[str], kind: Kind, options: ImportOptions
) -> Notice:
    """A notice that is undone by giving its columns another kind."""
    types = dict(options.column_types) | dict.fromkeys(names, kind)
    undo = replace(options, column_types=tuple(types.items()))
    return Notice(
        rule, text.replace("{}", quoted_names(names), 1), undo, _ACTIONS[kind], tuple(names)
    )


def about_cells(
    columns: list[Column], labels: list[str], options: ImportOptions
) -> Iterator[Notice]:
    """One notice for all flags, one for all labels and one for all unreadable cells."""
    yield from about_flags(columns, options)
    if labelled := [
        column for column in columns if column.name in labels and column.notation.labels
    ]:
        value, label = next(iter(labelled[0].notation.labels.items()))
        text = f"Labelled numbers in {{}} count as numbers, so “{label}” is {number_text(value)}."
        yield retyping_notice("labels", text, [column.name for column in labelled], "text", options)
    names, cells, example = _cells_in(columns, State.UNREADABLE)
    if names:
        text = (
            f"{count(cells, 'cell')} in {{}}, such as “{example}”, could not be read and "
            f"{'is' if cells == 1 else 'are'} left out."
        )
        yield retyping_notice("unreadable", text, names, "text", options)


def about_flags(columns: Sequence[Column], options: ImportOptions) -> Iterator[Notice]:
    names, cells, example = _cells_in(columns, State.FLAGGED)
    if names:
        text = (
            f"A flag after the number, as in “{example}”, was set aside in {quoted_names(names)} "
            f"({count(cells, 'cell')})."
        )
        yield Notice("flags", text, options.without("flags"), "Leave these cells out", tuple(names))


def _cells_in(columns: Sequence[Column], state: State) -> tuple[list[str], int, str]:
    """The columns that have such cells, how many there are, and the first."""
    found = {c: np.flatnonzero(c.states == state) for c in columns if c.states is not None}
    found = {column: rows for column, rows in found.items() if len(rows)}
    example = next((column.texts(rows[:1])[0][:40] for column, rows in found.items()), "")
    return [column.name for column in found], sum(map(len, found.values())), example


def _mark(example: str) -> str:
    return "." if read_cell(example).spelling == Spelling.DOUBTFUL_POINT else ","


def likely_mark_notice(
    example: str, decimal: str, names: list[str], options: ImportOptions
) -> Notice:
    """The notice of how the mark in a number such as 1,234 was read."""
    mark = _mark(example)
    now, other = ("decimal", "thousands") if decimal == mark else ("thousands", "decimal")
    text = (
        f"The {MARK_NAMES[mark]} of numbers like {example} in {quoted_names(names)} was read as a "
        f"{now} mark."
    )
    undo = replace(options, decimal=OTHER_MARK[decimal])
    return Notice("decimal-mark", text, undo, f"Read it as a {other} mark", tuple(names))


def ask_decimal_mark(
    example: str, decimal: str, names: list[str], options: ImportOptions
) -> Ambiguity:
    """The question of whether the mark in a number such as 1,234 is the decimal mark."""
    mark, value = _mark(example), read_cell(example).value
    meaning = {mark: number_text(value), OTHER_MARK[mark]: number_text(round(value * 1000.0))}
    role = {mark: "is the decimal mark", OTHER_MARK[mark]: "marks thousands"}
    return Ambiguity(
        f"Is the {MARK_NAMES[mark]} of {example} in “{names[0]}” a decimal mark "
        f"({meaning[mark]}) or a thousands mark ({meaning[OTHER_MARK[mark]]})?",
        tuple(
            (
                f"The {MARK_NAMES[mark]} {role[each]}: {example} is {meaning[each]}",
                replace(options, decimal=each),
            )
            for each in (decimal, OTHER_MARK[decimal])
        ),
        tuple(names),
    )


def ask_date_order(example: str, name: str, options: ImportOptions) -> Ambiguity:
    return Ambiguity(
        f"Does the date {example} in “{name}” give the day or the month first?",
        (
            ("The day comes first", replace(options, day_first=True)),
            ("The month comes first", replace(options, day_first=False)),
        ),
        (name,),
    )
