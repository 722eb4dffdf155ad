"""Playing through real JACK and PulseAudio servers, while the real window is edited ten times a second."""

import argparse
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import mido
import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from chimp_studio import formats
from chimp_studio.chorales.compose import compose
from chimp_studio.chorales.controls import Controls
from chimp_studio.chorales.corpus import bach
from chimp_studio.chorales.plan import blank
from chimp_studio.document.mixer import SOUNDS
from chimp_studio.document.pins import pin_note
from chimp_studio.document.project import Project
from chimp_studio.music import QUARTER, Key, Meter, Note, Tempo, note_at
from chimp_studio.playback import remote
from chimp_studio.playback.child import Child
from chimp_studio.playback.rendering import render_wav
from chimp_studio.playback.settings import SILENCE, WHOLE_PIECE
from chimp_studio.playback.timing import TempoMap
from chimp_studio.ui.playing.controller import Controller
from chimp_studio.ui.studio import Studio
from chimp_studio.workspace import Workspace
from chimp_studio.workspace.transport import Transport
from tests.benchmarks import playback_probes
from tests.benchmarks.measuring import row
from tests.playback.listening import RATE, crackle
from tests.playback.servers import Jack, Pulse, Tape, no_devices, until

JACK_PERIOD = 128
SIXTEENTH = QUARTER // 4


def ms(seconds, percentile):
    return f"{1000 * np.percentile(seconds, percentile):.2f} ms"


def chorale(bars):
    score, links = blank(Key(), Meter(), bars)
    controls = Controls(links=links)
    return Project(replace(compose(score, controls), tempos=(Tempo(0, 120.0),)), controls)


def run_for(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


@contextmanager
def studio(project, **settings):
    window = Studio(Workspace(project))
    window.guard = None
    window.workspace.warm_up()
    transport = window.findChild(Controller).transport
    transport.configure(**{"output": None, "input": None} | settings)
    window.set_view("both")
    window.show()
    until(lambda: transport.player.devices and not window.workspace.jobs.pending(), lambda: run_for(0.3), 120)
    with closing(window):
        yield window.workspace, transport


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
        run_for(seconds)
        timer.stop()
        transport.stop()
    return costs


def through_a_port(project, seconds):
    score, size = project.score, f"{len(project.score.bars)} bars, {seconds} s"
    with synth() as arrived, studio(project, output="Synth:in", loop=WHOLE_PIECE) as opened:
        costs = play_and_edit(*opened, seconds)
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


def through_the_organ(project, seconds, pulse):
    with closing(Tape(pulse)) as tape, studio(project, loop=WHOLE_PIECE) as opened:
        play_and_edit(*opened, seconds)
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
        transport.player.look()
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
            sizes.append(sum(each.memory_info().rss for each in (player, *player.children())) / 1e6)
    row(
        f"Endless mode, player and composer, after 2 and {verses} verses of {len(fast.score.bars)} bars",
        f"{sizes[0]:.0f} MB, {sizes[1]:.0f} MB",
        "constant",
    )


def idle(project):
    with studio(project) as (_, transport):
        transport.play()
        run_for(0.3)
        transport.stop()
        run_for(3.5)
        player = psutil.Process(transport.player.child.pid)
        before = sum(player.cpu_times()[:2])
        run_for(3)
        row("Idle player, CPU time in 3 s", f"{1000 * (sum(player.cpu_times()[:2]) - before):.0f} ms", "0 ms")
        row("Player's memory", f"{player.memory_info().rss / 1e6:.0f} MB")
        row("Player's scheduling", "real time" if os.sched_getscheduler(player.pid) else "ordinary")


def wav(project, sound):
    seconds = TempoMap.of(project.score).seconds(project.score.length)
    start = time.perf_counter()
    render_wav(replace(project, mixer=project.mixer.changed(program=SOUNDS[sound])))
    row(
        f"WAV, {sound}, {len(project.score.bars)} bars: times real time",
        f"{seconds / (time.perf_counter() - start):.0f}",
        "30",
    )


def command_line(project, folder):
    formats.write(project, file := folder / "piece.chimp")
    with synth() as arrived:
        start = time.perf_counter()
        last = str(len(project.score.bars))
        words = ["play", file, "--port", "Synth", "--from", last, "--tempo", "1000"]
        subprocess.run([sys.executable, "-m", "chimp_studio", *words], check=True)
    row(f"`play`, launch to first note, {last} bars", f"{arrived[0] - start:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full", action="store_true", help="play for five minutes through the port and the organ"
    )
    full = parser.parse_args().full
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.update(no_devices(folder), CHIMP_STUDIO_HOME=folder, SENT_NOTES=f"{folder}/sent.npy")
        application = QApplication([])
        small, large = chorale(16), chorale(400)
        wav(small, "organ")
        wav(small, "choir")
        wav(large, "organ")
        with closing(Jack(JACK_PERIOD)) as jack:
            os.environ["JACK_DEFAULT_SERVER"] = jack.name
            with patch.object(remote, "Child", lambda _, receive: Child(playback_probes.__name__, receive)):
                through_a_port(small, 8)
                through_a_port(large, 300 if full else 12)
                live_harmony(jack)
            command_line(large, Path(folder))
        endless(chorale(4), 100 if full else 8)
        with closing(Pulse()) as pulse:
            os.environ["PULSE_SERVER"] = pulse.address
            through_the_organ(large, 300 if full else 12, pulse)
            idle(small)
        application.quit()


if __name__ == "__main__":
    main()
