"""Reads a MIDI or karaoke file. Each channel of each track is a staff."""

from bisect import bisect_left
from itertools import pairwise
from statistics import fmean

from chimp_studio.formats.reading.midi_clock import Clock
from chimp_studio.formats.reading.midi_events import Events, events_of
from chimp_studio.formats.reading.midi_words import as_written, syllables
from chimp_studio.formats.reading.separation import Polyphony
from chimp_studio.formats.reading.sheet import Sheet, SheetNote, Staff, limit_bars, limit_parts
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.music import QUARTER, REST, SATB, Key, Meter

_DRUMS = 9
_VOICE_PROGRAMS = (52, 53, 54)  # General MIDI's choirs


def read(sheet: Sheet, data: bytes) -> None:
    events = events_of(sheet, data)
    sheet.report.leave_out("impossible key signature", events.odd_keys)
    for place in list(events.presses):
        if place[1] == _DRUMS and events.written_start is None:
            sheet.report.leave_out("drum note", len(events.presses.pop(place)))
    presses = [press for each in events.presses.values() for press in each]
    if not presses:
        raise Unreadable("holds only drums" if sheet.report.left_out["drum note"] else "holds no notes")
    limit_parts(len(events.presses))
    longest = max((Meter(*m).bar_ticks for _, m in events.meters), default=0) or Meter().bar_ticks
    limit_bars(max(press.start for press in presses) / longest - 1)
    if events.pedalled:
        sheet.report.remark("Notes held by the pedal last until the next note.")
    clock = Clock(sheet, events, presses)
    staves = {}
    for (track, channel), played in sorted(events.presses.items()):
        shared = sum(other == track for other, _ in events.presses) > 1
        name = f"Channel {channel + 1}" if shared else events.names.get(track) or f"Track {track + 1}"
        staves[track, channel] = Staff(name, {1: clock.tones(played)})
    sheet.staves = [staff for staff in staves.values() if staff.layers[1]]
    if not sheet.staves:
        raise Unreadable("holds no notes")
    if not clock.exact:
        # Tracks come in any order. Voices that lie close keep the file's.
        sheet.staves.sort(key=lambda staff: -round(fmean(tone.pitch for tone in staff.layers[1]) / 3))
    sheet.measures = clock.measures([tone for staff in sheet.staves for tone in staff.layers[1]], events.end)
    sheet.title = _title(events)
    _add_words(sheet, events, clock, staves)
    _mark_instruments(events, staves)
    _add_tempos(sheet, events, clock)
    # Sequencers write C major, and notation programs the major of the signature, whatever the music is in.
    if clock.exact or set(events.keys.values()) != {Key()}:
        sheet.keys = {clock.tick(time): key for time, key in sorted(events.keys.items())}
    sheet.key_sure = clock.exact or any(key.minor for key in sheet.keys.values())
    sheet.record = events.record if clock.exact else None
    sounding = {track for track, _ in events.presses}
    sheet.staves += (Staff(name) for track, name in events.names.items() if track and track not in sounding)


def _title(events: Events) -> str:
    tagged = (text[2:] for texts in events.texts.values() for _, text in texts if text.startswith("@T"))
    tracks = {track for track, _ in events.presses}
    conductor = events.names.get(0, "") if 0 not in tracks or len(tracks) == 1 else ""
    return next(
        tagged, "" if conductor.lower() in ("control track", "tempo track", "track 1") else conductor
    ).strip()


def _add_words(sheet: Sheet, events: Events, clock: Clock, staves: dict[tuple[int, int], Staff]) -> None:
    """Each track of lyrics is a verse, under its own notes or else those that move with it."""
    lyrics = dict(events.lyrics)
    if not lyrics:
        karaoke = any(
            text.startswith(("@K", "@L", "@T", "\\")) for each in events.texts.values() for _, text in each
        )
        untagged = ([event for event in each if event[1][:1] != "@"] for each in events.texts.values())
        lyrics = {(-1, 1): max(untagged, key=len)} if karaoke else {}
    onsets = {id(staff): {tone.start for tone in staff.layers[1]} for staff in sheet.staves}
    for (track, _), texts in sorted(lyrics.items()):
        sung = [(clock.tick(time), text) for time, text in texts]
        verse = [as_written(*each) for each in sung] if clock.exact else syllables(sheet, sung)
        ticks = {syllable.tick for syllable in verse}
        own = [staff for (number, _), staff in staves.items() if number == track and id(staff) in onsets]
        staff = max(
            own or sheet.staves, key=lambda s: len(ticks & onsets[id(s)]) / len(ticks | onsets[id(s)])
        )
        if verse:
            staff.words[1, len(staff.words)] = verse


def _mark_instruments(events: Events, staves: dict[tuple[int, int], Staff]) -> None:
    """Those with another sound than the words have, unless they may be a choir's voices, told apart."""
    sung = {events.programs.get(channel) for (_, channel), staff in staves.items() if staff.words}
    single = sum(Polyphony(staff.layers[1]).depth(0.5) == 1 for staff in staves.values())
    if sung and single < len(SATB):
        for (_, channel), staff in staves.items():
            staff.instrument = events.programs.get(channel) not in (*sung, *_VOICE_PROGRAMS)


def _add_tempos(sheet: Sheet, events: Events, clock: Clock) -> None:
    """A fermata's own tempo is dropped, as are the small steps of a rallentando."""
    tempos = {0.0: 120.0} | events.tempos
    times = sorted(tempos)
    for start, end in events.holds:
        if end > start:
            sheet.staves[0].fermatas.append(
                SheetNote(clock.tick(start), clock.tick(end) - clock.tick(start), REST)
            )
            for time in times[max(1, bisect_left(times, start)) : bisect_left(times, end)]:
                tempos.pop(time, None)
    changes = sorted(tempos.items())
    for (time, pace), (until, _) in pairwise([*changes, (events.end + 2 * QUARTER, 0.0)]):
        if clock.exact or until - time >= 2 * QUARTER or not sheet.tempos:
            sheet.tempos[clock.tick(time)] = pace * clock.speed
        else:
            sheet.report.leave_out("passing change of tempo")
