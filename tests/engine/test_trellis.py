import itertools
import math
import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import csr_array

from chimp_studio.engine.steps import SparseStep
from chimp_studio.engine.trellis import Conflict, Trellis
from tests.engine.brute import assert_drawn_from

FORMS = [np.asarray, lambda matrix: matrix.astype(np.float32), csr_array]


def random_arrays(rng):
    sizes = rng.integers(2, 5, rng.integers(1, 6))
    steps = [rng.random(shape) * (rng.random(shape) < 0.7) for shape in itertools.pairwise(sizes)]
    return steps, [rng.random(size) * (rng.random(size) < 0.8) for size in sizes]


def every_path(steps, weights):
    paths = {}
    for path in itertools.product(*(range(len(vector)) for vector in weights)):
        weight = math.prod(vector[state] for vector, state in zip(weights, path, strict=True))
        weight *= math.prod(step[arc] for step, arc in zip(steps, itertools.pairwise(path), strict=True))
        if weight:
            paths[path] = weight
    return paths


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(15))
def test_inference_agrees_with_enumeration_after_every_edit(seed, form):
    rng = np.random.default_rng(seed)
    steps, weights = random_arrays(rng)
    trellis = Trellis([form(step) for step in steps], weights)
    for _ in range(3):
        paths = every_path(steps, weights)
        total = sum(paths.values())
        if paths:
            assert trellis.log_total() == pytest.approx(math.log(total), abs=1e-5)
            assert tuple(trellis.likeliest()) == max(paths, key=paths.get)
            for t, marginal in enumerate(trellis.marginals()):
                sums = np.bincount([path[t] for path in paths], list(paths.values()), len(marginal))
                assert marginal == pytest.approx(sums / total, abs=1e-6)
            assert_drawn_from(trellis.samples(4000, rng).tolist(), paths)
            assert_drawn_from([trellis.sample(rng) for _ in range(100)], paths)
        else:
            for question in (trellis.log_total, trellis.likeliest, trellis.marginals):
                with pytest.raises(Conflict):
                    question()
        position = rng.integers(len(weights))
        weights[position] = rng.random(len(weights[position]))
        trellis.set_weights(position, weights[position])


@pytest.mark.parametrize("form", FORMS)
def test_particles_aim_at_the_weight_times_the_critics_factor(form):
    rng = np.random.default_rng(1)
    step, weights = rng.random((2, 2)) + 0.2, [np.ones(2)] * 3 + [np.array([1.0, 0.0])]
    trellis = Trellis([form(step)] * 3, weights)

    def critic(t, paths):
        return 2.0 * (paths[:, :1] == np.arange(2)) if t == 2 else None

    paths = {p: w * math.exp(2 * (p[0] == p[2])) for p, w in every_path([step] * 3, weights).items()}
    assert_drawn_from([trellis.particles(critic, 32, rng) for _ in range(800)], paths)


def test_a_critic_that_forbids_everything_is_a_conflict():
    trellis = Trellis([np.ones((2, 2))], [None, None])
    with pytest.raises(Conflict):
        trellis.particles(lambda t, paths: np.full((4, 2), -np.inf), 4, np.random.default_rng(1))


def test_dense_steps_need_no_scipy():
    program = (
        "import sys, numpy; from chimp_studio.engine.trellis import Trellis;"
        "Trellis([numpy.eye(2)], [None, None]).marginals(); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_path_that_fades_below_any_float_can_still_win():
    # The second state is 2 ** 1500 times lighter over the second half, and 2 ** 1501 heavier over the first.
    weights = [np.array([0.5, 1.0])] * 1501 + [np.array([1.0, 0.5])] * 1500
    trellis = Trellis([np.eye(2)] * 3000, weights)
    assert trellis.marginal(2000) == pytest.approx([1 / 3, 2 / 3])
    assert trellis.log_total() == pytest.approx(math.log(1.5) - 1500 * math.log(2))
    trellis.set_weights(0, None)
    assert trellis.marginal(10) == pytest.approx([1 / 2, 1 / 2])


def test_a_batch_can_begin_in_given_states():
    trellis = Trellis([np.eye(3)[::-1]], [None, None])
    assert trellis.samples(2, np.random.default_rng(1), first=np.array([2, 0])).tolist() == [[2, 0], [0, 2]]


def test_a_large_repeated_step_gives_the_sums_of_plain_products_after_every_edit():
    rng, size, length = np.random.default_rng(0), 12_000, 80
    arcs = np.arange(size).repeat(2), rng.integers(size, size=2 * size)
    values, weights = rng.random(2 * size), [rng.random(size) for _ in range(length)]
    matrix, step = csr_array((values, arcs), (size, size)), SparseStep(*arcs, values, (size, size))
    trellis = Trellis([step] * (length - 1), weights)
    for position in (70, 9, 40):
        sums = weights[-1]
        for vector in weights[-2::-1]:
            sums = vector * (matrix @ sums)
        assert trellis.log_total() == pytest.approx(math.log(sums.sum()))
        assert np.allclose(trellis.marginal(0), sums / sums.sum(), atol=0)
        weights[position] = rng.random(size)
        trellis.set_weights(position, weights[position])
