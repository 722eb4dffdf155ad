"""Time: ticks, time signatures and bars."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from chimp_studio.errors import InputError

QUARTER = 48  # ticks; holds 64ths and triplets of 32nds
MAX_BARS = 2000


class Meter(NamedTuple):
    """A time signature. There are few, so what is often asked of them is cached."""

    top: int = 4
    bottom: int = 4

    @classmethod
    def parse(cls, text: str) -> "Meter":
        match = re.fullmatch(r"([1-9]\d?) */ *(1|2|4|8|16|32)", text.strip())
        if not match:
            raise InputError(f"“{text}” is not a time signature; write one like 4/4, 3/2 or 6/8.")
        return cls(int(match[1]), int(match[2]))

    @property
    def compound(self) -> bool:
        return self.top > 3 and self.top % 3 == 0

    @property
    def unit_ticks(self) -> int:
        """The length of the note that the lower figure names."""
        return 4 * QUARTER // self.bottom

    @property
    @cache  # noqa: B019
    def beat_ticks(self) -> int:
        """The length of the felt beat: a dotted quarter in 6/8."""
        return self.unit_ticks * (3 if self.compound else 1)

    @property
    @cache  # noqa: B019
    def pulse_ticks(self) -> int:
        """How long a chord usually lasts: a beat, but a whole bar of 3/8."""
        return self.bar_ticks if self.top == 3 and self.beat_ticks < QUARTER else self.beat_ticks

    @property
    @cache  # noqa: B019
    def bar_ticks(self) -> int:
        return self.top * self.unit_ticks

    @property
    def metronome_ticks(self) -> int:
        """The note that a metronome mark counts: a dotted quarter in 9/8, and a half in 2/2."""
        return self.beat_ticks if self.bottom in (2, 8) and self.beat_ticks > QUARTER else QUARTER

    def quarters_per_minute(self, metronome: float) -> float:
        return metronome * self.metronome_ticks / QUARTER

    @lru_cache(maxsize=1024)  # noqa: B019
    def strength(self, offset: int) -> int:
        """3 on the downbeat, 2 on a secondary accent, 1 on any other beat, 0 between beats."""
        beat, between = divmod(offset % self.bar_ticks, self.beat_ticks)
        if between:
            return 0
        if beat == 0:
            return 3
        return 2 if beat % 2 == 0 and self.bar_ticks // self.beat_ticks % 2 == 0 else 1

    def __str__(self) -> str:
        return f"{self.top}/{self.bottom}"


class Bar(NamedTuple):
    """A bar as written. A pickup is short, and `skipped` is the part of the full bar before it."""

    start: int
    duration: int
    meter: Meter
    skipped: int = 0

    @property
    def end(self) -> int:
        return self.start + self.duration

    def grid(self, step: int) -> range:
        """The bar's ticks that are whole steps from where a full bar would begin."""
        return range(self.start + -self.skipped % step, self.start + self.duration, step)

    def offset(self, tick: int) -> int:
        """How far a tick is from where a full bar would begin."""
        return tick - self.start + self.skipped

    def strength(self, tick: int) -> int:
        return self.meter.strength(tick - self.start + self.skipped)


def lay_bars(meter: Meter, length: int, pickup: int = 0) -> tuple[Bar, ...]:
    """Bars that fill `length` ticks, the first `pickup` of them an upbeat; the last may be short."""
    full = meter.bar_ticks
    upbeat = (Bar(0, pickup, meter, full - pickup),) if pickup else ()
    return upbeat + tuple(Bar(at, min(full, length - at), meter) for at in range(pickup, length, full))


def split_bars(bars: Sequence[Bar], ticks: Iterable[int]) -> tuple[Bar, ...]:
    """The bars, with one beginning at each of these ticks. Both parts keep their place in the metre."""
    split = list(bars)
    for tick in ticks:
        index = bar_index(split, tick)
        if (bar := split[index]).start < tick < bar.end:
            rest = Bar(tick, bar.end - tick, bar.meter, bar.offset(tick) % bar.meter.bar_ticks)
            split[index : index + 1] = bar._replace(duration=tick - bar.start), rest
    return tuple(split)


def bar_index(bars: Sequence[Bar], tick: int) -> int:
    """The index of the bar that holds `tick`, or of the nearest one."""
    return bisect_left(bars, (tick + 1,), 1) - 1


def position(bars: Sequence[Bar], tick: int) -> tuple[int, float]:
    """Bar and beat, counted from 1 in units of the lower figure. An opening pickup is bar 0."""
    index = bar_index(bars, tick)
    bar = bars[index]
    return index + (not bars[0].skipped), 1 + bar.offset(tick) / bar.meter.unit_ticks


def tick_at(bars: Sequence[Bar], number: int, beat: float = 1) -> int:
    """The inverse of `position`."""
    first = int(not bars[0].skipped)
    if not first <= number < first + len(bars):
        raise InputError(f"There is no bar {number}; the piece has bars {first} to {first + len(bars) - 1}.")
    bar = bars[number - first]
    offset = (beat - 1) * bar.meter.unit_ticks - bar.skipped
    if not 0 <= offset < bar.duration - 0.5:
        raise InputError(f"Bar {number} has no beat {beat:g}.")
    return bar.start + round(offset)
