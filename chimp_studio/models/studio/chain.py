"""The hidden layer: a shortlist of voicings for each beat, and the exact chain over them."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.trellis import Trellis
from chimp_studio.harmony.sonorities import CLASS, Array, masks
from chimp_studio.models.costs import Costs
from chimp_studio.models.protocol import REQUESTED, PinnedChord, SoftConstraint
from chimp_studio.models.studio import lattice, moves, penalties, voicings
from chimp_studio.models.studio.constraints import BeatConstraints, voice_cost
from chimp_studio.models.studio.grid import Grid
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import Layout
from chimp_studio.models.studio.network import sharpened
from chimp_studio.models.studio.sampling import shortlist, trellis_of
from chimp_studio.models.studio.voicings import Pool, Pools
from chimp_studio.models.studio.weights import FORBIDDEN, Weights, flag
from chimp_studio.music import REST

WIDTH = 90  # voicings weighed on each beat; twice as many where the top voice is free
_LOOSELY_KEPT = 2  # below this closeness, old notes left under a new pin would often pass for a suspension
_SPREAD = 0.7  # how far the heat map's shortlist is evened out over the pitches of its voice
_PLAIN = -0.2  # from this ornament down there is seldom a note between the beats to resolve a discord


class Choice(NamedTuple):
    """What bears on each beat's choice of voicing, beside the constraints.

    `closeness` is what keeping one voice's present note is worth. `chords` is the network's log probability
    of each chord. The voice `spread` is given some voicings on every one of its pitches.
    The pitch classes that are `outside` a modal tune's scale are avoided. A `conventional` setting
    keeps nearer to the likely roots and basses.
    """

    closeness: Array
    chords: Array | None = None
    width: Array | int = WIDTH
    spread: int | None = None
    outside: int = 0
    conventional: bool = False


class ChordChain:
    """The hidden layer's weights, as they are looked up. If `strict`, the rules and the sliders apply too."""

    def __init__(self, prior: Weights, chain: Weights, costs: Costs, *, strict: bool) -> None:
        self._prior, self._costs, self._strict = prior, costs, strict
        self.pools = lru_cache(maxsize=2)(lambda layout: Pools(prior, costs, layout))
        self.reweigh(chain)

    def reweigh(self, chain: Weights) -> None:
        self.moves = cache(lambda share: moves.expand(chain, self._costs, share if self._strict else None))
        self._weights = Weights(lattice.SHAPES, chain.vector.copy())
        for name, table in self._prior.tables.items():
            self._weights.tables[name] += table

    def shortlists(
        self,
        layout: Layout,
        grid: Grid,
        constraints: BeatConstraints,
        choice: Choice,
        rng: np.random.Generator | None,
    ) -> tuple[Lattice, Array]:
        """Some voicings for each beat, the likeliest without `rng`; and their scores, less the learned."""
        pools, charges = self.pools(layout), self._charges(grid, choice.closeness)
        trust = self._costs["network"] * (1 - self._costs["adventure_doubt"] * np.maximum(grid.adventure, 0))
        advice = choice.chords
        if choice.conventional and advice is not None:
            advice = sharpened(advice, self._costs, 1 - np.maximum(grid.adventure, 0))
        heads, olds = grid.pitch[..., 0].tolist(), grid.was[..., 0].tolist()
        widths, closeness = np.broadcast_to(choice.width, len(grid)).tolist(), choice.closeness.tolist()
        pitches, heard_as, scores = [], [], []
        for beat, key in enumerate(zip(grid.tonic.tolist(), grid.minor.tolist(), strict=True)):
            pinned, free = constraints.pinned[beat], constraints.on_beat[beat]
            domains = tuple(
                (head,) if head > 0 else each for head, each in zip(heads[beat], free, strict=True)
            )
            core = pinned.core if pinned else 0
            if max(map(len, domains)) == 1 and layout.size > 2:
                pitches.append(np.array(domains))
                heard_as.append([core or masks(pitches[-1])[0]])
                scores.append([0.0])
                continue
            pool = pools.pool(*key, domains, core)
            present = [head if head > 0 else old for head, old in zip(heads[beat], olds[beat], strict=True)]
            if closeness[beat] > 0 and all(map(tuple.__contains__, domains, present)):
                pool = pools.including(*key, pool, present, core)
            score = -charges[beat].dot(pool.traits) - _missed(
                pool, grid.pitch[beat, :, 0], pinned, constraints.soft[beat]
            )
            if advice is not None and not pinned:
                score += np.float32(trust[beat]) * (advice[beat].take(pool.chord) - pool.share)
            if choice.outside and not pinned:
                score -= np.float32(self._costs["outside_mode"]) * (pool.mask & choice.outside > 0)
            if closeness[beat]:
                kept = pool.pitches == grid.was[beat, :, :1].astype(np.int8)
                score += np.float32(closeness[beat]) * np.add.reduce(flag(kept), axis=0, dtype=np.int8)
            priority = pool.prior + score
            if choice.spread is not None:
                best = np.full(128, FORBIDDEN, np.float32)
                np.maximum.at(best, pool.pitches[choice.spread], priority)
                priority -= _SPREAD * best[pool.pitches[choice.spread]]
            wide = len(domains[0]) > 1 and closeness[beat] <= 0
            index, gain = shortlist(priority, widths[beat] * (1 + wide), rng)
            pitches.append(pool.pitches.take(index, axis=1))
            heard_as.append(pool.mask[index])
            scores.append(score[index] + gain)
        found = Lattice(
            layout, grid, np.concatenate(pitches, axis=1), np.concatenate(heard_as), [*map(len, scores)]
        )
        return found, np.concatenate(scores, dtype=np.float32)

    def trellis(self, found: Lattice, unary: Array, constraints: BeatConstraints) -> Trellis:
        scores = unary + self._weights.score(found.features(), 1)
        which, voice, tail = found.tails(found.open)
        if len(which):
            scores += np.bincount(
                which, self._weights.score(found.tail_features(which, voice, tail), 1), len(scores)
            )
        steps, (leaving, arriving), grid = [], found.keys(), found.grid
        shares = np.where(grid.ornament <= _PLAIN, 1, self._costs["share_between_beats"]).tolist()
        # Where nothing is pinned, the same few steps recur.
        known: dict[tuple[bytes, bytes, float], Array] = {}
        for beat, (here, there) in enumerate(zip(found.parts, found.parts[1:], strict=False), 1):
            before, after = leaving[:, here], arriving[:, there]
            if (name := (before.tobytes(), after.tobytes(), shares[beat])) not in known:
                known[name] = moves.score_moves(self.moves(shares[beat]), before, after)
            steps.append(known[name].copy())
            if grid.onset[beat]:
                moved = found.pitches[:, here, None] != found.pitches[:, None, there]
                steps[-1] += self._weights.score(found.mover_features(np.array([beat]), moved), 2)
        if self._strict:
            penalties.charge(found, constraints, self._costs, scores, steps)
        return trellis_of(steps, [scores[part] for part in found.parts])

    def _charges(self, grid: Grid, closeness: Array) -> Array:
        """Beat x trait."""
        costs, charges = self._costs, np.zeros((len(grid), voicings.TRAITS), np.float32)
        if self._strict:
            stale = (closeness > 0) & (closeness < _LOOSELY_KEPT) & grid.pitch[..., 0].any(axis=1)
            charges[:, voicings.FAULTS] = 1
            charges[:, voicings.COLOUR] = costs["colour"] - costs["adventure_colour"] * grid.adventure
            charges[:, voicings.SUSPENSION] = (
                np.clip(-penalties.floridity(grid, costs) / 2, 0, 2) + 2 * closeness * stale
            )
            charges[:, voicings.DISCORD] = costs["discord_at_breath"] * grid.breath
            charges[:, voicings.UNREST] = grid.closing
        return charges


def _missed(pool: Pool, heads: Array, pinned: PinnedChord | None, soft: list[SoftConstraint]) -> Array:
    """What each voicing costs by the chords that were asked for."""
    if not pinned and not soft:
        return 0
    total, size = np.zeros(len(pool.prior), np.float32), len(heads)
    heard = pool.pitches[heads != REST] if (heads != REST).any() else pool.pitches
    top, lowest = 1 << CLASS[heard[0]], 1 << CLASS[np.minimum.reduce(heard)]
    # Two voices only imply their chord.
    sung = masks(heard) if size > 2 and (pinned or len(heard) < size) else pool.mask
    if pinned:
        missing = np.bitwise_count(pinned.pattern.needed & ~sung) if size > 2 else 0
        total += REQUESTED * (missing + (lowest & pinned.pattern.bass == 0))
    for wanted in soft:
        if len(wanted.voices) < size:
            total += sum(
                voice_cost(wanted, pool.pitches[at], at == 0, at == size - 1) for at in wanted.voices
            )
            continue
        cost = np.full(len(total), wanted.strength, np.float32)
        for pattern, price in wanted.choices:
            fits = (sung & (~pattern.allowed | pattern.needed)) == pattern.needed
            np.minimum(
                cost, price, out=cost, where=fits & (top & pattern.top > 0) & (lowest & pattern.bass > 0)
            )
        total += cost
    return total
