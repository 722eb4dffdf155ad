"""Log-linear scores: named tables of weights, and the features that index them."""

import io
from collections.abc import Iterable, Mapping
from math import prod
from typing import Any

import numpy as np

from chimp_studio.harmony.sonorities import Array

Shapes = Mapping[str, tuple[int, ...]]
# A table's name, and one coordinate for each of its axes. The coordinates broadcast together.
Features = Iterable[tuple[str, tuple[Any, ...]]]

FORBIDDEN = -1e4
# Tables over every step between two pitches, with the falling ones at the end, where negative indices go.
# On small arrays a look-up is several times faster than the arithmetic.
_STEPS = np.r_[:256, -256:0]
_CLIPPED = [np.clip(_STEPS + reach, 0, 2 * reach) for reach in range(14)]
_LEAP_CLASS = np.digitize(_STEPS, (-2, 0, 1, 3))
_FEW = 600  # from this many coordinates on, one flat index is quicker than numpy's several


class Weights:
    """Tables that are views of one vector, so that training and blending treat them alike."""

    def __init__(self, shapes: Shapes, vector: Array | None = None) -> None:
        ends = np.cumsum([prod(shape) for shape in shapes.values()])
        self.shapes = shapes
        self.vector = np.zeros(ends[-1], np.float32) if vector is None else vector
        parts = np.split(self.vector, ends[:-1])
        self.tables = {name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=True)}

    def score(self, features: Features, axes: int) -> Array:
        """The sum of the features' weights, also summed over any axes before the last `axes`."""
        total: Any = None
        for name, coordinates in features:
            table = self.tables[name]
            few = getattr(coordinates[-1], "size", 1) < _FEW and getattr(coordinates[0], "size", 1) < _FEW
            term = table[coordinates] if few else table.take(flat_index(table.shape, coordinates))
            while term.ndim > axes:
                term = np.add.reduce(term)
            total = term if total is None else total + term
        return total

    def count(self, features: Features, amount: float) -> None:
        for name, coordinates in features:
            table = self.tables[name]
            np.add.at(table.reshape(-1), np.ravel(flat_index(table.shape, coordinates)), np.float32(amount))


def packed(arrays: Mapping[str, Array]) -> bytes:
    """As a NumPy archive without pickles."""
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return file.getvalue()


def flat_index(shape: tuple[int, ...], coordinates: tuple[Any, ...]) -> Array:
    index = coordinates[0]
    for coordinate, size in zip(coordinates[1:], shape[1:], strict=True):
        index = index * np.intp(size) + coordinate
    return index


def clipped(values: Array, reach: int) -> Array:
    """Signed values as coordinates on an axis of 2 * reach + 1."""
    return _CLIPPED[reach].take(values)


def flag(truths: Array) -> Array:
    """Truths as coordinates; numpy would take them for a mask."""
    return truths.view(np.int8)


def leap_class(steps: Array) -> Array:
    """0 to 4: leap down, step down, no move, step up, leap up."""
    return _LEAP_CLASS.take(steps)
