"""How each voice is played."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from chimp_studio.music import Choir, Score
from chimp_studio.music.choir import KEYBOARD

# The built-in sounds, by their General MIDI programs.
SOUNDS = {"organ": 19, "flutes": 73, "choir": 52, "strings": 48}
SINGERS = "singers"
SOUND_NAMES = (*SOUNDS, SINGERS)
Syllables = Literal["words", "sol-fa", "ah"]
Language = Literal["auto", "english", "latin"]
# By the number of voices. Neighbours stand on opposite sides, so that each line can be followed.
_PANS = {
    2: (48, 80),
    3: (40, 88, 64),
    4: (40, 80, 52, 88),
    5: (36, 92, 50, 78, 64),
    6: (36, 76, 44, 84, 52, 92),
}


class ChannelStrip(NamedTuple):
    """One voice's settings, as MIDI numbers counted from 0.

    In a voice that is `sung`, the program accompanies the singers, or stands in for them.
    """

    channel: int
    program: int = SOUNDS["organ"]
    volume: int = 100
    pan: int = 64
    mute: bool = False
    solo: bool = False
    sung: bool = False


@dataclass(frozen=True)
class Singing:
    """How the singers sing. Each respelling is a word in plain spelling, and how it should sound.

    `verse` counts from 0, and None has them all sung in turn.
    """

    soloists: bool = False
    accompanied: bool = False
    syllables: Syllables = "words"
    language: Language = "auto"
    respellings: tuple[tuple[str, str], ...] = ()
    verse: int | None = None

    def verses(self, score: Score) -> tuple[int, ...]:
        """Those that are sung. With no words to sing there is one, since all would sound the same."""
        worded = tuple(at for at, verse in enumerate(score.verses) if verse and self.syllables == "words")
        return (self.verse,) if self.verse in worded else worded or (0,)


def default_channel_strips(count: int) -> tuple[ChannelStrip, ...]:
    return tuple(ChannelStrip(voice, pan=pan) for voice, pan in enumerate(_PANS.get(count, ())))


@dataclass(frozen=True)
class Mixer:
    strips: tuple[ChannelStrip, ...] = default_channel_strips(4)
    singing: Singing = Singing()
    room: bool = True

    @property
    def sung(self) -> tuple[int, ...]:
        """The voices that the singers take."""
        return tuple(voice for voice, strip in enumerate(self.strips) if strip.sung)

    def audible(self, voice: int) -> bool:
        strip = self.strips[voice]
        return not strip.mute and (strip.solo or not any(other.solo for other in self.strips))

    def changed(self, voices: Iterable[int] | None = None, **settings: Any) -> "Mixer":
        """The same mixer with some of Strip's fields set anew for `voices`, or for all."""
        chosen = set(range(len(self.strips)) if voices is None else voices)
        strips = tuple(s._replace(**settings) if v in chosen else s for v, s in enumerate(self.strips))
        return replace(self, strips=strips)

    def with_sound(self, sound: str | int, voices: Iterable[int] | None = None) -> "Mixer":
        """`sound` is one of SOUND_NAMES, or a General MIDI program."""
        if isinstance(sound, int):
            return self.changed(voices, program=sound, sung=False)
        return self.changed(voices, program=SOUNDS.get(sound, SOUNDS["organ"]), sung=sound == SINGERS)

    def with_sound_for(self, choir: Choir, sound: str) -> "Mixer":
        """Every voice takes the sound, but a keyboard part is never sung."""
        played = [at for at, voice in enumerate(choir) if voice.role == KEYBOARD]
        return self.with_sound(sound).changed(played, sung=False)

    def with_singing(self, **settings: Any) -> "Mixer":
        return replace(self, singing=replace(self.singing, **settings))

    def for_rehearsal(self, *leads: int) -> "Mixer":
        """Some voices to the fore and in the middle, with the others 14 dB behind them."""
        return self.changed(volume=56, mute=False, solo=False).changed(leads, volume=127, pan=64)

    def resized(self, count: int) -> "Mixer":
        """For another number of voices, each with the sound that stood at its height in the choir."""
        strips, last = default_channel_strips(count), len(self.strips) - 1
        if not self.strips:
            return replace(self, strips=strips)
        nearest = [self.strips[round(voice * last / (count - 1))] for voice in range(len(strips))]
        # Channels that the musician chose are those that an instrument listens on.
        routed = any(strip.channel != voice for voice, strip in enumerate(self.strips))
        fitted = (
            new._replace(program=old.program, sung=old.sung, channel=old.channel if routed else new.channel)
            for new, old in zip(strips, nearest, strict=True)
        )
        return replace(self, strips=tuple(fitted))
