"""What a report says of the source and the settings, and the table as it was analysed."""

import numpy as np

from nbfreq_desktop.charts.model import ResultTable, Section
from nbfreq_desktop.charts.terms import OUTLIER_RULES
from nbfreq_desktop.charts.wording import amount, cell, count, listing
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.query import kept_rows
from nbfreq_desktop.study.data.series import DETECTED_ONLY, LIMITS_WORDING, row_labels
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import LeftOut
from nbfreq_desktop.study.setup.weighting import WEIGHT_KINDS
from nbfreq_desktop.tables.model.column import text_array


def steps_table(study: Study) -> ResultTable:
    steps = [step.describe(study.table) for step in study.setup.steps]
    columns = {"Step": range(1, len(steps) + 1), "What": steps}
    return ResultTable("steps", "Corrections and new columns", columns)


def source_section(session: Session, progress: Progress) -> Section:
    """The report's section on the data: their source, the settings, steps and rows left out."""
    table, setup = session.study.table, session.setup
    facts: dict[str, object] = {"Source": table.name, "Sheet": table.options.sheet}
    words = list(map(str, table.notices))
    if setup.column is not None:
        series = session.series(progress)
        words.insert(0, f"{series.title}: {series.account}.")
        facts |= {"Values": series.title, "Row names": setup.label}
        if series.weighting is not None:
            facts[WEIGHT_KINDS[series.weighting.kind][0]] = series.weighting.column
        facts["Full circle"] = series.period and amount(series.period, series.column.notation)
        if series.column.limited:
            facts["Entries given as a limit"] = LIMITS_WORDING[series.limits]
        facts["The event happened where"] = series.events and series.events.describe()
    settings = setup.settings
    facts |= {
        "Preset": setup.column and settings.preset,
        "Scale": setup.column
        and {None: "automatic", True: "ratio", False: "plain"}[settings.log10],
        "Outlier rule": setup.column and OUTLIER_RULES[settings.outlier_rule].name,
        "Step (%)": settings.step_percent,
        "Steps": settings.steps,
        "Plateau (steps)": settings.window,
        "Least pg": settings.min_pg,
        "List of ζ": settings.zetas and ", ".join(map(cell, settings.zetas)),
        "Fixed ζ": settings.zeta,
    }
    rows = [{"Setting": name, "Value": fact} for name, fact in facts.items() if fact is not None]
    tables = [ResultTable.of_rows("settings", "Source and settings", rows, {})]
    if setup.steps:
        tables.append(steps_table(session.study))
    if table.files:
        files = [{"File": each.name, "Rows": each.rows} for each in table.files]
        tables.append(ResultTable.of_rows("files", "Stacked files", files, {}))
    left_out = [{"Where": s.where, "What": s.text, "Why": s.why} for s in table.skipped]
    for each in setup.filters:
        what = ""
        if isinstance(each, LeftOut):
            gone = np.flatnonzero(each.rows(table))
            what = listing(row_labels(table, setup.label, gone[:20]), len(gone))
        dropped = table.rows - int(each.keeps(table, setup.limits or "omit").sum())
        left_out.append({"Where": count(dropped, "row"), "What": what, "Why": each.describe(table)})
    if left_out:
        tables.append(ResultTable.of_rows("left-out", "What was left out", left_out, {}))
    return Section("Data", " ".join(words), tables=tables)


def cleaned_table(session: Session) -> ResultTable:
    """The table after its steps, less the rows that the filters drop."""
    table, setup = session.study.table, session.setup
    limits = setup.limits or "omit"
    kept = kept_rows(session.study)
    rows = slice(None) if kept is None else kept
    columns: dict[str, np.ndarray] = {}
    for column in table.columns:
        if column.kind != "number":
            columns[column.name] = column.texts(rows)
            continue
        censored = column.limited_left_out(limits)
        name = f"{column.name} ({DETECTED_ONLY})" if censored else column.name
        columns[name] = column.numbers(limits)[rows]
        if limits == "censor" and column.limited:
            recorded, below, above = column.censoring()
            sides = text_array(("", "below", "above"))[below + 2 * above]
            columns[name], columns[f"{column.name} (censored)"] = recorded[rows], sides[rows]
    return ResultTable("cleaned", "Cleaned table", columns)
