"""Lays the syllables of an ABC w: line under their notes."""

import re
from collections.abc import Sequence

from chimp_studio.formats.reading.abc.source import with_accents
from chimp_studio.formats.reading.abc.voice import AbcEvent
from chimp_studio.music import Syllable

_TOKEN = re.compile(r"(?:\\.|[^\s\-_*|\\])+|[-_*|]|\s+")
_LABEL = re.compile(r"\s*(?:(\d{1,2})|\d{1,2}[.):]|(?:verse \d+|refrain|chorus)[.:]+)\s", re.IGNORECASE)


def sung_to(text: str, notes: Sequence[AbcEvent], before: list[Syllable]) -> tuple[list[Syllable], int]:
    """The syllables, and how many found no note. A leading hyphen joins the last of those `before`.

    A hyphen between spaces, or a verse's label, takes a note of its own unless there are too few for that.
    """
    # A word processor makes a dash of a hyphen between spaces.
    text = re.sub(r"(?<=\w )–(?= )|[‐‑]", "-", with_accents(text))
    if label := _LABEL.match(text):
        spare = _laid(text, notes, before, True)[1] - len(notes)
        if spare > 0 or (spare and not label[1]):
            text = text[label.end() :]
    syllables, needed = _laid(text, notes, before, True)
    if needed > len(notes) and (tighter := _laid(text, notes, before, False))[1] <= len(notes):
        syllables = tighter[0]
    placed = [syllable for syllable in syllables if syllable.tick >= 0]
    return placed, len(syllables) - len(placed)


def _laid(
    text: str, notes: Sequence[AbcEvent], before: list[Syllable], spaced_hyphens: bool
) -> tuple[list[Syllable], int]:
    """The syllables, at the tick -1 once the notes run out, and the number of notes that they take."""
    syllables: list[Syllable] = []
    index, previous = 0, " "
    for token in _TOKEN.findall(text):
        if token == "-":
            if earlier := syllables or before:
                earlier[-1] = earlier[-1]._replace(joined=True)
            index += previous == "-" or (previous.isspace() and spaced_hyphens)
        elif token in ("_", "*"):
            index += 1
        elif token == "|":
            while 0 < index < len(notes) and notes[index].bar == notes[index - 1].bar:
                index += 1
        elif not token.isspace():
            tick = round(notes[index].start) if index < len(notes) else -1
            syllables.append(Syllable(tick, re.sub(r"\\(.)", r"\1", token.replace("~", " "))))
            index += 1
        previous = token
    return syllables, index
