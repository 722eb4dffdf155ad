import signal
import threading
from pathlib import Path

import pytest

from chimp_studio import formats
from chimp_studio.cli import main
from chimp_studio.cli.endings import StopSignal
from chimp_studio.playback import remote
from tests.playback.rig import line, piece


@pytest.fixture
def play(rig, monkeypatch, tmp_path):
    """Runs `play` on the rig, whose clock moves on whenever the command would wait."""
    monkeypatch.chdir(tmp_path)
    formats.write(piece(line(*range(60, 72)), line(*[50] * 12)), tmp_path / "piece.chimp")
    rig.devices = rig.devices._replace(outputs=("Synth A", "Synth B"))
    monkeypatch.setattr(remote, "Child", lambda module, receive: rig.launch(receive))

    class Waiting(threading.Event):
        def wait(self, timeout=None):
            rig.wait(timeout)
            if rig.now > 120:
                raise StopSignal(signal.SIGINT)

    monkeypatch.setattr("chimp_studio.cli.play.Event", Waiting)
    monkeypatch.setattr("chimp_studio.cli.play.sleep", rig.wait)
    return lambda *words: main(["play", "piece.chimp", *words])


def test_it_starts_at_a_bar_with_a_tempo_a_sound_and_a_muted_voice(play, rig):
    assert play("--from", "3", "--tempo", "120", "--mute", "alto", "--sound", "strings", "--wait", "3") == 0
    assert rig.ear.notes() == [(68 + n, 3 + n / 2, 3.5 + n / 2) for n in range(4)]
    assert (rig.ear.notes(1), rig.ear.of("program_change")[0].program) == ([], 48)


def test_a_loop_of_bars_goes_on_until_it_is_interrupted(play, rig):
    assert play("--loop", "2-2", "--port", "Synth B 128:0") == 130
    assert [pitch for pitch, _, _ in rig.ear.notes()][:9] == [64, 65, 66, 67] * 2 + [64]
    assert not rig.ear.sounding


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--port synth", "More than one MIDI output matches “synth”"),
        ("--port organ", "No MIDI output matches “organ”"),
        ("--from 9", "There is no bar 9"),
        ("--loop 3-2", "is not a run of bars"),
        ("--live", "needs a MIDI input"),
        ("--send-clock", "needs a MIDI output"),
        ("--record --input keys", "name a file with -o"),
        ("--record --input keys -o take.doc", "not a kind of file"),
        ("--record --input keys -o other.chimp", "already exists"),
    ],
)
def test_bad_input_is_refused_in_a_sentence_before_any_note(play, rig, capsys, words, cause):
    Path("other.chimp").touch()
    assert play(*words.split()) == 2
    complaint = capsys.readouterr().err
    assert (cause in complaint, complaint.count("\n"), rig.ear.heard) == (True, 1, [])
