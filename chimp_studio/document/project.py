"""The project: one frozen value that is the saved file, the undo entry and the worker's input."""

from dataclasses import dataclass, field
from typing import NamedTuple

from chimp_studio.document.mixer import ChannelStrip, Mixer
from chimp_studio.models.controls import Controls
from chimp_studio.music import Line, Region, Score
from chimp_studio.text.controls import Hint, WordControls


class Take(NamedTuple):
    """An alternative that the musician kept: every voice's notes within a region."""

    name: str
    region: Region
    voices: tuple[Line, ...]


@dataclass(frozen=True)
class Section:
    """A part of an arrangement, which is edited as a piece of its own. `kind` names its treatment.

    It sets the `refrain` in place of the verse, and lies `semitones` above the stanza's key.
    """

    kind: str
    score: Score
    controls: Controls
    refrain: bool = False
    semitones: int = 0
    takes: tuple[Take, ...] = ()
    hints: tuple[Hint, ...] = ()


@dataclass(frozen=True)
class Arrangement:
    """`stanza` is the plain setting of the verse, with all the words, and then that of any refrain.

    The project's own score is the `open` section. `sections` has that one as the others last followed it.
    `strips` keeps the mixer's settings by the names of the voices, since no section has them all.
    """

    stanza: tuple[Section, ...]
    sections: tuple[Section, ...]
    open: int = 0
    strips: tuple[tuple[str, ChannelStrip], ...] = ()


@dataclass(frozen=True)
class Project:
    """A mixer made for another number of voices is fitted to the score's choir."""

    score: Score
    controls: Controls = field(default_factory=Controls)
    words: WordControls = field(default_factory=WordControls)
    mixer: Mixer = field(default_factory=Mixer)
    takes: tuple[Take, ...] = ()
    arrangement: Arrangement | None = None

    def __post_init__(self) -> None:
        if len(self.mixer.strips) != len(self.score.choir):
            object.__setattr__(self, "mixer", self.mixer.resized(len(self.score.choir)))
