"""Run the benchmarks and print Markdown tables: `python -m tests.benchmarks [NAME ...]`.

A benchmark is a module here named `bench_NAME.py` whose `run()` yields `Row`s.
"""

import importlib
import os
import platform
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.measure import Row

NAMES = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))


def _amount(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit == "s" and value < 1:
        return f"{value * 1000:.3g} ms"
    return f"{value:.4g} {unit}".strip()


def _line(row: Row) -> str:
    ratio, target = "", ""
    if row.peer is not None:
        ratio = f"{row.figure:.3g}×" if row.figure >= 0.01 else f"1/{1 / row.figure:,.0f}"
    if row.limit is not None:
        limit = _amount(row.limit, row.unit) if row.peer is None else f"{row.limit:.3g}×"
        target = f"≤ {limit}" + ("" if row.figure <= row.limit else " **missed**")
    peak = "" if row.peak_mb is None else f"{row.peak_mb:.0f} MB"
    ours, peer = _amount(row.ours, row.unit), _amount(row.peer, row.unit)
    return "| " + " | ".join([row.name, ours, row.beside, peer, ratio, target, peak]) + " |"


def _run(name: str) -> None:
    print(f"\n### {name}\n")
    print("| Work | Ours | Beside | Its figure | Ratio | Target | Our peak memory |")
    print("| --- " * 7 + "|", flush=True)
    for row in importlib.import_module(f"tests.benchmarks.bench_{name}").run():
        print(_line(row), flush=True)


def main() -> int:
    names = sys.argv[1:] or NAMES
    if unknown := set(names) - set(NAMES):
        sys.exit(f"No benchmark is called {', '.join(unknown)}. Choose from {', '.join(NAMES)}.")
    if len(names) == 1:
        _run(names[0])
        return 0
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    # A process each, so that none inherits another's imports or memory.
    command = [sys.executable, "-m", "tests.benchmarks"]
    return max(subprocess.run([*command, name], check=False).returncode for name in names)


if __name__ == "__main__":
    sys.exit(main())
