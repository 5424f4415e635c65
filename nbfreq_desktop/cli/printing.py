"""Tables of results as text, for the terminal."""

import numpy as np

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.charts.wording import cell, number

_MOST_PRINTED = 60


def print_table(table: ResultTable) -> None:
    def text(entry: object) -> str:
        return number(float(entry), 4) if isinstance(entry, float | np.floating) else cell(entry)

    shown = table.take(np.arange(min(table.length, _MOST_PRINTED)))
    columns = [[name, *map(text, cells)] for name, cells in shown.columns.items()]
    for line in zip(*([t.ljust(max(map(len, own))) for t in own] for own in columns), strict=True):
        print("  ".join(line).rstrip())
    if rest := table.length - shown.length:
        print(f"… and {rest:,} more; --json and --out give all.")
    print()
