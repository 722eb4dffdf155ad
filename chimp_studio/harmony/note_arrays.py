"""Turns lines of notes into arrays, and finds the note of every line at many ticks at once."""

import struct
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.music import FOREVER, Line, Note


def integers(values: Sequence[int]) -> Array:
    """A read-only array; packing is several times quicker than numpy's own reading of a list."""
    return np.frombuffer(struct.pack(f"{len(values)}q", *values), np.int64)


class NoteArrays:
    """The notes of some lines, one line after another. `firsts` has the index at which each line begins."""

    def __init__(self, lines: Sequence[Line]) -> None:
        notes: Iterable[Note] = chain.from_iterable(lines)
        starts, durations, pitches, pinned, _ = [*zip(*notes, strict=True)] or [()] * 5
        self.columns = integers(starts + durations + pitches + pinned).reshape(4, -1)
        self.starts, self.durations, self.pitches, self.pinned = self.columns
        sizes, self._apart = (
            np.array([*map(len, lines)], np.intp),
            np.arange(0, len(lines) * FOREVER, FOREVER),
        )
        self.firsts, self.line = sizes.cumsum() - sizes, np.arange(len(lines)).repeat(sizes)

    def latest(self, ticks: Array) -> Array:
        """Line x tick: the index of the last note to have begun, or of the line's first if none has."""
        # The lines are laid end to end, far apart, so that one search serves them all.
        after = (self.starts + self._apart[self.line]).searchsorted(np.add.outer(self._apart, ticks), "right")
        return np.maximum(after - 1, self.firsts.reshape(-1, *[1] * ticks.ndim))
