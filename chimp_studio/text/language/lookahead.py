"""A line's constraints, and the engine's backward messages under them, which steer the language model.

A hidden Markov model of parts of speech stands in for the language model on the words that are yet to come,
as in Ctrl-G (Zhang et al., 2024). Its message `ahead[syllable, tag]` is the probability that the rest of the
line keeps every constraint, once a word with that tag has ended there. It is zero only at a dead end.
"""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.engine.trellis import Trellis
from chimp_studio.text.language.vocabulary import TagChain
from chimp_studio.text.verse import Word


class PinnedWord(NamedTuple):
    """It is followed by the place `end`. `tags` is the probability of the word given each tag."""

    word: Word
    end: int
    tags: Array


class Constraints:
    """`weights[place, entry]` is the log weight of a word that starts there and takes `lengths[entry]`.

    `emissions[entry, tag]` is the probability of a word given its tag.
    """

    def __init__(
        self,
        chain: TagChain,
        emissions: Array,
        lengths: Array,
        weights: Array,
        pins: Mapping[int, PinnedWord],
        hinted: Collection[int] = (),
    ) -> None:
        self.chain, self.emissions, self.lengths, self.pins = chain, emissions, lengths, pins
        self.size, self.weights, self.hinted = len(weights), weights.copy(), hinted
        stop = self.size
        for place in reversed(range(self.size)):
            stop = place if any(start <= place < pin.end for start, pin in pins.items()) else stop
            self.weights[place, lengths > stop - place] = -np.inf

    @cached_property
    def last_words(self) -> Array:
        """The log weight of each entry as the line's last word."""
        starts = self.size - self.lengths
        return np.where(starts >= 0, self.weights[starts.clip(0), np.arange(len(starts))], -np.inf)

    @cached_property
    def masses(self) -> Array:
        """`[place, length - 1, tag]`: how much of each tag's emission may start there. The thesis's beta."""
        factors = np.exp(self.weights)
        by_length = (self.lengths == length for length in range(1, self.lengths.max() + 1))
        return np.stack([factors[:, fits] @ self.emissions[fits] for fits in by_length], axis=1)


class Lookahead:
    """`last` adds to the log weights of the line's last word, to ask for a rhyme."""

    def __init__(self, constraints: Constraints, last: Array | None = None) -> None:
        self.constraints, self._last = constraints, last
        self.ahead = self._messages()
        self._rows: dict[int, Array] = {}

    @property
    def possible(self) -> bool:
        return bool(self.ahead[0, self.constraints.chain.pause])

    @property
    def demands(self) -> set[int]:
        """The places at which few words can start."""
        constraints = self.constraints
        return {*constraints.pins, *constraints.hinted, *[constraints.size - 1] * (self._last is not None)}

    def weights(self, place: int) -> Array:
        """The log weight of each entry that could start here. No entry that it allows leads to a dead end."""
        if place not in self._rows:
            constraints = self.constraints
            ends = (place + constraints.lengths).clip(max=constraints.size)
            row = constraints.weights[place] + np.where(self.ahead.any(axis=1), 0, -np.inf).astype("f")[ends]
            self._rows[place] = (
                row if self._last is None else np.where(ends == constraints.size, row + self._last, row)
            )
        return self._rows[place]

    def _messages(self) -> Array:
        """A state is a tag, and how many places of its word are left.

        One more state stands apart with a weight of 1, to show what the trellis has scaled the others by.
        """
        constraints, chain = self.constraints, self.constraints.chain
        masses, size, tags = self._masses(), constraints.size, len(chain.steps)
        states = masses.shape[1] * tags + 1
        inside = np.zeros((states, states))
        inside[np.arange(tags, states - 1), np.arange(states - 1 - tags)] = inside[-1, -1] = 1
        steps = [inside.copy() for _ in range(size)]
        for step, mass in zip(steps, masses, strict=True):
            step[:tags, :-1] = np.tile(chain.steps, len(mass)) * mass.ravel()
        for start, pin in constraints.pins.items():
            for step in steps[start : pin.end - 1]:
                step[:tags, :tags] = np.eye(tags)
            steps[pin.end - 1][:tags, :tags] = chain.steps * pin.tags
        closing = np.zeros(states)
        closing[:tags], closing[-1] = chain.steps[:, chain.pause], 1
        trellis = Trellis(steps, [*[None] * size, closing])
        messages = np.array([trellis.backward(place) for place in range(size + 1)])
        return np.asarray(messages[:, :tags] / messages[:, -1:])

    def _masses(self) -> Array:
        constraints = self.constraints
        masses = constraints.masses.copy()
        if self._last is not None:
            weights = constraints.last_words + self._last
            for length in range(1, min(masses.shape[1], constraints.size) + 1):
                fits = np.flatnonzero((constraints.lengths == length) & (weights > -np.inf))
                masses[-length, length - 1] = np.exp(weights[fits]) @ constraints.emissions[fits]
        return masses
