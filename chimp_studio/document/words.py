"""Edits to the words that need no model, and the shape of the answer from those that do."""

from dataclasses import replace
from typing import Any, NamedTuple

from chimp_studio.document.pins import Edit
from chimp_studio.document.project import Project
from chimp_studio.document.revising import with_score
from chimp_studio.errors import InputError
from chimp_studio.music import Choir, Key, Meter
from chimp_studio.text.controls import WordControls
from chimp_studio.text.singing.underlay import Verse
from chimp_studio.text.verse import words_of

MOST_VERSES = 12


class WordsResult(NamedTuple):
    """New words for a project whose music may have moved on meanwhile. `notes` says what had to give."""

    verses: tuple[Verse, ...]
    controls: WordControls
    notes: tuple[str, ...] = ()

    def into(self, project: Project) -> Project:
        return replace(with_score(project, verses=self.verses), words=self.controls)


class TuneShape(NamedTuple):
    """What is asked of a tune that is to be written for words.

    `form` is as `compose.plan` takes it. Without a `choir`, that of the piece before is kept.
    """

    key: Key
    meter: Meter
    form: str | None = None
    seed: int = 1
    choir: Choir | None = None


def with_words(project: Project, **changes: Any) -> Project:
    return replace(project, words=replace(project.words, **changes))


def with_verse(project: Project, number: int, verse: Verse) -> Project:
    """The number after the last verse adds one."""
    if number >= MOST_VERSES and number >= len(project.score.verses):
        raise InputError(f"A piece can have at most {MOST_VERSES} verses.")
    verses = project.score.verses
    return with_score(project, verses=(*verses[:number], verse, *verses[number + 1 :]))


def set_pinned(project: Project, number: int, start: int, end: int, pinned: bool) -> Edit:
    """Pin or release the words of a verse between two ticks. Releasing drops their hints too."""
    verse = list(project.score.verses[number])
    for word in words_of(verse):
        if verse[word.start].tick < end and verse[word.end - 1].tick >= start:
            verse[word.start : word.end] = [
                part._replace(pinned=pinned) for part in verse[word.start : word.end]
            ]
    hints = tuple(h for h in project.words.hints if pinned or h.verse != number or not start <= h.tick < end)
    return Edit(
        "Pin words" if pinned else "Release words",
        with_words(with_verse(project, number, tuple(verse)), hints=hints),
    )


def remove_verse(project: Project, number: int) -> Edit:
    verses = project.score.verses
    hints = tuple(
        h._replace(verse=h.verse - (h.verse > number)) for h in project.words.hints if h.verse != number
    )
    return Edit(
        "Remove verse",
        with_words(with_score(project, verses=verses[:number] + verses[number + 1 :]), hints=hints),
    )
