"""The Studio model: writes the tune, then a voicing for each beat, and then the notes between them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.controls import Controls
from chimp_studio.models.protocol import Draft, Requests
from chimp_studio.models.studio import network
from chimp_studio.models.studio.constraints import gather
from chimp_studio.models.studio.grid import (
    CONTEXT,
    with_fixed,
)
from chimp_studio.models.studio.layout import PARTS, layout_of
from chimp_studio.models.studio.mending import mend
from chimp_studio.models.studio.shortlists import WIDTH, Choice
from chimp_studio.models.studio.stages import Stages
from chimp_studio.models.studio.style import Style
from chimp_studio.models.studio.style_file import style_of
from chimp_studio.music import Line, Region, Score, overlay, within
from chimp_studio.music.note import gaps, splice

_HEARD_PINS = 4  # beats; a pin further off than this hardly moves a probability


class Studio:
    as_published = False

    def __init__(self, controls: Controls, style: Style | None = None) -> None:
        self._controls, self._style = controls, style or style_of(controls)
        self.stages = Stages(controls, self._style)

    def warm(self, score: Score) -> None:
        chain, layout = self._style.chain, layout_of(score.choir)
        for key in {change.key for change in score.keys}:
            chain.moves(self._style.costs["share_between_beats"]).into(int(key.minor))
            chain.pools(layout).pool(key.home, int(key.minor), layout.domains, 0)

    def take(
        self,
        score: Score,
        requests: Requests,
        region: Region,
        rng: np.random.Generator,
        closeness: float,
        likeliest: bool,
    ) -> Draft | None:
        fixed = requests.fixed(region)
        if not any(gaps(line, region.start, region.end) for line in fixed):
            return Draft(region, fixed, fixed)
        given = list(fixed)
        if gaps(fixed[score.tune], region.start, region.end):
            score = self.stages.with_tune(score, requests, region, fixed, rng, closeness, likeliest)
            given[score.tune] = self._firm_part(score, requests, region, fixed, score.voices[score.tune])
        grid = self.stages.read(score, requests, region, network.CONTEXT)
        inside = grid.between(region.start, region.end)
        if inside.start >= inside.stop:
            return None
        grid = with_fixed(grid, given)
        part = slice(max(0, inside.start - CONTEXT), inside.stop + CONTEXT)
        if not likeliest and (spread := self._style.costs["ornament_spread"]):
            grid.ornament = grid.ornament + rng.normal(0, spread) * (1 - abs(grid.ornament)) ** 2
        width = WIDTH * max(PARTS, len(fixed)) // PARTS
        choice = Choice(
            np.full(len(grid[part]), closeness),
            self.stages.chords(score, grid, inside, part, requests),
            width,
        )
        drawing = None if likeliest else rng
        found, path, singable = self.stages.voice(score, requests, grid[part], choice, drawing)
        return Draft(
            region, self.stages.figure(found.along(path), singable, choice.closeness, drawing), fixed
        )

    def mend(
        self,
        score: Score,
        requests: Requests,
        edit: Region,
        bounds: Region,
        chance: Callable[[], np.random.Generator],
        slack: int,
    ) -> Draft | None:
        return mend(self.stages, score, requests, edit, bounds, chance, slack)

    def marginals(
        self, score: Score, requests: Requests, region: Region, voice: int
    ) -> Iterator[tuple[int, int, Array]]:
        """For each beat, its ticks and the chance of each pitch in one voice, given only the pins."""
        grid, layout, chain = (
            self.stages.read(score, requests, region, _HEARD_PINS),
            layout_of(score.choir),
            self._style.chain,
        )
        if len(grid):
            grid = with_fixed(grid, requests.fixed(score.region(*grid.span), grid.span))
            constraints, whole = gather(score, requests, layout, grid, self._style.costs), slice(None)
            choice = Choice(
                np.zeros(len(grid)), self.stages.chords(score, grid, whole, whole, requests), spread=voice
            )
            found, unary = chain.shortlists(layout, grid, constraints, choice, None)
            trellis = chain.trellis(found, unary, constraints)
            for beat in range(len(grid))[grid.between(region.start, region.end)]:
                chances = np.bincount(found.pitches[voice, found.parts[beat]], trellis.marginal(beat))
                yield int(grid.start[beat]), int(grid.end[beat]), chances

    def _firm_part(
        self, score: Score, requests: Requests, region: Region, fixed: list[Line], tune: Line
    ) -> Line:
        """A new tune knows nothing of the other voices. Near their fixed notes, and under a chord that needs
        nearly every voice, the chain must choose it."""
        (start, end, _), pulse = region, self._controls.pulse_in(score.bar_at(region.start))
        others = (
            note
            for voice, line in enumerate(fixed)
            if voice != score.tune
            for note in within(line, start, end)
        )
        loose = [
            (note.start - pulse, note.end + pulse)
            for note in others
            if note.pitch > 0 and start < note.end and note.start < end
        ]
        loose += [
            chord[:2]
            for chord in requests.chords(start, end)
            if chord.pattern.needed.bit_count() >= len(fixed) - 1
        ]
        for first, last in loose:
            if notes := within(tune, max(start, first), min(end, last)):
                tune = splice(tune, max(start, notes[0].start), min(end, notes[-1].end), ())
        return overlay(tune, within(fixed[score.tune], start, end)) if loose else tune
