"""Finding copies and preventing them: `python -m tests.benchmarks.bench_copies [PART...]`.

The hymns of ../shared/data/hymnal stand in for the downloaded collections.
"""

import random
import sys
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from chimp_studio import formats
from chimp_studio.compose import plan
from chimp_studio.compose.repair import Repair
from chimp_studio.compose.takes import compose
from chimp_studio.corpus.bach import bach, tune_families
from chimp_studio.corpus.catalogue import HYMNS, OPTIONAL, index_path
from chimp_studio.corpus.copies import find_copies
from chimp_studio.corpus.index import packed
from chimp_studio.document.project import Project
from chimp_studio.formats.folder import read_folder
from chimp_studio.formats.tune_books import index_folk_tunes
from chimp_studio.models.collection import corpus_of
from chimp_studio.models.controls import Controls, CopyLimits
from chimp_studio.music import Key, Meter
from chimp_studio.workspace.copy_report import copy_extent, copy_source, ranked
from tests.benchmarks.bench_window import private_home
from tests.benchmarks.measuring import command, resident, row, spread, timed
from tests.corpus.disguises import DISGUISES

HYMNAL = Path(__file__).parents[3] / "shared" / "data" / "hymnal"
LOWEST = CopyLimits(4, 3)
KEYS = ("C major", "A minor", "D major", "G minor", "Eb major")


def disguises():
    corpus, families = corpus_of(Controls()), tune_families(bach())
    names = random.Random(2).sample(list(bach()), 40)
    for what, disguise in DISGUISES.items():
        rng = random.Random(0)
        found = {name: find_copies(disguise(bach()[name], rng), corpus, CopyLimits()) for name in names}
        traced = sum(families[name] in {families[c.source] for c in copies} for name, copies in found.items())
        row(f"Chorales traced with {what}", f"{traced} of 40")


def chance():
    """Each flagged hymn is listed, since only reading tells which are settings of a tune that Bach set."""
    hymns = read_folder(HYMNAL)[0] if HYMNAL.is_dir() else {}
    found = {name: find_copies(score, corpus_of(Controls()), CopyLimits()) for name, score in hymns.items()}
    for name, copies in found.items():
        for copy in ranked(copies)[:1]:
            row(name, f"{copy_extent(copy, hymns[name])} as in {copy_source(copy)}; chance {copy.chance:.1g}")
    row("Hymns flagged against Bach", f"{sum(map(bool, found.values()))} of {len(hymns)}")


def take(seed, limits=CopyLimits(), style=None):  # noqa: B008 - a named tuple
    """A new piece of 16 bars, its controls, and the processor's time for it."""
    score, links = plan.blank(Key.parse(KEYS[seed % len(KEYS)]), Meter(), 16, None, None, seed)
    controls, start = Controls(seed=seed, max_copy=limits, links=links, style=style), time.process_time()
    return compose(score, controls), controls, time.process_time() - start


def takes(counts=(1000, 200), style=None):
    take(0, style=style)
    for what, limits, count in zip(("default", "lowest"), (CopyLimits(), LOWEST), counts, strict=True):
        times, over, repaired = [], 0, Counter()
        for seed in range(count):
            with patch.object(Repair, "_mended", autospec=True, side_effect=Repair._mended) as mended:
                score, controls, seconds = take(seed, limits, style)
            kinds = {call.args[1] for call in mended.call_args_list} - {"parallels"}
            repaired.update([*kinds, *["any"] * bool(kinds)])
            over += len(find_copies(score, corpus_of(controls), limits))
            times.append(seconds)
        row(f"Copies over the {what} limits in {count:,} takes", over, 0)
        row("Takes in which a copy was mended after the draw", dict(repaired.most_common()))
        row("Processor time for a take", spread(times))


def collections():
    with private_home() as home:
        row("Index the folk tunes", f"{timed(index_folk_tunes):.0f} s", "300 s")
        if HYMNAL.is_dir():
            index_path(HYMNS).write_bytes(packed(read_folder(HYMNAL)[0]))
        checks(home)


def checks(folder):
    pieces = [take(seed)[0] for seed in range(40)]
    before, corpus = resident(), corpus_of(Controls(), OPTIONAL)
    for what, some in (("Bach", corpus_of(Controls())), ("all the collections", corpus)):
        some.warm(CopyLimits())
        times = [timed(lambda s=score, c=some: find_copies(s, c, CopyLimits())) for score in pieces]
        row(f"Check 16 new bars against {what}", spread(times), "10 ms")
    flagged = sum(bool(find_copies(score, corpus, CopyLimits())) for score in pieces)
    row("New pieces with a copy in any of them", f"{flagged} of {len(pieces)}")
    times = [timed(lambda s=score: find_copies(s, corpus, CopyLimits())) for score in [*bach().values()][::9]]
    row("Check a chorale of Bach’s against them all", spread(times))
    row("Memory that the hymns and folk tunes add", f"{resident() - before:.0f} MB", "100 MB")
    formats.write(Project(pieces[0]), folder / "piece.chimp")
    row("`check`, against them all", command("check", folder / "piece.chimp"))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (disguises, chance, takes, collections)}
    for name in sys.argv[1:] or parts:
        parts[name]()
