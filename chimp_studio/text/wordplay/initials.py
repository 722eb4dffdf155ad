"""The thesis's plain models of sentences whose words are chosen by their first letters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.alphabet import Selection
from chimp_studio.engine.constraints import At
from chimp_studio.engine.hidden import HiddenMarkovModel
from chimp_studio.engine.markov import MarkovModel
from chimp_studio.engine.process import Process
from chimp_studio.engine.trellis import Conflict
from chimp_studio.text.model import diction
from chimp_studio.text.model.caches import library_cache
from chimp_studio.text.model.corpus import COLON, Array
from chimp_studio.text.model.library import Library

LONGEST = 30  # words
_SAMPLES = 1500


class SentenceModel(NamedTuple):
    """One of the engine's models. With `anywhere`, a sequence need not begin as a sentence does."""

    order: int
    hidden: bool = False
    anywhere: bool = False


def writable(library: Library, banned: Sequence[str]) -> Array:
    """Which tokens a sentence may hold. A stray letter is not a word."""
    corpus = library.corpus
    lone = (np.char.str_len(corpus.words) == 1) & ~np.isin(corpus.words, ["a", "i", "o"])
    numeral = np.char.strip(corpus.words, "xvi") == ""
    return (
        library.allowed
        & ~diction.tokens_of_words(corpus, banned)
        & ~(lone | (numeral & (corpus.words != "i")))[corpus.word]
    )


def constrain(library: Library, chain: SentenceModel, allowed: Sequence[Array]) -> Process | None:
    """`allowed` weighs the tokens at each position. None if the model has no such sequence."""
    model, tokens = _model(library, chain)
    try:
        return model.constrain(
            len(allowed), [At(at, Selection.of(row[tokens])) for at, row in enumerate(allowed)]
        )
    except Conflict:
        return None


def draw(
    library: Library, chain: SentenceModel, allowed: Sequence[Array], count: int, rng: np.random.Generator
) -> Array:
    """Rows of tokens: exact samples, in the order drawn."""
    process = constrain(library, chain, allowed)
    samples = process.samples(max(count, _SAMPLES), rng) if process else []
    rows = np.array([[token for _, token in row] for row in samples] if chain.hidden else samples, int)
    return rows.reshape(-1, len(allowed))


@library_cache(2)
def _model(library: Library, chain: SentenceModel) -> tuple[MarkovModel, Array]:
    """A model of the corpus's sentences, and the token of each of its symbols. Commas are not modelled."""
    corpus = library.corpus
    bare = corpus.uncommaed
    ends = (corpus.mark >= COLON) | (np.diff(corpus.book, append=-1) != 0) | (corpus.mark.max() < COLON)
    sentences = np.split(bare[corpus.text], corpus.starts[1:][ends][:-1])
    options = chain.order, 0.0, chain.anywhere
    if not chain.hidden:
        model = MarkovModel(sentences, *options)
        return model, np.array(model.symbols)
    tagged = list(zip(corpus.tag.tolist(), range(len(bare)), strict=True))
    model = HiddenMarkovModel((map(tagged.__getitem__, tokens.tolist()) for tokens in sentences), *options)
    return model, np.array([token for _, token in model.symbols])
