"""Files, prompts, autosave and remembered layout: nothing is lost, whatever happens."""

import errno
import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from chimp_studio import cli, formats
from chimp_studio.files import user_folder
from chimp_studio.music import QUARTER
from chimp_studio.ui import system
from chimp_studio.ui.theme import colours
from tests.pieces import SOPRANO, chorale, is_full, pins

PIN = {(SOPRANO, 0, QUARTER, 79)}


@pytest.mark.parametrize(
    ("answer", "closes", "kept"), [("Save", True, PIN), ("Don’t save", True, set()), ("Cancel", False, set())]
)
def test_closing_asks_about_unsaved_changes(musician, saved, answer, closes, kept):
    asked = musician.will_answer(answer)
    assert musician.window.close() == closes
    assert asked == ["Save your changes to “hymn”?"] and pins(formats.read(saved).project.score) == kept


def test_undoing_back_to_the_saved_state_leaves_nothing_to_save(musician, saved):
    assert musician.window.isWindowModified()
    musician.press("Ctrl+Z")
    musician.rest()
    assert not musician.window.isWindowModified() and musician.window.close()


def test_a_save_waits_for_the_model(musician, saved):
    musician.window.commands["append_bar"].trigger()
    assert musician.workspace.busy and musician.window.documents.save()
    assert is_full(formats.read(saved).project.score) and not musician.workspace.modified


def test_a_full_disk_is_reported_and_the_window_stays_open(musician, saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    musician.will_answer("Save")
    assert not musician.window.close()
    assert "No space left" in musician.warning and formats.read(saved).project == chorale(4)
    musician.window.autosave.report_fault("Oops.")
    assert musician.warning == "Save your work now. Oops."
    musician.until(lambda: "cannot be saved automatically" in musician.warning)


def test_a_file_saved_by_another_window_is_not_silently_replaced(musician, saved, tmp_path):
    formats.write(chorale(8), saved)
    musician.will_answer("Save as another file…", tmp_path / "Psalm 23 v.2")
    musician.press("Ctrl+S")
    assert formats.read(saved).project == chorale(8)
    assert pins(formats.read(tmp_path / "Psalm 23 v.2.chimp").project.score) == PIN


@pytest.mark.parametrize("name", ["torn.chimp", "torn.mid", "absent.chimp", "picture.png"])
def test_a_file_that_cannot_be_opened_is_named_and_changes_nothing(musician, saved, name):
    if not name.startswith("absent"):
        saved.with_name(name).write_bytes(saved.read_bytes()[:500])
    musician.window.documents.open(saved.with_name(name))
    musician.rest()
    assert name in musician.warning and pins(musician.score) == PIN and musician.workspace.path == saved


def test_a_dropped_file_opens_and_joins_the_recent_ones(musician, tmp_path):
    path = tmp_path / "Tom & Jerry’s ψαλμός.chimp"
    formats.write(chorale(4), path)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPoint(300, 300), *rest), QDropEvent(QPointF(300, 300), *rest)):
        QApplication.sendEvent(musician.window, event)
    musician.rest()
    menu = musician.window.commands.menu("File/Open recent")
    menu.aboutToShow.emit()
    assert musician.workspace.path == path and menu.actions()[0].text().startswith("Tom && Jerry’s ψαλμός")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
@pytest.mark.parametrize(
    "name",
    [
        '<b>"Tom" & ψαλμός 賛美歌 %1',
        "a[*]",
        "two\nlines",
        os.fsdecode(b"caf" + b"\xe9" * (sys.platform == "linux")),
    ],
)
def test_any_file_name_stays_text_through_rescue_and_saving(musician, open_studio, tmp_path, name):
    path = tmp_path / f"{name}.chimp"
    formats.write(chorale(4), path)
    musician.window.documents.open(path)
    musician.pin(0, 79)
    musician.rest()
    assert musician.window.autosave.close_keeping_copy()
    later = open_studio()
    asked = later.will_answer("Recover")
    assert later.window.autosave.offer() and later.window.documents.save()
    assert pins(formats.read(path).project.score) == PIN
    assert later.window.documents.recent == [path] * name.isprintable()
    if name.isprintable():
        assert later.window.windowHandle().title() == f"{name} – CHiMP Studio" and name in asked[0]


def test_an_example_opens_without_a_path_so_that_it_is_never_saved_over(musician):
    menu = musician.window.commands.menu("File/Examples")
    menu.aboutToShow.emit()
    for action in menu.actions():
        before = musician.score
        action.trigger()
        assert musician.score != before and musician.workspace.path is None


def test_the_layout_the_theme_and_the_dismissed_hint_are_remembered(open_studio):
    first = open_studio()
    assert first.window.hint.isVisible()
    first.click(first.window.hint.dismiss)
    first.open_panel("takes")
    first.press("F6 Ctrl+Shift+Y")
    first.window.commands["dark"].trigger()
    first.window.close()
    window = open_studio().window
    assert (window.view, window.side.current, window.chords.symbols, colours().dark) == (
        "both",
        "takes",
        True,
        True,
    )
    assert not window.hint.isVisible()
    window.set_theme("light")


@pytest.mark.parametrize(
    "content",
    [
        b"\xff\x00[[[",
        b"[General]\ngeometry=3\nview=a,b\npanel=@Size(1 2)\nrecent=@Point(1 1)\ntheme=\nsplit=x",
    ],
)
def test_damaged_settings_are_ignored(open_studio, content):
    (user_folder("settings") / "window.ini").write_bytes(content)
    window = open_studio().window
    assert (window.view, window.side.current, window.documents.recent) == ("roll", "harmonise", [])


@pytest.mark.parametrize("changed", [False, True])
def test_recovered_work_asks_before_replacing_a_file_that_has_changed(musician, saved, open_studio, changed):
    assert musician.window.autosave.close_keeping_copy()
    if changed:
        formats.write(chorale(8), saved)
    later = open_studio()
    asked = later.will_answer("Recover", *["Replace it"] * changed)
    assert later.window.autosave.offer() and later.window.documents.save()
    assert len(asked) == 1 + changed and pins(formats.read(saved).project.score) == PIN


def test_a_rescue_copy_that_names_no_file_is_recovered_untitled(musician):
    formats.write(chorale(4), user_folder("rescue") / "old.chimp")
    musician.will_answer("Recover")
    assert musician.window.autosave.offer() and musician.workspace.modified
    assert (musician.workspace.project, musician.workspace.path) == (chorale(4), None)


def test_a_damaged_rescue_copy_is_set_aside_once(musician):
    (user_folder("rescue") / "old.chimp").write_bytes(b"{")
    assert not musician.window.autosave.offer() and "old.damaged" in musician.warning
    assert not list(user_folder("rescue").glob("*.chimp"))


def test_the_sheet_of_keys_is_searched(musician):
    musician.press("F1")
    tree = musician.dialog().tree
    musician.type("pin a chord")
    assert [tree.topLevelItem(0).child(0).text(1), tree.topLevelItemCount()] == ["Ctrl+K", 1]


def test_the_command_explains_a_missing_file_screen_or_library(capsys, monkeypatch):
    assert cli.main(["compoze"]) == 2 and "no file or command" in capsys.readouterr().err
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert cli.main([]) == 2 and "no screen" in capsys.readouterr().err
    failure = "libEGL.so.1: cannot open shared object file: No such file or directory"
    assert str(system.missing_library(failure)).endswith("apt install libegl1")


def test_the_window_loads_no_heavy_library():
    heavy = {"numpy", "scipy", "music21", "verovio"}
    code = f"import sys, chimp_studio.ui.launch; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
def test_the_program_joins_the_applications_menu(musician, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my $tunes/100%/python")
    musician.window.commands["desktop"].trigger()
    entry = (tmp_path / "applications" / "chimp-studio.desktop").read_text()
    assert r'Exec="/my \\$tunes/100%%/python" -P -m chimp_studio %f' in entry
