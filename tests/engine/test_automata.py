import itertools
import random
from functools import cache

import numpy as np
import pytest

from chimp_studio.engine import layout, product
from chimp_studio.engine.automata import Automaton
from chimp_studio.engine.constraints import At, MaxCopy, Relation, Total
from chimp_studio.engine.markov import MarkovModel
from chimp_studio.engine.maxorder import markov_automaton, max_order_automaton
from chimp_studio.errors import InputError
from tests.engine.brute import assert_drawn_from, runs_of, solutions


@cache
def runs_in(sequence, length):
    return set(runs_of([sequence], length))


def allowed(corpus, sequences, order, max_copy):
    """Those of some sequences of one length that the max-order automaton should accept."""
    known = min(order + 1, len(sequences[0]))
    seen, no_goods = set(runs_of(corpus, known)), set(runs_of(corpus, max_copy + 1))
    return [
        s for s in sequences if runs_in(s, known) <= seen and no_goods.isdisjoint(runs_in(s, max_copy + 1))
    ]


@pytest.mark.parametrize("seed", range(40))
def test_automata_and_their_intersection_accept_what_their_definitions_say(seed):
    rng = random.Random(seed)
    corpus = [rng.choices("abc", k=rng.randint(1, 25)) for _ in range(rng.randint(1, 3))]
    order, max_copy = rng.randint(0, 3), rng.randint(1, 5)
    table = {(state, letter): rng.choice("xyz") for state in "xyz" for letter in "cbd" if rng.random() < 0.9}
    other = Automaton.from_arcs(table, "x", "xy")
    markov, limited = markov_automaton(corpus, order), max_order_automaton(corpus, max_copy, order)
    intersections = limited & other, other & limited

    def in_other(sequence):
        *_, state = itertools.accumulate(sequence, lambda *arc: table.get(arc), initial="x")
        return state in ("x", "y")

    for length in range(7):
        every = list(itertools.product("abc", repeat=length))
        accepted = allowed(corpus, every, order, max_copy)
        assert list(filter(markov.accepts, every)) == allowed(corpus, every, order, 99)
        assert list(filter(limited.accepts, every)) == accepted
        assert limited.count(length) == len(accepted)
        for both in intersections:
            assert list(filter(both.accepts, every)) == list(filter(in_other, accepted))
            assert both.count(length) == sum(map(in_other, accepted))


@pytest.mark.parametrize(("order", "backoff"), [(0, 0), (1, 0), (1, 0.2), (2, 0.2)])
def test_failure_links_over_a_wide_alphabet_agree_with_enumeration(order, backoff):
    rng = np.random.default_rng(order)
    corpus = (rng.zipf(1.2, (3, 300)) % 70).tolist()
    constraints = [MaxCopy(2), At(0, {1, 2})]
    process = MarkovModel(corpus, order, backoff, True).constrain(3, constraints)
    expected = solutions(corpus, False, (order, backoff, True), [3], constraints, first=(1, 2))
    total = sum(expected.values())
    assert process.count() == len(expected)
    assert process.log_mass() == pytest.approx(np.log(total))
    assert process.marginals()[2][1] == pytest.approx(
        sum(w for s, w in expected.items() if s[2] == 1) / total
    )
    assert_drawn_from(process.samples(20_000, rng), expected)


def test_a_product_that_is_too_large_is_refused_before_much_is_built(monkeypatch):
    built, advance = [], layout._advance
    monkeypatch.setattr(layout, "_advance", lambda *given: built.append(advance(*given)) or built[-1])
    with pytest.raises(InputError, match="more than 20,000,000 arcs"):
        MarkovModel([range(3000)], 0).constrain(6, [Relation(0, -1)])
    assert sum(len(column.step.targets) for column, _, _ in built) == 3000


@pytest.mark.parametrize("seed", range(12))
def test_a_products_arcs_are_counted_as_they_are_built(monkeypatch, seed):
    rng = np.random.default_rng(seed)
    model = MarkovModel(rng.integers(1, 12, (6, 9)), order=1 + seed % 2, anywhere=True)
    constraints = [Relation(1, 4 + seed % 3, key=lambda n: n % 3), Total(int, 150), At(8, set(range(9)))]
    asked = []
    monkeypatch.setattr(layout, "_FEW_ARCS", 0)
    monkeypatch.setattr(product, "_check_arcs", asked.append)
    process = model.constrain(30, constraints[:: 1 + seed // 6], check=False)
    steps = {emission.column.step.inner for emission in process._plan.emissions}
    built = sum(len(step.targets) for step in steps)
    # The limit must also allow for one position's arcs before the constraints strike any out.
    assert built <= max(asked) <= built + 2 * max(len(step.targets) for step in steps)
