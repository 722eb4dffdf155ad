"""The window and its workers, ended in the middle of saving, exporting, training and playing."""

import os
import signal
from contextlib import closing

import pytest

from chimp_studio import formats
from chimp_studio.downloads import CHUNK_BYTES
from chimp_studio.files import user_folder
from chimp_studio.models.studio.style_file import read_style
from chimp_studio.music import QUARTER
from chimp_studio.ui.dialogs.download import DownloadDialog, when_downloaded
from tests.download_server import serving
from tests.interruptions.sandbox import OLD
from tests.pieces import SOPRANO, chorale, pins
from tests.playback.listening import DRONE, FOUR_NOTES, hears_drone
from tests.playback.servers import Tape, until

PIN = {(SOPRANO, 0, QUARTER, 79)}
KEPT = "Stopped. Your unsaved changes will be offered back at the next start.\n"


def pinned(sandbox):
    window = sandbox.window()
    window.ask("musician.pin(0, 79), musician.painted()")
    return window


def autosaved():
    return [pins(formats.read(copy).project.score) for copy in user_folder("rescue").glob("*.chimp")]


def test_work_killed_in_mid_save_returns_under_its_own_name(sandbox, open_studio):
    window = pinned(sandbox)
    sandbox.hold_next_write("main")
    window.tell("musician.press('Ctrl+S')")
    sandbox.held()
    until(autosaved)
    musician = open_studio()
    assert not musician.window.autosave.offer()
    window.interrupt(signal.SIGKILL)
    assert window.final_errors() == "" and formats.read(sandbox.hymn).project == chorale(4)
    asked = musician.will_answer("Recover")
    assert musician.window.autosave.offer() and "“hymn”" in asked[0]
    assert musician.workspace.path == sandbox.hymn and musician.workspace.modified
    assert musician.window.documents.save() and pins(formats.read(sandbox.hymn).project.score) == PIN
    musician.window.close()
    assert not list(user_folder("rescue").iterdir()) and sandbox.names() == {"hymn.chimp"}


def test_a_save_that_has_begun_is_finished_before_the_window_stops(sandbox):
    window = pinned(sandbox)
    sandbox.hold_next_write("main")
    window.tell("musician.press('Ctrl+S')")
    sandbox.held()
    window.interrupt(signal.SIGTERM)
    sandbox.let_go()
    assert (window.final_errors(), window.returncode) == ("Stopped.\n", 143)
    assert pins(formats.read(sandbox.hymn).project.score) == PIN
    assert sandbox.names() == {"hymn.chimp"} and not autosaved()


def test_ctrl_c_keeps_the_very_last_edit_even_under_a_question(sandbox):
    window = sandbox.window()
    window.tell("musician.pin(0, 79), print(0, flush=True), window.close()")
    window.stdout.readline()
    window.interrupt(signal.SIGINT)
    assert window.final_errors().endswith(KEPT) and autosaved() == [PIN]


@pytest.mark.parametrize(("name", "ending"), [("hymn.pdf", signal.SIGKILL), ("hymn.wav", signal.SIGTERM)])
def test_a_window_ended_in_mid_export_leaves_the_old_file(sandbox, name, ending):
    window, out = sandbox.window(), sandbox.old_file(name)
    sandbox.hold_next_write("worker")
    window.ask(f"export({name!r})")
    sandbox.held()
    window.interrupt(ending)
    assert window.final_errors() == ("" if ending == signal.SIGKILL else "Stopped.\n")
    assert out.read_bytes() == OLD and sandbox.names("[!.]*") == {"hymn.chimp", name}


def test_an_export_outlives_its_worker_and_a_window_that_is_closed_waits_for_it(sandbox):
    window, out = sandbox.window(), sandbox.old_file("hymn.wav")
    sandbox.hold_next_write("worker")
    window.ask("export('hymn.wav')")
    worker = sandbox.held()
    assert window.ask("window.close()") is False and out.read_bytes() == OLD
    os.kill(worker, signal.SIGKILL)
    assert (window.final_errors(), window.returncode) == ("", 0)
    assert out.read_bytes().startswith(b"RIFF")


def test_training_outlives_its_worker(sandbox):
    window, out = sandbox.window(), sandbox.old_file("own.style")
    sandbox.hold_next_write("worker")
    window.ask("train('hymn.chimp', 'own.style')")
    worker = sandbox.held()
    assert out.read_bytes() == OLD
    os.kill(worker, signal.SIGKILL)
    window.until("musician.dialog().stage.text().startswith('Learned from 1 piece')")
    assert len(read_style(out).pieces) == 1


def test_a_download_outlives_its_worker_and_carries_on_from_where_it_was(open_studio):
    musician, done = open_studio(inline=False), []
    jobs = musician.workspace.jobs
    with serving() as server:
        server.cut, server.stalls = 3 * CHUNK_BYTES, True
        when_downloaded(musician.window, server.download, "It is needed.", lambda: done.append(True))
        musician.window.findChild(DownloadDialog).go.click()
        draft = server.download.folder / "model.bin.part"
        until(lambda: draft.exists() and draft.stat().st_size, seconds=120)
        server.cut = None
        os.kill(jobs.workers["download model"].pid, signal.SIGKILL)
        assert jobs.settle() and done and server.download.ready
    assert server.asked[1][1] > 0


def test_each_kind_of_work_goes_on_after_all_the_workers_are_killed(sandbox):
    window = sandbox.window()
    window.ask("musician.press('F6'), musician.press('Ctrl+Shift+W'), export('hymn.mid')")
    window.ask("musician.pin(0, 79)")
    kinds = {"composer", "engraver", "files", "words"}
    until(lambda: kinds <= set(window.ask("list(workspace.jobs.workers)")), seconds=120)
    for pid in filter(None, window.ask("[each.pid for each in workspace.jobs.workers.values()]")):
        os.kill(pid, signal.SIGKILL)
    window.until("bool(workspace.score.verses) and not workspace.busy and window.score_view.up_to_date")
    until(lambda: sandbox.names("hymn.mid"), seconds=120)
    window.ask("musician.press('Ctrl+S')")
    assert all("No audio device" in warning for warning in window.ask("warnings"))
    until(lambda: pins(formats.read(sandbox.hymn).project.score) == PIN)


def test_a_window_killed_while_the_organ_plays_falls_silent(sandbox, pulse):
    formats.write(DRONE, sandbox.hymn)
    with closing(Tape(pulse)) as tape:
        window = sandbox.window()
        window.ask("musician.press('Space')")
        until(lambda: hears_drone(tape))
        window.interrupt(signal.SIGKILL)
        assert window.final_errors() == ""
        until(lambda: not tape.samples()[-4000:].any())


def test_notes_on_a_port_end_with_the_player_and_with_the_window(sandbox, jack):
    formats.write(DRONE, sandbox.hymn)
    synth, window = jack.synth(), sandbox.window()
    window.ask("transport.configure(output='Synth:in'), transport.player.keys(bytes((144, 60, 64)))")
    until(synth.sounding)
    window.until("transport.player.devices and transport.player.devices.sounding")
    os.kill(window.ask("transport.player.child.pid"), signal.SIGKILL)
    until(lambda: not synth.sounding())
    assert "stopped unexpectedly" in " ".join(window.ask("warnings"))
    window.ask("musician.press('Space')")
    until(lambda: synth.sounding() == FOUR_NOTES)
    window.interrupt(signal.SIGHUP)
    assert window.final_errors() == "Stopped.\n"
    until(lambda: not synth.sounding())


def test_a_fault_in_the_window_a_worker_or_the_player_keeps_the_work_and_names_the_log(sandbox):
    window, log = sandbox.window(), user_folder("logs") / "errors.log"
    window.tell("musician.pin(0, 79), print(0, flush=True), 1 / 0")
    window.stdout.readline()
    assert str(log) in " ".join(window.ask("warnings")) and autosaved() == [PIN]
    assert "ZeroDivisionError" in log.read_text()
    window.ask("workspace.jobs.submit('bug', 'math:sqrt', 'two', done=print)")
    until(lambda: "TypeError" in log.read_text())
    window.ask("warnings.clear(), transport.player.keys(b'')")
    until(lambda: "IndexError" in log.read_text())
    assert str(log) in window.ask("warnings[-1]")
