"""Learns a style's harmony from nothing, or adapts a built-in style to a musician's pieces."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.harmony.sonorities import analyse
from chimp_studio.models.costs import DEFAULT_STYLE
from chimp_studio.models.studio import figures, objectives, voicings
from chimp_studio.models.studio.examples import Example, analysed, examples_of, why_unfit
from chimp_studio.models.studio.layout import layout_of
from chimp_studio.models.studio.learning import Learner, Progress, Stage, run
from chimp_studio.models.studio.melody.training import adapt_tunes
from chimp_studio.models.studio.style import HARMONY_LAYERS, Style
from chimp_studio.models.studio.style_file import built_in
from chimp_studio.models.studio.weights import Weights
from chimp_studio.music import SATB, Score

_PRIOR_SWEEPS, _RAREST = 12, -3
_HARMONY_SHARE = 0.9  # of the time that adapting takes
_FEWEST_PIECES, _USUAL_PIECES, _MOST_PIECES = 20, 30, 300
_ADAPTING_BEATS = 64  # in an example at most, so that long pieces take no longer to learn from
_STEP_BEATS = 200  # in a batch of examples, so that short ones teach as much as long ones
_SMALLEST_BATCH, _LARGEST_BATCH = 4, 14

_FROM_NOTHING = (
    Stage(objectives.voicing, ("chain",), 1200, 1.2, 5),
    Stage(objectives.voicing_with_critic, ("critic",), 400, 3.0, 7),
    Stage(objectives.figuring, ("figuration",), 2400, 1.0, 1),
)
# For the usual number of pieces. The steps grow with the root of that number, from the fewest to the most.
# More steps came little nearer to pieces that were held out, and a higher rate or less l2 broke more rules.
_ADAPTING = (
    Stage(objectives.chain_and_critic, ("chain", "critic"), 24, 3.0, 6, rate=0.35),
    Stage(objectives.figuring, ("figuration",), 48, 2.0, 1, rate=0.45),
)


def fit_prior(prior: Weights, examples: Sequence[Example]) -> None:
    """Iterative proportional fitting of how often each voicing is sung, in each key."""
    layout, grids = layout_of(SATB), [example.grid for example in examples]
    everything = voicings.enumerate_voicings(layout, layout.domains)
    heads = np.concatenate([grid.pitch[..., 0] for grid in grids]).T
    usual = voicings.is_usual(layout, heads)
    tonic, minor = np.concatenate([(grid.tonic, grid.minor) for grid in grids], axis=1)[:, usual]
    seen = Weights(prior.shapes)
    seen.count(voicings.features(layout, heads[:, usual], analyse(heads[:, usual], tonic), minor), 1)
    keys = Counter(zip(tonic.tolist(), minor.tolist(), strict=True))
    listed = {
        key: dict(voicings.features(layout, everything, analyse(everything, key[0]), key[1])) for key in keys
    }
    scores = {key: prior.score(listed[key].items(), 1).astype(float) for key in keys}
    for name in [*prior.shapes] * _PRIOR_SWEEPS:
        table, expected = prior.tables[name], np.zeros(prior.tables[name].size)
        cells = {key: np.atleast_2d(np.ravel_multi_index(listed[key][name], table.shape)) for key in keys}
        for key, count in keys.items():
            chances = np.exp(scores[key])
            chances *= count / chances.sum()
            expected += sum(np.bincount(row, chances, table.size) for row in cells[key])
        # Half steps, and half a case in every cell, keep the fitting stable.
        change = 0.5 * np.log((seen.tables[name].ravel() + 0.5) / (expected + 0.5))
        table += change.reshape(table.shape)
        for key in keys:
            scores[key] += change[cells[key]].sum(axis=0)
    # Pins can force what was never listed: it is as rare as the rarest thing that was.
    for table in prior.tables.values():
        table[table == 0] = max(table.min(), _RAREST)


def train_harmony(
    style: Style, examples: Sequence[Example], networks: Sequence[Weights], start: Style | None
) -> None:
    """In place, from nothing or from the weights of a `start`. `networks` is as a Learner takes it.

    A hymnal has few tunes in minor, so what it never shows is best left as another style has it.
    """
    for name, shapes in HARMONY_LAYERS.items():
        style.layers[name] = Weights(shapes, start.layers[name].vector.copy() if start else None)
    style.figures = figures.commonest(example.grid for example in examples)
    fit_prior(style.layers["prior"], examples)
    stages = [stage._replace(steps=stage.steps // 2) if start else stage for stage in _FROM_NOTHING]
    run(Learner(style, networks), stages, examples, bool)


def train(scores: dict[str, Score], progress: Progress = bool, base: str = DEFAULT_STYLE) -> Style:
    """Adapt a built-in style to these pieces. `progress` hears the share done, and may raise to cancel."""
    scores = {name: analysed(score) for name, score in scores.items() if not why_unfit(score)}
    if not scores:
        raise InputError("There is no four-part piece to learn from.")
    start = built_in(base)
    style = replace(start.blended(start, 0), own_costs=start.own_costs, pieces=scores)
    scale = (min(max(len(scores), _FEWEST_PIECES), _MOST_PIECES) / _USUAL_PIECES) ** 0.5
    examples = examples_of(scores, style.follows_tune, _ADAPTING_BEATS)
    enough = round(_STEP_BEATS * len(examples) / sum(len(example.grid) for example in examples))
    batch = min(max(enough, _SMALLEST_BATCH), _LARGEST_BATCH, len(examples))
    stages = [stage._replace(steps=round(scale * stage.steps), batch=batch) for stage in _ADAPTING]
    run(Learner(style), stages, examples, lambda done: progress(_HARMONY_SHARE * done))
    adapt_tunes(style.layers, scores)
    progress(1.0)
    return replace(style)
