"""Keeping what the app has guessed, through edits that should change no result.

Guesses read names and the order of rows: columns named for years are compared, and groups come in
the order of the file. Where a rename or a sort would change a guess, the old one becomes a choice.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.data.compared_columns import compared_columns
from nbfreq_desktop.study.data.group_order import group_order
from nbfreq_desktop.study.data.map_guess import guess_choices
from nbfreq_desktop.study.data.row_roles import RowRoles, row_roles
from nbfreq_desktop.study.data.same_unit import in_one_unit
from nbfreq_desktop.study.data.series import series_of
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.pinning import as_pinned, in_every_pin, setups_of
from nbfreq_desktop.study.setup.model import Setup


class Guess(NamedTuple):
    """A setting that the app fills in for as long as it has its default."""

    #: Its place in the setup, as in "rows.subject".
    path: str
    #: Gives the value in force, or None where the setting does not apply.
    in_force: Callable[[Study], Any]

    def is_open(self, setup: Setup) -> bool:
        return self.read(setup) == self.read(Setup())

    def read(self, setup: Setup) -> Any:
        return attrgetter(self.path)(setup)

    def written(self, setup: Setup, value: Any) -> Setup:
        part, _, name = self.path.partition(".")
        return replace(
            setup, **{part: replace(getattr(setup, part), **{name: value}) if name else value}
        )

    def value(self, study: Study, setup: Setup) -> Any:
        """The value in force under `setup`, which is the study's own or that of a pin."""
        with suppress(UserError, AnalysisError):  # there is then no result to keep
            return self.in_force(as_pinned(study, setup))
        return None


def _side_by_side(study: Study) -> tuple[str, ...] | None:
    columns = () if study.setup.comparing.factors else tuple(compared_columns(study))
    return columns if len(columns) > 1 else None


def _roles(study: Study) -> RowRoles:
    if study.setup.column is None:
        raise UserError("No values are chosen.")
    columns = _side_by_side(study) or [study.setup.column]
    return row_roles(study, columns, study.setup.comparing.factors)


def _same_unit(study: Study) -> bool | None:
    if (names := _side_by_side(study)) is None:
        return None
    series = [series_of(study, name)[0] for name in names]
    samples = [each.sample_for_ranks() for each in series]
    return in_one_unit([each.column for each in series], samples)


def _order(study: Study) -> tuple[str, ...] | None:
    factors = study.setup.comparing.factors
    return tuple(dict.fromkeys(n for factor in factors for n in group_order(study, factor))) or None


GROUP_ORDER = Guess("comparing.order", _order)
#: Each comes after those that it rests on.
ALL_GUESSES = (
    Guess("comparing.columns", _side_by_side),
    Guess("comparing.same_unit", _same_unit),
    Guess("rows.subject", lambda study: _roles(study).subject),
    Guess("rows.time", lambda study: _roles(study).time),
    Guess("comparing.paired", lambda study: _roles(study).paired),
    Guess("features", lambda study: guess_choices(study.table)),
    GROUP_ORDER,
)


def keeping_guesses(
    study: Study, edit: Callable[[Study], Study], guesses: Sequence[Guess] = ALL_GUESSES
) -> Study:
    """Applies an edit, after which these guesses are what they were, also in the pins.

    They go through the edit as choices, and so get their new names. Each that the app would make
    again is then left open, as it was.
    """

    def with_choices(setup: Setup) -> Setup:
        values = [(each, each.value(study, setup)) for each in guesses if each.is_open(setup)]
        for guess, value in values:
            setup = setup if value is None else guess.written(setup, value)
        return setup

    edited = edit(in_every_pin(replace(study, setup=with_choices(study.setup)), with_choices))
    originals = iter(setups_of(study))

    def reopened(chosen: Setup) -> Setup:
        original, setup = next(originals), chosen
        opened = [guess for guess in guesses if guess.is_open(original)]
        for guess in opened:
            setup = guess.written(setup, guess.read(original))
        for guess in opened:
            kept, now = guess.read(chosen), guess.value(edited, setup)
            if guess is GROUP_ORDER:  # groups may have come or gone
                both = set(kept) & set(now or ())
                kept, now = (tuple(n for n in each or () if n in both) for each in (kept, now))
            if kept is not None and now != kept:
                setup = guess.written(setup, kept)
        return setup

    return in_every_pin(replace(edited, setup=reopened(edited.setup)), reopened)
