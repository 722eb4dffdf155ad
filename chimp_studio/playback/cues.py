"""Turns the lines of a score into phrases for the singers, timed as every other sound is timed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from chimp_studio.document.mixer import Singing
from chimp_studio.music import Note, Score
from chimp_studio.music.expression import level, velocity
from chimp_studio.playback.clips import Cue
from chimp_studio.playback.instruments import amplitude
from chimp_studio.playback.timing import TempoMap, release_tick
from chimp_studio.singing import underlay
from chimp_studio.singing.phrase import Phrase, SungNote, SyllableSpan
from chimp_studio.singing.voices import speaker_for

_LONGEST_SECONDS = 24.0  # of one phrase, which bounds the memory and the time that it takes to sing
# Between two lines that the score does not part: in seconds, and at most as a share of the note.
_SNATCHED_BREATH, _SNATCHED_SHARE = 0.1, 0.2
_DIGITS = 4  # of a second, so that a phrase is the same wherever in the piece it stands


_lines = lru_cache(maxsize=32)(underlay.lines)


class BreathSpan(NamedTuple):
    """The ticks of a line that are sung in one breath."""

    line: underlay.SungLine
    start: int
    end: int


class CueSheet:
    """The cues of one voice of a score, each worked out once."""

    def __init__(self, score: Score, voice: int, singing: Singing) -> None:
        self.score, self.singing = underlay.for_voice(score, voice), singing
        self.tempo_map = TempoMap.of(score)
        self.cue = lru_cache(maxsize=64)(partial(_cue, self.score, self.tempo_map, singing, voice))

    def stretches(self, verse: int, start: int, end: int, reached: int = 0) -> Iterator[BreathSpan]:
        """Those of a lap from `start` up to `end`, but for any that are over by the tick `reached`."""
        # The lines do not depend on the notes, so an edit of those finds them ready.
        lines = _lines(replace(self.score, voices=()), verse, self.singing)
        for line in lines[bisect_right(lines, max(start, reached), key=attrgetter("end")) :]:
            if line.start >= end:
                return
            for first, last in _breaths(
                self.score, self.tempo_map, max(start, line.start), min(end, line.end)
            ):
                if last > max(first, reached):
                    yield BreathSpan(line, first, last)


def _cue(score: Score, tempo_map: TempoMap, singing: Singing, voice: int, stretch: BreathSpan) -> Cue:
    line, start, end = stretch
    text, entries, notes = underlay.part(score, line, voice, singing)
    notes = tuple(note.clipped(start, end) for note in notes if note.end > start and note.start < end)
    if not notes:
        return Cue(voice, start, end, start, None)
    # The syllable that is in force at the first note begins there.
    first = max(0, bisect_right(entries, notes[0].start, key=itemgetter(1)) - 1)
    entries = entries[first : bisect_left(entries, notes[-1].end, key=itemgetter(1))]
    tick = max(notes[0].start, int(entries[0][1]))

    def seconds(at: float) -> float:
        return round(tempo_map.seconds(max(at, tick)) - tempo_map.seconds(tick), _DIGITS)

    def tone(note: Note) -> SungNote:
        release = release_tick(score, voice, note)
        loudness = velocity(score, voice, note.start), level(score, voice, release - 1)
        return SungNote(seconds(note.start), seconds(release), note.pitch, *map(amplitude, loudness))

    tones = [each for each in map(tone, notes) if each.end > each.start]
    if not tones:
        return Cue(voice, start, end, start, None)
    if (last := tones[-1]).end == seconds(end) and end < score.length:
        breath = min(
            _SNATCHED_BREATH, _SNATCHED_SHARE * (last.end - max(last.start, seconds(entries[-1][1])))
        )
        tones[-1] = last._replace(end=round(last.end - breath, _DIGITS))
    spans = tuple(_spans([(syllable, seconds(at)) for syllable, at in entries], tones))
    phrase = Phrase(speaker_for(score.choir[voice]), text, spans, tuple(tones), voice, singing.soloists)
    return Cue(voice, start, end, tick, phrase if spans else None)


def _spans(entries: Sequence[tuple[int, float]], tones: Sequence[SungNote]) -> Iterator[SyllableSpan]:
    """A syllable ends with the next, or with its own last note."""
    for (syllable, start), (_, following) in pairwise([*entries, (0, tones[-1].end)]):
        last = tones[max(0, bisect_left(tones, following, key=attrgetter("start")) - 1)]
        if (end := min(following, last.end)) > start:
            yield SyllableSpan(syllable, start, end)


def _breaths(score: Score, tempo_map: TempoMap, start: int, end: int) -> Iterator[tuple[int, int]]:
    if end - start < 2 or tempo_map.seconds(end) - tempo_map.seconds(start) <= _LONGEST_SECONDS:
        yield start, end
        return
    middle = (start + end) // 2
    cut = barline if (barline := score.bar_at(middle).start) > start else middle
    yield from _breaths(score, tempo_map, start, cut)
    yield from _breaths(score, tempo_map, cut, end)
