"""Reads lines again as prose, to find the forced ones.

Asked for verse, the model forgives any word that rhymes; in prose it does not. A word is judged by how much
likelier its context makes it than it is anywhere, so that a rare word is no worse than a common one.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from chimp_studio.text.language.preferences import Preferences
from chimp_studio.text.language.vocabulary import RARE
from chimp_studio.text.verse import Word

_PROSE = 'She said, "'
_MARKS = (".", ",", ";", "!", "?", '."', ',"', '!"', '?"')
# Nats that a word gains from its context:
_USUAL = 2.5
_ENOUGH = 4.0  # more would only reward stock phrases
_FORCED = 1.0  # how much faster a loss counts, since one forced word spoils a stanza
_WEIGHT = 0.45  # beside the model's own score for the verse
_LAST_WORD = 2.0  # times as much
_PAUSE = 1.0  # the weight of how readily prose would pause where a sentence ends


class Passage(NamedTuple):
    """The words of some lines, the first `given` of which are read but not judged."""

    lines: tuple[tuple[Word, ...], ...]
    given: int = 0
    ends_sentence: bool = False


def judge(preferences: Preferences, passages: Sequence[Passage]) -> list[float]:
    """The merit of each passage."""
    if not passages:
        return []
    network = preferences.model.network
    encode = network.tokenizer.encode
    spelled = [[encode(text) for text in _as_prose(preferences, passage.lines)] for passage in passages]
    tree, start = network.start([encode(_PROSE)])
    read = tree.extend([(start, sum(pieces, ())) for pieces in spelled])
    marks, found = [encode(mark)[0] for mark in _MARKS], []
    for (lines, given, ends_sentence), pieces, (context, chances) in zip(
        passages, spelled, read, strict=True
    ):
        ends = pairwise(accumulate(map(len, pieces), initial=0))
        spans = iter(list(ends)[::2])  # each word is followed by its punctuation
        merit = ends_sentence * _PAUSE * float(np.logaddexp.reduce(context.following[marks]))
        for number, line in enumerate(lines):
            gains = [chances[slice(*next(spans))].sum() - _log_share(preferences, word) for word in line]
            felt = np.minimum(gains, _ENOUGH) - _USUAL + _FORCED * np.minimum(gains, 0)
            merit += (number >= given) * _WEIGHT * float(felt[:-1].sum() + _LAST_WORD * felt[-1])
        found.append(merit)
    return found


def _as_prose(preferences: Preferences, lines: Sequence[Sequence[Word]]) -> list[str]:
    """Each word, and then its punctuation. The last has none."""
    vocabulary, pieces = preferences.vocabulary, list[str]()
    for word in (word for line in lines for word in line):
        text = word.text.rstrip(",.;:!?") or word.text
        mark, entries = word.text[len(text) :], vocabulary.find(word.plain)
        if pieces and not word.start and entries and pieces[-1] not in (".", "!", "?"):
            text = "".join(vocabulary.parts(entries[0]))
        pieces += [" " * bool(pieces) + text, mark]
    return pieces[:-1]


def _log_share(preferences: Preferences, word: Word) -> float:
    vocabulary = preferences.vocabulary
    return float(np.log(vocabulary.shares[vocabulary.find(word.plain)].sum() + np.exp(RARE)))
