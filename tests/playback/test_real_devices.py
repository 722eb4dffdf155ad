"""The player's own process, heard from this one through a real JACK server and a real PulseAudio server."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.util import find_spec

import mido
import numpy as np
import psutil
import pytest

from chimp_studio import formats
from chimp_studio.corpus.bach import bach
from chimp_studio.document.project import Project
from chimp_studio.music import Tempo
from chimp_studio.playback.settings import VIRTUAL, WHOLE_PIECE
from chimp_studio.workspace import Workspace
from chimp_studio.workspace.transport import Transport
from tests.playback.listening import DRONE, FOUR_NOTES, RATE, hears_drone, loudest_pitch
from tests.playback.rig import line, piece
from tests.playback.servers import Tape, until

if sys.platform != "linux":
    pytest.skip("only on Linux can the computer's own devices be hidden", allow_module_level=True)


class Studio:
    def __init__(self, project, **settings):
        self.workspace = Workspace(project, inline=True)
        self.transport, self.told = Transport(self.workspace), []
        self.workspace.said.connect(self.told.append)
        self.workspace.warned.connect(self.told.append)
        self.transport.configure(**settings)
        self.transport.player.scan_ports()

    def until(self, condition):
        return until(condition, self.transport.deliver)

    def until_devices(self, **wanted):
        self.until(lambda: all(getattr(self.transport.player.devices, k, "") == v for k, v in wanted.items()))

    def close(self):
        self.transport.close()


@contextmanager
def command(*words):
    line = [sys.executable, "-m", "chimp_studio", *map(str, words)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(*words):
    with command(*words) as process:
        return (*process.communicate(timeout=60), process.returncode)


def saved(project, tmp_path):
    formats.write(project, tmp_path / "piece.chimp")
    return tmp_path / "piece.chimp"


def test_what_arrives_at_a_port_is_the_score_with_its_clock(jack, tmp_path):
    synth, score = jack.synth(), bach()["bwv66.6"]
    assert finished("ports")[0] == "Synth:in\n"
    file = saved(Project(score), tmp_path)
    assert finished("play", file, "--port", "synth", "--tempo", 1000, "--send-clock") == ("", "", 0)
    until(lambda: synth.of("stop"))
    # The clock that arrives with the notes tells their ticks, however busy the computer is.
    pulses, struck = -1, []
    for message in synth.of("clock", "note_on"):
        pulses += message.type == "clock"
        if message.type == "note_on":
            struck.append((message.channel, 2 * pulses, message.note))
    assert sorted(struck) == [(v, note.start, note.pitch) for v in range(4) for note in score.sounding(v)]
    assert not synth.sounding()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_however_the_program_ends_its_notes_and_its_player_end_too(jack, tmp_path, ending):
    synth = jack.synth()
    with command("play", saved(DRONE, tmp_path), "--port", "Synth:in") as process:
        until(lambda: synth.sounding() == FOUR_NOTES)
        (player,) = psutil.Process(process.pid).children()
        process.send_signal(ending)
        # The player shares the pipe for errors, so this returns only once it has gone.
        assert process.communicate(timeout=20) == ("", "")
    until(lambda: not synth.sounding())
    until(lambda: not player.is_running() or player.status() == psutil.STATUS_ZOMBIE)


def test_a_change_of_port_and_a_virtual_port_leave_nothing_sounding(jack):
    synth = jack.synth()
    with closing(Studio(DRONE, output="Synth:in")) as studio:
        studio.transport.play()
        studio.until(lambda: synth.sounding() == FOUR_NOTES)
        studio.transport.configure(output=VIRTUAL)
        studio.until_devices(sounding=VIRTUAL, inputs=(VIRTUAL,))
        until(lambda: not synth.sounding())
        daw = jack.tap("CHiMP Studio:CHiMP Studio")
        studio.transport.stop()
        studio.transport.play()
        until(lambda: daw.sounding() == FOUR_NOTES)
        assert [message.program for message in daw.of("program_change")] == [19] * 4
    until(lambda: not daw.sounding())


def test_a_port_that_goes_is_replaced_by_the_organ_until_it_returns_and_so_is_its_server(jack, pulse):
    synth = jack.synth()
    with closing(Tape(pulse)) as tape, closing(Studio(DRONE, output="Synth:in", loop=WHOLE_PIECE)) as studio:
        studio.transport.play()
        studio.until(lambda: synth.sounding() == FOUR_NOTES)
        assert not tape.samples().any()
        synth.port.close()
        studio.until(lambda: hears_drone(tape))
        synth = jack.synth()
        studio.until(lambda: synth.sounding() == FOUR_NOTES and not hears_drone(tape))
        studio.transport.configure(output=VIRTUAL)
        studio.until_devices(sounding=VIRTUAL)
        jack.stop()
        studio.until(lambda: hears_drone(tape))
        jack.start()
        studio.until_devices(sounding=VIRTUAL)
    gone = "The MIDI port “{}” has gone; the built-in sound stands in for it."
    back = "The MIDI port “{}” is back."
    assert studio.told == [each.format(name) for name in ("Synth:in", VIRTUAL) for each in (gone, back)]


def test_a_player_that_is_killed_is_reported_and_another_plays(bare):
    with closing(Studio(DRONE)) as studio:
        studio.transport.play()
        os.kill(studio.transport.player.child.pid, signal.SIGKILL)
        studio.until(lambda: not studio.transport.playing)
        assert "stopped unexpectedly" in studio.told[-1]
        studio.transport.play()
        studio.until(lambda: studio.workspace.playhead)


def test_notes_played_to_an_outside_clock_become_pins(jack):
    keys, synth = jack.keyboard(), jack.synth()
    settings = {"input": "Keys:out", "output": "Synth:in", "follow_clock": True}
    with closing(Studio(piece(line(*[60] * 8)), **settings)) as studio:
        studio.until_devices(listening="Keys:out")
        studio.transport.record()
        until(lambda: synth.of("program_change"))
        for pulse in range(200):
            keys.send(mido.Message("clock"))
            time.sleep(0.005)
            for kind, at, fields in [
                ("note_on", 24, {"note": 67}),
                ("note_on", 46, {"note": 67, "velocity": 0}),
                ("control_change", 47, {"control": 64, "value": 127}),
                ("note_on", 49, {"note": 69}),
                ("note_off", 52, {"note": 69}),
                ("control_change", 95, {"control": 64, "value": 0}),
            ]:
                if pulse == at:
                    keys.send(mido.Message(kind, **fields))
        studio.until(lambda: not studio.transport.playing)
    pins = [note[:3] for note in studio.workspace.score.voices[0] if note.pinned]
    assert pins == [(48, 48, 67), (96, 96, 69)]


def test_live_harmony_on_the_command_line_answers_each_note_and_keeps_the_performance(jack, tmp_path):
    keys, synth, kept = jack.keyboard(), jack.synth(), tmp_path / "kept.chimp"
    words = ["--live", "--input", "keys", "--port", "synth", "-o", kept]
    with command("play", saved(DRONE, tmp_path), *words) as process:
        assert "ready" in process.stderr.readline()
        chords = []
        for pitch in (72, 71, 72):
            keys.send(mido.Message("note_on", note=pitch))
            until(lambda: len(synth.sounding()) == 4)
            chords.append(tuple(note for _, note in sorted(synth.sounding())))
            time.sleep(0.2)
            keys.send(mido.Message("note_off", note=pitch))
            until(lambda: not synth.sounding())
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
    assert [chord[0] for chord in chords] == [72, 71, 72]
    voices = formats.read(kept).project.score.voices
    assert list(zip(*([note.pitch for note in voice] for voice in voices), strict=True)) == chords


def test_endless_mode_goes_on_with_new_verses_and_its_composer_ends_with_it(jack):
    synth, score = jack.synth(), replace(bach()["bwv66.6"], tempos=(Tempo(0, 1000),))
    with closing(Studio(Project(score), output="Synth:in", endless=True)) as studio:
        studio.transport.play()
        studio.until(lambda: studio.workspace.score.voices != score.voices)
        verse = [note.pitch for note in studio.workspace.score.sounding(3)]
        studio.until(lambda: bytes(verse) in bytes(m.note for m in synth.of("note_on") if m.channel == 3))
        (composer,) = psutil.Process(studio.transport.player.child.pid).children()
    assert not composer.is_running()


def test_the_recorded_organ_has_the_pitches_of_the_tune(pulse, tmp_path):
    tune = (60, 67, 64, 72)
    with closing(Tape(pulse)) as tape:
        assert finished("play", saved(piece(line(*tune), tempo=120), tmp_path)) == ("", "", 0)
    sound = tape.samples()
    start = np.flatnonzero(abs(sound[:, 0]) > 0.01)[0]
    assert tuple(loudest_pitch(sound[start + n * RATE // 2 :][8000:18000]) for n in range(4)) == tune


def test_the_organ_returns_with_its_server_and_an_idle_player_sleeps(pulse):
    with closing(Studio(DRONE)) as studio:
        studio.until_devices(audio=True)
        pulse.stop()
        pulse.start()
        with closing(Tape(pulse)) as tape:
            studio.until(lambda: studio.transport.play() or time.sleep(0.5) or hears_drone(tape))
        studio.transport.stop()
        player = psutil.Process(studio.transport.player.child.pid)

        def wakings():
            return sum(psutil.Process(thread.id).num_ctx_switches().voluntary for thread in player.threads())

        def asleep():
            before = wakings()
            time.sleep(0.4)
            return wakings() == before

        until(asleep)


@pytest.mark.skipif(not find_spec("rtmidi"), reason="python-rtmidi is not installed")
def test_with_no_devices_it_says_so_once_prints_no_noise_and_still_plays(bare, tmp_path, capfd):
    with closing(Studio(piece(line(60, 62), tempo=600))) as studio:
        for _ in range(2):
            studio.transport.play()
            studio.transport.player.scan_ports()
            studio.until(lambda: not studio.transport.playing)
    assert studio.told == [
        "No audio device or MIDI system was found, so nothing can be heard; everything else works."
    ]
    assert capfd.readouterr() == ("", "")
    assert finished("ports") == ("", "No MIDI output was found.\n", 0)
    _, complaint, status = finished("play", saved(DRONE, tmp_path))
    assert (status, complaint.count("\n")) == (2, 1)
