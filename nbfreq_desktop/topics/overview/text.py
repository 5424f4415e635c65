"""What the Data place says of a table, its columns and its cells."""

from collections.abc import Mapping, Sequence

import numpy as np

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.charts.wording import count, listing, sentence_case, significant
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.editing import with_exact_names
from nbfreq_desktop.study.derivation.formulas.evaluating import evaluate
from nbfreq_desktop.study.derivation.formulas.parsing import columns_in
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.filters import unticked_rows
from nbfreq_desktop.study.setup.steps import TYPE_NAMES
from nbfreq_desktop.tables import Column, State, Table
from nbfreq_desktop.tables.model.column import number_text
from nbfreq_desktop.topics.overview.columns import ColumnSummary

PREVIEW_ROWS = 5
#: The significant digits shown of a computed number. The cell's tooltip has them all.
_DIGITS = 6


def about_column(column: Column) -> str:
    return "; ".join(filter(None, (sentence_case(TYPE_NAMES[column.type]), column.description)))


def about_table(table: Table) -> str:
    files = f", from {count(len(table.files), 'file')}" if table.files else ""
    return f"{count(table.rows, 'row')} and {count(len(table.columns), 'column')}{files}."


def about_summaries(summaries: Mapping[str, ColumnSummary] | None) -> str:
    """Names the columns with several peaks, far groups or suspect cells. None is not ready."""
    if summaries is None:
        return "Looking at every column…"
    sentences = []
    for what, names in (
        (
            "Several peaks",
            [name for name, summary in summaries.items() if (summary.peaks or 0) > 1],
        ),
        ("Rows far apart", [name for name, summary in summaries.items() if summary.far_groups]),
        ("Suspect cells", [name for name, summary in summaries.items() if summary.suspect]),
    ):
        if names:
            sentences.append(f"{what} in {listing([name[:30] for name in names[:3]], len(names))}.")
    return " ".join([*sentences, "Click a column to open it."])


def shown_cells(column: Column, rows: np.ndarray) -> list[str]:
    """The texts of these cells, shortened and rounded for display."""
    texts = [text[:300] for text in column.texts(rows).tolist()]
    if column.kind != "number" or column.values is None or column.clock:
        return texts
    # Arithmetic, here or in a spreadsheet, leaves 0.30000000000000004.
    digits, numbers = _DIGITS if column.made else 12, column.values[rows].tolist()
    return [
        number_text(significant(value, max(digits, len(f"{value:.0f}"))))
        if len(text) > digits and text == number_text(value)
        else text
        for text, value in zip(texts, numbers, strict=True)
    ]


def cells_table(columns: Sequence[Column], rows: np.ndarray) -> ResultTable:
    """The cells to copy. Numbers stay numbers, and any other cell is as it was written."""
    cells = {}
    for column in columns:
        if column.kind != "number" or column.values is None or column.clock or column.classes:
            cells[column.name] = column.texts(rows)
        elif column.words is None:
            cells[column.name] = column.values[rows]
        else:
            plain = column.cell_states[rows] <= State.EMPTY
            cells[column.name] = np.where(plain, column.values[rows], column.texts(rows))
    return ResultTable("cells", "Cells", cells)


def formula_preview(study: Study, formula: str, progress: Progress) -> tuple[ResultTable, str]:
    """A few rows of a formula's result beside its inputs, and a sentence that counts all rows.

    The rows are spread over the table, and include the first that has no result.
    """
    table = study.table
    formula = with_exact_names(formula, table)
    skip = unticked_rows(study.setup.filters, table)
    computed = evaluate("Result", formula, table, study.setup.limits or "omit", progress, skip)
    undefined, known = computed.cell_states == State.UNDEFINED, np.flatnonzero(computed.used())
    rows = np.flatnonzero(undefined)[:1] if len(known) else np.arange(min(table.rows, PREVIEW_ROWS))
    spread = np.linspace(0, len(known) - 1, min(len(known), PREVIEW_ROWS - len(rows)))
    rows = np.sort(np.concatenate([rows, known[spread.round().astype(int)]]))
    results = np.where(undefined[rows], "no result", shown_cells(computed, rows)).tolist()
    cells = {"Row": list(map(str, table.source_rows[rows]))}
    cells |= {f"{n} ": shown_cells(table.column(n), rows) for n in columns_in(formula)[:4]}
    return ResultTable("preview", "Preview", cells | {"Result": results}), computed.account()
