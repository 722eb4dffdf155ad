"""The step of an automaton with failure links, without writing out the arcs that its states inherit.

What state s inherits from f = fail[s] is

    rest(s) = (the arcs of f for letters that s has none for) + discount[f] * rest(f).

These partial sums are shared by all states below f. Nothing is subtracted, so zeros stay exact, and the
same sums serve for counting and for the likeliest path.
"""

from itertools import pairwise

import numpy as np

from chimp_studio.engine.arcs import ArcTable
from chimp_studio.engine.arrays import DEAD, Array, group, owners, runs
from chimp_studio.engine.steps import Semiring, SparseStep, Step

_BLOCK = 8  # the fewest neighbouring arcs that are worth a partial sum of their own

Terms = tuple[Array, Array, Array]  # which sum, of which value, times which weight


class FailureStep(Step):
    """Values are numbered: the next position's states, then partial sums, each made of earlier values."""

    def __init__(self, automaton: ArcTable) -> None:
        self._automaton = automaton
        size = len(automaton)
        self.shape = size, size
        heirs, rest_of, layer_sizes = _share_rests(automaton)
        rows, lows, highs = _inherited_ranges(automaton, heirs)
        (rows, lows, highs), (users, blocks), (block_lows, block_highs) = _split_ranges(rows, lows, highs)
        first_rest = size + len(block_lows)
        self._width = first_rest + len(heirs)

        def own(rows: Array, lows: Array, highs: Array) -> Terms:
            rows, arcs = rows.repeat(highs - lows), runs(lows, highs - lows)
            live = automaton.targets[arcs] != DEAD
            return rows[live], automaton.targets[arcs[live]], automaton.weights[arcs[live]]

        def rests(rows: Array, states: Array) -> Terms:
            has = rest_of[states] != DEAD
            return rows[has], first_rest + rest_of[states[has]], automaton.discount[states[has]]

        self._sums = self._gather(
            self._width,
            own(np.arange(size, first_rest), block_lows, block_highs),
            own(first_rest + rows, lows, highs),
            (first_rest + users, size + blocks, np.ones(len(users))),
            rests(np.arange(first_rest, self._width), automaton.fail[heirs]),
        )
        states = np.arange(size)
        self._top = self._gather(
            size, own(states, automaton.bounds[:-1], automaton.bounds[1:]), rests(states, states)
        )
        edges = np.unique([size, first_rest, *(first_rest + layer_sizes.cumsum())]).tolist()
        self._layers = [(slice(low, high), self._layer(low, high)) for low, high in pairwise(edges)]

    @property
    def terms(self) -> int:
        return self._sums.terms + self._top.terms

    def pull(self, ahead: Array) -> Array:
        return self._top.pull(self._values(ahead))

    def push(self, behind: Array) -> Array:
        values = self._top.push(behind).astype(float, copy=False)
        for sums, layer in reversed(self._layers):
            values += layer.push(values[sums])
        return values[: self.shape[1]]

    def pull_in(self, semiring: Semiring, ahead: Array) -> Array:
        values = np.empty((self._width, *ahead.shape[1:]), ahead.dtype)
        values[: len(ahead)] = ahead
        for sums, layer in self._layers:
            values[sums] = layer.pull_in(semiring, values)
        return self._top.pull_in(semiring, values)

    def arcs(self, states: Array) -> tuple[Array, Array, Array]:
        places, _, targets, weights = self._automaton.expand(states)
        return places, targets, weights

    def row(self, state: int) -> tuple[Array, Array]:
        automaton, scale, chain = self._automaton, 1.0, []
        while state != DEAD:
            chain.append((slice(automaton.bounds[state], automaton.bounds[state + 1]), scale))
            state, scale = automaton.fail[state], scale * automaton.discount[state]
        targets, weights = np.zeros(len(automaton.symbols), np.intp), np.zeros(len(automaton.symbols))
        for arcs, scale in reversed(chain):
            targets[automaton.letters[arcs]] = automaton.targets[arcs]
            weights[automaton.letters[arcs]] = automaton.weights[arcs] * scale
        live = (weights > 0) & (targets != DEAD)
        return targets[live], weights[live]

    def draw(self, states: Array, ahead: Array, rng: np.random.Generator) -> Array:
        values = self._values(ahead)
        drawn = self._top.draw(states, values, rng)
        while len(unfinished := np.flatnonzero(drawn >= self.shape[1])):
            drawn[unfinished] = self._sums.draw(drawn[unfinished], values, rng)
        return drawn

    def _values(self, ahead: Array) -> Array:
        values = np.empty(self._width)
        values[: len(ahead)] = ahead
        for sums, layer in self._layers:
            values[sums] = layer.pull(values)
        return values

    def _gather(self, height: int, *terms: Terms) -> SparseStep:
        rows, values, weights = map(np.concatenate, zip(*terms, strict=True))
        order = rows.argsort(kind="stable")
        return SparseStep(rows[order], values[order], weights[order], (height, self._width))

    def _layer(self, low: int, high: int) -> SparseStep:
        sums = self._sums
        terms = slice(sums.bounds[low], sums.bounds[high])
        shape = high - low, self._width
        return SparseStep(sums.sources[terms] - low, sums.targets[terms], sums.weights[terms], shape)


def _share_rests(automaton: ArcTable) -> tuple[Array, Array, Array]:
    """One state for each distinct rest, each state's rest or DEAD, and how many rests each layer has."""
    fail, degrees = automaton.fail, np.diff(automaton.bounds)
    linked = fail != DEAD
    inherited = degrees[fail] - degrees
    differs = linked & ((inherited > 0) | (linked[fail] & (automaton.discount[fail] != 1)))
    # States with one link and the same single letter, or none, inherit the same.
    states = np.flatnonzero(differs)
    first_letter = np.append(automaton.letters, 0)[automaton.bounds[states]]
    letter = np.select(
        [degrees[states] == 0, degrees[states] == 1], [0, 1 + first_letter], 1 + len(fail) + states
    )
    examples, numbers = group([fail[states], letter])
    heirs = states[examples]
    rest_of = np.full(len(fail), DEAD)
    rest_of[states] = numbers
    waiting = np.flatnonzero(linked & ~differs)
    above = fail[waiting]
    while len(waiting):
        rest_of[waiting] = rest_of[above]
        going = linked[above] & ~differs[above]
        waiting, above = waiting[going], fail[above[going]]
    parents, layers = rest_of[fail[heirs]], np.zeros(len(heirs), np.intp)
    while ((deeper := np.where(parents == DEAD, 0, layers[parents] + 1)) != layers).any():
        layers = deeper
    # Rows of one length side by side spare the processor a wrong guess at each row's end.
    order = np.lexsort((inherited[heirs], layers))
    return heirs[order], np.append(order.argsort(), DEAD)[rest_of], np.bincount(layers)


def _inherited_ranges(automaton: ArcTable, heirs: Array) -> tuple[Array, Array, Array]:
    """The ranges of arcs that each heir takes from its link: the gaps between its own letters."""
    bounds, links = automaton.bounds, automaton.fail[heirs]
    degrees = bounds[heirs + 1] - bounds[heirs]
    replaced = automaton.find(links.repeat(degrees), automaton.letters[runs(bounds[heirs], degrees)])
    ends = degrees.cumsum()
    lows = np.insert(replaced + 1, ends - degrees, bounds[links])
    highs = np.insert(replaced, ends, bounds[links + 1])
    wide = highs > lows
    return owners(degrees + 1)[wide], lows[wide], highs[wide]


def _split_ranges(
    rows: Array, lows: Array, highs: Array
) -> tuple[tuple[Array, Array, Array], tuple[Array, Array], tuple[Array, Array]]:
    """Cover long ranges with aligned blocks, as a segment tree does, so that a large alphabet stays cheap.

    Returns the short ranges left over, which row uses which block, and the blocks' ranges.
    """
    low, high = -(-lows // _BLOCK), highs // _BLOCK
    long = low < high
    users, low, high = rows[long], low[long], high[long]
    short = (
        np.concatenate((rows, users)),
        np.concatenate((lows, high * _BLOCK)),
        np.concatenate((highs, highs[long])),
    )
    short[2][np.flatnonzero(long)] = low * _BLOCK
    used, size = [(users[:0], low[:0], low[:0])], _BLOCK
    while len(users):
        for odd, index in ((low % 2 == 1, low), (high % 2 == 1, high - 1)):
            used.append((users[odd], index[odd] * size, np.full(odd.sum(), size)))
        low, high, size = (low + 1) // 2, high // 2, size * 2
        users, low, high = users[low < high], low[low < high], high[low < high]
    users, starts, sizes = map(np.concatenate, zip(*used, strict=True))
    examples, blocks = group([sizes, starts])
    return short, (users, blocks), (starts[examples], (starts + sizes)[examples])
