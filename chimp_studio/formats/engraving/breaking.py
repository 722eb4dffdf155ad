"""Chooses where systems and pages break, by least total cost, as a typesetter breaks a paragraph."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

from chimp_studio.music import QUARTER, REST, Score, note_at, within
from chimp_studio.music.direction import LABEL
from chimp_studio.music.repeats import DOUBLE_BAR, REPEAT_END, REPEAT_START
from chimp_studio.text.singing.lineation import sung_lines

# A system costs the square of how far it is from leaving its notes this share of air, and the rest beside.
_AIR = 0.2
_SYSTEM = 0.05  # so that of two layouts that are as even, the shorter wins
_WITHIN_A_LINE = 0.25  # what a system costs that is seven tenths empty
_AFTER_A_SHORT_NOTE = 0.12  # at most, at the end of a line; so a couplet is kept together
_AT_A_HALF_LINE = 0.2
_WITHIN_A_WORD = 0.04
_LONE_BAR = 1.0  # a stub, which only a bar too wide for any company should be
_OVERFULL = 10.0


class Segment(NamedTuple):
    """The music from one possible break to the next. `opening` is the room for a clef and key."""

    tick: int
    width: float
    opening: float
    penalty: float  # for a break before it
    forced: bool


def places(score: Score, lines: bool) -> dict[int, float]:
    """The ticks at which a system may begin, with their penalties. With `lines`, some lie within bars."""
    verse = next(filter(None, score.verses), ())
    found = {bar.start: _WITHIN_A_LINE * lines for bar in score.bars}
    for syllable, following in pairwise(verse):
        if syllable.joined and following.tick in found:
            found[following.tick] += _WITHIN_A_WORD
    if not lines:
        return found
    barlines = sorted(found)
    ends = list(pairwise(sung_lines(score, verse) if verse else ()))
    pauses = {after[0].tick: after[0].tick - line[-1].tick for line, after in ends}
    # Where most lines begin with a capital, one that does not is the second half of a long line.
    halves = {after[0].tick for _, after in ends if after[0].text[:1].islower()}
    halves = halves if 2 * len(halves) < len(ends) else set()
    long = sorted(pauses.values())[len(pauses) * 3 // 4] if pauses else 0
    # Phrases stand in for lines where there are no words, as in an introduction.
    wordless = (
        each.end for each in score.phrases if not score.syllable_ticks(each.tick - 4 * QUARTER, each.end)
    )
    for tick in (tick for tick in (*pauses, *wordless) if tick < score.length):
        closes = tick not in pauses or score.phrases_within(tick - pauses[tick], tick)
        penalty = 0.0 if closes else _AFTER_A_SHORT_NOTE * max(0, 1 - pauses[tick] / max(1, long))
        penalty = max(penalty, _AT_A_HALF_LINE * (tick in halves))
        before = barlines[bisect_left(barlines, tick + 1) - 1]
        if all(note.pitch == REST for note in within(score.voices[score.tune], before, tick)) and _is_clean(
            score, before
        ):
            found[before] = penalty
        elif tick == before or (
            _is_clean(score, tick) and not score.bar_at(tick).offset(tick) % (QUARTER // 2)
        ):
            found[tick] = penalty
    edges = [sign.tick for sign in score.signs if sign.kind in (DOUBLE_BAR, REPEAT_START, REPEAT_END)]
    edges += (each.tick for each in score.directions if each.kind == LABEL)
    return dict(sorted((found | {tick: 0.0 for tick in edges if tick in found}).items()))


def _is_clean(score: Score, tick: int) -> bool:
    """Whether no note is held across it."""
    held = (note_at(line, tick) for line in score.voices)
    return not any(note and note.pitch != REST and note.start < tick for note in held)


def break_systems(stretches: Sequence[Segment], room: float, bar: int, end: int) -> tuple[list[int], float]:
    """The ticks at which systems begin, and the cost. A system of no more than `bar` ticks is a stub.

    The last system is judged like any other, so it is as full as they are.
    """
    reach = list(accumulate((each.width for each in stretches), initial=0.0))
    ticks = [*(each.tick for each in stretches), end]
    best = [(0.0, 0)]
    for stop in range(1, len(stretches) + 1):
        options: list[tuple[float, int]] = []
        for start in reversed(range(stop)):
            first = stretches[start]
            empty = 1 - (first.opening + reach[stop] - reach[start]) / room
            if empty < 0 and options:
                break
            cost = ((empty - _AIR) ** 2 if empty >= 0 else _OVERFULL * -empty) + _SYSTEM
            cost += _LONE_BAR * (ticks[stop] - first.tick < 2 * bar and empty > 0.4)
            options.append((best[start][0] + cost + first.penalty * (not first.forced), start))
            if first.forced:
                break
        best.append(min(options))
    return [ticks[start] for start in _path(best)], best[-1][0]


def break_pages(heights: Sequence[float], first_room: float, room: float) -> list[int]:
    """The index of the block that begins each page: as few pages as can be, with none nearly empty."""
    reach = list(accumulate(heights, initial=0.0))
    best = [(0.0, 0)]
    for stop in range(1, len(heights) + 1):
        options = [(inf, stop - 1)]
        for start in reversed(range(stop)):
            empty = 1 - (reach[stop] - reach[start]) / (room if start else first_room)
            if empty < 0 and start < stop - 1:
                break
            # The last page may well be short, but not of a single system.
            weight = 0.1 if stop == len(heights) and start < stop - 1 else 1.0
            options.append((best[start][0] + len(heights) + weight * empty**2, start))
        best.append(min(options))
    return _path(best)


def _path(best: list[tuple[float, int]]) -> list[int]:
    starts = [len(best) - 1]
    while starts[-1]:
        starts.append(best[starts[-1]][1])
    return starts[:0:-1]
