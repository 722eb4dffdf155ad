"""A score as arrays: what each voice sings at every moment when any voice changes."""

from functools import cached_property

import numpy as np

from chimp_studio.harmony.note_arrays import NoteArrays
from chimp_studio.harmony.sonorities import Array
from chimp_studio.music import REST, Note, Score, bar_index, within
from chimp_studio.music.score import marks_between

_SILENCE = Note(-1, 0, REST)


class Slices:
    """The moments between two ticks. Arrays are by moment, or voice x moment; the last moment is silent."""

    def __init__(self, score: Score, start: int, end: int) -> None:
        self.score, self.lines = score, [within(line, start, end) for line in score.voices]
        notes = self._notes = NoteArrays([(_SILENCE, *line) for line in self.lines])
        edges = np.concatenate((notes.starts, notes.starts + notes.durations)).tolist()
        self.ticks = np.array(sorted(set(edges))[1:], int)
        self._latest = notes.latest(self.ticks)
        self.starts, self.durations, self.pitches = notes.columns[:3].take(self._latest, axis=1)
        self.sounding = (self.ticks < self.starts + self.durations) & (self.pitches != REST)
        self.struck = self.sounding & (self.starts == self.ticks)

    @classmethod
    def of(cls, score: Score) -> "Slices":
        return cls(score, score.bars[0].start, score.length)

    @cached_property
    def notes(self) -> list[Array]:
        """For each voice: start, duration and pitch x note, with a silence before the first."""
        return np.split(self._notes.columns[:3], self._notes.firsts[1:], axis=1)

    @cached_property
    def index(self) -> Array:
        """The place of each moment's note among its voice's `notes`."""
        return self._latest - self._notes.firsts[:, None]

    def by_moment(self, by_note: list[Array]) -> Array:
        """From an array for each voice, whose last axis is that of its `notes`."""
        return np.array([each[..., index] for each, index in zip(by_note, self.index, strict=True)])

    @cached_property
    def steps(self) -> tuple[Array, Array]:
        """The semitones to each sounding note from the one before, and on to the next; 0 beside a rest."""
        both = []
        for start, duration, pitch in self.notes:
            joined = (start[:-1] + duration[:-1] == start[1:]) & (pitch[:-1] != REST) & (pitch[1:] != REST)
            steps = np.concatenate(([0], np.diff(pitch) * joined, [0]))
            both.append(np.array((steps[:-1], steps[1:])))
        arriving, leaving = self.by_moment(both).swapaxes(0, 1)
        return arriving, leaving

    @cached_property
    def metre(self) -> Array:
        """The length of the beat, how far into it the moment is, and its strength."""
        bars = self.score.bars
        found = ((bars[bar_index(bars, tick)], tick) for tick in self.ticks.tolist())
        rows = [(beat := bar.meter.beat_ticks, bar.offset(at) % beat, bar.strength(at)) for bar, at in found]
        return np.array(rows, int).reshape(-1, 3).T

    @cached_property
    def harmonic(self) -> Array:
        """The moments that are heard as chords: all voices sound, and strike together or on a beat."""
        return self.sounding.all(axis=0) & ((self.metre[1] == 0) | self.struck.all(axis=0))

    @cached_property
    def continues(self) -> Array:
        """Whether each moment is in the same phrase as the one before."""
        return ~np.isin(self.ticks, [phrase.end for phrase in self.score.phrases])


def excerpt(score: Score, first: int, after: int) -> Score:
    """The music of the bars from the index `first` up to `after`, at its own ticks."""
    bars = score.bars[max(0, first) : after]
    start, end = bars[0].start, bars[-1].end
    return Score(
        bars,
        tuple(within(line, start, end) for line in score.voices),
        score.keys,
        phrases=score.phrases_within(start, end),
        chords=score.chord_pins_within(start, end),
        choir=score.choir,
        tune=score.tune,
        figures=marks_between(score.figures, start, end),
    )
