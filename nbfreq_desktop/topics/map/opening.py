"""Beginning a study on the Map, from a table, labelled blocks or a folder."""

from pathlib import Path

from nbfreq_desktop.study.data.map_guess import guess_choices
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.tables import Table, guess_label_column
from nbfreq_desktop.tables.formats.signal_tables import value_column


def begin(table: Table, source: Path | None = None, choices: MapChoices | None = None) -> Study:
    """Start a study for the Map, with these choices or else a guess.

    Unlike `Study.begin`, it needs no column of numbers.
    """
    choices = choices or guess_choices(table)
    column = None if choices.kind == "images" else value_column(table)
    if choices.kind == "long" and choices.columns and column is not None:
        column = choices.columns[0] if table.column(choices.columns[0]).kind == "number" else column
    if choices.kind == "text" and choices.columns:
        names_column: str | None = choices.columns[0]
    else:
        names_column = choices.series_by or guess_label_column(table)
    return Study(
        table,
        Setup(column, None if names_column == column else names_column, features=choices),
        source,
    )
