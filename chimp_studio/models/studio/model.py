"""The Studio model: writes the tune, then a voicing for each beat, and then the notes between them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from chimp_studio.harmony.sonorities import FAMILY, KIND, Array, masks
from chimp_studio.harmony.vocabulary import EVERY_CLASS, SUSPENDED, mask_of
from chimp_studio.models.controls import Controls
from chimp_studio.models.protocol import LONG_GAP, Draft, Requests
from chimp_studio.models.studio import critic, network
from chimp_studio.models.studio.chain import WIDTH, Choice
from chimp_studio.models.studio.constraints import gather
from chimp_studio.models.studio.grid import (
    CONTEXT,
    FREE,
    HOLDING,
    Grid,
    notes_of,
    read_grid,
    window,
    with_fixed,
)
from chimp_studio.models.studio.guards import voicing_guard
from chimp_studio.models.studio.lattice import Lattice
from chimp_studio.models.studio.layout import PARTS, Domains, layout_of
from chimp_studio.models.studio.melody.writer import TuneWriter
from chimp_studio.models.studio.modes import is_modal
from chimp_studio.models.studio.style import Style
from chimp_studio.models.studio.style_file import style_of
from chimp_studio.music import Line, Note, Region, Score, overlay, within
from chimp_studio.music.note import gaps, splice

# What keeping a note is worth, in nats, on an edited beat, one and two beats away, and further off;
# and how many voicings are weighed there. Wider lists gave no better mendings.
_KEEP, _WIDTHS = np.array((1.5, 3.5, 5.0, 20.0)), np.array((64, 36, 16, 48))
_HOLD = 50.0  # a closeness that keeps the beat's voicing and frees only its figuration
_SHORT_EDIT = 4  # beats
_HEARD_PINS = 4  # beats; a pin further off than this hardly moves a probability
# A figure has several notes, so it is held more firmly than one; but never against a rule's full cost.
_FIGURE_CLOSENESS, _FIRMEST_FIGURE = 1.5, 18


class Studio:
    as_published = False

    def __init__(self, controls: Controls, style: Style | None = None) -> None:
        self._controls, self._style = controls, style or style_of(controls)
        self._tunes = TuneWriter(self._style.melody, self._style.costs, controls)

    def warm(self, score: Score) -> None:
        chain, layout = self._style.chain, layout_of(score.choir)
        chain.moves(self._style.costs["share_between_beats"])
        for key in {change.key for change in score.keys}:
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
            score = self._with_tune(score, requests, region, fixed, rng, closeness, likeliest)
            given[score.tune] = self._firm_part(score, requests, region, fixed, score.voices[score.tune])
        grid = self._read(score, requests, region, network.CONTEXT)
        inside = grid.between(region.start, region.end)
        if inside.start >= inside.stop:
            return None
        grid = with_fixed(grid, given)
        part = slice(max(0, inside.start - CONTEXT), inside.stop + CONTEXT)
        if not likeliest and (spread := self._style.costs["ornament_spread"]):
            grid.ornament = grid.ornament + rng.normal(0, spread) * (1 - abs(grid.ornament)) ** 2
        width = WIDTH * max(PARTS, len(fixed)) // PARTS
        choice = Choice(
            np.full(len(grid[part]), closeness), self.chords(score, grid, inside, part, requests), width
        )
        drawing = None if likeliest else rng
        found, path, singable = self._voice(score, requests, grid[part], choice, drawing)
        return Draft(region, self._figure(found.along(path), singable, choice.closeness, drawing), fixed)

    def mend(
        self,
        score: Score,
        requests: Requests,
        edit: Region,
        bounds: Region,
        chance: Callable[[], np.random.Generator],
        slack: int,
    ) -> Draft | None:
        """The likeliest small change. With `slack`, more beats are opened, loosened, and drawn at random."""
        silences = _silences(score, edit, bounds)
        for silence in silences:
            if silence.voices == (score.tune,):
                pins = within(requests.fixed(silence, silence[:2])[score.tune], *silence[:2])
                around = [*score.voices]
                around[score.tune] = overlay(around[score.tune], pins)
                score = self._with_tune(score, requests, silence, around, chance())
        reach = len(_KEEP) - 1 + min(slack, 2)
        grid = self._read(score, requests, edit, reach + network.CONTEXT)
        edited = grid.between(edit.start, edit.end)
        first, after = max(0, edited.start - reach), min(len(grid), edited.stop + reach - 1)
        if first >= after:
            return None
        opened = Region(
            max(bounds.start, int(grid.start[first])),
            min(bounds.end, int(grid.end[after - 1])),
            bounds.voices,
        )
        if opened.start >= opened.end:
            return None
        fixed = requests.fixed(opened, grid.span)
        grid = with_fixed(grid, fixed)
        distance = _distances(grid, edited)
        closeness = _KEEP[distance] / (1 + slack / 3)
        # The first open beat keeps its chord, and changes only the way that it leads on.
        closeness[: max(0, edited.start - reach + 1)] = _HOLD
        part = slice(max(0, first - CONTEXT), after + CONTEXT)
        width = (WIDTH if slack else _WIDTHS[distance[part]]) * max(PARTS, len(fixed)) // PARTS
        chords = self.chords(score, grid, slice(first, after), part, requests, present_tune=True)
        choice, rng = Choice(closeness[part], chords, width), chance() if slack else None
        found, path, singable = self._voice(score, requests, grid[part], choice, rng, bool(silences))
        if slack or edited.start >= edited.stop:
            return Draft(opened, self._figure(found.along(path), singable, choice.closeness, rng), fixed)
        # The figures stay as they are, but on the beats that have changed and one on either side.
        heads = found.pitches.take(path + found.offsets[:-1], axis=1).T
        moved = (heads != found.grid.was[..., 0]).nonzero()[0] + part.start
        first = max(first, min(edited.start, *moved[:1].tolist(), len(grid)) - 1)
        after = min(after, max(edited.stop - 1, *moved[-1:].tolist(), 0) + 2)
        start, end = max(opened.start, grid.start.item(first)), min(opened.end, grid.end.item(after - 1))
        if start >= end:
            return None
        beats = slice(max(part.start, first - 1) - part.start, after + CONTEXT - part.start)
        voiced = found.along(path, beats, found.grid[beats].settled_outside(start, end))
        closeness, rng = choice.closeness[beats], None
        if silences:
            # The likeliest figures would leave new notes plain, so they are drawn, with the old held firmly.
            closeness, rng = np.where(voiced.grid.was[..., 0].all(axis=1), _HOLD, closeness), chance()
        lines = self._figure(voiced, singable[beats], closeness, rng)
        return Draft(Region(start, end, opened.voices), lines, fixed)

    def marginals(
        self, score: Score, requests: Requests, region: Region, voice: int
    ) -> Iterator[tuple[int, int, Array]]:
        """For each beat, its ticks and the chance of each pitch in one voice, given only the pins."""
        grid, layout, chain = (
            self._read(score, requests, region, _HEARD_PINS),
            layout_of(score.choir),
            self._style.chain,
        )
        if len(grid):
            grid = with_fixed(grid, requests.fixed(score.region(*grid.span), grid.span))
            constraints, whole = gather(score, requests, layout, grid, self._style.costs), slice(None)
            choice = Choice(
                np.zeros(len(grid)), self.chords(score, grid, whole, whole, requests), spread=voice
            )
            found, unary = chain.shortlists(layout, grid, constraints, choice, None)
            trellis = chain.trellis(found, unary, constraints)
            for beat in range(len(grid))[grid.between(region.start, region.end)]:
                chances = np.bincount(found.pitches[voice, found.parts[beat]], trellis.marginal(beat))
                yield int(grid.start[beat]), int(grid.end[beat]), chances

    def _with_tune(
        self,
        score: Score,
        requests: Requests,
        region: Region,
        fixed: list[Line],
        rng: np.random.Generator,
        closeness: float = 0.0,
        likeliest: bool = False,
    ) -> Score:
        if not gaps(fixed[score.tune], region.start, region.end):
            tune = fixed[score.tune]
        else:
            tune = self._tunes.write(score, requests, region, fixed, rng, closeness, likeliest)
        return score.with_voices((*score.voices[: score.tune], tune, *score.voices[score.tune + 1 :]))

    def _read(self, score: Score, requests: Requests, region: Region, context: int) -> Grid:
        chords = requests.chords(*window(score, self._controls, region.start, region.end, context))
        return read_grid(
            score, self._controls, region.start, region.end, context, chords, self._style.follows_tune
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
        if not self._style.costs["network"]:
            return None
        given = np.zeros(grid.pitch.shape, np.intp)
        given[inside], tune = grid.pitch[inside], grid.pitch[:, score.tune]
        given[:, score.tune] = np.where(tune == FREE, grid.was[:, score.tune], tune) if present_tune else tune
        pinned = np.zeros(len(grid), int)
        for chord in requests.chords(*grid.span) if requests else ():
            pinned[grid.between(chord.start, chord.end)] = chord.core
        rows = network.inputs(score, grid, self._style.base, given, pinned)
        return network.predict(self._style.network, rows, part)

    def _voice(
        self,
        score: Score,
        requests: Requests,
        grid: Grid,
        choice: Choice,
        rng: np.random.Generator | None,
        anew: bool = False,
    ) -> tuple[Lattice, Array, list[Domains]]:
        """Voicings, a path through them (the likeliest without `rng`), and what the voices may sing."""
        style, layout, middle = self._style, layout_of(score.choir), grid.start.item(len(grid) // 2)
        constraints = gather(score, requests, layout, grid, style.costs)
        for beat in (choice.closeness >= _HOLD).nonzero()[0].tolist():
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
            voicing_guard(self._controls, score, found),
        )
        return found, trellis.particles(judge, critic.PARTICLES, rng, guard), constraints.singable

    def _figure(
        self, path: Lattice, singable: list[Domains], closeness: Array, rng: np.random.Generator | None
    ) -> list[list[Note]]:
        """Lines over all the beats, which agree with the fixed notes at every point."""
        grid, closeness = path.grid, np.minimum(_FIGURE_CLOSENESS * closeness, _FIRMEST_FIGURE)
        pitch, struck = self._style.figuration.write(path, singable, closeness, rng)
        if np.count_nonzero(grid.onset):
            # Where the tune has no new syllable, a voice that keeps its pitch holds it.
            struck[..., 0] &= ~((grid.onset == HOLDING) & ~grid.breath[grid.shifted(-1)])[:, None]
        np.copyto(struck[..., 0], grid.struck[..., 0], where=grid.pitch[..., 0] > 0)
        return notes_of(grid, pitch, struck)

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
