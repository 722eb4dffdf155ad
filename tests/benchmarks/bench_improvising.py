"""Live harmony, endless verses and recording, as a keyboard and a synthesiser on JACK meet them."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.util import find_spec

import mido
import psutil

from chimp_studio import formats
from chimp_studio.music import Tempo
from chimp_studio.playback.timing import TempoMap
from tests.benchmarks.bench_playback import JACK_PERIOD, chorale, transport_of
from tests.benchmarks.bench_window import pause, private_home, studio
from tests.benchmarks.measuring import resident, row, spread
from tests.playback.servers import Jack, no_devices, until

PORTS = "--port", "Ear", "--input", "Keys"


def onsets(ear):
    return [(at, message) for at, message in list(ear.heard) if message.type == "note_on"]


def strike(keys, ear, pitch):
    """Seconds from the key to the last of four notes, or None if fewer come."""
    ear.heard.clear()
    began = time.perf_counter()
    keys.send(mido.Message("note_on", note=pitch))
    pause(0.05)
    heard = onsets(ear)
    keys.send(mido.Message("note_off", note=pitch))
    return heard[-1][0] - began if len(heard) == 4 else None


def live(what, project, keys, ear, process, began):
    until(lambda: strike(keys, ear, 72))
    ready, tune = time.perf_counter() - began, project.score.sounding(0)[:60]
    times = [strike(keys, ear, note.pitch) or 0.05 for note in tune]
    row(
        f"Live harmony, {what}: ready; key to chord",
        f"{ready:.2f} s; {spread(times)}, {resident(process):.0f} MB",
    )


def endless(what, project, ear, process):
    """The ear must have heard nothing before the first verse."""
    score = project.score
    count = sum(len(score.sounding(voice)) for voice in range(4))
    until(lambda: len(onsets(ear)) > count + 30, lambda: pause(0.05), 120)
    heard = onsets(ear)
    late = heard[count][0] - heard[0][0] - TempoMap.of(score).seconds(score.length)
    new = [message.note for _, message in heard[:30]] != [message.note for _, message in heard[count:][:30]]
    verse = "a new verse" if new else "the same verse again"
    row(
        f"Endless, {what}: the second verse",
        f"{verse}, {1000 * late:+.0f} ms, {resident(process):.0f} MB",
        "new, on time",
    )


@contextmanager
def playing(file, *options):
    words = sys.executable, "-m", "chimp_studio", "play", file, *PORTS, *options
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as child:
        try:
            yield child, psutil.Process(child.pid)
        finally:
            child.send_signal(signal.SIGINT)


def through_the_command_line(project, folder, keys, ear):
    what, file = f"{len(project.score.bars)} bars, `play`", folder / "piece.chimp"
    formats.write(project, file)
    began = time.perf_counter()
    with playing(file, "--live") as (_, process):
        live(what, project, keys, ear, process, began)
    ear.heard.clear()
    with playing(file, "--endless") as (_, process):
        endless(what, project, ear, process)
    with playing(file, "--record", "-o", folder / "kept.chimp") as (child, process):
        ear.heard.clear()
        until(lambda: onsets(ear))
        memory, end = 0, time.perf_counter() + TempoMap.of(project.score).seconds(project.score.length)
        for note in project.score.sounding(0):
            if time.perf_counter() < end:
                strike(keys, ear, note.pitch)
                memory = max(memory, resident(process))
        assert child.wait() == 0
        saved = time.perf_counter() - ear.heard[-1][0]
    pins = sum(note.pinned for note in formats.read(folder / "kept.chimp").project.score.voices[0])
    row(f"Recording, {what}: last sound to the saved file", f"{saved:.2f} s, {pins} pins, {memory:.0f} MB")


def through_the_window(musician, project, keys, ear):
    what = f"{len(project.score.bars)} bars, window"
    with closing(transport_of(musician, project, output="Ear:in", input="Keys:out")):
        began = time.perf_counter()
        musician.press("Ctrl+Shift+L")
        live(what, project, keys, ear, None, began)
        musician.press("Ctrl+Shift+L Ctrl+Shift+V")
        pause(0.1)
        ear.heard.clear()
        musician.press("Space")
        endless(what, project, ear, None)
        musician.press("Space Ctrl+Shift+V")


def main():
    # Workers import the main module, and this one's imports would count as their memory.
    sys.modules["__main__"].__spec__ = find_spec("chimp_studio.__main__")
    with private_home() as folder:
        os.environ.update(no_devices(folder))
        with closing(Jack(JACK_PERIOD)) as jack:
            os.environ["JACK_DEFAULT_SERVER"] = jack.name
            keys, ear = jack.keyboard(), jack.synth("Ear")
            with studio() as musician:
                for project in map(chorale, (16, 160)):
                    fast = replace(project, score=replace(project.score, tempos=(Tempo(0, 1000.0),)))
                    through_the_command_line(fast, folder, keys, ear)
                    through_the_window(musician, fast, keys, ear)


if __name__ == "__main__":
    main()
