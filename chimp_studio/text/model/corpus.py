"""A corpus: books as numbered tokens, with what is known of each token and each line."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np

from chimp_studio.engine.arrays import group
from chimp_studio.text.books import cite
from chimp_studio.text.singing.sounds import Sound

Array = np.ndarray
RUNS_ON, COMMA, COLON, STOP, QUESTION = range(5)
_OF_TOKENS = ("tag", "comma", "phones", "stresses", "sure", "endings", "echo", "opens_with_vowel")
TINY = 1e-300  # stands in for a total of zero, whose shares are all zero too


@dataclass(frozen=True, eq=False)
class TextCorpus:
    """A token is a word in one part of speech, with or without a comma after it inside a line."""

    # For each word:
    words: Array  # its plain spelling, in alphabetical order
    shown: Array  # as it is printed inside a line
    # For each token:
    word: Array
    tag: Array
    comma: Array
    phones: Array
    stresses: Array
    sure: Array
    endings: Array  # a row of `Sound.endings`
    echo: Array
    opens_with_vowel: Array
    # The tokens of all lines, end to end, and for each line:
    text: Array
    starts: Array  # with one more at the end
    mark: Array  # how it ends: RUNS_ON to QUESTION
    book: Array
    place: Array
    # For each book:
    citations: Array
    source_weights: Array

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words.tolist())}

    @cached_property
    def syllables(self) -> Array:
        return np.char.str_len(self.stresses)

    @cached_property
    def content(self) -> Array:
        """Which tokens are nouns, adjectives or full verbs."""
        return np.isin(self.tag.astype("U2"), ("NN", "NP", "VV", "AJ"))

    @cached_property
    def line_of(self) -> Array:
        """The line of each place in `text`."""
        return np.repeat(np.arange(len(self.mark), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def counts(self) -> Array:
        """How often each token occurs, weighted by book."""
        return np.bincount(self.text, self.source_weights[self.book][self.line_of], len(self.word))

    @cached_property
    def uncommaed(self) -> Array:
        """For each token, the one that stands for its word and part of speech where commas do not count."""
        kinds = group([self.word, np.unique(self.tag, return_inverse=True)[1]])[1]
        order = np.lexsort((self.comma, kinds))
        return order[np.unique(kinds[order], return_index=True)[1]][kinds]

    def tokens(self, word: str) -> Array:
        """Which tokens spell a plain word."""
        return self.word == self.numbers.get(word, -1)

    def sound(self, token: int) -> Sound:
        return Sound(tuple(self.phones[token].decode().split()))

    def source(self, at: int) -> str:
        """Where a place in `text` is from."""
        line = self.starts.searchsorted(at, "right") - 1
        return cite(str(self.citations[self.book[line]]), int(self.place[line]))


def joined(first: TextCorpus, second: TextCorpus, weight: float) -> TextCorpus:
    """One corpus after another, whose books have their weights multiplied by `weight`."""

    def both(name: str, shift: int = 0) -> Array:
        column = getattr(second, name)
        return np.concatenate((getattr(first, name), column + shift if shift else column))

    words, word_of = np.unique(both("words"), return_inverse=True)
    old_words, text = both("word", len(first.words)), both("text", len(first.word))
    # A word is printed as it is in the corpus that uses it more.
    by_use = np.argsort(-np.bincount(old_words[text]), kind="stable")
    shown = both("shown")[by_use[np.unique(word_of[by_use], return_index=True)[1]]]
    tags = np.unique(both("tag"), return_inverse=True)[1]
    kept, token_of = group([word_of[old_words], tags, both("comma")])
    return TextCorpus(
        words=words,
        shown=shown,
        word=word_of[old_words[kept]].astype(np.int32),
        **{name: both(name)[kept] for name in _OF_TOKENS},
        text=token_of[text].astype(np.int32),
        starts=np.concatenate((first.starts[:-1], second.starts + len(first.text))),
        mark=both("mark"),
        book=both("book", len(first.source_weights)),
        place=both("place"),
        citations=both("citations"),
        source_weights=np.concatenate((first.source_weights, weight * second.source_weights)),
    )


def sound_number(phones: str) -> int:
    """A number for a run of phones that is the same in every corpus, and for words outside them all."""
    return int.from_bytes(blake2b(phones.encode(), digest_size=7).digest())
