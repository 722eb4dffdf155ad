from dataclasses import replace

import numpy as np
import pytest

from chimp_studio.compose import calibration
from chimp_studio.compose.harmonize import harmonize
from chimp_studio.compose.takes import compose
from chimp_studio.corpus.bach import bach, tune_families
from chimp_studio.corpus.hymnal import held_out
from chimp_studio.harmony.breaches import parallels
from chimp_studio.models.controls import Controls, Manner
from chimp_studio.models.costs import built_in_costs
from chimp_studio.models.studio import network
from chimp_studio.models.studio.examples import examples_of
from chimp_studio.models.studio.network_training import gradient, pose
from chimp_studio.models.studio.stresses import STRESSED, UNSTRESSED, stresses
from chimp_studio.models.studio.style_file import built_in, encode, read_style, style_of
from chimp_studio.models.studio.training import train
from chimp_studio.models.studio.weights import Weights
from chimp_studio.music import Key, Syllable
from tests.compose.pieces import frame, piece
from tests.compose.test_harmonize import tune
from tests.pieces import is_full

HYMN_STYLES = ["hymnal", "gospel"]
DOTTED = "E4*1.5 F4*0.5 G4 G4 A4*0.75 A4*0.25 C5*0.75 A4*0.25 G4*2 E4 G4*0.75 F4*0.25 E4 D4 C4*4"
AEOLIAN = "E4 G4 F#4 E4 E4 D4 G4*2 A4 B4 A4 G4 F#4 D4 E4*2"


def settings(text, key=None, **controls):
    return [harmonize(tune(text), Controls(seed=seed, **controls), key=key)[0] for seed in range(4)]


@pytest.mark.parametrize("style", built_in_costs())
@pytest.mark.parametrize(("key", "time"), [("Ab major", "6/8"), ("E minor", "4/4"), ("D dorian", "3/4")])
def test_each_style_writes_in_any_mode(style, key, time):
    score = compose(frame(8, key, time, style=style), Controls(style=style))
    assert is_full(score)
    assert not list(parallels(score, 0, score.length))
    assert score.voices[3][-1].pitch % 12 == score.key.tonic


@pytest.mark.parametrize("style", HYMN_STYLES)
def test_in_a_hymn_all_voices_strike_with_the_tune(style):
    for score in settings(DOTTED, style=style):
        onsets = [{note.start for note in line} for line in score.voices]
        assert all(onsets[0] <= others and len(others - onsets[0]) <= 4 for others in onsets[1:])


@pytest.mark.parametrize("style", HYMN_STYLES)
def test_a_modal_tune_stays_in_its_mode(style):
    for score in settings(AEOLIAN, Key(1, "minor"), style=style):
        assert {note.pitch % 12 for line in score.voices for note in line} <= set(score.key.scale)


@pytest.mark.parametrize("style", HYMN_STYLES)
def test_a_hymn_in_six_four_is_not_subdivided(style):
    score = compose(frame(8, "A major", "6/4", style=style), Controls(style=style))
    assert all(len(line) < 1.3 * len(score.voices[0]) for line in score.voices)


def test_an_adventurous_hymn_has_more_colour():
    def accidentals(adventure):
        scores = [piece(8, seed=seed, style="hymnal", manner=Manner(adventure)) for seed in range(16)]
        return sum(n.pitch % 12 not in s.key.scale for s in scores for line in s.voices for n in line)

    assert accidentals(1) > 2 * accidentals(-1)


def test_a_trained_style_keeps_its_base_and_is_the_same_each_time(tmp_path):
    hymns = {"hymn": piece(4, style="hymnal")}
    first, second = (encode(train(hymns, base="hymnal")) for _ in range(2))
    assert first == second
    (tmp_path / "mine.style").write_bytes(first)
    style = read_style(tmp_path / "mine.style")
    assert style.follows_tune and style.costs == built_in("hymnal").costs


def test_calibration_moves_costs_and_lower_voices_but_not_the_tunes_weights(monkeypatch):
    monkeypatch.setattr(calibration, "_STEPS", (2,))
    monkeypatch.setattr(calibration, "_PIECES", 4)
    start, examples = built_in("bach"), examples_of({"bwv269": bach()["bwv269"]}, False)
    style = calibration.calibrate(start.blended(start, 0), examples, ())
    assert set(style.own_costs) == set(calibration.LEARNED_RULES)
    moved = style.layers["figuration"].tables["turn"] != start.layers["figuration"].tables["turn"]
    assert moved.any(axis=(1, 2)).tolist() == [False, True, True, True]


def test_all_settings_of_a_tune_are_held_out_together():
    unseen, families = held_out({}), tune_families(bach())
    assert 0.1 < len(unseen) / len(families) < 0.3
    assert {families[name] for name in unseen}.isdisjoint(families[n] for n in families if n not in unseen)


def test_stresses_are_read_from_the_words():
    verse = (Syllable(0, "A", True), Syllable(48, "maz", True), Syllable(96, "ing"), Syllable(144, "grace"))
    found = stresses(replace(frame(1), verses=(verse,)), 0, 192)
    assert list(found.values()) == [UNSTRESSED, STRESSED, UNSTRESSED, STRESSED]


def test_the_networks_gradient_equals_its_finite_differences():
    rng = np.random.default_rng(0)
    examples = examples_of({name: bach()[name] for name in ("bwv304", "bwv269")}, False)[:2]
    batch, weights = [pose(example, "bach", rng) for example in examples], network.shipped()

    def loss(vector):
        chances = [network.predict(Weights(network.SHAPES, vector), rows) for rows, _ in batch]
        return -np.concatenate(
            [c[range(len(c)), p.chords] for c, p in zip(chances, batch, strict=True)]
        ).mean()

    slope = gradient(weights, batch, None)
    for name in network.SHAPES:
        step = Weights(network.SHAPES)
        step.tables[name][...] = 2e-3 * slope.tables[name] / np.linalg.norm(slope.tables[name])
        change = (loss(weights.vector + step.vector) - loss(weights.vector - step.vector)) / 2
        assert change == pytest.approx(step.vector.dot(slope.vector), rel=0.05), name


def test_a_style_whose_name_this_system_cannot_hold_counts_as_missing():
    assert style_of(Controls(style="x" * 5000)) is style_of(Controls())
