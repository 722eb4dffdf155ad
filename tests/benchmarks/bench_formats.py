"""Opening, saving, exporting and engraving: through the API, the command line and the window."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import quantiles

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from chimp_studio import formats
from chimp_studio.document.pins import pin_note
from chimp_studio.errors import InputError
from chimp_studio.music import QUARTER, Note
from chimp_studio.ui.exporting_dialog import export
from chimp_studio.ui.importing import import_file
from chimp_studio.ui.studio import Studio
from chimp_studio.workspace import Workspace
from tests.benchmarks.measuring import row
from tests.formats.pieces import hymn, musicxml, notes, played, save_midi

READ = (".chimp", ".musicxml", ".mxl", ".mid", ".abc", ".krn")


def ms(job, repeats=1):
    """The least time that a job takes."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def p95(times):
    return quantiles(times, n=20)[-1]


def write_samples(folder, bars):
    project = hymn(bars, verses=3)
    for extension in READ[:4]:
        formats.write(project, folder / f"{bars}{extension}")
    lines = ("G2 AB|cB A/B/c|", "D2 FG|GG FE|", "B,2 DD|ED DC|", "G,2 D,G,|C,G, D,A,,|")
    voices = "".join(f"V:{number}\n" + f"{line}\n" * (bars // 2) for number, line in enumerate(lines, 1))
    (folder / f"{bars}.abc").write_text(f"X:1\nM:4/4\nL:1/4\nK:G\n{voices}")
    bar = "4G\t4B\t4d\t4g\n4D\t4A\t4f#\t4a\n" * 2 + "=\t=\t=\t=\n"
    (folder / f"{bars}.krn").write_text(
        "**kern\t**kern\t**kern\t**kern\n*M4/4\t*\t*\t*\n" + bar * bars + "*-\t*-\t*-\t*-\n"
    )


def through_the_api(folder):
    for bars in (16, 160):
        project = hymn(bars, verses=3)
        for extension in READ:
            took = ms(lambda bars=bars, extension=extension: formats.read(folder / f"{bars}{extension}"), 3)
            row(f"`formats.read` {extension}, {bars} bars", f"{took:.0f} ms", "1 s" * (bars == 16))
        for extension in (".chimp", ".musicxml", ".mid", ".pdf", ".png", ".wav"):
            path = folder / f"out{extension}"
            with suppress(InputError):
                took = ms(
                    lambda project=project, path=path: formats.write(project, path), 2 if bars == 16 else 1
                )
                row(f"`formats.write` {extension}, {bars} bars", f"{took:.0f} ms")


def convert(source, out):
    command = [sys.executable, "-m", "chimp_studio", "convert", source, "-o", out]
    return subprocess.run(command, capture_output=True, check=False).returncode


def through_the_command_line(folder):
    for bars in (16, 160):
        for source, out in ((".musicxml", ".mid"), (".mid", ".mxl"), (".abc", ".mid"), (".chimp", ".pdf")):
            paths = folder / f"{bars}{source}", folder / f"out{out}"
            assert convert(*paths) == 0
            took = ms(lambda paths=paths: convert(*paths))
            row(
                f"`convert` {source} to {out}, {bars} bars, with start-up",
                f"{took:.0f} ms",
                "1 s" * (bars == 16),
            )


def refusals(folder):
    wide = musicxml({"": [notes("C4 " * 170)] * 1990})
    files = {
        "60 MB of MusicXML": ("a.xml", wide + " " * (60_000_000 - len(wide))),
        f"{len(wide) // 10**6} MB of MusicXML, cut short": ("b.xml", wide[:-100]),
        "20,000 bars of MusicXML": ("c.xml", musicxml({"": [notes("C4 D4 E4 F4")] * 20_000})),
        "20,000 bars of ABC": ("d.abc", "X:1\nK:C\n" + "CDEFGABc|\n" * 20_000),
    }
    paths = {}
    for what, (name, text) in files.items():
        paths[what] = folder / name
        paths[what].write_text(text)
    paths["25,000 bars of MIDI"] = save_midi(
        folder / "e.mid", played((beat, 1, 60) for beat in range(100_000))
    )
    for what, path in paths.items():
        statuses = []
        took = ms(lambda path=path, statuses=statuses: statuses.append(convert(path, folder / "out.mid")))
        assert statuses == [2]
        row(f"`convert` refuses {what}", f"{took:.0f} ms", "2 s")


def until(condition):
    deadline, alarm = time.monotonic() + 60, QTimer(interval=50)
    alarm.start()
    while not condition():
        assert time.monotonic() < deadline
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def through_the_window(folder):
    window = Studio(Workspace(hymn(16)))
    window.guard = None
    window.show()
    workspace = window.workspace

    def rest():
        until(lambda: not workspace.jobs.pending() and not window.timeline.catching_up)

    def open_file(path):
        opened = []
        import_file(window, path, lambda project: opened.append(workspace.load(project)))
        until(lambda: opened)

    def export_pdf():
        export(window, folder / "out.pdf", formats.Printing())
        until(lambda: window.status.text().startswith("Exported"))

    rest()
    for name in ("16.abc", "16.musicxml", "160.musicxml"):
        first = ", the first file of the run" * (name == "16.abc")
        took = ms(lambda name=name: open_file(folder / name))
        row(
            f"Window: open {name.partition('.')[2]}, {name.partition('.')[0]} bars{first}",
            f"{took:.0f} ms",
            "1 s" * name.startswith("16."),
        )
        rest()
    row("Window: export PDF, 160 bars", f"{ms(export_pdf):.0f} ms")
    took = ms(lambda: (window.set_view("both"), until(lambda: window.score_view.up_to_date)))
    row("Window: first sight of the engraved score, with its worker's start", f"{took:.0f} ms")
    for bars in (16, 400):
        workspace.load(hymn(bars, verses=3))
        rest()
        engraving(window, bars, rest)
    window.close()


def engraving(window, bars, rest):
    workspace, view = window.workspace, window.score_view

    def pin(number):
        workspace.apply(
            pin_note(workspace.project, 0, Note((1 + number % 12) * QUARTER, QUARTER, 67 + number % 5 * 2))
        )
        until(lambda: not workspace.busy and view.score is workspace.score and view.up_to_date)

    def scroll():
        bar = view.verticalScrollBar()
        bar.setValue((bar.value() + 40) % (bar.maximum() + 1))
        QApplication.processEvents()

    times = []
    for number in range(41):
        times.append(ms(lambda number=number: pin(number)))
        rest()
    row(f"Pin to engraved notes, p95, {bars} bars with 3 verses", f"{p95(times[1:]):.0f} ms", "200 ms")
    frames = []
    for _ in range(120):
        frames.append(ms(scroll))
        time.sleep(0.016)
    row(f"Scrolling the engraved score, p95 frame, {bars} bars", f"{p95(frames):.1f} ms", "16 ms")


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with tempfile.TemporaryDirectory() as name:
        os.environ["CHIMP_STUDIO_HOME"], folder = name, Path(name)
        application = QApplication([])
        for bars in (16, 160):
            write_samples(folder, bars)
        through_the_api(folder)
        through_the_command_line(folder)
        refusals(folder)
        through_the_window(folder)
        application.quit()


if __name__ == "__main__":
    main()
