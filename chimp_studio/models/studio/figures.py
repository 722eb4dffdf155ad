"""The small figures that a voice sings within a beat."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.studio.grid import Grid
from chimp_studio.models.studio.weights import clipped

PER_STEP = 20  # figures listed for each step from one beat to the next
WIDEST = 12  # semitones
# A repertoire's row is three offsets, three strikes and a tie. A tie of -1 fills a list that is short.
_PLAIN, _BLANK = (0, 0, 0, 0, 0, 0, 0), (0, 0, 0, 0, 0, 0, -1)
HALF = 2  # the point on the half beat


class Figures(NamedTuple):
    """`line` has five rows: the semitones from the note on the beat at its four points and on the next beat.

    `struck` has the three points after the beat. `tied` says whether the last note is held into the next.
    """

    line: Array
    struck: Array
    tied: Array

    @classmethod
    def of(cls, rows: Array) -> "Figures":
        """The first axis is a repertoire's row, and then the step to the next beat."""
        return cls(np.concatenate((0 * rows[:1], rows[:3], rows[7:])), rows[3:6], rows[6])

    @property
    def rhythm(self) -> Array:
        return self.struck[0] + 2 * self.struck[1] + 4 * self.struck[2] + 8 * self.tied

    @property
    def onward(self) -> Array:
        """From the beat and from each point after it, the offset of the next note to be struck."""
        offsets = [self.line[-1]]
        for point in (2, 1, 0):
            offsets.append(np.where(self.struck[point], self.line[point + 1], offsets[-1]))
        return np.array(offsets[::-1])

    def traits(self) -> Array:
        """What the other voices and the neighbouring beats hear of each figure: the rows named below."""
        line, moving = self.line, self.struck.any(axis=0)
        coming, going = (2 * clipped(move, 5) + moving for move in (line[-1] - line[-2], self.onward[0]))
        slope = np.sign(line[HALF]) + 1
        return np.array(
            (*line, *self.struck, self.tied, slope, slope != 1, self.rhythm, coming, going, moving)
        )


LINE, STRUCK = slice(5), slice(5, 8)
TIED, SLOPE, SLOPING, RHYTHM, COMING, GOING, MOVING = range(8, 15)


def sung(grid: Grid, pitch: Array, struck: Array) -> Array:
    """Row x beat x voice: the figures that these notes are, as `Figures.of` takes them."""
    on_beats = pitch[..., 0]
    rows = np.zeros((len(_PLAIN) + 1, *on_beats.shape), np.intp)
    rows[:3], rows[3:6] = pitch.transpose(2, 0, 1)[1:] - on_beats, struck.transpose(2, 0, 1)[1:]
    rows[6, :-1] = ~(struck[1:, :, 0] | grid.breath[:-1, None])
    rows[7] = np.concatenate((on_beats[1:], pitch[-1:, :, -1])) - on_beats
    return rows


def commonest(examples: Iterable[Grid]) -> Array:
    """A repertoire: step x figure x row. Each list begins with the plain figure."""
    counts: list[Counter[tuple[int, ...]]] = [Counter({_PLAIN: 10**9}) for _ in range(2 * WIDEST + 1)]
    for grid in examples:
        for *row, step in sung(grid, grid.pitch, grid.struck).reshape(8, -1).T.tolist():
            if max(abs(step), *map(abs, row)) <= WIDEST:
                counts[step + WIDEST][tuple(row)] += 1
    lists = ([figure for figure, seen in count.most_common(PER_STEP) if seen > 1] for count in counts)
    return np.array([found + [_BLANK] * (PER_STEP - len(found)) for found in lists], np.int8)
