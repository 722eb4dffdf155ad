"""Lays typed words under a tune. Each syllable takes a note, and the notes passed over become melismas."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import diags_array

from chimp_studio.engine.trellis import Trellis
from chimp_studio.errors import InputError
from chimp_studio.music import Score, Syllable
from chimp_studio.text.singing.scansion import ScannedWord
from chimp_studio.text.singing.underlay import Verse, beats_at
from chimp_studio.text.verse import EITHER, STRONG, WEAK

MOST_SYLLABLES = 1000
_LONGEST_MELISMA = 24  # notes
# Costs, in nats:
_MELISMA = 1.5  # for each place passed over
_EXTRA_NOTE = 1.5  # for a syllable on a note that is no place
_CLASH = 1.2
_LOST_OPENING = 5.0  # a line of the tune begins in a melisma or within a word
_RUN_ON = 1.0  # it begins within a line of the words
_EARLY_LINE = 4.0  # a line of the words begins within one of the tune
_EARLY_END = 1.0  # or ends before its last note
_SIGNS = {STRONG: 1, WEAK: -1, EITHER: 0}


class _Syllable(NamedTuple):
    text: str
    lean: float
    joined: bool
    ends_line: bool


def align(
    score: Score,
    lines: Sequence[Sequence[ScannedWord]],
    places: Sequence[Sequence[int]],
    spare: Sequence[int],
) -> Verse:
    """The likeliest underlay from the first of `places`, the usual ticks of each line's syllables.

    The `spare` ticks are other notes, which take a syllable only if that helps.
    """
    syllables = [
        _Syllable(part, lean, at + 1 < len(word.parts), at + 1 == len(word.parts) and number + 1 == len(line))
        for line in lines
        for number, word in enumerate(line)
        for at, (part, lean) in enumerate(zip(word.parts, word.leans, strict=True))
    ]
    if len(syllables) > MOST_SYLLABLES:
        raise InputError(
            f"A verse can have at most {MOST_SYLLABLES:,} syllables; leave a blank line between verses."
        )
    sign_at = {
        tick: _SIGNS[beat] for line in places for tick, beat in zip(line, beats_at(score, line), strict=True)
    }
    ticks = sorted({*sign_at, *(tick for tick in spare if places and tick > places[0][0])})
    if len(ticks) < len(syllables):
        raise InputError(
            f"The words have {len(syllables)} syllables, and the tune has only {len(ticks)} notes for them."
        )
    ticks = ticks[: 3 * len(syllables) + _LONGEST_MELISMA]
    usual = np.isin(ticks, list(sign_at))
    opens = np.isin(ticks, [line[0] for line in places])
    signs = np.array([sign_at.get(tick, -1) for tick in ticks])
    passed = np.cumsum(_MELISMA * usual + _LOST_OPENING * opens)
    costs = [_EXTRA_NOTE * ~usual + _CLASH * (-syllable.lean * signs).clip(0) for syllable in syllables]
    for cost, before in zip(costs[1:], syllables, strict=False):
        cost += (
            _EARLY_LINE * ~opens
            if before.ends_line
            else (_LOST_OPENING if before.joined else _RUN_ON) * opens
        )
    closes = np.isin(ticks, [line[-1] for line in places])
    for cost, syllable in zip(costs, syllables, strict=True):
        cost += _EARLY_END * syllable.ends_line * ~closes
    costs[0][1:] = np.inf
    # The last syllable is held to the end of its line of the tune, and the lines after that are left free.
    line_ends = np.append(np.flatnonzero(opens)[1:], len(ticks)) - 1
    costs[-1] += passed[line_ends[opens.cumsum() - 1]] - passed
    jumps = range(1, min(_LONGEST_MELISMA, len(ticks)) + 1)
    step = diags_array(
        [np.exp(passed[:-jump] - passed[jump - 1 : -1]) for jump in jumps],
        offsets=list(jumps),
        shape=(len(ticks),) * 2,
    ).tocsr()
    path = Trellis([step] * (len(costs) - 1), [np.exp(-cost) for cost in costs]).likeliest()
    return tuple(
        Syllable(ticks[at], text, joined, ends)
        for at, (text, _, joined, ends) in zip(path, syllables, strict=True)
    )
