import numpy as np
import pytest

from chimp_studio.adam import Adam


def test_the_first_step_is_the_rate_whatever_the_slope():
    weights = np.ones(3)
    Adam(weights, decay=0.5).step(np.array([100, -0.01, 0]), 0.1)
    assert weights == pytest.approx([0.85, 1.05, 0.95])


def test_it_finds_the_bottom_of_a_narrow_bowl():
    weights, bottom = np.zeros(2), np.array([1.0, -2.0])
    optimiser = Adam(weights)
    for rate in np.linspace(0.1, 0, 300):
        optimiser.step([1000, 0.01] * (weights - bottom), rate)
    assert weights == pytest.approx(bottom, abs=1e-3)
