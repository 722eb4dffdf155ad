"""Makes the resources that write tunes, and corrects each style by what it writes when left to itself.

A network that has only ever continued real tunes drifts when it continues its own, and the plan and the
costs pull it further. So each style writes whole tunes, and whatever it does less often than the real ones
gains weight.
"""

from collections.abc import Mapping
from dataclasses import replace

import msgspec
import numpy as np

from chimp_studio.compose.plan import blank
from chimp_studio.compose.requests import LinkedRequests
from chimp_studio.files import resource, write_atomically
from chimp_studio.harmony.sonorities import Array
from chimp_studio.models import periods
from chimp_studio.models.controls import Controls
from chimp_studio.models.costs import Costs, built_in_costs
from chimp_studio.models.studio.melody.network import tally
from chimp_studio.models.studio.melody.training import Layers, Tune, all_cases, train_tunes, tune_of, tunes_of
from chimp_studio.models.studio.melody.weights import DESIGNS, SHARED_FILE, Melody, with_shared
from chimp_studio.models.studio.melody.writer import TuneWriter
from chimp_studio.models.studio.weights import packed
from chimp_studio.music import Key, Meter, Score

_RATES = (0.3, 0.3, 0.3, 0.25, 0.25, 0.2, 0.15, 0.1)  # of each round; several corrections share each choice
_TUNES = 200  # written in a round
_L2 = 2.0  # the precision of a Gaussian prior on each correction
_CORRECTED = ("rhythm", "pitch")


def new_tune(melody: Melody, costs: Costs, style: str, key: Key, meter: Meter, seed: int) -> Score:
    """Sixteen bars with nothing but the tune."""
    score, controls = blank(key, meter, seed=seed, style=style)[0], Controls(style=style)
    requests, region, rng = LinkedRequests(score, controls), score.region(), np.random.default_rng(seed)
    tune = TuneWriter(melody, costs, controls).write(score, requests, region, [()], rng, 0, False)
    return replace(score, voices=(tune, *score.voices[1:]))


def _tally(network: str, tunes: list[Tune]) -> Array:
    found = all_cases(network, [tunes])
    return tally(DESIGNS[network], found[0], found[2]) if found else np.zeros(DESIGNS[network].corrections)


def _correct(style: str, layers: Layers, shared: Layers, scores: Mapping[str, Score]) -> None:
    """In place. The style's own taste in pace is left out, or it would be corrected away."""
    real, rng = list(tunes_of(scores)), np.random.default_rng(0)
    melody, costs = with_shared(layers, shared), built_in_costs()[style] | {"tune_pace": 0}
    wanted = {name: _tally(name, real) for name in _CORRECTED}
    for rate in _RATES:
        likes = [real[at].stanza.score for at in rng.integers(len(real), size=_TUNES)]
        seeds = rng.integers(2**31, size=_TUNES).tolist()
        written = [
            tune_of(new_tune(melody, costs, style, like.key, like.bars[-1].meter, seed), 1)
            for like, seed in zip(likes, seeds, strict=True)
        ]
        for name, counts in wanted.items():
            drawn, table = _tally(name, written), layers["corrections"].tables[name]
            # A context is compared at the size of the smaller sample of it.
            totals = [each.sum(axis=1, keepdims=True) + 1e-9 for each in (counts, drawn)]
            have, want = drawn * np.minimum(*totals) / totals[1], counts * np.minimum(*totals) / totals[0]
            table += rate * (want - have - _L2 * table) / ((want + have) / 2 + _L2)


def _save(file: str, layers: Layers) -> None:
    tables = {
        f"{layer}.{name}": table.astype(np.float16)
        for layer, weights in layers.items()
        for name, table in weights.tables.items()
    }
    write_atomically(resource(file), packed(tables))


def rebuild_tunes(sets: Mapping[str, Mapping[str, Score]]) -> None:
    """From the pieces of each built-in style."""
    counted = {name: periods.count_periods(sets[name].values(), built_in_costs()[name]) for name in sets}
    write_atomically(resource(periods.FILE), msgspec.json.encode(counted))
    shared, styles = train_tunes(sets)
    _save(SHARED_FILE, shared)
    for name, layers in styles.items():
        _correct(name, layers, shared, sets[name])
        _save(f"styles/{name}/melody.npz", layers)
