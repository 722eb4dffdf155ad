"""Finds what a piece shares with a corpus, in any key: its melody, that melody's outline, and its chords."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from chimp_studio.chorales.controls import Controls
from chimp_studio.chorales.corpus import bach
from chimp_studio.chorales.findings import Copy
from chimp_studio.chorales.studio.beats import sounding
from chimp_studio.chorales.studio.style import Style, own_style
from chimp_studio.chorales.studio.weights import Array
from chimp_studio.engine.copies import CopyIndex
from chimp_studio.music import QUARTER, REST, KeyChange, Line, Score, bar_index, position, within

KINDS = ("melody", "voices", "outline")
# An outline has fewer kinds of step than a melody, so longer runs of it agree by chance.
_OUTLINE_SLACK = 4


class _Events(NamedTuple):
    """Notes or chords, and a symbol for each move from one to the next."""

    starts: Array
    ends: Array
    symbols: list[int]


def _top_line(score: Score, start: int, end: int) -> Line:
    line = next((line for line in score.voices if any(note.pitch != REST for note in line)), ())
    return tuple(note for note in within(line, start, end) if note.pitch != REST)


def _events(score: Score, kind: str, start: int, end: int) -> _Events:
    if kind == "melody":
        starts, durations, pitches = (
            np.array([note[:3] for note in _top_line(score, start, end)], int).reshape(-1, 3).T
        )
        return _Events(starts, starts + durations, np.diff(pitches).tolist())
    bars = score.bars[bar_index(score.bars, start) : bar_index(score.bars, end - 1) + 1]
    ticks = np.array([tick for bar in bars for tick in bar.grid(bar.meter.beat_ticks)], int)
    start, end = bars[0].start, bars[-1].end
    lines = (
        [_top_line(score, start, end)]
        if kind == "outline"
        else [within(line, start, end) for line in score.voices]
    )
    rows = sounding(lines, ticks)[1]
    heard = (rows > 0).all(axis=0)
    rows, starts, ends = rows[:, heard], ticks[heard], np.append(ticks[1:], end)[: len(ticks)][heard]
    changes = np.ones(len(starts) + 1, bool)
    changes[1:-1] = (rows[:, 1:] != rows[:, :-1]).any(axis=0)
    rows, starts, ends = rows[:, changes[:-1]], starts[changes[:-1]], ends[changes[1:]]
    shapes = np.array([1 << 16, 1 << 8, 1, 0][-len(rows) :]) @ (rows - rows[-1] & 255)
    return _Events(
        starts, ends, ((shapes[:-1] << 32) + (shapes[1:] << 8) + (np.diff(rows[-1]) & 255)).tolist()
    )


class Corpus:
    """Named scores, indexed for each kind of copy when it is first looked for."""

    def __init__(self, scores: Mapping[str, Score]) -> None:
        self.scores = scores
        self.names = list(scores)
        self._symbols: dict[str, list[list[int]]] = {}
        self._indexes: dict[str, CopyIndex] = {}

    def symbols(self, kind: str) -> list[list[int]]:
        if kind not in self._symbols:
            self._symbols[kind] = [
                _events(score, kind, 0, score.length).symbols for score in self.scores.values()
            ]
        return self._symbols[kind]

    def index(self, kind: str) -> CopyIndex:
        if kind not in self._indexes:
            self._indexes[kind] = CopyIndex(self.symbols(kind))
        return self._indexes[kind]


@cache
def _bach() -> Corpus:
    return Corpus(bach())


@lru_cache(maxsize=1)
def _with_bach(style: Style) -> Corpus:
    return Corpus(bach() | style.pieces)


def corpus_of(controls: Controls) -> Corpus:
    """Bach, and the pieces of the musician's own style."""
    own = own_style(controls)
    return _with_bach(own) if own else _bach()


def limit_of(kind: str, controls: Controls) -> int:
    limits = controls.max_copy
    return limits.voices if kind == "voices" else limits.melody + _OUTLINE_SLACK * (kind == "outline")


def excesses(score: Score, controls: Controls, start: int, end: int) -> list[tuple[str, int, int]]:
    """The kind and ticks of each run of one note or chord too many that touches these ticks."""
    corpus, found = corpus_of(controls), []
    for kind in KINDS:
        limit = limit_of(kind, controls)
        reach = (limit + 2) * 2 * max(QUARTER, score.bar_at(start).meter.beat_ticks)
        events = _events(score, kind, start - reach, end + reach)
        first = max(0, int(events.ends.searchsorted(start, "right")) - limit)
        near = events.symbols[first : events.starts.searchsorted(end) + limit - 1]
        for at in (first + corpus.index(kind).starts(near, limit)).tolist():
            found.append((kind, int(events.starts[at]), int(events.ends[at + limit])))
    return found


def find_copies(
    score: Score, controls: Controls, corpus: Corpus | None = None, shortest: int | None = None
) -> list[Copy]:
    """The copies over the limits, in order of time; also those of at least `shortest` notes, if given.

    The shortest run of chords that is then reported is in proportion to the limits.
    """
    corpus = corpus or corpus_of(controls)
    found: list[Copy] = []
    for kind in KINDS:
        limit, events = limit_of(kind, controls), _events(score, kind, 0, score.length)
        least = limit + 1
        if shortest and kind != "outline":
            least = min(least, max(3, -(-shortest * limit // controls.max_copy.melody)))
        for span in corpus.index(kind).spans(events.symbols, least - 2):
            name = corpus.names[span.source]
            source = corpus.scores[name]
            theirs = _events(source, kind, 0, source.length)
            start, end = int(events.starts[span.start]), int(events.ends[span.start + span.length])
            origin = int(theirs.starts[span.offset]), int(theirs.ends[span.offset + span.length])
            lines = score.voices if kind == "voices" else [_top_line(score, start, end)]
            pinned = all(note.pinned for line in lines for note in within(line, start, end))
            bar, length = position(source.bars, origin[0])[0], span.length + 1
            if kind != "outline" or not _plainly_copied(found, start, end):
                found.append(
                    Copy(kind, start, end, length, name, source.title, bar, *origin, length > limit, pinned)
                )
    return sorted(found, key=lambda copy: (copy.start, -copy.end))


def _plainly_copied(found: list[Copy], start: int, end: int) -> bool:
    """An outline is no news where the melody itself is copied."""
    shared = (
        min(end, copy.end) - max(start, copy.start)
        for copy in found
        if copy.kind == "melody" and copy.over_limit
    )
    return max(shared, default=0) >= 0.8 * (end - start)


def source_passage(copy: Copy, controls: Controls, corpus: Corpus | None = None) -> Score:
    """The whole bars of the source that hold the copied run."""
    source = (corpus or corpus_of(controls)).scores[copy.source]
    bars = source.bars[
        bar_index(source.bars, copy.source_start) : bar_index(source.bars, copy.source_end - 1) + 1
    ]
    start, end = bars[0].start, bars[-1].end
    notes = ([note.clipped(start, end) for note in within(line, start, end)] for line in source.voices)
    ends = [phrase for phrase in source.phrases if start <= phrase.tick < end]
    return Score(
        bars=tuple(bar._replace(start=bar.start - start) for bar in bars),
        voices=tuple(tuple(note._replace(start=note.start - start) for note in line) for line in notes),
        keys=(KeyChange(0, source.key_at(start)),),
        phrases=tuple(p._replace(tick=p.tick - start, duration=min(p.end, end) - p.tick) for p in ends),
        title=source.title,
        composer=source.composer,
    )
