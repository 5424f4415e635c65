"""A study: a table and everything that the user has chosen about it. All of it is immutable."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Concatenate, ParamSpec

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.derivation.deriving import Deriver
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.steps import Retype
from nbfreq_desktop.study.setup.weighting import Weighting
from nbfreq_desktop.tables import Table, guess_label_column, guess_value_column
from nbfreq_desktop.tables.roles.columns import guess_period, guess_weight_kind
from nbfreq_desktop.tables.roles.tallies import guess_tally
from nbfreq_desktop.tables.stacking.stack import data_files, is_data_file

P = ParamSpec("P")
#: A data file, a folder, or several files to stack.
Source = Path | tuple[Path, ...]


def _make_changed_method(
    constructor: Callable[P, Setup],
) -> Callable[Concatenate["Study", P], "Study"]:
    """Makes `Study.changed`. It takes the signature of `Setup`, so mypy checks its keywords."""

    def changed(study: "Study", /, *_: P.args, **changes: P.kwargs) -> "Study":
        return replace(study, setup=replace(study.setup, **changes))  # type: ignore[arg-type]

    return changed


@dataclass(frozen=True)
class Study:
    """A table, and everything that the user has chosen about it.

    A study is immutable: an edit returns a new one, which shares the data with the old.

    Attributes
    ----------
    base
        The table as it was read, before any step. `table` is the one that is analysed.
    setup
        The user's choices.
    source
        The data file, folder or stacked files, or None for pasted data and examples. It is needed
        only to read the data again.
    deriver
        Applies the steps to `base`, and caches the result. It is made automatically, and shared by
        all studies that have the same `base`.
    """

    base: Table
    setup: Setup
    source: Source | None = None
    deriver: Deriver = field(default=None, compare=False, repr=False)  # type: ignore[assignment]

    def __post_init__(self) -> None:
        if self.deriver is None or self.deriver.base is not self.base:
            object.__setattr__(self, "deriver", Deriver(self.base))

    @classmethod
    def begin(cls, table: Table, source: Source | None = None) -> "Study":
        """A new study, with a guess at the values, row labels, weights and circular columns."""
        off = table.requested.rules_off
        may_be_circular = () if "round-data" in off else table.columns
        periods = {c.name: period for c in may_be_circular if (period := guess_period(c))}
        study = cls(table, Setup(periods=periods), source)
        if table.weight is not None and "case-weights" not in off:
            kind = guess_weight_kind(table, table.weight)
            study = study.changed(weighting=Weighting(table.weight, kind))
        elif (
            table.weight is None and "frequency-table" not in off and (tally := guess_tally(table))
        ):
            holds_classes = table.column(tally.values).kind == "text"
            return study.changed(
                column=tally.values,
                weighting=Weighting(tally.by, tally.kind),
                steps=(Retype(tally.values, "classes"),) if holds_classes else (),
            )
        column, label = guess_value_column(table), guess_label_column(table)
        return study.changed(column=column, label=None if label == column else label)

    @property
    def table(self) -> Table:
        """The data after the steps. It stays the same object through other edits."""
        return self.derive()

    def derive(self, progress: Progress = silent) -> Table:
        """Computes `table`, reporting progress. Raises `BrokenStep` if a step fails."""
        return self.deriver.table(self.setup, progress)

    #: A copy with fields of the setup changed, as in `study.changed(label="Site")`.
    changed = _make_changed_method(Setup)

    def changed_part(
        self, part: Callable[P, object], /, *_: P.args, **changes: P.kwargs
    ) -> "Study":
        """A copy with one part of the setup changed: `changed_part(ShapeOptions, rug=False)`."""
        name, old = next(each for each in vars(self.setup).items() if type(each[1]) is part)
        return replace(self, setup=replace(self.setup, **{name: replace(old, **changes)}))

    @property
    def number_columns(self) -> list[str]:
        return [column.name for column in self.table.columns if column.kind == "number"]

    @property
    def paths(self) -> tuple[Path, ...]:
        return (self.source,) if isinstance(self.source, Path) else self.source or ()

    def protect_source(self, path: Path) -> None:
        """Raises `UserError` if writing to `path` would overwrite or spoil the user's data."""
        if any(path.exists() and path.samefile(each) for each in self._data_files()):
            raise UserError(
                f"{path.name} is your data file, which is never changed; choose another name."
            )
        if any(each.is_dir() and self._would_be_read(path, each) for each in self.paths):
            raise UserError(
                f"{path.name} would be read as data when its folder is reloaded; choose another "
                "folder."
            )

    def _would_be_read(self, path: Path, folder: Path) -> bool:
        """Whether a file that we write could spoil the stack of this folder.

        A stack leaves out a copy of itself, which it knows by the names of the files in it.
        """
        if not (
            self.base.files and is_data_file(path) and path.parent.resolve() == folder.resolve()
        ):
            return False
        hides_subfolders = any(each.parent != folder for each in data_files(folder))
        if hides_subfolders or path.suffix.lower() != ".csv":
            return hides_subfolders
        return not {each.name for each in self.base.files} & {*self.table.columns[0].groups()[1]}

    def _data_files(self) -> Iterator[Path]:
        for path in self.paths:
            if path.is_dir():
                stacked = (path / each.name for each in self.base.files)
                yield from filter(Path.exists, stacked)
            elif path.exists():
                yield path
