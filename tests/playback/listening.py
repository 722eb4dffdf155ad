"""What can be told about a sound without ears."""

import numpy as np

from tests.playback.rig import line, piece

RATE = 44100
DRONE = piece(*(line(pitch, each=48 * 64) for pitch in (74, 65, 58, 43)))
FOUR_NOTES = {(0, 74), (1, 65), (2, 58), (3, 43)}


def strength(sound, pitch):
    """The amplitude at a pitch's frequency."""
    mono = sound.mean(axis=1)
    wave = np.exp(2j * np.pi * 440 * 2 ** ((pitch - 69) / 12) * np.arange(len(mono)) / RATE)
    return 4 * abs(np.mean(mono * np.hanning(len(mono)) * wave))


def has_pitch(sound, pitch):
    """Whether a pitch stands well clear of the semitones beside it."""
    return strength(sound, pitch) > max(0.01, 3 * strength(sound, pitch - 1), 3 * strength(sound, pitch + 1))


def hears_drone(tape):
    recent = tape.samples()[-RATE // 3 :]
    return len(recent) > 4000 and all(has_pitch(recent, pitch) for _, pitch in FOUR_NOTES)


def loudest_pitch(sound):
    return max(range(24, 100), key=lambda pitch: strength(sound, pitch))


def crackle(sound):
    """At each sample, what lies far above the synthesiser's highest harmonic: a click or a gap has some."""
    taps = np.arange(-32, 33)
    high_pass = np.sinc(taps * 0.35) * 0.35 * np.blackman(len(taps)) * (-1.0) ** taps
    return abs(np.convolve(sound[:, 0], high_pass, "valid"))
