"""Learns the analyst's two networks and its tables from pieces that people have analysed."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony.analysis.chain import FORMS, SIZE, Analyst, States, codes_of
from chimp_studio.harmony.analysis.features import Evidence, Moments
from chimp_studio.harmony.analysis.labels import Label
from chimp_studio.harmony.analysis.perceptron import Perceptron, PerceptronSchedule, fit
from chimp_studio.harmony.slices import Slices
from chimp_studio.harmony.sonorities import Array
from chimp_studio.music import Score

# Chosen on a fifth of the chorales that is not the fifth which the benchmark judges.
_KEYS = PerceptronSchedule(units=48, epochs=4, dropout=0.2, decay=0.3)
_CHORDS = PerceptronSchedule(units=96, epochs=6, dropout=0.1, decay=0.1)
_EPOCHS, _RATE, _L2 = 4, 0.1, 1.0
_FIRST_TRUST = 0.5  # in each network, before it is learned
_FOLDS = 2


class Analysed(NamedTuple):
    """A score with each label that its analyst wrote, by tick."""

    score: Score
    labels: list[tuple[int, Label]]

    def label_at(self, tick: int) -> Label:
        return self.labels[max(0, bisect_right(self.labels, tick, key=itemgetter(0)) - 1)][1]


class _Example(NamedTuple):
    moments: Moments
    truth: Array
    keys: Evidence
    chords: Evidence


def train(families: Sequence[Sequence[Analysed]]) -> Analyst:
    """Each family holds the settings of one tune.

    The tables are learned from networks that have not heard the tune, or they would trust them too far.
    """
    rng = np.random.default_rng(0)
    folds = [
        [_examples(piece, rng) for family in families[fold::_FOLDS] for piece in family]
        for fold in range(_FOLDS)
    ]
    lattices = []
    for fold in folds:
        unacquainted = Analyst(
            *_networks([each for other in folds if other is not fold for each in other]), None
        )
        lattices += [unacquainted.lattice(whole.moments, whole.truth) for whole, _ in fold]
    return Analyst(*_networks([each for fold in folds for each in fold]), _tables(lattices, rng))


def _examples(piece: Analysed, rng: np.random.Generator) -> tuple[_Example, _Example]:
    """The piece, and a thinner one as other music comes: without fermatas, or without some inner voices."""
    score = piece.score
    silent = ((), (), (1,), (2,), (1, 2))[rng.integers(5)]
    voices = tuple(() if voice in silent else line for voice, line in enumerate(score.voices))
    thinned = replace(score, voices=voices, phrases=score.phrases if silent else ())
    return _example(piece), _example(piece._replace(score=thinned))


def _example(piece: Analysed) -> _Example:
    moments = Moments(Slices.of(piece.score))
    truth = np.array([codes_of(piece.label_at(tick)) for tick in moments.ticks.tolist()])
    return _Example(moments, truth, moments.for_keys(), moments.for_chords())


def _networks(pieces: Sequence[tuple[_Example, _Example]]) -> tuple[Perceptron, Perceptron]:
    examples = [example for piece in pieces for example in piece]
    truth = np.concatenate([example.truth for example in examples])
    keys = Evidence(*map(np.concatenate, zip(*(example.keys for example in examples), strict=True)))
    chords = Evidence(*map(np.concatenate, zip(*(example.chords for example in examples), strict=True)))
    return fit(keys, truth[:, 0], 2, _KEYS), fit(chords, truth[:, 1], FORMS, _CHORDS)


def _tables(lattices: Sequence[States], rng: np.random.Generator) -> Array:
    """By AdaGrad, a piece at a time. The answer is the mean over the last epoch."""
    tables, squares, mean = np.zeros(SIZE), np.ones(SIZE), np.zeros(SIZE)
    tables[:2] = _FIRST_TRUST
    for epoch in range(_EPOCHS):
        for index in rng.permutation(len(lattices)):
            slope = lattices[index].gradient(tables) + _L2 / len(lattices) * tables
            squares += slope**2
            tables -= _RATE * slope / np.sqrt(squares)
            mean += tables * (epoch == _EPOCHS - 1) / len(lattices)
    return mean.astype(np.float32)
