"""Whether columns measure one thing in one unit, so that they may share an axis and be tested."""

from collections.abc import Sequence

from nbfreq_desktop.engine import Sample
from nbfreq_desktop.tables import Column


def in_one_unit(columns: Sequence[Column], samples: Sequence[Sample]) -> bool:
    """Only what the columns state can tell them apart. A difference in size may be the finding."""
    units = {column.unit.casefold() for column in columns} - {""}
    kinds = {(column.clock, sample.period) for column, sample in zip(columns, samples, strict=True)}
    return len(units) < 2 and len(kinds) < 2
