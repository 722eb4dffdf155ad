"""Puts MIDI's times on the grid, whether they were sequenced, played to a click or played freely.

Times here are in the score's ticks, but not yet whole.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from heapq import nsmallest
from itertools import groupby, pairwise
from math import ceil, log, sqrt
from statistics import fmean, median

from chimp_studio.music import QUARTER

# Into how many parts a beat may be cut, and how unlikely each is.
_DIVISIONS = {1: 0.0, 2: 1.0, 4: 3.0, 3: 4.0, 8: 10.0, 6: 11.0, 12: 14.0, 16: 14.0, 24: 16.0}
_SEQUENCED, _PLAYED = 0.4, 3.0  # the usual error of an onset
_TOGETHER = 5.0  # a hand spreads a chord over this long
# The lengths from one chord to the next that free playing is taken for, and how unlikely each is.
_STEPS = {
    12: 1.0,
    16: 1.6,
    24: 0.3,
    36: 1.5,
    48: 0.0,
    72: 0.8,
    96: 0.3,
    144: 0.8,
    192: 0.8,
    240: 2.0,
    288: 2.0,
}
_OFF_BEAT = {0: 0.0, 24: 0.7, 12: 1.3, 36: 1.3, 16: 1.6, 32: 1.6}
_HYPOTHESES = 10
_USUAL_TEMPO = 90
_OTHER_OFF_BEAT = 5.0
_STEP_LENGTHS = sorted(_STEPS)
# The three steps nearest to a length begin at its place among these.
_STEP_BOUNDS = [sqrt(low * high) for low, high in zip(_STEP_LENGTHS, _STEP_LENGTHS[3:], strict=False)]
# In following the beat, errors are logarithms of ratios and costs are nats.
_USUAL_ERROR, _MOST_SURPRISE, _MOST_SURPRISE_IF_HELD = 0.13, 12.0, 3.0
_TEMPO_PRIOR = 2  # for the squared log of the tempo over _USUAL_TEMPO
_ADAPTING, _MOST_ERROR = 0.25, 0.15  # the share of each error, up to a most, that the tempo takes up
_PACES_TO_A_NAT = 12  # hypotheses whose tempos are closer than this are merged
# The steps of a grid, how near to it an onset must lie, and the share of onsets that must.
_SEQUENCER_GRID, _EIGHTHS, _SIXTEENTHS = ((6, 8), 0.55, 0.9), ((24,), 5, 0.7), ((12,), 2.5, 0.75)
_EXACT_RELEASE = (12, 16), 0.15, 1.0
# A key may be let go this early and still join the next note; in a sequence, by this share of its length.
_EARLIEST, _EARLY_SHARE = 0.8 * QUARTER, 0.55


class TimeWarp:
    """A map of time through rising pairs of (played, written), straight between them and beyond."""

    def __init__(self, anchors: Sequence[tuple[float, float]]) -> None:
        self._anchors, self._played = anchors, [played for played, _ in anchors]

    def __call__(self, time: float) -> float:
        index = min(max(1, bisect_right(self._played, time)), len(self._anchors) - 1)
        (before, start), (after, end) = self._anchors[index - 1 : index + 1]
        return start + (time - before) * (end - start) / (after - before)


def chords(onsets: Sequence[float], spread: float = _TOGETHER) -> list[list[float]]:
    """Sorted onsets, grouped where they were meant together."""
    groups: list[list[float]] = []
    for onset in onsets:
        if groups and onset - fmean(groups[-1]) <= spread:
            groups[-1].append(onset)
        else:
            groups.append([onset])
    return groups


def _on_grid(times: Sequence[float], steps: tuple[int, ...], tolerance: float, share: float) -> bool:
    return share <= fmean(
        any(abs((time + step / 2) % step - step / 2) <= tolerance for step in steps) for time in times
    )


def sequenced(onsets: Sequence[float]) -> bool:
    return _on_grid(onsets, *_SEQUENCER_GRID)


def keeps_to_the_beat(onsets: Sequence[float]) -> bool:
    times = [fmean(chord) for chord in chords(onsets)]
    return len(times) < 3 or _on_grid(times, *_EIGHTHS) or _on_grid(times, *_SIXTEENTHS)


def follow_the_beat(onsets: Sequence[float], file_tempo: float) -> TimeWarp:
    """For playing with no click: the plainest rhythm that a slowly drifting tempo explains."""
    times = [fmean(chord) for chord in chords(onsets)]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    # Each guess is a cost, the played length of a written tick, and the places so far as a linked list.
    guesses: list[tuple[float, float, tuple]] = [
        (0.0, median(gaps) / step, (0, None)) for step in (48, 24, 12)
    ]
    for gap in gaps:
        best: dict[tuple[int, int], tuple[float, float, tuple]] = {}
        for cost, pace, path in guesses:
            nearest = bisect_left(_STEP_BOUNDS, gap / pace)
            odd_tempo = _TEMPO_PRIOR * log(file_tempo / pace / _USUAL_TEMPO) ** 2
            for step in _STEP_LENGTHS[nearest : nearest + 3]:
                error, place = log(gap / pace / step), path[0] + step
                # A held chord or a breath is no evidence about the tempo.
                most = _MOST_SURPRISE_IF_HELD if error > 0 and step >= 2 * QUARTER else _MOST_SURPRISE
                surprise = min((error / _USUAL_ERROR) ** 2 / 2, most)
                off_beat = _OFF_BEAT.get(place % QUARTER, _OTHER_OFF_BEAT)
                total = cost + surprise + odd_tempo + _STEPS[step] + off_beat
                new_pace = pace * (1 + _ADAPTING * max(-_MOST_ERROR, min(_MOST_ERROR, error)))
                state = place % QUARTER, round(log(new_pace) * _PACES_TO_A_NAT)
                if state not in best or total < best[state][0]:
                    best[state] = total, new_pace, (place, path)
        guesses = nsmallest(_HYPOTHESES, best.values(), key=lambda guess: guess[0])
    places, link = [], guesses[0][2]
    while link:
        places.append(link[0])
        link = link[1]
    return TimeWarp(list(zip(times, reversed(places), strict=True)))


def snapped(onsets: Sequence[float], played: bool) -> dict[float, int]:
    """The tick of each sorted onset. Each beat takes the simplest division that explains all of its own."""
    error = _PLAYED if played else _SEQUENCED
    ticks: dict[float, int] = {}
    for beat, members in groupby(
        chords(onsets, _TOGETHER if played else error), lambda c: fmean(c) // QUARTER
    ):
        groups = list(members)
        times = [fmean(group) - beat * QUARTER for group in groups]
        costs = {
            step: penalty + sum((time - round(time / step) * step) ** 2 for time in times) / (2 * error**2)
            for step, penalty in ((QUARTER // parts, penalty) for parts, penalty in _DIVISIONS.items())
        }
        step = min(costs, key=costs.__getitem__)
        for time, group in zip(times, groups, strict=True):
            ticks |= dict.fromkeys(group, int(beat) * QUARTER + round(time / step) * step)
    return ticks


def written_end(start: int, released: float, onsets: Sequence[int], played: bool) -> int:
    """Where a note would be written to end: a key let go a little early or late still joins the next."""
    held = released - start
    if not played and held > 1 and _on_grid([released], *_EXACT_RELEASE):
        return round(released)
    late = min(2 + held / 6, QUARTER / 3) if played else min(held / 8, 2.0)
    early = min(_EARLIEST, held if played else _EARLY_SHARE * held)
    following = max(bisect_right(onsets, start), bisect_left(onsets, released - late))
    if following < len(onsets) and onsets[following] <= released + early:
        return onsets[following]
    step = 24 if held > 26 else 12 if held > 7 or played else 6
    return max(start + step // 2, ceil((released - late) / step) * step)
