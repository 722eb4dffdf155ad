"""Charges the chain for rules that reach beyond its voicings: to rests, and to fixed notes off the beat."""

from itertools import pairwise

import numpy as np

from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import CLASS, Array
from chimp_studio.models.costs import Costs
from chimp_studio.models.studio.constraints import BeatConstraints
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.music import REST


def floridity(ornament: Array, costs: Costs) -> Array:
    """What each note off the beat gains by the ornament slider."""
    plain = costs["plain_note"] + costs["plainest_note"] * ornament**2
    return ornament * ((ornament < 0) * plain + (ornament > 0) * costs["florid_note"])


def has_fixed_tails(found: Lattice) -> bool:
    """Whether a fixed note begins off a beat where that could bear on a choice."""
    beats, grid = found.changeable(), found.grid
    return bool(np.count_nonzero(grid.pitch[beats, :, 1:] * grid.struck[beats, :, 1:]))


def charge(
    found: Lattice, constraints: BeatConstraints, costs: Costs, scores: Array, steps: list[Array]
) -> None:
    """Change the log scores of the candidates in place, and replace those of the steps between them."""
    beats, pitch = found.changeable(), found.grid.pitch
    if np.count_nonzero(pitch[beats, :, -1] * pitch[found.grid.shifted(1)[beats], :, 0]):
        scores -= _unresolvable(found, costs, np.array([chord is None for chord in constraints.pinned]))
    if np.count_nonzero(pitch[beats] == REST):
        scores -= _unheard(found, costs)
    for beat, (chord, following) in enumerate(pairwise(constraints.pinned)):
        if chord and chord.symbol and chord is following:
            here, there = found.parts[beat : beat + 2]
            moved = found.pitches[:, here, None] != found.pitches[:, None, there]
            steps[beat] = steps[beat] - np.float32(costs["moving_under_symbol"]) * moved.sum(
                axis=0, dtype=np.int8
            )


def _unresolvable(found: Lattice, costs: Costs, among: Array) -> Array:
    """No note can be added to resolve a voice that is fixed up to the next beat, so the full cost is due."""
    grid, layout = found.grid, found.layout
    later = np.concatenate((grid.pitch.T[1:], grid.pitch[grid.shifted(1)].T[:1]))
    step = rules.resolution(later - grid.pitch.T[0])
    known = ((later > 0).all(axis=0) & (grid.pitch.T[0] > 0) & (step != 0) & among & found.open)[
        :, found.beat
    ]
    if not known.any():
        return 0
    roles = found.chords.roles * (known & rules.is_discord(found.chords.roles))
    departure = rules.Departure(step[:, found.beat], roles, 0, 0, 0, layout.top, layout.bass)
    return (1 - costs["share_between_beats"]) * rules.cost(
        (rules.seventh, rules.suspension), costs, departure
    ).sum(axis=0)


def _unheard(found: Lattice, costs: Costs) -> Array:
    """The chord must be whole without the voices that rest."""
    resting = (found.grid.pitch[..., 0] == REST).T
    heard = np.bitwise_or.reduce(np.where(resting[:, found.beat], 0, 1 << found.chords.degrees), axis=0)
    return (
        costs["unheard_tone"] * np.bitwise_count(found.chords.mask & ~heard) * resting.any(axis=0)[found.beat]
    )


def _false_relations(found: Lattice, costs: Costs) -> Array:
    """The cost of a chord with the sharp or flat of a fixed note that passes over it, or just before it."""
    grid, degrees = found.grid, np.arange(12)
    beat, voice, point = (grid.struck & (grid.pitch > 0))[..., 1:].nonzero()
    passing = CLASS[grid.pitch[beat, voice, point + 1] - grid.tonic[beat]][:, None]
    clashes = rules.chromatic_clash.broken(
        rules.OffBeatInterval(passing - degrees, passing, grid.minor[beat, None], False)
    )
    clashing = np.zeros(len(grid) + 1, int)
    np.bitwise_or.at(clashing, beat + 1, clashes.dot(1 << degrees))
    over, before = (each[found.beat] & found.chords.mask > 0 for each in (clashing[1:], clashing))
    return costs["chromatic-clash"] * over + costs["false_relation_before"] * before


def charge_fixed_tails(found: Lattice, costs: Costs, scores: Array, steps: list[Array]) -> None:
    """Fixed notes off the beat reach back into the chain: the way to them and from them must be good."""
    scores -= _false_relations(found, costs)
    grid, layout, pitches = found.grid, found.layout, found.pitches
    pitch, upper, lower = grid.pitch, layout.upper, layout.lower
    tails = (pitch[..., -1] > 0) & (pitch[..., -1] != pitch[..., 0])

    def effort(beat: int, voice: int, before: Array, after: Array) -> Array:
        step = after - before
        move = rules.MelodicStep(
            step, CLASS[before - grid.tonic[beat]], grid.minor[beat], layout.top[voice], layout.bass[voice]
        )
        return rules.cost(rules.STEPS, costs, move) + costs["leap_to_pin"] * np.maximum(abs(step) - 2, 0)

    for beat in (tails.any(axis=1) & (found.open | found.open[grid.shifted(1)])).nonzero()[0]:
        here, voices = pitches[:, found.parts[beat]], tails[beat].nonzero()[0]
        for voice in voices[pitch[beat, voices, 0] <= 0]:
            scores[found.parts[beat]] -= effort(
                beat, voice, here[voice], pitch[beat, voice][pitch[beat, voice] > 0][0]
            )
        if beat == len(steps):
            break
        there, steps[beat] = pitches[:, found.parts[beat + 1]], steps[beat].copy()
        for voice in voices[pitch[beat + 1, voices, 0] <= 0]:
            steps[beat] -= effort(beat, voice, pitch[beat, voice, -1], there[voice])
        last = np.where(tails[beat, :, None], pitch[beat, :, -1:], here)
        gaps = last[upper] - last[lower]
        pair, row = (rules.is_perfect(gaps) & (tails[beat, upper] | tails[beat, lower])[:, None]).nonzero()
        rises = (there[each[pair]] - last[each[pair], row, None] for each in (upper, lower))
        broken, column = rules.parallels.broken(rules.Motion(gaps[pair, row, None], *rises, False)).nonzero()  # type: ignore[call-arg]
        steps[beat][row[broken], column] -= costs["parallels"]
