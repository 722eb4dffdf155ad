"""The arcs and failure links of an automaton as arrays, and the ways of following them."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chimp_studio.engine.arrays import DEAD, Array, offsets, owners, runs


@dataclass(eq=False, repr=False)
class ArcTable:
    """States are numbers, and letters are places in `symbols`. Arcs are sorted by source, then letter.

    A state with no arc for a letter reads it as the state `fail` does, at `discount` times the weight;
    that state has an arc for every letter that this one has. An arc or a link to DEAD rejects.
    """

    symbols: list
    start: int
    accepting: Array
    sources: Array
    letters: Array
    targets: Array
    weights: Array
    fail: Array
    discount: Array

    def __len__(self) -> int:
        return len(self.accepting)

    @cached_property
    def numbers(self) -> dict[Hashable, int]:
        return {symbol: number for number, symbol in enumerate(self.symbols)}

    @cached_property
    def bounds(self) -> Array:
        """Where each state's own arcs begin."""
        return offsets(np.bincount(self.sources, minlength=len(self)))

    def walk(self, state: int, letters: Iterable[int]) -> int:
        """The state after reading `letters`."""
        bounds, known, targets = self.bounds.data, self.letters.data, self.targets.data
        for letter in letters:
            while state != DEAD:
                arc = bisect_left(known, letter, bounds[state], bounds[state + 1])
                if arc < bounds[state + 1] and known[arc] == letter:
                    state = targets[arc]
                    break
                state = self.fail.data[state]
        return state

    def find(self, states: Array, letters: Array) -> Array:
        """Each state's own arc for its letter, or DEAD."""
        keys = states * len(self.symbols) + letters
        arcs = self._keys.searchsorted(keys)
        return np.where((self._keys[arcs] == keys) & (letters != DEAD), arcs, DEAD)

    def follow(self, states: Array, letters: Array) -> Array:
        """The state that each of `states` reaches on its letter."""
        reached, waiting = np.full(len(states), DEAD), np.arange(len(states))
        while len(waiting):
            arcs = self.find(states, letters[waiting])
            found = arcs != DEAD
            reached[waiting[found]] = self.targets[arcs[found]]
            going = ~found & (self.fail[states] != DEAD)
            waiting, states = waiting[going], self.fail[states[going]]
        return reached

    def expand(self, states: Array) -> tuple[Array, Array, Array, Array]:
        """Every live arc of `states`, own or inherited: place in `states`, letter, target and weight."""
        found = []
        places, scale, heirs = np.arange(len(states)), np.ones(len(states)), None
        while True:
            degrees = self.bounds[states + 1] - self.bounds[states]
            rows, arcs = owners(degrees), runs(self.bounds[states], degrees)
            live = self.targets[arcs] != DEAD
            if heirs is not None:
                live &= self.find(heirs[rows], self.letters[arcs]) == DEAD
            found.append((places[rows[live]], arcs[live], scale[rows[live]]))
            going = self.fail[states] != DEAD
            if not going.any():
                break
            heirs = states[going]
            places, scale, states = places[going], scale[going] * self.discount[heirs], self.fail[heirs]
        places, arcs, scale = map(np.concatenate, zip(*found, strict=True))
        order = places.argsort(kind="stable")
        arcs = arcs[order]
        return places[order], self.letters[arcs], self.targets[arcs], self.weights[arcs] * scale[order]

    def most_arcs(self, states: Array) -> Array:
        """A bound on the number of arcs that `expand` finds for each state."""
        while (self.fail[states] != DEAD).any():
            states = np.where(self.fail[states] == DEAD, states, self.fail[states])
        return self.bounds[states + 1] - self.bounds[states]

    @cached_property
    def _keys(self) -> Array:
        return np.append(self.sources * len(self.symbols) + self.letters, np.iinfo(np.intp).max)
