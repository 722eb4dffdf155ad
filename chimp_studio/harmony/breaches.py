"""Applies the rules of voice leading as the composer does, which has no analysis to go by."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony import rules
from chimp_studio.harmony.rules import Rule
from chimp_studio.harmony.slices import Slices
from chimp_studio.harmony.sonorities import CLASS, Array, analyse, holds
from chimp_studio.harmony.vocabulary import MAJOR_SEVENTH, MINOR
from chimp_studio.music import REST, Score


class Breach(NamedTuple):
    """A fault in a move sets out from the tick `since`. Bach takes the liberty where it is `licensed`."""

    rule: Rule
    tick: int
    voices: tuple[int, ...]
    since: int | None = None
    licensed: bool = False


def moves(slices: Slices, group: Iterable[Rule], before: Array, after: Array) -> Iterator[Breach]:
    """Of every pair of voices, from each of some moments to another."""
    upper, lower, outer = _pairs(len(slices.pitches))
    pitches, ticks, sounding = slices.pitches.take(before, axis=1), slices.ticks, slices.sounding
    steps = slices.pitches.take(after, axis=1) - pitches
    gap = pitches.take(upper, axis=0) - pitches.take(lower, axis=0)
    motion = rules.Motion(gap, steps.take(upper, axis=0), steps.take(lower, axis=0), outer)
    for rule in group:
        for pair, at in zip(*rule.broken(motion).nonzero(), strict=True):
            voices = upper.item(pair), lower.item(pair)
            if all(sounding[voice, before[at]] and sounding[voice, after[at]] for voice in voices):
                yield Breach(rule, ticks.item(after[at]), voices, ticks.item(before[at]))


@cache
def _pairs(voices: int) -> tuple[Array, Array, Array]:
    """The upper and lower voice of each pair, and a column of whether they are the outer two."""
    upper, lower = np.triu_indices(voices, 1)
    return upper, lower, (lower - upper == voices - 1)[:, None]


class Texture(Slices):
    """Takes each chord by its sound alone, in the key of the signature."""

    def motions(self, group: list[Rule] = rules.MOTIONS) -> Iterator[Breach]:
        moments = np.arange(len(self.ticks))
        for breach in moves(self, group, moments[:-1], moments[1:]):
            # Parallels are heard even across a breath.
            if breach.rule is rules.parallels or self.continues[self.ticks.searchsorted(breach.tick)]:
                yield breach

    def breaches(self) -> Iterator[Breach]:
        if len(self.ticks):
            yield from self.motions()
            yield from self._voicings()
            yield from self._intervals()
            for voice in range(len(self.pitches)):
                yield from self._line(voice)

    @cached_property
    def _keys(self) -> Array:
        """The tonic, and whether minor."""
        keys = self.score.keys
        index = np.searchsorted([change.tick for change in keys], self.ticks, "right") - 1
        return np.array([(key.home, key.minor) for _, key in keys]).T[:, index]

    @cached_property
    def _chords(self) -> rules.Voicing:
        return rules.Voicing(self.pitches, analyse(self.pitches, self._keys[0]), self._keys[1])

    def _voicings(self) -> Iterator[Breach]:
        at = self.harmonic.nonzero()[0]
        # Two voices only imply their chords.
        implied = (rules.incomplete, rules.clash) if len(self.pitches) == 2 else ()
        for rule in (rule for rule in rules.VOICINGS if rule not in implied):
            broken = rule.broken(self._chords)
            if rule in (rules.incomplete, rules.clash):
                broken = broken & self.struck.all(axis=0)
            # A fault that lasts is marked once, where it begins.
            begins = broken.any(axis=0) & np.append(True, (broken[:, 1:] != broken[:, :-1]).any(axis=0))
            for moment in at[begins[at]].tolist():
                yield Breach(rule, int(self.ticks[moment]), tuple(broken[:, moment].nonzero()[0].tolist()))
        before, after = at[:-1], at[1:]
        near = (self.ticks[after] - self.ticks[before] <= self.metre[0, after]) | (after == before + 1)
        steps = self.pitches[:, after] - self.pitches[:, before]
        succession = rules.Succession(self._chords.chords.degrees[:, before], steps, self._keys[1, before])
        for rule in rules.SUCCESSIONS:
            for tick in self.ticks[after[rule.broken(succession) & near & self.continues[after]]].tolist():
                yield Breach(rule, tick, self.score.choir.indices)

    def _intervals(self) -> Iterator[Breach]:
        upper, lower, _ = _pairs(len(self.pitches))
        gap, degree = self.pitches[upper] - self.pitches[lower], self._chords.chords.degrees[upper]
        interval = rules.OffBeatInterval(gap, degree, self._keys[1], self.struck[upper] & self.struck[lower])
        heard = self.sounding[upper] & self.sounding[lower] & (self.struck[upper] | self.struck[lower])
        for rule in rules.INTERVALS:
            for pair, at in np.argwhere(rule.broken(interval) & heard & ~self.harmonic).tolist():
                yield Breach(rule, int(self.ticks[at]), (int(upper[pair]), int(lower[pair])))

    def _line(self, voice: int) -> Iterator[Breach]:
        """Each array has an entry for a note's way to the next."""
        starts, durations, pitches = self.notes[voice][:, 1:]
        first, after = self.ticks.searchsorted([starts, starts + durations])
        sung, chords = pitches != REST, self._chords.chords
        joined = sung[:-1] & sung[1:] & (after[:-1] == first[1:]) & self.continues[first[1:]]
        short = durations < self.metre[0, first]
        # A note's role is taken from the last chord under it. A short one that is struck may only be passing.
        latest = np.maximum.accumulate(np.where(self.harmonic, np.arange(len(self.ticks)), -1))[after - 1]
        roles = np.where(self._plain_roles[voice, latest] & (latest >= first), chords.roles[voice, latest], 0)
        roles[short & (latest == first) & rules.is_discord(roles)] = 0
        arriving = np.where(self._plain_roles[voice, first] & ~short, chords.roles[voice, first], 0)

        step, degree, minor = np.diff(pitches), chords.degrees[voice, first[:-1]], self._keys[1, first[:-1]]
        top, bass = np.bool_(voice == 0), np.bool_(voice == len(self.pitches) - 1)
        onward = np.append(step[1:] * joined[1:], 0)[: len(step)]
        leaving = rules.resolution(np.array((step, step + onward * short[1:])))
        rise = CLASS[chords.root[first[1:]] - chords.root[latest[:-1]]]
        in_chord = (
            self.harmonic[first]
            | (chords.family[first] <= MAJOR_SEVENTH)
            | ~self.sounding[:, first].all(axis=0)
        )
        in_chord |= holds(chords.mask[latest], chords.degrees[voice, first])
        for group, subject in (
            (rules.STEPS, rules.MelodicStep(step, degree, minor, top, bass)),
            (
                rules.DEPARTURES,
                rules.Departure(leaving, roles[:-1] * (step != 0), degree, rise, minor, top, bass),
            ),
            (rules.ARRIVALS, rules.Arrival(step, arriving[1:], bass)),
            (rules.ORNAMENTS, rules.Ornament(step, onward, in_chord[1:])),
        ):
            for rule in group:
                yield from (
                    Breach(rule, tick, (voice,))
                    for tick in starts[1:][rule.broken(subject) & joined].tolist()
                )

    @cached_property
    def _plain_roles(self) -> Array:
        """Where a role means what the rules take it for: a fourth over the root, a fifth under a triad."""
        chords = self._chords.chords
        plain = self.harmonic & (chords.kind > 0) & ((chords.roles != rules.FOURTH) | (chords.inversion == 0))
        return plain & ((chords.roles != rules.FIFTH) | (chords.family <= MINOR))


def parallels(score: Score, start: int, end: int) -> Iterator[Breach]:
    """Consecutive fifths, octaves and unisons that arrive from `start` to `end`, both included."""
    found = Texture(score, start - 1, end + 1).motions([rules.parallels])
    return (breach for breach in found if start <= breach.tick <= end)


def breaches(score: Score) -> Iterator[Breach]:
    return Texture(score, score.bars[0].start, score.length).breaches()
