"""Walks through a score in time. It never waits or reads a clock: its owner calls `advance` when it is due.

There is no list of events to rebuild after an edit. Each step looks up what sounds at its tick and how far it
is to the next change, so a step costs the same in a piece of any length.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from math import inf
from operator import attrgetter

from chimp_studio.music import QUARTER, REST, Score
from chimp_studio.music.expression import velocity
from chimp_studio.playback.clips import Lap, Leg
from chimp_studio.playback.reports import Playhead, Stopped, Verse
from chimp_studio.playback.sender import HeldNote, Sender
from chimp_studio.playback.settings import Settings
from chimp_studio.playback.timing import TempoMap, release_tick

SONG_POSITION, CLOCK, START, CONTINUE, STOP = 0xF2, 0xF8, 0xFA, 0xFB, 0xFC
PULSE = QUARTER // 24
SIXTEENTH = QUARTER // 4
_STALL_SECONDS = 0.5
_CLOCK_LOST_SECONDS = 1.0


def _same_timing(one: Score, other: Score) -> bool:
    return one is other or (one.tempos, one.phrases, one.bars) == (other.tempos, other.phrases, other.bars)


class Scheduler:
    """Plays as the sender's source `name`. Any `next_verse` replaces the score when the music repeats.

    A voice for which `is_sung` holds at the present tick is left to the singers.
    """

    def __init__(self, sender: Sender, name: str, score: Score, report: Callable[[object], None]) -> None:
        self.settings = Settings()
        self.score = self.newest = score
        self.next_verse: Score | None = None
        self.playhead: Playhead | None = None
        self.is_sung: Callable[[int], bool] = lambda voice: False
        self.lap = Lap(0, 0, 0)
        self.tick = 0
        self.due = inf
        self._sender, self._name, self._report = sender, name, report
        self._tempo_map = TempoMap.of(score)
        self._until: int | None = None
        self._verses: Sequence[int] = (0,)
        # The seconds of each click before the music and whether it is accented, or None for a silence.
        self._count_in: list[tuple[float, bool | None]] = []
        self._waits = False
        self._jumped = True
        self._clock_runs = False
        self._ticks_allowed = 0

    @property
    def playing(self) -> bool:
        return self.playhead is not None

    @property
    def span(self) -> tuple[int, int] | None:
        return self.settings.span(self.score.length)

    def load(self, score: Score) -> None:
        """Take up a new score: at the next beat if the music is playing."""
        self.newest = score
        if not self.playing:
            self._take_up_newest()

    def configure(self, settings: Settings, now: float) -> None:
        if self.playing and settings.follow_clock != self.settings.follow_clock:
            self.due, self._count_in = now, []
        self.settings = settings

    def set_verses(self, verses: Sequence[int]) -> None:
        """The piece is played once for each of these."""
        self._verses = verses
        if self.lap.verse not in verses:
            self.lap = self.lap._replace(verse=verses[0])

    def is_recorded(self, voice: int) -> bool:
        return self.settings.recording and voice == self.settings.voice

    def legs(self) -> tuple[Leg, ...]:
        """The rest of this lap, and the next if there is one. Edits show here before they are taken up."""
        score = self.newest if _same_timing(self.score, self.newest) else self.score
        present = Leg(self.lap, score, self.playhead.tick if self.playhead else self.tick, self._end())
        if lap := self._next_lap():
            return present, Leg(lap, self.next_verse or score, lap.start, self._end())
        return (present,)

    def time_of(self, lap: Lap, tick: int) -> float:
        """When a tick of this lap, or of the next, is heard."""
        seconds = self._tempo_map.seconds
        time = self.due + sum(each for each, _ in self._count_in) + seconds(tick) - seconds(self.tick)
        if lap != self.lap:
            time += seconds(max(self.tick, self._end())) + self._pause() - seconds(lap.start)
        return time

    def start(
        self,
        tick: int,
        now: float,
        until: int | None = None,
        count_in: bool = False,
        verse: int = 0,
        wait: float = 0.0,
    ) -> None:
        """Nothing sounds for `wait` seconds, or until `end_wait`."""
        self._take_up_newest()
        self._sender.hold(self._name, (), now)
        self.stop_clock(now)
        if (span := self.span) and tick >= span[1]:
            tick = span[0] + (tick - span[0]) % (span[1] - span[0])
        self.lap = Lap(self.lap.number + 2, verse if verse in self._verses else self._verses[0], tick)
        self.tick, self.due, self._until, self._waits = tick, now + wait, until, wait > 0
        self._jumped, self._ticks_allowed, self._count_in = True, 0, []
        written = TempoMap(self.score.tempos)
        pace = 1 / (written.seconds(tick + 1) - written.seconds(tick))
        if count_in and not self.settings.follow_clock:
            self._plan_count_in(pace)
        self._move(Playhead(tick, self.time_of(self.lap, tick), tick, pace))

    def end_wait(self, now: float, notice: float) -> None:
        """Begin as soon as will leave `notice` seconds before the first tick."""
        if self._waits and self.playhead:
            self._waits = False
            self.due = min(self.due, now + max(0.0, notice - sum(each for each, _ in self._count_in)))
            self._move(self.playhead._replace(at=self.time_of(self.lap, self.tick)))

    def stop(self, now: float) -> None:
        self._sender.hold(self._name, (), now)
        self.stop_clock(now)
        if self.playhead:
            reached, self.playhead, self.due = round(self.playhead.shown(now)), None, inf
            self._report(Stopped(reached))
        self._take_up_newest()

    def stop_clock(self, now: float) -> None:
        """Stop the clock that we send. If the music goes on, the next sixteenth starts it again."""
        if self._clock_runs:
            self._clock_runs = False
            self._sender.output.send(bytes((STOP,)), now)

    def advance(self, now: float) -> None:
        """Do all that is due by `now`."""
        if self.due > now:
            return
        self._waits = False
        if self.settings.follow_clock:
            # The outside clock has fallen silent without saying so.
            self._sender.hold(self._name, (), now)
            self.due = inf
            return
        if now - self.due > _STALL_SECONDS:
            # After the computer has slept, go on from here rather than rush through all that was missed.
            self.due = now
        while self.due <= now:
            if self._count_in:
                seconds, accent = self._count_in.pop(0)
                if accent is not None:
                    self._sender.click(accent, self.due)
                self.due += seconds
            elif ticks := self._step(self.due):
                # Counted from when the step was due, not from when it ran, so that lateness never adds up.
                self.due += self._tempo_map.seconds(self.tick) - self._tempo_map.seconds(self.tick - ticks)

    def pulse(self, now: float) -> None:
        """One pulse of an outside clock."""
        self._ticks_allowed += PULSE
        while self.playing and self._ticks_allowed > 0:
            self.due = now + _CLOCK_LOST_SECONDS
            self._ticks_allowed -= self._step(now)

    def _plan_count_in(self, ticks_per_second: float) -> None:
        """Click from a downbeat, for a bar or most of one, up to the first tick."""
        bar = self.score.bar_at(self.tick)
        full, beat = bar.meter.bar_ticks, bar.meter.beat_ticks
        lead = bar.offset(self.tick) % full
        if 3 * lead < 2 * full:
            lead += full
        self._count_in = [
            (min(beat, lead - t) / ticks_per_second, t % full == 0) for t in range(0, lead, beat)
        ]

    def _take_up_newest(self) -> None:
        if not _same_timing(self.score, self.newest):
            self._tempo_map = TempoMap.of(self.newest)
        self.score = self.newest

    def _move(self, playhead: Playhead) -> None:
        self.playhead = playhead._replace(verse=self.lap.verse)
        self._report(self.playhead)

    def _end(self) -> int:
        if span := self.span:
            return span[1]
        return self.score.length if self._until is None else min(self._until, self.score.length)

    def _since_beat(self) -> int:
        bar = self.score.bar_at(self.tick)
        return bar.offset(self.tick) % bar.meter.beat_ticks

    def _next_lap(self) -> Lap | None:
        """A loop of the whole piece goes round the verses, and a shorter one stays in its verse."""
        number, verse, _ = self.lap
        later = [each for each in self._verses if each > verse]
        if span := self.span:
            whole = span == (0, self.score.length)
            return Lap(number + 1, (later or self._verses)[0] if whole else verse, span[0])
        return Lap(number + 1, later[0], 0) if later and not self.settings.recording else None

    def _pause(self) -> float:
        """The seconds between laps: a beat between verses, and none in a loop."""
        return 0.0 if self.span else self._tempo_map.seconds(self.score.bars[0].meter.beat_ticks)

    def _wrap(self, lap: Lap, at: float) -> None:
        if self.next_verse:
            self.newest, self.next_verse = self.next_verse, None
            self._take_up_newest()
            self._report(Verse(self.score))
        self.lap, self.tick, self._jumped = lap, lap.start, True
        self.stop_clock(at)

    def _step(self, at: float) -> int:
        """Sound the present tick, and move on to the next at which anything happens. Returns how far."""
        if not self._since_beat() or self.tick >= self._end():
            self._take_up_newest()
        if self.tick >= self._end():
            if not (lap := self._next_lap()):
                self.stop(at)
                return 0
            self._wrap(lap, at)
            if pause := self._pause():
                self._sender.hold(self._name, (), at)
                self._count_in = [(pause, None)]
                self._move(Playhead(0, at + pause, 0, self.score.bars[0].meter.beat_ticks / pause))
                return 0
        tick, bar, since_beat = self.tick, self.score.bar_at(self.tick), self._since_beat()
        stops = [self._end(), bar.end, tick - since_beat + bar.meter.beat_ticks]
        self._send_clock(at)
        if self.settings.send_clock or self.settings.follow_clock:
            stops.append(tick + PULSE - (tick + self.score.bars[0].skipped) % PULSE)
        stops += self._sound_notes(at)
        if (self.settings.metronome or self.settings.recording) and not since_beat:
            self._sender.click(bar.strength(tick) == 3, at)
        self.tick, self._jumped = min(stops), False
        seconds = self._tempo_map.seconds(self.tick) - self._tempo_map.seconds(tick)
        self._move(Playhead(tick, at, self.tick, (self.tick - tick) / seconds))
        return self.tick - tick

    def _sound_notes(self, at: float) -> list[int]:
        """Hold what the voices sing at this tick. Returns the tick at which each next changes."""
        held, struck, changes = [], [], []
        for voice, line in enumerate(self.score.voices):
            index = bisect_right(line, self.tick, key=attrgetter("end"))
            if index == len(line) or self.is_recorded(voice):
                continue
            note = line[index]
            release = release_tick(self.score, voice, note)
            changes.append(next(tick for tick in (note.start, release, note.end) if tick > self.tick))
            if note.start <= self.tick < release and note.pitch != REST and not self.is_sung(voice):
                held.append(HeldNote(voice, note.pitch, velocity=velocity(self.score, voice, note.start)))
                if self._jumped or note.start == self.tick:
                    struck.append(held[-1])
        self._sender.hold(self._name, held, at, struck)
        return changes

    def _send_clock(self, at: float) -> None:
        if not self.settings.send_clock or self.settings.follow_clock:
            self.stop_clock(at)
            return
        # A DAW counts from the start of the pickup's full bar, as an exported MIDI file does.
        song, send = self.tick + self.score.bars[0].skipped, self._sender.output.send
        if not self._clock_runs and song % SIXTEENTH == 0:
            high, low = divmod(song // SIXTEENTH % 2**14, 128)
            send(bytes((SONG_POSITION, low, high)), at)
            send(bytes((CONTINUE if song else START,)), at)
            self._clock_runs = True
        if self._clock_runs and song % PULSE == 0:
            send(bytes((CLOCK,)), at)
