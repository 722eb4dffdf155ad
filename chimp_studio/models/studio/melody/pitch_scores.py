"""Turns what is asked of a tune, and what is planned for it, into scores for its notes' pitches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from chimp_studio.harmony.sonorities import Array, holds
from chimp_studio.harmony.vocabulary import mask_of
from chimp_studio.models.controls import Link
from chimp_studio.models.protocol import Requests
from chimp_studio.models.studio.constraints import as_soft, voice_cost
from chimp_studio.models.studio.layout import layout_of
from chimp_studio.models.studio.melody.contour import peak_note
from chimp_studio.models.studio.melody.pitches import Compass
from chimp_studio.models.studio.melody.settings import UNWRITTEN, TuneSettings
from chimp_studio.models.studio.melody.stanza import TO_END, TuneStanza
from chimp_studio.models.studio.melody.words import Words
from chimp_studio.models.studio.weights import FORBIDDEN
from chimp_studio.music import Line, note_at
from chimp_studio.music.note import index_range


class PitchScores:
    """`scores` is note x state, where a state is one of `pitches`; -inf forbids.

    `linked` gives the note that a note must repeat, and by how many semitones higher. `peaks` are the notes
    on the top pitch, and `finals` those that end the tune, or end a line that will come again to end it.
    """

    def __init__(
        self,
        stanza: TuneStanza,
        requests: Requests,
        notes: Line,
        compass: Compass,
        links: Sequence[Link],
        settings: TuneSettings,
    ) -> None:
        score, costs = stanza.score, settings.costs
        self.stanza, self.notes, self.compass, self.settings = stanza, notes, compass, settings
        self.given = given = np.array([note.pitch for note in notes])
        self.free, singable = given == UNWRITTEN, layout_of(score.choir).domains[score.tune]
        self.pitches = pitches = np.array(sorted({*singable, *given[~self.free].tolist()}))
        self.peaks = np.flatnonzero(given == compass.top).tolist()
        index = {note.start: at for at, note in enumerate(notes)}
        self.linked = {
            at: (index[source], link.semitones)
            for link in reversed(links)
            for at in range(*index_range(notes, link.copy, link.copy + link.duration))
            if self.free[at] and (source := notes[at].start - link.copy + link.source) in index
        }
        words = Words(stanza, requests)
        self._important, self.slurred = words.important(notes), words.slurred(notes)

        self.scores = scores = self._requested(requests, (singable[0] <= pitches) & (pitches <= singable[-1]))
        scores -= costs["tune_outside"] * ((pitches < compass.low) | (pitches > compass.top))
        for at, note in enumerate(notes) if settings.closeness else ():
            if present := note_at(score.voices[score.tune], note.start):
                scores[at] += settings.closeness * (pitches == present.pitch)
        self.finals = self._save_tonic(index)
        scores[~self.free] = np.where(pitches == given[~self.free, None], 0, -np.inf)
        # A repeat's source must be what its copy may be.
        for at, (source, shift) in sorted(self.linked.items(), reverse=True):
            there = pitches.searchsorted(pitches + shift).clip(max=len(pitches) - 1)
            wanted = np.where(pitches[there] == pitches + shift, scores[at, there], FORBIDDEN).clip(FORBIDDEN)
            scores[source] = np.minimum(scores[source], wanted - wanted.max() + scores[source].max())

    def plan_peak(self, line: int, rng: np.random.Generator) -> None:
        """Give the top pitch to one note of this line, and to no other note."""
        costs, top = self.settings.costs, self.pitches == self.compass.top
        spots = self.free & (self.scores[:, top] >= 0).any(axis=1)
        spots[[*self.linked, *(source for source, _ in self.linked.values())]] = False
        if (peak := peak_note(self.stanza, self.notes, line, spots, self._important, costs, rng)) is not None:
            self.peaks = [peak]
            self.scores -= costs["tune_second_peak"] * top
            self.scores[peak] += 2 * costs["tune_second_peak"] * top

    def biases(self) -> Array:
        """Note x state: against notes outside the key or mode, and towards high notes for important words.

        Unlike a score, a bias tilts only its own note's choice, and the line does not go round it.
        """
        score, (costs, controls, *_), foreign = self.stanza.score, self.settings, {}
        keys = [score.key_at(note.start) for note in self.notes]
        for key in set(keys):
            raised = [(key.tonic - 1) % 12] * (key.mode == "minor")
            cost = costs["tune_accidental" if key.mode in ("major", "minor") else "tune_out_of_mode"]
            foreign[key] = ~holds(mask_of((*key.scale, *raised)), self.pitches % 12), cost
        outside, prices = (np.array(each) for each in zip(*map(foreign.__getitem__, keys), strict=True))
        adventure = np.array([controls.manner_at(note.start).adventure for note in self.notes])
        height = self.pitches.clip(*self.compass) - self.compass.low
        lift = costs["tune_important_word"] * (self._important - self._important.mean())[:, None] * height
        biases = (costs["tune_adventure"] * adventure - prices)[:, None] * outside + lift
        return (biases * self.free[:, None]).astype(np.float32)

    def _save_tonic(self, index: dict[int, int]) -> list[int]:
        """Keep the tonic for the end of the tune and of its first half. Returns the final notes."""
        stanza, costs, finals = self.stanza, self.settings.costs, []
        ending = stanza.recalled() == TO_END
        ending[-1] = True
        for number, line in enumerate(stanza.lines):
            if (at := index.get(line.close)) is None:
                continue
            tonic = self.pitches % 12 == stanza.score.key_at(line.close).tonic
            if ending[number] and stanza.end == stanza.score.length:
                self.scores[at] += costs["tune_foreseen_end"] * tonic
                finals.append(at)
            elif number != stanza.halfway - 1:
                self.scores[at] -= costs["tune_early_tonic"] * tonic
        return finals

    def _requested(self, requests: Requests, singable: Array) -> Array:
        """Where the bans leave nothing the range is kept, and the harmony then names the contradiction."""
        score, notes = self.stanza.score, self.notes
        voice, start, end = score.tune, notes[0].start, notes[-1].end
        allowed = np.tile(singable, (len(notes), 1))
        for ban in requests.bans(start, end):
            if ban.voice == voice:
                allowed[slice(*index_range(notes, ban.start, ban.end))] &= self.pitches != ban.pitch
        scores = np.where(np.where(allowed.any(axis=1, keepdims=True), allowed, singable), 0.0, -np.inf)
        for wanted in (*map(as_soft, requests.chords(start, end)), *requests.cadences(start, end)):
            if voice in wanted.voices:
                cost = voice_cost(wanted, self.pitches, True, voice == len(score.choir) - 1)
                scores[list(self._chord_notes(wanted.start, wanted.end))] -= cost
        return scores

    def _chord_notes(self, start: int, end: int) -> Iterator[int]:
        """The notes that belong to a chord: those on a beat, or all where chords follow the tune."""
        if end - start == 1:
            time = self.stanza.time(start)
            start -= time.offset % time.beat
        for at in range(*index_range(self.notes, start, end)):
            note, time = self.notes[at], self.stanza.time(self.notes[at].start)
            on_beat = note.start <= start or -time.offset % time.beat < note.duration
            if on_beat or self.settings.costs["chords_follow_tune"]:
                yield at
