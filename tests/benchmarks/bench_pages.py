"""Turning to each page of the side panel, and searching the commands."""

from functools import partial

from PySide6.QtWidgets import QApplication

from chimp_studio.ui.pages import PAGES
from tests.benchmarks.bench_window import private_home, studio
from tests.benchmarks.measuring import row, spread, timed

QUERIES = ("harmonize my melody", "how do I change the key signature", "tranpsose", "practice tracks")


def bench_pages(musician):
    window = musician.window
    for visit in ("for the first time", "again"):
        times = []
        for name in reversed(PAGES):
            musician.rest()
            times.append(timed(partial(window.show_panel, name), QApplication.processEvents))
        row(f"Each of {len(PAGES)} pages shown {visit}", spread(times))


def bench_search(musician):
    opening = timed(partial(musician.press, "Ctrl+F"), musician.dialog)
    row("The search opened for the first time", f"{1000 * opening:.0f} ms")
    times = []
    for query in QUERIES:
        musician.dialog().query.clear()
        times += [timed(partial(musician.type, letter), QApplication.processEvents) for letter in query]
    row("A letter typed in the search, to painted results", spread(times), "16 ms")
    musician.press("Esc")


if __name__ == "__main__":
    with private_home(), studio() as at_the_window:
        bench_pages(at_the_window)
        bench_search(at_the_window)
