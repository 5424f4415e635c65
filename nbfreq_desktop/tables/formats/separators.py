"""What separates the cells of a text table."""

import re
from collections import Counter
from itertools import groupby, islice, pairwise
from math import isnan
from typing import NamedTuple

from nbfreq_desktop.tables.formats.aligned import WORD, is_value
from nbfreq_desktop.tables.model.grid import COMMENT
from nbfreq_desktop.tables.values.cells import is_number, read_cell
from nbfreq_desktop.tables.values.clocks import read_clock

SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Vertical bar",
    " ": "Spaces",
    "": "None (one column)",
}
_QUOTED = re.compile(r'(?<![^\n,;\t| ])"((?:[^"]++|"")*+)"(?![^\n,;\t| ])')
_BRACKETS = re.compile(r"(?:array\(\[|\[|c?\(|\{)(.*?)(?:\]\)|[\])}])", re.DOTALL)
_PRINTED_BY_R = re.compile(r"^ *\[\d+\] ", re.MULTILINE)
_SETTING = re.compile(r"[^\W\d][^,;\t|=:]*(?:=|: )[^,;\t|]*|\[[^\]]*\]")
_PREAMBLE = re.compile(rb"(?:(?:#[ #][^\n]*|#?\r?)\n){100,}+")
#: The separator is judged from the top of a file: so many bytes, or more to get enough lines.
_HEAD_BYTES, _MOST_HEAD_BYTES, _FEWEST_LINES, _MOST_LINES = 1 << 16, 1 << 22, 20, 1_000
_SAMPLE, _SAMPLED_CELLS, _SAMPLED_LETTERS = 40, 12, 5_000
#: Fewer lines of numbers than this, among settings, are no table.
_FEWEST_ROWS = 4
#: The share of lines that a separator must cut into equally many cells.
#: Titles and notes are the rest.
_LEAST_CONSISTENCY = 0.3
#: Where no cell is a value, it takes more, since prose has commas too.
_LEAST_CONSISTENCY_OF_WORDS = 0.6
#: Nearly all lines, leaving room for a few odd ones.
_NEARLY_ALL = 0.8
#: Among so many true decimals, some would begin with a zero, as in 3,05.
_MANY_DECIMALS = 30


class Separator(NamedTuple):
    """A separator, and any `rival` that fits too. `ask` is set if both are about as likely."""

    mark: str
    rival: str | None = None
    ask: bool = False


class _Fit(NamedTuple):
    """How well a separator cuts some lines. `width` is the usual number of cells."""

    width: int
    #: The share of lines that have that width.
    consistency: float
    #: The share of digits that fall in cells holding a number or a date.
    value_share: float


def guess_separator(data: bytes, decimal: str | None) -> Separator:
    """The separator that cuts the first lines most evenly and leaves their numbers whole."""
    lines = _without_settings(_head(data))
    if not lines:
        return Separator("")
    sample = lines[:: len(lines) // _SAMPLE + 1]
    fits = {mark: _fit(sample, mark) for mark in "\t;|,"}
    best = max(fits, key=lambda mark: round(fits[mark].consistency + fits[mark].value_share, 1))
    fit = fits[best]
    words = [WORD.findall(line) for line in sample[1:]]
    # Typed by hand, columns are lined up with tabs and spaces alike.
    tabs = {line.count("\t") for line in sample[1:]} - {0}
    lined_up = best == "\t" and len(tabs) > 1 and len(set(map(len, words))) == 1
    if lined_up and _value_share(words) > _value_share([line.split(best) for line in sample[1:]]):
        return Separator(" ")
    if best != "," and fit.consistency >= _LEAST_CONSISTENCY:
        return Separator(best)
    first = _start_of_numbers(lines[: _SAMPLE * 2])
    header = lines[first - 1] if first else None
    body = [line for line in lines[first:][:: len(lines) // _SAMPLE + 1] if _has_number(line)]
    # "Weight, kg" is one name where the rows have no space after their commas.
    spaced = header is not None and ", " in header and not any(", " in line for line in body)
    named = header is not None and fit.width > 1 and header.count(best) + 1 == fit.width
    if named and not spaced and fit.consistency >= _LEAST_CONSISTENCY:
        return Separator(best)
    if body and sum(map(is_number, body)) >= _NEARLY_ALL * len(body):
        # A header of years is itself a line of numbers, which is why commas were tried first.
        return _one_column(header, [*filter(is_number, lines[first:][: _SAMPLE * 4])], decimal)
    if len(body) * 2 >= fit.consistency * len(sample) and _spaces_separate(body, fit):
        if (
            fit.consistency < _NEARLY_ALL
            or header is not None
            or any("  " in line for line in body)
        ):
            return Separator(" ")
        if decimal is None and fit.width == 2:
            return Separator(",", " ", ask=True)
        return Separator("," if decimal == "." else " ")
    return Separator(
        best
        if fit.consistency
        >= (_LEAST_CONSISTENCY if fit.value_share else _LEAST_CONSISTENCY_OF_WORDS)
        else ""
    )


def _head(data: bytes) -> list[str]:
    """The first lines that are no comments, each quoted cell reduced to "0" or "x"."""
    size = _HEAD_BYTES
    if preamble := _PREAMBLE.match(data):
        data = data[preamble.end() :] or data
    while True:
        text = data[:size].decode(errors="ignore").replace("\r", "")
        if '"' in text:
            text = _QUOTED.sub(lambda cell: "0" if cell[1][:1].isdigit() else "x", text)
        lines = text.split("\n", _MOST_LINES)
        if len(data) > size or len(lines) > _MOST_LINES:
            lines.pop()
        rows = [line.strip(" ") for line in lines if line.strip() and not COMMENT.match(line)]
        enough = len(rows) >= _FEWEST_LINES or len(lines) == _MOST_LINES
        if enough or size >= min(len(data), _MOST_HEAD_BYTES):
            return [row[:_SAMPLED_LETTERS] for row in rows or lines if row]
        size *= 4


def _without_settings(lines: list[str]) -> list[str]:
    """The lines without those like "Range = 5 cm", which may outnumber the table's rows."""
    others = [line for line in lines if not _SETTING.fullmatch(line)]
    rows = islice(filter(_has_number, others), _FEWEST_ROWS)
    return others if len(others) == len(lines) or len(list(rows)) == _FEWEST_ROWS else lines


def _has_number(line: str) -> bool:
    """Whether this could be a row of data under some separator."""
    words = re.split(r"[,;\t| ]+", line, maxsplit=4 * _SAMPLED_CELLS)
    return (
        is_number(line)
        or sum(map(is_number, words)) * 3 >= len(words)
        or ("  " in line and any(map(is_number, words)))
    )


def _start_of_numbers(lines: list[str]) -> int:
    """Where the longest run of lines with numbers starts; that of the titles is short."""
    runs = groupby(range(len(lines)), key=lambda at: _has_number(lines[at]))
    return max((list(run) for numbers, run in runs if numbers), key=len, default=[0])[0]


def _count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _value_share(rows: list[list[str]]) -> float:
    """The share of all digits that lie in cells which read as a number or a date."""
    cells = [cell.strip() for row in rows for cell in row[:_SAMPLED_CELLS]]
    return sum(_count_digits(cell) for cell in cells if is_value(cell)) / max(
        sum(map(_count_digits, cells)), 1
    )


def _fit(lines: list[str], mark: str) -> _Fit:
    rows = [line.split(mark) for line in lines if mark in line]
    if not rows:
        return _Fit(1, 0, 0)
    width, count = Counter(map(len, rows)).most_common(1)[0]
    # Rows of uneven length still speak for a separator, but less.
    consistency = (count + (len(rows) - count) / 2) / len(lines)
    return _Fit(width, consistency, _value_share(rows) * min(1, 2 * len(rows) / len(lines)))


def _spaces_separate(body: list[str], commas: _Fit) -> bool:
    rows = [WORD.findall(line) for line in body]
    if not rows or sum(len(row) > 1 for row in rows) < _LEAST_CONSISTENCY_OF_WORDS * len(rows):
        return False
    value_share = _value_share(rows)
    return value_share * 2 >= 1 and value_share > commas.value_share


def _one_column(header: str | None, numbers: list[str], decimal: str | None) -> Separator:
    """The separator where every line reads as one number, though 170,65 may also be two."""
    if all("," in line and " " not in line for line in numbers) and header is None:
        rows = [line.split(",") for line in numbers]
        if len(set(map(len, rows))) > 1 or any(re.match(r"0\d", row[1]) for row in rows):
            return Separator("")
        if decimal is not None:
            return Separator("," if decimal == "." and len(rows[0][1]) != 3 else "")
        return Separator("", ",", ask=len(rows[0]) > 2 or _look_like_two_columns(rows))
    words = [WORD.findall(line) for line in numbers]
    widths = set(map(len, words))
    if widths == {1} or len(widths) > 1 or any(re.match(r"0\d", row[1]) for row in words):
        return Separator("")
    if header is not None and len(WORD.findall(header)) not in widths:
        return Separator("")
    if all(is_number(word) for word in words[0]):
        return Separator(" ", "", ask=True) if header is not None else Separator("", " ", ask=True)
    return Separator("" if len({read_cell(line).unit for line in numbers} - {""}) == 1 else " ")


def _look_like_two_columns(rows: list[list[str]]) -> bool:
    """Whether lines such as 1990,12 are two whole numbers, and not one decimal number."""
    if not all(part.lstrip("-").isdecimal() for row in rows for part in row):
        return False
    firsts = [int(row[0]) for row in rows]
    counting = {b - a for a, b in pairwise(firsts)} == {1} and (len(rows) > 5 or firsts[0] > 1800)
    endings = [row[1] for row in rows]
    uneven = len(set(map(len, endings))) > 1
    unlikely = sum(len(end) > 1 for end in endings) >= _MANY_DECIMALS
    years = all(len(end) == 4 and "1800" <= end <= "2100" for end in endings)
    return (
        counting
        or unlikely
        or years
        or (uneven and sum(len(end) > 1 and end[-1] == "0" for end in endings) > 1)
    )


def _is_amount(item: str) -> bool:
    return is_number(item) or not isnan(read_clock(item))


def list_items(text: str, wrapped: bool) -> list[str] | None:
    """The items of a bare list of numbers on one line or, if `wrapped`, on several uneven ones."""
    text = text.strip()
    if _PRINTED_BY_R.match(text):
        text = " ".join(_PRINTED_BY_R.sub("", text).split())
    if bracketed := _BRACKETS.fullmatch(text):
        inner = bracketed[1].strip()
        if not set(inner) & set("()[]"):
            text = inner
        else:
            bracketed = None
    lines = text.split("\n")
    if len(lines) > 1 and not bracketed and (not wrapped or "\t" in text):
        return None
    for gap in (r"\t", ";", r", +|,$", r" +", ","):
        rows = [[item.strip() for item in re.split(gap, line.strip())] for line in lines]
        rows = [row[:-1] if not row[-1] else row for row in rows]
        items = [item for row in rows for item in row]
        if len(rows[0]) < (2 if bracketed or len(lines) == 1 else 3) or (
            len(lines) > 1 and is_number(lines[0])
        ):
            continue
        if len(lines) > 1 and not bracketed and len({len(row) for row in rows if row}) == 1:
            return None
        # The first item of a single line may be the list's name.
        checked = items[1 if len(lines) == 1 else 0 : _MOST_LINES]
        if all(map(is_value, checked)) and sum(map(_is_amount, items[:_MOST_LINES])) > 1:
            return items
    return None
