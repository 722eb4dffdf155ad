"""One voice of an ABC tune, as it is read: its notes and barlines, in ticks from its own start."""

import re
from dataclasses import dataclass, field

from chimp_studio.formats.reading.abc.fields import ALTERS, WHOLE, Clef, Signature, natural_pitch
from chimp_studio.formats.reading.report import Report
from chimp_studio.formats.reading.sheet import StaffMark, limit_bars
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.music import REST, Key, Meter, Syllable
from chimp_studio.music.direction import BREATH
from chimp_studio.music.pitch import spelling_of
from chimp_studio.music.validation import LONGEST_BAR

_MOST_OVERLAYS = 16


@dataclass(slots=True)
class ChordNote:
    """One note of a chord. `natural` and `alter` are as written, for a tie to carry over the barline."""

    pitch: int
    spelling: int | None = None
    natural: int = 0
    alter: int = 0
    tied: bool = False


@dataclass(slots=True)
class AbcEvent:
    """A note, chord or rest. `layer` counts the & signs before it in its bar."""

    start: float
    end: float
    heads: list[ChordNote]
    layer: int
    bar: int
    fermata: bool
    place: str


@dataclass
class AbcVoice:
    """`barlines` has the place in the file of each, and `drawn` the symbols of those that are not plain."""

    report: Report
    name: str = ""
    unit: float = WHOLE / 8
    meter: Meter | None = None
    signature: Signature = field(default_factory=Signature)
    clef: Clef = field(default_factory=Clef)
    accidentals_reach: str = "pitch"
    events: list[AbcEvent] = field(default_factory=list)
    barlines: dict[int, str] = field(default_factory=dict)
    drawn: list[tuple[int, str]] = field(default_factory=list)
    endings: dict[int, frozenset[int]] = field(default_factory=dict)
    signs: list[tuple[int, str]] = field(default_factory=list)
    sections: dict[int, str] = field(default_factory=dict)
    meters: dict[int, Meter | None] = field(default_factory=dict)
    keys: dict[int, Key] = field(default_factory=dict)
    tempos: dict[int, float] = field(default_factory=dict)
    chords: dict[int, str] = field(default_factory=dict)
    words: dict[int, list[Syllable]] = field(default_factory=dict)
    marks: list[StaffMark] = field(default_factory=list)
    now: float = 0.0
    fermata: bool = False
    waiting_signs: set[str] = field(default_factory=set)  # those that take effect when the next note ends

    def __post_init__(self) -> None:
        self._bar_start = self._bar_end = 0.0
        self._layer = self._tuplet_left = 0
        self._tuplet = self._broken = 1.0
        self._accidentals: dict[int, int] = {}
        self._last: dict[int, AbcEvent] = {}
        self._begun: dict[str, list[int]] = {}  # the starts of the slurs and hairpins that are open
        self._breathes = False

    @property
    def tick(self) -> int:
        return round(self.now)

    @property
    def on_an_overlay(self) -> bool:
        return self._layer > 0

    def head(self, accidental: str | None, letter: str, octaves: str) -> ChordNote:
        natural = natural_pitch(letter, octaves)
        reach = natural % 12 if self.accidentals_reach == "pitch" else natural
        if accidental:
            alter = ALTERS[accidental]
            if self.accidentals_reach != "not":
                self._accidentals[reach] = alter
        else:
            alter = self._accidentals.get(reach, self.signature.alters.get(letter.upper(), 0))
            if last := self._last.get(self._layer):
                alter = next((h.alter for h in last.heads if h.tied and h.natural == natural), alter)
        spelling = spelling_of(letter, alter) + self.clef.fifths
        pitch = max(0, natural + alter + self.clef.shift)
        return ChordNote(pitch, spelling if -15 <= spelling <= 19 else None, natural, alter)

    def add(self, heads: list[ChordNote], units: float) -> None:
        length = units * self.unit * self._broken * (self._tuplet if self._tuplet_left else 1)
        self._broken, self._tuplet_left = 1.0, max(0, self._tuplet_left - 1)
        self._sound(heads, length)

    def _sound(self, heads: list[ChordNote], length: float) -> None:
        start, self.now = self.now, self.now + length
        limit_bars(self.now / LONGEST_BAR)
        event = AbcEvent(
            start, self.now, heads, self._layer, len(self.barlines), self.fermata, self.report.place
        )
        self.events.append(event)
        self._last[self._layer], self.fermata = event, False
        self._place_signs()
        if self._breathes:
            self._breathes = False
            self.marks.append(StaffMark(round(start), self.tick - round(start), BREATH, "", self._layer))

    def mark(self, kind: str, text: str = "") -> None:
        """On the next note; so a breath is taken after that."""
        if kind == BREATH:
            self._breathes = True
        else:
            self.marks.append(StaffMark(self.tick, 0, kind, text, self._layer))

    def begin(self, kind: str) -> None:
        self._begun.setdefault(kind, []).append(self.tick)

    def finish(self, kind: str) -> None:
        if self._begun.get(kind) and (start := self._begun[kind].pop()) < self.tick:
            self.marks.append(StaffMark(start, self.tick - start, kind, "", self._layer))

    def _place_signs(self) -> None:
        if self.waiting_signs:
            self.signs += ((self.tick, sign) for sign in self.waiting_signs)
            self.waiting_signs.clear()

    def rest_bars(self, count: int) -> None:
        limit_bars(len(self.barlines) + count)
        for index in range(count):
            if index:
                self.barline("|")
            self._sound([ChordNote(REST)], (self.meter or Meter()).bar_ticks)

    def catch_up(self, other: "AbcVoice") -> None:
        """Rest until another voice's present time, as one that joins it there."""
        for tick in [*(tick for tick in other.barlines if tick > self.tick), other.tick]:
            if tick > self.tick:
                self._sound([ChordNote(REST)], tick - self.now)
                if tick in other.barlines:
                    self.barline("|")

    def tie(self) -> None:
        for head in self._last[self._layer].heads if self._layer in self._last else ():
            head.tied = head.pitch != REST

    def broken_rhythm(self, sign: str) -> None:
        short = 0.5 ** len(sign)
        first, self._broken = (2 - short, short) if sign[0] == ">" else (short, 2 - short)
        if self.events and self.events[-1].end == self.now > self._bar_start:
            last = self.events[-1]
            last.end = self.now = last.start + (last.end - last.start) * first

    def tuplet(self, text: str) -> None:
        """(p:q:r puts p notes into the time of q, for the next r notes."""
        count, time, notes = (int(figure or 0) for figure in [*text.split(":"), "", ""][:3])
        odd = 3 if self.meter and self.meter.compound else 2
        self._tuplet = (time or {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}.get(count, odd)) / count
        self._tuplet_left = notes or count

    def overlay(self) -> None:
        self._bar_end, self.now, self._layer = max(self._bar_end, self.now), self._bar_start, self._layer + 1
        self._accidentals.clear()
        if self._layer > _MOST_OVERLAYS:
            raise Unreadable(
                f"has more than {_MOST_OVERLAYS} overlaid voices in a bar, in {self.report.place}"
            )

    def barline(self, symbol: str) -> None:
        self._bar_start = self._bar_end = self.now = max(self._bar_end, self.now)
        self._layer, self._broken = 0, 1.0
        self._accidentals.clear()
        self._place_signs()
        if self.fermata and self.events:
            self.events[-1].fermata, self.fermata = True, False
        if self.tick:
            self.barlines.setdefault(self.tick, self.report.place)
            limit_bars(len(self.barlines))
        if symbol != "|":
            self.drawn.append((self.tick, symbol))

    def change_key(self, signature: Signature) -> None:
        if signature != self.signature:
            self._accidentals.clear()
        self.signature = signature
        if signature.key:
            fifths = signature.key.fifths + self.clef.fifths
            simplest = fifths if abs(fifths) <= 7 else (fifths + 6) % 12 - 6
            self.keys[self.tick] = Key(simplest, signature.key.mode)


def units_in(text: str) -> float:
    """A note's length, such as 3/2 or //, in units."""
    top, slashes, bottom = re.fullmatch(r"(\d*)(/*)(\d*)", text).groups()  # type: ignore[union-attr]
    return int(top or 1) / (int(bottom) * 2 ** (len(slashes) - 1) if bottom else 2 ** len(slashes))
