"""A score as it is performed: its repeats and jumps taken, and its tempo words obeyed."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, islice, pairwise
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from chimp_studio.music.direction import DYNAMIC, LEVELS, TEMPO, Direction
from chimp_studio.music.expression import bent_tempos
from chimp_studio.music.meter import MAX_BARS, Bar, bar_index
from chimp_studio.music.note import Line, Note, within
from chimp_studio.music.repeats import DOUBLE_BAR, Sign, measures_of, signs_of
from chimp_studio.music.route import Route
from chimp_studio.music.score import KeyChange, OwnSyllable, Score, Tempo, marks_between
from chimp_studio.music.unfolding import PerformedSpan, Unfolding

MOST_PERFORMED = 4 * MAX_BARS  # bars; a performance stops there


class Performance(NamedTuple):
    """`score` has no repeat signs or tempo words left, so it is played straight through."""

    score: Score
    passages: tuple[PerformedSpan, ...]

    def written(self, tick: float) -> float:
        """The place on the page of a tick of the performance."""
        return (
            tick
            - next((each for each in self.passages if tick < each.end + each.shift), self.passages[-1]).shift
        )

    def performed(self, tick: int) -> int:
        """When a written tick is first reached. Of a bar that never is, the next that is."""
        later = [
            (max(tick, start), at, shift)
            for at, (start, end, shift) in enumerate(self.passages)
            if tick < end
        ]
        return min(later)[0] + min(later)[2] if later else self.score.length

    def span(self, start: int, end: int) -> tuple[int, int]:
        """From the first time at a written tick until another is next reached, as for a loop."""
        first = self.performed(start)
        ends = (end + p.shift for p in self.passages if p.start < end <= p.end and end + p.shift > first)
        return first, next(ends, self.score.length)


def performance(score: Score) -> Performance:
    """A score with neither repeats nor tempo words is its own performance, at no cost."""
    if any(each.kind == TEMPO for each in score.directions):
        others = tuple(each for each in score.directions if each.kind != TEMPO)
        score = replace(score, tempos=bent_tempos(score), directions=others)
    unfolding = unfolding_of(score)
    passages = unfolding.passages if unfolding else [PerformedSpan(0, score.length, 0)]
    return Performance(written_out(score), tuple(passages))


def unfolding_of(score: Score) -> Unfolding | None:
    """None if each bar is taken once, in order. An arrangement's repeats and jumps keep to their sections."""
    if all(sign.kind == DOUBLE_BAR for sign in score.signs):
        return None
    return _unfolding(score.bars, score.signs, tuple(each.tick for each in score.headings[1:]))


@lru_cache(maxsize=8)
def _unfolding(bars: tuple[Bar, ...], signs: tuple[Sign, ...], sections: tuple[int, ...]) -> Unfolding:
    measures = measures_of(bars, signs)
    edges = pairwise((0, *(bar_index(bars, tick) for tick in sections), len(bars)))
    order = (index for edge in edges for index in Route(measures, range(*edge)).walk())
    return Unfolding(measures, list(islice(order, MOST_PERFORMED)) or list(range(len(bars))))


def written_out(score: Score) -> Score:
    """The same music with no repeat signs, endings or jumps."""
    if not (unfolding := unfolding_of(score)):
        return score
    passages, measures = tuple(unfolding.passages), unfolding.rejoined()
    # Of two halves of a bar that are joined again, the first says where in the metre it begins.
    origins = {m.start: score.bars[at] for at, m in zip(unfolding.order, unfolding.measures, strict=True)}
    bars = (origins[m.start]._replace(start=m.start, duration=m.duration) for m in measures)
    verses = unfolding.verses(dict(enumerate(score.verses)))
    return replace(
        score,
        bars=tuple(bar._replace(skipped=0) if bar.duration == bar.meter.bar_ticks else bar for bar in bars),
        voices=tuple(unfolded_line(line, passages) for line in score.voices),
        keys=tuple(KeyChange(*each) for each in _changes(unfolding, score.keys)),
        tempos=tuple(Tempo(*each) for each in _changes(unfolding, score.tempos)),
        phrases=unfolding.spans(score.phrases),
        chords=unfolding.spans(score.chords),
        figures=tuple(
            each._replace(tick=at) for at, each, _ in unfolding.spread(score.figures, itemgetter(0))
        ),
        headings=tuple(
            each._replace(tick=at)
            for at, each, turn in unfolding.spread(score.headings, itemgetter(0))
            if not turn
        ),
        verses=tuple(tuple(verses.get(number, ())) for number in range(max(verses, default=-1) + 1)),
        own_words=tuple(sorted(_own_words(score, unfolding))),
        directions=tuple(sorted({*unfolding.spans(score.directions), *_restated(score, passages)})),
        signs=signs_of(measures),
    )


# While the music plays, the lines that an edit leaves alone are then not sent to the player again.
@lru_cache(maxsize=64)
def unfolded_line(line: Line, passages: tuple[PerformedSpan, ...]) -> Line:
    clipped = (
        (n.clipped(start, end), shift) for start, end, shift in passages for n in within(line, start, end)
    )
    return tuple(Note(note.start + shift, *note[1:]) for note, shift in clipped)


def _changes(unfolding: Unfolding, changes: tuple[Any, ...]) -> list[tuple[int, Any]]:
    lasting = sorted(({0: changes[0][1]} | unfolding.lasting(dict(changes))).items())
    return [next(same) for _, same in groupby(lasting, itemgetter(1))]


def _own_words(score: Score, unfolding: Unfolding) -> Iterator[OwnSyllable]:
    """A voice that has one line of words under a repeat sings it every time."""
    stacked = unfolding.stacked(dict(enumerate(score.verses)))
    lines: dict[tuple[str, int], set[int]] = defaultdict(set)
    for each in score.own_words:
        lines[each.voice, unfolding.index(each.tick)].add(each.verse)
    for tick, each, turn in unfolding.spread(score.own_words, attrgetter("tick")):
        alone = lines[each.voice, unfolding.index(each.tick)] == {0}
        verse = 0 if alone else unfolding.verse_of(each.verse, each.tick, turn, stacked)
        if verse is not None:
            yield each._replace(tick=tick, verse=verse)


def _restated(score: Score, passages: tuple[PerformedSpan, ...]) -> Iterator[Direction]:
    """A jump brings back the dynamic that was in force where it lands."""
    marks = [each for each in score.directions if each.kind == DYNAMIC and each.text in LEVELS]

    def in_force(tick: int, name: str) -> str:
        return next((e.text for e in reversed(marks_between(marks, 0, tick + 1)) if e.is_for(name)), "mf")

    for before, (start, _, shift) in pairwise(passages if marks else ()):
        names = defaultdict(list)
        for name in (voice.name for voice in score.choir):
            marked = any(each.is_for(name) for each in marks_between(marks, start, start + 1))
            if not marked and in_force(start, name) != in_force(before.end - 1, name):
                names[in_force(start, name)].append(name)
        for text, voices in names.items():
            yield Direction(start + shift, 0, DYNAMIC, text, tuple(voices) * (len(voices) < len(score.choir)))
