import itertools
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array

from chimp_studio.engine.maxorder import max_order_automaton
from chimp_studio.engine.trellis import Trellis


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("heaviest", [2, 1000, 2**45])
def test_a_long_count_equals_that_of_pythons_integers(form, heaviest):
    rng = np.random.default_rng(heaviest)
    sizes = rng.integers(10, 20, 150)
    arcs = [rng.random(shape) < 0.7 for shape in itertools.pairwise(sizes)]
    weights = [rng.integers(heaviest, size=size) for size in sizes]
    counts = weights[0].astype(object)
    for present, ways in zip(arcs, weights[1:], strict=True):
        counts = counts.dot(present.astype(object)) * ways.astype(object)
    assert Trellis([form(0.3 * present) for present in arcs], weights).count() == counts.sum() > 2**200


@pytest.mark.parametrize("order", [0, 1, 2])
def test_a_long_count_through_failure_links_equals_that_over_the_last_letters(order):
    text = "".join(np.random.default_rng(order).choice(list("abcd"), 90))
    counts = Counter({"": 1})
    for _ in range(300):
        before, counts = counts, Counter()
        for (ending, count), letter in itertools.product(before.items(), "abcd"):
            run = ending + letter
            if run[-1 - order :] in text and (len(run) < 4 or run not in text):
                counts[run[-3:]] += count
    assert max_order_automaton([text], 3, order).count(300) == counts.total() > 2**200
