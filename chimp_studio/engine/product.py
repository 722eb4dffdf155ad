"""Finds the arcs of a chain's product with some constraints, and refuses a product that has too many."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from chimp_studio.engine.alphabet import Alphabet, Selection
from chimp_studio.engine.arrays import Array, group, offsets, owners, runs
from chimp_studio.engine.automata import DEAD
from chimp_studio.engine.trackers import Tracker
from chimp_studio.engine.trie import Chain
from chimp_studio.errors import InputError

MOST_ARCS = 20_000_000
_TRIALS = (500_000, 2_000_000)  # arcs that are followed first, since they alone may lead to too many


class Kinds:
    """The kinds of the symbols that one position allows, in order of their hidden sides.

    Symbols of one kind have the same hidden side and look alike to every tracker.
    """

    def __init__(self, alphabet: Alphabet, selection: Selection, views: Sequence[Array | None]) -> None:
        numbers = selection.numbers
        seen = [alphabet.hidden.of, *(view for view in views if view is not None)]
        for view in seen:
            numbers = numbers[view[numbers] != DEAD]
        examples, kinds = group([view[numbers] for view in seen])
        self.count = len(examples)
        self.of_symbol = np.full(len(alphabet.symbols), DEAD)
        self.of_symbol[numbers] = kinds
        self.views = [None if view is None else view[numbers[examples]] for view in views]
        self.per_letter = np.bincount(seen[0][numbers[examples]], minlength=len(alphabet.hidden.values))

    def arcs(self, chain: Chain, states: Array) -> tuple[Array, Array, Array, Array]:
        """The arcs of `states`, once for each kind of their letter: place, kind, target and weight."""
        places, letters, targets, weights = chain.expand(states)
        ways = self.per_letter[letters]
        _check_arcs(ways.sum())
        arcs = owners(ways)
        return places[arcs], runs(offsets(self.per_letter)[letters], ways), targets[arcs], weights[arcs]

    def advance(
        self, trackers: Sequence[Tracker], position: int, memories: Array, rows: Array, kind: Array
    ) -> tuple[Array, list[Array]]:
        """Which arcs every tracker lets pass, and its memory after each. `rows` are places in `memories`."""
        passed, reached = np.arange(len(rows)), list[Array]()
        for tracker, before, views in zip(trackers, memories, self.views, strict=True):
            reached.append(before[rows])
            if views is not None:
                reached[-1] = tracker.advance(position, reached[-1], views[kind])
                if not (live := reached[-1] != DEAD).all():
                    passed, rows, kind, *reached = (column[live] for column in (passed, rows, kind, *reached))
        return passed, reached


def check_size(
    chain: Chain, alphabet: Alphabet, trackers: Sequence[Tracker], selections: Sequence[Selection]
) -> None:
    """Refuse a product of too many arcs, which are counted in a fraction of the time that building takes.

    The frontier is a sparse matrix with a row for each set of memories and a column for each of the chain's
    states, so that one multiplication follows and counts all its arcs.
    """
    degrees = chain.most_arcs(np.arange(len(chain)))

    def follow(position: int, kinds: Kinds, memories: Array, frontier: Any, states: Array) -> _Onward:
        """Where those of a frontier's arcs lead that leave these states."""
        places, kind, targets, _ = kinds.arcs(chain, states)
        _check_arcs(spent + (count := _uses(frontier)[states[places]].sum()))
        if all(view is None for view in kinds.views):
            frontier = frontier @ _ones(states[places], targets, (len(chain),) * 2)
        else:
            examples, ends = group([targets, kind])
            arcs = (frontier @ _ones(states[places], ends, (len(chain), len(examples)))).tocoo()
            kind, targets = kind[examples][arcs.col], targets[examples][arcs.col]
            passed, reached = kinds.advance(trackers, position, memories, arcs.row, kind)
            examples, rows = group(reached)
            memories, count = np.array([memory[examples] for memory in reached]), arcs.data[passed].sum()
            frontier = _ones(rows, targets[passed], (len(examples), len(chain)))
        frontier.data[:] = 1
        living = np.diff(frontier.indptr) > 0
        return _Onward(memories[:, living], frontier if living.all() else frontier[living], int(count))

    memories = np.array([[tracker.start] for tracker in trackers])
    frontier, spent = _ones(np.zeros(1), np.array([chain.start]), (1, len(chain))), 0
    # A position that repeats an earlier one shares its arcs. Random marks tell frontiers apart unsorted.
    marks = np.random.default_rng(0).integers(2**32, size=len(chain))
    known: dict[tuple, _Onward] = {}
    for position, selection in enumerate(selections):
        views = [tracker.views(position) for tracker in trackers]
        key = (memories.tobytes(), (frontier @ marks).tobytes(), id(selection), *map(id, views))
        if key not in known:
            _check_arcs(spent + _uses(frontier) @ degrees)
            here = position, Kinds(alphabet, selection, views), memories, frontier
            states = _uses(frontier).nonzero()[0]
            arcs = (_uses(frontier) * degrees)[states].cumsum()
            for trial in _TRIALS:
                if position + 1 < len(selections) and len(states) and arcs[0] < trial < arcs[-1]:
                    _check_arcs(spent + _uses(follow(*here, states[arcs < trial]).frontier) @ degrees)
            known[key] = follow(*here, states)
            spent += known[key].arcs
        memories, frontier, _ = known[key]


class _Onward(NamedTuple):
    memories: Array
    frontier: Any
    arcs: int


def _uses(frontier: Any) -> Array:
    """With how many sets of memories each state is reached."""
    return np.bincount(frontier.indices, minlength=frontier.shape[1])


def _ones(rows: Array, columns: Array, shape: tuple[int, int]) -> Any:
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(rows), np.int32), (rows.astype(np.int32), columns.astype(np.int32))), shape)


def _check_arcs(arcs: int) -> None:
    if arcs > MOST_ARCS:
        raise InputError(
            f"These constraints need more than {MOST_ARCS:,} arcs; use fewer at once, or a smaller corpus."
        )
