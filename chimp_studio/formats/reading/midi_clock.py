"""From a MIDI file's times to the score's ticks and bars: the grid, the pickup and the barlines."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter

from chimp_studio.formats.reading import quantising
from chimp_studio.formats.reading.midi_events import Events, KeyPress
from chimp_studio.formats.reading.pickups import pickup_of
from chimp_studio.formats.reading.quantising import TimeWarp
from chimp_studio.formats.reading.sheet import Sheet, SheetNote, limit_bars
from chimp_studio.music import QUARTER, Meter
from chimp_studio.music.repeats import Measure

_LEAST_STRETCH, _MOST_STRETCH = 0.8, 1.3  # within these, a stretched bar is taken for a whole one


class Clock:
    """`exact` is for this program's own files. `speed` is the written ticks to one of the file's."""

    def __init__(self, sheet: Sheet, events: Events, presses: Sequence[KeyPress]) -> None:
        self._sheet, self.speed = sheet, 1.0
        onsets = sorted({press.start for press in presses})
        self.exact = events.written_start is not None and all(time == round(time) for time in onsets)
        self._warp, self._meters = self._read_signatures(events, max(press.end for press in presses))
        warped = [self._warp(time) for time in onsets]
        self._played = not self.exact and not quantising.sequenced(warped)
        # Stretched bars can part onsets that were played as one chord, which has no beat to follow.
        self._free = self._played and not quantising.keeps_to_the_beat(warped)
        self._free &= len(quantising.chords(onsets)) > 1
        if self._free:
            self._warp = quantising.follow_the_beat(onsets, next(iter(events.tempos.values()), 120.0))
            self._meters = {0: self._meters[0]}
            warped = [self._warp(time) for time in onsets]
            self.speed = (warped[-1] - warped[0]) / (onsets[-1] - onsets[0])
            sheet.report.remark(
                "The playing keeps to no click, so its rhythm, tempo and barlines are estimates."
            )
        grid = (
            {time: round(time) for time in warped} if self.exact else quantising.snapped(warped, self._played)
        )
        if not self._free and (moved := sum(abs(time - tick) > 1 for time, tick in grid.items())):
            places = f"{moved:,} place{'s' * (moved > 1)}"
            sheet.report.remark(f"Notes were moved to the beat or a simple part of it, in {places}.")
        self._ticks = {time: max(0, grid[each]) for time, each in zip(onsets, warped, strict=True)}
        self._onsets = onsets
        self._origin = round(events.written_start or 0) if self.exact else self._ticks[onsets[0]]

    def tick(self, time: float) -> int:
        """For an event that is not a note. One that is close to a note falls on it."""
        index = bisect_left(self._onsets, time)
        nearest = min(self._onsets[max(0, index - 1) : index + 1], key=lambda onset: abs(onset - time))
        if self.exact:
            return max(0, round(time) - self._origin)
        tick = (
            self._ticks[nearest] if abs(nearest - time) <= QUARTER / 4 else round(self._warp(time) / 12) * 12
        )
        return max(0, tick - self._origin)

    def tones(self, presses: Sequence[KeyPress]) -> list[SheetNote]:
        onsets = sorted({self._ticks[press.start] for press in presses})
        tones = []
        for press in presses:
            start, released = self._ticks[press.start], self._warp(press.end)
            end = (
                round(released)
                if self.exact
                else quantising.written_end(start, released, onsets, self._played)
            )
            if start >= self._origin:
                tones.append(SheetNote(start - self._origin, max(1, end - start), press.pitch))
        return sorted(tones)

    def measures(self, tones: Sequence[SheetNote], end_of_track: float) -> list[Measure]:
        """The silence before the first note is dropped, which leaves a pickup where it ends in mid-bar."""
        end = max(tone.end for tone in tones) + self._origin
        end = max(end, round(end_of_track)) if self.exact else end
        meters = dict(self._meters)
        if not self.exact and (self._free or not self._origin):
            first_meter = meters.pop(0)
            meters[self._origin + self._upbeat(tones) - first_meter.bar_ticks] = first_meter
        bars: list[tuple[int, int, Meter]] = []
        for (start, meter), (stop, _) in pairwise([*sorted(meters.items()), (end, Meter())]):
            limit_bars(len(bars) + (min(stop, end) - start) / meter.bar_ticks - 1)
            bars += (
                (at, min(at + meter.bar_ticks, stop, end), meter)
                for at in range(start, min(stop, end), meter.bar_ticks)
            )
        first = bisect_right(bars, self._origin, key=lambda bar: bar[1])
        if first and bars[0][0] >= 0:
            self._sheet.report.leave_out("silent bar at the start", first)
        measures = [
            Measure(max(0, a - self._origin), b - max(a, self._origin), meter) for a, b, meter in bars[first:]
        ]
        if not self.exact:
            _restore_short_bars(measures)
        return measures

    def _upbeat(self, tones: Sequence[SheetNote]) -> int:
        """Some programs start a pickup on the file's first beat. A later time signature marks a barline."""
        meter, change = self._meters[0], min(self._meters.keys() - {0}, default=0)
        ticks = pickup_of([tone for tone in tones if not change or tone.start < change], meter)
        if change and ticks != change % meter.bar_ticks:
            return 0
        if ticks:
            self._sheet.report.remark(
                "The music’s accents fall after the file’s barlines, so the opening was read as a pickup."
            )
        return ticks

    def _read_signatures(self, events: Events, end: float) -> tuple[TimeWarp, dict[int, Meter]]:
        """A signature such as 38/32 is how a sequencer keeps its barlines with a player who lingers."""
        anchors, meters, meter = [(0.0, 0.0)], {0: Meter()}, Meter()
        changes = sorted((change for change in events.meters if change[0] < end), key=itemgetter(0))
        for (time, (top, bottom)), (until, _) in pairwise([*changes, (end + 1, (0, 0))]):
            start = anchors[-1][1] + time - anchors[-1][0]
            stretched = not self.exact and bottom >= 16 and top > 16
            if stretched:
                bars = max(1, round((until - time) / (top * 4 * QUARTER / bottom)))
                beats = (until - time) / bars / meter.unit_ticks
                length = (
                    bars
                    * meter.unit_ticks
                    * (
                        meter.top
                        if _LEAST_STRETCH < beats / meter.top < _MOST_STRETCH
                        else max(1, round(beats))
                    )
                )
            else:
                meter, length = self._sheet.meter(top, bottom) or meter, round(until - time)
            if time > anchors[-1][0]:
                anchors.append((time, start))
            if until > time:
                anchors.append((until, start + length))
            meters[round(start)] = meter
        if not changes:
            self._sheet.report.remark("The file has no time signature, so it was read in 4/4.")
        return TimeWarp([*anchors, (anchors[-1][0] + 1, anchors[-1][1] + 1)]), meters


def _restore_short_bars(measures: list[Measure]) -> None:
    """Notation programs give a time signature of its own to a pickup, and to each part of a split bar."""
    if len(measures) > 2 and measures[0].duration < measures[1].duration == measures[2].duration:
        measures[0].meter = measures[1].meter
        if measures[0].duration + measures[-1].duration == measures[-2].duration:
            measures[-1].meter = measures[-2].meter
    for before, head, tail, after in zip(measures, measures[1:], measures[2:], measures[3:], strict=False):
        if before.meter == after.meter and head.duration + tail.duration == before.duration:
            head.meter = tail.meter = before.meter
