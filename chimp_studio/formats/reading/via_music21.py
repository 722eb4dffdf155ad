"""Reads NoteWorthy, Capella and MEI through music21, whose score then comes in as MusicXML."""

import re
import zlib
from io import BytesIO
from typing import cast
from xml.etree.ElementTree import Element, tostring
from zipfile import BadZipFile, ZipFile

from chimp_studio.errors import InputError
from chimp_studio.formats.reading import musicxml
from chimp_studio.formats.reading.repeat_signs import passes_in
from chimp_studio.formats.reading.sheet import Sheet, limit_bars, limit_parts
from chimp_studio.formats.refusals import Unreadable, limit_count
from chimp_studio.formats.safe_text import legal
from chimp_studio.formats.streams import as_musicxml, quietly

# isort: split
# After `streams`, which imports music21 quietly.
from music21 import key, metadata, spanner, stream

_MOST_UNPACKED = 2_000_000  # bytes; music21 reads about 100,000 a second
_MOST_NOTES = 40_000  # 2,000 bars of four voices have fewer
_MOST_IN_A_BAR = 2000  # music21's time grows with the square of this
_MOST_SHARPS = 14  # every letter sharpened twice; music21 finds a key a fifth at a time
_NWC_NOTE = re.compile(r"\|(?:Note|Chord|Rest|RestChord)\|")
_NWC_PACKED, _NWC_BINARY, _NWC_TEXT = b"[NWZ]\0", b"[NoteWorthy ArtWare]", "!NoteWorthyComposer"
_NWC_VERSES = range(1, 9)
_NWC_CREDITS = {"Title": "title", "Author": "composer", "Lyricist": "lyricist", "Copyright1": "copyright"}


def read(sheet: Sheet, data: bytes, kind: str) -> None:
    parse = {"NoteWorthy": _noteworthy, "Capella": _capella, "MEI": _mei}[kind]
    try:
        with quietly():
            music = parse(sheet, data)
            limit_parts(len(music.parts))
            limit_bars(max((len(part.getElementsByClass(stream.Measure)) for part in music.parts), default=0))
            if not music.recurse().notes:
                raise Unreadable("holds no notes")
            if any(abs(each.sharps or 0) > _MOST_SHARPS for each in music[key.KeySignature]):
                raise Unreadable("is damaged: it has a key signature that cannot be written")
            _mark_pickup(music)
            written = as_musicxml(music)
    except (Unreadable, InputError):
        raise
    except Exception as error:  # music21 raises errors of every kind at what it does not expect
        raise Unreadable(
            f"is damaged, or has {kind} that music21 cannot read; export it as MusicXML"
        ) from error
    chosen, sheet.encoding = sheet.encoding, None
    musicxml.read(sheet, written)
    sheet.encoding = chosen
    sheet.report.remark(f"{kind} is read by music21, which passes over some marks and words without a count.")


def _mark_pickup(music: stream.Score) -> None:
    """Or music21 would fill each short bar with rests."""
    for bar in music.recurse().getElementsByClass(stream.Measure):
        if 0 < (missing := bar.barDuration.quarterLength - bar.highestTime) < bar.barDuration.quarterLength:
            bar.paddingRight = missing


def _noteworthy(sheet: Sheet, data: bytes) -> stream.Score:
    from music21.noteworthy import binaryTranslate, translate

    if data.startswith(_NWC_PACKED):
        data = _within_limit(zlib.decompressobj().decompress(data[len(_NWC_PACKED) :], _MOST_UNPACKED + 1))
    if data.startswith(_NWC_BINARY):
        # From version 2.75 on, the binary file only wraps the text.
        if (start := data.find(_NWC_TEXT.encode())) < 0:
            return binaryTranslate.NWCConverter().parseString(data)
        data = data[start:].partition(b"\0")[0]
    lines = [legal(line).strip() for line in sheet.text_of(data).splitlines()]
    if not any(line.startswith(_NWC_TEXT) for line in lines):
        raise Unreadable("is not a NoteWorthy file, whatever its name says")
    if not any(line.startswith(_NWC_TEXT) and line.endswith("-End") for line in lines):
        raise Unreadable("is cut short: it stops before the end of the score")
    lines = [line for line in lines if line.startswith("|")]
    _limit_noteworthy("\n".join(lines))
    music = translate.NoteworthyTranslator().parseList(_with_verse(lines, 1))
    # music21 reads only the first verse, so each of the others takes its place in turn.
    for number in [n for n in _NWC_VERSES[1:] if any(line.startswith(f"|Lyric{n}|") for line in lines)]:
        again = translate.NoteworthyTranslator().parseList(_with_verse(lines, number))
        for note, other in zip(music.recurse().notes, again.recurse().notes, strict=True):
            for lyric in other.lyrics:
                lyric.number = number
                note.lyrics.append(lyric)
    about = next((line for line in lines if line.startswith("|SongInfo|")), "")
    fields = {name: _unescaped(text) for name, text in re.findall(r'\|(\w+):"((?:[^"\\]|\\.)*)"', about)}
    music.metadata = metadata.Metadata(
        **{role: fields[name] for name, role in _NWC_CREDITS.items() if fields.get(name)}
    )
    return music


def _limit_noteworthy(text: str) -> None:
    """Counted beforehand, since music21 would take minutes over what is then refused."""
    limit_count(len(_NWC_NOTE.findall(text)), _MOST_NOTES, "notes")
    if re.search(r"\|Pos2?:[^|\n]{,200}\d{4}", text):
        raise Unreadable("is damaged: it has a note thousands of lines off its staff")
    staves = text.split("|AddStaff")
    limit_parts(len(staves) - 1)
    for staff in staves:
        bars = staff.split("\n|Bar")
        limit_bars(len(bars) - 1)
        limit_count(max(len(_NWC_NOTE.findall(bar)) for bar in bars), _MOST_IN_A_BAR, "notes in a bar")


def _with_verse(lines: list[str], number: int) -> list[str]:
    return [
        "|Lyric1|" + " ".join(_unescaped(line.partition(f"{number}|")[2]).split())
        if line.startswith(f"|Lyric{number}|")
        else line
        for line in lines
        if not re.match(r"\|Lyric\d\|", line) or line.startswith(f"|Lyric{number}|")
    ]


def _unescaped(text: str) -> str:
    """A bar would end the field."""
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "rnt|" else found[1], text)


def _capella(sheet: Sheet, data: bytes) -> stream.Score:
    from music21.capella.fromCapellaXML import CapellaImporter

    try:
        with ZipFile(BytesIO(data)) as archive:
            text = _within_limit(musicxml.member(archive, "score.xml"))
    except (BadZipFile, KeyError) as error:
        raise Unreadable("is not a Capella archive; in Capella, save it as CapXML (.capx)") from error
    importer = CapellaImporter()
    root = musicxml.parsed(sheet, text, "Capella")
    _limit_notes(root, "chord", "rest")
    root = importer.parseXMLText(tostring(root, encoding="unicode"))
    return importer.partScoreFromSystemScore(importer.systemScoreFromScore(root))


def _mei(sheet: Sheet, data: bytes) -> stream.Score:
    from music21.mei import MeiToM21Converter

    root = musicxml.parsed(sheet, data, "MEI")
    if not root.tag.endswith("}mei"):
        raise Unreadable("is XML, but not MEI")
    limit_bars(len(root.findall(".//{*}measure")))
    _limit_notes(root, "note", "rest")
    _as_attributes(root)
    endings = _without_endings(root)
    music = cast(stream.Score, MeiToM21Converter(tostring(root, encoding="unicode")).run())
    for part in music.parts[:1]:
        bars = list(part.getElementsByClass(stream.Measure))
        for indices, passes in endings:
            part.insert(0, spanner.RepeatBracket([bars[index] for index in indices], number=sorted(passes)))
    if title := next(
        filter(None, ("".join(each.itertext()).strip() for each in root.iterfind(".//{*}title"))), ""
    ):
        music.metadata.title = title
    return music


def _as_attributes(root: Element) -> None:
    """MEI has two ways to give a signature, and music21 knows only the older."""
    for definition in (*root.iterfind(".//{*}scoreDef"), *root.iterfind(".//{*}staffDef")):
        for tag, prefix in (("keySig", "key"), ("meterSig", "meter")):
            for signature in definition.iterfind(f"{{*}}{tag}"):
                given = ("sig", "count", "unit")
                definition.attrib |= {
                    f"{prefix}.{name}": signature.attrib[name] for name in given if name in signature.attrib
                }
    for syllable in root.iterfind(".//{*}syl[@wordpos='s']"):
        del syllable.attrib["wordpos"]  # a word of one syllable, which music21 does not expect to be marked


def _without_endings(root: Element) -> list[tuple[list[int], frozenset[int]]]:
    """music21 would drop the bars within an <ending>. Returns each one's bars and passes."""
    numbers = {bar: index for index, bar in enumerate(root.iterfind("{*}music//{*}measure"))}
    endings = []
    for ending in root.findall("{*}music//{*}ending"):
        ending.tag = ending.tag.replace("}ending", "}section")
        if passes := passes_in(ending.get("n") or ending.get("label", "")):
            endings.append(([numbers[bar] for bar in ending.iterfind(".//{*}measure")], passes))
    return endings


def _limit_notes(root: Element, *tags: str) -> None:
    limit_count(sum(len(root.findall(f".//{{*}}{tag}")) for tag in tags), _MOST_NOTES, "notes")


def _within_limit(data: bytes) -> bytes:
    if len(data) > _MOST_UNPACKED:
        raise Unreadable(f"unpacks to more than the limit of {_MOST_UNPACKED // 10**6} MB")
    return data
