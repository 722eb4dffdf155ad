"""Finds where the bars begin in music that starts on a file's first beat, perhaps with a pickup.

A network with one hidden layer gives each onset's probability of each place in the bar, from the rhythm,
melody and harmony around it. Each length of pickup is then scored by a weighted sum of the log probabilities
that it implies and of a few facts about itself. `pickup_training` learns both sets of weights.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from chimp_studio.files import resource
from chimp_studio.formats.reading.sheet import SheetNote
from chimp_studio.music import QUARTER, Meter

FILE = "pickups.npz"
PLACES = ("downbeat", "half bar", "last beat", "other beat", "after the last beat", "between beats")

_FEWEST_BARS, _FEWEST_ONSETS = 3, 6  # fewer tell too little to doubt the file
_FIRST_ONSETS, _LAST_ONSETS = 200, 50  # a long piece is judged by these
_OPENING_BARS = 4  # weighed again by themselves, since a hymn may lose its count at the end of a line
_GRID = QUARTER // 4  # a pickup is a whole number of sixteenths
_FLOOR = -5.0  # of a log probability, so that one syncopation cannot decide
_RHYTHM_REACH, _PITCH_REACH = 3, 1  # onsets on either side that the network sees
# The edges between classes: of lengths in beats, and of the tune's and the bass's steps in semitones.
_LENGTHS = (0.3, 0.45, 0.6, 0.9, 1.2, 1.8, 2.5, 3.5)
_TUNE_STEPS, _BASS_STEPS = (-2, 0, 1, 3), (1, 3, 5, 6, 7, 8, 10)


class PickupNetwork(NamedTuple):
    hidden: np.ndarray  # [feature, unit]
    hidden_bias: np.ndarray
    output: np.ndarray  # [unit, place]
    output_bias: np.ndarray

    def forward(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The hidden units, and log P(place), for each row."""
        units = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        scores = units @ self.output + self.output_bias
        return units, scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)


class Onsets:
    """The `ticks` at which notes begin, the `gaps` until the next, and the network's `features` of each."""

    def __init__(self, tones: Sequence[SheetNote], meter: Meter) -> None:
        self.meter, self.end = meter, max(tone.end for tone in tones)
        notes = np.array([(tone.start, tone.end, tone.pitch) for tone in tones])
        ticks = np.unique(notes[:, 0])
        skipped = slice(_FIRST_ONSETS, -_LAST_ONSETS)
        self.ticks, self.gaps = np.delete(ticks, skipped), np.delete(np.diff(ticks, append=self.end), skipped)
        pitches = _pitch_features(self.ticks, notes[np.isin(notes[:, 0], self.ticks)])
        index, beats = np.arange(len(self.ticks)), meter.bar_ticks // meter.beat_ticks
        kind = (beats == 2, beats == 3, beats == 4, meter.compound, meter.bottom <= 2)
        columns = (
            *_around(self._rhythm_features(), _RHYTHM_REACH),
            *_around(pitches, _PITCH_REACH),
            _classes(index, (1, 2, 3)),
            _classes(index[::-1], (1, 2, 3)),
            np.tile(kind, (len(index), 1)),
        )
        self.features = np.column_stack(columns).astype(np.float32)

    def _rhythm_features(self) -> np.ndarray:
        gaps = self.gaps
        lengths = _classes(gaps / self.meter.beat_ticks, _LENGTHS)
        relative = np.log2(gaps / np.median(gaps))
        return np.column_stack((lengths, relative, gaps > _before(gaps), gaps < _before(gaps)))

    def pickups(self) -> list[int]:
        """None at all, and each that would put the first barline at a note."""
        return sorted({0, *(int(t) for t in self.ticks if t < self.meter.bar_ticks and t % _GRID == 0)})

    def evidence(self, network: PickupNetwork) -> np.ndarray:
        """[pickup, kind of evidence], for each of `pickups`."""
        ticks, full = self.ticks, self.meter.bar_ticks
        log_probabilities = np.maximum(network.forward(self.features)[1], _FLOOR)
        rows = []
        for pickup in self.pickups():
            offsets = (ticks - pickup) % full
            fit = log_probabilities[np.arange(len(ticks)), places(offsets, self.meter)]
            across_barlines = (offsets > 0) & (offsets + self.gaps > full)
            fits = fit.sum() / len(fit) ** 0.5, fit[ticks < _OPENING_BARS * full].sum() / _OPENING_BARS
            edges = fit[:2].sum(), fit[-2:].sum()
            length = not pickup, 0 < pickup <= self.meter.beat_ticks, 2 * pickup == full, 2 * pickup > full
            last_bar = (self.end - pickup) % full == 0, pickup > 0 and self.end % full == 0
            rows.append((*fits, *edges, *length, *last_bar, across_barlines.sum() ** 0.5))
        return np.array(rows, float)


class PickupModel(NamedTuple):
    network: PickupNetwork
    weights: np.ndarray  # [kind of evidence]

    def pickup(self, onsets: Onsets) -> int:
        return onsets.pickups()[int(np.argmax(onsets.evidence(self.network) @ self.weights))]


@cache
def shipped() -> PickupModel:
    with np.load(resource(FILE)) as saved:
        return PickupModel(
            PickupNetwork(*(saved[name].astype(np.float32) for name in PickupNetwork._fields)),
            saved["weights"],
        )


def pickup_of(tones: Sequence[SheetNote], meter: Meter) -> int:
    """In ticks; 0 for none."""
    starts = {tone.start for tone in tones}
    if len(starts) < _FEWEST_ONSETS or max(tone.end for tone in tones) < _FEWEST_BARS * meter.bar_ticks:
        return 0
    return shipped().pickup(Onsets(tones, meter))


def places(offsets: np.ndarray, meter: Meter) -> np.ndarray:
    """The index in PLACES of each offset into a bar."""
    last_beat = meter.bar_ticks - meter.beat_ticks
    on_beat = offsets % meter.beat_ticks == 0
    cases = offsets == 0, 2 * offsets == meter.bar_ticks, offsets == last_beat, on_beat, offsets > last_beat
    return np.select(cases, range(len(cases)), len(cases))


def _pitch_features(ticks: np.ndarray, notes: np.ndarray) -> np.ndarray:
    """The last note of the bass stands for the tonic."""
    starts, ends, pitches = notes.T
    sounding = (starts <= ticks[:, None]) & (ticks[:, None] < ends)  # [onset, note]
    tune = np.array([pitches[row].max() for row in sounding])
    bass = np.array([pitches[row].min() for row in sounding])
    degrees = sounding @ np.eye(12, dtype=bool)[(pitches - bass[-1]) % 12]  # [onset, semitones above tonic]
    above_bass = np.take_along_axis(degrees, (bass[:, None] - bass[-1] + np.arange(12)) % 12, axis=1)
    chordal, new = sounding.sum(1) > 1, (degrees & ~_before(degrees)).sum(1)
    columns = {
        "step of the tune": _classes(tune - _before(tune), _TUNE_STEPS),
        "step of the bass": _classes((bass - _before(bass)) % 12, _BASS_STEPS) * chordal[:, None],
        "new pitch classes": new * chordal / 2,
        "same harmony": (new == 0) & chordal,
        "six-four": above_bass[:, 5] & above_bass[:, 9],
        "root position": above_bass[:, 7],
        "share of notes struck": (starts == ticks[:, None]).sum(1) / sounding.sum(1),
        "tune in the tonic chord": np.isin((tune - bass[-1]) % 12, (0, 3, 4, 7)),
        "tonic chord": degrees[:, 0] & degrees[:, 7],
        "leading note": degrees[:, 11],
    }
    return np.column_stack(list(columns.values()))


def _classes(values: np.ndarray, edges: Sequence[float]) -> np.ndarray:
    return np.eye(len(edges) + 1)[np.digitize(values, edges)]


def _before(values: np.ndarray) -> np.ndarray:
    return np.concatenate((values[:1], values[:-1]))


def _around(rows: np.ndarray, reach: int) -> list[np.ndarray]:
    padded = np.pad(rows, ((reach, reach), (0, 0)))
    return [padded[shift : shift + len(rows)] for shift in range(2 * reach + 1)]
