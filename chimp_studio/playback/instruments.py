"""The built-in sounds. Each note is a few ranks of pipes, singers or players, each reading one wavetable."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chimp_studio.document.mixer import SOUNDS
from chimp_studio.music.expression import UNMARKED

RATE = 44100
TABLE_SIZE = 1 << 14
_HIGHEST_HZ = 9000

Samples = NDArray[np.float32]
# Amplitudes, given the harmonics' numbers and their frequencies.
Spectrum = Callable[[np.ndarray, np.ndarray], np.ndarray]
_MOST_HARMONICS = 96
_VELOCITY_POWER = 1.5
_FUNDAMENTAL = 1.2  # beside the strongest harmonic; keeps a low note's pitch plain on small loudspeakers
_PIPE_CUTOFF_HZ, _BODY_CUTOFF_HZ = 3500, 4200
_WEAKEST_SPECTRUM = 0.05  # a rank with next to no harmonics left is not raised to its full level


class Rank(NamedTuple):
    spectrum: Spectrum
    level: float
    attack_seconds: float
    detune_cents: float = 0.0
    vibrato_hz: float = 1.0
    vibrato_cents: float = 0.0


class Instrument(NamedTuple):
    ranks: tuple[Rank, ...]
    release_seconds: float


def hertz(pitch: float) -> float:
    return float(440 * 2 ** ((pitch - 69) / 12))


def amplitude(velocity: float) -> float:
    """Of a note of any sound, beside mezzo-forte. From pianissimo to fortissimo is 14 dB."""
    return float((velocity / UNMARKED) ** _VELOCITY_POWER)


def _pipes(*multiples: int, slope: float, even: float = 1.0) -> Spectrum:
    """Stops at these multiples of the note's frequency. Stopped pipes have weak `even` harmonics."""

    def spectrum(number: np.ndarray, hz: np.ndarray) -> np.ndarray:
        own = number / np.array(multiples)[:, None]
        amplitudes = np.where(own % 1 == 0, own**-slope * np.where(own % 2 == 0, even, 1), 0)
        return amplitudes.sum(axis=0) / (1 + (hz / _PIPE_CUTOFF_HZ) ** 2)

    return spectrum


def _resonances(slope: float, floor: float, *peaks: tuple[float, float, float]) -> Spectrum:
    """A source that falls by `slope`, heard through resonances, each a frequency, a width and a gain."""

    def spectrum(number: np.ndarray, hz: np.ndarray) -> np.ndarray:
        body = floor + sum(gain / (1 + ((hz - centre) / width) ** 2) for centre, width, gain in peaks)
        amplitudes = number**-slope * body / (1 + (hz / _BODY_CUTOFF_HZ) ** 4)
        amplitudes[0] = _FUNDAMENTAL * amplitudes.max()
        return amplitudes

    return spectrum


_AH = _resonances(1.0, 0.03, (300, 150, 0.5), (680, 110, 1.0), (1080, 120, 0.7), (2800, 260, 0.4))
_BOWED = _resonances(1.05, 0.55, (280, 70, 0.5), (480, 110, 0.6), (2400, 700, 0.5))

# The small pipes speak before the large ones, and no two ranks are quite in tune.
ORGAN = Instrument(
    (
        Rank(_pipes(1, slope=2.0), 1.0, 0.05),
        Rank(_pipes(2, slope=2.0), 0.36, 0.03, 1.7),
        Rank(_pipes(3, 4, 8, slope=2.4), 0.24, 0.018, -1.3),
    ),
    0.09,
)
FLUTES = Instrument(
    (Rank(_pipes(1, slope=2.1, even=0.15), 1.0, 0.045), Rank(_pipes(2, slope=3.0), 0.3, 0.02, 1.9)), 0.08
)
# One leads each section, so that the beating of the others never cancels the note.
CHOIR = Instrument(
    (Rank(_AH, 0.95, 0.09, 0, 5.3, 13), Rank(_AH, 0.3, 0.14, 8, 4.7, 21), Rank(_AH, 0.27, 0.17, -7, 5.9, 18)),
    0.16,
)
STRINGS = Instrument(
    (
        Rank(_BOWED, 0.92, 0.11, 0, 5.7, 8),
        Rank(_BOWED, 0.32, 0.16, 6, 6.3, 13),
        Rank(_BOWED, 0.28, 0.2, -7, 5.1, 11),
    ),
    0.2,
)


def instrument_for(program: int) -> Instrument:
    """The built-in sound that is nearest to a General MIDI program."""
    if SOUNDS["choir"] <= program <= 54:
        return CHOIR
    if 40 <= program <= 51:
        return STRINGS
    return FLUTES if 72 <= program <= 79 else ORGAN


@lru_cache(maxsize=128)
def wavetables(instrument: Instrument, pitch: int) -> Samples:
    """One cycle for each rank, end to end, with no harmonic high enough to alias."""
    number = np.arange(1, min(max(int(_HIGHEST_HZ / hertz(pitch)), 1), _MOST_HARMONICS) + 1)
    draw = np.random.default_rng(pitch)
    spectra = np.zeros((len(instrument.ranks), TABLE_SIZE // 2 + 1), np.complex64)
    for row, rank in zip(spectra, instrument.ranks, strict=True):
        amplitudes = rank.spectrum(number, number * hertz(pitch))
        amplitudes *= rank.level / max(float(np.linalg.norm(amplitudes)), _WEAKEST_SPECTRUM)
        # Scattered phases keep the peaks low.
        row[number] = amplitudes * np.exp(2j * np.pi * draw.random(len(number)))
    return (np.fft.irfft(spectra) * (TABLE_SIZE / 2)).astype(np.float32).ravel()
