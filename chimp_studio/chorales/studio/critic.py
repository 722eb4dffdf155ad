"""What a chain of single steps cannot hear: how each line and the harmony move over three or four beats."""

import numpy as np

from chimp_studio.chorales.studio.analysis import twins
from chimp_studio.chorales.studio.beats import ACCENTS
from chimp_studio.chorales.studio.progression import Lattice
from chimp_studio.chorales.studio.weights import Array, Features, Weights, clipped, flag, leap_class
from chimp_studio.engine.trellis import Critic

SHAPES = {
    "lines": (4, 3, 15, 15),
    "long_lines": (4, 5, 5, 15),
    "three_roots": (2, 12, 12, 12),
    "three_basses": (2, 12, 12, 12),
    "false_relation": (2, 2, 2),
    "return": (ACCENTS, 2, 2, 4),
}
PARTICLES = 12
_VOICE = np.arange(4)[:, None, None]


def features(
    lattice: Lattice, beat: Array | int, earlier: Array, now: Array | tuple[None, slice]
) -> Features:
    """`earlier` stacks the candidates of the three beats before; each broadcasts with `now`, on two axes."""
    beats, chords = lattice.beats, lattice.chords
    pitches, root, bass, minor = lattice.pitches, chords.root, chords.degrees[3], beats.minor[beat]
    third, second, first = pitches[:, earlier].swapaxes(0, 1)
    step = clipped(pitches[:, *np.index_exp[now]] - first, 7)
    breath = np.where(beats.breath[beat - 1], 2, beats.breath[beat - 2])
    roots, basses = root[earlier[1:]], bass[earlier[1:]]
    yield "lines", (_VOICE, breath, clipped(first - second, 7), step)
    yield "long_lines", (_VOICE, leap_class(second - third), leap_class(first - second), step)
    yield "three_roots", (minor, *roots, root[now])
    yield "three_basses", (minor, *basses, bass[now])
    # A note's chromatic twin should follow it in its own voice.
    gone, come = chords.mask[earlier[2]] & ~chords.mask[now], chords.mask[now] & ~chords.mask[earlier[2]]
    led = np.bitwise_or.reduce(
        (step == 6) * (1 << chords.degrees[:, *np.index_exp[now]])
        | (step == 8) * (1 << chords.degrees[:, earlier[2]])
    )
    yield "false_relation", (minor, flag(beats.breath)[beat - 1], flag(twins(gone, come, minor) & ~led > 0))
    again = 2 * (roots[0] == root[now]) + (basses[0] == bass[now])
    yield "return", (beats.accent[beat], flag(roots[0] == roots[1]), flag(roots[1] == root[now]), again)


def path_features(lattice: Lattice, path: Array) -> Features:
    beat = np.arange(2, len(path))[:, None]
    earlier = path[np.maximum(beat + np.arange(-3, 0)[:, None, None], 0)]
    return features(lattice, beat, earlier, path[beat])


def critic_of(weights: Weights, lattice: Lattice, *, strict: bool = True) -> Critic:
    def critic(beat: int, paths: Array) -> Array | None:
        if beat < 2:
            return None
        before = [max(beat - 3, 0), beat - 2, beat - 1]
        earlier = (paths[:, before] + lattice.offsets[before]).T[:, :, None]
        heard = dict(features(lattice, beat, earlier, (None, lattice.parts[beat])))
        return weights.score(heard.items(), 2) - 0.8 * strict * heard["false_relation"][-1]

    return critic
