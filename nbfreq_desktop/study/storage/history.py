"""Undo and redo. Studies are immutable, so a step is just the study that it led to."""

from dataclasses import dataclass, replace

from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.storage.encoding import as_saved


@dataclass(frozen=True)
class _Step:
    name: str
    study: Study
    gesture: object = None


class History:
    def __init__(self, study: Study) -> None:
        self._steps = [_Step("", study)]
        self._now = 0

    @property
    def study(self) -> Study:
        return self._steps[self._now].study

    @property
    def undo_name(self) -> str | None:
        return self._steps[self._now].name if self._now else None

    @property
    def redo_name(self) -> str | None:
        return self._steps[self._now + 1].name if self._now + 1 < len(self._steps) else None

    def record(self, name: str, study: Study, gesture: object = None) -> bool:
        """False where nothing changed. Edits in a row with one `gesture` make one step.

        Raises UserError, and changes nothing, where the edited study could not be saved,
        or a step could not be worked out.
        """
        study = replace(study, setup=as_saved(study.setup))
        study.derive()
        if study == self.study:
            return False
        if gesture is None or gesture is not self._steps[self._now].gesture:
            self._now += 1
        self._steps[self._now :] = [_Step(name, study, gesture)]
        return True

    def undo(self) -> None:
        self._now = max(self._now - 1, 0)

    def redo(self) -> None:
        self._now = min(self._now + 1, len(self._steps) - 1)
