"""Sings one phrase with a section of singers, each a little apart in tuning, timing and timbre."""

from typing import NamedTuple

import numpy as np

from chimp_studio.singing import expression, vocoder
from chimp_studio.singing.analysis import FRAME_RATE, HERTZ
from chimp_studio.singing.phrase import LEAD_SECONDS, TAIL_SECONDS, Phrase
from chimp_studio.singing.stretching import SyllableTimes, lay_out
from chimp_studio.singing.utterance import Utterance


class Singer(NamedTuple):
    level: float
    cents: float
    late_seconds: float
    timbre: float
    vibrato_hertz: float
    vibrato_cents: float


_SOLOIST = Singer(1, 0, 0, 1, 5.5, 28)
# One leads, so that the beating of the others never cancels the note. The levels' squares add up to 1.
_SECTION = (
    Singer(0.82, 0, 0, 1, 5.5, 16),
    Singer(0.36, 7, 0.016, 1.04, 6.0, 20),
    Singer(0.34, -8, -0.010, 0.965, 5.0, 22),
    Singer(0.29, -2, 0.026, 1.015, 5.75, 24),
)
_WANDER_CENTS, _WANDER_HERTZ = 4, 1.5
_DRIFT_CYCLES, _DRIFT_HERTZ = 0.15, 0.5  # of the vibrato, which would otherwise sound mechanical

LEVEL = 0.075  # root mean square of a vowel at mezzo-forte, which leaves room for peaks at fortissimo
_CONSONANT_LIFT = 1.4  # choirs overdo their consonants
_LOUDEST_CONSONANT = 0.7  # beside a vowel
_MOST_VOWEL_LIFT = 2.8
# The harmonics of a high note lie too far apart to outline its vowel, so some breath fills them in.
_BREATH_HERTZ, _BREATH = (250, 500), (0.015, 0.12)

# Shares of the power in each bin. Singing has 3 dB more than speech in the upper formants.
_RING = np.interp(HERTZ, (800, 2500), (1, 2)).astype(np.float32)
_NO_RUMBLE = np.clip((HERTZ - 100) / 200, 0, 1) ** 2
_PERIODIC_IN_VOWELS = 1 / (1 + (HERTZ / 5500) ** 8)
_PERIODIC_IN_CONSONANTS = 1 / (1 + (HERTZ / 3000) ** 8)


def sing(phrase: Phrase, utterance: Utterance) -> np.ndarray:
    """Samples at 44,100 Hz, which begin LEAD_SECONDS before the first note."""
    clock = np.arange((LEAD_SECONDS + phrase.seconds + TAIL_SECONDS) * FRAME_RATE) / FRAME_RATE - LEAD_SECONDS
    layout, source = lay_out(phrase, utterance.marks, clock)
    span = layout.span_at(clock)
    vowel = expression.smooth(1.0 * (clock >= layout.vowel[span]) * (clock < layout.coda[span]))
    pitches, vibrato = expression.melody(phrase, layout, clock)
    hertz = _hertz(pitches)

    spoken = utterance.envelope.astype(np.float32)
    power = np.exp(2 * _rows(spoken, source)) * _RING
    gain = _levelling(np.sqrt(power.sum(axis=1)), vowel, layout, clock)
    power *= _column(LEVEL * gain * expression.dynamics(phrase, layout, clock)) ** 2
    periodic = _PERIODIC_IN_CONSONANTS + _column(vowel) * (_PERIODIC_IN_VOWELS - _PERIODIC_IN_CONSONANTS)
    periodic *= _rows(utterance.voicing[:, None], source)
    breath = _column(np.interp(hertz, _BREATH_HERTZ, _BREATH)) ** 2 * (_column(hertz) < HERTZ)

    draw = np.random.default_rng((phrase.section, len(phrase.text), round(1000 * phrase.seconds)))
    # One noise serves the whole section, which keeps its consonants together.
    sound = vocoder.noise(power * (1 - periodic + breath) * _NO_RUMBLE, draw)
    above = vocoder.power_above(power * periodic)
    phases = vocoder.phasors(_rows(vocoder.minimum_phase(spoken), source), hertz)
    for singer in (_SOLOIST,) if phrase.solo else _SECTION:
        drift = _DRIFT_CYCLES * expression.wander(clock, _DRIFT_HERTZ, draw)
        cycles = singer.vibrato_hertz * clock + drift + draw.random()
        cents = singer.cents + singer.vibrato_cents * vibrato * np.sin(2 * np.pi * cycles)
        cents += _WANDER_CENTS * expression.wander(clock, _WANDER_HERTZ, draw)
        own = np.interp(clock - singer.late_seconds, clock, pitches) + cents / 100
        sound += singer.level * vocoder.harmonics(above, phases, _hertz(own), singer.timbre)
        # Singers whose harmonics were all in step would sweep through one another like a flanger.
        phases *= np.exp(2j * np.pi * draw.random(phases.shape[1])).astype(np.complex64)
    return vocoder.doubled(sound)


def _levelling(levels: np.ndarray, vowel: np.ndarray, layout: SyllableTimes, clock: np.ndarray) -> np.ndarray:
    """The gain that brings every vowel to 1, and each consonant along with the vowels beside it."""
    holds = np.c_[layout.hold, layout.glide].ravel()
    held = np.interp(clock, holds, np.log(np.interp(holds, clock, levels)))
    in_vowels = np.minimum(-np.log(levels), np.log(_MOST_VOWEL_LIFT) - held)
    in_consonants = np.minimum(np.log(_CONSONANT_LIFT) - held, np.log(_LOUDEST_CONSONANT / levels))
    return np.exp(vowel * in_vowels + (1 - vowel) * in_consonants)


def _hertz(pitches: np.ndarray) -> np.ndarray:
    return 440 * 2 ** ((pitches - 69) / 12)


def _column(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32)[:, None]


def _rows(array: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Rows at fractional places."""
    whole = np.minimum(places.astype(int), len(array) - 2)
    lower = array[whole]
    return lower + _column(places - whole) * (array[whole + 1] - lower)
