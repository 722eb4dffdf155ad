"""Two stacks of LSTM layers: one reads the constraints backwards, and feeds one that writes forwards.

A piece is one sequence: the tokens of each slice, from the soprano down. A token's place says its voice,
its slice's label and the mode. A constraint is the token that is wanted there, or NOTHING.
"""

from functools import cache

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.files import resource
from chimp_studio.models.rnn import lstm
from chimp_studio.models.thesis.models import TOKENS, VOICES

Parameters = dict[str, Array]

FILE = "anticipation-rnn.npz"
NOTHING = TOKENS  # no constraint, and what comes before the first token
_LABELS = 4
_PLACES = 2 * _LABELS * VOICES


def shapes(reading: int = 64, writing: int = 128) -> dict[str, tuple[int, int]]:
    """For these numbers of units in a layer. A table by `place` serves each layer as its bias."""
    found = {"output.below": (writing, TOKENS), "output.place": (_PLACES, TOKENS)}
    for stack, size in (("constraint", reading), ("token", writing)):
        found[f"{stack}1.token"], found[f"{stack}2.below"] = (TOKENS + 1, 4 * size), (size, 4 * size)
        for layer in (f"{stack}1", f"{stack}2"):
            found[f"{layer}.place"], found[f"{layer}.recurrent"] = (_PLACES, 4 * size), (size, 4 * size)
    return found | {"token1.below": (reading, 4 * writing)}


@cache
def shipped() -> Parameters:
    with np.load(resource(FILE), allow_pickle=False) as archive:
        return {name: array.astype(np.float32) for name, array in archive.items()}


def places_of(slices: Array, minor: bool) -> Array:
    return (((minor * _LABELS + slices[:, VOICES] - 1) * VOICES)[:, None] + np.arange(VOICES)).ravel()


def given(
    parameters: Parameters, layer: str, places: Array, tokens: Array | None, below: Array | None
) -> Array:
    """What a layer is given: the sum of the tables for its place and token, and of the layer below."""
    total = parameters[f"{layer}.place"][places]
    if tokens is not None:
        total = total + parameters[f"{layer}.token"][tokens]
    if below is not None:
        weights = parameters[f"{layer}.below"]
        total = total + below.reshape(-1, len(weights)).dot(weights).reshape(*below.shape[:-1], -1)
    return total


def anticipation(parameters: Parameters, places: Array, constraints: Array) -> Array:
    """For each token of one sequence, the summary of the constraints from there on."""
    places, tokens, below = places[::-1, None], constraints[::-1, None], None
    for layer, read in (("constraint1", tokens), ("constraint2", None)):
        inputs = given(parameters, layer, places, read, below)
        below = lstm.forward(inputs, parameters[f"{layer}.recurrent"]).outputs[1:]
    assert below is not None
    return below[::-1, 0]


class Sampler:
    """Draws sequences for one set of constraints, which the network only tends to keep.

    `weights`, token's position x token, multiply its probabilities, and so can enforce them.
    """

    def __init__(
        self, parameters: Parameters, places: Array, constraints: Array, weights: Array | None
    ) -> None:
        self._parameters, self._weights = parameters, weights
        self._first = given(parameters, "token1", places, None, anticipation(parameters, places, constraints))
        self._second = given(parameters, "token2", places, None, None)
        self._last = given(parameters, "output", places, None, None)

    def extend(self, begun: Array, length: int, rng: np.random.Generator) -> Array:
        """Each row of tokens, drawn on to this length."""
        parameters, (count, known) = self._parameters, begun.shape
        table, upward = parameters["token1.token"], parameters["token2.below"]
        first, second = parameters["token1.recurrent"], parameters["token2.recurrent"]
        low, low_cell, high, high_cell = np.zeros((4, count, len(first)), np.float32)
        rows, token = np.pad(begun, ((0, 0), (0, length - known))), np.full(count, NOTHING)
        for t, uniforms in enumerate(rng.random((length, count, 1))):
            low, low_cell, _ = lstm.step(self._first[t] + table.take(token, axis=0), first, low, low_cell)
            high, high_cell, _ = lstm.step(self._second[t] + low.dot(upward), second, high, high_cell)
            if t >= known:
                chances = np.exp(self._last[t] + high.dot(parameters["output.below"]), dtype=float)
                sums = (chances if self._weights is None else chances * self._weights[t]).cumsum(axis=1)
                rows[:, t] = (sums > uniforms * sums[:, -1:]).argmax(axis=1)
            token = rows[:, t]
        return rows
