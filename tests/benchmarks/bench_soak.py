"""Memory during random editing and playback: `python -m tests.benchmarks.bench_soak [MINUTES]`."""

import sys
import time
from collections import Counter
from random import Random

from tests.benchmarks.bench_window import pause, private_home, studio
from tests.benchmarks.measuring import family, row

LONGEST = 40  # bars; the edits add more than they delete


def main(minutes):
    from chimp_studio.document.bars import set_bar_count
    from chimp_studio.ui.playing.controller import PlaybackController
    from tests.ui.random_actions import random_actions

    errors, readings, count = [], [], 0
    sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
    with private_home(), studio() as musician:
        workspace, transport = musician.workspace, musician.window.findChild(PlaybackController).transport
        musician.press("F6")
        acts, start = random_actions(musician, Random(9)), time.monotonic()
        for sixth in range(1, 7):
            while time.monotonic() - start < 10 * minutes * sixth:
                if not transport.playing:
                    musician.press("Shift+Home Space")
                if len(workspace.score.bars) > LONGEST:
                    workspace.apply(set_bar_count(workspace.project, 16))
                next(acts)()
                count += 1
                pause(0.15)
            names = {worker.pid: name for name, worker in workspace.jobs.workers.items()}
            window, *children = family()
            shares = Counter(window=window.memory_info().rss / 1e6)
            for child in children:
                shares[names.get(child.pid, "the player and others")] += child.memory_info().rss / 1e6
            readings.append(shares)
    what = f"{minutes:g} minutes of playback and {count:,} random edits"
    totals = ", ".join(f"{shares.total():.0f}" for shares in readings)
    row(f"Resident memory of all processes after each sixth of {what}", f"{totals} MB", "flat")
    for name in readings[-1]:
        row(f"Of that, {name}", ", ".join(f"{shares[name]:.0f}" for shares in readings) + " MB")
    row(f"Unexpected errors in {what}", len(errors), 0)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 1.5)
