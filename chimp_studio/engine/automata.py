"""Deterministic weighted automata over any hashable symbols, with failure links."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property

import numpy as np

from chimp_studio.engine.arcs import ArcTable
from chimp_studio.engine.arrays import DEAD, Array
from chimp_studio.engine.failure import FailureStep
from chimp_studio.engine.steps import SparseStep, Step
from chimp_studio.engine.trellis import Trellis


class Automaton(ArcTable):
    """An `ArcTable` as a language: what it accepts, how many sequences, and its product with another."""

    @classmethod
    def from_arcs(
        cls,
        arcs: Mapping[tuple[Hashable, Hashable], Hashable],
        start: Hashable,
        accepting: Iterable[Hashable],
    ) -> "Automaton":
        """From a table of (state, symbol) -> state, with states of any hashable type."""
        names = dict.fromkeys([start, *(state for state, _ in arcs), *arcs.values()])
        states = {state: number for number, state in enumerate(names)}
        letters = {symbol: number for number, symbol in enumerate(dict.fromkeys(s for _, s in arcs))}
        rows = sorted((states[state], letters[symbol], states[to]) for (state, symbol), to in arcs.items())
        final = set(accepting)
        sources, read, targets = np.array(rows, np.intp).reshape(-1, 3).T.copy()
        accepts = np.array([state in final for state in states])
        no_links = np.full(len(states), DEAD), np.zeros(len(states))
        return cls(list(letters), 0, accepts, sources, read, targets, np.ones(len(rows)), *no_links)

    @cached_property
    def step(self) -> Step:
        """One letter's worth of the automaton, for a trellis."""
        if (self.fail != DEAD).any():
            return FailureStep(self)
        live = self.targets != DEAD
        return SparseStep(self.sources[live], self.targets[live], self.weights[live], (len(self), len(self)))

    def accepts(self, sequence: Iterable[Hashable]) -> bool:
        state = self.walk(self.start, (self.numbers.get(symbol, DEAD) for symbol in sequence))
        return state != DEAD and bool(self.accepting[state])

    def count(self, length: int) -> int:
        """The number of accepted sequences of this length."""
        weights: list[Array | None] = [None] * length + [self.accepting]
        weights[0] = (np.arange(len(self)) == self.start) & (self.accepting | (length > 0))
        return Trellis([self.step] * length, weights).count()

    def __and__(self, other: "Automaton") -> "Automaton":
        """The automaton of the sequences that both accept."""
        translated = np.array([other.numbers.get(symbol, DEAD) for symbol in self.symbols], np.intp)
        arcs: dict[tuple[Hashable, Hashable], Hashable] = {}
        seen, frontier = {(self.start, other.start)}, [(self.start, other.start)]
        while frontier:
            mine, theirs = np.array(frontier).T
            places, letters, targets, _ = self.expand(mine)
            followed = other.follow(theirs[places], translated[letters])
            reached = []
            for place, letter, *pair in np.array([places, letters, targets, followed]).T.tolist():
                if pair[1] != DEAD:
                    arcs[frontier[place], self.symbols[letter]] = target = (pair[0], pair[1])
                    if target not in seen:
                        seen.add(target)
                        reached.append(target)
            frontier = reached
        accepting = (pair for pair in seen if self.accepting[pair[0]] and other.accepting[pair[1]])
        return Automaton.from_arcs(arcs, (self.start, other.start), accepting)
