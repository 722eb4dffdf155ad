"""A piece as its file has it, before it is fitted to a choir. Times are ticks from the start."""

import codecs
from dataclasses import dataclass, field
from typing import NamedTuple

from chimp_studio.encoding import UNICODE, code_page_name, encoding_of
from chimp_studio.formats.choir_record import ChoirRecord
from chimp_studio.formats.reading.report import Report, quoted
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.music import MAX_BARS, Key, Meter, Syllable
from chimp_studio.music.figure import Figure
from chimp_studio.music.repeats import Measure
from chimp_studio.music.validation import possible_meter

MOST_PARTS = 256


class SheetNote(NamedTuple):
    """A note, or with the pitch REST a written rest. `tied` means that the next of its pitch continues it."""

    start: int
    duration: int
    pitch: int
    spelling: int | None = None
    tied: bool = False

    @property
    def end(self) -> int:
        return self.start + self.duration


class StaffMark(NamedTuple):
    """A direction, for one `layer` of its staff or for all of it."""

    tick: int
    duration: int
    kind: str
    text: str = ""
    layer: int | None = None


@dataclass
class Staff:
    """A staff, track or spine. Its `layers` are its separately stemmed voices, uppermost first.

    `words` are keyed by layer and line of text. `treble` means a G clef with no octave mark, and
    `instrument` that the file shows it to be played and not sung, as by a keyboard's brace.
    """

    name: str = ""
    layers: dict[int, list[SheetNote]] = field(default_factory=dict)
    words: dict[tuple[int, int], list[Syllable]] = field(default_factory=dict)
    own_words: dict[tuple[int, int], list[Syllable]] = field(
        default_factory=dict
    )  # as this program marks them
    marks: list[StaffMark] = field(default_factory=list)
    fermatas: list[SheetNote] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    treble: bool = False
    instrument: bool = False
    tacet: list[int] = field(default_factory=list)  # the layers that turned out to have no note


@dataclass
class Sheet:
    """`key_sure` is set where the file gives the mode as well as the signature.

    `sections` is their order in performance. With `sections_repeat` it takes the place of the repeat signs.
    An empty chord is "no chord". `record` is there in this program's own files, and `encoding` is the
    code page that was assumed or chosen, if any.
    """

    title: str = ""
    credits: dict[str, str] = field(default_factory=dict)  # the others, by the fields of a score
    staves: list[Staff] = field(default_factory=list)
    measures: list[Measure] = field(default_factory=list)
    sections: tuple[str, ...] = ()
    sections_repeat: bool = False
    keys: dict[int, Key] = field(default_factory=dict)
    key_sure: bool = False
    tempos: dict[int, float] = field(default_factory=dict)
    chords: dict[int, str] = field(default_factory=dict)
    tunes: tuple[str, ...] = ()
    record: ChoirRecord | None = None
    encoding: str | None = None
    report: Report = field(default_factory=Report)

    def meter(self, top: int, bottom: int) -> Meter | None:
        """A time signature, if a score can hold it."""
        if possible_meter(Meter(top, bottom)):
            return Meter(top, bottom)
        self.report.leave_out("unusable time signature")
        return None

    def codec_for(self, data: bytes, declared: str | None = None) -> str:
        """The chosen encoding, else Unicode, else the one that the file declares, else a guess."""
        if self.encoding:
            return _known(self.encoding, "was to be read as")
        found = encoding_of(data)
        if not found:
            raise Unreadable("is not a text file, whatever its name says")
        if found in UNICODE:
            return found
        if declared:
            return _known(declared, "says that its text is in")
        self.encoding = found
        self.report.remark(
            f"The text is not Unicode, and was read as {code_page_name(found)}. If its letters look wrong, "
            "choose another code page in the import dialog or with --encoding."
        )
        return found

    def text_of(self, data: bytes, declared: str | None = None) -> str:
        return data.decode(self.codec_for(data, declared), "replace").removeprefix("\ufeff")


def _known(name: str, source: str) -> str:
    try:
        b"\xe9abc".decode(name, "replace")  # refuses codecs that are not for text, too
    except (LookupError, ValueError):
        raise Unreadable(f"{source} {quoted(name)}, which is no known encoding") from None
    return codecs.lookup(name).name


def limit_bars(count: float) -> None:
    if count > MAX_BARS:
        raise Unreadable(f"has more than the {MAX_BARS:,} bars that a piece may have")


def limit_parts(count: int) -> None:
    if count > MOST_PARTS:
        raise Unreadable(f"has more than the {MOST_PARTS} parts that a file may have")
