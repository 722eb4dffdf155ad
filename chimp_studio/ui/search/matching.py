"""Ranks commands by how well they answer a few typed words. It knows no Qt."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from chimp_studio.ui.search.synonyms import ALIKE, FILLERS

# What a typed word earns in an entry's own text, among its keywords, and in the name of its place.
_TEXT, _KEYWORD, _PLACE = 4, 3, 1
_UNFINISHED = 0.6  # the share of that for the beginning of a word
_LIKENESS = 0.78  # of a misspelling to its word: a slip in five letters
_CANONICAL = {word: group.split()[0] for group in ALIKE for word in group.split()}


class Entry(NamedTuple):
    name: str
    text: str
    place: str
    keys: str = ""
    keywords: str = ""


def _words(text: str) -> list[str]:
    return re.findall(
        r"[^\W_]+", re.sub("[\u0300-\u036f.]", "", unicodedata.normalize("NFKD", text.casefold()))
    )


def _stem(word: str) -> str:
    """One form for a word, its plural and its synonyms."""
    singular = word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word
    return _CANONICAL.get(word) or _CANONICAL.get(singular, singular)


class Index:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._texts = [_words(entry.text) for entry in entries]
        self._weights = [
            {
                _stem(word): weight
                for text, weight in ((entry.place, _PLACE), (entry.keywords, _KEYWORD), (entry.text, _TEXT))
                for word in _words(text)
            }
            for entry in entries
        ]
        self._vocabulary = sorted(set(_CANONICAL).union(*self._weights))

    def find(self, query: str) -> list[Entry]:
        """Those that match the most words, the best first. A shortcut finds its command too."""
        typed = _words(query)
        if "+" in query and (pressed := [e for e in self._entries if e.keys and _words(e.keys) == typed]):
            return pressed
        meanings = [self._meanings(word) for word in [w for w in typed if w not in FILLERS] or typed]
        ranked = []
        for entry, text, weights in zip(self._entries, self._texts, self._weights, strict=True):
            earned = [max((weights.get(w, 0) * share for w, share in m.items()), default=0) for m in meanings]
            # Of two that earn the same, the one that says less besides what was typed is the nearer.
            besides = sum(len(word) for word in text if word not in typed)
            ranked.append((sum(map(bool, earned)), sum(earned), -besides, entry))
        most = max(rank[0] for rank in ranked)
        ranked.sort(key=lambda rank: rank[:3], reverse=True)
        return [entry for count, _, _, entry in ranked if count == most > 0]

    def _meanings(self, typed: str) -> dict[str, float]:
        """The stems that a typed word may stand for, each with its share of the credit."""
        begun = [word for word in self._vocabulary if word.startswith(typed)]
        if not begun and _stem(typed) not in self._vocabulary:
            begun = get_close_matches(typed, self._vocabulary, 2, _LIKENESS)
        return dict.fromkeys(map(_stem, begun), _UNFINISHED) | {_stem(typed): 1}
