"""Groups that were made from the very values in which they would be compared."""

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.derivation.naming import names_in
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.steps import ColumnStep, Formula, FromFeatures


def _inputs(step: ColumnStep) -> set[str]:
    """The columns whose values a step reads. Those that only choose or weigh rows are left out."""
    if isinstance(step, Formula):
        return set(names_in(step)) - set(step.makes)
    return set(step.choices.columns) if isinstance(step, FromFeatures) else {step.column}


def _sources(setup: Setup, name: str) -> set[str]:
    """The columns of the file that a column was made from; itself, if it is one of them."""
    sources = {name}
    for step in reversed(setup.steps):
        if isinstance(step, ColumnStep) and sources & set(step.makes):
            sources = sources - set(step.makes) | (_inputs(step) or set(step.makes))
    return sources


def require_independent_groups(setup: Setup) -> None:
    """Raise a UserError if the groups differ in the compared column by construction."""
    for factor in setup.comparing.factors:
        if setup.column and _sources(setup, setup.column) <= _sources(setup, factor):
            raise UserError(
                f"The groups of “{factor}” were made from these values, so they differ in "
                f"“{setup.column}” by construction, and no p-value is given."
            )
