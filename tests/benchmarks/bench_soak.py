"""Memory during random editing and playback, with files, words, downloads and killed workers in between.

`python -m tests.benchmarks.bench_soak [MINUTES]`
"""

import os
import shutil
import signal
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle
from random import Random

import psutil

from tests.benchmarks.bench_window import pause, private_home, studio
from tests.benchmarks.measuring import family, row

LONGEST = 40  # bars; the edits add more than they delete
EDITS_TO_A_JOB = 8
KILLS = 4  # all at the start, so that no later one hides a leak
EXPORTED = ".musicxml", ".pdf", ".mid", ".krn", ".wav", ".mxl", ".rntxt", ".ly"


def other_jobs(musician, folder, server, tally):
    """Work for each of the other workers in turn, without end. `tally` counts what was begun and answered."""
    from chimp_studio import formats
    from chimp_studio.ui.files.export_job import export

    jobs, rng = musician.workspace.jobs, Random(1)

    def submit(name, function, *arguments, worker):
        def answered(_):
            tally[f"{name} answered"] += 1

        if not jobs.pending(name):
            tally[f"{name} begun"] += 1
            jobs.submit(name, function, *arguments, done=answered, failed=answered, worker=worker)

    def read():
        if written := sorted(path for path in folder.glob("soak.*") if path.suffix in formats.READERS):
            submit("imports", "chimp_studio.formats:read", rng.choice(written), worker="files")

    def download():
        if not jobs.pending("downloads"):
            jobs.dismiss("download")
            shutil.rmtree(server.download.folder, ignore_errors=True)
            submit("downloads", "chimp_studio.downloads:fetch", server.download, worker="download")

    def write_words():
        musician.window.commands["rewrite_verse" if musician.score.verses else "add_verse"].trigger()

    def kill():
        pids = [worker.pid for worker in jobs.workers.values() if worker.pid]
        if pids and tally["workers killed"] < KILLS:
            tally["workers killed"] += 1
            with suppress(ProcessLookupError):
                os.kill(rng.choice(pids), signal.SIGTERM)

    for extension in cycle(EXPORTED):
        yield lambda path=folder / f"soak{extension}": export(musician.window, path, formats.Printing())
        yield from (write_words, read, download, kill)


def resident(process):
    """In megabytes; none for a worker that has just been killed."""
    with suppress(psutil.NoSuchProcess):
        return process.memory_info().rss / 1e6
    return 0


def main(minutes):
    from chimp_studio.document.bars import set_bar_count
    from chimp_studio.ui.playing.controller import PlaybackController
    from tests.download_server import serving
    from tests.ui.random_actions import random_actions

    errors, readings, count, tally = [], [], 0, Counter()
    sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
    with private_home() as folder, serving() as server, studio() as musician:
        workspace, transport = musician.workspace, musician.window.findChild(PlaybackController).transport
        musician.press("F6")
        acts, start = random_actions(musician, Random(9)), time.monotonic()
        others = other_jobs(musician, folder, server, tally)
        for sixth in range(1, 7):
            while time.monotonic() - start < 10 * minutes * sixth:
                if not transport.playing:
                    musician.press("Shift+Home Space")
                if len(workspace.score.bars) > LONGEST:
                    workspace.apply(set_bar_count(workspace.project, 16))
                next(acts)()
                count += 1
                if count % EDITS_TO_A_JOB == 0:
                    next(others)()
                pause(0.15)
            names = {worker.pid: name for name, worker in workspace.jobs.workers.items()}
            window, *children = family()
            shares = Counter(window=window.memory_info().rss / 1e6)
            for child in children:
                shares[names.get(child.pid, "the player and others")] += resident(child)
            readings.append(shares)
        musician.press("Space")
        if not workspace.jobs.settle(seconds=120):
            errors.append("a job was never answered")
        tally["kinds of file exported"] = len(list(folder.glob("soak.*")))
    what = f"{minutes:g} minutes of playback and {count:,} random edits"
    totals = ", ".join(f"{shares.total():.0f}" for shares in readings)
    row(f"Resident memory of all processes after each sixth of {what}", f"{totals} MB", "flat")
    for name in readings[-1]:
        row(f"Of that, {name}", ", ".join(f"{shares[name]:.0f}" for shares in readings) + " MB")
    row("Other work meanwhile", ", ".join(f"{count} {name}" for name, count in sorted(tally.items())))
    row(f"Unexpected errors in {what}", len(errors), 0)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 1.5)
