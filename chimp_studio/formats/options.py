"""What the musician may choose when a file is opened or written, and what opening gives back."""

from dataclasses import dataclass
from typing import NamedTuple

from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.music import MAX_BARS, Choir
from chimp_studio.music.validation import MOST_VERSES

SCORE_LAYOUTS = ("hymnal", "open")  # these show every voice
LAYOUTS = (*SCORE_LAYOUTS, "melody", "part", "words")
STAFF_MM, MARGIN_MM = (3.0, 14.0), (5.0, 50.0)  # the least and the most
MOST_FRETS = 11
PAPERS = ("a4", "letter")
CHORDS = ("pinned", "all", "numerals", "british", "none")


class Choices(NamedTuple):
    """How to import a file. Tunes and parts count from 1, and None leaves the choice to the reader.

    `voice`, an index or a name, takes a lone tune. `octaves` moves every note; left to the reader, the
    notes move only to fit a `choir` that was chosen. `encoding` is that of the file's text.
    Without `repeats` each bar is taken once; with them, they are written out unless it is to `keep_signs`.
    """

    tune: int | None = None
    parts: tuple[int, ...] | None = None
    voice: int | str | None = None
    octaves: int | None = None
    repeats: bool = True
    choir: Choir | None = None
    encoding: str | None = None
    keep_signs: bool = False


class ImportOffer(NamedTuple):
    """What a file holds to choose from, and what was chosen.

    `misfit` is set for a tune that lies outside its voice's range, and `crowded` where the file
    has more lines than the choir can take.
    """

    tunes: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    chosen: Choices = Choices()
    crowded: bool = False
    misfit: bool = False
    has_repeats: bool = False

    @property
    def worth_asking(self) -> bool:
        return len(self.tunes) > 1 or self.crowded or self.misfit or self.chosen.encoding is not None


@dataclass(frozen=True)
class Opened:
    """`report` has a sentence for each thing left out or moved. `imported` is false for a project file."""

    project: Project
    report: tuple[str, ...] = ()
    offer: ImportOffer = ImportOffer()
    imported: bool = True


class Printing(NamedTuple):
    """How a score is set down. None leaves a choice to the program.

    `lead` is the voice that a sound file brings to the fore, and `part` names that of the layout "part".
    The music shrinks to fit `pages`. With `lines`, systems break where lines of the verse do.
    Of the verses, the first `underlaid` go under the notes and the rest below as text.
    """

    layout: str = "hymnal"
    paper: str = "a4"
    chords: str = "pinned"
    lead: int | None = None
    marks: str = ""  # the rules by which faults are marked on the music, if they are
    part: str | None = None
    staff_mm: float | None = None
    margin_mm: float = 15.0
    pages: int | None = None
    lines: bool = True
    underlaid: int | None = None
    capo: int = 0

    def check(self) -> None:
        for name, known in (("layout", LAYOUTS), ("paper", PAPERS), ("chords", CHORDS)):
            if getattr(self, name) not in known:
                raise InputError(f"The {name} must be one of {', '.join(known)}.")
        for name, value, (least, most) in (
            ("staff’s height in millimetres", self.staff_mm, STAFF_MM),
            ("margin in millimetres", self.margin_mm, MARGIN_MM),
            ("number of pages", self.pages, (1, MAX_BARS)),
            ("number of verses under the notes", self.underlaid, (1, MOST_VERSES)),
            ("capo’s fret", self.capo, (0, MOST_FRETS)),
        ):
            if value is not None and not least <= value <= most:
                raise InputError(f"The {name} must be from {least:g} to {most:g}.")


class PageLayout(NamedTuple):
    """Pages of SVG, and the height of a staff as it came out."""

    pages: list[bytes]
    staff_mm: float
