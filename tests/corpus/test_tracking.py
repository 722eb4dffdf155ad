"""The quick ways of looking for copies find what a whole search does."""

from random import Random

import numpy as np
import pytest

from chimp_studio.corpus.copies import find_copies
from chimp_studio.corpus.limits import CopyLimits
from chimp_studio.corpus.screening import RunFilter
from chimp_studio.corpus.tracking import CopyTracker
from chimp_studio.models.collection import corpus_of
from chimp_studio.models.controls import Controls
from chimp_studio.music import REST, Note
from tests.compose.pieces import medley, piece, pinned, random_pins


@pytest.mark.parametrize(("copied", "shortest"), [(True, None), (False, 8)])
def test_copies_followed_through_edits_are_those_of_a_whole_search(copied, shortest):
    rng, tracker, corpus = Random(1), CopyTracker(), corpus_of(Controls())
    score = medley(5) if copied else piece(64)
    for step in range(12):
        found = tracker.find(score, corpus, CopyLimits(), shortest)
        assert found and found == find_copies(score, corpus, CopyLimits(), shortest)
        long_rest = 1, Note(rng.randrange(score.length // 96) * 48, 48 * 40, REST)
        score = pinned(score, *([long_rest] if step == 8 else random_pins(rng, score, False, 1)))


def test_the_filter_passes_every_run_of_its_texts_and_few_others():
    rng = np.random.default_rng(0)
    texts, lengths = rng.integers(1, 20, (2, 5000)), (7, 12)
    runs, starts = RunFilter(texts, lengths), np.arange(4000)
    for number, length in enumerate(lengths):
        own, other = (
            runs.passes(text[3:], starts, starts + length, number) for text in texts[[number, 1 - number]]
        )
        assert own.all() and other.mean() < 0.01
