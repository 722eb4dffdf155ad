"""Small pieces and random pins for the tests and benchmarks of the chorale models."""

from dataclasses import replace
from functools import cache
from operator import add

from chimp_studio.compose.plan import blank
from chimp_studio.compose.takes import compose
from chimp_studio.corpus.bach import bach
from chimp_studio.corpus.copies import find_copies
from chimp_studio.models.collection import corpus_of
from chimp_studio.models.controls import Controls
from chimp_studio.music import QUARTER, REST, SATB, Key, Meter, Note, Score, lay_bars, overlay, parse_pitch


def frame(bars=4, key="C major", time="4/4", **more):
    return blank(Key.parse(key), Meter.parse(time), bars, **more)[0]


@cache
def piece(bars=4, key="C major", time="4/4", **controls):
    return compose(frame(bars, key, time), Controls(**controls))


def medley(count):
    """Chorales of Bach's, end to end."""
    voices, phrases, start = [()] * 4, (), 0
    for score in list(bach().values())[:count]:
        later = (tuple(note._replace(start=note.start + start) for note in each) for each in score.voices)
        voices = [*map(add, voices, later)]
        phrases += tuple(phrase._replace(tick=phrase.tick + start) for phrase in score.phrases)
        start += score.length
    return Score(lay_bars(Meter(), start), tuple(voices), phrases=phrases)


def copies_in(score, controls, **more):
    return find_copies(score, corpus_of(controls), controls.max_copy, **more)


def pinned(score, *pins):
    """Each pin is a voice and a note."""
    voices = list(score.voices)
    for voice, note in pins:
        voices[voice] = overlay(voices[voice], [note._replace(pinned=True)])
    return replace(score, voices=tuple(voices))


def line(text, unit=QUARTER):
    """Pinned notes from such as "C4 D4*2 r E4*0.5"."""
    notes, tick = [], 0
    for word in text.split():
        name, _, size = word.partition("*")
        pitch, spelling = (REST, None) if name == "r" else parse_pitch(name)
        notes.append(Note(tick, round(float(size or 1) * unit), pitch, True, spelling))
        tick = notes[-1].end
    return tuple(notes)


def pins_of(score):
    return [[note for note in voice if note.pinned] for voice in score.voices]


def random_pins(rng, score, chromatic, count=8):
    """Notes of many lengths, on and off the beat, up to a tone outside the ranges; some are rests."""
    pins = []
    while len(pins) < count:
        voice = rng.randrange(4)
        start = rng.randrange(score.length // QUARTER) * QUARTER + rng.choice(
            [0, 0, 0, 0, 24, 24, 12, 16, 36]
        )
        note = Note(start, rng.choice([48, 48, 48, 24, 24, 12, 16, 72, 96, 240]), 0).clipped(0, score.length)
        low, high = SATB.ranges[voice]
        pitches = [p for p in range(low - 2, high + 3) if chromatic or p % 12 in score.key.scale]
        if all(v != voice or other.end <= note.start or note.end <= other.start for v, other in pins):
            pins.append((voice, note._replace(pitch=REST if rng.random() < 0.05 else rng.choice(pitches))))
    return pins
