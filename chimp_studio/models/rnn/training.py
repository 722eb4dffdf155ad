"""Trains the Anticipation-RNN on excerpts of chorales, each with some of its own tokens as constraints."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy.sparse import csr_array

from chimp_studio.adam import Adam
from chimp_studio.corpus.bach import bach
from chimp_studio.engine.arrays import Array
from chimp_studio.files import resource, write_atomically
from chimp_studio.models.rnn import lstm
from chimp_studio.models.rnn.network import FILE, NOTHING, Parameters, given, places_of, shapes
from chimp_studio.models.studio.weights import packed
from chimp_studio.models.thesis.models import SLICE, VOICES, encode
from chimp_studio.music import Score

STEPS = 2800  # about five minutes on one core
_BATCH, _SLICES = 16, 32
# Adam's usual settings for a small recurrent network; the rate falls in a line to nothing.
_RATE, _LARGEST_NORM, _DECAY = 8e-3, 0.5, 0.05
_WARM_UP = 50  # steps
_TABLE_SPREAD = 0.5


def initial(sizes: dict[str, tuple[int, int]], rng: np.random.Generator) -> Parameters:
    parameters = {}
    for name, shape in sizes.items():
        spread = _TABLE_SPREAD if name.endswith(".token") else shape[0] ** -0.5
        parameters[name] = (spread * rng.standard_normal(shape)).astype(np.float32)
        if name.endswith(".place") and name != "output.place":
            parameters[name][:, shape[1] // 4 : shape[1] // 2] += 1  # at first a cell forgets little
    return parameters


def loss_and_gradient(
    parameters: Parameters, places: Array, constraints: Array, tokens: Array
) -> tuple[float, Parameters]:
    """The mean of -log P(token | the tokens before it, all the constraints), over time x batch."""
    earlier = np.vstack((np.full_like(tokens[:1], NOTHING), tokens[:-1]))
    layers = {
        "constraint1": (places[::-1], constraints[::-1]),
        "constraint2": (places[::-1], None),
        "token1": (places, earlier),
        "token2": (places, None),
    }
    traces, belows, below = {}, dict[str, Array | None](), None
    for layer, read in layers.items():
        belows[layer] = below = below[::-1] if layer == "token1" and below is not None else below
        traces[layer] = lstm.forward(given(parameters, layer, *read, below), parameters[f"{layer}.recurrent"])
        below = traces[layer].outputs[1:]
    logits = given(parameters, "output", places, None, below)
    chances = np.exp(logits - logits.max(axis=2, keepdims=True))
    chances /= chances.sum(axis=2, keepdims=True)
    right = (*np.indices(tokens.shape), tokens)
    loss = -float(np.log(chances[right]).mean())
    chances[right] -= 1
    gradient: Parameters = {}

    def back(layer: str, by_given: Array, places: Array, tokens: Array | None, below: Array | None) -> Array:
        """Through `given`, to the layer below."""
        rows = by_given.reshape(places.size, -1)
        for name, read in ((f"{layer}.place", places), (f"{layer}.token", tokens)):
            if read is not None:
                entries = np.ones(read.size, rows.dtype), (read.ravel(), np.arange(read.size))
                gradient[name] = csr_array(entries, (len(parameters[name]), read.size)) @ rows
        if below is None:
            return by_given
        gradient[f"{layer}.below"] = below.reshape(places.size, -1).T.dot(rows)
        return np.asarray(rows.dot(parameters[f"{layer}.below"].T).reshape(below.shape))

    by_output = back("output", chances / tokens.size, places, None, below)
    for layer, read in reversed(layers.items()):
        recurrent = f"{layer}.recurrent"
        by_given, gradient[recurrent] = lstm.backward(traces[layer], parameters[recurrent], by_output)
        by_output = back(layer, by_given, *read, belows[layer])[:: -1 if layer == "token1" else 1]
    return loss, gradient


def _revealed(rng: np.random.Generator) -> Array:
    """Slice x voice: which tokens are constraints. Scattered ones as in the paper, a voice, or both ends."""
    scattered = rng.random((_SLICES, VOICES)) < rng.random() ** 2
    voice = np.broadcast_to(np.arange(VOICES) == rng.integers(VOICES), scattered.shape)
    first, last = np.sort(rng.integers(_SLICES + 1, size=2))
    ends = np.ones_like(scattered)
    ends[first:last] = False
    ways = scattered, scattered, voice, ends, np.zeros_like(ends)
    return np.asarray(ways[rng.integers(len(ways))])


def train(
    scores: Iterable[Score], steps: int = STEPS, report: Callable[[int, float], object] | None = None
) -> Parameters:
    rng, pieces = np.random.default_rng(0), []
    for score in scores:
        slices = encode(score, 0, score.length // SLICE)
        pieces.append(np.array([places_of(slices, score.key.minor), slices[:, :VOICES].ravel()]))
    starts = [
        (piece, at) for piece in pieces for at in range(0, piece.shape[1] - VOICES * (_SLICES - 1), VOICES)
    ]
    parameters = initial(shapes(), rng)
    optimisers = {name: Adam(values, _DECAY) for name, values in parameters.items()}
    for step in range(1, steps + 1):
        chosen = (starts[number] for number in rng.integers(len(starts), size=_BATCH))
        places, tokens = np.stack([piece[:, at : at + VOICES * _SLICES] for piece, at in chosen], axis=2)
        revealed = np.stack([_revealed(rng).ravel() for _ in range(_BATCH)], axis=1)
        loss, gradient = loss_and_gradient(parameters, places, np.where(revealed, tokens, NOTHING), tokens)
        scale = min(1, _LARGEST_NORM / sum(float(np.vdot(each, each)) for each in gradient.values()) ** 0.5)
        rate = _RATE * min(step / _WARM_UP, 1 - (step - 1) / steps)
        for name, optimiser in optimisers.items():
            optimiser.step(scale * gradient[name], rate)
        if report:
            report(step, loss)
    return parameters


def rebuild() -> None:
    """Train on Bach's chorales, and replace the shipped weights."""
    parameters = train(bach().values())
    write_atomically(
        resource(FILE), packed({name: each.astype(np.float16) for name, each in parameters.items()})
    )
