"""Opening simulated files, beside the bare libraries that read their clean forms."""

import csv
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import xlsxwriter
from python_calamine import CalamineWorkbook

from nbfreq_desktop.tables import guess_label_column, guess_value_column, read_table
from nbfreq_desktop.tables.model.storage import pack, unpack
from tests.benchmarks.measure import Row, race

ROWS = 1_000_000


def simulated(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "group": random.choice(["north", "south", "east", "west"], rows),
            "value": random.lognormal(0, 1, rows).round(6),
            "depth": random.normal(50, 10, rows).round(2),
        }
    )


def clean_layouts(frame: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame, dict]]:
    """Each with the options of `to_csv` that write it."""
    random = np.random.default_rng(1)
    days = pd.Series(pd.to_datetime(random.integers(0, 9_000, ROWS), unit="D")).astype(str)
    wide = pd.DataFrame(random.normal(50, 10, (4_000, 400)).round(2)).add_prefix("v")
    yield "Clean CSV, 1,000,000 × 1", frame[["value"]], {}
    yield "Clean CSV, 4,000 × 400", wide, {}
    yield "Tabs, 1,000,000 × 4", frame, {"sep": "\t"}
    yield "Spaces", frame, {"sep": " "}
    yield "Every cell quoted", frame, {"quoting": csv.QUOTE_ALL}
    yield "A tenth of the cells NA", frame.mask(random.random(frame.shape) < 0.1), {"na_rep": "NA"}
    yield "Dates, a tenth missing", frame.assign(day=days.mask(random.random(ROWS) < 0.1)), {}
    day_first = pd.to_datetime(days).dt.strftime("%d/%m/%Y")
    yield "Dates as day/month/year", frame.assign(day=day_first), {}
    moments = pd.date_range("2020-01-01", periods=ROWS, freq="7s")
    yield "A different date and time on every row", frame.assign(moment=moments), {}
    yield "Labels with accents", frame.assign(group=frame["group"] + "é"), {}
    yield (
        "Codes with leading zeros",
        frame.assign(zip=[f"{n % 99_991:05}" for n in range(ROWS)]),
        {},
    )


def longest_stall(session: Callable[[], object]) -> float:
    """The longest that another thread, such as the window's, waits while the work runs."""
    worker = threading.Thread(target=session)
    longest, last = 0.0, time.perf_counter()
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    return longest


def run() -> Iterator[Row]:
    frame = simulated(ROWS)
    with TemporaryDirectory() as folder:
        clean, other, book = (Path(folder, name) for name in ("a.csv", "b.csv", "c.xlsx"))
        ours, bare = partial(read_table, other), partial(pd.read_csv, clean)
        frame.to_csv(clean, index=False)
        yield race("Clean CSV, 1,000,000 × 4", partial(read_table, clean), "pandas", bare, 1.5)

        european = frame.to_csv(index=False, sep=";", decimal=",")
        other.write_text(f"Simulated survey\n\n{european}", encoding="utf-8")
        yield race("The same with a title, ; and decimal commas", ours, "pandas, clean", bare, 3)

        table = read_table(clean)
        yield race("The same packed and unpacked", lambda: unpack(pack(table)), "pandas", bare)

        for layout, cells, how in clean_layouts(frame):
            cells.to_csv(other, index=False, **how)
            bare = partial(pd.read_csv, other, sep=how.get("sep", ","))
            yield race(layout, ours, "pandas", bare, 2)

        bare = partial(pd.read_csv, other)
        frame.assign(group=[f"site {n % 500_000}" for n in range(ROWS)]).to_csv(other, index=False)
        yield race("CSV with 500,000 distinct labels", ours, "pandas", bare, 2)

        def open_and_sort() -> None:
            labelled = read_table(other)
            guess_value_column(labelled)
            guess_label_column(labelled)
            labelled.column("group").sort_key()

        stall = min(longest_stall(open_and_sort) for _ in range(3))
        yield Row("Longest stall while opening and sorting those labels", stall, limit=0.1)

        with xlsxwriter.Workbook(book) as workbook:
            sheet = workbook.add_worksheet()
            for place, row in enumerate([frame.columns, *frame[:100_000].to_numpy().tolist()]):
                sheet.write_row(place, 0, row)

        def calamine() -> object:
            sheet = CalamineWorkbook.from_path(book).get_sheet_by_index(0, load_merged_cells=False)
            return sheet.to_python()

        yield race("xlsx, 100,000 × 4", partial(read_table, book), "calamine", calamine, 1.5)
