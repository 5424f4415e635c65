"""Files of labelled blocks: a line with a label, then a line of readings for each time step."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.tables import Column, Notice, Table, read_text
from nbfreq_desktop.tables.formats import source
from nbfreq_desktop.tables.model.limits import MAX_COLUMNS, check_map_size

NAME, LABEL = "Block", "Label"
#: Matches the names that `read_blocks` gives to the columns of readings.
READING = re.compile(r"Channel (\d+), step \d+")
_SNIFF_BYTES = 1 << 16
_MISSING_MARKS = ("?", "na", "n/a")
#: The line number of a block's label, the label, and the readings of each time step.
Block = tuple[int, str, list[list[float]]]


def _stripped(line: str) -> str:
    """The line without blanks and separators at its ends; empty for a comment."""
    return "" if line.lstrip().startswith("#") else line.strip(" \t\r,;")


def _parse_readings(line: str) -> list[float] | None:
    """The numbers in a line, or None if it holds other text.

    Commas are taken as decimal marks where something else separates the numbers.
    """
    cells = line.replace(";", " ").split()
    if len(cells) == 1 or any(cell.endswith(",") for cell in cells):
        cells = line.replace(",", " ").split()
    try:
        return [
            np.nan if c.lower() in _MISSING_MARKS else float(c.replace(",", ".")) for c in cells
        ]
    except ValueError:
        return None


def _parse_blocks(lines: list[str], progress: Progress) -> list[Block]:
    """The blocks in these lines; none if they start with readings, or have a run of labels."""
    blocks: list[Block] = []
    for number, line in enumerate(lines, 1):
        if not number % 2000:
            progress(number / len(lines))
        if not (line := _stripped(line)):
            continue
        if (readings := _parse_readings(line)) is None:
            if len(blocks) > 1 and not blocks[-1][2] and not blocks[-2][2]:
                return []
            blocks.append((number, line, []))
        elif blocks:
            blocks[-1][2].append(readings)
        else:
            return []
    return blocks


def _first_lines(path: Path, size: int) -> tuple[list[str], bool]:
    """The lines in the first `size` bytes of a plain text file, and whether the file goes on."""
    with suppress(OSError, UserError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(size)
            if source.format_of(start) == "text" and not source.packing_of(start):
                text = source.plain_lines(path.name, start, None).data
                return source.lines_of(text), len(start) == size
    return [], False


def holds_blocks(path: Path, eager: bool) -> bool:
    """Whether the start of a file looks like labelled blocks.

    `eager` says that the user expects blocks. Otherwise there must be several channels, and the
    first label must recur. That rules out a header above a column of numbers with stray words.
    """
    lines, truncated = _first_lines(path, _SNIFF_BYTES * (16 if eager else 1))
    filled = [text for line in lines if (text := _stripped(line))]
    if not filled or not (eager or filled[0] in filled[1:]):
        return False
    blocks = _parse_blocks(lines, silent)[: -1 if truncated else None]
    if len(blocks) < 3 or any(len(steps) < 2 for _, _, steps in blocks):
        return False
    labels, channels = {label for _, label, _ in blocks}, len(blocks[0][2][0])
    # A header that is printed again on every page, or a row with a stray word, is no label.
    cells = (re.split(r"[,;\t]" if channels < 3 else r"[,;\s]+", label) for label in labels)
    is_table_row = any(
        len(label_cells) == channels > 1 and any(map(_parse_readings, label_cells))
        for label_cells in cells
    )
    return len(labels) > 1 and not is_table_row and (eager or channels > 1)


def read_blocks(path: Path, progress: Progress = silent) -> Table:
    """Read the file as a table with one row for each block, its channels laid end to end."""
    blocks = _parse_blocks(read_text(path).split("\n"), progress)
    if not blocks or not blocks[0][2]:
        raise UserError(f"{path.name} has lines of text among its blocks; remove them.")
    channels = len(blocks[0][2][0])
    for number, label, steps in blocks:
        if not steps or any(len(step) != channels for step in steps):
            raise UserError(
                f"The block “{label[:40]}” at line {number:,} of {path.name} does not have "
                f"{channels} readings in each line; mend that block."
            )
    length = max(len(steps) for _, _, steps in blocks)
    if length * channels > MAX_COLUMNS:
        raise UserError(
            f"A block may hold at most {MAX_COLUMNS:,} readings; save longer series as a table "
            "with one row for each time step."
        )
    check_map_size(len(blocks) * length * channels)
    grid = np.full((channels, length, len(blocks)), np.nan)
    for index, (_, _, steps) in enumerate(blocks):
        grid[:, : len(steps), index] = np.transpose(steps)
    columns = (
        Column.of_texts(NAME, (f"{NAME} {n + 1} ({block[1]})" for n, block in enumerate(blocks))),
        Column.of_texts(LABEL, (label for _, label, _ in blocks)),
        *(
            Column.of_numbers(f"Channel {channel + 1}, step {step + 1}", grid[channel, step])
            for channel, step in np.ndindex(channels, length)
        ),
    )
    remark = f"The file was read as {len(blocks):,} labelled blocks, one row for each."
    rows = np.array([block[0] for block in blocks])
    return Table(path.name, columns, rows, remarks=(Notice("labelled-blocks", remark),))
