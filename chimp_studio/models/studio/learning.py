"""Learns weights by matching moments: whatever the corpus does more often than the model gains weight.

Each step has the model redo a few pieces as it would for a musician (harmonise the tune or the bass, or
figure the chords) and compares the counts of every feature. That is stochastic maximum likelihood.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chimp_studio.models.studio.chain import ChordChain
from chimp_studio.models.studio.examples import Example
from chimp_studio.models.studio.style import Style
from chimp_studio.models.studio.weights import Features, Weights

Progress = Callable[[float], object]

_DAMPING = 4  # added to Adagrad's sum of squares, so that a feature seen once moves its weight little


class Learner:
    """A style as it stands, without the rules and the sliders.

    The chain must learn how far to trust a network on tunes that it has not heard. So each of the `networks`
    was trained without the examples of one fold.
    """

    def __init__(self, style: Style, networks: Sequence[Weights] = ()) -> None:
        self.style, self._networks = style, networks

    def network_for(self, example: Example) -> Weights:
        return self._networks[example.fold] if self._networks else self.style.network

    @cached_property
    def chain(self) -> ChordChain:
        return ChordChain(
            self.style.layers["prior"], self.style.layers["chain"], self.style.costs, strict=False
        )

    def reweigh(self) -> None:
        for chain in (self.chain, self.style.chain):
            chain.reweigh(self.style.layers["chain"])


# The features of the truth and of the attempt, each by layer.
Objective = Callable[[Learner, Example, np.random.Generator], list[dict[str, Features]]]


class Stage(NamedTuple):
    """Some layers' training, in `steps` of `batch` examples each.

    `l2` is the precision of a Gaussian prior around the present weights. `effort` is a step's relative time.
    """

    objective: Objective
    layers: tuple[str, ...]
    steps: int
    l2: float
    effort: float
    rate: float = 0.25
    batch: int = 8


def learn(learner: Learner, stage: Stage, examples: Sequence[Example], progress: Progress) -> None:
    """Move the stage's weights towards the examples, by Adagrad, averaging the second half of the steps."""
    rng, draws = np.random.default_rng(0), stage.steps * stage.batch
    # Each example is used once before any is used again, which matters when the steps are few.
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(1 + draws // len(examples))])
    layers, pull = learner.style.layers, np.float32(stage.l2 * stage.batch / len(examples))
    origin = {name: layers[name].vector.copy() for name in stage.layers}
    squares = {name: np.full_like(vector, _DAMPING) for name, vector in origin.items()}
    total = {name: np.zeros_like(vector) for name, vector in origin.items()}
    for step, batch in enumerate(order[:draws].reshape(stage.steps, stage.batch)):
        gradient = {
            name: Weights(layers[name].shapes, (vector - layers[name].vector) * pull)
            for name, vector in origin.items()
        }
        for index in batch:
            for version, sign in zip(stage.objective(learner, examples[index], rng), (1, -1), strict=True):
                for name, features in version.items():
                    gradient[name].count(features, sign)
        for name, slope in gradient.items():
            squares[name] += slope.vector**2
            layers[name].vector += stage.rate * slope.vector / np.sqrt(squares[name])
            total[name] += layers[name].vector * (step >= stage.steps // 2)
        if step == stage.steps - 1:
            for name, vector in total.items():
                layers[name].vector[:] = vector / (stage.steps - stage.steps // 2)
        if "chain" in stage.layers:
            learner.reweigh()
        progress((step + 1) / stage.steps)


def run(learner: Learner, stages: Sequence[Stage], examples: Sequence[Example], progress: Progress) -> None:
    done, whole = 0.0, sum(stage.steps * stage.effort for stage in stages)
    for stage in stages:
        share = stage.steps * stage.effort / whole
        learn(learner, stage, examples, lambda part, done=done, share=share: progress(done + part * share))  # type: ignore[misc]
        done += share
