"""The hidden chain's transitions: how well one voicing leads to another.

Every weight of a move sits in one flat table, at the sum of a key of the voicing before and a key of the
voicing after. So all the moves between two lists of voicings cost one look-up for each voice, one for each
pair of voices, and two for the chords.
"""

from collections.abc import Callable
from itertools import accumulate
from math import prod
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import CLASS, Array
from chimp_studio.harmony.vocabulary import DOMINANT, MAJOR, MINOR
from chimp_studio.models.costs import Costs
from chimp_studio.models.studio.grid import ACCENTS, LENGTHS
from chimp_studio.models.studio.layout import BASS, PAIRS, PARTS, REACH, TOP, Layout
from chimp_studio.models.studio.voicings import CHORDS
from chimp_studio.models.studio.weights import Features, Weights, clipped, flag, flat_index, leap_class

# How one beat is joined to the next: within a phrase, after a breath, or into a phrase's last chord.
JOINTS = 3
ONWARD, BREATH, CADENCE = range(JOINTS)
SETTINGS = ACCENTS * 4  # a beat's accent, whether the tune holds into it, and whether it closes a phrase
_STEPS = 2 * REACH + 1
AFTER_BREATH = 12  # in place of a degree
# By the gap between two voices: itself within the octave, or else 12 and its class.
_PAIR_GAP = np.r_[:12, 12 + np.r_[12:128, -128:0] % 12]
_UPPER_PART, _LOWER_PART = np.triu_indices(PARTS, 1)

SHAPES = {
    "step": (PARTS, 2, 25),
    "degree_step": (2, 13, 25),
    "voice_degree_step": (PARTS, 2, 13, 25),
    "leaving": (PARTS, 2, 12, 25),
    "arriving": (PARTS, 2, 12, 25),
    "role_to_role": (2, 12, 12, 15),
    "motion": (PAIRS, 12, 12, 9),
    "intervals": (2, 12, 12, 5, 5),
    "leaps": (PAIRS, 5, 5, 2, 3),
    "chords": (2, CHORDS, CHORDS),
    "roots": (JOINTS, 2, CHORDS // 4, CHORDS // 4),
    "keyless": (2, CHORDS // 12, CHORDS // 12, 12),
    "change": (SETTINGS, 12),
    "bass_change": (SETTINGS, 2, 25),
    "length_change": (LENGTHS, 2, 25),
}


def _voice(minor: Array, part: Array, degree: Array, role: Array, next_role: Array, move: Array) -> Features:
    step, breath = clipped(move - REACH, 12), flag(degree == AFTER_BREATH)
    yield "step", (part, breath, step)
    yield "degree_step", (minor, degree, step)
    yield "voice_degree_step", (part, minor, degree, step)
    yield "leaving", (part, breath, role, step)
    yield "arriving", (part, breath, next_role, step)
    yield "role_to_role", (flag(part == BASS), role, next_role, clipped(move - REACH, 7))


def _pair(pair: Array, gap: Array, upper: Array, lower: Array) -> Features:
    upper, lower = upper - REACH, lower - REACH
    before, after = CLASS[gap], CLASS[gap + upper - lower]
    overlap = flag((lower > gap) | (-upper > gap))
    yield "motion", (pair, before, after, 3 * np.sign(upper) + np.sign(lower) + 4)
    yield "intervals", (flag(_LOWER_PART[pair] == BASS), before, after, leap_class(upper), leap_class(lower))
    yield "leaps", (pair, leap_class(upper), leap_class(lower), overlap, (after == 0) + 2 * (after == 7))


def _chord(minor: Array, joint: Array, before: Array, after: Array) -> Features:
    rootless = [chord // 48 * 4 + chord % 4 for chord in (before, after)]
    yield "chords", (minor, before, after)
    yield "roots", (joint, minor, before // 4, after // 4)
    yield "keyless", (flag(joint == BREATH), *rootless, CLASS[after // 4 - before // 4])


def _change(setting: Array, length: Array, rise: Array, bass: Array) -> Features:
    same_root, step = flag(rise == 11), clipped(bass - REACH, 12)
    yield "change", (setting, CLASS[rise - 11])
    yield "bass_change", (setting, same_root, step)
    yield "length_change", (length, same_root, step)


# The flat table's four blocks, each with the axes that its function takes. The last two take the mode first,
# and are there twice: for major keys, and after that for minor.
_BLOCKS: dict[Callable[..., Features], tuple[int, ...]] = {
    _pair: (PAIRS, 24, _STEPS, _STEPS),
    _change: (SETTINGS, LENGTHS, 23, _STEPS),
    _voice: (PARTS, 13, 12, 12, _STEPS),
    _chord: (JOINTS, CHORDS, CHORDS),
}
_BY_MODE: tuple[Callable[..., Features], ...] = (_voice, _chord)
_IN_KEYS: tuple[Callable[..., Features], ...] = (_voice, _pair, _chord, _change)  # the order of their rows
_OFFSETS = dict(zip(_BLOCKS, accumulate(map(prod, _BLOCKS.values()), initial=0), strict=False))
_MODE_SIZE = sum(prod(_BLOCKS[block]) for block in _BY_MODE)
_SIZE = sum(map(prod, _BLOCKS.values())) + _MODE_SIZE
_MANY = 50_000  # look-ups, from which it pays to make each only once


class MoveTable:
    """The weights less the rules' costs; of those for tendency tones, the share `tendencies`.

    With None it charges for no rule, as training needs.
    """

    def __init__(self, weights: Weights, costs: Costs, tendencies: float | None) -> None:
        self._weights, self._costs, self._tendencies = weights, costs, tendencies
        self._table, self._modes = np.empty(_SIZE, np.float32), set[int]()

    def into(self, minor: int) -> Array:
        """The flat table, ready for moves into this mode. A part that is never filled takes no memory."""
        if minor not in self._modes:
            for block in _BY_MODE if self._modes else _BLOCKS:
                self._fill(block, *[np.array(minor)] * (block in _BY_MODE))
            self._modes.add(minor)
        return self._table

    def _fill(self, block: Callable[..., Features], *mode: Array) -> None:
        shape, costs = _BLOCKS[block], self._costs
        rows = self._table[_OFFSETS[block] + _MODE_SIZE * sum(mode) :][: prod(shape)].reshape(shape)
        firsts, *others = np.indices(shape, sparse=True)
        # A row at a time, since the memory of large temporary arrays is seldom given back.
        for row, first in zip(rows[:, None], firsts[:, None], strict=True):
            axes = *mode, first, *others
            row[...] = self._weights.score(block(*axes), len(shape))
            if block is _voice:
                row -= np.float32(costs["semitone_of_motion"]) * abs(axes[-1] - REACH).astype(np.float32)
            if self._tendencies is not None:
                row -= _rule_costs(block, axes, costs, self._tendencies)


def _rule_costs(block: Callable, axes: tuple[Array, ...], costs: Costs, tendencies: float) -> Array:
    if block is _voice:
        minor, part, degree, role, next_role, move = axes
        step, top, bass, sung_on = move - REACH, part == TOP, part == BASS, degree != AFTER_BREATH
        departure = rules.Departure(step, role, degree % 12, CLASS[step + role - next_role], minor, top, bass)
        tendency = rules.cost(rules.DEPARTURES, costs, departure) * sung_on
        tendency += rules.cost(rules.ARRIVALS, costs, rules.Arrival(step, next_role, bass))
        return np.float32(tendencies) * tendency + rules.cost(
            rules.STEPS, costs, rules.MelodicStep(step, degree % 12, minor, top, bass)
        )
    if block is _pair:
        pair, gap, upper, lower = axes
        outer = (_UPPER_PART[pair] == TOP) & (_LOWER_PART[pair] == BASS)
        return rules.cost(rules.MOTIONS, costs, rules.Motion(gap, upper - REACH, lower - REACH, outer))
    if block is _chord:
        # A phrase that ends away from the tonic and dominant is led there by a dominant chord.
        minor, joint, before, after = axes
        (family, root), (next_family, goal) = (np.divmod(chord // 4, 12) for chord in (before, after))
        deceptive = (root == 7) & np.isin(goal, (8, 9))
        led = np.isin(family, (MAJOR, DOMINANT)) & ((CLASS[goal - root] == rules.FOURTH) | deceptive)
        away = ~np.isin(goal, (0, 7)) & ((next_family == MINOR) | (minor == 1))
        return np.float32(costs["closing_unled"]) * (joint == CADENCE) * (away & ~led)
    return 0


class Leaving(NamedTuple):
    """All that the keys of the moves from a voicing are linear in. `chord` is its number among CHORDS."""

    heights: Array
    degrees: Array
    roles: Array
    gaps: Array
    chord: Array
    root: Array
    joint: Array
    minor: Array
    setting: Array
    length: Array


def pair_gaps(layout: Layout, pitches: Array) -> Array:
    return _PAIR_GAP.take(pitches.take(layout.upper, axis=0) - pitches.take(layout.lower, axis=0))


def leaving_keys(layout: Layout, at: Leaving) -> list[Array]:
    """A row for each look-up. The last three fields are about the beat that the voicing leads to."""
    back = REACH - at.heights
    keys = _keys(
        (layout.part, at.degrees, at.roles, 0, back),
        (layout.pair, at.gaps, back[layout.upper], back[layout.lower]),
        (at.joint, at.chord, 0),
        (at.setting, at.length, 11 - at.root, back[-1]),
    )
    starts = (_OFFSETS[block] + _MODE_SIZE * at.minor * (block in _BY_MODE) for block in _IN_KEYS)
    return [key + start for key, start in zip(keys, starts, strict=True)]


def arriving_keys(layout: Layout, heights: Array, roles: Array, chord: Array, root: Array) -> list[Array]:
    pairs = heights[layout.upper], heights[layout.lower]
    return _keys((roles, heights), pairs, (chord,), (root, heights[-1]))


def _keys(*coordinates: tuple[Array, ...]) -> list[Array]:
    """From the last few coordinates in each block."""
    blocks = zip(map(_BLOCKS.__getitem__, _IN_KEYS), coordinates, strict=True)
    return [flat_index(shape[-len(where) :], where) for shape, where in blocks]


def score_moves(table: Array, leaving: Array, arriving: Array) -> Array:
    """The score of each voicing before (rows) leading to each voicing after (columns)."""
    if leaving.size * arriving.shape[1] < _MANY:
        keys = leaving.repeat(arriving.shape[1], axis=1).reshape(*leaving.shape, -1)
        keys += arriving[:, None, :]
        # No key is out of range, and wrapping is the quickest way not to check.
        return np.add.reduce(table.take(keys, mode="wrap"))
    # In a long list, each voice or pair of voices does the same in many voicings.
    distinct, rows = np.unique(leaving + _SIZE * np.arange(len(leaving))[:, None], return_inverse=True)
    look_up, key = np.divmod(distinct, _SIZE)
    scores = table.take(arriving.take(look_up, axis=0) + key[:, None], mode="wrap")
    return np.add.reduce(scores.take(rows.reshape(leaving.shape), axis=0))


def features(layout: Layout, keys: Array) -> Features:
    """The features of moves, given as the sums of their keys."""
    for block, rows in zip(_IN_KEYS, np.split(keys, (layout.size, -2, -1)), strict=True):
        minor, places = np.divmod(rows - _OFFSETS[block], _MODE_SIZE)
        yield from block(*[minor] * (block in _BY_MODE), *np.unravel_index(places, _BLOCKS[block]))
