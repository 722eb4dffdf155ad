"""One engraved line of music, as the window receives it. Lengths are hundredths of a millimetre."""

from typing import NamedTuple

from chimp_studio.music.choir import VOICE_COUNTS

SPACE = 180  # between two lines of a staff
# Colours for the view to replace: that of the page, and that of each voice's pins.
INK, PIN_INKS = b"#000001", tuple(b"#00001%d" % voice for voice in range(max(VOICE_COUNTS)))


class NoteHead(NamedTuple):
    """The centre of a printed note's head, or of a rest. A tied note has several."""

    voice: int
    tick: int
    x: int
    y: int
    pinned: bool


class System(NamedTuple):
    """`top` and `bottom` are the outer staff lines. `columns` pair ticks with x, to the last barline."""

    svg: bytes
    width: int
    height: int
    top: int
    bottom: int
    heads: tuple[NoteHead, ...]
    columns: tuple[tuple[int, int], ...]
