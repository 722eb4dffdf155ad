"""Training objectives: the features of a real passage, and of the model's attempt at the same passage."""

import numpy as np

from chimp_studio.models.studio import critic, figuration, network, voicings
from chimp_studio.models.studio.constraints import BeatConstraints
from chimp_studio.models.studio.examples import Example, given
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import PARTS, TOP, layout_of
from chimp_studio.models.studio.learning import Learner
from chimp_studio.models.studio.shortlists import WIDTH, Choice
from chimp_studio.models.studio.weights import Features

GIVEN_VOICE = (0.75, 0.04, 0.04, 0.17)  # how often each is the one that is harmonised
_TUNE_GIVEN = 0.6  # how often the figures are written round a fixed tune


def _harmonise(
    learner: Learner, example: Example, rng: np.random.Generator, criticised: bool, narrow: bool = False
) -> list[Lattice]:
    """The piece's own voicings, and those that the model draws when it is given one of the voices."""
    grid, layout, style = example.grid, layout_of(example.score.choir), learner.style
    truth, known = grid.pitch[..., 0].T, np.zeros(grid.pitch.shape, bool)
    voice = rng.choice(PARTS, p=GIVEN_VOICE)
    known[:, voice] = True
    rows = network.inputs(example.score, grid, style.base, grid.pitch * known, np.zeros(len(grid), int))
    chords = network.predict(learner.network_for(example), rows)
    # A voicing that the model could never choose is given, or its weights would grow without end.
    known[~voicings.is_usual(layout, truth), :, 0] = True
    posed, constraints = given(grid, known), BeatConstraints.of_ranges(layout, len(grid))
    # A free top voice doubles the width, which a narrow attempt undoes. Lists any shorter than a take's
    # seldom hold a crossing, so crossings would gain too much weight.
    choice = Choice(np.zeros(len(grid)), chords, WIDTH // 2 if narrow and voice != TOP else WIDTH)
    found, unary = learner.chain.shortlists(layout, posed, constraints, choice, rng)
    trellis = learner.chain.trellis(found, unary, constraints)
    if criticised:
        path = trellis.particles(critic.critic_of(style.layers["critic"], found), critic.PARTICLES, rng)
    return [Lattice.of(layout, posed, truth), found.along(path if criticised else trellis.sample(rng))]


def voicing(learner: Learner, example: Example, rng: np.random.Generator) -> list[dict[str, Features]]:
    return [{"chain": path.path_features()} for path in _harmonise(learner, example, rng, False)]


def voicing_with_critic(
    learner: Learner, example: Example, rng: np.random.Generator
) -> list[dict[str, Features]]:
    return [{"critic": critic.path_features(path)} for path in _harmonise(learner, example, rng, True)]


def chain_and_critic(
    learner: Learner, example: Example, rng: np.random.Generator
) -> list[dict[str, Features]]:
    """Both layers from one attempt, for weights that are a good start already."""
    paths = _harmonise(learner, example, rng, criticised=True, narrow=True)
    return [{"chain": path.path_features(), "critic": critic.path_features(path)} for path in paths]


def figuring(learner: Learner, example: Example, rng: np.random.Generator) -> list[dict[str, Features]]:
    grid, layout, style = example.grid, layout_of(example.score.choir), learner.style
    known = np.zeros(grid.pitch.shape, bool)
    known[:, 0] = rng.random() < _TUNE_GIVEN
    known[-1] = True
    # What there is no room to write is given, or its weights would grow without end.
    known[grid.room == 1] |= grid.struck[grid.room == 1, :, 1:].any(axis=-1, keepdims=True)
    path = Lattice.of(layout, given(grid, known), grid.pitch[..., 0].T)
    writer = figuration.Figuration(style.layers["figuration"], style.figures, None)
    pitch, struck = writer.write(path, None, np.zeros(len(grid)), rng)
    # Where a beat is fixed whole, the tie into it is fixed too.
    struck[..., 0] = np.where(known[..., 0], grid.struck[..., 0], struck[..., 0])
    return [
        {"figuration": figuration.features(path, *each)}
        for each in ((grid.pitch, grid.struck), (pitch, struck))
    ]
