"""The rules of voice leading, each defined once: a name, a sentence, and a predicate on arrays.

The composer charges a style's cost for each name, and the marker and the benchmarks count the same breaches.
Rules are grouped by what they look at. The fields of one subject broadcast together, and are in semitones.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from chimp_studio.harmony.sonorities import CLASS, Array, Chords, by_mode, masks
from chimp_studio.harmony.vocabulary import DIMINISHED, DOMINANT, EVERY_CLASS, MAJOR, MINOR, SUSPENDED

MINOR_THIRD, MAJOR_THIRD, FOURTH, TRITONE, FIFTH, MINOR_SEVENTH, OCTAVE = 3, 4, 5, 6, 7, 10, 12
# The degrees that lead upwards when they are a chord's major third.
LEADING = by_mode((1, 3, 6, 8, 11), (4, 6, 9, 11))
# The degrees that share their letter with the semitone above.
SHARES_LETTER = by_mode((0, 2, 5, 7, 10), (3, 5, 8, 10))
_SHARES_LETTER_MASK = SHARES_LETTER @ (1 << np.arange(12))
# By the gap between two voices, either way: 1 for an octave or a unison, and 2 for a fifth.
_PERFECT = np.array((1, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0), np.int8)[abs(np.r_[:256, -256:0]) % 12]
_LOWEST_THIRD = 48  # a third that lies wholly below the C under middle C is a growl


class Rule(NamedTuple):
    """In the `sentence`, {0} and {1} stand for the voices at fault, and names for what they sing."""

    name: str
    sentence: str
    broken: Callable[[Any], Array]


def cost(rules: Iterable[Rule], costs: Mapping[str, float], subject: object) -> Array:
    return sum(np.float32(costs[rule.name]) * rule.broken(subject) for rule in rules)


def _rule(group: list[Rule], name: str, sentence: str) -> Callable[[Callable], Rule]:
    def define(broken: Callable) -> Rule:
        group.append(Rule(name, sentence, broken))
        return group[-1]

    return define


def is_leap(step: Array) -> Array:
    return abs(step) > 2


def is_perfect(gap: Array) -> Array:
    return _PERFECT[gap] > 0


def is_discord(role: Array) -> Array:
    """Whether a voice sings its chord's seventh or suspended fourth."""
    return (role == FOURTH) | (role >= MINOR_SEVENTH)


def resolution(onward: Array) -> Array:
    """The step that leaves a note, from the distances to the next few on the first axis.

    A fall of a step counts even after an ornament.
    """
    first = onward[-1]
    for later in onward[-2::-1]:
        first = np.where(later != 0, later, first)
    return np.where((onward == -1).any(axis=0), -1, np.where((onward == -2).any(axis=0), -2, first))


class MelodicStep(NamedTuple):
    """A voice moves from a `degree` of the key."""

    step: Array
    degree: Array
    minor: Array
    top: Array
    bass: Array


STEPS: list[Rule] = []


@_rule(STEPS, "diminished-fifth", "The {0} falls a diminished fifth, which is hard to tune.")
def diminished_fifth(move: MelodicStep) -> Array:
    to_leading_note = LEADING[move.minor, CLASS[move.degree + TRITONE]]
    return (move.step == -TRITONE) & to_leading_note & ~(move.top | move.bass)


@_rule(STEPS, "leap", "The {0} leaps {leap}, which is hard to sing.")
def leap(move: MelodicStep) -> Array:
    size = abs(move.step)
    awkward = (size == TRITONE) | ((size >= MINOR_SEVENTH) & (size < OCTAVE))
    return (size > OCTAVE) | (awkward & ~move.bass & ~diminished_fifth.broken(move))


@_rule(STEPS, "bass-seventh", "The {0} leaps a seventh.")
def bass_seventh(move: MelodicStep) -> Array:
    return move.bass & (abs(move.step) >= MINOR_SEVENTH) & (abs(move.step) < OCTAVE)


@_rule(STEPS, "augmented", "The {0} moves by an augmented second, which is hard to sing.")
def augmented(move: MelodicStep) -> Array:
    up, down = (move.degree == 8) & (move.step == 3), (move.degree == 11) & (move.step == -3)
    return (up | down) & (move.minor == 1)


class Departure(NamedTuple):
    """A voice leaves its `role` in a chord, whose root `rise`s to the next chord's."""

    step: Array
    role: Array
    degree: Array
    rise: Array
    minor: Array
    top: Array
    bass: Array


DEPARTURES: list[Rule] = []


@_rule(DEPARTURES, "seventh", "The {0} has the chord’s seventh, which should fall by a step.")
def seventh(move: Departure) -> Array:
    return (move.role >= MINOR_SEVENTH) & ((move.step > 0) | (move.step < -2))


@_rule(DEPARTURES, "suspension", "The {0}’s suspension should fall by a step.")
def suspension(move: Departure) -> Array:
    return (move.role == FOURTH) & ((move.step >= 0) | (move.step < -2))


@_rule(DEPARTURES, "leading-note", "The {0} has the leading note, which should rise in an outer voice.")
def leading_note(move: Departure) -> Array:
    leads = (move.role == MAJOR_THIRD) & (move.rise == FOURTH) & (abs(move.step) > 1)
    return leads & (LEADING[move.minor, move.degree] & (move.top | move.bass))


@_rule(DEPARTURES, "six-four", "The {0} leaps away from a six-four chord.")
def six_four_left(move: "Departure | Arrival") -> Array:
    return move.bass & (move.role == FIFTH) & is_leap(abs(move.step) % OCTAVE)


class Arrival(NamedTuple):
    """A voice comes to its `role` in a chord."""

    step: Array
    role: Array
    bass: Array


ARRIVALS: list[Rule] = []
six_four_taken = _rule(ARRIVALS, "six-four", "The {0} leaps to a six-four chord.")(six_four_left.broken)


@_rule(ARRIVALS, "unprepared", "The {0} leaps to a discord on the beat; a suspension should be prepared.")
def unprepared(move: Arrival) -> Array:
    return (move.role == FOURTH) & is_leap(move.step)


class Ornament(NamedTuple):
    """A note off the beat, with the steps to it and from it."""

    arriving: Array
    leaving: Array
    in_chord: Array


ORNAMENTS: list[Rule] = []


@_rule(ORNAMENTS, "leapt-discord", "The {0} leaps both to and from a note outside the chord.")
def leapt_discord(note: Ornament) -> Array:
    return is_leap(note.arriving) & is_leap(note.leaving) & ~note.in_chord


class Motion(NamedTuple):
    """Two voices, `gap` apart, move. They are `outer` if they are the top and the bass."""

    gap: Array
    upper_step: Array
    lower_step: Array
    outer: Array


MOTIONS: list[Rule] = []


def _stays_perfect(pair: Motion) -> Array:
    return (_PERFECT[pair.gap] & _PERFECT[pair.gap + pair.upper_step - pair.lower_step]).astype(bool)


@_rule(MOTIONS, "parallels", "The {0} and {1} move in parallel {interval}, so they blend into one voice.")
def parallels(pair: Motion) -> Array:
    return _stays_perfect(pair) & (pair.upper_step * pair.lower_step > 0)


@_rule(MOTIONS, "hidden", "The {0} leaps the same way as the {1}, into hidden {interval}.")
def hidden(pair: Motion) -> Array:
    after = pair.gap + pair.upper_step - pair.lower_step
    similar = (pair.upper_step * pair.lower_step > 0) & is_leap(pair.upper_step)
    return pair.outer & similar & is_perfect(after) & (CLASS[abs(after)] != CLASS[abs(pair.gap)])


class OffBeatInterval(NamedTuple):
    """Two voices sound together off the beat. They are `struck` if both have just begun."""

    gap: Array
    upper_degree: Array
    minor: Array
    struck: Array


INTERVALS: list[Rule] = []


@_rule(INTERVALS, "chromatic-clash", "The {0} and {1} sound a note against its own sharp or flat.")
def chromatic_clash(pair: OffBeatInterval) -> Array:
    interval, lower_degree = CLASS[pair.gap], CLASS[pair.upper_degree - pair.gap]
    sharp_above = (interval == 1) & SHARES_LETTER[pair.minor, lower_degree]
    return sharp_above | ((interval == 11) & SHARES_LETTER[pair.minor, pair.upper_degree])


@_rule(INTERVALS, "semitone", "The {0} and {1} strike a semitone together.")
def semitone(pair: OffBeatInterval) -> Array:
    return (abs(pair.gap) == 1) & pair.struck


class Succession(NamedTuple):
    """Each voice's degree in one chord, and its step to the next."""

    degrees: Array
    steps: Array
    minor: Array


SUCCESSIONS: list[Rule] = []


def _move_bits() -> Array:
    """By a degree and a step from -128: the degree reached and, twelve bits up, the lower of a semitone."""
    degree, step = np.arange(12)[:, None], np.arange(-128, 128)
    return 1 << (degree + step) % 12 | (abs(step) == 1) << 12 + (degree - (step < 0)) % 12


_MOVE_BITS = _move_bits()


@_rule(SUCCESSIONS, "false-relation", "The {1} sharpens or flattens the note that the {0} has just sung.")
def false_relation(chords: Succession) -> Array:
    moves = np.bitwise_or.reduce(_MOVE_BITS.take(256 * chords.degrees + 128 + chords.steps))
    before = masks(chords.degrees)
    lost, gained = before & ~moves, moves & (before ^ EVERY_CLASS)
    # Each letter that changes its accidental is known by its lower degree.
    changed = _SHARES_LETTER_MASK[chords.minor] & (lost & gained >> 1 | lost >> 1 & gained)
    return changed & moves >> 12 != changed


class Voicing(NamedTuple):
    """One chord. Its rules answer for each voice, on the first axis, whether it is at fault."""

    pitches: Array
    chords: Chords
    minor: Array


VOICINGS: list[Rule] = []


def _both(between: Array) -> Array:
    """From each pair of neighbours to the voices in it."""
    voices = np.zeros((len(between) + 1, *between.shape[1:]), bool)
    voices[:-1] = between
    voices[1:] |= between
    return voices


@_rule(VOICINGS, "crossing", "The {1} crosses above the {0}.")
def crossing(chord: Voicing) -> Array:
    return _both(chord.pitches[1:] > chord.pitches[:-1])


@_rule(VOICINGS, "spacing", "The {0} and {1} are over an octave apart, which leaves a hole in the chord.")
def spacing(chord: Voicing) -> Array:
    wide = chord.pitches[:-1] - chord.pitches[1:] > OCTAVE
    wide[-1] = False
    return _both(wide)


@_rule(VOICINGS, "muddy", "The {0} and {1} lie close together so low that the chord is muddy.")
def muddy(chord: Voicing) -> Array:
    gap = chord.pitches[:-1] - chord.pitches[1:]
    return _both((gap > 0) & (gap <= MAJOR_THIRD) & (chord.pitches[:-1] < _LOWEST_THIRD))


@_rule(VOICINGS, "doubling", "The {0} and {1} both have the leading note.")
def doubling(chord: Voicing) -> Array:
    chords = chord.chords
    leading = (
        (chords.roles == MAJOR_THIRD) & (chords.family <= DOMINANT) & LEADING[chord.minor, chords.degrees]
    )
    return leading & (leading.sum(axis=0) > 1)


@_rule(VOICINGS, "incomplete", "The chord has no third.")
def incomplete(chord: Voicing) -> Array:
    roles = chord.chords.roles
    third = ((roles == MINOR_THIRD) | (roles == MAJOR_THIRD)).any(axis=0)
    named = (chord.chords.kind > 0) | (roles == 0).all(axis=0)
    return np.broadcast_to(~third & named & (chord.chords.family != SUSPENDED), roles.shape)


@_rule(VOICINGS, "clash", "The {0}’s note is no part of the chord, and is left by a leap.")
def clash(chord: Voicing) -> Array:
    return np.broadcast_to((chord.chords.kind == 0) & chord.chords.roles.any(axis=0), chord.pitches.shape)


# The rest are for marking, and for the strict writing of figured basses and exercises. No style prices them.
STRICT_MOTIONS: list[Rule] = []


@_rule(STRICT_MOTIONS, "contrary", "The {0} and {1} have consecutive {interval} by contrary motion.")
def contrary(pair: Motion) -> Array:
    return _stays_perfect(pair) & (pair.upper_step * pair.lower_step < 0) & (CLASS[pair.upper_step] > 0)


def _overlap(pair: Motion) -> Array:
    """Of neighbours. A leading note may rise to a unison with the voice that leaps up to it."""
    after = pair.gap + pair.upper_step - pair.lower_step
    passes = (pair.lower_step > pair.gap) | (-pair.upper_step > pair.gap)
    return passes & (pair.gap >= 0) & (after >= 0) & ((after > 0) | (pair.upper_step != 1))


overlap = Rule(
    "overlap", "The {0} and {1} overlap: one moves past the note that the other has just left.", _overlap
)
beat_parallels = Rule(
    "beat-parallels",
    "The {0} and {1} have {interval} from beat to beat; the note between does not hide them.",
    parallels.broken,
)


class Leap(NamedTuple):
    """A voice moves by `step`, which is so many `fifths` as it is spelled, and then moves `onward`."""

    step: Array
    fifths: Array
    onward: Array


LEAPS: list[Rule] = []


@_rule(LEAPS, "augmented", "The {0} moves by {leap}, which is hard to sing.")
def spelled_augmented(move: Leap) -> Array:
    return is_leap(move.step) & (move.fifths * np.sign(move.step) >= TRITONE)


@_rule(LEAPS, "unrecovered", "The {0} should turn back after so wide a leap.")
def unrecovered(move: Leap) -> Array:
    return (abs(move.step) > FIFTH) & (move.step * move.onward > 0)


def _doubled_root(chord: Voicing) -> Array:
    chords = chord.chords
    leading = (chords.roles == 0) & (chords.family == DIMINISHED) & LEADING[chord.minor, chords.degrees]
    return leading & (leading.sum(axis=0) > 1)


doubled_diminished_root = doubling._replace(broken=_doubled_root)


class Progression(NamedTuple):
    """Two chords in one key: their roots' degrees and their inversions, and the first one's family."""

    root: Array
    inversion: Array
    family: Array
    next_root: Array
    next_inversion: Array
    next_family: Array
    to_stronger_beat: Array


PROGRESSIONS: list[Rule] = []


@_rule(PROGRESSIONS, "progression", "{chords} is a weak progression: it turns back from the dominant.")
def retrogression(move: Progression) -> Array:
    dominant = (move.root == FIFTH) & ((move.family == MAJOR) | (move.family == DOMINANT))
    dominant |= (move.root == 11) & (move.family == DIMINISHED)
    supertonic = (move.next_root == 2) & (move.next_family != MAJOR) & (move.next_family != DOMINANT)
    return dominant & (supertonic | ((move.next_root == FOURTH) & (move.next_inversion == 0)))


@_rule(
    PROGRESSIONS, "progression", "{chords} is a weak progression: the supertonic should lead to the dominant."
)
def supertonic_to_tonic(move: Progression) -> Array:
    return (move.root == 2) & (move.next_root == 0) & (move.next_inversion == 0) & (move.inversion < 2)


@_rule(PROGRESSIONS, "weak-six-four", "A cadential six-four belongs on a stronger beat than its resolution.")
def weak_six_four(move: Progression) -> Array:
    resolves = (move.next_root == FIFTH) & (move.next_inversion == 0)
    return (
        (move.root == 0) & (move.family <= MINOR) & (move.inversion == 2) & resolves & move.to_stronger_beat
    )
