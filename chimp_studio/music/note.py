"""Notes, and lines of them. A line is sorted and never overlaps itself; a gap is silence."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple, TypeVar

REST = -1


class Note(NamedTuple):
    """One sound, however many tied notes it takes to write. A pinned rest has the pitch REST.

    `spelling` is a place on the line of fifths, or None to let the key decide.
    """

    start: int
    duration: int
    pitch: int
    pinned: bool = False
    spelling: int | None = None

    @property
    def end(self) -> int:
        return self.start + self.duration

    def clipped(self, start: int, end: int) -> "Note":
        if start <= self.start and self.start + self.duration <= end:
            return self
        start, end = max(start, self.start), min(end, self.start + self.duration)
        return Note(start, end - start, *self[2:])


Line = tuple[Note, ...]
Span = TypeVar("Span", bound=tuple)  # a start, a duration and whatever else; such as a note


def index_range(line: tuple[Span, ...], start: int, end: int) -> tuple[int, int]:
    """The slice of `line` that overlaps the ticks from `start` up to `end`."""
    first = bisect_left(line, (start,))
    if first and (before := line[first - 1])[0] + before[1] > start:
        first -= 1
    return first, bisect_left(line, (end,))


def within(line: tuple[Span, ...], start: int, end: int) -> tuple[Span, ...]:
    """The notes that overlap the ticks from `start` up to `end`, whole."""
    first, last = index_range(line, start, end)
    return line[first:last]


def note_at(line: tuple[Span, ...], tick: int) -> Span | None:
    after = bisect_left(line, (tick + 1,))
    return note if after and (note := line[after - 1])[0] + note[1] > tick else None


def gaps(line: Line, start: int, end: int) -> list[Note]:
    """A rest for each stretch between two ticks that has no note."""
    edges = (Note(0, start, REST), *within(line, start, end), Note(end, 0, REST))
    return [Note(a.end, b.start - a.end, REST) for a, b in pairwise(edges) if b.start > a.end]


def splice(line: Line, start: int, end: int, notes: Iterable[Note]) -> Line:
    """Put `notes` in place of all between two ticks, trimming the notes that cross either."""
    first, last = index_range(line, start, end)
    middle = list(notes)
    if first < last and (head := line[first]).start < start:
        middle.insert(0, head.clipped(head.start, start))
    if first < last and (tail := line[last - 1]).end > end:
        middle.append(tail.clipped(end, tail.end))
    return line[:first] + tuple(middle) + line[last:]


def overlay(line: Line, notes: Iterable[Note]) -> Line:
    """Lay `notes` over a line, trimming what they cover."""
    for note in notes:
        line = splice(line, note.start, note.end, (note,))
    return line
