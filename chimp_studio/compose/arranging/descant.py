"""Writes a descant over a finished harmony: the cheapest line of all, by a second-order Viterbi search."""

from bisect import bisect_right
from itertools import pairwise
from operator import attrgetter

import numpy as np

from chimp_studio.compose.arranging import descant_costs as costs
from chimp_studio.compose.arranging.descant_grid import DescantMoments, read_moments
from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.controls import Ban
from chimp_studio.music import QUARTER, REST, Line, Note, Score, Voice, note_at, overlay, within
from chimp_studio.music.note import splice

_CONTEXT = 2 * QUARTER  # of the line on either side, which the new notes must join
_LONGEST = 512 * QUARTER  # searched at once
_HOPELESS = 15.0  # nats above the best pitch of a moment
_VARIETY = 0.45  # nats of noise on the pitch of each syllable, in a take
_NO_NOTE = Note(0, 0, REST)

# The high point comes late, on an accent, and a fifth or so above the tune's own.
_CLIMAX_PLACE, _CLIMAX_OVER_TUNE, _LOWEST_CLIMAX = 0.8, 7, 2  # the last in semitones under the voice's top
_OFF_PLACE, _UNSTRESSED, _AT_TUNES_CLIMAX, _AT_CLOSE, _ILL_FITTING, _OFF_HEIGHT = (
    12.0,
    6.0,
    4.0,
    6.0,
    2.0,
    1.0,
)
_CLIMAX, _RIVAL_CLIMAX, _CLIMAXES_TRIED = -9.0, 12.0, 4
# In semitones: how far under its high point the line is at first and at last, and its waves' height.
_OPENING_DEPTH, _LATE_DEPTH, _WAVE = 7.0, 5.0, 3.5
_CLEARANCE = 4  # the least that a wave keeps above the tune
_NOTES_IN_WAVE, _OFF_CONTOUR = 12, 0.05
# It ends up high, and best on the tonic.
_ENDING_DEPTH, _LOW_ENDING, _OFF_TONIC = 7, 3.0, 1.5


def write_descant(
    harmony: Score,
    voice: Voice,
    line: Line,
    span: tuple[int, int],
    bans: list[Ban],
    rng: np.random.Generator | None = None,
    closeness: float = 0.0,
) -> Line:
    """`line` with its unpinned notes in a span written anew. Keeping one is worth `closeness` nats."""
    for first in range(*span, _LONGEST):
        last = min(first + _LONGEST, span[1])
        crossing = within(line, first, last)
        start, end = (
            min([first, *(n.start for n in crossing[:1])]),
            max([last, *(n.end for n in crossing[-1:])]),
        )
        pins = tuple(note for note in crossing if note.pinned)
        fixed = splice(line, start, end, pins)
        edges = max(0, start - _CONTEXT), min(harmony.length, end + _CONTEXT)
        sung: list[Note] = []
        if moments := read_moments(harmony, *edges, line if closeness > 0 else fixed, fixed):
            path = _search(harmony, voice, moments, line, fixed, bans, rng, closeness)
            sung = [n.clipped(start, end) for n in _notes(moments, path) if n.start < end and n.end > start]
        line = overlay(splice(line, start, end, sung), pins)
    return line


def _pitches_at(line: Line, moments: DescantMoments) -> Array:
    return np.array(
        [note.pitch if (note := note_at(line, tick)) else REST for tick in moments.start.tolist()]
    )


def _search(
    harmony: Score,
    voice: Voice,
    moments: DescantMoments,
    present: Line,
    fixed: Line,
    bans: list[Ban],
    rng: np.random.Generator | None,
    closeness: float,
) -> Array:
    given, was = _pitches_at(fixed, moments), _pitches_at(present, moments)
    pitch = np.union1d(np.arange(voice.low, voice.high + 1), given[given != REST])
    tones = costs.chord_tones(moments, pitch)
    notes = costs.note_costs(moments, harmony.tune, pitch, tones)
    notes += costs.NEVER * ((pitch < voice.low) | (pitch > voice.high))
    for ban in bans:
        notes += costs.NEVER * np.outer(
            (moments.start < ban.end) & (moments.end > ban.start), pitch == ban.pitch
        )
    notes -= closeness * (pitch == was[:, None])
    if rng is not None:
        notes -= _VARIETY * rng.gumbel(size=notes.shape) * moments.syllable[:, None]
    notes = np.where((given != REST)[:, None], 10 * costs.NEVER * (pitch != given[:, None]), notes)
    # The high point stays where it is, unless that is among the notes to be written afresh.
    peak, kept = (max(each, key=attrgetter("pitch"), default=_NO_NOTE) for each in (present, fixed))
    if not all(note.pinned for note in present) and (closeness > 0 or kept.pitch >= peak.pitch):
        return _line_round(peak, harmony, moments, pitch, notes, tones)
    ends = [*moments.start[moments.syllable].tolist(), harmony.length]
    for at, index in _climaxes(harmony, voice, moments, pitch, notes, rng):
        start = int(moments.start[at])
        peak, lured = Note(start, ends[bisect_right(ends, start)] - start, int(pitch[index])), notes.copy()
        lured[at, index] += _CLIMAX
        path = _line_round(peak, harmony, moments, pitch, lured, tones)
        # The voices below may leave no good way up to it.
        if path[at] == peak.pitch:
            break
    return path


def _line_round(
    peak: Note, harmony: Score, moments: DescantMoments, pitch: Array, notes: Array, tones: Array
) -> Array:
    """The cheapest line that rises and falls round its high point, and stays under it elsewhere."""
    there = (peak.start <= moments.start) & (moments.start < peak.end)
    notes = notes + _RIVAL_CLIMAX * (pitch >= peak.pitch + there[:, None])
    notes += _OFF_CONTOUR * (pitch - _contour(harmony, moments, peak)[:, None]) ** 2
    if harmony.phrases and not harmony.runs_on:
        low, off_tonic = pitch < peak.pitch - _ENDING_DEPTH, pitch % 12 != moments.tonic[-1]
        notes[moments.start == harmony.phrases[-1].tick] += _LOW_ENDING * low + _OFF_TONIC * off_tonic
    if len(notes) < 3:
        return pitch[notes.argmin(axis=1)]
    # Pitches that are out of the question all through a short stretch need not be weighed.
    usable = (notes < notes.min(axis=1, keepdims=True) + _HOPELESS).any(axis=0)
    cube, pitches = np.ix_(usable, usable, usable), tuple(pitch.tolist())
    by_beat = [costs.shape_costs(pitches, on_beat)[cube] for on_beat in (False, True)]
    shapes = [by_beat[on_beat] for on_beat in moments.harmonic[1:-1].tolist()]
    pitch, notes, tones = pitch[usable], notes[:, usable], tones[:, usable]
    steps = costs.step_costs(moments, harmony.tune, pitch, tones)
    return pitch[cheapest_path(notes, steps, costs.skip_costs(moments, harmony.tune, pitch), shapes)]


def cheapest_path(notes: Array, steps: Array, skips: Array, shapes: Array) -> list[int]:
    """Minimise the sum over t of notes[t, x_t] + steps[t, x_t, x_t+1] + skips[t, x_t, x_t+2]
    + shapes[t][x_t, x_t+1, x_t+2]."""
    best, choices = notes[0][:, None] + steps[0] + notes[1], []
    for shape, skip, step, note in zip(shapes, skips, steps[1:], notes[2:], strict=True):
        ways = best[:, :, None] + skip[:, None, :] + shape
        choices.append(ways.argmin(axis=0))
        best = ways.min(axis=0) + step + note
    before, last = divmod(int(best.argmin()), len(best))
    path = [last, before]
    for choice in reversed(choices):
        path.append(int(choice[path[-1], path[-2]]))
    return path[::-1]


def _climaxes(
    harmony: Score,
    voice: Voice,
    moments: DescantMoments,
    pitch: Array,
    notes: Array,
    rng: np.random.Generator | None,
) -> list[tuple[int, int]]:
    """The best few places for the high point, as indices of moment and pitch."""
    top = max(note.pitch for note in harmony.voices[harmony.tune])
    wanted = min(max(top + _CLIMAX_OVER_TUNE, voice.high - _LOWEST_CLIMAX), voice.high)
    place = (
        _OFF_PLACE * abs(moments.start / harmony.length - _CLIMAX_PLACE)
        - moments.strength
        + _UNSTRESSED * ~(moments.syllable & moments.harmonic)
        + _AT_TUNES_CLIMAX * (moments.pitches[harmony.tune] == top)
        + _AT_CLOSE * moments.closing
    )
    if rng is not None:
        place -= _VARIETY * rng.gumbel(size=place.shape)
    unfit = place[:, None] + _ILL_FITTING * notes + _OFF_HEIGHT * abs(pitch - wanted)
    return [divmod(int(each), len(pitch)) for each in unfit.argsort(axis=None)[:_CLIMAXES_TRIED]]


def _contour(harmony: Score, moments: DescantMoments, peak: Note) -> Array:
    """Waves about a line of the hymn long, which mount towards the high point and have a crest there."""
    waves = max(2, round(len(harmony.voices[harmony.tune]) / _NOTES_IN_WAVE))
    depth = np.interp(moments.start, (0, peak.start + 1), (_OPENING_DEPTH, _LATE_DEPTH))
    wave = _WAVE * np.cos(2 * np.pi * waves * (moments.start - peak.start) / harmony.length)
    return np.maximum(
        peak.pitch - depth + wave, np.minimum(moments.pitches[harmony.tune] + _CLEARANCE, peak.pitch)
    )


def _notes(moments: DescantMoments, path: Array) -> list[Note]:
    struck = moments.syllable | np.append(True, path[1:] != path[:-1])
    # A note that would be repeated on a weak beat, only to move on, is dotted: its syllable comes late.
    for at in range(1, len(path) - 1):
        repeated = struck[at] and path[at] == path[at - 1] and moments.end[at - 1] == moments.start[at]
        moves_on = struck[at + 1] and not moments.syllable[at + 1]
        if repeated and moves_on and moments.strength[at] == 1 and not moments.closing[at - 1]:
            before = struck[:at].nonzero()[0][-1]
            struck[at] = not (moments.syllable[before] and moments.strength[before] >= 1)
    firsts = [*struck.nonzero()[0].tolist(), len(path)]
    return [
        Note(int(moments.start[first]), int(moments.end[after - 1] - moments.start[first]), int(path[first]))
        for first, after in pairwise(firsts)
    ]
