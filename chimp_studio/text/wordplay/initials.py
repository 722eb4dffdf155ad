"""Sentences whose words are chosen by their first letters, which both of the thesis's word tools need."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.alphabet import Selection
from chimp_studio.engine.constraints import At
from chimp_studio.engine.hidden import HiddenMarkovModel
from chimp_studio.engine.markov import MarkovModel
from chimp_studio.engine.process import Process
from chimp_studio.engine.trellis import Conflict
from chimp_studio.text.lyrics.drafts import distinct_rows, packed
from chimp_studio.text.lyrics.printing import capitalised
from chimp_studio.text.model import diction, grammar
from chimp_studio.text.model.caches import remembered
from chimp_studio.text.model.corpus import COLON, Array, Corpus
from chimp_studio.text.model.library import Library
from chimp_studio.text.wordplay.templates import templated

LONGEST = 30  # words
SAMPLES = 1500
_TEMPLATES = 24
# In nats, by the grammar's kinds of line.
_UNLIKE_A_SENTENCE = np.array([0, 1, 2, 2, 3, 1.5, 1.5, 0, 2, 5])


class Chain(NamedTuple):
    """One of the engine's models. With `anywhere`, a sequence need not begin as a sentence does."""

    order: int
    hidden: bool = False
    backoff: float = 0.0
    anywhere: bool = False


def writable(library: Library, banned: Sequence[str]) -> Array:
    """Which tokens a sentence may hold. A stray letter is not a word."""
    corpus = library.corpus
    lone = (np.char.str_len(corpus.words) == 1) & ~np.isin(corpus.words, ["a", "i", "o"])
    numeral = np.char.strip(corpus.words, "xvi") == ""
    return (
        library.decent
        & ~diction.among(corpus, banned)
        & ~(lone | (numeral & (corpus.words != "i")))[corpus.word]
    )


def constrain(library: Library, chain: Chain, allowed: Sequence[Array]) -> Process | None:
    """`allowed` weighs the tokens at each position. None if the model has no such sequence."""
    model, tokens = _model(library, chain)
    try:
        return model.constrain(
            len(allowed), [At(at, Selection.of(row[tokens])) for at, row in enumerate(allowed)]
        )
    except Conflict:
        return None


def draw(
    library: Library,
    chain: Chain,
    allowed: Sequence[Array],
    max_copy: int,
    count: int,
    rng: np.random.Generator,
) -> Array:
    """Rows of tokens: exact samples in the order drawn, less those that copy too much."""
    process = constrain(library, chain, allowed)
    samples = process.samples(count, rng) if process else []
    rows = np.array([[token for _, token in row] for row in samples] if chain.hidden else samples, int)
    rows = rows.reshape(-1, len(allowed))
    return rows[~library.copies.exceeds(library.corpus.word[rows], max_copy)]


def draw_sentences(
    library: Library, allowed: Sequence[Array], max_copy: int, rng: np.random.Generator
) -> Array:
    """Rows that are sentences by construction: a word chain with back-off, held to templates."""
    tasteful = [
        row * np.exp(-0.5 * library.distaste) * np.where(library.corpus.sure, 1, 0.1) for row in allowed
    ]
    templates = templated(library, tasteful, _TEMPLATES, rng)
    drawn = (
        draw(library, Chain(1, backoff=0.1, anywhere=True), weights, max_copy, 250, rng)
        for weights in templates
    )
    return np.concatenate([np.zeros((0, len(allowed)), int), *drawn])


def unrepeated(corpus: Corpus, rows: Array) -> Array:
    """The first row with each wording."""
    return rows[np.sort(distinct_rows(corpus.word[rows])[0])]


def merits(library: Library, rows: Array) -> Array:
    """How well each row of tokens reads, in nats."""
    corpus = library.corpus
    words, content = corpus.word[rows], corpus.content[rows]
    kinds = [grammar.classify("".join(row)) for row in library.letters[rows].tolist()]
    ordered = np.sort(words, axis=1)
    return (
        0.6 * library.critic.familiarity(words, content)
        + 0.6 * library.critic.sense(packed(np.where(content, words, -1)))
        + 1.3 * content.sum(axis=1)  # things and deeds are what is remembered
        - _UNLIKE_A_SENTENCE[kinds] / 2
        - 4 * (ordered[:, 1:] == ordered[:, :-1]).sum(axis=1)
        - (0.5 * library.distaste[rows] + 1.5 * ~corpus.sure[rows]).sum(axis=1)
        - library.dangling[rows[:, -1]]
        - 10
        * np.where(
            corpus.opens_with_vowel[rows[:, 1:]],
            corpus.tokens("a")[rows[:, :-1]],
            corpus.tokens("an")[rows[:, :-1]],
        ).sum(axis=1)
        - diction.muddle(library.persons[rows].any(axis=1))
    )


def varied(corpus: Corpus, rows: Array, merit: Array, count: int) -> Array:
    """The best rows, each time less keen on the words that those before it have used."""
    words, merit, chosen = corpus.word[rows], merit.copy(), []
    for _ in range(min(count, len(rows))):
        chosen.append(merit.argmax())
        merit -= 0.8 * ((words == words[chosen[-1]]) * np.where(corpus.content[rows], 1, 0.3)).sum(axis=1)
        merit[chosen[-1]] = -np.inf
    return rows[chosen]


def sentence(words: Sequence[str]) -> str:
    return capitalised(" ".join(words))


@remembered(3)
def _model(library: Library, chain: Chain) -> tuple[MarkovModel, Array]:
    """A model of the corpus's sentences, and the token of each of its symbols. Commas are not modelled."""
    corpus = library.corpus
    pairs = corpus.word * np.int64(1000) + np.unique(corpus.tag, return_inverse=True)[1]
    by_comma = np.argsort(corpus.comma, kind="stable")
    _, first, pair_of = np.unique(pairs[by_comma], return_index=True, return_inverse=True)
    bare = np.empty(len(pairs), np.intp)
    bare[by_comma] = by_comma[first][pair_of]
    ends = (corpus.mark >= COLON) | (np.diff(corpus.book, append=-1) != 0) | (corpus.mark.max() < COLON)
    sentences = np.split(bare[corpus.text], corpus.starts[1:][ends][:-1])
    options = chain.order, chain.backoff, chain.anywhere
    if not chain.hidden:
        model = MarkovModel(sentences, *options)
        return model, np.array(model.symbols)
    tagged = list(zip(corpus.tag.tolist(), range(len(bare)), strict=True))
    model = HiddenMarkovModel((map(tagged.__getitem__, tokens.tolist()) for tokens in sentences), *options)
    return model, np.array([token for _, token in model.symbols])
