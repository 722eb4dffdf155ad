"""Keys and modes."""

import re
from functools import cache
from typing import NamedTuple

from chimp_studio.errors import InputError
from chimp_studio.music.pitch import (
    NAME_PATTERN,
    Spelled,
    parse_spelling,
    pitch_class,
    spelling_from,
    spelling_name,
)

# How many fifths the tonic lies above the major tonic of the same signature.
MODES = {"major": 0, "minor": 3, "dorian": 2, "phrygian": 4, "lydian": -1, "mixolydian": 1}
_OTHER_NAMES = {"maj": "major", "ionian": "major", "m": "minor", "min": "minor", "aeolian": "minor"}


class Key(NamedTuple):
    """A signature, in sharps (negative for flats), and one of MODES. There are few, so answers are cached."""

    fifths: int = 0
    mode: str = "major"

    @classmethod
    def parse(cls, text: str) -> "Key":
        """Read "G minor", "Bb", "f#m", "E-flat major" or "D dorian". A lone small letter is minor."""
        plain = re.sub(r"(?i)[- ]?flat", "b", re.sub(r"(?i)[- ]?sharp", "#", text.strip()))
        match = re.fullmatch(rf"({NAME_PATTERN})[- ]*([A-Za-z]*)", plain)
        if match:
            word = "major" if match[2] == "M" else match[2].lower()
            mode = _OTHER_NAMES.get(word, word) or ("minor" if plain[0].islower() else "major")
            if mode in MODES:
                fifths = parse_spelling(match[1]) - MODES[mode]
                if abs(fifths) > 7:
                    simpler = cls.on(cls(fifths, mode).tonic, mode)
                    raise InputError(f"“{text}” needs double accidentals; use {simpler}.")
                return cls(fifths, mode)
        raise InputError(f"“{text}” is not a key; write one like “G minor”, “Bb major” or “D dorian”.")

    @classmethod
    def on(cls, tonic: int, mode: str) -> "Key":
        """The key on this pitch class with the simplest signature."""
        return cls(spelling_from(tonic, MODES[mode] - 6) - MODES[mode], mode)

    @property
    def tonic_spelling(self) -> int:
        return self.fifths + MODES[self.mode]

    @property
    @cache  # noqa: B019
    def tonic(self) -> int:
        """The tonic's pitch class."""
        return pitch_class(self.tonic_spelling)

    @property
    @cache  # noqa: B019
    def home(self) -> int:
        """The tonic of the harmony. Bach ends a Phrygian tune on the dominant of a minor key."""
        return (self.tonic + 5 * (self.mode == "phrygian")) % 12

    @property
    def minor(self) -> bool:
        """Whether the third above the tonic is minor."""
        return MODES[self.mode] >= 2

    @property
    @cache  # noqa: B019
    def scale(self) -> tuple[int, ...]:
        """The signature's seven pitch classes, rising from the tonic."""
        classes = (pitch_class(self.fifths + step) for step in range(-1, 6))
        return tuple(sorted(classes, key=lambda pitch: (pitch - self.tonic) % 12))

    def spell(self, pitch: int) -> Spelled:
        """The usual name of a pitch in this key, knowing nothing of its chord."""
        return Spelled(pitch, spelling_from(pitch, self.tonic_spelling - (5 if self.minor else 3)))

    def __str__(self) -> str:
        return f"{spelling_name(self.tonic_spelling)} {self.mode}"
