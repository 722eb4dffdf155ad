"""Engraves a score's systems at any size, each as a block to be set on a page."""

from bisect import bisect_right
from xml.etree.ElementTree import Element

from chimp_studio.formats.engraving import engraver
from chimp_studio.formats.engraving.breaking import Segment, break_systems, places
from chimp_studio.formats.engraving.lettering import Block
from chimp_studio.formats.engraving.marks import draw_marks
from chimp_studio.formats.engraving.numerals import groups
from chimp_studio.formats.engraving.system import SPACE
from chimp_studio.formats.options import Printing
from chimp_studio.formats.writing import musicxml
from chimp_studio.formats.writing.annotations import NUMERALS, printed_marks
from chimp_studio.formats.writing.staves import names_shown
from chimp_studio.music import Score
from chimp_studio.music.meter import split_bars

STAFF = 4 * SPACE  # its height as verovio draws it
_CLEF, _SHARP, _NAMES = 4.2 * SPACE, 1.1 * SPACE, 4.5 * SPACE
_BETWEEN = 2 * SPACE  # the least room between what hangs from one system and what stands on the next
_OPTIONS = {
    "pageMarginLeft": 0,
    "pageMarginRight": 0,
    "pageMarginTop": 0,
    "pageMarginBottom": 0,
    "pageHeight": 60_000,
    "adjustPageHeight": True,
    "spacingLinear": 0.21,  # as close as notes may stand; systems are then stretched to the margin
    "systemDivider": "none",
    "minLastJustification": 0.0,
}
# A system of an arrangement has only the staves that take part in it.
_ARRANGED = {"condense": "auto", "condenseFirstPage": True}
_ANNOTATED_SPACING = 0.3  # leaves room for a numeral or a mark at every chord
_SHORT_PIECE = 0.6  # a piece of one system that fills less than this is not stretched further


class Music:
    """`scale` is the size on paper over the size at which verovio draws, and `width` the room on paper."""

    def __init__(self, score: Score, printing: Printing, width: float) -> None:
        self._score, self._printing, self._width = score, printing, width
        self._options = _OPTIONS | (_ARRANGED if score.headings else {"condense": "none"})
        if printing.marks or printing.chords in NUMERALS:
            self._options["spacingLinear"] = _ANNOTATED_SPACING
        self._faults = printed_marks(score, printing)
        self._stretches = self._measured()
        self._breaks: dict[float, tuple[list[int], float]] = {}
        self.glyphs: dict[str, Element] = {}  # the shapes that the blocks refer to
        self._drawn: list[
            tuple[int, float]
        ] = []  # the tick and unscaled height of each system, as last drawn

    def breaks(self, scale: float) -> tuple[list[int], float]:
        if scale not in self._breaks:
            self._breaks[scale] = self._broken(scale)
        return self._breaks[scale]

    def _broken(self, scale: float) -> tuple[list[int], float]:
        score = self._score
        return break_systems(
            self._stretches, self._width / scale, score.bars[0].meter.bar_ticks, score.length
        )

    def likely_heights(self, scale: float) -> list[float]:
        """Judged from the systems that were last drawn."""
        near = (
            bisect_right(self._drawn, tick, key=lambda each: each[0]) - 1 for tick in self.breaks(scale)[0]
        )
        return [self._drawn[at][1] * scale for at in near]

    def blocks(self, scale: float) -> list[Block]:
        starts, room = self.breaks(scale)[0], self._width / scale
        if len(starts) == 1:
            room = min(room, sum(each.width for each in self._stretches) / _SHORT_PIECE)
        text = musicxml.document(self._score, self._printing, pages=starts)
        count = engraver.engrave(text, breaks="encoded", pageWidth=max(100, int(room / 10)), **self._options)
        blocks = []
        for number in range(1, count + 1):
            svg = engraver.page(number)
            draw_marks(svg, self._faults)
            _drop_lone_brackets(svg)
            self.glyphs |= {glyph.attrib["id"]: glyph for glyph in svg.iterfind("defs/*")}
            drawing = Element("g", transform=f"scale({scale:.4f})")
            drawing.extend(svg.iterfind("g"))
            blocks.append(Block(drawing, (int(svg.attrib["viewBox"].split()[3]) + _BETWEEN) * scale))
        self._drawn = [(tick, block.height / scale) for tick, block in zip(starts, blocks, strict=False)]
        return blocks

    def _measured(self) -> list[Segment]:
        """The whole is engraved as one long system, with a barline wherever it may break."""
        score, printing = self._score, self._printing
        penalties = places(score, printing.lines)
        engraver.engrave(musicxml.document(score, printing, pages=penalties), breaks="none", **self._options)
        ends = engraver.bar_ends()
        names = _NAMES * (names_shown(score.choir, printing) and not score.headings)
        sections = {each.tick for each in score.headings}
        return [
            Segment(
                bar.start,
                end - before,
                (names + _CLEF + _SHARP * abs(score.key_at(bar.start).fifths)) * (bar.start > 0),
                penalties[bar.start],
                bar.start in sections,
            )
            for bar, before, end in zip(split_bars(score.bars, penalties), [0, *ends], ends, strict=False)
        ]


def _drop_lone_brackets(svg: Element) -> None:
    for symbol in groups(svg, "grpSym"):
        heights = [int(each.attrib["height"]) for each in symbol.iterfind("rect")]
        if heights and max(heights) < 2 * STAFF:
            symbol.clear()
