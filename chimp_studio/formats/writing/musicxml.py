"""A score as MusicXML 4.0, in any layout that has notes. The engraver reads this too."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import groupby
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from chimp_studio.document.transposing import moved_symbol
from chimp_studio.formats import choir_record
from chimp_studio.formats.chord_symbols import symbol_of, to_harmony
from chimp_studio.formats.options import Printing
from chimp_studio.formats.safe_text import escaped
from chimp_studio.formats.writing.annotations import NUMERALS, Annotations, numerals
from chimp_studio.formats.writing.barlines import Barlines
from chimp_studio.formats.writing.directions import StaffDirections
from chimp_studio.formats.writing.extracts import extracted
from chimp_studio.formats.writing.sections import stitched
from chimp_studio.formats.writing.staff import Marks, StaffWriter
from chimp_studio.formats.writing.staves import names_shown, staves_of
from chimp_studio.formats.writing.underlay import Underlay, carrier_of, staff_lyrics
from chimp_studio.harmony.chords import name_chords
from chimp_studio.music import Bar, Choir, Key, Score
from chimp_studio.music.direction import TEXT, Direction
from chimp_studio.music.meter import split_bars
from chimp_studio.music.score import marks_between

_PROLOGUE = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<!DOCTYPE score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN" '
    '"http://www.musicxml.org/dtds/partwise.dtd">\n<score-partwise version="4.0">'
)
_CONTAINER = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<container><rootfiles><rootfile full-path="score.musicxml" '
    'media-type="application/vnd.recordare.musicxml+xml"/></rootfiles></container>\n'
)


def document(score: Score, printing: Printing, bars: range | None = None, pages: Collection[int] = ()) -> str:
    """The whole score, or an untitled excerpt of `bars`.

    A page begins at each tick in `pages`, which in the whole score may lie within a bar.
    """
    score = extracted(score, printing)
    if printing.capo and printing.chords in ("pinned", "all"):
        capo = Direction(0, 0, TEXT, f"Capo {printing.capo}")
        score = replace(score, directions=(capo, *score.directions))
    numbered = score.bars
    if pages and not bars:
        score = replace(score, bars=split_bars(score.bars, pages))
    heading = "" if bars else _heading(score)
    write = partial(_staves, numbered=numbered, pages=frozenset(pages))
    if score.headings:
        return stitched(score, printing, f"{_PROLOGUE}\n{heading}", write)
    staves = staves_of(score, printing)
    listed = [_listing(number, score.choir, voices, printing) for number, voices in enumerate(staves, 1)]
    if len(staves) > 1:
        bracket = "<group-symbol>bracket</group-symbol><group-barline>no</group-barline>"
        listed = [f'<part-group type="start">{bracket}</part-group>', *listed, '<part-group type="stop"/>']
    parts = write(score, printing, bars or range(len(score.bars)), True)
    return "\n".join(
        [_PROLOGUE, heading, "<part-list>", *listed, "</part-list>", *parts, "</score-partwise>\n"]
    )


def _staves(
    score: Score, printing: Printing, bars: range, top: bool, numbered: Sequence[Bar], pages: frozenset[int]
) -> Iterator[str]:
    """A <part> for each staff. Without `top` they go under others, which have the tempo and the like."""
    start, end = score.bars[bars[0]].start, score.bars[bars[-1]].end
    staves, barlines = staves_of(score, printing), Barlines(score, bars, numbered)
    carrier = {"part": None, "melody": score.tune}.get(printing.layout, carrier_of(score, start, end))
    below, annotations = printing.chords in NUMERALS, Annotations(score, printing, staves[0][0])
    chords, close = _harmonies(score, printing, bars), printing.layout == "hymnal"
    for number, voices in enumerate(staves, 1):
        underlays = {voice: Underlay(score, voice, start, end) for voice in voices}
        leads, lowest = top and number == 1, number == len(staves)
        own = chords if (lowest if below else number == 1) else []
        under = close and lowest and number > 1
        directions = StaffDirections(score, voices, range(start, end), leads, under, bool(own) and not below)
        staff = StaffWriter(
            score,
            underlays,
            staff_lyrics(underlays, carrier, len(score.verses), not close),
            Marks(leads, barlines, directions, own, below, annotations),
        )
        measures = (staff.measure(at, at == bars[0], score.bars[at].start in pages) for at in bars)
        yield "\n".join([f'<part id="P{number}">', *measures, "</part>"])


def compressed(musicxml: bytes) -> bytes:
    """An .mxl archive."""
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        archive.writestr(ZipInfo("mimetype"), "application/vnd.recordare.musicxml")
        archive.writestr(ZipInfo("META-INF/container.xml"), _CONTAINER, ZIP_DEFLATED)
        archive.writestr(ZipInfo("score.musicxml"), musicxml, ZIP_DEFLATED)
    return file.getvalue()


def _heading(score: Score) -> str:
    def tagged(opening: str, text: str) -> str:
        return f"<{opening}>{escaped(text)}</{opening.split()[0]}>" * bool(text)

    fields = {choir_record.MUSICXML_FIELD: choir_record.encode(score).decode()}
    fields |= {name: getattr(score, field) for field, name in choir_record.CREDIT_FIELDS.items()}
    return (
        f"<work>{tagged('work-title', score.title)}</work>" * bool(score.title)
        + "<identification>"
        + tagged('creator type="composer"', score.composer)
        + tagged('creator type="lyricist"', score.author)
        + tagged("rights", score.copyright)
        + "<encoding><software>CHiMP Studio</software></encoding><miscellaneous>"
        + "".join(tagged(f'miscellaneous-field name="{name}"', text) for name, text in fields.items())
        + "</miscellaneous></identification>"
    )


def _listing(number: int, choir: Choir, voices: list[int], printing: Printing) -> str:
    """Two names on a staff stand one above the other, where they are printed."""
    printed = names_shown(choir, printing)
    names = ("\n" if printed else ", ").join(escaped(choir[voice].title) for voice in voices)
    initials = ("\n" if printed else " ").join(
        escaped(_abbreviation(choir.labels[voice])) for voice in voices
    )
    shown = "" if printed else ' print-object="no"'
    return (
        f'<score-part id="P{number}"><part-name{shown}>{names}</part-name>'
        f"<part-abbreviation{shown}>{initials}</part-abbreviation>"
        f'<score-instrument id="I{number}"><instrument-name>Choir</instrument-name></score-instrument>'
        f'<midi-instrument id="I{number}"><midi-channel>{number}</midi-channel>'
        "<midi-program>53</midi-program></midi-instrument></score-part>"
    )


def _abbreviation(label: str) -> str:
    return f"{label[0]}. {label[1:]}".strip()


def _harmonies(score: Score, printing: Printing, bars: range) -> list[tuple[int, str]]:
    """The inside of each <harmony>. Among symbols, a pinned numeral is printed as its symbol."""
    if printing.chords == "none":
        return []
    shown = score.bars[bars.start : bars.stop]
    if printing.chords in NUMERALS:
        return numerals(score, printing, shown[0].start, shown[-1].end)
    pins = marks_between(score.chords, shown[0].start, shown[-1].end)
    # A melody sheet is for a player of chords, so without pins it names the harmony's.
    sheet = printing.layout == "melody"
    naming = printing.chords == "all" or (sheet and not score.chords)
    if naming and sheet:
        symbols = dict(_strummed(score, shown[0].start, shown[-1].end))
    else:
        named = name_chords(replace(score, bars=shown, chords=pins)) if naming else []
        symbols = {name.tick: name.symbol for name in named}
    symbols |= {pin.tick: symbol_of(pin.text, score.key_at(pin.tick)) for pin in pins}
    return [
        (tick, to_harmony(moved_symbol(symbol, _capo_fifths(score.key_at(tick), printing.capo))))
        for tick, symbol in sorted(symbols.items())
        if symbol
    ]


def _strummed(score: Score, start: int, end: int) -> Iterator[tuple[int, str]]:
    """The chords on the beats, without passing notes or basses, and named again only after a sign."""
    # The analysis needs numpy, which is a third of the engraver's memory.
    from chimp_studio.harmony.analysis.harmonies import Harmony, harmonies, harmonies_between

    found = harmonies_between(harmonies(score), start, end)
    struck = (each for each in found if score.bar_at(each.tick).strength(each.tick))
    barlines = [sign.tick for sign in score.signs]

    def sameness(each: Harmony) -> tuple[str, int]:
        return each.label.symbol.partition("/")[0], bisect_right(barlines, each.tick)

    for (symbol, _), same in groupby(struck, sameness):
        yield next(same).tick, symbol


def _capo_fifths(key: Key, frets: int) -> int:
    return Key.on((key.tonic - frets) % 12, key.mode).fifths - key.fifths if frets else 0
