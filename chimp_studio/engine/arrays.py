"""Rows of different lengths kept in flat arrays, and drawing from them."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

Array = np.ndarray
DEAD = -1


def offsets(lengths: Array) -> Array:
    """Where each row starts, and last where they all end."""
    bounds = np.zeros(len(lengths) + 1, np.intp)
    lengths.cumsum(out=bounds[1:])
    return bounds


def runs(starts: Array, lengths: Array) -> Array:
    """The ranges of these starts and lengths, end to end."""
    shifts = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return shifts + np.arange(len(shifts))


def owners(lengths: Array) -> Array:
    """The row of each entry."""
    return np.arange(len(lengths)).repeat(lengths)


def ranks(keys: Array) -> Array:
    """Each non-negative key's place among the distinct keys. Keys that lie close together need no sorting."""
    if not len(keys) or keys.max() > 4 * len(keys):
        return np.unique(keys, return_inverse=True)[1]
    present = np.zeros(keys.max() + 1, bool)
    present[keys] = True
    return (present.cumsum() - 1)[keys]


def group(columns: Sequence[Array]) -> tuple[Array, Array]:
    """Number the distinct rows of non-negative columns in sorted order: one row of each, and every row's."""
    keys = columns[0].astype(np.int64)
    for column in columns[1:]:
        size = int(column.max(initial=0)) + 1
        if int(keys.max(initial=0)) * size >= 2**62:
            keys = ranks(keys)
        keys = keys * size + column
    numbers = ranks(keys)
    examples = np.empty(numbers.max(initial=-1) + 1, np.intp)
    examples[numbers] = np.arange(len(keys))
    return examples, numbers


def log(weights: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(weights)


def pick(weights: Array, uniform: float) -> int:
    """An index in proportion to `weights`. Here and below, a zero is never chosen."""
    sums = np.add.accumulate(weights, dtype=float)
    return int(sums.searchsorted(uniform * sums[-1], "right"))


class RowSampler:
    """Draws many entries at once, each from a given row. `rows` is each entry's row, in sorted order."""

    def __init__(self, rows: Array, weights: Array, size: int) -> None:
        totals = np.bincount(rows, weights, size)
        totals[totals == 0] = 1
        # Each row is scaled to 1, so that a light row is not lost in the running sum of heavy ones.
        shares = weights / totals[rows]
        self._sums = shares.cumsum()
        bounds = np.concatenate(([0.0], self._sums))[offsets(np.bincount(rows, minlength=size))]
        self._low, self._width = bounds[:-1], (bounds[1:] - bounds[:-1]) - bounds[1:] * 2**-51

    def draw_one(self, row: int, uniform: float) -> int:
        return bisect_right(self._sums.data, self._low.item(row) + uniform * self._width.item(row))

    def draw(self, rows: Array, uniforms: Array) -> Array:
        keys = self._low[rows] + uniforms * self._width[rows]
        sums = self._sums
        if len(keys) < max(200, len(sums) // 4):
            return sums.searchsorted(keys, "right")
        # A table over an even grid (Chen and Asau's guide) answers most keys without a search.
        scale = 2.0 ** int(3 * len(keys) / sums[-1]).bit_length()
        guide = np.bincount(np.ceil(sums * scale).astype(np.intp)).cumsum()
        entries = guide[(keys * scale).astype(np.intp)]
        later = (sums[entries] <= keys).nonzero()[0]
        entries[later] = sums.searchsorted(keys[later], "right")
        return entries
