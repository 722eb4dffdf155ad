"""Lists the figures that each voice could sing in each beat.

The same few situations recur, so each list is made once. Figures are known by number.
"""

from array import array
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.studio.figure_scores import figure_keys
from chimp_studio.models.studio.figures import PER_STEP, WIDEST, Figures
from chimp_studio.models.studio.grid import POINTS, TOGETHER, Grid
from chimp_studio.models.studio.layout import Domains

Row = tuple[int, ...]

_FREE = -128  # in place of a fixed note's offset
# A set of offsets has a bit for each, from -WIDEST up. No voice can sing the bit above them.
_IMPOSSIBLE = 1 << 2 * WIDEST + 1


class Candidates(NamedTuple):
    """Beat x voice x candidate. The first is the plain figure, which is never `barred`.

    `present` is 1 for the figure of the present take, and half as much more or less for a tie.
    """

    numbers: Array
    barred: Array
    present: Array


class Repertoire:
    """`keys` and `traits` have a column for each figure that has been numbered."""

    def __init__(self, listed: Array) -> None:
        self._listed: list[list[Row]] = [[*map(tuple, rows)] for rows in listed.tolist()]
        self._numbers: dict[Row, int] = {}
        self._candidates = lru_cache(maxsize=4096)(self._list_candidates)
        self._fitted = lru_cache(maxsize=1024)(self._fit)
        # An edit often leaves a familiar figure before an unfamiliar step.
        familiar = sorted({row for rows in self._listed for row in rows if row[-1] >= 0})
        for step, rows in enumerate(self._listed, -WIDEST):
            for row in (*rows, *familiar):
                self._number((*row[:-1], max(row[-1], 0), step))
        self.keys, self.traits = self._described(0)

    def propose(
        self, grid: Grid, on_beats: Array, singable: list[Domains] | None, closeness: Array
    ) -> Candidates:
        """Every listed figure between the pitches `on_beats`, with fixed notes laid over it.

        Where there is `closeness`, a present figure that is not listed takes the place of the rarest.
        """
        after, on_beat, breath = grid.shifted(1), on_beats[..., None], grid.breath.copy()
        breath[-1] = True
        situations = np.empty((*on_beats.shape, 4 * POINTS + 8), np.int8)
        situations[..., :4] = np.where(grid.pitch > 0, grid.pitch - on_beat, _FREE)
        situations[..., 4:8], situations[..., 12:16] = grid.struck, grid.was_struck
        situations[..., 8:12] = (grid.was - on_beat) * (closeness != 0)[:, None, None]
        situations[..., 16], situations[..., 17] = on_beats[after] - on_beats, grid.pitch[after, :, 0] != 0
        situations[..., 18:20] = situations[after, :, 4:13:8]
        together = grid.onset[after] == TOGETHER
        situations[..., 20:] = np.array((grid.room, breath, together, closeness > 0)).T[:, None]
        ranges = chain.from_iterable(singable) if singable else repeat(None)
        beyond, ways_back = zip(*map(_unsingable, ranges, on_beats.ravel().tolist()), strict=True)
        lists = map(self._candidates, situations.view(f"V{situations.shape[-1]}").ravel().tolist(), ways_back)
        found = np.frombuffer(b"".join(lists), np.int32).reshape(*on_beats.shape, 3, PER_STEP)
        if len(self._numbers) > self.keys.shape[1]:
            keys, traits = self._described(self.keys.shape[1])
            self.keys, self.traits = np.hstack((self.keys, keys)), np.hstack((self.traits, traits))
        barred = found[:, :, 1] & np.array(beyond, np.int32).reshape(on_beat.shape)
        return Candidates(found[:, :, 0], barred.astype(bool), found[:, :, 2].view(np.float32))

    def _list_candidates(self, situation: bytes, way_back: int) -> bytes:
        values = tuple(array("b", situation))
        fixed, struck, was, was_struck = values[:4], values[4:8], values[8:12], values[12:16]
        step, meets_fixed, next_struck, next_was_struck, room, breath, together, keeping = values[16:]
        present = (*was[1:], *was_struck[1:], int(was[-1] == step and not (next_was_struck or breath)))
        usable = keeping and was[0] == 0 and max(map(abs, was)) <= WIDEST
        rare = present if usable and present not in self._listed_for(step) else None
        # No tie leads to a fixed note that is struck, across a breath, or into a syllable that all sing.
        if fixed[-1] != _FREE:
            tie, may_tie = int(meets_fixed and not (next_struck or breath)), False
        else:
            tie, may_tie = None, not ((meets_fixed and next_struck) or breath or together)
        rows, listed = self._fitted(step, room, fixed, struck, tie, may_tie, rare, way_back)
        likeness = [(row[:-1] == present[:-1]) + row[-1] * (present[-1] - 0.5) for row in rows]
        return listed + array("f", likeness).tobytes()

    def _fit(
        self,
        step: int,
        room: int,
        fixed: Row,
        struck: Row,
        fixed_tie: int | None,
        may_tie: bool,
        rare: Row | None,
        way_back: int,
    ) -> tuple[list[Row], bytes]:
        """The figures; and their numbers, followed by the set of offsets that each would add."""
        plain, *others = self._listed_for(step)
        free = [point for point in range(POINTS - 1) if fixed[point + 1] == _FREE]
        room = room if abs(step) <= WIDEST else 1
        # After a pin that lies out of range, even the plain figure must come back into it.
        listed = (way_back,) * 3 + plain[3:] if way_back else plain, *others[:-1], rare or others[-1]
        rows, added = list[Row](), []
        for row in listed if free else listed[:1]:
            notes, tie = 4 if row[3] or row[5] else 1 + row[4], row[6]
            laid = [*fixed[1:], *struck[1:], max(tie, 0) if fixed_tie is None else fixed_tie]
            for point in free:
                # A note is struck where a fixed one ends.
                laid[point], laid[point + 3] = row[point], row[point + 3] | (fixed[point] != _FREE)
            if not rows:
                added.append(0)
            elif tie < 0 or notes > room or (tie and not may_tie):
                added.append(_IMPOSSIBLE)
            else:
                added.append(sum({1 << row[point] + WIDEST for point in free}))
            rows.append(tuple(laid))
        numbers, spare = [self._number((*row, step)) for row in rows], PER_STEP - len(rows)
        numbers += numbers[:1] * spare + added + [_IMPOSSIBLE] * spare
        return rows + rows[:1] * spare, array("i", numbers).tobytes()

    def _listed_for(self, step: int) -> list[Row]:
        return self._listed[min(max(step, -WIDEST), WIDEST) + WIDEST]

    def _number(self, figure: Row) -> int:
        return self._numbers.setdefault(figure, len(self._numbers))

    def _described(self, first: int) -> tuple[Array, Array]:
        figures = Figures.of(np.array(list(self._numbers)[first:]).T)
        return figure_keys(figures), figures.traits()


def repertoire_of(listed: Array) -> Repertoire:
    return _repertoire(listed.astype(np.int8).tobytes())


@lru_cache(maxsize=3)
def _repertoire(listed: bytes) -> Repertoire:
    return Repertoire(np.frombuffer(listed, np.int8).reshape(2 * WIDEST + 1, PER_STEP, -1))


@lru_cache(maxsize=1024)
def _unsingable(pitches: tuple[int, ...] | None, on_beat: int) -> tuple[int, int]:
    """The set of offsets from its note on the beat that a voice cannot sing, and the nearest that it can."""
    offsets = [pitch - on_beat for pitch in pitches] if pitches else range(-WIDEST, WIDEST + 1)
    return ~sum(1 << offset + WIDEST for offset in offsets if abs(offset) <= WIDEST), min(offsets, key=abs)
