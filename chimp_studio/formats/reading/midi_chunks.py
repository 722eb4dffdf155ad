"""Splits a Standard MIDI File into tracks of timed messages.

mido cannot serve here: it loses the time of a meta event that it does not know, and refuses a whole file
for an unknown chunk or an odd key signature.
"""

import struct
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from chimp_studio.formats.reading.sheet import limit_parts
from chimp_studio.formats.refusals import Unreadable, limit_count

META, _SYSTEM, _ESCAPE = 0xFF, 0xF0, 0xF7
_END_OF_TRACK = 0x2F
_ONE_BYTE = (0xC0, 0xD0)  # program change and channel pressure
_CLIPPED = bytes(min(byte, 127) for byte in range(256))
_SYSTEM_BYTES = {0xF1: 1, 0xF2: 2, 0xF3: 1}
_MOST_EVENTS = 1_000_000  # only this program's own files may be large enough to hold so many
_CUT_SHORT = "is cut short: it stops in the middle of a track"


class Message(NamedTuple):
    """For a meta event the `status` is META, and the first byte of `data` is its type."""

    pulse: int
    status: int
    data: bytes


def tracks_of(data: bytes) -> tuple[int, list[list[Message]]]:
    """The pulses to a quarter, and the tracks."""
    # Some files have a wrapper of a few bytes, from RIFF or an old Macintosh.
    start = data.find(b"MThd", 0, 256)
    if start < 0:
        raise Unreadable("is not a MIDI file, whatever its name says")
    chunks = _chunks(data, start)
    try:
        kind, count, division = struct.unpack_from(">HHh", next(chunks)[1])
        if kind not in (0, 1):
            raise Unreadable(f"is a type {kind} MIDI file; save it as type 0 or 1")
        if division <= 0:
            raise Unreadable("is timed in film frames, not beats; save it with a tempo")
        limit_parts(count)
        bodies = (body for name, body in chunks if name == b"MTrk")
        tracks, total = [], 0
        for number in range(1, count + 1):
            tracks.append(list(islice(_messages(next(bodies), number), _MOST_EVENTS + 1 - total)))
            limit_count(total := total + len(tracks[-1]), _MOST_EVENTS, "events")
        return division, tracks
    except (StopIteration, IndexError, struct.error) as error:
        raise Unreadable(_CUT_SHORT) from error


def _chunks(data: bytes, at: int) -> Iterator[tuple[bytes, bytes]]:
    while at < len(data):
        name, size = struct.unpack_from(">4sI", data, at)
        at += 8 + size
        if at > len(data):
            raise Unreadable(_CUT_SHORT)
        yield name, data[at - size : at]


def _number(body: bytes, at: int, track: int) -> tuple[int, int]:
    """A variable-length quantity, and the place after it."""
    value = 0
    for place in range(at, at + 4):
        value = value << 7 | body[place] & 0x7F
        if body[place] < 0x80:
            return value, place + 1
    raise Unreadable(f"is a damaged MIDI file: track {track} has an impossible time or length")


def _messages(body: bytes, track: int) -> Iterator[Message]:
    at = pulse = running = 0
    padding = len(body.rstrip(b"\0"))
    while at < len(body):
        delta, at = (body[at], at + 1) if body[at] < 0x80 else _number(body, at, track)
        pulse += delta
        status = body[at] if body[at] >= 0x80 else running
        at += body[at] >= 0x80
        if not status:
            raise Unreadable(f"is a damaged MIDI file: track {track} has an event of no kind")
        if status < _SYSTEM:
            running, size = status, 1 if status & 0xF0 in _ONE_BYTE else 2
            yield Message(pulse, status, bytes((body[at], body[at + size - 1])).translate(_CLIPPED))
        elif status == META:
            kind, (size, at) = body[at : at + 1], _number(body, at + 1, track)
            yield Message(pulse, META, kind + body[at : at + size])
            # Some programs pad the chunk after it.
            if kind[0] == _END_OF_TRACK and at >= padding:
                break
        elif status in (_SYSTEM, _ESCAPE):
            size, at = _number(body, at, track)
        else:
            size = _SYSTEM_BYTES.get(status, 0)
        at += size
