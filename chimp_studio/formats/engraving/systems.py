"""Engraves a long score one line at a time, so that an edit costs only the lines that it touches."""

import re
from functools import lru_cache
from itertools import accumulate
from xml.etree.ElementTree import Element, tostring

from chimp_studio.formats.engraving import engraver
from chimp_studio.formats.engraving.marks import draw_marks
from chimp_studio.formats.engraving.system import INK, PIN_INKS, SPACE, NoteHead, System
from chimp_studio.formats.options import Printing
from chimp_studio.formats.writing import musicxml
from chimp_studio.formats.writing.annotations import printed_marks
from chimp_studio.formats.writing.staff import NOTE_ID
from chimp_studio.harmony.findings import Fault
from chimp_studio.music import Score, within

_SIDE, _ABOVE = 55, 10  # margins, in tenths of a millimetre
_HALF_HEAD = round(0.63 * SPACE)

Pin = tuple[int, int, int]  # voice, start and end


def system(score: Score, printing: Printing, row: range, width: int) -> System:
    # The bar on either side is engraved too, on a page of its own, so that ties and hyphens run off the ends.
    bars = range(max(0, row.start - 1), min(len(score.bars), row.stop + 1))
    start, end = score.bars[row.start].start, score.bars[row.stop - 1].end
    text = musicxml.document(score, printing, bars, pages={score.bars[bars.start].start, start, end})
    pins = tuple(
        (v, n.start, n.end)
        for v, line in enumerate(score.voices)
        for n in within(line, start, end)
        if n.pinned
    )
    starts = tuple(score.bars[index].start for index in row)
    # The marks of later rows are none of this one's.
    faults = tuple(fault for fault in printed_marks(score, printing) if fault.tick < end)
    return _engraved(text, 1 + (row.start > 0), width, pins, (*starts, end), faults)


@lru_cache(maxsize=64)
def _engraved(
    text: str,
    page: int,
    width: int,
    pins: tuple[Pin, ...],
    barlines: tuple[int, ...],
    faults: tuple[Fault, ...],
) -> System:
    engraver.engrave(
        text,
        breaks="encoded",
        pageWidth=width // 10,
        pageHeight=10_000,
        adjustPageHeight=True,
        pageMarginLeft=_SIDE,
        pageMarginRight=_SIDE,
        pageMarginTop=_ABOVE,
        pageMarginBottom=_ABOVE,
        minLastJustification=0.45,
    )
    svg = engraver.page(page)
    draw_marks(svg, faults)
    svg[-1].set("color", INK.decode())
    heads = []
    inks: dict[tuple[int, int], bytes] = {}
    for group in svg.iter("g"):
        named = NOTE_ID.fullmatch(group.get("id", ""))
        if named and (glyph := group.find(".//use")) is not None:
            x, y = _numbers(glyph, "transform")[:2]
            voice, tick = int(named[1]), int(named[2])
            pinned = any(owner == voice and start <= tick < end for owner, start, end in pins)
            heads.append(NoteHead(voice, tick, x + 10 * _SIDE + _HALF_HEAD, y + 10 * _ABOVE, pinned))
            # Two voices in unison share a head, and the lower is drawn over the upper.
            if ink := inks.setdefault((x, y), PIN_INKS[voice]) if pinned else inks.get((x, y)):
                glyph.set("fill", ink.decode())
    # Each bar's staff lines, as x, y, x, y.
    staves = [
        [_numbers(line, "d") for line in bar.iterfind("g[@class='staff']/path")]
        for bar in svg.iterfind(".//g[@class='measure']")
    ]
    columns = {tick: lines[0][0] + 10 * _SIDE for tick, lines in zip(barlines, staves, strict=False)}
    columns[barlines[-1]] = staves[-1][0][2] + 10 * _SIDE
    columns |= {head.tick: head.x for head in sorted(heads, key=lambda head: -head.x)}
    ticks = sorted(columns)
    return System(
        tostring(svg, encoding="utf-8"),
        width=_numbers(svg, "viewBox")[2],
        height=_numbers(svg, "viewBox")[3],
        top=staves[0][0][1] + 10 * _ABOVE,
        bottom=staves[0][-1][1] + 10 * _ABOVE,
        heads=tuple(heads),
        columns=tuple(zip(ticks, accumulate((columns[tick] for tick in ticks), max), strict=True)),
    )


def _numbers(element: Element, attribute: str) -> list[int]:
    return [int(number) for number in re.findall(r"-?\d+", element.attrib[attribute])]
