"""Contact sheets of real columns chosen at random, with what the engine says of each.

`python -m tests.benchmarks.contact_sheets FOLDER [SEED]` draws 150 of them, to be looked at.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from nbfreq_desktop import engine
from tests.benchmarks import known_shapes

_ACROSS, _DOWN, _SHEETS = 5, 6, 5


def _verdict(result: engine.Result) -> str:
    peaks = (
        f"{mode.kind} {mode.centre:.4g} {mode.share:.0%}" + ("" if mode.clear else "?")
        for mode in result.modes[:4]
    )
    return f"{'; '.join(peaks)}; {result.outlier_count} out"


def _draw(axes, name: str, values: np.ndarray) -> None:
    result = engine.analyze(values)
    sample = result.sample
    shown = values[values > 0] if result.log10 else values
    kept = sample.to_position(shown[~np.isin(shown, result.outlier_values)])
    low, high = np.quantile(kept, [0.002, 0.998], method="nearest")
    levels, counts = np.unique(kept[(kept >= low) & (kept <= high)], return_counts=True)
    grid = np.linspace(low, high, 300)
    curve = result.fitted.density(sample.to_data(grid))
    if len(levels) <= 60 and counts.max() > 3:
        axes.vlines(levels, 0, counts, color="0.55")
        curve *= counts.max() * 0.8 / max(curve.max(), 1e-300)
    else:
        bins = int(np.clip(2 * np.sqrt(len(kept)), 12, 80))
        heights, edges = np.histogram(kept, bins, (low, high))
        axes.stairs(heights, edges, fill=True, color="0.8")
        curve *= len(values) * (edges[1] - edges[0])
    axes.plot(grid, curve, color="black", linewidth=1)
    for mode in result.modes:
        if mode.kind != "flat" and (mode.centre > 0 or not result.log10):
            colour = "tab:blue" if mode.clear else "tab:orange"
            axes.axvspan(*sample.to_position(mode.interval), color=colour, alpha=0.2)
            axes.axvline(sample.to_position(mode.centre), color=colour)
    outliers = sample.to_position(result.outlier_values).clip(
        1.2 * low - 0.2 * high, 1.2 * high - 0.2 * low
    )
    axes.plot(outliers, np.zeros(len(outliers)), "x", color="tab:red")
    scale = ", log" if result.log10 else ", stems" if result.discrete else ""
    axes.set_title(
        f"{name[-34:]} ({result.n}{scale})\n{_verdict(result)}", size=8, parse_math=False
    )
    axes.set_yticks([])
    axes.tick_params(labelsize=7)


def draw_sheet(columns: dict[str, np.ndarray], path: Path) -> None:
    figure = Figure((16, 12))
    figure.subplots_adjust(0.01, 0.03, 0.99, 0.96, 0.05, 0.62)
    for axes, column in zip(figure.subplots(_DOWN, _ACROSS).flat, columns.items(), strict=False):
        _draw(axes, *column)
    figure.savefig(path, dpi=90)


def main(folder: Path, seed: int, half: known_shapes.Half = "report") -> None:
    columns = known_shapes.real_columns(half)
    names = np.random.default_rng(seed).choice(list(columns), (_SHEETS, _ACROSS * _DOWN), False)
    folder.mkdir(parents=True, exist_ok=True)
    for number, chosen in enumerate(names, 1):
        draw_sheet({name: columns[name] for name in chosen}, folder / f"sheet-{number}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
