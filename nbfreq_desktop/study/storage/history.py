"""Undo and redo. Studies are immutable, so the history is just a list of them."""

from dataclasses import dataclass, replace

from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.storage.encoding import as_saved


@dataclass(frozen=True)
class _Entry:
    name: str
    study: Study
    gesture: object = None


class History:
    """The studies that the edits have led to, and which of them is the present one."""

    def __init__(self, study: Study) -> None:
        self._entries = [_Entry("", study)]
        self._position = 0

    @property
    def study(self) -> Study:
        return self._entries[self._position].study

    @property
    def undo_name(self) -> str | None:
        return self._entries[self._position].name if self._position else None

    @property
    def redo_name(self) -> str | None:
        return (
            self._entries[self._position + 1].name
            if self._position + 1 < len(self._entries)
            else None
        )

    def record(self, name: str, study: Study, gesture: object = None) -> bool:
        """Adds an edited study, and drops what could be redone. Returns False if nothing changed.

        Consecutive edits with the same `gesture`, such as one drag of a slider, are undone as one.
        Raises `UserError`, and changes nothing, if the study could not be saved or its table could
        not be computed.
        """
        study = replace(study, setup=as_saved(study.setup))
        study.derive()
        if study == self.study:
            return False
        if gesture is None or gesture is not self._entries[self._position].gesture:
            self._position += 1
        self._entries[self._position :] = [_Entry(name, study, gesture)]
        return True

    def undo(self) -> None:
        self._position = max(self._position - 1, 0)

    def redo(self) -> None:
        self._position = min(self._position + 1, len(self._entries) - 1)
