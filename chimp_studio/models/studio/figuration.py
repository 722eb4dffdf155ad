"""The observed layer: passing notes, neighbours, suspensions and ties, for all the voices together."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import CLASS, FAMILY, KIND, ROOT, Array
from chimp_studio.harmony.vocabulary import FAMILIES, KINDS
from chimp_studio.models.costs import Costs
from chimp_studio.models.studio import figure_scores, figures
from chimp_studio.models.studio.figure_scores import FigureScores
from chimp_studio.models.studio.figures import Figures
from chimp_studio.models.studio.grid import ACCENTS, BEFORE_CLOSE, PENULT, POINTS, Grid
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import PAIRS, PARTS, Layout
from chimp_studio.models.studio.sampling import shortlist, trellis_of
from chimp_studio.models.studio.weights import FORBIDDEN, Features, Weights, clipped, flag

SHAPES = figure_scores.SHAPES | {
    "half": (2, 12, 12, 4),
    "half_onward": (2, 12, 12, 4),
    "together": (PAIRS, 16, 16),
    "direction": (PAIRS, 3, 3, 2),
    "quick": (2, 2, 13),
    "half_chord": (len(KINDS), len(KINDS) + 1),
    "half_root": (FAMILIES + 1, FAMILIES, 12),
    "movers": (ACCENTS, 2, 2**PARTS),
    "flow": (PARTS, ACCENTS, 16, 16),
    "turn": (PARTS, 22, 22),
    "busy": (ACCENTS, PARTS + 1, PARTS + 1),
}
# The figures kept for each voice, by the number of voices, so that a beat has at most 729 combinations;
# and the combinations kept for each beat.
_PER_VOICE, _PER_BEAT = {2: 6, 3: 5, 4: 4, 5: 3, 6: 3}, 14
_HALF = 2  # the point on the half beat


class _Combinations:
    """The ways to put together `count` candidates of each voice: two voices at a time, and all of them.

    Candidates are numbered voice after voice.
    """

    def __init__(self, layout: Layout, count: int) -> None:
        pair, upper, lower = np.indices((len(layout.upper), count, count)).reshape(3, -1)
        self.upper, self.lower = layout.upper[pair] * count + upper, layout.lower[pair] * count + lower
        self.pair, self.with_bass = layout.pair[pair, 0], 1 * layout.bass[layout.lower[pair], 0]
        self.part = layout.part.repeat(count)
        self.whole = np.indices((count,) * layout.size).reshape(layout.size, -1) + count * layout.voice
        singing = (self.whole == np.arange(layout.size * count)[:, None, None]).any(axis=1)
        # Which candidates, and then which pairs, each whole combination is made of.
        self.members = np.concatenate((singing, singing[self.upper] & singing[self.lower]), dtype=np.float32)

    def pairs(self, rows: Array) -> tuple[Array, Array]:
        return rows.take(self.upper, axis=-1), rows.take(self.lower, axis=-1)


_combinations = lru_cache(maxsize=8)(_Combinations)


class _Sung(NamedTuple):
    """Figures at their pitches, as (point x) beat x candidate."""

    pitch: Array
    struck: Array
    rhythm: Array

    @classmethod
    def of(cls, kept: Figures, heads: Array) -> "_Sung":
        columns = kept.line + heads[..., None], kept.struck, kept.rhythm
        return cls(*(each.reshape(*each.shape[:-2], -1) for each in columns))


def _pair_features(ways: _Combinations, sung: _Sung) -> Features:
    gap: Array = np.subtract(*ways.pairs(sung.pitch))
    slopes = ways.pairs(np.sign(sung.pitch[_HALF] - sung.pitch[0]) + 1)
    interval, moving = CLASS[gap], 2 * (slopes[0] != 1) + (slopes[1] != 1)
    yield "half", (ways.with_bass, interval[0], interval[_HALF], moving)
    yield "half_onward", (ways.with_bass, interval[_HALF], interval[-1], moving)
    yield "together", (ways.pair, *ways.pairs(sung.rhythm))
    yield "direction", (ways.pair, *slopes, flag(gap[_HALF] < 0))
    quick = np.where(np.bitwise_or(*ways.pairs(sung.struck[::2])), interval[1::2], 12)
    yield "quick", (np.arange(2)[:, None, None], ways.with_bass, quick)


def _pair_costs(ways: _Combinations, sung: _Sung, grid: Grid, costs: Costs) -> Array:
    (upper, lower), struck = ways.pairs(sung.pitch), np.logical_and(*ways.pairs(sung.struck))
    gap = upper - lower
    parallel = rules.parallels.broken(
        rules.Motion(gap[:-1], upper[1:] - upper[:-1], lower[1:] - lower[:-1], False)
    )
    interval = rules.OffBeatInterval(
        gap[1:-1], CLASS.take(upper[1:-1] - grid.tonic[:, None]), grid.minor[:, None], struck
    )
    return costs["parallels"] * parallel.any(axis=0) + rules.cost(rules.INTERVALS, costs, interval).max(
        axis=0
    )


def _chord_features(ways: _Combinations, sung: _Sung, path: Lattice) -> Features:
    grid, chords = path.grid, path.chords
    degrees, parts = (
        1 << CLASS.take(sung.pitch[_HALF] - grid.tonic[:, None]),
        sung.struck[_HALF - 1] << ways.part,
    )
    mask, movers = (np.bitwise_or.reduce(each.take(ways.whole, axis=1), axis=1) for each in (degrees, parts))
    kind, after, still = KIND.take(mask), grid.shifted(1)[:, None], movers == 0
    cadencing = flag((grid.place == BEFORE_CLOSE) | (grid.place == PENULT))
    yield "movers", (grid.accent[:, None], cadencing[:, None], movers)
    if path.layout.size > 2:
        rise = CLASS.take(chords.root[after] - ROOT.take(mask)) * (kind > 0)
        yield "half_chord", (chords.kind[:, None], np.where(still, len(KINDS), kind))
        yield "half_root", (np.where(still, FAMILIES, FAMILY.take(kind)), chords.family[after], rise)


def _flow_features(kept: Figures, layout: Layout, grid: Grid) -> Features:
    """From each beat's combinations (rows) to the next's (columns). These figures have the voice first."""
    rhythm, moving, part = kept.rhythm, kept.struck.any(axis=0), layout.part[..., None, None]
    coming, going = (
        2 * clipped(move, 5) + moving for move in (kept.line[-1] - kept.line[-2], kept.onward[0])
    )
    accent, movers = grid.accent[1:, None, None], np.minimum(moving.sum(axis=0), PARTS)
    yield "flow", (part, accent, rhythm[:, :-1, :, None], rhythm[:, 1:, None, :])
    yield "turn", (part, coming[:, :-1, :, None], going[:, 1:, None, :])
    yield "busy", (accent, movers[:-1, :, None], movers[1:, None, :])


def features(path: Lattice, pitch: Array, struck: Array) -> Features:
    """All the features of one finished figuration of a path."""
    found, ways = figures.sung(path.grid, pitch, struck), _combinations(path.layout, 1)
    sung = _Sung.of(found, pitch[..., 0])
    yield from FigureScores(path, found).features()
    yield from _pair_features(ways, sung)
    yield from _chord_features(ways, sung, path)
    yield from _flow_features(Figures(*(each.swapaxes(-3, -2) for each in found)), path.layout, path.grid)


class Figuration:
    """The layer's weights and its figures. With `costs`, the rules and the sliders apply too."""

    def __init__(self, weights: Weights, repertoire: Array, costs: Costs | None) -> None:
        self._weights, self._repertoire, self._costs = weights, repertoire, costs
        self._step_costs = figure_scores.step_costs(costs) if costs else None

    def write(
        self, path: Lattice, singable: Array, closeness: Array, rng: np.random.Generator | None
    ) -> tuple[Array, Array]:
        """What each voice sounds and strikes at each point of these voicings; likeliest without `rng`."""
        grid, layout, heads, weights = path.grid, path.layout, path.pitches.T, self._weights
        proposed, barred, present = figures.propose(self._repertoire, grid, heads, singable, closeness > 0)
        alone = FigureScores(path, proposed)
        # The top voice's rhythm is mostly the tune's, which was not written for these weights to judge.
        firmness = closeness[:, None, None] * (1 + layout.top)
        scores = weights.score(alone.features(), 3) + FORBIDDEN * barred + firmness * present
        if self._costs:
            scores += alone.manner(self._costs) - alone.rule_costs(self._costs, self._step_costs)
        # The plain figure always stays on the list: it makes no parallels that the chain has not weighed.
        count = _PER_VOICE[layout.size]
        others, gain = shortlist(scores[..., 1:], count - 1, rng)
        index = np.arange(0, scores.size, figures.PER_STEP).repeat(count).reshape(*heads.shape, count)
        index[..., 1:] += others + 1
        kept, scores = proposed.take(index), scores.take(index)
        scores[..., 1:] += gain

        ways, sung = _combinations(layout, count), _Sung.of(kept, heads)
        pairs = weights.score(_pair_features(ways, sung), 2)
        if self._costs:
            pairs = pairs - _pair_costs(ways, sung, grid, self._costs)
        joint = np.concatenate((scores.reshape(len(grid), -1), pairs), axis=1, dtype=np.float32).dot(
            ways.members
        )
        joint += weights.score(_chord_features(ways, sung, path), 2)
        chosen, gain = shortlist(joint, _PER_BEAT, rng)
        beat = np.arange(len(grid))[:, None]
        index = ways.whole.take(chosen, axis=1) + layout.size * count * beat

        steps = weights.score(_flow_features(kept.take(index), layout, grid), 3)
        trellis = trellis_of(steps, joint[beat, chosen] + gain)
        line, struck, tied = kept.take(
            index[:, beat[:, 0], trellis.likeliest() if rng is None else trellis.sample(rng)]
        )
        strikes = np.ones((*heads.shape, POINTS), bool)
        strikes[..., 1:], strikes[1:, :, 0] = struck.T, tied.T[:-1] == 0
        return line[:POINTS].T + heads[..., None], strikes
