"""Which of the rows above a table's data are its header.

The highest row that could name the columns is chosen, unless a lower one is clearly better.
"""

import re
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

from nbfreq_desktop.tables.layout.names import LIMIT_LABEL, is_annotation
from nbfreq_desktop.tables.layout.numeric_names import YEAR, numbers_as_names
from nbfreq_desktop.tables.layout.profiles import (
    MOST_HEADER_ROWS,
    NUMBER_WITH_UNIT,
    ColumnProfile,
    LayoutRow,
    LayoutRows,
)
from nbfreq_desktop.tables.layout.rules import Certainty
from nbfreq_desktop.tables.vocabulary import is_heading

#: The width and type of a field, as in the USGS's "14n".
_FORMAT = re.compile(r"(?i)\d+[snd]")
_BETWEEN_NAMES = re.compile(r"[;,\s]+(?![(\[])")


class TableStart(NamedTuple):
    """Where a table begins, as indices of rows.

    Attributes
    ----------
    first : int
        The first row of the header, or of the data if there is no header.
    names : int or None
        The row of the header that holds the columns' names.
    body : int
        The first row of data.
    profile : ColumnProfile
        What the first rows of data hold.
    """

    first: int
    names: int | None
    body: int
    profile: ColumnProfile
    #: How certain it is that a first row of numbers holds the names, as years can.
    certainty: Certainty = Certainty.CERTAIN
    #: The rows of a header that lies within the body, as when the rows above it are kept.
    header_in_body: range = range(0)

    @property
    def header(self) -> range:
        """The indices of the header's rows."""
        return self.header_in_body or range(self.first, self.body)


def choose_names(
    file_rows: LayoutRows, rows: list[LayoutRow], profile: ColumnProfile
) -> LayoutRow | None:
    """The one of `rows` that best names the profiled columns."""
    best = None
    for row in rows:
        if best is None or _is_better_header(file_rows, row, best, profile):
            best = row
    return best


def _is_better_header(
    file_rows: LayoutRows, row: LayoutRow, upper: LayoutRow, profile: ColumnProfile
) -> bool:
    """Whether `row` is clearly a better header than `upper`, which lies above it."""
    if not profile.is_mostly_filled_by(upper) or upper.is_setting:
        return profile.is_mostly_filled_by(row)
    if row.has_values and numbers_as_names(row, profile) > Certainty.UNDECIDED:
        return not words_beat_numbers(upper, row, profile)
    if not profile.is_named_by(row):
        return False
    if not upper.has_names_for(row) or profile.count_fitting(upper):
        return bool(profile.label(row)) or not is_annotation(row.cells)
    if is_annotation(row.cells) or profile.shares_words_with(row):
        return False
    if file_rows.is_in_settings_list(upper) or file_rows.follows_gap(row):
        return True
    only_lower_is_heading = is_heading(row.first_text) and not is_heading(upper.first_text)
    # A title or setting between the two rows shows the upper to belong to something else.
    between = [file_rows[index] for index in range(upper.index + 1, row.index)[-MOST_HEADER_ROWS:]]
    if upper.used_width == 1:
        upper_is_title = len(upper.first_text.split()) > len(row.first_text.split())
        return (
            only_lower_is_heading
            or upper_is_title
            or any(other.has_digit or not other.filled_count for other in between)
        )
    are_separated = any(other.has_values for other in between) or any(
        other.is_pair for other in between[-1:]
    )
    narrower = row.used_width == profile.used_width < upper.used_width
    return (only_lower_is_heading and profile.used_width == 2) or (
        (narrower or are_separated) and len(profile.stray_words(row)) > 1
    )


def words_beat_numbers(names: LayoutRow, row: LayoutRow, below: ColumnProfile) -> bool:
    """Whether a row of words names the columns, so that the numbers under it are data."""
    if names.is_setting or not below.is_mostly_filled_by(names):
        return False
    years = all(YEAR.fullmatch(row.cell(column_index)) for column_index in below.value_columns)
    return any(map(names.has_names_for, (row, *below.rows[:1]))) or not (
        years or below.count_misfits(row)
    )


def cannot_be_header(names: LayoutRow, profile: ColumnProfile) -> bool:
    """A title, a setting, or a first row of data whose values are missing."""
    setting = names.is_setting and names.filled_count < profile.usual_filled_count
    named = profile.count_misfits(names) or any(map(is_heading, names.cells)) or not names.cell(0)
    is_row_of_missing_values = bool(profile.value_columns) and not named and len(names) > 1
    return (
        setting
        or is_row_of_missing_values
        or not profile.is_mostly_filled_by(names)
        or profile.count_fitting(names) > 0
    )


def find_disguised_names(
    file_rows: LayoutRows, top: int, first_values: LayoutRow, profile: ColumnProfile
) -> LayoutRow | None:
    """A header written as a comment, as NumPy does, or with other separators than the data."""
    above = islice(
        file_rows.all_rows(first_values.index - 1, -1),
        min(MOST_HEADER_ROWS, first_values.index - top),
    )
    rows = list(dropwhile(lambda row: not row.filled_count, above))
    if rows and (names := _split_lone_cell(file_rows, rows[0], profile)) is not rows[0]:
        return names
    comments = takewhile(
        lambda row: not row.has_content and row.filled_count >= max(profile.usual_filled_count, 2),
        rows,
    )
    return choose_names(
        file_rows, [row for row in comments if not profile.count_fitting(row)][::-1], profile
    )


def _split_lone_cell(file_rows: LayoutRows, row: LayoutRow, profile: ColumnProfile) -> LayoutRow:
    """Splits a row's only cell into names, if it holds one for each column and is no title."""
    spaced = row.filled_count == 1 and re.search(r"  |;|\t", row.first_text)
    if (
        spaced
        and len(names := _BETWEEN_NAMES.split(row.first_text.strip(";,"))) == profile.used_width > 1
    ):
        row = file_rows.fetched[row.index] = LayoutRow(row.index, names)
    return row


def start_with_header(
    file_rows: LayoutRows, top: int, names: LayoutRow, profile: ColumnProfile
) -> TableStart:
    """Extends the row of names to a whole header: group titles above it, units below it."""
    first, body, data = names.index, names.index + 1, profile.rows[0].index
    highest = max(top, names.index - MOST_HEADER_ROWS)
    while first > highest and _is_group_header(file_rows, file_rows[first - 1], names, profile):
        first -= 1
    labelled = (at for at in range(body, data) if is_labelled_description(file_rows, file_rows[at]))
    body = max(labelled, default=names.index) + 1
    while body < data and _is_description_row(file_rows, file_rows[body], profile):
        body += 1
    return TableStart(first, names.index, body, profile)


def _is_group_header(
    file_rows: LayoutRows, row: LayoutRow, names: LayoutRow, profile: ColumnProfile
) -> bool:
    """Whether a row above the names spans groups of columns, and is no title or setting."""
    left = min(profile.filled_columns)
    is_too_wide = row.used_width > max(names.used_width, profile.used_width)
    if not row.has_content or row.is_setting or file_rows.is_in_settings_list(row) or is_too_wide:
        return False
    if row.filled_columns != set(range(left, left + row.filled_count)) or not names.has_names_for(
        names
    ):
        return row.filled_columns != {left}
    repeats = len(set(row.cells) - {""}) < row.filled_count
    return row.filled_count > 1 and (repeats or (len(row) == len(names) > 2 and not row.has_values))


def is_labelled_description(file_rows: LayoutRows, row: LayoutRow) -> bool:
    """Whether a row describes the columns despite its numbers: limits, formats or "100m"."""
    after = file_rows[row.index + 1]
    formats = [
        other.filled_count > 1 and all(map(_FORMAT.fullmatch, other.cells))
        for other in (row, after)
    ]
    units = (
        not row.cell(0)
        and row.kinds.count(NUMBER_WITH_UNIT) > 1
        and all(
            other.cell(0) and NUMBER_WITH_UNIT not in other.kinds
            for other in file_rows.profile_from(after.index).rows
        )
    )
    return bool(LIMIT_LABEL.fullmatch(row.first_text)) or formats == [True, False] or units


def _is_description_row(file_rows: LayoutRows, row: LayoutRow, profile: ColumnProfile) -> bool:
    """Whether a row of words below the names gives units or question texts."""
    if row.is_ruled_line or (row.filled_count > 1 and set(row.cells) <= {"-", ""}):
        return True
    if row.has_values or profile.shares_words_with(row):
        return False
    cells_over_values = [row.cell(column_index) for column_index in profile.value_columns]
    if not any(cells_over_values):
        # pandas gives the name of its index a row of its own.
        return is_heading(row.cell(0)) and not file_rows[row.index - 1].cell(0)
    # No row of data has several different words where all others have values.
    unlabelled = profile.is_unlabelled(row) and not any(map(row.cell, profile.label_columns))
    evidence = len(profile.stray_words(row)) + unlabelled
    has_several_words = (
        evidence > 1
        and len(profile.rows) > 2
        and (unlabelled or profile.count_misfits(row) * 2 > len(cells_over_values))
    )
    units = is_annotation([row.cell(0), *(row.cell(col) for col in profile.value_columns if col)])
    return has_several_words or (units and profile.count_misfits(row) > 0)
