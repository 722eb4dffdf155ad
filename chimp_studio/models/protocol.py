"""What a model is asked, and what it answers. Studio and the thesis's models all stand behind this."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from chimp_studio.harmony.cadences import ChordPattern
from chimp_studio.models.controls import Ban, Link
from chimp_studio.music import FOREVER, QUARTER, Line, Note, Region, Score

REQUESTED = 60.0  # the cost of missing a chord or cadence that the musician asked for: more than any rule's
LONG_GAP = 4 * QUARTER  # from here on, silence is filled with new music and not by stretching the old


class PinnedChord(NamedTuple):
    """A chord for these `voices` between two ticks. `core` is its triad or seventh, as pitch classes."""

    start: int
    end: int
    voices: tuple[int, ...]
    pattern: ChordPattern
    core: int
    symbol: bool


class SoftConstraint(NamedTuple):
    """Between two ticks these `voices` should fit one of the patterns, at its cost, or pay `strength`."""

    start: int
    end: int
    voices: tuple[int, ...]
    choices: tuple[tuple[ChordPattern, float], ...]
    strength: float


class Requests(Protocol):
    """All that is asked between two ticks, whether it was asked there or at the other end of a link."""

    def fixed(self, region: Region, span: tuple[int, int] = (0, FOREVER)) -> list[Line]:
        """The notes that must stay, within a `span` round the region: all outside it, and the pins in it."""

    def bans(self, start: int, end: int) -> list[Ban]: ...

    def chords(self, start: int, end: int) -> list[PinnedChord]: ...

    def cadences(self, start: int, end: int) -> list[SoftConstraint]: ...

    def syllables(self, start: int, end: int) -> list[int]:
        """The ticks at which the tune must strike a note."""

    def repeats(self, start: int, end: int) -> list[Link]:
        """From each stretch here to every other that is the same, however many links away."""


class Draft(NamedTuple):
    """New notes for a region. They may run past it, and over the `fixed` notes, which win."""

    region: Region
    lines: Sequence[Sequence[Note]]
    fixed: Sequence[Line]


class Model(Protocol):
    """A model that is `as_published` is there to be studied, so its notes are neither linked nor repaired."""

    as_published: bool

    def warm(self, score: Score) -> None:
        """Load now all that the first edit would otherwise wait for."""

    def take(
        self,
        score: Score,
        requests: Requests,
        region: Region,
        rng: np.random.Generator,
        closeness: float,
        likeliest: bool,
    ) -> Draft | None:
        """Write the region anew. `closeness` is what keeping a present note is worth, in nats."""

    def mend(
        self,
        score: Score,
        requests: Requests,
        edit: Region,
        bounds: Region,
        chance: Callable[[], np.random.Generator],
        slack: int,
    ) -> Draft | None:
        """Change as little as may be round an edit, within `bounds`; more for each step of `slack`.

        `chance` gives the random numbers, which take time to seed and are seldom needed.
        """
