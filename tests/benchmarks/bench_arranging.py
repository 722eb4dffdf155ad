"""Arrangements: how good their descants and keyboard parts are, how soon they are made, and editing in one.

The first two need the tunes of ../shared/data/melodies. `music`, `speed` or `window` runs one part alone.
"""

import statistics
import sys
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from random import Random

from tests.benchmarks.measuring import command, row, spread, timed

MELODIES = sorted((Path(__file__).parents[3] / "shared/data/melodies").glob("*.mxl"))


def descant_counts(score):
    from chimp_studio.harmony.breaches import parallels
    from chimp_studio.music import note_at

    descant, tune, lowest = score.sounding(0), score.sounding(score.tune), len(score.choir) - 1
    ticks = [t for t in range(0, score.length, 4) if note_at(descant, t) and note_at(tune, t)]
    pairs = Counter(each.voices[1] for each in parallels(score, 0, score.length) if each.voices[0] == 0)
    pitches, own, theirs = [n.pitch for n in descant], {n.start for n in descant}, {n.start for n in tune}
    peak = descant[pitches.index(max(pitches))]
    return Counter(
        descants=1,
        notes=len(descant),
        moments=len(ticks),
        above=sum(note_at(descant, t).pitch > note_at(tune, t).pitch for t in ticks),
        onsets=len(own | theirs),
        unshared=len(own ^ theirs),
        small=sum(abs(a - b) <= 4 for a, b in pairwise(pitches)),
        outer=pairs[score.tune] + pairs[lowest],
        inner=pairs.total() - pairs[score.tune] - pairs[lowest],
        outside=sum(not 60 <= pitch <= 81 for pitch in pitches),
        peak=pitches.count(peak.pitch) == 1 and peak.pitch > max(n.pitch for n in tune),
    )


def bench_music(paths):
    from chimp_studio import formats
    from chimp_studio.compose.arranging.hands import stretches
    from chimp_studio.compose.arranging.plans import parse_plan
    from chimp_studio.document.arrangement_planning import arrange
    from chimp_studio.harmony.breaches import parallels

    for style in ("hymnal", "bach"):
        n, plan = Counter(), parse_plan("intro,unison,descant,last+1")
        for path in paths:
            for section in arrange(formats.read(path).project, plan, style=style).arrangement.sections:
                if (score := section.score).choir[0].role == "descant":
                    n += descant_counts(score)
                elif score.choir[0].role == "keyboard":
                    chords = len({note.start for line in score.voices for note in line})
                    n += Counter(chords=chords, wide=len(list(stretches(score))))
                    n += Counter(parallel=len(list(parallels(score, 0, score.length))))
        what = f"{n['descants']} descants over {len(paths)} tunes, {style}"
        row(f"{what}: time above the tune", f"{n['above'] / n['moments']:.0%}")
        row("… onsets not shared with the tune", f"{n['unshared'] / n['onsets']:.0%}")
        row("… intervals of a third or less", f"{n['small'] / (n['notes'] - n['descants']):.0%}")
        row("… with one high point, above the tune's", f"{n['peak']} of {n['descants']}")
        row(
            "… parallels with tune or bass; with inner voices",
            f"{n['outer']}; {n['inner']} in {n['notes']} notes",
            "0",
        )
        row("… notes outside C4 to A5", n["outside"], "0")
        row(
            f"Keyboard, {style}: hands over an octave; parallels",
            f"{n['wide']}; {n['parallel']} in {n['chords']} chords",
            "0",
        )


def bench_speed(paths):
    from chimp_studio import formats
    from chimp_studio.document.arrangement_planning import arrange
    from chimp_studio.music import Choir

    tunes = [formats.read(path).project for path in paths]
    for style, letters in (("hymnal", "SATB"), ("bach", "SATB"), ("gospel", "SAB"), ("hymnal", "SSATB")):
        choir = Choir.parse(letters)
        times = [timed(lambda t=tune, c=choir, s=style: arrange(t, choir=c, style=s)) for tune in tunes]
        measured = f"{statistics.median(times):.2f} s median, {max(times):.2f} s at most"
        row(f"Arrange all the verses of {len(tunes)} bare tunes, {style}, {letters}", measured, "1 s")
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("musicxml", "pdf"):
            nicaea, out = paths[0].with_name("nicaea.mxl"), Path(folder, f"out.{kind}")
            row(f"`arrange nicaea.mxl -o out.{kind}`", command("arrange", nicaea, "-o", out, "--seed", 1))


def bench_window():
    from chimp_studio.compose.arranging.plans import parse_plan
    from chimp_studio.document.arrangement import behind
    from chimp_studio.music import SATB
    from chimp_studio.workspace.composing import recompose
    from tests.benchmarks.bench_window import bench_pins, open_piece, private_home, studio

    with private_home(), studio() as musician:
        workspace, sections = musician.workspace, musician.window.section_tabs.sections
        open_piece(musician, 16)
        recompose(workspace, "Style", style="hymnal")
        musician.rest()
        musician.press("F5")
        bench_pins(musician, "16 bars, not arranged", 40)
        start = time.perf_counter()
        sections.arrange(parse_plan("intro,unison,harmony,tenor,upper,descant,last"), SATB, "hymnal")
        musician.until(lambda: workspace.project.arrangement and musician.roll.up_to_date)
        row("Arrange six verses of 16 bars, to painted", f"{time.perf_counter() - start:.2f} s", "1 s")
        for index, name in ((1, "unison"), (2, "harmony"), (5, "descant")):
            sections.open(index)
            musician.rest()
            bench_pins(musician, f"the {name} verse of six", 40)
        rng, following, turning = Random(1), [], []
        for _ in range(15):
            index = rng.choice([each for each in range(1, 7) if each != sections.current])
            turning.append(timed(lambda index=index: sections.open(index), musician.painted))
            musician.rest()
            note = rng.choice(musician.score.sounding(tune := musician.score.tune))
            workspace.select(musician.score.region(note.start, note.end)._replace(voices=(tune,)))
            musician.rest()
            caught_up = lambda: not workspace.busy and not behind(workspace.project)  # noqa: E731
            following.append(
                timed(lambda: musician.press("Up"), lambda until=caught_up: musician.until(until))
            )
            musician.rest()
        row("Open another section, to painted", spread(turning))
        row("An edit to the tune, to all six verses mended, with the pause", spread(following))


if __name__ == "__main__":
    parts = sys.argv[1:] or ["music", "speed", "window"]
    if "music" in parts and MELODIES:
        bench_music(MELODIES)
    if "speed" in parts and MELODIES:
        bench_speed(MELODIES[::6])
    if "window" in parts:
        bench_window()
