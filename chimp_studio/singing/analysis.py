"""Describes speech, frame by frame, by what does not depend on its pitch: spectral envelope and voicing.

The envelope follows CheapTrick (Morise, 2015): a window of three periods, then smoothing across harmonics.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

RATE = 22050
HOP = 128
FRAME_RATE = RATE / HOP
BINS = 257
HERTZ = np.linspace(0, RATE / 2, BINS, dtype=np.float32)

_SIZE = 1024
_LOWEST_HZ, _HIGHEST_HZ = 70, 400
_UNVOICED_HZ = 250  # stands for the pitch where there is none, and gives a window of 12 ms
_PERIODICITY = (0.35, 0.6)  # from surely unvoiced to surely voiced
_SPEAKING_OCTAVES = 0.6  # a pitch further from the line's median is a mistake
_OCTAVE_COST = 0.08  # prefers one period to two
# A frame with nearly all its power above this is a hiss, whatever hums under it.
_HISS_HZ, _LEAST_LOW_SHARE = 1200, 0.15
_FLOOR = 1e-10
_WINDOW_PERIODS, _SMOOTHING_HARMONICS, _LIFTER = 3, 2 / 3, 0.3  # as in CheapTrick


class Frames(NamedTuple):
    """`envelope[frame, bin]` is the logarithm of amplitude; `voicing[frame]` runs from 0 to 1."""

    envelope: np.ndarray
    voicing: np.ndarray


def analyse(samples: np.ndarray) -> Frames:
    frames = sliding_window_view(np.pad(samples.astype(np.float32), _SIZE // 2), _SIZE)[::HOP]
    hertz, periodicity = _pitch(frames)
    voicing = np.interp(periodicity, _PERIODICITY, (0, 1))
    usual = np.median(hertz[voicing == 1]) if (voicing == 1).any() else _UNVOICED_HZ
    hertz = np.where(abs(np.log2(hertz / usual)) < _SPEAKING_OCTAVES, hertz, usual)
    hertz = np.where(voicing > 0, hertz, _UNVOICED_HZ)
    envelope = _envelope(frames, hertz.astype(np.float32))
    power = np.exp(2 * envelope)
    low = power[:, HERTZ < _HISS_HZ].sum(axis=1) / power.sum(axis=1)
    return Frames(envelope, (voicing * np.clip(low / _LEAST_LOW_SHARE, 0, 1)).astype(np.float32))


def _pitch(frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pitch of each frame, and the height of its autocorrelation there (Boersma, 1993)."""
    width = 768
    window = np.hanning(width).astype(np.float32)
    middle = frames[:, (_SIZE - width) // 2 : (_SIZE + width) // 2]
    # Only the band under 1.4 kHz is kept, which says most about pitch and halves the work.
    power = abs(np.fft.rfft(middle * window, _SIZE)[:, 2:64]) ** 2
    correlation = np.fft.irfft(np.pad(power, ((0, 0), (2, 0))), _SIZE // 2)
    own = np.fft.irfft(abs(np.fft.rfft(window, _SIZE)[:64]) ** 2, _SIZE // 2)
    lags = np.arange(RATE // 2 // _HIGHEST_HZ, RATE // 2 // _LOWEST_HZ)
    heights = correlation[:, lags] / (correlation[:, :1] + _FLOOR) / np.maximum(own[lags] / own[0], 0.5)
    best = (heights - _OCTAVE_COST * np.log2(lags)).argmax(axis=1)
    return RATE / 2 / lags[best], heights[np.arange(len(best)), best]


def _envelope(frames: np.ndarray, hertz: np.ndarray) -> np.ndarray:
    periods = np.arange(-_SIZE // 2, _SIZE // 2, dtype=np.float32) * (hertz[:, None] / RATE)
    window = 1 + np.cos(np.clip(periods / (_WINDOW_PERIODS / 2), -1, 1) * np.float32(np.pi))
    window /= np.linalg.norm(window, axis=1, keepdims=True)
    power = abs(np.fft.rfft(frames * window)[:, ::2]) ** 2
    # Speech says nothing about what lies under its own pitch, where a bass may sing.
    first = np.rint(hertz / HERTZ[1]).astype(int)[:, None]
    power = np.take_along_axis(power, np.maximum(np.arange(BINS), first), axis=1)
    power = _smoothed(power, hertz * _SMOOTHING_HARMONICS / HERTZ[1])
    quefrency = np.minimum(np.arange(512), np.arange(512, 0, -1)).astype(np.float32) * (hertz[:, None] / RATE)
    lifter = np.sinc(quefrency) * (1 + _LIFTER - _LIFTER * np.cos(2 * np.float32(np.pi) * quefrency))
    return np.fft.rfft(np.fft.irfft(0.5 * np.log(power + _FLOOR)) * lifter).real.astype(np.float32)


def _smoothed(power: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """The mean of each row over `widths[row]` bins around each bin."""
    reach = int(widths.max() / 2) + 1
    padded = np.pad(power, ((0, 0), (reach, reach)), mode="edge")
    total = np.zeros_like(power)
    for shift in range(-reach, reach + 1):
        weight = np.clip(widths / 2 + 0.5 - abs(shift), 0, 1) / widths
        total += weight[:, None] * padded[:, reach + shift : reach + shift + BINS]
    return total
