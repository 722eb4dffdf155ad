"""The one inference core: weighted paths through a sequence of positions.

A path x has the weight  w[0][x0] * steps[0][x0, x1] * w[1][x1] * ...  The backward messages are the
papers' arc consistency and normalisation in one pass.
"""

from __future__ import annotations  # so that numpy.random is loaded only where it is used

import math
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from chimp_studio.engine.arrays import Array, log, pick
from chimp_studio.engine.counting import count_paths
from chimp_studio.engine.steps import BEST, COUNT, LOG_SUM, Semiring, SparseStep, Step, as_step
from chimp_studio.errors import InputError

Critic = Callable[[int, Array], Array | None]

# A share this small may soon round to zero, although a distant constraint could make it the only way.
_FAINT = 1e-150
_SCALE_EVERY = 4
_CHECK_EVERY = 16
_LARGE, _BLOCK = 10_000, 64  # messages of so many states are allocated so many at a time


class Guard(Protocol):
    """An automaton whose state is carried with each particle, as one row of `states`."""

    def start(self, count: int) -> Array: ...

    def costs(self, t: int, states: Array) -> Array | None:
        """Particle x state of the trellis: the nats that it would cost to go there. None if all are 0."""

    def advance(self, t: int, states: Array, chosen: Array) -> Array: ...


class Conflict(InputError):
    """No sequence meets every constraint. `constraints` is a minimal conflicting set, where one is known."""

    def __init__(self, message: str = "No sequence meets all the constraints.", constraints: tuple = ()):
        super().__init__(message)
        self.constraints = constraints


class Trellis:
    """`steps[t]` leads from position t to t + 1: a dense array, a CSR matrix or a `Step`.

    `weights[t]` is a vector over the states of position t, or None for all ones. Messages are computed
    when first needed and kept until a weight that they depend on changes. Where scaling them is not enough
    to prevent underflow, the trellis is normalised in logarithms and they become those of that form.
    """

    _ahead_from: int  # the first position whose backward message is up to date

    def __init__(self, steps: Sequence[Any], weights: Sequence[Array | None]) -> None:
        if len(weights) != len(steps) + 1:
            raise ValueError("A trellis has one more position than it has steps.")
        wrapped = {key: as_step(step) for key, step in {id(step): step for step in steps}.items()}
        self.steps = [wrapped[id(step)] for step in steps]
        self.weights = list(weights)
        self._use(self.steps, self.weights, 0.0)

    def __len__(self) -> int:
        return len(self.weights)

    def set_weights(self, position: int, weights: Array | None) -> None:
        self.weights[position] = weights
        if self._steps is not self.steps:
            self._use(self.steps, self.weights, 0.0)
        position %= len(self)
        self._ahead_from = max(self._ahead_from, position + 1)
        del self._behind[position + 1 :]

    def backward(self, position: int) -> Array:
        """Each state's own weight times that of all paths onward from it, scaled to sum to 1."""
        self._pass_back(position)
        return self._ahead[position] / self._ahead[position].sum()

    def solvable(self) -> bool:
        """Whether any path has weight."""
        try:
            self._pass_back(0)
        except Conflict:
            return False
        return True

    def forward(self, position: int) -> Array:
        """The weight of all paths up to each state, without the state's own, up to a factor."""
        behind = self._behind
        if not behind:
            behind.append(np.ones(self.steps[0].shape[0] if self.steps else len(self._last(self.weights))))
        for t in range(len(behind) - 1, position):
            weights = self._weights[t]
            message = self._steps[t].push(behind[t] if weights is None else behind[t] * weights)
            total = float(np.add.reduce(message))
            if self._in_danger(message, total, t):
                self._normalise()
                return self.forward(position)
            behind.append(message / total)
        return behind[position]

    def log_total(self) -> float:
        self._pass_back(0)
        return math.fsum(map(math.log, self._scales)) + self._log_factor

    def marginal(self, position: int) -> Array:
        self._pass_back(position)  # first, since it may change the form that both messages are of
        joint = np.multiply(self.forward(position), self.backward(position), dtype=float)
        total = joint.sum()
        if self._in_danger(joint, total, 0):
            self._normalise()
            return self.marginal(position)
        return joint / total

    def marginals(self) -> list[Array]:
        return [self.marginal(t) for t in range(len(self))]

    def sample(self, rng: np.random.Generator) -> Array:
        """One path, in exact proportion to its weight."""
        uniforms = rng.random(len(self)).tolist()
        self._pass_back(0)
        path = [pick(self._ahead[0], uniforms[0])]
        for step, ahead, uniform in zip(self._steps, self._ahead[1:], uniforms[1:], strict=True):
            path.append(step.draw_one(path[-1], ahead, uniform))
        return np.array(path)

    def samples(self, count: int, rng: np.random.Generator, first: Array | None = None) -> Array:
        """`count` independent paths, one a row. `first` fixes their first states, which must be possible."""
        paths = np.empty((len(self), count), np.intp)
        paths[0] = self.firsts(count, rng) if first is None else first
        for t in range(len(self.steps)):
            paths[t + 1] = self.successors(t, paths[t], rng)
        return paths.T

    def successors(self, position: int, states: Array, rng: np.random.Generator) -> Array:
        """For paths that have reached these states at this position, the next state of each."""
        self._pass_back(0)
        return self._steps[position].draw(states, self._ahead[position + 1], rng)

    def firsts(self, count: int, rng: np.random.Generator) -> Array:
        """The first states of `count` independent paths."""
        sums = self.backward(0).cumsum(dtype=float)
        return sums.searchsorted(rng.random(count) * sums[-1], "right")

    def likeliest(self) -> Array:
        """The heaviest path (Viterbi)."""
        best = self._log_backward(BEST)
        path = [int(best[0].argmax())]
        for step, ahead in zip(self.steps, best[1:], strict=True):
            path.append(step.best(path[-1], ahead))
        return np.array(path)

    def count(self) -> int:
        """The number of paths, exactly. Weights, which must be whole, say how many ways a state counts."""
        return count_paths(self.steps, self.weights[:-1], self._last(self.weights))

    def normalised(self, most_arcs: float = math.inf) -> tuple[Array, list[SparseStep], float]:
        """The same distribution as a plain random walk: first state, stochastic steps, and the log total.

        States that lie on no whole path have no arcs. A walk of more than `most_arcs` is refused.
        """
        ahead = self._log_backward(LOG_SUM)
        log_total = float(np.logaddexp.reduce(ahead[0]))
        states, steps, arcs = np.flatnonzero(ahead[0] > -np.inf), [], 0.0
        for step, onward in zip(self.steps, ahead[1:], strict=True):
            if most_arcs < math.inf:
                arcs += step.pull_in(COUNT, (onward > -np.inf)[:, None].astype(float))[states].sum()
                if arcs > most_arcs:
                    raise InputError(f"The matrices would have more than {most_arcs:,} transitions.")
            places, targets, weights = step.arcs(states)
            logs = log(weights) + onward[targets]
            live = logs > -np.inf
            sources, targets, logs = states[places[live]], targets[live], logs[live]
            shares = np.exp(logs - step.pull_in(LOG_SUM, onward)[sources])
            steps.append(SparseStep(sources, targets, shares, step.shape))
            states = np.unique(targets)
        return np.exp(ahead[0] - log_total), steps, log_total

    def particles(
        self, critic: Critic, count: int, rng: np.random.Generator, guard: Guard | None = None
    ) -> Array:
        """One path by sequential Monte Carlo, aiming at weight times exp(the critic's factors).

        `critic(t, paths)` sees the count x t states so far and returns None or count x states log-factors.
        Every particle obeys the weights' zeros. Factors some 700 nats below the best count as -inf, and
        those that end all particles raise Conflict. A `guard` adds factors of its own.
        """
        guarded = guard.start(count) if guard else np.empty((count, 0))
        paths = np.empty((count, len(self)), np.intp)
        uniforms = rng.random((len(self), count))
        shares = even = np.full(count, 1 / count)
        proposal = np.tile(self.backward(0).astype(float), (count, 1))
        for t in range(len(self)):
            if t:
                proposal = np.multiply(self._steps[t - 1].rows(paths[:, t - 1]), self._ahead[t], dtype=float)
            factors = critic(t, paths[:, :t])
            if guard and (costs := guard.costs(t, guarded)) is not None:
                factors = -costs if factors is None else factors - costs
            if factors is None:
                sums = np.add.accumulate(proposal, axis=1)
            else:
                tilted = proposal * np.exp(factors - factors.max(initial=-1e30), dtype=float)
                sums = np.add.accumulate(tilted, axis=1)
                shares = shares * (sums[:, -1] / np.add.reduce(proposal, axis=1))
                if not (total := np.add.reduce(shares)):
                    raise Conflict
                shares /= total
                if shares.dot(shares) * count > 2 or np.count_nonzero(shares) < count:
                    ends = shares.cumsum()
                    comb = (np.arange(count) + rng.random()) * (math.nextafter(ends[-1], 0) / count)
                    kept = ends.searchsorted(comb, "right")
                    paths, sums, shares = paths.take(kept, axis=0), sums.take(kept, axis=0), even
                    guarded = guarded.take(kept, axis=0)
            paths[:, t] = (sums > (uniforms[t] * sums[:, -1])[:, None]).argmax(axis=1)
            if guard:
                guarded = guard.advance(t, guarded, paths[:, t])
        return paths[pick(shares, rng.random())]

    def _pass_back(self, position: int) -> None:
        ahead, last, spare = self._ahead, len(self) - 1, list[Array]()
        for t in range(self._ahead_from - 1, position - 1, -1):
            if t == last:
                message = self._last(self._weights)
            else:
                message, weights = self._steps[t].pull(ahead[t + 1]), self._weights[t]
                if weights is not None:
                    message = message * weights
            # On a small sparse step, scaling costs as much as the product, and doubles can wait for it.
            if t % _SCALE_EVERY and t != position and type(self._steps[t - 1]) is SparseStep:
                ahead[t], self._scales[t] = message, 1.0
                continue
            self._scales[t] = total = float(np.add.reduce(message))
            if self._in_danger(message, total, t):
                self._normalise()
                return self._pass_back(position)
            if len(message) < _LARGE or not 0 < t < last or self._steps[t] is not self._steps[t - 1]:
                ahead[t] = message / total
            else:
                # Fresh memory costs more than the sums do, but far less in large blocks.
                if ahead[t] is None or ahead[t].dtype != message.dtype:
                    if not spare or (spare[-1].shape, spare[-1].dtype) != (message.shape, message.dtype):
                        spare = list(np.empty((min(t - position + 1, _BLOCK), len(message)), message.dtype))
                    ahead[t] = spare.pop()
                np.divide(message, total, out=ahead[t])
            self._ahead_from = t

    def _use(self, steps: Sequence[Step], weights: Sequence[Array | None], log_factor: float) -> None:
        """Choose the form that messages are passed in, and forget those of any other."""
        self._steps, self._weights, self._log_factor = steps, weights, log_factor
        self._ahead: list[Any] = [None] * len(weights)
        self._scales = [1.0] * len(weights)
        self._ahead_from = len(weights)
        self._behind: list[Array] = []

    def _last(self, weights: Sequence[Array | None]) -> Array:
        return np.ones(self.steps[-1].shape[1]) if weights[-1] is None else np.asarray(weights[-1], float)

    def _in_danger(self, message: Array, total: float, position: int) -> bool:
        if self._steps is not self.steps:
            return False
        if not _FAINT < total < math.inf:
            return True
        if not position or position % _CHECK_EVERY:
            return False
        return bool(np.count_nonzero(message > np.float64(_FAINT * total)) < np.count_nonzero(message > 0))

    def _normalise(self) -> None:
        # Most zero totals are real, and telling so is far cheaper than a pass in logarithms.
        live = self._last(self.weights) > 0
        for step, weights in zip(self.steps[::-1], self.weights[-2::-1], strict=True):
            live = step.pull(live.astype(float)) > 0
            if weights is not None:
                live &= weights > 0
            if not live.any():
                break
        if not live.any():
            raise Conflict
        first, steps, log_total = self.normalised()
        self._use(steps, [first] + [None] * len(steps), log_total)

    def _log_backward(self, semiring: Semiring) -> list[Array]:
        messages = [log(self._last(self.weights))]
        for step, weights in zip(self.steps[::-1], self.weights[-2::-1], strict=True):
            message = step.pull_in(semiring, messages[-1])
            messages.append(message if weights is None else message + semiring.lift(weights))
        if messages[-1].max(initial=-np.inf) == -np.inf:
            raise Conflict
        return messages[::-1]
