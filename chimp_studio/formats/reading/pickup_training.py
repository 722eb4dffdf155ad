"""Learns the weights of `pickups` from scores whose barlines are known."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from chimp_studio.formats.reading.pickups import PLACES, Onsets, PickupModel, PickupNetwork, places
from chimp_studio.formats.reading.sheet import SheetNote
from chimp_studio.music import Score

# Sizes and strengths were compared by cross-validation on a hymnal; an ensemble gained nothing.
_UNITS, _EPOCHS, _BATCH = 64, 25, 128
_FIRST_SPREAD, _LEARNING_RATE, _MOMENTUM, _WEIGHT_DECAY = 0.1, 0.08, 0.9, 1e-3
_L2_STRENGTH = 3.0
_FOLDS = 3


class PickupExample(NamedTuple):
    onsets: Onsets
    places: np.ndarray
    pickup: int


def bare(score: Score, voices: Iterable[int]) -> tuple[list[list[SheetNote]], int, int]:
    """Some voices with no rest before them, the tick at which they began, and the pickup that is left."""
    lines = [line for voice in voices if (line := score.sounding(voice))]
    start = min(line[0].start for line in lines)
    bar = score.bar_at(start)
    tones = [[SheetNote(note.start - start, note.duration, note.pitch) for note in line] for line in lines]
    return tones, start, -bar.offset(start) % bar.meter.bar_ticks


def example(score: Score, voices: Iterable[int]) -> PickupExample:
    (lines, start, pickup), meter = bare(score, voices), score.bars[0].meter
    onsets = Onsets([tone for line in lines for tone in line], meter)
    offsets = np.array([score.bar_at(tick).offset(tick) for tick in onsets.ticks + start])
    return PickupExample(onsets, places(offsets, meter), pickup)


def train(scores: Iterable[Score]) -> PickupModel:
    """On each score that keeps to one metre, both whole and as its tune alone."""
    steady = [score for score in scores if len({bar.meter for bar in score.bars}) == 1]
    pairs = [(example(score, score.choir.indices), example(score, [score.tune])) for score in steady]
    # The evidence is weighed on pieces that the network has not seen, as it will be in use.
    cases = []
    for fold in range(_FOLDS):
        network = _network([each for at, pair in enumerate(pairs) if at % _FOLDS != fold for each in pair])
        for onsets, _, pickup in (each for pair in pairs[fold::_FOLDS] for each in pair):
            if pickup in onsets.pickups():
                cases.append((onsets.evidence(network), onsets.pickups().index(pickup)))
    return PickupModel(_network([each for pair in pairs for each in pair]), _conditional_logit(cases))


def to_bytes(model: PickupModel) -> bytes:
    file = BytesIO()
    arrays: dict = {name: array.astype(np.float16) for name, array in model.network._asdict().items()}
    np.savez_compressed(file, weights=model.weights, **arrays)
    return file.getvalue()


def _network(examples: Sequence[PickupExample]) -> PickupNetwork:
    """Minimises the cross-entropy by stochastic gradient descent, at a rate that falls to nothing."""
    features = np.concatenate([each.onsets.features for each in examples])
    targets = np.eye(len(PLACES), dtype=np.float32)[np.concatenate([each.places for each in examples])]
    rng = np.random.default_rng(0)
    shapes = (features.shape[1], _UNITS), _UNITS, (_UNITS, len(PLACES)), len(PLACES)
    network = PickupNetwork(*(_FIRST_SPREAD * rng.standard_normal(shape, np.float32) for shape in shapes))
    velocities = [np.zeros_like(weights) for weights in network]
    steps = _EPOCHS * len(features) // _BATCH
    for step in range(steps):
        batch = rng.integers(len(features), size=_BATCH)
        units, log_probabilities = network.forward(features[batch])
        error = (np.exp(log_probabilities) - targets[batch]) / _BATCH
        hidden_error = (error @ network.output.T) * (units > 0)
        gradients = features[batch].T @ hidden_error, hidden_error.sum(0), units.T @ error, error.sum(0)
        for weights, velocity, gradient in zip(network, velocities, gradients, strict=True):
            velocity[:] = _MOMENTUM * velocity + gradient + _WEIGHT_DECAY * weights
            weights -= _LEARNING_RATE * (1 - step / steps) * velocity
    return network


def _conditional_logit(cases: Sequence[tuple[np.ndarray, int]]) -> np.ndarray:
    """The w that maximises Σ log softmax(evidence · w)[right] - L2 |w|² / 2."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = _L2_STRENGTH * weights @ weights / 2, _L2_STRENGTH * weights
        for evidence, right in cases:
            scores = evidence @ weights
            scores -= np.logaddexp.reduce(scores)
            total, gradient = total - scores[right], gradient + np.exp(scores) @ evidence - evidence[right]
        return total, gradient

    return minimize(loss, np.zeros(cases[0][0].shape[1]), jac=True, method="L-BFGS-B").x
