"""Counts the paths of a trellis exactly, however many there are.

Each state's count is a row of limbs: its digits in a large base, lowest first. They are doubles, which hold
whole numbers below 2 ** 53 exactly. A sparse product adds them several times as fast as Python adds integers.
"""

from collections.abc import Sequence

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.engine.steps import COUNT, Step

_LIMB_BITS, _EXACT_BITS = 32, 53
# Measured, in additions of one limb: a state's copying and carrying, and the least that a term costs.
_STATE_WORK, _LEAST_LIMBS = 4, 8


def count_paths(steps: Sequence[Step], weights: Sequence[Array | None], last: Array) -> int:
    """The `weights` before each step, and the `last` after them all, say how many ways a state counts."""
    fan_out = {step: step.pull_in(COUNT, np.ones((step.shape[1], 1))).max(initial=0) for step in set(steps)}
    growths = [
        int(fan_out[step]) * (1 if ways is None else int(ways.max(initial=0)))
        for step, ways in zip(steps, weights, strict=True)
    ]
    bits = min(_LIMB_BITS, _EXACT_BITS - 1 - max(growths, default=0).bit_length())
    if bits < 1:
        raise ValueError("The weights are too large to count with.")
    limbs, bound = last.astype(float)[:, None], int(last.max(initial=0))  # no limb is above the bound
    for step, ways, growth in zip(steps[::-1], weights[::-1], growths[::-1], strict=True):
        while bound * growth >> _EXACT_BITS:
            limbs, bound = _carried(limbs, bits), 2**bits - 1 + (bound >> bits)
        limbs, bound = step.pull_in(COUNT, limbs), bound * growth
        if ways is not None:
            limbs *= ways[:, None]
    sums = _carried(_carried(limbs, bits), bits).astype(np.int64).sum(axis=0)
    return sum(limb << bits * place for place, limb in enumerate(sums.tolist()))


def counting_work(step: Step, length: int, bits: float) -> float:
    """The additions of limbs that it takes to reach a count of so many `bits` by repeating one step."""
    return (step.terms + _STATE_WORK * step.shape[0]) * length * (_LEAST_LIMBS + bits / _LIMB_BITS / 2)


def _carried(limbs: Array, bits: int) -> Array:
    """The same numbers, with each limb's excess moved to the next. `limbs` is overwritten."""
    if limbs[:, -1].max(initial=0) >= 2**bits:
        limbs = np.hstack((limbs, np.zeros((len(limbs), 1))))
    # The top limbs have no excess now, so all the rows can be shifted as one.
    flat = limbs.reshape(-1)
    excess = flat[:-1] * 2.0**-bits
    np.floor(excess, out=excess)
    flat[1:] += excess
    excess *= 2.0**bits
    flat[:-1] -= excess
    return flat.reshape(limbs.shape)
