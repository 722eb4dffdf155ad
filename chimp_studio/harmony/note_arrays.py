"""Turns lines of notes into arrays, and finds the note of every line at many ticks at once."""

import struct
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, chain
from operator import iadd
from typing import Any

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.music import FOREVER, Line


def integers(values: Sequence[int]) -> Array:
    """A read-only array; packing is several times quicker than numpy's own reading of a list."""
    return np.frombuffer(struct.Struct(f"{len(values)}q").pack(*values), np.int64)


class NoteArrays:
    """The notes of some lines, one line after another. `firsts` has the index at which each line begins."""

    def __init__(self, lines: Sequence[Line]) -> None:
        fields: list[Any] = reduce(iadd, chain.from_iterable(lines), [])
        del fields[4::5]  # the spellings
        self.columns = integers(fields).reshape(-1, 4).T.copy()
        self.starts, self.durations, self.pitches, self.pinned = self.columns
        sizes = [*map(len, lines)]
        self.firsts = np.array([*accumulate(sizes, initial=0)])[:-1]
        self._numbers = np.arange(len(lines))
        self.line = self._numbers.repeat(sizes)

    def latest(self, ticks: Array) -> Array:
        """Line x tick: the index of the last note to have begun, or of the line's first if none has."""
        # The lines are laid end to end, far apart, so that one search serves them all.
        apart = self._numbers * FOREVER
        latest = (self.starts + apart[self.line])[1:].searchsorted(apart[:, None] + ticks.ravel(), "right")
        return np.maximum(latest, self.firsts[:, None]).reshape(len(apart), *ticks.shape)
