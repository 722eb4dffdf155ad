"""Answers an edit with the likeliest notes for the beats round it, rewarding each note that stays."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from chimp_studio.harmony.sonorities import FAMILY, KIND, Array, masks
from chimp_studio.harmony.vocabulary import SUSPENDED
from chimp_studio.models.protocol import LONG_GAP, Draft, Requests
from chimp_studio.models.studio import network
from chimp_studio.models.studio.grid import (
    CONTEXT,
    Grid,
    with_fixed,
)
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import PARTS
from chimp_studio.models.studio.shortlists import WIDTH, Choice
from chimp_studio.models.studio.stages import HOLD, Stages
from chimp_studio.music import Region, Score, overlay
from chimp_studio.music.note import gaps

# What keeping a note is worth, in nats, on an edited beat, one and two beats away, and further off;
# and how many voicings are weighed there. Wider lists gave no better mendings.
_KEEP, _WIDTHS = np.array((1.5, 3.5, 5.0, 20.0)), np.array((64, 36, 16, 48))
_SHORT_EDIT = 4  # beats


def mend(
    stages: Stages,
    score: Score,
    requests: Requests,
    edit: Region,
    bounds: Region,
    chance: Callable[[], np.random.Generator],
    slack: int,
) -> Draft | None:
    """With `slack`, more beats are opened, loosened, and drawn at random."""
    silences = _silences(score, edit, bounds)
    for silence in (each for each in silences if each.voices == (score.tune,)):
        around, pins = list(score.voices), requests.fixed(silence, silence[:2])[score.tune]
        around[score.tune] = overlay(around[score.tune], pins)
        score = stages.with_tune(score, requests, silence, around, chance())
    reach = len(_KEEP) - 1 + min(slack, 2)
    grid = stages.read(score, requests, edit, reach + network.CONTEXT)
    edited = grid.between(edit.start, edit.end)
    beats = slice(max(0, edited.start - reach), min(len(grid), edited.stop + reach - 1))
    if not (opened := _region(grid, beats, bounds)):
        return None
    fixed = requests.fixed(opened, grid.span)
    grid = with_fixed(grid, fixed)
    distance = _distances(grid, edited)
    closeness = _KEEP[distance] / (1 + slack / 3)
    # The first open beat keeps its chord, and changes only the way that it leads on.
    closeness[: max(0, edited.start - reach + 1)] = HOLD
    part = slice(max(0, beats.start - CONTEXT), beats.stop + CONTEXT)
    width = (WIDTH if slack else _WIDTHS[distance[part]]) * max(PARTS, len(fixed)) // PARTS
    chords = stages.chords(score, grid, beats, part, requests, present_tune=True)
    choice, rng = Choice(closeness[part], chords, width), chance() if slack else None
    found, path, singable = stages.voice(score, requests, grid[part], choice, rng, anew=bool(silences))
    if slack:
        return Draft(opened, stages.figure(found.along(path), singable, choice.closeness, rng), fixed)

    beats = _disturbed(found, path, edit)
    if not (opened := _region(found.grid, beats, opened)):
        return None
    part = slice(max(0, beats.start - 1), beats.stop + CONTEXT)
    grid, closeness = found.grid[part].settled_outside(opened.start, opened.end), choice.closeness[part]
    if silences:
        # The likeliest figures would leave new notes plain, so they are drawn, with the old held firmly.
        closeness, rng = np.where(grid.was[..., 0].all(axis=1), HOLD, closeness), chance()
    return Draft(opened, stages.figure(found.along(path, part, grid), singable[part], closeness, rng), fixed)


def _region(grid: Grid, beats: slice, bounds: Region) -> Region | None:
    """The part of `bounds` that these beats cover."""
    if beats.start >= beats.stop:
        return None
    start, end = (
        max(bounds.start, grid.start.item(beats.start)),
        min(bounds.end, grid.end.item(beats.stop - 1)),
    )
    return Region(start, end, bounds.voices) if start < end else None


def _disturbed(found: Lattice, path: Array, edit: Region) -> slice:
    """The beats that were edited or have a new voicing, and one on either side. Other figures stay."""
    edited, pitches = (
        found.grid.between(edit.start, edit.end),
        found.pitches.take(path + found.offsets[:-1], axis=1),
    )
    moved = (found.grid.was[..., 0] != pitches.T).nonzero()[0].tolist()
    first, last = min([edited.start, *moved]), max([edited.stop - 1, *moved])
    return slice(max(0, first - 1), min(len(path), last + 2))


def _silences(score: Score, edit: Region, bounds: Region) -> list[Region]:
    """The long gaps in an edit, such as a new bar, in each voice."""
    start, end = max(edit.start, bounds.start), min(edit.end, bounds.end)
    return [
        Region(gap.start, gap.end, (voice,))
        for voice in (bounds.voices if end - start >= LONG_GAP else ())
        for gap in gaps(score.voices[voice], start, end)
        if gap.duration >= LONG_GAP
    ]


def _distances(grid: Grid, edited: slice) -> Array:
    """From the edit, in beats. A long edit, such as a kept take, loosens only where pins clash."""
    beats, farthest = grid.shifted(0), len(_KEEP) - 1
    if 0 < edited.stop - edited.start <= _SHORT_EDIT:
        return np.minimum(
            np.maximum(np.maximum(edited.start - beats, beats - (edited.stop - 1)), 0), farthest
        )
    beyond = np.full(len(grid), farthest)
    if len(loose := beats[edited]):
        # A bad join is mended from outside.
        beyond[max(0, edited.start - 2) : edited.start] = beyond[edited.stop : edited.stop + 2] = 2
        pinned = (grid.pitch[loose, :, 0] > 0).any(axis=1)
        clashing = (FAMILY[KIND[masks(grid.was[loose, :, 0].T)]] >= SUSPENDED) & pinned
        # Where many clash, the pins are new, and those that happen to fit need a better chord too.
        loose = loose[pinned if 4 * clashing.sum() > pinned.sum() else clashing]
    return np.minimum(abs(beats[:, None] - loose).min(axis=1, initial=farthest), beyond)
