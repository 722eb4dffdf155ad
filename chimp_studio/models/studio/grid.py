"""Cuts a stretch of a score into beats, one for each chord, and reads what is fixed on them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.controls import Controls
from chimp_studio.models.protocol import PinnedChord
from chimp_studio.music import MODES, QUARTER, REST, Bar, Line, Note, PhraseEnd, Score, bar_index, within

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
_MODE_NUMBERS = {mode: number for number, mode in enumerate(MODES)}
_BEFORE_ALL, _APART = Note(-1, 0, FREE), 2**40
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

    def between(self, start: int, end: int) -> slice:
        """The beats that overlap these ticks."""
        return slice(int(self.end.searchsorted(start, "right")), int(self.start.searchsorted(end)))

    def __getitem__(self, part: slice) -> "Grid":
        return Grid(*(column[part] for column in vars(self).values()))

    def shifted(self, by: int) -> Array:
        """The index of the beat `by` later than each, or of the first or last where there is none."""
        return _shifted(len(self.start), by)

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


@lru_cache(maxsize=64)
def _shifted(count: int, by: int) -> Array:
    index = np.arange(by, by + count).clip(0, count - 1)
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
    cuts = {
        tick
        for bar in score.bars[first : last + 1]
        for tick in (bar.start, *bar.grid(controls.pulse_in(bar)))
    }
    onsets = _tune_onsets(score, controls, lines[score.tune], chords, follows_tune, cuts)
    spans = _spans(score, controls, lines, chords, cuts, *edges)
    finishes = last == len(score.bars) - 1 and not score.runs_on
    places, breaths = _places(spans, phrases, first == 0, finishes)
    left = max(0, bisect_right(spans, start, key=lambda span: span[1]) - context)
    right = bisect_left(spans, end, key=lambda span: span[0]) + context
    rows, manners = [], []
    for (begin, finish), place, breath in zip(spans[left:right], places[left:], breaths[left:], strict=False):
        key, bar, size = score.key_at(begin), score.bar_at(begin), finish - begin
        pulse = controls.pulse_in(bar)
        length = 0 if size == pulse else 1 + (2 * size > pulse) + (size > pulse) + (size >= 2 * pulse)
        still = place in (FINAL, CLOSE) or size != pulse or bar.offset(begin) % min(pulse, QUARTER)
        timing = begin, finish, _accent(bar, begin, pulse), place, length, onsets.get(begin, ANYHOW)
        rows.append(
            (
                *timing,
                key.home,
                key.minor,
                _MODE_NUMBERS[key.mode],
                1 if still else _ROOM.get(size, 1),
                breath,
            )
        )
        manners.append(controls.manner_at(begin))
    begins, ends, *columns, breathes = np.array(rows, np.intp).reshape(-1, 11).T
    sizes = (ends - begins)[:, None]
    points = begins[:, None] + sizes * np.where(sizes % 9 == 0, _DOTTED, _EVEN) // 12
    was, was_struck, _ = _read(lines, points, ends)
    nothing, sliders = (np.zeros_like(was), np.zeros_like(was_struck)), np.array(manners).reshape(-1, 2).T
    return Grid(begins, ends, *columns, breathes > 0, *sliders, points, *nothing, was, was_struck)  # type: ignore[call-arg]


def with_fixed(grid: Grid, fixed: Sequence[Line]) -> Grid:
    """The same beats with these notes fixed. Against a triplet or the like, the free voices keep still."""
    lines = [within(line, int(grid.start[0]), int(grid.end[-1])) for line in fixed]
    pitch, struck, uneven = _read(lines, grid.points, grid.end)
    return replace(grid, pitch=pitch, struck=struck, room=np.where(uneven, 1, grid.room))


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
    start: int,
    end: int,
) -> list[tuple[int, int]]:
    phrases = score.phrases_within(start, end)
    held = [(phrase.tick, phrase.end) for phrase in phrases]
    for note in lines[score.tune]:
        if note.pinned and controls.manner_at(note.start).ornament <= PLAIN_HYMN:
            held.append((note.start, min(note.end, score.bar_at(note.start).end)))
    pinned = {tick for line in lines for note in line if note.pinned for tick in (note.start, note.end)}
    ordered, silences = sorted(cuts - pinned), _silences(lines)
    for begin, finish in held:
        cuts.difference_update(ordered[bisect_right(ordered, begin) : bisect_left(ordered, finish)])
    cuts.update(
        *silences, *(chord[:2] for chord in chords), *((phrase.tick, phrase.end) for phrase in phrases)
    )
    cuts.update([start], (change.tick for change in score.keys))
    spans = pairwise([*sorted(tick for tick in cuts if start <= tick < end), end])
    return [span for span in spans if not any(begin <= span[0] < finish for begin, finish in silences)]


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
    starts = [span[0] for span in spans]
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
    for index, (span, following) in enumerate(pairwise(spans)):
        breaths[index] |= span[1] != following[0]
    return places, breaths


def _accent(bar: Bar, tick: int, pulse: int) -> int:
    index, between = divmod(bar.offset(tick), pulse)
    triple = 3 * pulse in (bar.meter.bar_ticks, bar.meter.beat_ticks)
    if triple:
        return THREE if between else ONE + index % 3
    return WEAK if between or index % 2 else SECONDARY if index else DOWNBEAT


def _read(lines: Sequence[Line], points: Array, ends: Array) -> tuple[Array, Array, Array]:
    """What sounds at each point, whether it begins there, and the beats with notes between the points."""
    # The last point stands for the note that leads into the next beat.
    asked, before = points.copy(), points[:, [0, 0, 1, 2]]
    asked[:, 3], before[:, 0] = ends - 1, points[:, 0] - 1
    onset, pitch = (each.swapaxes(0, 1).copy() for each in _sounding(lines, asked))
    struck = onset > before[:, None]
    return pitch, struck, (struck & (onset != points[:, None])).any(axis=(1, 2))


def _sounding(lines: Sequence[Line], ticks: Array) -> tuple[Array, Array]:
    """For each line and tick, the start and the pitch of the note there; in a gap, -1 and FREE."""
    starts, durations, pitches, *_ = zip(_BEFORE_ALL, *chain.from_iterable(lines), strict=True)
    notes, bases = np.array((starts, durations, pitches)), np.arange(len(lines)) * _APART
    # The lines are laid end to end, far apart, so that one search serves them all.
    starts = notes[0] + np.append(0, bases.repeat([*map(len, lines)]))
    asked = np.add.outer(bases, ticks)
    index = starts.searchsorted(asked, "right") - 1
    index *= asked < (starts + notes[1]).take(index)
    return notes[0].take(index), notes[2].take(index)


def notes_of(grid: Grid, pitch: Array, struck: Array) -> list[list[Note]]:
    """The lines, from what each voice sounds and strikes at each point."""
    starts = grid.points.ravel()
    ends = np.column_stack((grid.points[:, 1:], grid.end)).ravel()
    pitch, begins = (each.swapaxes(0, 1).reshape(each.shape[1], -1).copy() for each in (pitch, struck))
    begins[:, 1:] |= (pitch[:, 1:] != pitch[:, :-1]) | (starts[1:] != ends[:-1])
    begins[:, 0] = True
    voice, first = begins.nonzero()
    # A voice's last note ends just before the next one's first, which is at index 0.
    durations = ends[np.append(first[1:], 0) - 1] - starts[first]
    lines: list[list[Note]] = [[] for _ in pitch]
    for number, *note in np.array((voice, starts[first], durations, pitch[begins])).T[durations > 0].tolist():
        lines[number].append(Note(*note))
    return lines
