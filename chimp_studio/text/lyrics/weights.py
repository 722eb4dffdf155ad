"""A line's constraints as weights: one row for each syllable, weighing the tokens that would end there."""

import numpy as np

from chimp_studio.text.controls import PARTS
from chimp_studio.text.model.caches import library_cache
from chimp_studio.text.model.corpus import Array, TextCorpus, sound_number
from chimp_studio.text.model.library import Library
from chimp_studio.text.singing.scansion import stress_weights
from chimp_studio.text.singing.sounds import pronounce
from chimp_studio.text.singing.stress import clash_table
from chimp_studio.text.spelling import plain
from chimp_studio.text.tagging import tag
from chimp_studio.text.verse import Line

_SUBSTITUTE = 0.05  # of the chance that a pinned word has by itself
_ANY_SUBSTITUTE = 1e-4
_LONGEST_SUBSTITUTE = 4  # syllables
_WITH_COMMA = 1e-3  # a token with a comma stands for its word only if no other does


@library_cache(8)
def clashes(library: Library, beats: str) -> Array:
    """The cost in nats of each token's stresses against the beats; a main stress cannot take a weak one."""
    shapes, shape_of = _shapes(library)
    return clash_table(shapes, beats)[:, shape_of]


def line_weights(library: Library, line: Line, usable: Array) -> Array:
    """`usable` weighs each token wherever it stands. Pinned words are exempt from it, and from the beats."""
    corpus = library.corpus
    weights = np.exp(-clashes(library, line.beats)) * usable.astype(np.float32)
    for at, kind, value in line.hints:
        misfits = ~tokens_for_hint(corpus, kind, value)
        for end in range(at, len(weights)):
            weights[end, misfits & (corpus.syllables > end - at)] = 0
    for pin in line.pins:
        weights[pin.start : pin.end] = 0
        for end in range(pin.end, len(weights)):
            weights[end, corpus.syllables > end + 1 - pin.end] = 0
    for pin in line.pins:
        count = len(pin.parts)
        if count > _LONGEST_SUBSTITUTE or count not in corpus.syllables:
            # Short words fill the rest of its room.
            count, weights[pin.start : pin.end] = 1, corpus.syllables == 1
        weights[pin.end - 1] = substitute_tokens(corpus, pin.plain, count)
    return weights


def tokens_for_hint(corpus: TextCorpus, kind: str, value: str) -> Array:
    """Which tokens are of this part of speech, begin with this letter, or rhyme with this word."""
    if kind == "part":
        return np.isin(corpus.tag.astype("U2"), PARTS[value])
    if kind == "letter":
        return np.char.startswith(corpus.words, plain(value))[corpus.word]
    others = corpus.sure & ~corpus.tokens(plain(value))
    endings = map(sound_number, pronounce(plain(value))[0].endings)
    rhymes = [others & (corpus.endings[:, level] == ending) for level, ending in enumerate(endings)]
    return next(filter(np.any, rhymes), rhymes[-1])


def substitute_tokens(corpus: TextCorpus, word: str, count: int) -> Array:
    """The tokens whose contexts a pinned word may take: its own, or else those of its part of speech.

    This is the hidden layer, used at the pin alone: the words around it still keep their long contexts.
    """
    fits = corpus.syllables == count
    own = corpus.tokens(word)
    alike = fits & (corpus.tag == corpus.tag[closest_token(corpus, word)])
    alike &= corpus.opens_with_vowel == pronounce(word)[0].opens_with_vowel  # for “a” and “an”
    share = max(corpus.counts[own].sum(), 1) / max(corpus.counts[alike].sum(), 1)
    weights = np.where(alike, _SUBSTITUTE, _SUBSTITUTE * _ANY_SUBSTITUTE * fits) * min(share, 1)
    return np.where(own & fits, 1, weights)


@library_cache(1000)
def closest_token(corpus: TextCorpus, word: str) -> int:
    """A word's commonest token; for a word that the corpus lacks, the commonest of its part of speech."""
    own = corpus.tokens(word)
    if not own.any():
        own = corpus.tag == tag([word])[0].replace("UNC", "NN1")
    return int((own * corpus.counts * np.where(corpus.comma, _WITH_COMMA, 1)).argmax())


@library_cache(1)
def _shapes(library: Library) -> tuple[list[tuple[float, ...]], Array]:
    corpus = library.corpus
    shapes: dict[tuple[float, ...], int] = {}
    tokens = zip(corpus.words[corpus.word].tolist(), corpus.stresses.tolist(), strict=True)
    shape_of = np.array([shapes.setdefault(stress_weights(*token), len(shapes)) for token in tokens])
    return list(shapes), shape_of
