"""What the models of slices share: a region is cleared, and written a few bars at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.models.controls import Controls
from chimp_studio.models.protocol import Draft, Requests
from chimp_studio.models.thesis.models import VOICES
from chimp_studio.music import QUARTER, Region, Score, bar_index
from chimp_studio.music.note import index_range

# CoMP keeps a message of tens of thousands of states for each slice, so a long region is written in parts.
_BARS_AT_ONCE = 8
_OVERLAPS = (0, 4 * QUARTER, 16 * QUARTER)  # how far back a part that has failed is begun again
_REACH = 2  # beats redrawn on either side of an edit


class SliceWriter(ABC):
    """Reads its requests from the score and the controls, since it knows nothing of links or cadences."""

    as_published = True
    title: str  # to begin a sentence
    remedy: str  # for a model that can only copy

    def __init__(self, controls: Controls) -> None:
        self.controls = controls

    @abstractmethod
    def write_part(self, score: Score, region: Region, rng: np.random.Generator) -> Score | None:
        """Fill the region's gaps; None if all that the model offers is a copy."""

    def take(
        self, score: Score, requests: Requests, region: Region, rng: np.random.Generator, *_: object
    ) -> Draft:
        if len(score.choir) != VOICES:
            raise InputError(
                f"{self.title} writes only for four voices; use the Studio model for {score.choir}."
            )
        return Draft(region, self._write(score, region, rng).voices, requests.fixed(region))

    def mend(
        self,
        score: Score,
        requests: Requests,
        edit: Region,
        bounds: Region,
        chance: Callable[[], np.random.Generator],
        _: int,
    ) -> Draft:
        beat = score.bar_at(edit.start).meter.beat_ticks
        start, end = (edit.start // beat - _REACH) * beat, (edit.end // beat + _REACH) * beat
        return self.take(
            score, requests, Region(max(start, bounds.start), min(end, bounds.end), bounds.voices), chance()
        )

    def _write(self, score: Score, region: Region, rng: np.random.Generator) -> Score:
        start, end = max(0, region.start), min(score.length, region.end)
        if start >= end:
            return score
        bars = score.bars[bar_index(score.bars, start) : bar_index(score.bars, end - 1) : _BARS_AT_ONCE]
        score = _cleared(score, Region(start, end, region.voices))
        for first, last in pairwise([start, *(bar.start for bar in bars[1:]), end]):
            # At a high order the part before may end where the model can go on only by copying.
            for earlier in sorted({max(start, first - back) for back in _OVERLAPS}, reverse=True):
                part = Region(earlier, last, region.voices)
                if written := self.write_part(_cleared(score, part), part, rng):
                    break
            else:
                raise InputError(f"{self.title} copies too much from {score.where(first)}; {self.remedy}.")
            score = written
        return score


def _cleared(score: Score, region: Region) -> Score:
    """Without the notes to be replaced, so that no part tries to lead into them."""
    start, end, voices = region
    lines = list(score.voices)
    for voice in voices:
        line = lines[voice]
        first, last = index_range(line, start, end)
        kept = tuple(note for note in line[first:last] if note.pinned or note.start < start or note.end > end)
        lines[voice] = line[:first] + kept + line[last:]
    return replace(score, voices=tuple(lines))
