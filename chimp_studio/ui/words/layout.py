"""Where the words lane draws each syllable: at its own note, and whole, at any zoom.

A line is set in one row if some size of type allows that. Otherwise its words are staggered in tiers.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, count, pairwise
from typing import NamedTuple

from chimp_studio.music import Syllable

SPACE = 4  # pixels between words
DRIFT = 8  # the most pixels by which a syllable is moved from its note to keep its line in one row


class Face(NamedTuple):
    pixels: int
    stretch: int  # per cent
    bold: bool = False


FACES = (Face(12, 100), Face(12, 88), Face(11, 88), Face(11, 80))
STAGGERED = Face(10, 92)
Measure = Callable[[str, Face], int]


class PlacedSyllable(NamedTuple):
    """`tier` is None in a line that takes one row."""

    syllable: Syllable
    face: Face
    left: int
    width: int
    tier: int | None


def lay_out(verse: Sequence[Syllable], scale: float, edge: int, measure: Measure) -> list[PlacedSyllable]:
    """`scale` is in pixels a tick, and nothing reaches beyond the pixel `edge`."""
    placed: list[PlacedSyllable] = []
    tiers: dict[int, int] = {}  # the right end of each
    for start, end in _spans([syllable.ends_line for syllable in verse]):
        line = verse[start:end]
        wanted = [round(syllable.tick * scale) for syllable in line]
        right = round(verse[end].tick * scale) if end < len(verse) else edge
        left = max([wanted[0], *tiers.values()])
        row = next(_rows(line, wanted, left, right, measure), None)
        placed += row or _staggered(line, wanted, tiers, edge, measure)
    return placed


def _spans(ends: Sequence[bool]) -> Iterator[tuple[int, int]]:
    return pairwise([0, *(at for at, ended in enumerate(ends, 1) if ended or at == len(ends))])


def _measured(line: Sequence[Syllable], face: Face, measure: Measure) -> tuple[list[Face], list[int]]:
    """Pins are bold, unless the whole line is pinned."""
    mixed = not all(syllable.pinned for syllable in line)
    faces = [face._replace(bold=True) if mixed and syllable.pinned else face for syllable in line]
    return faces, [measure(s.text, own) + SPACE * (not s.joined) for s, own in zip(line, faces, strict=True)]


def _rows(
    line: Sequence[Syllable], wanted: Sequence[int], left: int, right: int, measure: Measure
) -> Iterator[list[PlacedSyllable]]:
    """The line in one row, in each face that keeps it between two pixels and near its notes."""
    for face in FACES:
        faces, widths = _measured(line, face, measure)
        lefts = _spread(wanted, widths, left, right)
        for at in range(1, len(line)):
            lefts[at] = _after(lefts[at - 1] + widths[at - 1], lefts[at], line[at - 1].joined)
        if left + sum(widths) <= right and all(
            abs(a - b) <= DRIFT for a, b in zip(lefts, wanted, strict=True)
        ):
            yield [PlacedSyllable(*each, None) for each in zip(line, faces, lefts, widths, strict=True)]


def _after(end: int, wanted: int, joined: bool) -> int:
    """Inside a word, a gap too small for a hyphen would read as a space, and is closed."""
    return wanted if wanted > end + SPACE * joined else end


def _spread(wanted: Sequence[int], widths: Sequence[int], left: int, right: int) -> list[int]:
    """Lefts near those wanted, at which no two syllables overlap."""
    before = list(accumulate(widths, initial=0))
    slack = [x - taken for x, taken in zip(wanted, before, strict=False)]
    # Halfway between pushing each to the right of those before it, and to the left of those after it.
    pushed, pulled = accumulate(slack, max), list(accumulate(slack[::-1], min))[::-1]
    middle = ((one + other) // 2 for one, other in zip(pushed, pulled, strict=True))
    return [
        max(left, min(shift, right - before[-1])) + taken
        for shift, taken in zip(middle, before, strict=False)
    ]


def _staggered(
    line: Sequence[Syllable], wanted: Sequence[int], tiers: dict[int, int], edge: int, measure: Measure
) -> Iterator[PlacedSyllable]:
    """Each word begins at its first note, in the highest tier that has room. It updates `tiers`."""
    faces, widths = _measured(line, STAGGERED, measure)
    for start, end in _spans([not syllable.joined for syllable in line]):
        left = min(wanted[start], edge - sum(widths[start:end]))
        tier = next(tier for tier in count() if tiers.get(tier, left) <= left)
        for at in range(start, end):
            left = _after(left, min(wanted[at], edge - sum(widths[at:end])), at > start)
            yield PlacedSyllable(line[at], faces[at], left, widths[at], tier)
            tiers[tier] = left = left + widths[at]
