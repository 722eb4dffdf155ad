"""A small network that chooses among candidates: a line's form, a note's length, or its pitch.

    first = relu(sum of an embedding for each input + the style's bias)
    second = first + relu(first @ hidden + the style's bias)
    logit(candidate) = log(share of such choices in the training tunes)
        + sum over the views of (second @ output + the style's bias)[the candidate's column]
        + the style's corrections

A view sorts the candidates into classes, such as the interval from the last note, or from the note that is
being echoed. So one output can say "sing what was sung four bars ago", whatever that was.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.studio.weights import FORBIDDEN, Shapes, Weights

_UNSEEN = 0.2  # cases
_RAREST = -12  # nats below the best choice; so a network's taste never outweighs a request


class Design:
    """The values that each input and view has, the units in a layer, and the cells that are counted.

    Each of the `contexts` is a few inputs, for whose joint values a style has corrections to the first view.
    """

    def __init__(
        self,
        inputs: Mapping[str, int],
        views: Mapping[str, int],
        width: int,
        cells: int,
        contexts: Sequence[tuple[str, ...]] = (),
    ) -> None:
        self.first_row, self.first_column = (
            dict(zip(sizes, np.cumsum([0, *sizes.values()]).tolist(), strict=False))
            for sizes in (inputs, views)
        )
        self._rows, self._columns, self._width = sum(inputs.values()), sum(views.values()), width
        # Summed over a case's rows, these give its row of corrections for each context.
        self.codes, self.cells, rows = np.zeros((self._rows, len(contexts)), np.float32), cells, 0
        for codes, names in zip(self.codes.T, contexts, strict=True):
            stride = 1
            for name in names:
                values = np.arange(inputs[name])
                codes[self.first_row[name] + values] = stride * values + rows * (stride == 1)
                stride *= inputs[name]
            rows += stride
        self.corrections = (rows, next(iter(views.values())))

    @cached_property
    def shared(self) -> Shapes:
        """The tables that serve every style."""
        width = self._width
        return {"embedding": (self._rows, width), "hidden": (width, width), "output": (width, self._columns)}

    @cached_property
    def biases(self) -> Shapes:
        """The tables that are a style's own."""
        return {"first": (self._width,), "second": (self._width,), "output": (self._columns,)}

    def rows(self, inputs: Mapping[str, Any]) -> list[Any]:
        return [self.first_row[name] + value for name, value in inputs.items()]

    def columns(self, views: Mapping[str, Array]) -> Array:
        return np.array([self.first_column[name] + classes for name, classes in views.items()])


class Cases(NamedTuple):
    """Choices to learn from. `rows` is case x input, and `columns` case x view x candidate.

    `cells` is each candidate's place in the table of counts, or -1 if it is not allowed.
    """

    rows: Array
    columns: Array
    cells: Array
    chosen: Array


class Network:
    def __init__(
        self, design: Design, shared: Weights, prior: Array, biases: Weights, corrections: Array
    ) -> None:
        self.prior, self._shared, self._biases, self._corrections = (
            prior,
            shared.tables,
            biases.tables,
            corrections,
        )
        self._embedding = np.hstack((shared.tables["embedding"], design.codes))

    def embed(self, rows: Any) -> Array:
        """The sum of the embeddings, and then of the contexts' codes; from input x ... rows."""
        return np.add.reduce(self._embedding.take(rows, axis=0))

    def logits(self, embedded: Array, columns: Array) -> Array:
        """Case x candidate, without the prior; from case x unit and view x case x candidate."""
        biases, hidden = self._biases, self._shared["hidden"]
        first = np.maximum(embedded[:, : len(hidden)] + biases["first"], 0)
        second = first + np.maximum(first.dot(hidden) + biases["second"], 0)
        output = second.dot(self._shared["output"]) + biases["output"]
        corrections = self._corrections.take(embedded[:, len(hidden) :].T.astype(np.intp), axis=0)
        output[:, : corrections.shape[-1]] += np.add.reduce(corrections)
        return np.add.reduce(output.take(columns + np.arange(0, output.size, output.shape[1])[:, None]))

    def ask(self, rows: list[int], columns: Array, cells: Array) -> Array:
        """The logits of one case, from view x candidate."""
        return self.logits(self.embed(rows)[None], columns[:, None])[0] + self.prior[cells]


def count_prior(cases: Cases, shares: Array, size: int) -> Array:
    """For each cell, the log of the times that it was chosen. The last, for -1, is FORBIDDEN."""
    counts = np.bincount(cases.cells[np.arange(len(shares)), cases.chosen], shares, size)
    return np.append(np.log(counts + _UNSEEN), FORBIDDEN).astype(np.float32)


def tally(design: Design, cases: Cases, shares: Array) -> Array:
    """How often each class of the first view was chosen in each context."""
    counts, contexts = np.zeros(design.corrections), design.codes[cases.rows].sum(axis=1).astype(np.intp)
    np.add.at(counts, (contexts.T, cases.columns[np.arange(len(shares)), 0, cases.chosen]), shares)
    return counts


def sharpened(logits: Array, temperature: float, usual: float) -> Array:
    """A small network gives too much to what it has hardly seen, so beyond `usual` nats from the best a logit
    falls twice as fast."""
    below = (logits - np.maximum.reduce(logits, axis=-1, keepdims=True)) / temperature
    return np.maximum(below + np.minimum(below + usual, 0), _RAREST)


def log_softmax(logits: Array) -> Array:
    logits = logits - np.maximum.reduce(logits, axis=-1, keepdims=True)
    return logits - np.log(np.add.reduce(np.exp(logits), axis=-1, keepdims=True))


def draw(logits: Array, rng: np.random.Generator) -> int:
    """An index, in proportion to exp(logits)."""
    sums = np.add.accumulate(np.exp(logits - logits[logits.argmax()], dtype=float))
    return int(sums.searchsorted(rng.random() * sums[-1], "right"))
