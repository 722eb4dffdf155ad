import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from chimp_studio.document.mixer import SOUNDS
from chimp_studio.ui import playing
from chimp_studio.ui.playing.bar import LoopLane, TransportBar
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import Workspace
from tests.pieces import plain_chords
from tests.playback.rig import line, piece

Key = Qt.Key
HYMN = piece(*(line(*[pitch] * 8) for pitch in (72, 67, 64, 48)))


@pytest.fixture
def open_window(qtbot, rig, monkeypatch, tmp_path):
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(tmp_path))

    def open_window():
        window = MainWindow(Workspace(HYMN, inline=True))
        qtbot.addWidget(window)
        window.playback = playing.install(window, rig.launch)
        window.transport = window.playback.transport
        window.transport.player.scan_ports()
        rig.deliver = window.transport.deliver
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        rig.deliver()
        return window

    return open_window


@pytest.fixture
def window(open_window):
    return open_window()


def choose(choice, text):
    choice.setCurrentIndex(choice.findText(text))
    choice.activated.emit(choice.currentIndex())


def test_space_plays_and_stops_and_the_toolbar_shows_the_place(window, qtbot, rig):
    qtbot.keyClick(window, Key.Key_Space)
    rig.wait(5.2)
    assert (len(rig.ear.sounding), window.findChild(TransportBar).place.text()) == (4, "2 : 2")
    qtbot.keyClick(window, Key.Key_Space)
    assert (rig.ear.sounding, window.workspace.playhead) == (set(), None)
    window.workspace.set_cursor(window.workspace.score.length)
    window.timeline.paused.emit()
    assert window.findChild(TransportBar).place.text() == "End"
    assert window.findChild(TransportBar).sizeHint().width() <= 300


def test_the_loop_is_shown_and_the_panic_key_silences(window, qtbot, rig):
    window.workspace.select(HYMN.score.region(48, 192))
    qtbot.keyClick(window, Key.Key_L)
    assert window.findChild(LoopLane).isVisible()
    assert window.commands["loop"].isChecked()
    qtbot.keyClick(window, Key.Key_Space)
    qtbot.keyClick(window, Key.Key_F12)
    assert (window.transport.playing, rig.ear.sounding) == (False, set())


def test_the_mixer_is_heard_at_once_and_undone(window, rig):
    panel = window.show_panel("mixer")
    window.transport.play()
    panel.strips[1].solo.click()
    panel.strips[1].channel.setValue(6)
    assert rig.ear.sounding == {(5, 67)}
    choose(panel.sound, "Choir")
    assert rig.ear.of("program_change")[-1].program == SOUNDS["choir"]
    for volume in (90, 80, 70):
        panel.strips[1].volume.setValue(volume)
    window.workspace.undo()
    window.timeline.paused.emit()
    assert (panel.strips[1].volume.value(), panel.strips[1].program.currentText()) == (100, "Choir")


def test_ports_and_switches_are_remembered_and_an_absent_port_stays_listed(open_window, rig):
    window = open_window()
    panel = window.show_panel("midi")
    choose(panel.output, "Synth")
    choose(panel.input, "Keys")
    choose(panel.grid, "Triplet notes")
    window.commands["metronome"].trigger()
    window.close()
    rig.devices = rig.devices._replace(outputs=("Other",))
    window = open_window()
    settings = window.transport.settings
    assert (settings.output, settings.input, settings.metronome, window.transport.grid) == (
        "Synth",
        "Keys",
        True,
        16,
    )
    assert window.show_panel("mixer").output.currentText() == "Synth (not connected)"


def test_played_notes_and_chords_are_pinned_only_in_note_input(window, qtbot, rig):
    rig.midi("note_on", note=50)
    rig.wait(1)
    window.entry.toggle()
    rig.midi("note_on", note=74)
    rig.wait(1)
    for note in (55, 71, 62):
        rig.midi("note_on", note=note)
    qtbot.waitUntil(lambda: window.workspace.cursor == 96)
    pins = [
        [(note.start, note.pitch) for note in voice if note.pinned] for voice in window.workspace.score.voices
    ]
    assert pins == [[(0, 74), (48, 71)], [(48, 62)], [(48, 55)], []]


def test_the_letters_are_a_piano_with_a_pedal_but_not_in_a_field_of_text(window, qtbot, rig):
    window.commands["typing_keys"].trigger()
    qtbot.keyClick(window, Key.Key_L)
    # This is how X11 repeats a key that is held.
    qtbot.keyPress(window, Key.Key_L)
    qtbot.keyClick(window, Key.Key_Z)
    assert (rig.ear.sounding, window.transport.settings.loop) == ({(0, 74)}, None)
    qtbot.keyPress(window, Key.Key_Shift)
    qtbot.keyRelease(window, Key.Key_L)
    qtbot.keyClick(window, Key.Key_W)
    assert rig.ear.sounding == {(0, 74), (0, 49)}
    assert len(rig.ear.of("note_on")) == 2
    qtbot.keyRelease(window, Key.Key_Shift)
    qtbot.waitUntil(lambda: not rig.ear.sounding)
    field = QLineEdit(window)
    field.show()
    field.setFocus()
    qtbot.keyClicks(field, "lead")
    assert (field.text(), rig.ear.sounding) == ("lead", set())


def test_a_performance_is_kept_as_unsaved_work(window, rig):
    window.commands["live"].trigger()
    assert not window.commands["keep_performance"].isEnabled()
    assert window.commands["typing_keys"].isChecked()
    for pitch in (72, 74):
        rig.midi("note_on", note=pitch)
        rig.answer()
        rig.wait(0.5)
    window.commands["keep_performance"].trigger()
    assert [note.pitch for note in window.workspace.score.voices[0]] == [72, 74]
    assert window.workspace.modified
    assert not window.commands["typing_keys"].isChecked()
    assert not rig.ear.sounding


def test_the_mixer_has_a_strip_for_each_voice_of_the_choir(window):
    panel = window.show_panel("mixer")
    for letters, last in (("SSATBB", "Bass 2"), ("SA", "Alto")):
        window.workspace.load(plain_chords(letters))
        assert len(panel.strips) == len(letters) and panel.strips[-1].mute.accessibleName() == f"{last} mute"
        panel.strips[-1].mute.click()
        assert window.workspace.project.mixer.strips[-1].mute
