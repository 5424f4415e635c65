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
READING = re.compile(r"Channel (\d+), step \d+")
_START = 1 << 16
_GAPS = ("?", "na", "n/a")
Block = tuple[int, str, list[list[float]]]


def _bare(line: str) -> str:
    return "" if line.lstrip().startswith("#") else line.strip(" \t\r,;")


def _readings(line: str) -> list[float] | None:
    """Commas are decimal marks where something else separates the numbers."""
    cells = line.replace(";", " ").split()
    if len(cells) == 1 or any(cell.endswith(",") for cell in cells):
        cells = line.replace(",", " ").split()
    try:
        return [np.nan if c.lower() in _GAPS else float(c.replace(",", ".")) for c in cells]
    except ValueError:
        return None


def _blocks(lines: list[str], progress: Progress) -> list[Block]:
    """Each block's line number, label and readings; none if readings come before any label."""
    blocks: list[Block] = []
    for number, line in enumerate(lines, 1):
        if not number % 2000:
            progress(number / len(lines))
        if not (line := _bare(line)):
            continue
        if (readings := _readings(line)) is None:
            if len(blocks) > 1 and not blocks[-1][2] and not blocks[-2][2]:
                return []
            blocks.append((number, line, []))
        elif blocks:
            blocks[-1][2].append(readings)
        else:
            return []
    return blocks


def _first_lines(path: Path, size: int) -> tuple[list[str], bool]:
    """The lines, if the file is plain text, and whether it goes on after them."""
    with suppress(OSError, UserError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(size)
            if source.format_of(start) == "text" and not source.packing_of(start):
                text = source.plain_lines(path.name, start, None).data
                return source.lines_of(text), len(start) == size
    return [], False


def holds_blocks(path: Path, eager: bool) -> bool:
    """Judged by the file's start.

    Unless `eager`, it takes several channels and a first label that comes again, which rules out
    a header above a column of numbers with words among them.
    """
    lines, cut = _first_lines(path, _START * (16 if eager else 1))
    filled = [text for line in lines if (text := _bare(line))]
    if not filled or not (eager or filled[0] in filled[1:]):
        return False
    blocks = _blocks(lines, silent)[: -1 if cut else None]
    if len(blocks) < 3 or any(len(steps) < 2 for _, _, steps in blocks):
        return False
    labels, channels = {label for _, label, _ in blocks}, len(blocks[0][2][0])
    # A header that is printed again on every page, or a row with a stray word, is no label.
    cells = (re.split(r"[,;\t]" if channels < 3 else r"[,;\s]+", label) for label in labels)
    stray = any(len(own) == channels > 1 and any(map(_readings, own)) for own in cells)
    return len(labels) > 1 and not stray and (eager or channels > 1)


def read_blocks(path: Path, progress: Progress = silent) -> Table:
    """One row for each block, its channels laid end to end."""
    blocks = _blocks(read_text(path).split("\n"), progress)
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
