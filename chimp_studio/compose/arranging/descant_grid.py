"""The moments at which a descant may sing a new note, and what it hears at each."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony.breaches import Texture
from chimp_studio.harmony.sonorities import Array
from chimp_studio.music import QUARTER, REST, Line, Score, note_at, within

_QUICKEST_SECONDS = 0.24  # of a note that a section of sopranos can still sing cleanly up high


class DescantMoments(NamedTuple):
    """Time is the last axis. `pitches` and `sounding` are voice x moment.

    At a `syllable` the descant needs a new note, and where it is not `free` it must hold its last.
    A moment is `harmonic` if it is heard as a chord, and `closing` in the last chord of a phrase.
    """

    start: Array
    end: Array
    pitches: Array
    sounding: Array
    tune_struck: Array
    syllable: Array
    free: Array
    harmonic: Array
    strength: Array
    closing: Array
    tonic: Array
    minor: Array
    scale: Array


def read_moments(harmony: Score, start: int, end: int, present: Line, fixed: Line) -> DescantMoments | None:
    """Between two ticks, but for where the tune rests or a `fixed` note of the descant is a rest."""
    texture, tune = Texture(harmony, start, end), harmony.voices[harmony.tune]
    own = {tick for note in within(present, start, end) for tick in (note.start, note.end)}
    divisions = _divisions(harmony, start, end)
    cuts = sorted(t for t in {start, *texture.ticks.tolist(), *own, *divisions} if start <= t < end)
    words = set(harmony.syllable_ticks(start, end))
    breaths = {phrase.end for phrase in harmony.phrases}
    rows, reached = [], None
    for tick, after in zip(cuts, [*cuts[1:], end], strict=True):
        under, given = note_at(tune, tick), note_at(fixed, tick)
        if (leading := given or under) is None or leading.pitch == REST:
            continue
        bar, key = harmony.bar_at(tick), harmony.key_at(tick)
        struck, strength = under is not None and under.start == tick, bar.strength(tick)
        syllable = tick in words if any(harmony.verses) else struck and strength > 0
        syllable |= tick != reached or tick in breaths
        phrase = harmony.phrases_within(tick, tick + 1)
        settled = bool(phrase) and phrase[0].tick < tick
        free = syllable or tick in own or (not settled and (struck or tick in divisions))
        scale = sum(1 << pitch for pitch in key.scale)
        rows.append((tick, after, struck, syllable, free, strength, bool(phrase), key.home, key.minor, scale))
        reached = after
    if not rows or not len(texture.ticks):
        return None
    ticks, ends, struck, syllable, free, strength, closing, tonic, minor, scale = np.array(rows).T
    at = (texture.ticks.searchsorted(ticks, "right") - 1).clip(0)
    together = texture.struck[-1, at] & (texture.ticks[at] == ticks) & (struck > 0)
    flags = struck > 0, syllable > 0, free > 0, (strength > 0) | together | (closing > 0)
    heard = texture.pitches[:, at], texture.sounding[:, at]
    return DescantMoments(ticks, ends, *heard, *flags, strength, closing > 0, tonic, minor, scale)


def _divisions(harmony: Score, start: int, end: int) -> set[int]:
    """The beats, and their parts if there is time for those; but none that would cut across a triplet."""
    found, tune = set(), harmony.voices[harmony.tune]
    for bar in harmony.bars:
        if bar.start < end and start < bar.end:
            meter = bar.meter
            pace = harmony.tempos[bisect_right(harmony.tempos, (bar.start + 1,)) - 1].quarters_per_minute
            part = meter.unit_ticks if meter.compound else meter.beat_ticks // 2
            if part < QUARTER // 2 or part / QUARTER * 60 / pace < _QUICKEST_SECONDS:
                part = meter.beat_ticks
            for tick in bar.grid(part):
                note = note_at(tune, tick)
                if note and (tick - note.start) % part == 0 and note.end - tick >= part:
                    found.add(tick)
    return found
