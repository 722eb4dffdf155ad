"""Reads Humdrum's **kern, with the words of any **text spine beside it."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from chimp_studio.formats.reading.figures import KernFigures
from chimp_studio.formats.reading.markings import on_signature
from chimp_studio.formats.reading.sheet import Sheet, SheetNote, Staff, limit_bars, limit_parts
from chimp_studio.formats.refusals import Unreadable, limit_count
from chimp_studio.formats.safe_text import unescaped
from chimp_studio.music import MODES, QUARTER, REST, Key, Meter, Syllable
from chimp_studio.music.pitch import pitch_class, spelling_of
from chimp_studio.music.repeats import Measure

_MOST_LINES = 250_000  # 2,000 bars of 64ths take half of this
_MOST_IN_A_CHORD = 88
_CREDITS = {"COM": "composer", "LYR": "author", "YEC": "copyright"}
_WORDS, _FIGURES = ("**text", "**silbe"), ("**fb", "**fba", "**Bnum")
_MODES = {mode[:3]: mode for mode in MODES} | {"ion": "major", "aeo": "minor"}
_VOICE_CODES = {
    "*Isoprn": "Soprano",
    "*Ialto": "Alto",
    "*Icalto": "Alto",
    "*Itenor": "Tenor",
    "*Ibass": "Bass",
}

Ticks = int | Fraction  # a Fraction, which is slow, only for a tuplet that 48ths of a quarter cannot hold


@dataclass
class _Spine:
    """One column. A column of words belongs to the staff on its left."""

    kind: str
    staff: Staff
    line: int = 0
    free_at: Ticks = 0


def read(sheet: Sheet, data: bytes) -> None:
    rows = sheet.text_of(data).splitlines()
    limit_count(len(rows), _MOST_LINES, "lines")
    limit_bars(sum(row.startswith("=") for row in rows) - 1)
    reader = _KernReader(sheet)
    for number, row in enumerate(rows, 1):
        sheet.report.place = f"line {number}"
        try:
            reader.take(row.strip())
        except Unreadable:
            raise
        except (ValueError, ArithmeticError, IndexError) as error:
            raise Unreadable(f"is malformed at line {number}") from error
    if not reader.sheet.staves:
        raise Unreadable("has no **kern spine")
    if reader.spines:
        raise Unreadable("is cut short: it stops before its spines end with *-")
    reader.finish()


class _KernReader:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, sheet.measures = sheet, [Measure()]
        self._signatures: dict[int, int] = {}
        self._designations: dict[int, tuple[Key, str]] = {}
        self.spines: list[_Spine] = []
        self._now: Ticks = 0
        self._figures = KernFigures(sheet.report)
        self._meter: Meter | None = None
        self._endings: frozenset[int] = frozenset()

    def take(self, row: str) -> None:
        if row.startswith("!!!") and (record := re.match(r"!!!(OTL|COM|LYR|YEC)(?:@+\w+)?:\s*(.*)", row)):
            if record[1] == "OTL":
                self.sheet.title = self.sheet.title or unescaped(record[2])
            else:
                self.sheet.credits.setdefault(_CREDITS[record[1]], unescaped(record[2]))
        if not row or row.startswith("!"):
            return
        tokens = list(filter(None, row.split("\t")))
        limit_parts(len(tokens))
        if not self.spines:
            if row.startswith("**"):
                self._begin(tokens)
        elif len(tokens) != len(self.spines):
            raise ValueError(row)
        elif row.startswith("*"):
            self._interpret(tokens)
        elif row.startswith("="):
            self._barline(tokens[0])
        else:
            self._sound(tokens)

    def finish(self) -> None:
        self._barline("=")
        self.sheet.measures.pop()
        # Humdrum puts the lowest part first.
        self.sheet.staves[0].figures = self._figures.placed(round(self._now))
        self.sheet.staves.reverse()
        self._settle_keys()

    def _settle_keys(self) -> None:
        """A signature stays as it is written, in the mode that has the designated tonic."""
        sheet, fifths = self.sheet, None
        for tick in sorted({*self._signatures, *self._designations}):
            fifths = self._signatures.get(tick, fifths)
            named, place = self._designations.get(tick, (None, ""))
            if named is None or fifths is None:
                sheet.keys[tick] = named or Key(fifths or 0)
            elif (key := on_signature(Key(fifths), named)).tonic == named.tonic and key.minor == named.minor:
                sheet.keys[tick] = key
            elif tick in self._signatures:
                sheet.keys[tick] = named
                sheet.report.remark(
                    f"The key signature was changed to that of the stated key, {named}.", place
                )
        sheet.key_sure = bool(self._designations)

    def _begin(self, kinds: list[str]) -> None:
        if self.sheet.staves:
            raise Unreadable("holds several pieces; save each as a file of its own")
        if any(" **" in kind for kind in kinds):
            raise Unreadable("has spaces between its spines, where kern needs tabs")
        staff = Staff()
        for kind in kinds:
            if kind == "**kern":
                staff = Staff()
                self.sheet.staves.append(staff)
            elif kind not in _WORDS + _FIGURES:
                self.sheet.report.remark(f"Left out the {kind} spine.")
            line = sum(spine.kind in _WORDS and spine.staff is staff for spine in self.spines)
            self.spines.append(_Spine(kind, staff, line))

    def _interpret(self, tokens: list[str]) -> None:
        spines: list[_Spine] = []
        for token, before, spine in zip(tokens, ["", *tokens], self.spines, strict=False):
            if token == "*v" == before and spines[-1].staff is spine.staff:
                spines[-1].free_at = max(spines[-1].free_at, spine.free_at)
            elif token == "*^":
                spines += spine, replace(spine)
            elif token == "*+":
                spines += spine, _Spine("", spine.staff)
            elif token != "*-":
                spines.append(spine)
                if spine.kind == "**kern":
                    self._setting(token, spine.staff)
        if tokens.count("*x") == 2:
            first, second = (index for index, token in enumerate(tokens) if token == "*x")
            spines[first], spines[second] = spines[second], spines[first]
        self.spines = spines

    def _setting(self, token: str, staff: Staff) -> None:
        sheet, tick = self.sheet, round(self._now)
        if found := re.fullmatch(r"\*M(\d+)/(\d+)", token):
            self._meter = sheet.meter(int(found[1]), int(found[2]))
        elif found := re.fullmatch(r"\*MM(\d+\.?\d*)", token):
            sheet.tempos[tick] = float(found[1])
        elif token.startswith("*k["):
            fifths = max(-7, min(7, token.count("#") - token.count("-")))
            self._signatures.setdefault(tick, fifths)
            usual = "fcgdaeb"[:fifths] if fifths >= 0 else "beadgcf"[:-fifths]
            if set(re.findall("([a-g])[#-]", token)) != set(usual):
                sheet.report.remark(
                    "An unusual key signature was changed to a usual one.", sheet.report.place
                )
        elif found := re.fullmatch(r"\*([A-Ga-g])([#-]?):([a-z]*)", token):
            mode = _MODES.get(found[3], "major" if found[1].isupper() else "minor")
            key = Key(spelling_of(found[1], found[2].count("#") - found[2].count("-")) - MODES[mode], mode)
            key = key if abs(key.fifths) <= 7 else Key.on(key.tonic, mode)
            self._designations[tick] = key, sheet.report.place
        elif token.startswith('*I"') or token in _VOICE_CODES:
            staff.name = token[3:] if token.startswith('*I"') else staff.name or _VOICE_CODES[token]
        elif token.startswith("*>["):
            sheet.sections, sheet.sections_repeat = tuple(re.findall(r"[^,\]\s][^,\]]*", token[3:])), True
        elif found := re.fullmatch(r"\*>([^\[]+)", token):
            self._barline("=")
            sheet.measures[-1].section = found[1]
            # Sections named A1 and A2 are the endings of A.
            self._endings = frozenset(map(int, re.findall(r"^\D+(\d)$", found[1])))

    def _barline(self, token: str) -> None:
        measures = self.sheet.measures
        if round(self._now) > measures[-1].start:
            measures[-1].duration = round(self._now) - measures[-1].start
            measures.append(Measure(measures[-1].end))
        if re.search(r":[|!]", token) and len(measures) > 1:
            measures[-2].plays = 2
        measures[-1].opens_repeat |= bool(re.search(r"[|!]:", token))

    def _sound(self, tokens: list[str]) -> None:
        measure, tick = self.sheet.measures[-1], round(self._now)
        if tick == measure.start:
            measure.meter, measure.endings = self._meter, self._endings
        limit_bars((tick - measure.start) / (self._meter or Meter(8, 4)).bar_ticks)
        grace, struck, figures, layer, staff = False, False, [], 0, None
        for token, spine in zip(tokens, self.spines, strict=True):
            if spine.kind == "**kern":
                layer, staff = layer + 1 if spine.staff is staff else 1, spine.staff
                struck |= token != "."
                grace |= token != "." and self._notes(token, spine, layer)
            elif spine.kind in _FIGURES:
                figures.append(token)
            elif spine.kind in _WORDS and token != "." and (text := token.strip("_| ")):
                words = spine.staff.words.setdefault((1, spine.line), [])
                words.append(Syllable(tick, unescaped(text)))
        # Some rows have only a figure or a dynamic mark, and take no time of their own.
        if figures:
            self._figures.take(figures[0], tick, struck)
        if struck and not grace:
            self._now = min((s.free_at for s in self.spines if s.free_at > self._now), default=self._now)

    def _notes(self, token: str, spine: _Spine, layer: int) -> bool:
        """Whether the token is a grace note, which takes no time."""
        sheet = self.sheet
        if "q" in token.lower():
            sheet.report.leave_out("grace note")
            return True
        lengths: list[Ticks] = []
        limit_count(len(chord := token.split()), _MOST_IN_A_CHORD, "notes in a chord")
        for each in chord:
            length, pitch, spelling = _parsed(each)
            lengths.append(length or lengths[0])
            start = sheet.report.ticks(float(self._now))
            duration = sheet.report.ticks(float(self._now + lengths[-1])) - start
            tone = SheetNote(start, duration, pitch, spelling, "[" in each or "_" in each)
            if duration and not (pitch == REST and "yy" in each):
                spine.staff.layers.setdefault(layer, []).append(tone)
            if ";" in each:
                spine.staff.fermatas.append(tone)
        spine.free_at = self._now + lengths[0]
        return False


@lru_cache(maxsize=4096)
def _parsed(note: str) -> tuple[Ticks | None, int, int | None]:
    """Length in ticks, pitch and spelling."""
    length: Ticks | None = None
    if value := re.search(r"(\d+)(?:%(\d+))?", note):
        wholes = (
            Fraction(int(value[2] or 1), int(value[1])) if int(value[1]) else Fraction(2 ** len(value[1]))
        )
        # Left exact, many unlike tuplets would sum to fractions thousands of digits long.
        ticks = (4 * QUARTER * wholes * (2 - Fraction(1, 2 ** note.count(".")))).limit_denominator(256)
        length = ticks.numerator if ticks.denominator == 1 else ticks
    if "r" in note:
        return length, REST, None
    letters = re.findall(r"[A-Ga-g]", note)
    octave = 3 + len(letters) if letters[0].islower() else 4 - len(letters)
    alter = max(-2, min(2, note.count("#") - note.count("-")))
    natural = 12 * (octave + 1) + pitch_class(spelling_of(letters[0]))
    return length, max(0, natural + alter), spelling_of(letters[0], alter)
