"""Where lines end, in a verse that does not say so reliably, and in a tune that has no words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log2
from operator import attrgetter
from statistics import median

from chimp_studio.music import Line, Note, Score, Syllable
from chimp_studio.text.verse import LONGEST_LINE

_USUAL, _USUAL_LONGEST = 8, 12  # syllables
_PAUSES = {",": 1.5, ";": 2.5, ":": 2.5, ".": 2.5, "!": 2.0, "?": 2.5}
# What speaks for a line's end, in the units of _PAUSES; and what every cut must outweigh.
_CAPITAL, _MARKED, _PHRASE_END, _WITHIN_A_WORD = 1.5, 0.5, 3, -100
_LONG_NOTE, _MOST_DOUBLINGS = 2, 2  # for each doubling of the usual length
_CUT = 3
_LENGTH_SPREAD = 6  # divides the square of a line's distance from the usual length


def tune_of(score: Score) -> Line:
    """The voice that carries the words, or else the highest that has notes."""
    return next(filter(None, map(score.sounding, (score.tune, *score.choir.indices))), ())


def sung_lines(score: Score, verse: Sequence[Syllable]) -> list[Sequence[Syllable]]:
    """Other programs mark the ends of systems as often as of lines, so a long line discredits the marks."""
    marked = (at + 1 for at, syllable in enumerate(verse) if syllable.ends_line and not syllable.joined)
    ends = sorted({0, len(verse), *marked})
    longest = LONGEST_LINE if any(phrase.syllables for phrase in score.phrases) else _USUAL_LONGEST
    if any(end - start > longest for start, end in pairwise(ends)):
        closing = {bisect_left(verse, phrase.end, key=attrgetter("tick")) - 1 for phrase in score.phrases}
        cues = [_cue(*pair) + _PHRASE_END * (at in closing) for at, pair in enumerate(pairwise(verse))]
        ends = _line_ends([syllable.tick for syllable in verse], cues)
    return [verse[start:end] for start, end in pairwise(ends)]


def tune_lines(score: Score) -> Iterator[list[int]]:
    """The ticks of the notes that would each take a syllable, a line to a phrase unless it is long."""
    tune, start, by_start = tune_of(score), 0, attrgetter("start")
    for phrase in (*score.phrases, None):
        last = phrase.tick if phrase else score.length
        notes = tune[bisect_left(tune, start, key=by_start) : bisect_right(tune, last, key=by_start)]
        if phrase and phrase.syllables:
            struck = {note.start for note in notes}
            planned = [tick for before in phrase.syllables if (tick := last - before) in struck or not tune]
            yield from [planned] if planned else []
        elif notes:
            slurred = {note.start for before, note in pairwise(notes) if _is_slurred(score, before, note)}
            ticks = [note.start for note in notes if note.start not in slurred]
            ends = _line_ends(ticks, [1.0] * len(ticks)) if len(ticks) > _USUAL_LONGEST else [0, len(ticks)]
            yield from (ticks[first:end] for first, end in pairwise(ends))
        start = phrase.end if phrase else last


def _is_slurred(score: Score, before: Note, note: Note) -> bool:
    """A passing note between two beats shares the syllable before it; a repeated or a dotted one does not."""
    passing = before.end == note.start and before.pitch != note.pitch and before.duration <= note.duration
    return passing and not score.bar_at(note.start).strength(note.start)


def _cue(syllable: Syllable, following: Syllable) -> float:
    """How much the words suggest that a line ends between two syllables."""
    if syllable.joined:
        return _WITHIN_A_WORD
    pause = _PAUSES.get(syllable.text.rstrip("'\"’”)")[-1:], 0)
    return pause + _CAPITAL * following.text.lstrip("'\"‘“(")[:1].isupper() + _MARKED * syllable.ends_line


def _line_ends(ticks: Sequence[int], cues: Sequence[float]) -> list[int]:
    """The cuts, from 0 to the end, that best follow the cues and the long notes, at a usual length."""
    gaps = [max(1, after - tick) for tick, after in pairwise(ticks)]
    usual = median(gaps)
    lengths = [_LONG_NOTE * min(log2(gap / usual), _MOST_DOUBLINGS) for gap in gaps]
    gains = [*(cue + length - _CUT for cue, length in zip(cues, lengths, strict=False)), 0]
    best: list[tuple[float, int]] = [(0, 0)]
    for end, gain in enumerate(gains, 1):
        starts = range(max(0, end - _USUAL_LONGEST), end)
        best.append(
            max(
                (best[start][0] + gain - (end - start - _USUAL) ** 2 / _LENGTH_SPREAD, start)
                for start in starts
            )
        )
    ends = [len(ticks)]
    while ends[-1]:
        ends.append(best[ends[-1]][1])
    return ends[::-1]
