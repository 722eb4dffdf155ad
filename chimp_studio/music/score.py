"""The score: a choir's voices, and all else that is printed with them."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from chimp_studio.music.choir import SATB, Choir
from chimp_studio.music.direction import Direction
from chimp_studio.music.figure import Figure
from chimp_studio.music.key import Key
from chimp_studio.music.meter import Bar, bar_index, position
from chimp_studio.music.note import REST, Line, Note, note_at, within
from chimp_studio.music.pitch import Spelled
from chimp_studio.music.repeats import Sign

FOREVER = 2**40  # a tick beyond the end of any piece, for what holds throughout
# The fields of a score that are printed at its head or foot.
CREDITS = ("title", "author", "composer", "tune_name", "hymn_metre", "copyright")
CADENCES = ("perfect", "imperfect", "half", "plagal", "deceptive", "phrygian")


class KeyChange(NamedTuple):
    tick: int
    key: Key


class Tempo(NamedTuple):
    tick: int
    quarters_per_minute: float


class PhraseEnd(NamedTuple):
    """The last chord of a phrase.

    `cadence` is one of CADENCES where the musician asked for it. In a hymn metre, `syllables` says how many
    ticks before the last chord each syllable of the line falls.
    """

    tick: int
    duration: int
    fermata: bool = True
    cadence: str | None = None
    syllables: tuple[int, ...] | None = None

    @property
    def end(self) -> int:
        return self.tick + self.duration


class ChordPin(NamedTuple):
    """A Roman numeral or a chord symbol, as typed, that holds for `duration` ticks."""

    tick: int
    duration: int
    text: str


class Syllable(NamedTuple):
    """Sung from `tick` until the verse's next syllable. `joined` means that its word goes on."""

    tick: int
    text: str
    joined: bool = False
    ends_line: bool = False
    pinned: bool = True


class OwnSyllable(NamedTuple):
    """For `duration` ticks, the voice of this name sings it in place of the words of a `verse`."""

    tick: int
    duration: int
    voice: str
    text: str
    joined: bool = False
    verse: int = 0

    @property
    def end(self) -> int:
        return self.tick + self.duration


class Heading(NamedTuple):
    """Opens a section of an arrangement. `tune` is the voice that leads it, which in `unison` all double."""

    tick: int
    title: str
    tune: int
    unison: bool = False


class Region(NamedTuple):
    """Some voices, from the tick `start` up to `end`."""

    start: int
    end: int
    voices: tuple[int, ...]


Mark = TypeVar("Mark", bound=tuple)


def marks_between(marks: Sequence[Mark], start: int, end: int) -> tuple[Mark, ...]:
    """Of marks in order of time, each with its tick first, those from `start` up to `end`."""
    return tuple(marks[bisect_left(marks, (start,)) : bisect_left(marks, (end,))])


def merged(regions: Iterable[Region]) -> list[Region]:
    """The regions in order, with those that touch made one."""
    joined: list[Region] = []
    for region in sorted(regions):
        if joined and region.start <= joined[-1].end:
            last = joined.pop()
            region = Region(
                last.start, max(last.end, region.end), tuple(sorted({*last.voices, *region.voices}))
            )
        joined.append(region)
    return joined


@dataclass(frozen=True)
class Score:
    """Tick 0 is the start of the first bar, or of the pickup. Every tuple is in order of time.

    `voices` has a line for each voice of the `choir`. `tune` is the voice that leads, and carries the words.
    A section of an arrangement `runs_on` if it need not end at home. Only the whole of one has `headings`.
    Bars and ticks are as written: `music.performance` follows the repeat `signs`.
    """

    bars: tuple[Bar, ...]
    voices: tuple[Line, ...] = ((), (), (), ())
    keys: tuple[KeyChange, ...] = (KeyChange(0, Key()),)
    tempos: tuple[Tempo, ...] = (Tempo(0, 80.0),)
    phrases: tuple[PhraseEnd, ...] = ()
    chords: tuple[ChordPin, ...] = ()
    verses: tuple[tuple[Syllable, ...], ...] = ()
    title: str = ""
    composer: str = ""
    choir: Choir = SATB
    tune: int = 0
    figures: tuple[Figure, ...] = ()
    runs_on: bool = False
    headings: tuple[Heading, ...] = ()
    signs: tuple[Sign, ...] = ()
    directions: tuple[Direction, ...] = ()
    own_words: tuple[OwnSyllable, ...] = ()
    author: str = ""
    tune_name: str = ""
    hymn_metre: str = ""
    copyright: str = ""

    @property
    def length(self) -> int:
        return self.bars[-1].end

    @property
    def key(self) -> Key:
        """The opening key."""
        return self.keys[0].key

    def with_voices(self, voices: Iterable[Line]) -> "Score":
        """As `dataclasses.replace`, in a tenth of the time."""
        score = object.__new__(Score)
        vars(score).update(vars(self), voices=tuple(voices))
        return score

    def region(self, start: int = 0, end: int | None = None) -> Region:
        """All the voices between two ticks, by default of the whole piece."""
        return Region(start, self.length if end is None else end, self.choir.indices)

    def key_at(self, tick: int) -> Key:
        return self.keys[bisect_left(self.keys, (tick + 1,), 1) - 1].key

    def bar_at(self, tick: int) -> Bar:
        return self.bars[bar_index(self.bars, tick)]

    def chord_pin_at(self, tick: int) -> ChordPin | None:
        return note_at(self.chords, tick)

    def chord_pins_within(self, start: int, end: int) -> tuple[ChordPin, ...]:
        held = self.chord_pin_at(start)
        return marks_between(self.chords, held.tick if held else start, end)

    def phrases_within(self, start: int, end: int) -> tuple[PhraseEnd, ...]:
        """The phrase ends whose last chords overlap these ticks."""
        return within(self.phrases, start, end)

    def sounding(self, voice: int) -> Line:
        """A voice's notes without its pinned rests."""
        return tuple(note for note in self.voices[voice] if note.pitch != REST)

    def syllable_ticks(self, start: int, end: int) -> list[int]:
        """Where any verse has a syllable, between two ticks."""
        return sorted({each.tick for verse in self.verses for each in marks_between(verse, start, end)})

    def words_of(self, voice: int) -> tuple[tuple[Syllable, ...], ...]:
        """The verses as one voice sings them, with its own words in their places."""
        own = [each for each in self.own_words if each.voice == self.choir[voice].name]
        if not own:
            return self.verses
        verses = [*self.verses, *[()] * (max(each.verse for each in own) + 1 - len(self.verses))]
        for number in {each.verse for each in own}:
            mine, verse = [each for each in own if each.verse == number], verses[number]
            covered = {syllable for each in mine for syllable in marks_between(verse, each.tick, each.end)}
            sung = {Syllable(each.tick, each.text, each.joined) for each in mine}
            verses[number] = tuple(sorted(set(verse) - covered | sung))
        return tuple(verses)

    def directions_for(self, voice: int, *kinds: str) -> tuple[Direction, ...]:
        name = self.choir[voice].name
        return tuple(each for each in self.directions if each.kind in kinds and each.is_for(name))

    def spell(self, note: Note) -> Spelled:
        if note.spelling is None:
            return self.key_at(note.start).spell(note.pitch)
        return Spelled(note.pitch, note.spelling)

    def where(self, tick: int) -> str:
        """A place as a musician would say it."""
        bar, beat = position(self.bars, tick)
        return f"bar {bar}, beat {round(beat, 2):g}"
