"""Typed words as sung syllables: how many each word has in its line, and where the stresses fall."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product
from statistics import fmean
from typing import NamedTuple

from chimp_studio.errors import InputError
from chimp_studio.text.hyphens import join_spaced_hyphens
from chimp_studio.text.pasted import check_length
from chimp_studio.text.singing.sounds import variants
from chimp_studio.text.spelling import LONGEST_WORD, plain, straighten
from chimp_studio.text.verse import STRONG, WEAK

# How much each short word leans towards a strong beat, from -1 to 1; any other leans by _CONTENT.
_SLIGHT = {
    "the a an": -1.0,
    "and or nor but of to in on at by for from with as than my thy his her its our your their": -0.4,
    "i thou he she it we ye you they me thee him us them is am art are was were be hath has hast have had "
    "do doth did shall will shalt wilt may can that who which whom whose when where while if though through "
    "o oh so not no all this yet let then 'tis 'twas o'er": -0.1,
}
_SHORT_WORD_WEIGHTS = {word: lean for words, lean in _SLIGHT.items() for word in words.split()}
_CONTENT = 0.4
_FEET = ("01", "10", "100", "010", "001")
_MOST_READINGS = 64
# The weights of a longer word's syllables: by the dictionary's stress, and else by whether one is next to it.
_STRESSED, _BESIDE_A_STRESS, _UNSTRESSED = {"1": 1.0, "2": 0.4}, -1.0, -0.2
# What a reading of a line costs, beside its stresses that fall against the beat.
_UNUSUAL_SOUND, _TRIPLE_FEET = 0.7, 0.8
_NEAR_MISS, _FAR_MISS = 3, 5  # of the number of syllables; a near one adds the difference


class ScannedWord(NamedTuple):
    """A word's syllables, and how much each leans towards a strong beat, from -1 to 1."""

    parts: tuple[str, ...]
    leans: tuple[float, ...]


@lru_cache(maxsize=10_000)
def stress_weights(word: str, stresses: str) -> tuple[float, ...]:
    """An unstressed syllable can take a beat, like the last of “majesty”, unless a stress is next to it."""
    if len(stresses) == 1:
        return (_SHORT_WORD_WEIGHTS.get(word, _CONTENT),)
    return tuple(
        _STRESSED.get(stress, _BESIDE_A_STRESS if "1" in stresses[max(0, at - 1) : at + 2] else _UNSTRESSED)
        for at, stress in enumerate(stresses)
    )


def scan(line: str, count: int | None = None) -> list[ScannedWord]:
    """The reading of a line that scans best, with `count` syllables if its words allow that."""
    readings = [_readings(word) for word in _split(line)]

    def merit(choice: tuple[int, ...]) -> float:
        weights = [lean for word, at in zip(readings, choice, strict=True) for lean in word[at].leans]
        miss = abs(len(weights) - count) if count else 0
        return (
            -_best_feet(weights)[0]
            - _UNUSUAL_SOUND * sum(map(bool, choice))
            - (_NEAR_MISS + miss if 0 < miss <= 2 else _FAR_MISS * bool(miss))
        )

    best = max(islice(product(*(range(len(word)) for word in readings)), _MOST_READINGS), key=merit)
    return [word[at] for word, at in zip(readings, best, strict=True)]


def scan_within(phrase: str, room: int) -> list[tuple[str, ...]]:
    """The syllables of each word of a pin, which is elided or drawn out if it nearly fills its `room`."""
    words = [word.parts for word in scan(phrase)]
    if not words:
        raise InputError(f"There is no word in “{phrase}”.")
    if sum(map(len, words)) > room - 2 * (len(words) > 2):
        return [word.parts for word in scan(phrase, room)]
    return words


def scan_stanza(lines: Sequence[str]) -> list[list[ScannedWord]]:
    """A line that can be read in two ways takes the length of the line that answers it."""
    first = [scan(line) for line in lines]
    counts = [sum(len(word.parts) for word in line) for line in first]
    for number, line in enumerate(lines):
        if counts.count(counts[number]) == 1:
            answers = counts[number % 2 :: 2] + counts
            for count in (count for count in answers if abs(count - counts[number]) == 1):
                again = scan(line, count)
                if sum(len(word.parts) for word in again) == count and _misfit(again) <= _misfit(
                    first[number]
                ):
                    first[number], counts[number] = again, count
                    break
    return first


def mean_stress_weights(lines: Sequence[Sequence[ScannedWord]]) -> list[float]:
    """For each syllable of some lines of one length."""
    rows = ([lean for word in line for lean in word.leans] for line in lines)
    return [fmean(column) for column in zip(*rows, strict=True)]


def beats_of(lines: Sequence[Sequence[ScannedWord]]) -> str:
    """The regular beats that best suit some lines of one length."""
    return _best_feet(mean_stress_weights(lines))[1]


def _split(line: str) -> list[str]:
    """Words with their punctuation. “th' eternal” is one, since “th'” has no note of its own."""
    check_length(line)
    line = straighten(line).replace("\u00ad", "-").replace("--", "—").replace("_", " ")
    line = join_spaced_hyphens(line)
    words: list[str] = []
    waiting = ""
    for piece in re.sub(r"([—–,;:!?…]|\.\.)(?=[^\W\d])", r"\1 ", line).split():
        if piece.lower() in ("th'", "t'") or not (words or plain(piece)):
            waiting += piece
        elif plain(piece):
            words.append(waiting + piece)
            waiting = ""
        else:
            words[-1] += piece
    return [*words, waiting] if plain(waiting) else words


def _readings(spelling: str) -> list[ScannedWord]:
    """A hyphen overrides the split, though each part of a compound like “ever-living” is divided."""
    if len(spelling) > LONGEST_WORD:
        raise InputError(f"“{spelling[:20]}…” is too long for a word; the most is {LONGEST_WORD} letters.")
    word = plain(re.sub(r"(?i)^\W*th?'(?=[aeiouh]\w\w)", "", spelling))
    sounds = variants(word)
    if re.search(r"(?i)[èé]d\W*$", spelling):
        sounds = (max(sounds, key=lambda sound: len(sound.stresses)),)
    parts = tuple(re.split(r"(?<=[\w'])[-‐‑](?=[\w'])", spelling))
    if len(parts) == 1:
        divided = [(sound.divide(spelling), sound.stresses) for sound in sounds]
        return [
            ScannedWord(parts, stress_weights(word, stresses[: len(parts)])) for parts, stresses in divided
        ]
    for sound in sounds:
        if len(sound.stresses) == len(parts):
            return [ScannedWord(parts, stress_weights(word, sound.stresses))]
    pieces = [_readings(part)[0] for part in parts]
    if all(len(piece.parts) == 1 for piece in pieces) or len(sounds[0].stresses) < len(parts):
        return [
            ScannedWord(parts, stress_weights(word, sounds[0].stresses.ljust(len(parts), "0")[: len(parts)]))
        ]
    return [
        ScannedWord(sum((piece.parts for piece in pieces), ()), sum((piece.leans for piece in pieces), ()))
    ]


def _misfit(line: Sequence[ScannedWord]) -> float:
    return _best_feet([lean for word in line for lean in word.leans])[0]


def _best_feet(weights: Sequence[float]) -> tuple[float, str]:
    """The least cost of singing syllables to one of _FEET, and those beats. Triple feet cost extra."""

    def cost(beats: str) -> float:
        clashes = [
            abs(lean) if (lean > 0) == (beat == WEAK) else 0
            for lean, beat in zip(weights, beats, strict=True)
        ]
        if beats.startswith(WEAK + STRONG):  # a line may well open on a stress, against the beat
            clashes[:2] = [clash / 3 for clash in clashes[:2]]
        return sum(clashes) + (_TRIPLE_FEET if WEAK + WEAK in beats else 0)

    return min((cost(beats), beats) for beats in ((foot * len(weights))[: len(weights)] for foot in _FEET))
