"""Fills the gaps in a tune with notes that have their times, and no pitches yet."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from chimp_studio.models.controls import Link
from chimp_studio.models.protocol import Requests
from chimp_studio.models.studio.melody.network import Network, draw, sharpened
from chimp_studio.models.studio.melody.rhythm import SHORTEST, Question, Rhythm
from chimp_studio.models.studio.melody.settings import UNWRITTEN, TuneSettings
from chimp_studio.models.studio.melody.stanza import TuneStanza
from chimp_studio.models.studio.melody.words import Words
from chimp_studio.music import REST, Line, Note, Region, note_at, within
from chimp_studio.music.note import gaps


class Timing:
    """A note is struck on every syllable, and wherever a request begins or ends."""

    def __init__(
        self,
        stanza: TuneStanza,
        requests: Requests,
        region: Region,
        links: Sequence[Link],
        settings: TuneSettings,
    ) -> None:
        score, (start, end, _) = stanza.score, region
        self._stanza, self._region, self._links, self._settings = stanza, region, links, settings
        self._words = Words(stanza, requests)
        spans: list[tuple[int, ...]] = [
            *(chord[:2] for chord in requests.chords(start, end)),
            *(ban[:2] for ban in requests.bans(start, end)),
            *(line[1:] for line in stanza.lines),
        ]
        stops = {end, *self._words.onsets, *(change.tick for change in score.keys)}.union(*spans)
        # A link may end within a line's last note, which is then held on.
        edges = (tick + part for link in links for tick in link[:2] for part in (0, link.duration))
        stops.update(tick for tick in edges if tick < stanza.lines[stanza.line_at(tick)].close)
        # What a repeat must strike, its source must strike too.
        for link in reversed(links):
            stops |= {
                tick - link.copy + link.source for tick in stops if 0 <= tick - link.copy < link.duration
            }
        self._stops = sorted(stops)

    def write(self, network: Network, fixed: Line, pace: int, rng: np.random.Generator) -> Line:
        """The stanza's fixed notes, without rests, and UNWRITTEN ones in the region's gaps."""
        stanza, (start, end, _) = self._stanza, self._region
        kept = (note.clipped(stanza.start, stanza.end) for note in within(fixed, stanza.start, stanza.end))
        holes = (gap._replace(pitch=UNWRITTEN) for gap in gaps(fixed, start, end))
        rhythm, notes = Rhythm(stanza, pace), list[Note]()
        for part in sorted((*(note for note in kept if note.pitch != REST), *holes)):
            tick = part.start
            while tick < part.end:
                rhythm.strike(tick)
                until = (
                    part.end if part.pitch != UNWRITTEN else self._next(network, rhythm, notes, part.end, rng)
                )
                notes.append(Note(tick, until - tick, part.pitch))
                tick = until
        return tuple(notes)

    def _next(
        self, network: Network, rhythm: Rhythm, notes: list[Note], end: int, rng: np.random.Generator
    ) -> int:
        tick, stanza = rhythm.onsets[-1], self._stanza
        stop = min(end, self._stops[bisect_right(self._stops, tick)])
        if tick >= stanza.lines[stanza.line_at(tick)].close:
            return stop
        for link in self._links:
            if 0 <= tick - link.copy < link.duration and (
                model := note_at(tuple(notes), tick - link.copy + link.source)
            ):
                return min(stop, model.end - link.source + link.copy)
        if stop - tick < 2 * SHORTEST:
            return stop
        question = rhythm.question()
        logits = sharpened(
            network.ask(*question[:3]), self._settings.temperature, self._settings.costs["tune_usual_rhythm"]
        )
        # A note that would run past the stop ends there.
        late = question.ticks >= stop
        usable = (question.cells >= 0) & (late | (question.ticks <= stop - SHORTEST))
        if not np.count_nonzero(usable):
            return stop
        logits = np.where(usable, logits + self._biases(tick, question, late), -np.inf)
        return min(stop, int(question.ticks[draw(logits, rng)]))

    def _biases(self, tick: int, question: Question, late: np.ndarray) -> np.ndarray:
        costs, controls, closeness, _ = self._settings
        score, ornament = self._stanza.score, controls.manner_at(tick).ornament
        effect = (
            costs["tune_plain"] + costs["tune_plainest"] * ornament**2
            if ornament < 0
            else costs["tune_florid"]
        )
        gain = ornament * effect * question.off_beat if ornament else 0
        if self._words.under(tick):
            gain = gain - np.where(question.off_beat, costs["tune_slur"], costs["tune_melisma"])
        time = self._stanza.time(tick)
        long = question.ticks >= tick + time.beat * (1 if time.compound else 3)
        gain = np.where(late, 0.0, np.where(long, gain - costs["tune_long_note"], gain))
        if closeness > 0 and (present := note_at(score.voices[score.tune], tick)):
            gain += closeness * (question.ticks == present.end)
        return gain
