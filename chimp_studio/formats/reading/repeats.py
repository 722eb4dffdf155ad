"""Writes out repeats, endings and da capos, since a score here runs straight through."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from chimp_studio.formats.reading.sheet import Measure, Sheet, Staff, Tone, limit_bars
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.music import Syllable

Thing = TypeVar("Thing")
_MOST_WRITTEN_OUT = 500_000  # bars, notes and syllables, over all the voices and verses


def playing_order(measures: list[Measure]) -> list[int]:
    """The bars' indices as they are performed. After a da capo, repeats are not taken again."""
    order: list[int] = []
    index, opening, turn, jumped = 0, 0, 1, False

    def find(sign: str, default: int) -> int:
        return next((at for at, measure in enumerate(measures) if sign in measure.signs), default)

    while index < len(measures):
        measure = measures[index]
        after_endings = index > 0 and bool(measures[index - 1].endings) and not measure.endings
        if index != opening and (measure.opens_repeat or after_endings):
            opening, turn = index, 1
        if measure.endings and (_leads_back(measures, index) if jumped else turn not in measure.endings):
            index += 1
            continue
        order.append(index)
        limit_bars(len(order))
        if jumped and "fine" in measure.signs:
            break
        if jumped and "tocoda" in measure.signs and find("coda", 0) > index:
            index = find("coda", 0)
        elif not jumped and measure.plays > 1 and (measure.endings or turn < measure.plays):
            index, turn = opening, turn + 1
        elif not jumped and measure.signs & {"dacapo", "dalsegno"}:
            index, jumped = find("segno", 0) if "dalsegno" in measure.signs else 0, True
        else:
            index += 1
            if measure.plays > 1:
                opening, turn = index, 1
    return order


def _leads_back(measures: list[Measure], index: int) -> bool:
    """Whether the ending that holds a bar closes with a repeat sign."""
    for measure in measures[index:]:
        if measure.endings != measures[index].endings:
            break
        if measure.plays > 1:
            return True
    return False


def unfolded(sheet: Sheet, order: list[int]) -> Sheet:
    run = _Run(sheet.measures, order)

    def tones(written: list[Tone]) -> list[Tone]:
        return [tone._replace(start=tick) for tick, tone, _ in run.spread(written, lambda tone: tone.start)]

    staves = [
        replace(
            staff,
            layers={number: tones(layer) for number, layer in staff.layers.items()},
            words=_words(staff, run),
            fermatas=tones(staff.fermatas),
        )
        for staff in sheet.staves
    ]
    keys, tempos, chords = run.lasting(sheet.keys), run.lasting(sheet.tempos), run.lasting(sheet.chords)
    return replace(sheet, staves=staves, measures=run.rejoined(), keys=keys, tempos=tempos, chords=chords)


class _Run:
    """The performance: where each written bar falls, each time that it is played."""

    def __init__(self, written: list[Measure], order: list[int]) -> None:
        self.written, self.plays = written, Counter(order)
        self._order, self._starts = order, [measure.start for measure in written]
        self.measures: list[Measure] = []
        self._written_out = 0
        for index in order:
            start = self.measures[-1].end if self.measures else 0
            self.measures.append(Measure(start, written[index].duration, written[index].meter))

    def rejoined(self) -> list[Measure]:
        """The bars as played, with those that a repeat sign had cut in two made whole."""
        whole = self.measures[:1]
        for before, index, measure in zip(self._order, self._order[1:], self.measures[1:], strict=False):
            length = whole[-1].duration + measure.duration
            seam = index != before + 1 or self.plays[index] != self.plays[before]
            if (
                seam
                and measure.meter
                and measure.meter == whole[-1].meter
                and length == measure.meter.bar_ticks
            ):
                whole[-1] = replace(whole[-1], duration=length)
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
        self._written_out += sum(1 + len(by_bar[index]) for index in self._order)
        if self._written_out > _MOST_WRITTEN_OUT:
            raise Unreadable("has too many notes once its repeats are written out")
        passes: Counter[int] = Counter()
        for index, measure in zip(self._order, self.measures, strict=True):
            for thing in by_bar[index]:
                yield tick_of(thing) - self._starts[index] + measure.start, thing, passes[index]
            passes[index] += 1

    def lasting(self, changes: dict[int, Thing]) -> dict[int, Thing]:
        """Marks that hold until the next, so that a jump brings back the one in force where it lands."""
        ticks = sorted(changes)
        restated = {}
        for before, index, measure in zip(self._order, self._order[1:], self.measures[1:], strict=False):
            if index != before + 1 and (last := bisect_right(ticks, self._starts[index])):
                restated[measure.start] = changes[ticks[last - 1]]
        return restated | {tick: changes[old] for tick, old, _ in self.spread(ticks, int)}


def _words(staff: Staff, run: _Run) -> dict[tuple[int, int], list[Syllable]]:
    """Where a repeat has two lines of text for each verse, the second is sung on the second pass."""
    words = defaultdict(list)
    lines_in: dict[tuple[int, int], set[int]] = defaultdict(set)
    for (layer, line), syllables in staff.words.items():
        for index in {run.index(syllable.tick) for syllable in syllables}:
            if not run.written[index].endings:
                lines_in[layer, run.plays[index]].add(line)
    for (layer, line), syllables in staff.words.items():
        verses = max(1, len(lines_in[layer, 1]))
        stacked = {
            plays
            for plays in run.plays.values()
            if plays > 1 and len(lines_in[layer, plays]) == plays * verses
        }
        for tick, syllable, turn in run.spread(syllables, lambda syllable: syllable.tick):
            index = run.index(syllable.tick)
            verse, own_turn = divmod(line, run.plays[index]) if run.plays[index] in stacked else (line, turn)
            if stacked and verses == 1 and run.written[index].endings:
                verse = 0
            if turn == own_turn:
                words[layer, verse].append(syllable._replace(tick=tick))
    return {place: sorted(syllables) for place, syllables in words.items()}
