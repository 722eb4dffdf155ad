"""The work that an edit leaves for the chorale model."""

from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, NamedTuple

from chimp_studio.document.project import Project
from chimp_studio.music import Region

MEND = "chimp_studio.chorales.compose:mend"
COMPOSE = "chimp_studio.chorales.compose:compose"
HARMONIZE = "chimp_studio.chorales.harmonize:harmonize"


class Task(NamedTuple):
    """A call of `function(score, controls, region, **options)`. Harmonising takes no region."""

    function: str
    region: Region | None = None
    options: tuple[tuple[str, Any], ...] = ()


# By function, so that a passing pointer's mendings do not push out the next take.
_foreseen: dict[str, tuple[Project, Task, Project]] = {}


def foresee(project: Project, task: Task) -> None:
    """Have the answer ready, in case this task is asked for."""
    _foreseen[task.function] = project, task, perform(project, (task,))


def perform(project: Project, tasks: tuple[Task, ...]) -> Project:
    ready = _foreseen.pop(tasks[0].function, None) if len(tasks) == 1 else None
    if ready and ready[:2] == (project, tasks[0]):
        return ready[2]
    score, controls = project.score, project.controls
    for function, region, options in tasks:
        if function == HARMONIZE:
            score, controls = resolve_name(function)(score, controls, **dict(options))
        elif region and region.start < score.length:
            region = region._replace(end=min(region.end, score.length))
            score = resolve_name(function)(score, controls, region, **dict(options))
    return replace(project, score=score, controls=controls)
