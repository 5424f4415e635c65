"""How many rows and subjects an analysis rests on, as the bar and the texts say it."""

from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.charts.wording import number, significant
from nbfreq_desktop.study.data.row_words import cadence, row_noun, subject_noun
from nbfreq_desktop.study.data.series import Series
from nbfreq_desktop.wording import count

#: Rows that are worth at least this share of their number are not said to be worth less.
_NEARLY_INDEPENDENT = 0.8


def rows_text(series: Sequence[Series], effective_n: float | None = None) -> str:
    """As in "1,800 cells in 12 mice" or "2,880 hourly readings, worth about 45"."""
    text = _rows_text(series, effective_n)
    censored = sum(
        np.count_nonzero(np.isfinite(each.limit_values))
        for each in series
        if each.limit_values is not None
    )
    is_by_row = series[0].weighting is None or series[0].weighting.kind == "weights"
    return f"{text}, {censored:,} censored" if censored and is_by_row else text


def _rows_text(series: Sequence[Series], effective_n: float | None) -> str:
    first, used = series[0], [np.isfinite(each.recorded) for each in series]
    roles, rows = first.roles, sum(map(np.count_nonzero, used))
    noun = row_noun(first.column.name, roles)
    if first.weighting is not None and first.weighting.kind != "weights":
        if first.weighting.kind == "amounts":
            return f"amounts in {count(rows, 'row')}"
        total = sum(
            each.weights[own].sum()
            for each, own in zip(series, used, strict=True)
            if each.weights is not None
        )
        return f"{count(int(total), 'case')} in {count(rows, 'row')}"
    numbers = [
        each.subjects[own]
        for each, own in zip(series, used, strict=True)
        if each.subjects is not None
    ]
    subjects = np.count_nonzero(np.bincount(np.concatenate(numbers))) if numbers else rows
    if subjects < rows:
        paired_columns = not roles.subject
        text = count(rows, "value") if paired_columns else noun.count(rows)
        text += f" in {subject_noun(roles).count(int(subjects))}"
        return text if first.weighting is None else f"{text}, weighted"
    kind = "weighted" if first.weighting is not None else ""
    if first.times is not None and not roles.subject:
        kind = kind or cadence(first.table, roles, first.times)
    elif not kind:
        return f"{rows:,} independent"
    text = " ".join(filter(None, (f"{rows:,}", kind, noun.plural)))
    if effective_n is not None and effective_n < _NEARLY_INDEPENDENT * rows:
        text += f", worth about {number(significant(effective_n, 2), 1)}"
    return text
