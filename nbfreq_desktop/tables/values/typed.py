"""What users type in a dialog or on the command line, read by the same rules as a file's cells."""

import re
from math import isnan

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.model.column import State
from nbfreq_desktop.tables.model.date_text import moments
from nbfreq_desktop.tables.values.cells import Spelling, read_cell
from nbfreq_desktop.tables.values.clocks import read_clock


def parse_number(text: str) -> float:
    """With a decimal point or comma, or seconds as h:mm:ss."""
    text = text.strip()
    cell = read_cell(text)
    if cell.spelling == Spelling.DOUBTFUL_COMMA and cell.state == State.VALUE:
        raise UserError(
            f"{text} can be read in two ways; type {text.replace(',', '')} "
            f"or {text.replace(',', '.')}."
        )
    # 5k and 5% are not 5, so a unit cannot just be dropped.
    value = cell.value if cell.state == State.VALUE and not cell.unit else read_clock(text)
    if isnan(value):
        raise UserError(f"“{text}” is not a number; type one such as 12.5.")
    return value


def parse_numbers(text: str) -> tuple[float, ...]:
    """Spaces, semicolons or commas part a list; but 1,5 is one number, here as everywhere."""
    words = [word for word in re.split(r",?[\s;]+", text.strip(" ,")) if word]
    if len(words) == 1 and re.fullmatch(r"\D?[1-9]\d*,\d\d+", word := words[0]):
        raise UserError(
            f"{word} can be read in two ways; type {word.replace(',', '.')} "
            f"or {word.replace(',', '; ')}."
        )
    if "." in text or any(word.count(",") > 1 for word in words):
        words = [number for word in words for number in word.split(",")]
    return tuple(map(parse_number, words))


def parse_date(text: str) -> float:
    """Seconds since 1970."""
    found = moments(text := text.strip())
    if len(found) > 1:
        first, second = (np.datetime64(int(moment), "s").astype("M8[D]") for moment in found)
        raise UserError(f"{text} can be read in two ways; type {first} or {second}.")
    if not found:
        raise UserError(f"“{text}” is not a date; type one such as 2020-12-31.")
    return found[0]
