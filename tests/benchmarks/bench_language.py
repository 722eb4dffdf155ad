"""The language model, from the folder that CHIMP_STUDIO_LANGUAGE_MODEL names.

`speed` or `sense` runs only that half. `sense` writes 200 stanzas, and prints them on the standard error.
None of these subjects was used in choosing the weights.
"""

import os
import sys
import time
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from chimp_studio.downloads import fetch
from chimp_studio.text import writing
from chimp_studio.text.controls import DICTIONS, WordControls
from chimp_studio.text.language import catalogue, loading
from chimp_studio.text.stanzas import Request
from chimp_studio.text.verse import metre_lines
from chimp_studio.text.wordplay.mnemonics import mnemonics
from tests.benchmarks.bench_window import bench_pins, open_piece, private_home, studio
from tests.benchmarks.measuring import command, peak_memory, row, spread, timed

MELODIES = Path(__file__).parents[3] / "shared" / "data" / "melodies"
TUNES = (
    "dix", "duke-street", "evan-eva", "federal-street", "hamburg", "kingsfold", "o-waly-waly",
    "regent-square", "slane", "st-cross",
)  # fmt: skip
# The encoder chooses among the first twenty.
SUBJECTS = (
    "the first snow", "baking bread", "a baptism", "soldiers coming home", "the desert", "a football match",
    "bees", "a hospital nurse", "climbing a mountain", "the stars", "a rainy day", "a library", "coal miners",
    "a rose garden", "the nativity", "fishing", "autumn", "a campfire", "a choir", "horses",
    "a lighthouse", "growing old", "a new house", "the rainforest", "a teacher", "the circus", "Pentecost",
    "a bicycle", "refugees", "an old clock", "the beach", "a market", "hunger", "a butterfly", "the wind",
    "a bridge", "patience", "a volcano", "a letter", "my sister", "a shepherd", "the moon landing",
    "a castle", "knitting", "a waterfall", "justice", "an owl", "a painter",
    "New Year's Eve", "a rainbow",
)  # fmt: skip
LISTS = (
    "F C G D A E B", "A C E G", "G B D F A", "E A D G B E", "north east south west",
    "Ionian Dorian Phrygian Lydian Mixolydian Aeolian Locrian", "soprano alto tenor bass",
    "Huron Ontario Michigan Erie Superior", "Matthew Mark Luke John Acts Romans",
    "hydrogen helium lithium beryllium boron carbon",
)  # fmt: skip


def about(number, lines):
    controls = WordControls(about=SUBJECTS[number], diction=DICTIONS[number % len(DICTIONS)])
    return Request(lines, controls)


def bench_speed():
    first, whole, words, others, processor = [], [], [], [], []
    writing.warm(WordControls(), 5, lambda share: None)
    with peak_memory() as peak:
        for number in range(10):
            request, rng = about(number, metre_lines(("CM", "LM")[number % 2])), np.random.default_rng(number)
            times, start, used = [], time.perf_counter(), time.process_time()
            lines = writing.write(
                request, rng, lambda _, times=times: times.append(time.perf_counter())
            ).lines
            processor.append(time.process_time() - used)
            first.append(times[0] - start)
            whole.append(times[-1] - start)
            request = request._replace(lines=lines)
            words += [timed(partial(writing.suggest, request, line, 3)) for line in (0, 2, 3)]
            others += [timed(partial(writing.other_lines, request, 2, rng))] if number < 3 else []
    row("Library: a stanza of four lines", spread(whole), "2.5 s")
    row("Library: the processor's time for it, in all threads", spread(processor))
    row("Library: its first line", spread(first), "0.8 s")
    row("Library: a word's alternatives", spread(words), "0.3 s")
    row("Library: other lines for one place", spread(others))
    row("Library: the most memory", f"{peak.megabytes:.0f} MB", "900 MB")
    row("Command line: a stanza", command("words", "lyrics", "--about", SUBJECTS[0], statuses=(0,)))


def bench_window():
    with studio() as musician:
        controller, workspace = musician.window.words.controller, musician.workspace
        open_piece(musician, 16)
        controller.warm_up()
        musician.rest()
        bench_pins(musician, "with the language model idle", 30)
        with peak_memory(psutil.Process(workspace.jobs.workers["words"].pid)) as peak:
            project = replace(workspace.project, words=WordControls(about=SUBJECTS[0]))

            def write_on(_=None):
                controller.ask(
                    "bench", "chimp_studio.document.words_writing:write_verse", project, done=write_on
                )

            write_on()
            bench_pins(musician, "while the language model writes", 30)
            workspace.jobs.cancel("bench")
        row("Window: the most memory of the words process", f"{peak.megabytes:.0f} MB", "900 MB")


def requests():
    """The name of a group, and a request. The last 130 have random demands."""
    from chimp_studio import formats
    from chimp_studio.text.singing.underlay import frame
    from tests.language.checking import with_demands

    for number in range(len(SUBJECTS)):
        yield "subjects", about(number, metre_lines(("CM", "LM")[number % 2]))
    for _ in range(20):
        yield "seeds", about(6, metre_lines("CM"))
    shapes = [(name, metre_lines(name)) for name in ["CM"] * 50 + ["LM"] * 40 + ["8.7.8.7 D"] * 20]
    for name in TUNES if MELODIES.is_dir() else ():
        score = formats.read(MELODIES / f"{name}.mxl").project.score
        shapes += [(name, [line._replace(words=()) for line in frame(score, 0).lines])] * 2
    for number, (name, lines) in enumerate(shapes):
        yield name, with_demands(about(number % 20, lines), np.random.default_rng(number))


def bench_sense(model):
    from tests.language.checking import faults, scripture_runs
    from tests.language.encoder import guess_subjects
    from tests.text.proofreading import sounds, words_in

    written, right, stayed = [], 0, 0
    for seed, (group, request) in enumerate(requests()):
        shown = []
        lines, notes = writing.write(request, np.random.default_rng(seed), shown.append)
        stayed += words_in(shown[0][0].text) == words_in(lines[0].text)
        found = faults(request, lines, scripture_runs(request.max_copy + 1))
        right += not found
        written.append((group, request.controls.about, [line.text for line in lines]))
        print(
            seed,
            group,
            request.controls.about,
            " / ".join(written[-1][2]),
            *found,
            *notes,
            sep=" | ",
            file=sys.stderr,
        )
    row("Stanzas that keep every constraint", f"{right} of {len(written)}", "all")
    row("Stanzas that keep the first line that was shown", f"{stayed} of {len(written)}")
    words = words_in(" ".join(line for *_, lines in written for line in lines))
    row("Words whose stress CMUdict could not check", f"{sum(not sounds(w) for w in words)} of {len(words)}")

    judged = [(group, subject, " ".join(lines)) for group, subject, lines in written if group != "seeds"]
    judged = [each for each in judged if each[1] in SUBJECTS[:20]]
    guesses = guess_subjects(SUBJECTS[:20], [each[1:] for each in judged])
    hits = [guess == subject for guess, (_, subject, _) in zip(guesses, judged, strict=True)]
    row(
        "Stanzas whose subject is picked from twenty, without its words", f"{sum(hits)} of {len(hits)}", "75%"
    )
    row("The same, of those with no demands", f"{sum(hits[:20])} of 20")
    row("The same, of those with demands", f"{sum(hits[20:])} of {len(hits) - 20}")

    content = set(model.vocabulary.words[model.vocabulary.content(model.chain)].tolist())
    phrases = Counter()
    for lines in (lines for group, _, lines in written if group == "subjects"):
        for meant in ([word for word in words_in(line) if word in content] for line in lines):
            phrases.update(" ".join(meant[at : at + 3]) for at in range(len(meant) - 2))
    row(
        "Over 50 subjects, the commonest three content words running in a line",
        "“{}”, {}×".format(*phrases.most_common(1)[0]),
        "2×",
    )
    seeded = [tuple(words_in(line)) for group, _, lines in written if group == "seeds" for line in lines]
    row("Over 20 seeds of one subject, distinct lines", f"{len(set(seeded))} of {len(seeded)}", "90%")
    for items in LISTS:
        print(
            items,
            *mnemonics(items.split(), WordControls(model="language"), 1).sentences,
            sep=" | ",
            file=sys.stderr,
        )


def main():
    if not (folder := os.environ.get("CHIMP_STUDIO_LANGUAGE_MODEL")):
        row("Not measured: CHIMP_STUDIO_LANGUAGE_MODEL names no folder", "")
        return
    halves = sys.argv[1:] or ["speed", "sense"]
    with private_home():
        fetch(catalogue.STANDARD, Path(folder))
        row(
            "Command line: the first stanza, which prepares the model",
            command("words", "lyrics", statuses=(0,)),
        )
        if "speed" in halves:
            bench_speed()  # first, or its memory would include what the window leaves behind
            bench_window()
        if "sense" in halves:
            bench_sense(loading.load(catalogue.STANDARD))


if __name__ == "__main__":
    main()
