"""Finds where the next table starts, skipping the titles and settings above it."""

from itertools import islice, takewhile

from nbfreq_desktop.tables.layout.header import (
    TableStart,
    cannot_be_header,
    choose_names,
    find_disguised_names,
    is_labelled_description,
    start_with_header,
    words_beat_numbers,
)
from nbfreq_desktop.tables.layout.names import is_annotation
from nbfreq_desktop.tables.layout.numeric_names import numbers_as_names
from nbfreq_desktop.tables.layout.profiles import (
    DATE,
    MOST_HEADER_ROWS,
    TEXT,
    ColumnProfile,
    LayoutRow,
    LayoutRows,
)
from nbfreq_desktop.tables.layout.rules import Certainty
from nbfreq_desktop.tables.model.periods import is_dated

#: How far down a first value is looked for, in rows and in cells.
_FURTHEST_ROW, _FURTHEST_CELL = 500, 5_000
#: A cell of more letters than this is a message, and no name.
_LONGEST_NAME = 60
#: A series has no more rows of properties than this above its first date.
_MOST_PROPERTIES = 15


def find_start(file_rows: LayoutRows, top: int) -> TableStart | None:
    """The start of the first table at or below row `top`; None if only empty rows are left."""
    above, first_values = _find_first_values(file_rows, top)
    if first_values is None:
        return _start_without_values(above) if above else None
    start = _start_of_values(file_rows, top, above, first_values)
    return _skip_series_properties(file_rows, top, start)


def _start_of_values(
    file_rows: LayoutRows, top: int, above: list[LayoutRow], first_values: LayoutRow
) -> TableStart:
    """Chooses the header: one of the rows `above`, the first row of values itself, or none."""
    profile = file_rows.profile_from(first_values.index)
    below = file_rows.profile_from(first_values.index + 1)
    names = choose_names(file_rows, above, profile)
    certainty = numbers_as_names(first_values, below)
    if names is not None and words_beat_numbers(names, first_values, below):
        certainty = Certainty.NO
    if certainty > Certainty.UNDECIDED:
        return start_with_header(file_rows, top, first_values, below)._replace(certainty=certainty)
    if names is None or cannot_be_header(names, profile):
        names = find_disguised_names(file_rows, top, first_values, profile)
    if names is not None:
        return start_with_header(file_rows, top, names, profile)
    first = first_values.index
    while first > top and _fits_as_data(file_rows[first - 1], profile):
        first -= 1
    return TableStart(first, None, first, profile, certainty or Certainty.CERTAIN)


def start_at(file_rows: LayoutRows, first: int, header_rows: int) -> TableStart:
    """The start that the user set."""
    body = first + header_rows
    profile = file_rows.profile_from(body)
    if not profile.rows:
        profile = ColumnProfile(list(islice(file_rows.content_rows(body), MOST_HEADER_ROWS)))
    header = [row for row in islice(file_rows.all_rows(first), header_rows) if row.filled_count]
    names = choose_names(file_rows, header, profile)
    return TableStart(first, None if names is None else names.index, body, profile)


def _find_first_values(file_rows: LayoutRows, top: int) -> tuple[list[LayoutRow], LayoutRow | None]:
    """The rows above the first row of values that is no title or setting, and that row."""
    above: list[LayoutRow] = []
    cells = 0
    for row in islice(file_rows.content_rows(top), _FURTHEST_ROW):
        if row.has_values and not is_labelled_description(file_rows, row):
            names = above[-1] if above else row
            has_names = names.has_names_for(row) and not (names.has_values or names.is_setting)
            if has_names or not _is_preamble(file_rows, row):
                return above, row
        above.append(row)
        if (cells := cells + len(row.kinds)) > _FURTHEST_CELL:
            break
    return above, None


def precedes_names(file_rows: LayoutRows, row: LayoutRow) -> bool:
    """Whether a header lies between this row and the next values, so that it is not data."""
    below = file_rows.profile_from(row.index + 1)
    between = takewhile(lambda other: not other.has_values, file_rows.content_rows(row.index + 1))
    return any(
        below.is_named_by(other)
        and below.is_mostly_filled_by(other)
        and not (
            other.index == row.index + 1 and row.has_names_for(other) and is_annotation(other.cells)
        )
        for other in islice(between, MOST_HEADER_ROWS)
    )


def _is_preamble(file_rows: LayoutRows, row: LayoutRow) -> bool:
    """Whether a row with values is a title or setting: unlike those below, or above a header."""
    following = list(islice(file_rows.content_rows(row.index + 1), 2 * MOST_HEADER_ROWS))
    if not following:
        return False
    below = file_rows.profile_from(row.index + 1)
    is_sparse = row.filled_count * 2 <= min(other.filled_count for other in following[:3])
    has_other_length = all(
        abs(len(other) - len(row)) > 1 for other in (following[0], following[-1])
    )
    among_settings = row.is_pair or file_rows.is_in_settings_list(file_rows[row.index + 2])
    is_short_setting = among_settings and below.usual_filled_count > 2 and 0 in below.value_columns
    return (
        is_sparse
        or has_other_length
        or is_short_setting
        or row.starts_with_key
        or row.is_setting
        or precedes_names(file_rows, row)
    )


def _skip_series_properties(file_rows: LayoutRows, top: int, start: TableStart) -> TableStart:
    """Moves the start past rows such as "Unit" and "Source" that describe time series.

    Such rows begin with a word, while all rows below them begin with a date or period.
    """

    def starts_with_time(row: LayoutRow) -> bool:
        return row.kind(0) == DATE or is_dated(row.cell(0))

    ahead = list(islice(file_rows.content_rows(start.body), _MOST_PROPERTIES))
    property_rows = list(
        takewhile(lambda row: row.kind(0) == TEXT and not starts_with_time(row), ahead)
    )
    if not property_rows:
        return start
    profile = file_rows.profile_from(property_rows[-1].index + 1)
    if len(profile.rows) < MOST_HEADER_ROWS:
        return start
    misfit_rows = [
        profile.count_misfits(row) > (1 if 0 in profile.value_columns else 0)
        for row in property_rows
    ]
    are_properties = (
        file_rows.is_in_settings_list(file_rows[start.first])
        or file_rows.follows_gap(profile.rows[0])
        or (any(misfit_rows) and len(property_rows) > 1)
    )
    has_names = property_rows[-1].filled_count > 1 and not profile.count_fitting(property_rows[-1])
    if has_names or not are_properties or not all(map(starts_with_time, profile.rows)):
        return start
    first, body = start.first, property_rows[-1].index + 1
    while (
        first > top
        and file_rows[first - 1].has_content
        and len(file_rows[first - 1]) == len(property_rows[0])
    ):
        first -= 1
    if file_rows[first].has_values or not profile.is_mostly_filled_by(file_rows[first]):
        return TableStart(body, None, body, profile)
    return TableStart(first, first, body, profile)


def _fits_as_data(row: LayoutRow, profile: ColumnProfile) -> bool:
    """Whether a row above the first full one is data too, though it lacks values."""
    fits = row.has_content and len(row) == len(profile.rows[0]) and not row.is_setting
    return (
        fits
        and not profile.count_misfits(row)
        and (profile.is_mostly_filled_by(row) or profile.count_fitting(row) > 0)
    )


def _start_without_values(rows: list[LayoutRow]) -> TableStart:
    """With no values to go by, the first full row is a header unless its cells recur."""
    profile = ColumnProfile(rows)
    first = next(row for row in rows if profile.is_mostly_filled_by(row))
    below = [row for row in rows if row.index > first.index]
    recurring = sum(
        any(other.cell(col) == first.cell(col) for other in below) for col in first.filled_columns
    )
    is_message = len(first) < 3 and max(map(len, first.cells)) > _LONGEST_NAME
    if is_message or recurring * 2 >= first.filled_count or first.has_values:
        return TableStart(first.index, None, first.index, profile)
    return TableStart(first.index, first.index, first.index + 1, ColumnProfile(below))
