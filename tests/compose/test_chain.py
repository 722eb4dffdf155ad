"""The quick ways of scoring agree with the plain features that training counts."""

from itertools import product

import numpy as np
import pytest

from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import masks
from chimp_studio.models.controls import Controls
from chimp_studio.models.studio import critic, lattice, voicings
from chimp_studio.models.studio.chain import ChordChain
from chimp_studio.models.studio.constraints import BeatConstraints
from chimp_studio.models.studio.grid import notes_of, read_grid, with_fixed
from chimp_studio.models.studio.layout import layout_of
from chimp_studio.models.studio.sampling import shortlist
from chimp_studio.models.studio.style_file import built_in
from chimp_studio.models.studio.weights import Weights
from chimp_studio.music import SATB, Choir
from tests.compose.pieces import frame, piece
from tests.pieces import sound


def random_weights(shapes, rng, spread=1.0):
    weights = Weights(shapes)
    weights.vector[:] = rng.normal(0, spread, weights.vector.size)
    return weights


def grid_of(score):
    return with_fixed(read_grid(score, Controls(), 0, score.length), score.voices)


def random_lattice(choir, grid, count, rng):
    middles = np.array([[round(voice.middle)] for voice in choir])
    pitches = middles + rng.integers(-4, 4, (len(choir), count * len(grid)))
    return lattice.Lattice(layout_of(choir), grid, pitches, masks(pitches), [count] * len(grid))


@pytest.mark.parametrize("letters", ["SATB", "SSA", "SSATB"])
def test_marginals_equal_an_enumeration_of_every_path_scored_feature_by_feature(letters):
    rng, choir, costs = np.random.default_rng(0), Choir.parse(letters), built_in("bach").costs
    weights = random_weights(lattice.SHAPES, rng, 0.3)
    weights.tables["movers"][0] = 0  # the chain counts movers only where chords follow the tune
    grid = grid_of(frame(1, "E minor", choir=choir))
    found = random_lattice(choir, grid, 4, rng)
    chain = ChordChain(Weights(voicings.SHAPES), weights, costs, strict=False)
    trellis = chain.trellis(
        found, np.zeros(4 * len(grid)), BeatConstraints.of_ranges(found.layout, len(grid))
    )

    totals = np.zeros([4] * len(grid))
    for path in product(range(4), repeat=len(grid)):
        one = found.along(np.array(path))
        motion = costs["semitone_of_motion"] * abs(np.diff(one.pitches)).sum()
        totals[path] = np.exp(float(weights.score(one.path_features(), 0)) - motion)
    for beat in range(len(grid)):
        expected = np.moveaxis(totals, beat, 0).reshape(4, -1).sum(axis=1)
        assert trellis.marginal(beat) == pytest.approx(expected / expected.sum(), abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_harmony_critic_adds_up_to_a_paths_features(seed):
    rng, grid = np.random.default_rng(seed), grid_of(piece(4, seed=seed))
    weights, found = random_weights(critic.SHAPES, rng), random_lattice(SATB, grid, 3, rng)
    judge, path = critic.critic_of(weights, found), rng.integers(3, size=len(grid))
    quick = [judge(beat, path[None, :beat])[0, path[beat]] for beat in range(2, len(grid))]
    assert quick == pytest.approx(weights.score(critic.path_features(found.along(path)), 1), abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_notes_read_as_beats_come_back(seed):
    grid = grid_of(score := piece(4, seed=seed))
    assert [[note[:3] for note in line] for line in notes_of(grid, grid.pitch, grid.struck)] == sound(score)


def test_a_shortlist_keeps_each_candidates_expected_weight():
    scores = np.log([8, 4, 2, 1, 0.5, 0.25], dtype=np.float32)
    kept, rated = shortlist(np.tile(scores, (200_000, 1)), 3, np.random.default_rng(1))
    mean = np.bincount(kept.ravel(), np.exp(rated).ravel()) / 200_000
    assert mean == pytest.approx(np.exp(scores), rel=0.05)


@pytest.mark.parametrize(
    ("gap", "upper", "lower", "expected"),
    [
        (7, 2, 2, True),
        (12, -1, -1, True),
        (19, 14, 2, True),
        (7, 0, 0, False),
        (7, 5, -7, False),
        (4, 2, 2, False),
    ],
)
def test_parallels(gap, upper, lower, expected):
    assert rules.parallels.broken(rules.Motion(gap, upper, lower, False)) == expected
