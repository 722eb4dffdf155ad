"""Turns who holds which pitch into MIDI messages, so that no note is left sounding.

Nothing else sends a note. Each source, such as the piece or the keyboard, says what it holds now, and the
sender sends the difference from what sounds.
"""

from collections.abc import Collection
from typing import NamedTuple, Protocol

from chimp_studio.document.mixer import Mixer
from chimp_studio.music.expression import UNMARKED

NOTE_OFF, NOTE_ON, CONTROL, PROGRAM = 0x80, 0x90, 0xB0, 0xC0
VOLUME, PAN, SUSTAIN, REVERB, ALL_SOUND_OFF, ALL_NOTES_OFF = 7, 10, 64, 91, 120, 123
DRUMS = 9
HIGH_CLICK, LOW_CLICK = 76, 77  # General MIDI's wood blocks
_ECHO_SECONDS = 0.03


class Output(Protocol):
    """A MIDI port or the synthesiser. A `built_in` one gives each voice a channel of its own."""

    built_in: bool
    latency_seconds: float

    def send(self, message: bytes, at: float) -> None: ...


class HeldNote(NamedTuple):
    """A note that is `played` by the musician is heard even in a muted voice."""

    voice: int
    pitch: int
    played: bool = False
    velocity: int = UNMARKED


class Sender:
    def __init__(self, output: Output, mixer: Mixer) -> None:
        self.output = output
        self._mixer = mixer
        self._held: dict[str, Collection[HeldNote]] = {}
        self._sounding: set[tuple[int, int]] = set()
        self._set_up: dict[bytes, int] = {}
        self._struck_at: dict[bytes, float] = {}

    def hold(
        self, source: str, notes: Collection[HeldNote], at: float, struck: Collection[HeldNote] = ()
    ) -> None:
        """Sound `notes` in place of all that `source` held. Those `struck` always begin anew."""
        self._held[source] = notes
        self._update_notes(at, struck)

    def set_mixer(self, mixer: Mixer, at: float) -> None:
        self._mixer = mixer
        if self._set_up:
            self._set_up_channels(at)
        self._update_notes(at)

    def set_output(self, output: Output, at: float) -> None:
        """Release all on the old output, and carry on with the same notes on the new one."""
        self._release(self._sounding, at)
        self.output, self._sounding, self._set_up = output, set(), {}
        self._update_notes(at)

    def refresh(self, at: float) -> None:
        """Send every program, volume and pan again, for an instrument that began to listen late."""
        self._set_up = {}
        self._set_up_channels(at)

    def click(self, accent: bool, at: float) -> None:
        block = HIGH_CLICK if accent else LOW_CLICK
        self._strike(DRUMS, block, UNMARKED, at)
        self._release({(DRUMS, block)}, at)

    def release_all(self, at: float) -> None:
        self._held.clear()
        self._update_notes(at)

    def panic(self, at: float) -> None:
        """Also silence whatever others have left sounding, on every channel."""
        self.release_all(at)
        for channel in range(16):
            for control in (SUSTAIN, ALL_NOTES_OFF, ALL_SOUND_OFF):
                self.output.send(bytes((CONTROL | channel, control, 0)), at)

    def is_echo(self, message: bytes, at: float) -> bool:
        """Whether an incoming note is one of ours, sent straight back by a DAW or a loop of cables."""
        return not self.output.built_in and at - self._struck_at.pop(message, -1.0) < _ECHO_SECONDS

    def _strip(self, voice: int) -> int:
        """A passage from another piece, or a note held as the choir changes, may have voices to spare."""
        return min(voice, len(self._mixer.strips) - 1)

    def _channel(self, voice: int) -> int:
        voice = self._strip(voice)
        return voice + (voice >= DRUMS) if self.output.built_in else self._mixer.strips[voice].channel

    def _keys(self, notes: Collection[HeldNote]) -> dict[tuple[int, int], int]:
        """The velocity for each channel and pitch."""
        heard = (
            note for note in sorted(notes) if note.played or self._mixer.audible(self._strip(note.voice))
        )
        return {(self._channel(n.voice), n.pitch): n.velocity for n in heard if 0 <= n.pitch < 128}

    def _update_notes(self, at: float, struck: Collection[HeldNote] = ()) -> None:
        # Voices in unison on one channel share a key, which stays down until the last of them leaves it.
        wanted = self._keys([note for notes in self._held.values() for note in notes])
        kept = self._sounding.intersection(wanted).difference(self._keys(struck))
        self._release(self._sounding - kept, at)
        if wanted and not self._set_up:
            self._set_up_channels(at)
        for (channel, pitch), velocity in wanted.items():
            if (channel, pitch) not in kept:
                self._strike(channel, pitch, velocity, at)
        self._sounding = set(wanted)

    def _strike(self, channel: int, pitch: int, velocity: int, at: float) -> None:
        message = bytes((NOTE_ON | channel, pitch, velocity))
        self._struck_at[message] = at
        self.output.send(message, at)

    def _release(self, keys: set[tuple[int, int]], at: float) -> None:
        for channel, pitch in sorted(keys):
            self.output.send(bytes((NOTE_OFF | channel, pitch, 0)), at)

    def _set_up_channels(self, at: float) -> None:
        wanted: dict[bytes, int] = {}
        for voice, strip in enumerate(self._mixer.strips):
            # Of the voices that share a channel, the highest sets it up.
            channel = self._channel(voice)
            wanted.setdefault(bytes((PROGRAM | channel,)), strip.program)
            wanted.setdefault(bytes((CONTROL | channel, VOLUME)), strip.volume)
            wanted.setdefault(bytes((CONTROL | channel, PAN)), strip.pan)
        if self.output.built_in:
            wanted[bytes((CONTROL, REVERB))] = 127 * self._mixer.room
        for head, value in wanted.items():
            if self._set_up.get(head) != value:
                self.output.send(head + bytes((value,)), at)
        self._set_up = wanted
