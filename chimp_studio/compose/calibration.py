"""Fits a style to its corpus with the rules in force, by harmonising the corpus's tunes as a take would.

First each rule's cost is set so that the rule is broken as often as the style allows. The rules bear hardest
on discords and ornaments, so the coarsest tables are then moved until the lawful ones are as common as in
the corpus.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chimp_studio.compose.requests import LinkedRequests
from chimp_studio.harmony.breaches import Texture
from chimp_studio.harmony.phrasing import pulse_for
from chimp_studio.models.controls import Controls
from chimp_studio.models.studio import critic, figuration
from chimp_studio.models.studio.examples import Example, given
from chimp_studio.models.studio.grid import with_fixed
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import PARTS, TOP, layout_of
from chimp_studio.models.studio.learning import Learner, Stage, learn
from chimp_studio.models.studio.model import Studio
from chimp_studio.models.studio.style import Style
from chimp_studio.models.studio.weights import Features, Weights
from chimp_studio.music import REST, Score, overlay, within
from chimp_studio.music.note import splice

# The others are ranked against the requests, and against each other, by hand.
LEARNED_RULES = (
    "hidden", "diminished-fifth", "bass-seventh", "seventh", "suspension", "unprepared", "leading-note",
    "six-four", "leapt-discord", "semitone", "false-relation", "crossing", "muddy", "doubling",
    "incomplete",
)  # fmt: skip
_AS_THE_CORPUS = dict.fromkeys(
    (
        "usual_root",
        "usual_bass",
        "odd_chord",
        "second_inversion",
        "added_note",
        "quick_note",
        "ornament_spread",
    ),
    0.0,
)
_STEPS = (30, 30, 30, 30, 30, 300)  # in each round; the last is long, so that its noise averages out
_PIECES = 120  # whose breaches are counted in a round
_NEW_TUNES = 0.75  # the share of the takes that write their own tune, where the beats do not depend on it
_FEW = 3  # cases added to both counts, so that a rare rule's cost moves little
_DEAREST = 10  # nats; cheaper than a missed cadence
_COARSE = {
    "chain": (
        "kind",
        "change",
        "bass_change",
        "keyless",
        "step",
        "movers",
        "accent_kind",
        "place_kind",
        "family",
    ),
    "critic": ("lines", "long_lines"),
    "figuration": ("rhythm", "length_rhythm", "shape", "voice_shape", "flow", "turn", "busy", "movers"),
}
_BY_PART = {"step", "lines", "long_lines", "rhythm", "voice_shape", "flow", "turn"}  # on their first axis


def _take(learner: Learner, example: Example, rng: np.random.Generator) -> Score:
    """The example's stretch written anew: under its own tune, or with a new one."""
    score, style = example.score, learner.style
    region = score.region(int(example.grid.start[0]), int(example.grid.end[-1]))
    free = not style.follows_tune and rng.random() < _NEW_TUNES
    voices = tuple(
        tuple(
            note._replace(pinned=(voice == 0 and not free) or (note.pitch == REST and note.pinned))
            for note in line
        )
        for voice, line in enumerate(score.voices)
    )
    bare, controls = (
        replace(score, voices=voices, chords=()),
        Controls(style=style.base, pulse=pulse_for(score, 0)),
    )
    style.network = learner.network_for(example)
    draft = Studio(controls, style).take(bare, LinkedRequests(bare, controls), region, rng, 0.0, False)
    assert draft
    lines = (
        splice(line, *region[:2], (note.clipped(*region[:2]) for note in within(tuple(new), *region[:2])))
        for line, new in zip(voices, draft.lines, strict=True)
    )
    pins = (within(line, *region[:2]) for line in draft.fixed)
    return replace(score, voices=tuple(map(overlay, lines, pins)))


def _breaches(score: Score, example: Example) -> Counter[str]:
    """The tune's own steps are none of the harmony's doing."""
    found = Texture(score, int(example.grid.start[0]), int(example.grid.end[-1])).breaches()
    return Counter(breach.rule.name for breach in found if breach.voices != (0,))


def _coarse_features(
    learner: Learner, example: Example, rng: np.random.Generator
) -> list[dict[str, Features]]:
    versions = []
    for grid in (example.grid, with_fixed(example.grid, _take(learner, example, rng).voices)):
        posed = given(grid, (np.arange(PARTS) == 0)[:, None])
        path = Lattice.of(layout_of(example.score.choir), posed, grid.pitch[..., 0].T)
        layers = {
            "chain": path.path_features(),
            "critic": critic.path_features(path),
            "figuration": figuration.features(path, grid.pitch, grid.struck),
        }
        versions.append({name: _coarse(features, name) for name, features in layers.items()})
    return versions


def _coarse(features: Features, layer: str) -> Features:
    """Less the top voice's own. A take cannot change the tune, so those weights would grow without end."""
    for name, coordinates in features:
        if name in _COARSE[layer]:
            cells = np.broadcast_arrays(*coordinates)
            yield name, tuple(axis[cells[0] != TOP] if name in _BY_PART else axis for axis in cells)


_STAGE = Stage(_coarse_features, tuple(_COARSE), 0, 5.0, 1, rate=0.1)


def calibrate(style: Style, examples: Sequence[Example], networks: Sequence[Weights]) -> Style:
    rng, style = np.random.default_rng(0), replace(style, own_costs=_AS_THE_CORPUS)
    for steps in _STEPS:
        learner, real, written = Learner(style, networks), Counter[str](), Counter[str]()
        for index in rng.choice(len(examples), _PIECES):
            example = examples[index]
            real += _breaches(example.score, example)
            written += _breaches(_take(learner, example, rng), example)
        allowed = style.costs["share_of_breaches"]
        excess = {
            name: np.log((written[name] + _FEW) / (allowed * real[name] + _FEW)) for name in LEARNED_RULES
        }
        costs = {
            name: round(float(np.clip(style.costs[name] + excess[name], 0, _DEAREST)), 2) for name in excess
        }
        style = replace(style, own_costs=costs | _AS_THE_CORPUS)
        learn(Learner(style, networks), _STAGE._replace(steps=steps), examples, bool)
    return replace(style, own_costs=costs)
