"""The teacher's choices, which outlast any one piece: the rules, the style of numerals, and drawn marks."""

from contextlib import suppress
from typing import TYPE_CHECKING, cast

from chimp_studio.errors import InputError
from chimp_studio.formats.options import Printing
from chimp_studio.ui.score.print_settings import remembered_printing
from chimp_studio.ui.timeline.chord_lane import ChordLane
from chimp_studio.ui.window import MainWindow

if TYPE_CHECKING:
    from chimp_studio.ui.score.view import ScoreView

_FOR_ONE_PIECE = "teaching/marks_for_one_piece"
_NUMERALS = ("numerals", "british")  # the score's choices of chords, by whether they use letters


def restore(window: MainWindow, chords: ChordLane) -> None:
    end_marking(window)
    chords.letters = letters(window)
    with suppress(InputError):
        window.workspace.analysis.mark_by(str(window.settings.value("teaching/rules")))


def use_rules(window: MainWindow, rules: str) -> None:
    window.workspace.analysis.mark_by(rules)
    window.settings.setValue("teaching/rules", rules)
    _show(window)


def letters(window: MainWindow) -> bool:
    return bool(window.settings.value("teaching/numerals") == "british")


def use_letters(window: MainWindow, chords: ChordLane, wanted: bool) -> None:
    chords.letters = wanted
    window.settings.setValue("teaching/numerals", "british" if wanted else "american")
    if remembered_printing(window).chords in _NUMERALS:
        window.settings.setValue("score/chords", _NUMERALS[wanted])
    chords.update()
    _show(window)


def marks_drawn(window: MainWindow) -> bool:
    return bool(remembered_printing(window).marks)


def begin_marking(window: MainWindow) -> None:
    """Show a pupil's work as a marked score. The marks are drawn until another piece is opened."""
    window.set_view("score")
    window.show_panel("marks")
    if not marks_drawn(window):
        draw_marks(window, True)
        window.settings.setValue(_FOR_ONE_PIECE, "on")


def end_marking(window: MainWindow) -> None:
    if window.settings.contains(_FOR_ONE_PIECE):
        draw_marks(window, False)


def draw_marks(window: MainWindow, wanted: bool) -> None:
    window.settings.remove(_FOR_ONE_PIECE)
    window.settings.setValue("score/marks", "on" if wanted else "off")
    if wanted and window.view == "roll":
        window.set_view("both")
    _show(window)


def analysed_page(window: MainWindow, paper: str) -> Printing:
    """For solutions and marked answers, which always have their numerals."""
    return Printing(remembered_printing(window).layout, paper, _NUMERALS[letters(window)])


def _show(window: MainWindow) -> None:
    if window.score_view:
        cast("ScoreView", window.score_view).set_printing(remembered_printing(window))
    window.commands.refresh()
    window.timeline.catch_up_soon()
