"""The remembered print settings, which the screen, the preview and the exports share."""

from typing import TYPE_CHECKING

from chimp_studio.formats.options import CHORDS, MARGIN_MM, SCORE_LAYOUTS, Printing

if TYPE_CHECKING:
    from chimp_studio.ui.window import MainWindow

LAYOUT_NAMES = {"hymnal": "Close, as in a hymnal", "open": "Open, a staff for each voice"}
CHORD_NAMES = {
    "pinned": "Pinned chords",
    "all": "Every chord",
    "numerals": "Roman numerals",
    "british": "Roman numerals, British style",
    "none": "No chords",
}


def remembered_printing(window: "MainWindow") -> Printing:
    """The settings of the score on the screen, which is also where an export starts from."""
    marks = window.workspace.analysis.rules if window.settings.value("score/marks") == "on" else ""
    layout, chords = (
        window.remembered("score/layout", SCORE_LAYOUTS),
        window.remembered("score/chords", CHORDS),
    )
    margins = map(str, range(int(MARGIN_MM[0]), int(MARGIN_MM[1]) + 1))
    margin = float(window.remembered("print/margin", margins, f"{Printing().margin_mm:g}"))
    lines = window.remembered("print/breaks", ("lines", "even")) == "lines"
    return Printing(layout, chords=chords, marks=marks, margin_mm=margin, lines=lines)
