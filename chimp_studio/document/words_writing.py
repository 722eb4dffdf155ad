"""Edits to the words that the model answers. They are slow to import, and belong in a worker."""

from collections.abc import Callable, Collection

import numpy as np

from chimp_studio.document.project import Project
from chimp_studio.document.words import WordsResult, with_verse, with_words
from chimp_studio.document.words_setting import lay_words
from chimp_studio.errors import InputError
from chimp_studio.text import writing
from chimp_studio.text.controls import Hint, WordControls
from chimp_studio.text.model.library import Progress, open_library
from chimp_studio.text.quotes import find_quotes
from chimp_studio.text.singing.lineation import sung_lines
from chimp_studio.text.singing.scansion import scan_within
from chimp_studio.text.singing.underlay import Verse, VerseFrame, frame
from chimp_studio.text.stanzas import Request, Stanza, broken_lines, check
from chimp_studio.text.verse import Suggestion, words_of

Preview = Callable[[tuple[Verse, ...]], object] | None  # hears the verses after each line that is written


def prepare(controls: WordControls, progress: Progress) -> int:
    """Build or load the corpus, and count its words."""
    return len(open_library(controls, progress).corpus.text)


def warm(project: Project, progress: Progress = lambda share: None) -> None:
    writing.warm(project.words, project.controls.max_copy.words, progress)


def write_verse(
    project: Project, verse: int | None = None, tick: int | None = None, progress: Preview = None
) -> WordsResult:
    """New words for all that is unpinned in a verse, or in its line at `tick`, from the next seed.

    Without a `verse`, one is added.
    """
    verse = len(project.score.verses) if verse is None else verse
    project = with_words(project, seed=(project.words.seed + 1) % 2**31)
    lines = _frame(project, verse)
    return _written(project, verse, lines, None if tick is None else {lines.find(tick)[0]}, False, progress)


def pin_words(project: Project, verse: int, tick: int, text: str, progress: Preview = None) -> WordsResult:
    """Pin a word or a phrase from the syllable at `tick`, and write its line around it.

    More than a whole line is laid under the tune instead.
    """
    lines = _frame(project, verse)
    number, at = lines.find(tick)
    line = lines.lines[number]
    room = len(line.beats) - at
    words = scan_within(text, room)
    count = sum(map(len, words))
    if count > room and not at:
        return lay_words(project, text, verse, tick)
    if count > room:  # it is moved back to end with its line, if no pin is in the way
        if count > len(line.beats) or any(at + room - count < pin.end <= at for pin in line.pins):
            raise InputError(f"“{text}” has {count} syllables, and there is room for {room} in this line.")
        at += room - count
    lines.lines[number] = line.pinning(words, at)
    covered = lines.ticks[number][at], lines.ticks[number][at + count - 1]
    hints = tuple(
        h for h in project.words.hints if h.verse != verse or not covered[0] <= h.tick <= covered[1]
    )
    return _mended(with_words(project, hints=hints), verse, lines, number, progress)


def add_hint(project: Project, hint: Hint, progress: Preview = None) -> WordsResult:
    """Ask something of one word, which is released if it was pinned."""
    others = (old for old in project.words.hints if old[:3] != hint[:3])
    project = with_words(project, hints=(*others, hint))
    lines = _frame(project, hint.verse)
    number, at = lines.find(hint.tick)
    line = lines.lines[number]
    lines.lines[number] = line._replace(
        words=tuple(word for word in line.words if not word.start <= at < word.end)
    )
    return _mended(project, hint.verse, lines, number, progress)


def steer(project: Project, changes: dict[str, object], progress: Preview = None) -> WordsResult:
    """Change some of the controls, and rewrite only the lines that then break them."""
    project = with_words(project, **changes)
    controls, limit, notes = project.words, project.controls.max_copy.words, list[str]()
    check(controls)
    for verse, syllables in enumerate(project.score.verses):
        if all(syllable.pinned for syllable in syllables):
            continue
        lines = _frame(project, verse)
        # The model is held to the limit even in a stock phrase.
        quotes = (quote for quote in find_quotes([syllables], controls, limit, limit + 1) if not quote.pinned)
        broken = {lines.find(tick)[0] for quote in quotes for tick in (quote.start, quote.end)}
        if broken := broken | broken_lines(lines.lines, controls):
            worded = _written(project, verse, lines, broken, True, progress)
            project = worded.into(project)
            notes += worded.notes
    return WordsResult(project.score.verses, controls, tuple(notes))


def suggest(project: Project, verse: int, tick: int) -> list[Suggestion]:
    """The words that could begin on the syllable at `tick`, likeliest first."""
    lines = _frame(project, verse)
    return writing.suggest(_request(project, verse, lines), *lines.find(tick))


def other_lines(
    project: Project, verse: int, tick: int, beginning: str, like: bool, turn: int
) -> list[tuple[str, WordsResult]]:
    """Lines that could replace the one at `tick`, each with the edit that it makes. Each `turn` differs."""
    lines = _frame(project, verse)
    number, rng = lines.find(tick)[0], np.random.default_rng([project.words.seed, verse, turn])
    found = writing.other_lines(_request(project, verse, lines), number, rng, beginning, like)
    return [(stanza.lines[number].text, _worded(project, verse, lines, stanza)) for stanza in found]


def _frame(project: Project, verse: int) -> VerseFrame:
    lines = frame(project.score, verse, project.words.hints)
    if not lines.lines:
        raise InputError("There is no tune to put words to yet.")
    return lines


def _mended(project: Project, verse: int, lines: VerseFrame, number: int, progress: Preview) -> WordsResult:
    """The first pin in an empty verse brings the whole verse; a later one changes its own line."""
    fresh = not any(project.score.verses[verse : verse + 1])
    return _written(project, verse, lines, None if fresh else {number}, not fresh, progress)


def _written(
    project: Project,
    verse: int,
    lines: VerseFrame,
    rewrite: Collection[int] | None,
    close: bool,
    progress: Preview,
) -> WordsResult:
    stanza = writing.write(
        _request(project, verse, lines)._replace(rewrite=rewrite, close=close),
        np.random.default_rng([project.words.seed, verse]),
        lambda so_far: progress and progress(_worded(project, verse, lines, Stanza(so_far)).verses),
    )
    return _worded(project, verse, lines, stanza)


def _request(project: Project, verse: int, lines: VerseFrame) -> Request:
    with_verse(project, verse, ())  # refuses one verse too many before any work is done
    score = project.score
    before, after = (
        [[words_of(line) for line in sung_lines(score, each)] for each in verses if each]
        for verses in (score.verses[:verse], score.verses[verse + 1 :])
    )
    return Request(lines.lines, project.words, project.controls.max_copy.words, before=before, after=after)


def _worded(project: Project, verse: int, lines: VerseFrame, stanza: Stanza) -> WordsResult:
    written = with_verse(project, verse, lines._replace(lines=list(stanza.lines)).verse())
    return WordsResult(written.score.verses, project.words, stanza.notes)
