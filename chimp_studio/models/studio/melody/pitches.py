"""What the pitch network is told of each note: where it stands, and how it relates to earlier notes.

A relation is a signed sum of the pitches of some landmarks, such as the last note less the one before it.
So one product and one look-up give all the inputs, for all particles.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.studio.melody.network import Cases, Design
from chimp_studio.models.studio.melody.stanza import KINDS, METRES, PLACES, ROLES, SAME, TuneStanza
from chimp_studio.music import MODES, Key, Line

# Earlier notes: the last six; the one that is echoed, with its neighbours; those one and two bars ago, with
# the notes before them; the latest on a downbeat; the first of this line; the ends of the last two lines and
# of the echoed one.
_EARLIER = (
    *("p1", "p2", "p3", "p4", "p5", "p6"),
    *("echo", "echo1", "echo2", "echo_next"),
    *("bar", "bar1", "two", "two1", "downbeat"),
    *("opening", "end1", "end2", "echo_end"),
)
_LANDMARKS = [*_EARLIER, "tonic", "top", "low", "lowest"]
_DEGREE = 0  # in place of a reach: the sum is read as a degree of the major or minor scale
# Each relation, with the semitones up to which its sizes are told apart.
_INPUTS = {
    "p1 -tonic": _DEGREE,
    "p2 -tonic": _DEGREE,
    "p3 -tonic": _DEGREE,
    "p1 -p2": 9,
    "p2 -p3": 7,
    "p3 -p4": 5,
    "p4 -p5": 3,
    "p1 -p3": 7,
    "p1 -p4": 7,
    "p1 -p6": 7,
    "p1 -top": 15,
    "downbeat -tonic": _DEGREE,
    "p1 -opening": 7,
    "lowest -low": 5,
    "p1 -echo1": 5,
    "p2 -echo2": 1,
    "echo -echo1": 5,
    "echo_next -p1": 5,
    "p1 -bar1": 3,
    "p1 -two1": 3,
    "end1 -tonic": _DEGREE,
    "end2 -tonic": _DEGREE,
    "echo_end -tonic": _DEGREE,
}
# A candidate is viewed by how far it lies above each of these.
_VIEWS = {
    "p1": 13,
    "p2": 5,
    "tonic": _DEGREE,
    "top": 15,
    "low": 4,
    "downbeat": 9,
    "echo": 3,
    "p1 echo -echo1": 2,
    "p1 bar -bar1": 2,
    "p1 two -two1": 2,
}
_LONG = np.array((4, 6, 9, 12, 13, 19, 25))  # twelfths; the bounds between the classes of length
_TO_PEAK = 6
_WIDEST = 13  # semitones; wider steps are counted with this one
_STANDING = {
    "place": PLACES,
    "metre": METRES,
    "length": len(_LONG) + 1,
    "last_length": len(_LONG) + 1,
    "second_last_length": len(_LONG) + 1,
    "next_length": len(_LONG) + 1,
    "since_opening": 6,
    "to_close": 9,
    "role": ROLES,
    "role_at_close": 4 * ROLES,
    "parity": 4,
    "progress": 8,
    "kind": 4 * KINDS,
    "recalled": 3 * 4,
    "to_peak": _TO_PEAK + 3,
    "top": 24,
    "span": 12,
}
_CONTEXTS = (
    ("p1 -p2", "last_length", "second_last_length"),
    ("p1 -p2", "p2 -p3"),
    ("p1 -p2", "p1 -tonic"),
    ("to_close", "p1 -tonic"),
    ("length", "last_length", "since_opening"),
)
_HALF, _SPAN = 256, 1024  # a relation's part of the look-up table: its sums, and then as many unknowns


def _sizes(relations: dict[str, int]) -> dict[str, int]:
    """The last class of each is for a landmark that does not exist."""
    return {name: 2 * reach + 2 if reach else 25 for name, reach in relations.items()}


DESIGN = Design(_sizes(_INPUTS) | _STANDING, _sizes(_VIEWS), 128, 2 * 12 * (2 * _WIDEST + 1), _CONTEXTS)


class _Relations:
    def __init__(self, relations: dict[str, int], firsts: dict[str, int]) -> None:
        self.signs = np.zeros((len(relations), len(_LANDMARKS)), np.float32)
        table, sums = np.zeros((2, len(relations), _SPAN), np.intp), np.arange(-_HALF, _HALF)
        for at, ((name, reach), size) in enumerate(
            zip(relations.items(), _sizes(relations).values(), strict=True)
        ):
            for term in name.split():
                self.signs[at, _LANDMARKS.index(term.lstrip("-"))] = -1 if term[0] == "-" else 1
            table[:, at] = size - 1
            table[:, at, : len(sums)] = (
                sums.clip(-reach, reach) + reach if reach else (sums % 12, sums % 12 + 12)
            )
            table[:, at] += firsts[name]
        self.table = table.ravel()

    def origins(self, missing: Array, minor: Array) -> Array:
        """Note x relation: where a sum of zero is in the table. `missing` is note x landmark."""
        count, unknown = len(self.signs), missing @ abs(self.signs.T) > 0
        return (count * minor[:, None] + np.arange(count)) * _SPAN + _HALF + 2 * _HALF * unknown


_inputs, _views = _Relations(_INPUTS, DESIGN.first_row), _Relations(_VIEWS, DESIGN.first_column)


class Compass(NamedTuple):
    low: int
    top: int


@cache
def heard_in(key: Key) -> Array:
    """Each pitch as the network hears it. Modal tunes are too few to learn from, so a mode is heard as the
    major or minor scale, with its one odd degree exchanged."""
    pitches = np.arange(128)
    plain = Key(key.tonic_spelling - MODES["minor"] * key.minor, "minor" if key.minor else "major")
    heard = pitches.copy()
    for own, usual in zip(key.scale, plain.scale, strict=True):
        step = (usual - own + 6) % 12 - 6
        heard += step * ((pitches % 12 == own).astype(int) - (pitches % 12 == usual))
    return heard


def step_cells(key: Key, before: Array, after: Array) -> Array:
    """Steps are counted in major and minor, by their size and the degree that they leave."""
    heard = heard_in(key)
    degree = 12 * key.minor + (heard[before] - key.tonic) % 12
    return degree * (2 * _WIDEST + 1) + (heard[after] - heard[before]).clip(-_WIDEST, _WIDEST) + _WIDEST


class Notes:
    """The notes of a stanza, of which only the times need be known. `peaks` are those on the top pitch.

    `echoed` gives, for the notes that a link repeats, the note that each repeats.
    """

    def __init__(
        self, stanza: TuneStanza, notes: Line, compass: Compass, peaks: Sequence[int], echoed: dict[int, int]
    ) -> None:
        starts, index = np.array([note.start for note in notes]), np.arange(len(notes))
        times = [stanza.time(note.start) for note in notes]
        self.keys = [stanza.score.key_at(note.start) for note in notes]
        self.heard = np.array([heard_in(key) for key in self.keys])
        tonic, minor = np.array([(key.tonic, key.minor) for key in self.keys]).T
        self.line = line = np.array([stanza.line_at(note.start) for note in notes])
        first, last = line.searchsorted(line), line.searchsorted(line, "right") - 1
        self.closes = index == last
        kind, back, lag = np.array(stanza.echoes)[line].T
        bar = np.array([time.beat * time.beats for time in times])
        echo, one, two = (starts.searchsorted(starts - each, "right") - 1 for each in (lag, bar, 2 * bar))
        echo[lag == 0] = -1
        echo[list(echoed)], kind[list(echoed)] = list(echoed.values()), SAME
        self.kind = kind
        echo1, one1, two1 = (np.append(-1, each[:-1]) for each in (echo, one, two))
        echo1 = np.where(index == first, echo - 1, echo1)
        end2 = np.where(first > 0, first[first - 1] - 1, -1)
        echo_end = np.where(back > 0, line.searchsorted(line - back, "right") - 1, -1)
        following = np.where((echo >= 0) & ~self.closes, np.append(echo[1:], -1), -1)
        recent = (index - before for before in range(1, 7))
        echoes = echo, echo1, np.append(-1, echo1[:-1]), following
        downbeats = np.maximum.accumulate(np.where([time.offset == 0 for time in times], index, -1))
        bars = one, one1, two, two1, np.append(-1, downbeats[:-1])
        earlier = np.array((*recent, *echoes, *bars, first, first - 1, end2, echo_end)).T
        absent = (earlier < 0) | (earlier >= index[:, None])
        self.earlier = np.where(absent, 0, earlier)
        self.given = np.column_stack((tonic, self.heard[:, compass.top], self.heard[:, compass.low]))
        missing = np.column_stack((absent, np.zeros_like(self.given), index == 0))
        self._inputs, self._views = (each.origins(missing, minor) for each in (_inputs, _views))

        lengths = _LONG.searchsorted(
            [time.twelfths(note.duration) for time, note in zip(times, notes, strict=True)], "right"
        )
        role = np.array([stanza.role(number) for number in range(len(stanza.lines))])[line]
        near_close, to_peak = np.minimum(last - index, 3), np.full(len(notes), _TO_PEAK + 2)
        for peak in reversed(peaks):
            ahead = peak - index[line == line[peak]]
            to_peak[line == line[peak]] = np.where(ahead < 0, _TO_PEAK + 1, np.minimum(ahead, _TO_PEAK))
        standing = {
            "place": np.array([time.place for time in times]),
            "metre": np.array([time.metre for time in times]),
            "length": lengths,
            "last_length": np.roll(lengths, 1),
            "second_last_length": np.roll(lengths, 2),
            "next_length": np.roll(lengths, -1),
            "since_opening": np.minimum(index - first, 5),
            "to_close": np.minimum(last - index, 8),
            "role": role,
            "role_at_close": 4 * role + near_close,
            "parity": line % 2 + 2 * (line + 1 == stanza.halfway),
            "progress": np.array([stanza.progress(note.start) for note in notes]),
            "kind": 4 * kind + near_close,
            "recalled": 4 * stanza.recalled()[line] + near_close,
            "to_peak": to_peak,
            "top": 12 * minor + (self.given[:, 1] - tonic) % 12,
            "span": np.full(len(notes), min(max(compass.top - compass.low - 7, 0), 11)),
        }
        self.standing = np.array(DESIGN.rows(standing))

    def relations(self, at: Array | slice, landmarks: Array, candidates: Array) -> tuple[Array, Array]:
        """Input x case, and view x case x candidate; from landmark x case and case x candidate, as heard.

        `at` is each case's note, or a slice of one note for them all.
        """
        inputs, views = (each.signs.dot(landmarks).astype(np.intp) for each in (_inputs, _views))
        columns = _views.table.take((self._views[at].T - views)[:, :, None] + candidates)
        return _inputs.table.take(self._inputs[at].T + inputs), columns


def cases(stanza: TuneStanza, tune: Line) -> Cases:
    """The candidates reach a little beyond the compass, so that the network learns to keep within it."""
    pitches, index = np.array([note.pitch for note in tune]), np.arange(len(tune))
    compass = Compass(pitches.min(), pitches.max())
    notes = Notes(stanza, tune, compass, np.flatnonzero(pitches == compass.top).tolist(), {})
    heard, candidates = notes.heard[index, pitches], (compass.top + 2 - np.arange(24)).clip(0, 127)
    lowest = np.minimum.accumulate(np.append(heard[0], heard[:-1]))
    landmarks = np.vstack((heard[notes.earlier.T], notes.given.T, lowest))
    rows, columns = notes.relations(index, landmarks, notes.heard[:, candidates])
    chosen = compass.top + 2 - pitches
    before = np.roll(pitches, 1)
    cells = np.array([step_cells(*each, candidates) for each in zip(notes.keys, before, strict=True)])
    cells[0] = 0  # no step leads to the first note
    whole = np.vstack((rows, notes.standing)).T, columns.swapaxes(0, 1), cells, chosen
    return Cases(*(part[chosen < len(candidates)] for part in whole))
