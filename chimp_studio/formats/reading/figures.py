"""The figures of a file's figured bass, as they are read and as a score takes them."""

from itertools import pairwise
from xml.etree.ElementTree import Element

from chimp_studio.formats import bass_figures
from chimp_studio.formats.reading.report import Report
from chimp_studio.formats.reading.sheet import Sheet
from chimp_studio.music import REST, Score, note_at, position
from chimp_studio.music.figure import Figure

_MEANINGLESS = "bass figure with no known meaning"


class MusicXmlFigures:
    """Several <figured-bass> before one note follow each other, each for its duration."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._found: list[tuple[int, int, str]] = []
        self._note, self._offset = (0, -1.0), 0.0

    def take(self, element: Element, bar: int, now: float, duration: float) -> None:
        if (bar, now) != self._note:
            self._note, self._offset = (bar, now), 0.0
        text = bass_figures.from_musicxml(element)
        self._report.leave_out(_MEANINGLESS, text is None)
        if text:
            self._found.append((bar, round(now + self._offset), text))
        self._offset += duration

    def placed(self, starts: list[int]) -> list[Figure]:
        return [Figure(starts[bar] + offset, text) for bar, offset, text in self._found]


class KernFigures:
    """Rows on which no note begins share out evenly the time from the last note to the next."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._rows: list[tuple[int, list[str]]] = []

    def take(self, token: str, tick: int, struck: bool) -> None:
        text = bass_figures.from_kern(token) if token != "." else ""
        self._report.leave_out(_MEANINGLESS, text is None)
        if struck or not self._rows:
            self._rows.append((tick, []))
        self._rows[-1][1].append(text or "")

    def placed(self, end: int) -> list[Figure]:
        return [
            Figure(tick + index * (after - tick) // len(texts), text)
            for (tick, texts), (after, _) in pairwise([*self._rows, (end, [])])
            for index, text in enumerate(texts)
            if text
        ]


def figures(sheet: Sheet, score: Score) -> tuple[Figure, ...]:
    """A continuo's figures hold for the choir's bass wherever the two have the same note."""
    kept = {}
    for staff in (staff for staff in sheet.staves if staff.figures):
        lines = [tuple(sorted(layer, key=lambda tone: tone.start)) for layer in staff.layers.values()]
        for figure in staff.figures:
            played = (note_at(line, figure.tick) for line in lines)
            lowest = min((tone.pitch for tone in played if tone and tone.pitch != REST), default=REST)
            sung = note_at(score.voices[-1], figure.tick)
            if sung and REST not in (sung.pitch, lowest) and (sung.pitch - lowest) % 12 == 0:
                kept[figure.tick] = figure
            else:
                place = f"bar {position(score.bars, figure.tick)[0]}"
                sheet.report.leave_out("bass figure over a note that the bass does not sing", place=place)
    return tuple(sorted(kept.values()))
