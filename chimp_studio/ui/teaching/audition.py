"""Hearing a proposed change in its place, and accepting it."""

from dataclasses import replace

from chimp_studio.document.pins import Edit
from chimp_studio.harmony.findings import Rewriting, rewritten
from chimp_studio.workspace import Workspace

_CONTEXT = 2  # beats on either side


def hear(workspace: Workspace, notes: Rewriting, start: int, end: int) -> None:
    score = rewritten(workspace.score, notes)
    start, end = (
        min([start, *(note.start for _, note in notes)]),
        max([end, *(note.end for _, note in notes)]),
    )
    reach = _CONTEXT * score.bar_at(start).meter.beat_ticks
    workspace.passage_wanted.emit(score, score.region(max(0, start - reach), min(end + reach, score.length)))


def accept(workspace: Workspace, name: str, notes: Rewriting) -> None:
    """The new notes are pinned, and nothing else changes, so the result is what was heard."""
    workspace.apply(Edit(name, replace(workspace.project, score=rewritten(workspace.score, notes))))
