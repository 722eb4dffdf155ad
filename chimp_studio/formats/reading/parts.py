"""The parts of a sheet, and the choir that they are for."""

from collections import Counter
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from chimp_studio.formats.reading.separation import Polyphony, sounds
from chimp_studio.formats.reading.sheet import Sheet, Staff
from chimp_studio.formats.reading.voice_names import (
    VoiceLabel,
    choir_of,
    labels_in,
    names_an_instrument,
    voice_for,
)
from chimp_studio.formats.safe_text import tidy
from chimp_studio.music import SATB, Choir, Spelled
from chimp_studio.music.pitch import spelling_from

_USUAL = 0.3  # a line counts if it sounds for this share of the time that its staff does


class Part:
    """A staff with notes. `labels` name its `lines`, or are empty if the staff's name does not fit them."""

    def __init__(self, staff: Staff) -> None:
        self.staff, self.tones = staff, sounds(staff)
        self.texture = Polyphony(self.tones)
        self.lines = self.texture.depth(_USUAL)
        self.named = labels_in(staff.name)
        self.labels = self.singing(self.named)
        if len(self.labels) > 1 and self.lines <= len(self.labels):
            self.lines = len(self.labels)
        elif len(self.labels) != self.lines:
            self.labels = ()

    def singing(self, voices: tuple) -> tuple:
        """Of the staff's two voices, one may only rest, as in an exercise."""
        staff = self.staff
        if len(voices) == 2 and len(staff.layers) == len(staff.tacet) == self.texture.most == 1:
            return (voices[staff.tacet < list(staff.layers)],)
        return voices

    @cached_property
    def height(self) -> float:
        return fmean(tone.pitch for tone in self.tones)

    @property
    def instrument(self) -> bool:
        played = self.staff.instrument or names_an_instrument(self.staff.name)
        # “Bass” alone names an instrument too.
        return played and not self.staff.words and self.labels in ((), (VoiceLabel("bass"),))

    def __str__(self) -> str:
        pitches = [tone.pitch for tone in self.tones]
        low, high = (Spelled(pitch, spelling_from(pitch, -3)) for pitch in (min(pitches), max(pitches)))
        lines = "" if self.lines == 1 else f"{self.lines} lines, "
        words = ", with words" if self.staff.words else ""
        return f"{self.staff.name or 'Unnamed'} ({lines}{low} to {high}{words})"


class Scoring(NamedTuple):
    """A choir, and for each part the voices that it is named for, if any."""

    choir: Choir
    voices: list[tuple[int, ...]]


def scoring(sheet: Sheet, parts: list[Part], wanted: Choir | None) -> Scoring:
    """The choir that is wanted, else the one that the file records or plainly names, else SATB."""
    own = Scoring(sheet.record.choir, _by_title(sheet.record.choir, parts)) if sheet.record else None
    # Another program may have kept the record, and changed the parts.
    own = own if own and all(own.voices) else _named_choir(sheet, parts)
    if own and (wanted is None or [each.name for each in wanted] == [each.name for each in own.choir]):
        return own._replace(choir=wanted or own.choir)
    choir = wanted or SATB
    found = [[voice_for(label, choir) for label in part.labels] for part in parts]
    usable = [voices if len(set(voices) - {None}) == len(voices) else [] for voices in found]
    return Scoring(choir, [tuple(voice for voice in voices if voice is not None) for voices in usable])


def _by_title(choir: Choir, parts: list[Part]) -> list[tuple[int, ...]]:
    staves = [choir.indices[first : first + count] for count in (2, 1) for first in choir.indices]
    titles = {
        tidy(between.join(choir[voice].title for voice in staff)): staff
        for staff in staves
        for between in (", ", "\n")
    }
    found = [titles.get(part.staff.name, ()) for part in parts]
    found = [part.singing(voices) for part, voices in zip(parts, found, strict=True)]
    return [voices * (part.texture.most <= len(voices)) for part, voices in zip(parts, found, strict=True)]


def _named_choir(sheet: Sheet, parts: list[Part]) -> Scoring | None:
    # A voice with a staff of rests is still one of the choir.
    named = [(None, labels_in(staff.name)) for staff in sheet.staves if not staff.layers]
    slots: list[tuple[VoiceLabel, Part | None]] = [
        (label, part) for part, labels in named for label in labels
    ]
    letters = {label.letter for part in parts for label in part.named} | {slot[0].letter for slot in slots}
    for part in parts:
        if part.labels:
            slots += ((label, part if label in part.labels else None) for label in part.named)
        elif len(part.named) == 1 and part.lines == 2 and letters in ({"S", "A"}, {"T", "B"}):
            if not _lies_in_range(part):
                return None
            slots += [(part.named[0], part)] * 2
        elif part.named:
            return None
    if len(letters) == len(SATB):
        # Beside a full choir, a second "Bass" with no number is more likely played than sung.
        slots.reverse()  # so that the first of each name has the last word
        slots = list(dict(sorted(slots, key=lambda slot: slot[1] is not None)).items())
    sung = Counter(part for _, part in slots)
    if len(slots) < len(SATB) and not all(part.instrument or sung[part] for part in parts):
        return None
    if not (choir := choir_of(label for label, _ in slots)):
        return None
    order = {part: index for index, part in enumerate(parts)}
    slots.sort(key=lambda slot: (slot[0].rank, order[slot[1]] if slot[1] else len(parts)))
    return Scoring(choir, [tuple(at for at, slot in enumerate(slots) if slot[1] is part) for part in parts])


def _lies_in_range(part: Part) -> bool:
    """A staff called Alto may really be all the men's, and one called Tenor be written an octave high."""
    voice = SATB[voice_for(part.named[0], SATB) or 0]
    return abs(part.height - 12 * written_high(part) - voice.middle) < (voice.high - voice.low) / 3


def written_high(part: Part) -> bool:
    """Whether tenors are written in the treble clef, an octave above their sound, with no sign of it."""
    tenors = {label.letter for label in part.named} == {"T"}
    return tenors and part.staff.treble and part.height > SATB[SATB.find("tenor")[0]].high - 3
