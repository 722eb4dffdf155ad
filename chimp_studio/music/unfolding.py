"""Writes out bars in the order in which they are performed, with all that is fastened to them."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from chimp_studio.music.repeats import DOUBLE_BAR, Measure
from chimp_studio.music.score import Syllable, marks_between

Thing = TypeVar("Thing")


class PerformedSpan(NamedTuple):
    """The written ticks from `start` up to `end` are performed without a jump, `shift` ticks later."""

    start: int
    end: int
    shift: int


class Unfolding:
    """Where each written bar falls, each time that it is played. `order` has the bars' indices."""

    def __init__(self, written: list[Measure], order: list[int]) -> None:
        self.written, self.order, self.plays = written, order, Counter(order)
        self._starts = [measure.start for measure in written]
        self.measures: list[Measure] = []
        self.passages: list[PerformedSpan] = []
        for before, index in zip([None, *order], order, strict=False):
            bar, start = written[index], self.measures[-1].end if self.measures else 0
            self.measures.append(Measure(start, bar.duration, bar.meter, signs=bar.signs & {DOUBLE_BAR}))
            if before == index - 1:
                self.passages[-1] = self.passages[-1]._replace(end=bar.end)
            else:
                self.passages.append(PerformedSpan(bar.start, bar.end, start - bar.start))

    def rejoined(self) -> list[Measure]:
        """The bars as played, with those that a repeat sign had cut in two made whole."""
        whole = self.measures[:1]
        for before, index, measure in zip(self.order, self.order[1:], self.measures[1:], strict=False):
            length = whole[-1].duration + measure.duration
            seam = index != before + 1 or self.plays[index] != self.plays[before]
            if (
                seam
                and measure.meter
                and measure.meter == whole[-1].meter
                and length == measure.meter.bar_ticks
            ):
                whole[-1] = replace(whole[-1], duration=length, signs=measure.signs)
            else:
                whole.append(measure)
        return whole

    def index(self, tick: int) -> int:
        return bisect_right(self._starts, tick) - 1

    def spread(
        self, things: Iterable[Thing], tick_of: Callable[[Thing], int]
    ) -> Iterator[tuple[int, Thing, int]]:
        """Each thing at each of its new ticks, with the pass, counted from 0."""
        by_bar = defaultdict(list)
        for thing in things:
            by_bar[self.index(tick_of(thing))].append(thing)
        passes: Counter[int] = Counter()
        for index, measure in zip(self.order, self.measures, strict=True):
            for thing in by_bar[index]:
                yield tick_of(thing) - self._starts[index] + measure.start, thing, passes[index]
            passes[index] += 1

    def spans(self, marks: Sequence[Any]) -> tuple[Any, ...]:
        """Marks in order of time, each with a tick and a duration, which a jump cuts short."""
        return tuple(
            mark._replace(tick=mark.tick + shift, duration=min(mark.duration, end - mark.tick))
            for start, end, shift in self.passages
            for mark in marks_between(marks, start, end)
        )

    def lasting(self, changes: dict[int, Thing]) -> dict[int, Thing]:
        """Marks that hold until the next, so that a jump brings back the one in force where it lands."""
        ticks = sorted(changes)
        restated = {
            start + shift: changes[ticks[last - 1]]
            for start, _, shift in self.passages[1:]
            if (last := bisect_right(ticks, start))
        }
        return restated | {tick: changes[old] for tick, old, _ in self.spread(ticks, int)}

    def verses(self, lines: Mapping[int, Sequence[Syllable]]) -> dict[int, list[Syllable]]:
        """One singer's numbered lines of words, as the verses that are sung."""
        stacked, words = self.stacked(lines), defaultdict(list)
        for line, syllables in lines.items():
            for tick, syllable, turn in self.spread(syllables, attrgetter("tick")):
                if (verse := self.verse_of(line, syllable.tick, turn, stacked)) is not None:
                    words[verse].append(syllable._replace(tick=tick))
        return {verse: sorted(syllables) for verse, syllables in words.items()}

    def stacked(self, lines: Mapping[int, Sequence[Syllable]]) -> dict[int, int]:
        """Where repeated bars have a line for each pass of each verse: the verses, by their passes."""
        lines_in = defaultdict(set)
        for line, syllables in lines.items():
            for index in {self.index(syllable.tick) for syllable in syllables}:
                if not self.written[index].endings:
                    lines_in[self.plays[index]].add(line)
        verses = max(1, len(lines_in[1]))
        return {
            plays: verses for plays, found in lines_in.items() if plays > 1 and len(found) == plays * verses
        }

    def verse_of(self, line: int, tick: int, turn: int, stacked: dict[int, int]) -> int | None:
        """The verse that sings a line's syllable on this pass, if any does."""
        index = self.index(tick)
        if self.written[index].endings and 1 in stacked.values() and self.plays[index] not in stacked:
            return 0
        if self.plays[index] not in stacked:
            return line
        verse, own_turn = divmod(line, self.plays[index])
        return verse if turn == own_turn else None
