"""The observed layer: passing notes, neighbours, suspensions and ties, for all the voices together.

The figures that are kept for each voice are arrays of trait x candidate x beat, with the candidates numbered
voice after voice. Their lines are in semitones above the tonic.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import BIT, CLASS, FAMILY, KIND, ROOT, Array
from chimp_studio.harmony.vocabulary import EVERY_CLASS, FAMILIES, KINDS
from chimp_studio.models.costs import Costs
from chimp_studio.models.studio import figure_scores, figures
from chimp_studio.models.studio.figure_scores import APPROACH, FigureScores
from chimp_studio.models.studio.figures import HALF, LINE, RHYTHM, SLOPE, STRUCK, TIED, Figures
from chimp_studio.models.studio.grid import ACCENTS, POINTS, Grid
from chimp_studio.models.studio.keys import Linear, keys_of
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import PAIRS, PARTS, Domains, Layout
from chimp_studio.models.studio.repertoire import repertoire_of
from chimp_studio.models.studio.sampling import best_path, shortlist, trellis_of
from chimp_studio.models.studio.weights import FORBIDDEN, Features, Weights, flag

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
_OF_PAIRS = slice(SLOPE, RHYTHM + 1)  # the traits that `_pair_features` takes
# The chord on the half beat, by its set of degrees, with a thirteenth bit for any voice that moves there:
# its kind, its family, and by how far it lies below each root.
_HALF_KIND, _HALF_FAMILY = (
    np.r_[np.full(len(KIND), still), moved] for still, moved in ((len(KINDS), KIND), (FAMILIES, FAMILY[KIND]))
)
_HALF_ROOT, _RISE = np.tile(np.where(KIND, 12 - ROOT, 24), 2), np.r_[CLASS[:24], [0] * 12]
_AT_MOST_ALL = np.minimum(np.arange(7), PARTS)


def _clashing_degrees() -> Array:
    """By degree, or 12 for none: the set of its sharps and flats in major and in minor, then itself."""
    minor, degree, other = np.indices((2, 12, 12), sparse=True)
    clashes = rules.chromatic_clash.broken(rules.OffBeatInterval(degree - other, degree, minor, False))
    return np.pad(np.vstack((clashes.dot(BIT[:12]), BIT[:12])), ((0, 0), (0, 1)))


_CLASHING = _clashing_degrees()


class _Combinations:
    """The ways to put together `count` candidates of each voice: two voices at a time, and all of them."""

    def __init__(self, layout: Layout, count: int) -> None:
        pair, upper, lower = np.indices((len(layout.upper), count, count)).reshape(3, -1)
        self.upper, self.lower = layout.upper[pair] * count + upper, layout.lower[pair] * count + lower
        self.kinds = np.array((layout.pair[pair], layout.bass[layout.lower[pair]]))
        self.part, self.voice = layout.part.repeat(count, axis=0), layout.voice.repeat(count)
        self.whole = np.indices((count,) * layout.size).reshape(layout.size, -1) + count * layout.voice
        singing = (self.whole == np.arange(layout.size * count)[:, None, None]).any(axis=1)
        # Which candidates, and then which pairs, each whole combination is made of.
        self.members = np.concatenate((singing, singing[self.upper] & singing[self.lower]), dtype=np.float32)

    def pairs(self, kept: Array) -> tuple[Array, Array]:
        return kept[: RHYTHM + 1].take(self.upper, axis=1), kept[: RHYTHM + 1].take(self.lower, axis=1)


_combinations = lru_cache(maxsize=8)(_Combinations)


def _placed(traits: Array, path: Lattice, ways: _Combinations) -> Array:
    traits[LINE] += (path.pitches - path.grid.tonic)[ways.voice]
    return traits


def _pair_coordinates(ways: _Combinations, upper: Array, lower: Array, gap: Array) -> tuple[Array, ...]:
    interval: Array = CLASS.take(gap)
    quick = np.where(upper[STRUCK][::2] | lower[STRUCK][::2], interval[1::2], 12)
    return ways.kinds, upper[_OF_PAIRS], lower[_OF_PAIRS], interval[::2], quick, flag(gap[HALF] < 0)


def _pair_features(
    kinds: Array, upper: Array, lower: Array, intervals: Array, quick: Array, crossed: Array
) -> Features:
    (pair, with_bass), (first, half, onward) = kinds, intervals
    slopes, sloping, rhythms = zip(upper, lower, strict=True)
    moving = 2 * sloping[0] + sloping[1]
    yield "half", (with_bass, first, half, moving)
    yield "half_onward", (with_bass, half, onward, moving)
    yield "together", (pair, *rhythms)
    yield "direction", (pair, *slopes, crossed)
    for point, interval in enumerate(quick):
        yield "quick", (point, with_bass, interval)


_PAIR_KEYS = Linear(lambda *columns: keys_of(SHAPES, _pair_features(*columns)), (2, 3, 3, 3, 2, 0))


@lru_cache(maxsize=4)
def _interval_costs(*prices: float) -> Array:
    """By mode, upper degree, the number of voices that strike, and gap from -128."""
    minor, degree, strikes, gap = np.indices((2, 12, 3, 256), sparse=True)
    costs = {rule.name: price for rule, price in zip(rules.INTERVALS, prices, strict=True)}
    return rules.cost(rules.INTERVALS, costs, rules.OffBeatInterval(gap - 128, degree, minor, strikes == 2))


def _pair_costs(ways: _Combinations, kept: Array, gap: Array, grid: Grid, costs: Costs) -> Array:
    line, strikes = kept[LINE], kept[STRUCK] * 256
    rows = np.concatenate((line[1:] - line[:-1], (12 * grid.minor + CLASS[line[1:-1]]) * 768 + strikes + 128))
    upper = rows.take(ways.upper, axis=1)
    rows[POINTS:] = strikes
    lower = rows.take(ways.lower, axis=1)
    parallel = rules.parallels.broken(rules.Motion(gap[:-1], upper[:POINTS], lower[:POINTS], False))
    table = _interval_costs(*(costs[rule.name] for rule in rules.INTERVALS))
    intervals = np.maximum.reduce(table.take(upper[POINTS:] + lower[POINTS:] + gap[1:-1]))
    return intervals + np.logical_or.reduce(parallel) * np.float32(costs["parallels"])


def _chord_features(ways: _Combinations, kept: Array, path: Lattice) -> Features:
    """Beat x whole combination."""
    grid, chords, after, moves = path.grid, path.chords, path.grid.shifted(1), kept[STRUCK][HALF - 1]
    # Each candidate's bits: its degree on the half beat, whether it moves there, and its part if it does.
    bits = 1 << CLASS[kept[HALF]] | moves * ((EVERY_CLASS + 1) * (1 + (2 << ways.part)))
    whole, *upper_voices = bits.T.reshape(len(grid), path.layout.size, -1).swapaxes(0, 1)[::-1]
    for voice in upper_voices:
        whole = (voice[:, :, None] | whole[:, None]).reshape(len(grid), -1)
    cadencing = flag(APPROACH[grid.place] > 0)
    yield "movers", (grid.accent[:, None], cadencing[:, None], whole >> 13)
    if path.layout.size > 2:
        chord = whole & len(_HALF_KIND) - 1
        rise = _RISE.take(chords.root[after, None] + _HALF_ROOT.take(chord))
        yield "half_chord", (chords.kind[:, None], _HALF_KIND.take(chord))
        yield "half_root", (_HALF_FAMILY.take(chord), chords.family[after, None], rise)


def _flow_features(traits: Array, layout: Layout, grid: Grid) -> Features:
    """From each beat's combinations (rows) to the next's (columns); given trait x voice x beat x those."""
    (rhythm, coming, going, moving), part = traits, layout.part[..., None, None]
    accent, movers = grid.accent[1:, None, None], _AT_MOST_ALL[np.add.reduce(moving)]
    yield "flow", (part, accent, rhythm[:, :-1, :, None], rhythm[:, 1:, None, :])
    yield "turn", (part, coming[:, :-1, :, None], going[:, 1:, None, :])
    yield "busy", (accent, movers[:-1, :, None], movers[1:, None, :])


def _wavering(kept: Array, index: Array, grid: Grid) -> Array:
    """Counts both notes where a voice adds one on a half beat, and its sharp or flat on the next."""
    degrees = np.where(kept[STRUCK][HALF - 1], CLASS[kept[HALF]], 12)[index]
    clashing, added = _CLASHING[grid.minor[:-1, None], degrees[:, :-1]], _CLASHING[2][degrees[:, 1:]]
    if not np.count_nonzero(np.bitwise_or.reduce(clashing, 2, keepdims=True) & added):
        return 0
    return np.float32(2) * np.bitwise_or.reduce(clashing[..., None] & added[:, :, None]).astype(bool)


def features(path: Lattice, pitch: Array, struck: Array) -> Features:
    """All the features of one finished figuration of a path."""
    found, ways = Figures.of(figures.sung(path.grid, pitch, struck)), _combinations(path.layout, 1)
    kept = _placed(found.traits().swapaxes(1, 2), path, ways)
    upper, lower = ways.pairs(kept)
    yield from figure_scores.features(path, found)
    yield from _pair_features(*_pair_coordinates(ways, upper, lower, upper[LINE] - lower[LINE]))
    yield from _chord_features(ways, kept, path)
    yield from _flow_features(kept[RHYTHM:, ..., None], path.layout, path.grid)


class Figuration:
    """The layer's weights as they are now, and its figures. With `costs`, rules and sliders apply too."""

    def __init__(self, weights: Weights, listed: Array, costs: Costs | None) -> None:
        self._weights, self._repertoire, self._costs = weights, repertoire_of(listed), costs
        self._alone = FigureScores(weights, costs)

    def write(
        self, path: Lattice, singable: list[Domains] | None, closeness: Array, rng: np.random.Generator | None
    ) -> tuple[Array, Array]:
        """What each voice sounds and strikes at each point of these voicings; likeliest without `rng`."""
        grid, layout, beats = path.grid, path.layout, path.beat
        ways = _combinations(layout, _PER_VOICE[layout.size])
        kept, scores = self._for_each_voice(path, singable, closeness, rng)
        joint = self._together(path, ways, _placed(kept, path, ways), scores)
        chosen, scores = shortlist(joint, _PER_BEAT, rng)
        kept, index = (
            kept.reshape(len(kept), -1),
            (ways.whole * len(beats)).take(chosen, axis=1) + beats[:, None],
        )
        steps = self._weights.score(_flow_features(kept[RHYTHM:].take(index, axis=1), layout, grid), 3)
        if self._costs:
            steps -= self._costs["wavering"] * _wavering(kept, index, grid)
        choices = best_path(steps, scores) if rng is None else trellis_of(steps, scores).sample(rng)
        sung = kept[: TIED + 1].take(index[:, beats, choices], axis=1).T
        strikes = np.empty((len(beats), layout.size, POINTS), bool)
        strikes[0, :, 0], strikes[1:, :, 0], strikes[..., 1:] = (
            True,
            sung[:-1, :, TIED] == 0,
            sung[..., STRUCK],
        )
        return sung[..., :POINTS] + grid.tonic[:, None, None], strikes

    def _for_each_voice(
        self, path: Lattice, singable: list[Domains] | None, closeness: Array, rng: np.random.Generator | None
    ) -> tuple[Array, Array]:
        """The traits of a few figures for each voice, and beat x candidate: their scores."""
        repertoire, count = self._repertoire, _PER_VOICE[path.layout.size]
        numbers, barred, present = repertoire.propose(path.grid, path.pitches.T, singable, closeness)
        scores = self._alone(path, repertoire.keys.take(numbers, axis=1))
        # The top voice's rhythm is mostly the tune's, which was not written for these weights to judge.
        scores += closeness[:, None, None] * (1 + path.layout.top) * present
        scores[barred] += FORBIDDEN
        # The plain figure always stays on the list: it makes no parallels that the chain has not weighed.
        others, rated = shortlist(scores[..., 1:], count - 1, rng)
        index = np.arange(0, scores.size, figures.PER_STEP).repeat(count).reshape(*others.shape[:2], count)
        index[..., 1:] += others + 1
        kept = repertoire.traits.take(numbers.take(index.reshape(len(index), -1).T), axis=1)
        return kept, np.concatenate((scores[..., :1], rated), axis=2).reshape(len(index), -1)

    def _together(self, path: Lattice, ways: _Combinations, kept: Array, scores: Array) -> Array:
        """Beat x whole combination."""
        upper, lower = ways.pairs(kept)
        gap = upper[LINE] - lower[LINE]
        keys = _PAIR_KEYS(gap.shape[1:], *_pair_coordinates(ways, upper, lower, gap))
        pairs = np.add.reduce(self._weights.vector.take(keys))
        if self._costs:
            pairs -= _pair_costs(ways, kept, gap, path.grid, self._costs)
        joint = np.concatenate((scores, pairs.T), axis=1).dot(ways.members)
        return joint + self._weights.score(_chord_features(ways, kept, path), 2)
