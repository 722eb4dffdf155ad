"""The built-in synthesiser: notes and sung lines in, stereo samples out, the same in blocks of any size."""

from math import ceil, cos, inf, pi, sin

import numpy as np

from chimp_studio.document.mixer import ChannelStrip
from chimp_studio.playback import sender
from chimp_studio.playback.clips import Sample
from chimp_studio.playback.instruments import (
    RATE,
    TABLE_SIZE,
    Instrument,
    Samples,
    amplitude,
    hertz,
    instrument_for,
    wavetables,
)
from chimp_studio.playback.reverb import DECAY_SECONDS, LONGEST_BLOCK, Reverb
from chimp_studio.singing.phrase import FULL_SCALE

_LEVEL = 0.14
_KNEE = 0.75
_BLOCK = 8192  # frames, which still fit in the processor's cache
_MOST_TONES = 32
_GLIDE = 0.012 * RATE  # how fast a fader is followed
_CUT = round(0.025 * RATE)  # the release of a note that must make way
_TAIL = round(1.3 * DECAY_SECONDS * RATE)
_CROSSFADE = round(0.03 * RATE)  # between a sung line and its correction
_UNDER_SINGERS = 0.35  # an accompaniment is 9 dB softer
_CEILING = 0.99  # peaks above _KNEE are rounded off towards this
# Each channel differs by these, or two voices in unison could cancel for as long as they held the note.
_DETUNE_CENTS, _VIBRATO_SPREAD = 1.1, 0.031
_CLICKS = {
    True: (1500, 0.3),
    False: (1050, 0.2),
}  # the hertz and level of the accented one, and of the others
_CLICK_SECONDS, _CLICK_ATTACK, _CLICK_DECAY = 0.08, 0.001, 0.009


def _ease(progress: np.ndarray) -> Samples:
    """From 0 to 1, with no corner at either end."""
    held = np.clip(progress, 0, 1).astype(np.float32)
    return held * held * (3 - 2 * held)


class _Tone:
    """One note. Each sample is a function of its frame alone."""

    def __init__(self, instrument: Instrument, channel: int, pitch: int, start: int, level: float) -> None:
        self.channel, self.pitch, self.start = channel, pitch, start
        self.release_frames = round(instrument.release_seconds * RATE)
        self.end, self._level = inf, level
        self._fades: list[tuple[int, int]] = []
        self._tables = wavetables(instrument, pitch)
        _, attack, detune, vibrato_hz, vibrato_cents = np.array([r[1:] for r in instrument.ranks]).T[
            :, :, None
        ]
        hz = hertz(pitch) * 2 ** ((detune + _DETUNE_CENTS * (channel % 6 - 1.5)) / 1200)
        vibrato_hz = vibrato_hz * (1 + _VIBRATO_SPREAD * channel)
        self._attack = attack * RATE
        self._stride = hz * TABLE_SIZE / RATE
        self._vibrato_stride = 2 * pi * vibrato_hz / RATE
        self._vibrato_reach = (2 ** (vibrato_cents / 1200) - 1) * self._stride / self._vibrato_stride
        self._rows = np.arange(len(instrument.ranks))[:, None] * TABLE_SIZE

    def fade(self, now: int, frames: int) -> None:
        if now + frames < self.end:
            self._fades.append((now, frames))
            self.end = now + frames

    def samples(self, frames: np.ndarray) -> Samples:
        """Up to its end, if that comes first."""
        frames = frames[: max(1, int(min(self.end - frames[0], len(frames))))]
        age = frames - self.start
        phase = self._stride * age
        if self._vibrato_reach[0, 0]:
            phase += self._vibrato_reach * np.sin((self._vibrato_stride * age).astype(np.float32))
        places = phase.astype(np.int64)
        places &= TABLE_SIZE - 1
        places += self._rows
        ranks = self._tables.take(places)
        if (rising := ceil(self._attack.max() - age[0])) > 0:
            ranks[:, :rising] *= _ease(age[:rising] / self._attack)
        sound = ranks.sum(axis=0) * self._level
        for start, length in self._fades:
            sound *= _ease(1 - (frames - start) / length)
        return sound


class _Recording:
    """A sung line. It fades in, since it may be joined in the middle."""

    def __init__(self, channel: int, samples: np.ndarray, start: int) -> None:
        self.channel, self._samples, self._start = channel, samples, start
        self.end = start + len(samples)

    def fade(self, now: int) -> None:
        self.end = min(self.end, now + _CROSSFADE)

    def samples(self, frames: np.ndarray) -> Samples:
        sound, first = np.zeros(len(frames), np.float32), int(frames[0]) - self._start
        part = self._samples[first : first + len(frames)]
        sound[: len(part)] = part * np.float32(1 / FULL_SCALE / _LEVEL)
        if first < _CROSSFADE or frames[-1] > self.end - _CROSSFADE:
            sound *= _ease((frames - self._start) / _CROSSFADE) * _ease((self.end - frames) / _CROSSFADE)
        return sound


class _Channel:
    def __init__(self) -> None:
        self.strip = ChannelStrip(0)
        self._gains = self._wanted()

    def _wanted(self) -> np.ndarray:
        angle = pi / 2 * max(self.strip.pan - 1, 0) / 126
        return _LEVEL * (self.strip.volume / 100) ** 2 * np.array([[cos(angle)], [sin(angle)]], np.float32)

    def jump(self) -> None:
        self._gains = self._wanted()

    def gains(self, frames: int) -> np.ndarray:
        """Left and right, gliding towards the faders."""
        wanted = self._wanted()
        if abs(self._gains - wanted).max() < 1e-6:
            return wanted
        curve = wanted + (self._gains - wanted) * np.exp(np.arange(1, frames + 1, dtype=np.float32) / -_GLIDE)
        self._gains = curve[:, -1:]
        return curve


def _wood_block(pitch: int) -> Samples:
    hz, level = _CLICKS[pitch == sender.HIGH_CLICK]
    seconds = np.arange(round(_CLICK_SECONDS * RATE)) / RATE
    envelope = _ease(seconds / _CLICK_ATTACK) * np.exp(-seconds / _CLICK_DECAY)
    return (level * np.sin(2 * pi * hz * seconds) * envelope).astype(np.float32)


class Synthesiser:
    """Each voice has a channel, and the drum channel is the metronome. For one thread only."""

    def __init__(self) -> None:
        self._channels = [_Channel() for _ in range(16)]
        self._tones: list[_Tone] = []
        self._recordings: dict[int, _Recording] = {}
        self._click = np.zeros(0, np.float32)
        self._reverb, self._reverb_share = Reverb(), 1.0
        self._now = 0
        self._quiet_from = 0

    @property
    def silent(self) -> bool:
        """Whether all has died away, the room included."""
        return not self._tones and not self._recordings and self._now >= self._quiet_from

    def receive(self, message: bytes | Sample) -> None:
        if isinstance(message, Sample):
            self._play_sample(*message)
            return
        kind, number = message[0] & 0xF0, message[0] & 0x0F
        if kind == sender.NOTE_ON and number == sender.DRUMS:
            self._click, self._quiet_from = _wood_block(message[1]), self._now + _TAIL
        else:
            channel = self._channels[number]
            tones = [tone for tone in self._tones if tone.channel == number]
            if kind == sender.NOTE_ON:
                self._strike(number, message[1], amplitude(message[2]), tones)
            elif kind == sender.NOTE_OFF:
                for tone in tones:
                    if tone.pitch == message[1]:
                        tone.fade(self._now, tone.release_frames)
            elif kind == sender.PROGRAM:
                channel.strip = channel.strip._replace(program=message[1])
            elif kind == sender.CONTROL and message[1] == sender.VOLUME:
                channel.strip = channel.strip._replace(volume=message[2])
            elif kind == sender.CONTROL and message[1] == sender.PAN:
                channel.strip = channel.strip._replace(pan=message[2])
            elif kind == sender.CONTROL and message[1] == sender.REVERB:
                self._reverb_share = message[2] / 127

    def render(self, frames: int) -> Samples:
        """The next samples, of shape (frames, 2), always between -1 and 1."""
        sound = np.empty((frames, 2), np.float32)
        for at in range(0, frames, _BLOCK):
            sound[at : at + _BLOCK] = self._block(min(_BLOCK, frames - at)).T
        size = np.abs(sound)
        if frames and size.max() > _KNEE:
            rounded = _KNEE + (_CEILING - _KNEE) * np.tanh((size - _KNEE) / (_CEILING - _KNEE))
            return np.where(size > _KNEE, np.copysign(rounded, sound), sound)
        return sound

    def _play_sample(self, key: int, number: int, samples: np.ndarray | None) -> None:
        if samples is not None:
            if not self._sources(number):
                self._channels[number].jump()
            self._recordings[key] = _Recording(number, samples, self._now)
        elif key in self._recordings:
            self._recordings[key].fade(self._now)

    def _sources(self, number: int | None = None) -> list[_Tone | _Recording]:
        every: list[_Tone | _Recording] = [*self._tones, *self._recordings.values()]
        return [source for source in every if number in (None, source.channel)]

    def _strike(self, number: int, pitch: int, level: float, others: list[_Tone]) -> None:
        channel, sources = self._channels[number], self._sources(number)
        if not sources:
            channel.jump()
        # A repeated note is parted from the one before, as an organist parts it.
        repeated = [tone for tone in others if tone.pitch == pitch]
        for tone in repeated + self._tones[:-_MOST_TONES]:
            tone.fade(self._now, _CUT)
        start = self._now + (_CUT if repeated else 0)
        level *= _UNDER_SINGERS if len(sources) > len(others) else 1.0
        self._tones.append(_Tone(instrument_for(channel.strip.program), number, pitch, start, level))

    def _block(self, length: int) -> Samples:
        frames = np.arange(self._now, self._now + length, dtype=np.float64)
        dry = np.zeros((2, length), np.float32)
        for number in sorted({source.channel for source in self._sources()}):
            mono = np.zeros(length, np.float32)
            for sound in (source.samples(frames) for source in self._sources(number)):
                mono[: len(sound)] += sound
            dry += self._channels[number].gains(length) * mono
        self._now += length
        if self._tones or self._recordings:
            self._quiet_from = self._now + _TAIL
            self._tones = [tone for tone in self._tones if tone.end > self._now]
            self._recordings = {key: each for key, each in self._recordings.items() if each.end > self._now}
        for at in range(0, length, LONGEST_BLOCK):
            part = dry[:, at : at + LONGEST_BLOCK]
            part += self._reverb.reflections(part * self._reverb_share)
        click, self._click = self._click[:length], self._click[length:]
        dry[:, : len(click)] += click
        return dry
