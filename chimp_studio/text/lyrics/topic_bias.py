"""Biases word choice towards one topic for a stanza, or the best samples would always be the same lines."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from chimp_studio.text.model.corpus import Array
from chimp_studio.text.model.library import Library

# In nats:
_SUBJECT = 1.5
_NOISE = 1.0
_USED = 0.5
_USED_RHYME = 1.5
_USED_PHRASE = 1.5  # for each run of three words
_PLACES = np.array([1 << 42, 1 << 21, 1])  # packs three word numbers into one
_NOISE_RANGE = -2.5, 1  # in standard deviations: chance may rule a word out, but never force one in
_FUNCTION_WORD_SHARE = 0.4  # of the bias on a noun, verb or adjective
# In drawing a topic: the count past which a noun is no likelier, and the odds on one from the other verses.
_COMMON_COUNT, _SUNG_ODDS = 150, 100


class TopicBias:
    """Favours the topic of the stanza's `own` words, or of a random noun, and penalises what was `used`."""

    def __init__(
        self, library: Library, own: Sequence[str], used: Sequence[str], rng: np.random.Generator
    ) -> None:
        corpus, topics = library.corpus, library.critic.topics
        about, sung = (
            np.array([corpus.numbers.get(word, -1) for word in words], int) for words in (own, used)
        )
        was_sung = np.isin(corpus.word, sung)
        if not topics[about].any():
            nouns = library.word_weights**2 * (corpus.tag == "NN1") * corpus.counts.clip(max=_COMMON_COUNT)
            chances = nouns * np.where(was_sung, _SUNG_ODDS, 1) + 1e-12
            about = corpus.word[rng.choice(len(chances), 1, p=chances / chances.sum())]
        subject = topics @ library.critic.topic(about[None])[0]
        merit = (_SUBJECT * subject + _NOISE * rng.standard_normal(len(topics)).clip(*_NOISE_RANGE))[
            corpus.word
        ]
        self.tokens = (merit - _USED * was_sung) * np.where(corpus.content, 1, _FUNCTION_WORD_SHARE)
        self._last = _USED_RHYME * was_sung
        self._phrases = _phrases(sung[None])

    def lines(self, words: Array, last: Array) -> Array:
        """The merit of lines of word numbers padded with -1, given the token that ends each."""
        return (
            -_USED_PHRASE * np.isin(_phrases(words), self._phrases[self._phrases >= 0]).sum(axis=1)
            - self._last[last]
        )


def _phrases(rows: Array) -> Array:
    """A number for each run of three words, or -1 where there is none."""
    runs = sliding_window_view(np.pad(rows, ((0, 0), (0, 3)), constant_values=-1), 3, axis=1)
    return np.where(runs.min(axis=2) >= 0, (runs % _PLACES[1]) @ _PLACES, -1)
