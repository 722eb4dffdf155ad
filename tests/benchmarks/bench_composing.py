"""The chorale model's speed, through the library and the command line."""

import random
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from chimp_studio import formats
from chimp_studio.compose.fit import fit
from chimp_studio.compose.harmonize import harmonize
from chimp_studio.compose.review import review
from chimp_studio.compose.takes import compose, mend, warm
from chimp_studio.corpus.tracking import CopyTracker
from chimp_studio.document.bars import delete_bars, insert_bars
from chimp_studio.document.pins import pin_note
from chimp_studio.document.project import Project
from chimp_studio.harmony.faults import find_faults
from chimp_studio.models.collection import corpus_of
from chimp_studio.models.controls import Controls
from chimp_studio.music import Choir, Note, Region, note_at
from tests.benchmarks.measuring import command, library, row, spread, timed
from tests.compose.pieces import copies_in, frame
from tests.pieces import ALL


def bench_edits(score, controls, what):
    """Each edit is new to the model. A musician meets it after a pause, when the caches are cold."""
    rng, project = random.Random(what), Project(score, controls)

    def pin():
        voice, tick = rng.choice(score.choir.indices), rng.randrange(score.length // 48) * 48
        pitch = note_at(score.voices[voice], tick).pitch + rng.choice([-4, -3, -2, -1, 1, 2, 3, 5])
        return pin_note(project, voice, Note(tick, 48, pitch))

    def mended(edit):
        return mend(edit.project.score, edit.project.controls, edit.region)

    for name, edits in {
        "one pin": [pin() for _ in range(200)],
        "a new bar": [insert_bars(project, rng.randrange(len(score.bars))) for _ in range(40)],
        "a deleted bar": [delete_bars(project, rng.randrange(len(score.bars)), 1) for _ in range(40)],
    }.items():
        row(f"library: mend {name}, {what}", library(mended, edits))
    times = []
    for edit in [pin() for _ in range(60)]:
        time.sleep(0.06)
        times.append(timed(partial(mended, edit)))
    row(f"library: mend one pin after a pause, {what}", spread(times))
    tracker, corpus, scores = CopyTracker(), corpus_of(controls), [score]
    for edit in (pin() for _ in range(30)):
        scores += [mended(edit), score]
    review(score, controls)
    row(
        f"library: review after a pin, {what}",
        spread([timed(partial(review, each, controls)) for each in scores][1::2]),
    )
    row(
        f"library: copies after a pin, {what}",
        library(lambda each: tracker.find(each, corpus, controls.max_copy), scores),
    )


def through_the_library(bars, repeats):
    rng, empty = random.Random(bars), frame(bars, "A major")
    seeds = [Controls(seed=rng.randrange(10**6)) for _ in range(repeats)]
    warm(empty, seeds[0])
    score = compose(empty, seeds[0])
    row(
        f"library: new take, {bars} bars",
        library(lambda controls: compose(empty, controls), seeds),
        "100 ms" * (bars == 16),
    )
    bench_edits(score, seeds[0], f"{bars} bars")
    tune = replace(
        score, voices=(tuple(n._replace(pinned=True) for n in score.voices[0]), (), (), ()), phrases=()
    )
    row(
        f"library: harmonise, {bars} bars",
        library(lambda controls: harmonize(tune, controls), seeds),
        "150 ms" * (bars == 16),
    )
    row(
        f"library: copies and faults, {bars} bars",
        library(lambda c: (copies_in(score, c), find_faults(score)), seeds),
    )
    row(
        f"library: what fits in 8 of {bars} bars",
        library(lambda c: fit(score, c, 1, Region(0, 1536, ALL)), seeds),
    )
    return tune


def main():
    for bars, choir in ((400, "SATB"), (16, "SSATBB")):
        empty = frame(bars, "A major", choir=Choir.parse(choir))
        warm(empty, Controls())
        bench_edits(compose(empty, Controls()), Controls(), f"{bars} bars, {choir}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for bars, repeats in ((16, 60), (160, 6)):
            formats.write(Project(through_the_library(bars, repeats)), folder / "tune.musicxml")
            row(
                f"command: compose, {bars} bars", command("compose", "--bars", bars, "-o", folder / "new.mid")
            )
            row(
                f"command: harmonize, {bars} bars",
                command("harmonize", folder / "tune.musicxml", "-o", folder / "set.mid"),
            )
            row(f"command: check, {bars} bars", command("check", folder / "new.mid"))
        row("command: --help", command("--help"), "0.15 s")
        row("command: compose, 2,000 bars", command("compose", "--bars", 2000, "-o", folder / "new.mid"))
        row(
            "command: 100 chorales",
            command("compose", "--count", 100, "--format", "mid", "-o", folder / "many"),
            "8 s",
        )


if __name__ == "__main__":
    main()
