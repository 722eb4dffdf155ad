"""What a chain of single steps cannot hear: how each line and the harmony move over three or four beats."""

import numpy as np

from chimp_studio.engine.trellis import Critic
from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.studio.grid import ACCENTS
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import PARTS
from chimp_studio.models.studio.weights import Features, Weights, clipped, flag, leap_class

SHAPES = {
    "lines": (PARTS, 3, 15, 15),
    "long_lines": (PARTS, 5, 5, 15),
    "three_roots": (2, 12, 12, 12),
    "three_basses": (2, 12, 12, 12),
    "false_relation": (2, 2, 2),
    "return": (ACCENTS, 2, 2, 4),
}
PARTICLES = 12
_MEMORY = np.arange(-3, 0)


def _features(found: Lattice, beat: Array, past: Array, now: Array) -> Features:
    """`past` has the candidates of the three beats before on its first axis. It broadcasts with `now`."""
    grid, chords, part = found.grid, found.chords, found.layout.part[..., None]
    third, second, first = found.pitches.take(past, axis=1).swapaxes(0, 1)
    roots, basses = chords.root.take(past[1:]), chords.degrees[-1].take(past[1:])
    steps, root, bass = (
        found.pitches.take(now, axis=1) - first,
        chords.root.take(now),
        chords.degrees[-1].take(now),
    )
    minor, breath, step = grid.minor[beat], 1 * grid.breath[beat - 1], clipped(steps, 7)
    yield "lines", (part, np.maximum(2 * breath, grid.breath[beat - 2]), clipped(first - second, 7), step)
    yield "long_lines", (part, leap_class(second - third), leap_class(first - second), step)
    yield "three_roots", (minor, *roots, root)
    yield "three_basses", (minor, *basses, bass)
    again = 2 * (root == roots[0]) + (bass == basses[0])
    yield "return", (grid.accent[beat], flag(roots[1] == roots[0]), flag(root == roots[1]), again)
    false = rules.false_relation.broken(rules.Succession(chords.degrees.take(past[2], axis=1), steps, minor))
    yield "false_relation", (minor, breath, flag(false))


def path_features(path: Lattice) -> Features:
    """Of a lattice with one candidate on each beat."""
    beat = np.arange(2, len(path.grid))[:, None]
    return _features(path, beat, np.maximum(beat + _MEMORY[:, None, None], 0), beat)


def critic_of(weights: Weights, found: Lattice, false_relation: float = 0.0) -> Critic:
    """`false_relation` is that rule's cost, on top of what was learned."""
    weights = Weights(SHAPES, weights.vector.copy())
    weights.tables["false_relation"][..., 1] -= false_relation
    befores = np.maximum(np.arange(len(found.grid))[:, None] + _MEMORY, 0)

    def critic(beat: int, paths: Array) -> Array | None:
        if beat < 2 or not found.open[max(0, beat - 3) : beat + 1].any():
            return None
        past = paths.T.take(befores[beat], axis=0) + np.array(found.offsets)[befores[beat], None]
        now = np.arange(*found.offsets[beat : beat + 2])
        return weights.score(_features(found, beat, past[..., None], now[None]), 2)

    return critic
