"""What a chain of single steps cannot hear: how each line and the harmony move over three or four beats."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from chimp_studio.engine.trellis import Critic
from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.studio.grid import ACCENTS, Grid
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import PARTS
from chimp_studio.models.studio.weights import Features, Weights, clipped, flag, flat_index, leap_class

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
_REACH = 7  # semitones; wider steps are counted with this one
_LINES = (PARTS, 3, 5, 15, 15)
# What each of a voice's last two moves adds to its place in the table of that shape.
_EARLIER_ROW, _LAST_ROW = 225 * leap_class(np.r_[:128, -128:0]), 15 * clipped(np.r_[:128, -128:0], _REACH)


def _line_features(part: Array, breath: Array, earlier: Array, last: Array, step: Array) -> Features:
    """A voice's last three moves: a class of leap, and two clipped steps."""
    yield "lines", (part, breath, last, step)
    yield "long_lines", (part, earlier, leap_class(last - _REACH), step)


def _chord_features(minor: Array, accent: Array, roots: Sequence[Array], basses: Sequence[Array]) -> Features:
    """The roots and basses of three beats."""
    yield "three_roots", (minor, *roots)
    yield "three_basses", (minor, *basses)
    again = 2 * flag(roots[2] == roots[0]) + flag(basses[2] == basses[0])
    yield "return", (accent, flag(roots[1] == roots[0]), flag(roots[2] == roots[1]), again)


def _false_relations(minor: Array, breath: Array, degrees: Array, steps: Array) -> Features:
    yield (
        "false_relation",
        (minor, breath, flag(rules.false_relation.broken(rules.Succession(degrees, steps, minor)))),
    )


def _breaths(grid: Grid) -> Array:
    """2 just after a breath, and 1 a beat later."""
    return np.maximum(2 * grid.breath[grid.shifted(-1)], grid.breath[grid.shifted(-2)])


def path_features(path: Lattice) -> Features:
    """Of a lattice with one candidate on each beat."""
    grid, chords, beat = path.grid, path.chords, np.arange(2, len(path.grid))
    beats = np.maximum(beat + _MEMORY[:, None], 0)
    earlier, last, steps = np.diff(path.pitches[:, np.vstack((beats, beat))], axis=1).swapaxes(0, 1)
    minor, breaths, three = grid.minor[2:], _breaths(grid)[2:], beats + 1
    three[0] = beat - 2
    yield from _line_features(
        path.layout.part, breaths, leap_class(earlier), clipped(last, _REACH), clipped(steps, _REACH)
    )
    yield from _chord_features(minor, grid.accent[2:], chords.root[three], chords.degrees[-1][three])
    yield from _false_relations(minor, breaths // 2, chords.degrees[:, 1:-1], steps)


def _charged(weights: Weights, false_relation: float) -> Weights:
    weights = Weights(SHAPES, weights.vector.copy())
    weights.tables["false_relation"][..., 1] -= false_relation
    return weights


def step_scores(weights: Weights, found: Lattice, false_relation: float) -> list[Array]:
    """The one feature that hears only two beats, for every step; so the likeliest path can weigh it too."""
    weights, grid, pitches, scores = _charged(weights, false_relation), found.grid, found.pitches, []
    for beat, (here, there) in enumerate(pairwise(found.parts), 1):
        degrees, steps = found.chords.degrees[:, here, None], pitches[:, None, there] - pitches[:, here, None]
        scores.append(
            weights.score(_false_relations(grid.minor[beat], int(grid.breath[beat - 1]), degrees, steps), 2)
        )
    return scores


def critic_of(weights: Weights, found: Lattice, false_relation: float = 0.0) -> Critic:
    """`false_relation` is that rule's cost, on top of what was learned."""
    weights = _charged(weights, false_relation)
    grid, chords, voices = found.grid, found.chords, found.layout.size
    # Both tables of the lines as one, whose last axis is the step to come.
    lines = weights.score(_line_features(*np.indices(_LINES, sparse=True)), len(_LINES))
    rows = flat_index(_LINES, (found.layout.part, _breaths(grid)[:, None, None], 0, 0, 0))
    columns = np.vstack((found.pitches, chords.degrees, chords.root))
    befores = np.maximum(np.arange(len(grid))[:, None] + _MEMORY, 0)
    offsets, is_open = np.array(found.offsets)[befores, None], found.open.tolist()
    minors, accents, breaths = grid.minor.tolist(), grid.accent.tolist(), flag(grid.breath).tolist()

    def critic(beat: int, paths: Array) -> Array | None:
        if beat < 2 or not any(is_open[max(0, beat - 3) : beat + 1]):
            return None
        past = columns.take(paths.T.take(befores[beat], axis=0) + offsets[beat], axis=1)[..., None]
        now, minor = columns[:, None, found.parts[beat]], minors[beat]
        moves, steps = past[:voices, 1:] - past[:voices, :-1], now[:voices] - past[:voices, 2]
        keys = clipped(steps, _REACH)
        keys += _EARLIER_ROW[moves[:, 0]] + _LAST_ROW[moves[:, 1]] + rows[beat, ..., None]
        roots, basses = ((past[row, 1], past[row, 2], now[row]) for row in (-1, -2))
        features = chain(
            _chord_features(minor, accents[beat], roots, basses),
            _false_relations(minor, breaths[beat - 1], past[voices:-1, 2], steps),
        )
        return np.add.reduce(lines.take(keys)) + weights.score(features, 2)

    return critic
