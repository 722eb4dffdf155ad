"""What a stanza must keep, whichever model writes it, and which of its lines must change for that."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from chimp_studio.errors import InputError
from chimp_studio.text.controls import WordControls
from chimp_studio.text.singing.sounds import Sound, pronounce, variants
from chimp_studio.text.spelling import plain
from chimp_studio.text.verse import Line, Word, rhyme_groups, scheme_letters


class Request(NamedTuple):
    """Asks for all that is unpinned in the lines numbered `rewrite`, or in all of them.

    Another line changes only if it must, to rhyme with one of those. With `close`, words stay where they can.
    `before` and `after` are the other verses, each as the words of its lines. `recent` is the plain
    words of other stanzas, which this one does not continue.
    """

    lines: Sequence[Line]
    controls: WordControls
    max_copy: int = 5
    rewrite: Collection[int] | None = None
    close: bool = False
    before: Sequence[Sequence[Sequence[Word]]] = ()
    after: Sequence[Sequence[Sequence[Word]]] = ()
    recent: Sequence[str] = ()

    @property
    def used(self) -> list[str]:
        """The plain words that were better not used again."""
        verses = (*self.before, *self.after)
        return [*self.recent, *(word.plain for verse in verses for line in verse for word in line)]

    @property
    def asked(self) -> Collection[int]:
        return range(len(self.lines)) if self.rewrite is None else self.rewrite


class Stanza(NamedTuple):
    """`notes` names each rhyme or theme that had to give."""

    lines: tuple[Line, ...]
    notes: tuple[str, ...] = ()


class Rewriting(NamedTuple):
    """The lines with words to be written, those that must rhyme, and the pins that prevent a rhyme."""

    free: set[int]
    groups: list[list[int]]
    notes: list[str]


def plan_rewriting(
    lines: Sequence[Line],
    controls: WordControls,
    rewrite: Collection[int] | None,
    can_rhyme: Callable[[Line, list[Word]], bool],
) -> Rewriting:
    """The lines numbered `rewrite`, or all; and any other that must change to rhyme with one of those."""
    check(controls)
    asked = set(range(len(lines)) if rewrite is None else rewrite)
    groups = [
        [n for n in group if n in asked or lines[n].complete]
        for group in rhyme_groups(controls.rhyme, len(lines))
    ]
    groups = [group for group in groups if len(group) > 1 and asked.intersection(group)]
    notes = []
    for group in groups:
        kept = [lines[n].words[-1] for n in group if n not in asked]
        if not all(word.pinned for word in kept) and not all(
            all(rhymes(line.pins[-1], word) for word in kept) if line.ends_pinned else can_rhyme(line, kept)
            for line in (lines[n] for n in group if n in asked)
        ):
            asked |= {n for n in group if not lines[n].ends_pinned}
        pinned = [lines[n].pins[-1] for n in group if lines[n].ends_pinned]
        notes += [
            f"The pins “{a.plain}” and “{b.plain}” do not rhyme."
            for a, b in pairwise(pinned)
            if not rhymes(a, b)
        ]
    return Rewriting({n for n in asked if not lines[n].bare.complete}, groups, notes)


def check(controls: WordControls) -> None:
    """Refuse controls that no stanza could obey."""
    scheme_letters(controls.rhyme)
    for theme in controls.themes:
        if not plain(theme):
            raise InputError(f"The theme “{theme}” is not a word.")
        if {*map(plain, theme.split())} & {*map(plain, controls.banned)}:
            raise InputError(f"“{theme}” is both a theme and banned.")


def broken_lines(lines: Sequence[Line], controls: WordControls) -> set[int]:
    """The written lines that must change if a verse is to obey its bans, its rhymes and its themes."""
    banned = {plain(word) + ending for word in controls.banned for ending in ("", "'s")}
    broken = {
        n for n, line in enumerate(lines) if any(w.plain in banned and not w.pinned for w in line.words)
    }
    for group in rhyme_groups(controls.rhyme, len(lines)):
        sung = sorted((n for n in group if lines[n].complete), key=lambda n: not lines[n].ends_pinned)
        broken |= {
            n
            for n in sung[1:]
            if not rhymes(lines[n].words[-1], lines[sung[0]].words[-1]) and not lines[n].ends_pinned
        }
    missing = sum(not any(holds(line.words, theme) for line in lines) for theme in controls.themes)
    loose = (n for n, line in enumerate(lines) if line.words and not line.bare.complete)
    themed = [any(holds(line.words, theme) for theme in controls.themes) for line in lines]
    return broken | {*sorted(loose, key=lambda n: (n not in broken, themed[n], len(lines[n].pins)))[:missing]}


def holds(words: Sequence[Word], theme: str) -> bool:
    return f" {' '.join(map(plain, theme.split()))} " in f" {' '.join(word.plain for word in words)} "


def no_room(theme: str) -> str:
    return f"There is no room for the theme “{theme}” between the pins."


def line_numbers(group: Sequence[int]) -> str:
    return ", ".join(str(n + 1) for n in group[:-1]) + f" and {group[-1] + 1}"


def sung_sounds(word: str) -> Sequence[Sound]:
    """The ways to say a word, less the weak forms of speech: sung, “for” does not rhyme with “her”."""
    sounds = pronounce(word)
    return [sound for sound in sounds if sound.stresses != "0"] or sounds


def sounds_of(word: Word) -> list[Sound]:
    """The ways to say a word with as many syllables as it has been given, the usual one first."""
    listed = [sound for sound in sung_sounds(word.plain) if len(sound.stresses) == len(word.parts)]
    return listed or [min(variants(word.plain), key=lambda sound: abs(len(sound.stresses) - len(word.parts)))]


def sound_of(word: Word) -> Sound:
    return sounds_of(word)[0]


def rhymes(one: Word, other: Word) -> bool:
    return one.plain != other.plain and any(
        first.endings[0] == second.endings[0] and first.echo != second.echo
        for first, second in product(sounds_of(one), sounds_of(other))
    )


def with_pins_of(new: Line, old: Line) -> Line:
    """A theme or a spare rhyme is pinned only while its verse is being written."""
    if new is old:
        return old
    pins = {pin.start for pin in old.pins}
    return new._replace(words=tuple(word._replace(pinned=word.start in pins) for word in new.words))


def capitalised(text: str) -> str:
    return re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1)


def opening(word: Word) -> Word:
    """A word as it begins a line."""
    return word._replace(parts=(capitalised(word.parts[0]), *word.parts[1:]))


def marked(word: Word, mark: str) -> Word:
    """A mark that the musician typed is left as it is."""
    *head, last = word.parts
    return word._replace(parts=(*head, last + mark)) if last[-1:].isalnum() else word


def unmarked(word: Word) -> Word:
    """A word without its comma."""
    return word._replace(parts=(*word.parts[:-1], word.parts[-1].removesuffix(",")))
