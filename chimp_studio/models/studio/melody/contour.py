"""The habits of a style's whole tunes: their compass, their pace, and where their high point lies."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.costs import Costs
from chimp_studio.models.studio.melody.network import draw
from chimp_studio.models.studio.melody.pitches import Compass, heard_in
from chimp_studio.models.studio.melody.rhythm import PACES
from chimp_studio.models.studio.melody.stanza import METRES, TuneStanza
from chimp_studio.models.studio.weights import FORBIDDEN, Weights
from chimp_studio.music import SATB, Key, Line, Voice
from chimp_studio.music.note import index_range

_WIDEST = 20  # semitones
# Shares: of tunes in major and minor by their top note's degree and their span; by how far above the middle
# of the voice their lowest and highest notes lie; and in each kind of metre by their pace.
SHAPES = {"compass": (2, 12, _WIDEST + 1), "heights": (2, 37), "pace": (METRES, PACES)}
_UNSEEN = 1e-4  # the share of what no tune did


def _height(pitch: Array | int, voice: Voice) -> Array:
    return np.clip(pitch - round(voice.middle) + 18, 0, 36)


def count_habits(habits: Weights, stanza: TuneStanza, compass: Compass, pace: int, amount: float) -> None:
    key, tables = stanza.score.key, habits.tables
    degree = (heard_in(key)[compass.top] - key.tonic) % 12
    tables["compass"][int(key.minor), degree, min(compass.top - compass.low, _WIDEST)] += amount
    tables["heights"][(0, 1), _height(np.array(compass), SATB[0])] += amount
    tables["pace"][stanza.time(stanza.lines[0].close).metre, pace] += amount


def draw_pace(habits: Weights, stanza: TuneStanza, costs: Costs, rng: np.random.Generator) -> int:
    shares = habits.tables["pace"][stanza.time(stanza.lines[0].close).metre]
    # Too few hymns are in minor keys or modes to show that none of them skips.
    tilt = costs["tune_pace"] + costs["tune_pace_in_mode"] * (
        stanza.score.key_at(stanza.start).mode != "major"
    )
    return draw(np.log(shares + _UNSEEN) + tilt * np.arange(PACES), rng)


def draw_compass(
    habits: Weights,
    key: Key,
    voice: Voice,
    singable: Sequence[int],
    sung: Sequence[int],
    costs: Costs,
    rng: np.random.Generator,
) -> Compass:
    """One that suits the key and the voice, and holds the notes that are `sung` already."""
    top, span = np.array(singable)[:, None], np.arange(_WIDEST + 1)
    low, heights = top - span, habits.tables["heights"] + _UNSEEN
    degree = (heard_in(key)[top] - key.tonic) % 12
    logs = np.log(habits.tables["compass"][int(key.minor), degree, span] + _UNSEEN**2)
    logs += costs["tune_tessitura"] * np.log(
        heights[0, _height(low, voice)] * heights[1, _height(top, voice)]
    )
    logs += costs["tune_width"] * span
    # Each semitone that breaks a limit counts, so that the nearest compass is taken where none fits.
    beyond = np.maximum(singable[0] - low, 0) + np.maximum(span - costs["tune_compass"], 0)
    beyond = (
        beyond + np.maximum(top - voice.middle - costs["tune_ceiling"], 0) + ~np.isin(top % 12, key.scale)
    )
    if sung:
        beyond = beyond + np.maximum(low - min(sung), 0) + np.maximum(max(sung) - top, 0)
    row, width = divmod(draw((logs + FORBIDDEN / 100 * beyond).ravel(), rng), len(span))
    return Compass(min([max(singable[row] - width, singable[0]), *sung]), max([singable[row], *sung]))


def peak_line(stanza: TuneStanza, open_lines: Sequence[int], costs: Costs, rng: np.random.Generator) -> int:
    """The line of the high point. A refrain opens with it."""
    if costs["tune_refrain"] and stanza.halfway in open_lines and len(stanza.lines) >= 4:
        return stanza.halfway
    middles = np.array([stanza.lines[at].start + stanza.lines[at].close for at in open_lines]) / 2
    through = (middles - stanza.start) / (stanza.end - stanza.start)
    return open_lines[draw(-0.5 * ((through - costs["tune_peak"]) / costs["tune_peak_spread"]) ** 2, rng)]


def peak_note(
    stanza: TuneStanza,
    notes: Line,
    number: int,
    spots: Array,
    stress: Array,
    costs: Costs,
    rng: np.random.Generator,
) -> int | None:
    """One of the `spots` in a line: a strong, long note on an important word, with room to come down."""
    line = stanza.lines[number]
    first, last = index_range(notes, line.start, line.close)
    inside = [at for at in range(max(first, 1), last) if spots[at]]
    if not inside:
        return None
    times = [stanza.time(notes[at].start) for at in inside]
    merits = [
        costs["tune_peak_accent"]
        * ((time.offset % time.stride == 0) + (time.offset % time.beat == 0) + stress[at])
        + np.log(notes[at].duration)
        - costs["tune_peak_accent"] * max(0, 2 + 2 * (number == len(stanza.lines) - 1) - (last - at))
        for at, time in zip(inside, times, strict=True)
    ]
    return inside[draw(np.array(merits), rng)]
