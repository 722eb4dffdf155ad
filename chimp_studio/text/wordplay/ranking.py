"""Picks the sentences that read best, and that differ from one another."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np

from chimp_studio.text.lyrics.drafts import distinct_rows
from chimp_studio.text.model import grammar
from chimp_studio.text.model.corpus import Array
from chimp_studio.text.model.library import Library
from chimp_studio.text.stanzas import capitalised

_READING = 0.6  # the weight of phrases and grammar, which matter less than in a lyric
DICTION = 0.5  # the same for the penalties on words
# In nats:
_VIVID = 0.8  # for each content word, since things and deeds are what is remembered
_WRONG_ARTICLE = 10.0
_REPEAT = 4.0  # a word that is in the sentence already
_USED = 0.8  # or was in an earlier one
_USED_FUNCTION_WORD = 0.3 * _USED
_UNSURE = 1.5  # a word that could be read with another number of syllables


class SentencePool:
    """Rows of tokens to choose from: the first with each wording, unless it copies too much."""

    def __init__(self, library: Library, rows: Array, max_copy: int) -> None:
        words = library.corpus.word[rows]
        first = np.sort(distinct_rows(words)[0])
        self.rows = rows[first[~library.copies.exceeds(words[first], max_copy)]]
        self.words = library.corpus.word[self.rows]
        self.merit = _merits(library, self.rows) if len(self.rows) else np.zeros(0)
        self._weights = np.where(library.corpus.content[self.rows], _USED, _USED_FUNCTION_WORD)

    def __len__(self) -> int:
        return len(self.rows)

    def best(self, beside: Sequence[int]) -> tuple[int, float]:
        """The best row to go beside these words, and its merit there."""
        merit = self.merit - _REPEAT * np.isin(self.words, beside).sum(axis=1)
        return int(merit.argmax()), merit.max()

    def penalise(self, words: Sequence[int]) -> None:
        self.merit -= (np.isin(self.words, words) * self._weights).sum(axis=1)


def best_sentences(
    library: Library,
    divisions: Sequence[Sequence[SentencePool]],
    count: int,
    max_copy: int,
    names: Mapping[int, str] | None = None,
) -> list[str]:
    """Each has a clause from every pool of one division. `names` stand in for the words at some places."""
    found: dict[tuple[str, ...], str] = {}
    while len(found) < count and divisions:
        total, words, rows, pools = max(map(_joined, divisions), key=lambda option: option[0])
        if total == -np.inf:
            break
        for pool in {pool for division in divisions for pool in division}:
            pool.penalise(words)
        # A clause may come again if it is one of few, but never with all the same others.
        largest, row = max(zip(pools, rows, strict=True), key=lambda chosen: len(chosen[0]))
        largest.merit[row] = -np.inf
        if not library.copies.exceeds(np.array([words]), max_copy)[0]:
            shown = [
                (names or {}).get(at, word) for at, word in enumerate(library.corpus.shown[words].tolist())
            ]
            breaks = {*accumulate(pool.rows.shape[1] for pool in pools[:-1])}
            text = " ".join(word + ";" * (at in breaks) for at, word in enumerate(shown, 1))
            found.setdefault(tuple(shown), capitalised(text))
    return list(found.values())


def _joined(pools: Sequence[SentencePool]) -> tuple[float, list[int], list[int], Sequence[SentencePool]]:
    total, words, rows = 0.0, list[int](), []
    for pool in pools:
        row, merit = pool.best(words)
        total, words = total + merit, words + pool.words[row].tolist()
        rows.append(row)
    return total, words, rows, pools


def _merits(library: Library, rows: Array) -> Array:
    """How well each row of tokens reads, in nats."""
    corpus = library.corpus
    words, content = corpus.word[rows], corpus.content[rows]
    kinds = [grammar.classify("".join(row)) for row in library.letters[rows].tolist()]
    ordered = np.sort(words, axis=1)
    return (
        _READING * (library.critic.familiarity(words) - grammar.costs(opens=True)[kinds])
        + _VIVID * content.sum(axis=1)
        - _REPEAT * (ordered[:, 1:] == ordered[:, :-1]).sum(axis=1)
        - (DICTION * library.penalties[rows] + _UNSURE * ~corpus.sure[rows]).sum(axis=1)
        - library.line_end_penalties[rows[:, -1]]
        - _WRONG_ARTICLE
        * np.where(
            corpus.opens_with_vowel[rows[:, 1:]],
            corpus.tokens("a")[rows[:, :-1]],
            corpus.tokens("an")[rows[:, :-1]],
        ).sum(axis=1)
    )
