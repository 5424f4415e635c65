"""Which columns are compared side by side."""

from nbfreq_desktop.study.data.group_order import in_chosen_order
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.tables import period_of


def dated_columns(study: Study) -> list[str]:
    """The columns named for years or dates, in the order of time."""
    periods = {name: period_of(name) for name in study.number_columns}
    dated = {name: period for name, period in periods.items() if period is not None}
    return sorted(dated, key=dated.__getitem__) if len(dated) > 1 else []


def compared_columns(study: Study) -> list[str]:
    """The columns that the user chose, or by default those named for years or dates."""
    dated, chosen = dated_columns(study), study.setup.comparing.columns
    if chosen is None:
        return dated
    if set(chosen) <= set(dated):
        return [name for name in dated if name in chosen]
    return in_chosen_order(chosen, study.setup.comparing.order)
