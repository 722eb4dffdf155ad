"""The synthesiser on the audio device, which runs only while there is something to hear."""

import os
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from time import perf_counter

import miniaudio
import numpy as np

from chimp_studio.playback.clips import Sample
from chimp_studio.playback.instruments import RATE
from chimp_studio.playback.sender import NOTE_ON
from chimp_studio.playback.settings import VIRTUAL
from chimp_studio.playback.synthesiser import Synthesiser

_PERIOD_MS = 10
_MOST_LAG_SECONDS = 0.04
_DEAD_SECONDS = 3.0
_HASTE = 1.002  # wins back what a burst of requests cost


def _begins_sound(message: bytes | Sample) -> bool:
    return message.samples is not None if isinstance(message, Sample) else message[0] & 0xF0 == NOTE_ON


class Speaker:
    """An output for the sender. `fell_silent` is called in the audio thread; all methods in one other."""

    built_in = True

    def __init__(self, fell_silent: Callable[[], None], real_time: bool) -> None:
        # A process that may be kept waiting needs more sound in hand.
        self._periods = 4 if real_time else 7
        self.latency_seconds = _PERIOD_MS * self._periods / 1000
        self._fell_silent = fell_silent
        self._synthesiser = Synthesiser()
        self._messages: deque[tuple[float, bytes | Sample]] = deque()
        self._device: miniaudio.PlaybackDevice | None = None
        self._running = False
        self._alive_at = 0.0
        self._open()

    @property
    def present(self) -> bool:
        return self._device is not None

    def play_sample(self, sample: Sample, at: float) -> None:
        self.send(sample, at)

    def send(self, message: bytes | Sample, at: float) -> None:
        self._messages.append((at, message))
        if _begins_sound(message) and (self.present or at - self._alive_at > _DEAD_SECONDS):
            self.wake()
        if not self._running:
            # With nothing to hear, only releases and settings matter.
            while self._messages:
                if not _begins_sound(waiting := self._messages.popleft()[1]):
                    self._synthesiser.receive(waiting)

    def wake(self) -> None:
        """Get the device running, or another in its place if it has gone."""
        if self._running:
            if self._device and self._device.running and perf_counter() - self._alive_at < _DEAD_SECONDS:
                return
            self.close()
        if not self._device:
            self._open()
        self._alive_at = perf_counter()
        if self._device:
            stream = self._stream()
            next(stream)
            try:
                self._device.start(stream)
                self._running = True
            except miniaudio.MiniaudioError:
                self.close()

    def rest(self) -> None:
        """Stop the device, unless a note has come since it fell silent."""
        if self._device and self._running and not self._messages and self._synthesiser.silent:
            self._running = False
            with suppress(miniaudio.MiniaudioError):
                self._device.stop()

    def close(self) -> None:
        if self._device:
            self._device.close()
        self._device, self._running = None, False

    def _open(self) -> None:
        # Left to itself, miniaudio has PulseAudio keep only one period in hand.
        os.environ.setdefault("PULSE_LATENCY_MSEC", str(_PERIOD_MS * self._periods))
        with suppress(miniaudio.MiniaudioError):
            self._device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32,
                sample_rate=RATE,
                buffersize_msec=_PERIOD_MS,
                callback_periods=self._periods,
                backends=[backend for backend in miniaudio.Backend if backend is not miniaudio.Backend.NULL],
                app_name=VIRTUAL,
            )

    def _stream(self) -> Generator[bytes, int, None]:
        frames = yield b""
        reached, silent_frames = 0.0, 0
        while True:
            # Each block renders a stretch of time just past, so that notes keep their spacing to the sample
            # however unevenly the device asks.
            self._alive_at = now = perf_counter()
            reached = min(max(reached + _HASTE * frames / RATE, now - _MOST_LAG_SECONDS), now)
            sound = self._render(reached - frames / RATE, frames)
            silent_frames = silent_frames + frames if self._synthesiser.silent else 0
            if silent_frames > RATE // 2:
                silent_frames = 0
                self._fell_silent()
            frames = yield sound

    def _render(self, start: float, frames: int) -> bytes:
        parts, done = [], 0
        while self._messages and (offset := int((self._messages[0][0] - start) * RATE)) < frames:
            if offset > done:
                parts.append(self._synthesiser.render(offset - done))
                done = offset
            message = self._messages[0][1]
            if isinstance(message, Sample) and message.samples is not None:
                # A whole line must not lag because its start did.
                message = message._replace(samples=message.samples[done - offset :])
            self._synthesiser.receive(message)
            self._messages.popleft()
        return np.concatenate([*parts, self._synthesiser.render(frames - done)]).tobytes()
