"""Follows a piece's copies from edit to edit, searching again only round what has changed."""

from chimp_studio.corpus.copies import Collections, Match, all_matches, has_room, reported
from chimp_studio.corpus.limits import CopyLimits
from chimp_studio.corpus.views import Excerpt
from chimp_studio.harmony.findings import Copy
from chimp_studio.music import QUARTER, REST, Line, Score
from chimp_studio.music.differences import changed_ticks
from chimp_studio.music.note import index_range

_FIRST_REACH = 48 * QUARTER  # on either side of an edit; doubled until it holds the longest allowed run


class CopyTracker:
    def __init__(self) -> None:
        self._question: object = None
        self._voices: tuple[Line, ...] = ()
        self._matches: list[Match] = []

    def find(
        self, score: Score, corpus: Collections, limits: CopyLimits, shortest: int | None = None
    ) -> list[Copy]:
        """As `find_copies`."""
        question = score.bars, score.tune, len(score.voices), corpus, limits, shortest
        if question != self._question:
            self._matches = all_matches(Excerpt(score), corpus, limits, shortest)
        elif ticks := changed_ticks(self._voices, score.voices):
            self._matches = self._updated(score, corpus, limits, shortest, *_affected(score, *ticks))
        self._question, self._voices = question, score.voices
        return reported(self._matches)

    def _updated(
        self,
        score: Score,
        corpus: Collections,
        limits: CopyLimits,
        shortest: int | None,
        start: int,
        end: int,
    ) -> list[Match]:
        reach = _FIRST_REACH
        while start > 0 or end < score.length:
            excerpt = Excerpt(score, start - reach, min(score.length, end + reach))
            found = all_matches(excerpt, corpus, limits, shortest)
            start, end = _enclosing([*self._matches, *found], start, end)
            if has_room(excerpt, corpus, limits, start, end):
                inside = [match for match in found if match.start <= end and start <= match.end]
                return [match for match in self._matches if match.end < start or end < match.start] + inside
            reach *= 2
        return all_matches(Excerpt(score), corpus, limits, shortest)


def _affected(score: Score, start: int, end: int) -> tuple[int, int]:
    """Rests are passed over, so a change reaches to each voice's nearest note on either side."""
    starts, ends = [], []
    for line in score.voices:
        first, after = index_range(line, start, end)
        before = (line[at].start for at in reversed(range(first)) if line[at].pitch != REST)
        later = (line[at].end for at in range(after, len(line)) if line[at].pitch != REST)
        starts.append(next(before, 0))
        ends.append(next(later, score.length))
    return min(starts), max(ends)


def _enclosing(matches: list[Match], start: int, end: int) -> tuple[int, int]:
    """The least span round these ticks that cuts through no match."""
    while touching := [
        match for match in matches if match.start < start <= match.end or match.start <= end < match.end
    ]:
        start, end = (
            min(start, *(match.start for match in touching)),
            max(end, *(match.end for match in touching)),
        )
    return start, end
