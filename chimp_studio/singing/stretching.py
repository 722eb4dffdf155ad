"""Lays speech over the notes: each vowel on its beat and held, and its consonants before it."""

from typing import NamedTuple

import numpy as np

from chimp_studio.singing.analysis import FRAME_RATE
from chimp_studio.singing.phrase import LEAD_SECONDS, Phrase

# The most that consonants take of a syllable, and of the last of several notes that it has.
_CONSONANT_SHARE, _MELISMA_SHARE = 0.45, 0.52
# How many times longer than in speech consonants take, and the two ends of a vowel. Tuned on a recogniser.
_CONSONANT_STRETCH, _VOWEL_STRETCH = 1.45, 2.2
# The part of a spoken vowel that is held. A diphthong is held on its first sound.
_HOLD, _DIPHTHONG_HOLD = (0.3, 0.5), (0.2, 0.3)
_DIPHTHONG_SECONDS = 0.2  # the turn to its second sound, where the note is long enough
_DIPHTHONGS = frozenset(("aɪ", "aʊ", "ɔɪ", "eɪ", "əʊ"))
_LONGEST_OPENING = 0.9 * LEAD_SECONDS  # of the first consonants, which leaves room to fade in


class SyllableTimes(NamedTuple):
    """For each span, the seconds at which the parts of its syllable begin, and at which it is over."""

    onset: np.ndarray
    vowel: np.ndarray
    hold: np.ndarray
    glide: np.ndarray
    coda: np.ndarray
    end: np.ndarray

    def span_at(self, clock: np.ndarray) -> np.ndarray:
        return (np.searchsorted(self.onset, clock, "right") - 1).clip(0)


def lay_out(phrase: Phrase, marks: np.ndarray, clock: np.ndarray) -> tuple[SyllableTimes, np.ndarray]:
    """Also gives the frame of the speech, with a fraction, that is heard at each time of `clock`."""
    spans = phrase.spans
    spoken = marks[[span.syllable for span in spans]]
    stretches = (_CONSONANT_STRETCH, _VOWEL_STRETCH, _CONSONANT_STRETCH)
    onsets, vowels, codas = (np.diff(spoken) / FRAME_RATE * stretches).T
    times, frames = [], []
    begun = -min(onsets[0], _LONGEST_OPENING)
    for at, (syllable, start, end) in enumerate(spans):
        following, onset = (spans[at + 1].start, onsets[at + 1]) if at + 1 < len(spans) else (np.inf, 0.0)
        # The next onset has any rest to itself, and shares what it takes from this note with the coda.
        taken = codas[at] + max(0.0, onset - (following - end))
        last_note = max([start, *(tone.start for tone in phrase.tones if tone.start < end)])
        room = min(_CONSONANT_SHARE * (end - start), _MELISMA_SHARE * (end - last_note))
        squeeze = min(1.0, room / max(taken, 1e-6))
        coda = end - taken * squeeze
        over = coda + codas[at] * squeeze
        sung = phrase.text[syllable]
        first, last = _DIPHTHONG_HOLD if sung.vowel in _DIPHTHONGS or sung.coda[:1] == ("ɹ",) else _HOLD
        whole = min(vowels[at], coda - start)
        hold, glide = start + first * whole, coda - (1 - last) * whole
        if sung.vowel in _DIPHTHONGS:
            glide = min(glide, coda - min(_DIPHTHONG_SECONDS, (coda - hold) / 2))
        times.append((begun, start, hold, glide, coda, over))
        frames.append(np.insert(1.0 * spoken[at], 2, np.interp((first, last), (0, 1), spoken[at, 1:3])))
        begun = max(over, following - onset)
    return SyllableTimes(*np.transpose(times)), np.interp(clock, np.ravel(times), np.ravel(frames))
