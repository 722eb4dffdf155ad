"""Keys that other people's keyboards and menu bars treat differently."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

ALT, CONTROL = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ControlModifier


def strike(key, text, modifiers):
    QTest.sendKeyEvent(QTest.KeyAction.Click, QApplication.focusWidget(), key, text, modifiers)


@pytest.mark.parametrize("modifiers", [ALT, ALT | CONTROL], ids=["Option", "AltGr"])
def test_the_sharp_sign_is_typed_in_a_field_and_chooses_a_voice_on_the_music(musician, modifiers):
    musician.press("Ctrl+K")
    musician.type("F")
    strike(Qt.Key.Key_3, "#", modifiers)
    assert (musician.window.chords.field.text(), musician.workspace.voice) == ("F#", 0)
    musician.press("Esc")
    title = musician.open_panel("piece").names["title"]
    musician.fill(title, "No. ")
    strike(Qt.Key.Key_3, "#", modifiers)
    assert (musician.score.title, musician.workspace.voice) == ("No. #", 0)
    musician.window.focus_music()
    strike(Qt.Key.Key_3, "#", modifiers)
    assert musician.workspace.voice == 2


def test_a_slider_or_a_list_keeps_the_arrows_from_a_menu_bar_that_ignores_the_focus(musician):
    # That is how the menu bar of macOS behaves.
    for command in musician.window.commands.declared:
        musician.window.commands[command.name].setShortcutContext(Qt.ShortcutContext.WindowShortcut)
    musician.press("Home")
    selection, notes = musician.workspace.selection, musician.score.voices
    slider = musician.open_panel("compose").distance.slider
    slider.setFocus()
    strike(Qt.Key.Key_Right, "", Qt.KeyboardModifier.KeypadModifier)
    assert slider.value() == 1
    musician.open_panel("takes").kept.setFocus()
    musician.press("Up Down Down Right End G")
    assert (musician.workspace.selection, musician.score.voices) == (selection, notes)
    undo = QKeyEvent(QEvent.Type.ShortcutOverride, Qt.Key.Key_Z, CONTROL)
    undo.ignore()
    QApplication.sendEvent(QApplication.focusWidget(), undo)
    assert not undo.isAccepted()
