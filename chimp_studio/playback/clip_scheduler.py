"""Keeps the singers ahead of the scheduler, and starts each of their clips at its moment.

Wherever a voice has no clip yet, the scheduler plays its notes on the organ, so the music never waits.
"""

from collections.abc import Callable
from itertools import count
from math import inf

import numpy as np

from chimp_studio.document.mixer import Mixer
from chimp_studio.playback.clips import Clip, Lap, Leg, Sample, SampleOutput, SingingRequest
from chimp_studio.playback.instruments import RATE
from chimp_studio.playback.scheduler import Scheduler
from chimp_studio.singing.phrase import LEAD_SECONDS

_KEYS = count()
_FADE_IN_SECONDS = 0.04
_REMIND_SECONDS = 1.0  # how often the singers are told how far the music has got


class ClipScheduler:
    """Call `advance` when it is `due`, and after any change to the scheduler or mixer."""

    def __init__(
        self, scheduler: Scheduler, output: SampleOutput, ask: Callable[[SingingRequest], None]
    ) -> None:
        self.due = inf
        self._scheduler, self._output, self._ask = scheduler, output, ask
        self._clips: dict[int, Clip] = {}
        self._sounding: dict[int, int] = {}  # the voice of each clip that has begun, by its key
        self._asked: object = None
        self._asked_at = -inf

    def receive(self, clip: Clip) -> None:
        self._clips = {key: old for key, old in self._clips.items() if not clip.supersedes(old)}
        self._clips[next(_KEYS)] = clip

    def has(self, lap: Lap, voice: int, tick: int) -> bool:
        return any(
            clip.lap == lap and clip.cue.voice == voice and clip.cue.start <= tick < clip.cue.end
            for clip in self._clips.values()
        )

    def notice(self) -> float:
        """The seconds that the first consonants need before the first beat."""
        lead, tick = round(LEAD_SECONDS * RATE), self._scheduler.tick
        first = (clip.samples[:lead] for clip in self._clips.values() if clip.cue.start == tick)
        sounding = (lead - int(np.argmax(each != 0)) for each in first if each.any())
        return _FADE_IN_SECONDS + max(sounding, default=0) / RATE

    def replaces_organ(self, voice: int, mixer: Mixer) -> bool:
        """Whether a voice is left to the singers at the scheduler's tick."""
        alone = voice in mixer.sung and not mixer.singing.accompanied
        return alone and self.has(self._scheduler.lap, voice, self._scheduler.tick)

    def request(self, now: float, legs: tuple[Leg, ...], mixer: Mixer) -> None:
        """Ask for what these legs need, unless that has just been done."""
        asked = [(leg.lap, leg.score, leg.end) for leg in legs], mixer.singing, mixer.sung
        if asked != self._asked or now - self._asked_at > _REMIND_SECONDS:
            self._asked, self._asked_at = asked, now
            ticks = {leg.lap: leg.tick for leg in legs}
            self._clips = {
                key: clip
                for key, clip in self._clips.items()
                if clip.lap in ticks and (clip.cue.end > ticks[clip.lap] or key in self._sounding)
            }
            self._ask(SingingRequest(legs, mixer.singing, mixer.sung, playing=True))

    def advance(self, now: float, mixer: Mixer) -> None:
        scheduler, wanted, self.due = self._scheduler, {}, inf
        ends = {leg.lap: leg.end for leg in scheduler.legs()}
        heard = [v for v in mixer.sung if mixer.audible(v) and not scheduler.is_recorded(v)]
        for key, (lap, cue, samples) in self._clips.items():
            if cue.start < ends.get(lap, 0) and cue.voice in heard:
                begins = scheduler.time_of(lap, cue.tick) - LEAD_SECONDS
                if begins > now and key not in self._sounding:
                    self.due = min(self.due, begins)
                elif (gone := max(0, round((now - begins) * RATE))) < len(samples):
                    wanted[key] = cue.voice
                    if key not in self._sounding:
                        self._output.play_sample(Sample(key, cue.voice, samples[gone:]), now)
        for key in self._sounding.keys() - wanted.keys():
            self._output.play_sample(Sample(key, self._sounding[key]), now)
        self._sounding = wanted

    def silence(self, now: float) -> None:
        for key, voice in self._sounding.items():
            self._output.play_sample(Sample(key, voice), now)
        self._clips, self._sounding, self._asked, self.due = {}, {}, None, inf
