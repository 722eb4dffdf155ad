"""RomanText (Tymoczko, Gotham, Cuthbert and Ariza, 2019): a Roman numeral analysis as lines of text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from chimp_studio.errors import InputError
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.formats.safe_text import tidy
from chimp_studio.harmony.analysis.harmonies import Harmony, harmonies, harmony_at
from chimp_studio.harmony.analysis.labels import Label, key_label
from chimp_studio.harmony.chords import parse_chord, tonicised
from chimp_studio.harmony.figured import in_signature
from chimp_studio.music import MAX_BARS, MODES, QUARTER, Bar, Key, Meter, Score, position
from chimp_studio.music.pitch import parse_spelling

_NO_CHORD, _PHRASE_END = "NC", "||"
_ASCII = str.maketrans("♯♭°", "#bo")
_BAR = re.compile(r"m(\d{1,9})([a-z]?)(var\w*)?(?:\s*-\s*m?(\d{1,9}))?(?=[\s=]|$)\s*(.*)")
_MOST_ENTRIES = 100 * MAX_BARS


class ChordEntry(NamedTuple):
    """What begins `offset` ticks into a full bar. With no label, no chord sounds."""

    bar: int
    offset: int
    label: Label | None
    closes: bool = False  # whether a phrase ends with it


@dataclass
class Transcript:
    """An analysis as its file has it. `meters` has the metre of each bar that is written, by number."""

    title: str = ""
    composer: str = ""
    meters: dict[int, Meter] = field(default_factory=dict)
    entries: list[ChordEntry] = field(default_factory=list)


def parse(text: str) -> Transcript:
    """Variant readings are passed over, and so are second endings. A pivot is taken in its first key."""
    reader = _RomanTextReader()
    for number, line in enumerate(text.splitlines(), 1):
        try:
            reader.take(line.strip())
        except InputError as error:
            raise Unreadable(f"cannot be read at line {number}: {str(error).rstrip('.')}") from error
    if not any(entry.label for entry in reader.transcript.entries):
        raise Unreadable("holds no Roman numerals")
    return reader.transcript


class _RomanTextReader:
    def __init__(self) -> None:
        self.transcript, self._meter = Transcript(), Meter()
        self._key: Key | None = None
        self._by_bar: dict[int, list[int]] = defaultdict(list)  # the places of the first `_indexed` entries
        self._indexed = self._bars_read = 0

    def take(self, line: str) -> None:
        if bar := _BAR.fullmatch(line):
            first, last = int(bar[1]), int(bar[4] or bar[1])
            self._bars_read += max(1, last - first + 1)
            if (
                max(first, last) > MAX_BARS
                or max(len(self.transcript.entries), self._bars_read) > _MOST_ENTRIES
            ):
                raise InputError(f"it is longer than the {MAX_BARS:,} bars that a piece may have")
            if bar[3] or bar[2] not in ("", "a"):
                return
            self.transcript.meters |= dict.fromkeys(range(first, last + 1), self._meter)
            if source := re.fullmatch(r"=\s*m(\d{1,9})(?:\s*-\s*m?\d+)?", bar[5]):
                self._repeat(range(first, last + 1), first - int(source[1]))
            else:
                self._chords(first, bar[5].split())
        elif line:
            name, colon, value = line.partition(":")
            if not colon or re.match(r"m\d", name):
                raise InputError(
                    "it is neither a bar, such as “m1 C: I b3 V”, nor a heading, such as “Title: …”"
                )
            match name.lower().replace(" ", ""):
                case "timesignature":
                    signature = re.sub(r"slow|fast|\?", "", value).strip()
                    self._meter = Meter.parse(
                        {"C": "4/4", "c": "4/4", "cut": "2/2"}.get(signature, signature)
                    )
                case "title" | "piece":
                    self.transcript.title = tidy(value)
                case "composer":
                    self.transcript.composer = tidy(value)

    def _repeat(self, bars: range, shift: int) -> None:
        entries = self.transcript.entries
        if shift <= 0:
            raise InputError("only earlier bars can be repeated")
        for each in entries[self._indexed :]:
            self._by_bar[each.bar].append(self._indexed)
            self._indexed += 1
        entries += [entries[at]._replace(bar=bar) for bar in bars for at in self._by_bar[bar - shift]]
        self._key = next((each.label.key for each in reversed(entries) if each.label), self._key)

    def _chords(self, bar: int, words: list[str]) -> None:
        entries, offset = self.transcript.entries, 0
        for word in words:
            if beat := re.fullmatch(r"b(\d{1,3}(?:\.\d+)?)(\.\d+)?", word):
                # A second point halves a triplet: b1.66.5.
                beats = float(beat[1]) - 1 + float(beat[2] or 0) / 3
                offset = 2 * round(beats * self._meter.pulse_ticks / 2)
            elif key := re.fullmatch(r"([A-Ga-g])([#b♯♭-]?):", word):
                mode = "minor" if key[1].islower() else "major"
                self._key = Key(parse_spelling(key[1] + key[2].replace("-", "b")) - MODES[mode], mode)
            elif _PHRASE_END in word and not word.strip("|:"):
                entries[-1:] = [each._replace(closes=True) for each in entries[-1:]]
            elif not re.fullmatch(r"\?[()]\w*[#b]?:?|\w+;:?", word):
                label = None if word in (_NO_CHORD, "N.C.") else _label(word, self._key)
                if not entries or entries[-1][:2] != (bar, offset):
                    entries.append(ChordEntry(bar, offset, label))


@lru_cache(maxsize=1024)
def _label(word: str, home: Key | None) -> Label:
    if home is None:
        raise InputError(f"“{word}” comes before any key; begin like “m1 C: I”")
    text = re.sub(r"\[.*?\]|(?<=\d)/(?=\d)", "", word).replace("/o", "ø")
    numeral, *goals = text.split("/")
    key = home
    for goal in reversed(goals):
        key = tonicised(key, "bII" if goal == "N" else goal)
    numeral = re.sub(
        "^Cad", "i" if key.minor else "I", re.sub("^N", "bII", "N6" if numeral == "N" else numeral)
    )
    numeral = re.sub(r"(?<=[IViv])(9|11|13)$", "7", numeral).replace("+maj7", "+").replace("+M7", "+")
    chord = parse_chord(re.sub(r"d(?=\d)", "", numeral), key)
    if re.search(r"d\d", numeral):
        chord = chord._replace(tones=(*chord.tones[:3], chord.tones[0] - 2))
    return Label.of(chord, home)


def encode(score: Score) -> bytes:
    """The analysis of a score, in its own bars."""
    found = harmonies(score)
    if not found:
        raise InputError("There are no chords to analyse; harmonise the tune first.")
    headings = {"Composer": tidy(score.composer), "Title": tidy(score.title), "Analyst": "CHiMP Studio"}
    lines = [*(f"{name}: {value}" for name, value in headings.items() if value), ""]
    words, meter = dict(_words(score, found)), None
    ticks = iter(sorted(words))
    tick = next(ticks, None)
    for bar in score.bars:
        barred = _barred(bar, score)
        if barred.meter != meter:
            lines.append(f"Time Signature: {(meter := barred.meter)}")
        line = [f"m{position(score.bars, bar.start)[0]}"]
        while tick is not None and tick < bar.end:
            beat = 1 + barred.offset(tick) / barred.meter.pulse_ticks
            line += [f"b{round(beat, 3):g}"] * (beat > 1) + [words[tick]]
            tick = next(ticks, None)
        lines.append(" ".join(line))
    return "\n".join([*lines, ""]).encode()


def _barred(bar: Bar, score: Score) -> Bar:
    """Within a piece RomanText has only full bars, so an irregular one gets a signature of its length."""
    short = bar.duration <= bar.meter.bar_ticks - bar.skipped
    if bar.duration == bar.meter.bar_ticks or (
        short and (bar is score.bars[-1] or (bar.skipped and not bar.start))
    ):
        return bar
    unit = gcd(bar.duration, bar.meter.unit_ticks)
    return Bar(bar.start, bar.duration, Meter(bar.duration // unit, 4 * QUARTER // unit))


def _words(score: Score, found: list[Harmony]) -> Iterator[tuple[int, str]]:
    """Every bar begins with its chord, even if that is held over."""
    following = {each.tick: after.label for each, after in pairwise(found)}
    closing = {harmony.tick for each in score.phrases if (harmony := harmony_at(found, each.end - 1))}
    key = None
    for tick in sorted({*(each.tick for each in found), *(bar.start for bar in score.bars)}):
        harmony = harmony_at(found, tick)
        if harmony is None:
            yield tick, f"{key_label(key := key or found[0].label.key).translate(_ASCII)}: {_NO_CHORD}"
            continue
        readings = (
            [harmony.label, harmony.pivot] if tick == harmony.tick else [harmony.pivot or harmony.label]
        )
        words = []
        for label in filter(None, readings):
            words += [f"{key_label(label.key)}:"] * (label.key != key) + [
                written(label, following.get(harmony.tick))
            ]
            key = label.key
        words += [_PHRASE_END] * (harmony.tick in closing and harmony.end <= score.bar_at(tick).end)
        yield tick, " ".join(words).translate(_ASCII)


def written(label: Label, following: Label | None = None) -> str:
    """A seventh that could be taken for the scale's is spelled out."""
    numeral = label.numeral(following).replace("ø", "/o").translate(_ASCII)
    if label.quality in ("maj7", "m7"):
        raised = label.tones[3] > in_signature(label.root, 7, label.key)
        return re.sub(r"M?(?=\d)", "maj" * (label.quality == "maj7"), numeral, count=1) + "[#7]" * raised
    if label.quality == "7" and not re.match(r"V\d", numeral):
        return re.sub(r"(?=\d)", "d", numeral, count=1)
    return numeral
