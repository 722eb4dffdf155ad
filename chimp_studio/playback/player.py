"""The player: the piece, auditions and the musician's keys, through one sender.

It knows no device, process or clock. Each command is given the time, and `advance` is called when `due`.
"""

from collections.abc import Callable, Mapping
from math import inf

from chimp_studio.document.changes import Change, patched
from chimp_studio.document.project import Project
from chimp_studio.music import Region, Score
from chimp_studio.playback import live_singers
from chimp_studio.playback.endless import Endless
from chimp_studio.playback.keyboard import LET_GO, Keyboard
from chimp_studio.playback.live import Live
from chimp_studio.playback.reports import Harmonized, KeyMoved, Playhead, Stopped, Verse
from chimp_studio.playback.scheduler import CLOCK, CONTINUE, SIXTEENTH, SONG_POSITION, START, STOP, Scheduler
from chimp_studio.playback.sender import HeldNote, Output, Sender
from chimp_studio.playback.settings import SILENCE, VIRTUAL, Settings
from chimp_studio.playback.workers import Workers

CHORD_SECONDS = 0.6


class Player:
    def __init__(self, output: Output, report: Callable[[object], None], workers: Workers) -> None:
        self._report, self._workers = report, workers
        self._sender = Sender(output, SILENCE.mixer)
        self._piece = Scheduler(self._sender, "piece", SILENCE.score, self._piece_reports)
        self._passage = Scheduler(self._sender, "passage", SILENCE.score, lambda report: None)
        self._singers = live_singers.LiveSingers(self._piece, self._sender, workers, report)
        self._keyboard = Keyboard()
        self._project: Project = SILENCE
        self._live: Live | None = None
        self._endless: Endless | None = None
        self._chord_ends = inf
        self._song_tick = 0

    @property
    def due(self) -> float:
        return min(self._piece.due, self._passage.due, self._singers.due, self._chord_ends)

    def advance(self, now: float) -> None:
        if self._endless:
            self._endless.keep_ahead(self._project.controls)
        self._piece.advance(now)
        self._passage.advance(now)
        self._singers.advance(now)
        if self._chord_ends <= now:
            self._end_chord(now)

    def load(self, now: float, change: Change) -> None:
        self._project = patched(self._project, change)
        self._piece.load(self._project.score)
        self._sender.set_mixer(self._project.mixer, now)
        self._singers.follow(now, self._project)
        self._prepare_live()

    def configure(self, now: float, settings: Settings) -> None:
        if settings.live != bool(self._live):
            self.keys(now, LET_GO)
            self._live = Live(self._sender, self._workers.start_worker("live")) if settings.live else None
            if not settings.live:
                self._workers.stop_worker("live")
        if settings.endless != bool(self._endless):
            self._piece.next_verse = None
            self._endless = (
                Endless(self._piece, self._workers.start_worker("endless")) if settings.endless else None
            )
            if not settings.endless:
                self._workers.stop_worker("endless")
        self._piece.configure(settings, now)
        self._singers.follow(now)
        self._prepare_live()

    def set_output(self, now: float, output: Output) -> None:
        self._piece.stop_clock(now)
        self._sender.set_output(output, now)
        self._singers.follow(now)

    def voices_arrived(self, now: float) -> None:
        self._singers.follow(now)

    def play(self, now: float, tick: int, count_in: bool = False, verse: int = 0) -> None:
        self._passage.stop(now)
        self._end_chord(now)
        if not self._piece.playing:
            self._sender.refresh(now)
        wait = self._singers.before_playing(now)
        self._piece.start(tick, now, count_in=count_in, verse=verse, wait=wait)

    def stop(self, now: float) -> None:
        self._piece.stop(now)
        self._passage.stop(now)
        self._end_chord(now)

    def close(self, now: float) -> None:
        self.stop(now)
        self._singers.advance(now)
        self._sender.release_all(now)

    def panic(self, now: float) -> None:
        self.stop(now)
        self.keys(now, LET_GO)
        self._sender.panic(now)

    def chord(self, now: float, pitches: Mapping[int, int]) -> None:
        """Sound some voices briefly. While the piece plays, it will let the edit be heard itself."""
        if not self._piece.playing:
            self._passage.stop(now)
            notes = [HeldNote(voice, pitch) for voice, pitch in pitches.items()]
            self._sender.hold("chord", notes, now, struck=notes)
            self._chord_ends = now + CHORD_SECONDS

    def passage(self, now: float, score: Score, region: Region) -> None:
        """Play a stretch of any score once, in place of the piece."""
        self.stop(now)
        self._passage.load(score)
        self._passage.start(region.start, now, region.end)

    def midi(self, at: float, message: bytes) -> None:
        """A message from the input port."""
        settings = self._piece.settings
        if message[0] >= 0xF0:
            if settings.follow_clock:
                self._follow(message, at)
        elif not self._sender.is_echo(message, at):
            # An instrument that is both input and output sounds its own keys.
            itself = settings.input not in (None, VIRTUAL) and settings.input == settings.output
            self.keys(at, message, sound=not itself or self._sender.output.built_in)

    def keys(self, at: float, message: bytes, sound: bool = True) -> None:
        """A note or pedal message from any keyboard, the computer's included."""
        voice, playhead = self._piece.settings.voice, self._piece.playhead
        for pitch, down in self._keyboard.receive(message):
            if self._live:
                (self._live.press if down else self._live.release)(pitch, at)
            else:
                notes = [HeldNote(voice, held, played=True) for held in self._keyboard.sounding if sound]
                self._sender.hold("keys", notes, at, struck=notes[-1:] if down else [])
            # The musician plays to what is heard, which lags behind what is sent.
            tick = playhead.heading(at - self._sender.output.latency_seconds) if playhead else None
            self._report(KeyMoved(pitch, down, at, tick))

    def answered(self, now: float, job: str, answer: object) -> None:
        if job == live_singers.JOB:
            self._singers.answer(now, answer)
            return
        if job == "endless" and self._endless:
            self._endless.answer(answer.score if isinstance(answer, Verse) else None)
        if isinstance(answer, Harmonized) and self._live:
            self._live.answer(answer, now)
        if not isinstance(answer, Verse):
            self._report(answer)

    def _piece_reports(self, report: object) -> None:
        if isinstance(report, Playhead):
            report = report._replace(at=report.at + self._sender.output.latency_seconds)
        elif isinstance(report, Stopped):
            self._song_tick = self._piece.tick
        self._report(report)

    def _prepare_live(self) -> None:
        if self._live:
            score = self._project.score
            # A smaller choir arrives before the choice of a voice in it.
            voice = min(self._piece.settings.voice, len(score.choir) - 1)
            self._live.prepare(score.key, self._project.controls, voice, score.choir)

    def _end_chord(self, now: float) -> None:
        self._chord_ends = inf
        self._sender.hold("chord", (), now)

    def _follow(self, message: bytes, at: float) -> None:
        pickup = self._project.score.bars[0].skipped
        if message[0] == CLOCK:
            self._piece.pulse(at)
        elif message[0] == START:
            self.play(at, -pickup)
        elif message[0] == CONTINUE and not self._piece.playing:
            self.play(at, self._song_tick)
        elif message[0] == STOP:
            self._piece.stop(at)
        elif message[0] == SONG_POSITION:
            self._song_tick = (message[1] + 128 * message[2]) * SIXTEENTH - pickup
            if self._piece.playing:
                self.play(at, self._song_tick)
