"""Edits that touch more than one setting. Each takes a study and returns the new one."""

import numpy as np

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.model import CompareOptions, ShapeOptions, Study
from nbfreq_desktop.study.setup.figure_options import FigureEdits, FigureOptions
from nbfreq_desktop.study.setup.filters import Filter, LeftOut
from nbfreq_desktop.study.setup.weighting import Weighting, WeightKind
from nbfreq_desktop.tables.guess import guess_weight_kind


def _on_a_new_scale(study: Study) -> Study:
    """Drops the link ranges that were given in the old values' unit."""
    return study.changed_part(Settings, zeta=None, zetas=None)


def choose_column(study: Study, name: str) -> Study:
    if name == study.setup.column:
        return study
    if study.setup.comparing.by is not None:
        study = study.changed_part(CompareOptions, zeta=None)
    # The scale belongs to the column, so the next one chooses its own.
    study = study.changed(column=name, drop_zeros=False).changed_part(Settings, log10=None)
    return _on_a_new_scale(study)


def set_log10(study: Study, on: bool | None) -> Study:
    """The ratio scale, the plain one, or for None whichever suits the values."""
    study = study.changed(drop_zeros=False).changed_part(Settings, log10=on)
    study = study.changed_part(ShapeOptions, log_x=False)
    return _on_a_new_scale(study.changed_part(CompareOptions, zeta=None))


def weigh_by(study: Study, column: str | None, kind: WeightKind | None = None) -> Study:
    """Without a `kind`, the column's name and numbers suggest one."""
    if column is None:
        return study.changed(weighting=None)
    kind = kind or guess_weight_kind(study.table, column)
    return study.changed(weighting=Weighting(column, kind))


def set_period(study: Study, column: str, period: float | None) -> Study:
    """Makes a column go round, as 360 does for degrees, or with None makes it a line again."""
    if period is not None and not 0 < period < np.inf:
        raise UserError("A full circle must be a number above 0, such as 360 or 24.")
    periods = {name: each for name, each in study.setup.periods.items() if name != column}
    study = study.changed(periods=periods if period is None else {**periods, column: period})
    return _on_a_new_scale(study.changed_part(Settings, log10=None))


def choose_preset(study: Study, preset: str) -> Study:
    """The preset's own sweep, on the scale and with the outlier rule that were chosen."""
    old = study.setup.settings
    new = Settings(preset, log10=old.log10, outlier_rule=old.outlier_rule)  # type: ignore[arg-type]
    return study.changed(settings=new)


def add_filter(study: Study, new: Filter) -> Study:
    return study.changed(filters=(*study.setup.filters, new))


def remove_filter(study: Study, index: int) -> Study:
    filters = study.setup.filters
    return study.changed(filters=filters[:index] + filters[index + 1 :])


def tick_rows(study: Study, rows: np.ndarray, ticked: bool) -> Study:
    """Unticks table rows, or brings them back, also from among the excluded outliers."""
    filters = list(study.setup.filters)
    if not any(isinstance(each, LeftOut) and each.outliers_of is None for each in filters):
        filters.append(LeftOut(b""))
    kept = []
    for each in filters:
        if isinstance(each, LeftOut):
            out = each.rows(study.table) if each.bits else np.zeros(study.table.rows, bool)
            if ticked or each.outliers_of is None:
                out[rows] = not ticked
            if not out.any():
                continue
            each = LeftOut.of(out, each.outliers_of)
        kept.append(each)
    return study.changed(filters=tuple(kept))


def exclude_outliers(study: Study, rows: np.ndarray) -> Study:
    """`rows` are the table rows of the present outliers."""
    out = np.zeros(study.table.rows, bool)
    out[rows] = True
    return add_filter(study, LeftOut.of(out, study.setup.column))


def compare_by(study: Study, column: str | None) -> Study:
    study = study.changed(group=None)
    return study.changed_part(
        CompareOptions,
        by=column,
        second=None,
        reference=None,
        hidden_groups=(),
        frame=None,
        zeta=None,
    )


def split_again(study: Study, column: str | None) -> Study:
    """Each group by a second column."""
    return study.changed(group=None).changed_part(CompareOptions, second=column, frame=None)


def set_zeta(study: Study, zeta: float | None) -> Study:
    """Where Shape overlays groups, it holds for all of them; None gives each its own again."""
    if study.setup.comparing.by is not None and study.setup.group is None:
        study = share_zeta(study, zeta).changed_part(CompareOptions, shared=zeta is not None)
    return study.changed_part(Settings, zeta=zeta)


def share_zeta(study: Study, zeta: float | None) -> Study:
    return study.changed_part(CompareOptions, shared=True, zeta=Settings(zeta=zeta).zeta)


def open_series(study: Study, name: str, zeta: float | None) -> Study:
    """Shows one of the compared series in full, at the shared ζ where there is one."""
    if study.setup.comparing.by is None:
        opened = study.changed(column=name)
    else:
        opened = study.changed(group=name)
    return opened.changed_part(Settings, zeta=zeta)


def edit_figure(study: Study, slot: str, edits: FigureEdits) -> Study:
    return study.changed_part(FigureOptions, edits={**study.setup.figures.edits, slot: edits})
