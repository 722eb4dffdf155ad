"""Decides when the singers' process runs: it starts when they are wanted, and ends when they are not."""

from collections.abc import Callable
from math import inf

from chimp_studio.document.changes import Mirror
from chimp_studio.document.project import Project
from chimp_studio.playback.clip_scheduler import ClipScheduler
from chimp_studio.playback.clips import Clip, Lap, Leg, SampleOutput, SingingRequest
from chimp_studio.playback.reports import Notice, Unsung, VoicesMissing
from chimp_studio.playback.scheduler import Scheduler
from chimp_studio.playback.sender import Sender
from chimp_studio.playback.settings import SILENCE
from chimp_studio.playback.workers import Workers
from chimp_studio.singing.voices import VOICES

JOB = "singers"
IDLE_SECONDS = 90.0  # after which their memory is given back
_SETTLE_SECONDS = 0.3  # after an edit while nothing plays, so that a drag is sung only once


class LiveSingers:
    def __init__(
        self, scheduler: Scheduler, sender: Sender, workers: Workers, report: Callable[[object], None]
    ) -> None:
        self._scheduler, self._sender, self._workers, self._report = scheduler, sender, workers, report
        self._project = SILENCE
        self._clips: ClipScheduler | None = None
        self._prepare_at = self._idle_at = inf
        self._waiting = self._failed = False
        self._told: object = None

    @property
    def due(self) -> float:
        return min(self._prepare_at, self._idle_at, self._clips.due if self._clips else inf)

    def follow(self, now: float, project: Project | None = None) -> None:
        """Call after the project, the settings or the output have changed, or the voices have arrived."""
        self._project = project or self._project
        if not self._project.mixer.sung or self._obstacle():
            self._stop(now)
            if self._scheduler.playing:
                self._tell_obstacle()
        elif self._scheduler.playing:
            self._start()
        else:
            self._prepare_at = now + _SETTLE_SECONDS

    def before_playing(self, now: float) -> float:
        """Returns the longest that the music should wait for them."""
        self._failed, self._prepare_at = False, inf
        if not self._scheduler.playing:
            self._told = None
        if self._clips:
            self._clips.silence(now)
        self._waiting = bool(self._project.mixer.sung) and not self._tell_obstacle() and self._start()
        return self._scheduler.settings.wait_seconds * self._waiting

    def advance(self, now: float) -> None:
        scheduler, mixer = self._scheduler, self._project.mixer
        if self._prepare_at <= now:
            self._prepare(now)
        if not (clips := self._clips):
            return
        if scheduler.playing:
            self._idle_at = now + IDLE_SECONDS
            clips.request(now, scheduler.legs(), mixer)
            if self._waiting and all(clips.has(scheduler.lap, voice, scheduler.tick) for voice in mixer.sung):
                self._waiting = False
                scheduler.end_wait(now, clips.notice())
            clips.advance(now, mixer)
        elif self._idle_at <= now:
            self._stop(now)
        else:
            clips.silence(now)

    def answer(self, now: float, answer: object) -> None:
        if isinstance(answer, Clip):
            if self._clips and self._scheduler.playing:
                self._clips.receive(answer)
            return
        if not isinstance(answer, Unsung):
            self._failed = True
            self._stop(now)
        self._report(answer)

    def _obstacle(self) -> Notice | None:
        if not isinstance(self._sender.output, SampleOutput):
            return Notice(
                "The singers are heard only through the built-in sound, so the port plays the notes."
            )
        if self._scheduler.settings.follow_clock:
            return Notice("The singers cannot follow an outside clock, so the organ plays.")
        return None

    def _tell_obstacle(self) -> bool:
        obstacle = self._project.mixer.sung and (self._obstacle() or (not VOICES.ready and VoicesMissing()))
        if obstacle and obstacle != self._told:
            self._told = obstacle
            self._report(obstacle)
        return bool(obstacle)

    def _start(self) -> bool:
        output, scheduler, project = self._sender.output, self._scheduler, self._project
        if not self._clips and not self._failed and isinstance(output, SampleOutput) and VOICES.ready:
            self._send, self._mirror = self._workers.start_worker(JOB), Mirror()
            self._clips = ClipScheduler(scheduler, output, self._ask)
            scheduler.is_sung = self._is_sung
        if self._clips:
            scheduler.set_verses(project.mixer.singing.verses(project.score))
        return self._clips is not None

    def _is_sung(self, voice: int) -> bool:
        return self._clips is not None and self._clips.replaces_organ(voice, self._project.mixer)

    def _prepare(self, now: float) -> None:
        self._prepare_at = inf
        if not self._scheduler.playing and self._start():
            score, mixer = self._project.score, self._project.mixer
            legs = tuple(
                Leg(Lap(0, verse, 0), score, 0, score.length) for verse in mixer.singing.verses(score)
            )
            self._ask(SingingRequest(legs, mixer.singing, mixer.sung, playing=False))
            self._idle_at = now + IDLE_SECONDS

    def _ask(self, request: SingingRequest) -> None:
        self._send(
            request._replace(
                legs=tuple(leg._replace(score=self._mirror.pack(leg.score)) for leg in request.legs)
            )
        )

    def _stop(self, now: float) -> None:
        self._prepare_at = self._idle_at = inf
        if self._clips:
            self._clips.silence(now)
            self._clips = None
            self._workers.stop_worker(JOB)
            self._scheduler.set_verses((0,))
            self._scheduler.end_wait(now, 0)
