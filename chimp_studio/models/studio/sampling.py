"""Keeps a shortlist of each beat's candidates, and finds a path through their log scores."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from chimp_studio.engine.arrays import pick
from chimp_studio.engine.steps import DenseStep
from chimp_studio.engine.trellis import Trellis
from chimp_studio.harmony.sonorities import Array

_FAINTEST = -200  # nats; a product of a few such weights is still a double


def shortlist(scores: Array, count: int, rng: np.random.Generator | None) -> tuple[Array, Array]:
    """Priority sampling along the last axis: `count` indices, and their log scores as they now stand.

    A candidate stays with probability min(1, weight / threshold) and then weighs at least the threshold,
    so every candidate keeps its expected weight. Without `rng` the best stay, unchanged.
    """
    size = scores.shape[-1]
    if size <= count:
        return np.broadcast_to(np.arange(size), scores.shape), scores
    keys = scores if rng is None else scores + rng.standard_exponential(scores.shape, np.float32)
    places = order = keys.argpartition(size - count - 1)[..., size - count - 1 :]
    if scores.ndim > 1:
        places = order + np.arange(0, scores.size, size).reshape(*scores.shape[:-1], 1)
    kept = scores.take(places[..., 1:])
    return order[..., 1:], kept if rng is None else np.maximum(kept, keys.take(places[..., :1]))


def exponential(scores: Array, axes: tuple[int, ...] | None = None) -> Array:
    """Weights in proportion to exp(scores). A broken rule stays possible, however unlikely."""
    return _weights(scores - np.maximum.reduce(scores, axes, keepdims=True))


def _weights(below_best: Array) -> Array:
    return np.exp(np.maximum(below_best, _FAINTEST, out=below_best), dtype=np.float64)


def best_path(steps: Sequence[Array], scores: Sequence[Array]) -> Array:
    """Viterbi's, from the log scores of each beat's candidates and of the steps between them."""
    ahead, totals = scores[-1], []
    for step, score in zip(steps[::-1], scores[-2::-1], strict=True):
        totals.append(step + ahead)
        ahead = np.maximum.reduce(totals[-1], 1) + score
    path = [ahead.argmax()]
    for total in reversed(totals):
        path.append(total[path[-1]].argmax())
    return np.array(path)


class _LogStep(DenseStep):
    """Keeps only its log scores, which take half the memory of weights and are often shared."""

    def __init__(self, logs: Array) -> None:
        self._logs, self._best, self.shape = logs, logs.max(), logs.shape

    @property
    def matrix(self) -> Array:  # type: ignore[override]
        return _weights(self._logs - self._best)

    def pull(self, ahead: Array) -> Array:
        return self.matrix.dot(ahead)

    def push(self, behind: Array) -> Array:
        return behind.dot(self.matrix)

    def rows(self, states: Array) -> Array:
        return _weights(self._logs.take(states, axis=0) - self._best)

    def draw_one(self, state: int, ahead: Array, uniform: float) -> int:
        return pick(_weights(self._logs[state] - self._best) * ahead, uniform)


def trellis_of(steps: Sequence[Array], scores: Sequence[Array]) -> Trellis:
    """From the same log scores."""
    if isinstance(steps, np.ndarray):
        return Trellis(list(exponential(steps, (1, 2))), list(exponential(np.asarray(scores), (1,))))
    return Trellis([*map(_LogStep, steps)], [*map(exponential, scores)])
