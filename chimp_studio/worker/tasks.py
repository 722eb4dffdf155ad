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


_foreseen: list[tuple[Project, tuple[Task, ...], Project]] = []


def foresee(project: Project, tasks: tuple[Task, ...]) -> None:
    """Have the answer ready, in case this is the next thing to be performed."""
    _foreseen[:] = [(project, tasks, perform(project, tasks))]


def perform(project: Project, tasks: tuple[Task, ...]) -> Project:
    if _foreseen and (last := _foreseen.pop())[:2] == (project, tasks):
        return last[2]
    score, controls = project.score, project.controls
    for function, region, options in tasks:
        if function == HARMONIZE:
            score, controls = resolve_name(function)(score, controls, **dict(options))
        elif region and region.start < score.length:
            region = region._replace(end=min(region.end, score.length))
            score = resolve_name(function)(score, controls, region, **dict(options))
    return replace(project, score=score, controls=controls)
