"""Makes every record one line with well-formed quotes, whatever stray ones the file has."""

import csv
import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.formats.source import lines_of

#: One bit for each byte of the text, packed into 64-bit words.
Bits = NDArray[Any]
_QUOTE, _NEWLINE, _RETURN, _SPACE = b'"\n\r '
#: Quotes are checked in blocks of so many bytes.
_STEP = 1 << 20
#: Ditto marks are looked for in so many bytes.
_DITTO_SEARCH_BYTES = 1 << 14
#: A cell that opens with a quote and has not closed this many lines on was never quoted.
_MOST_LINES = 200
csv.field_size_limit(2**31 - 1)


def one_record_a_line(
    data: bytes, separator: str, progress: Progress
) -> tuple[bytes, NDArray[np.int64] | None]:
    """The text with spaces for the line breaks in cells, and each record's line number.

    The line numbers are None if every record was one line already.
    """
    if b'"' not in data:
        return data, None
    breaks = _breaks_in_cells(data, ord(separator), progress)
    if breaks is None or _has_dittos(data, breaks, separator):
        return _repair(lines_of(data), separator, progress)
    if not len(breaks):
        return data, None
    if b"\r" in data:
        return one_record_a_line(data.replace(b"\r", b""), separator, progress)
    text = np.frombuffer(data, np.uint8).copy()
    ends = np.flatnonzero(text == _NEWLINE)
    text[breaks] = _SPACE
    return text.tobytes(), np.append(1, np.flatnonzero(text[ends] == _NEWLINE) + 2)


def _breaks_in_cells(data: bytes, separator: int, progress: Progress) -> np.ndarray | None:
    """Where quoted cells hold a line break; None if some quote neither opens nor closes a cell."""
    whole, breaks = np.frombuffer(data, np.uint8), []
    borders = bytes([_QUOTE, _NEWLINE, _RETURN, separator])
    starts_inside: Bits = np.zeros(1, np.uint64)
    for at in range(0, len(data), _STEP):
        text = whole[at : at + _STEP]
        masks = (text == _QUOTE, text == _NEWLINE, (text == separator) | (text == _RETURN))
        quotes, ends, separators = map(_bits, masks)
        # A byte is inside a quoted cell if an odd number of quotes lead up to it.
        inside = _running_parity(quotes) ^ -starts_inside
        starts_inside, border, one = inside[-1:] >> 63, quotes | ends | separators, np.uint64(1)
        # The bytes that follow a border, and those that precede one, across words and blocks.
        after_border, before_border = border << 1, border >> 1
        after_border[1:] |= border[:-1] >> 63
        before_border[:-1] |= border[1:] << 63
        after_border[0] |= one * (data[max(at - 1, 0) : at] in borders)
        before_border[-1] |= (
            one * (data[at + _STEP : at + _STEP + 1] in borders) << (len(text) - 1) % 64
        )
        # A quote may open a cell after a separator and a space.
        stray_openings = _set_positions(quotes & inside & ~after_border) + at
        spaced = (whole[stray_openings - 2] == separator) & (whole[stray_openings - 1] == _SPACE)
        if not spaced.all() or (quotes & ~inside & ~before_border).any():
            return None
        breaks.append(_set_positions(inside & ends) + at)
        progress(at / len(data))
    return None if starts_inside[0] else np.concatenate(breaks)


def _bits(mask: NDArray[np.bool_]) -> Bits:
    """Packs a mask into 64-bit words, which is several times faster than listing every quote."""
    packed = np.packbits(mask, bitorder="little")
    return (np.pad(packed, (0, rest)) if (rest := -len(packed) % 8) else packed).view("<u8")


def _set_positions(bits: Bits) -> NDArray[np.intp]:
    return np.flatnonzero(np.unpackbits(bits.view("u1"), bitorder="little") if bits.any() else [])


def _running_parity(bits: Bits) -> Bits:
    """Sets each bit at which the number of set bits so far, itself included, is odd."""
    for shift in (1, 2, 4, 8, 16, 32):
        bits = bits ^ (bits << shift)
    bits[1:] ^= -np.bitwise_xor.accumulate(bits[:-1] >> 63)
    return bits


def _has_dittos(data: bytes, breaks: np.ndarray, separator: str) -> bool:
    """Whether lone quotes stand for "same as above". Two would be taken for one long cell."""
    # Up to the first break, every line starts outside quotes.
    stop = int(breaks[0]) if len(breaks) else data.rfind(b"\n", 0, _DITTO_SEARCH_BYTES) + 1
    start = data.rfind(b"\n", 0, max(stop - _DITTO_SEARCH_BYTES, 0)) + 1
    return any(_only_dittos(line, separator) for line in lines_of(data[start:stop]) if '"' in line)


def _only_dittos(line: str, separator: str) -> bool:
    """Whether each quote of a line stands alone in its cell."""
    return line.split(separator).count('"') == line.count('"')


def _repair(
    lines: list[str], separator: str, progress: Progress
) -> tuple[bytes, NDArray[np.int64]]:
    """Quotes count only where they enclose a whole cell; the others become plain text."""
    escaped = re.escape(separator)
    cell = re.compile(
        rf'(?:^|(?<={escaped}))(?: *+("(?:[^"]|"")*+") *+(?={escaped}|$)|([^{escaped}]*))'
    )
    # Where tabs separate and the first line has no quotes, the writer quoted nothing.
    literal = separator == "\t" and '"' not in lines[0]
    usual = Counter(line.count(separator) for line in lines[:1000] if line).most_common(1)
    usual_separators = usual[0][0] if usual else 0
    records, numbers, at = [], [], 0
    while at < len(lines):
        line, taken = lines[at], 1
        if (
            '"' in line
            and line.count(separator) == usual_separators
            and _is_ditto_row(line, separator)
        ):
            line = separator.join(map(quote, line.split(separator)))
        elif '"' in line:
            cells = cell.findall(line)
            if any(plain.lstrip().startswith('"') for _, plain in cells):
                taken = _lines_of_record(lines, at, separator, usual_separators)
                joined = cell.findall(" ".join(lines[at : at + taken]))
                if any(plain.lstrip().startswith('"') for _, plain in joined):
                    taken = 1
                else:
                    cells = joined
            keep = literal and taken == 1
            line = separator.join(
                quoted if quoted and not keep else quote(quoted or plain) for quoted, plain in cells
            )
        records.append(line)
        numbers.append(at + 1)
        at += taken
        if len(records) % 2_000 == 0:
            progress(at / len(lines))
    return "\n".join(records).encode(), np.array(numbers)


def _is_ditto_row(line: str, separator: str) -> bool:
    """A lone quote at the end of a line may also open a cell that starts with a line break."""
    opens = line.count('"') == 1 and line.endswith('"')
    return _only_dittos(line, separator) and not opens


def _lines_of_record(lines: list[str], start: int, separator: str, usual_separators: int) -> int:
    """How many lines pass until the quotes balance, unless each is a whole row by itself."""
    quotes, whole_rows = 0, True
    for taken, line in enumerate(lines[start : start + _MOST_LINES], 1):
        quotes += line.count('"')
        whole_rows = whole_rows and (not line or line.count(separator) == usual_separators)
        if quotes % 2 == 0:
            return 1 if whole_rows else taken
    return 1


def split(line: str, separator: str) -> list[str]:
    """The cells of one line."""
    if '"' not in line:
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def quote(cell: str) -> str:
    """A cell in quotes, as CSV writes it."""
    return '"' + cell.replace('"', '""') + '"' if cell else ""
