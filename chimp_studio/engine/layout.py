"""Lists the states of each position: a chain's own, or those of its product with some constraints."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.alphabet import Alphabet, Selection
from chimp_studio.engine.arrays import Array, group
from chimp_studio.engine.automata import DEAD
from chimp_studio.engine.product import Kinds, check_size
from chimp_studio.engine.steps import SharedRows, SparseStep, Step
from chimp_studio.engine.trackers import Tracker
from chimp_studio.engine.trie import Chain

_FEW_ARCS = 200_000  # are built sooner than scipy is imported to count them


class Column(NamedTuple):
    """The states of one position, and the step that leads to them.

    The trellis chooses only among the `Kinds` of symbol. The last is the padding after a sequence has ended.
    """

    step: Step
    chain_states: Array
    kind_of_state: Array
    kind_of_symbol: Array
    kinds: int


def plain_columns(chain: Chain, alphabet: Alphabet) -> list[Column]:
    """The first positions of a chain that has no trackers. The last column serves for all the rest."""

    def column(step: Step, states: Array) -> Column:
        return Column(step, states, chain.labels[states], alphabet.hidden.of, len(chain.symbols) + 1)

    def joined(before: Array, after: Array) -> Column:
        places, targets, weights = chain.step.arcs(before)
        return column(
            SparseStep(places, after.searchsorted(targets), weights, (len(before), len(after))), after
        )

    def successors(states: Array) -> Array:
        return np.flatnonzero(np.bincount(chain.step.arcs(states)[1]))

    start, everything = np.array([chain.start]), np.arange(len(chain))
    if (chain.fail != DEAD).any():
        return [joined(start, everything), column(chain.step, everything)]
    # Without failure links a short context is only met near the start, and later messages can leave it out.
    early, late = [start], successors(everything)
    for _ in range(chain.memory - 1):
        early.append(successors(early[-1]))
        late = successors(late)
    return [joined(before, after) for before, after in pairwise([*early, late, late])]


def product_columns(
    chain: Chain,
    alphabet: Alphabet,
    trackers: Sequence[Tracker],
    selections: Sequence[Selection],
    shortest: int,
) -> tuple[list[Column], Array]:
    """The states that can be reached at each position, and which of the last ones may end a sequence.

    A sequence may also end, and be padded, once it has `shortest` symbols.
    """
    # One row for the chain's state and one for each tracker's memory. The ended sequence is not listed.
    frontier = np.array([[chain.start], *([tracker.start] for tracker in trackers)])
    row_of = np.zeros(1, np.intp)
    known: dict[tuple, tuple[Column, Array, Array]] = {}
    placed: dict[tuple[int, int], Column] = {}
    columns, unchecked = [], float(_FEW_ARCS)
    for position, selection in enumerate(selections):
        views = [tracker.views(position) for tracker in trackers]
        may_end = position >= shortest
        key = (frontier.tobytes(), may_end, id(selection), *map(id, views))
        if key not in known:
            kinds = Kinds(alphabet, selection, views)
            unchecked -= chain.most_arcs(frontier[0]).sum() * kinds.per_letter.max()
            if unchecked < 0:
                check_size(chain, alphabet, trackers, selections)
                unchecked = np.inf
            known[key] = _advance(chain, trackers, position, frontier, kinds, may_end)
        column, frontier, onward = known[key]
        if (place := (id(column), id(row_of))) not in placed:
            placed[place] = column._replace(step=SharedRows(row_of, column.step))
        columns.append(placed[place])
        row_of = onward
    return columns, _accepted(trackers, frontier)[row_of]


def _advance(
    chain: Chain, trackers: Sequence[Tracker], position: int, frontier: Array, kinds: Kinds, may_end: bool
) -> tuple[Column, Array, Array]:
    """The column that a frontier leads to, the next frontier, and the place in it of each of its states."""
    sources, kind, states, weights = kinds.arcs(chain, frontier[0])
    passed, memories = kinds.advance(trackers, position, frontier[1:], sources, kind)
    reached, kind = np.array([states[passed], *memories]), kind[passed]
    examples, targets = group([*reached, kind])
    reached, size = reached[:, examples], len(examples)
    enders = np.flatnonzero(_accepted(trackers, frontier) & may_end)
    sources = np.concatenate((sources[passed], enders))
    order = sources.argsort(kind="stable")
    step = SparseStep(
        sources[order],
        np.pad(targets, (0, len(enders)), constant_values=size)[order],
        np.pad(weights[passed], (0, len(enders)), constant_values=1)[order],
        (frontier.shape[1] + 1, size + 1),
    )
    column = Column(
        step, reached[0], np.append(kind[examples], kinds.count), kinds.of_symbol, kinds.count + 1
    )
    distinct, rows = group(list(reached))
    return column, reached[:, distinct], np.append(rows, len(distinct))


def _accepted(trackers: Sequence[Tracker], frontier: Array) -> Array:
    """For each column of the frontier, and last for the sequence that has already ended."""
    accepts = [tracker.accepts(memories) for tracker, memories in zip(trackers, frontier[1:], strict=True)]
    return np.append(np.all(accepts, axis=0), True)
