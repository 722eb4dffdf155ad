"""Finds the places of many features' weights at once.

A feature's key is its place in the vector of all the tables. On the short lists of an edit, time goes on the
number of calls to numpy, and since a key is linear in its coordinates, one matrix product gives them all.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.studio.weights import Features, Shapes, flat_index


def keys_of(shapes: Shapes, features: Features) -> list[Array]:
    starts = dict(zip(shapes, accumulate(map(prod, shapes.values()), initial=0), strict=False))
    return [starts[name] + flat_index(shapes[name], coordinates) for name, coordinates in features]


def stacked(rows: Iterable[Any], width: int) -> Array:
    """Numbers, rows and blocks of rows as one matrix."""
    return np.vstack([row + np.zeros(width, np.intp) for row in rows])


class Linear:
    """A `function` from integer arrays to rows of integers, which must be linear in them, as a matrix.

    `heights` has the length of each argument's first axis, or 0 where it has only the axes that all share.
    """

    def __init__(self, function: Callable[..., Iterable[Any]], heights: Sequence[int]) -> None:
        starts = list(accumulate((max(height, 1) for height in heights), initial=0))
        self._rows = [slice(at, at + size) if size else at for at, size in zip(starts, heights, strict=False)]
        # The function is tried on each unit vector, and then on zero.
        units = np.eye(starts[-1], starts[-1] + 1, dtype=np.intp)
        values = stacked(function(*(units[rows] for rows in self._rows)), starts[-1] + 1)
        values[:, :-1] -= values[:, -1:]
        assert abs(values).max() < 2**23, "too large for single precision"
        self._matrix = values.astype(np.float32)

    def __call__(self, shape: tuple[int, ...], *arguments: Any) -> Array:
        """Row x `shape`."""
        columns = np.empty((self._matrix.shape[1], *shape), np.float32)
        columns[-1] = 1
        for rows, argument in zip(self._rows, arguments, strict=True):
            columns[rows] = argument
        return self._matrix.dot(columns.reshape(len(columns), -1)).astype(np.intp).reshape(-1, *shape)
