"""Alternatives on offer for a region. Each is tried in place, and all the trying is one undo step."""

from dataclasses import replace

from chimp_studio.document.changes import Change, patched
from chimp_studio.document.revising import with_controls
from chimp_studio.music import Region, Score
from chimp_studio.workspace.composing import SEEDS
from chimp_studio.workspace.events import Event
from chimp_studio.workspace.session import Workspace

CHANNEL = "alternatives"


class Auditions:
    """`scores` is the piece as it was, then the alternatives. Any other edit withdraws them."""

    def __init__(self, workspace: Workspace) -> None:
        self.changed = Event()
        self.region = workspace.score.region()
        self.scores: list[Score] = []
        self._workspace = workspace
        self._round = 0
        workspace.changed.connect(self._withdraw_if_stale)

    @property
    def waiting(self) -> bool:
        return self._workspace.jobs.pending(CHANNEL)

    @property
    def tried(self) -> int | None:
        return next(
            (index for index, score in enumerate(self.scores) if score is self._workspace.score), None
        )

    def ask(self, region: Region | None) -> None:
        """Asking again gives other alternatives."""
        self._workspace.once_settled(lambda: self._ask(region or self._workspace.score.region()), CHANNEL)

    def try_out(self, index: int) -> None:
        workspace = self._workspace
        if index == 0:
            workspace.abandon(self.scores)
        if index != self.tried:
            project = replace(workspace.project, score=self.scores[index])
            workspace.rewrite("Choose take", project, gesture=self.scores)
        workspace.passage_wanted.emit(workspace.score, self.region)

    def _ask(self, region: Region) -> None:
        project = self._workspace.project
        self._round += 1
        self.region, self.scores = region, [project.score]
        self._workspace.jobs.submit(
            CHANNEL,
            "chimp_studio.worker.composing_jobs:alternatives",
            with_controls(project, seed=(project.controls.seed + 7919 * self._round) % SEEDS),
            region,
            done=self._offer,
            failed=self._failed,
        )
        self.changed.emit()

    def _offer(self, changes: list[Change]) -> None:
        self.scores += [patched(self.scores[0], change) for change in changes]
        self.changed.emit()

    def _failed(self, message: str) -> None:
        self.scores = []
        self._workspace.warn(message)
        self.changed.emit()

    def _withdraw_if_stale(self) -> None:
        if self.scores and (self.tried is None or self._workspace.busy):
            self.scores = []
            self._workspace.jobs.cancel(CHANNEL)
            self.changed.emit()
