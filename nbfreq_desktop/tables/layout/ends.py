"""Finds where a table ends: at the start of another, or before the notes below it."""

import re
from itertools import islice, permutations
from typing import NamedTuple

from nbfreq_desktop.tables.layout.header import TableStart
from nbfreq_desktop.tables.layout.numeric_names import numbers_as_names
from nbfreq_desktop.tables.layout.profiles import (
    MARK,
    MOST_HEADER_ROWS,
    TEXT,
    VALUE_KINDS,
    LayoutRow,
    LayoutRows,
    kind_of,
)
from nbfreq_desktop.tables.layout.rules import Certainty
from nbfreq_desktop.tables.layout.start import precedes_names
from nbfreq_desktop.tables.layout.summaries import names_statistic
from nbfreq_desktop.tables.vocabulary import is_heading

_NOTE_WORDS = (
    r"(?:sources?|notes?|footnotes?|quelle|fuente|stand|legend|copyright|last updated?|"
    r"data from|exported|generated|end of)\b"
)
#: How notes begin, from the surest way to the least. "Source 1: spring" may well be a label.
_NOTE_OPENINGS = [
    re.compile(opening, re.IGNORECASE)
    for opening in (
        rf"{_NOTE_WORDS}:|.+[:=]$",
        rf"{_NOTE_WORDS}|©",
        r"[*†‡_=`~¹²³#]|-{3}|\(?\w\) |.*: ",
    )
]
#: More rows than this below a table are not notes.
_MOST_NOTE_ROWS = 500
#: A list of settings shows itself within this many rows.
_FIRST_FEW = 6
#: A cell of so many words, and two more than any other in the table, is a sentence.
_WORDS_IN_SENTENCE = 3


def is_settings_list(file_rows: LayoutRows, table: TableStart) -> bool:
    """Whether a block is pairs such as "Gain, 2": with no header, or words among its values."""
    rows = table.profile.rows[:_FIRST_FEW]
    if not rows[0].is_pair or len({row.first_text for row in rows}) < len(rows):
        return False
    if table.names is None or file_rows[table.names].is_setting:
        return True
    if 2 < file_rows[table.names].filled_count <= len(rows[0]):
        return False
    rows = [file_rows[table.names - 1], file_rows[table.names + 1], *rows]
    words = {row.cell(1) for row in rows if row.is_pair and row.kind(1) == TEXT}
    return len(words) + any(file_rows[table.first - up].is_setting for up in (1, 2)) > 1


def starts_new_table(
    file_rows: LayoutRows, row: LayoutRow, table: TableStart, in_settings: bool
) -> bool:
    """Whether a row clearly starts another table.

    `in_settings` says that the present table is a list of settings, which is expected to end soon.
    """
    current, previous = table.profile.above(row), file_rows[row.index - 1]
    names = current.rows[0] if table.names is None else file_rows[table.names]
    is_single_cell_or_comment = previous.filled_count == 1 or (
        previous.filled_count > 0 and not previous.has_content
    )
    after_title = is_single_cell_or_comment and not previous.has_values
    after_gap = file_rows.follows_gap(row) or (
        after_title and (file_rows.follows_gap(previous) or len(previous) != len(row))
    )
    if row.index <= current.rows[0].index:
        return False
    if current.count_fitting(row) and not (after_gap or after_title or in_settings):
        return False
    below = file_rows.profile_from(row.index + 1)
    if not below.value_columns or not below.is_mostly_filled_by(row):
        return False

    length_changes = len(current.rows[-1]) != len(row) == len(below.rows[0])
    width_changes = length_changes or row.used_width > max(current.used_width, names.used_width)
    # A column holds values on one side of the row and labels on the other.
    kinds_change = any(
        col in a.value_columns for a, b in permutations((current, below)) for col in b.label_columns
    )
    columns_differ = width_changes or kinds_change

    if row.has_values:
        # It is a header of numbers, such as years, or the first row of a table with no header.
        if numbers_as_names(row, below) > Certainty.UNDECIDED and (after_gap or width_changes):
            return (columns_differ or after_title) and not precedes_names(file_rows, row)
        if row.is_pair or below.count_misfits(row) or precedes_names(file_rows, row):
            return False
        return in_settings or (
            width_changes and (after_gap or row.used_width > 2 * names.used_width)
        )
    if row.filled_count == 1 or not below.is_named_by(row) or below.shares_words_with(row):
        # Only a table of one column can have such a header.
        return below.used_width == 1 and after_title and after_gap

    like_header = after_title or is_heading(row.first_text) or row.first_text == names.first_text
    has_several_names = len(below.stray_words(row)) > 1
    if after_gap or width_changes:
        return has_several_names or columns_differ or like_header
    # With no gap and no change of width, the row may be data with words in it, so ask for more.
    if like_header and in_settings:
        return True
    names_several_rows = has_several_names and len(below.rows) > 2
    return names_several_rows and (like_header or in_settings or len(current.rows) == 1)


def end_of_data(file_rows: LayoutRows, table: TableStart, stop: int, header_follows: bool) -> int:
    """The index after the last row of data, found by walking up from `stop` past the notes.

    If `header_follows`, the titles that lead up to that header count as notes too.
    """
    end, data_below, first = stop, False, table.profile.rows[0]
    preamble = islice(
        file_rows.content_rows(table.first - 1, -1), MOST_HEADER_ROWS if header_follows else 0
    )
    preamble_words = {
        other.first_text.partition(" ")[0] for other in preamble if other.kind(0) == TEXT
    }
    for rows_examined, row in enumerate(file_rows.content_rows(stop - 1, -1)):
        if rows_examined == _MOST_NOTE_ROWS:
            return stop
        if row.index <= first.index or not first.has_values:
            break
        signs = _signs_of_note(file_rows, table, row)
        # Files that were joined end to end each have their own first lines.
        is_like_data = table.profile.count_fitting(row) > table.profile.count_misfits(row)
        repeats_preamble = row.first_text.partition(" ")[0] in preamble_words and not is_like_data
        reads_like_note = (
            signs.reads_like_note
            or repeats_preamble
            or (header_follows and names_statistic(row.first_text))
        )
        length_differs = len(row) != len(first)
        if row.has_values and not reads_like_note:
            break
        if row.is_ruled_line or (
            file_rows.follows_gap(row) and (row.has_values or not signs.starts_with_mark)
        ):
            is_note = True
        elif length_differs or repeats_preamble or (header_follows and not row.has_values):
            like_title = (
                header_follows
                and row.kind(0) not in VALUE_KINDS
                and (signs.is_sparse or not row.cell(0))
            )
            is_note = not data_below and (reads_like_note or like_title)
        else:
            is_note = not data_below and (
                signs.has_key or (reads_like_note and signs.first_cell_only)
            )
        end = row.index if is_note else end
        # Above a row that looks like data, only a gap or a ruled line can mark a note.
        data_below = not is_note and (data_below or (row.filled_count > 1 and not length_differs))
    return next(file_rows.content_rows(end - 1, -1), file_rows[table.body]).index + 1


class _NoteSigns(NamedTuple):
    """How a row differs from the table's first rows."""

    #: It opens as "Source:" or "Rows:" does.
    has_key: bool
    #: It begins as notes do, has a word where the table has values, or holds a sentence.
    reads_like_note: bool
    #: It fills fewer cells than any row of the table, or under half as many if it has a value.
    is_sparse: bool
    #: It fills only the table's first column.
    first_cell_only: bool
    #: It opens with a mark such as NA.
    starts_with_mark: bool


def _signs_of_note(file_rows: LayoutRows, table: TableStart, row: LayoutRow) -> _NoteSigns:
    profile = table.profile.above(row)
    opening = islice(file_rows.content_rows(table.body), _FIRST_FEW)
    rows = {*profile.rows, *(other for other in opening if other.index < row.index)}
    has_key, *marked = (
        bool(each.match(row.first_text)) and not any(each.match(other.first_text) for other in rows)
        for each in _NOTE_OPENINGS
    )
    left, one_column = min(profile.filled_columns), len(row) == 1 == profile.used_width
    misplaced = row.kind(left) == TEXT and left in profile.wordless_columns and not one_column
    sentence = _most_words(row) >= max(_WORDS_IN_SENTENCE, 2 + max(map(_most_words, rows)))
    is_sparse = row.filled_count * (2 if row.has_values else 1) < min(
        other.filled_count for other in rows
    )
    first_cell_only = (
        row.filled_columns == {left}
        and (is_sparse or one_column)
        and len(rows) > 2
        and bool(profile.value_columns)
    )
    reads_like_note = has_key or any(marked) or misplaced or sentence
    return _NoteSigns(
        has_key, reads_like_note, is_sparse, first_cell_only, kind_of(row.first_text) == MARK
    )


def _most_words(row: LayoutRow) -> int:
    return max(cell.count(" ") for cell in row.cells[:_FIRST_FEW]) + 1
