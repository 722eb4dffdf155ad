"""The studio model's sentences: short clauses, each the best of many that fill templates from a word chain.

The best of a few thousand long sentences is still nonsense, where the best of as many short ones seldom is.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from chimp_studio.engine.trellis import Trellis
from chimp_studio.text.model.caches import library_cache
from chimp_studio.text.model.corpus import Array
from chimp_studio.text.model.library import Library
from chimp_studio.text.wordplay.ranking import DICTION, SentencePool
from chimp_studio.text.wordplay.templates import templated

_SHORTEST, _LONGEST = 3, 6  # words in a clause
_DIVISIONS = 4
_CLAUSES = 12  # in all the divisions that are tried
_TEMPLATES = 20
_SAMPLES = 150  # for each template
_BACKOFF = 0.1
_UNSURE = 0.1  # the weight of a word that could be read with another number of syllables


def divisions(
    library: Library, allowed: Sequence[Array], max_copy: int, rng: np.random.Generator
) -> list[list[SentencePool]]:
    """Some ways to divide a sentence, each as the clauses to choose from. `allowed` weighs the tokens."""
    token_weights = np.exp(-DICTION * library.penalties) * np.where(library.corpus.sure, 1, _UNSURE)
    pools: dict[tuple[int, int], SentencePool] = {}
    found: list[list[SentencePool]] = []
    for cuts in _cuts(len(allowed), rng):
        for start, end in pairwise(cuts):
            if (start, end) not in pools:
                rows = _draw(library, [row * token_weights for row in allowed[start:end]], rng)
                pools[start, end] = SentencePool(library, rows, max_copy)
        if all(division := [pools[span] for span in pairwise(cuts)]):
            found.append(division)
        if len(found) >= _DIVISIONS or (found and len(pools) >= _CLAUSES):
            break
    return found


def _cuts(length: int, rng: np.random.Generator) -> Iterator[tuple[int, ...]]:
    """Distinct ways to cut so many words into clauses, and last of all the way that leaves them whole."""
    seen: set[tuple[int, ...]] = {(0, length)}
    yield from seen if length <= _LONGEST else ()
    for _ in range(10 * _DIVISIONS * (length >= 2 * _SHORTEST)):
        cuts = [0]
        while length - cuts[-1] >= _LONGEST:
            cuts.append(cuts[-1] + int(rng.integers(_SHORTEST, min(_LONGEST, length - cuts[-1] - 2))))
        if (way := (*cuts, length)) not in seen and len(seen) <= _DIVISIONS:
            seen.add(way)
            yield way
    yield from [(0, length)] * (length > _LONGEST)


def _draw(library: Library, allowed: Sequence[Array], rng: np.random.Generator) -> Array:
    """Rows of tokens. The chain is of order 1 with back-off, and only its allowed words become states."""
    following, shares = _chain(library)
    offered = [np.flatnonzero(row * shares) for row in allowed]
    steps = [following[before][:, after] for before, after in pairwise(offered)]
    drawn = [np.zeros((0, len(allowed)), int)]
    for weights in templated(library, [row * (shares > 0) for row in allowed], _TEMPLATES, rng):
        kept = [np.flatnonzero(row[tokens]) for row, tokens in zip(weights, offered, strict=True)]
        states = [tokens[places] for tokens, places in zip(offered, kept, strict=True)]
        arcs = [
            step[before].toarray()[:, after] + _BACKOFF * shares[tokens]
            for step, (before, after), tokens in zip(steps, pairwise(kept), states[1:], strict=True)
        ]
        own = [row[tokens] for row, tokens in zip(weights, states, strict=True)]
        paths = Trellis(arcs, [own[0] * shares[states[0]], *own[1:]]).samples(_SAMPLES, rng)
        drawn.append(np.column_stack([tokens[path] for tokens, path in zip(states, paths.T, strict=True)]))
    return np.concatenate(drawn)


@library_cache(1)
def _chain(library: Library) -> tuple[Any, Array]:
    """The chance of each token after each other, less the back-off; and each token's share of the books."""
    corpus = library.corpus
    text, size = corpus.uncommaed[corpus.text], len(corpus.word)
    counts, inside = np.bincount(text, minlength=size), np.flatnonzero(np.diff(corpus.line_of) == 0)
    pairs = text[inside], text[inside + 1]
    return csr_array(((1 - _BACKOFF) / counts[pairs[0]], pairs), (size, size)), counts / len(text)
