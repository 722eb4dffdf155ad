"""Faults between two voices: parallels of every sort, overlaps and false relations."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from chimp_studio.harmony import rules
from chimp_studio.harmony.analysis import ornaments
from chimp_studio.harmony.breaches import Breach, moves
from chimp_studio.harmony.marking.hearing import Case, Hearing, judged
from chimp_studio.music import REST, Note, Score

_SHARP = 7  # places on the line of fifths


def motions(heard: Hearing) -> Iterator[Breach]:
    moments, direct = np.arange(len(heard.slices.ticks)), set()
    group = (*rules.MOTIONS, *rules.STRICT_MOTIONS, rules.overlap)
    for breach in moves(heard.slices, group, moments[:-1], moments[1:]):
        rule, tick, (upper, lower) = breach[:3]
        outside = {heard.outside_kind(voice, at) for voice in breach.voices for at in (tick - 1, tick)} - {""}
        if rule is rules.parallels:
            direct.add((tick, breach.voices))
            # Fifths with a note outside the chord are an accident of the ornament. Parallels cross a breath.
            fifths = (heard.note(upper, tick).pitch - heard.note(lower, tick).pitch) % 12 > 0
            repeated = (heard.note(upper, tick).pitch - heard.note(upper, tick - 1).pitch) % 12 == 0
            if not (repeated or (fifths and ornaments.ANTICIPATION in outside)):
                yield breach._replace(licensed=(fifths and bool(outside)) or not heard.continues(tick))
        elif heard.continues(tick) and not heard.same_root(tick - 1, tick):
            counts = lower == upper + 1 if rule is rules.overlap else not outside
            yield from [breach] * counts
    yield from _beat_to_beat(heard, direct)


def _beat_to_beat(heard: Hearing, direct: set[tuple[int, tuple[int, ...]]]) -> Iterator[Breach]:
    """An ornament or another note of the chord does not part two fifths, but another chord does."""
    slices = heard.slices
    beats = np.flatnonzero((slices.metre[1] == 0) & slices.sounding.any(axis=0))
    apart = (np.diff(beats) > 1) & (np.diff(slices.ticks[beats]) <= slices.metre[0, beats[1:]])
    for breach in moves(slices, [rules.beat_parallels], beats[:-1][apart], beats[1:][apart]):
        tick, voices, since = breach.tick, breach.voices, breach.since or 0
        plain = not any(heard.outside_kind(voice, at) for voice in voices for at in (since, tick))
        marked = any((at, voices) in direct for at in range(since + 1, tick + 1))
        parted = not heard.same_root(since, tick - 1) and not heard.same_root(tick - 1, tick)
        if plain and heard.continues(tick) and not (marked or parted or heard.same_root(since, tick)):
            yield breach


def false_relations(heard: Hearing) -> Iterator[Breach]:
    """The rules look at degrees, so they are asked in the key of the note that is written flatter."""
    score, voices = heard.score, heard.score.choir.indices
    for before, after in heard.successions():
        if not any(abs(old - new) == _SHARP for old in before.label.tones for new in after.label.tones):
            continue
        olds, news = ([heard.note(voice, tick) for voice in voices] for tick in (after.tick - 1, after.tick))
        sung = [(old.pitch, new.pitch) for old, new in zip(olds, news, strict=True)]
        for first, second in product(voices, voices):
            if (flatter := _flatter(score, olds[first], news[second])) is not None:
                pitches = np.array(
                    [pair for pair in sung if any((each - flatter) % 12 < 2 for each in pair)]
                ).T
                succession = rules.Succession((pitches[0] - flatter) % 12, pitches[1] - pitches[0], 0)
                if first != second and rules.false_relation.broken(succession):
                    yield Breach(rules.false_relation, after.tick, (first, second), olds[first].start)
                    break
    clashes = [
        Case(
            rules.OffBeatInterval(note.pitch - other.pitch, (note.pitch - flatter) % 12, 0, True),
            tick,
            (voice, at),
        )
        for voice, tick, note, _ in heard.outside.values()
        for at in voices
        if (flatter := _flatter(score, note, other := heard.note(at, tick))) is not None
    ]
    yield from judged([rules.chromatic_clash], clashes)


def _flatter(score: Score, first: Note, second: Note) -> int | None:
    """Of two notes with one letter and different accidentals, the pitch of the flatter."""
    if REST in (first.pitch, second.pitch):
        return None
    flat, sharp = sorted((score.spell(first), score.spell(second)), key=lambda spelled: spelled.spelling)
    return flat.pitch if sharp.spelling - flat.spelling == _SHARP else None
