"""A whole score as SVG: on paper, or as one tall picture. Lengths are hundredths of a millimetre."""

from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

from chimp_studio.errors import InputError
from chimp_studio.formats.engraving import engraver, texts
from chimp_studio.formats.engraving.breaking import break_pages
from chimp_studio.formats.engraving.lettering import FONT, Block, text
from chimp_studio.formats.engraving.marks import listed
from chimp_studio.formats.engraving.music_blocks import STAFF, Music
from chimp_studio.formats.options import STAFF_MM, PageLayout, Printing
from chimp_studio.formats.writing.annotations import printed_marks
from chimp_studio.formats.writing.sections import most_staves
from chimp_studio.formats.writing.staves import part_of
from chimp_studio.music import Score

PAPER_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
_TALLEST = 30_000  # tenths of a millimetre
# The usual height of a staff in millimetres, by the number of staves, so that a page holds two systems.
_STAFF_MM = {1: 7.0, 2: 6.8, 3: 6.4, 4: 6.0, 5: 5.8, 6: 5.4}
_STEP = 0.98  # from one size to the next smaller
# How far the usual size may shrink for better breaks, or to save a page with one system on it.
_FOR_LINES, _FOR_A_PAGE = 0.88, 0.82
_SHRINKING = 0.8  # for each system, the cost of the share by which it shrinks; `breaking` has the other costs
_WORDS, _SHEET_WORDS = 400, 480  # the size of verses below the music, and on a sheet of their own
_NUMBER, _WIDEST_GAP = 340, 1400
_MOST_UNDERLAID, _THEN_UNDERLAID = 6, 4  # with more verses than the first, a singer loses the line


def pages(score: Score, printing: Printing) -> list[bytes]:
    return lay_out(score, printing).pages


def lay_out(score: Score, printing: Printing) -> PageLayout:
    sheets = _Sheets(score, printing)
    scale, blocks = sheets.fitted()
    starts = sheets.page_starts([block.height for block in blocks])
    parts = [blocks[start:stop] for start, stop in pairwise([*starts, len(blocks)])]
    drawn = [
        sheets.drawn(part, number, sheets.height, part is not parts[-1])
        for number, part in enumerate(parts, 1)
    ]
    return PageLayout(drawn, scale * STAFF / 100)


def picture(score: Score, printing: Printing) -> bytes:
    """As wide as the paper, and as tall as the music."""
    sheets = _Sheets(score, printing)
    blocks = sheets.blocks(sheets.best_scale())
    height = 2 * sheets.margin + sum(block.height for block in (sheets.head, *blocks, sheets.foot))
    if height > 10 * _TALLEST:
        raise InputError("The piece is too long for one picture; export it as PDF.")
    return sheets.drawn(blocks, 1, height, False)


class _Sheets:
    def __init__(self, score: Score, printing: Printing) -> None:
        printing.check()
        self._printing, self._music = printing, None
        self.width, self.height = (100 * length for length in PAPER_MM[printing.paper])
        self.margin = 100 * printing.margin_mm
        self._room = self.width - 2 * self.margin
        part = score.choir[part_of(score, printing)].title if printing.layout == "part" else ""
        if printing.layout == "words":
            self._stanzas, self._marks = texts.all_stanzas(score), []
            if not self._stanzas:
                raise InputError("The piece has no words for a words sheet.")
            score, self._usual = replace(score, composer=""), 1.0
        else:
            underlaid = printing.underlaid or (
                _THEN_UNDERLAID if score.verses[_MOST_UNDERLAID:] else _MOST_UNDERLAID
            )
            score, self._stanzas = texts.with_verses_below(score, underlaid)
            self._marks = listed(score, printed_marks(score, printing), self._room) if printing.marks else []
            self._music = Music(score, printing, self._room)
            staves = most_staves(score, printing) if printing.layout in ("hymnal", "open") else 1
            self._usual = 100 * (printing.staff_mm or _STAFF_MM[min(staves, max(_STAFF_MM))]) / STAFF
        self.head, self.foot = texts.head(score, self._room, part), texts.foot(score, self._room)

    def blocks(self, scale: float) -> list[Block]:
        return (self._music.blocks(scale) if self._music else []) + self._text_blocks(scale)

    def page_starts(self, heights: list[float]) -> list[int]:
        room = self.height - 2 * self.margin
        return break_pages(heights, room - self.head.height - self.foot.height, room - 2 * _NUMBER)

    def best_scale(self) -> float:
        """The usual size, or one a little smaller at which the systems break better."""
        if self._printing.staff_mm or not self._music:
            return self._usual
        return min(self._scales(self._usual, _FOR_LINES * self._usual), key=self._cost)

    def fitted(self) -> tuple[float, list[Block]]:
        """Within the pages that were asked for. Left to itself, it shrinks to save a nearly empty page."""
        scale, asked = self.best_scale(), self._printing.pages
        blocks = self.blocks(scale)
        most, least = asked or 0, 100 * STAFF_MM[0] / STAFF
        if not asked:
            heights = [block.height for block in blocks]
            count = len(self.page_starts(heights))
            spills = count > 1 and len(self.page_starts(heights[:-1])) < count
            if self._printing.staff_mm or not spills:
                return scale, blocks
            most, least = count - 1, _FOR_A_PAGE * self._usual
        tried = scale, blocks
        while len(self.page_starts([block.height for block in tried[1]])) > most:
            fitting = [
                each for each in self._scales(_STEP * tried[0], least) if self._likely_pages(each) <= most
            ]
            if not fitting and asked:
                raise InputError(
                    f"That does not fit on {asked} page{'s' * (asked > 1)} at any size that can be read."
                )
            if not fitting:
                return scale, blocks
            smaller = min((each for each in fitting if each > _FOR_LINES * fitting[0]), key=self._cost)
            tried = smaller, self.blocks(smaller)
        return tried

    def drawn(self, blocks: list[Block], number: int, height: float, full: bool) -> bytes:
        """On a `full` page the blocks are spread down to the foot."""
        size = {"width": f"{self.width / 100:g}mm", "height": f"{height / 100:.1f}mm"}
        svg = Element("svg", engraver.NAMESPACES | size, viewBox=f"0 0 {self.width:.0f} {height:.0f}")
        SubElement(svg, "rect", width=f"{self.width:.0f}", height=f"{height:.0f}", fill="white")
        SubElement(svg, "defs").extend(self._music.glyphs.values() if self._music else ())
        page = SubElement(svg, "g", {"font-family": FONT})
        head, foot = (self.head, self.foot) if number == 1 else (self._number(number), Block(Element("g"), 0))
        spare = height - 2 * self.margin - sum(block.height for block in (head, *blocks, foot))
        gap = min(spare / len(blocks), _WIDEST_GAP * (1 if full else 0.4)) if self._music else 0
        y = self.margin
        for block in (head, *blocks, foot):
            y = height - self.margin - foot.height if block is foot else y
            # A system too tall for any page shrinks by itself.
            shrink = min(1, 1 + spare / block.height) if block in blocks else 1
            SubElement(
                page, "g", transform=f"translate({self.margin:.0f} {y:.0f}) scale({shrink:.3f})"
            ).append(block.drawing)
            y += block.height + max(0, gap) * (block is not head and not block.close)
        return tostring(svg, encoding="utf-8", xml_declaration=True)

    def _number(self, number: int) -> Block:
        return Block(text(str(number), self._room / 2, _NUMBER, _NUMBER, "middle"), 2 * _NUMBER)

    def _text_blocks(self, scale: float) -> list[Block]:
        if self._music:
            return texts.stanza_blocks(self._stanzas, self._room, _WORDS * scale, 3) + self._marks
        single = texts.stanza_blocks(self._stanzas, self._room, _SHEET_WORDS * scale, 1)
        fits = len(self.page_starts([block.height for block in single])) == 1
        # Read across, a refrain would stand beside its verse.
        plain = all(each.number for each in self._stanzas)
        return (
            texts.stanza_blocks(self._stanzas, self._room, _SHEET_WORDS * scale, 2)
            if plain and not fits
            else single
        )

    def _likely_pages(self, scale: float) -> int:
        heights = self._music.likely_heights(scale) if self._music else []
        return len(self.page_starts(heights + [block.height for block in self._text_blocks(scale)]))

    def _cost(self, scale: float) -> float:
        if not self._music:
            return -scale
        systems = len(self._music.breaks(self._usual)[0])
        return self._music.breaks(scale)[1] + _SHRINKING * systems * (1 - scale / self._usual)

    @staticmethod
    def _scales(largest: float, least: float) -> list[float]:
        return [scale for step in range(100) if (scale := largest * _STEP**step) >= least]
