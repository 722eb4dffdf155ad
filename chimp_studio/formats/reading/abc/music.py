"""Reads the symbols on a line of ABC music into a voice."""

import re
from collections.abc import Callable
from functools import lru_cache

from chimp_studio.formats.chord_symbols import is_no_chord, typed_symbol
from chimp_studio.formats.reading.abc.source import plain_text
from chimp_studio.formats.reading.abc.voice import AbcVoice, ChordNote, units_in
from chimp_studio.formats.reading.repeat_signs import passes_in, signs_in
from chimp_studio.formats.reading.report import quoted
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.music import REST
from chimp_studio.music.direction import (
    ACCENT,
    BREATH,
    CRESCENDO,
    DIMINUENDO,
    DYNAMIC,
    DYNAMICS,
    LONGEST_TEXT,
    SLUR,
    STACCATO,
    TENUTO,
)
from chimp_studio.music.expression import kind_of
from chimp_studio.music.repeats import TARGETS

_LENGTH = r"\d*(?:/+\d*)?"
_NOTE = rf"(\^\^?|__?|=)?([A-Ga-g])([,']*)({_LENGTH})"
_PASSES = r"\d+(?:[-,]\d+)*\.?"
_ALONE = r"(?<![^\s|\]:])"
_JUMP = r"(?:D\. ?[CS]\.?|D[CS](?= al )|Da [Cc]apo|Dal [Ss]egno)"
_SYMBOLS = {
    # People also write directions among the notes, with no quotation marks.
    "direction": rf"{_ALONE}(?:{_JUMP}(?: al \w+|(?=\s*(?::?\||$)))|(?:To )?Coda\b|"
    r"(?:[A-Za-z]?[a-z]{,12}[h-tw][a-z]{,12}[h-tw][a-z]{,12})\.?(?![^\s|:]))",
    "note": _NOTE,
    "field": r"\[[A-Za-z]:(?!\|)[^\]]*\]",
    "barline": rf"\.?(?::*\[?\|[\]|]*(?:\[\|+)?:*|::+|:\])(?:{_PASSES})?",
    "ending": rf'\[(?:{_PASSES}|"[^"]*"(?![^\s|\[\]]*\]))',
    "chord": rf'\[(?:"[^"]*"|![^!\s|]*!|[^\[\]|"])*\]{_LENGTH}',
    "rest": rf"[zx]{_LENGTH}",
    "bars": r"[ZX]\d*",
    "text": r'"[^"]*"',
    "decoration": r"!(?:[^!\s|]*|(?:D\.? ?[CS]|[Tt]o |[Dd]al? )[^!|]*)!|\+[^+\s|]*\+|"
    r"[.~HLMOPSTuvJRk](?![(-])",
    "grace": r"\{[^{}|]*\}",
    "tuplet": r"\(\d+(?::\d*){0,2}",
    "tie": r"-",
    "broken": r">{1,3}|<{1,3}",
    "overlay": r"&",
    "slur": r"[()]",
    "layout": r"[\s\\`$!*.]+?|y\d*",
    "unknown": r".",
}
_SYMBOL = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _SYMBOLS.items()))
_HEADS = re.compile(rf"{_NOTE}(\.?-)?")
_SHORTHANDS = {"H": "fermata", "O": "coda", "S": "segno", "L": "accent", ".": "staccato"}
_SHORTHANDS |= {"u": "upbow", "v": "downbow", "k": "accent"} | dict.fromkeys("~MPTJR", "trill")
_ON_NOTES = {">": ACCENT, "emphasis": ACCENT} | {kind: kind for kind in (ACCENT, STACCATO, TENUTO, BREATH)}
_HAIRPINS = {"<": CRESCENDO, ">": DIMINUENDO, CRESCENDO: CRESCENDO, DIMINUENDO: DIMINUENDO}
_KINDS = {
    "dynamic mark": r"[pmfsz]+",
    "ornament": r".*(?:trill|mordent|turn|roll|slide|arpeggio).*|pralltriller",
    "articulation mark": r"wedge|marcato|\^|(?:up|down)bow|.*phrase",
    "": r".*\)|nil|none|",  # the end of a long trill, or nothing
}
_units = lru_cache(maxsize=256)(units_in)


def read_line(line: str, current: Callable[[], AbcVoice], take_field: Callable[[str], None]) -> None:
    """A field within the line goes to `take_field`, which may change the `current` voice."""
    voice = None
    for found in _SYMBOL.finditer(line):
        kind, text = found.lastgroup, found[0]
        if kind == "field":
            take_field(text[1:-1])
            voice = None
        elif kind != "layout":
            voice = voice or current()
            _read_symbol(voice, kind, text)


def _read_symbol(voice: AbcVoice, kind: str | None, text: str) -> None:
    match kind:
        case "note" | "chord":
            _notes(voice, text)
        case "barline":
            symbol = text.lstrip(".").rstrip("0123456789,-.")
            voice.barline("|" if symbol == "[|]" else symbol)
            _ending(voice, text)
        case "ending":
            _ending(voice, text)
        case "rest":
            voice.add(
                [ChordNote(REST)] if text[0] == "z" or not voice.on_an_overlay else [], _units(text[1:])
            )
        case "bars":
            voice.rest_bars(int(text[1:] or 1))
        case "text":
            _text(voice, text[1:-1].strip())
        case "direction":
            _direction(voice, text)
        case "decoration":
            _decoration(voice, _SHORTHANDS.get(text, text[1:-1]))
        case "grace":
            voice.report.leave_out("grace note", len(_HEADS.findall(text)))
        case "tuplet":
            voice.tuplet(text[1:])
        case "slur":
            (voice.begin if text == "(" else voice.finish)(SLUR)
        case "tie":
            voice.tie()
        case "broken":
            voice.broken_rhythm(text)
        case "overlay":
            voice.overlay()
        case _:
            _unknown(voice, text)


def _notes(voice: AbcVoice, text: str) -> None:
    """A chord lasts as long as its first note."""
    inside, _, outer = text.rpartition("]") if text[0] == "[" else (text, "", "")
    if len(inside) > 6:
        for name in re.findall(r"!([^!]*)!", inside):
            _decoration(voice, name)
        inside = re.sub(r'"[^"]*"|![^!]*!', "", inside)
    notes = _HEADS.findall(inside)
    heads = [voice.head(*note[:3]) for note in notes]
    for head, note in zip(heads, notes, strict=True):
        head.tied = bool(note[4])
    if heads:
        voice.add(heads, _units(notes[0][3]) * _units(outer))
    elif rest := re.search(rf"[zx]({_LENGTH})", inside):
        voice.add([ChordNote(REST)], _units(rest[1]) * _units(outer))


def _ending(voice: AbcVoice, text: str) -> None:
    if passes := passes_in(text):
        voice.barline("|")
        voice.endings[voice.tick] = passes


def _text(voice: AbcVoice, text: str) -> None:
    placed = text.startswith(tuple("^_<>@"))
    words = re.sub(r"^@[-\d.]+,[-\d.]+|^[\^_<>@]", "", text).strip()
    if is_no_chord(words):
        voice.chords[voice.tick] = ""
    elif not placed and not signs_in(words) and (symbol := typed_symbol(words)):
        voice.chords.setdefault(voice.tick, symbol)
    elif words:
        _direction(voice, words)


def _direction(voice: AbcVoice, words: str) -> None:
    if _signs(voice, words):
        return
    if len(words) > LONGEST_TEXT:
        voice.report.leave_out("written direction that is too long")
    elif text := plain_text(words):
        voice.mark(kind_of(text), text)


def _signs(voice: AbcVoice, words: str) -> bool:
    signs = signs_in(words)
    voice.signs += ((voice.tick, sign) for sign in signs & TARGETS)
    voice.waiting_signs |= signs - TARGETS
    return bool(signs)


def _decoration(voice: AbcVoice, name: str) -> None:
    if "ferm" in name:
        voice.fermata = True
    elif name in DYNAMICS:
        voice.mark(DYNAMIC, name)
    elif name in _ON_NOTES:
        voice.mark(_ON_NOTES[name])
    elif name[:-1] in _HAIRPINS and name[-1] in "()":
        (voice.begin if name[-1] == "(" else voice.finish)(_HAIRPINS[name[:-1]])
    elif not _signs(voice, name):
        kinds = (kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, name))
        if kind := next(kinds, "decoration"):
            voice.report.leave_out(kind)


def _unknown(voice: AbcVoice, character: str) -> None:
    place = voice.report.place
    if character in "#♯♭♮":
        raise Unreadable(
            f"has {quoted(character)} among the notes in {place}; "
            "ABC puts ^ for a sharp, _ for a flat or = for a natural before the note"
        )
    if character in '["{':
        raise Unreadable(f"has a {quoted(character)} that is never closed in {place}")
    voice.report.leave_out("character with no meaning in ABC")


def is_direction(text: str) -> bool:
    """Whether these words, outside quotation marks, are only a sign such as "Fine"."""
    found = _SYMBOL.fullmatch(text)
    return found is not None and found.lastgroup == "direction" and bool(signs_in(text))
