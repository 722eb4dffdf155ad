"""What it costs, in nats, to sing a word's stresses against the beats."""

from collections.abc import Sequence

import numpy as np

from chimp_studio.text.verse import STRONG, WEAK

_STRESS_OFF_THE_BEAT = 3.5
_SLIGHT_ON_THE_BEAT = 5.0
_ON_AN_EVEN_BEAT = 0.5
_HELD = 3  # times as much on a line's last syllable, where a clash is heard longest
_OPENING = 0.25  # a line may well open on a stress, against the beat


def clash(lean: float, beat: str) -> float:
    """`lean` is as `scansion.stress_weights` gives it. A main stress cannot take a weak beat."""
    if beat == WEAK:
        return np.inf if lean == 1 else _STRESS_OFF_THE_BEAT * max(lean, 0)
    if beat == STRONG:
        return _SLIGHT_ON_THE_BEAT * lean**2 if lean < 0 else 0
    return _ON_AN_EVEN_BEAT * abs(lean)


def clash_table(shapes: Sequence[Sequence[float]], beats: str) -> np.ndarray:
    """`table[syllable, shape]` is the cost of a word with those leans that ends on that syllable."""
    table = np.full((len(beats), len(shapes)), np.inf, np.float32)
    for number, shape in enumerate(shapes):
        for end in range(len(shape), len(beats) + 1):
            cost = sum(map(clash, shape, beats[end - len(shape) : end]))
            if end == len(beats):
                promoted = beats[-1] == STRONG and len(shape) > 1 and shape[-1] < 0
                cost += (_HELD - 1) * clash(shape[-1], beats[-1]) + promoted
            table[end - 1, number] = cost * _OPENING if end == 1 and beats[0] == WEAK else cost
    return table
