"""The window as a musician works it, with real worker processes, at 16 bars and at 400.

It draws on the screen that Qt is given, or on none (QT_QPA_PLATFORM=offscreen) where there is no display.
A time runs from the mouse or key event to the end of the paint that shows its result.
Imports are made late, so that the launch that is timed has none done for it.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random

from tests.benchmarks.measuring import family, resident, row, spread, timed


def pause(seconds):
    from PySide6.QtCore import QEventLoop, QTimer

    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def launch_and_report():
    """Run the real command, and print a line when the roll is painted and another when a pin is answered."""
    from chimp_studio import cli
    from chimp_studio.workspace import Workspace

    warm_up = Workspace.warm_up

    def warm_up_then_watch(workspace):
        warm_up(workspace)
        from chimp_studio.ui import launch

        open_window = launch.open_window
        launch.open_window = lambda *arguments: watch(open_window(*arguments))

    def watch(window):
        from PySide6.QtCore import QTimer

        def work():
            from tests.ui.musician import Musician

            musician = Musician(window)
            musician.until(lambda: window.roll.up_to_date)
            print(flush=True)
            musician.pin(4 * 48, 76)
            musician.painted()
            print(flush=True)
            window.guard = None
            window.close()

        QTimer.singleShot(0, work)
        return window

    Workspace.warm_up = warm_up_then_watch
    cli.main([])


def bench_launch():
    shown, answered = [], []
    for _ in range(5):
        start = time.perf_counter()
        command = [sys.executable, "-m", "tests.benchmarks.bench_window", "launch"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            for times in (shown, answered):
                assert child.stdout.readline()
                times.append(time.perf_counter() - start)
    row("Launch to a painted window", f"{statistics.median(shown):.2f} s median of 5", "1.2 s")
    row("Launch to the answer to a pin made at once", f"{statistics.median(answered):.2f} s median of 5")


def open_piece(musician, bars, choir="SATB"):
    from chimp_studio.compose.plan import blank
    from chimp_studio.document.project import Project
    from chimp_studio.models.controls import Controls
    from chimp_studio.music import Choir, Key, Meter
    from chimp_studio.workspace.composing import take_task

    score, _ = blank(Key(-1), Meter(), bars, seed=bars, choir=Choir.parse(choir))
    project = Project(score, Controls(seed=bars))
    elapsed = timed(lambda: musician.workspace.load(project, None, take_task(project)), musician.painted)
    row(f"Compose a new piece of {bars} bars", f"{1000 * elapsed:.0f} ms")
    musician.rest()


def engraved(view, tick):
    spans = (strip.system.columns for strip, _ in view.placed_pictures())
    return view.up_to_date and any(columns[0][0] <= tick < columns[-1][0] for columns in spans)


def bench_pins(musician, what, count, held=0):
    """Pins anywhere in the piece, within a fourth of the present note, eight a second.

    A button that is `held` for so many seconds is timed from its release.
    """
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from chimp_studio.music import QUARTER, note_at

    rng, times, late = Random(what), [], []
    for _ in range(count):
        voice, tick = (
            rng.choice(musician.score.choir.indices),
            rng.randrange(musician.score.length // QUARTER) * QUARTER,
        )
        note, scale = note_at(musician.score.voices[voice], tick), musician.score.key.scale
        pitch = rng.choice(
            [p for p in range(note.pitch - 5, note.pitch + 6) if p != note.pitch and p % 12 in scale]
        )
        musician.choose_voice(voice)
        musician.window.timeline.reveal(tick)
        musician.window.roll.reveal_pitch(pitch)
        # Alt lets the click through where another voice's note lies.
        click = musician.roll, musician.spot(tick, pitch), Qt.KeyboardModifier.AltModifier
        pause(0.06)
        if held:
            musician.mouse(QTest.mousePress, *click)
            pause(held)
        start = time.perf_counter()
        musician.mouse(QTest.mouseRelease if held else QTest.mouseClick, *click)
        musician.painted()
        times.append(time.perf_counter() - start)
        assert note_at(musician.score.voices[voice], tick).pitch == pitch
        if musician.window.view == "both":
            musician.until(partial(engraved, musician.window.score_view, tick))
            late.append(time.perf_counter() - start)
        pause(0.06)
        # Without this, a short piece would soon be nothing but pins.
        if rng.random() < 0.9:
            musician.press("Ctrl+Z")
    row(f"Pin to painted notes, {what}", spread(times), "8 ms p95")
    if late:
        row(f"Pin to engraved notes, {what}", spread(late), "50 ms p95")


def bench_edits(musician, bars):
    """Every other kind of edit, each somewhere new, and undone."""
    from chimp_studio.document.transposing import transpose
    from chimp_studio.models.controls import Manner
    from chimp_studio.music import QUARTER, Key, Meter, Region, note_at
    from chimp_studio.workspace import composing, settings

    workspace, rng = musician.workspace, Random(bars)

    def keys(names):
        return lambda: musician.press(names)

    local = {
        "Move a note by an arrow key": keys("Up"),
        "Type a note": keys("A"),
        "Delete a note": keys("Del"),
        "Forbid a note": keys("X"),
        "Pin a chord": lambda: settings.pin_chord(workspace, workspace.selection, "IV"),
        "Add or remove a fermata": keys("U"),
        "Redraw a note": keys("Ctrl+D"),
        "Insert a bar": keys("Ins"),
        "Delete a bar": keys("Ctrl+Del"),
    }
    whole = {
        "Lock a voice": keys("Shift+P"),
        "Transpose": lambda: workspace.apply(transpose(workspace.project, 2)),
        "Change the time": lambda: settings.set_meter(workspace, Meter(3, 4)),
        "Harmonise": keys("Ctrl+Shift+H"),
    }
    redrawn = {
        "Change the mode": lambda: settings.set_key(workspace, Key(-1, "minor")),
        "Move a slider": lambda: composing.steer(workspace, Manner(0.5, -0.5), None),
        "New take": lambda: composing.new_take(workspace),
    }
    undone = []
    for name, edit in (local | whole | redrawn).items():
        times, seen = [], []
        for _ in range(20 if name in local else 10 if bars == 16 or name in redrawn else 1):
            voice, tick = (
                rng.choice(musician.score.choir.indices),
                rng.randrange(musician.score.length // QUARTER) * QUARTER,
            )
            note, before = note_at(musician.score.voices[voice], tick), workspace.project
            workspace.select(Region(note.start, note.end, (voice,)))
            musician.press("N" * (name == "Type a note"))
            musician.window.timeline.reveal(tick)
            pause(0.06)
            seen.append(timed(edit, musician.painted_in_sight))
            times.append(seen[-1] + timed(musician.painted))
            musician.press("Esc")
            pause(0.06)
            if workspace.project is not before:
                undone.append(timed(keys("Ctrl+Z"), musician.painted))
        row(f"{name}, {bars} bars", spread(times), "16 ms p95" * name.endswith(" a bar"))
        if name in redrawn and bars > 16:
            row("The same, to the bars in sight", spread(seen), "100 ms")
    row(f"Undo, {bars} bars", spread(undone))
    workspace.select(None)


def bench_frames(musician, bars):
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    timeline, roll = musician.window.timeline, musician.roll

    def drawn():
        musician.until(lambda: roll.up_to_date)

    def frames(acts):
        times = []
        for act in acts:
            times.append(timed(act, drawn))
            pause(0.004)
        return spread(times)

    def wheel(x, y, **keys):
        place = roll.mapTo(musician.window, roll.rect().center())
        return lambda: QTest.wheelEvent(musician.window.windowHandle(), place, QPoint(x, y), **keys)

    timeline.reset_view()
    musician.rest()
    scrolls = [wheel(-40, 0)] * 20 + [wheel(40, 0)] * 20
    row(f"A frame of scrolling, {bars} bars", frames(scrolls * 3), "16 ms p95")
    zooms = [
        wheel(0, turn, stateKey=Qt.KeyboardModifier.ControlModifier)
        for turn in [-60] * 15 + [60] * 30 + [-60] * 15
    ]
    row(f"A frame of zooming, {bars} bars", frames(zooms * 2), "16 ms p95")
    timeline.reset_view()
    musician.rest()
    musician.choose_voice(0)
    start = musician.note_spot(0, 9 * 48)
    path = [
        start + QPoint(0, rows * roll.rows.row)
        for rows in [*range(-1, -5, -1), *range(-3, 4), 2, 1] * 6
        if rows
    ]
    musician.mouse(QTest.mousePress, roll, start)
    moves = [lambda point=point: musician.mouse(QTest.mouseMove, roll, point) for point in path]
    row(f"A frame of dragging a note, {bars} bars", frames(moves), "16 ms p95")
    answers = [timed(move, musician.painted) for move in moves]
    row(f"A drag's step to the other voices painted, {bars} bars", spread(answers))
    musician.mouse(QTest.mouseRelease, roll, path[-1])
    musician.press("Ctrl+Z Esc")


def bench_takes(musician, bars):
    from chimp_studio.document.revising import with_controls
    from chimp_studio.music import QUARTER

    musician.rest()
    first, second = [], []
    for _ in range(20 if bars == 16 else 1):
        # From a seed that nothing can have been written for in advance.
        seed = musician.workspace.project.controls.seed + 10
        musician.workspace.rewrite("Seed", with_controls(musician.workspace.project, seed=seed))
        for times in (first, second):
            times.append(timed(lambda: musician.press("Ctrl+R"), musician.painted))
            pause(0.3)
    row(f"New take to painted notes, {bars} bars", spread(first), "100 ms" if bars == 16 else "")
    row(f"Another, 0.3 s later, {bars} bars", spread(second), "100 ms" if bars == 16 else "")
    auditions = musician.open_panel("takes").auditions
    for span in (4, 16):
        musician.workspace.select(musician.score.region(0, span * 4 * QUARTER))
        times = []
        for _ in range(5):
            musician.rest()
            times.append(
                timed(
                    lambda: musician.press("Ctrl+Shift+R"),
                    lambda: musician.until(lambda: not auditions.waiting),
                )
            )
            assert len(auditions.scores) == 5
        row(f"Four alternatives for {span} bars of {bars}", spread(times), "500 ms")
    musician.open_panel("selection")
    musician.workspace.select(None)


def bench_files(musician, bars, folder):
    workspace, path = musician.workspace, folder / f"{bars}.chimp"
    workspace.path = path
    row(f"Save, {bars} bars", f"{1000 * timed(lambda: musician.press('Ctrl+S'), musician.painted):.0f} ms")
    row(
        f"Open, {bars} bars",
        f"{1000 * timed(lambda: musician.window.documents.open(path), musician.painted):.0f} ms",
    )
    row(
        f"Chords, marks, copies and heat map after that, {bars} bars",
        f"{1000 * timed(musician.rest):.0f} ms",
    )


def bench_rest(musician, bars):
    musician.rest()
    pause(2.5)
    processes = family()
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    pause(3)
    used = sum(sum(process.cpu_times()[:2]) for process in processes) - before
    row(f"CPU of an idle window and its workers, {bars} bars", f"{100 * used / 3:.1f}%", "none")
    row(f"Resident memory of all {len(processes)} processes, {bars} bars", f"{resident():.0f} MB", "350 MB")


@contextmanager
def studio():
    """A musician at a whole window, with its workers warm."""
    from PySide6.QtWidgets import QApplication

    from chimp_studio import formats
    from chimp_studio.files import resource
    from chimp_studio.ui.garbage import collect_when_idle
    from chimp_studio.ui.studio import StudioWindow
    from chimp_studio.workspace import Workspace
    from tests.ui.musician import Musician

    application = QApplication([])
    window = StudioWindow(Workspace(formats.read(resource("examples/welcome.chimp")).project))
    collect_when_idle(window.timeline)
    window.guard = None
    window.resize(1280, 720)
    musician = Musician(window)
    window.workspace.warm_up()
    musician.rest()
    try:
        yield musician
    finally:
        window.close()
        # With no screen, Qt would destroy what was copied only after Python had gone.
        application.clipboard().clear()
        application.shutdown()


@contextmanager
def private_home():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CHIMP_STUDIO_HOME"] = folder
        yield Path(folder)


def bench_window(musician, folder):
    musician.press("F6")
    bench_pins(musician, "the first window, beside the score", 30)
    row(f"Resident memory of all {len(family())} processes after that", f"{resident():.0f} MB", "350 MB")
    for bars in (16, 400):
        open_piece(musician, bars)
        musician.press("F5")
        bench_pins(musician, f"{bars} bars", 100)
        bench_pins(musician, f"{bars} bars, the button held for 50 ms", 50, held=0.05)
        bench_edits(musician, bars)
        bench_frames(musician, bars)
        bench_takes(musician, bars)
        bench_files(musician, bars, folder)
        musician.press("F6")
        musician.rest()
        bench_pins(musician, f"{bars} bars, beside the score", 100)
        bench_rest(musician, bars)
    bench_six_voices(musician)


def bench_six_voices(musician):
    print("For six voices, whose goals are twice these:")
    open_piece(musician, 16, "SSATBB")
    musician.press("F5")
    bench_pins(musician, "16 bars", 100)
    bench_takes(musician, 16)


def main():
    with private_home() as folder:
        bench_launch()
        with studio() as musician:
            bench_window(musician, folder)
            # A watcher would disturb the timings, and Linux keeps each process's peak anyway.
            if sys.platform == "linux":
                statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in family())
                peak = sum(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) * 1024 / 1e6
                row("The sum of each process's peak memory in all that", f"{peak:.0f} MB")


if __name__ == "__main__":
    (launch_and_report if sys.argv[1:] == ["launch"] else main)()
