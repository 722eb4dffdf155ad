"""From a file's bytes to a project, with a plain refusal for whatever cannot be one."""

from importlib import import_module
from pathlib import Path

from chimp_studio.formats.options import Choices, Opened
from chimp_studio.formats.reading.conversion import convert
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
_SHARED_SIGNS = ((b"PK\x03\x04", "Capella"), (b"<?xml", "MEI"))
_THROUGH_MUSIC21 = ("NoteWorthy", "Capella", "MEI")


def import_piece(data: bytes, path: Path, kind: str, choices: Choices) -> Opened:
    for sign, real in _SIGNS.items():
        if data.startswith(sign) and real != kind and (sign, kind) not in _SHARED_SIGNS:
            raise Unreadable(f"is named as {kind} but looks like {real}")
    sheet = Sheet(encoding=choices.encoding)
    _read(sheet, data, kind, choices.tune or 1)
    if len(sheet.tunes) > 1 and choices.tune is None:
        sheet.report.remark(f"Took the first of {len(sheet.tunes):,} tunes, “{sheet.tunes[0]}”.")
    sheet.title = tidy(sheet.title) or tidy(path.stem)
    sheet.credits = {field: tidy(text) for field, text in sheet.credits.items()}
    return convert(sheet, choices)


def _read(sheet: Sheet, data: bytes, kind: str, tune: int) -> None:
    foreign = kind in _THROUGH_MUSIC21
    reader = import_module(f"chimp_studio.formats.reading.{'via_music21' if foreign else kind.lower()}")
    if kind == "ABC":
        reader.read(sheet, data, tune)
    elif tune == 1:
        reader.read(sheet, data, *[kind] * foreign)
    else:
        raise Unreadable("holds only one tune")
