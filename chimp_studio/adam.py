"""The Adam optimiser (Kingma and Ba) with decoupled weight decay."""

import numpy as np

_BETA1 = 0.9  # how much of the slopes' running mean is kept at each step


class Adam:
    """Moves one array of weights, in place. A slope well under `epsilon` hardly moves its weight.

    `beta2` is how much of the running mean of the slopes' squares is kept at each step.
    """

    def __init__(
        self, weights: np.ndarray, decay: float = 0.0, epsilon: float = 1e-8, beta2: float = 0.99
    ) -> None:
        self._weights, self._decay, self._epsilon, self._beta2 = weights, decay, epsilon, beta2
        self._steps = 0
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, slope: np.ndarray, rate: float) -> None:
        self._steps += 1
        self._mean += (1 - _BETA1) * (slope - self._mean)
        self._square += (1 - self._beta2) * (slope * slope - self._square)
        mean = self._mean / (1 - _BETA1**self._steps)
        size = np.sqrt(self._square / (1 - self._beta2**self._steps)) + self._epsilon
        self._weights -= rate * (mean / size + self._decay * self._weights)
