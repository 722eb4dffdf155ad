"""Chooses which voicings each beat will weigh, by all that can be said of one voicing alone."""

from __future__ import annotations

from functools import lru_cache
from operator import contains
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony.cadences import ChordPattern
from chimp_studio.harmony.sonorities import BIT, KIND, Array, masks
from chimp_studio.harmony.vocabulary import mask_of
from chimp_studio.models.costs import Costs
from chimp_studio.models.protocol import REQUESTED, PinnedChord, SoftConstraint
from chimp_studio.models.studio import penalties, voicings
from chimp_studio.models.studio.constraints import BeatConstraints, voice_cost
from chimp_studio.models.studio.grid import Grid
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import Domains, Layout
from chimp_studio.models.studio.network import sharpened
from chimp_studio.models.studio.sampling import shortlist
from chimp_studio.models.studio.voicings import CHORD, MASK, PITCHES, Pool, Pools
from chimp_studio.models.studio.weights import FORBIDDEN, Weights, flag
from chimp_studio.music import REST

WIDTH = 90  # voicings weighed on each beat; twice as many where the top voice is free
_LOOSELY_KEPT = 2  # below this closeness, old notes left under a new pin would often pass for a suspension
_SPREAD = 0.7  # how far the heat map's shortlist is evened out over the pitches of its voice
_NO_SCORE = np.zeros(1, np.float32)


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


class Shortlister:
    """If `strict`, the rules and the sliders apply too."""

    def __init__(self, prior: Weights, costs: Costs, *, strict: bool) -> None:
        self._costs, self._strict = costs, strict
        self._factors = lru_cache(maxsize=64)(self._weigh_ratings)
        self.pools = lru_cache(maxsize=2)(lambda layout: Pools(prior, costs, layout, training=not strict))

    def shortlists(
        self,
        layout: Layout,
        grid: Grid,
        constraints: BeatConstraints,
        choice: Choice,
        rng: np.random.Generator | None,
    ) -> tuple[Lattice, Array]:
        """Some voicings for each beat, the likeliest without `rng`; and their scores before the chain's."""
        pools, advice = self.pools(layout), choice.chords
        boldness = np.maximum(grid.adventure, 0)
        trust = self._costs["network"] * (1 - self._costs["adventure_doubt"] * boldness)
        if advice is not None:
            advice = sharpened(advice, self._costs, 1 - boldness) if choice.conventional else advice
            advice = advice * trust.astype(np.float32)[:, None]
        on_beats, olds = grid.pitch[..., 0].tolist(), grid.was[..., 0].tolist()
        widths = [choice.width] * len(grid) if isinstance(choice.width, int) else choice.width.tolist()
        settings = zip(
            *(each.tolist() for each in (grid.adventure, grid.ornament, grid.breath, grid.closing)),
            strict=True,
        )
        keys = zip(grid.tonic.tolist(), grid.minor.tolist(), strict=True)
        notes, scores = [], []
        for beat, (key, setting, closeness) in enumerate(
            zip(keys, settings, choice.closeness.tolist(), strict=True)
        ):
            pinned, soft, fixed = constraints.pinned[beat], constraints.soft[beat], on_beats[beat]
            free = constraints.on_beat[beat]
            domains = tuple(
                [(on_beat,) if on_beat > 0 else each for on_beat, each in zip(fixed, free, strict=True)]
            )
            core = pinned.core if pinned else 0
            if sum(map(len, domains)) == layout.size > 2:
                notes.append(_only_voicing(domains, core))
                scores.append(_NO_SCORE)
                continue
            pool, kept = pools.pool(*key, domains, core), None
            stale = closeness * (0 < closeness < _LOOSELY_KEPT and any(fixed))
            if closeness:
                present = [
                    on_beat if on_beat > 0 else old for on_beat, old in zip(fixed, olds[beat], strict=True)
                ]
                kept = _shared(pool, present)
                if (
                    closeness > 0
                    and kept[kept.argmax()] < layout.size
                    and _may_stay(present, domains, stale > 0 and not core)
                ):
                    pool = pools.including(*key, pool, present, core)
                    kept = _shared(pool, present)
            advised = advice is not None and not pinned
            score = self._factors(*setting, stale, trust.item(beat) * advised).dot(pool.ratings)
            if pinned or soft:
                score -= _missed(pool, grid.pitch[beat, :, 0], pinned, soft)
            if advice is not None and advised:
                score += advice[beat].take(pool.notes[CHORD])
            if choice.outside and not pinned:
                score -= np.float32(self._costs["outside_mode"]) * (pool.notes[MASK] & choice.outside > 0)
            if kept is not None:
                score += np.float32(closeness) * kept
            wide = len(domains[0]) > 1 and closeness <= 0
            if choice.spread is None:
                index, score = shortlist(score, widths[beat] * (1 + wide), rng)
            else:
                index = _spread(score, pool.notes[choice.spread], widths[beat] * (1 + wide))
                score = score[index]
            notes.append(pool.notes.take(index, axis=1))
            scores.append(score)
        listed = np.concatenate(notes, axis=1)
        return Lattice(layout, grid, listed[PITCHES], listed[MASK], [*map(len, scores)]), np.concatenate(
            scores
        )

    def _weigh_ratings(
        self, adventure: float, ornament: float, breath: bool, closing: bool, stale: float, trust: float
    ) -> Array:
        """What each of a voicing's ratings counts for on one beat."""
        costs, charges = self._costs, np.zeros(voicings.RATINGS, np.float32)
        if self._strict:
            charges[voicings.FAULTS] = 1
            charges[voicings.COLOUR] = costs["colour"] - costs["adventure_colour"] * adventure
            charges[voicings.SUSPENSION] = (
                min(max(-penalties.floridity(ornament, costs) / 2, 0), 2) + 2 * stale
            )
            charges[voicings.DISCORD] = costs["discord_at_breath"] * breath
            charges[voicings.UNREST] = closing
        charges[voicings.PRIOR], charges[voicings.SHARE] = -1, trust
        return -charges


def _only_voicing(domains: Domains, heard_as: int) -> Array:
    """As a pool's notes."""
    pitches = [pitch for (pitch,) in domains]
    return np.array([*pitches, heard_as or mask_of(pitches), 0], np.int16)[:, None]


def _may_stay(pitches: list[int], domains: Domains, under_new_pin: bool) -> bool:
    """Whether a voicing that is too rare to be listed is worth weighing, because it is the present one."""
    return all(map(contains, domains, pitches)) and not (under_new_pin and not KIND[mask_of(pitches)])


def _shared(pool: Pool, pitches: list[int]) -> Array:
    """How many of these pitches each voicing has."""
    return np.add.reduce(flag(pool.notes[PITCHES] == np.array(pitches, np.int16)[:, None]), 0, np.int8)


def _spread(scores: Array, pitches: Array, count: int) -> Array:
    """A shortlist that is evened out over one voice's pitches."""
    best, pitches = np.full(128, FORBIDDEN, np.float32), pitches.astype(np.intp)
    np.maximum.at(best, pitches, scores)
    return shortlist(scores - _SPREAD * best[pitches], count, None)[0]


def _missed(pool: Pool, on_beats: Array, pinned: PinnedChord | None, soft: list[SoftConstraint]) -> Array:
    """What each voicing costs by the chords that were asked for."""
    total, size, pitches, resting = np.float32(0), len(on_beats), pool.notes[PITCHES], on_beats == REST
    heard = pitches[~resting] if 0 < np.count_nonzero(resting) < size else pitches
    top, lowest = BIT.take(heard[0]), BIT.take(np.minimum.reduce(heard))
    # Two voices only imply their chord.
    sung = masks(heard) if size > 2 and (pinned or len(heard) < size) else pool.notes[MASK]
    if pinned:
        missing = np.bitwise_count(pinned.pattern.needed & ~sung) if size > 2 else 0
        total += REQUESTED * (missing + (lowest & pinned.pattern.bass == 0))
    for wanted in soft:
        if len(wanted.voices) < size:
            total += sum(voice_cost(wanted, pitches[at], at == 0, at == size - 1) for at in wanted.voices)
        else:
            (allowed, needed, bass, highest), prices = _columns(wanted.choices)
            flaws = sung & (~allowed | needed) ^ needed | top & ~highest | lowest & ~bass
            total += np.minimum.reduce(
                np.where(flaws, np.float32(wanted.strength), prices), initial=wanted.strength
            )
    return total


@lru_cache(maxsize=256)
def _columns(choices: tuple[tuple[ChordPattern, float], ...]) -> tuple[Array, Array]:
    """Field x pattern x 1, and pattern x 1."""
    patterns, prices = np.array([each for each, _ in choices], np.int16), [price for _, price in choices]
    return patterns.reshape(-1, 4).T[..., None], np.array(prices, np.float32)[:, None]
