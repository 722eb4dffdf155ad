"""Which words may be written, and a penalty for each that suits a hymn badly."""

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
# Penalties, in nats. They were set by reading stanzas.
_NAME, _SELDOM, _POINTER, _PAST_TENSE, _NOT_A_WORD = 4.0, 3.0, 1.2, 0.5, 2.0
_FUNCTION_WORD_LAST = 1.0
# A verb that ends a line: for the share of its uses that have an object, past a usual share.
_MISSING_OBJECT, _USUAL_OBJECTS = 8, 0.25
_PARTICIPLE_SHARE = 0.2  # of that, since a participle seldom takes an object
# For each nat by which a word falls short of _DEVOUT_ENOUGH, and by which it is rarer than one in _COMMON.
_SECULAR, _DEVOUT_ENOUGH, _MOST_SECULAR = 1.2, 0.4, 2
_RARE, _COMMON, _MOST_RARE = 0.45, 12_000, 4
_HARSH_WEIGHT = 2.0  # one harsh word outweighs so many devout ones
_PRIOR_USES, _LEAST_DEVOUT_SHARE = 3, 0.01  # smooth the share of a word's uses that are devout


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
        _NAME * names
        + _SELDOM * tokens_of_words(corpus, word_lists.SELDOM)
        + _POINTER * tokens_of_words(corpus, _POINTERS.split())
        + corpus.content * _secularity(corpus)
        + _PAST_TENSE * (corpus.tag == "VVD")
        + _NOT_A_WORD * np.isin(corpus.tag, ("UNC", "ZZ0"))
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
    missing = _MISSING_OBJECT * (share - _USUAL_OBJECTS).clip(0)[corpus.word] * is_verb
    return (
        missing * np.where(corpus.tag == "VVN", _PARTICIPLE_SHARE, 1) + _FUNCTION_WORD_LAST * ~corpus.content
    )


def _secularity(corpus: TextCorpus) -> Array:
    """How far each token is from the words of hymns: it is rare, or is seldom found near a devout word."""
    tone = tokens_of_words(corpus, _DEVOUT.split()) - _HARSH_WEIGHT * tokens_of_words(
        corpus, word_lists.HARSH
    )
    lines = np.add.reduceat(tone[corpus.text], corpus.starts[:-1])
    devout = np.convolve(lines, np.ones(3))[1:-1] > 0
    words, weight = corpus.word[corpus.text], corpus.source_weights[corpus.book] / corpus.source_weights.max()
    uses, devout_uses = (np.bincount(words, (weight * kept)[corpus.line_of]) for kept in (1, devout))
    usual = max(devout.mean(), _LEAST_DEVOUT_SHARE)
    devoutness = np.log((devout_uses + _PRIOR_USES * usual) / (uses + _PRIOR_USES) / usual)
    rarity = np.log(uses.sum() / _COMMON / uses).clip(0, _MOST_RARE)
    return (_SECULAR * (_DEVOUT_ENOUGH - devoutness).clip(0, _MOST_SECULAR) + _RARE * rarity)[corpus.word]
