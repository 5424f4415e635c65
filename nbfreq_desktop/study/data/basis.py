"""Recording the settings that a finding rests on, and restoring them to work it out again."""

from collections.abc import Sequence
from dataclasses import fields, replace

from nbfreq_desktop.study.data.query import filters_in_force
from nbfreq_desktop.study.data.row_roles import row_roles
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.basis import Basis
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.row_options import RowOptions


def basis_of(study: Study, columns: Sequence[str]) -> Basis:
    """The settings that now decide which numbers these columns give.

    Guesses are recorded as choices, since a finding sees only the columns that it names.
    """
    setup = study.setup
    roles = row_roles(study, columns, () if setup.group is None else setup.comparing.factors)
    return replace(
        Basis(**{each.name: getattr(setup, each.name) for each in fields(Basis)}),
        filters=filters_in_force(study),
        periods={name: period for name, period in setup.periods.items() if name in columns},
        events=tuple(each for each in setup.events if each.times in columns),
        rows=RowOptions(subject=roles.subject, time=roles.time),
    )


def setup_of(basis: Basis) -> Setup:
    """A setup with these settings, and defaults for all others."""
    return Setup(**vars(basis))
