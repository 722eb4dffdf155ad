"""Moves imported lines by octaves: to where they sound, as the musician asks, or to fit a choir."""

from statistics import fmean

from chimp_studio.formats.options import Choices
from chimp_studio.formats.reading.assignment import Assigned, leading_voice
from chimp_studio.formats.reading.parts import written_high
from chimp_studio.formats.reading.sheet import Sheet
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.music import PITCHES, Choir, Line, Voice

_STRETCH = 2  # semitones beyond a voice's range that are not worth a question


def fitted(sheet: Sheet, assigned: Assigned, choir: Choir, choices: Choices) -> tuple[dict[int, Line], int]:
    """Each voice's line, and the octaves by which the tune was moved."""
    report, lines = sheet.report, {voice: line for voice, (line, _) in assigned.items()}
    for voice, (line, part) in assigned.items():
        if written_high(part) and not sheet.record:
            lines[voice] = _moved(line, -1)
            report.remark(
                "The tenor, written in the treble clef, was moved down to the octave where it sounds."
            )
    if choices.octaves is not None or choices.choir is None:
        if octaves := choices.octaves or 0:
            report.remark(f"The notes were moved {_described(octaves)}.")
        return {voice: _moved(line, octaves) for voice, line in lines.items()}, octaves
    tune = leading_voice(assigned)
    shared = _best_octave(lines[tune], choir[tune], 0)
    for voice, line in sorted(lines.items(), reverse=True):
        # An inner voice that went down with the tune might pass under a bass that could not.
        under = voice not in (tune, max(lines)) and _height(line) + 12 * shared < _height(lines[max(lines)])
        if octaves := _best_octave(line, choir[voice], shared + under):
            lines[voice] = _moved(line, octaves)
            report.remark(f"The {choir[voice].name}’s notes were moved {_described(octaves)} to fit.")
    return lines, shared


def _height(line: Line) -> float:
    return fmean(note.pitch for note in line)


def _excess(line: Line, voice: Voice, octaves: int = 0) -> int:
    """Semitones beyond the voice's range."""
    pitches = [note.pitch + 12 * octaves for note in line]
    return max(0, voice.low - min(pitches), max(pitches) - voice.high)


def _best_octave(line: Line, voice: Voice, preferred: int) -> int:
    return min(range(-4, 5), key=lambda each: (_excess(line, voice, each), abs(each - preferred)))


def _moved(line: Line, octaves: int) -> Line:
    if not all(note.pitch + 12 * octaves in PITCHES for note in line):
        raise Unreadable(f"would leave the piano’s range if it were moved {_described(octaves)}")
    return tuple(note._replace(pitch=note.pitch + 12 * octaves) for note in line) if octaves else line


def _described(octaves: int) -> str:
    distance = "an octave" if abs(octaves) == 1 else f"{abs(octaves)} octaves"
    return f"{'up' if octaves > 0 else 'down'} {distance}"


def is_out_of_range(sheet: Sheet, lines: dict[int, Line], choir: Choir) -> bool:
    """Whether the tune is worth asking about. Remarks on where it would lie better."""
    index, line = min(lines.items())
    voice = choir[index]
    if _excess(line, voice) > _STRETCH:
        octaves = _best_octave(line, voice, 0)
        singer = min(choir, key=lambda other: _excess(line, other)) if len(lines) == 1 else voice
        ways = [_described(octaves)] * bool(octaves) + [f"in the {singer.name}"] * (singer != voice)
        better = f"; it would fit better {' or '.join(ways)}" if ways else ""
        sheet.report.remark(f"The tune goes outside the {voice.name}’s range{better}.")
        return True
    return len(lines) == 1 and not sheet.record and _excess(line, choir[0]) > _STRETCH
