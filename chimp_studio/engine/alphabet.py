"""A model's symbols, each with a hidden and an observed side, and weighted choices among them."""

from collections.abc import Callable, Collection, Hashable, Mapping
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any, NamedTuple

import numpy as np

from chimp_studio.engine.arrays import Array, offsets


class Selection(NamedTuple):
    """Some of a model's symbols, by rising number, with positive weights."""

    numbers: Array
    weights: Array

    @classmethod
    def of(cls, weights: Array) -> "Selection":
        """From a weight, or a truth value, for every symbol."""
        numbers = weights.nonzero()[0]
        return cls(numbers, weights[numbers].astype(float))

    def __and__(self, other: "Selection") -> "Selection":
        few, many = (self, other) if len(self.numbers) <= len(other.numbers) else (other, self)
        places = many.numbers.searchsorted(few.numbers)
        both = (many.numbers.take(places, mode="clip") == few.numbers).nonzero()[0]
        return Selection(few.numbers[both], few.weights[both] * many.weights[places[both]])


Allowed = Collection[Hashable] | Mapping[Hashable, float] | Callable[[Any], float] | Selection


class Side:
    """The hidden or the observed side. `of[n]` is the place in `values` of the model's symbol number n."""

    def __init__(self, values: list, of: Array) -> None:
        self.values, self.of = values, of

    def select(self, allowed: Allowed) -> Selection:
        if isinstance(allowed, Selection):
            return allowed
        if isinstance(allowed, str):
            raise TypeError(f"Allowed symbols are a collection, such as {{{allowed!r}}}, and not a string.")
        if callable(allowed):
            return Selection.of(_checked([allowed(value) or 0 for value in self.values])[self.of])
        found = [self._symbols_with[value] for value in allowed if value in self._symbols_with]
        if len(found) == 1 and isinstance(allowed, set | frozenset):
            return found[0]
        numbers = np.unique(np.concatenate([self.of[:0], *(selection.numbers for selection in found)]))
        if not isinstance(allowed, Mapping):
            return Selection(numbers, np.ones(len(numbers)))
        weights = _checked([allowed[self.values[place]] for place in self.of[numbers]])
        return Selection(numbers[weights > 0], weights[weights > 0])

    @cached_property
    def _symbols_with(self) -> dict[Hashable, Selection]:
        """The symbols that have each value on this side."""
        numbers, ones = self.of.argsort(kind="stable"), np.ones(len(self.of))
        rows = starmap(slice, pairwise(offsets(np.bincount(self.of)).tolist()))
        return {
            value: Selection(numbers[row], ones[row]) for value, row in zip(self.values, rows, strict=True)
        }


def _checked(answers: list) -> Array:
    """Weights from a test's answers, of which one that is no number, such as a match, counts as 1."""
    weights = np.array(
        [answer if isinstance(answer, float | int | np.number) else 1 for answer in answers], float
    )
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("A weight must be finite and not negative.")
    return weights


class Alphabet:
    """`emission[n]` is the probability of symbol n's observed side given its hidden side."""

    def __init__(self, symbols: list, hidden: Side, observed: Side, emission: Array) -> None:
        self.symbols, self.hidden, self.observed, self.emission = symbols, hidden, observed, emission
        self.numbers = {symbol: number for number, symbol in enumerate(symbols)}
        self.everything = Selection(np.arange(len(symbols)), np.ones(len(symbols)))
        # One place more, for the padding after a sequence that ends early.
        self.objects = np.fromiter([*symbols, None], object, len(symbols) + 1)

    def side(self, hidden: bool) -> Side:
        return self.hidden if hidden else self.observed
