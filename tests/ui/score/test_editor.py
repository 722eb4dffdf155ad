"""The engraved score in the window, worked with the mouse."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chimp_studio.document.bars import set_bar_count
from chimp_studio.document.pins import pin_note
from chimp_studio.formats.engraving.system import SPACE
from chimp_studio.harmony.findings import Copy
from chimp_studio.music import QUARTER, Region, note_at
from chimp_studio.ui import score
from chimp_studio.ui.score.rows import break_rows
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import Workspace
from tests.formats.pieces import hymn
from tests.pieces import ALL, ALTO, SOPRANO

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def window(qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(tmp_path))
    window = MainWindow(Workspace(hymn(100), inline=True))
    qtbot.addWidget(window)
    score.install(window)
    window.resize(1280, 720)
    window.show()
    window.set_view("score")
    settle(window)
    return window


def settle(window):
    QApplication.processEvents()
    assert window.workspace.jobs.settle()
    QApplication.processEvents()
    assert window.score_view.up_to_date


def head(window, voice, tick):
    view = window.score_view
    (found,) = (
        (each, view.centre(each, corner).toPoint())
        for picture, corner in view.placed_pictures()
        for each in picture.system.heads
        if each[:2] == (voice, tick)
    )
    return found


def picture(window):
    return window.score_view.viewport().grab().toImage()


def test_rows_hold_every_bar_once_at_any_width():
    for width in (0, 40 * SPACE, 200 * SPACE, 10**7):
        assert [bar for row in break_rows(hymn(30).score, width, False) for bar in row] == list(range(31))


def test_only_the_rows_in_sight_are_engraved_and_the_playhead_turns_them(window):
    view = window.score_view
    assert 0 < len(view.pictures) < len(view.rows) / 2
    tick = window.workspace.score.length - QUARTER
    window.workspace.set_playhead(tick)
    settle(window)
    assert view.viewport().rect().contains(head(window, SOPRANO, tick)[1])


def test_a_click_selects_and_shift_extends(window):
    viewport, workspace = window.score_view.viewport(), window.workspace
    _, point = head(window, SOPRANO, 2 * QUARTER)
    assert picture(window).pixelColor(point).lightness() < 100
    QTest.mouseClick(viewport, LEFT, PLAIN, point)
    assert workspace.selection == Region(2 * QUARTER, 3 * QUARTER, (SOPRANO,))
    QTest.mouseClick(viewport, LEFT, Qt.KeyboardModifier.ShiftModifier, head(window, ALTO, 7 * QUARTER)[1])
    assert workspace.selection == Region(2 * QUARTER, 8 * QUARTER, (SOPRANO, ALTO))
    QTest.mouseClick(viewport, LEFT, PLAIN, QPoint(point.x(), point.y() + 50))
    assert (workspace.selection, workspace.cursor) == (None, 2 * QUARTER)


def test_a_drag_repitches_by_steps_of_the_key_as_one_undo_step(window):
    view, workspace = window.score_view, window.workspace
    before = workspace.project
    tick = next(note.start for note in before.score.voices[SOPRANO] if note.pitch == 74)
    old, point = head(window, SOPRANO, tick)
    QTest.mousePress(view.viewport(), LEFT, PLAIN, point)
    for rise in (2, 4, 7):
        QTest.mouseMove(view.viewport(), point - QPoint(0, rise))
    QTest.mouseRelease(view.viewport(), LEFT, PLAIN, point - QPoint(0, 7))
    settle(window)
    note = note_at(workspace.score.voices[SOPRANO], tick)
    assert (str(workspace.score.spell(note)), note.pinned) == ("F♯5", True)
    assert head(window, SOPRANO, tick)[0].pinned and not old.pinned
    workspace.undo()
    settle(window)
    assert workspace.project is before and head(window, SOPRANO, tick)[0] == old


def test_an_edit_leaves_other_rows_as_they_were(window):
    view, workspace = window.score_view, window.workspace
    first, second = (view.pictures[row] for row in view.rows[:2])
    workspace.apply(pin_note(workspace.project, SOPRANO, workspace.score.voices[SOPRANO][1]))
    settle(window)
    assert view.pictures[view.rows[0]] is not first and view.pictures[view.rows[1]] is second


def test_selection_playhead_copies_and_theme_each_show(window):
    workspace, pictures = window.workspace, [picture(window)]

    def find_copy():
        workspace.analysis.copies = (Copy("melody", 0, 13 * QUARTER, 13, "bwv1.6", "", 1, 0, 0, True, False),)
        workspace.analysis.changed.emit()

    for change in (
        lambda: workspace.select(Region(0, QUARTER, ALL)),
        lambda: workspace.set_playhead(3 * QUARTER),
        find_copy,
        lambda: window.set_theme("dark"),
    ):
        change()
        pictures.append(picture(window))
        assert pictures[-1] != pictures[-2]
    window.set_theme("light")


def test_open_layout_has_four_staves(window):
    def depth():
        system = window.score_view.pictures[window.score_view.rows[0]].system
        return system.bottom - system.top

    hymnal = depth()
    window.commands["score_open"].trigger()
    settle(window)
    assert depth() > 1.5 * hymnal and score.remembered_printing(window).layout == "open"


def test_the_music_shrinks_until_a_row_fits(window):
    view = window.score_view
    roomy = view.scale
    view.setFixedHeight(view.row_height - 40)
    settle(window)
    system = view.pictures[view.rows[0]].system
    assert view.scale < roomy and system.height * view.scale <= view.viewport().height()


def test_the_view_follows_notes_typed_past_the_end(window):
    workspace, view = window.workspace, window.score_view
    end, rows = workspace.score.length, len(view.rows)
    window.entry.active = True
    workspace.apply(set_bar_count(workspace.project, 130))
    workspace.set_cursor(workspace.score.length - QUARTER)
    settle(window)
    assert len(view.rows) > rows and workspace.cursor > end
    assert 0 <= view.row_top(len(view.rows) - 1) < view.viewport().height()


def test_the_score_goes_after_a_roll_that_is_scrolled_away_and_not_back(window, qtbot):
    window.set_view("both")
    view, timeline = window.score_view, window.timeline
    timeline.reveal(window.workspace.score.bars[60].start)
    qtbot.waitUntil(lambda: not timeline.catching_up)
    start, end = timeline.axis.visible()
    settle(window)
    assert any(start <= head.tick < end for row, _ in view.placed_pictures() for head in row.system.heads)
    view.verticalScrollBar().setValue(0)
    timeline.catch_up_soon()
    qtbot.waitUntil(lambda: not timeline.catching_up)
    assert view.verticalScrollBar().value() == 0
