"""Finds what a piece shares with some collections, in any key and any voice, and through ornaments."""

from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from chimp_studio.corpus import views
from chimp_studio.corpus.catalogue import BACH, OPTIONAL
from chimp_studio.corpus.chance import chance_of_length, chances_of
from chimp_studio.corpus.index import Collection
from chimp_studio.corpus.limits import STOCK, CopyLimits, limit_of
from chimp_studio.corpus.screening import RunFilter
from chimp_studio.corpus.views import Excerpt, Moves, View, runs_near
from chimp_studio.engine.arrays import Array
from chimp_studio.engine.suffixes import UNKNOWN, Span
from chimp_studio.harmony.findings import Copy
from chimp_studio.music import QUARTER, KeyChange, Score, bar_index, position, within


class Comparison(NamedTuple):
    """A kind of copy, and the view that finds it. It reads the tune, the other voices, or all (None).

    A `plain` one is held to the musician's own limit. The rest find disguises, and pass stock phrases.
    """

    kind: str
    view: View
    in_tune: bool | None = None
    plain: bool = False
    unornamented: bool = False  # whether the piece is read without its appoggiaturas

    def limit(self, limits: CopyLimits, collection: str) -> int:
        return limit_of(self.kind, limits, collection, bool(self.in_tune))


MELODY = Comparison("melody", views.TUNE, in_tune=True, plain=True)
VOICES = Comparison("voices", views.CHORDS, plain=True)
# Where two find the same passage, the earlier is reported.
COMPARISONS = (
    MELODY,
    VOICES,
    Comparison("melody", views.TUNE, in_tune=False),
    Comparison("trio", views.TRIOS),
    Comparison("trio", views.RESOLVED_TRIOS),
    Comparison("line", views.PARTS),
    *(
        Comparison("outline", view, in_tune)
        for in_tune in (True, False)
        for view in (views.OUTLINE, views.RESOLVED_OUTLINE)
    ),
    Comparison("outline", views.TUNE, in_tune=True, unornamented=True),
)
_MOSTLY = 0.8  # a copy is no news if another that is reported covers this much of it
_BEATS_A_MOVE = 2  # even an outline seldom moves more slowly than this, over a whole run


class Collections(tuple[Collection, ...]):
    """The collections that a piece is compared with."""

    def warm(self, limits: CopyLimits) -> None:
        for collection in self:
            collection.warm()
            _screen(collection, limits)

    def source(self, copy: Copy) -> Score:
        return next(each for each in self if each.name == copy.collection).piece(copy.source)


class Excess(NamedTuple):
    """A run of one note or chord too many: the voices that sing it, and a tick within each of its notes."""

    kind: str
    voices: tuple[int, ...]
    ticks: list[int]


def excesses(score: Score, corpus: Collections, limits: CopyLimits, start: int, end: int) -> list[Excess]:
    """What a model must not leave between these ticks. A run that is all pins is the musician's affair."""
    longest = max(limits.voices, limit_of("outline", limits, in_tune=False))
    reach = (longest + 1) * _BEATS_A_MOVE * max(QUARTER, score.bar_at(start).meter.beat_ticks)
    excerpt, found = Excerpt(score, start - reach, min(score.length, end + reach)), list[Excess]()
    for collection in corpus:
        readings, sizes, runs = _screen(collection, limits)
        # One look-up for all the ways of reading a passage nearly always finds nothing.
        codes, starts = zip(*(_raw_moves(excerpt, alike[0]) for alike in readings), strict=True)
        reading = np.arange(len(readings)).repeat([*map(len, codes)])
        moved = (codes := np.concatenate(codes, dtype=np.intp)).nonzero()[0]
        codes, reading = codes[moved], reading[moved]
        firsts = runs_near(codes, np.concatenate(starts)[moved], sizes[reading], start, end)
        reading, held = reading[firsts], set()
        afters = firsts + sizes[reading]
        for at in runs.passes(codes, firsts, afters, reading).nonzero()[0]:
            suffixes = collection.suffixes(readings[reading[at]][0].view)
            if reading[at] not in held and suffixes.holds(codes[None, firsts[at] : afters[at]])[0]:
                held.add(reading[at])
        for number in sorted(held):
            for comparison in readings[number]:
                found += _excesses(excerpt, collection, comparison, limits, start, end)
    return found


@lru_cache(maxsize=4)
def _screen(collection: Collection, limits: CopyLimits) -> tuple[list[list[Comparison]], Array, RunFilter]:
    """The comparisons that search for the same moves, the least of their limits, and the runs that long."""
    groups: dict[tuple[View, bool], list[Comparison]] = {}
    for comparison in COMPARISONS:
        groups.setdefault((comparison.view, comparison.unornamented), []).append(comparison)
    sizes = [min(each.limit(limits, collection.name) for each in alike) for alike in groups.values()]
    return (
        list(groups.values()),
        np.array(sizes),
        RunFilter([collection.text(view) for view, _ in groups], sizes),
    )


def _raw_moves(excerpt: Excerpt, comparison: Comparison) -> tuple[Array, Array]:
    if comparison.unornamented:
        return excerpt.unornamented.codes, excerpt.unornamented.starts
    return excerpt.raw_moves(comparison.view)


def _excesses(
    excerpt: Excerpt, collection: Collection, comparison: Comparison, limits: CopyLimits, start: int, end: int
) -> list[Excess]:
    (moves, codes), size = _read(excerpt, comparison), comparison.limit(limits, collection.name)
    suffixes = collection.suffixes(comparison.view)
    near = runs_near(moves.codes, moves.starts, np.full(len(codes), size), start, end)
    firsts = suffixes.among(codes, size, near).tolist()
    firsts = [at for at in firsts if moves.free[at - 1 : at + size].any()]
    if firsts and not comparison.plain:
        spans = suffixes.spans(codes, size, firsts)
        chances = _chances(spans, codes, comparison, collection)
        spans = [span for span, chance in zip(spans, chances, strict=True) if chance < STOCK]
        firsts = [at for at in firsts if any(0 <= at - span.start <= span.length - size for span in spans)]
    return [
        Excess(comparison.kind, moves.voices(at), moves.ticks[at - 1 : at + size].tolist()) for at in firsts
    ]


def find_copies(
    score: Score, corpus: Collections, limits: CopyLimits, shortest: int | None = None
) -> list[Copy]:
    """The copies over the limits, in order of time; also the tune's of at least `shortest` notes, if given.

    The shortest run of chords that is then reported is in proportion to the limits.
    """
    return reported(all_matches(Excerpt(score), corpus, limits, shortest))


class Match(NamedTuple):
    """`spans` has one for each group of voices that copies the same passage."""

    comparison: Comparison
    collection: Collection
    spans: tuple[Span, ...]
    start: int
    end: int
    voices: frozenset[int]
    chance: float
    over_limit: bool
    pinned: bool

    @property
    def source(self) -> str:
        return self.collection.owner(self.comparison.view, self.spans[0].source)[0]

    def covers(self, other: "Match") -> bool:
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared >= _MOSTLY * (other.end - other.start) and self.over_limit >= other.over_limit

    def says(self, other: "Match") -> bool:
        """A tune is worth naming though its harmony is copied too, and for each collection that has it."""
        if other.comparison.kind == "melody" != self.comparison.kind:
            return False
        elsewhere = other.comparison == MELODY and other.collection is not self.collection
        return other.voices <= self.voices and self.covers(other) and not elsewhere

    def joins(self, other: "Match") -> bool:
        """Whether they are two choices of three voices from one copied passage."""
        alike = self.comparison.kind == "trio" and self[:2] == other[:2] and self.source == other.source
        return alike and self.covers(other) and other.covers(self)


def all_matches(
    excerpt: Excerpt, corpus: Collections, limits: CopyLimits, shortest: int | None
) -> list[Match]:
    return [
        match
        for comparison in COMPARISONS
        for collection in corpus
        for match in _matches(excerpt, collection, comparison, limits, shortest)
    ]


def has_room(excerpt: Excerpt, corpus: Collections, limits: CopyLimits, start: int, end: int) -> bool:
    """Whether the excerpt holds the whole of every run up to a limit that touches these ticks."""
    score, longest = excerpt.score, max(each.limit(limits, c.name) for each in COMPARISONS for c in corpus)
    if excerpt.start == 0 and excerpt.end == score.length:
        return True
    for comparison in COMPARISONS:
        moves = _moves(excerpt, comparison)
        groups = len(moves.groups) if not comparison.unornamented else 1
        sides = [moves.starts < start] * (excerpt.start > 0) + [moves.starts > end] * (
            excerpt.end < score.length
        )
        if any(np.count_nonzero(np.bincount(moves.group[side]) > longest + 2) < groups for side in sides):
            return False
    return len(excerpt.voices) == len(score.voices)


def reported(matches: list[Match]) -> list[Copy]:
    """In order of time, with one for each passage where several say the same."""
    passages: list[list[Match]] = []
    end = -1
    for match in sorted(matches, key=attrgetter("start")):
        if match.start >= end:
            passages.append([])
        passages[-1].append(match)
        end = max(end, match.end)
    return [copy for passage in passages for copy in _reported(tuple(passage))]


@lru_cache(maxsize=512)
def _reported(overlapping: tuple[Match, ...]) -> list[Copy]:
    kept: list[Match] = []
    for match in sorted(
        overlapping,
        key=lambda each: (
            COMPARISONS.index(each.comparison),
            not each.over_limit,
            each.chance,
            sorted(each.voices),
        ),
    ):
        _keep(match, kept)
    return sorted(map(_described, kept), key=lambda copy: (copy.start, -copy.end))


def _moves(excerpt: Excerpt, comparison: Comparison) -> Moves:
    return excerpt.unornamented if comparison.unornamented else excerpt.moves(comparison.view)


def _read(excerpt: Excerpt, comparison: Comparison) -> tuple[Moves, Array]:
    """The moves, and their codes less those of the voices that are not compared."""
    moves = _moves(excerpt, comparison)
    if comparison.in_tune is None:
        return moves, moves.codes
    compared = np.array([(voices == (excerpt.tune,)) == comparison.in_tune for voices in moves.groups], bool)
    return moves, np.where(compared[moves.group], moves.codes, UNKNOWN)


def _chances(spans: list[Span], codes: Array, comparison: Comparison, collection: Collection) -> list[float]:
    runs = [codes[span.start : span.start + span.length] for span in spans]
    chances = chances_of(runs, comparison.view, collection.suffixes(comparison.view))
    if collection.name != BACH:
        return chances
    usual = comparison.limit(CopyLimits(), BACH)
    return [
        min(chance, chance_of_length(len(run) - usual)) for run, chance in zip(runs, chances, strict=True)
    ]


def _matches(
    excerpt: Excerpt, collection: Collection, comparison: Comparison, limits: CopyLimits, shortest: int | None
) -> Iterator[Match]:
    (moves, codes), limit = _read(excerpt, comparison), comparison.limit(limits, collection.name)
    least, listed = limit + 1, bool(shortest and comparison.plain)
    if shortest and listed:
        least = min(least, max(3, -(-shortest * limit // limits.melody)))
    spans = collection.suffixes(comparison.view).spans(codes, least - 1)
    # Among thousands of tunes even a plain run over the limit is often a stock phrase.
    strict = comparison.plain and collection.name not in OPTIONAL
    for span, chance in zip(spans, _chances(spans, codes, comparison, collection), strict=True):
        over_limit = span.length >= limit and (strict or chance < STOCK)
        if over_limit or listed:
            first, last = span.start - 1, span.start + span.length - 1
            start, end = excerpt.span(moves, first, last)
            pinned, voices = not moves.free[first : last + 1].any(), frozenset(moves.voices(first))
            yield Match(comparison, collection, (span,), start, end, voices, chance, over_limit, pinned)


def _keep(match: Match, kept: list[Match]) -> None:
    """Add a match, unless one that was found already says as much, or can be made to."""
    for place, other in enumerate(kept):
        if other.says(match):
            return
        if other.joins(match):
            voices, pinned = other.voices | match.voices, other.pinned and match.pinned
            kept[place] = other._replace(spans=other.spans + match.spans, voices=voices, pinned=pinned)
            return
    kept.append(match)


@lru_cache(maxsize=16)
def _source(collection: Collection, name: str) -> Excerpt:
    return Excerpt(collection.piece(name))


def _described(match: Match) -> Copy:
    collection, view, span = match.collection, match.comparison.view, match.spans[0]
    excerpt, groups = (
        _source(collection, match.source),
        [collection.owner(view, s.source)[1] for s in match.spans],
    )
    moves, source = excerpt.moves(view), excerpt.score
    first = int(moves.group.searchsorted(groups[0])) + span.offset
    origin = excerpt.span(moves, first, first + span.length)
    return Copy(
        match.comparison.kind,
        match.start,
        match.end,
        span.length + 1,
        match.source,
        source.title,
        position(source.bars, origin[0])[0],
        *origin,
        match.over_limit,
        match.pinned,
        tuple(sorted(match.voices)),
        tuple(sorted({voice for group in groups for voice in moves.groups[group]})),
        collection.name,
        match.chance,
    )


def source_passage(copy: Copy, corpus: Collections) -> Score:
    """The whole bars of the source that hold the copied run."""
    source = corpus.source(copy)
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
        choir=source.choir,
        tune=source.tune,
    )
