"""The quick ways of scoring figures agree with the plain features that training counts."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from chimp_studio.models.studio import figuration, figure_scores, figures
from chimp_studio.models.studio.figuration import Figuration
from chimp_studio.models.studio.keys import Linear
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import layout_of
from chimp_studio.models.studio.style_file import built_in
from chimp_studio.music import SATB
from tests.compose.pieces import piece
from tests.compose.test_chain import grid_of, random_weights


@pytest.mark.parametrize("seed", range(6))
def test_the_likeliest_figures_are_the_best_of_every_pair_on_the_shortlists(seed):
    rng, whole, listed = (
        np.random.default_rng(seed),
        grid_of(piece(4, seed=seed % 2))[:6],
        built_in("bach").figures,
    )
    weights, beat, voices = random_weights(figuration.SHAPES, rng), 1 + seed % 3, rng.permutation(4)[:2]
    whole.struck[..., 0] = True
    posed, on_beats = (
        replace(whole, pitch=whole.pitch.copy(), struck=whole.struck.copy()),
        whole.pitch[..., 0],
    )
    posed.pitch[beat, voices], posed.struck[beat, voices] = 0, False
    path = Lattice.of(layout_of(SATB), posed, on_beats.T)

    def total(rows, alone=False):
        pitch, struck = whole.pitch.copy(), whole.struck.copy()
        for voice, row in rows.items():
            pitch[beat, voice, 1:], struck[beat, voice, 1:] = on_beats[beat, voice] + row[:3], row[3:6]
        if alone:
            found = figures.Figures.of(figures.sung(posed, pitch, struck))
            return float(weights.score(figure_scores.features(path, found), 0))
        return float(weights.score(figuration.features(path, pitch, struck), 0))

    def shortlist(voice):
        plain, *others = (
            row for row in listed[on_beats[beat + 1, voice] - on_beats[beat, voice] + 12] if not row[6]
        )
        return [plain, *sorted(others, key=lambda row: -total({voice: row}, alone=True))[:3]]

    best = max(total(dict(zip(voices, rows, strict=True))) for rows in product(*map(shortlist, voices)))
    pitch, struck = Figuration(weights, listed, None).write(path, None, np.zeros(len(posed)), None)
    assert float(weights.score(figuration.features(path, pitch, struck), 0)) == pytest.approx(best, abs=1e-2)


def test_a_linear_function_is_worked_out_by_its_matrix():
    def function(pair, single):
        return [3 * pair - 7, 1000 * single + pair[1], 5]

    pair, single = np.random.default_rng(0).integers(-99, 99, (2, 4, 6)), np.arange(6)
    expected = [*(3 * pair - 7), 1000 * single + pair[1], np.full((4, 6), 5)]
    assert np.array_equal(Linear(function, (2, 0))((4, 6), pair, single), expected)
