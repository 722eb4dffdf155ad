"""Where a tune has room for syllables, and a verse as lines over those places."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from chimp_studio.music import Score, Syllable
from chimp_studio.text.controls import Hint
from chimp_studio.text.singing.lineation import sung_lines, tune_lines
from chimp_studio.text.verse import EITHER, STRONG, WEAK, Line, Word, words_of

Verse = tuple[Syllable, ...]


class VerseFrame(NamedTuple):
    """A verse's lines, the empty ones too, and the tick of every syllable in each."""

    lines: list[Line]
    ticks: list[list[int]]

    def find(self, tick: int) -> tuple[int, int]:
        """The line, and the syllable in it, that is being sung at a tick."""
        number = max(0, bisect_right(self.ticks, tick, key=lambda line: line[0]) - 1)
        return number, max(0, bisect_right(self.ticks[number], tick) - 1)

    def verse(self) -> Verse:
        return tuple(
            Syllable(ticks[at], part, at + 1 < word.end, at + 1 == len(ticks), word.pinned)
            for line, ticks in zip(self.lines, self.ticks, strict=True)
            for word in line.words
            for at, part in enumerate(word.parts, word.start)
        )


class TypingStop(NamedTuple):
    """Where typing can start: at a word, or at a syllable of an empty line."""

    tick: int
    word: Word | None


def stops(score: Score, verse: int) -> list[TypingStop]:
    found: list[TypingStop] = []
    for line, ticks in zip(*frame(score, verse), strict=True):
        found += [TypingStop(ticks[word.start], word) for word in line.words] or [
            TypingStop(tick, None) for tick in ticks
        ]
    return found


def frame(score: Score, verse: int, hints: Sequence[Hint] = ()) -> VerseFrame:
    """Where the verse has no words it follows the other verses, and where they have none, the tune."""
    own = sung_lines(score, score.verses[verse]) if verse < len(score.verses) else []
    ticks = [[syllable.tick for syllable in line] for line in own]
    words = {line[0].tick: tuple(words_of(line)) for line in own}
    others = (
        [syllable.tick for syllable in line] for other in score.verses for line in sung_lines(score, other)
    )
    for line in (*others, *tune_lines(score)):
        at = bisect_left(ticks, line[0], key=lambda known: known[-1])
        if at == len(ticks) or ticks[at][0] > line[-1]:
            ticks.insert(at, line)
    found = VerseFrame([Line(beats_at(score, line), words.get(line[0], ())) for line in ticks], ticks)
    for hint in hints if ticks else ():
        if hint.verse == verse:
            number, at = found.find(hint.tick)
            asked = (*found.lines[number].hints, (at, hint.kind, hint.value))
            found.lines[number] = found.lines[number]._replace(hints=asked)
    return found


def beats_at(score: Score, ticks: Sequence[int]) -> str:
    """A syllable is strong if the bar accents it more than its neighbours, and weak if less."""
    strengths = [score.bar_at(tick).strength(tick) for tick in ticks]
    beats = ""
    for at, strength in enumerate(strengths):
        around = strengths[max(0, at - 1) : at + 2]
        above, below = strength > min(around), strength < max(around)
        beats += EITHER if above == below else STRONG if above else WEAK
    return beats


def text_of(verse: Sequence[Syllable], score: Score) -> str:
    """A verse as it would be printed, a line to a row."""
    return "\n".join(" ".join(word.text for word in words_of(line)) for line in sung_lines(score, verse))
