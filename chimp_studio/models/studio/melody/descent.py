"""Fits a choosing network to cases, by gradient descent on their cross-entropy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chimp_studio.adam import Adam
from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.studio.melody.network import Cases, log_softmax
from chimp_studio.models.studio.weights import Weights

_BATCH = 192
_EPSILON = 1e-5  # large, so that the weights of choices that hardly ever arise stay still


class Schedule(NamedTuple):
    """The rate falls to zero over the steps. `decay` pulls the shared weights towards zero."""

    steps: int
    rate: float
    decay: float = 0.0
    dropout: float = 0.0


def gradients(
    shared: Weights, prior: Array, biases: Array, cases: Cases, keep: Array | float = 1.0
) -> tuple[float, Weights, Array]:
    """The mean loss, and its slope by the shared weights and by each case's `biases` (case x bias).

    `keep` is the dropout: a factor for each case and unit.
    """
    embedding, hidden, output = (shared.tables[name] for name in ("embedding", "hidden", "output"))
    count, width = len(cases.chosen), len(hidden)
    each = np.arange(count)
    present = np.zeros((count, len(embedding)), np.float32)
    present[each[:, None], cases.rows] = 1
    summed = present @ embedding + biases[:, :width]
    gate = (summed > 0) * np.float32(keep)
    first = summed * gate
    mixed = first @ hidden + biases[:, width : 2 * width]
    second = first + np.maximum(mixed, 0)
    scores = second @ output + biases[:, 2 * width :]
    columns = cases.columns + (each * scores.shape[1])[:, None, None]
    logs = log_softmax(scores.take(columns).sum(axis=1) + prior[cases.cells])

    by_logit = np.exp(logs)
    by_logit[each, cases.chosen] -= 1
    spread = np.broadcast_to(by_logit[:, None] / count, columns.shape)
    by_score = np.bincount(columns.ravel(), spread.ravel(), scores.size).astype(np.float32).reshape(count, -1)
    by_second = by_score @ output.T
    by_mixed = by_second * (mixed > 0)
    by_summed = (by_second + by_mixed @ hidden.T) * gate
    slopes = Weights(shared.shapes)
    slopes.tables["embedding"][...] = present.T @ by_summed
    slopes.tables["hidden"][...] = first.T @ by_mixed
    slopes.tables["output"][...] = second.T @ by_score
    return -float(logs[each, cases.chosen].mean()), slopes, np.hstack((by_summed, by_mixed, by_score))


def randomise(shared: Weights) -> None:
    rng = np.random.default_rng(0)
    for table in shared.tables.values():
        table[...] = rng.normal(0, 0.04, table.shape)


def fit(
    shared: Weights,
    prior: Array,
    styles: Sequence[Weights],
    cases: Cases,
    style_of_case: Array,
    shares: Array,
    schedule: Schedule,
    frozen: bool = False,
) -> None:
    """Adam, in place, drawing each case by its share. The shared weights stay if they are `frozen`."""
    rng, biases = np.random.default_rng(0), np.array([style.vector for style in styles])
    of_styles, of_shared = Adam(biases, 0, _EPSILON), Adam(shared.vector, schedule.decay, _EPSILON)
    batches = rng.choice(len(shares), (schedule.steps, _BATCH), p=shares / shares.sum())
    for step, batch in enumerate(batches, 1):
        kept = rng.random((_BATCH, len(shared.tables["hidden"])), np.float32) >= schedule.dropout
        style, keep = style_of_case[batch], kept / np.float32(1 - schedule.dropout)
        _, slopes, by_case = gradients(
            shared, prior, biases[style], Cases(*(part[batch] for part in cases)), keep
        )
        by_style = np.eye(len(styles), dtype=np.float32)[style].T @ by_case
        rate = schedule.rate * (1 - step / (schedule.steps + 1))
        of_styles.step(by_style, rate)
        if not frozen:
            of_shared.step(slopes.vector, rate)
    for style, vector in zip(styles, biases, strict=True):
        style.vector[:] = vector
