"""Inserting and deleting bars, which moves everything that is fastened to a tick."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

from chimp_studio.document.changes import Timed, shifted
from chimp_studio.document.limits import lasting_bans
from chimp_studio.document.links import link_name, links_at
from chimp_studio.document.pins import Edit
from chimp_studio.document.project import Project, Take
from chimp_studio.document.revising import with_controls, with_score
from chimp_studio.errors import InputError
from chimp_studio.models.controls import Ban, Link, Passage
from chimp_studio.music import (
    FOREVER,
    MAX_BARS,
    Bar,
    ChordPin,
    KeyChange,
    Line,
    Meter,
    PhraseEnd,
    Score,
    Tempo,
    lay_bars,
)
from chimp_studio.music.direction import Direction
from chimp_studio.music.note import index_range, splice
from chimp_studio.music.repeats import CLOSING, ENDING, Sign, measures_of, signs_of
from chimp_studio.music.score import OwnSyllable, marks_between

Change = TypeVar("Change", KeyChange, Tempo)
Held = TypeVar("Held", PhraseEnd, ChordPin, OwnSyllable)
Spanning = TypeVar("Spanning", Ban, Passage)


class Cut(NamedTuple):
    """The ticks from `start` up to `end` give way to `added` empty ones."""

    start: int
    end: int
    added: int = 0

    @property
    def shift(self) -> int:
        return self.added - (self.end - self.start)

    def keeps(self, tick: int) -> bool:
        return not self.start <= tick < self.end

    def moved(self, tick: int) -> int:
        """Where something that began at `tick` now begins."""
        return tick + self.shift if tick >= self.end else min(tick, self.start)

    def moved_end(self, tick: int) -> int:
        return self.moved(tick) if self.start < tick < FOREVER else tick


def insert_bars(project: Project, index: int, count: int = 1) -> Edit:
    """Put empty bars before the bar at `index`, or at the end. A pickup stays in front."""
    bars = list(project.score.bars)
    _check_count(len(bars) + count)
    index = max(index, 1) if bars[0].skipped else index
    at = bars[index].start if index < len(bars) else project.score.length
    meter = bars[min(index, len(bars) - 1)].meter
    added = [Bar(0, meter.bar_ticks, meter)] * count
    if index == len(bars) and (missing := meter.bar_ticks - bars[-1].skipped - bars[-1].duration) > 0:
        # A short last bar is filled, and the new last bar is as short as it was.
        added[-1] = added[-1]._replace(duration=meter.bar_ticks - missing)
        bars[-1] = bars[-1]._replace(duration=bars[-1].duration + missing)
    bars[index:index] = added
    cut = Cut(at, at, count * meter.bar_ticks)
    return Edit("Insert bars", _retimed(project, cut, bars), project.score.region(at, at + cut.added))


def delete_bars(project: Project, first: int, count: int) -> Edit:
    bars = list(project.score.bars)
    gone = bars[first : first + count]
    if len(gone) == len(bars):
        raise InputError("A piece needs at least one bar.")
    del bars[first : first + count]
    cut = Cut(gone[0].start, gone[-1].end)
    edited = _retimed(project, cut, bars)
    beat, length = gone[0].meter.beat_ticks, edited.score.length
    if cut.start == length and project.score.phrases:
        edited = _closed(edited)
    region = edited.score.region(max(0, cut.start - 2 * beat), min(cut.start + beat, length))
    return Edit("Delete bars", edited, region, _lost_links(project, cut))


def long_enough(project: Project, end: int) -> Project:
    """The project with as many bars added as it takes to reach a tick."""
    score = project.score
    if end <= score.length:
        return project
    count = -((score.length - end) // score.bars[-1].meter.bar_ticks)
    return insert_bars(project, len(score.bars), count).project


def bar_count(score: Score) -> int:
    """A pickup is not counted."""
    return max(1, len(score.bars) - bool(score.bars[0].skipped))


def set_bar_count(project: Project, count: int) -> Edit:
    """Cut the piece short, or carry it on in phrases of about eight beats."""
    score = project.score
    more = count - bar_count(score)
    if more <= 0:
        return delete_bars(project, len(score.bars) + more, -more) if more else Edit("Delete bars", project)
    edit = insert_bars(project, len(score.bars), more)
    meter, length = score.bars[-1].meter, edit.project.score.length
    stride = meter.bar_ticks * (2 if meter.bar_ticks >= 4 * meter.beat_ticks else 4)
    ends = [
        _last_chord(edit.project.score, end)
        for end in range(score.length + stride, length - stride // 2, stride)
    ]
    return edit._replace(project=_closed(with_score(edit.project, phrases=(*score.phrases, *ends))))


def rebar(project: Project, meter: Meter) -> Project:
    """Draw the bar lines of another time signature through the same notes."""
    score = project.score
    pickup = score.bars[0].duration % meter.bar_ticks if score.bars[0].skipped else 0
    length = score.length + -score.length % meter.bar_ticks
    bars = lay_bars(meter, length, pickup)
    _check_count(len(bars))
    signs = signs_of(measures_of(bars, score.signs)) if score.signs else ()
    return with_controls(with_score(project, bars=bars, signs=signs), bans=lasting_bans(project))


def _check_count(bars: int) -> None:
    if bars > MAX_BARS:
        raise InputError(f"A piece can have at most {MAX_BARS:,} bars.")


def _last_chord(score: Score, end: int) -> PhraseEnd:
    """A phrase end that runs from the last accent before a tick up to it."""
    bar = score.bar_at(end - 1)
    beats = range(end - bar.meter.beat_ticks, bar.start - 1, -bar.meter.beat_ticks)
    start = next((tick for tick in beats if bar.strength(tick) >= 2), bar.start)
    return PhraseEnd(start, end - start)


def _closed(project: Project) -> Project:
    score = project.score
    last = _last_chord(score, score.length)
    if score.phrases and score.phrases[-1].end > last.tick:
        return project
    return with_score(project, phrases=(*score.phrases, last))


def _retimed(project: Project, cut: Cut, bars: list[Bar]) -> Project:
    score, controls, laid = project.score, project.controls, list[Bar]()
    length = 0
    for bar in bars:
        laid.append(bar if bar.start == length else Bar(length, *bar[1:]))
        length += bar.duration
    score = replace(
        score,
        bars=tuple(laid),
        voices=tuple(_line(line, cut) for line in score.voices),
        keys=_changes(score.keys, cut, length),
        tempos=_changes(score.tempos, cut, length),
        phrases=_held(score.phrases, cut),
        chords=_held(score.chords, cut),
        figures=_moved(score.figures, cut),
        own_words=_held(score.own_words, cut),
        directions=tuple(_directions(score.directions, cut)),
        signs=signs_of(measures_of(laid, _signs(score.signs, cut))) if score.signs else (),
        verses=tuple(_moved(verse, cut) for verse in score.verses),
    )
    controls = replace(
        controls,
        bans=_spans(lasting_bans(project), cut),
        passages=_spans(controls.passages, cut),
        links=_links(controls.links, cut),
    )
    hints = tuple(
        hint._replace(tick=cut.moved(hint.tick)) for hint in project.words.hints if cut.keeps(hint.tick)
    )
    takes = tuple(_takes(project.takes, cut))
    return replace(
        project, score=score, controls=controls, words=replace(project.words, hints=hints), takes=takes
    )


def _line(line: Line, cut: Cut) -> Line:
    # Splicing splits a note that crosses the cut, even an empty one.
    parts = splice(line, cut.start, cut.end, ())
    first = index_range(parts, cut.end, cut.end)[1]
    return parts[:first] + shifted(parts[first:], cut.shift)


def _changes(changes: tuple[Change, ...], cut: Cut, length: int) -> tuple[Change, ...]:
    """Of the changes that fall together at a cut, the last is the one in force."""
    by_tick = {cut.moved(change.tick) if change.tick else 0: change for change in changes}
    return tuple(change._replace(tick=tick) for tick, change in by_tick.items() if tick < length)


def _held(marks: tuple[Held, ...], cut: Cut) -> tuple[Held, ...]:
    return tuple(
        mark._replace(duration=cut.start - mark.tick)
        if mark.tick < cut.start < mark.tick + mark.duration
        else mark
        for mark in _moved(marks, cut)
    )


def _moved(items: tuple[Timed, ...], cut: Cut) -> tuple[Timed, ...]:
    """The items are in order of time, and those that begin within the cut go."""
    return marks_between(items, 0, cut.start) + shifted(marks_between(items, cut.end, FOREVER), cut.shift)


def _directions(directions: tuple[Direction, ...], cut: Cut) -> Iterable[Direction]:
    """A hairpin or slur stretches over new bars, and shrinks with those that go."""
    for each in directions:
        if cut.keeps(each.tick):
            tick = cut.moved(each.tick)
            yield each._replace(tick=tick, duration=max(0, cut.moved_end(each.end) - tick))


def _signs(signs: tuple[Sign, ...], cut: Cut) -> Iterable[Sign]:
    """A sign goes with its bar, and an ending with the last of its bars."""
    for sign in signs:
        tick = cut.moved_end(sign.tick) if sign.kind in CLOSING else cut.moved(sign.tick)
        duration = max(0, cut.moved_end(sign.tick + sign.duration) - tick)
        if duration if sign.kind == ENDING else cut.keeps(sign.inside):
            yield sign._replace(tick=tick, duration=duration)


def _spans(spans: tuple[Spanning, ...], cut: Cut) -> tuple[Spanning, ...]:
    moved = (
        span
        if span[:2] == (0, FOREVER)
        else span._replace(start=cut.moved(span.start), end=cut.moved_end(span.end))
        for span in spans
    )
    return tuple(span for span in moved if span.start < span.end)


def _links(links: tuple[Link, ...], cut: Cut) -> tuple[Link, ...]:
    """A link that is cut into is split, and parts that the cut brings together again are joined."""
    joined: list[Link] = []
    for part in (part for link in links for part in _link_parts(link, cut)):
        if joined and cut.start in (part.source, part.copy) and _runs_on(joined[-1], part):
            joined[-1] = joined[-1]._replace(duration=joined[-1].duration + part.duration)
        else:
            joined.append(part)
    return tuple(joined)


def _link_parts(link: Link, cut: Cut) -> Iterable[Link]:
    """The stretches of a link that are still there on both sides."""
    edges = (tick - side for tick in (cut.start, cut.end) for side in (link.source, link.copy))
    for first, last in pairwise(sorted({0, link.duration, *(e for e in edges if 0 < e < link.duration)})):
        source, copy = link.source + first, link.copy + first
        if cut.keeps(source) and cut.keeps(copy):
            yield link._replace(source=cut.moved(source), copy=cut.moved(copy), duration=last - first)


def _runs_on(link: Link, part: Link) -> bool:
    following = link._replace(source=link.source + link.duration, copy=link.copy + link.duration)
    apart = abs(link.copy - link.source) >= link.duration + part.duration
    return apart and part == following._replace(duration=part.duration)


def _lost_links(project: Project, cut: Cut) -> str:
    cut_into = links_at(project, project.score.region(cut.start, cut.end))
    if not cut_into:
        return ""
    link, others = cut_into[0], len(cut_into) - 1
    fate = "shortened" if any(_link_parts(link, cut)) else "removed"
    more = f", and cut into {others} more" if others else ""
    return f"Deleting those bars {fate} {link_name(project.score, link)}{more}."


def _takes(takes: tuple[Take, ...], cut: Cut) -> Iterable[Take]:
    for take in takes:
        region = take.region._replace(start=cut.moved(take.region.start), end=cut.moved_end(take.region.end))
        if region.start < region.end:
            yield Take(take.name, region, tuple(_line(line, cut) for line in take.voices))
