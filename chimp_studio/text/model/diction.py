"""Which words may be written, and which a choir would rather sing."""

from collections.abc import Iterable

import numpy as np

from chimp_studio.text import word_lists
from chimp_studio.text.model.corpus import Array, TextCorpus
from chimp_studio.text.spelling import plain

_SACRED = (
    "i o god lord jehovah jesus christ saviour savior zion father spirit son king lamb almighty holy most "
    "high redeemer amen creator maker thee thy thou thine he his him heaven"
)
_DEVOUT = (
    "praise praises sing song songs joy rejoice glad love mercy grace peace light glory holy hope trust rest "
    "bless blessed salvation heaven heavens thanks goodness everlasting eternal"
)
# These need something said before, which a line drawn by itself cannot promise.
_POINTERS = "they them their theirs themselves she her it its you your these those such not"


def tokens_of_words(corpus: TextCorpus, words: Iterable[str]) -> Array:
    """Which tokens spell one of these words, or its possessive."""
    listed = np.zeros(len(corpus.words) + 1, bool)
    spellings = [word + ending for word in map(plain, words) for ending in ("", "'s")]
    listed[[corpus.numbers.get(word, -1) for word in spellings]] = True
    return listed[corpus.word]


def allowed_tokens(corpus: TextCorpus) -> Array:
    """Which tokens may be generated."""
    return ~tokens_of_words(corpus, word_lists.NEVER)


def is_allowed_word(word: str) -> bool:
    """Whether a word from outside the corpus may be put in a lyric."""
    return word not in word_lists.NEVER and word not in word_lists.SELDOM


def penalties(corpus: TextCorpus) -> Array:
    """How much each token mars a lyric, in nats."""
    names = np.char.istitle(corpus.shown.astype("U1"))[corpus.word] & ~tokens_of_words(
        corpus, _SACRED.split()
    )
    return (
        4.0 * names
        + 3.0 * tokens_of_words(corpus, word_lists.SELDOM)
        + 1.2 * tokens_of_words(corpus, _POINTERS.split())
        + corpus.content * _worldliness(corpus)
        + 0.5 * (corpus.tag == "VVD")
        + 2.0 * np.isin(corpus.tag, ("UNC", "ZZ0"))
    )


def line_end_penalties(corpus: TextCorpus) -> Array:
    """How much each token mars the end of a line, in nats: a slight word, or a verb that wants an object."""
    inside = np.flatnonzero(corpus.line_of[1:] == corpus.line_of[:-1])
    verbs, following = corpus.word[corpus.text[inside]], corpus.text[inside + 1]
    is_verb = np.isin(corpus.tag.astype("U2"), ("VV", "VH", "VD"))
    used = is_verb[corpus.text[inside]]
    objects = np.isin(corpus.tag, ("AT0", "DPS", "DT0", "PNP", "NN1", "NN2", "AJ0", "CJT"))[following] & used
    share = (np.bincount(verbs, objects, len(corpus.words)) + 1) / (
        np.bincount(verbs, used, len(corpus.words)) + 2
    )
    wanting = 8 * (share - 0.25).clip(0)[corpus.word] * is_verb * np.where(corpus.tag == "VVN", 0.2, 1)
    return wanting + 1.0 * ~corpus.content


def _worldliness(corpus: TextCorpus) -> Array:
    """How far each token is from the words of hymns: it is rare, or is seldom found near a devout word."""
    tone = tokens_of_words(corpus, _DEVOUT.split()) - 2.0 * tokens_of_words(corpus, word_lists.HARSH)
    lines = np.add.reduceat(tone[corpus.text], corpus.starts[:-1])
    devout = np.convolve(lines, np.ones(3))[1:-1] > 0
    words, weight = corpus.word[corpus.text], corpus.source_weights[corpus.book] / corpus.source_weights.max()
    uses, devout_uses = (np.bincount(words, (weight * kept)[corpus.line_of]) for kept in (1, devout))
    usual = max(devout.mean(), 0.01)
    lean = np.log((devout_uses + 3 * usual) / (uses + 3) / usual)
    rarity = np.log(uses.sum() / 12_000 / uses).clip(0, 4)
    return (1.2 * (0.4 - lean).clip(0, 2) + 0.45 * rarity)[corpus.word]
