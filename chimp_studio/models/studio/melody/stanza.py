"""The lines of a tune, and the way that the melody's networks count time in them."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.music import Meter, Score

TWELFTHS = 12  # of a beat: a sixteenth is three of them, and an eighth of compound time four
METRES = 6  # two, three or four beats to the bar; simple, and then compound
PLACES = 3 * 4 * TWELFTHS  # in a bar of even, triple or compound time
ROLES = 5
FIRST, EARLY, HALFWAY, LATE, LAST = range(ROLES)
# How a line stands to an earlier one: not at all; the same; the same opening, answered differently; a new
# way to the same ending; the same shape, higher or lower; or only the same rhythm.
KINDS = 6
NEW, SAME, ANSWER, RHYME, SEQUENCE, RHYTHM = range(KINDS)
TO_END = 2


class Echo(NamedTuple):
    """A line follows the one that is `back` lines and `lag` ticks before it."""

    kind: int = NEW
    back: int = 0
    lag: int = 0


class TuneLine(NamedTuple):
    """Its last note is struck at `close`, and the next line begins at `end`."""

    start: int
    close: int
    end: int


@dataclass
class TuneStanza:
    """Some successive lines of a score. `pulse` is a slower beat than the metre's, if one was asked for."""

    score: Score
    lines: list[TuneLine]
    pulse: int | None = None

    def __post_init__(self) -> None:
        self.start, self.end = self.lines[0].start, self.lines[-1].end
        middle = (self.start + self.end) / 2
        self.halfway = min(range(len(self.lines)), key=lambda at: abs(self.lines[at].start - middle))
        self.echoes = [Echo()] * len(self.lines)

    def line_at(self, tick: int) -> int:
        return bisect_left(self.lines, (tick + 1,), 1) - 1

    def role(self, line: int) -> int:
        """A refrain, or the second strain of a tune, begins HALFWAY."""
        if line == len(self.lines) - 1:
            return LAST
        if line == 0:
            return FIRST
        return EARLY if line < self.halfway else HALFWAY if line == self.halfway else LATE

    def recalled(self) -> Array:
        """For each line: 1 if its ending comes again, and TO_END if it comes again to end the stanza."""
        recalled = np.zeros(len(self.lines), int)
        for number, echo in reversed(list(enumerate(self.echoes))):
            if echo.kind in (SAME, RHYME):
                ending = number == len(recalled) - 1 or recalled[number] == TO_END
                recalled[number - echo.back] = max(recalled[number - echo.back], TO_END if ending else 1)
        return recalled

    def progress(self, tick: int) -> int:
        """In eighths of the stanza."""
        return min(7, 8 * (tick - self.start) // (self.end - self.start))

    def time(self, tick: int) -> "Time":
        bar = self.score.bar_at(tick)
        return _time(bar.meter, self.pulse, bar.offset(tick))


class Time(NamedTuple):
    """A tick's `offset` in a bar of so many `beats`, each `beat` ticks long."""

    beat: int
    beats: int
    metre: int
    offset: int

    @property
    def compound(self) -> bool:
        return self.metre >= 3

    @property
    def cycle(self) -> int:
        """The twelfths after which the accents come round again."""
        return TWELFTHS * min(self.beats, 3 if self.metre % 3 == 1 else 4)

    @property
    def first_place(self) -> int:
        return 4 * TWELFTHS * (2 if self.compound else self.metre == 1)

    @property
    @lru_cache(maxsize=1024)  # noqa: B019
    def place(self) -> int:
        return self.first_place + self.twelfths(self.offset) % self.cycle

    @property
    def stride(self) -> int:
        """The ticks from one strong beat to the next."""
        return self.beat * (2 if self.beats % 2 == 0 else self.beats)

    def twelfths(self, ticks: int) -> int:
        return TWELFTHS * ticks // self.beat


@lru_cache(maxsize=1024)
def _time(meter: Meter, pulse: int | None, offset: int) -> Time:
    beat = max(meter.pulse_ticks, pulse if pulse and meter.bar_ticks % pulse == 0 else 0)
    beats, compound = meter.bar_ticks // beat, beat % 9 == 0
    metre = 3 * compound + (0 if beats <= 2 else 1 if beats % 3 == 0 else 2)
    return Time(beat, beats, metre, offset)


def lines_of(score: Score, start: int, end: int) -> list[TuneLine]:
    """Those that end between two ticks. What follows the last is a line too, closing on its last beat."""
    phrases = [phrase for phrase in score.phrases_within(start, end) if phrase.tick >= start]
    starts = [start, *(phrase.end for phrase in phrases)]
    lines = [TuneLine(first, each.tick, each.end) for first, each in zip(starts, phrases, strict=False)]
    if starts[-1] < end:
        bar = score.bar_at(end - 1)
        lines.append(
            TuneLine(starts[-1], max(starts[-1], end - 1 - bar.offset(end - 1) % bar.meter.pulse_ticks), end)
        )
    return lines
