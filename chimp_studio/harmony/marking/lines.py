"""Faults within one voice: its leaps, and how it takes and leaves discords and leading notes."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from chimp_studio.harmony import rules
from chimp_studio.harmony.analysis import ornaments
from chimp_studio.harmony.analysis.harmonies import Harmony
from chimp_studio.harmony.analysis.labels import AUGMENTED_SIXTHS
from chimp_studio.harmony.analysis.ornaments import neighbours
from chimp_studio.harmony.breaches import Breach
from chimp_studio.harmony.chords import identify, sounding_at
from chimp_studio.harmony.marking.hearing import Case, Hearing, judged
from chimp_studio.harmony.rules import FOURTH, MAJOR_THIRD, MINOR_SEVENTH
from chimp_studio.harmony.vocabulary import DIMINISHED, DOMINANT, MAJOR, MAJOR_SEVENTH
from chimp_studio.music import REST, Note
from chimp_studio.music.note import index_range
from chimp_studio.music.pitch import pitch_class

_DIMINISHED = range(-12, -5)  # the rising intervals, as places on the line of fifths
_ORNAMENTS = 4  # notes within which a resolution is looked for
_LEADING_NOTE = 11  # its degree, in the key that its chord leads to


def leaps(heard: Hearing) -> Iterator[Breach]:
    score, spelled, steps = heard.score, [], []
    for voice, line in enumerate(score.voices):
        top, bass = voice == 0, voice == len(score.voices) - 1
        for index, (note, after) in enumerate(pairwise(line)):
            step = after.pitch - note.pitch
            if (
                rules.is_leap(step)
                and note.pitch != REST
                and neighbours(line, index, 1)
                and heard.continues(note.end)
            ):
                later = neighbours(line, index + 1, 1) if heard.continues(after.end) else []
                onward = later[0].pitch - after.pitch if later else 0
                fifths = score.spell(after).spelling - score.spell(note).spelling
                diminished = (fifths if step > 0 else -fifths) in _DIMINISHED
                # Bach allows any diminished leap, and in lower voices all but an augmented second.
                place = after.start, (voice,), note.start, diminished or (not top and abs(step) > MAJOR_THIRD)
                spelled.append(Case(rules.Leap(step, fifths, onward), *place))
                # A diminished leap is good where the voice then steps back inside it.
                if not (diminished and onward * step < 0 and abs(onward) <= 2):
                    key = (
                        chord.label.key if (chord := heard.chord_at(note.start)) else score.key_at(note.start)
                    )
                    degree = (note.pitch - key.tonic) % 12
                    steps.append(Case(rules.MelodicStep(step, degree, int(key.minor), top, bass), *place))
    yield from judged([rules.spelled_augmented], spelled)
    yield from judged(rules.STEPS, steps)
    yield from judged([rules.unrecovered], spelled)


def tendencies(heard: Hearing) -> Iterator[Case]:
    """The seventh and the leading note of each chord, as they are left for a chord on another root."""
    voices = heard.score.voices
    for before, after in heard.successions():
        label, rise = before.pivot or before.label, pitch_class(after.label.root - before.label.root)
        if not rise or label.quality in AUGMENTED_SIXTHS:
            continue
        # A diminished chord that rises a semitone is a dominant without its root.
        rootless = label.family == DIMINISHED and rise == 1
        roles = {pitch_class(tone): MINOR_SEVENTH for tone in label.tones[3:]}
        if rootless or (label.family in (MAJOR, DOMINANT) and heard.leads(before)):
            roles[pitch_class(label.tones[not rootless])] = MAJOR_THIRD
        leaving = list(_last_notes(heard, before, roles))
        falls = any(role == MINOR_SEVENTH and step in (-1, -2) for _, _, role, step in leaving)
        for voice, note, role, step in leaving:
            top, bass = voice == 0, voice == len(voices) - 1
            move = rules.Departure(step, role, _LEADING_NOTE, FOURTH if rootless else rise, 0, top, bass)
            # Bach lets a seventh rise by a semitone, or leaves it to another voice to resolve.
            licensed = note.duration < heard.beat_at(note.start) or (
                role == MINOR_SEVENTH and (falls or step == 1)
            )
            yield Case(move, note.end, (voice,), note.start, licensed)


def _last_notes(
    heard: Hearing, chord: Harmony, roles: dict[int, int]
) -> Iterator[tuple[int, Note, int, int]]:
    """Each voice that leaves the chord from one of these `roles`, with its note, that role and its step."""
    horizon = chord.end + heard.beat_at(chord.end)
    for voice, line in enumerate(heard.score.voices) if roles else ():
        notes = reversed(range(*index_range(line, chord.tick, chord.end)))
        index = next(
            (at for at in notes if line[at].pitch != REST and chord.label.holds(line[at].pitch)), None
        )
        if index is not None and line[index].end <= chord.end and (role := roles.get(line[index].pitch % 12)):
            later = [note for note in neighbours(line, index, 1, _ORNAMENTS) if note.start < horizon]
            if later and (step := _leaving(heard, voice, index, role, later, chord)):
                yield voice, line[index], role, step


def _leaving(heard: Hearing, voice: int, index: int, role: int, later: list[Note], chord: Harmony) -> int:
    """The step by which a tendency is resolved, through any ornament; 0 where it need not be."""
    line = heard.score.voices[voice]
    note, beat = line[index], heard.beat_at(chord.tick)
    onward = [each.pitch - note.pitch for each in later]
    if role == MAJOR_THIRD:
        return 1 if 1 in onward else onward[-1]
    following = heard.chord_at(chord.end)
    # A seventh rises with the bass from V43 to I6. A short one may be passing, or made by passing notes.
    in_tenths = following is not None and (chord.label.inversion, following.label.inversion) == (2, 1)
    passing = note.duration < beat and abs(note.pitch - line[max(0, index - 1)].pitch) in (1, 2)
    chance = 2 * note.duration < beat or (
        note.start < chord.tick and chord.duration < beat and not heard.leads(chord)
    )
    if chance or onward[0] % 12 == 0 or (onward[0] in (1, 2) and (in_tenths or passing)):
        return 0
    return int(rules.resolution(np.array(onward)))


def discords(heard: Hearing) -> Iterator[Breach]:
    """The notes outside their chords that are no ornament of any usual kind."""
    score, unprepared, unresolved, leapt = heard.score, [], [], []
    for voice, tick, note, kind in heard.outside.values():
        line, accented = score.voices[voice], score.bar_at(tick).strength(tick) > 0
        index, brief = index_range(line, tick, tick + 1)[0], note.duration < heard.beat_at(tick)
        before, after = (next(iter(neighbours(line, index, side)), note) for side in (-1, 1))
        arriving, leaving = (
            (note.pitch - before.pitch) * heard.continues(note.start),
            after.pitch - note.pitch,
        )
        if kind == ornaments.UNRESOLVED or (kind == ornaments.RETARDATION and leaving > 1):
            if accented and heard.continues(note.end) and after is not note:
                move = rules.Departure(leaving, FOURTH, 0, 0, 0, False, False)
                unresolved.append(Case(move, after.start, (voice,), tick, kind == ornaments.RETARDATION))
        elif kind == ornaments.APPOGGIATURA and accented:
            unprepared.append(
                Case(rules.Arrival(arriving, FOURTH, False), tick, (voice,), before.start, brief)
            )
        elif kind == ornaments.UNEXPLAINED:
            # It may belong to a chord that is too fleeting for the analysis to name.
            named = identify([each.pitch for each in sounding_at(score, tick)], score.key_at(tick))
            in_chord = named is not None and named[0].family <= MAJOR_SEVENTH
            leapt.append(Case(rules.Ornament(arriving, leaving, in_chord), tick, (voice,)))
        elif kind == ornaments.ESCAPE and accented and not brief:
            yield Breach(rules.clash, tick, (voice,))
    yield from judged([rules.unprepared], unprepared)
    yield from judged([rules.suspension], unresolved)
    yield from judged(rules.ORNAMENTS, leapt)
