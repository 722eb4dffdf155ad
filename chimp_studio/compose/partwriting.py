"""Writes plain chords by the textbook's rules: the cheapest path through the voicings of given chords.

It realises figured basses, mends faults and sets exercises. A breach costs what its mark's severity does.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.trellis import Trellis
from chimp_studio.harmony import rules
from chimp_studio.harmony.analysis.labels import Label
from chimp_studio.harmony.marks import ERROR, HINT, MARK_KINDS, WARNING
from chimp_studio.harmony.sonorities import CLASS, Array, analyse, holds, masks
from chimp_studio.harmony.vocabulary import DIMINISHED, MINOR, mask_of
from chimp_studio.models.protocol import REQUESTED
from chimp_studio.music import Choir, Key
from chimp_studio.music.pitch import pitch_class

# In nats, like a style's costs. Any mark is dearer than the plain preferences below.
_SEVERITY = {ERROR: 24.0, WARNING: 12.0, HINT: 7.0}
COSTS = {kind: _SEVERITY[mark.severity] for kind, mark in MARK_KINDS.items()}
COSTS |= {"diminished-fifth": COSTS["leap"], "bass-seventh": COSTS["leap"], "muddy": 2.0}
_NO_FIFTH, _NO_ROOT, _DOUBLED_THIRD, _DOUBLED_FIFTH, _UNISON = 1.5, 12.0, 0.8, 0.3, 0.8
_OFF_CENTRE = 0.01  # for each square semitone from the middle of a voice's range
_MOTION, _LEAP = 0.15, 0.4  # for each semitone that an upper voice moves, and again beyond a step
_UNPREPARED = 3.0  # a discord that is not held over from the chord before
_DEAREST = 300.0  # beyond this a weight would round to nothing, and leave no path
_WIDTH = 24  # voicings weighed at a time, for each voice


class ChordChoice(NamedTuple):
    """A chord that may be sung, at a `cost`. Tones are spellings; `lacking` is what it costs to omit each.

    `roles` has the tones that the rules watch, each with its interval in `rules`.
    """

    lacking: dict[int, float]
    roles: dict[int, int]
    root: int
    bass: int
    cost: float = 0.0

    @classmethod
    def of(cls, label: Label, cost: float = 0.0) -> "ChordChoice":
        root, third, fifth, *seventh = label.tones
        diminished = label.family == DIMINISHED
        lacking = {root: _NO_ROOT, third: COSTS["incomplete"], fifth: _NO_ROOT if diminished else _NO_FIFTH}
        roles = {third: pitch_class(third - root)} | dict.fromkeys(seventh, rules.MINOR_SEVENTH)
        roles |= {fifth: rules.FIFTH} if label.family <= MINOR else {}
        if diminished and label.degree != 2:
            # It acts as a dominant without its root.
            roles, root = roles | {root: rules.MAJOR_THIRD, third: 0}, root - 4
        return cls(lacking | dict.fromkeys(seventh, _NO_ROOT), roles, root, label.bass, cost)


NO_CHORD = ChordChoice({}, {}, 0, 0)  # for a slot in which no voice is free


class Slot(NamedTuple):
    """One moment. A voice sings a chord's tone from its `pitches`, or its only pitch whatever the chord.

    Leaving its `present` pitch costs `change`. A voice that is `held` keeps its pitch from the slot before,
    and with no `chords` every free voice does. A slot that `opens` a phrase owes the last one nothing but
    the lack of parallels. A silent voice has the pitch 0.
    """

    key: Key
    chords: Sequence[ChordChoice]
    pitches: Sequence[Sequence[int]]
    present: Sequence[int] = ()
    change: Sequence[float] = ()
    held: Sequence[bool] = ()
    opens: bool = False


class Voicings(NamedTuple):
    """A slot's candidates. `pitches`, `spellings` and `roles` are voice x candidate."""

    pitches: Array
    spellings: Array
    roles: Array
    root: Array
    chord: Array
    cost: Array

    def take(self, index: Array) -> "Voicings":
        return Voicings(*(column[..., index] for column in self))


class PartWriter:
    """`step_costs` may be added to before a path is asked for."""

    def __init__(self, choir: Choir, slots: Sequence[Slot], width: int = _WIDTH) -> None:
        self.choir, self.slots, self._width = choir, slots, width * len(choir)
        self.voicings: list[Voicings] = []
        for slot in slots:
            self.voicings.append(
                self._continued(slot) if self.voicings and not slot.chords else self._voiced(slot)
            )
        self.step_costs = [
            self._step(before, after, slot)
            for before, after, slot in zip(self.voicings, self.voicings[1:], slots[1:], strict=False)
        ]

    def trellis(self, extra: Sequence[Array] = ()) -> Trellis:
        """`extra` has further costs for each slot's candidates."""

        def weights(cost: Array) -> Array:
            return np.exp(-np.minimum(cost - cost.min(), _DEAREST), dtype=float)

        costs = map(sum, zip_longest((each.cost for each in self.voicings), extra, fillvalue=0))
        return Trellis([weights(cost) for cost in self.step_costs], [weights(cost) for cost in costs])

    def cost(self, path: Sequence[int]) -> float:
        steps = sum(cost[a, b] for cost, a, b in zip(self.step_costs, path, path[1:], strict=False))
        return float(steps + sum(each.cost[at] for each, at in zip(self.voicings, path, strict=True)))

    def along(self, path: Array) -> Voicings:
        """With one candidate for each slot."""
        chosen = (each.take(at) for each, at in zip(self.voicings, path, strict=True))
        return Voicings(*(np.stack(column, axis=-1) for column in zip(*chosen, strict=True)))

    @cached_property
    def _middles(self) -> Array:
        return np.array([voice.middle for voice in self.choir])[:, None]

    def _voiced(self, slot: Slot) -> Voicings:
        chords = slot.chords or [NO_CHORD]
        every = (self._of_chord(slot, chord, index) for index, chord in enumerate(chords))
        found = Voicings(*(np.concatenate(column, axis=-1) for column in zip(*every, strict=True)))
        return found.take(np.argsort(found.cost, kind="stable")[: self._width])

    def _continued(self, slot: Slot) -> Voicings:
        last = self.voicings[-1]
        pitches, spellings, roles = last.pitches.copy(), last.spellings.copy(), last.roles.copy()
        for voice, (pitch, *others) in enumerate(slot.pitches):
            if not others:
                moved = pitches[voice] != pitch
                pitches[voice] = pitch
                spellings[voice, moved], roles[voice, moved] = slot.key.spell(pitch).spelling, 0
        crossed = (pitches[1:] > pitches[:-1]).any(axis=0) & pitches.all()
        return Voicings(pitches, spellings, roles, last.root, last.chord, COSTS["crossing"] * crossed)

    def _of_chord(self, slot: Slot, chord: ChordChoice, index: int) -> Voicings:
        mask, size = mask_of(map(pitch_class, chord.lacking)), len(slot.pitches)
        domains = []
        for voice, singable in enumerate(slot.pitches):
            allowed = 1 << pitch_class(chord.bass) if voice == size - 1 else mask
            domains.append([pitch for pitch in singable if allowed >> pitch % 12 & 1] or singable[:1])
        pitches = np.array(np.meshgrid(*domains, indexing="ij")).reshape(size, -1)
        if size > 4 and (orderly := (pitches[1:] <= pitches[:-1]).all(axis=0)).any():
            pitches = pitches[:, orderly]
        spelling, role = np.array([slot.key.spell(pitch).spelling for pitch in range(12)]), np.zeros(12, int)
        for tone in chord.lacking:
            spelling[pitch_class(tone)], role[pitch_class(tone)] = tone, chord.roles.get(tone, 0)
        classes, count = CLASS[pitches], pitches.shape[1]
        cost = chord.cost + self._voicing_cost(slot, chord, pitches, role[classes], mask)
        root, which = np.full(count, pitch_class(chord.root)), np.full(count, index)
        return Voicings(pitches, spelling[classes], role[classes] * (pitches > 0), root, which, cost)

    def _voicing_cost(self, slot: Slot, chord: ChordChoice, pitches: Array, roles: Array, mask: int) -> Array:
        cost = _OFF_CENTRE * ((pitches - self._middles) ** 2 * (pitches > 0)).sum(axis=0)
        if slot.present:
            cost += np.dot(slot.change, pitches != np.array(slot.present)[:, None])
        pitches, roles = (each[pitches[:, 0] > 0] for each in (pitches, roles))
        if len(pitches) < 2:
            return cost
        sung = masks(pitches)
        # Two voices imply what they cannot sing, unless a figure asks for it.
        for tone, price in chord.lacking.items():
            share = 1 if len(pitches) > 2 or price >= REQUESTED else _NO_FIFTH / _NO_ROOT
            cost += share * price * ~holds(sung, pitch_class(tone))
        voicing = rules.Voicing(
            pitches, analyse(pitches, slot.key.home, np.full(len(cost), mask)), int(slot.key.minor)
        )
        for rule in (
            rules.crossing,
            rules.spacing,
            rules.muddy,
            rules.doubling,
            rules.doubled_diminished_root,
        ):
            cost += COSTS[rule.name] * rule.broken(voicing).any(axis=0)
        thirds = (roles == rules.MAJOR_THIRD) | (roles == rules.MINOR_THIRD)
        six_four = roles[-1] == rules.FIFTH
        cost += _DOUBLED_THIRD * (thirds.sum(axis=0) > 1) + _UNISON * (pitches[1:] == pitches[:-1]).sum(
            axis=0
        )
        cost += np.where(six_four, -_NO_FIFTH, _DOUBLED_FIFTH) * ((roles == rules.FIFTH).sum(axis=0) > 1)
        doubled = ((roles == rules.MINOR_SEVENTH).sum(axis=0) > 1) | ((roles == rules.FOURTH).sum(axis=0) > 1)
        return cost + COSTS["doubling"] * doubled

    def _step(self, before: Voicings, after: Voicings, slot: Slot) -> Array:
        """Candidate x next candidate."""
        going = np.flatnonzero((before.pitches[:, 0] > 0) & (after.pitches[:, 0] > 0))
        cost = np.zeros((len(before.cost), len(after.cost)))
        if not len(going):
            return cost
        old, new = before.pitches[going, :, None].astype(np.int8), after.pitches[going, None].astype(np.int8)
        steps, size = new - old, len(self.choir)
        upper, lower = np.triu_indices(len(going), 1)
        outer = (going[lower] - going[upper] == size - 1)[:, None, None]
        # The rules multiply two steps, which a byte could not hold.
        motion = rules.Motion(old[upper] - old[lower], steps[upper].astype(np.int16), steps[lower], outer)
        cost += COSTS["parallels"] * rules.parallels.broken(motion).sum(axis=0)
        held = np.array(
            [
                bool(slot.held and slot.held[v]) or (not slot.chords and len(slot.pitches[v]) > 1)
                for v in going.tolist()
            ]
        )
        cost += _DEAREST * (steps[held] != 0).any(axis=0)
        top, bass = (going == 0)[:, None, None], (going == size - 1)[:, None, None]
        effort = _MOTION * abs(steps) + _LEAP * np.maximum(abs(steps) - 2, 0) * ~bass
        if slot.opens:
            return cost + effort.sum(axis=0) / 2
        rise, minor = CLASS[after.root - before.root[:, None]], int(slot.key.minor)
        changes = rules.hidden.broken(motion).sum(axis=0) * COSTS["hidden"]
        changes += rules.contrary.broken(motion).sum(axis=0) * COSTS["contrary"]
        changes += rules.overlap.broken(motion)[lower == upper + 1].sum(axis=0) * COSTS["overlap"]
        degrees, roles, arriving = (
            CLASS[old - slot.key.home],
            before.roles[going, :, None],
            after.roles[going, None],
        )
        fifths = after.spellings[going, None] - before.spellings[going, :, None]
        moves = rules.cost(rules.STEPS, COSTS, rules.MelodicStep(steps, degrees, minor, top, bass))
        moves += COSTS["augmented"] * rules.spelled_augmented.broken(rules.Leap(steps, fifths, 0))
        # Within one chord a seventh may change voices, but a suspension must still fall.
        watched = np.where((rise > 0) | (roles == rules.FOURTH), roles, 0) * (
            (steps != 0) | (arriving != roles)
        )
        moves += rules.cost(
            rules.DEPARTURES, COSTS, rules.Departure(steps, watched, degrees, rise, minor, top, bass)
        )
        moves += rules.cost(rules.ARRIVALS, COSTS, rules.Arrival(steps, arriving, bass))
        moves += _UNPREPARED * (arriving == rules.FOURTH) * (steps != 0)
        succession = rules.Succession(np.broadcast_to(degrees, steps.shape), steps, minor)
        if (abs(np.unique(after.spellings)[:, None] - np.unique(before.spellings)) == 7).any():
            changes += COSTS["false-relation"] * rules.false_relation.broken(succession)
        return cost + (moves + effort).sum(axis=0) + changes * (rise > 0)
