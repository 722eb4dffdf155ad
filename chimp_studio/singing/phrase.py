"""What one voice sings in one breath, in seconds from its first note. Equal phrases sound the same."""

from typing import NamedTuple

from chimp_studio.singing.phones import Text

LEAD_SECONDS = 0.3  # of sound before the first note, for its consonants
TAIL_SECONDS = 0.1
FULL_SCALE = 2**13  # stands for 1 in a sung phrase's 16-bit samples, so that no peak is clipped


class SungNote(NamedTuple):
    """A note as it is performed. Its amplitude, where 1 is mezzo-forte, goes from `loudness` to `final`."""

    start: float
    end: float
    pitch: int
    loudness: float = 1.0
    final: float = 1.0


class SyllableSpan(NamedTuple):
    """The text's syllable number `syllable` has its vowel at `start`, and is over by `end`."""

    syllable: int
    start: float
    end: float


class Phrase(NamedTuple):
    """`section` tells the voices apart, so that two in unison are not the same people."""

    speaker: str
    text: Text
    spans: tuple[SyllableSpan, ...]
    tones: tuple[SungNote, ...]
    section: int = 0
    solo: bool = False

    @property
    def seconds(self) -> float:
        return self.spans[-1].end
