"""The text of a page: its head and foot, and verses that are printed as poetry. Lengths are the SVG's."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import NamedTuple
from xml.etree.ElementTree import Element

from chimp_studio.document.arrangement_refrain import divided
from chimp_studio.document.project import Project
from chimp_studio.formats.engraving.lettering import Block, ems, text, wrapped
from chimp_studio.music import Score, Syllable
from chimp_studio.music.performance import unfolding_of, written_out
from chimp_studio.music.score import marks_between
from chimp_studio.text.singing.underlay import text_of

_TITLE, _CREDIT, _SMALL = 680, 320, 260
_LEADING = 1.25
_MOST_ROWS = 3  # of any one credit
_GUTTER, _NUMBER = 3.0, 1.6  # ems between columns, and for a verse's number
_REFRAIN = "Refrain"


class PrintedStanza(NamedTuple):
    """`number` is empty for a refrain, whose first line says what it is."""

    number: str
    lines: list[str]


def head(score: Score, width: float, part: str) -> Block:
    """The title; under it the author on the left, and on the right the tune, its metre and its composer."""
    drawing, y = Element("g"), 0.0
    if score.title:
        y = _TITLE * 0.8
        drawing.append(text(score.title, width / 2, y, _fitting(score.title, _TITLE, width), "middle"))
        y += _CREDIT
    tune = "\u2002".join(filter(None, (score.tune_name.upper(), score.hymn_metre)))
    left, right = ([row for row in rows if row] for rows in ((part, score.author), (tune, score.composer)))
    room = width / 2 - _CREDIT if left and right else width
    columns = [
        [row for credit in column for row in _rows(credit, room / _CREDIT)] for column in (left, right)
    ]
    for rows in reversed(list(zip_longest(*map(reversed, columns), fillvalue=""))):
        y += _CREDIT * _LEADING
        for row, x, anchor in zip(rows, (0, width), ("start", "end"), strict=True):
            if row:
                drawing.append(text(row, x, y, _fitting(row, _CREDIT, room), anchor, "bold" * (row == part)))
    return Block(drawing, y + _CREDIT * bool(y))


def foot(score: Score, width: float) -> Block:
    drawing, rows = Element("g"), _rows(score.copyright, width / _SMALL)
    for at, row in enumerate(rows, 2):
        drawing.append(text(row, width / 2, at * _SMALL * _LEADING, _fitting(row, _SMALL, width), "middle"))
    return Block(drawing, (len(rows) + 1) * _SMALL * _LEADING * bool(rows))


def _rows(credit: str, width: float) -> list[str]:
    rows = [credit] * bool(credit) if ems(credit) <= width else wrapped(credit, width)
    return [*rows[: _MOST_ROWS - 1], f"{rows[_MOST_ROWS - 1]}…"] if rows[_MOST_ROWS:] else rows


def _fitting(words: str, size: float, width: float) -> float:
    return max(1, min(size, width / max(1, ems(words))))


def with_verses_below(score: Score, underlaid: int) -> tuple[Score, list[PrintedStanza]]:
    """The score with only its first verses, and the others."""
    sung, unfolding = written_out(score), unfolding_of(score)
    if len(sung.verses) <= underlaid:
        return score, []
    stacked = unfolding.stacked(dict(enumerate(score.verses))) if unfolding else {}

    def stays(line: int, syllable: Syllable) -> bool:
        if not unfolding:
            return line < underlaid
        turns = range(unfolding.plays[unfolding.index(syllable.tick)])
        return any(
            unfolding.verse_of(line, syllable.tick, turn, stacked) in range(underlaid) for turn in turns
        )

    # The emptied verses stay, so that the first keeps its number.
    kept = tuple(
        tuple(each for each in verse if stays(line, each)) for line, verse in enumerate(score.verses)
    )
    own = tuple(each for each in score.own_words if any(kept[each.verse : each.verse + 1]))
    below = [
        _stanza(sung, str(number), verse)
        for number, verse in enumerate(sung.verses, 1)
        if verse and number > underlaid
    ]
    return replace(score, verses=kept, own_words=own), below


def all_stanzas(score: Score) -> list[PrintedStanza]:
    """For a words sheet. A refrain is printed once, and after that only named."""
    score = written_out(score)
    stanzas, refrains, verses = [], [], 0
    for is_refrain, source, verse in _sung_in_turn(score):
        verses += not is_refrain
        stanza = _stanza(source, "" if is_refrain else str(verses), verse)
        if is_refrain:
            stanza = stanza._replace(
                lines=[f"{_REFRAIN}:", *stanza.lines] if stanza not in refrains else [_REFRAIN]
            )
            refrains.append(_stanza(source, "", verse))
        stanzas.append(stanza)
    return stanzas if verses > 1 else [each._replace(number=each.number and " ") for each in stanzas]


def _sung_in_turn(score: Score) -> Iterator[tuple[bool, Score, tuple[Syllable, ...]]]:
    if not any(score.verses):
        return
    if score.headings:
        spans = pairwise((*(each.tick for each in score.headings), score.length))
        for heading, span in zip(score.headings, spans, strict=True):
            if verse := marks_between(score.verses[0], *span):
                yield heading.title.startswith(_REFRAIN), score, verse
        return
    verse_part, *refrain = (each.score for each in divided(Project(score)))
    for verse in verse_part.verses:
        yield False, verse_part, verse
        yield from ((True, each, each.verses[0]) for each in refrain)


def _stanza(score: Score, number: str, verse: tuple[Syllable, ...]) -> PrintedStanza:
    return PrintedStanza(number, text_of(verse, score).split("\n"))


def stanza_blocks(stanzas: list[PrintedStanza], width: float, size: float, columns: int) -> list[Block]:
    """Centred, in so many columns if the lines are short enough. Verses are read across."""
    if not stanzas:
        return []
    longest = max(ems(line) for stanza in stanzas for line in stanza.lines) + _NUMBER
    columns = max(1, min(columns, len(stanzas), int((width / size + _GUTTER) / (longest + _GUTTER))))
    size = min(size, width / longest)
    left = (width - size * (columns * (longest + _GUTTER) - _GUTTER)) / 2
    blocks = []
    for first in range(0, len(stanzas), columns):
        drawing, row = Element("g"), stanzas[first : first + columns]
        for column, (number, lines) in enumerate(row):
            x = left + size * (column * (longest + _GUTTER) + _NUMBER)
            if number.strip():
                drawing.append(text(f"{number}.", x - size / 2, size * _LEADING, size, "end"))
            for at, line in enumerate(lines, 1):
                drawing.append(text(line, x, at * size * _LEADING, size, style="italic" * (not number)))
        blocks.append(Block(drawing, (max(len(each.lines) for each in row) + 0.8) * size * _LEADING))
    return blocks
