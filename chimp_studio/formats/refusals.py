"""Why a file is not opened, and the sizes past which it is not even parsed."""

from pathlib import Path

from chimp_studio.errors import InputError
from chimp_studio.formats.midi_terms import WRITTEN_START
from chimp_studio.formats.safe_text import legal

LARGEST = 50_000_000  # bytes, unpacked
# These hold far more music to the byte: 2,000 bars of four voices take under half of their limits.
_LARGEST_OF_KIND = {"MIDI": 1_000_000, "kern": 2_000_000, "RomanText": 1_000_000}
# music21 reads these, slowly.
_LARGEST_OF_KIND |= {"NoteWorthy": 1_000_000, "Capella": 1_000_000, "MEI": 2_000_000}
_LONGEST_CAUSE = 400


class Unreadable(Exception):
    """The cause, as what follows the file's name in a sentence: "is empty"."""

    def of(self, name: str) -> InputError:
        # The cause may quote the file, which may hold anything.
        cause = str(self)[:_LONGEST_CAUSE] + "…" * (len(str(self)) > _LONGEST_CAUSE)
        return InputError(legal(f"“{name}” {cause}."))


def contents(path: Path, kind: str) -> bytes:
    with path.open("rb") as file:
        data = file.read(min(path.stat().st_size, LARGEST) + 1)
    # This program's own MIDI files hold every verse, and are within its limit on bars.
    limit = LARGEST if kind == "MIDI" and WRITTEN_START in data else _LARGEST_OF_KIND.get(kind, LARGEST)
    if len(data) > limit:
        raise Unreadable(f"is larger than the limit of {limit // 10**6} MB for a {kind} file")
    if not data or data.isspace():
        raise Unreadable("is empty")
    return data


def limit_count(count: int, most: int, things: str) -> None:
    """Each thing costs time and memory however short it is in the file, so size alone is no guard."""
    if count > most:
        raise Unreadable(f"has more than the {most:,} {things} that such a file may have")


def reopenable(data: bytes) -> bytes:
    """No file is written that would be refused for its size."""
    if len(data) > LARGEST:
        raise InputError(
            f"The file would be too large to open again, at over {LARGEST // 10**6} MB; "
            "leave out some verses, takes or bars."
        )
    return data
