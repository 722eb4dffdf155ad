"""The window's frame: its size, its messages and its keys."""

from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QToolButton

from chimp_studio.ui import banner
from chimp_studio.ui.commands import Command, Keys
from chimp_studio.ui.dialogs import base
from chimp_studio.ui.studio import first_size
from chimp_studio.ui.window import TYPING


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


@pytest.mark.parametrize("screen", [QSize(1024, 600), QSize(1280, 720), QSize(1920, 1080)])
def test_the_first_window_fits_the_screen_with_every_tab_and_the_main_buttons(musician, screen):
    window = musician.window
    window.resize(first_size(screen))
    musician.rest()
    assert window.width() < screen.width() and window.height() <= screen.height() - 40
    shown = {each.defaultAction() for each in window.toolbar.findChildren(QToolButton) if each.isVisible()}
    assert {window.commands[name] for name in ("play", "voice_4", "dot", "harmonise", "view_both")} <= shown
    assert (window.commands["save"] in shown) == (screen.width() >= 1280)
    assert all(place(window.side).contains(place(tab)) for tab in window.side.tabs.values())


def test_a_dialog_that_is_taller_than_the_screen_scrolls(musician, monkeypatch):
    monkeypatch.setattr(base, "room_on_screen", lambda _: QSize(960, 400))
    musician.window.commands["exercises"].trigger()
    dialog = musician.dialog()
    assert dialog.height() <= 400 and dialog.source.hasFocus()
    assert dialog.folder.visibleRegion().isEmpty() and not dialog.go.visibleRegion().isEmpty()
    while not dialog.folder.hasFocus():
        musician.press("Tab")
    assert not dialog.folder.visibleRegion().isEmpty()


def test_a_warning_hides_no_note_and_moves_none(musician):
    window, before = musician.window, place(musician.roll)
    musician.workspace.warn("No audio device or MIDI system was found, so nothing can be heard.")
    musician.rest()
    assert window.banner.isVisible() and place(musician.roll) == before
    assert not place(window.banner).intersects(place(window.editor))


def test_a_warning_stays_until_it_could_have_been_read(musician, monkeypatch):
    notice, workspace = musician.window.banner, musician.workspace
    for text in ("Two grace notes were left out.", "There is no sound.", "There is no sound."):
        workspace.warn(text)
    workspace.say("Saved")
    assert musician.warning == "There is no sound."
    assert notice.earlier.isVisible() and notice.earlier.text() == "Two grace notes were left out."
    later = banner.time.monotonic() + 60
    monkeypatch.setattr(banner, "time", SimpleNamespace(monotonic=lambda: later))
    workspace.say("Saved")
    assert not musician.warning
    workspace.warn("The disk is full.")
    assert not notice.earlier.isVisible()


@pytest.mark.parametrize("key", ["N", "C"])
def test_the_keys_of_note_input_are_shown_while_it_lasts(musician, key):
    musician.press(key)
    assert musician.window.status.text() == TYPING
    musician.press("Esc")
    assert not musician.window.status.text()


def test_the_systems_own_keys_come_first_and_a_key_given_twice_still_works(musician):
    commands, runs = musician.window.commands, []
    for name, key in (("redo", Keys.Redo), ("zoom_in", Keys.ZoomIn), ("shortcuts", Keys.HelpContents)):
        assert commands[name].shortcut() == QKeySequence.keyBindings(key)[0]
    commands.add(
        Command("underline", "Underline", lambda: runs.append("underline"), keys=(Keys.Underline, "Ctrl+U"))
    )
    musician.press("Ctrl+U")
    assert runs == ["underline"]
