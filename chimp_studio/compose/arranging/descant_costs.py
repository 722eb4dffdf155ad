"""What makes a good descant, as costs in nats on its pitches, its steps and its pairs of steps.

Axes are moment, then the pitch of each note concerned, the earliest first.
"""

from functools import lru_cache

import numpy as np

from chimp_studio.compose.arranging.descant_grid import DescantMoments
from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import CLASS, FAMILY, KIND, ROOT, Array, holds
from chimp_studio.harmony.vocabulary import DOMINANT, MAJOR_SEVENTH, MINOR, transposed

NEVER = 1000.0
# By the names in harmony/rules.py. A descant is the most exposed voice, so it is stricter than any style.
_RULES = {
    "parallels": 60, "hidden": 1.5, "leap": 14, "diminished-fifth": 14, "bass-seventh": 0, "augmented": 14,
    "chromatic-clash": 20, "semitone": 4, "seventh": 3, "suspension": 0, "leading-note": 1.5, "six-four": 0,
}  # fmt: skip
# A fifth voice can hardly avoid every octave with the inner parts, and these are hardly heard.
_INNER_PARALLELS = 7.0
_PARALLELS_OVER_PASSING_NOTE = 5.0

# Against the harmony
_DISCORD, _DISCORD_ON_ACCENT, _PASSING = 6.0, 3.0, 0.2
_DOUBLED_DISCORD, _DOUBLED_LEADING_NOTE, _ADDED_TONE = 2.0, 2.0, 0.3
_FOREIGN, _SEMITONE_CLASH, _LEAPT_DISCORD, _ANTICIPATION = 12.0, 1.2, 7.0, 2.0
_CONCORDS = np.isin(np.arange(12), (0, 3, 4, 5, 7, 8, 9))

# Against the tune
_BELOW_TUNE, _WITH_TUNE, _OCTAVE_OVER_TUNE, _SECOND_FROM_TUNE = 1.8, 2.2, 0.5, 1.5
_SHADOWING, _CONTRARY = 0.25, -0.3
# A rhythm of its own: to move while the tune holds, on a beat or between two; and the reverse.
_MOVING_ON_BEAT, _MOVING_BETWEEN, _HOLDING_ALONE = -0.8, -0.1, -0.5

# As a line. By semitones, the cost of a step; a repeated note makes a dull descant.
_STEP = np.array((1.0, 0, 0, 0.3, 0.4, 0.8, 3, 1.5, 3.2, 3.4, 6, 6, 4, 8))
_LEAP_WITHIN_SYLLABLE, _QUICK_LEAP, _LEAP_TO_ACCIDENTAL, _TWO_ACCIDENTALS = 0.7, 1.2, 1.5, 4.0
_LEAP_UNRECOVERED, _TWO_LEAPS, _THRICE = 1.2, 0.6, 0.2
# Without these it would hover round one safe note, and get nowhere.
_TURNING_BACK, _NEIGHBOUR_NOTE, _SYNCOPATION, _RUNNING_ON = 0.8, 1.8, 2.0, -0.25


def _heard(moments: DescantMoments) -> Array:
    return np.bitwise_or.reduce(moments.sounding << CLASS[moments.pitches], axis=0)


def chord_tones(moments: DescantMoments, pitch: Array) -> Array:
    """Whether each pitch belongs to the chord, or completes it; between chords, to the last one too."""
    heard, gaps = _heard(moments)[:, None], CLASS[abs(pitch - moments.pitches[..., None])]
    grown, sung = heard | 1 << CLASS[pitch], holds(heard, CLASS[pitch])
    plain, in_scale = FAMILY[KIND[heard]] <= MAJOR_SEVENTH, holds(moments.scale[:, None], CLASS[pitch])
    # Two voices only imply their chord, so the descant may settle which it is.
    same = (ROOT[grown] == ROOT[heard]) | (moments.sounding.sum(axis=0) <= 2)[:, None]
    completes = (FAMILY[KIND[grown]] <= np.where(plain, DOMINANT, MINOR)) & same & in_scale
    concord = (_CONCORDS[gaps] | ~moments.sounding[..., None]).all(axis=0)
    tones = completes | (sung & (plain | concord))
    latest = np.maximum.accumulate(moments.harmonic * np.arange(len(tones)))
    return tones | tones[latest]


def _roles(moments: DescantMoments, pitch: Array) -> tuple[Array, Array]:
    """Each pitch's semitones above the root, where the chord is a plain one; and the root."""
    heard = _heard(moments)
    plain = moments.harmonic & (FAMILY[KIND[heard]] <= MAJOR_SEVENTH)
    return CLASS[pitch - ROOT[heard][:, None]] * plain[:, None], ROOT[heard]


def _foreign(moments: DescantMoments, pitch: Array) -> Array:
    """Outside the scale, as the accidentals of the moments around have altered it."""
    now = transposed(_heard(moments), -moments.tonic)
    padded = np.pad(now, 2)
    near = np.bitwise_or.reduce([padded[shift : shift + len(now)] for shift in range(5)])[:, None]
    degree, minor = CLASS[pitch - moments.tonic[:, None]], moments.minor[:, None]
    sharpened = rules.SHARES_LETTER[minor, degree] & holds(near, CLASS[degree + 1])
    flattened = rules.SHARES_LETTER[minor, CLASS[degree - 1]] & holds(near, CLASS[degree - 1])
    usual = holds(near, degree) | holds(moments.scale[:, None], CLASS[pitch])
    return ~holds(now[:, None], degree) & (~usual | sharpened | flattened)


def note_costs(moments: DescantMoments, tune: int, pitch: Array, tones: Array) -> Array:
    gaps, sounding = pitch - moments.pitches[..., None], moments.sounding[..., None]
    degree, minor = CLASS[pitch - moments.tonic[:, None]], moments.minor[:, None]
    sung, (roles, _) = holds(_heard(moments)[:, None], CLASS[pitch]), _roles(moments, pitch)
    accented = (moments.strength >= 2) | moments.closing
    discord = np.where(moments.harmonic, _DISCORD + _DISCORD_ON_ACCENT * accented, _PASSING)[:, None]
    interval = rules.OffBeatInterval(gaps, degree, minor, moments.free[:, None])
    above = gaps[tune]
    return (
        ~tones * discord
        + (rules.cost(rules.INTERVALS, _RULES, interval) * sounding).sum(axis=0)
        + _SEMITONE_CLASH * (np.isin(CLASS[gaps], (1, 11)) & sounding).any(axis=0)
        + _FOREIGN * _foreign(moments, pitch)
        + _ADDED_TONE * (tones & ~sung)
        + _DOUBLED_DISCORD * (rules.is_discord(roles) & (sung | moments.closing[:, None]))
        + _DOUBLED_LEADING_NOTE * (sung & (roles == rules.MAJOR_THIRD) & rules.LEADING[minor, degree])
        + _BELOW_TUNE * (above < 0)
        + _WITH_TUNE * (above == 0)
        + _OCTAVE_OVER_TUNE * (above == rules.OCTAVE)
        + _SECOND_FROM_TUNE * ((above != 0) & (abs(above) <= 2))
    )


def _motion(
    moments: DescantMoments, pitch: Array, voices: list[int], apart: int
) -> tuple[rules.Motion, Array]:
    """Against some voices, on a first axis, from each moment to one further on; and where they sound."""
    lower, sounding = moments.pitches[voices, :, None, None], moments.sounding[voices, :, None, None]
    outer = (np.array(voices) == len(moments.pitches) - 1)[:, None, None, None]
    before, after = lower[:, :-apart], lower[:, apart:]
    motion = rules.Motion(pitch[:, None] - before, pitch - pitch[:, None], after - before, outer)
    return motion, sounding[:, :-apart] & sounding[:, apart:]


def step_costs(moments: DescantMoments, tune: int, pitch: Array, tones: Array) -> Array:
    """From each moment to the next."""

    def later(column: Array) -> Array:
        return column[1:, None, None]

    step, voices = pitch - pitch[:, None], range(len(moments.pitches))
    moves, leaps, syllable = step != 0, rules.is_leap(step), later(moments.syllable)
    degree, minor = CLASS[pitch - moments.tonic[:-1, None]][..., None], moments.minor[:-1, None, None]
    roles, root = _roles(moments, pitch)
    top, bass, rise = np.True_, np.False_, CLASS[np.diff(root)][:, None, None]
    motion, sounding = _motion(moments, pitch, list(voices), 1)
    weights = [_RULES["parallels"] if voice in (tune, voices[-1]) else _INNER_PARALLELS for voice in voices]
    tune_step, outside = motion.lower_step[tune], ~tones
    accidental = ~holds(moments.scale[:, None], CLASS[pitch])
    quick = (~moments.harmonic[:-1] | ~moments.harmonic[1:])[:, None, None]
    within_phrase = (
        _STEP[np.minimum(abs(step), len(_STEP) - 1)] * (moves | syllable)
        + rules.cost(
            rules.DEPARTURES,
            _RULES,
            rules.Departure(step, roles[:-1, :, None] * moves, degree, rise, minor, top, bass),
        )
        + _RULES["hidden"] * (rules.hidden.broken(motion) & sounding).any(axis=0)
        + _LEAPT_DISCORD * (leaps & (outside[:-1, :, None] | outside[1:, None, :]))
        + _ANTICIPATION * (~moves & syllable & outside[:-1, :, None])
        + leaps * (_LEAP_WITHIN_SYLLABLE * ~syllable + _QUICK_LEAP * quick)
        + _LEAP_TO_ACCIDENTAL * (leaps & accidental[1:, None, :])
        + _TWO_ACCIDENTALS * (moves & accidental[:-1, :, None] & accidental[1:, None, :])
        + _SHADOWING * (step * tune_step > 0)
        + _CONTRARY * (step * tune_step < 0)
        + np.where(later(moments.strength), _MOVING_ON_BEAT, _MOVING_BETWEEN)
        * (moves & ~later(moments.tune_struck))
        + _HOLDING_ALONE * (~moves & ~syllable & later(moments.tune_struck))
    )
    breath = (moments.closing[:-1] & ~moments.closing[1:])[:, None, None]
    return (
        within_phrase * np.where(breath, 0.5, 1)
        + rules.cost(rules.STEPS, _RULES, rules.MelodicStep(step, degree, minor, top, bass))
        + np.tensordot(weights, rules.parallels.broken(motion) & sounding, 1)
        + NEVER * (moves & ~later(moments.free))
    )


def skip_costs(moments: DescantMoments, tune: int, pitch: Array) -> Array:
    """From each moment to the next but one: a passing note does not hide parallels from the ear."""
    motion, sounding = _motion(moments, pitch, [tune, len(moments.pitches) - 1], 2)
    passing = (~moments.harmonic[1:-1] | ~moments.tune_struck[1:-1])[:, None, None]
    return _PARALLELS_OVER_PASSING_NOTE * (rules.parallels.broken(motion) & sounding & passing).any(axis=0)


@lru_cache(maxsize=16)
def shape_costs(pitches: tuple[int, ...], on_beat: bool) -> Array:
    """Of any three pitches in a row, by whether the second falls on a beat."""
    pitch = np.array(pitches)
    first, second = (pitch - pitch[:, None])[:, :, None], pitch - pitch[:, None]
    onward, leaps = first * second > 0, (rules.is_leap(first), rules.is_leap(second))
    return (
        (_TURNING_BACK if on_beat else _NEIGHBOUR_NOTE) * ((first == -second) & (first != 0))
        + _SYNCOPATION * (not on_beat) * ((first != 0) & (second == 0))
        + _RUNNING_ON * (onward & ~leaps[0] & ~leaps[1])
        + _LEAP_UNRECOVERED * (onward & (abs(first) >= rules.FOURTH))
        + _TWO_LEAPS * (leaps[0] & leaps[1])
        + _THRICE * ((first == 0) & (second == 0))
    )
