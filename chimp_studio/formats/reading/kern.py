"""Reads Humdrum's **kern, with the words of any **text spine beside it."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from chimp_studio.formats.reading.sheet import Measure, Sheet, Staff, Tone, limit_bars, limit_parts, text_of
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.formats.safe_text import unescaped
from chimp_studio.music import MODES, QUARTER, REST, Key, Meter, Syllable
from chimp_studio.music.pitch import pitch_class, spelling_of

_WORDS = ("**text", "**silbe")
_MODES = {mode[:3]: mode for mode in MODES} | {"ion": "major", "aeo": "minor"}
_VOICE_CODES = {
    "*Isoprn": "Soprano",
    "*Ialto": "Alto",
    "*Icalto": "Alto",
    "*Itenor": "Tenor",
    "*Ibass": "Bass",
}


@dataclass
class _Spine:
    """One column. A column of words belongs to the staff on its left."""

    kind: str
    staff: Staff
    line: int = 0
    free_at: Fraction = Fraction(0)


def read(data: bytes) -> Sheet:
    rows = text_of(data).splitlines()
    limit_bars(sum(row.startswith("=") for row in rows) - 1)
    reader = _Reader()
    for number, row in enumerate(rows, 1):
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
    return reader.finished()


class _Reader:
    def __init__(self) -> None:
        self.sheet = Sheet(measures=[Measure()])
        self.spines: list[_Spine] = []
        self._now = Fraction(0)
        self._meter: Meter | None = None
        self._endings: frozenset[int] = frozenset()

    def take(self, row: str) -> None:
        if record := re.match(r"!!!(OTL|COM)(?:@+\w+)?:\s*(.*)", row):
            field = "title" if record[1] == "OTL" else "composer"
            setattr(self.sheet, field, getattr(self.sheet, field) or unescaped(record[2]))
        if not row or row.startswith("!"):
            return
        tokens = re.split(r"\t+", row)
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

    def finished(self) -> Sheet:
        self._barline("=")
        self.sheet.measures.pop()
        # Humdrum puts the lowest part first.
        self.sheet.staves.reverse()
        return self.sheet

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
            elif kind not in _WORDS:
                self.sheet.remark(f"Left out the {kind} spine.")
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
            sheet.keys.setdefault(tick, Key(fifths))
        elif found := re.fullmatch(r"\*([A-Ga-g])([#-]?):([a-z]*)", token):
            mode = _MODES.get(found[3], "major" if found[1].isupper() else "minor")
            key = Key(spelling_of(found[1], found[2].count("#") - found[2].count("-")) - MODES[mode], mode)
            sheet.keys[tick], sheet.key_sure = key if abs(key.fifths) <= 7 else Key.on(key.tonic, mode), True
        elif token.startswith('*I"') or token in _VOICE_CODES:
            staff.name = token[3:] if token.startswith('*I"') else staff.name or _VOICE_CODES[token]
        elif token.startswith("*>["):
            sheet.remark("The sections follow their repeat signs, not the order of the expansion list.")
        elif found := re.fullmatch(r"\*>[^\[\d]+?(\d?)", token):
            # Sections named A1 and A2 are the endings of A.
            self._endings = frozenset(map(int, found[1]))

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
        grace, layer, staff = False, 0, None
        for token, spine in zip(tokens, self.spines, strict=True):
            if spine.kind == "**kern":
                layer, staff = layer + 1 if spine.staff is staff else 1, spine.staff
                grace |= token != "." and self._notes(token, spine, layer)
            elif spine.kind in _WORDS and token not in (".", "|") and (text := token.strip("-_| ")):
                words = spine.staff.words.setdefault((1, spine.line), [])
                words.append(Syllable(tick, unescaped(text), token.endswith("-")))
        if not grace:
            self._now = min((s.free_at for s in self.spines if s.free_at > self._now), default=self._now)

    def _notes(self, token: str, spine: _Spine, layer: int) -> bool:
        """Whether the token is a grace note, which takes no time."""
        sheet = self.sheet
        if "q" in token.lower():
            sheet.left_out["grace note"] += 1
            return True
        lengths: list[Fraction] = []
        for each in token.split():
            length, pitch, spelling = _parsed(each)
            lengths.append(length or lengths[0])
            start = sheet.ticks(float(self._now))
            duration = sheet.ticks(float(self._now + lengths[-1])) - start
            tone = Tone(start, duration, pitch, spelling, "[" in each or "_" in each)
            if duration and not (pitch == REST and "yy" in each):
                spine.staff.layers.setdefault(layer, []).append(tone)
            if ";" in each:
                spine.staff.fermatas.append(tone)
        spine.free_at = self._now + lengths[0]
        return False


@lru_cache(maxsize=4096)
def _parsed(note: str) -> tuple[Fraction | None, int, int | None]:
    """Length in ticks, pitch and spelling."""
    length = None
    if value := re.search(r"(\d+)(?:%(\d+))?", note):
        wholes = (
            Fraction(int(value[2] or 1), int(value[1])) if int(value[1]) else Fraction(2 ** len(value[1]))
        )
        # Left exact, many unlike tuplets would sum to fractions thousands of digits long.
        length = (4 * QUARTER * wholes * (2 - Fraction(1, 2 ** note.count(".")))).limit_denominator(256)
    if "r" in note:
        return length, REST, None
    letters = re.findall(r"[A-Ga-g]", note)
    octave = 3 + len(letters) if letters[0].islower() else 4 - len(letters)
    alter = max(-2, min(2, note.count("#") - note.count("-")))
    natural = 12 * (octave + 1) + pitch_class(spelling_of(letters[0]))
    return length, max(0, natural + alter), spelling_of(letters[0], alter)
