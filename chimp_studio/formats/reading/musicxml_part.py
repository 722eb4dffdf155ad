"""Reads one part of a MusicXML score, at sounding pitch."""

import re
from collections import defaultdict
from itertools import count
from xml.etree.ElementTree import Element

from chimp_studio.formats.chord_symbols import from_harmony, is_no_chord
from chimp_studio.formats.reading.figures import MusicXmlFigures
from chimp_studio.formats.reading.musicxml_marks import MarkReader, Place
from chimp_studio.formats.reading.repeat_signs import SOUNDED, passes_in, signs_in
from chimp_studio.formats.reading.sheet import Sheet, SheetNote, Staff, limit_parts
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.formats.writing.underlay import OWN
from chimp_studio.music import MODES, QUARTER, REST, Key, Meter, Syllable
from chimp_studio.music.pitch import pitch_class, spelling_of
from chimp_studio.music.repeats import DOUBLE_BAR, JUMPS, TARGETS, Measure
from chimp_studio.music.validation import MOST_VERSES

_QUARTERS = {"breve": 8, "whole": 4, "half": 2, "quarter": 1, "eighth": 0.5, "16th": 0.25}
_REFRAIN = re.compile("chorus|refrain", re.IGNORECASE)
_MODE_NAMES = {"ionian": "major", "aeolian": "minor"} | {mode: mode for mode in MODES}


class PartReader:
    """Holds what it has read by bar, until `place` is told where the bars start."""

    def __init__(self, sheet: Sheet, name: str, measures: list[Element]) -> None:
        self.lengths: list[int] = []
        self._sheet, self._name, self._elements = sheet, name, measures
        self._tones: dict[tuple[int, int], list[tuple[int, SheetNote, bool]]] = defaultdict(list)
        self._words: dict[tuple[int, int, str], list[tuple[int, Syllable]]] = defaultdict(list)
        self._own_words: dict[tuple[int, int, int], list[tuple[int, Syllable]]] = defaultdict(list)
        self._marks = MarkReader(sheet)
        self._keys: dict[Place, Key] = {}
        self._tempos: dict[Place, float] = {}
        self._chords: dict[Place, str] = {}
        self._signs: list[tuple[Place, str]] = []
        self._treble: dict[int, bool] = {}
        self._figures = MusicXmlFigures(sheet.report)
        self._division = float(QUARTER)
        self._semitones = self._fifths = 0
        self._meter: Meter | None = None
        self._endings: frozenset[int] = frozenset()
        self._now = self._onset = 0.0
        for self._bar, element in enumerate(measures):
            sheet.report.place = f"bar {element.get('number', self._bar + 1)}"
            try:
                self._measure(element, sheet.measures[self._bar])
            except (ValueError, ArithmeticError) as error:
                raise Unreadable(f"has a value that makes no sense in {sheet.report.place}") from error

    def blank(self, index: int) -> bool:
        """Whether a bar stands for silence, rather than being a mere barline."""
        return index < len(self.lengths) - 1 and self._elements[index].find("barline") is None

    def place(self, starts: list[int]) -> None:
        sheet = self._sheet
        staves: dict[int, Staff] = {}
        for (number, layer), tones in sorted(self._tones.items()):
            staff = staves.setdefault(number, Staff(self._name, treble=self._treble.get(number, False)))
            staff.layers[layer] = [SheetNote(starts[bar] + tone[0], *tone[1:]) for bar, tone, _ in tones]
            staff.fermatas += (
                tone for tone, (*_, held) in zip(staff.layers[layer], tones, strict=True) if held
            )
        lines = self._lines_of_text()
        for (number, layer, line), syllables in self._words.items():
            placed = [Syllable(starts[bar] + syllable[0], *syllable[1:]) for bar, syllable in syllables]
            words = staves.setdefault(number, Staff(self._name)).words
            words[layer, lines[line]] = sorted(
                words.get((layer, lines[line]), []) + placed, key=lambda s: s.tick
            )
        for (number, layer, verse), syllables in self._own_words.items():
            placed = [Syllable(starts[bar] + syllable[0], *syllable[1:]) for bar, syllable in syllables]
            staves.setdefault(number, Staff(self._name)).own_words[layer, verse] = placed
        for number, mark in self._marks.placed(starts) if staves else ():
            staves.get(number, staves[min(staves)]).marks.append(mark)
        for staff in staves.values():
            staff.instrument = len(staves) > 1 and not self._words
        if staves:
            staves[max(staves)].figures = self._figures.placed(starts)
        sheet.staves += staves.values()
        limit_parts(max(len(sheet.staves), len({place[:2] for place in (*self._tones, *self._words)})))
        if not sheet.keys:
            sheet.keys = {starts[bar] + offset: key for (bar, offset), key in self._keys.items()}
        sheet.tempos = {starts[bar] + at: pace for (bar, at), pace in self._tempos.items()} | sheet.tempos
        sheet.chords = {starts[bar] + at: text for (bar, at), text in self._chords.items()} | sheet.chords

    def signs(self, starts: list[int]) -> list[tuple[int, str]]:
        """Words such as "Fine" are attached anywhere in their bar, and mean its end."""
        return [
            (starts[bar] + at if sign in TARGETS else starts[bar + 1], sign)
            for (bar, at), sign in self._signs
        ]

    def _lines_of_text(self) -> dict[str, int]:
        """Lines are named freely: "1", "part1verse2", "chorus". A refrain goes on with the verses above."""
        names = sorted({line for *_, line in self._words}, key=lambda line: (len(line), line))
        verses = [name for name in names if not _REFRAIN.search(name)]
        lines = {name: index for index, name in enumerate(verses)}
        places: dict[str, set[Place]] = defaultdict(set)
        for (*_, name), syllables in self._words.items():
            places[name] |= {(bar, syllable.tick) for bar, syllable in syllables}
        taken = defaultdict(set, {index: places[name] for name, index in lines.items()})
        for name in [name for name in names if name not in lines][:MOST_VERSES]:
            lines[name] = next(index for index in count() if not taken[index] & places[name])
            taken[lines[name]] |= places[name]
        return defaultdict(lambda: len(names), lines)

    def _measure(self, element: Element, measure: Measure) -> None:
        self._now = self._onset = furthest = 0.0
        measure.endings |= self._endings
        for child in element:
            match child.tag:
                case "note":
                    self._note(child)
                case "backup":
                    self._now = max(0.0, self._now - self._duration(child))
                case "forward":
                    self._now += self._duration(child)
                case "attributes":
                    self._attributes(child)
                case "direction" | "sound" if len(child) or child.attrib:
                    self._direction(child)
                case "harmony":
                    self._harmony(child)
                case "figured-bass":
                    self._figures.take(child, self._bar, self._now, self._duration(child))
                case "barline":
                    self._barline(child, measure)
            furthest = max(furthest, self._now)
        measure.meter = measure.meter or self._meter
        self.lengths.append(round(furthest))

    def _duration(self, element: Element) -> float:
        return max(0.0, float(element.findtext("duration") or 0) * self._division)

    def _place(self, element: Element) -> Place:
        return self._bar, max(0, round(self._now + float(element.findtext("offset") or 0) * self._division))

    def _note(self, note: Element) -> None:
        report = self._sheet.report
        parts = {child.tag: child for child in note}
        if "chord" not in parts:
            self._onset = self._now
        start = report.ticks(self._onset)
        staff, layer = _number(note.findtext("staff")), _number(note.findtext("voice"))
        if "lyric" in parts:
            self._lyrics(note, staff, layer, start)
        if "grace" in parts:
            report.leave_out("grace note")
            return
        end = self._onset + self._duration(note)
        if "chord" not in parts:
            self._now = end
        duration = report.ticks(end) - start
        if "rest" in parts:
            if note.get("print-object") == "no" or not duration:
                self._tones.setdefault((staff, layer), [])
                return
            tone = SheetNote(start, duration, REST)
        elif "pitch" not in parts or "cue" in parts or not duration:
            kind = "cue note" if "cue" in parts else "drum note" if duration else "note with no length"
            report.leave_out(kind)
            return
        else:
            # This program draws a tie that is not sounded between equal notes of one syllable.
            drawn = note.iter("tied") if "notations" in parts and not self._sheet.record else ()
            ties = (*note.iterfind("tie"), *drawn) if "tie" in parts else drawn
            tied = any(tie.get("type") in ("start", "continue") for tie in ties)
            tone = SheetNote(start, duration, *self._pitch(parts["pitch"]), tied)
        held = "notations" in parts and note.find("notations/fermata") is not None
        if "notations" in parts:
            self._marks.notations(note, (self._bar, start), (self._bar, tone.end), staff, layer)
        self._tones[staff, layer].append((self._bar, tone, held))

    def _pitch(self, pitch: Element) -> tuple[int, int | None]:
        letter, exact = pitch.findtext("step", "").strip() or "?", float(pitch.findtext("alter") or 0)
        alter = round(exact)
        if alter != exact:
            self._sheet.report.remark(
                "Microtones were moved to the nearest semitone.", self._sheet.report.place
            )
        natural = 12 * (int(pitch.findtext("octave", "")) + 1) + pitch_class(spelling_of(letter))
        spelling = spelling_of(letter, alter) + self._fifths
        return max(0, natural + alter + self._semitones), spelling if -15 <= spelling <= 19 else None

    def _lyrics(self, note: Element, staff: int, layer: int, start: int) -> None:
        for index, lyric in enumerate(note.iterfind("lyric"), 1):
            text = "‿".join(piece for each in lyric.iterfind("text") if (piece := (each.text or "").strip()))
            if text:
                joined = any(each.text in ("begin", "middle") for each in lyric.findall("syllabic")[-1:])
                syllable = Syllable(start, text, joined, lyric.find("end-line") is not None)
                if self._sheet.record and (own := re.fullmatch(rf"{OWN} ([1-9]\d?)", lyric.get("name", ""))):
                    self._own_words[staff, layer, int(own[1]) - 1].append((self._bar, syllable))
                    continue
                line = lyric.get("number") or str(index)
                line += " refrain" * bool(_REFRAIN.search(lyric.get("name", "")))
                self._words[staff, layer, line].append((self._bar, syllable))

    def _attributes(self, attributes: Element) -> None:
        if divisions := attributes.findtext("divisions"):
            self._division = QUARTER / float(divisions)
        if (transpose := attributes.find("transpose")) is not None:
            semitones = round(float(transpose.findtext("chromatic") or 0))
            steps = int(transpose.findtext("diatonic") or round(semitones * 7 / 12))
            self._fifths = 7 * semitones - 12 * steps
            self._semitones = semitones + 12 * int(transpose.findtext("octave-change") or 0)
        if (key := attributes.find("key")) is not None:
            self._key(key)
        if (time := attributes.find("time")) is not None:
            self._meter = self._time(time)
        for clef in attributes.iterfind("clef"):
            plain = clef.findtext("sign") == "G" and not int(clef.findtext("clef-octave-change") or 0)
            self._treble.setdefault(_number(clef.get("number")), plain and not self._semitones)

    def _key(self, key: Element) -> None:
        written = key.findtext("fifths")
        mode = _MODE_NAMES.get(key.findtext("mode", key.get("id", "").partition("-")[0]).strip())
        if written:
            self._sheet.key_sure |= mode is not None
            fifths = int(written) + self._fifths
            simplest = fifths if abs(fifths) <= 7 else (fifths + 6) % 12 - 6
            self._keys[self._bar, round(self._now)] = Key(simplest, mode or "major")

    def _time(self, time: Element) -> Meter | None:
        """Compound signatures such as 3+2/8, or 3/8 + 2/4, are summed."""
        tops = [sum(map(int, re.findall(r"\d+", each.text or ""))) for each in time.iterfind("beats")]
        bottoms = [_number(each.text) for each in time.iterfind("beat-type")]
        if not tops or len(tops) != len(bottoms):
            return None
        unit = max(bottoms)
        return self._sheet.meter(sum(t * unit // b for t, b in zip(tops, bottoms, strict=True)), unit)

    def _direction(self, direction: Element) -> None:
        metronome = direction.find("direction-type/metronome")
        if metronome is not None and (
            figure := re.search(r"\d+(\.\d+)?", metronome.findtext("per-minute", ""))
        ):
            dotted = 1.5 if metronome.find("beat-unit-dot") is not None else 1
            quarters = _QUARTERS.get(metronome.findtext("beat-unit", ""), 1) * dotted
            self._tempos[self._place(direction)] = float(figure[0]) * quarters
        sounded, timed = set[str](), metronome is not None
        for sound in direction.iter("sound"):
            if pace := float(sound.get("tempo") or 0):
                self._tempos[self._place(direction)], timed = pace, True
            sounded |= {sign for sign in SOUNDED if sound.get(sign, "no") != "no"}
        shown = [each for each in direction.iterfind("direction-type/*") if each.get("type") != "stop"]
        words = " ".join(each.tag if each.tag in TARGETS else each.text or "" for each in shown)
        # What a program is told to play counts above what is printed, which only adds "al Fine" or the like.
        signs = sounded | signs_in(words) if sounded & JUMPS else sounded or signs_in(words)
        if self._sheet.record and direction.get("id"):
            signs = frozenset()
        self._signs += (((self._bar, round(self._now)), sign) for sign in signs)
        if is_no_chord(words):
            self._chords[self._place(direction)] = ""
        elif not signs:
            voice = direction.findtext("voice")
            # Other programs name a voice even where the direction is for the whole staff.
            layer = _number(voice) if voice and (self._sheet.record or _number(voice) % 4 != 1) else None
            staff = _number(direction.findtext("staff"))
            self._marks.direction(direction, self._place(direction), staff, layer, timed)

    def _harmony(self, harmony: Element) -> None:
        if harmony.find("root") is None and harmony.findtext("kind", "").strip() != "none":
            self._sheet.report.leave_out("chord numeral")
        else:
            self._chords.setdefault(self._place(harmony), from_harmony(harmony, self._fifths))

    def _barline(self, barline: Element, measure: Measure) -> None:
        place = self._bar, round(self._now)
        self._signs += (
            (place, sign) for sign in TARGETS if barline.find(sign) is not None or barline.get(sign)
        )
        if barline.findtext("bar-style") == "light-light" and barline.find("repeat") is None:
            for closed in self._sheet.measures[: self._bar + (self._now > 0)][-1:]:
                closed.signs |= {DOUBLE_BAR}
        if (ending := barline.find("ending")) is not None:
            passes, printed = passes_in(ending.get("number", "")), passes_in(ending.text or "")
            passes = printed if printed > passes else passes
            self._endings = passes if ending.get("type") == "start" else frozenset()
            measure.endings |= self._endings
        if (repeat := barline.find("repeat")) is not None:
            if repeat.get("direction") == "backward":
                measure.plays = max(2, int(repeat.get("times") or 2))
                self._endings = frozenset()
            else:
                for opened in self._sheet.measures[self._bar + (self._now > 0) :][:1]:
                    opened.opens_repeat = True


def _number(text: str | None) -> int:
    return int(text) if text and text.strip().isdecimal() else 1
