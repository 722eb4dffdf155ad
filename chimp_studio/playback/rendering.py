"""A project as sound, through the scheduler, singers and synthesiser that play it aloud."""

import io
import wave
from collections.abc import Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.music.performance import performance
from chimp_studio.playback.clip_scheduler import ClipScheduler
from chimp_studio.playback.clips import Sample, SingingRequest
from chimp_studio.playback.instruments import RATE, Samples
from chimp_studio.playback.scheduler import Scheduler
from chimp_studio.playback.sender import HeldNote, Sender
from chimp_studio.playback.synthesiser import Synthesiser
from chimp_studio.playback.timing import TempoMap
from chimp_studio.singing.phrase import LEAD_SECONDS

if TYPE_CHECKING:
    from chimp_studio.singing.renderer import Renderer

LONGEST_MINUTES = 60
# Chords to sound before the piece, each with its length in seconds.
Prelude = Sequence[tuple[Sequence[HeldNote], float]]


class _Offline:
    """An output with nobody waiting on it."""

    built_in = True
    latency_seconds = 0.0

    def __init__(self) -> None:
        self.synthesiser = Synthesiser()
        self._frames = 0

    def send(self, message: bytes, at: float) -> None:
        self.synthesiser.receive(message)

    def play_sample(self, sample: Sample, at: float) -> None:
        self.synthesiser.receive(sample)

    def until(self, seconds: float) -> Samples:
        done, self._frames = self._frames, max(self._frames, round(seconds * RATE))
        return self.synthesiser.render(self._frames - done)


def render(
    project: Project,
    lead: int | None = None,
    *,
    verses: Sequence[int] | None = None,
    prelude: Prelude = (),
    count_in: bool = False,
    renderer: "Renderer | None" = None,
) -> Iterator[Samples]:
    """The sound, in blocks of shape (frames, 2). With `lead`, that voice is brought to the fore.

    Singers take every verse in turn, and other sounds play once, unless `verses` says otherwise. With singers
    and no count-in, the first beat comes after LEAD_SECONDS. A `renderer` keeps what is sung for other calls.
    """
    output = _Offline()
    mixer = project.mixer if lead is None else project.mixer.for_rehearsal(lead)
    sender, now = Sender(output, mixer), 0.0
    scheduler = Scheduler(sender, "piece", performance(project.score).score, lambda report: None)
    scheduler.set_verses(verses or _verses(project))
    sender.refresh(now)
    for chord, seconds in prelude:
        sender.hold("piece", chord, now, struck=chord)
        yield output.until(now := now + seconds)
    scheduler.start(0, now, count_in=count_in, wait=LEAD_SECONDS * (bool(mixer.sung) and not count_in))
    clips = _clip_scheduler(scheduler, output, renderer) if mixer.sung else None
    if clips:
        scheduler.is_sung = lambda voice: clips.replaces_organ(voice, mixer)
        # What nobody will hear need not be sung.
        mixer = mixer.changed([voice for voice in mixer.sung if not mixer.audible(voice)], sung=False)
    while scheduler.playing:
        if clips:
            clips.request(now, scheduler.legs(), mixer)
            clips.advance(now, mixer)
        yield output.until(now := min(scheduler.due, clips.due) if clips else scheduler.due)
        scheduler.advance(now)
    for tenths in count(1):
        if output.synthesiser.silent:
            return
        yield output.until(now + tenths / 10)


def minutes(project: Project, verses: Sequence[int] | None = None) -> float:
    score = performance(project.score).score
    return TempoMap.of(score).seconds(score.length) * len(verses or _verses(project)) / 60


def as_16_bits(block: Samples) -> np.ndarray:
    return (block * 32767).round().astype("int16")


def render_wav(project: Project, lead: int | None = None) -> bytes:
    """16-bit stereo at 44,100 Hz."""
    if (length := minutes(project)) > LONGEST_MINUTES:
        raise InputError(f"The piece lasts {length:.0f} minutes, and a WAV file may last {LONGEST_MINUTES}.")
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((2, 2, RATE, 0, "NONE", ""))
        for block in render(project, lead):
            writer.writeframesraw(as_16_bits(block).tobytes())
    return file.getvalue()


def _verses(project: Project) -> tuple[int, ...]:
    return project.mixer.singing.verses(performance(project.score).score) if project.mixer.sung else (0,)


def _clip_scheduler(scheduler: Scheduler, output: _Offline, renderer: "Renderer | None") -> ClipScheduler:
    """One whose requests are answered on the spot."""
    from chimp_studio.playback.singers import Singers
    from chimp_studio.singing.renderer import Renderer

    singers = Singers(renderer or Renderer())

    def fill(request: SingingRequest) -> None:
        singers.take(request)
        for clip in filter(None, singers.fill()):
            clips.receive(clip)

    clips = ClipScheduler(scheduler, output, fill)
    return clips
