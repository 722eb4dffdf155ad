"""Decides how the words of a line are pronounced, and on which ticks their syllables fall."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from chimp_studio.document.mixer import Singing
from chimp_studio.errors import InputError
from chimp_studio.music import Syllable
from chimp_studio.singing import english, latin, respelling
from chimp_studio.singing.phones import SungSyllable, Text
from chimp_studio.text.spelling import plain, straighten

_WORD = re.compile(r"(?:[^\W_]|['&\0])+")
_VERSE_NUMBER = re.compile(r"^\d+[.)]\s*")
_VOWELS = {"a": "ɑː", "e": "ɛ", "i": "iː", "o": "ɔː", "u": "uː", "y": "iː"}
_MOST_SYLLABLES = 48  # of a line, and the voices need time and memory for each


class TimedWord(NamedTuple):
    """`parts` are in plain spelling, and each has a tick."""

    written: str
    parts: tuple[str, ...]
    ticks: tuple[int, ...]


class Pronounced(NamedTuple):
    """Syllables with the same tick share its notes. `unknown` words are guessed at."""

    text: Text
    ticks: tuple[int, ...]
    unknown: tuple[str, ...]


@lru_cache(maxsize=4096)
def words_of(line: tuple[Syllable, ...]) -> tuple[TimedWord, ...]:
    """A note may carry several words, as "the‿earth" does, or none, as a dash does."""
    pieces = [_VERSE_NUMBER.sub("", straighten(each.text)).strip(" -") for each in line]
    # A null marks each step to the next syllable.
    text = "".join(f"{piece}{' ' * (not each.joined)}\0" for piece, each in zip(pieces, line, strict=True))
    words = []
    for match in _WORD.finditer(re.sub(r"(?i)\b(th') ", r"\1", text)):
        first = match.string.count("\0", 0, match.start())
        placed = [(part, each.tick) for part, each in zip(match[0].split("\0"), line[first:], strict=False)]
        if placed := [(part, tick) for part, tick in placed if plain(part)]:
            parts, ticks = zip(*placed, strict=True)
            words.append(TimedWord("".join(parts), _plain_parts(parts), ticks))
    return tuple(words)


def in_latin(lines: Sequence[tuple[TimedWord, ...]], language: str) -> list[bool]:
    """Which lines of a verse are Latin. A doubtful one, such as "Alleluia", goes with the rest."""
    if language != "auto":
        return [language == "latin"] * len(lines)
    votes = [_latin_votes(words) for words in lines]
    mostly = 2 * sum(likely for _, likely in votes) > sum(likely or not fits for fits, likely in votes)
    return [likely or (mostly and fits) for fits, likely in votes]


@lru_cache(maxsize=1024)
def pronounce(words: tuple[TimedWord, ...], is_latin: bool, singing: Singing) -> Pronounced:
    text: list[SungSyllable] = []
    ticks, unknown = [], []
    for word in words:
        if not (sung := _pronounce(word.parts, is_latin, singing)):
            unknown.append(word.written)
            sung = _guess(word.parts)
        text += sung
        ticks += [word.ticks[at * min(len(sung), len(word.ticks)) // len(sung)] for at in range(len(sung))]
    linked = english.link(tuple(text[:_MOST_SYLLABLES]))
    return Pronounced(linked, tuple(ticks[:_MOST_SYLLABLES]), tuple(unknown))


@lru_cache(maxsize=4096)
def _latin_votes(words: tuple[TimedWord, ...]) -> tuple[bool, bool]:
    parts = [word.parts for word in words]
    return latin.fits(parts), latin.is_likely(parts)


def _plain_parts(parts: Sequence[str]) -> tuple[str, ...]:
    """The plain spelling of the whole word, which alone tells an apostrophe from a quotation mark, cut up."""
    whole, cuts = plain("".join(parts)), [len(plain("".join(parts[:at]))) for at in range(len(parts) + 1)]
    return tuple(whole[cuts[at] : cuts[at + 1]] for at in range(len(parts)))


def _pronounce(parts: tuple[str, ...], is_latin: bool, singing: Singing) -> Text:
    word = "".join(parts)
    with suppress(KeyError, InputError):
        return respelling.pronounce(dict(singing.respellings)[word])
    if (is_latin or (word in latin.COMMON and not english.is_known(word))) and latin.can_pronounce(word):
        return latin.pronounce(parts)
    return english.pronounce(parts) if english.is_known(word) else ()


def _guess(parts: tuple[str, ...]) -> Text:
    """As it is spelled, if each syllable can be read as one; or else on its vowels alone."""
    with suppress(InputError):
        if len(text := respelling.pronounce("-".join(parts))) == len(parts):
            return text
    return tuple(map(_on_its_vowel, parts))


def _on_its_vowel(part: str) -> SungSyllable:
    return SungSyllable((), next((_VOWELS[letter] for letter in part if letter in _VOWELS), "ɑː"))
