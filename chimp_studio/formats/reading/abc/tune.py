"""Reads the lines of an ABC tune in order, and keeps track of which voice each belongs to."""

import re
from dataclasses import dataclass

from chimp_studio.formats.reading.abc import fields, music, source
from chimp_studio.formats.reading.abc.voice import AbcEvent, AbcVoice
from chimp_studio.formats.reading.abc.words import sung_to
from chimp_studio.formats.reading.credits import take_credit
from chimp_studio.formats.reading.report import quoted
from chimp_studio.formats.reading.sheet import Sheet, limit_parts
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.music import REST
from chimp_studio.music.direction import LABEL, LONGEST_TEXT, TEMPO
from chimp_studio.music.expression import kind_of
from chimp_studio.music.validation import MOST_VERSES

_MOST_EVENTS = 150_000  # notes and rests; only rests of many bars can reach this within a tune's length
_CLOSING_BARLINES = ("|]", "||", ":|")
_SHORTEST_METER_FOR_EIGHTHS = 0.75  # of a whole note; below it the default unit is a sixteenth


@dataclass
class _Underlay:
    """As indices of a voice's events: where its last line of music begins, and the last lines of words."""

    line_start: int = 0
    start: int = 0
    stop: int = 0
    verse: int = 0
    continued: bool = False


class AbcTune:
    """`layouts` are those of its %%score directives, and `merged` the voices that share the staff above."""

    def __init__(self, sheet: Sheet) -> None:
        self.voices: dict[str, AbcVoice] = {}
        self.layouts: list[dict[tuple[str, ...], bool]] = []
        self.merged: set[str] = set()
        self.opening = AbcVoice(sheet.report)  # holds what the header sets for every voice
        self._sheet, self._report = sheet, sheet.report
        self._declared: dict[str, list[str]] = {}
        self._underlays: dict[str, _Underlay] = {}
        self._current: str | None = None
        self._in_header, self._unit_given, self._ended = True, False, False
        self._symbols: dict[str, str] = {}
        self._touched: set[str] = set()  # the voices with music on this line

    def take(self, line: str) -> None:
        if source.FIELD.match(line):
            self._field(line)
        elif not line:
            self._ended |= any(voice.barlines for voice in self.voices.values())
        elif self._in_header and "|" not in line and not line.startswith("["):
            self._report.leave_out(source.PROSE)
        else:
            self._music(line)

    def _music(self, line: str) -> None:
        if self._symbols:
            defined = f"{source.ENCLOSED}|[{re.escape(''.join(self._symbols))}]"
            line = re.sub(defined, lambda found: self._symbols.get(found[0], found[0]), line)
        masked = re.sub(source.ENCLOSED, lambda found: " " * len(found[0]), line)
        cut = max((found.end() for found in re.finditer(r"\|[\]:|]*|::", masked)), default=0)
        ended = masked[:cut].endswith("]") if cut else self._ended
        head, tail = masked.partition("|")[0], line[cut:].strip()
        if tail and not music.is_direction(tail) and source.is_prose(tail, ended):
            self._report.leave_out(source.PROSE)
            line = "" if source.is_prose(head, False) else line[:cut]
        if line:
            self._ended, self._touched = masked[: len(line)].rstrip().endswith(_CLOSING_BARLINES), set()
            music.read_line(line, self._singing, self._field)
            for name in self._touched:
                self._underlays[name].continued = line.endswith("\\")
        if sum(len(voice.events) for voice in self.voices.values()) > _MOST_EVENTS:
            raise Unreadable(f"has a tune longer than the limit of {_MOST_EVENTS:,} notes and rests")

    def _singing(self) -> AbcVoice:
        """The current voice, about to take music."""
        name = self._name()
        voice, underlay = self._voice(name), self._underlays[name]
        if name not in self._touched and not underlay.continued:
            underlay.line_start = len(voice.events)
        self._touched.add(name)
        self._in_header = False
        return voice

    def _name(self) -> str:
        if self._current is None:
            self._current = "1" if "1" in self._declared else next(iter(self._declared), "1")
        return self._current

    def _voice(self, name: str) -> AbcVoice:
        if name not in self.voices:
            limit_parts(len(self.voices) + 1)
            model = self.opening
            voice = AbcVoice(self._report, "", model.unit, model.meter, model.signature, model.clef)
            voice.accidentals_reach, voice.meters[0] = model.accidentals_reach, model.meter
            self.voices[name], self._underlays[name] = voice, _Underlay()
            for text in self._declared.setdefault(name, []):
                self._describe(name, text)
            voice.change_key(model.signature)
        return self.voices[name]

    def _field(self, text: str) -> None:
        letter, value = text[0], text[2:].strip()
        # Before any music or change of voice, a field is for them all.
        voice = self.opening if self._current is None else self._voice(self._current)
        match letter:
            case "K":
                self._key(voice, value)
            case "M":
                self._meter(voice, value)
            case "L":
                voice.unit, self._unit_given = fields.length_in(value), True
            case "Q":
                if pace := fields.tempo_in(value, voice.unit):
                    voice.tempos[voice.tick] = pace
                for words in filter(None, map(source.plain_text, re.findall(r'"([^"]{,200})"', value)[:1])):
                    voice.mark(TEMPO, words)
            case "V" if value:
                self._change_voice(*re.split(r"\s+", value + " ", maxsplit=1))
            case "P":
                self._part(voice, value)
            case "w" if self._current is not None:
                self._words(voice, self._underlays[self._current], value)
            case "W":
                self._report.leave_out("line of words printed below the music", bool(re.search(r"\w", value)))
            case "C":
                take_credit(self._sheet, source.plain_text(value))
            case "U" if found := re.fullmatch(r"([H-Wh-w~])\s*=\s*(\S.{,60})", value):
                self._symbols[found[1]] = found[2]
            case "I":
                self._directive(voice, *re.split(r"\s+", value + " ", maxsplit=1))
            case "m" | "s":
                self._report.leave_out("macro" if letter == "m" else "line of symbols")

    def _key(self, voice: AbcVoice, value: str) -> None:
        signature, rest = fields.key_in(value, voice.signature, self._report.place)
        voice.clef = fields.clef_in(rest, voice.clef)
        voice.change_key(signature)
        self._sheet.key_sure |= signature.sure
        self._in_header = False

    def _meter(self, voice: AbcVoice, value: str) -> None:
        figures = fields.meter_in(value)
        voice.meter = voice.meters[voice.tick] = figures and self._sheet.meter(*figures)
        if voice is self.opening and not self._unit_given:
            short = figures and figures[0] < _SHORTEST_METER_FOR_EIGHTHS * figures[1]
            voice.unit = fields.WHOLE / (16 if short else 8)

    def _change_voice(self, name: str, description: str) -> None:
        if self._in_header:
            self._declared.setdefault(name, []).append(description)
            limit_parts(len(self._declared))
        else:
            self._current, self._ended = name, False
            self._voice(name)
            self._describe(name, description)

    def _describe(self, name: str, description: str) -> None:
        if not description:
            return
        voice, given = self.voices[name], fields.properties(description)
        voice.clef = fields.clef_in(description, voice.clef)
        voice.name = voice.name or source.plain_text(given.get("name", given.get("nm", "")))
        if not voice.events:
            voice.change_key(voice.signature)
        if "merge" in description.split():
            self.merged.add(name)

    def names_in_order(self) -> list[str]:
        return [name for name in self._declared if name in self.voices]

    def _part(self, voice: AbcVoice, value: str) -> None:
        order = fields.order_in(value)
        if self._in_header and len(order) > 1:
            self._sheet.sections = order
        elif self._in_header and len(value.split()) > 1 and re.search(r"\b[A-Z]{2,}\b", value):
            self._report.remark(
                f"The order of sections {quoted(value)} was not understood.", self._report.place
            )
        elif value:
            # "Part B" and "Chorus" go by their letters, B and C.
            voice.sections[voice.tick] = re.sub(r"(?i)^part\s+", "", value)[0].upper()
            if kind_of(value[:LONGEST_TEXT]) == LABEL:
                voice.mark(LABEL, source.plain_text(value[:LONGEST_TEXT]))

    def _directive(self, voice: AbcVoice, name: str, value: str) -> None:
        if name == "propagate-accidentals":
            voice.accidentals_reach = value.strip()
        elif name in ("score", "staves"):
            layout = fields.staves_in(value)
            singing = {each for each, other in self.voices.items() if other.events}
            present = {each for staff in self.layouts[-1] for each in staff} if self.layouts else singing
            self.layouts.append(layout)
            if singing:
                furthest = max(self.voices.values(), key=lambda other: other.now)
                for joining in (each for staff in layout for each in staff if each not in present):
                    self._voice(joining).catch_up(furthest)

    def _words(self, voice: AbcVoice, underlay: _Underlay, text: str) -> None:
        """They go under the last line of music or, if they are too many for it, under all that has none."""
        starts = [underlay.start]
        if len(voice.events) > underlay.stop:
            starts = [max(underlay.line_start, underlay.stop), underlay.stop]
            underlay.stop, underlay.verse = len(voice.events), 0
        if underlay.verse >= MOST_VERSES:
            self._report.leave_out("line of words beyond the last verse that a piece may have")
            return
        verse = voice.words.setdefault(underlay.verse, [])
        tries = [(*sung_to(text, _notes(voice, start, underlay.stop), verse), start) for start in starts]
        syllables, spare, underlay.start = min(tries, key=lambda tried: tried[1])
        verse += syllables
        underlay.verse += 1
        self._report.leave_out("syllable with no note", spare)


def _notes(voice: AbcVoice, start: int, stop: int) -> list[AbcEvent]:
    return [each for each in voice.events[start:stop] if not each.layer and each.heads[0].pitch != REST]
