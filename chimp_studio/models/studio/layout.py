"""Casts any choir in the four parts that a style has weights for: top, upper inner, lower inner and bass."""

from functools import lru_cache

import numpy as np

from chimp_studio.harmony.sonorities import CLASS
from chimp_studio.music import SATB, Choir
from chimp_studio.music.choir import KEYBOARD

PARTS = 4
TOP, BASS = 0, PARTS - 1
PAIRS = 6  # of different parts
REACH = 35  # each voice is scored within three octaves, and folded into them if it is pinned beyond
Domains = tuple[tuple[int, ...], ...]  # for each voice, the pitches that it may have

_PARTS_OF = {2: (0, 3), 3: (0, 1, 3), 4: (0, 1, 2, 3), 5: (0, 1, 1, 2, 3), 6: (0, 1, 1, 2, 2, 3)}
# The number of each pair of parts. Two voices of one part are scored as the two inner parts are.
_PAIR = np.full((PARTS, PARTS), 3)
_PAIR[np.triu_indices(PARTS, 1)] = range(PAIRS)
# The gaps between neighbouring voices that are listed, by the lower one's part. Many voices lie closer,
# and must not cross, or there would be millions of voicings.
_GAPS = {1: (-5, 16), 2: (-5, 19), 3: (-5, 28)}
_CROWDED_GAPS = {1: (0, 9), 2: (0, 12), 3: (0, 19)}
_HAND_GAPS = {1: (0, 12), 2: (0, 16), 3: (0, 12)}  # at a keyboard, each hand has two voices within an octave


class Layout:
    """Columns have a row for each voice. `upper` and `lower` list the pairs of voices.

    By a voice's `row` plus its pitch, `register` is that pitch as its part would have it, and `height` is its
    place within the voice's reach.
    """

    def __init__(self, choir: Choir) -> None:
        self.size, parts = len(choir), _PARTS_OF[len(choir)]
        self.voice, self.part = np.arange(self.size)[:, None], np.array(parts)[:, None]
        self.top, self.bass = self.part == TOP, self.part == BASS
        self.upper, self.lower = np.triu_indices(self.size, 1)
        self.pair = _PAIR[self.part[self.upper], self.part[self.lower]]
        gaps = _CROWDED_GAPS if self.size > PARTS else _HAND_GAPS if choir[0].role == KEYBOARD else _GAPS
        self.gaps = [gaps[part] for part in parts[1:]]
        shift = np.array(
            [[round(SATB[part].middle - voice.middle)] for part, voice in zip(parts, choir, strict=True)]
        )
        self.row, self.register = 128 * self.voice, np.clip(np.arange(128) + shift, 0, 127)
        lowest = [round(voice.middle) - REACH // 2 for voice in choir]
        above = np.arange(128) - np.array(lowest)[:, None]
        self.height = np.clip(above, CLASS[above], REACH - 11 + CLASS[above])
        self.domains: Domains = tuple(
            tuple(range(max(voice.low, floor), min(voice.high, floor + REACH) + 1))
            for voice, floor in zip(choir, lowest, strict=True)
        )


layout_of = lru_cache(maxsize=8)(Layout)
