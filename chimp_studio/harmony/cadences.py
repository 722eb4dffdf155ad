"""What each cadence asks of a phrase's last two chords, and whether a phrase has it."""

from functools import cache
from typing import NamedTuple

from chimp_studio.harmony.chords import Chord, sounding_at
from chimp_studio.harmony.vocabulary import EVERY_CLASS, mask_of, transposed
from chimp_studio.music import Key, PhraseEnd, Score, within
from chimp_studio.music.pitch import pitch_class


class ChordPattern(NamedTuple):
    """A chord, as sets of pitch classes: those it may hold, must hold, and may have in its outer voices."""

    allowed: int
    needed: int
    bass: int
    top: int = EVERY_CLASS

    @classmethod
    def of(cls, chord: Chord) -> "ChordPattern":
        tones = [pitch_class(tone) for tone in chord.tones]
        needed = [pitch_class(tone) for tone in chord.tones if tone not in chord.optional]
        bass = tones if chord.lowest is None else [pitch_class(chord.lowest)]
        return cls(mask_of(tones + bass), mask_of(needed), mask_of(bass))

    def transposed(self, semitones: int) -> "ChordPattern":
        return ChordPattern(*(transposed(mask, semitones) for mask in self))

    def holds(self, pitches: list[int]) -> bool:
        """Two voices imply their chord, so they need not have all its tones."""
        mask = mask_of(pitches)
        outer = self.top >> pitches[0] % 12 & self.bass >> min(pitches) % 12 & 1
        return bool(outer) and not mask & ~self.allowed and (len(pitches) <= 2 or not self.needed & ~mask)


@cache
def cadence_chords(
    cadence: str, tonic: int, minor: bool
) -> tuple[tuple[ChordPattern, ...], tuple[ChordPattern, ...]]:
    """The patterns for the chord before the last (none if any will do), and for the last."""

    def chord(
        root: int, *tones: int, bass: tuple[int, ...] = (0,), top: tuple[int, ...] = tuple(range(12))
    ) -> ChordPattern:
        parts = ((0, *tones), (0, tones[0]), bass, top)
        allowed, needed, lowest, highest = (mask_of(tonic + root + step for step in part) for part in parts)
        return ChordPattern(allowed, needed, lowest, highest)

    thirds = (3, 4) if minor else (4,)
    dominant = (chord(7, 4, 7, 10),)
    match cadence:
        case "perfect":
            return dominant, tuple(chord(0, third, 7, top=(0,)) for third in thirds)
        case "imperfect":
            leading = (chord(7, 4, 7, 10, bass=(0, 4, 7)), chord(11, 3, 6, bass=(3,)))
            return leading, tuple(chord(0, third, 7, top=(third, 7)) for third in thirds)
        case "plagal":
            return (chord(5, thirds[0], 7),), tuple(chord(0, third, 7) for third in thirds)
        case "deceptive":
            return dominant, (chord(8, 4, 7) if minor else chord(9, 3, 7),)
        case "phrygian" if minor:
            return (chord(5, 3, 7, bass=(3,)),), (chord(7, 4, 7),)
        case "phrygian":
            return (chord(2, 3, 7, bass=(3,)),), (chord(4, 4, 7),)
    return (), (chord(7, 4, 7),)


def last_chords(score: Score, phrase: PhraseEnd) -> tuple[list[list[int]], list[int]]:
    """The chords that sound in the beat before a phrase's last, and that last chord."""
    start = phrase.tick - score.bar_at(phrase.tick).meter.pulse_ticks
    onsets = {max(start, note.start) for line in score.voices for note in within(line, start, phrase.tick)}
    *before, last = (
        [note.pitch for note in sounding_at(score, tick)] for tick in (*sorted(onsets), phrase.tick)
    )
    return [chord for chord in before if chord], last


def has_cadence(score: Score, phrase: PhraseEnd, cadence: str, key: Key) -> bool:
    before, last = last_chords(score, phrase)
    leading, closing = cadence_chords(cadence, key.home, key.minor)
    led = not leading or any(pattern.holds(chord) for pattern in leading for chord in before)
    return bool(last) and led and any(pattern.holds(last) for pattern in closing)
