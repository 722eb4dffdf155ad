"""Rhyme as a binary constraint: lines share an ending, and no word answers itself.

Each line's process gives the probability of every last word. The weight of an ending is the product of the
lines' shares of it, less the ways in which two lines would use the same word.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from chimp_studio.text.model.caches import library_cache
from chimp_studio.text.model.corpus import TINY, Array, TextCorpus
from chimp_studio.text.singing.sounds import LEVELS


def ending_weights(corpus: TextCorpus, last_words: Sequence[Array], level: int) -> Array:
    """The weight of each ending. Words that echo each other count as one."""
    ending_of = _endings(corpus, level)
    first, echo_of = _echoes(corpus)
    words = [np.bincount(echo_of, line) for line in last_words]
    shares = [np.bincount(ending_of[first], line) for line in words]
    weights = np.prod(shares, axis=0)
    for (one, its), (other, theirs) in combinations(zip(words, shares, strict=True), 2):
        same = np.bincount(ending_of[first], one * other) / (its * theirs).clip(TINY)
        weights *= np.where(same < 1 - 1e-9, 1 - same, 0)
    return weights * (np.bincount(ending_of[first], np.any(words, axis=0)) >= len(words))


@library_cache(LEVELS)
def _endings(corpus: TextCorpus, level: int) -> Array:
    """Each token's ending, numbered from 0."""
    return np.unique(corpus.endings[:, level], return_inverse=True)[1]


@library_cache(1)
def _echoes(corpus: TextCorpus) -> tuple[Array, Array]:
    return np.unique(corpus.echo, return_index=True, return_inverse=True)[1:]


def restrict_to_endings(
    corpus: TextCorpus, last_words: Array, chosen: Array, level: int, flatten: float
) -> Array:
    """Last words in the chosen endings alone, with an equal share for each ending."""
    ending_of = _endings(corpus, level)
    wanted = np.isin(ending_of, chosen) * last_words**flatten
    return wanted / np.bincount(ending_of, wanted).clip(TINY)[ending_of]
