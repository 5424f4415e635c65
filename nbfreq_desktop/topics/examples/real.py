"""Built-in examples of real data, from resources/examples. Each carries its credit as a note."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.assets import RESOURCES
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.tables import Notice, Table, read_table
from nbfreq_desktop.tables.formats.picture_folders import pixel_columns
from nbfreq_desktop.topics.map import opening

_UCI = "UCI Machine Learning Repository (CC BY 4.0)"
# The digits are 8 pixels square, in grey levels from 0 to 16.
_SIDE, _DARKEST = 8, 16


def _table(file: str, name: str, credit: str) -> Table:
    table = read_table(RESOURCES / "examples" / file)
    return replace(table, name=name, remarks=(Notice("credit", f"Real data: {credit}."),))


def penguins() -> Study:
    credit = "Gorman, Williams and Fraser (2014) and Palmer Station LTER (CC0)"
    study = Study.begin(_table("penguins.csv", "Palmer penguins", credit))
    return edits.choose_column(study, "Flipper length (mm)")


def species() -> Study:
    """The penguins, with their body mass compared between species."""
    return edits.compare_by(edits.choose_column(penguins(), "Body mass (g)"), "Species")


def biopsies() -> Study:
    table = _table("biopsies.csv", "Breast biopsies", f"Wolberg, Street and Mangasarian, {_UCI}")
    return edits.choose_column(Study.begin(table), "Nucleus area")


def wines() -> Study:
    return opening.begin(_table("wines.csv", "Italian wines", f"Forina and others, {_UCI}"))


def digits() -> Study:
    table = _table("digits.csv.gz", "Handwritten digits", f"Alpaydin and Kaynak, {_UCI}")
    digit, *pixels = table.columns
    levels = np.column_stack([each.numbers() for each in pixels]).reshape(-1, _SIDE, _SIDE)
    columns = (digit, *pixel_columns(np.round(levels * 255 / _DARKEST)))
    return opening.begin(replace(table, columns=columns))
