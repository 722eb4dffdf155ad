"""Playing, recording and WAV files, through real JACK and PulseAudio servers and the real window."""

import argparse
import multiprocessing
import os
import random
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from unittest.mock import patch

import mido
import numpy as np
import psutil
from PySide6.QtCore import QTimer

from chimp_studio import formats
from chimp_studio.child import Child
from chimp_studio.compose.plan import blank
from chimp_studio.compose.takes import compose
from chimp_studio.corpus.bach import bach
from chimp_studio.document.mixer import SOUNDS
from chimp_studio.document.pins import pin_note
from chimp_studio.document.project import Project
from chimp_studio.models.controls import Controls
from chimp_studio.music import QUARTER, Key, Meter, Note, Tempo, note_at
from chimp_studio.playback import remote
from chimp_studio.playback.rendering import render_wav
from chimp_studio.playback.reports import KeyMoved
from chimp_studio.playback.settings import SILENCE, WHOLE_PIECE
from chimp_studio.playback.timing import TempoMap
from chimp_studio.playback.transcription import GRIDS, PlayedNote, quantise
from chimp_studio.ui.files.export_job import export
from chimp_studio.ui.playing.controller import PlaybackController
from chimp_studio.workspace import Workspace
from chimp_studio.workspace.recording import Recording
from chimp_studio.workspace.transport import Transport
from tests.benchmarks import playback_probes
from tests.benchmarks.bench_window import pause, private_home, studio
from tests.benchmarks.measuring import command, library, peak_memory, percentile, resident, row, spread, timed
from tests.playback.listening import RATE, crackle
from tests.playback.servers import Jack, Pulse, Tape, no_devices, until

JACK_PERIOD = 128
SIXTEENTH = QUARTER // 4


def ms(seconds, rank):
    return f"{1000 * percentile(seconds, rank):.2f} ms"


def chorale(bars):
    score, links = blank(Key(), Meter(), bars)
    controls = Controls(links=links)
    return Project(replace(compose(score, controls), tempos=(Tempo(0, 120.0),)), controls)


def transport_of(musician, project, **settings):
    """Open a piece beside its score, and wait for its port."""
    transport = musician.window.findChild(PlaybackController).transport
    musician.workspace.load(project)
    musician.window.set_view("both")
    transport.configure(**{"output": None} | settings)
    transport.player.scan_ports()
    musician.until(lambda: getattr(transport.player.devices, "sounding", "") == settings.get("output"))
    musician.rest()
    return transport


@contextmanager
def synth():
    """Gives a list that holds the times at which notes arrived, once the block has ended."""
    ours, theirs = multiprocessing.Pipe()
    listener = multiprocessing.get_context("spawn").Process(
        target=playback_probes.listen, args=(theirs,), daemon=True
    )
    listener.start()
    ours.recv()
    arrived = []
    yield arrived
    ours.send("stop")
    arrived += ours.recv()
    listener.join()


def play_and_edit(workspace, transport, seconds):
    """Pins, and undoes, notes just ahead of the playhead. Returns what each change cost the transport."""
    draw, costs, update = random.Random(1), [], transport.player.update

    def timed_update(project):
        start = time.thread_time()
        update(project)
        costs.append(time.thread_time() - start)

    def edit():
        if len(workspace.history.past) > 4 and draw.random() < 0.4:
            workspace.undo()
            return
        tick = ((workspace.playhead or 0) // QUARTER + draw.randrange(8)) * QUARTER % workspace.score.length
        old = note_at(workspace.score.voices[0], tick)
        pitch = draw.choice(
            [p for p in range(62, 78) if p % 12 in Key().scale and (not old or p != old.pitch)]
        )
        workspace.apply(pin_note(workspace.project, 0, Note(tick, QUARTER, pitch)))

    timer = QTimer(interval=100, timeout=edit)
    with patch.object(transport.player, "update", timed_update):
        transport.play()
        timer.start()
        pause(seconds)
        timer.stop()
        transport.stop()
    return costs


def through_a_port(musician, project, seconds):
    score, size = project.score, f"{len(project.score.bars)} bars, {seconds} s"
    with (
        synth() as arrived,
        closing(transport_of(musician, project, output="Synth:in", loop=WHOLE_PIECE)) as transport,
    ):
        costs = play_and_edit(musician.workspace, transport, seconds)
    due, sent = np.load(os.environ["SENT_NOTES"]).T
    row(
        f"Note sent late while editing, {size}, {len(due)} notes: p99 (worst)",
        f"{ms(sent - due, 99)} ({ms(sent - due, 100)})",
        "3 ms",
    )
    # Each arrival is set against the score's own times, reckoned from the first note.
    tempo_map = TempoMap.of(score)
    grid = np.array([tempo_map.seconds(tick) for tick in range(0, score.length + 1, SIXTEENTH)])
    since = (np.array(arrived) - due[0]) % grid[-1]
    late = since - grid[np.searchsorted(grid, since + 0.001) - 1]
    row(
        f"The same on arrival through JACK, which adds up to {JACK_PERIOD / 48:.1f} ms: p99; notes lost",
        f"{ms(late, 99)}; {len(due) - len(late)}",
        "none lost",
    )
    fifth = len(late) // 5
    drift = np.median(late[-fifth:]) - np.median(late[:fifth])
    row(f"Drift on arrival, last fifth against first, {size}", f"{1000 * drift:+.2f} ms", "none")
    row(f"Window's CPU time to pass an edit to the player, {len(score.bars)} bars: p95", ms(costs, 95))


def through_the_organ(musician, project, seconds, pulse):
    with (
        closing(Tape(pulse)) as tape,
        closing(transport_of(musician, project, loop=WHOLE_PIECE)) as transport,
    ):
        play_and_edit(musician.workspace, transport, seconds)
    sound = tape.samples()
    heard = np.flatnonzero(abs(sound[:, 0]) > 0.01)
    sound = sound[heard[0] : heard[0] + (seconds - 1) * RATE]
    breaks = np.unique(np.flatnonzero(crackle(sound) > 0.001) // (RATE // 4))
    row(
        f"Audio dropouts while editing, {len(project.score.bars)} bars, {len(sound) // RATE} s recorded",
        len(breaks),
        "0",
    )


def live_harmony(jack):
    tunes = [score for score in bach().values() if score.key == Key()]
    pitches = [note.pitch for score in tunes for note in score.sounding(0)][:150]
    keys, told, pressed = jack.keyboard(), [], []
    with synth() as arrived, closing(Transport(workspace := Workspace(SILENCE))) as transport:
        workspace.said.connect(told.append)
        began = time.perf_counter()
        transport.configure(input="Keys:out", output="Synth:in", live=True)
        transport.player.scan_ports()
        until(lambda: told, transport.deliver)
        row("Live harmony ready, from a cold start", f"{time.perf_counter() - began:.1f} s")
        for pitch in pitches:
            pressed.append(time.perf_counter())
            keys.send(mido.Message("note_on", note=pitch))
            time.sleep(0.06)
            keys.send(mido.Message("note_off", note=pitch))
    due, sent = np.load(os.environ["SENT_NOTES"]).T

    def last_of_each(times):
        return np.array(times)[np.searchsorted(times, [*pressed[1:], np.inf]) - 1]

    whole = np.diff(np.searchsorted(sent, [*pressed, np.inf])) == 4
    taken = np.where(whole, last_of_each(sent) - due[np.searchsorted(sent, pressed)], 0.06)
    row(f"Live harmony, note received to chord sent, {len(pitches)} notes: p95", ms(taken, 95), "10 ms")
    row(
        "The same from key to synthesiser, through JACK both ways: p95",
        ms(np.where(whole, last_of_each(arrived) - pressed, 0.06), 95),
    )


def endless(project, verses):
    fast = replace(project, score=replace(project.score, tempos=(Tempo(0, 1000.0),)))
    with closing(Transport(workspace := Workspace(fast))) as transport:
        takes, sizes = [], []
        workspace.changed.connect(lambda: takes.append(None))
        transport.configure(endless=True)
        transport.play()
        player = psutil.Process(transport.player.child.pid)
        for count in (2, verses):
            until(lambda count=count: len(takes) >= count, transport.deliver, 600)
            sizes.append(resident(player))
    row(
        f"Endless mode, player and composer, after 2 and {verses} verses of {len(fast.score.bars)} bars",
        f"{sizes[0]:.0f} MB, {sizes[1]:.0f} MB",
        "constant",
    )


def idle(musician, project):
    with closing(transport_of(musician, project)) as transport:
        transport.play()
        pause(0.3)
        transport.stop()
        pause(3.5)
        player = psutil.Process(transport.player.child.pid)
        before = sum(player.cpu_times()[:2])
        pause(3)
        row("Idle player, CPU time in 3 s", f"{1000 * (sum(player.cpu_times()[:2]) - before):.0f} ms", "0 ms")
        row("Player's memory", f"{resident(player):.0f} MB")
        row("Player's scheduling", "real time" if os.sched_getscheduler(player.pid) else "ordinary")


def wav(musician, project, folder):
    what, seconds = (
        f"WAV, {len(project.score.bars)} bars",
        TempoMap.of(project.score).seconds(project.score.length),
    )
    row(f"{what}, {seconds:.0f} s of organ: library", library(render_wav, [project]), "30 times real time")
    formats.write(project, file := folder / "piece.chimp")
    row(f"{what}: `convert`", command("convert", file, "-o", folder / "piece.wav"))
    musician.workspace.load(project)
    musician.rest()
    with peak_memory() as peak:
        taken = timed(
            lambda: export(musician.window, folder / "piece.wav", formats.Printing()), musician.rest
        )
    row(f"{what}: window", f"{taken:.2f} s, {peak.megabytes:.0f} MB")


def first_note(musician, project, folder, jack):
    """Each time runs until the note has come through JACK."""
    bars, listener = len(project.score.bars), jack.synth("Ear")

    def heard(start):
        listener.heard.clear()
        began = time.perf_counter()
        start()
        until(lambda: listener.of("note_on"))
        return next(at for at, message in listener.heard if message.type == "note_on") - began

    def presses(transport, start):
        with peak_memory() as peak:
            times = []
            for _ in range(20):
                times.append(heard(start))
                transport.stop()
                pause(0.05)
        return f"{spread(times)}, {peak.megabytes:.0f} MB"

    with closing(Transport(Workspace(project))) as transport:
        transport.configure(output="Ear:in")
        cold = heard(transport.play)
        memory = resident(psutil.Process(transport.player.child.pid))
    row(f"First note, {bars} bars: library, with the player’s start", f"{cold:.2f} s, player {memory:.0f} MB")
    formats.write(project, file := folder / "piece.chimp")
    words, results = ("play", file, "--port", "Ear", "--from", bars, "--tempo", 1000), []
    taken = heard(lambda: results.append(command(*words)))
    row(f"First note, {bars} bars: `play` (all of its last bar)", f"{taken:.2f} s ({results[0]})")
    with closing(transport_of(musician, project, output="Ear:in")) as transport:
        row(
            f"First note, {bars} bars: window, from Space",
            presses(transport, lambda: musician.press("Space")),
        )
    listener.port.close()


def recording(musician, project):
    """The tune played back as keys, a little off the beat."""
    score, draw = project.score, random.Random(1)
    strokes = [
        PlayedNote(note.pitch, note.start / 96, note.start + draw.uniform(-4, 4), note.end - 6.0)
        for note in score.sounding(0)
    ]
    what = f"Recording, {len(score.bars)} bars"
    row(
        f"{what}: library, all of it quantised",
        library(lambda _: quantise(strokes, score, GRIDS["eighth"], 0), range(5)),
    )
    musician.workspace.load(project)
    musician.rest()
    take, times = Recording(musician.workspace, GRIDS["eighth"], 0, 0), []
    with peak_memory() as peak:
        for pitch, at, start, end in strokes[:40]:
            take.key_moved(KeyMoved(pitch + 2, True, at, start), None)
            times.append(
                timed(partial(take.key_moved, KeyMoved(pitch + 2, False, at, end), None), musician.painted)
            )
    row(
        f"{what}: window, a key’s release to its painted harmony", f"{spread(times)}, {peak.megabytes:.0f} MB"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full", action="store_true", help="play for five minutes through the port and the organ"
    )
    full = parser.parse_args().full
    # Workers import the main module, and this one's imports would count as their memory.
    sys.modules["__main__"].__spec__ = find_spec("chimp_studio.__main__")
    with private_home() as folder:
        os.environ.update(no_devices(folder), SENT_NOTES=f"{folder}/sent.npy")
        usual, tenfold, large = chorale(16), chorale(160), chorale(400)
        choir = replace(usual, mixer=usual.mixer.changed(program=SOUNDS["choir"]))
        row("WAV, 16 bars of choir: library", library(render_wav, [choir]))
        with studio() as musician:
            for project in (usual, tenfold):
                wav(musician, project, folder)
                recording(musician, project)
            # Each player is closed after use, so that the next finds the server that is running then.
            musician.window.findChild(PlaybackController).transport.close()
            with closing(Jack(JACK_PERIOD)) as jack:
                os.environ["JACK_DEFAULT_SERVER"] = jack.name
                for project in (usual, tenfold):
                    first_note(musician, project, folder, jack)
                with patch.object(
                    remote, "Child", lambda _, receive: Child(playback_probes.__name__, receive)
                ):
                    through_a_port(musician, usual, 8)
                    through_a_port(musician, large, 300 if full else 12)
                    live_harmony(jack)
            endless(chorale(4), 100 if full else 8)
            with closing(Pulse()) as pulse:
                os.environ["PULSE_SERVER"] = pulse.address
                through_the_organ(musician, large, 300 if full else 12, pulse)
                idle(musician, usual)


if __name__ == "__main__":
    main()
