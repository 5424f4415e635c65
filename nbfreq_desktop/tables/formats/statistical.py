"""SPSS, Stata and SAS files, with their labels, dates, weights and declared missing values."""

import codecs
import re
import struct
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.tables.formats.source import Format, damaged
from nbfreq_desktop.tables.formats.variables import labelled, table_of
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.column import Column, State, blank_texts, text_array
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.model.options import ImportOptions
from nbfreq_desktop.tables.model.raw import tidy
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.values.dates import as_dates

_SAS = {
    r"TIME|TOD|HHMM|MMSS|HOUR|TIMEAMPM|(?:[BE]|IS)8601TM": "clock",
    r"DATETIME|DATEAMPM|MDYAMPM|DT[A-Z]+|NLDATM|(?:[BE]|IS)8601D[TNXZ]": "1960 s",
    r"DATE|(?:DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQ)[A-Z]?|MONYY|YYMON|WEEKDAT[EX]|WORDDAT[EX]|"
    r"JULIAN|NLDATE|(?:[BE]|IS)8601DA": "1960 D",
}
_SPSS = {r"[DM]?TIME": "clock", r"[AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR": "1582-10-14 s"}
_STATA = {r"%-?t[cC][Hh].*": "clock", r"%-?t[cC].*": "1960 ms", r"%-?t?d.*": "1960 D"}
#: What a variable counts, by its display format: a clock's seconds, or "origin unit". The reader
#: would do this itself, but gives up on the whole file for one odd date.
_COUNTS = {"sav": _SPSS, "por": _SPSS, "dta": _STATA, "sas7bdat": _SAS, "xport": _SAS}
_SECONDS = {"D": DAY, "s": 1, "ms": 0.001}
#: Where the reader's iconv knows an encoding by another name than Python does.
_ICONV = {"mac-roman": "macintosh", "big5hkscs": "big5-hkscs", "utf-8-sig": "utf-8"}


def read_statistical(
    name: str, data: bytes, form: Format, options: ImportOptions, progress: Progress
) -> Table:
    frame, meta = _load(name, data, form, options.encoding)
    variables = stages(list(frame.columns), progress)
    columns = (_column(frame[each].to_numpy(), each, meta, form) for each, _ in variables)
    table = table_of(name, columns, options)
    types = [meta.readstat_variable_types[each] for each in frame.columns]
    numeric = [c.name for c, kind in zip(table.columns, types, strict=True) if kind != "string"]
    place = _weight_place(data) if form == "sav" else None
    return table if place is None else replace(table, weight=numeric[place])


def _load(name: str, data: bytes, form: Format, encoding: str | None) -> tuple[Any, Any]:
    import pyreadstat

    read = getattr(pyreadstat, f"read_{form}")
    settings: dict[str, Any] = {"user_missing": True} if form in ("sav", "dta", "sas7bdat") else {}
    try:
        if encoding and form != "por":
            codec = codecs.lookup(encoding).name
            settings["encoding"] = _ICONV.get(
                codec, codec.replace("_", "-").replace("o8859", "o-8859")
            )
        _, meta = read(BytesIO(data), metadataonly=True, **settings)
        stated = meta.number_rows or 0
        limits.check_shape(name, stated, meta.number_columns)
        # Some files do not state their length, so reading stops just past the limit.
        most = 0 if stated > 0 else limits.MAX_CELLS // max(meta.number_columns, 1) + 1
        frame, meta = read(
            BytesIO(data), row_limit=most, disable_datetime_conversion=True, **settings
        )
    except (UserError, MemoryError):
        raise
    except Exception as error:  # On a damaged file the reader raises errors of every kind.
        if isinstance(error, UnicodeError) or re.search("character set|encoding", str(error)):
            raise UserError(
                f"{name} has text in an encoding that could not be read; "
                "choose the right one in the import settings."
            ) from error
        raise damaged(name) from error
    limits.check_shape(name, *frame.shape)
    if len(frame) < stated:
        raise damaged(name)
    return frame, meta


def _column(cells: np.ndarray, name: str, meta: Any, form: Format) -> Column:
    import pandas as pd

    labels, ranges = meta.variable_value_labels.get(name, {}), meta.missing_ranges.get(name, [])
    stored, absent = meta.readstat_variable_types.get(name), pd.isna(cells)
    description = meta.column_names_to_labels.get(name) or ""
    if stored == "string":
        spelled = {cell: tidy(str(labels.get(cell, cell))) for cell in set(cells[~absent])}
        spelled |= {span["lo"]: "" for span in ranges}
        return Column.of_texts(name, (spelled.get(cell, "") for cell in cells), description)
    # Stata's .a to .z and SAS's .A to .Z arrive as letters among the numbers.
    lettered = np.zeros(len(cells), bool)
    if cells.dtype == object:
        lettered = np.fromiter((isinstance(cell, str) for cell in cells), bool)
    values = np.where(absent | lettered, np.nan, cells).astype(float)
    column = Column.of_numbers(name, values := _as_typed(values) if stored == "float" else values)
    if lettered.any():
        words = blank_texts(len(cells))
        words[lettered] = text_array(labels.get(letter, f".{letter}") for letter in cells[lettered])
        column = replace(
            column, words=words, states=np.where(lettered, np.uint8(State.MARK), column.cell_states)
        )
    declared = [values[(values >= span["lo"]) & (values <= span["hi"])] for span in ranges]
    column = labelled(column, labels).with_missing_codes(np.unique(np.concatenate([[], *declared])))
    shown = meta.original_variable_types.get(name) or ""
    counts = next(
        (c for f, c in _COUNTS[form].items() if re.fullmatch(rf"(?:{f})[\d.]*", shown)), ""
    )
    if counts == "clock":
        column = replace(column, values=values / (1000 if form == "dta" else 1), clock="duration")
    elif counts:
        origin, unit = counts.split()
        start = np.datetime64(origin, "s").astype(float)
        column = as_dates(column, np.clip(values, -1e18, 1e18) * _SECONDS[unit] + start)
    return replace(column, description=description)


def _as_typed(values: np.ndarray) -> np.ndarray:
    """Single precision holds 0.1 as 0.10000000149; its shortest spelling is what was meant."""
    distinct, where = np.unique(values, return_inverse=True)
    return distinct.astype(np.float32).astype(str).astype(float)[where]


def _weight_place(data: bytes) -> int | None:
    """Which of an SPSS file's numeric variables weights its cases. The reader does not say.

    The header counts variable records from 1, of which a text has one for every eight bytes.
    """
    order = "<" if data[64] else ">"
    (wanted,), at, numeric = struct.unpack_from(f"{order}i", data, 76), 176, 0
    for record in range(1, wanted + 1):
        kind, width, has_label, missing = struct.unpack_from(f"{order}4i", data, at)
        if kind != 2 or record == wanted:
            return numeric if (kind, width) == (2, 0) else None
        label = (
            4 + -(-struct.unpack_from(f"{order}i", data, at + 32)[0] // 4) * 4 if has_label else 0
        )
        at, numeric = at + 32 + label + 8 * abs(missing), numeric + (width == 0)
    return None
