"""The rows of a header become one name and one description for each column."""

import re
from collections import Counter

from nbfreq_desktop.tables.model.column import State
from nbfreq_desktop.tables.model.grid import COMMENT, Row
from nbfreq_desktop.tables.units import is_unit
from nbfreq_desktop.tables.values.cells import read_cell

LIMIT_LABEL = re.compile(
    r"(?i)(?:lo[dqr]|mdl|(?:method )?(?:detection|reporting|quanti\w+) limits?|"
    r"limits? of (?:detection|quanti\w+)|units?|einheit|"
    r"points possible|max(?:imum)? (?:points|score|marks?))(?: ?\(.*\))?:?"
)
#: What survey tools write under a question that has one answer.
_FILLER = re.compile(r'(?:Open-Ended )?Response|\{"ImportId".*|[-=+]+')
_NOTHING = (State.EMPTY, State.MARK)


def is_annotation(row: Row) -> bool:
    """Whether a row reads as units, limits or question texts, and not as names."""
    cells = [cell for cell in row if cell]
    if any(LIMIT_LABEL.fullmatch(cell) for cell in cells[:1]):
        return True
    if all(_FILLER.fullmatch(cell) for cell in cells):
        return True
    # The first cell may be a row's label, and n/a is no unit.
    rest = [cell for cell in row[1:] or row if read_cell(cell).state not in _NOTHING]
    units = sum(is_unit(cell) for cell in rest)
    questions = any(cell.endswith("?") and len(cell) > 8 for cell in cells)
    return questions or units * 2 >= max(len(rest), 1)


def name_columns(header: list[Row], names_row: int, width: int) -> list[tuple[str, str]]:
    """(name, description) for each column, from the names in row `names_row`; they may be ""."""
    if not header:
        return [("", "")] * width
    rows = [[" ".join(cell.split()) for cell in row[:width]] for row in header]
    rows = [row + [""] * (width - len(row)) for row in rows]
    for row in rows:
        if (mark := COMMENT.match(row[0])) and not row[0].startswith("# of "):
            row[0] = row[0][mark.end() :].strip() or row[0]
    for row in rows[:names_row] + rows[names_row + 1 :]:
        row[:] = ["" if _FILLER.fullmatch(cell) else cell for cell in row]
    groups = [_fill_group_titles(row, rows[names_row]) for row in rows[:names_row]]
    names, notes = [], []
    for column_index in range(width):
        own = [
            row[column_index]
            for row in (rows[names_row], *rows[:names_row][::-1], *rows[names_row + 1 :])
        ]
        names.append(next(filter(None, own), ""))
        around = [row[column_index] for row in (*groups, *rows[names_row + 1 :])]
        notes.append([cell for cell in dict.fromkeys(around) if cell and cell != names[-1]])
    for group in reversed(groups):
        repeats = Counter(names)
        names = [
            f"{group_title} {name}"
            if name and group_title and group_title != name and repeats[name] > 1
            else name
            for name, group_title in zip(names, group, strict=True)
        ]
    return [(name, "; ".join(note)) for name, note in zip(names, notes, strict=True)]


def _fill_group_titles(group: Row, names: Row) -> Row:
    """Repeats each group's title, which is written once, over the named columns after it."""
    spread, title = [], ""
    for cell, name in zip(group, names, strict=True):
        title = cell or (title if name else "")
        spread.append(title)
    return spread


def is_placeholder_name(name: str) -> bool:
    """Whether it is what `unique_names` calls a column that has no name."""
    return bool(re.fullmatch(r"Column \d+", name))


def unique_names(names: list[str]) -> list[str]:
    """An unnamed column is "Column 3", and a second "pH" is "pH (2)"."""
    given = set(names)
    taken: set[str] = set()
    copies: Counter[str] = Counter()
    unique = []
    for column_index, name in enumerate(names, 1):
        stem = candidate = name or f"Column {column_index}"
        while candidate in taken or (candidate != name and candidate in given):
            copies[stem] += 1
            candidate = f"{stem} ({copies[stem] + 1})"
        taken.add(candidate)
        unique.append(candidate)
    return unique
