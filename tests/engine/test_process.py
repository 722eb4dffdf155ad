import math
import operator
import random
from collections import Counter

import numpy as np
import pytest

from chimp_studio.engine.automata import Automaton
from chimp_studio.engine.constraints import Accepted, At, MaxCopy, Relation, Total
from chimp_studio.engine.hidden import HiddenMarkovModel
from chimp_studio.engine.markov import MarkovModel
from chimp_studio.engine.trellis import Conflict
from chimp_studio.errors import InputError
from tests.engine.brute import assert_drawn_from, solutions

LETTERS = (1, 2, 3)


def random_constraint(rng, length, fixed):
    def position():
        return rng.randrange(-length if fixed else 0, length)

    hidden = rng.random() < 0.4
    arcs = {
        (state, letter): rng.randrange(3) for state in range(3) for letter in LETTERS if rng.random() < 0.9
    }
    key = rng.choice([None, lambda letter: letter % 2, {1: "a", 2: "b"}.get])
    return rng.choice(
        [
            At(position(), set(rng.sample(LETTERS, 2)), hidden),
            At(position(), {letter: rng.choice([0, 0.5, 3]) for letter in LETTERS}, hidden),
            Relation(
                position(), position(), rng.choice([operator.eq, operator.ne, operator.le]), key, hidden
            ),
            Total(lambda letter: letter - 1, rng.randint(1, length + 1), None, hidden),
            Accepted(Automaton.from_arcs(arcs, 0, rng.sample(range(3), 2)), hidden),
            MaxCopy(rng.randint(1, 4), hidden),
        ]
    )


class Case:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.paired = seed % 2
        symbols = rng.sample([(a, b) for a in LETTERS for b in LETTERS], 4) if self.paired else LETTERS
        self.corpus = [rng.choices(symbols, k=rng.randint(1, 12)) for _ in range(rng.randint(1, 4))]
        self.settings = rng.randint(0, 3), rng.choice([0, 0.3]), rng.random() < 0.5
        self.model = (HiddenMarkovModel if self.paired else MarkovModel)(self.corpus, *self.settings)
        self.length = None if rng.random() < 0.2 else rng.randint(1, 5)
        self.constraints = [self.constraint() for _ in range(rng.randint(0, 3))]
        if self.length is None:
            fits = rng.choice([None, lambda letter, onset: letter != 2 or onset % 2 == 0])
            self.constraints = [c for c in self.constraints if not isinstance(c, Total)]
            self.constraints.append(Total(int, 5, fits))

    def constraint(self):
        return random_constraint(self.rng, self.length or 2, self.length is not None)

    def solutions(self, constraints):
        lengths = [self.length] if self.length else range(1, 6)
        return solutions(self.corpus, self.paired, self.settings, lengths, constraints)


def assert_agrees(case, process, expected):
    rng, total = np.random.default_rng(1), sum(expected.values())
    assert process.count() == len(expected)
    assert process.log_mass() == pytest.approx(math.log(total))
    assert expected[process.likeliest()] == pytest.approx(max(expected.values()))
    for sequence in list(expected)[:: 1 + len(expected) // 4]:
        assert process.probability(sequence) == pytest.approx(expected[sequence] / total)
    for t, marginal in enumerate(process.marginals()):
        shares = Counter()
        for sequence, weight in expected.items():
            shares.update(dict.fromkeys(sequence[t : t + 1], weight / total))
        assert marginal == pytest.approx(dict(shares))
    assert_drawn_from(process.samples(2000, rng), expected)
    assert_drawn_from([process.sample(rng) for _ in range(30)], expected)
    if case.length:
        start, stop = sorted(case.rng.sample(range(case.length + 1), 2))
        old = process.sample(rng)
        near = {
            new: w for new, w in expected.items() if (new[:start], new[stop:]) == (old[:start], old[stop:])
        }
        assert_drawn_from([process.redraw(old, start, stop, rng) for _ in range(60)], near)


@pytest.mark.parametrize("seed", range(300))
def test_random_models_and_constraints_agree_with_enumeration(seed):
    case = Case(seed)
    expected = case.solutions(case.constraints)
    if expected:
        assert_agrees(case, case.model.constrain(case.length, case.constraints), expected)
        return
    with pytest.raises(Conflict) as raised:
        case.model.constrain(case.length, case.constraints)
    culprits = raised.value.constraints
    assert not case.solutions(culprits)
    for spared in culprits[case.length is None :]:
        assert case.solutions([other for other in culprits if other is not spared])


@pytest.mark.parametrize("seed", range(40))
def test_sequences_longer_than_the_chains_memory_agree_with_enumeration(seed):
    case = Case(2 * seed)
    case.corpus, case.length = [case.rng.choices((1, 2), k=12) for _ in range(2)], 10
    case.model, constraints = MarkovModel(case.corpus, *case.settings), [MaxCopy(case.rng.randint(3, 6))]
    process = case.model.constrain(10, constraints, check=False)
    if expected := case.solutions(constraints):
        assert_agrees(case, process, expected)
    else:
        assert not process.solvable() and process.count() == 0


@pytest.mark.parametrize("seed", range(300, 380))
def test_replacing_a_constraint_is_the_same_as_starting_again(seed):
    case = Case(seed)
    case.length = case.length or 4
    pins = [At(case.rng.randrange(case.length), set(case.rng.sample(LETTERS, 2))) for _ in range(2)]
    old, new = pins[0], pins[1] if seed % 4 else case.constraint()
    if not case.solutions([old]):
        old = None
    if case.solutions([]):
        process = case.model.constrain(case.length, filter(None, [old]))
        process.marginals()
        process.replace(old, new)
        if expected := case.solutions([new]):
            assert_agrees(case, process, expected)
        else:
            with pytest.raises(Conflict):
                process.likeliest()


@pytest.mark.parametrize("seed", range(1, 60, 2))
def test_matrices_and_observed_probabilities_agree_with_enumeration(seed):
    case = Case(seed)
    case.length = 3
    constraints = [case.constraint()]
    if not (expected := case.solutions(constraints)):
        return
    process, total = case.model.constrain(3, constraints), sum(expected.values())
    walks = {((), ()): 1.0}
    for transitions, emissions in process.matrices():
        walks = {
            (target, (*shown, symbol), state, walk): weight * move * show
            for (state, shown, *walk), weight in walks.items()
            for walk in [tuple(walk)]
            for target, move in transitions[state].items()
            for symbol, show in emissions[target].items()
        }
    walked, observed = Counter(), Counter()
    for (_, shown, *_), weight in walks.items():
        walked[shown] += weight
    for sequence, weight in expected.items():
        observed[tuple(symbol for _, symbol in sequence)] += weight / total
    assert dict(walked) == pytest.approx(dict(observed))
    assert {shown: process.probability(shown, observed=True) for shown in observed} == pytest.approx(observed)


def test_ten_thousand_positions_stay_exact():
    process = MarkovModel(["aabba"]).constrain(10_000, [At(-1, {"b"}), At(5000, {"a"})])
    sequence = process.sample(np.random.default_rng(1))
    assert (sequence[0], sequence[5000], sequence[-1]) == ("a", "a", "b")
    assert process.count() == 2**9997
    assert process.log_mass() == pytest.approx(math.log(1 / 4))
    assert process.log_probability(sequence) == pytest.approx(-9997 * math.log(2))
    assert process.marginals()[7000] == pytest.approx({"a": 0.5, "b": 0.5})


def test_the_only_solution_is_found_however_unlikely_it_is():
    allowed = {"a", "b"}
    constraints = [At(0, {"b"}), *(At(t, allowed) for t in range(3000))]
    process = MarkovModel(["aa", "bbc"]).constrain(3000, constraints)
    assert process.log_mass() == pytest.approx(-3000 * math.log(2))
    assert process.samples(2, np.random.default_rng(1)) == [("b",) * 3000] * 2


def test_a_conflict_names_only_the_constraints_that_cause_it():
    constraints = [At(0, {"a"}), At(2, {"c"}), At(3, str.islower), At(4, {"a"}, name="the last a")]
    with pytest.raises(Conflict, match=r"^No sequence allows 'c' at position 2 and the last a together\.$"):
        MarkovModel(["aabacc"], anywhere=True).constrain(5, constraints)


def test_a_sequence_that_is_no_solution_has_no_probability():
    process = MarkovModel(["abab"]).constrain(2)
    assert [process.probability(sequence) for sequence in ("ab", "ba", "az", "a", "aba")] == [1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: MarkovModel([[], []]),
        lambda: HiddenMarkovModel([]),
        lambda: MarkovModel(["ab"], -1),
        lambda: MarkovModel(["ab"], 1, 1.0),
        lambda: MarkovModel(["ab"]).constrain(0),
        lambda: MarkovModel(["ab"]).constrain(3),
        lambda: MarkovModel(["ab"]).constrain(None),
        lambda: MarkovModel(["ab"]).constrain(2, [At(2, {"a"})]),
        lambda: MarkovModel(["ab"]).constrain(2, [MaxCopy(0)]),
        lambda: MarkovModel(["ab"]).constrain(2, [Total(lambda symbol: 0.5, 1)]),
    ],
)
def test_bad_input_is_refused(mistake):
    with pytest.raises(InputError):
        mistake()


def test_matrices_too_large_to_write_out_are_refused_but_not_once_pins_narrow_them():
    model = MarkovModel([range(4000)], backoff=0.1, anywhere=True)
    with pytest.raises(InputError, match="10,000,000 transitions"):
        model.constrain(2).matrices()
    assert len(model.constrain(2, [At(0, {1, 2})]).matrices()[1].transitions) == 2
