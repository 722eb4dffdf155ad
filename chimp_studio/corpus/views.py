"""The ways in which a piece is read for comparison. Each gives sequences of moves that no key changes."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple
from zlib import crc32

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.engine.guard import STILL
from chimp_studio.engine.suffixes import CODE, UNKNOWN
from chimp_studio.harmony.note_arrays import NoteArrays, integers
from chimp_studio.harmony.sonorities import CLASS
from chimp_studio.music import FOREVER, REST, Score, bar_index, within

_NEXT = np.array((1, 2, 0))
_IS_STEP = np.isin(range(256), (1, 2))


def _scattered(count: int) -> Array:
    """Numbers with no pattern, the same on every computer, from which the moves of chords are summed."""
    return np.array([crc32(b"%d" % crc32(b"%d" % number)) for number in range(count)])


_FACTORS = _scattered(12).reshape(2, 6)


@cache
def _pair_codes() -> Array:
    """By the interval between two voices and the step of each; the same whichever voice is named first."""
    codes = _scattered(12**3).reshape(12, 12, 12)
    codes = codes + codes[-np.arange(12)].swapaxes(1, 2)
    codes[:, 0, 0] = STILL
    return codes.ravel()


# Each of these takes the pitches of a group of voices, on the last axis, before and after a move.


def _interval(before: Array, after: Array) -> Array:
    return after[..., 0] - before[..., 0] + 128


def _interval_class(before: Array, after: Array) -> Array:
    return CLASS[after[..., 0] - before[..., 0]]


@cache
def _chord_factors(size: int) -> tuple[Array, Array, int]:
    """A chord's move is summed from each voice's height above the lowest, counted from 1, and its step."""
    heights, steps = _FACTORS[:, :size]
    return heights - steps - np.eye(size, dtype=int)[-1] * heights.sum(), steps, heights.sum()


def _chord_move(before: Array, after: Array) -> Array:
    of_before, of_after, constant = _chord_factors(before.shape[-1])
    code = (before.dot(of_before) + constant + after.dot(of_after)) % (UNKNOWN - 1)
    return (code + 1) * np.logical_or.reduce(before != after, axis=-1)


def _trio_move(before: Array, after: Array) -> Array:
    steps = CLASS[after - before]
    pairs = _pair_codes()[(CLASS[before[..., _NEXT] - before] * 12 + steps) * 12 + steps[..., _NEXT]]
    return np.add.reduce(pairs, axis=-1) & UNKNOWN - 1


class View(NamedTuple):
    """Reads groups of `size` voices, or all of them as one, `at` each "note", "beat" or "beat's end".

    `memory` is how many moves back the next is predicted from, in judging how usual a run is.
    """

    name: str
    at: str
    size: int | None
    move: Callable[[Array, Array], Array]
    memory: int


TUNE = View("tune", "note", 1, _interval, 3)
PARTS = View("parts", "note", 1, _interval, 3)  # the voices that are not the tune
OUTLINE = View("outline", "beat", 1, _interval_class, 3)
CHORDS = View("chords", "beat", None, _chord_move, 1)
TRIOS = View("trios", "beat", 3, _trio_move, 1)
# Passing notes leave the beat's first pitch as it was, and appoggiaturas its last.
RESOLVED_OUTLINE = OUTLINE._replace(name="resolved-outline", at="beat's end")
RESOLVED_TRIOS = TRIOS._replace(name="resolved-trios", at="beat's end")
VIEWS = (TUNE, PARTS, OUTLINE, RESOLVED_OUTLINE, CHORDS, TRIOS, RESOLVED_TRIOS)


@cache
def groups_of(size: int | None, count: int) -> Array:
    """Group x member: the ways to choose from `count` voices. One voice alone makes no chord."""
    size = size or max(2, count)
    return np.array([*combinations(range(count), size)], np.intp).reshape(-1, size)


@cache
def _named(size: int | None, voices: tuple[int, ...]) -> list[tuple[int, ...]]:
    return [tuple(voices[member] for member in members) for members in groups_of(size, len(voices)).tolist()]


class Moves(NamedTuple):
    """The moves of each group of voices, end to end, with UNKNOWN before each group's.

    Each code has an event, a note or chord, that it arrives at: its group, the tick at which it is read,
    its start, and whether the model wrote any of it.
    """

    codes: Array
    groups: list[tuple[int, ...]]
    group: Array
    ticks: Array
    starts: Array
    free: Array

    def voices(self, at: int) -> tuple[int, ...]:
        return self.groups[self.group[at]]


def runs_near(codes: Array, starts: Array, sizes: Array, start: int, end: int) -> Array:
    """Where each run of moves begins that touches these ticks, given its size there. Some span two groups."""
    # A run's last event lasts until the next begins, or to the end if the next is another group's.
    lasting = np.zeros(len(codes) + 2, bool)
    lasting[:-2], lasting[-2] = (starts > start) | (codes == UNKNOWN), True
    after = np.arange(1, len(codes)) + sizes[1:]
    return ((starts[:-1] < end) & lasting.take(after, mode="clip")).nonzero()[0] + 1


_NO_MOVES = Moves(np.zeros(0, CODE), [], *np.zeros((4, 0), np.intp))
_ON_BEAT = ("beat", "beat's end")


class Excerpt:
    """The notes of a score between two ticks. Rests are passed over, as if the note before went on."""

    def __init__(self, score: Score, start: int = 0, end: int | None = None) -> None:
        self.score, self.start, self.end = score, max(0, start), score.length if end is None else end
        lines = [within(line, self.start, self.end) for line in score.voices]
        notes = NoteArrays(lines)
        if not all(lines) or np.count_nonzero(notes.pitches == REST):
            lines = [tuple([note for note in line if note.pitch != REST]) for line in lines]
            notes = NoteArrays([line for line in lines if line])
        self.lines, self._notes = {voice: line for voice, line in enumerate(lines) if line}, notes
        self.voices, self._free = list(self.lines), notes.pinned == 0
        # A lone line is the tune, whichever voice has it.
        self.tune = score.tune if score.voices[score.tune] else next(iter(self.voices), score.tune)
        self._moves: dict[str, Moves] = {}
        self._beat_codes: dict[Callable, Array] = {}

    def moves(self, view: View) -> Moves:
        """TUNE and PARTS both give the notes of every voice."""
        if view.name not in self._moves:
            self._moves[view.name] = self._note_moves if view.at == "note" else self._on_beats(view)
        return self._moves[view.name]

    def raw_moves(self, view: View) -> tuple[Array, Array]:
        """Only the codes and starts of the moves, with STILL where a group has not moved."""
        if view.at == "note" or not self._has_groups(view):
            moves = self.moves(view)
            return moves.codes, moves.starts
        codes = self._codes(view)
        return codes.ravel(), self._beats[None].repeat(len(codes), axis=0).ravel()

    def _has_groups(self, view: View) -> bool:
        return bool(len(groups_of(view.size, len(self.voices))) and len(self._beats))

    def _codes(self, view: View) -> Array:
        """Group x beat."""
        if view.move not in self._beat_codes:
            grouped = (
                self._read[1].take(groups_of(view.size, len(self.voices)).T, axis=0).transpose(2, 1, 3, 0)
            )
            codes = self._beat_codes[view.move] = np.empty(grouped.shape[:-1], np.intp)
            codes[..., 0], codes[..., 1:] = UNKNOWN, view.move(grouped[:, :, :-1], grouped[:, :, 1:])
        return self._beat_codes[view.move][_ON_BEAT.index(view.at)]

    def _on_beats(self, view: View) -> Moves:
        if not self._has_groups(view):
            return _NO_MOVES
        codes, at, (ticks, _, notes) = self._codes(view), _ON_BEAT.index(view.at), self._read
        group, beat = codes.nonzero()
        names, free = _named(view.size, tuple(self.voices)), self._free[notes[:, at]]
        written = np.logical_or.reduce(free.take(groups_of(view.size, len(self.voices)), axis=0), axis=1)
        return Moves(
            codes[group, beat].astype(CODE),
            names,
            group,
            ticks[at, beat],
            self._beats[beat],
            written[group, beat],
        )

    def pitches(self, view: View) -> Array:
        """Beat x sung voice."""
        return self._read[1][:, _ON_BEAT.index(view.at)].T

    def span(self, moves: Moves, first: int, last: int) -> tuple[int, int]:
        """The ticks from the start of one event to the end of another."""
        lines = [self.lines[voice] for voice in moves.voices(first)]
        start, tick = int(moves.starts[first]), int(moves.ticks[last])
        following = last + 1 < len(moves.codes) and moves.codes[last + 1] != UNKNOWN
        limit = int(moves.starts[last + 1]) if following else self.score.length
        ends = [note.end for line in lines for note in within(line, tick, limit)]
        return start, min(limit, max(ends, default=tick + 1))

    @cached_property
    def _note_moves(self) -> Moves:
        notes = self._notes
        codes = np.empty(len(notes.pitches), CODE)
        codes[1:] = _interval(notes.pitches[:-1, None], notes.pitches[1:, None])
        codes[notes.firsts] = UNKNOWN
        return Moves(codes, _named(1, tuple(self.voices)), notes.line, notes.starts, notes.starts, self._free)

    @cached_property
    def unornamented(self) -> Moves:
        """The tune's notes, less each that may be an appoggiatura: it falls by step to a note as long.

        One of a beat or more changes both outlines. The guess is often wrong, so no source is read this way.
        """
        line, notes = self.lines.get(self.tune, ()), self._notes
        if len(line) < 2:
            return _NO_MOVES
        first = notes.firsts.item(self.voices.index(self.tune))
        _, lengths, pitches, _ = notes.columns[:, first : first + len(line)]
        kept, bar = [True] * len(line), self.score.bars[0]
        leaning = (lengths[:-1] == lengths[1:]) & _IS_STEP[pitches[:-1] - pitches[1:]]
        for at in leaning.nonzero()[0].tolist():
            if kept[at - 1]:
                tick = line[at].start
                bar = bar if tick < bar.start + bar.duration else self.score.bar_at(tick)
                kept[at] = bar.strength(tick) < bar.strength(line[at + 1].start)
        tune = np.frombuffer(bytes(kept), bool).nonzero()[0] + first
        codes, starts, pitches = np.empty(len(tune), CODE), notes.starts[tune], notes.pitches[tune, None]
        codes[0], codes[1:] = UNKNOWN, _interval(pitches[:-1], pitches[1:])
        return Moves(codes, self._note_moves.groups, notes.line[tune], starts, starts, self._free[tune])

    @cached_property
    def _beats(self) -> Array:
        bars, ticks = self.score.bars, list[int]()
        for bar in bars[bar_index(bars, self.start) : bar_index(bars, self.end - 1) + 1]:
            ticks += bar.grid(bar.meter.beat_ticks)
        first = min((line[0].start for line in self.lines.values()), default=FOREVER)
        return integers(ticks[bisect_left(ticks, first) : bisect_left(ticks, self.end)])

    @cached_property
    def _read(self) -> tuple[Array, Array, Array]:
        """The first and last ticks of the beats; and each voice's pitch and note at those."""
        ticks = np.empty((2, len(self._beats)), np.intp)
        ticks[0], ticks[1, :-1], ticks[1, -1:] = (
            self._beats,
            self._beats[1:] - 1,
            min(self.end, self.score.length) - 1,
        )
        notes = self._notes.latest(ticks)
        return ticks, self._notes.pitches[notes], notes
