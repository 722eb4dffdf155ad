"""The small figures that a voice sings within a beat, and how well each suits one voice on its own."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from chimp_studio.chorales.kinds import DOMINANT, MAJOR, mask_of
from chimp_studio.chorales.studio.analysis import AWKWARD, CLASS, FOREIGN, Chords, around
from chimp_studio.chorales.studio.beats import ACCENTS, BEFORE_CLOSE, PENULT, Beats
from chimp_studio.chorales.studio.weights import FORBIDDEN, Array, Features, clipped, flag, leap_class

SHAPES = {
    "shape": (16, 15, 15),
    "voice_shape": (4, 25, 25, 2),
    "sixteenths": (8, 7, 9, 7, 9),
    "rhythm": (4, ACCENTS, 3, 16, 2),
    "degree": (2, 12, 11, 11),
    "role": (2, 8, 12, 15, 2),
    "role_move": (8, 12, 7, 9),
    "arrival": (2, 8, 12, 2, 11),
    "scale": (2, 13, 8),
    "wider_scale": (2, 13, 8),
    "tone": (3, 5, 5, 5),
}
PER_STEP = 20
_VOICE = np.arange(4)[:, None, None]
# Above the root of the last chord. A minor key may close on a major one, so flat thirds and sixths may come.
_ALIEN_TO_MAJOR, _ALIEN_TO_MINOR = mask_of((1, 6, 10)), mask_of((1, 4, 6))
_PLAIN = (0, 0, 0, 0, 0, 0, 0)


class Figures(NamedTuple):
    """Candidates, on the axes (point,) voice, beat, candidate.

    `struck[0]` is unused. A figure that is `tied` holds its last note into the next beat, on `goal`.
    """

    pitch: Array
    struck: Array
    tied: Array
    goal: Array

    @property
    def rhythm(self) -> Array:
        """Four bits: the three points after the beat, and the tie."""
        return self.struck[1] + 2 * self.struck[2] + 4 * self.struck[3] + 8 * self.tied

    @property
    def steps(self) -> Array:
        """From each point to the next, and from the last to the goal."""
        return np.concatenate((self.pitch[1:] - self.pitch[:3], self.goal - self.pitch[3:]))

    def take(self, index: Array) -> "Figures":
        at = ..., _VOICE, np.arange(index.shape[1])[:, None], index
        return Figures(self.pitch[at], self.struck[at], self.tied[at], self.goal)


def sung(beats: Beats, pitch: Array, struck: Array) -> Figures:
    """The one figure per voice and beat that these beat x voice x point arrays hold."""
    pitch, struck = pitch.T[..., None], struck.T[..., None]
    goal = np.concatenate((pitch[0, :, 1:], pitch[3, :, -1:]), axis=1)
    tied = np.concatenate((~struck[0, :, 1:], np.zeros((4, 1, 1), bool)), axis=1)
    return Figures(pitch, flag(struck), flag(tied & ~beats.breath[:, None]), goal)


def commonest(examples: Iterable[Figures]) -> Array:
    """For each step of up to an octave between beats, its figures: three offsets, three strikes, the tie."""
    counts: list[Counter[tuple[int, ...]]] = [Counter({_PLAIN: 10**9}) for _ in range(25)]
    for each in examples:
        rows = (
            np.concatenate(([each.goal], each.pitch[1:], each.struck[1:], [each.tied])).reshape(8, -1).copy()
        )
        rows[:4] -= each.pitch[0].ravel()
        for step, *figure in rows.T.tolist():
            if max(abs(step), *map(abs, figure)) <= 12:
                counts[step + 12][tuple(figure)] += 1
    lists = ([figure for figure, seen in count.most_common(PER_STEP) if seen > 1] for count in counts)
    return np.array([found + [(0,) * 6 + (-1,)] * (PER_STEP - len(found)) for found in lists], np.int8)


def propose(
    repertoire: Array, beats: Beats, heads: Array, singable: Array, keeping: Array
) -> tuple[Figures, Array]:
    """Every listed figure between the voicings, with fixed notes laid over it; and which are FORBIDDEN.

    On the beats worth `keeping`, a present figure that is not listed takes the place of the rarest.
    """
    goal = np.concatenate((heads[:, 1:], heads[:, -1:]), axis=1)[..., None]
    step = goal[..., 0] - heads
    rows = repertoire[clipped(step, 12)].transpose(3, 0, 1, 2)
    if keeping.any():
        was = sung(beats, beats.was, beats.was_struck)
        moves, held = was.pitch[1:] - was.pitch[0], was.tied & (was.pitch[3] == goal)
        present = np.concatenate((moves, was.struck[1:], [held]))
        usable = (was.pitch[0, ..., 0] == heads) & (abs(moves[..., 0]) <= 12).all(axis=0) & keeping
        unlisted = usable & ~(rows == present).all(axis=0).any(axis=-1)
        rows[:, unlisted, -1] = present[:, unlisted, 0]
    pitch = heads[..., None] + np.concatenate((np.zeros_like(rows[:1]), rows[:3]))
    struck, tied = np.concatenate((rows[:1], rows[3:6])), rows[6]
    fixed = beats.pitch.T[..., None]
    known = fixed > 0
    room = np.where(abs(step) > 12, 1, beats.room)[..., None]
    quick = (struck[1] | struck[3]) > 0
    barred = (tied < 0) | (quick & (room < 4)) | ((struck[2] > 0) & (room < 2))
    barred |= (~singable[_VOICE, np.arange(len(beats))[:, None], pitch[1:]] & ~known[1:]).any(axis=0)
    next_fixed = np.concatenate((fixed[0, :, 1:] != 0, np.ones((4, 1, 1), bool)), axis=1)
    barred |= (tied > 0) & (next_fixed | known[3] | beats.breath[:, None])
    barred |= known[1:].all(axis=0)
    barred[..., 0] = False
    pitch = np.where(known, fixed, pitch)
    struck = np.where(known, beats.struck.T[..., None], struck)
    struck[1:] |= ~known[1:] & known[:3]
    tied = np.where(known[3] & next_fixed, sung(beats, beats.pitch, beats.struck).tied, tied > 0)
    return Figures(pitch, struck, tied, goal), np.where(barred, np.float32(FORBIDDEN), np.float32(0))


def _heard(beats: Beats, chords: Chords) -> tuple[Array, Array]:
    """The degrees in the two chords that each figure joins, and in those and their neighbours."""
    own = chords.mask | chords.mask[beats.shifted(1)]
    return own, own | chords.mask[beats.shifted(-1)] | chords.mask[beats.shifted(2)]


def _against_cadence(beats: Beats, chords: Chords, arriving: Array) -> Array:
    """For the two beats before a full close, the degrees that contradict the key which it closes in."""
    after = beats.shifted(1)
    goal, leads = chords.root[after], (chords.family == MAJOR) | (chords.family == DOMINANT)
    full = arriving & leads & (CLASS[goal - chords.root] == 5)
    alien = np.where(chords.family[after] == MAJOR, _ALIEN_TO_MAJOR, _ALIEN_TO_MINOR) << goal
    alien = full * (alien | alien >> 12)
    return alien | alien[after]


def faults(figures: Figures, beats: Beats, chords: Chords) -> Array:
    """What a teacher would mark in each figure, as a cost."""
    signed = figures.steps
    steps, moved = abs(signed), signed.cumsum(axis=0)
    cost = AWKWARD[_VOICE, steps].sum(axis=0)
    # A seventh may wait a beat; a suspended fourth falls at once, and is not leapt to.
    fourth = (chords.discords & (chords.roles == 5))[..., None]
    resolved = ((moved == -1) | (moved == -2)).any(axis=0) | ~(moved.any(axis=0) | fourth)
    cost += 4 * (chords.discords[..., None] & ~resolved)
    cost[:, :-1] += 4 * (fourth[:, 1:] & (steps[3, :, :-1] > 2))
    foreign = chords.mask[:, None] >> CLASS[figures.pitch[2] - beats.tonic[:, None]] & 1 == 0
    cost += (0.6 + 2 * foreign) * ((steps[1] > 2) & (steps[3] > 2))
    cost += 1.5 * (figures.struck[2] > 0) * (steps[[1, 3]] == 6).sum(axis=0)
    # An accidental off the beat needs a reason: a chord nearby that has it, or a step on to the next note.
    degree = CLASS[figures.pitch[1:] - beats.tonic[:, None]]
    own, near = _heard(beats, chords)
    stray = (figures.struck[1:] > 0) & (own[:, None] >> degree & 1 == 0)
    accidental = stray & FOREIGN[beats.mode[:, None], degree]
    unheard = near[:, None] >> degree & 1 == 0
    cost += (accidental * (2.5 * unheard + 3.5 * (steps.max(axis=0) > 2))).sum(axis=0)
    arriving = np.append(beats.closing[1:] & ~beats.closing[:-1], False)
    cost += 4 * (stray & (_against_cadence(beats, chords, arriving)[:, None] >> degree & 1 > 0)).sum(axis=0)
    # All voices arrive together on a phrase's last chord.
    return cost + 5 * (figures.tied & arriving[:, None])


def features(figures: Figures, beats: Beats, chords: Chords) -> Features:
    def column(values: Array) -> Array:
        return values[..., None]

    def onwards(values: Array) -> Array:
        return values[..., after, None]

    (pitch, struck, tied, goal), after = figures, beats.shifted(1)
    head, rhythm, minor = pitch[0], figures.rhythm, column(beats.minor)
    step, (first, half, last) = goal - head[..., :1], pitch[1:] - head
    approach = column((beats.place == BEFORE_CLOSE) + 2 * (beats.place == PENULT))
    family, role, bass = column(chords.family), column(chords.roles), flag(_VOICE == 3)
    yield "shape", (rhythm, clipped(step, 7), clipped(half, 7))
    yield "voice_shape", (_VOICE, clipped(step, 12), clipped(half, 12), tied)
    yield "sixteenths", (rhythm & 7, clipped(first, 3), clipped(half, 4), clipped(last, 3), clipped(step, 4))
    yield "rhythm", (_VOICE, column(beats.accent), approach, rhythm, flag(step == 0))
    yield "degree", (minor, column(chords.degrees), clipped(step, 5), clipped(half, 5))
    yield "role", (bass, family, role, clipped(half, 7), tied)
    yield "role_move", (family, role, clipped(step, 3), clipped(half, 4))
    yield "arrival", (bass, onwards(chords.family), onwards(chords.roles), tied, clipped(step - last, 5))
    # A new note should agree with the accidentals around it.
    degree = CLASS[pitch[1:] - column(beats.tonic)]
    new = np.where(struck[1:], degree, 12)
    now, following = column(chords.mask), onwards(chords.mask)
    for name, mask in zip(("scale", "wider_scale"), _heard(beats, chords), strict=True):
        yield name, (minor, new, around(column(mask), degree) * struck[1:])
    onward = np.where(struck[3], pitch[3], goal)
    onward = np.array([np.where(struck[2], pitch[2], onward), onward, np.broadcast_to(goal, onward.shape)])
    member = np.where(struck[1:], (now >> degree & 1) + 2 * (following >> degree & 1), 4)
    coming, going = leap_class(pitch[1:] - pitch[:-1]), leap_class(onward - pitch[1:])
    yield "tone", (np.arange(3)[:, None, None, None], member, coming, going * struck[1:])
