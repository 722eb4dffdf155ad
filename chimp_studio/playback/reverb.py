"""A little reverberation, from a network of eight delay lines that feed one another."""

import numpy as np

from chimp_studio.playback.instruments import RATE, Samples

DECAY_SECONDS = 1.7
# Primes, in samples, picked so that the room favours no note of the scale by much.
_DELAYS = np.array([1409, 1697, 1811, 2089, 2591, 2719, 3079, 3391])
LONGEST_BLOCK = 1400  # under the shortest delay, so that a block never hears itself
_WET = 0.1
_PAIR: Samples = np.array([[1, 1], [1, -1]], np.float32)
_HADAMARD = np.kron(_PAIR, np.kron(_PAIR, _PAIR))
_FEEDBACK = (_HADAMARD / np.sqrt(8) * 1e-3 ** (_DELAYS / RATE / DECAY_SECONDS)).astype(np.float32)
_INTO = np.array([[1, 0], [0, 1], [-1, 0], [0, 1], [0, -1], [1, 0], [0, 1], [1, 0]], np.float32) * 0.7
_OUT_OF = _HADAMARD[[3, 5]] * np.float32(_WET)


class Reverb:
    def __init__(self) -> None:
        self._past = np.zeros((len(_DELAYS), 1 << 15), np.float32)
        self._kept = self._now = int(_DELAYS.max()) + 1

    def reflections(self, dry: Samples) -> Samples:
        """What the room adds to the next block, of shape (2, frames), with at most LONGEST_BLOCK frames."""
        frames = dry.shape[1]
        if self._now + frames > self._past.shape[1]:
            self._past[:, : self._kept] = self._past[:, self._now - self._kept : self._now]
            self._now = self._kept
        starts = (self._now - _DELAYS).tolist()
        lines = np.array([line[at - 1 : at + frames] for line, at in zip(self._past, starts, strict=True)])
        # Averaging neighbours makes high sounds die sooner, as air does.
        damped = (lines[:, 1:] + lines[:, :-1]) * 0.5
        # The tiny offset keeps a fading tail out of the slow denormal numbers.
        self._past[:, self._now : self._now + frames] = _FEEDBACK @ damped + _INTO @ dry + 1e-20
        self._now += frames
        return np.matmul(_OUT_OF, damped, dtype=np.float32)
