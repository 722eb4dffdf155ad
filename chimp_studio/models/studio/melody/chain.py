"""Draws a tune's pitches: a first-order chain keeps the requests, and the network is its critic.

The particles are proposed from the chain's exact backward messages. The critic's factor for a note is
log p(network) - log p(chain), so they aim at the network's own distribution, given the requests.
"""

from __future__ import annotations

import numpy as np

from chimp_studio.engine.trellis import Critic, Trellis
from chimp_studio.harmony import rules
from chimp_studio.harmony.sonorities import Array, holds
from chimp_studio.harmony.vocabulary import mask_of
from chimp_studio.models.costs import Costs
from chimp_studio.models.studio.guards import tune_guard
from chimp_studio.models.studio.melody.network import Network, log_softmax, sharpened
from chimp_studio.models.studio.melody.pitch_scores import PitchScores
from chimp_studio.models.studio.melody.pitches import Notes, step_cells
from chimp_studio.models.studio.melody.stanza import RHYME, SAME
from chimp_studio.music import Key

PARTICLES = 16
_HEARD_AFTER = 3  # notes; later ones say little about the last that is written
_BROKEN_LINK = 200.0  # nats; dearer than any request that the notes of a link could be drawn to
_FAINTEST = -250.0  # nats; a product of two such weights is still a double


def _rule_costs(key: Key, pitches: Array, costs: Costs) -> Array:
    degrees, minor = (pitches[:, None] - key.home) % 12, np.array(int(key.minor))
    step = rules.MelodicStep(pitches - pitches[:, None], degrees, minor, np.True_, np.False_)
    # An accidental leads somewhere: a sharp does not slip back, and none is left by a leap.
    foreign = ~holds(mask_of(key.scale), pitches % 12)[:, None]
    sharp, leading = foreign & (degrees != (1 if key.minor else 10)), degrees == 11
    loose = (sharp & (step.step == -1)) | (foreign & ~leading & (abs(step.step) > 2))
    awkward = rules.leap.broken(step) | rules.augmented.broken(step)
    faults = costs["tune_awkward_leap"] * awkward + costs["tune_loose_accidental"] * loose
    return faults - costs["tune_leap"] * (abs(step.step) > 2)


def draw_pitches(network: Network, asked: PitchScores, rng: np.random.Generator) -> Array:
    """For the notes up to a little after the last that is unwritten."""
    pitches, (costs, controls, *_) = asked.pitches, asked.settings
    echoed = {at: source for at, (source, shift) in asked.linked.items() if not shift}
    notes = Notes(asked.stanza, asked.notes, asked.compass, asked.peaks, echoed)
    # The chain begins on the note before the first that is unwritten.
    unwritten = asked.free.nonzero()[0].tolist()
    first, scores = max(0, unwritten[0] - 1), asked.scores[: unwritten[-1] + 1 + _HEARD_AFTER]
    keys = notes.keys[: len(scores)]
    moves = {key: log_softmax(network.prior[step_cells(key, pitches[:, None], pitches)]) for key in set(keys)}
    usual = {key: np.exp(logs - _rule_costs(key, pitches, costs), dtype=float) for key, logs in moves.items()}
    steps = [usual[key] for key in keys[1:]]
    # The tonic is all but asked for at the end, which would tempt the line to leap to it from wherever it is.
    leaps = np.exp(-costs["tune_leap_to_end"] * (abs(pitches - pitches[:, None]) - 2).clip(0, 4))
    for at in (at for at in asked.finals if 1 < at < len(scores)):
        steps[at - 2 : at] = steps[at - 2] * np.sqrt(leaps), steps[at - 1] * leaps
    moving = np.exp(-costs["tune_restruck_syllable"] * np.eye(len(pitches)))
    for at in (at for at in asked.slurred if 0 < at < len(scores)):
        steps[at - 1] = steps[at - 1] * moving
    given, scores = asked.given, scores[first:]
    weights = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), _FAINTEST)) * np.isfinite(scores)
    critic = _critic(network, notes, asked, [moves[key] for key in keys], first)
    guard = tune_guard(controls, pitches, len(scores), given[:first], given[len(keys) :])
    path = Trellis(steps[first:], list(weights)).particles(critic, PARTICLES, rng, guard)
    return np.concatenate((given[:first], pitches[path]))


def _critic(network: Network, notes: Notes, asked: PitchScores, moves: list[Array], skipped: int) -> Critic:
    """For paths that begin after so many notes."""
    pitches, first, biases = asked.pitches, int(asked.free.argmax()), asked.biases()
    costs, temperature = asked.settings.costs, asked.settings.temperature
    heard, standing = notes.heard[:, pitches], network.embed(notes.standing[:, skipped : len(moves)])
    offsets, closes = np.arange(0, heard.size, len(pitches)), np.flatnonzero(notes.closes)
    landmarks = np.zeros((notes.earlier.shape[1] + notes.given.shape[1] + 1, PARTICLES), np.float32)
    past, before = (
        notes.earlier.shape[1],
        np.tile(pitches.searchsorted(asked.given[:skipped]), (PARTICLES, 1)),
    )

    def critic(at: int, paths: Array) -> Array | None:
        if (at := at + skipped) < first:
            return None
        if skipped:
            paths = np.concatenate((before, paths), axis=1)
        if at:
            sung = heard.take(paths + offsets[:at]).T
            landmarks[:past], landmarks[-1] = sung.take(notes.earlier[at], axis=0), np.minimum.reduce(sung)
        landmarks[past:-1] = notes.given[at, :, None]
        rows, columns = notes.relations(slice(at, at + 1), landmarks, heard[at])
        chain = moves[at].take(paths[:, -1], axis=0) if at else 0
        logits = network.logits(network.embed(rows) + standing[at - skipped], columns) + chain
        factors = log_softmax(sharpened(logits, temperature, costs["tune_usual_pitch"]) + biases[at])
        if at in asked.linked:
            source, shift = asked.linked[at]
            factors -= _BROKEN_LINK * (pitches != pitches[paths[:, source], None] + shift)
        elif notes.closes[at] and asked.free[at] and notes.kind[at] not in (SAME, RHYME):
            factors -= costs["tune_same_ending"] * _heard_endings(
                paths, closes[(closes < at) & (closes > 0)], len(pitches)
            )
        return factors - chain

    return critic


def _heard_endings(paths: Array, closes: Array, states: int) -> Array:
    """Particle x state: how many lines have ended with these two notes; and the last, if on this note."""
    if not len(closes):
        return np.zeros(1, np.float32)
    same = paths[:, closes, None] == np.arange(states)
    return (same & (paths[:, closes - 1] == paths[:, -1:])[..., None]).sum(axis=1) + same[:, -1]
