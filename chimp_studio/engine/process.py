"""A model under constraints: the exact distribution over the sequences that meet them."""

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.alphabet import Selection
from chimp_studio.engine.arrays import Array
from chimp_studio.engine.automata import DEAD
from chimp_studio.engine.conflicts import listed, minimal_conflict
from chimp_studio.engine.constraints import At, Constraint, Total
from chimp_studio.engine.emission import Emission
from chimp_studio.engine.plan import Plan, Source
from chimp_studio.engine.rejection import Reach, draw_accepted
from chimp_studio.engine.trellis import Conflict, Trellis
from chimp_studio.errors import InputError

_MOVABLE = (At, type(None))
_MOST_TRANSITIONS = 10_000_000  # in `matrices`, whose dictionaries then take a gigabyte


class Matrices(NamedTuple):
    """The thesis's normalised M and E at one position, as {row: {column: probability}} without zeros.

    A state is the tuple of the last hidden symbols, and the one before the first position is (). Under a
    constraint that spans positions it is that tuple and a number.
    """

    transitions: dict[Hashable, dict[Hashable, float]]
    emissions: dict[Hashable, dict[Hashable, float]]


class Process:
    """Made by a model's `constrain`. A sequence is a tuple of the model's symbols."""

    def __init__(self, source: Source, length: int | None, constraints: Iterable[Constraint]) -> None:
        self._source, self._length, self._alphabet = source, length, source.alphabet
        self.constraints = list(constraints)
        self._plan = Plan(source, length, self.constraints)

    def solvable(self) -> bool:
        return self._plan.trellis.solvable()

    def conflict(self) -> Conflict:
        """Why a process that is not solvable is so: constraints from which none can be dropped."""
        # Without a fixed length it is the totals that say what a sequence is, so they are never dropped.
        given: list[Constraint] = [
            c for c in self.constraints if isinstance(c, Total) and self._length is None
        ]
        culprits = given + minimal_conflict(
            [constraint for constraint in self.constraints if constraint not in given],
            lambda some: Process(self._source, self._length, given + some).solvable(),
        )
        if not culprits:
            return Conflict(f"The model has no sequence of {self._length} symbols.")
        together = " together" if len(culprits) > 1 else ""
        return Conflict(f"No sequence allows {listed(list(map(str, culprits)))}{together}.", tuple(culprits))

    def replace(self, old: Constraint | None, new: Constraint | None) -> None:
        """Remove one constraint, add one, or both. A conflict is raised by the next question asked."""
        constraints = self.constraints.copy()
        if old:
            constraints.remove(old)
        if new:
            constraints.append(new)
        if isinstance(old, _MOVABLE) and isinstance(new, _MOVABLE) and not self._plan.trackers:
            self._plan.move(old, new)
        else:
            self._plan = Plan(self._source, self._length, constraints)
        self.constraints = constraints

    def sample(self, rng: np.random.Generator) -> tuple:
        return self._show(self._plan.emissions, self._solved().sample(rng), rng)

    def samples(self, count: int, rng: np.random.Generator) -> list[tuple]:
        paths = self._solved().samples(count, rng).T
        places: dict[Emission, list[int]] = {}
        for t, emission in enumerate(self._plan.emissions):
            places.setdefault(emission, []).append(t)
        for emission, positions in places.items():
            paths[positions] = emission.draw(paths[positions], rng)
        if self._plan.open_ended:
            return [self._symbols(numbers) for numbers in paths.T.tolist()]
        return list(zip(*self._alphabet.objects[paths].tolist(), strict=True))

    def sample_within(self, reach: Reach, rng: np.random.Generator) -> tuple | None:
        """A solution that one more automaton accepts, as `draw_accepted` finds it; or None.

        `reach` is given rows of the symbols' places in the model's `symbols`.
        """
        trellis, emissions = self._solved(), self._plan.emissions

        def extend(begun: Array, length: int) -> Array:
            count, known = begun.shape[:2]
            rows = np.empty((count, length, 2), np.intp)  # the state, and the symbol that it shows
            rows[:, :known] = begun.reshape(count, known, 2)
            for t in range(known, length):
                states = (
                    trellis.successors(t - 1, rows[:, t - 1, 0], rng) if t else trellis.firsts(count, rng)
                )
                rows[:, t, 0], rows[:, t, 1] = states, emissions[t].draw(states, rng)
            return rows

        row = draw_accepted(extend, lambda rows: reach(rows[..., 1]), len(emissions), rng)
        return None if row is None else self._symbols(row[:, 1].tolist())

    def redraw(self, sequence: Sequence[Hashable], start: int, stop: int, rng: np.random.Generator) -> tuple:
        """The sequence with the positions from `start` up to `stop` drawn again, given all the others.

        Raises Conflict if nothing fits between them. Under position constraints and `MaxCopy` on the
        chain, only the neighbourhood is looked at, so the cost does not depend on the length.
        """
        plan, chain = self._plan, self._plan.chain
        if len(sequence) != self._length:
            raise InputError("Only a sequence of the process's own, fixed length can be redrawn.")
        start, stop = max(0, start), min(stop, plan.length)
        if start >= stop:
            return tuple(sequence)
        low, high = (0, plan.length) if plan.trackers else (start, min(plan.length, stop + chain.memory))
        emissions = plan.emissions[low:high]
        weights = [
            emission.state_weights if start <= t < stop else self._showing(emission, sequence[t])
            for t, emission in enumerate(emissions, low)
        ]
        if plan.trackers:
            trellis = plan.weighted(weights)
        else:
            before = [
                self._alphabet.numbers.get(symbol) for symbol in sequence[max(0, low - chain.memory) : low]
            ]
            letters = [DEAD if number is None else self._alphabet.hidden.of.data[number] for number in before]
            state = chain.walk(chain.start if low < chain.memory else 0, letters)
            states = plan.emissions[low - 1].column.chain_states if low else np.array([state])
            row = int(states.searchsorted(state))
            if row == len(states) or states[row] != state:
                raise Conflict
            weights[0] = weights[0] * plan.entry(emissions[0].column, row)
            trellis = Trellis([emission.column.step for emission in emissions[1:]], weights)
        drawn = self._show(plan.emissions[start:stop], trellis.sample(rng)[start - low : stop - low], rng)
        return (*sequence[:start], *drawn, *sequence[stop:])

    def likeliest(self) -> tuple:
        """With a hidden layer, the likeliest sequence of pairs."""
        self._solved()
        best = {emission: emission.best() for emission in set(self._plan.emissions)}
        numbers, weights = zip(*(best[emission] for emission in self._plan.emissions), strict=True)
        path = self._plan.weighted(weights).likeliest()
        return self._symbols([choices[state] for choices, state in zip(numbers, path, strict=True)])

    def log_mass(self) -> float:
        """The log of the probability that the unconstrained model gives to all solutions together."""
        return self._solved().log_total()

    def probability(self, sequence: Sequence[Hashable], observed: bool = False) -> float:
        """Its share among the solutions. An `observed` sequence is summed over all hidden ones."""
        return math.exp(self.log_probability(sequence, observed))

    def log_probability(self, sequence: Sequence[Hashable], observed: bool = False) -> float:
        plan, log_mass = self._plan, self.log_mass()
        if len(sequence) > plan.length or (len(sequence) < plan.length and not plan.open_ended):
            return -math.inf
        weights = []
        for t, emission in enumerate(plan.emissions):
            if t >= len(sequence):
                weights.append(emission.column.kind_of_state == emission.column.kinds - 1)
                continue
            shown = self._alphabet.observed.select([sequence[t]]) if observed else self._only(sequence[t])
            weights.append(plan.emission(emission.column, emission.selection & shown, False).state_weights)
        try:
            return plan.weighted(weights).log_total() - log_mass
        except Conflict:
            return -math.inf

    def marginals(self, side: str | None = None) -> list[dict[Hashable, float]]:
        """Each position's possible symbols, or their "hidden" or "observed" sides, with probabilities."""
        alphabet, size = self._alphabet, len(self._alphabet.symbols)
        chosen = {None: None, "hidden": alphabet.hidden, "observed": alphabet.observed}[side]
        values, places = (chosen.values, chosen.of) if chosen else (alphabet.symbols, np.arange(size))
        tables = []
        for emission, states in zip(self._plan.emissions, self._solved().marginals(), strict=True):
            kinds = np.bincount(emission.column.kind_of_state, states, emission.column.kinds)
            real = emission.numbers < size
            shares = np.bincount(
                places[emission.numbers[real]], (kinds[emission.kinds] * emission.shares())[real]
            )
            tables.append({values[place]: float(shares[place]) for place in shares.nonzero()[0].tolist()})
        return tables

    def count(self) -> int:
        """The number of distinct solutions.

        With a hidden layer these are sequences of pairs, that is paths: the same observed sequence counts
        once for each hidden sequence that can show it.
        """
        ways = {emission: emission.ways() for emission in set(self._plan.emissions)}
        return self._plan.weighted([ways[emission] for emission in self._plan.emissions], True).count()

    def matrices(self) -> list[Matrices]:
        """The per-position matrices of the thesis's section 6.4.4, on which a plain random walk is exact."""
        plan, observed = self._plan, self._alphabet.observed
        first, steps, _ = self._solved().normalised(_MOST_TRANSITIONS)
        starts = first.nonzero()[0]
        arcs = [(starts * 0, starts, first[starts]), *((s.sources, s.targets, s.weights) for s in steps)]
        names: dict[int, Hashable] = {0: ()}
        tables = []
        for emission, (sources, targets, shares) in zip(plan.emissions, arcs, strict=True):
            column, table, before, names = emission.column, Matrices({}, {}), names, {}
            for state in np.unique(targets).tolist():
                ended = state == len(column.chain_states)
                context = () if ended else plan.chain.context(column.chain_states[state])
                names[state] = (context, state) if plan.trackers else context
                own = np.flatnonzero((emission.kinds == column.kind_of_state[state]) & (not ended))
                shown = [observed.values[place] for place in observed.of[emission.numbers[own]]]
                row = emission.weights[own] / emission.weights[own].sum()
                table.emissions[names[state]] = dict(zip(shown, row.tolist(), strict=True))
            for source, target, share in zip(
                sources.tolist(), targets.tolist(), shares.tolist(), strict=True
            ):
                table.transitions.setdefault(before[source], {})[names[target]] = share
            tables.append(table)
        return tables

    def _solved(self) -> Trellis:
        if not self.solvable():
            raise self.conflict()
        return self._plan.trellis

    def _only(self, symbol: Hashable) -> Selection:
        numbers = [self._alphabet.numbers[symbol]] if symbol in self._alphabet.numbers else []
        return Selection(np.array(numbers, np.intp), np.ones(len(numbers)))

    def _showing(self, emission: Emission, symbol: Hashable) -> Array:
        """Which states can show a symbol."""
        if symbol not in self._alphabet.numbers:
            raise Conflict
        return emission.column.kind_of_state == emission.column.kind_of_symbol[self._alphabet.numbers[symbol]]

    def _show(self, emissions: Sequence[Emission], path: Array, rng: np.random.Generator) -> tuple:
        return self._symbols(map(Emission.draw_one, emissions, path.tolist(), rng.random(len(path)).tolist()))

    def _symbols(self, numbers: Iterable[int]) -> tuple:
        symbols = self._alphabet.symbols
        return tuple([symbols[number] for number in numbers if number < len(symbols)])
