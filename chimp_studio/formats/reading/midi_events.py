"""Sorts the events of a MIDI file by kind. Times are in the score's ticks, but not yet whole."""

from bisect import bisect_left
from collections import defaultdict, deque
from dataclasses import dataclass, field
from io import BytesIO
from typing import NamedTuple

from mido import KeySignatureError, MetaMessage, MidiFile, MidiTrack, tempo2bpm

from chimp_studio.formats.midi_terms import A_TEMPO, FERMATA, KEY_NAMES, LATER_VERSE, WRITTEN_START
from chimp_studio.formats.reading.sheet import limit_parts, text_of
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.formats.safe_text import tidy
from chimp_studio.music import QUARTER, Key

_PEDAL = 64
_KEYS = {name: Key(index - 7, mode) for mode, names in KEY_NAMES.items() for index, name in enumerate(names)}


class Press(NamedTuple):
    start: float
    end: float
    pitch: int


@dataclass
class Events:
    """`presses` are keyed by track and channel, and `lyrics` by track and verse.

    `written_start` is set in a file that this program wrote, whose times are exact.
    """

    presses: dict[tuple[int, int], list[Press]] = field(default_factory=lambda: defaultdict(list))
    names: dict[int, str] = field(default_factory=dict)
    lyrics: dict[tuple[int, int], list[tuple[float, str]]] = field(default_factory=lambda: defaultdict(list))
    texts: dict[int, list[tuple[float, str]]] = field(default_factory=lambda: defaultdict(list))
    meters: list[tuple[float, tuple[int, int]]] = field(default_factory=list)
    keys: dict[float, Key] = field(default_factory=dict)
    tempos: dict[float, float] = field(default_factory=dict)
    holds: list[tuple[float, float]] = field(default_factory=list)
    written_start: float | None = None
    end: float = 0.0
    pedalled: bool = False


def events_of(data: bytes) -> Events:
    midi = _parsed(data)
    _decode_text(midi)
    events = Events()
    for number, track in enumerate(midi.tracks):
        _read_track(events, number, track, QUARTER / midi.ticks_per_beat)
    return events


def _parsed(data: bytes) -> MidiFile:
    # Some files have a wrapper of a few bytes, from RIFF or an old Macintosh.
    start = data.find(b"MThd", 0, 256)
    if start < 0:
        raise Unreadable("is not a MIDI file, whatever its name says")
    try:
        midi = MidiFile(file=BytesIO(data[start:]), clip=True)
    except EOFError as error:
        raise Unreadable("is cut short: it stops in the middle of a track") from error
    except (OSError, ValueError, LookupError, TypeError, KeySignatureError) as error:
        raise Unreadable(f"is a damaged MIDI file ({error})") from error
    if midi.type not in (0, 1):
        raise Unreadable(f"is a type {midi.type} MIDI file; save it as type 0 or 1")
    limit_parts(len(midi.tracks))
    if midi.ticks_per_beat <= 0:
        raise Unreadable("is timed in film frames, not beats; save it with a tempo")
    return midi


def _decode_text(midi: MidiFile) -> None:
    """mido gives each byte as a character. All are decoded together, as one syllable tells too little."""
    fields = {"lyrics": "text", "text": "text", "track_name": "name"}
    slots = [(m, fields[m.type]) for track in midi.tracks for m in track if m.type in fields]
    raw = [getattr(message, name).replace("\0", "").replace("\t", " ") for message, name in slots]
    joined = "\t".join(raw)
    decoded = raw if joined.isascii() else text_of(joined.encode("latin-1")).split("\t")
    for (message, name), text in zip(slots, decoded, strict=False):
        setattr(message, name, text)


def _read_track(events: Events, number: int, track: MidiTrack, scale: float) -> None:
    down: dict[tuple[int, int], deque[float]] = defaultdict(deque)
    pedal: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    pulses, now = 0, 0.0
    for message in track:
        pulses += message.time
        now = round(pulses * scale, 4)
        if message.type == "note_on" and message.velocity:
            down[message.channel, message.note].append(now)
        elif message.type in ("note_on", "note_off"):
            if starts := down[message.channel, message.note]:
                events.presses[number, message.channel].append(Press(starts.popleft(), now, message.note))
        elif message.type == "control_change" and message.control == _PEDAL:
            pedal[message.channel].append((now, message.value >= 64))
        elif message.is_meta:
            _read_meta(events, number, now, message)
    for (channel, pitch), starts in down.items():
        for start in starts:
            events.presses[number, channel].append(Press(start, min(now, start + 4 * QUARTER), pitch))
    for channel, changes in pedal.items():
        if presses := events.presses.get((number, channel)):
            sustained = _sustained(presses, changes)
            events.pedalled |= sustained != presses
            presses[:] = sustained
    events.end = max(events.end, now)


def _sustained(presses: list[Press], pedal: list[tuple[float, bool]]) -> list[Press]:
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


def _read_meta(events: Events, track: int, now: float, message: MetaMessage) -> None:
    match message.type:
        case "track_name":
            events.names.setdefault(track, tidy(message.name))
        case "lyrics":
            events.lyrics[track, 1].append((now, message.text))
        case "text":
            events.texts[track].append((now, message.text))
        case "time_signature":
            events.meters.append((now, (message.numerator, message.denominator)))
        case "key_signature":
            events.keys.setdefault(now, _KEYS[message.key])
        case "set_tempo" if message.tempo:
            events.tempos[now] = tempo2bpm(message.tempo)
        case "marker" if message.text == FERMATA:
            events.holds.append((now, now))
        case "marker" if message.text == A_TEMPO and events.holds:
            events.holds[-1] = events.holds[-1][0], now
        case "sequencer_specific" if bytes(message.data) == WRITTEN_START:
            events.written_start = now
        case "sequencer_specific" if bytes(message.data).startswith(LATER_VERSE):
            verse, _, text = bytes(message.data[len(LATER_VERSE) :]).decode(errors="replace").partition(":")
            if verse.isdecimal() and len(verse) < 4:
                events.lyrics[track, int(verse)].append((now, text))
