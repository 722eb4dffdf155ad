"""From a file's bytes to a project, with a plain refusal for whatever cannot be one."""

from pathlib import Path

from chimp_studio.formats.options import Choices, Opened
from chimp_studio.formats.reading.arranging import arrange
from chimp_studio.formats.reading.sheet import Sheet
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.formats.safe_text import tidy

_SIGNS = {
    b"MThd": "MIDI",
    b"PK\x03\x04": "MusicXML",
    b"<?xml": "MusicXML",
    b"%PDF": "PDF",
    b"%abc": "ABC",
    b"**kern": "kern",
}


def import_piece(data: bytes, path: Path, kind: str, choices: Choices) -> Opened:
    for sign, real in _SIGNS.items():
        if data.startswith(sign) and real != kind:
            raise Unreadable(f"is named as {kind} but looks like {real}")
    sheet = _sheet(data, kind, choices.tune or 1)
    if len(sheet.tunes) > 1 and choices.tune is None:
        sheet.remarks.insert(0, f"Took the first of {len(sheet.tunes):,} tunes, “{sheet.tunes[0]}”.")
    sheet.title, sheet.composer = tidy(sheet.title) or tidy(path.stem), tidy(sheet.composer)
    return arrange(sheet, choices)


def _sheet(data: bytes, kind: str, tune: int) -> Sheet:
    if kind == "ABC":
        from chimp_studio.formats.reading import abc

        return abc.read(data, tune)
    if tune != 1:
        raise Unreadable("holds only one tune")
    if kind == "MIDI":
        from chimp_studio.formats.reading import midi

        return midi.read(data)
    from chimp_studio.formats.reading import kern, musicxml

    return kern.read(data) if kind == "kern" else musicxml.read(data)
