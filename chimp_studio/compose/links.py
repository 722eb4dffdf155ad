"""Repeat links: which stretches of a voice are the same music, however many links lie between them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from chimp_studio.errors import InputError
from chimp_studio.models.controls import Link
from chimp_studio.music import QUARTER, REST, Line, Note, Score, within

_MOST_SEGMENTS = 50_000  # links that overlap at odd offsets could cut a piece into single ticks
_BUCKET = 16 * QUARTER


def backwards(link: Link) -> Link:
    return link._replace(source=link.copy, copy=link.source, semitones=-link.semitones)


def both_ways(links: Iterable[Link]) -> Iterator[Link]:
    for link in links:
        yield link
        yield backwards(link)


def shared_ticks(link: Link, start: int, end: int) -> tuple[int, int] | None:
    """The part of the link's source that lies between two ticks."""
    start, end = max(start, link.source), min(end, link.source + link.duration)
    return (start, end) if start < end else None


def carried(line: Line, link: Link, start: int, end: int) -> list[Note]:
    """The source's notes between two ticks, as the copy sings them."""
    notes = (note.clipped(start, end) for note in within(line, start, end))
    return [
        Note(
            note.start + link.copy - link.source,
            note.duration,
            note.pitch + link.semitones * (note.pitch != REST),
            spelling=None if link.semitones else note.spelling,
        )
        for note in notes
    ]


def joined(links: Iterable[Link]) -> list[Link]:
    """The same links, as few as can say it: end to end first, and then voice with voice."""
    runs: list[Link] = []
    for link in sorted(links, key=lambda link: (link.voices, link.copy - link.source, link.source)):
        last = runs[-1] if runs else None
        if (
            last
            and last[3:] == link[3:]
            and (last.source + last.duration, last.copy + last.duration) == link[:2]
        ):
            runs[-1] = last._replace(duration=last.duration + link.duration)
        else:
            runs.append(link)
    voices: dict[Link, tuple[int, ...]] = defaultdict(tuple)
    for link in runs:
        voices[link._replace(voices=())] += link.voices
    return sorted(link._replace(voices=together) for link, together in voices.items())


class Segments:
    """One voice, cut wherever a link begins or ends or carries such a cut, so that links join whole segments.

    A segment is known by its first tick. `group` lists all the segments that are the same as one, and
    `height` is its semitones above the first of them. `tangled` is a place where the links disagree.
    """

    def __init__(self, links: tuple[Link, ...]) -> None:
        self._by_bucket: dict[int, list[Link]] = defaultdict(list)
        for link in both_ways(links):
            for bucket in range(link.source // _BUCKET, (link.source + link.duration) // _BUCKET + 1):
                self._by_bucket[bucket].append(link)
        edges = {tick for link in both_ways(links) for tick in (link.source, link.source + link.duration)}
        pending = list(edges)
        for tick in pending:
            found = {tick + link.copy - link.source for link in self._links_at(tick)} - edges
            edges |= found
            pending += found
            if len(edges) > _MOST_SEGMENTS:
                raise InputError("The links overlap in too many ways to be followed; remove some.")
        self._cuts = sorted(edges)
        self.group: dict[int, list[int]] = {}
        self.height: dict[int, int] = {}
        self.tangled: int | None = None
        for first in self._cuts:
            if first not in self.group and self._links_at(first):
                self._gather(first)

    def between(self, start: int, end: int) -> Iterator[tuple[int, int, int]]:
        """Each linked segment between two ticks, with the start and end of its part that lies there."""
        cuts = self._cuts[max(0, bisect_right(self._cuts, start) - 1) : bisect_left(self._cuts, end) + 1]
        for first, after in pairwise(cuts):
            if first in self.group:
                yield first, max(start, first), min(end, after)

    def links_from(self, segment: int, start: int, end: int, voice: int) -> list[Link]:
        """From a part of a segment to the same part of every other in its group."""
        return [
            Link(
                start,
                start + other - segment,
                end - start,
                (voice,),
                self.height[other] - self.height[segment],
            )
            for other in self.group[segment]
            if other != segment
        ]

    def earliest(self, tick: int) -> int:
        """The first place that is the same as this one."""
        found = (self.group[segment][0] + tick - segment for segment, _, _ in self.between(tick, tick + 1))
        return next(found, tick)

    def _links_at(self, tick: int) -> list[Link]:
        return [link for link in self._by_bucket[tick // _BUCKET] if shared_ticks(link, tick, tick + 1)]

    def _gather(self, first: int) -> None:
        self.group[first], self.height[first] = (members := [first]), 0
        for segment in members:
            for link in self._links_at(segment):
                other, height = segment + link.copy - link.source, self.height[segment] + link.semitones
                if other not in self.group:
                    self.group[other], self.height[other] = members, height
                    members.append(other)
                elif self.height[other] != height:
                    self.tangled = other


_segments = lru_cache(maxsize=16)(Segments)


def segments_of(score: Score, links: tuple[Link, ...]) -> list[Segments]:
    """For each voice. What links reach beyond the end of the piece is left out."""
    if not links:
        return [_segments(())] * len(score.choir)
    inside = [link._replace(duration=min(link.duration, score.length - max(link[:2]))) for link in links]
    voices = [
        _segments(
            tuple(link._replace(voices=()) for link in inside if voice in link.voices and link.duration > 0)
        )
        for voice in score.choir.indices
    ]
    for voice, segments in zip(score.choir, voices, strict=True):
        if segments.tangled is not None:
            where = score.where(segments.tangled)
            raise InputError(
                f"Two links to {where} contradict each other: they give the {voice.name} different pitches."
            )
    return voices
