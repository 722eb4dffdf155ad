"""Live harmony: a played note sounds at once, and the other voices join it when the improviser answers."""

from collections.abc import Callable

from chimp_studio.models.controls import Controls
from chimp_studio.music import Choir, Key
from chimp_studio.playback.reports import Harmonized
from chimp_studio.playback.sender import HeldNote, Sender


class Live:
    """`ask` sends a request to the improviser."""

    def __init__(self, sender: Sender, ask: Callable[[object], None]) -> None:
        self._sender, self._ask = sender, ask
        self._basis: tuple[Key, Controls, int, Choir] | None = None
        self._voice = 0
        self._played: tuple[HeldNote, float] | None = None

    def prepare(self, key: Key, controls: Controls, voice: int, choir: Choir) -> None:
        if self._basis != (key, controls, voice, choir):
            self._basis, self._voice = (key, controls, voice, choir), voice
            self._ask(("begin", key, controls, voice, choir))

    def press(self, pitch: int, at: float) -> None:
        """The newest note takes over from any that is still held."""
        note = HeldNote(self._voice, pitch, played=True)
        self._played = note, at
        self._ask(("chord", pitch, at))
        self._sender.hold("live", [note], at, struck=[note])

    def release(self, pitch: int, at: float) -> None:
        if self._played and self._played[0].pitch == pitch:
            self.let_go(at)

    def let_go(self, at: float) -> None:
        self._played = None
        self._sender.hold("live", (), at)

    def answer(self, answer: Harmonized, now: float) -> None:
        if self._played and self._played[1] == answer.at:
            note = self._played[0]
            others = [
                HeldNote(voice, pitch) for voice, pitch in enumerate(answer.chord) if voice != note.voice
            ]
            self._sender.hold("live", [note, *others], now)
