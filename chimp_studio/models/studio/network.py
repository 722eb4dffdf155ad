"""A small network that reads a tune both ways, and says which chords would suit each beat.

Each beat is the sum of an embedding for each of its features. Residual layers then mix in the beats on
either side, at growing distances, and a softmax gives the chord: its family, root and inversion.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from chimp_studio.files import resource
from chimp_studio.harmony.sonorities import CLASS, FAMILY, KIND, ROOT, Array
from chimp_studio.harmony.vocabulary import DIMINISHED, FAMILIES, MINOR, MINOR_SEVENTH, transposed
from chimp_studio.models.costs import Costs, built_in_costs
from chimp_studio.models.studio.grid import ACCENTS, FREE, LENGTHS, ONSETS, PLACES, Grid
from chimp_studio.models.studio.stresses import STRESSES, UNKNOWN, stresses
from chimp_studio.models.studio.voicings import CHORDS
from chimp_studio.models.studio.weights import Weights, clipped
from chimp_studio.music import FOREVER, MODES, QUARTER, REST, Score, note_at, within
from chimp_studio.music.note import index_range

FILE = "styles/chords.npz"
CONTEXT = 8  # beats read on either side; those further off hardly change an answer
CHANNELS = 96
DISTANCES = (1, 1, 2, 4, 1)  # from a beat to the two that each layer mixes in
_STYLES = list(built_in_costs())
_NO_DEGREE, _DEGREES, _STEPS = 12, 13, 16
_SHARES, _AROUND = 8, 48 * QUARTER  # steps of a tune's character, and how far off it is heard
# By 128 times the tonic, plus a pitch. A rest is the entry before.
_DEGREE_OF_PITCH = np.where(
    np.arange(128) % 127, CLASS[np.arange(128) - np.arange(12)[:, None]], _NO_DEGREE
).ravel()
_ROOT, _FAMILY = np.where(KIND, ROOT, _NO_DEGREE), np.where(KIND, FAMILY[KIND], FAMILIES)
# What is not known has a feature's last row.
_FEATURES = {
    "style": len(_STYLES),
    "mode": len(MODES),
    "key": 12,
    "metre": 8,
    "leaps": _SHARES,
    "repeats": _SHARES,
    "dotted": _SHARES,
    "accent": ACCENTS,
    "place": PLACES,
    "length": LENGTHS,
    "onset": ONSETS,
    "stress": STRESSES,
    "breath": 2,
    "to_close": CONTEXT + 1,
    "phrases_before": 4,
    "phrases_after": 4,
    "closing_degree": _DEGREES,
    "last_degree": _DEGREES,
    "tune": 2 * _DEGREES,
    "tune_before": _DEGREES**2,
    "tune_after": _DEGREES**2,
    "tune_accent": _DEGREES * ACCENTS,
    "tune_place": _DEGREES * PLACES,
    "tune_later": _DEGREES,
    "tune_struck": 2,
    "tune_height": _STEPS,
    "tune_step": _STEPS,
    "inner": _DEGREES,
    "inner_later": _DEGREES,
    "bass": 2 * _DEGREES,
    "bass_later": _DEGREES,
    "root": _DEGREES,
    "family": FAMILIES + 1,
}
_FIRST_ROW = np.cumsum([0, *_FEATURES.values()])
SHAPES = {
    "embedding": (int(_FIRST_ROW[-1]), CHANNELS),
    "mixing": (len(DISTANCES), 3 * CHANNELS, CHANNELS),
    "mixing_bias": (len(DISTANCES), CHANNELS),
    "output": (CHANNELS, CHORDS),
    "output_bias": (CHORDS,),
}


@cache
def shipped() -> Weights:
    with np.load(resource(FILE)) as archive:
        return Weights(SHAPES, archive["weights"].astype(np.float32))


def inputs(score: Score, grid: Grid, style: str, given: Array, chords: Array) -> Array:
    """Beat x feature: rows of the embedding.

    `given` is beat x voice x point, with 0 where a pitch is not known. `chords` is the pitch classes of each
    beat's pinned chord, or 0. A tune in an inner voice is heard as if it were on top.
    """
    count, lowest, zeros = len(grid), given.shape[1] - 1, np.zeros(len(grid), np.intp)
    lead, (start, _), last = score.tune % lowest, grid.span, grid.start.item(-1)
    middle, beats, before = grid.start.item(count // 2), grid.shifted(0), grid.shifted(-1)
    on_beat, _, half, leading = _DEGREE_OF_PITCH[given.T + 128 * grid.tonic]
    later, tune = np.where(half != on_beat, half, leading), given[:, lead, 0]
    degree, has_tune = on_beat[lead], bool(np.count_nonzero(tune))
    inner = inner_later = zeros + _NO_DEGREE
    for voice in reversed(range(lowest)):
        if voice != lead and np.count_nonzero(known := on_beat[voice] - _NO_DEGREE):
            inner, inner_later = (
                np.where(known, on_beat[voice], inner),
                np.where(known, later[voice], inner_later),
            )
    to_close, closing_degree = zeros + CONTEXT, zeros + _NO_DEGREE
    for close in reversed(grid.closing.nonzero()[0].tolist()):
        near = slice(max(0, close - CONTEXT + 1), close + 1)
        to_close[near], closing_degree[near] = close - beats[near], degree[close]
    first, after = index_range(score.phrases, start, last)
    phrase = np.array([phrase.end for phrase in score.phrases[first:after]]).searchsorted(grid.start, "right")
    phrases = [(min(at, 3), min(max(len(score.phrases) - 1 - at, 0), 3)) for at in range(first, after + 1)]
    final = note_at(score.voices[lead], score.phrases[-1].tick) if score.phrases and has_tune else None
    meter, stressed = score.bar_at(middle).meter, stresses(score, start, last + 1)
    sung, pinned = tune > 0, transposed(chords, -grid.tonic) if np.count_nonzero(chords) else 0
    by_degree, by_mode = _DEGREES * degree, _DEGREES * grid.minor
    phrases_before, phrases_after = np.array(phrases)[phrase].T
    columns = {
        "style": _STYLES.index(style),
        "mode": grid.mode,
        "key": grid.tonic,
        "metre": 4 * (meter.unit_ticks == QUARTER) + 2 * meter.compound + (meter.top in (3, 9)),
        **_character(score, lead, middle if has_tune else -FOREVER),
        "accent": grid.accent,
        "place": grid.place,
        "length": grid.length,
        "onset": grid.onset,
        "stress": [stressed.get(tick, UNKNOWN) for tick in grid.start.tolist()] if stressed else UNKNOWN,
        "breath": grid.breath,
        "to_close": to_close,
        "phrases_before": phrases_before,
        "phrases_after": phrases_after,
        "closing_degree": closing_degree,
        "last_degree": CLASS[final.pitch - grid.tonic] if final and final.pitch > 0 else _NO_DEGREE,
        "tune": by_mode + degree,
        "tune_before": by_degree + degree[before],
        "tune_after": by_degree + degree[grid.shifted(1)],
        "tune_accent": _DEGREES * grid.accent + degree,
        "tune_place": _DEGREES * grid.place + degree,
        "tune_later": later[lead],
        "tune_struck": grid.was_struck[:, lead, 0] & sung,
        "tune_height": _heights(round(score.choir[lead].middle))[tune],
        "tune_step": np.where(sung & sung[before], clipped(tune - tune[before], 7), _STEPS - 1),
        "inner": inner,
        "inner_later": inner_later,
        "bass": by_mode + on_beat[lowest],
        "bass_later": later[lowest],
        "root": _ROOT[pinned],
        "family": _FAMILY[pinned],
    }
    rows = np.empty((len(_FEATURES), count), np.intp)
    for row, name in enumerate(_FEATURES):
        rows[row] = columns[name]
    rows += _FIRST_ROW[:-1, None]
    return rows.T


@cache
def _heights(middle: int) -> Array:
    """By pitch, from the middle of the voice's range, so that a tenor's tune is heard as a soprano's."""
    heights = clipped((np.arange(128) - middle) // 2, 7)
    heights[[FREE, REST]] = _STEPS - 1
    return heights


def _character(score: Score, voice: int, tick: int) -> dict[str, int]:
    """How much the tune round a tick leaps, repeats and is dotted, which tells a chorale from a song."""
    notes = within(score.voices[voice], tick - _AROUND, tick + _AROUND)
    leaps = repeats = dotted = count = last = length = 0
    for _, duration, pitch, _, _ in notes:
        if pitch > 0:
            if pitch == last:
                repeats += 1
            elif last and not -3 < pitch - last < 3:
                leaps += 1
            if length == 3 * duration:
                dotted += 1
            count, last, length = count + 1, pitch, duration
    most, counts = _SHARES - 2, {"leaps": leaps, "repeats": repeats, "dotted": dotted}
    if count < CONTEXT:
        return dict.fromkeys(counts, _SHARES - 1)
    return {name: min(2 * most * each // (count - 1), most) for name, each in counts.items()}


class Activations(NamedTuple):
    """What training needs of a pass: each layer's input and slope, and the last state."""

    neighbourhoods: list[Array]
    slopes: list[Array]
    state: Array
    log_chances: Array


def forward(
    weights: Weights, state: Array, keep: Array | None = None, wanted: slice = slice(None)
) -> Activations:
    """From the summed embeddings. In training, `keep` scales each layer's output, by 0 to drop it.

    Each layer is worked out only on the beats that those `wanted` will hear.
    """
    tables, neighbourhoods, slopes, (first, after, _) = weights.tables, [], [], wanted.indices(len(state))
    margin, reach = max(DISTANCES), sum(DISTANCES)
    padded = np.zeros((len(state) + 2 * margin, CHANNELS), np.float32)
    padded[margin:-margin] = state
    for layer, distance in enumerate(DISTANCES):
        reach -= distance
        start, end = margin + max(0, first - reach), margin + min(len(state), after + reach)
        here = padded[start:end]
        around = padded[start - distance : end - distance], here, padded[start + distance : end + distance]
        neighbourhoods.append(np.concatenate(around, axis=1))
        mixed = neighbourhoods[-1].dot(tables["mixing"][layer])
        mixed += tables["mixing_bias"][layer]
        slopes.append(mixed > 0 if keep is None else (mixed > 0) * keep[layer])
        here += mixed * slopes[-1]
    logits = here.dot(tables["output"]) + tables["output_bias"]
    logits -= np.maximum.reduce(logits, 1, keepdims=True)
    logits -= np.log(np.add.reduce(np.exp(logits), 1, keepdims=True))
    return Activations(neighbourhoods, slopes, here, logits)


def predict(weights: Weights, rows: Array, wanted: slice = slice(None)) -> Array:
    """Beat x chord: log probabilities."""
    state = np.add.reduce(weights.tables["embedding"].take(rows.T, axis=0))
    return forward(weights, state, None, wanted).log_chances


def _basses() -> Array:
    family, root, inversion = np.indices((FAMILIES, 12, 4)).reshape(3, -1)
    third = np.where(np.isin(family, (MINOR, DIMINISHED, MINOR_SEVENTH)), 3, 4)
    return CLASS[
        root
        + np.select([inversion == 1, inversion == 2, inversion == 3], [third, 7 - (family == DIMINISHED), 10])
    ]


# By the cost that weighs it, the degree of each chord's root and of its bass.
_DEGREE_OF = {"usual_root": np.arange(CHORDS) // 4 % 12, "usual_bass": _basses()}
_HAS_DEGREE = {name: np.eye(12, dtype=np.float32)[degrees] for name, degrees in _DEGREE_OF.items()}


def sharpened(log_chances: Array, costs: Costs, share: Array) -> Array:
    """Favour each beat's likely roots and basses, by its `share` of the costs."""
    chances = np.exp(log_chances) if any(costs[name] for name in _DEGREE_OF) else None
    for name, degrees in _DEGREE_OF.items():
        if costs[name] and chances is not None:
            likely = np.log(chances.dot(_HAS_DEGREE[name]) + 1e-20)[:, degrees]
            log_chances = log_chances + (costs[name] * share[:, None]).astype(np.float32) * likely
    return log_chances
