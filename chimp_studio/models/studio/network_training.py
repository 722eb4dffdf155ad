"""Trains the chord network by backpropagation, on pieces of which it is shown only some notes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from chimp_studio.adam import Adam
from chimp_studio.harmony.sonorities import Array, analyse, masks
from chimp_studio.models.studio import network
from chimp_studio.models.studio.examples import FOLDS, Example
from chimp_studio.models.studio.network import CHANNELS, DISTANCES, SHAPES
from chimp_studio.models.studio.voicings import chord_number
from chimp_studio.models.studio.weights import Weights

EPOCHS = 25
_BATCH = 12  # examples
# The rate, the dropout and the weight decay were chosen on a fifth of the training tunes.
_RATE, _DECAY, _DROPOUT, _INPUT_DROPOUT = 5e-3, 0.5, 0.3, 0.25
_SPREAD = 0.05  # of the first weights
# How often a musician gives the soprano, the alto, the tenor, the bass, or no whole voice.
_GIVEN = (0.74, 0.02, 0.02, 0.14, 0.08)
_PINNING = 0.25  # how often there are other pins too, each note and chord with up to this chance
_GAP = max(DISTANCES)  # silent beats between the examples of a batch


class Posed(NamedTuple):
    """The network's inputs on each beat, and the chord that the piece has there."""

    rows: Array
    chords: Array


def pose(example: Example, style: str, rng: np.random.Generator) -> Posed:
    grid, heads = example.grid, example.grid.pitch[..., 0]
    voice = rng.choice(len(_GIVEN), p=_GIVEN)
    notes, chords = rng.random(2) * _PINNING * (rng.random(2) < _PINNING)
    known = (rng.random(heads.shape) < notes) | (np.arange(heads.shape[1]) == voice)
    pinned = rng.random(len(grid)) < (rng.random() if voice == heads.shape[1] else chords)
    rows = network.inputs(example.score, grid, style, grid.pitch * known[..., None], masks(heads.T) * pinned)
    sung = analyse(heads.T, grid.tonic)
    return Posed(rows, chord_number(sung.family, sung.root, sung.inversion))


def gradient(weights: Weights, batch: Sequence[Posed], rng: np.random.Generator | None) -> Weights:
    """Of the mean cross-entropy over the batch's beats; with dropout, if there is an `rng`."""
    rows, chords = (np.concatenate(each) for each in zip(*batch, strict=True))
    sizes = [len(posed.rows) for posed in batch]
    beats = np.arange(len(rows)) + _GAP * np.repeat(np.arange(len(batch)), sizes)
    keep = np.zeros((len(DISTANCES), beats[-1] + 1, CHANNELS), np.float32)
    keep[:, beats], shown = 1, np.ones(rows.size, np.float32)
    if rng:
        keep *= (rng.random(keep.shape, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        shown *= (rng.random(rows.size, np.float32) > _INPUT_DROPOUT) / np.float32(1 - _INPUT_DROPOUT)
    tables, slope = weights.tables, Weights(SHAPES)
    shape = keep.shape[1], len(tables["embedding"])
    features = csr_array((shown, (beats.repeat(rows.shape[1]), rows.ravel())), shape)
    seen = network.forward(weights, features @ tables["embedding"], keep)

    error = np.zeros_like(seen.log_chances)
    error[beats] = np.exp(seen.log_chances[beats]) / len(beats)
    error[beats, chords] -= 1 / len(beats)
    slope.tables["output"][:], slope.tables["output_bias"][:] = seen.state.T @ error, error.sum(axis=0)
    error = error @ tables["output"].T
    for layer, distance in reversed(list(enumerate(DISTANCES))):
        mixed = error * seen.slopes[layer]
        slope.tables["mixing"][layer] = seen.neighbourhoods[layer].T @ mixed
        slope.tables["mixing_bias"][layer] = mixed.sum(axis=0)
        around = (mixed @ tables["mixing"][layer].T).reshape(len(error), 3, CHANNELS)
        error += around[:, 1]
        error[:-distance] += around[distance:, 0]
        error[distance:] += around[:-distance, 2]
    slope.tables["embedding"][:] = features.T @ error
    return slope


def fold_networks(examples: Mapping[str, Sequence[Example]]) -> list[Weights]:
    """For each fold, a network that has not heard its tunes."""
    return [
        train_network({style: [e for e in each if e.fold != fold] for style, each in examples.items()})
        for fold in range(FOLDS)
    ]


def train_network(examples: Mapping[str, Sequence[Example]]) -> Weights:
    """From each style's examples, by AdamW with a rate that falls to nothing."""
    rng, weights = np.random.default_rng(0), Weights(SHAPES)
    weights.vector[:] = rng.normal(0, _SPREAD, weights.vector.size)
    labelled = [(example, style) for style, each in examples.items() for example in each]
    optimiser = Adam(weights.vector, _DECAY)
    order = np.concatenate([rng.permutation(len(labelled)) for _ in range(EPOCHS)])
    batches = np.array_split(order, max(1, len(order) // _BATCH))
    for step, batch in enumerate(batches, 1):
        chosen = (labelled[index] for index in batch)
        slope = gradient(weights, [pose(example, style, rng) for example, style in chosen], rng).vector
        optimiser.step(slope, _RATE * (1 - step / len(batches)))
    return weights
