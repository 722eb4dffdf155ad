"""Undo and redo, as a list of named states."""

from typing import NamedTuple

from chimp_studio.document.project import Project
from chimp_studio.worker.tasks import Task

DEPTH = 500


class UndoStep(NamedTuple):
    """The project after a named edit. `tasks` is the model's unfinished work; a drag is one `gesture`."""

    name: str
    project: Project
    tasks: tuple[Task, ...] = ()
    gesture: object = None


class History:
    def __init__(self, first: UndoStep) -> None:
        self.past: list[UndoStep] = []
        self.present = first
        self.future: list[UndoStep] = []
        self._overwritten: list[UndoStep] = []

    @property
    def undo_name(self) -> str | None:
        return self.present.name if self.past else None

    @property
    def redo_name(self) -> str | None:
        return self.future[-1].name if self.future else None

    def continues(self, gesture: object) -> bool:
        return gesture is not None and self.present.gesture is gesture and bool(self.past)

    def record(self, step: UndoStep) -> None:
        if not self.continues(step.gesture):
            self.past.append(self.present._replace(gesture=None))
            del self.past[:-DEPTH]
            self._overwritten, self.future = self.future, []
        self.present = step

    def retract(self) -> None:
        """Forget the present step, as if it had never been made."""
        self.present = self.past.pop()
        self.future, self._overwritten = self.future + self._overwritten, []

    def undo(self) -> None:
        self.future.append(self.present._replace(gesture=None))
        self.present, self._overwritten = self.past.pop(), []

    def redo(self) -> None:
        self.past.append(self.present)
        self.present, self._overwritten = self.future.pop(), []
