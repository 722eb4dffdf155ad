"""Words, lines and hymn metres as plain values."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from chimp_studio.errors import InputError
from chimp_studio.music import Syllable
from chimp_studio.text.spelling import plain

STRONG, WEAK, EITHER = "1", "0", "?"
LONGEST_LINE = 24  # syllables
MOST_LINES = 32
_NAMED = {
    "CM": "8.6.8.6",
    "LM": "8.8.8.8",
    "SM": "6.6.8.6",
    "COMMON": "8.6.8.6",
    "LONG": "8.8.8.8",
    "SHORT": "6.6.8.6",
}


class Word(NamedTuple):
    """A word's syllables as printed, the first of them the `start`-th of its line."""

    start: int
    parts: tuple[str, ...]
    pinned: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.parts)

    @property
    def text(self) -> str:
        return "".join(self.parts)

    @property
    def plain(self) -> str:
        return plain(self.text)


class Line(NamedTuple):
    """`beats` has STRONG, WEAK or EITHER for each syllable. `words` may leave gaps.

    Each hint is a syllable's number, one of `controls.HINTS`, and a value.
    """

    beats: str
    words: tuple[Word, ...] = ()
    hints: tuple[tuple[int, str, str], ...] = ()

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def pins(self) -> tuple[Word, ...]:
        return tuple(word for word in self.words if word.pinned)

    @property
    def bare(self) -> "Line":
        """The line with nothing but its pins."""
        return self._replace(words=self.pins)

    @property
    def ends_pinned(self) -> bool:
        return any(pin.end == len(self.beats) for pin in self.pins)

    @property
    def complete(self) -> bool:
        return sum(len(word.parts) for word in self.words) == len(self.beats)

    def pinning(self, words: Iterable[tuple[str, ...]], start: int) -> "Line":
        """The line with these words, given as their syllables, pinned in place of any that they cover."""
        pins = in_a_row(words, start)
        others = (word for word in self.words if word.end <= start or word.start >= pins[-1].end)
        return self._replace(words=tuple(sorted((*others, *pins))))


class Suggestion(NamedTuple):
    """A word, as its syllables, and its probability in some place."""

    parts: tuple[str, ...]
    probability: float


class Sentences(NamedTuple):
    """Mnemonics or tongue twisters, and what there is to say about how they were found."""

    sentences: list[str]
    notes: list[str]


def in_a_row(words: Iterable[tuple[str, ...]], start: int = 0, pinned: bool = True) -> tuple[Word, ...]:
    """Words, given as their syllables, one after another."""
    words = list(words)
    starts = accumulate(map(len, words), initial=start)
    return tuple(Word(at, parts, pinned) for at, parts in zip(starts, words, strict=False))


def words_of(syllables: Sequence[Syllable]) -> list[Word]:
    """A verse's syllables gathered into words, whose starts are places in `syllables`."""
    ends = [
        at + 1 for at, syllable in enumerate(syllables) if not syllable.joined or at + 1 == len(syllables)
    ]
    return [
        Word(start, tuple(syllable.text for syllable in syllables[start:end]), syllables[start].pinned)
        for start, end in pairwise([0, *ends])
    ]


def parse_metre(text: str) -> tuple[int, ...]:
    """The syllables of each line in 8.6.8.6, 8686, 10 10 10 10 or C.M.; a D doubles it."""
    tidy = re.sub(r"METRE|METER|[()]", "", text.upper()).strip(". \t\n")
    double = "D" in (tidy[:1], tidy[-1:])
    figures = _NAMED.get(re.sub(r"[. ]", "", tidy.strip("D")), tidy.strip("D"))
    if re.fullmatch(r"[\d\s.,:/–-]+", figures):
        counts = tuple(map(int, re.findall(r"1\d|(?<!\d)2\d(?!\d)|\d", figures))) * (1 + double)
        if 0 < len(counts) <= MOST_LINES and all(2 <= count <= LONGEST_LINE for count in counts):
            return counts
    raise InputError(
        f"“{text}” is not a hymn metre; write one like 8.6.8.6 or CM, "
        f"with at most {MOST_LINES} lines of 2 to {LONGEST_LINE} syllables."
    )


def metre_lines(metre: str) -> tuple[Line, ...]:
    """Empty lines for a hymn metre. They are iambic, but trochaic in metres such as 8.7 and 7.7."""
    counts = parse_metre(metre)
    trochaic = counts[1 % len(counts)] in (5, 7)
    feet = (STRONG + WEAK if trochaic else WEAK + STRONG) * LONGEST_LINE
    return tuple(Line(feet[:count]) for count in counts)


def scheme_letters(scheme: str) -> str:
    """A rhyme scheme as one capital a line, in which X rhymes with none.

    Dashes only part the letters, as in A-B-A-B, unless one at either end shows that they are lines: -A-A.
    """
    typed = re.sub(r"[\s.,/]", "", scheme.upper())
    letters = typed.replace("-", "X" * (typed != typed.strip("-")))
    if not re.fullmatch(rf"[A-Z]{{0,{MOST_LINES}}}", letters):
        raise InputError(
            f"“{scheme}” is not a rhyme scheme; write a letter for each line, like ABAB or ABCB."
        )
    return letters


def rhyme_groups(scheme: str, count: int) -> list[list[int]]:
    """The numbers of the lines that rhyme together. A scheme that runs out starts again with new rhymes."""
    letters = scheme_letters(scheme)
    groups: dict[tuple[int, str], list[int]] = {}
    for number in range(count if letters else 0):
        turn, place = divmod(number, len(letters))
        if letters[place] != "X":
            groups.setdefault((turn, letters[place]), []).append(number)
    return [group for group in groups.values() if len(group) > 1]
