"""Jobs that write music, other than the mending of edits. Only a worker imports this module."""

import gc
from functools import cache

from chimp_studio.compose import takes as composer
from chimp_studio.document.changes import Change, difference
from chimp_studio.document.project import Project
from chimp_studio.music import Region, Score


def warm(project: Project) -> None:
    composer.warm(project.score, project.controls)
    _spare_the_corpus()


@cache
def _spare_the_corpus() -> None:
    """Each search of the corpus for garbage would stall an edit for longer than a frame."""
    gc.freeze()


def alternatives(project: Project, region: Region) -> list[Change]:
    """Each as its difference from the present score. Pins may leave fewer than four."""
    distinct = {_sound(project.score): project.score}
    for take in composer.alternatives(project.score, project.controls, region):
        distinct.setdefault(_sound(take), take)
    return [difference(project.score, take) for take in list(distinct.values())[1:]]


def _sound(score: Score) -> tuple:
    return tuple(tuple(note[:3] for note in line) for line in score.voices)
