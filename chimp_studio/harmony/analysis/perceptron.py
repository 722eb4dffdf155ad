"""A network with one hidden layer that hears all twelve transpositions alike.

It gives a probability to each pair of a pitch class and a kind: a root and its chord, or a tonic and mode.
"""

from typing import NamedTuple

import numpy as np

from chimp_studio.adam import Adam
from chimp_studio.harmony.analysis.features import Evidence
from chimp_studio.harmony.sonorities import Array

_TURNS = (np.arange(12)[:, None] + np.arange(12)) % 12  # reference x interval above it
_BATCH, _RATE = 128, 0.004


class PerceptronSchedule(NamedTuple):
    units: int
    epochs: int
    dropout: float
    decay: float


class Perceptron(NamedTuple):
    """`profiles` is profile x interval x unit, `numbers` is number x unit, and `output` is unit x kind.

    The last row of `numbers` and of `output` is the bias.
    """

    profiles: Array
    numbers: Array
    output: Array

    def log_probabilities(self, evidence: Evidence) -> Array:
        """Moment x (pitch class, kind)."""
        return self._answers(self._hidden(*self._inputs(evidence)))

    def _inputs(self, evidence: Evidence) -> tuple[Array, Array]:
        turned = evidence.profiles[..., _TURNS].swapaxes(1, 2)
        return turned.reshape(12 * len(turned), -1), evidence.numbers

    def _hidden(self, turned: Array, numbers: Array) -> Array:
        units = self.profiles.shape[-1]
        summed = (turned @ self.profiles.reshape(-1, units)).reshape(-1, 12, units)
        summed += (numbers @ self.numbers[:-1] + self.numbers[-1])[:, None]
        return np.maximum(summed, 0, out=summed).reshape(-1, units)

    def _answers(self, hidden: Array) -> Array:
        scores = (hidden @ self.output[:-1] + self.output[-1]).reshape(len(hidden) // 12, -1)
        scores -= scores.max(axis=1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))

    def gradient(self, evidence: Evidence, truth: Array, kept: Array) -> "Perceptron":
        """Of the mean cross-entropy, with each unit scaled by `kept`."""
        turned, numbers = self._inputs(evidence)
        hidden = self._hidden(turned, numbers) * kept
        error = np.exp(self._answers(hidden))
        error[np.arange(len(truth)), truth] -= 1
        error = error.reshape(len(hidden), -1) / len(truth)
        inner = (error @ self.output[:-1].T) * (hidden > 0) * kept
        by_moment = inner.reshape(len(truth), 12, -1).sum(axis=1)
        return Perceptron(
            (turned.T @ inner).reshape(self.profiles.shape),
            np.vstack((numbers.T @ by_moment, by_moment.sum(axis=0))),
            np.vstack((hidden.T @ error, error.sum(axis=0))),
        )


def fit(evidence: Evidence, truth: Array, kinds: int, schedule: PerceptronSchedule) -> Perceptron:
    """By Adam with weight decay, at a rate that falls to nothing. Whole profiles and units drop out."""
    rng, (units, epochs, dropout, decay) = np.random.default_rng(0), schedule
    profiles, numbers = evidence.profiles.shape[1], evidence.numbers.shape[1]
    shapes = (profiles, 12, units), (numbers + 1, units), (units + 1, kinds)
    network = Perceptron(*(0.05 * rng.standard_normal(shape, np.float32) for shape in shapes))
    optimisers = [Adam(weights, decay, epsilon=1e-6, beta2=0.999) for weights in network]
    batches = [
        b
        for _ in range(epochs)
        for b in np.array_split(rng.permutation(len(truth)), 1 + len(truth) // _BATCH)
    ]

    def kept(*shape: int) -> Array:
        return (rng.random(shape) >= dropout) / np.float32(1 - dropout)

    for step, batch in enumerate(batches, 1):
        shown = Evidence(evidence.profiles[batch] * kept(len(batch), profiles, 1), evidence.numbers[batch])
        gradient = network.gradient(shown, truth[batch], kept(units))
        rate = _RATE * (1 - step / len(batches))
        for optimiser, slope in zip(optimisers, gradient, strict=True):
            optimiser.step(slope, rate)
    return network
