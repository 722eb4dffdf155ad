"""What passes between the player, the process that sings for it, and the synthesiser."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from chimp_studio.document.mixer import Singing
from chimp_studio.music import Score
from chimp_studio.singing.phrase import Phrase


class Lap(NamedTuple):
    """One run through a verse, or round a loop, from the tick `start`. Each has a new `number`."""

    number: int
    verse: int
    start: int


class Leg(NamedTuple):
    """The ticks of a lap that are still to come."""

    lap: Lap
    score: Score
    tick: int
    end: int


class SingingRequest(NamedTuple):
    """What the singers should have ready. While nothing plays, they only prepare and send nothing."""

    legs: tuple[Leg, ...]
    singing: Singing
    voices: tuple[int, ...]
    playing: bool


class Cue(NamedTuple):
    """What one voice sings from `start` up to `end`, if anything. The phrase's first note is at `tick`."""

    voice: int
    start: int
    end: int
    tick: int
    phrase: Phrase | None


class Clip(NamedTuple):
    """A cue as it has been sung."""

    lap: Lap
    cue: Cue
    samples: np.ndarray

    def supersedes(self, other: "Clip") -> bool:
        same = (self.lap, self.cue.voice) == (other.lap, other.cue.voice)
        return same and self.cue.start < other.cue.end and other.cue.start < self.cue.end


class Sample(NamedTuple):
    """Begins a recording in a voice; or, with no `samples`, fades out the one that has this `key`."""

    key: int
    voice: int
    samples: np.ndarray | None = None


@runtime_checkable
class SampleOutput(Protocol):
    """An output that plays recordings too, as the synthesiser does and no MIDI port can."""

    def play_sample(self, sample: Sample, at: float) -> None: ...
