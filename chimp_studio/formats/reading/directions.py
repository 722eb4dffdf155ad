"""Gives a sheet's directions to the voices that they were written for."""

from collections import defaultdict
from collections.abc import Iterator

from chimp_studio.formats.reading.assignment import Assigned
from chimp_studio.formats.reading.sheet import Sheet, Staff, StaffMark
from chimp_studio.formats.writing.underlay import Underlay
from chimp_studio.music import Score, note_at, within
from chimp_studio.music.direction import BREATH, LOUDNESS, ON_NOTES, OVER_THE_SYSTEM, SLUR, TEXT, Direction


class StaffVoices:
    """Which voices of the choir sing a staff, or one of its layers."""

    def __init__(self, assigned: Assigned) -> None:
        self._assigned = assigned
        self._tones: dict[tuple[int, int], set[tuple[int, int]]] = {}

    def of_staff(self, staff: Staff) -> list[int]:
        return sorted(voice for voice, (_, part) in self._assigned.items() if part.staff is staff)

    def of_layer(self, staff: Staff, layer: int | None, tick: int) -> list[int]:
        """Where both voices have a layer's note in unison, its place among the layers decides."""
        voices = self.of_staff(staff)
        if len(voices) < 2 or layer not in staff.layers or len(staff.layers) < 2:
            return voices
        if (id(staff), layer) not in self._tones:
            self._tones[id(staff), layer] = {(tone.start, tone.pitch) for tone in staff.layers[layer]}
        notes = {voice: note for voice in voices if (note := note_at(self._assigned[voice][0], tick))}
        found = [
            voice
            for voice, note in notes.items()
            if (note.start, note.pitch) in self._tones[id(staff), layer]
        ]
        if len(found) == 1 or len({notes[voice].pitch for voice in found}) > 1:
            return found
        return [voices[0 if layer == min(staff.layers) else -1]]


def directions_of(sheet: Sheet, singers: StaffVoices, score: Score) -> tuple[Direction, ...]:
    """A mark that all the voices have is for everyone. So are those of the only staff that has any."""
    marked: dict[Direction, set[int]] = defaultdict(set)
    sounding = {voice for voice in score.choir.indices if score.voices[voice]}
    sung = [staff for staff in sheet.staves if singers.of_staff(staff)]
    loud = [staff for staff in sung if any(mark.kind in LOUDNESS for mark in staff.marks)]
    for staff in sheet.staves:
        for mark in (mark for mark in staff.marks if 0 <= mark.tick < score.length):
            voices = set(singers.of_layer(staff, mark.layer, mark.tick))
            alone = mark.kind in LOUDNESS and len(loud) == 1 and not sheet.record
            if mark.kind in OVER_THE_SYSTEM or (voices and alone) or _heads_the_system(mark, staff, sung):
                voices = sounding
            elif mark.kind == BREATH and voices:
                voices = set(singers.of_staff(staff))
            if voices:
                duration = min(mark.duration, score.length - mark.tick)
                marked[Direction(mark.tick, duration, mark.kind, mark.text)] |= voices
    return tuple(sorted(_not_melismas(set(_named(_one_breath(marked), sounding, score)), score)))


def _heads_the_system(mark: StaffMark, staff: Staff, sung: list[Staff]) -> bool:
    return mark.kind == TEXT and mark.layer is None and bool(sung) and staff is sung[0]


def _one_breath(marked: dict[Direction, set[int]]) -> dict[Direction, set[int]]:
    """Voices breathe together after notes of different lengths."""
    last = {each.end: each for each in sorted(marked) if each.kind == BREATH}
    joined: dict[Direction, set[int]] = defaultdict(set)
    for each, voices in marked.items():
        joined[last[each.end] if each.kind == BREATH else each] |= voices
    return joined


def _named(marked: dict[Direction, set[int]], sounding: set[int], score: Score) -> Iterator[Direction]:
    for each, voices in marked.items():
        names = tuple(score.choir[voice].name for voice in sorted(voices))
        if each.kind in ON_NOTES and each.kind != BREATH:
            yield from (each._replace(voices=(name,)) for name in names)
        else:
            yield each if voices >= sounding else each._replace(voices=names)


def _not_melismas(directions: set[Direction], score: Score) -> set[Direction]:
    """A slur that only shows a syllable's notes is drawn afresh, so that it follows a change of words."""
    slurred = {name for each in directions if each.kind == SLUR for name in each.voices}
    for voice in (
        voice for voice in score.choir.indices if score.choir[voice].name in slurred and score.verses
    ):
        line, name = score.voices[voice], score.choir[voice].name
        melismas = set(Underlay(score, voice, 0, score.length).melismas(any_pitch=True))
        for each in [each for each in directions if each.kind == SLUR and each.voices == (name,)]:
            notes = within(line, each.tick, each.end)
            if len(notes) < 2 or (notes[0].start, notes[-1].start) in melismas:
                directions.remove(each)
    return directions
