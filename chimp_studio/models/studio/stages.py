"""The steps of writing that takes and mendings share: tune, beats, chords, voicings and figures."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.harmony.vocabulary import EVERY_CLASS, mask_of
from chimp_studio.models.controls import Controls
from chimp_studio.models.protocol import Requests
from chimp_studio.models.studio import critic, network
from chimp_studio.models.studio.constraints import gather
from chimp_studio.models.studio.grid import (
    FREE,
    HOLDING,
    Grid,
    notes_of,
    read_grid,
    window,
)
from chimp_studio.models.studio.guards import voicing_guard
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import Domains, layout_of
from chimp_studio.models.studio.melody.writer import TuneWriter
from chimp_studio.models.studio.modes import is_modal
from chimp_studio.models.studio.shortlists import Choice
from chimp_studio.models.studio.style import Style
from chimp_studio.music import Line, Note, Region, Score, within
from chimp_studio.music.note import gaps

HOLD = 50.0  # a closeness that keeps the beat's voicing and frees only its figuration
# A figure has several notes, so it is held more firmly than one; but never against a rule's full cost.
_FIGURE_CLOSENESS, _FIRMEST_FIGURE = 1.5, 18


class Stages:
    def __init__(self, controls: Controls, style: Style) -> None:
        self.controls, self.style = controls, style

    def with_tune(
        self,
        score: Score,
        requests: Requests,
        region: Region,
        fixed: list[Line],
        rng: np.random.Generator,
        closeness: float = 0.0,
        likeliest: bool = False,
    ) -> Score:
        """With a new tune in the gaps that the `fixed` notes leave in the region."""
        if not gaps(fixed[score.tune], region.start, region.end):
            tune = fixed[score.tune]
        else:
            writer = TuneWriter(self.style.melody, self.style.costs, self.controls)
            tune = writer.write(score, requests, region, fixed, rng, closeness, likeliest)
        return score.with_voices((*score.voices[: score.tune], tune, *score.voices[score.tune + 1 :]))

    def read(self, score: Score, requests: Requests, region: Region, context: int) -> Grid:
        chords = requests.chords(*window(score, self.controls, region.start, region.end, context))
        return read_grid(
            score, self.controls, region.start, region.end, context, chords, self.style.follows_tune
        )

    def chords(
        self,
        score: Score,
        grid: Grid,
        inside: slice,
        part: slice,
        requests: Requests | None = None,
        present_tune: bool = False,
    ) -> Array | None:
        """The network's log probabilities on a `part` of the beats, given the tune and the pins `inside`."""
        if not self.style.costs["network"]:
            return None
        given = np.zeros(grid.pitch.shape, np.intp)
        given[inside], tune = grid.pitch[inside], grid.pitch[:, score.tune]
        given[:, score.tune] = np.where(tune == FREE, grid.was[:, score.tune], tune) if present_tune else tune
        pinned = np.zeros(len(grid), int)
        for chord in requests.chords(*grid.span) if requests else ():
            pinned[grid.between(chord.start, chord.end)] = chord.core
        rows = network.inputs(score, grid, self.style.base, given, pinned)
        return network.predict(self.style.network, rows, part)

    def voice(
        self,
        score: Score,
        requests: Requests,
        grid: Grid,
        choice: Choice,
        rng: np.random.Generator | None,
        anew: bool = False,
    ) -> tuple[Lattice, Array, list[Domains]]:
        """Voicings, a path through them (the likeliest without `rng`), and what the voices may sing."""
        style, layout, middle = self.style, layout_of(score.choir), grid.start.item(len(grid) // 2)
        constraints = gather(score, requests, layout, grid, style.costs)
        for beat in (choice.closeness >= HOLD).nonzero()[0].tolist():
            present = zip(grid.was[beat, :, 0].tolist(), constraints.on_beat[beat], strict=True)
            constraints.on_beat[beat] = tuple([(old,) if old in free else free for old, free in present])
        # Under a symbol the voices hold its tones.
        if any(under_symbol := [bool(chord and chord.symbol) for chord in constraints.pinned]):
            grid = replace(grid, room=np.where(under_symbol, 1, grid.room))
        # A tune that was brought is expected with its usual chords. Under a new one they would be dull.
        tune = within(score.voices[score.tune], *grid.span)
        if 2 * sum([note.pinned for note in tune]) > len(tune):
            choice = choice._replace(conventional=True)
        if style.costs["outside_mode"] and (grid.tonic == grid.tonic[0]).all() and is_modal(score, middle):
            choice = choice._replace(outside=EVERY_CLASS & ~mask_of(score.key_at(middle).scale))
        found, unary = style.chain.shortlists(layout, grid, constraints, choice, rng)
        weights, cost = style.layers["critic"], style.costs["false-relation"]
        if rng is None:
            # Voicings that are written `anew` have no old ones to keep them from false relations.
            extra = critic.step_scores(weights, found, cost) if anew else ()
            return found, style.chain.likeliest(found, unary, constraints, extra), constraints.singable
        judge = critic.critic_of(weights, found, cost)
        trellis, guard = (
            style.chain.trellis(found, unary, constraints),
            voicing_guard(self.controls, score, found),
        )
        return found, trellis.particles(judge, critic.PARTICLES, rng, guard), constraints.singable

    def figure(
        self, path: Lattice, singable: list[Domains], closeness: Array, rng: np.random.Generator | None
    ) -> list[list[Note]]:
        """Lines over all the beats, which agree with the fixed notes at every point."""
        grid, closeness = path.grid, np.minimum(_FIGURE_CLOSENESS * closeness, _FIRMEST_FIGURE)
        pitch, struck = self.style.figuration.write(path, singable, closeness, rng)
        if np.count_nonzero(grid.onset):
            # Where the tune has no new syllable, a voice that keeps its pitch holds it.
            struck[..., 0] &= ~((grid.onset == HOLDING) & ~grid.breath[grid.shifted(-1)])[:, None]
        np.copyto(struck[..., 0], grid.struck[..., 0], where=grid.pitch[..., 0] > 0)
        return notes_of(grid, pitch, struck)
