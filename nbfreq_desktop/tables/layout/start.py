"""Where the next table starts, and which of its rows are the header.

The first row that could name the columns does so, unless a lower one proves to be the better.
"""

import re
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

from nbfreq_desktop.tables.layout.lines import (
    DATE,
    MEASURE,
    TALLEST_HEADER,
    TEXT,
    Line,
    Lines,
    Shape,
)
from nbfreq_desktop.tables.layout.names import LIMIT_LABEL, is_annotation, is_heading
from nbfreq_desktop.tables.layout.numeric_names import YEAR, numbers_as_names
from nbfreq_desktop.tables.layout.rules import Sure
from nbfreq_desktop.tables.values.periods import period_of

#: The width and type of a field, as in the USGS's "14n".
_FORMAT = re.compile(r"(?i)\d+[snd]")
#: How far down a first value is looked for, in rows and in cells.
_FURTHEST_ROW, _FURTHEST_CELL = 500, 5_000
#: A cell of more letters than this is a message, and no name.
_LONGEST_NAME = 60
#: A series has no more rows of properties than this above its first date.
_MOST_PROPERTIES = 15
_BETWEEN_NAMES = re.compile(r"[;,\s]+(?![(\[])")


class Start(NamedTuple):
    """Indices of rows. With no header, `names` is None and `first` is `body`."""

    first: int
    names: int | None
    body: int
    shape: Shape
    #: How sure it is that a first row which holds numbers is names.
    sure: Sure = Sure.PROOF
    #: The rows of a header that lies within the body, as when the rows above it are kept.
    within: range = range(0)

    @property
    def header(self) -> range:
        return self.within or range(self.first, self.body)


def find_start(lines: Lines, top: int) -> Start | None:
    above, anchor = _down_to_values(lines, top)
    if anchor is None:
        return _start_of_texts(above) if above else None
    return _past_properties(lines, top, _start_of_values(lines, top, above, anchor))


def _start_of_values(lines: Lines, top: int, above: list[Line], anchor: Line) -> Start:
    shape, below = lines.shape(anchor.index), lines.shape(anchor.index + 1)
    names, sure = _choose_names(lines, above, shape), numbers_as_names(anchor, below)
    if names is not None and _outranks_numbers(names, anchor, below):
        sure = Sure.NO
    if sure > Sure.OPEN:
        return _with_header(lines, top, anchor, below)._replace(sure=sure)
    if names is None or _is_no_header(names, shape):
        names = _disguised_names(lines, top, anchor, shape)
    if names is not None:
        return _with_header(lines, top, names, shape)
    first = anchor.index
    while first > top and _is_like(lines[first - 1], shape):
        first -= 1
    return Start(first, None, first, shape, sure or Sure.PROOF)


def start_at(lines: Lines, first: int, header_rows: int) -> Start:
    """The start that the user set."""
    body = first + header_rows
    shape = lines.shape(body)
    shape = shape if shape.rows else Shape(list(islice(lines.live(body), TALLEST_HEADER)))
    header = [line for line in islice(lines.each(first), header_rows) if line.filled]
    names = _choose_names(lines, header, shape)
    return Start(first, None if names is None else names.index, body, shape)


def _down_to_values(lines: Lines, top: int) -> tuple[list[Line], Line | None]:
    """The first row of values that is no title, setting or description, and the rows above it."""
    above: list[Line] = []
    cells = 0
    for line in islice(lines.live(top), _FURTHEST_ROW):
        if line.has_values and not _describes_by_label(lines, line):
            names = above[-1] if above else line
            named = names.has_names_for(line) and not (names.has_values or names.is_setting)
            if named or not _leads_in(lines, line):
                return above, line
        above.append(line)
        if (cells := cells + len(line.kinds)) > _FURTHEST_CELL:
            break
    return above, None


def precedes_names(lines: Lines, line: Line) -> bool:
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


def _leads_in(lines: Lines, line: Line) -> bool:
    """Whether a row is unlike those below it, or stands above their names."""
    following = list(islice(lines.live(line.index + 1), 2 * TALLEST_HEADER))
    if not following:
        return False
    below = lines.shape(line.index + 1)
    sparse = line.filled * 2 <= min(row.filled for row in following[:3])
    stray = all(abs(len(row) - len(line)) > 1 for row in (following[0], following[-1]))
    short = line.is_pair and below.fill > 2 and 0 in below.values
    return (
        sparse or stray or short or line.is_keyed or line.is_setting or precedes_names(lines, line)
    )


def _describes_by_label(lines: Lines, line: Line) -> bool:
    """Detection limits, field formats, or units such as 100m."""
    after = lines[line.index + 1]
    formats = [row.filled > 1 and all(map(_FORMAT.fullmatch, row.cells)) for row in (line, after)]
    units = not line.cell(0) and line.kinds.count(MEASURE) > 1 and MEASURE not in after.kinds
    return bool(LIMIT_LABEL.fullmatch(line.lead)) or formats == [True, False] or units


def _past_properties(lines: Lines, top: int, start: Start) -> Start:
    """Rows that open with a word, where all below open with a time, say what the series are."""

    def is_timed(row: Line) -> bool:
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


def _choose_names(lines: Lines, rows: list[Line], shape: Shape) -> Line | None:
    best = None
    for line in rows:
        if best is None or _outranks(lines, line, best, shape):
            best = line
    return best


def _outranks(lines: Lines, line: Line, upper: Line, shape: Shape) -> bool:
    """Whether a lower row is proven to hold the names. If not, it describes or is data."""
    if not shape.is_covered_by(upper) or upper.is_setting:
        return shape.is_covered_by(line)
    if line.has_values and numbers_as_names(line, shape) > Sure.OPEN:
        return not _outranks_numbers(upper, line, shape)
    if not shape.is_named_by(line):
        return False
    if not upper.has_names_for(line) or shape.native(upper):
        return bool(shape.label(line)) or not is_annotation(line.cells)
    if is_annotation(line.cells) or shape.has_words_of(line):
        return False
    if lines.is_listed(upper) or lines.is_apart(line):
        return True
    headed = is_heading(line.lead) > is_heading(upper.lead)
    if upper.extent == 1:
        titled = len(upper.lead.split()) > len(line.lead.split())
        return headed or titled or (lines[line.index - 1].is_pair and line.index > upper.index + 1)
    narrower = line.extent == shape.extent < upper.extent
    return (headed and shape.extent == 2) or (narrower and len(shape.words(line)) > 1)


def _outranks_numbers(names: Line, line: Line, below: Shape) -> bool:
    """Whether a row of words names the columns, so that the numbers under it are data."""
    if names.is_setting or not below.is_covered_by(names):
        return False
    years = all(YEAR.fullmatch(line.cell(place)) for place in below.values)
    return any(map(names.has_names_for, (line, *below.rows[:1]))) or not (
        years or below.foreign(line)
    )


def _is_no_header(names: Line, shape: Shape) -> bool:
    """A title, a setting, or a first row of data whose values are missing."""
    setting = names.is_setting and names.filled < shape.fill
    named = shape.foreign(names) or any(map(is_heading, names.cells)) or not names.cell(0)
    missing = bool(shape.values) and not named and len(names) > 1
    return setting or missing or not shape.is_covered_by(names) or shape.native(names) > 0


def _is_like(line: Line, shape: Shape) -> bool:
    """Whether a row above the first full one is data too, though it lacks values."""
    fits = line.live and len(line) == len(shape.rows[0]) and not line.is_setting
    return (
        fits and not shape.foreign(line) and (shape.is_covered_by(line) or shape.native(line) > 0)
    )


def _disguised_names(lines: Lines, top: int, anchor: Line, shape: Shape) -> Line | None:
    """Behind a #, as NumPy writes them, or with other separators than the data."""
    above = islice(lines.each(anchor.index - 1, -1), min(TALLEST_HEADER, anchor.index - top))
    rows = list(dropwhile(lambda line: not line.filled, above))
    if rows and (names := _recut(lines, rows[0], shape)) is not rows[0]:
        return names
    comments = takewhile(lambda line: not line.live and line.filled >= max(shape.fill, 2), rows)
    return _choose_names(lines, [line for line in comments if not shape.native(line)][::-1], shape)


def _recut(lines: Lines, line: Line, shape: Shape) -> Line:
    """A lone cell that holds a name for each column, spaced as no title is, becomes those."""
    spaced = line.filled == 1 and re.search(r"  |;|\t", line.lead)
    if spaced and len(names := _BETWEEN_NAMES.split(line.lead.strip(";,"))) == shape.extent > 1:
        line = lines.known[line.index] = Line(line.index, names)
    return line


def _with_header(lines: Lines, top: int, names: Line, shape: Shape) -> Start:
    first, body, data = names.index, names.index + 1, shape.rows[0].index
    highest = max(top, names.index - TALLEST_HEADER)
    while first > highest and _groups(lines, lines[first - 1], names, shape):
        first -= 1
    labelled = (at for at in range(body, data) if _describes_by_label(lines, lines[at]))
    body = max(labelled, default=names.index) + 1
    while body < data and _describes(lines, lines[body], shape):
        body += 1
    return Start(first, names.index, body, shape)


def _groups(lines: Lines, line: Line, names: Line, shape: Shape) -> bool:
    """Whether a row above the names spans groups of columns, and is no title or setting."""
    left, beyond = min(shape.places), line.extent > max(names.extent, shape.extent)
    if not line.live or line.is_setting or lines.is_listed(line) or beyond:
        return False
    if line.places != set(range(left, left + line.filled)) or not names.has_names_for(names):
        return line.places != {left}
    repeats = len(set(line.cells) - {""}) < line.filled
    return line.filled > 1 and (repeats or (len(line) == len(names) > 2 and not line.has_values))


def _describes(lines: Lines, line: Line, shape: Shape) -> bool:
    """Whether a row of words below the names gives units or question texts."""
    if line.is_rule or line.has_values or shape.has_words_of(line):
        return line.is_rule
    over = [line.cell(place) for place in shape.values]
    if not any(over):
        # pandas gives the name of its index a row of its own.
        return is_heading(line.cell(0)) and not lines[line.index - 1].cell(0)
    # No row of data has several different words where all others have values.
    signs = len(shape.words(line)) + shape.is_unlabelled(line) + (set(over) <= {"-", ""})
    worded = (
        signs > 1 and len(shape.rows) > 2 and (shape.is_named_by(line) or shape.is_unlabelled(line))
    )
    units = is_annotation([line.cell(0), *(line.cell(p) for p in shape.values if p)])
    return worded or (units and shape.foreign(line) > 0)


def _start_of_texts(rows: list[Line]) -> Start:
    """With no values to go by, the first full row is a header unless its cells recur."""
    shape = Shape(rows)
    first = next(line for line in rows if shape.is_covered_by(line))
    below = [line for line in rows if line.index > first.index]
    recurring = sum(any(row.cell(p) == first.cell(p) for row in below) for p in first.places)
    message = len(first) < 3 and max(map(len, first.cells)) > _LONGEST_NAME
    if message or recurring * 2 >= first.filled or first.has_values:
        return Start(first.index, None, first.index, shape)
    return Start(first.index, first.index, first.index + 1, Shape(below))
