"""Edits that touch more than one setting. Each takes a study and returns the new one."""

import numpy as np

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.figure_options import FigureEdits, FigureOptions
from nbfreq_desktop.study.setup.filters import Filter, LeftOut
from nbfreq_desktop.study.setup.model import MOST_PERCENTILES, CompareOptions, ShapeOptions
from nbfreq_desktop.study.setup.weighting import Weighting, WeightKind
from nbfreq_desktop.tables.roles.columns import guess_weight_kind


def _reset_zeta(study: Study) -> Study:
    """Resets ζ and the list of ζ, since they were given in the unit of the old values."""
    return study.changed_part(Settings, zeta=None, zetas=None)


def choose_column(study: Study, name: str) -> Study:
    """Chooses the column to analyse, and resets the scale, ζ and the threshold of a share."""
    if name == study.setup.column:
        return study
    study = study.changed_part(CompareOptions, threshold=None)
    if study.setup.comparing.by is not None:
        study = study.changed_part(CompareOptions, zeta=None)
    # The scale belongs to the column, so the next one chooses its own.
    study = study.changed(column=name).changed_part(Settings, log10=None)
    return _reset_zeta(study)


def set_log10(study: Study, on: bool | None) -> Study:
    """Chooses the log scale (True), the linear one (False), or whichever suits the data (None)."""
    study = study.changed_part(Settings, log10=on)
    study = study.changed_part(ShapeOptions, log_x=False)
    return _reset_zeta(study.changed_part(CompareOptions, zeta=None))


def weigh_by(study: Study, column: str | None, kind: WeightKind | None = None) -> Study:
    """Weights the rows by a column, or by none. Without a `kind`, the kind is guessed."""
    if column is None:
        return study.changed(weighting=None)
    kind = kind or guess_weight_kind(study.table, column)
    return study.changed(weighting=Weighting(column, kind))


def set_period(study: Study, column: str, period: float | None) -> Study:
    """Makes a column circular, with a period such as 360 for degrees, or linear with None."""
    if period is not None and not 0 < period < np.inf:
        raise UserError("A full circle must be a number above 0, such as 360 or 24.")
    periods = {name: each for name, each in study.setup.periods.items() if name != column}
    study = study.changed(periods=periods if period is None else {**periods, column: period})
    return _reset_zeta(study.changed_part(Settings, log10=None))


def set_percentiles(study: Study, percents: tuple[float, ...]) -> Study:
    """Chooses the percentiles that Numbers lists besides the quartiles."""
    if len(percents) > MOST_PERCENTILES or not all(0 <= each <= 100 for each in percents):
        raise UserError(f"Give up to {MOST_PERCENTILES} percentiles, each from 0 to 100.")
    return study.changed_part(ShapeOptions, percentiles=tuple(sorted(set(percents))))


def set_threshold(study: Study, value: float | None, column: str | None = None) -> Study:
    """Chooses the value of a column, by default the one analysed, to give the share above."""
    name = column or study.setup.column
    thresholds = {key: each for key, each in study.setup.view.thresholds.items() if key != name}
    if name is not None and value is not None:
        if not np.isfinite(value):
            raise UserError("A threshold must be a finite number.")
        thresholds[name] = value
    return study.changed_part(ShapeOptions, thresholds=thresholds)


def choose_preset(study: Study, preset: str) -> Study:
    """Resets the settings to a preset's, keeping the scale and the outlier rule."""
    old = study.setup.settings
    new = Settings(preset, log10=old.log10, outlier_rule=old.outlier_rule)  # type: ignore[arg-type]
    return study.changed(settings=new)


def add_filter(study: Study, new: Filter) -> Study:
    return study.changed(filters=(*study.setup.filters, new))


def remove_filter(study: Study, index: int) -> Study:
    filters = study.setup.filters
    return study.changed(filters=filters[:index] + filters[index + 1 :])


def tick_rows(study: Study, rows: np.ndarray, ticked: bool) -> Study:
    """Leaves table rows out, or brings them back, even if they were excluded as outliers."""
    filters = list(study.setup.filters)
    if not any(isinstance(each, LeftOut) and each.outliers_of is None for each in filters):
        filters.append(LeftOut(b""))
    updated = []
    for each in filters:
        if isinstance(each, LeftOut):
            left_out = each.rows(study.table) if each.bits else np.zeros(study.table.rows, bool)
            if ticked or each.outliers_of is None:
                left_out[rows] = not ticked
            if not left_out.any():
                continue
            each = LeftOut.of(left_out, each.outliers_of)
        updated.append(each)
    return study.changed(filters=tuple(updated))


def exclude_outliers(study: Study, rows: np.ndarray) -> Study:
    """Adds a filter that leaves out these table rows as outliers of the chosen column."""
    left_out = np.zeros(study.table.rows, bool)
    left_out[rows] = True
    return add_filter(study, LeftOut.of(left_out, study.setup.column))


def compare_by(study: Study, column: str | None) -> Study:
    """Groups the rows by a column, or by none, and resets what was chosen for the old groups."""
    study = study.changed(group=None)
    return study.changed_part(
        CompareOptions,
        by=column,
        second=None,
        paired=None,
        reference=None,
        hidden_groups=(),
        frame=None,
        zeta=None,
    )


def split_again(study: Study, column: str | None) -> Study:
    """Splits each group by a second column, or with None stops doing so."""
    return study.changed(group=None).changed_part(CompareOptions, second=column, frame=None)


def set_zeta(study: Study, zeta: float | None) -> Study:
    """Sets the link range ζ, for all groups if they are overlaid. None makes it automatic."""
    if study.setup.comparing.by is not None and study.setup.group is None:
        study = share_zeta(study, zeta).changed_part(CompareOptions, shared=zeta is not None)
    return study.changed_part(Settings, zeta=zeta)


def share_zeta(study: Study, zeta: float | None) -> Study:
    """Gives all compared series one ζ. None is the median of their own."""
    return study.changed_part(CompareOptions, shared=True, zeta=Settings(zeta=zeta).zeta)


def open_series(study: Study, name: str, zeta: float | None) -> Study:
    """Shows one of the compared series in full, at the shared ζ where there is one."""
    if study.setup.comparing.by is None:
        opened = study.changed(column=name)
    else:
        opened = study.changed(group=name)
    return opened.changed_part(Settings, zeta=zeta)


def edit_figure(study: Study, slot: str, edits: FigureEdits) -> Study:
    """Stores the user's edits to the figure whose key in `FigureOptions.edits` is `slot`."""
    return study.changed_part(FigureOptions, edits={**study.setup.figures.edits, slot: edits})
