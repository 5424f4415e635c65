"""Which of the rows above a table's data are its header.

The first row that could name the columns does so, unless a lower one proves to be the better.
"""

import re
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

from nbfreq_desktop.tables.layout.lines import MEASURE, TALLEST_HEADER, LayoutRow, LayoutRows, Shape
from nbfreq_desktop.tables.layout.names import LIMIT_LABEL, is_annotation
from nbfreq_desktop.tables.layout.numeric_names import YEAR, numbers_as_names
from nbfreq_desktop.tables.layout.rules import Sure
from nbfreq_desktop.tables.vocabulary import is_heading

#: The width and type of a field, as in the USGS's "14n".
_FORMAT = re.compile(r"(?i)\d+[snd]")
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


def choose_names(lines: LayoutRows, rows: list[LayoutRow], shape: Shape) -> LayoutRow | None:
    best = None
    for line in rows:
        if best is None or _outranks(lines, line, best, shape):
            best = line
    return best


def _outranks(lines: LayoutRows, line: LayoutRow, upper: LayoutRow, shape: Shape) -> bool:
    """Whether a lower row is proven to hold the names. If not, it describes or is data."""
    if not shape.is_covered_by(upper) or upper.is_setting:
        return shape.is_covered_by(line)
    if line.has_values and numbers_as_names(line, shape) > Sure.OPEN:
        return not outranks_numbers(upper, line, shape)
    if not shape.is_named_by(line):
        return False
    if not upper.has_names_for(line) or shape.native(upper):
        return bool(shape.label(line)) or not is_annotation(line.cells)
    if is_annotation(line.cells) or shape.has_words_of(line):
        return False
    if lines.is_listed(upper) or lines.is_apart(line):
        return True
    headed = is_heading(line.lead) > is_heading(upper.lead)
    # A title or setting between the two rows shows the upper to belong to something else.
    between = [lines[index] for index in range(upper.index + 1, line.index)[-TALLEST_HEADER:]]
    if upper.extent == 1:
        titled = len(upper.lead.split()) > len(line.lead.split())
        return headed or titled or any(row.has_digit or not row.filled for row in between)
    parted = any(row.has_values for row in between) or any(row.is_pair for row in between[-1:])
    narrower = line.extent == shape.extent < upper.extent
    return (headed and shape.extent == 2) or ((narrower or parted) and len(shape.words(line)) > 1)


def outranks_numbers(names: LayoutRow, line: LayoutRow, below: Shape) -> bool:
    """Whether a row of words names the columns, so that the numbers under it are data."""
    if names.is_setting or not below.is_covered_by(names):
        return False
    years = all(YEAR.fullmatch(line.cell(place)) for place in below.values)
    return any(map(names.has_names_for, (line, *below.rows[:1]))) or not (
        years or below.foreign(line)
    )


def is_no_header(names: LayoutRow, shape: Shape) -> bool:
    """A title, a setting, or a first row of data whose values are missing."""
    setting = names.is_setting and names.filled < shape.fill
    named = shape.foreign(names) or any(map(is_heading, names.cells)) or not names.cell(0)
    missing = bool(shape.values) and not named and len(names) > 1
    return setting or missing or not shape.is_covered_by(names) or shape.native(names) > 0


def disguised_names(
    lines: LayoutRows, top: int, anchor: LayoutRow, shape: Shape
) -> LayoutRow | None:
    """Behind a #, as NumPy writes them, or with other separators than the data."""
    above = islice(lines.each(anchor.index - 1, -1), min(TALLEST_HEADER, anchor.index - top))
    rows = list(dropwhile(lambda line: not line.filled, above))
    if rows and (names := _recut(lines, rows[0], shape)) is not rows[0]:
        return names
    comments = takewhile(lambda line: not line.live and line.filled >= max(shape.fill, 2), rows)
    return choose_names(lines, [line for line in comments if not shape.native(line)][::-1], shape)


def _recut(lines: LayoutRows, line: LayoutRow, shape: Shape) -> LayoutRow:
    """A lone cell that holds a name for each column, spaced as no title is, becomes those."""
    spaced = line.filled == 1 and re.search(r"  |;|\t", line.lead)
    if spaced and len(names := _BETWEEN_NAMES.split(line.lead.strip(";,"))) == shape.extent > 1:
        line = lines.known[line.index] = LayoutRow(line.index, names)
    return line


def with_header(lines: LayoutRows, top: int, names: LayoutRow, shape: Shape) -> Start:
    first, body, data = names.index, names.index + 1, shape.rows[0].index
    highest = max(top, names.index - TALLEST_HEADER)
    while first > highest and _groups(lines, lines[first - 1], names, shape):
        first -= 1
    labelled = (at for at in range(body, data) if describes_by_label(lines, lines[at]))
    body = max(labelled, default=names.index) + 1
    while body < data and _describes(lines, lines[body], shape):
        body += 1
    return Start(first, names.index, body, shape)


def _groups(lines: LayoutRows, line: LayoutRow, names: LayoutRow, shape: Shape) -> bool:
    """Whether a row above the names spans groups of columns, and is no title or setting."""
    left, beyond = min(shape.places), line.extent > max(names.extent, shape.extent)
    if not line.live or line.is_setting or lines.is_listed(line) or beyond:
        return False
    if line.places != set(range(left, left + line.filled)) or not names.has_names_for(names):
        return line.places != {left}
    repeats = len(set(line.cells) - {""}) < line.filled
    return line.filled > 1 and (repeats or (len(line) == len(names) > 2 and not line.has_values))


def describes_by_label(lines: LayoutRows, line: LayoutRow) -> bool:
    """Detection limits, field formats, or units such as 100m."""
    after = lines[line.index + 1]
    formats = [row.filled > 1 and all(map(_FORMAT.fullmatch, row.cells)) for row in (line, after)]
    units = (
        not line.cell(0)
        and line.kinds.count(MEASURE) > 1
        and all(row.cell(0) and MEASURE not in row.kinds for row in lines.shape(after.index).rows)
    )
    return bool(LIMIT_LABEL.fullmatch(line.lead)) or formats == [True, False] or units


def _describes(lines: LayoutRows, line: LayoutRow, shape: Shape) -> bool:
    """Whether a row of words below the names gives units or question texts."""
    if line.is_rule or (line.filled > 1 and set(line.cells) <= {"-", ""}):
        return True
    if line.has_values or shape.has_words_of(line):
        return False
    over = [line.cell(place) for place in shape.values]
    if not any(over):
        # pandas gives the name of its index a row of its own.
        return is_heading(line.cell(0)) and not lines[line.index - 1].cell(0)
    # No row of data has several different words where all others have values.
    unlabelled = shape.is_unlabelled(line) and not any(map(line.cell, shape.labels))
    signs = len(shape.words(line)) + unlabelled
    worded = (
        signs > 1 and len(shape.rows) > 2 and (unlabelled or shape.foreign(line) * 2 > len(over))
    )
    units = is_annotation([line.cell(0), *(line.cell(p) for p in shape.values if p)])
    return worded or (units and shape.foreign(line) > 0)
