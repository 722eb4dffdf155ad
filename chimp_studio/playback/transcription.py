"""From notes as they were played to notes as they are written."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median, mode
from typing import NamedTuple

from chimp_studio.errors import InputError
from chimp_studio.music import MAX_BARS, QUARTER, KeyChange, Note, PhraseEnd, Score, Tempo, lay_bars

GRIDS = {
    "half": 2 * QUARTER,
    "quarter": QUARTER,
    "eighth": QUARTER // 2,
    "triplet": QUARTER // 3,
    "sixteenth": QUARTER // 4,
}
TOGETHER_SECONDS = 0.05
_SHORTEST_BEAT, _LONGEST_BEAT = 0.2, 2.0  # seconds
_LONG_NOTE, _PHRASE_END = 1.7, 2.5  # beats


class PlayedNote(NamedTuple):
    """`at` is when it began in seconds, and `start` and `end` are ticks. `end` is None while it is held."""

    pitch: int
    at: float
    start: float
    end: float | None = None


def spread(pitches: Sequence[int], voice: int, count: int) -> list[tuple[int, int]]:
    """Which of `count` voices sing a chord: from `voice` down, or from higher up if it would not fit."""
    falling = sorted(set(pitches), reverse=True)
    if len(falling) > count:
        falling = [*falling[: count - 1], falling[-1]]
    return list(enumerate(falling, min(voice, count - len(falling))))


def quantise(notes: Sequence[PlayedNote], score: Score, grid: int, voice: int) -> list[tuple[int, Note]]:
    """Pins, each with its voice, for the finished notes. The grid is counted from each bar line."""

    def snap(tick: float) -> int:
        bar = score.bar_at(int(tick))
        origin = bar.start - bar.skipped
        below = origin + int((tick - origin) // grid) * grid
        return min((below, min(below + grid, bar.end)), key=lambda line: abs(line - tick))

    chords: list[list[PlayedNote]] = []
    for note in notes:
        if chords and note.at - chords[-1][0].at < TOGETHER_SECONDS:
            chords[-1].append(note)
        elif chords and snap(note.start) == snap(chords[-1][0].start):
            # Two notes of one line fell on one grid line: the later stands, as after a slip or a grace note.
            chords[-1] = [note]
        else:
            chords.append([note])
    pins = []
    next_start = [score.length] * len(score.choir)
    for chord in reversed(chords):
        start, ends = max(0, snap(chord[0].start)), {note.pitch: note.end for note in chord}
        for singer, pitch in spread(list(ends), voice, len(score.choir)):
            if (lifted := ends[pitch]) is not None and start < next_start[singer]:
                # Hands lift early: a note held halfway to the next, and to within a beat, meets it.
                gap = next_start[singer] - lifted
                meets = gap <= min(lifted - start, score.bar_at(start).meter.beat_ticks)
                end = next_start[singer] if meets else max(snap(lifted + grid / 4), start + grid)
                pins.append((singer, Note(start, min(end, next_start[singer]) - start, pitch, pinned=True)))
            next_start[singer] = min(start, next_start[singer])
    return pins[::-1]


class PlayedChord(NamedTuple):
    """A chord of live harmony, from and until times in seconds. `voice` holds the note that was played."""

    start: float
    end: float
    pitches: tuple[int, ...]
    voice: int


def performance_score(chords: Sequence[PlayedChord], like: Score) -> Score:
    """A free performance in the key, time and choir of `like`. Its commonest note becomes the beat."""
    if not chords:
        raise InputError("Nothing has been played with live harmony yet.")
    meter = like.bars[0].meter
    gaps = [after.start - before.start for before, after in pairwise(chords)]
    lengths = [*gaps, chords[-1].end - chords[-1].start]
    beat_seconds = min(max(median(gaps or lengths), _SHORTEST_BEAT), _LONGEST_BEAT)
    beat, part = meter.beat_ticks, meter.beat_ticks // (3 if meter.compound else 2)
    voices: list[list[Note]] = [[] for _ in like.choir]
    phrases, tick = [], 0
    for chord, seconds in zip(chords, lengths, strict=True):
        ticks = min(seconds / beat_seconds * beat, meter.bar_ticks)
        # A long note runs on to a beat, so that one hesitation does not put all the rest off it.
        unit = beat if ticks > _LONG_NOTE * beat or chord is chords[-1] else part
        duration = max(round((tick + ticks) / unit), tick // unit + 1) * unit - tick
        if chord is chords[-1]:
            duration += -(tick + duration) % meter.bar_ticks
        if tick + duration > MAX_BARS * meter.bar_ticks:
            break
        for voice, pitch in enumerate(chord.pitches):
            voices[voice].append(Note(tick, duration, pitch, pinned=voice == chord.voice))
        if chord is chords[-1] or ticks > _PHRASE_END * beat:
            phrases.append(PhraseEnd(tick, duration, fermata=chord is chords[-1]))
        tick += duration
    tempo = Tempo(0, float(round(60 / beat_seconds * beat / QUARTER)))
    score = Score(lay_bars(meter, tick), tuple(map(tuple, voices)), (KeyChange(0, like.key),), (tempo,))
    tune = mode(chord.voice for chord in chords)
    return replace(score, phrases=tuple(phrases), title="Improvisation", choir=like.choir, tune=tune)
