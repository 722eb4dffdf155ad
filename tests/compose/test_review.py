import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from chimp_studio.compose.review import review
from chimp_studio.corpus.bach import bach
from chimp_studio.harmony.faults import find_faults
from chimp_studio.models.controls import Controls
from chimp_studio.music import CADENCES, REST, ChordPin
from tests.compose.pieces import medley, pinned, random_pins


def spoiled(score, rng):
    """With wrong notes, rests, chord pins and cadences all over it, so that every rule has work."""

    def note(old):
        if rng.random() < 0.8:
            return old
        return old._replace(pitch=rng.choice([REST, *range(40, 84)]), pinned=True, spelling=None)

    ticks = sorted(rng.sample(range(0, score.length, 24), 10))
    return replace(
        score,
        voices=tuple(tuple(map(note, line)) for line in score.voices),
        chords=tuple(ChordPin(tick, 24, rng.choice(["I", "V7", "ii6"])) for tick in ticks),
        phrases=tuple(phrase._replace(cadence=rng.choice(CADENCES)) for phrase in score.phrases),
    )


@pytest.mark.parametrize("seed", range(2))
def test_a_review_by_stretches_equals_one_of_the_whole(seed):
    rng, controls = Random(seed), Controls()
    for original in rng.sample(list(bach().values()), 8):
        for score in (original, spoiled(original, rng)):
            by_stretches = review(score, controls)
            assert by_stretches == review(score, controls, stretch=len(score.bars))
            assert set(by_stretches.cadences) == {each.tick for each in score.phrases}
            assert set(by_stretches.faults) >= set(find_faults(score))


def test_a_review_after_each_edit_equals_a_fresh_one():
    rng, score = Random(0), medley(4)
    for _ in range(10):
        review(score, Controls())
        score = pinned(score, *random_pins(rng, score, True, 1))
        followed = review(score, Controls())
        # With another title nothing is kept but what is looked up by its notes.
        assert followed == review(replace(score, title="Another"), Controls())


def test_looking_at_a_piece_loads_neither_random_numbers_nor_scipy():
    """An annotation that is evaluated is enough to load numpy.random, which takes 6 MB."""
    modules = "chimp_studio.compose.fit, chimp_studio.compose.review, chimp_studio.corpus.tracking"
    code = f"import sys, {modules}; sys.exit(bool({{'numpy.random', 'scipy'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
