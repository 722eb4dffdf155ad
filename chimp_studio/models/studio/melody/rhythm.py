"""The rhythm of a tune, chosen note by note: how long until the next one is struck."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.studio.melody.network import Cases, Design
from chimp_studio.models.studio.melody.stanza import KINDS, METRES, PLACES, ROLES, TWELFTHS, Time, TuneStanza
from chimp_studio.music import QUARTER

LONGEST = 4 * TWELFTHS
SHORTEST = QUARTER // 4  # ticks
# A tune's pace is the share of its notes that are off the beat, in classes; the last is for a tune that
# skips, with more than this share on sixteenths.
_PACES, _SKIPPING = (0.02, 0.1, 0.2, 0.35), 0.1
PACES = len(_PACES) + 2
_LENGTHS = np.arange(1, LONGEST + 1)
# The class of each length; class 0 is for a note before the line.
_CLASS = [0, *(1 + np.searchsorted((4, 5, 7, 9, 10, 13, 19, 25, 37), _LENGTHS, "right")).tolist()]
_CLASSES = _CLASS[-1] + 1
_OWED = range(-3, 10)  # notes that a line lacks to be as long as its model
DESIGN = Design(
    {
        "place": PLACES,
        "metre": METRES,
        "broad": 2,
        "pace": PACES,
        "role": ROLES,
        "kind": KINDS,
        "strayed": 3 * KINDS,
        "lead": 17,
        "close_place": PLACES,
        "hold": 9,
        "to_close": LONGEST + 13,
        "notes": 13,
        "owed": len(_OWED) + 1,
        "last": _CLASSES,
        "second_last": _CLASSES,
        "third_last": _CLASSES,
    },
    {"length": LONGEST, "landing": PLACES, "left": 2 * TWELFTHS + 1, "echo": 4, "bar": 4, "two_bars": 4},
    48,
    PLACES * LONGEST,
    (("last", "second_last", "third_last"), ("last", "to_close"), ("place",)),
)


class Question(NamedTuple):
    """The candidates are the `ticks` at which the next note might begin; the rest is as in `Cases`."""

    rows: list[int]
    columns: Array
    cells: Array
    ticks: Array
    off_beat: Array


def pace_of(stanza: TuneStanza, onsets: Iterable[int]) -> int:
    times = [stanza.time(tick) for tick in onsets]
    off_beat = [time for time in times if time.place % TWELFTHS]
    if sum(time.place % (4 if time.compound else 6) > 0 for time in off_beat) / len(times) > _SKIPPING:
        return PACES - 1
    return bisect_right(_PACES, len(off_beat) / len(times))


def _step(beat: int) -> int:
    """The twelfths between the places of a beat: no triplets, and nothing shorter than a sixteenth."""
    steps = (2, 4) if beat % 9 == 0 else (3, 6)
    return next((step for step in steps if step * beat >= TWELFTHS * SHORTEST), TWELFTHS)


class Rhythm:
    """The onsets of a stanza so far."""

    def __init__(self, stanza: TuneStanza, pace: int) -> None:
        self._stanza, self._pace = stanza, pace
        self.onsets: list[int] = []
        self._struck = np.zeros(stanza.end - stanza.start + 1, np.int8)

    def strike(self, tick: int) -> None:
        self.onsets.append(tick)
        self._struck[tick - self._stanza.start] = 1

    def question(self) -> Question:
        """Of the note that was struck last."""
        stanza, onsets, tick = self._stanza, self.onsets, self.onsets[-1]
        number, time = stanza.line_at(tick), stanza.time(tick)
        line, echo = stanza.lines[number], stanza.echoes[number]
        sung = onsets[bisect_left(onsets, line.start) :]
        lengths = [
            _CLASS[min(time.twelfths(after - before), LONGEST)] for before, after in pairwise(sung[-4:])
        ]
        third_last, second_last, last = [0, 0, 0, *lengths][-3:]
        left, (distances, off_beat, cells, columns) = time.twelfths(line.close - tick), _lengths_from(time)
        ticks = tick + distances
        echoed = (each - echo.lag - stanza.start for each in sung)
        strayed = sum(at >= 0 and not self._struck[at] for at in echoed) if echo.lag else 0
        inputs = {
            "place": time.place,
            "metre": time.metre,
            "broad": time.beat >= 2 * QUARTER,
            "pace": self._pace,
            "role": stanza.role(number),
            "kind": echo.kind,
            "strayed": 3 * echo.kind + min(strayed, 2),
            "lead": min((line.close - line.start) // time.beat, 16),
            "close_place": stanza.time(line.close).place,
            "hold": min(2 * (line.end - line.close) // time.beat, 8),
            "to_close": min(left, LONGEST + min((left - 1) // TWELFTHS - 3, 12)) if left > LONGEST else left,
            "notes": min(len(sung) - 1, 12),
            "owed": self._owed(number, len(sung)),
            "last": last,
            "second_last": second_last,
            "third_last": third_last,
        }
        bar, columns = time.beat * time.beats, columns.copy()
        columns[2] += _left_classes(left)
        for row, lag in enumerate((echo.lag, bar, 2 * bar), 3):
            if lag and tick >= stanza.start + lag:
                columns[row] += _as_before(
                    self._struck.take(ticks - (stanza.start + lag), mode="clip").tobytes()
                )
        return Question(
            DESIGN.rows(inputs), columns, np.where(ticks <= line.close, cells, -1), ticks, off_beat
        )

    def _owed(self, number: int, sung: int) -> int:
        """A line has about as many syllables as the one that it echoes, or else as the last but one."""
        if not number:
            return len(_OWED)
        model = self._stanza.lines[number - (self._stanza.echoes[number].back or min(number, 2))]
        owed = bisect_left(self.onsets, model.end) - bisect_left(self.onsets, model.start) - sung
        return min(max(owed, _OWED[0]), _OWED[-1]) - _OWED[0]


@lru_cache(maxsize=512)
def _lengths_from(time: Time) -> tuple[Array, Array, Array, Array]:
    """For each length: its ticks, whether it ends off the beat, its cell, and its columns with no echo."""
    landing, none = time.twelfths(time.offset) + _LENGTHS, 0 * _LENGTHS
    distances = landing * time.beat // TWELFTHS - time.offset
    usual = (landing % _step(time.beat) == 0) & (distances >= SHORTEST)
    views = {"length": _LENGTHS - 1, "landing": time.first_place + landing % time.cycle}
    columns = DESIGN.columns(dict.fromkeys(DESIGN.first_column, none) | views)
    return (
        distances,
        landing % TWELFTHS > 0,
        np.where(usual, time.place * LONGEST - 1 + _LENGTHS, -1),
        columns,
    )


@lru_cache(maxsize=256)
def _left_classes(left: int) -> Array:
    return np.minimum(abs(left - _LENGTHS), 2 * TWELFTHS)


@lru_cache(maxsize=512)
def _as_before(struck: bytes) -> Array:
    """Of the onsets some while earlier: 1 with none, 2 with the next, 3 with a later. Class 0 is unknown."""
    onsets = np.frombuffer(struck, np.int8)
    classes = 1 + 2 * onsets.astype(np.intp)
    classes[onsets.argmax()] -= onsets.max()
    return classes


def cases(stanza: TuneStanza, onsets: list[int]) -> Iterator[Cases]:
    rhythm = Rhythm(stanza, pace_of(stanza, onsets))
    for tick, following in pairwise(onsets):
        rhythm.strike(tick)
        if following <= stanza.lines[stanza.line_at(tick)].close:
            rows, columns, cells, ticks, _ = rhythm.question()
            if (hit := (cells >= 0) & (ticks == following)).any():
                yield Cases(*(np.array([each]) for each in (rows, columns, cells, hit.argmax())))
