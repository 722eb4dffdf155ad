"""How a singer moves through a phrase: the pitch and the loudness of each frame."""

import numpy as np

from chimp_studio.singing.analysis import FRAME_RATE
from chimp_studio.singing.phrase import Phrase
from chimp_studio.singing.stretching import SyllableTimes

_GLIDE_SECONDS = 0.08
_VIBRATO_WAITS, _VIBRATO_GROWS = 0.22, 0.35  # seconds
# In decibels: the swell of a phrase and of a note, a semitone's rise, and what a weak syllable loses.
_PHRASE_ARCH, _NOTE_ARCH, _PER_SEMITONE, _WEAK = 3.0, 1.0, 0.15, 1.2
_FADE_SECONDS, _CONSONANT_FADE_SECONDS = 0.12, 0.03
_DIP, _DIP_SECONDS = 0.3, 0.045
SMOOTHING_SECONDS = 0.02
_WANDER_RATES = 0.4, 1.6  # the range of its three sines, as shares of the rate asked for
_WANDER_LEVEL = 0.8  # gives their sum about unit power
_ARCH_SKEW, _ARCH_MEAN = 1.2, 0.6


def smooth(values: np.ndarray, seconds: float = SMOOTHING_SECONDS) -> np.ndarray:
    reach = max(1, round(seconds * FRAME_RATE / 2))
    window = np.hanning(2 * reach + 3)[1:-1]
    return np.convolve(np.pad(values, reach, mode="edge"), window / window.sum(), "valid")


def wander(clock: np.ndarray, hertz: float, draw: np.random.Generator) -> np.ndarray:
    """A slow random curve of about unit size."""
    rates = hertz * draw.uniform(*_WANDER_RATES, (3, 1))
    return _WANDER_LEVEL * np.sin(2 * np.pi * (rates * clock + draw.random((3, 1)))).sum(axis=0)


def melody(phrase: Phrase, layout: SyllableTimes, clock: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pitch of each frame, and how far its vibrato has grown, from 0 to 1."""
    starts, ends, pitches, *_ = np.transpose(phrase.tones)
    glide = min(_GLIDE_SECONDS, (ends - starts).min() / 2)
    # The pitch moves during the consonants where there are any, so that the vowel begins in tune.
    span = layout.span_at(starts)
    consonants = (layout.vowel[span] == starts) * (starts - layout.onset[span])
    tone = _tone_at(starts - np.clip(consonants, glide / 4, 3 * glide / 4), clock)
    grown = np.clip((clock - starts[tone] - _VIBRATO_WAITS) / _VIBRATO_GROWS, 0, 1)
    return smooth(pitches[tone], glide), smooth(grown, _GLIDE_SECONDS)


def dynamics(phrase: Phrase, layout: SyllableTimes, clock: np.ndarray) -> np.ndarray:
    """The amplitude of each frame: the notes' own loudness, shaped as a phrase, and 0 in the rests."""
    starts, ends, pitches, loudness, final = np.transpose(phrase.tones)
    tone, span = _tone_at(starts - SMOOTHING_SECONDS, clock), layout.span_at(clock)
    progress = np.clip((clock - starts[tone]) / (ends - starts)[tone], 0, 1)
    marked = loudness[tone] + progress * (final - loudness)[tone]
    syllables = [phrase.text[each.syllable] for each in phrase.spans]
    decibels = (
        _PHRASE_ARCH * _arch(clock / phrase.seconds)
        + _NOTE_ARCH * _arch(progress)
        + _PER_SEMITONE * (pitches - pitches.mean())[tone]
        - _WEAK * np.array([not syllable.stressed for syllable in syllables])[span]
    )
    gate = 1.0 * (clock >= layout.onset[span]) * (clock < layout.end[span])
    held = (clock > layout.hold[span]) & (clock < layout.glide[span])
    gate[held & (clock > ends[tone])] = 0
    # A note that is repeated on one vowel is marked by a dip.
    for start in starts[1:][pitches[1:] == pitches[:-1]]:
        gate[held & (clock > start - _DIP_SECONDS) & (clock < start)] *= _DIP
    # Before a breath the sound dies away, and does not stop dead.
    for at in np.flatnonzero(np.append(layout.onset[1:], np.inf) > layout.end + SMOOTHING_SECONDS):
        longest = _CONSONANT_FADE_SECONDS if syllables[at].coda else _FADE_SECONDS
        fade = min(longest, (layout.end[at] - layout.vowel[at]) / 3)
        gate[span == at] *= np.clip((layout.end[at] - clock[span == at]) / fade, 0, 1)
    return smooth(marked * 10 ** (decibels / 20), _FADE_SECONDS) * smooth(gate)


def _tone_at(starts: np.ndarray, clock: np.ndarray) -> np.ndarray:
    return (np.searchsorted(starts, clock, "right") - 1).clip(0)


def _arch(progress: np.ndarray) -> np.ndarray:
    """Rises by 1 to just past the middle and falls again, about a mean of 0."""
    return np.sin(np.pi * np.clip(progress, 0, 1) ** _ARCH_SKEW) - _ARCH_MEAN
