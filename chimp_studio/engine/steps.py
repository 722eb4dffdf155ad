"""A step: the weighted arcs from the states of one position to the states of the next."""

from __future__ import annotations  # so that numpy.random is loaded only where it is used

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from chimp_studio.engine.arrays import Array, RowSampler, log, offsets, owners, pick, runs

# Up to this many arcs numpy alone is as quick as a call to scipy, which then need not be imported.
_FEW_ARCS = 1200
# Up to this many, plain Python adds them up sooner than numpy is called.
_SHORT_ROW = 40
# In many rows of so few arcs the processor mispredicts each row's end, so a plain list of arcs is quicker.
_MANY_ARCS, _TINY_ROW = 20_000, 2.5


class Semiring(NamedTuple):
    """A way to combine paths: `times` along one, `plus` across them. `lift` gives an arc's value."""

    plus: np.ufunc
    times: np.ufunc
    zero: Any
    lift: Callable[[Array], Array]


BEST = Semiring(np.maximum, np.add, -np.inf, lambda weights: log(weights.astype(float)))
LOG_SUM = BEST._replace(plus=np.logaddexp)
# In counting, each state has a row of numbers, which are added side by side.
COUNT = Semiring(np.add, np.multiply, 0, lambda weights: (weights > 0).astype(float)[..., None])


class Step(ABC):
    """A non-negative matrix, of which the trellis asks only what is below."""

    shape: tuple[int, int]

    @property
    def terms(self) -> int:
        """How many products one `pull` adds up, at most."""
        return self.shape[0] * self.shape[1]

    @abstractmethod
    def pull(self, ahead: Array) -> Array:
        """matrix @ ahead"""

    @abstractmethod
    def push(self, behind: Array) -> Array:
        """behind @ matrix"""

    @abstractmethod
    def pull_in(self, semiring: Semiring, ahead: Array) -> Array:
        """matrix @ ahead, in another arithmetic."""

    @abstractmethod
    def arcs(self, states: Array) -> tuple[Array, Array, Array]:
        """All arcs that leave `states`, in turn: the place in `states`, the target and the weight."""

    @abstractmethod
    def row(self, state: int) -> tuple[Array, Array]:
        """The targets and weights of one state's arcs."""

    def rows(self, states: Array) -> Array:
        places, targets, weights = self.arcs(states)
        size = self.shape[1]
        return np.bincount(places * size + targets, weights, len(states) * size).reshape(-1, size)

    def best(self, state: int, ahead: Array) -> int:
        """The successor with the greatest log weight plus `ahead`."""
        targets, weights = self.row(state)
        return targets.item((log(weights) + ahead[targets]).argmax())

    def draw_one(self, state: int, ahead: Array, uniform: float) -> int:
        targets, weights = self.row(state)
        return targets.item(pick(weights * ahead[targets], uniform))

    def draw(self, states: Array, ahead: Array, rng: np.random.Generator) -> Array:
        """A successor for each of `states`, in proportion to arc times `ahead`."""
        distinct, numbers = np.unique(states, return_inverse=True)
        places, targets, weights = self.arcs(distinct)
        sampler = RowSampler(places, weights * ahead[targets], len(distinct))
        return targets[sampler.draw(numbers, rng.random(len(states)))]


class DenseStep(Step):
    def __init__(self, matrix: Array) -> None:
        self.matrix = matrix if matrix.dtype.kind == "f" else matrix.astype(float)
        self.shape = matrix.shape

    # The vector takes the matrix's precision, or numpy would convert the whole matrix.
    def pull(self, ahead: Array) -> Array:
        return self.matrix.dot(ahead.astype(self.matrix.dtype, copy=False))

    def push(self, behind: Array) -> Array:
        return behind.astype(self.matrix.dtype, copy=False).dot(self.matrix)

    def pull_in(self, semiring: Semiring, ahead: Array) -> Array:
        terms = semiring.times(semiring.lift(self.matrix), ahead)
        return semiring.plus.reduce(terms, axis=1, initial=semiring.zero)

    def arcs(self, states: Array) -> tuple[Array, Array, Array]:
        rows = self.matrix[states]
        places, targets = rows.nonzero()
        return places, targets, rows[places, targets].astype(float)

    def row(self, state: int) -> tuple[Array, Array]:
        return np.arange(self.shape[1]), self.matrix[state]

    def rows(self, states: Array) -> Array:
        return self.matrix.take(states, axis=0)


class SparseStep(Step):
    """Arcs in order of their sources. Two arcs may join the same states."""

    def __init__(self, sources: Array, targets: Array, weights: Array, shape: tuple[int, int]) -> None:
        self.sources, self.targets, self.weights, self.shape = sources, targets, weights, shape
        self.bounds = offsets(np.bincount(sources, minlength=shape[0]))
        self._lifted: dict[Callable, Array] = {}

    @property
    def terms(self) -> int:
        return len(self.targets)

    @cached_property
    def matrix(self) -> Any:
        return self._csr(self.weights)

    @cached_property
    def _for_pulling(self) -> Any:
        return self.matrix.tocoo() if _MANY_ARCS < self.terms < _TINY_ROW * self.shape[0] else self.matrix

    @cached_property
    def _unweighted(self) -> Any:
        return self._csr((self.weights > 0).astype(float))

    def _csr(self, values: Array) -> Any:
        from scipy.sparse import csr_array

        return csr_array((values, self.targets.astype(np.int32), self.bounds.astype(np.int32)), self.shape)

    def pull(self, ahead: Array) -> Array:
        if len(self.targets) > _FEW_ARCS:
            return self._for_pulling @ ahead
        return np.bincount(self.sources, self.weights * ahead[self.targets], self.shape[0])

    def push(self, behind: Array) -> Array:
        if len(self.targets) > _FEW_ARCS:
            return self.matrix.T @ behind
        return np.bincount(self.targets, self.weights * behind[self.sources], self.shape[1])

    def pull_in(self, semiring: Semiring, ahead: Array) -> Array:
        if semiring is COUNT and ahead.shape[1] > 1 and len(self.targets) * ahead.shape[1] > _FEW_ARCS:
            return self._unweighted @ ahead
        if semiring.lift not in self._lifted:
            self._lifted[semiring.lift] = semiring.lift(self.weights)
        terms = semiring.times(self._lifted[semiring.lift], ahead[self.targets])
        live = np.diff(self.bounds).nonzero()[0]
        pulled = np.full((self.shape[0], *ahead.shape[1:]), semiring.zero, ahead.dtype)
        pulled[live] = semiring.plus.reduceat(terms, self.bounds[live])
        return pulled

    def arcs(self, states: Array) -> tuple[Array, Array, Array]:
        starts = self.bounds[states]
        degrees = self.bounds[states + 1] - starts
        arcs = runs(starts, degrees)
        return owners(degrees), self.targets[arcs], self.weights[arcs]

    def row(self, state: int) -> tuple[Array, Array]:
        arcs = slice(self.bounds[state], self.bounds[state + 1])
        return self.targets[arcs], self.weights[arcs]

    def draw_one(self, state: int, ahead: Array, uniform: float) -> int:
        low, high = self.bounds.item(state), self.bounds.item(state + 1)
        if high - low > _SHORT_ROW:
            return super().draw_one(state, ahead, uniform)
        if high - low > 1:
            weights = self.weights[low:high] * ahead[self.targets[low:high]]
            sums = list(accumulate(weights.tolist()))
            low += bisect_right(sums, uniform * sums[-1])
        return self.targets.item(low)

    def draw(self, states: Array, ahead: Array, rng: np.random.Generator) -> Array:
        if len(self.targets) > 4 * len(states):
            return super().draw(states, ahead, rng)
        sampler = RowSampler(self.sources, self.weights * ahead[self.targets], self.shape[0])
        return self.targets[sampler.draw(states, rng.random(len(states)))]


class SharedRows(Step):
    """Many states with the same arcs: state s has those of row `row_of[s]` in `inner`."""

    def __init__(self, row_of: Array, inner: Step) -> None:
        self.row_of, self.inner = row_of, inner
        self.shape = len(row_of), inner.shape[1]

    def pull(self, ahead: Array) -> Array:
        return self.inner.pull(ahead)[self.row_of]

    def push(self, behind: Array) -> Array:
        return self.inner.push(np.bincount(self.row_of, behind, self.inner.shape[0]))

    def pull_in(self, semiring: Semiring, ahead: Array) -> Array:
        return self.inner.pull_in(semiring, ahead)[self.row_of]

    def arcs(self, states: Array) -> tuple[Array, Array, Array]:
        return self.inner.arcs(self.row_of[states])

    def row(self, state: int) -> tuple[Array, Array]:
        return self.inner.row(self.row_of[state])

    def draw(self, states: Array, ahead: Array, rng: np.random.Generator) -> Array:
        return self.inner.draw(self.row_of[states], ahead, rng)


def as_step(matrix: Any) -> Step:
    """A step from a dense array or a scipy CSR matrix."""
    if isinstance(matrix, Step):
        return matrix
    if isinstance(matrix, np.ndarray):
        return DenseStep(matrix)
    return _CsrStep(matrix)


class _CsrStep(SparseStep):
    """Wraps a scipy matrix without touching its arcs, since a caller may do so for every edit."""

    def __init__(self, matrix: Any) -> None:
        self.matrix, self.shape, self._lifted = matrix, matrix.shape, {}
        self.bounds, self.targets, self.weights = matrix.indptr, matrix.indices, matrix.data
        self._precision = np.float32 if matrix.dtype == np.float32 else float

    # The vector takes the matrix's precision, as in DenseStep.
    def pull(self, ahead: Array) -> Array:
        return self.matrix @ ahead.astype(self._precision, copy=False)

    def push(self, behind: Array) -> Array:
        return self.matrix.T @ behind.astype(self._precision, copy=False)

    @cached_property
    def sources(self) -> Array:  # type: ignore[override]
        return owners(np.diff(self.bounds))
