"""The observed layer: passing notes, neighbours, suspensions and ties, for the four voices together."""

import numpy as np

from chimp_studio.chorales.kinds import KINDS
from chimp_studio.chorales.studio import figures as single
from chimp_studio.chorales.studio.analysis import (
    CLASS,
    FAMILY,
    KIND,
    LOWER,
    ROOT,
    UPPER,
    Chords,
    analyse,
    parallel,
    twins,
)
from chimp_studio.chorales.studio.beats import ACCENTS, BEFORE_CLOSE, PENULT, Beats
from chimp_studio.chorales.studio.figures import Figures
from chimp_studio.chorales.studio.moves import PARALLELS
from chimp_studio.chorales.studio.weights import (
    Array,
    Features,
    Weights,
    clipped,
    exponential,
    flag,
    shortlist,
)
from chimp_studio.engine.trellis import Trellis
from chimp_studio.music import VOICES

SHAPES = single.SHAPES | {
    "half": (2, 12, 12, 4),
    "half_onward": (2, 12, 12, 4),
    "together": (6, 16, 16),
    "direction": (6, 3, 3, 2),
    "quick": (2, 2, 13),
    "half_chord": (len(KINDS), len(KINDS) + 1),
    "half_root": (9, 8, 12),
    "movers": (ACCENTS, 2, 16),
    "flow": (4, ACCENTS, 16, 16),
    "turn": (4, 22, 22),
    "busy": (ACCENTS, 5, 5),
}
_PER_VOICE, _PER_BEAT = 4, 14
_PAIR, _VOICE = np.arange(6)[:, None, None, None], np.arange(4)[:, None, None, None]
_WITH_BASS = flag(LOWER == 3)[:, None, None, None]


def _pairs(values: Array) -> tuple[Array, Array]:
    """A (point,) voice x beat x candidate array as (point,) pair x beat x upper x lower."""
    return values[..., UPPER, :, :, None], values[..., LOWER, :, None, :]


def _spread(values: Array, *voices: int) -> Array:
    """A beat x candidate (x candidate) array with an axis for every voice's candidates."""
    sizes = dict(zip(voices, values.shape[1:], strict=True))
    return values.reshape(len(values), *(sizes.get(voice, 1) for voice in VOICES))


def _voices(values: Array) -> list[Array]:
    return [_spread(line, voice) for voice, line in enumerate(values)]


def _pair_features(figures: Figures) -> Features:
    (upper, lower), strikes, goals = _pairs(figures.pitch), _pairs(figures.struck), _pairs(figures.goal)
    interval = CLASS[upper - lower]
    moving = 2 * (upper[2] != upper[0]) + (lower[2] != lower[0])
    yield "half", (_WITH_BASS, interval[0], interval[2], moving)
    yield "half_onward", (_WITH_BASS, interval[2], CLASS[goals[0] - goals[1]], moving)
    yield "together", (_PAIR, *_pairs(figures.rhythm))
    signs = _pairs(np.sign(figures.pitch[2] - figures.pitch[0]) + 1)
    yield "direction", (_PAIR, *signs, flag(upper[2] < lower[2]))
    quick = np.where(strikes[0][1::2] | strikes[1][1::2], interval[1::2], 12)
    yield "quick", (np.arange(2)[:, None, None, None, None], _WITH_BASS, quick)


def _pair_faults(figures: Figures, beats: Beats) -> Array:
    """The cost of parallels, of a note against its own sharp or flat, and of striking a semitone."""
    gap = np.subtract(*_pairs(figures.pitch))
    cost = PARALLELS * parallel(gap, *_pairs(figures.steps)).any(axis=0)
    upper, lower = _pairs(1 << CLASS[figures.pitch[1:] - beats.tonic[:, None]])
    crossed = twins(upper, lower, beats.minor[:, None, None]) > 0
    semitone = (abs(gap[1:]) == 1) & np.logical_and(*_pairs(figures.struck[1:]))
    return cost + 4 * (crossed | semitone).any(axis=0)


def _chord_features(figures: Figures, beats: Beats, chords: Chords) -> Features:
    def column(values: Array) -> Array:
        return values[:, None, None, None, None]

    soprano, alto, tenor, bass = _voices(1 << CLASS[figures.pitch[2] - beats.tonic[:, None]])
    mask = soprano | alto | tenor | bass
    soprano, alto, tenor, bass = _voices(figures.struck[2] << np.arange(4)[:, None, None])
    movers = soprano | alto | tenor | bass
    kind, after = KIND[mask], beats.shifted(1)
    cadencing = flag((beats.place == BEFORE_CLOSE) | (beats.place == PENULT))
    yield "half_chord", (column(chords.kind), np.where(movers, kind, len(KINDS)))
    rise = CLASS[column(chords.root[after]) - ROOT[mask]] * (kind > 0)
    yield "half_root", (np.where(movers, FAMILY[kind], 8), column(chords.family[after]), rise)
    yield "movers", (column(beats.accent), column(cadencing), movers)


def _flow_features(figures: Figures, beats: Beats) -> Features:
    """From each beat's candidates (rows) to the next beat's (columns)."""
    pitch, struck, _, goal = figures
    rhythm, accent = figures.rhythm, beats.accent[1:, None, None]
    moving = struck[1:].any(axis=0)
    first = np.where(struck[1], pitch[1], np.where(struck[2], pitch[2], np.where(struck[3], pitch[3], goal)))
    coming, going = (2 * clipped(step, 5) + moving for step in (goal - pitch[3], first - pitch[0]))
    movers = moving.sum(axis=0)
    yield "flow", (_VOICE, accent, rhythm[:, :-1, :, None], rhythm[:, 1:, None, :])
    yield "turn", (_VOICE, coming[:, :-1, :, None], going[:, 1:, None, :])
    yield "busy", (accent, movers[:-1, :, None], movers[1:, None, :])


def features(beats: Beats, pitch: Array, struck: Array) -> Features:
    """All the features of one finished figuration."""
    figures = single.sung(beats, pitch, struck)
    chords = analyse(figures.pitch[0, ..., 0], beats.tonic)
    yield from single.features(figures, beats, chords)
    yield from _pair_features(figures)
    yield from _chord_features(figures, beats, chords)
    yield from _flow_features(figures, beats)


def _asked(figures: Figures, beats: Beats, chords: Chords, closeness: Array) -> Array:
    ornament = beats.ornament[:, None]
    notes = figures.struck[1:].sum(axis=0)
    scores = beats.floridity[:, None] * notes
    scores -= single.faults(figures, beats, chords)
    # In a plain hymn the voices strike together.
    soprano_holds = np.append((beats.pitch[1:, 0, 0] > 0) & ~beats.struck[1:, 0, 0], False)
    scores += np.minimum(ornament, 0) * figures.tied * np.where(soprano_holds, -3, 3)[:, None]
    if closeness.any():
        was = single.sung(beats, beats.was, beats.was_struck)
        same = ((figures.pitch == was.pitch) & (figures.struck == was.struck))[1:].all(axis=0)
        scores += closeness[:, None] * (same.astype(float) + 0.7 * (figures.tied == was.tied))
    return scores


def figure(
    weights: Weights,
    repertoire: Array,
    beats: Beats,
    heads: Array,
    singable: Array,
    closeness: Array,
    rng: np.random.Generator | None,
    *,
    strict: bool = True,
) -> tuple[Array, Array]:
    """What each voice sounds and strikes at each point, over these voicings; the likeliest without `rng`."""
    chords, count = analyse(heads, beats.tonic), len(beats)
    figures, scores = single.propose(repertoire, beats, heads, singable, closeness > 0)
    scores = scores + weights.score(single.features(figures, beats, chords), 3)
    if strict:
        scores += _asked(figures, beats, chords, closeness)
    # The plain figure always stays on the list: it makes no parallels that the chain has not weighed.
    others, gain = shortlist(scores[..., 1:], _PER_VOICE - 1, rng)
    index = np.concatenate((np.zeros((4, count, 1), np.intp), others + 1), axis=-1)
    figures, scores = figures.take(index), np.take_along_axis(scores, index, -1)
    scores[..., 1:] += gain

    pairs = weights.score(_pair_features(figures), 4)
    if strict:
        pairs = pairs - _pair_faults(figures, beats)
    joint = sum(_voices(scores)) + weights.score(_chord_features(figures, beats, chords), 5)
    for pair, upper, lower in zip(pairs, UPPER.tolist(), LOWER.tolist(), strict=True):
        joint += _spread(pair, upper, lower)
    joint = joint.reshape(count, -1)
    kept, gain = shortlist(joint, _PER_BEAT, rng)
    figures = figures.take(np.array(np.unravel_index(kept, (_PER_VOICE,) * 4)))

    steps = exponential(weights.score(_flow_features(figures, beats), 3), (1, 2))
    trellis = Trellis(list(steps), list(exponential(np.take_along_axis(joint, kept, -1) + gain, (1,))))
    path = trellis.likeliest() if rng is None else trellis.sample(rng)
    chosen = figures.take(np.broadcast_to(path[:, None], (4, count, 1)))
    pitch, struck = chosen.pitch[..., 0].T, chosen.struck[..., 0].T > 0
    struck[0, :, 0] = True
    struck[1:, :, 0] = chosen.tied[:, :-1, 0].T == 0
    return pitch, struck
