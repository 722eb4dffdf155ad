"""Jobs that need the model, other than the tasks that edits leave."""

import gc
from functools import cache

from chimp_studio.compose import takes as composer
from chimp_studio.compose.fit import fit
from chimp_studio.document.changes import Change, difference
from chimp_studio.document.project import Project
from chimp_studio.harmony.findings import Fit
from chimp_studio.music import Region, Score


def warm(project: Project) -> None:
    composer.warm(project.score, project.controls)
    _spare_the_corpus()


@cache
def _spare_the_corpus() -> None:
    """Each search of the corpus for garbage would stall an edit for longer than a frame."""
    gc.freeze()


def fits(project: Project, region: Region) -> list[Fit]:
    return fit(project.score, project.controls, region.voices[0], region)


def alternatives(project: Project, region: Region) -> list[Change]:
    """Each as its difference from the present score. Pins may leave fewer than four."""
    distinct = {_sound(project.score): project.score}
    for take in composer.alternatives(project.score, project.controls, region):
        distinct.setdefault(_sound(take), take)
    return [difference(project.score, take) for take in list(distinct.values())[1:]]


def _sound(score: Score) -> tuple:
    return tuple(tuple(note[:3] for note in line) for line in score.voices)
