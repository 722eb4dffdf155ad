"""The hidden states: every voicing that the pins allow, with how usual each one is."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import BIT, CLASS, KIND, MEMBER, Array, Chords, analyse, by_mode, masks
from chimp_studio.harmony.vocabulary import (
    DIMINISHED,
    DOMINANT,
    FAMILIES,
    KINDS,
    MAJOR_SEVENTH,
    MINOR,
    NAMED,
    OTHER,
    SUSPENDED,
    mask_of,
)
from chimp_studio.models.costs import Costs
from chimp_studio.models.studio.layout import PARTS, Domains, Layout
from chimp_studio.models.studio.weights import Features, Weights

SHAPES = {
    "chord": (2, len(KINDS), 12, 4),
    "kind": (len(KINDS), 4),
    "family": (2, FAMILIES, 12),
    "members": (len(KINDS), 4, 4, 4, 4),
    "doubled": (FAMILIES, 4, 13),
    "doubled_degree": (2, 13),
    "gap": (PARTS - 1, 36),
    "upper_gaps": (36, 36),
    "register": (PARTS, 128),
    "degree": (2, PARTS, 12),
}
CHORDS = FAMILIES * 12 * 4  # by family, root and inversion
# The rows of `Pool.ratings`: what a beat's setting may charge a voicing for; then its log prior, and the log
# of its chord's share in the prior of the whole pool.
RATINGS = 7
FAULTS, COLOUR, SUSPENSION, UNREST, DISCORD, PRIOR, SHARE = range(RATINGS)
# The rows of `Pool.notes`: the pitches; the pitch classes that they are heard as; their number among CHORDS.
PITCHES, MASK, CHORD = slice(-2), -2, -1

_ENOUGH = 60  # where fewer voicings than this are well spaced, or have a name, the others are listed too
_MOST = 400_000  # listed at once; only strange pins come near
# The likeliest voicings that are kept, for each pitch of the top voice and in all. They hold nearly all the
# weight in four voices, and each further voice needs three times as many.
_KEPT_PER_TOP, _KEPT, _PER_VOICE = 600, 3000, 3
_AT_ONCE = 4096  # voicings that are rated together, so that their arrays stay small
_SCALES = np.array((mask_of((0, 2, 4, 5, 7, 9, 11)), mask_of((0, 2, 3, 5, 7, 8, 10, 11))))
# The minor chords that phrases commonly end on.
_USUAL_MINOR_CLOSE = by_mode((9,), (0, 7))
_NAMED = np.array(list(NAMED))
_HAS_NAME, _PART_OF_CHORD = KIND > 0, np.zeros(len(KIND), bool)
_PART_OF_CHORD[(_NAMED[:, None] & np.arange(len(KIND))).ravel()] = True
# What two voices may imply: any triad, or a dominant seventh.
_IMPLIED = _NAMED[KIND[_NAMED] <= 4]
_CLIPPED_GAP = np.clip(np.r_[:128, -128:0] + 6, 0, 35)
_DIGITS = 12 ** np.arange(PARTS)


def _least_doubled() -> Array:
    """By four degrees or roles as the digits of a number: the least that occurs twice, or 12."""
    digits, (upper, lower) = np.indices((12,) * PARTS, np.int8).reshape(PARTS, -1), np.triu_indices(PARTS, 1)
    return np.where(digits[upper] == digits[lower], digits[upper], np.int8(12)).min(axis=0)


_DOUBLED = _least_doubled()


class Pool(NamedTuple):
    """Voicings on the last axis."""

    notes: Array
    ratings: Array

    def take(self, index: Array) -> "Pool":
        return Pool(self.notes.take(index, axis=1), self.ratings.T.take(index, axis=0).T.copy())


class Coordinates(NamedTuple):
    """All that the features of a voicing are linear in."""

    degrees: Array
    registers: Array
    members: Array
    gaps: Array
    kind: Array
    family: Array
    root: Array
    doubled_role: Array
    doubled_degree: Array

    @classmethod
    def of(cls, layout: Layout, pitches: Array, chords: Chords) -> "Coordinates":
        registers, gaps = (
            layout.register.take(pitches + layout.row),
            _CLIPPED_GAP.take(pitches[:-1] - pitches[1:]),
        )
        role, degree = (
            _DOUBLED[_DIGITS.dot(each)] if layout.size == PARTS else 0
            for each in (chords.roles, chords.degrees)
        )
        members = MEMBER.take(chords.roles)
        return cls(
            chords.degrees, registers, members, gaps, chords.kind, chords.family, chords.root, role, degree
        )

    @staticmethod
    def heights(voices: int) -> tuple[int, ...]:
        return voices, voices, voices, voices - 1, 0, 0, 0, 0, 0

    def features(self, layout: Layout, minor: Array | int) -> Features:
        inversion = self.members[-1]
        yield "chord", (minor, self.kind, self.root, inversion)
        yield "kind", (self.kind, inversion)
        yield "family", (minor, self.family, self.root)
        yield "gap", (layout.part[1:] - 1, self.gaps)
        yield "register", (layout.part, self.registers)
        yield "degree", (minor, layout.part, self.degrees)
        if layout.size == PARTS:
            yield "members", (self.kind, *self.members)
            yield "doubled", (self.family, inversion, self.doubled_role)
            yield "doubled_degree", (minor, self.doubled_degree)
            yield "upper_gaps", (self.gaps[0], self.gaps[1])


def chord_number(family: Array, root: Array, inversion: Array) -> Array:
    return (family * 12 + root) * 4 + inversion


def features(layout: Layout, pitches: Array, chords: Chords, minor: Array | int) -> Features:
    return Coordinates.of(layout, pitches, chords).features(layout, minor)


def is_usual(layout: Layout, pitches: Array) -> Array:
    """Whether each voicing is one that is listed for a choir with no pins."""
    gaps = zip(layout.gaps, pitches[:-1] - pitches[1:], strict=True)
    in_range = [np.isin(line, domain) for line, domain in zip(pitches, layout.domains, strict=True)]
    return np.all(
        [*((low <= gap) & (gap <= high) for (low, high), gap in gaps), *in_range, KIND[masks(pitches)] > 0],
        axis=0,
    )


def enumerate_voicings(layout: Layout, domains: Domains, named: bool = True) -> Array:
    """Each voice on each of its pitches; the crossed, gaping and nameless only where little else is left."""
    pitches = np.array([domains[0]], np.int8)
    mask = BIT[pitches[0]] | mask_of(domain[0] for domain in domains if len(domain) == 1)
    for voice, (low, high) in enumerate(layout.gaps, 1):
        lower = np.array(domains[voice], np.int8)
        gap, grown = pitches[-1, :, None] - lower, mask[:, None] | BIT[lower]
        chordal = _HAS_NAME[grown] if voice == layout.size - 1 and layout.size > 2 else _PART_OF_CHORD[grown]
        fits = np.ones(gap.shape, bool)
        for test in ((low <= gap) & (gap <= high), chordal | (not named)):
            if np.count_nonzero(fits & test) >= min(_ENOUGH, int(np.count_nonzero(fits)) // 12 + 1):
                fits &= test
        rows, columns = (index[:: 1 + len(index) * len(lower) // (20 * _MOST)] for index in fits.nonzero())
        pitches, mask = np.vstack((pitches.take(rows, axis=1), lower[columns])), grown[rows, columns]
    return pitches[:, :: 1 + pitches.shape[1] // _MOST].astype(np.int16)


@lru_cache(maxsize=2)
def _usual_voicings(layout: Layout) -> Array:
    return enumerate_voicings(layout, layout.domains).astype(np.int8)


class Pools:
    """Lists and rates one choir's voicings in one style, and keeps the lists for the beats to come.

    `training` goes through every key, so it keeps more.
    """

    def __init__(self, prior: Weights, costs: Costs, layout: Layout, training: bool) -> None:
        self._prior, self._costs, self._layout = prior, costs, layout
        keys, small, large = (
            (24, 512, 64) if training else (6, 192, 16) if layout.size <= PARTS else (2, 32, 6)
        )
        self._whole = lru_cache(keys)(self._ranked)
        self._under_top, self._with_free_top = lru_cache(small)(self._pool), lru_cache(large)(self._pool)

    def pool(self, tonic: int, minor: int, domains: Domains, heard_as: int = 0) -> Pool:
        """Pools with a free top voice are several times larger, so fewer of them are kept."""
        return (self._under_top if len(domains[0]) == 1 else self._with_free_top)(
            tonic, minor, domains, heard_as
        )

    def _pool(self, tonic: int, minor: int, domains: Domains, heard_as: int) -> Pool:
        """The likelier voicings within these domains; all of them, if `heard_as` a pinned chord."""
        if heard_as:
            return self.rate(tonic, minor, enumerate_voicings(self._layout, domains, named=False), heard_as)
        kept = min(_KEPT, _KEPT_PER_TOP * len(domains[0])) * _PER_VOICE ** max(0, self._layout.size - PARTS)
        rated = self._likeliest(tonic, minor, domains, kept)
        chord, prior = rated.notes[CHORD].astype(np.intp), rated.ratings[PRIOR]
        weights = np.bincount(chord, np.exp(prior - prior.max(), dtype=float))
        rated.ratings[SHARE] = np.log(weights / weights.sum() + 1e-30).take(chord)
        return rated

    def including(self, tonic: int, minor: int, listed: Pool, voicing: list[int], heard_as: int) -> Pool:
        """The pool with one more voicing, which was too rare to be listed."""
        pitches, extra = np.array(voicing, np.int16)[:, None], None
        if not heard_as:
            # It is found in the whole choir's list sooner than it is rated.
            whole = self._whole(tonic, minor, self._layout.domains)
            same = (
                (whole.notes[0] == pitches[0]) & (whole.notes[len(voicing) - 1] == pitches[-1])
            ).nonzero()[0]
            extra = whole.take(same[(whole.notes[PITCHES].take(same, axis=1) == pitches).all(axis=0)])
        if not extra or not extra.notes.size:
            extra = self.rate(tonic, minor, pitches, heard_as)
        return Pool(*(np.concatenate(pair, axis=1) for pair in zip(listed, extra, strict=True)))

    def rate(self, tonic: int, minor: int, pitches: Array, heard_as: int = 0) -> Pool:
        mask = np.full(pitches.shape[1], heard_as) if heard_as else masks(pitches)
        if len(pitches) == 2 and not heard_as:
            implied = mask[:, None] & ~_IMPLIED == 0
            which, chord = np.column_stack((implied, ~implied.any(axis=1))).nonzero()
            pitches, mask = (
                pitches[:, which],
                np.where(chord < len(_IMPLIED), _IMPLIED.take(chord, mode="clip"), mask[which]),
            )
        chords = analyse(pitches, tonic, mask)
        ratings = self._traits(pitches, chords, minor)
        if heard_as:
            # What the musician chose is neither too bold nor too restless.
            ratings[FAULTS + 1 :] = 0
        ratings[PRIOR] = self._prior.score(features(self._layout, pitches, chords, minor), 1)
        chord = chord_number(chords.family, chords.root, chords.inversion)
        return Pool(np.vstack((pitches, mask, chord), dtype=np.int16), ratings)

    def _ranked(self, tonic: int, minor: int, domains: Domains) -> Pool:
        """All the voicings, the likeliest first."""
        layout = self._layout
        pitches = (
            _usual_voicings(layout) if domains == layout.domains else enumerate_voicings(layout, domains)
        )
        starts = range(0, pitches.shape[1], _AT_ONCE)
        parts = [self.rate(tonic, minor, pitches[:, at : at + _AT_ONCE].astype(np.intp)) for at in starts]
        rated = Pool(*map(np.hstack, zip(*parts, strict=True)))
        order = (rated.ratings[FAULTS] - rated.ratings[PRIOR]).argsort(kind="stable")
        # Each voicing's ratings lie together, since a pin picks out a few from all over the list.
        return Pool(rated.notes.take(order, axis=1), rated.ratings.T[order].copy().T)

    def _likeliest(self, tonic: int, minor: int, domains: Domains, count: int) -> Pool:
        """Picking from the whole choir's voicings gives much the same list as rating afresh, and sooner."""
        usual = self._layout.domains
        if all(set(domain) <= set(pitches) for domain, pitches in zip(domains, usual, strict=True)):
            whole = self._whole(tonic, minor, usual)
            inside = np.ones(whole.notes.shape[1], bool)
            for line, domain, pitches in zip(whole.notes[PITCHES], domains, usual, strict=True):
                if len(domain) == 1:
                    inside &= line == domain[0]
                else:
                    for pitch in set(pitches).difference(domain):
                        inside &= line != pitch
            if len(index := inside.nonzero()[0]) >= _ENOUGH:
                return whole.take(index[:count])
        ranked = self._ranked(tonic, minor, domains)
        return ranked.take(np.arange(min(count, ranked.notes.shape[1])))

    def _traits(self, pitches: Array, chords: Chords, minor: int) -> Array:
        costs, size, traits = self._costs, len(pitches), np.zeros((RATINGS, pitches.shape[1]), np.float32)
        voicing, thin = rules.Voicing(pitches, chords, minor), np.bitwise_count(masks(pitches)) < min(3, size)
        traits[FAULTS] = sum(
            costs[rule.name] * rule.broken(voicing).any(axis=0) for rule in rules.VOICINGS if costs[rule.name]
        )
        discords, suspended = rules.is_discord(chords.roles).sum(axis=0), chords.family >= SUSPENDED
        traits[FAULTS] += costs["odd_chord"] * (chords.family >= MAJOR_SEVENTH)
        traits[FAULTS] += costs["second_inversion"] * ((chords.inversion == 2) & (chords.family != DOMINANT))
        traits[FAULTS] += costs["covered_top"] * (pitches[1:] > pitches[0]).any(axis=0)
        if size != PARTS:
            doubled_third = (MEMBER[chords.roles] == 1).sum(axis=0) > 1
            traits[FAULTS] += costs["thin_chord"] * thin + costs["doubled_third"] * doubled_third
            traits[FAULTS] += (
                costs["doubled_discord"] * (discords > 1)
                + costs["suspension_in_trio"] * (size == 3) * suspended
            )
        colour = (chords.mask & ~_SCALES[minor] > 0) + costs["colour_of_discord"] * (
            chords.family >= DIMINISHED
        )
        traits[COLOUR], traits[SUSPENSION], traits[DISCORD] = (
            colour * (chords.family != OTHER),
            suspended,
            discords > 0,
        )
        lowest = MEMBER[CLASS[chords.roles[-1] + pitches.min(axis=0) - pitches[-1]]]
        inverted = np.array(
            (0, costs["closing_inversion"], costs["closing_six_four"], costs["closing_six_four"])
        )
        concord = inverted[np.maximum(lowest, chords.inversion)]
        traits[UNREST] = (
            np.where(chords.family > MINOR, costs["closing_discord"], concord) + costs["closing_thin"] * thin
        )
        traits[UNREST] += costs["closing_remote"] * (
            (chords.family == MINOR) & ~_USUAL_MINOR_CLOSE[minor, chords.root]
        )
        return traits
