"""The hidden layer: one voicing for each beat, drawn exactly from a chain and filtered by a critic."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chimp_studio.chorales.kinds import DIMINISHED, DOMINANT, KINDS, MINOR, OTHER, SUSPENDED, mask_of
from chimp_studio.chorales.studio import moves, voicings
from chimp_studio.chorales.studio.analysis import (
    AWKWARD,
    CLASS,
    FAMILY,
    KIND,
    LOWER,
    UPPER,
    Chords,
    analyse,
    masks,
    parallel,
)
from chimp_studio.chorales.studio.beats import ACCENTS, PLACES, Beats
from chimp_studio.chorales.studio.requests import Requests
from chimp_studio.chorales.studio.voicings import VOICE, Pool
from chimp_studio.chorales.studio.weights import (
    FORBIDDEN,
    Array,
    Features,
    Weights,
    exponential,
    flag,
    shortlist,
)
from chimp_studio.engine.trellis import Trellis
from chimp_studio.music import REST

SHAPES = (
    voicings.SHAPES
    | moves.SHAPES
    | {
        "place_chord": (2, PLACES, 96, 4),
        "place_kind": (PLACES, len(KINDS), 4),
        "place_soprano": (2, PLACES, 12, 96),
        "place_register": (PLACES, 4, 43),
        "accent_kind": (ACCENTS, 2, len(KINDS), 4),
        "soprano_chord": (2, 12, 96, 4),
        "mode_chord": (6, 96),
        "tail_kind": (4, 8, len(KINDS)),
        "tail_role": (2, 4, 8, 12, 12),
        "tail_member": (4, 2, 2),
        "tail_interval": (4, 4, 12),
    }
)
WIDTH = 90  # voicings weighed on each beat


def _colours(scale: tuple[int, ...]) -> Array:
    foreign = np.bitwise_count(np.arange(4096) & ~mask_of(scale))
    family = FAMILY[KIND]
    return np.where(family == OTHER, 0, np.minimum(foreign, 1) + 0.4 * (family >= DIMINISHED))


# How far a set of degrees strays from the plain triads of a major or a minor key.
COLOUR = np.array([_colours((0, 2, 4, 5, 7, 9, 11)), _colours((0, 2, 3, 5, 7, 8, 10, 11))], np.float32)


# The degrees that lead upwards when they are a chord's major third.
_SHARPENED = np.array([np.isin(np.arange(12), degrees) for degrees in ((1, 3, 6, 8, 11), (4, 6, 9, 11))])

_SUSPENDED = FAMILY[KIND] >= SUSPENDED
# What it costs to end a phrase on the minor chord of each degree.
_REMOTE_CLOSE = np.array([[3, 3, 1.5, 3, 2.5, 3, 3, 3, 3, 0, 3, 3], [0, 3, 3, 3, 3, 1, 3, 0, 3, 3, 3, 3]])


class Harmony(NamedTuple):
    """The hidden layer's weights; `table` is `moves.expand(chain)`."""

    prior: Weights
    chain: Weights
    table: Array


class Lattice:
    """The candidate voicings of all the beats side by side, with `beat` telling whose each one is."""

    def __init__(self, beats: Beats, candidates: list[Array]) -> None:
        sizes = [each.shape[1] for each in candidates]
        self.beats = beats
        self.offsets = np.cumsum([0, *sizes])
        self.parts = [slice(*ends) for ends in pairwise(self.offsets.tolist())]
        self.beat = beat = np.repeat(np.arange(len(beats)), sizes)
        self.pitches = np.concatenate(candidates, axis=1, dtype=np.intp)
        self.minor = beats.minor[beat]
        self.chords = analyse(self.pitches, beats.tonic[beat])
        self.held = (beats.pitch[:, 0, 0] > 0) & ~beats.struck[:, 0, 0]

    def static_features(self) -> Features:
        return voicings.features(self.pitches, self.chords, self.minor)

    def features(self) -> Features:
        beats, beat, chords, minor = self.beats, self.beat, self.chords, self.minor
        place, chord, soprano = beats.place[beat], chords.family * 12 + chords.root, chords.degrees[0]
        yield "place_chord", (minor, place, chord, chords.inversion)
        yield "place_kind", (place, chords.kind, chords.inversion)
        yield "place_soprano", (minor, place, soprano, chord)
        yield "place_register", (place, VOICE, self.pitches // 3)
        yield "accent_kind", (beats.accent[beat], flag(self.held)[beat], chords.kind, chords.inversion)
        yield "soprano_chord", (minor, soprano, chord, chords.inversion)
        yield "mode_chord", (beats.mode[beat], chord)

    def tails(self) -> list[tuple[int, Array, Array]]:
        """For each voice with fixed notes after the beat: the candidates under them, and those notes."""
        pitch = self.beats.pitch
        tail = np.where((pitch[..., 2] > 0) & (pitch[..., 2] != pitch[..., 0]), pitch[..., 2], pitch[..., 3])
        moving = (tail > 0) & (tail != pitch[..., 0])
        under = [(voice, moving[self.beat, voice].nonzero()[0]) for voice in moving.any(axis=0).nonzero()[0]]
        return [(voice, which, tail[self.beat[which], voice]) for voice, which in under]

    def tail_features(self, voice: int, which: Array, tail: Array) -> Features:
        beat, pitches = self.beat[which], self.pitches[:, which]
        chords = Chords(*(column[..., which] for column in self.chords))
        following = self.beats.pitch[self.beats.shifted(1), voice, 0][beat]
        leaps = 2 * (abs(tail - pitches[voice]) > 2) + ((following > 0) & (abs(following - tail) > 2))
        degree = CLASS[tail - self.beats.tonic[beat]]
        yield (
            "tail_kind",
            (leaps, chords.family, KIND[masks(np.where(voice == VOICE, degree, chords.degrees))]),
        )
        yield (
            "tail_role",
            (int(voice == 3), leaps, chords.family, chords.roles[voice], CLASS[degree - chords.root]),
        )
        yield "tail_member", (leaps, chords.mask >> degree & 1, flag(chords.family >= SUSPENDED))
        yield "tail_interval", (voice, VOICE, CLASS[tail - pitches])

    def keys(self) -> tuple[Array, Array]:
        """Each candidate's keys for the moves that leave it and for those that arrive at it."""
        beats = self.beats
        after = beats.shifted(1)[self.beat]
        joint = np.where(beats.breath[self.beat], 1, 2 * beats.closing[after])
        setting = (beats.accent * 4 + 2 * self.held + beats.closing)[after]
        # A move into a new key is heard in that key.
        settled = (beats.tonic == beats.tonic[0]).all()
        heard = self.chords if settled else analyse(self.pitches, beats.tonic[after])
        leaving = moves.leaving_keys(self.pitches, heard, beats.minor[after], joint, setting)
        return leaving, moves.arriving_keys(self.pitches, self.chords)

    def trellis(self, harmony: Harmony, asked: Array, *, strict: bool = True) -> Trellis:
        scores = asked + harmony.prior.score(self.static_features(), 1)
        scores += harmony.chain.score([*self.static_features(), *self.features()], 1)
        for voice, which, tail in self.tails():
            scores[which] += harmony.chain.score(self.tail_features(voice, which, tail), 1)
        leaving, arriving = self.keys()
        steps = [
            moves.score_moves(harmony.table, leaving[:, a], arriving[:, b]) for a, b in pairwise(self.parts)
        ]
        if strict:
            scores += self._manners()
            self._mind_fixed_tails(scores, steps)
            self._resolve_on_the_beat(steps)
        return Trellis(
            [exponential(step) for step in steps], [exponential(scores[part]) for part in self.parts]
        )

    def _manners(self) -> Array:
        beats, beat, chords = self.beats, self.beat, self.chords
        scores = (1.6 * beats.adventure[beat] - 0.2) * COLOUR[self.minor, chords.mask] - 4 * (
            chords.kind == 0
        )
        leading = (chords.roles == 4) & (chords.family <= DOMINANT) & _SHARPENED[self.minor, chords.degrees]
        scores -= 2.0 * (np.add.reduce(flag(leading), axis=0) > 1)
        scores -= 0.3 * (np.diff(self.pitches, axis=0) > 0).any(axis=0)
        restless = 0.5 * (chords.inversion > 0) + _REMOTE_CLOSE[self.minor, chords.root] * (
            chords.family == MINOR
        )
        scores -= beats.closing[beat] * restless
        scores += np.clip(beats.floridity / 2, -2, 0)[beat] * (chords.family >= SUSPENDED)
        # A discord cannot resolve across a rest.
        scores -= 6 * (beats.breath[beat] & chords.discords.any(axis=0))
        # A fixed note that does not go on to fall cannot be a seventh or a suspension.
        later = np.concatenate((beats.pitch[:-1, :, 1:], beats.pitch[1:, :, :1]), axis=2)
        moved = later - beats.pitch[:-1, :, :1]
        stuck = (later > 0).all(axis=2) & moved.any(axis=2) & ~((moved == -1) | (moved == -2)).any(axis=2)
        stuck = np.append(stuck, np.zeros((1, 4), bool), axis=0).T
        scores -= 3 * (stuck[:, beat] & chords.discords).any(axis=0)
        resting = (beats.pitch[..., 0] == REST).T
        if resting.any():
            # The chord must be whole without the voices that rest.
            heard = np.bitwise_or.reduce(np.where(resting[:, beat], 0, 1 << chords.degrees), axis=0)
            scores -= 3.0 * np.bitwise_count(chords.mask & ~heard)
        return scores

    def _resolve_on_the_beat(self, steps: list[Array]) -> None:
        """Bach often resolves a note between two beats. A plain manner has no notes there to do it."""
        costs = np.minimum(-2 * self.beats.floridity[:-1], 5) * ~self.beats.breath[:-1]
        if not (costs > 0).any():
            return
        falling = self.chords.discords
        rising = (self.chords.roles == 4) & (self.chords.degrees == 11) & (VOICE % 3 == 0)
        for beat in (costs > 0).nonzero()[0]:
            here, there = self.parts[beat : beat + 2]
            for tones, lowest, highest in ((falling, -2, -1), (rising, -1, 1)):
                voices, rows = tones[:, here].nonzero()
                move = self.pitches[voices, there] - self.pitches[:, here][voices, rows, None]
                steps[beat][rows] -= costs[beat] * ((move < lowest) | (move > highest))

    def _mind_fixed_tails(self, scores: Array, steps: list[Array]) -> None:
        """Fixed notes off the beat reach back into the chain: the way to them and from them must be good."""
        pitch, pitches = self.beats.pitch, self.pitches
        tails = (pitch[..., 3] > 0) & (pitch[..., 3] != pitch[..., 0])
        for beat in tails.any(axis=1).nonzero()[0]:
            here = pitches[:, self.parts[beat]]
            last = np.where(tails[beat, :, None], pitch[beat, :, 3:], here)
            for voice in tails[beat].nonzero()[0]:
                first = pitch[beat, voice][pitch[beat, voice] > 0][0]
                scores[self.parts[beat]] -= _effort(voice, first - here[voice])
            if beat == len(steps):
                break
            there = pitches[:, self.parts[beat + 1]]
            for voice in tails[beat].nonzero()[0]:
                steps[beat] -= _effort(voice, there[voice] - pitch[beat, voice, 3])
            for upper, lower in zip(UPPER, LOWER, strict=True):
                gap = last[upper] - last[lower]
                risky = ((gap % 12 == 0) | (gap % 12 == 7)).nonzero()[0]
                if tails[beat, upper] | tails[beat, lower] and len(risky):
                    rise = there[upper] - last[upper, risky, None], there[lower] - last[lower, risky, None]
                    steps[beat][risky] -= moves.PARALLELS * parallel(gap[risky, None], *rise)


def _effort(voice: int, steps: Array) -> Array:
    return AWKWARD[voice, abs(steps)] + 0.5 * np.maximum(abs(steps) - 2, 0)


def _asked(pool: Pool, beats: Beats, requests: Requests, beat: int, closeness: float) -> Array:
    """What the musician's requests add to each voicing's score."""
    asked = np.zeros(len(pool.prior), np.float32)
    for want in requests.wants[beat]:
        cost = np.full(len(asked), want.strength, np.float32)
        outer = 1 << CLASS[pool.pitches[::3]]
        for option in want.options:
            fits = (pool.mask & (~option.allowed | option.needed)) == option.needed
            fits &= ((outer[0] & option.soprano) > 0) & ((outer[1] & option.bass) > 0)
            np.minimum(cost, option.cost, out=cost, where=fits)
        asked -= cost
    if beats.closing[beat]:
        asked -= pool.unrest
    if closeness:
        kept = pool.pitches == beats.was[beat, :, :1].astype(np.int8)
        asked += np.float32(closeness) * np.add.reduce(flag(kept), axis=0, dtype=np.int8)
    if 0 < closeness < 2 and beats.pitch[beat, :, 0].any():
        # Old notes left standing under a new pin would often pass for a suspension.
        asked -= 2 * closeness * _SUSPENDED[pool.mask]
    return asked


def candidates(
    prior: Weights,
    beats: Beats,
    requests: Requests,
    closeness: Array,
    rng: np.random.Generator | None,
    width: int = WIDTH,
    spread: int | None = None,
) -> tuple[Lattice, Array]:
    """A shortlist of voicings for each beat, and what each one's score gains from being asked for.

    The voice `spread` is given some voicings on every one of its pitches.
    """
    chosen, gains = [], []
    heads, olds = beats.pitch[..., 0].tolist(), beats.was[..., 0].tolist()
    for beat, (tonic, minor) in enumerate(zip(beats.tonic.tolist(), beats.minor.tolist(), strict=True)):
        free = requests.on_beat[beat]
        domains = tuple(
            (head,) if head > 0 else pitches for head, pitches in zip(heads[beat], free, strict=True)
        )
        if max(map(len, domains)) == 1:
            chosen.append(np.array(domains))
            gains.append(np.zeros(1, np.float32))
            continue
        pool = voicings.pool(prior, tonic, minor, domains)
        present = [head if head > 0 else old for head, old in zip(heads[beat], olds[beat], strict=True)]
        if closeness[beat] > 0 and all(map(tuple.__contains__, domains, present)):
            pool = voicings.including(prior, tonic, minor, pool, tuple(present))
        asked = _asked(pool, beats, requests, beat, closeness[beat])
        wide = len(domains[0]) > 1 and closeness[beat] <= 0
        priority = pool.prior + asked
        if spread is not None:
            best = np.full(128, FORBIDDEN, np.float32)
            np.maximum.at(best, pool.pitches[spread], priority)
            priority -= 0.7 * best[pool.pitches[spread]]
        kept, gain = shortlist(priority, 2 * width if wide else width, rng)
        chosen.append(pool.pitches[:, kept])
        gains.append(asked[kept] + gain)
    return Lattice(beats, chosen), np.concatenate(gains)
