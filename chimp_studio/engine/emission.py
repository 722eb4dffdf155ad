"""The symbols that one position may show, given the state that the trellis chose there."""

from functools import cached_property

import numpy as np

from chimp_studio.engine.alphabet import Alphabet, Selection
from chimp_studio.engine.arrays import Array, RowSampler, pick
from chimp_studio.engine.automata import DEAD
from chimp_studio.engine.layout import Column


class Emission:
    """The thesis's matrix B at one position. `mass`, its row sums by kind, is the thesis's beta factor.

    With `padded`, a sequence that has ended shows the number one past the alphabet's last.
    """

    def __init__(self, alphabet: Alphabet, column: Column, selection: Selection, padded: bool) -> None:
        self.column, self.selection = column, selection
        numbers, weights = selection
        kinds, weights = column.kind_of_symbol[numbers], weights * alphabet.emission[numbers]
        if column.kind_of_symbol is not alphabet.hidden.of:
            live = kinds != DEAD
            numbers, kinds, weights = numbers[live], kinds[live], weights[live]
        if padded:
            numbers = np.append(numbers, len(alphabet.symbols))
            kinds, weights = np.append(kinds, column.kinds - 1), np.append(weights, 1.0)
        self.numbers, self.kinds, self.weights = numbers, kinds, weights
        self._is_new = True
        self.mass = np.bincount(kinds, weights, column.kinds)
        self.state_weights = self.mass[column.kind_of_state]

    def shares(self) -> Array:
        """Each symbol's probability given its kind: the thesis's normalised E."""
        return self.weights / self.mass[self.kinds]

    def ways(self) -> Array:
        """How many symbols each state may show."""
        return np.bincount(self.kinds, minlength=self.column.kinds)[self.column.kind_of_state]

    def best(self) -> tuple[Array, Array]:
        """Each state's likeliest symbol, and its weight."""
        order = np.lexsort((-self.weights, self.kinds))
        order = order[np.diff(self.kinds[order], prepend=-1) > 0]
        numbers, weights = np.zeros(self.column.kinds, np.intp), np.zeros(self.column.kinds)
        numbers[self.kinds[order]], weights[self.kinds[order]] = self.numbers[order], self.weights[order]
        return numbers[self.column.kind_of_state], weights[self.column.kind_of_state]

    def draw_one(self, state: int, uniform: float) -> int:
        if len(self.numbers) == 1:
            return self.numbers.item()
        kind = self.column.kind_of_state.item(state)
        if self._is_new:
            # A pin's emission is often drawn from only once, which would not repay a table. Both
            # ways give the same symbol for the same uniform.
            self._is_new = False
            return self.numbers.item(pick(self.weights * (self.kinds == kind), uniform))
        numbers, sampler = self._sampler
        return numbers.item(sampler.draw_one(kind, uniform))

    def draw(self, states: Array, rng: np.random.Generator) -> Array:
        kinds = self.column.kind_of_state[states.ravel()]
        if self._only_symbols is not None:
            return self._only_symbols[kinds].reshape(states.shape)
        numbers, sampler = self._sampler
        return numbers[sampler.draw(kinds, rng.random(len(kinds)))].reshape(states.shape)

    @cached_property
    def _only_symbols(self) -> Array | None:
        """Each kind's symbol, unless some kind has several."""
        if len(self.numbers) != np.count_nonzero(self.mass):
            return None
        numbers = np.zeros(self.column.kinds, np.intp)
        numbers[self.kinds] = self.numbers
        return numbers

    @cached_property
    def _sampler(self) -> tuple[Array, RowSampler]:
        order = self.kinds.argsort(kind="stable")
        return self.numbers[order], RowSampler(self.kinds[order], self.weights[order], self.column.kinds)
