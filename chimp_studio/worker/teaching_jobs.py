"""The teacher's jobs that a worker does for the window."""

from typing import Any

from chimp_studio.corpus.bach import bach_chorale
from chimp_studio.formats.classwork import SOLUTIONS, TABLE, Progress, mark_folder, write_exercises
from chimp_studio.harmony.findings import Precedent
from chimp_studio.music import Region, Score


def precedent(place: Precedent) -> tuple[Score, Region]:
    """The chorale, and the place in it with half a bar on either side."""
    score = bach_chorale(place.source)
    reach = score.bar_at(place.start).meter.bar_ticks // 2
    return score, score.region(max(0, place.start - reach), min(place.end + reach, score.length))


def mark(*arguments: Any, progress: Progress = None) -> tuple[str, list[str]]:
    """Takes what `mark_folder` does. Returns what came of it, and a line for each file."""
    arguments += (progress,)
    results = mark_folder(*arguments)
    count = sum(not each.problem for each in results)
    return f"Marked {count} of {len(results)}. The table is {arguments[1] / TABLE}.", [
        each.summary for each in results
    ]


def set_exercises(*arguments: Any, progress: Progress = None) -> tuple[str, list[str]]:
    """Takes what `write_exercises` does. Returns what came of it, and any remarks."""
    arguments += (progress,)
    remarks = write_exercises(*arguments)
    return f"The worksheets are written, with the solutions in the folder “{SOLUTIONS}” among them.", remarks
