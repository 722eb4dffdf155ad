"""Cuts pieces into the stretches that a style learns from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from chimp_studio.corpus.bach import tune_families
from chimp_studio.harmony.keyfinding import find_keys
from chimp_studio.harmony.phrasing import pulse_for, with_phrases
from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.controls import Controls
from chimp_studio.models.studio.grid import FREE, Grid, read_grid, with_fixed
from chimp_studio.models.studio.layout import PARTS
from chimp_studio.music import Score, overlay
from chimp_studio.music.note import gaps

FOLDS = 2
_SHORTEST, _LONGEST = 8, 96  # beats in an example
_PLAUSIBLE = range(24, 101)  # pitches; beyond them a figure could leap off the tables


class Example(NamedTuple):
    """A stretch of a piece, with every note fixed. All settings of one tune have the same `family`."""

    score: Score
    grid: Grid
    family: str

    @property
    def fold(self) -> int:
        return crc32(self.family.encode()) % FOLDS


def analysed(score: Score) -> Score:
    """With its keys and phrases found, and a rest pinned in each gap, as a tune to be harmonised has them."""
    voices = tuple(
        overlay(line, (gap._replace(pinned=True) for gap in gaps(score.sounding(voice), 0, score.length)))
        for voice, line in enumerate(score.voices)
    )
    return with_phrases(replace(score, voices=voices, keys=find_keys(score)))


def given(grid: Grid, known: Array) -> Grid:
    """The beats with only the known points left."""
    return replace(grid, pitch=np.where(known, grid.pitch, FREE), struck=grid.struck & known)


def why_unfit(score: Score) -> str | None:
    """Why a piece cannot be learned from, if it cannot."""
    if len(score.choir) != PARTS:
        return f"it has {len(score.choir)} voices, not four"
    if silent := [voice.name for at, voice in enumerate(score.choir) if not score.sounding(at)]:
        return f"it has no {' or '.join(silent)}"
    return (
        None
        if any(_stretches(with_phrases(score), False))
        else "its four voices never sing eight beats together"
    )


def _stretches(score: Score, follows_tune: bool, longest: int = _LONGEST) -> Iterator[Grid]:
    """Those in which all four voices sing."""
    grid = read_grid(score, Controls(pulse=pulse_for(score, 0)), 0, score.length, follows_tune=follows_tune)
    grid = with_fixed(grid, score.voices)
    broken = ((grid.pitch < _PLAUSIBLE.start) | (grid.pitch >= _PLAUSIBLE.stop)).any(axis=(1, 2)).nonzero()[0]
    for before, after in pairwise([-1, *broken.tolist(), len(grid)]):
        cuts = np.linspace(before + 1, after, 1 - (before - after) // longest).astype(int)
        yield from (grid[start:end] for start, end in pairwise(cuts) if end - start >= _SHORTEST)


def examples_of(scores: dict[str, Score], follows_tune: bool, longest: int = _LONGEST) -> list[Example]:
    """Of scores that are `analysed`. None has more beats than the `longest`."""
    families = tune_families(scores)
    return [
        Example(score, grid, families[name])
        for name, score in scores.items()
        for grid in _stretches(score, follows_tune, longest)
    ]
