"""Reads MusicXML, plain or compressed, by parts or by bars."""

import re
import zlib
from collections import defaultdict
from contextlib import suppress
from io import BytesIO
from itertools import accumulate
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from chimp_studio.formats import choir_record
from chimp_studio.formats.reading import repeat_signs
from chimp_studio.formats.reading.musicxml_part import PartReader
from chimp_studio.formats.reading.sheet import Sheet, limit_bars, limit_parts
from chimp_studio.formats.refusals import LARGEST, Unreadable, limit_count
from chimp_studio.formats.safe_text import tidy
from chimp_studio.music.repeats import Measure

# A score takes at least 17 bytes for each tag or attribute, and 100 for each note, so it meets LARGEST first.
_MOST_TAGS, _MOST_EVENTS = 3_000_000, 500_000
_PLACEHOLDERS = {
    "",
    "title",
    "untitled",
    "untitled score",
    "music21 fragment",
    "composer",
    "music21",
    "composer / arranger",
}


def read(sheet: Sheet, data: bytes) -> None:
    if data.startswith(b"PK"):
        data = _unpacked(data)
    if b"<score-partwise" in data:
        # Counted before parsing, so that a huge score is refused at once.
        limit_bars(data.count(b"</measure>") / max(1, data.count(b"</part>")))
        if b"</score-partwise" not in data:
            raise Unreadable("is cut short: it stops before the end of the score")
    _read_score(sheet, parsed(sheet, data))


def _unpacked(data: bytes) -> bytes:
    try:
        with ZipFile(BytesIO(data)) as archive:
            names = [n for n in archive.namelist() if n.lower().endswith((".xml", ".musicxml"))]
            if "META-INF/container.xml" in names:
                listed = parsed(Sheet(), member(archive, "META-INF/container.xml")).iterfind(".//{*}rootfile")
                names = [rootfile.get("full-path", "") for rootfile in listed]
            if not names:
                raise Unreadable("is an archive with no MusicXML in it")
            return member(archive, names[0])
    except (BadZipFile, KeyError, EOFError, ValueError, RuntimeError, OSError, zlib.error) as error:
        raise Unreadable("is a damaged or incomplete archive") from error


def member(archive: ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    if entry.file_size > LARGEST:
        raise Unreadable(f"unpacks to more than the limit of {LARGEST // 10**6} MB")
    # Only these can be unpacked a piece at a time, in case the stated size is false.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable("is compressed in a way that MusicXML does not allow; export it again")
    with archive.open(entry) as file:
        return file.read(entry.file_size)


def parsed(sheet: Sheet, data: bytes, kind: str = "MusicXML") -> Element:
    """The parser decodes what the file declares. A file that it refuses may only be in another code page."""
    _limit_tree(data)
    if not sheet.encoding:
        with suppress(ParseError, ValueError, LookupError):
            return fromstring(data)
    text = sheet.text_of(data)
    markup = text.lstrip()
    if not markup.startswith("<"):
        raise Unreadable(f"is not {kind}, whatever its name says")
    try:
        return fromstring(markup)
    except ParseError as error:
        line = error.position[0] + text.count("\n", 0, len(text) - len(markup))
        raise Unreadable(f"is malformed at line {line}: {ErrorString(error.code)}") from error


def _limit_tree(data: bytes) -> None:
    markup = data.replace(b"\0", b"")  # UTF-16 has a zero beside each ASCII letter
    opened, closed = markup.count(b"<"), markup.count(b"</")
    limit_count(opened - closed + markup.count(b"="), _MOST_TAGS, "tags and attributes")
    if opened - 2 * closed - markup.count(b"/>") > _MOST_EVENTS:
        raise Unreadable("is malformed: most of its tags are never closed")
    if b"<!ENTITY" in markup or b"<!ATTLIST" in markup:
        # A small file could grow without limit by these, and no notation program writes them.
        raise Unreadable("declares XML entities or attributes of its own; export it again")


def _read_score(sheet: Sheet, root: Element) -> None:
    if root.tag not in ("score-partwise", "score-timewise"):
        raise Unreadable("is XML, but not a MusicXML score")
    credits = {c.findtext("credit-type", ""): c.findtext("credit-words") for c in root.iterfind("credit")}
    titles = root.findtext("work/work-title"), root.findtext("movement-title"), credits.get("title")
    composers = root.findtext("identification/creator[@type='composer']"), credits.get("composer")
    authors = [root.findtext(f"identification/creator[@type='{kind}']") for kind in ("lyricist", "poet")]
    fields = {each.get("name"): each.text or "" for each in root.iterfind("identification/miscellaneous/*")}
    sheet.title = _first_real(titles)
    sheet.credits = {field: fields.get(name, "") for field, name in choir_record.CREDIT_FIELDS.items()} | {
        "composer": _first_real(composers),
        "author": _first_real((*authors, credits.get("lyricist"))),
        "copyright": _first_real((root.findtext("identification/rights"), credits.get("rights"))),
    }
    sheet.record = choir_record.decode(fields.get(choir_record.MUSICXML_FIELD, ""))
    names = {part.get("id"): part.findtext("part-name", "") for part in root.iterfind("part-list/score-part")}
    by_part = _measures_by_part(root)
    count = max((len(measures) for _, measures in by_part), default=0)
    limit_bars(count)
    limit_parts(len(by_part))
    limit_count(sum(len(bar) for _, bars in by_part for bar in bars), _MOST_EVENTS, "notes and marks")
    sheet.measures = [Measure() for _ in range(count)]
    parts = [PartReader(sheet, tidy(names.get(name, "")), measures) for name, measures in by_part]
    _lay_out(sheet, parts)


def _first_real(texts: tuple[str | None, ...]) -> str:
    tidied = (tidy(text or "") for text in texts)
    real = (t for t in tidied if t.lower() not in _PLACEHOLDERS and not re.search(r"\.(mxl|\w*xml)$", t))
    return next(real, "")


def _measures_by_part(root: Element) -> list[tuple[str | None, list[Element]]]:
    if root.tag == "score-partwise":
        return [(part.get("id"), part.findall("measure")) for part in root.iterfind("part")]
    by_part = defaultdict(list)
    for part in root.iterfind("measure/part"):
        by_part[part.get("id")].append(part)
    return list(by_part.items())


def _lay_out(sheet: Sheet, parts: list[PartReader]) -> None:
    """Settle where each bar starts, which takes every part, and then place what the parts hold."""
    if not sheet.measures:
        return
    # Parts that are equally long agree in time, even where one of them lacks a barline.
    agreed = len({sum(part.lengths) for part in parts}) == 1 and all(parts[0].lengths) and parts[0].lengths
    if agreed:
        del sheet.measures[len(parts[0].lengths) :]
    end = 0
    for index, measure in enumerate(sheet.measures):
        lengths = (p.lengths[index] for p in (parts[:1] if agreed else parts) if index < len(p.lengths))
        measure.start, measure.duration = end, max(lengths)
        if not measure.duration and measure.meter and parts[0].blank(index):
            measure.duration = measure.meter.bar_ticks
        end = measure.end
    signs = []
    for part in parts:
        starts = (
            [*accumulate(part.lengths, initial=0)] if agreed else [*(m.start for m in sheet.measures), end]
        )
        part.place(starts)
        signs += part.signs(starts)
    repeat_signs.mark(sheet.measures, signs)
