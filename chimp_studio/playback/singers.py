"""The process that sings ahead of the player, a line of one voice at a time, the most urgent first."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from heapq import merge
from operator import itemgetter
from queue import SimpleQueue
from traceback import format_exc
from typing import Any

import numpy as np

from chimp_studio.child import connect_to_parent
from chimp_studio.document.changes import Mirror
from chimp_studio.errors import InputError, complaint
from chimp_studio.playback import cues
from chimp_studio.playback.clips import Clip, Cue, Lap, SingingRequest
from chimp_studio.playback.reports import Crash, Notice, Unsung
from chimp_studio.singing import underlay
from chimp_studio.singing.renderer import Renderer

_AHEAD_SECONDS = 12.0
_URGENT_SECONDS = 3.0  # a line that is due within this, and has no sound yet, goes before any correction
_SPOKEN_AHEAD_SECONDS = 90.0  # while nothing plays, so that playing can start anywhere without the models
_NOTHING = np.zeros(0, np.int16)

_unknown_words = lru_cache(maxsize=1)(underlay.unknown_words)


class Singers:
    """Keeps a record of what it has sent, and sends only what differs from that."""

    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._sent: list[Clip] = []
        self._cue_sheet = lru_cache(maxsize=24)(cues.CueSheet)

    def take(self, request: SingingRequest) -> None:
        """Every request must be taken, in turn, even if there is no time to answer it."""
        self._request = request
        ticks = {leg.lap: leg.tick for leg in request.legs}
        self._sent = [clip for clip in self._sent if clip.cue.end > ticks.get(clip.lap, clip.cue.end)]

    def fill(self) -> Iterator[Clip | None]:
        """Work through the last request. Yields after each step, so that a newer request can break in."""
        if not self._request.playing:
            for seconds, _, cue in self._cues(_SPOKEN_AHEAD_SECONDS):
                if cue.phrase:
                    (self._renderer.sing if seconds < _AHEAD_SECONDS else self._renderer.learn)(cue.phrase)
                    yield None
            return
        sent = {(clip.lap, clip.cue) for clip in self._sent}
        due = [
            (s, Clip(lap, cue, _NOTHING))
            for s, lap, cue in self._cues(_AHEAD_SECONDS)
            if (lap, cue) not in sent
        ]
        due.sort(key=lambda pair: pair[0] > _URGENT_SECONDS or any(map(pair[1].supersedes, self._sent)))
        for _, clip in due:
            samples = self._renderer.sing(clip.cue.phrase) if clip.cue.phrase else _NOTHING
            self._sent = [*(old for old in self._sent if not clip.supersedes(old)), clip]
            yield clip._replace(samples=samples)

    def _cues(self, ahead: float) -> Iterator[tuple[float, Lap, Cue]]:
        """In order of time, each with the seconds until it is due."""
        return merge(*(self._cues_of(voice, ahead) for voice in self._request.voices), key=itemgetter(0))

    def _cues_of(self, voice: int, ahead: float) -> Iterator[tuple[float, Lap, Cue]]:
        passed = 0.0
        for lap, score, tick, end in self._request.legs:
            # The mixer of a larger choir can arrive a beat before its score.
            if voice >= len(score.choir):
                return
            sheet = self._cue_sheet(score, voice, self._request.singing)
            seconds = sheet.tempo_map.seconds
            for stretch in sheet.stretches(lap.verse, lap.start, end, tick):
                if (due := passed + seconds(stretch.start) - seconds(tick)) > ahead:
                    return
                yield due, lap, sheet.cue(stretch)
            passed += seconds(end) - seconds(tick)


def main() -> None:
    requests: SimpleQueue[Any] = SimpleQueue()
    parent = connect_to_parent(lambda request: requests.put(request) if request else os._exit(0))
    if hasattr(os, "nice"):
        os.nice(3)  # a pin is answered first
    singers, mirror = Singers(Renderer()), Mirror()
    told: set[str] = set()
    try:
        while True:
            request = requests.get()
            legs = tuple(leg._replace(score=mirror.unpack(leg.score)) for leg in request.legs)
            singers.take(request._replace(legs=legs))
            if not requests.empty():
                continue
            for clip in singers.fill():
                if clip:
                    parent.send(clip)
                if not requests.empty():
                    break
            else:
                unknown = _unknown_words(replace(legs[0].score, voices=()), request.singing)
                if new := [word for word in unknown if word not in told]:
                    told.update(new)
                    parent.send(Unsung(tuple(new)))
    except (InputError, OSError) as error:
        parent.send(Notice(f"The singers cannot sing, so the organ plays. {complaint(error)}"))
    except Exception:
        parent.send(Crash(format_exc()))
    # The player ends this process once it has heard why.
    while True:
        requests.get()


if __name__ == "__main__":
    main()
