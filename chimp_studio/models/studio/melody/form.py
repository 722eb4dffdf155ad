"""The form of a tune: which earlier line each one repeats, answers, or sings in sequence."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.studio.melody.network import Cases, Design, Network, draw
from chimp_studio.models.studio.melody.stanza import (
    ANSWER,
    KINDS,
    METRES,
    NEW,
    RHYME,
    RHYTHM,
    ROLES,
    SAME,
    SEQUENCE,
    Echo,
    TuneStanza,
)
from chimp_studio.music import Line, note_at, within

_REACH = 12  # lines
_ALIKE = 0.75  # the share of notes, or of steps, in which a likeness is heard
_FEWEST = 3  # notes, or steps, that make a motif
# The candidates: a new line, and then every kind of echo of every line within reach.
KIND = np.append(NEW, np.tile(np.arange(1, KINDS), _REACH))
BACK = np.append(0, np.arange(1, _REACH + 1).repeat(KINDS - 1))
DESIGN = Design(
    {
        "role": ROLES,
        "before": 9,
        "after": 9,
        "progress": 8,
        "metre": METRES,
        "bars": 5,
        "last_kind": KINDS,
        "last_back": 9,
    },
    {
        "back": KINDS * 9,
        "bars": KINDS * 17,
        "same_shape": KINDS * 2,
        "carries_on": KINDS * 2,
        "source_role": KINDS * ROLES,
        "source_kind": KINDS * KINDS,
    },
    16,
    KINDS,
)


def _lags(stanza: TuneStanza, number: int) -> Array:
    """By lines back: the ticks to the same place there, or 0 if that line lies otherwise in its bars."""
    line, lags = stanza.lines[number], np.zeros(_REACH + 1, int)
    stride = stanza.time(line.start).stride
    for back in range(1, min(number, _REACH) + 1):
        other = stanza.lines[number - back]
        ways = line.start - other.start, line.close - other.close
        lags[back] = next((lag for lag in ways if lag % stride == 0 and lag >= line.close - line.start), 0)
    return lags


def _question(stanza: TuneStanza, number: int, lags: Array) -> tuple[list[int], Array, Array]:
    line, last = stanza.lines[number], stanza.echoes[number - 1]
    time, sources = stanza.time(line.start), np.maximum(number - BACK, 0)
    bar = time.beat * time.beats
    inputs = {
        "role": stanza.role(number),
        "before": min(number, 8),
        "after": min(len(stanza.lines) - 1 - number, 8),
        "progress": stanza.progress(line.close),
        "metre": time.metre,
        "bars": min(round((line.end - line.start) / bar), 4),
        "last_kind": last.kind,
        "last_back": min(last.back, 8),
    }
    earlier = [(stanza.lines[at].close, stanza.role(at), stanza.echoes[at].kind) for at in range(number)]
    close, role, kind = np.array(earlier)[np.minimum(sources, number - 1)].T
    views = {
        "back": np.minimum(BACK, 8),
        "bars": np.minimum(lags[BACK] // bar, 16),
        "same_shape": line.close - close == lags[BACK],
        "carries_on": last.back == BACK,
        "source_role": role,
        "source_kind": kind,
    }
    columns = DESIGN.columns({name: KINDS * each + KIND for name, each in views.items()})
    return DESIGN.rows(inputs), columns, np.where((lags[BACK] > 0) | (KIND == NEW), KIND, -1)


def draw_echo(
    network: Network,
    stanza: TuneStanza,
    number: int,
    costs: Callable[[Array, Array], Array],
    rng: np.random.Generator,
) -> Echo:
    """`costs` is given each candidate's kind and its source line."""
    lags = _lags(stanza, number)
    if not lags.any():
        return Echo()
    logits = network.ask(*_question(stanza, number, lags)) - costs(KIND, number - BACK)
    choice = draw(logits, rng)
    return Echo(int(KIND[choice]), int(BACK[choice]), int(lags[BACK[choice]]))


def _likeness(tune: Line, stanza: TuneStanza, number: int, lag: int) -> int:
    line = stanza.lines[number]
    notes = within(tune, max(line.start, stanza.start + lag), line.close + 1)
    if len(notes) < _FEWEST:
        return NEW
    models = [note_at(tune, note.start - lag) or note._replace(pitch=0) for note in notes]
    pitches, earlier = (np.array([note.pitch for note in each]) for each in (notes, models))
    same, half = pitches == earlier, max(_FEWEST, len(notes) // 2)
    if same[:half].mean() >= _ALIKE:
        return SAME if same[half:].sum() >= _ALIKE * (len(same) - half) and same[-1] else ANSWER
    if same[-half:].mean() >= _ALIKE and same[-1]:
        return RHYME
    onsets = {note.start + lag for note in within(tune, notes[0].start - lag, line.close + 1 - lag)}
    in_time = len(onsets & {note.start for note in notes}) / max(len(onsets), len(notes))
    steps, model = (np.diff(each)[: max(_FEWEST + 1, 2 * len(notes) // 3)] for each in (pitches, earlier))
    parallel = (np.sign(steps) == np.sign(model)) & (abs(steps - model) <= 1)
    if in_time >= _ALIKE and parallel.mean() >= _ALIKE and np.count_nonzero(steps) >= _FEWEST - 1:
        return SEQUENCE
    return RHYTHM if in_time == 1 else NEW


def find_echoes(stanza: TuneStanza, tune: Line) -> None:
    """Name, in place, the closest likeness of each line. Of equals, one that carries on the last is best."""
    for number in range(1, len(stanza.lines)):
        lags, last = _lags(stanza, number).tolist(), stanza.echoes[number - 1]
        found = (
            Echo(_likeness(tune, stanza, number, lag), back, lag) for back, lag in enumerate(lags) if lag
        )
        stanza.echoes[number] = min(
            (echo for echo in found if echo.kind != NEW),
            key=lambda echo: (echo.kind, echo.back != last.back, echo.back % 2, echo.back),
            default=Echo(),
        )


def cases(stanza: TuneStanza) -> Iterator[Cases]:
    for number, echo in enumerate(stanza.echoes):
        if (lags := _lags(stanza, number)).any():
            chosen = np.argmax((echo.kind == KIND) & (echo.back == BACK))
            yield Cases(*(np.array([each]) for each in (*_question(stanza, number, lags), chosen)))
