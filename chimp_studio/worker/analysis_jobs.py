"""Jobs that look at a project and change nothing. Only a worker imports this module."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from chimp_studio.compose.fit import fit
from chimp_studio.compose.review import review
from chimp_studio.corpus.catalogue import FOLDER, OPTIONAL
from chimp_studio.corpus.copies import Collections, source_passage
from chimp_studio.corpus.index import Collection
from chimp_studio.corpus.tracking import CopyTracker
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.harmony.findings import Copy, Fit, Review
from chimp_studio.harmony.marks import DEFAULT_RULES
from chimp_studio.models.collection import corpus_of
from chimp_studio.music import Region, Score

_tracker = CopyTracker()


def fits(project: Project, region: Region) -> list[Fit]:
    """The composer has the model already, but an edit there would have to wait for this."""
    return fit(project.score, project.controls, region.voices[0], region)


def harmony(project: Project, rules: str = DEFAULT_RULES) -> Review:
    return review(project.score, project.controls, rules)


def copies(
    project: Project, folder: str | None, short_ones: bool, optional: Sequence[str] = ()
) -> list[Copy]:
    shortest = project.controls.max_copy.melody * 2 // 3 if short_ones else None
    corpus = _corpus(folder) or corpus_of(project.controls, optional)
    return _tracker.find(project.score, corpus, project.controls.max_copy, shortest)


def source(project: Project, folder: str | None, copy: Copy) -> tuple[Score, Region]:
    """The bars that a copy comes from, and its place in them."""
    corpus = _corpus(folder) or corpus_of(project.controls, {copy.collection} & {*OPTIONAL})
    first = corpus.source(copy).bar_at(copy.source_start).start
    passage = source_passage(copy, corpus)
    return passage, Region(copy.source_start - first, copy.source_end - first, copy.source_voices)


@lru_cache(maxsize=1)
def _corpus(folder: str | None) -> Collections | None:
    if folder is None:
        return None
    from chimp_studio.formats.folder import read_folder

    scores, _ = read_folder(Path(folder))
    if not scores:
        raise InputError(f"There is no piece in {Path(folder).name} that can be read.")
    return Collections([Collection.of(FOLDER, scores)])
