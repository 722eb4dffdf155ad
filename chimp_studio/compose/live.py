"""Live harmony: the other voices for each note as it is played, knowing nothing of the next."""

from dataclasses import replace

import numpy as np

from chimp_studio.harmony.vocabulary import DOMINANT
from chimp_studio.models.controls import Controls
from chimp_studio.models.studio import critic
from chimp_studio.models.studio.constraints import BeatConstraints
from chimp_studio.models.studio.grid import MIDDLE, POINTS, read_grid
from chimp_studio.models.studio.layout import layout_of
from chimp_studio.models.studio.model import Studio
from chimp_studio.models.studio.shortlists import Choice
from chimp_studio.models.studio.style_file import style_of
from chimp_studio.music import PITCHES, QUARTER, SATB, Choir, Key, KeyChange, Meter, Score, lay_bars

_MEMORY = 3  # chords; as far back as the critic hears
_BAR = 4  # after the opening, the notes are taken as the beats of one bar after another


class LiveHarmony:
    def __init__(self, key: Key, controls: Controls, voice: int = 0, choir: Choir = SATB) -> None:
        self._style, self._layout, self._voice = style_of(controls), layout_of(choir), voice
        self._model = Studio(controls)
        bars = lay_bars(Meter(), 4 * _BAR * QUARTER)
        self._frame = Score(bars, ((),) * len(choir), (KeyChange(0, key),), choir=choir, tune=voice)
        self._grid = read_grid(self._frame, replace(controls, pulse=None), 0, self._frame.length)
        self._grid.place[_MEMORY:] = MIDDLE
        self._played: list[tuple[int, ...]] = []
        self._count = 0
        self._model.warm(self._frame)
        for pitch in self._layout.domains[voice]:
            domains = tuple((pitch,) if at == voice else each for at, each in enumerate(self._layout.domains))
            self._style.chain.pools(self._layout).pool(key.home, int(key.minor), domains, 0)

    def next(self, pitch: int) -> tuple[int, ...]:
        """A pitch for each voice, highest first, with the played one in its own."""
        now, layout, costs = min(self._count, _BAR + self._count % _BAR), self._layout, self._style.costs
        first = now - len(self._played)
        # The network is shown that the phrase goes on.
        grid = self._grid[first : now + _BAR]
        grid = replace(grid, pitch=np.zeros_like(grid.pitch), struck=np.ones_like(grid.struck))
        grid.pitch[: now - first] = (
            np.array(self._played, int).reshape(-1, layout.size, 1).repeat(POINTS, axis=2)
        )
        grid.pitch[now - first, self._voice] = min(max(pitch, PITCHES[0]), PITCHES[-1])
        heard = slice(now - first + 1)
        grid, chords = grid[heard], self._model.stages.chords(self._frame, grid, slice(0), heard)
        constraints, chain, last = (
            BeatConstraints.of_ranges(layout, len(grid)),
            self._style.chain,
            len(grid) - 1,
        )
        found, unary = chain.shortlists(layout, grid, constraints, Choice(np.zeros(len(grid)), chords), None)
        # Any note may be the last, so no discord is left hanging.
        unary -= costs["discord_at_breath"] * (
            (found.chords.family > DOMINANT) | (found.chords.inversion == 2)
        )
        scores = np.log(chain.trellis(found, unary, constraints).marginal(last) + 1e-300)
        factors = critic.critic_of(self._style.layers["critic"], found)(last, np.zeros((1, last), int))
        chosen = found.pitches[
            :, found.offsets[last] + (scores if factors is None else scores + factors[0]).argmax()
        ].tolist()
        self._played, self._count = [*self._played, tuple(chosen)][-_MEMORY:], self._count + 1
        chosen[self._voice] = pitch
        return tuple(chosen)
