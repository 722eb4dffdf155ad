"""Brings the barlines of an ABC tune's voices together, since each voice counts its own time."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from chimp_studio.formats.reading.report import Report

_BARS_TO_MEET = 3  # a misplaced barline shows itself within so many


class VoiceBarlines:
    """One voice's barlines, each with its place in the file, and how far its music is put off."""

    def __init__(self, barlines: dict[int, str]) -> None:
        self._places, self._ticks = barlines, sorted(barlines)
        self._next = 0
        self._waits_at, self._delays = [0], [0]

    def __call__(self, tick: int) -> int:
        """The tune's tick for one of the voice's own."""
        return tick + self._delays[bisect_right(self._waits_at, tick) - 1]

    def waits(self) -> list[tuple[int, int]]:
        """The start and length of each rest that fills a short bar."""
        delays = zip(self._waits_at[1:], pairwise(self._delays), strict=True)
        return [(tick + before, after - before) for tick, (before, after) in delays]

    def ahead(self, count: int) -> list[int]:
        return [tick + self._delays[-1] for tick in self._ticks[self._next : self._next + count]]

    @property
    def end(self) -> int:
        return self._ticks[-1] + self._delays[-1]

    @property
    def place(self) -> str:
        return self._places[self._ticks[self._next]]

    def has_barline(self, tick: int) -> bool:
        return tick - self._delays[-1] in self._places

    def pass_barline(self, at: int) -> None:
        """The next barline falls at this tick of the tune, after a rest if need be."""
        own = self._ticks[self._next]
        if at > own + self._delays[-1]:
            self._waits_at.append(own)
            self._delays.append(at - own)
        self._next += 1


def common_barlines(timelines: Sequence[VoiceBarlines], report: Report) -> list[int]:
    """Voices keep their own time across a missing or misplaced barline, but wait out a bar that is short."""
    common, in_step = [0], True
    while active := [each for each in timelines if each.ahead(1)]:
        latest = max(each.ahead(1)[0] for each in active)
        # A voice that stops early is only silent.
        for each in active:
            if each.end == each.ahead(1)[0] < latest:
                each.pass_barline(each.end)
        active = [each for each in active if each.ahead(1)]
        tick = min(each.ahead(1)[0] for each in active)
        first = [each for each in active if each.ahead(1)[0] == tick]
        others = [each for each in active if each not in first]
        odd_one = min(others, first, key=len)[:1]
        if others and in_step and not _meet_again(active, latest):
            report.remark(
                "A bar is not equally long in every voice, so the shorter were filled with rests.",
                odd_one[0].place,
            )
            tick, first = latest, active
        elif others and in_step:
            report.remark(
                "A voice has a barline missing or out of place; its notes keep their time.", odd_one[0].place
            )
        for each in first:
            each.pass_barline(tick)
        if 2 * len(first) >= len(active):
            common.append(tick)
        in_step = len(first) == len(active)
    return common


def _meet_again(active: list[VoiceBarlines], latest: int) -> bool:
    """Whether the voices agree in time, although their next barlines differ."""
    if len({each.end for each in active}) == 1 or any(
        each.ahead(2)[-1] <= latest for each in active if each.ahead(1)[0] < latest
    ):
        return True
    return any(all(each.has_barline(tick) for each in active) for tick in active[0].ahead(_BARS_TO_MEET))
