"""How every benchmark times, weighs and reports. Figures are printed as the rows of a Markdown table."""

import statistics
import subprocess
import sys
import threading
import time
import tracemalloc
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import psutil


def row(what, measured, target=""):
    print(f"| {what} | {measured} | {target} |", flush=True)


def timed(*steps):
    """Seconds taken by the steps, one after another."""
    start = time.perf_counter()
    for step in steps:
        step()
    return time.perf_counter() - start


def percentile(times, rank):
    return sorted(times)[-(-rank * len(times) // 100) - 1]


def spread(times):
    return f"{1000 * statistics.median(times):.1f} ms median, {1000 * percentile(times, 95):.1f} ms p95"


def library(job, inputs):
    """The time of a call for each input, and the most that one more call allocates at once."""
    times = [timed(lambda each=each: job(each)) for each in inputs]
    tracemalloc.start()
    job(inputs[-1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{spread(times)}, {peak / 1e6:.1f} MB"


def family(process=None):
    process = process or psutil.Process()
    return [process, *process.children(recursive=True)]


def resident(process=None):
    """Megabytes resident in a process and all its children. Pages that they share count in each."""
    return sum(each.memory_info().rss for each in family(process)) / 1e6


@contextmanager
def peak_memory(process=None):
    """Watches `resident` twenty times a second; the result's `megabytes` is the highest reading."""
    peak, done = SimpleNamespace(megabytes=0.0), threading.Event()

    def watch():
        while not done.wait(0.05):
            with suppress(psutil.NoSuchProcess):
                peak.megabytes = max(peak.megabytes, resident(process))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()


def command(*words, statuses=(0, 1)):
    """The wall time of a `chimp-studio` command with its start-up, and the peak memory of its processes."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", "chimp_studio", *map(str, words)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    with peak_memory(psutil.Process(child.pid)) as peak:
        assert child.wait() in statuses, words
        elapsed = time.perf_counter() - start
    return f"{elapsed:.2f} s" + (f", {peak.megabytes:.0f} MB" if peak.megabytes else "")
