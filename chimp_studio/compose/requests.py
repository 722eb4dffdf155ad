"""Gathers what the musician asks of a stretch: there, and at the other end of every link to it."""

from collections.abc import Iterator

from chimp_studio.compose.ending import ending, last_chord, priced
from chimp_studio.compose.links import backwards, carried, joined, segments_of
from chimp_studio.errors import InputError
from chimp_studio.harmony.cadences import ChordPattern, cadence_chords
from chimp_studio.harmony.chords import name_chords, parse_chord
from chimp_studio.harmony.vocabulary import EVERY_CLASS, transposed
from chimp_studio.models.controls import Ban, Controls, Link
from chimp_studio.models.protocol import REQUESTED, PinnedChord, SoftConstraint
from chimp_studio.models.studio.style_file import style_of
from chimp_studio.music import FOREVER, PITCHES, REST, Line, Note, Region, Score, overlay, within
from chimp_studio.music.note import gaps, splice

# In a rearrangement: dearer than the ordinary rules, but not than a leap that is hard to sing.
_OTHER_BASS, _PART_OF_CHORD, _OTHER_CHORD = 3.0, 6.0, 12.0


class LinkedRequests:
    """The `Requests` of `score`, which the rewriting keeps up to date.

    `settled` has, for each voice, a rest over each linked stretch whose notes are decided and must stay.
    The chords of a `model_setting` are asked for too.
    """

    def __init__(self, score: Score, controls: Controls, model_setting: Score | None = None) -> None:
        self.score, self._bans, self._model_setting = score, controls.bans, model_setting
        self._controls = controls
        self.segments = segments_of(score, controls.links)
        self.settled: list[Line] = [()] * len(score.choir)

    def unsettled(self, voice: int, start: int, end: int) -> Iterator[tuple[int, int, int]]:
        """As `Segments.between`, less what is settled by the time that each part is asked for."""
        for segment, first, last in self.segments[voice].between(start, end):
            yield from ((segment, gap.start, gap.end) for gap in gaps(self.settled[voice], first, last))

    def repeats(self, start: int, end: int) -> list[Link]:
        return joined(
            link
            for voice, segments in enumerate(self.segments)
            for part in self.unsettled(voice, start, end)
            for link in segments.links_from(*part, voice)
        )

    def fixed(self, region: Region, span: tuple[int, int] = (0, FOREVER)) -> list[Line]:
        start, end, voices = region
        fixed, incoming = [within(line, *span) for line in self.score.voices], self._incoming(start, end)
        for voice in voices:
            line = fixed[voice]
            kept = self._pins(voice, start, end, incoming)
            for part in within(self.settled[voice], start, end) if self.settled[voice] else ():
                first, last = max(start, part.start), min(end, part.end)
                settled = (note.clipped(first, last) for note in within(line, first, last) if not note.pinned)
                kept = overlay(kept, settled)
            if not kept:
                fixed[voice] = splice(line, start, end, ())
                continue
            crossing = [note for note in kept[:1] + kept[-1:] if note.start < start or note.end > end]
            fixed[voice] = overlay(splice(line, start, end, (n.clipped(start, end) for n in kept)), crossing)
        return fixed

    def bans(self, start: int, end: int) -> list[Ban]:
        """A voice must not be given a pitch whose repeat would be forbidden, or out of its range."""
        incoming = self._incoming(start, end)
        bans = self._forbidden(start, end, incoming)
        for link in incoming:
            for voice in link.voices if link.semitones else ():
                singable = range(self.score.choir[voice].low, self.score.choir[voice].high + 1)
                beyond = (pitch for pitch in singable if pitch - link.semitones not in singable)
                bans += (Ban(link.copy, link.copy + link.duration, voice, pitch) for pitch in beyond)
        return list(dict.fromkeys(bans))

    def chords(self, start: int, end: int) -> list[PinnedChord]:
        """Those pinned here come last."""
        echoes = [
            PinnedChord(
                *span,
                link.voices,
                chord.pattern.transposed(link.semitones),
                transposed(chord.core, link.semitones),
                chord.symbol,
            )
            for link in self._incoming(start, end)
            for chord in self._own_chords(link.source, link.source + link.duration)
            if (span := _carried_span(link, chord.start, chord.end))
        ]
        return [*echoes, *self._own_chords(start, end)]

    def cadences(self, start: int, end: int) -> list[SoftConstraint]:
        echoes = [
            SoftConstraint(
                *span,
                link.voices,
                tuple((pattern.transposed(link.semitones), cost) for pattern, cost in wanted.choices),
                wanted.strength,
            )
            for link in self._incoming(start, end)
            for wanted in self._own_cadences(link.source, link.source + link.duration)
            if (span := _carried_span(link, wanted.start, wanted.end))
        ]
        kept = _chords_of(self._model_setting, self.score.region(start, end)) if self._model_setting else ()
        return list(dict.fromkeys([*echoes, *self._own_cadences(start, end), *kept]))

    def syllables(self, start: int, end: int) -> list[int]:
        ticks = set(self.score.syllable_ticks(start, end))
        for link in self._incoming(start, end):
            if self.score.tune in link.voices:
                there = self.score.syllable_ticks(link.source, link.source + link.duration)
                ticks |= {tick + link.copy - link.source for tick in there}
        return sorted(ticks)

    def _incoming(self, start: int, end: int) -> list[Link]:
        return [backwards(link) for link in self.repeats(start, end)] if self._controls.links else []

    def _forbidden(self, start: int, end: int, incoming: list[Link]) -> list[Ban]:
        echoes = (
            Ban(*span, ban.voice, ban.pitch + link.semitones)
            for link in incoming
            for ban in self._bans
            if ban.voice in link.voices and (span := _carried_span(link, ban.start, ban.end))
        )
        return [*(ban for ban in self._bans if ban.start < end and start < ban.end), *echoes]

    def _pins(self, voice: int, start: int, end: int, incoming: list[Link]) -> Line:
        """A voice's pins, and the unpinned echo of every pin that is linked to there."""
        line = self.score.voices[voice]
        pins = known = tuple(note for note in within(line, start, end) if note.pinned)
        for link in incoming:
            if voice in link.voices:
                span = link.source, link.source + link.duration
                echoes = carried(tuple(note for note in within(line, *span) if note.pinned), link, *span)
                for echo in echoes:
                    self._check_echo(voice, echo, within(known, echo.start, echo.end), link)
                known = overlay(known, echoes)
        return pins if known is pins else overlay(known, pins)

    def _check_echo(self, voice: int, echo: Note, rivals: Line, link: Link) -> None:
        score = self.score
        name, origin = score.choir[voice].name, score.where(echo.start + link.source - link.copy)
        if echo.pitch != REST and echo.pitch not in PITCHES:
            raise InputError(f"The link would carry the {name}’s pin at {origin} off the keyboard.")
        for rival in rivals:
            if rival.pitch != echo.pitch:
                other = score.where(rival.start) if rival.pinned else "another repeat"
                raise InputError(
                    f"The {name}’s pins at {origin} and at {other} differ, "
                    "but a link says that they repeat each other."
                )
        for ban in (
            self._forbidden(echo.start, echo.end, self._incoming(echo.start, echo.end)) if self._bans else ()
        ):
            if (ban.voice, ban.pitch) == (voice, echo.pitch):
                raise InputError(
                    f"The {name}’s pin at {origin} contradicts a ban: a link would repeat it there."
                )

    def _own_chords(self, start: int, end: int) -> Iterator[PinnedChord]:
        for pin in self.score.chord_pins_within(start, end):
            chord = parse_chord(pin.text, self.score.key_at(pin.tick))
            span = pin.tick, pin.tick + pin.duration
            yield PinnedChord(
                *span, self.score.choir.indices, ChordPattern.of(chord), chord.core, chord.symbol
            )

    def _own_cadences(self, start: int, end: int) -> Iterator[SoftConstraint]:
        """The chord before a cadence's last is asked for on the one tick before it."""
        score, everyone = self.score, self.score.choir.indices
        for phrase in score.phrases_within(start, end + 1):
            if phrase.cadence:
                key = score.key_at(phrase.tick)
                leading, closing = cadence_chords(phrase.cadence, key.home, key.minor)
                # A pinned tune may end the cadence on another of its notes.
                loose = [pattern._replace(top=EVERY_CLASS) for pattern in closing]
                choices = priced(0, *closing) + priced(REQUESTED / 2, *loose)
                yield SoftConstraint(phrase.tick, phrase.end, everyone, choices, REQUESTED)
                if leading:
                    yield SoftConstraint(
                        phrase.tick - 1, phrase.tick, everyone, priced(0, *leading), REQUESTED
                    )
        last = last_chord(score)
        if last and last.start <= end and start < last.end:
            yield from ending(score, last, style_of(self._controls).costs)


def _carried_span(link: Link, start: int, end: int) -> tuple[int, int] | None:
    shift = link.copy - link.source
    start, end = max(start + shift, link.copy), min(end + shift, link.copy + link.duration)
    return (start, end) if start < end else None


def _chords_of(setting: Score, region: Region) -> Iterator[SoftConstraint]:
    """The chord of each beat, best over the same bass."""
    for chord in name_chords(setting, region.start, region.end):
        same = ChordPattern.of(parse_chord(chord.symbol, setting.key))
        inverted = same._replace(bass=same.allowed)
        choices = (
            priced(0, same)
            + priced(_OTHER_BASS, inverted)
            + priced(_PART_OF_CHORD, inverted._replace(needed=0))
        )
        yield SoftConstraint(chord.tick, chord.tick + chord.duration, region.voices, choices, _OTHER_CHORD)
