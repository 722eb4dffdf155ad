import numpy as np
import pytest

from chimp_studio.text.language.lookahead import Constraints, Lookahead, PinnedWord
from chimp_studio.text.language.vocabulary import TagChain
from chimp_studio.text.verse import Word

SIZE, LENGTHS = 6, np.array([1, 1, 2, 2, 3])


@pytest.mark.parametrize("seed", range(12))
def test_the_look_ahead_is_the_sum_over_every_way_to_finish_the_line(seed):
    rng = np.random.default_rng(seed)
    chain = TagChain(np.array(["NN1", "VVB", "PUN"]), rng.dirichlet(np.ones(3), 3))
    emissions = rng.random((len(LENGTHS), 3))
    weights, last = (
        np.where(rng.random(shape) < 0.35, -np.inf, rng.normal(size=shape)) for shape in ((SIZE, 5), 5)
    )
    start = int(rng.integers(SIZE - 1))
    pins = {start: PinnedWord(Word(start, ("a", "b")), start + 2, rng.random(3))} if seed % 2 else {}
    covered = range(start, start + 2) if pins else ()

    def ahead(place):
        if place == SIZE:
            return chain.steps[:, chain.pause]
        if place in pins:
            return chain.steps @ (pins[place].tags * ahead(pins[place].end))
        return sum((mass(place, entry) for entry in range(5)), np.zeros(3))

    def mass(place, entry):
        end = place + LENGTHS[entry]
        if end > SIZE or any(at in covered for at in range(place, end)):
            return np.zeros(3)
        weight = np.exp(weights[place, entry] + (last[entry] if end == SIZE else 0))
        return weight * chain.steps @ (emissions[entry] * ahead(end))

    lookahead = Lookahead(Constraints(chain, emissions, LENGTHS, weights, pins), last)
    assert lookahead.possible == ahead(0).any()
    for place in (place for place in range(SIZE) if place not in covered[1:]):
        assert np.allclose(lookahead.ahead[place], ahead(place), rtol=1e-4)
        assert np.isfinite(lookahead.weights(place)).tolist() == [mass(place, e).any() for e in range(5)]
