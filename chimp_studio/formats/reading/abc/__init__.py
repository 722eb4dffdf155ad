"""Reads one tune of a file in ABC 2.1."""

import re

from chimp_studio.formats.reading.abc import source
from chimp_studio.formats.reading.abc.assembly import assemble
from chimp_studio.formats.reading.abc.tune import AbcTune
from chimp_studio.formats.reading.sheet import Sheet
from chimp_studio.formats.refusals import Unreadable

# Editors that were told nothing claim Unicode or ASCII, and mean Windows-1252 by Latin-1.
_CHARSET = re.compile(rb"(?:%%|I:)abc-charset +(?!utf|us-ascii)([\w-]+)", re.IGNORECASE)


def read(sheet: Sheet, data: bytes, number: int) -> None:
    declared = next((name.decode().lower() for name in _CHARSET.findall(data[:4096])), None)
    header, tunes = source.split(sheet.text_of(data, "cp1252" if declared == "iso-8859-1" else declared))
    if number > len(tunes):
        raise Unreadable(f"has no tune {number}; it holds {len(tunes)}")
    sheet.tunes = tuple(source.title_of(each) or "Untitled" for each in tunes)
    sheet.title = source.title_of(tunes[number - 1])
    tune = AbcTune(sheet)
    for line, text in source.statements(header, tunes[number - 1], sheet.report):
        sheet.report.place = f"line {line}"
        try:
            tune.take(text)
        except (ValueError, ArithmeticError) as error:
            raise Unreadable(f"has a value that makes no sense in line {line}") from error
    sheet.report.place = ""
    assemble(sheet, tune)
