"""Sorts the events of a MIDI file by kind. Times are in the score's ticks, but not yet whole."""

from bisect import bisect_left
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from chimp_studio.formats import choir_record
from chimp_studio.formats.midi_terms import A_TEMPO, FERMATA, LATER_VERSE, WRITTEN_START
from chimp_studio.formats.reading.midi_chunks import META, Message, tracks_of
from chimp_studio.formats.reading.sheet import Sheet
from chimp_studio.formats.safe_text import tidy
from chimp_studio.music import QUARTER, Key

_NOTE_OFF, _NOTE_ON, _CONTROL, _PROGRAM = 0x80, 0x90, 0xB0, 0xC0
_TEXT, _NAME, _LYRIC, _MARKER, _TEMPO, _METER, _KEY, _PRIVATE = 1, 3, 5, 6, 0x51, 0x58, 0x59, 0x7F
_PEDAL = 64
_MINUTE = 60_000_000  # microseconds


class KeyPress(NamedTuple):
    start: float
    end: float
    pitch: int


@dataclass
class Events:
    """`presses` are keyed by track and channel, `lyrics` by track and verse, and `programs` by channel.

    `written_start` is set in a file that this program wrote, whose times are exact.
    """

    codec: str
    presses: dict[tuple[int, int], list[KeyPress]] = field(default_factory=lambda: defaultdict(list))
    names: dict[int, str] = field(default_factory=dict)
    programs: dict[int, int] = field(default_factory=dict)
    lyrics: dict[tuple[int, int], list[tuple[float, str]]] = field(default_factory=lambda: defaultdict(list))
    texts: dict[int, list[tuple[float, str]]] = field(default_factory=lambda: defaultdict(list))
    meters: list[tuple[float, tuple[int, int]]] = field(default_factory=list)
    keys: dict[float, Key] = field(default_factory=dict)
    tempos: dict[float, float] = field(default_factory=dict)
    holds: list[tuple[float, float]] = field(default_factory=list)
    written_start: float | None = None
    record: choir_record.ChoirRecord | None = None
    odd_keys: int = 0
    end: float = 0.0
    pedalled: bool = False


def events_of(sheet: Sheet, data: bytes) -> Events:
    division, tracks = tracks_of(data)
    texts = [
        m.data[1:]
        for track in tracks
        for m in track
        if m.status == META and m.data[0] in (_TEXT, _NAME, _LYRIC)
    ]
    # All are judged together, as one syllable tells too little.
    text = b" ".join(texts).translate(None, bytes(range(32)))
    events = Events("ascii" if text.isascii() and not sheet.encoding else sheet.codec_for(text))
    for number, track in enumerate(tracks):
        _read_track(events, number, track, QUARTER / division)
    return events


def _read_track(events: Events, number: int, track: list[Message], scale: float) -> None:
    down: dict[tuple[int, int], deque[float]] = defaultdict(deque)
    pedal: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    now = 0.0
    for pulse, status, data in track:
        now, kind, channel = round(pulse * scale, 4), status & 0xF0, status & 0x0F
        if kind == _NOTE_ON and data[1]:
            down[channel, data[0]].append(now)
        elif kind in (_NOTE_ON, _NOTE_OFF):
            if starts := down[channel, data[0]]:
                events.presses[number, channel].append(KeyPress(starts.popleft(), now, data[0]))
        elif kind == _CONTROL and data[0] == _PEDAL:
            pedal[channel].append((now, data[1] >= 64))
        elif kind == _PROGRAM:
            events.programs.setdefault(channel, data[0])
        elif status == META:
            _read_meta(events, number, now, data[0], data[1:])
    for (channel, pitch), starts in down.items():
        for start in starts:
            events.presses[number, channel].append(KeyPress(start, min(now, start + 4 * QUARTER), pitch))
    for channel, changes in pedal.items():
        if presses := events.presses.get((number, channel)):
            sustained = _sustained(presses, changes)
            events.pedalled |= sustained != presses
            presses[:] = sustained
    events.end = max(events.end, now)


def _sustained(presses: list[KeyPress], pedal: list[tuple[float, bool]]) -> list[KeyPress]:
    """The pedal holds a note until it lifts, or until the next is struck: a voice sings one at a time."""
    onsets = sorted(press.start for press in presses)
    lifts = [time for time, pressed in pedal if not pressed]
    longer = []
    for press in presses:
        change = bisect_left(pedal, (press.end, False))
        if change and pedal[change - 1][1]:
            # A note that overlaps the next is legato already.
            overlap = min(QUARTER / 4, (press.end - press.start) / 3)
            lift, struck = bisect_left(lifts, press.end), bisect_left(onsets, press.end - overlap)
            until = min([*lifts[lift : lift + 1], *onsets[struck : struck + 1]], default=press.end)
            press = press._replace(end=max(press.end, until))
        longer.append(press)
    return longer


def _read_meta(events: Events, track: int, now: float, kind: int, data: bytes) -> None:
    text = (
        data.decode(events.codec, "replace").replace("\0", "").replace("\t", " ") if kind <= _MARKER else ""
    )
    if kind == _NAME:
        events.names.setdefault(track, tidy(text))
    elif kind == _LYRIC:
        events.lyrics[track, 1].append((now, text))
    elif kind == _TEXT:
        events.texts[track].append((now, text))
    elif kind == _METER and len(data) >= 2:
        events.meters.append((now, (data[0], 2 ** data[1])))
    elif kind == _KEY:
        fifths = int.from_bytes(data[:1], signed=True)
        if len(data) >= 2 and abs(fifths) <= 7 and data[1] <= 1:
            events.keys.setdefault(now, Key(fifths, "minor" if data[1] else "major"))
        else:
            events.odd_keys += 1
    elif kind == _TEMPO and (microseconds := int.from_bytes(data[:3])):
        events.tempos[now] = _MINUTE / microseconds
    elif kind == _MARKER and text == FERMATA:
        events.holds.append((now, now))
    elif kind == _MARKER and text == A_TEMPO and events.holds:
        events.holds[-1] = events.holds[-1][0], now
    elif kind == _PRIVATE:
        _read_private(events, track, now, data)


def _read_private(events: Events, track: int, now: float, data: bytes) -> None:
    if data == WRITTEN_START:
        events.written_start = now
    elif data.startswith(choir_record.MIDI_PREFIX):
        events.record = choir_record.decode(data.removeprefix(choir_record.MIDI_PREFIX))
    elif data.startswith(LATER_VERSE):
        verse, _, text = data.removeprefix(LATER_VERSE).decode(errors="replace").partition(":")
        if verse.isdecimal() and len(verse) < 4:
            events.lyrics[track, int(verse)].append((now, text))
