"""Writes verse with a language model if the controls call for one, and otherwise with the books."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.text.controls import THESIS_MODELS, WordControls
from chimp_studio.text.language import catalogue, loading, prompts
from chimp_studio.text.language.alternatives import alternatives
from chimp_studio.text.language.stanza import StanzaSearch
from chimp_studio.text.lyrics import suggestions
from chimp_studio.text.lyrics.stanza import write_stanza
from chimp_studio.text.lyrics.writer import writer_for
from chimp_studio.text.model.library import open_library
from chimp_studio.text.pinning import with_pins
from chimp_studio.text.singing.scansion import scan
from chimp_studio.text.stanzas import Request, Stanza
from chimp_studio.text.verse import Line, Suggestion, metre_lines

Progress = Callable[[tuple[Line, ...]], object]
_CHOICES = 20  # drafts of a line, of which the most different are offered
_OFFERED = 8
_ALIKE = 0.6  # of their words, above which two lines are the same idea
_UNHEEDED = "Only the language model can keep to a subject, so these words come from the books."


def warm(controls: WordControls, max_copy: int, progress: Callable[[float], object]) -> None:
    """Load all that the first request would wait for. `progress` hears of a language model's preparation."""
    library = open_library(controls)
    lines = with_pins(metre_lines("CM"), ["2:4=zimbalom"])
    request, rng = Request(lines, controls, max_copy), np.random.default_rng(0)
    if download := catalogue.in_use(controls):
        model = loading.load(download, progress)
        model.network.start(prompts.examples(model.network.tokenizer, controls.diction))
        alternatives(model, library, request, 0, 0)
        return
    for chain in writer_for(library, controls, max_copy).chains[:3]:
        library.graph(*chain)
    with suppress(InputError):
        write_stanza(library, lines, controls, max_copy, rng)


def write(request: Request, rng: np.random.Generator, progress: Progress = lambda lines: None) -> Stanza:
    """A language model tells `progress` the stanza so far, after each line."""
    controls, library = request.controls, open_library(request.controls)
    if download := catalogue.in_use(controls):
        search = StanzaSearch(loading.load(download), library, request, rng)
        return Stanza(search.run(progress)[0], tuple(search.notes))
    stanza = write_stanza(
        library, request.lines, controls, request.max_copy, rng, request.rewrite, request.close, request.used
    )
    unheeded = bool(controls.about.strip()) and controls.model not in ("books", *THESIS_MODELS)
    return stanza._replace(notes=stanza.notes + (_UNHEEDED,) * unheeded)


def suggest(request: Request, number: int, at: int) -> list[Suggestion]:
    """The words that could begin on syllable `at` of a line, likeliest first."""
    controls, library = request.controls, open_library(request.controls)
    if download := catalogue.in_use(controls):
        return alternatives(loading.load(download), library, request, number, at)
    return suggestions.suggest(library, request.lines, number, at, controls, request.max_copy)


def other_lines(
    request: Request, number: int, rng: np.random.Generator, beginning: str = "", like: bool = False
) -> list[Stanza]:
    """The stanza with each of several other lines in place of one, best first.

    They keep the line's pins, unless it is all pins, and begin with `beginning`.
    With `like`, they say much the same as it does.
    """
    lines, present = list(request.lines), request.lines[number]
    if present.bare.complete:
        lines[number] = present._replace(words=tuple(word._replace(pinned=False) for word in present.words))
    if beginning.strip():
        lines[number] = _beginning_with(lines[number], beginning)
    request = request._replace(lines=lines, rewrite={number}, close=False)
    if download := catalogue.in_use(request.controls):
        model, library = loading.load(download), open_library(request.controls)
        search = StanzaSearch(model, library, request, rng, _CHOICES, present.text * like)
        found = [Stanza(lines, tuple(search.notes)) for lines in search.run(lambda lines: None)]
    else:
        found = [write(request._replace(close=like and not turn % 2), rng) for turn in range(_OFFERED)]
    given = {pin.plain for pin in lines[number].pins}
    offered, seen = [], [{word.plain for word in present.words} - given]
    for stanza in found:
        words = {word.plain for word in stanza.lines[number].words} - given
        if all(len(words & other) <= _ALIKE * len(words) for other in seen):
            offered.append(stanza)
            seen.append(words)
    return offered[:_OFFERED]


def _beginning_with(line: Line, text: str) -> Line:
    words = [word.parts for word in scan(text)]
    if not 0 < (count := sum(map(len, words))) < len(line.beats):
        raise InputError(f"“{text.strip()}” has {count} syllables; begin with 1 to {len(line.beats) - 1}.")
    return line._replace(hints=tuple(hint for hint in line.hints if hint[0] >= count)).pinning(words, 0)
