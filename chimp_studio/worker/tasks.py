"""The work that an edit leaves for the chorale model."""

from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from chimp_studio.document.choirs import rearranged, same_voices
from chimp_studio.document.project import Project
from chimp_studio.music import Region

MEND = "chimp_studio.compose.takes:mend"
COMPOSE = "chimp_studio.compose.takes:compose"
HARMONIZE = "chimp_studio.compose.harmonize:harmonize"
REARRANGE = "chimp_studio.compose.rearrange:rearrange"


class Task(NamedTuple):
    """A call of `function(score, controls, region, **options)`.

    Harmonising and rearranging take no region, and return the controls too.
    """

    function: str
    region: Region | None = None
    options: tuple[tuple[str, Any], ...] = ()


_precomputed: list[tuple[object, Project]] = []  # at most one question, with its answer


def _question(project: Project, task: Task) -> object:
    """All that an answer depends on. A style may have been trained again under the same name."""
    style = Path(project.controls.style) if project.controls.style else None
    return project, task, style and style.is_file() and style.stat().st_mtime_ns


def precompute(project: Project, task: Task) -> None:
    """Have the answer ready, in case this task is asked for."""
    _precomputed[:] = [(_question(project, task), perform(project, (task,)))]


def perform(project: Project, tasks: tuple[Task, ...]) -> Project:
    ready = _precomputed.pop() if _precomputed else None
    if ready and len(tasks) == 1 and ready[0] == _question(project, tasks[0]):
        return ready[1]
    asked_of = project.score
    for function, region, options in tasks:
        score, controls, run = project.score, project.controls, resolve_name(function)
        if region is None:
            project = rearranged(project, *run(score, controls, **dict(options)))
        elif region.start < score.length:
            # An edit made while the choir was being changed names the old choir's voices.
            voices = region.voices if same_voices(asked_of, score) else score.choir.indices
            region = Region(region.start, min(region.end, score.length), voices)
            project = replace(project, score=run(score, controls, region, **dict(options)))
    return project
