"""How well a figure suits one voice on its own: what was learned, and what the rules charge.

Nearly every coordinate belongs either to the figure or to its setting, so a key is the sum of one that is
kept with each figure and one that is found for each voice and beat.
"""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import CLASS, FOREIGN, Array
from chimp_studio.harmony.vocabulary import DOMINANT, EVERY_CLASS, FAMILIES, MAJOR, mask_of, transposed
from chimp_studio.models.costs import Costs
from chimp_studio.models.studio.figures import HALF, Figures
from chimp_studio.models.studio.grid import ACCENTS, BEFORE_CLOSE, LENGTHS, ONSETS, PENULT, PLACES
from chimp_studio.models.studio.keys import Linear, keys_of, stacked
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import BASS, PARTS, TOP
from chimp_studio.models.studio.penalties import floridity
from chimp_studio.models.studio.weights import Features, Weights, clipped, flag, leap_class

SHAPES = {
    "shape": (16, 15, 15),
    "voice_shape": (PARTS, 25, 25, 2),
    "sixteenths": (8, 7, 9, 7, 9),
    "rhythm": (PARTS, ACCENTS, 3, 16, 2),
    "length_rhythm": (LENGTHS, ONSETS, 16),
    "degree": (2, 12, 11, 11),
    "role": (2, FAMILIES, 12, 15, 2),
    "role_move": (FAMILIES, 12, 7, 9),
    "arrival": (2, FAMILIES, 12, 2, 11),
    "scale": (2, 13, 8),
    "wider_scale": (2, 13, 8),
    "tone": (3, 5, 5, 5),
}
_REACH = 13  # semitones; the rules treat all steps beyond an octave alike
_STEPS = 2 * _REACH + 1
_NEW_NOTES = 16  # kinds: see `_surroundings`
# Tables of what the rules charge, which follow the learned ones.
_RULE_SHAPES = {
    "step": (PARTS, 2, 24, _STEPS),
    "resolution": (12, _STEPS),
    "preparation": (12, _STEPS),
    "wavering": (2, 12, 2, 2),
    "awkward": (2, 3, 2),
    "new_note": (2, 3, _NEW_NOTES),
}
_ALL_SHAPES = SHAPES | _RULE_SHAPES
_UNSTRUCK = 12  # in place of a degree
# By a set of degrees and a degree: whether the set holds the one below (1), itself (2), the one above (4).
_AROUND = np.zeros((EVERY_CLASS + 1, 13), np.int8)
_AROUND[:, :12] = transposed(np.arange(EVERY_CLASS + 1)[:, None], 1 - np.arange(12)) & 7
_FOREIGN = FOREIGN @ (1 << np.arange(12))
# Above the root of the last chord. A minor key may close on a major one, so flat thirds and sixths may come.
_ALIEN_TO_MAJOR, _ALIEN_TO_MINOR = mask_of((1, 6, 10)), mask_of((1, 4, 6))
APPROACH = np.zeros(PLACES, np.intp)  # by place: 1 just before a phrase's last chord, 2 before the piece's
APPROACH[[BEFORE_CLOSE, PENULT]] = 1, 2
# A beat's columns: for a voice's degree plus an offset within the octave; for its degree plus 24 where no
# note is struck; and then for each rhythm.
_FIRST_RHYTHM = 36
_DEGREE_IN = np.r_[CLASS[:24], [_UNSTRUCK] * (12 + 16)]
_RHYTHMS = Figures(None, *np.split(np.arange(16) >> np.arange(4)[:, None] & 1, [3]))
_NOTES_AND_TIES = np.zeros((2, len(_DEGREE_IN)), np.float32)
_NOTES_AND_TIES[:, _FIRST_RHYTHM:] = _RHYTHMS.struck.sum(axis=0), _RHYTHMS.tied[0]
_POINTS, _DEGREES = np.arange(3)[:, None], np.arange(13)


class _Setting(NamedTuple):
    """Of one voice in one beat."""

    part: Array
    bass: Array
    degree: Array
    role: Array
    next_role: Array
    beat: Array
    minor: Array
    family: Array
    next_family: Array
    accent: Array
    approach: Array
    length: Array
    next_onset: Array


_OF_BEAT = 8  # the last so many fields are the same for all voices


def _setting(path: Lattice) -> tuple[Array, ...]:
    """Each broadcasts to beat x voice; the last has the beat's own fields on its first axis."""
    grid, chords, layout, after = path.grid, path.chords, path.layout, path.grid.shifted(1)
    chord = path.beat, grid.minor, chords.family, chords.family[after]
    of_beat = np.array((*chord, grid.accent, APPROACH[grid.place], grid.length, grid.onset[after]))
    roles = chords.roles.T
    return layout.part.T, flag(layout.bass.T), chords.degrees.T, roles, roles[after], of_beat[..., None]


def _own_features(at: _Setting, figures: Figures) -> Features:
    (_, first, half, last, step), rhythm, tied = figures.line, figures.rhythm, figures.tied
    yield "shape", (rhythm, clipped(step, 7), clipped(half, 7))
    yield "voice_shape", (at.part, clipped(step, 12), clipped(half, 12), tied)
    yield (
        "sixteenths",
        (rhythm - 8 * tied, clipped(first, 3), clipped(half, 4), clipped(last, 3), clipped(step, 4)),
    )
    yield "rhythm", (at.part, at.accent, at.approach, rhythm, flag(step == 0))
    yield "length_rhythm", (at.length, at.next_onset, rhythm)
    yield "degree", (at.minor, at.degree, clipped(step, 5), clipped(half, 5))
    yield "role", (at.bass, at.family, at.role, clipped(half, 7), tied)
    yield "role_move", (at.family, at.role, clipped(step, 3), clipped(half, 4))
    yield "arrival", (at.bass, at.next_family, at.next_role, tied, clipped(step - last, 5))


def _tone_features(figures: Figures, member: Array | int) -> Features:
    """`member` says whether each new note is in this chord (1) and in the next (2)."""
    line, struck, _ = figures
    arriving, leaving = leap_class(line[1:4] - line[:3]), leap_class(figures.onward[1:] - line[1:4])
    points = _POINTS.reshape(3, *[1] * figures.tied.ndim)
    yield "tone", (points, member + 4 * (1 - struck), arriving, leaving * struck)


def _scale_features(minor: Array, own: Array, near: Array, new: Array) -> Features:
    """A new note should agree with the accidentals around it."""
    yield "scale", (minor, new, _AROUND[own, new])
    yield "wider_scale", (minor, new, _AROUND[near, new])


def _degrees_round(path: Lattice) -> tuple[Array, Array, Array, Array]:
    """The degrees of each beat's chord, of the next, of both, and of the four chords round it."""
    grid, now = path.grid, path.chords.mask
    following = now[grid.shifted(1)]
    own = now | following
    return now, following, own, own | now[grid.shifted(-1)] | now[grid.shifted(2)]


def features(path: Lattice, figures: Figures) -> Features:
    """Of one figure for each beat and voice."""
    *of_voice, of_beat = _setting(path)
    at, (now, following, own, near) = _Setting(*of_voice, *of_beat), np.array(_degrees_round(path))[..., None]
    new = np.where(figures.struck, CLASS[at.degree + figures.line[1:4]], _UNSTRUCK)
    yield from _own_features(at, figures)
    yield from _scale_features(at.minor, own, near, new)
    yield from _tone_features(figures, (now >> new & 1) + 2 * (following >> new & 1))


def _rule_features(at: _Setting, figures: Figures) -> Features:
    line, struck, _ = figures
    moves, offsets = line[1:] - line[:-1], line[1:4]
    leaps, turning = rules.is_leap(moves), (figures.onward[1:] - offsets) * offsets < 0
    yield "step", (at.part, at.minor, at.degree + CLASS[line[:-1]], clipped(moves, _REACH))
    # The chain has weighed all but what a figure can resolve.
    yield "resolution", (at.role, clipped(rules.resolution(line[1:]), _REACH))
    yield "preparation", (at.next_role, clipped(moves[-1], _REACH))
    yield "wavering", (at.minor, at.degree, *((turning & (offsets == way)).any(axis=0) for way in (1, -1)))
    leapt, tritones = leaps[1] & leaps[3], struck[1] * (abs(moves[1::2]) == rules.TRITONE).sum(axis=0)
    yield "awkward", (leapt, tritones, struck[0] | struck[2])
    # An accidental is paid for once in a figure.
    new = np.where(struck, CLASS[offsets], _UNSTRUCK)
    first = np.array([(new[point] != new[:point]).all(axis=0) for point in range(3)])
    yield "new_note", (leapt * (_POINTS == HALF - 1), first * (1 + leaps.any(axis=0)), 0)


def _rule_tables(costs: Costs) -> dict[str, Array]:
    def axes(name: str) -> tuple[Array, ...]:
        return np.indices(_RULE_SHAPES[name], sparse=True)

    part, minor, degree, move = axes("step")
    step = rules.MelodicStep(move - _REACH, CLASS[degree], minor, part == TOP, part == BASS)
    tables = {"step": rules.cost(rules.STEPS, costs, step)}
    role, move = axes("resolution")
    departure = rules.Departure(move - _REACH, role, 0, 0, 0, False, False)
    tables["resolution"] = rules.cost((rules.seventh, rules.suspension), costs, departure)
    tables["preparation"] = rules.cost([rules.unprepared], costs, rules.Arrival(move - _REACH, role, False))
    minor, degree, up, down = axes("wavering")
    inflected = up & rules.SHARES_LETTER[minor, degree] | down & rules.SHARES_LETTER[minor, degree - 1]
    tables["wavering"] = costs["wavering"] * inflected
    leapt, tritones, quick = axes("awkward")
    tables["awkward"] = (
        costs["two_leaps"] * leapt + costs["tritone_off_beat"] * tritones + costs["quick_note"] * quick
    )
    # An accidental off the beat needs a reason: a chord nearby that has it, or a step to the next note.
    leapt, first, kind = axes("new_note")
    in_chord, accidental, stray, against = (kind >> bit & 1 for bit in range(4))
    ornament = rules.Ornament(leapt * rules.FOURTH, leapt * rules.FOURTH, in_chord > 0)
    tables["new_note"] = (
        rules.cost(rules.ORNAMENTS, costs, ornament)
        + (first > 0) * (costs["stray_accidental"] * stray + costs["against_cadence"] * against)
        + (first > 1) * costs["leapt_accidental"] * accidental
    )
    return tables


@lru_cache(maxsize=4)
def _rule_scores(costs: tuple[tuple[str, float], ...]) -> Array:
    scores = Weights(_RULE_SHAPES)
    for name, table in _rule_tables(defaultdict(float, costs)).items():
        scores.tables[name] -= table
    return scores.vector


def _keys(at: _Setting, figures: Figures) -> list[Array]:
    """The last ten rows are three each for "new_note" and "tone", and then four of the beats' columns."""
    found = (*_own_features(at, figures), *_rule_features(at, figures), *_tone_features(figures, 0))
    first = at.beat * len(_DEGREE_IN)
    notes = first + at.degree + np.where(figures.struck, CLASS[figures.line[1:4]], 24)
    return [*keys_of(_ALL_SHAPES, found), notes, first + _FIRST_RHYTHM + figures.rhythm]


def figure_keys(figures: Figures) -> Array:
    """Row x figure: the keys in a setting that is all zeros."""
    return stacked(_keys(_Setting(*[0] * len(_Setting._fields)), figures), len(figures.tied))


def _setting_keys(*setting: Array) -> Array:
    """What a setting adds to any figure's keys."""
    any_figure, width = Figures.of(np.zeros((8, 1), np.intp)), len(setting[0])
    return stacked(_keys(_Setting(*setting[:-1], *setting[-1]), any_figure), width) - figure_keys(any_figure)


_SETTING_KEYS = Linear(_setting_keys, [0] * (len(_Setting._fields) - _OF_BEAT) + [_OF_BEAT])
# What each set of `_surroundings` adds to the keys of "new_note" and of "tone", for a note that is in it.
_STRIDES = np.array(((1, 0, 2, 4, 8), (25, 50, 0, 0, 0)))


class FigureScores:
    """With `costs`, the rules and the sliders apply too."""

    def __init__(self, weights: Weights, costs: Costs | None) -> None:
        self._weights, self._costs = weights, costs
        learned = [weights.tables[name].ravel() for name in SHAPES]
        self._vector = np.concatenate((*learned, _rule_scores(tuple(costs.items()) if costs else ())))

    def __call__(self, path: Lattice, keys: Array) -> Array:
        """Up to a constant for each beat; from the `figure_keys` of beat x voice x candidate, overwritten."""
        keys += _SETTING_KEYS(keys.shape[1:3], *_setting(path))[..., None]
        now, following, own, near = _degrees_round(path)
        sets = np.array((now, following, *_accidentals(path, own, near)))
        kinds = _STRIDES.dot((sets[..., None] >> _DEGREE_IN & 1).reshape(len(sets), -1))
        keys[-10:-4] += kinds.take(keys[-4:-1], axis=1).reshape(6, *keys.shape[1:])
        scales = _scale_features(path.grid.minor[:, None], own[:, None], near[:, None], _DEGREES)
        columns = self._weights.score(scales, 2).take(_DEGREE_IN, axis=1)
        if self._costs:
            columns += _manner(path, self._costs).T.dot(_NOTES_AND_TIES)
        return np.add.reduce(self._vector.take(keys[:-4])) + np.add.reduce(columns.take(keys[-4:]))


def _accidentals(path: Lattice, own: Array, near: Array) -> tuple[Array, Array, Array]:
    """The degrees that neither chord has: foreign to the mode; also to all chords near; against a cadence."""
    unheard = own ^ EVERY_CLASS
    accidental = unheard & _FOREIGN[path.grid.mode]
    return accidental, accidental & ~near, unheard & _against_cadence(path)


def _against_cadence(path: Lattice) -> Array:
    """For the two beats before a full close, the degrees that contradict the key which it closes in."""
    family, root, alien = path.chords.family, path.chords.root, np.zeros(len(path.beat), np.intp)
    for beat in path.grid.before_close.nonzero()[0].tolist():
        goal = root.item(beat + 1)
        if family.item(beat) in (MAJOR, DOMINANT) and (goal - root.item(beat)) % 12 == rules.FOURTH:
            degrees = _ALIEN_TO_MAJOR if family.item(beat + 1) == MAJOR else _ALIEN_TO_MINOR
            alien[max(0, beat - 1) : beat + 1] |= transposed(degrees, goal)
    return alien


def _manner(path: Lattice, costs: Costs) -> Array:
    """What a note and a tie gain on each beat. In a plain hymn all strike and hold together."""
    grid = path.grid
    gains = np.array(
        (np.full(len(grid), -costs["added_note"]), grid.before_close * -costs["tie_into_close"]), float
    )
    if np.count_nonzero(grid.ornament):
        gains[0] += floridity(grid.ornament, costs)
        gains[1] += costs["plain_tie"] * np.minimum(grid.ornament, 0) * (1 - 2 * grid.held[grid.shifted(1)])
    return gains
