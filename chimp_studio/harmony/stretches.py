"""Keeps what was found in each stretch of a score, and after an edit looks again only at those near it."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from chimp_studio.music import Score, bar_index
from chimp_studio.music.differences import changed_ticks

Result = TypeVar("Result")


class StretchCache(Generic[Result]):
    """For work on a stretch of bars that reads no more than `margin` bars on either side."""

    def __init__(self, margin: int) -> None:
        self._margin = margin
        self._last: tuple[object, Sequence[Sequence[Any]], list[Result]] = (None, (), [])

    def results(
        self,
        score: Score,
        size: int,
        work: Callable[[int], Result],
        line: Sequence[Any] = (),
        options: object = None,
    ) -> list[Result]:
        """`work` is given each stretch's first bar. It may also read another `line`, and some `options`."""
        frame, lines = (score.with_voices(()), size, options), (*score.voices, line)
        last_frame, last_lines, results = self._last
        if frame != last_frame:
            results = [work(first) for first in range(0, len(score.bars), size)]
        elif ticks := changed_ticks(last_lines, lines):
            first = max(0, bar_index(score.bars, ticks[0]) - self._margin) // size
            after = min(len(results), (bar_index(score.bars, ticks[1]) + self._margin) // size + 1)
            results = [*results[:first], *(work(at * size) for at in range(first, after)), *results[after:]]
        self._last = frame, lines, results
        return results
