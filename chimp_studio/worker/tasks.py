"""The work that an edit leaves for the chorale model."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from chimp_studio.compose.stanzas import stanzas_from
from chimp_studio.document.choirs import rearranged, same_voices
from chimp_studio.document.project import Project
from chimp_studio.music import QUARTER, Region, Score

MEND = "chimp_studio.compose.takes:mend"
COMPOSE = "chimp_studio.compose.takes:compose"
HARMONIZE = "chimp_studio.compose.harmonize:harmonize"
REARRANGE = "chimp_studio.compose.rearrange:rearrange"

_LONGEST_AT_ONCE = 128 * QUARTER  # a longer take would hold up the next edit
_STANZAS_AT_ONCE = 2  # a wide view straddles two


class Task(NamedTuple):
    """A call of `function(score, controls, region, **options)`.

    Harmonising and rearranging take no region, and return the controls too.
    A long take that has been begun lists the stanzas that are still `unwritten`.
    """

    function: str
    region: Region | None = None
    options: tuple[tuple[str, Any], ...] = ()
    unwritten: tuple[Region, ...] = ()

    @property
    def is_long_take(self) -> bool:
        region = self.region
        return (
            self.function == COMPOSE and region is not None and region.end - region.start > _LONGEST_AT_ONCE
        )


def needed(tasks: Iterable[Task]) -> tuple[Task, ...]:
    """The tasks in order, less repetitions and any long take that a later one would wipe out."""
    kept: dict[object, Task] = {}
    for task in tasks:
        if task.is_long_take and not task.unwritten and all(each.region for each in kept.values()):
            kept = {key: each for key, each in kept.items() if not _wipes_out(task, each)}
        # Of two states of one long take, the earlier has more to write.
        kept.setdefault(task._replace(unwritten=()), task)
    return tuple(kept.values())


def _wipes_out(take: Task, earlier: Task) -> bool:
    new, old = take.region, earlier.region
    assert new and old
    covers = new.start <= old.start and old.end <= new.end and set(old.voices) <= set(new.voices)
    draws_on_it = dict(take.options).get("closeness", 0) > 0 and take.options != earlier.options
    return earlier.is_long_take and covers and not draws_on_it


_precomputed: list[tuple[object, Project]] = []  # at most one question, with its answer


def _question(project: Project, task: Task) -> object:
    """All that an answer depends on. A style may have been trained again under the same name."""
    style = Path(project.controls.style) if project.controls.style else None
    return project, task, style and style.is_file() and style.stat().st_mtime_ns


def precompute(project: Project, task: Task) -> None:
    """Have the answer ready, in case this task is asked for."""
    _precomputed[:] = [(_question(project, task), perform(project, (task,))[0])]


def perform(
    project: Project, tasks: tuple[Task, ...], in_sight: tuple[int, int] | None = None
) -> tuple[Project, tuple[Task, ...]]:
    """Returns the new project, and what is left of a long take, which begins with the ticks `in_sight`."""
    ready = _precomputed.pop() if _precomputed else None
    if ready and len(tasks) == 1 and ready[0] == _question(project, tasks[0]):
        return ready[1], ()
    asked_of, left = project.score, []
    for index, task in enumerate(tasks):
        if task.region is None:
            written = resolve_name(task.function)(project.score, project.controls, **dict(task.options))
            project = rearranged(project, *written)
        elif not task.is_long_take or not (in_sight or task.unwritten):
            project = _written(project, task, task.region, asked_of)
        else:
            unwritten = list(
                task.unwritten or stanzas_from(project.score, task.region, (in_sight or (0,))[0])
            )
            # A mending can go before the rest of a take. Any other task needs the finished notes.
            may_wait = all(later.function == MEND for later in tasks[index + 1 :])
            now = (
                _first(unwritten, in_sight, alone=len(tasks) == 1) if in_sight and may_wait else [*unwritten]
            )
            for stanza in now:
                unwritten.remove(stanza)
                project = _written(project, task, stanza, asked_of, whole=task.region, unwritten=unwritten)
            left += [task._replace(unwritten=tuple(unwritten))] if unwritten else []
    return project, tuple(left)


def _first(unwritten: list[Region], in_sight: tuple[int, int], alone: bool) -> list[Region]:
    """The stanzas in sight; or with none there and nothing else to do, the next one."""
    start, end = in_sight
    onward = [stanza for stanza in unwritten if stanza.end > start]
    seen = [stanza for stanza in onward if stanza.start < end][:_STANZAS_AT_ONCE]
    if seen or not alone:
        return seen
    return (onward or unwritten)[:1]


def _written(project: Project, task: Task, region: Region, asked_of: Score, **options: Any) -> Project:
    score = project.score
    if region.start >= score.length:
        return project
    # An edit made while the choir was being changed names the old choir's voices.
    voices = region.voices if same_voices(asked_of, score) else score.choir.indices
    region = Region(region.start, min(region.end, score.length), voices)
    write = resolve_name(task.function)
    return replace(project, score=write(score, project.controls, region, **dict(task.options), **options))
