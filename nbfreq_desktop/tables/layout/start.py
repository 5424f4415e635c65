"""Where the next table starts: at the first row of values that does not merely lead in to one."""

from itertools import islice, takewhile

from nbfreq_desktop.tables.layout.header import (
    Start,
    choose_names,
    describes_by_label,
    disguised_names,
    is_no_header,
    outranks_numbers,
    with_header,
)
from nbfreq_desktop.tables.layout.lines import (
    DATE,
    TALLEST_HEADER,
    TEXT,
    LayoutRow,
    LayoutRows,
    Shape,
)
from nbfreq_desktop.tables.layout.names import is_annotation
from nbfreq_desktop.tables.layout.numeric_names import numbers_as_names
from nbfreq_desktop.tables.layout.rules import Sure
from nbfreq_desktop.tables.values.periods import period_of

#: How far down a first value is looked for, in rows and in cells.
_FURTHEST_ROW, _FURTHEST_CELL = 500, 5_000
#: A cell of more letters than this is a message, and no name.
_LONGEST_NAME = 60
#: A series has no more rows of properties than this above its first date.
_MOST_PROPERTIES = 15


def find_start(lines: LayoutRows, top: int) -> Start | None:
    above, anchor = _down_to_values(lines, top)
    if anchor is None:
        return _start_of_texts(above) if above else None
    return _past_properties(lines, top, _start_of_values(lines, top, above, anchor))


def _start_of_values(
    lines: LayoutRows, top: int, above: list[LayoutRow], anchor: LayoutRow
) -> Start:
    shape, below = lines.shape(anchor.index), lines.shape(anchor.index + 1)
    names, sure = choose_names(lines, above, shape), numbers_as_names(anchor, below)
    if names is not None and outranks_numbers(names, anchor, below):
        sure = Sure.NO
    if sure > Sure.OPEN:
        return with_header(lines, top, anchor, below)._replace(sure=sure)
    if names is None or is_no_header(names, shape):
        names = disguised_names(lines, top, anchor, shape)
    if names is not None:
        return with_header(lines, top, names, shape)
    first = anchor.index
    while first > top and _is_like(lines[first - 1], shape):
        first -= 1
    return Start(first, None, first, shape, sure or Sure.PROOF)


def start_at(lines: LayoutRows, first: int, header_rows: int) -> Start:
    """The start that the user set."""
    body = first + header_rows
    shape = lines.shape(body)
    shape = shape if shape.rows else Shape(list(islice(lines.live(body), TALLEST_HEADER)))
    header = [line for line in islice(lines.each(first), header_rows) if line.filled]
    names = choose_names(lines, header, shape)
    return Start(first, None if names is None else names.index, body, shape)


def _down_to_values(lines: LayoutRows, top: int) -> tuple[list[LayoutRow], LayoutRow | None]:
    """The first row of values that is no title, setting or description, and the rows above it."""
    above: list[LayoutRow] = []
    cells = 0
    for line in islice(lines.live(top), _FURTHEST_ROW):
        if line.has_values and not describes_by_label(lines, line):
            names = above[-1] if above else line
            named = names.has_names_for(line) and not (names.has_values or names.is_setting)
            if named or not _leads_in(lines, line):
                return above, line
        above.append(line)
        if (cells := cells + len(line.kinds)) > _FURTHEST_CELL:
            break
    return above, None


def precedes_names(lines: LayoutRows, line: LayoutRow) -> bool:
    """Whether a row of names lies between it and the next values."""
    below = lines.shape(line.index + 1)
    between = takewhile(lambda row: not row.has_values, lines.live(line.index + 1))
    return any(
        below.is_named_by(row)
        and below.is_covered_by(row)
        and not (
            row.index == line.index + 1 and line.has_names_for(row) and is_annotation(row.cells)
        )
        for row in islice(between, TALLEST_HEADER)
    )


def _leads_in(lines: LayoutRows, line: LayoutRow) -> bool:
    """Whether a row is unlike those below it, or stands above their names."""
    following = list(islice(lines.live(line.index + 1), 2 * TALLEST_HEADER))
    if not following:
        return False
    below = lines.shape(line.index + 1)
    sparse = line.filled * 2 <= min(row.filled for row in following[:3])
    stray = all(abs(len(row) - len(line)) > 1 for row in (following[0], following[-1]))
    listed = line.is_pair or lines.is_listed(lines[line.index + 2])
    short = listed and below.fill > 2 and 0 in below.values
    return (
        sparse or stray or short or line.is_keyed or line.is_setting or precedes_names(lines, line)
    )


def _past_properties(lines: LayoutRows, top: int, start: Start) -> Start:
    """Rows that open with a word, where all below open with a time, say what the series are."""

    def is_timed(row: LayoutRow) -> bool:
        return row.kind(0) == DATE or (period_of(row.cell(0)) or 0) > 1

    ahead = list(islice(lines.live(start.body), _MOST_PROPERTIES))
    words = list(takewhile(lambda row: row.kind(0) == TEXT and not is_timed(row), ahead))
    if not words or len((shape := lines.shape(words[-1].index + 1)).rows) < TALLEST_HEADER:
        return start
    unlike = [shape.foreign(row) > (0 in shape.values) for row in words]
    proven = (
        lines.is_listed(lines[start.first])
        or lines.is_apart(shape.rows[0])
        or (any(unlike) and len(words) > 1)
    )
    named = words[-1].filled > 1 and not shape.native(words[-1])
    if named or not proven or not all(map(is_timed, shape.rows)):
        return start
    first, body = start.first, words[-1].index + 1
    while first > top and lines[first - 1].live and len(lines[first - 1]) == len(words[0]):
        first -= 1
    if lines[first].has_values or not shape.is_covered_by(lines[first]):
        return Start(body, None, body, shape)
    return Start(first, first, body, shape)


def _is_like(line: LayoutRow, shape: Shape) -> bool:
    """Whether a row above the first full one is data too, though it lacks values."""
    fits = line.live and len(line) == len(shape.rows[0]) and not line.is_setting
    return (
        fits and not shape.foreign(line) and (shape.is_covered_by(line) or shape.native(line) > 0)
    )


def _start_of_texts(rows: list[LayoutRow]) -> Start:
    """With no values to go by, the first full row is a header unless its cells recur."""
    shape = Shape(rows)
    first = next(line for line in rows if shape.is_covered_by(line))
    below = [line for line in rows if line.index > first.index]
    recurring = sum(any(row.cell(p) == first.cell(p) for row in below) for p in first.places)
    message = len(first) < 3 and max(map(len, first.cells)) > _LONGEST_NAME
    if message or recurring * 2 >= first.filled or first.has_values:
        return Start(first.index, None, first.index, shape)
    return Start(first.index, first.index, first.index + 1, Shape(below))
