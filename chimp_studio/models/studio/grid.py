"""Cuts a stretch of a score into beats, one for each chord, and reads what is fixed on them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import compress, count, pairwise
from operator import attrgetter, itemgetter, ne

import numpy as np

from chimp_studio.harmony.note_arrays import NoteArrays, integers
from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.controls import Controls
from chimp_studio.models.protocol import PinnedChord
from chimp_studio.music import (
    MODES,
    QUARTER,
    REST,
    Key,
    Line,
    Meter,
    Note,
    PhraseEnd,
    Score,
    bar_index,
    within,
)
from chimp_studio.music.score import marks_between

# A beat's place: the piece's last three chords, a phrase's last three, the openings, and the rest.
PLACES = 10
FINAL, PENULT, ANTEPENULT, CLOSE, BEFORE_CLOSE, NEAR_CLOSE, FIRST, SECOND, OPENING, MIDDLE = range(PLACES)
_CLOSES = np.isin(range(PLACES), (FINAL, CLOSE))
# A beat's accent: weak, secondary and downbeat in duple time; then the three beats of triple time.
ACCENTS = 6
WEAK, SECONDARY, DOWNBEAT, ONE, TWO, THREE = range(ACCENTS)
# A beat's length: one pulse; half or less; less than one; less than two; more.
LENGTHS = 5
# Whether the voices may strike or hold as they please, strike with the tune, or hold under it where they can.
ONSETS = 3
ANYHOW, TOGETHER, HOLDING = range(ONSETS)
FREE = 0  # in place of a pitch that the model chooses
POINTS = 4
CONTEXT = 2  # beats read on either side of those that are rewritten
PLAIN_HYMN = -0.6  # from this ornament down, a long pinned note of the tune has one chord
_BEFORE_ALL = Note(-1, 0, FREE)
_POINT_BEFORE = np.array((0, 0, 1, 2))
# The points of a beat, in twelfths. A dotted beat is divided long and short.
_EVEN, _DOTTED = (0, 3, 6, 9), (0, 4, 8, 10)
_ROOM = {QUARTER << power: 4 for power in range(4)} | {QUARTER * 3 // 2 << power: 2 for power in range(4)}


@dataclass
class Grid:
    """Time is the first axis. Each beat is read at four `points`, its sixteenths in simple time.

    `pitch` and `struck` are beat x voice x point; `was` and `was_struck` are the present take.
    `room` is how many notes a free voice may sing in the beat.
    """

    start: Array
    end: Array
    accent: Array
    place: Array
    length: Array
    onset: Array
    tonic: Array
    minor: Array
    mode: Array
    room: Array
    breath: Array
    adventure: Array
    ornament: Array
    points: Array
    pitch: Array
    struck: Array
    was: Array
    was_struck: Array

    def __len__(self) -> int:
        return len(self.start)

    @property
    def span(self) -> tuple[int, int]:
        return self.start.item(0), self.end.item(-1)

    def between(self, start: int, end: int) -> slice:
        """The beats that overlap these ticks."""
        return slice(int(self.end.searchsorted(start, "right")), int(self.start.searchsorted(end)))

    def __getitem__(self, part: slice) -> "Grid":
        return Grid(*map(itemgetter(part), vars(self).values()))

    def shifted(self, by: int) -> Array:
        """The index of the beat `by` later than each, or of the first or last where there is none."""
        return _shifted(len(self.start), by)

    def settled_outside(self, start: int, end: int) -> "Grid":
        """With the present take fixed on every beat that does not overlap these ticks."""
        free, pitch, struck = self.between(start, end), self.was.copy(), self.was_struck.copy()
        pitch[free], struck[free] = self.pitch[free], self.struck[free]
        return Grid(**vars(self) | {"pitch": pitch, "struck": struck})

    def of_voice(self, voice: int) -> "Grid":
        columns = {name: getattr(self, name)[:, [voice]] for name in ("pitch", "struck", "was", "was_struck")}
        return replace(self, **columns)

    @property
    def closing(self) -> Array:
        return _CLOSES[self.place]

    @property
    def before_close(self) -> Array:
        closing = self.closing
        return closing[self.shifted(1)] > closing

    @property
    def held(self) -> Array:
        """Whether the top voice holds its note into each beat."""
        return ((self.pitch[:, 0, 0] > 0) > self.struck[:, 0, 0]) | (self.onset == HOLDING)


@lru_cache(maxsize=256)
def _shifted(size: int, by: int) -> Array:
    index = np.arange(by, by + size).clip(0, size - 1)
    index.flags.writeable = False
    return index


def window(score: Score, controls: Controls, start: int, end: int, context: int) -> tuple[int, int]:
    """Ticks that hold `context` beats on either side, and those beyond that tell their places."""
    pad = (context + 5) * max(controls.pulse_in(score.bar_at(tick)) for tick in (start, end))
    return score.bar_at(start - pad).start, score.bar_at(end + pad).end


def read_grid(
    score: Score,
    controls: Controls,
    start: int,
    end: int,
    context: int = CONTEXT,
    chords: Sequence[PinnedChord] = (),
    follows_tune: bool = False,
) -> Grid:
    """The beats that overlap `start` to `end`, and `context` more on either side, with nothing fixed yet.

    There is a beat for each pulse; but one for each note of the tune under a chord symbol, and wherever the
    style `follows_tune`.
    """
    edges = window(score, controls, start, end, context)
    first, last = bar_index(score.bars, edges[0]), bar_index(score.bars, edges[1] - 1)
    lines, phrases = [within(line, *edges) for line in score.voices], score.phrases_within(*edges)
    bars, cuts = score.bars[first : last + 1], set[int]()
    for bar in bars:
        cuts.update([bar.start], bar.grid(controls.pulse_in(bar)))
    onsets = _tune_onsets(score, controls, lines[score.tune], chords, follows_tune, cuts)
    spans = _spans(score, controls, lines, chords, cuts, phrases, *edges)
    finishes = last == len(score.bars) - 1 and not score.runs_on
    places, breaths = _places(spans, phrases, first == 0, finishes)
    left = max(0, bisect_right(spans, start, key=itemgetter(1)) - context)
    spans, rows, bar_end = spans[left : bisect_left(spans, (end,)) + context], list[int](), -1
    one_key = _key_columns(score.key) if len(score.keys) == 1 else None
    for (begin, finish), place, breath in zip(spans, places[left:], breaths[left:], strict=False):
        if begin >= bar_end:
            bar = score.bar_at(begin)
            bar_end, pulse, downbeat = bar.end, controls.pulse_in(bar), bar.start - bar.skipped
        rows += begin, finish, onsets.get(begin, ANYHOW), breath
        rows += one_key or _key_columns(score.key_at(begin))
        rows += _timing(bar.meter, pulse, begin - downbeat, finish - begin, place)
    table = integers(rows).reshape(-1, 11 + POINTS).T.copy()
    begins, ends, onset, breathes, tonic, minor, mode, accent, place, length, room = table[:-POINTS]
    points, sliders = (begins + table[-POINTS:]).T, np.empty((2, len(spans)))
    sliders.T[:] = (
        [controls.manner_at(begin) for begin, _ in spans] if controls.passages and spans else controls.manner
    )
    was, was_struck, _ = _read(lines, points, ends)
    timing, nothing = (
        (accent, place, length, onset),
        (np.zeros(was.shape, np.intp), np.zeros(was.shape, bool)),
    )
    return Grid(
        begins,
        ends,
        *timing,
        tonic,
        minor,
        mode,
        room,
        breathes > 0,
        sliders[0],
        sliders[1],
        points,
        *nothing,
        was,
        was_struck,
    )


@cache
def _key_columns(key: Key) -> tuple[int, int, int]:
    return key.home, key.minor, list(MODES).index(key.mode)


@lru_cache(maxsize=1024)
def _timing(meter: Meter, pulse: int, offset: int, size: int, place: int) -> tuple[int, ...]:
    """A beat's accent, place, length and room, and the ticks to each of its points."""
    index, between = divmod(offset, pulse)
    if 3 * pulse in (meter.bar_ticks, meter.beat_ticks):
        accent = THREE if between else ONE + index % 3
    else:
        accent = WEAK if between or index % 2 else SECONDARY if index else DOWNBEAT
    length = 0 if size == pulse else 1 + (2 * size > pulse) + (size > pulse) + (size >= 2 * pulse)
    still = place in (FINAL, CLOSE) or size != pulse or offset % min(pulse, QUARTER)
    points = (size * twelfths // 12 for twelfths in (_EVEN if size % 9 else _DOTTED))
    return accent, place, length, 1 if still else _ROOM.get(size, 1), *points


def with_fixed(grid: Grid, fixed: Sequence[Line]) -> Grid:
    """The same beats with these notes fixed. Against a triplet or the like, the free voices keep still."""
    lines = [within(line, *grid.span) for line in fixed]
    pitch, struck, uneven = _read(lines, grid.points, grid.end)
    room = np.where(uneven.any(axis=(1, 2)), 1, grid.room) if np.count_nonzero(uneven) else grid.room
    return Grid(**vars(grid) | {"pitch": pitch, "struck": struck, "room": room})


def _tune_onsets(
    score: Score,
    controls: Controls,
    tune: Line,
    chords: Sequence[PinnedChord],
    everywhere: bool,
    cuts: set[int],
) -> dict[int, int]:
    """Move the cuts to the tune's notes, where chords follow them. Returns the onset at each such cut."""
    symbols = tuple(Note(chord.start, chord.end - chord.start, FREE) for chord in chords if chord.symbol)
    if not tune or not (everywhere or symbols):
        return {}
    onsets, syllables = {}, set(score.syllable_ticks(tune[0].start, tune[-1].end))
    for before, note in pairwise((_BEFORE_ALL, *tune)):
        under_symbol = any(each.start <= note.start < each.end for each in symbols)
        if note.pitch == REST or not (everywhere or under_symbol):
            continue
        bar = score.bar_at(note.start)
        pulse = controls.pulse_in(bar)
        into = bar.offset(note.start) % pulse
        # Without words, the second of two even notes in a beat is taken to be slurred to the first.
        slurred = (
            note.start not in syllables if syllables else into == before.duration == note.duration < QUARTER
        )
        if under_symbol or not (slurred and into and into + note.duration <= pulse):
            cuts.add(note.start)
            onsets[note.start] = HOLDING if slurred else TOGETHER
        # The harmony may move on under a long note, but not just after it begins or just before it ends.
        for tick in [tick for tick in range(note.start - into + pulse, note.end, pulse) if tick in cuts]:
            if under_symbol or min(tick - note.start, note.end - tick) < pulse:
                cuts.remove(tick)
            onsets[tick] = HOLDING
    return onsets


def _spans(
    score: Score,
    controls: Controls,
    lines: Sequence[Line],
    chords: Iterable[PinnedChord],
    cuts: set[int],
    phrases: Sequence[PhraseEnd],
    start: int,
    end: int,
) -> list[tuple[int, int]]:
    closes = [(phrase.tick, phrase.end) for phrase in phrases]
    held, pins = closes.copy(), [[*filter(attrgetter("pinned"), line)] for line in lines]
    for note in pins[score.tune]:
        if controls.manner_at(note.start).ornament <= PLAIN_HYMN:
            held.append((note.start, min(note.end, score.bar_at(note.start).end)))
    pinned = {tick for line in pins for note in line for tick in (note.start, note.end)}
    ordered, silences = sorted(cuts - pinned), _silences(lines) if all(pins) else []
    for begin, finish in held:
        cuts.difference_update(ordered[bisect_right(ordered, begin) : bisect_left(ordered, finish)])
    changes = [change.tick for change in marks_between(score.keys, start, end)]
    ordered = sorted(cuts.union(*silences, *(chord[:2] for chord in chords), *closes, [start], changes))
    spans = list(pairwise([*ordered[bisect_left(ordered, start) : bisect_left(ordered, end)], end]))
    for begin, finish in silences:
        del spans[bisect_left(spans, (begin,)) : bisect_left(spans, (finish,))]
    return spans


def _silences(lines: Sequence[Line]) -> list[tuple[int, int]]:
    """Where all the voices have pinned rests."""
    shared = [note for note in lines[0] if note.pitch == REST and note.pinned]
    for line in lines[1:]:
        shared = [
            other.clipped(rest.start, rest.end)
            for rest in shared
            for other in within(line, rest.start, rest.end)
            if other.pitch == REST and other.pinned
        ]
    return [(rest.start, rest.end) for rest in shared]


def _places(
    spans: list[tuple[int, int]], phrases: Sequence[PhraseEnd], opens: bool, finishes: bool
) -> tuple[list[int], list[bool]]:
    places, breaths = [MIDDLE] * len(spans), [False] * len(spans)
    starts = list(map(itemgetter(0), spans))
    closes = [(bisect_left(starts, phrase.tick), bisect_left(starts, phrase.end)) for phrase in phrases]
    closes = [(first, after) for first, after in closes if first < after]
    if finishes and spans and not (closes and closes[-1][1] == len(spans)):
        closes.append((len(spans) - 1, len(spans)))
    if opens:
        places[:2] = (FIRST, SECOND)[: len(spans)]
    opening = 0
    for first, after in closes:
        last = FINAL if finishes and after == len(spans) else CLOSE
        for index in range(max(opening, first - 2), after):
            places[index] = last + max(0, first - index)
        breaths[after - 1], opening = True, after
        places[after : after + 1] = [OPENING] * (after < len(spans))
    for index in compress(count(), map(ne, map(itemgetter(1), spans), starts[1:])):
        breaths[index] = True
    return places, breaths


def _read(lines: Sequence[Line], points: Array, ends: Array) -> tuple[Array, Array, Array]:
    """What sounds at each point, whether it begins there, and where one begins between the points."""
    # The last point stands for the note that leads into the next beat.
    asked, before = points.copy(), points.take(_POINT_BEFORE, axis=1)
    asked[:, 3] = ends - 1
    before[:, 0] -= 1
    notes = NoteArrays([(_BEFORE_ALL, *line) for line in lines])
    index = notes.latest(asked)
    index *= asked < (notes.starts + notes.durations)[index]
    onset, pitch = notes.columns[::2].take(index.swapaxes(0, 1), axis=1)
    struck = onset > before[:, None]
    return pitch, struck, struck & (onset != points[:, None])


def notes_of(grid: Grid, pitch: Array, struck: Array) -> list[list[Note]]:
    """The lines, from what each voice sounds and strikes at each point."""
    starts, edges = grid.points.ravel(), np.concatenate((grid.points, grid.end[:, None]), axis=1)
    ends = edges[:, 1:].ravel()
    pitch, begins = (each.swapaxes(0, 1).copy().reshape(each.shape[1], -1) for each in (pitch, struck))
    begins[:, 1:] |= (pitch[:, 1:] != pitch[:, :-1]) | (starts[1:] != ends[:-1])
    begins[:, 0] = True
    voice, first = begins.nonzero()
    # A voice's last note ends just before the next one's first, which is at index 0.
    durations = ends[np.concatenate((first[1:], first[:1])) - 1] - starts[first]
    lines: list[list[Note]] = [[] for _ in range(len(pitch))]
    for number, start, duration, sung in np.array(
        (voice, starts[first], durations, pitch[begins])
    ).T.tolist():
        if duration:
            lines[number].append(Note(start, duration, sung))
    return lines
