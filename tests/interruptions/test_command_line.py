"""Commands and their workers, ended in the middle of writing, training and playing."""

import os
import signal

import mido
import psutil
import pytest

from chimp_studio import formats
from chimp_studio.downloads import fetch
from chimp_studio.formats import tune_books
from tests.corpus.hymn_server import serving_hymns
from tests.interruptions.sandbox import ENDINGS, OLD
from tests.pieces import chorale
from tests.playback.listening import DRONE, FOUR_NOTES
from tests.playback.servers import until

MANY = ("compose", "--bars", 2, "--seed", 1, "--count", 120, "--format", "mid", "-o", "takes")
needs_two_cores = pytest.mark.skipif(os.cpu_count() < 2, reason="one core shares no work")


@pytest.mark.parametrize(
    ("job", "name", "ending"),
    [*(("convert", "hymn.wav", ending) for ending in ENDINGS), ("train", "own.style", signal.SIGTERM)],
)
def test_a_command_ended_in_mid_write_leaves_the_old_file(sandbox, job, name, ending):
    out = sandbox.old_file(name)
    sandbox.hold_next_write("main")
    program = sandbox.run(job, sandbox.hymn, "-o", out)
    sandbox.held()
    program.interrupt(ending)
    words = program.final_errors()
    assert out.read_bytes() == OLD and sandbox.names("[!.]*") == {"hymn.chimp", name}
    if ending != signal.SIGKILL:
        assert (words, program.returncode, sandbox.names(".*")) == ("Stopped.\n", 128 + ending, set())


def test_rehearsal_tracks_that_are_stopped_leave_no_part_of_a_file(sandbox):
    formats.write(chorale(1), sandbox.hymn)
    sandbox.hold_next_write("main")
    program = sandbox.run("rehearse", sandbox.hymn, "--sound", "organ", "--tempo", 400, "-o", "tracks")
    sandbox.held()
    program.interrupt(signal.SIGTERM)
    assert program.final_errors().endswith("Stopped.\n") and sandbox.names() == {"hymn.chimp", "tracks"}


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_download_that_is_ended_keeps_nothing_half_done_and_can_be_made_again(sandbox, monkeypatch, ending):
    with serving_hymns(monkeypatch) as server:
        server.cut, server.stalls = 100, True
        program = sandbox.run("download", "tunes")
        until(lambda: server.asked, seconds=120)
        program.interrupt(ending)
        assert "Traceback" not in program.final_errors()
        assert not tune_books.HYMN_BOOKS.ready and not list(tune_books.HYMN_BOOKS.folder.glob("*.zip"))
        server.cut = None
        fetch(tune_books.HYMN_BOOKS)
        assert tune_books.HYMN_BOOKS.ready


@needs_two_cores
def test_many_takes_that_are_stopped_leave_only_whole_files(sandbox):
    sandbox.hold_next_write("worker")
    program = sandbox.run(*MANY)
    sandbox.held()
    # The worker may reach its first file before the main process has finished one.
    until(lambda: sandbox.names("*.mid"), seconds=120)
    program.interrupt(signal.SIGINT)
    sandbox.let_go()
    assert (program.final_errors(), sandbox.names(".*")) == ("Stopped.\n", set())
    assert {len(formats.read(path).project.score.bars) for path in sandbox.music.glob("takes/*")} == {2}


@needs_two_cores
def test_many_takes_outlive_a_worker(sandbox):
    sandbox.hold_next_write("worker")
    program = sandbox.run(*MANY)
    os.kill(sandbox.held(), signal.SIGKILL)
    assert (program.final_errors(), program.returncode, len(sandbox.names("*.mid"))) == ("", 0, 120)


def test_a_player_killed_under_play_is_told_and_its_notes_end(sandbox, jack):
    formats.write(DRONE, sandbox.hymn)
    synth, program = jack.synth(), sandbox.run("play", sandbox.hymn, "--port", "synth")
    until(lambda: synth.sounding() == FOUR_NOTES)
    psutil.Process(program.pid).children()[0].kill()
    assert "stopped unexpectedly" in program.final_errors() and program.returncode == 2
    until(lambda: not synth.sounding())


def test_a_live_performance_is_kept_when_its_composer_dies_and_its_terminal_closes(sandbox, jack):
    keys, synth = jack.keyboard(), jack.synth()
    program = sandbox.run(
        "play", sandbox.hymn, "--live", "--input", "keys", "--port", "synth", "-o", "kept.chimp"
    )
    assert "ready" in program.stderr.readline()
    keys.send(mido.Message("note_on", note=72))
    until(lambda: len(synth.sounding()) == 4)
    psutil.Process(program.pid).children(recursive=True)[-1].kill()
    assert "has stopped" in program.stderr.readline()
    program.interrupt(signal.SIGHUP)
    assert program.final_errors() == ""
    until(lambda: not synth.sounding())
    assert formats.read(sandbox.music / "kept.chimp").project.score.voices[0][0].pitch == 72
