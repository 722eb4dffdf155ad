"""A Markov chain over the lines of a corpus, stretched so that each step is one syllable.

It runs backwards, from a line's last word to its first. The chain gives every line the probability that the
forward chain would, and one pass of messages then serves whichever rhyme is asked of it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from chimp_studio.engine.steps import Step, as_step
from chimp_studio.engine.trellis import Trellis
from chimp_studio.text.model.corpus import TINY, Array, TextCorpus


@dataclass(frozen=True, eq=False)
class Graph:
    """A state is one syllable of a symbol, in the context of the symbols after it.

    In CoMP a symbol is a token. In CHiMP it is a part of speech with a pattern of stresses, and emits tokens.
    """

    symbol_of: Array  # each token's symbol
    emission: Array  # each token's share of its symbol
    symbol: Array  # each state's symbol on a word's last syllable, and -1 on the others
    closes: Array  # each state's probability of being a line's last syllable
    opens: Array  # the probability that nothing comes before it
    indptr: Array
    indices: Array
    data: Array

    @cached_property
    def hidden(self) -> bool:
        return bool((self.emission < 1).any())

    @cached_property
    def step(self) -> Step:
        return as_step(csr_array((self.data, self.indices, self.indptr), (len(self.symbol),) * 2))

    def trellis(self, weights: Array) -> Trellis:
        """`weights[t, token]` weighs a word that ends on syllable t. Position 0 is the line's end."""
        size = len(weights)
        return Trellis([self.step] * (size - 1), [self.weigh(weights[~t], t, size) for t in range(size)])

    def weigh(self, tokens: Array, position: int, size: int) -> Array:
        """The weights of the states at one position, given those of the tokens that end there."""
        symbols = self._gather(tokens) if self.hidden else tokens
        states = np.concatenate((symbols, [1]), dtype=np.float32).take(self.symbol)
        if position == 0:
            states *= self.closes
        return states * self.opens if position == size - 1 else states

    def tokens(self, states: Array, weights: Array) -> Array:
        """The probability that each token ends at a position, given the states' and the tokens' weights."""
        live = states.nonzero()[0]
        symbols = np.bincount(self.symbol[live] + 1, states[live], self.symbol_of.max() + 2)[1:]
        if not self.hidden:
            return symbols
        return self.emission * weights * (symbols / self._gather(weights).clip(TINY))[self.symbol_of]

    def emit(self, paths: Array, weights: Sequence[Array], rng: np.random.Generator) -> Array:
        """For each path and each syllable in reading order, the token that ends there, or -1."""
        drawn = self.symbol[paths[:, ::-1]]
        if self.hidden:
            for column, tokens in zip(drawn.T, weights, strict=True):
                ending = column >= 0
                if ending.any():
                    column[ending] = self._emissions.draw(column[ending], tokens, rng)
        return drawn

    @cached_property
    def _emissions(self) -> Step:
        return as_step(csr_array((self.emission, (self.symbol_of, np.arange(len(self.symbol_of))))))

    def _gather(self, tokens: Array) -> Array:
        """The thesis's beta factor: how much of each symbol's emission the constraints leave."""
        return np.bincount(self.symbol_of, self.emission * tokens)


def build_graph(corpus: TextCorpus, order: int, hidden: bool) -> Graph:
    """At order 0 any symbol may follow any other, and begin or end a line."""
    symbol_of = np.arange(len(corpus.word))
    if hidden:
        symbol_of = np.unique(np.char.add(corpus.tag, corpus.stresses), return_inverse=True)[1]
    symbols = symbol_of[corpus.text]
    counts = np.bincount(symbol_of, corpus.counts)
    if order:
        context, arcs, closes, opens = _count(corpus, symbols, order)
    else:
        context, shares = np.arange(len(counts)), counts / counts.sum()
        arcs, closes, opens = csr_array(np.tile(shares, (len(counts), 1))), shares, np.ones(len(counts))
    syllables = np.zeros(len(counts), np.intp)
    syllables[symbol_of] = corpus.syllables
    lengths = syllables[context]
    first = lengths.cumsum() - 1  # the state of each context's first syllable, which is walked last
    last = first - lengths + 1
    size = int(lengths.sum())

    def spread(values: Array, states: Array, elsewhere: int, kind: type) -> Array:
        full: Array = np.full(size, elsewhere, kind)
        full[states] = values
        return full

    inner = np.flatnonzero(spread(np.zeros(len(first)), first, 1, bool))
    between = arcs.tocoo()
    ends = np.concatenate(([first[between.row], last[between.col]], [inner, inner + 1]), axis=1)
    matrix = csr_array(
        (np.concatenate((between.data, np.ones(len(inner)))), ends.astype(np.int32)), (size, size)
    )
    return Graph(
        symbol_of,
        corpus.counts / counts[symbol_of],
        spread(context, last, -1, np.intp),
        spread(closes, last, 0, np.float32),
        spread(opens, first, 0, np.float32),
        matrix.indptr,
        matrix.indices,
        matrix.data.astype(np.float32),  # which halves the messages of every line
    )


def _count(corpus: TextCorpus, symbols: Array, order: int) -> tuple[Array, Any, Array, Array]:
    """Each context's first symbol, the arcs to the context a word earlier, and how lines end and begin."""
    line = corpus.line_of
    left = corpus.starts[1:][line] - np.arange(len(symbols))
    state = symbols
    for ahead in range(1, order):
        following = np.where(left > ahead, np.roll(symbols, -ahead) + 1, 0)
        state = np.unique(state * (symbols.max() + 2) + following, return_inverse=True)[1]
    size = state.max() + 1
    context = np.zeros(size, np.intp)
    context[state] = symbols
    weight = corpus.source_weights[corpus.book]
    total = np.bincount(state, weight[line])
    inside = np.flatnonzero(left > 1)
    after, before = state[inside + 1], state[inside]
    arcs = csr_array((weight[line[inside]] / total[after], (after, before)), (size, size))
    closes = np.bincount(state[corpus.starts[1:] - 1], weight, size) / weight.sum()
    return context, arcs, closes, np.bincount(state[corpus.starts[:-1]], weight, size) / total
