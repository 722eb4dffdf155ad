"""Turns ranges, bans, pinned chords and cadences into what is asked of each beat."""

from typing import NamedTuple

import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.harmony.cadences import cadence_chords
from chimp_studio.harmony.sonorities import CLASS, Array, holds
from chimp_studio.harmony.vocabulary import mask_of
from chimp_studio.models.costs import Costs
from chimp_studio.models.protocol import REQUESTED, PinnedChord, Requests, SoftConstraint
from chimp_studio.models.studio.grid import DOWNBEAT, FIRST, ONE, SECOND, Grid
from chimp_studio.models.studio.layout import Domains, Layout
from chimp_studio.music import Score

_LEANING = 2.0  # the cost of reaching a cadence's chord only within its beat: enough to prefer the plain way


class BeatConstraints(NamedTuple):
    """For each beat: the pitches that a voice may sing in it and strike on it, and the chords asked for."""

    singable: list[Domains]
    on_beat: list[Domains]
    pinned: list[PinnedChord | None]
    soft: list[list[SoftConstraint]]

    @classmethod
    def of_ranges(cls, layout: Layout, count: int) -> "BeatConstraints":
        ranges = [layout.domains] * count
        return cls(ranges, ranges.copy(), [None] * count, [[] for _ in range(count)])


def gather(
    score: Score,
    requests: Requests,
    layout: Layout,
    grid: Grid,
    costs: Costs,
) -> BeatConstraints:
    found, beats = BeatConstraints.of_ranges(layout, len(grid)), range(len(grid))
    start, end = grid.span
    for ban in requests.bans(start, end):
        for beat in beats[grid.between(ban.start, ban.end)]:
            left = tuple(pitch for pitch in found.singable[beat][ban.voice] if pitch != ban.pitch)
            if not left and not grid.pitch[beat, ban.voice].all():
                name, where = score.choir[ban.voice].name, score.where(int(grid.start[beat]))
                raise InputError(
                    f"The bans and links at {where} contradict the {name}’s range: they leave no pitch."
                )
            domains = list(found.singable[beat])
            domains[ban.voice] = left or (ban.pitch,)
            found.singable[beat] = found.on_beat[beat] = tuple(domains)
    for chord in requests.chords(start, end):
        for beat in beats[grid.between(chord.start, chord.end)]:
            if len(chord.voices) == layout.size:
                found.pinned[beat] = chord
            else:
                found.soft[beat].append(as_soft(chord))
    for beat, pinned in enumerate(found.pinned):
        if pinned:
            allowed = [pinned.pattern.allowed] * (layout.size - 1) + [pinned.pattern.bass]
            found.on_beat[beat] = tuple(
                tuple(pitch for pitch in pitches if classes >> pitch % 12 & 1) or pitches
                for pitches, classes in zip(found.on_beat[beat], allowed, strict=True)
            )
    for wanted in requests.cadences(start, end):
        for beat in beats[grid.between(wanted.start, wanted.end)]:
            beat -= wanted.end - wanted.start == 1 and _anticipates(grid, beat)
            found.soft[beat].append(_with_leaning(wanted, grid, beat))
    for beat in beats[:2] if grid.place[0] in (FIRST, SECOND) else ():
        _ask_for_key(grid, beat, costs, found)
    return found


def as_soft(chord: PinnedChord) -> SoftConstraint:
    return SoftConstraint(chord.start, chord.end, chord.voices, ((chord.pattern, 0.0),), REQUESTED)


def voice_cost(wanted: SoftConstraint, pitches: Array, top: bool, bass: bool) -> Array:
    """The least that a constraint can cost where one voice has each of these pitches."""
    cost = np.full(12, wanted.strength, np.float32)
    for pattern, price in wanted.choices:
        classes = pattern.allowed & (pattern.bass if bass else pattern.top if top else pattern.allowed)
        np.minimum(cost, price, out=cost, where=holds(classes, np.arange(12)))
    return cost[CLASS[pitches]]


def _anticipates(grid: Grid, beat: int) -> bool:
    """Whether the top voice has an anticipation here, so that the chord is on the beat before."""
    if not 0 < beat < len(grid) - 1 or grid.length[beat] != 1:
        return False
    before, now, after = grid.pitch[beat - 1 : beat + 2, 0, 0].tolist()
    return bool(before != now == after > 0)


def _with_leaning(wanted: SoftConstraint, grid: Grid, beat: int) -> SoftConstraint:
    """A fixed top voice may lean on a note outside the chord, if it reaches the chord within the beat."""
    first, *tail = grid.pitch[beat, 0].tolist()
    reached = mask_of(pitch for pitch in tail if pitch > 0 and pitch != first)
    leaning = (
        (
            pattern._replace(allowed=pattern.allowed | mask_of([first]), needed=pattern.needed & ~reached),
            cost + _LEANING,
        )
        for pattern, cost in wanted.choices
        if first > 0 and reached & pattern.allowed
    )
    return wanted._replace(choices=(*wanted.choices, *leaning))


def _ask_for_key(grid: Grid, beat: int, costs: Costs, found: BeatConstraints) -> None:
    """A piece should say early what key it is in, by a whole tonic or dominant chord."""
    place = grid.place[beat]
    if place == FIRST or (place == SECOND and grid.accent[beat] in (DOWNBEAT, ONE)):
        home, away = (
            cadence_chords(name, int(grid.tonic[beat]), bool(grid.minor[beat]))[1][0]
            for name in ("plagal", "half")
        )
        choices = (
            (home._replace(bass=home.allowed, needed=home.allowed), 0.0),
            (away._replace(bass=away.allowed, needed=away.allowed), costs["opening_dominant"]),
        )
        strength = costs["opening_chord" if place == FIRST else "opening_downbeat"]
        found.soft[beat].append(SoftConstraint(0, 0, tuple(range(grid.pitch.shape[1])), choices, strength))
