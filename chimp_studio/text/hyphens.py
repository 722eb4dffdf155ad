"""Tells a hyphen that divides a word into syllables from a dash that stands between words."""

import re
from collections.abc import Callable
from itertools import pairwise

from chimp_studio.text.singing.lexicon import entries
from chimp_studio.text.singing.sounds import is_known, variants
from chimp_studio.text.spelling import plain

_MOST_SYLLABLES = 8  # of a word
_PART = r"(?:[^\W\d]|')+"
# LilyPond's hyphen, or the dash that a word processor makes of it.
_DOUBLE = r"(?<=[\w'])(\s*--\s*|\s+[–—]\s+)(?='?[^\W\d])"
_SPACED = r"(?<=[\w'])(- |(?: -)+ ?)(?='?[^\W\d])"
_DOUBLE_CHAIN, _SPACED_CHAIN = (
    re.compile(rf"(?<![\w']){_PART}(?:{joint}{_PART})+") for joint in (_DOUBLE, _SPACED)
)
# These often follow a dash, and are no syllable of Latin or of a name.
_CLAUSE_OPENERS = frozenset(
    "the and but of my thy his her our your their for from with thou we you they she that who "  # noqa: SIM905
    "which when where while yet all this 'tis 'twas".split()
)
_NEVER_A_LAST_SYLLABLE = ("the", "and")  # though the dictionary has surnames such as Manthe


def join_double_hyphens(line: str) -> str:
    """“morn -- ing” is one word, but “lost -- but” is two and a dash."""
    return _DOUBLE_CHAIN.sub(lambda match: _joined_chain(match[0]), line)


def join_spaced_hyphens(line: str) -> str:
    """“A - men” and “De - o” are one word each, but “the sea - the sky” has a dash."""
    chains = [_words_of(match[0], _SPACED, _is_one_word) for match in _SPACED_CHAIN.finditer(line)]
    # Someone who divides one word of a line in this way probably means the same by the other hyphens.
    divides = any(_are_syllables(words) for words, _ in chains)
    remaining = iter(chains)

    def joined(match: re.Match[str]) -> str:
        (words, joints), text = next(remaining), ""
        for (first, second), joint in zip(pairwise(words), joints, strict=True):
            is_dash = joint.count("-") == 1 and (
                (second[0].isupper() and not match[0].isupper())
                or plain(second) in _CLAUSE_OPENERS
                or (not divides and _stand_apart(first, second))
            )
            text += first + ("— " if is_dash else "-")
        return text + words[-1]

    return _SPACED_CHAIN.sub(joined, line)


def _joined_chain(chain: str) -> str:
    words, joints = _words_of(chain, _DOUBLE, _has_those_syllables)
    # A name or a foreign word is in no dictionary: it shows by a row of fragments, or by an unknown one.
    fragments = len(words) > 2 and not any("-" in word for word in words)
    foreign = fragments or not all(map(_is_listed, words))
    between = ["-" if foreign and "--" in joint else joint for joint in joints]
    return "".join(word + joint for word, joint in zip(words, [*between, ""], strict=True))


def _words_of(chain: str, joint: str, is_word: Callable[[list[str]], bool]) -> tuple[list[str], list[str]]:
    """The longest words that a chain's parts make, with plain hyphens, and the joints left between them."""
    pieces = re.split(joint, chain)
    parts, joints = pieces[::2], pieces[1::2]
    cuts = [0]
    while (start := cuts[-1]) < len(parts):
        ends = range(min(len(parts), start + _MOST_SYLLABLES), start + 1, -1)
        cuts.append(next((end for end in ends if is_word(parts[start:end])), start + 1))
    words = ["-".join(parts[start:end]) for start, end in pairwise(cuts)]
    return words, [joints[cut - 1] for cut in cuts[1:-1]]


def _is_listed(word: str) -> bool:
    return bool(entries(plain(word)))


def _has_those_syllables(parts: list[str]) -> bool:
    word = plain("".join(parts))
    known = any(entries(word.replace("'", letter)) for letter in ("'", "v", "e"))  # o'erflow, ev'ry
    return known and any(len(sound.stresses) >= len(parts) for sound in variants(word))


def _is_one_word(parts: list[str]) -> bool:
    if parts[-1].lower() in _NEVER_A_LAST_SYLLABLE or (len(parts) == 2 and _takes_an_article(*parts)):
        return False
    word = plain("".join(parts))
    if any(part[0].isupper() for part in parts[1:]) and not "".join(parts).isupper():
        return False
    return is_known(word, compounds=False) and any(
        len(sound.stresses) >= len(parts) for sound in variants(word)
    )


def _are_syllables(words: list[str]) -> bool:
    """The dictionary lists most syllables of two letters as words, but few phrases have them in a row."""
    fragments = len(words) > 2 and min(map(len, words)) <= 2
    return fragments or any("-" in word or not _is_listed(word) for word in words)


def _takes_an_article(first: str, second: str) -> bool:
    """As in “the land - a home”, and not in “me - a culpa”."""
    return second == "a" and len(first) > 2 and _is_listed(first)


def _stand_apart(first: str, second: str) -> bool:
    return min(len(first), len(second)) > 1 or _takes_an_article(first, second)
