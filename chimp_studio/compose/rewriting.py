"""Has a model write into a score, and carries what it wrote to the other end of every link."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from operator import is_not

import numpy as np

from chimp_studio.compose.links import carried, joined
from chimp_studio.compose.requests import LinkedRequests
from chimp_studio.compose.stanzas import stanzas
from chimp_studio.harmony.spelling import spell
from chimp_studio.models.controls import Ban, Controls, Link
from chimp_studio.models.protocol import Draft
from chimp_studio.models.registry import model_for
from chimp_studio.music import REST, Line, Note, Region, Score, note_at, overlay, within
from chimp_studio.music.note import index_range, splice
from chimp_studio.music.score import merged


class Rewriter:
    """Each way of writing returns the regions that it changed."""

    def __init__(self, score: Score, controls: Controls, seed: Sequence[int]) -> None:
        self.score, self.model, self._seed = score, model_for(controls), seed
        self.model_setting: Score | None = None  # whose chords are to be kept
        self.controls = replace(controls, links=()) if self.model.as_published else controls

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)

    def take(
        self,
        region: Region,
        closeness: float = 0.0,
        likeliest: bool = False,
        written: Sequence[Region] = (),
        unwritten: Sequence[Region] = (),
    ) -> list[Region]:
        """Write all that is unpinned in the region anew, a stanza at a time.

        The region may be part of a longer take, some of which is `written` and some to come.
        """
        requests, changed = LinkedRequests(self.score, self.controls, self.model_setting), []
        for span in written if self.controls.links else ():
            _settle(requests, span, span)
        for stanza in stanzas(self.score, region):
            if draft := self.model.take(self.score, requests, stanza, self.rng, closeness, likeliest):
                repeats = self._lay_in(draft, requests, stanza)
                if region.voices == self.score.choir.indices:
                    # A repeat in a stanza to come will be written round in its turn.
                    for start, end, _ in merged([region._replace(start=stanza.end), *unwritten]):
                        repeats = [each for each in repeats if each.start < start or each.end > end]
                changed += [stanza, *self._fit_round(repeats)]
                requests.score = self.score
        return changed

    def mend(self, edit: Region, bounds: Region, slack: int = 0, bans: Sequence[Ban] = ()) -> list[Region]:
        """Change as little as may be round an edit, within `bounds`, and without any pitch of `bans`."""
        controls = replace(self.controls, bans=(*self.controls.bans, *bans)) if bans else self.controls
        requests = LinkedRequests(self.score, controls, self.model_setting)
        draft = self.model.mend(self.score, requests, edit, bounds, lambda: self.rng, slack)
        return [draft.region, *self._fit_round(self._lay_in(draft, requests, edit))] if draft else []

    def _lay_in(self, draft: Draft, requests: LinkedRequests, foremost: Region) -> list[Region]:
        """Returns the repeats that changed with it. Of two in the draft, one that is `foremost` prevails."""
        self.score = requests.score = _with_draft(self.score, draft)
        if not self.controls.links:
            return []
        links = [link for each in (foremost, draft.region) for link in _settle(requests, each, draft.region)]
        repeats = []
        for link in joined(links):
            former, self.score = self.score, _with_repeat(self.score, link)
            if self.score is not former:
                repeats.append(self.score.region(link.copy, link.copy + link.duration))
        return merged(repeats)

    def _fit_round(self, repeats: list[Region]) -> list[Region]:
        """Mend the joins of each new repeat and the voices that it leaves free, and change nothing linked."""
        if not repeats:
            return []
        requests, whole = LinkedRequests(self.score, self.controls), self.score.region()
        requests.settled = [
            tuple(Note(start, end - start, REST) for _, start, end in segments.between(0, whole.end))
            for segments in requests.segments
        ]
        changed = list(repeats)
        for part in (stanza for repeat in repeats for stanza in stanzas(self.score, repeat)):
            if draft := self.model.mend(self.score, requests, part, whole, lambda: self.rng, 0):
                self.score = requests.score = _with_draft(self.score, draft)
                changed.append(draft.region)
        return merged(changed)


def _settle(requests: LinkedRequests, region: Region, written: Region) -> list[Link]:
    """Settle each linked stretch that is newly `written` in the region, with its repeats; and list those."""
    links = []
    for voice in written.voices:
        start, end = max(region.start, written.start), min(region.end, written.end)
        # Whole notes are carried, or the repeat would be struck again where its source is held.
        if start < end and (notes := within(requests.score.voices[voice], start, end)):
            for segment, first, last in requests.unsettled(
                voice, min(start, notes[0].start), max(end, notes[-1].end)
            ):
                found = requests.segments[voice].links_from(segment, first, last, voice)
                spans = (Note(tick, last - first, REST) for tick in (first, *(link.copy for link in found)))
                requests.settled[voice] = overlay(requests.settled[voice], spans)
                links += found
    return links


def _with_repeat(score: Score, link: Link) -> Score:
    """The score with the link's source put in its copy; the very same score if it is there already."""
    voices, there = list(score.voices), Region(link.copy, link.copy + link.duration, link.voices)
    for voice in link.voices:
        line = score.voices[voice]
        present, notes = (
            within(line, *there[:2]),
            carried(line, link, link.source, link.source + link.duration),
        )
        repeat = overlay(splice(present, there.start, there.end, notes), (n for n in present if n.pinned))
        repeat = _struck_at(repeat, score.syllable_ticks(there.start, there.end + 1))
        old, new = (
            [n.clipped(*there[:2])[:3] for n in within(each, *there[:2])] for each in (present, repeat)
        )
        if new != old:
            first, last = index_range(line, there.start, there.end)
            voices[voice] = _with_slice(line, first, last, repeat)
    same = all(new is old for new, old in zip(voices, score.voices, strict=True))
    return score if same else _respelled(score.with_voices(voices), score, there)


def _with_draft(score: Score, draft: Draft) -> Score:
    (start, end, _), voices = draft.region, list(score.voices)
    syllables = score.syllable_ticks(start, end + 1)
    for voice in draft.region.voices:
        first, last = index_range(voices[voice], start - 1, end + 1)
        old, fresh = voices[voice][first:last], within(tuple(draft.lines[voice]), start, end)
        line = splice(old, start, end, [note.clipped(start, end) for note in fresh])
        line = _struck_at(
            _rejoined(overlay(line, within(draft.fixed[voice], start, end)), old, start, end), syllables
        )
        known = {note[:4]: note for note in old}
        if (line := tuple([known.get(note[:4], note) for note in line])) != old:
            voices[voice] = _with_slice(voices[voice], first, last, line)
    return _respelled(score.with_voices(voices), score, draft.region)


def _with_slice(line: Line, first: int, last: int, notes: Line) -> Line:
    changed = list(line)
    changed[first:last] = notes
    return tuple(changed)


def _struck_at(line: Line, syllables: list[int]) -> Line:
    """Give each syllable a note."""
    for tick in syllables:
        note = note_at(line, tick)
        if note and note.start < tick and not note.pinned:
            line = overlay(line, [note.clipped(tick, note.end)])
    return line


def _rejoined(line: Line, old: Line, *seams: int) -> Line:
    """A note that was held across the edge of the region still is, if its pitch has not changed."""
    for seam in seams:
        if (was := note_at(old, seam)) and was.start < seam:
            before, after = note_at(line, seam - 1), note_at(line, seam)
            if before and after and before.pitch == after.pitch and not (before.pinned or after.pinned):
                line = overlay(line, [before._replace(duration=after.end - before.start)])
    return line


def _respelled(score: Score, former: Score, region: Region) -> Score:
    """Spell the region's new notes. A note that `former` had already stays the very same object."""
    voices, (start, end) = list(score.voices), (region.start - 1, region.end + 1)
    for voice in region.voices:
        line = score.voices[voice]
        if line is former.voices[voice] and not score.chords:
            continue
        before, (first, last) = within(former.voices[voice], start, end), index_range(line, start, end)
        # Under a pinned chord, even an old note takes the chord's spelling.
        known = {note[:4]: note for note in before if note.pinned or not score.chord_pin_at(note.start)}
        notes = tuple([known.get(note[:4]) or _spelled(score, voice, note) for note in line[first:last]])
        if notes == before:
            voices[voice] = former.voices[voice]
        elif any(map(is_not, notes, line[first:last])):
            voices[voice] = _with_slice(line, first, last, notes)
    return score.with_voices(voices)


def _spelled(score: Score, voice: int, note: Note) -> Note:
    if (
        note.pinned
        or note.pitch == REST
        or (note.spelling is not None and not score.chord_pin_at(note.start))
    ):
        return note
    spelling = spell(score, voice, note)
    return note if spelling == note.spelling else note._replace(spelling=spelling)
