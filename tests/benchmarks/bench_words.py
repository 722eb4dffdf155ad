"""Lyrics, corpora and word tools: how right, and how quick. `--full` adds stanzas and the largest corpus."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from chimp_studio.chorales.compose import compose
from chimp_studio.document import words_setting, words_writing
from chimp_studio.document.project import Project
from chimp_studio.document.words import Shape
from chimp_studio.errors import InputError
from chimp_studio.music import Key, Meter, Score
from chimp_studio.text.controls import WordControls
from chimp_studio.text.lyrics.pinning import with_pins
from chimp_studio.text.lyrics.stanza import write_stanza
from chimp_studio.text.model import scripture
from chimp_studio.text.model.library import open_library
from chimp_studio.text.singing.underlay import stops, text_of
from chimp_studio.text.verse import metre_lines, rhyme_groups
from chimp_studio.text.wordplay.mnemonics import mnemonics
from chimp_studio.text.wordplay.twisters import twisters
from tests.benchmarks.measuring import row
from tests.pieces import chorale
from tests.text import proofreading

TEXTS = Path(__file__).parents[3] / "shared" / "data" / "texts"
PINS = ["light", "grace", "river", "morning", "mercy", "snow", "alone", "today", "robot", "rejoice", "stone"]
FULL = "--full" in sys.argv


def timed(job):
    start = time.perf_counter()
    return job(), 1000 * (time.perf_counter() - start)


def spread(times):
    return f"median {np.median(times):.0f} ms, p95 {np.percentile(times, 95):.0f} ms"


def apart(*arguments):
    """The seconds and the peak megabytes of a new Python process."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        [sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as child:
        while child.poll() is None:
            peak = max(peak, child.memory_info().rss)
            time.sleep(0.01)
    assert child.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def readiness(name, controls, first="", later=""):
    code = "from chimp_studio.text.model.library import WordControls, open_library;"
    code += f"open_library({controls!r}).copies"
    seconds, megabytes = apart("-c", code)
    size = len(open_library(controls).corpus.text)
    row(
        f"{name} ({size:,} words): first build, in a new process",
        f"{seconds:.1f} s, {megabytes:.0f} MB",
        first,
    )
    row(f"{name}: ready from the cache, in a new process", f"{apart('-c', code)[0]:.2f} s", later)


def random_pin(lines, rng):
    """A word from PINS wherever its stress falls on the beat."""
    word, number = rng.choice(PINS), rng.integers(len(lines))
    pattern = proofreading.stresses(proofreading.sounds(word)[0])
    starts = [at for at in range(len(lines[number].beats) - len(pattern)) if (at + pattern.find("1")) % 2]
    return word, number, rng.choice(starts)


def stanzas(name, controls, source, count):
    library, rng, copied = open_library(controls), np.random.default_rng(1), proofreading.runs(source, 6)
    right, unread, tallies, times, seen = 0, 0, [], [], set()
    for turn in range(count):
        lines, scheme = metre_lines(("CM", "LM", "SM")[turn % 3]), ("ABCB", "ABAB")[turn % 2]
        word, number, at = random_pin(lines, rng)
        pinned = with_pins(lines, [f"{number + 1}:{at + 1}={word}"])
        stanza, spent = timed(partial(write_stanza, library, pinned, replace(controls, rhyme=scheme), 5, rng))
        times.append(spent)
        texts = [line.text for line in stanza.lines]
        seen |= {tuple(proofreading.words_in(text)) for text in texts}
        # Where CMUdict cannot say a word, the line's own syllables are all there is to count.
        readable = [
            (text, len(line.beats))
            for text, line in zip(texts, lines, strict=True)
            if proofreading.readings(text)
        ]
        unread += len(texts) - len(readable)
        found = [proofreading.stress_tally(*line) for line in readable]
        tallies += filter(None, found)
        ends = [proofreading.words_in(text)[-1] for text in texts]
        checks = {
            "syllables": all(found) and all(line.complete for line in stanza.lines),
            "rhyme": all(proofreading.rhyme(ends[a], ends[b]) for a, b in rhyme_groups(scheme, 4)),
            "pin": any(each.start == at and each.plain == word for each in stanza.lines[number].words),
            "copy": not proofreading.runs(" ".join(texts), 6) & copied,
        }
        right += all(checks.values())
        if not all(checks.values()):
            print(
                [check for check, passed in checks.items() if not passed], " / ".join(texts), file=sys.stderr
            )
    on, total = np.sum(tallies, axis=0)
    row(
        f"{name}: CM, LM and SM stanzas with right syllables, rhymes and pins, and no copy over 5 words",
        f"{right} of {count}",
        "all",
    )
    row(
        f"{name}: stresses of longer words on the beat, by CMUdict (less {unread} lines that it cannot say)",
        f"{on / total:.1%} of {total}",
        "95%",
    )
    row(f"{name}: distinct lines in those stanzas", f"{len(seen) / (4 * count):.0%}")
    row(f"{name}: a new stanza with a pin", spread(times), "300 ms")


def pins(name, project, count, target="p95 100 ms"):
    """Anywhere at all, as a musician might: against the stress, or on the rhyme."""
    rng, times, lists = np.random.default_rng(2), [], []
    words_writing.warm(project)
    for _ in range(count):
        tick = rng.choice([stop.tick for stop in stops(project.score, 0)])
        lists.append(timed(partial(words_writing.suggest, project, 0, tick))[1])
        times.append(timed(partial(words_writing.pin_words, project, 0, tick, str(rng.choice(PINS))))[1])
    row(f"{name}: a pinned word", spread(times), target)
    row(f"{name}: the words that fit a place", spread(lists))


def hymn(controls):
    project, _ = words_setting.frame_for_hymn(
        Project(Score(()), words=controls), metre_lines("CM"), 2, Shape(Key(), Meter())
    )
    return replace(project, score=compose(project.score, project.controls))


def long_piece():
    project = chorale(160)
    worded, spent = timed(lambda: words_writing.write_verse(project))
    text = text_of(worded.verses[0], project.score)
    row(f"a verse for 160 bars ({len(text.splitlines())} lines)", f"{spent:.0f} ms")
    row(
        "laying that verse, as typed text, under the tune",
        f"{timed(lambda: words_setting.lay_words(project, text))[1]:.0f} ms",
    )
    pins("160 bars", worded.into(project), 20)


def tools():
    answers = []
    for letter in "abcdefghijklmnopqrstuvwxyz":
        try:
            found, spent = timed(partial(twisters, letter, 6, WordControls(order=1), 1))
            assert [word[0] for word in found.sentences[0].lower().split()] == [letter] * 6
            answers.append(spent)
        except InputError as error:
            assert "no word" in str(error)
    row(
        "six-word twisters, with their counts of solutions",
        f"{len(answers)} letters, {spread(answers)}; {26 - len(answers)} with no word in the corpus",
        "26 in all",
    )
    for items in (PINS[:5], PINS * 2):
        spent = timed(partial(mnemonics, items, WordControls(), 10))[1]
        row(f"mnemonics for {len(items)} words", f"{spent:.0f} ms")


def command_line(folder):
    for job in (["lyrics"], ["mnemonic", *PINS[:5]], ["twister", "s"], ["hymn", "-o", f"{folder}/hymn.mid"]):
        row(
            f"command line: words {job[0]}",
            f"{apart('-m', 'chimp_studio', 'words', *job, '--seed', '1')[0]:.2f} s",
        )


def window(project):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from chimp_studio.ui.studio import Studio
    from chimp_studio.ui.words.desk import Place
    from chimp_studio.workspace import Workspace
    from tests.playback.rig import Rig
    from tests.ui.musician import Musician

    application = QApplication([])
    musician = Musician(Studio(Workspace(project), Rig().launch))
    lane, rng, times = musician.window.words, np.random.default_rng(3), []
    for _ in range(30):
        lane.edit_at(Place(0, rng.choice([stop.tick for stop in stops(project.score, 0)])))
        musician.type(rng.choice(PINS))
        musician.rest()
        times.append(
            timed(
                lambda: (
                    musician.press("Return"),
                    musician.until(lambda: not lane.desk.typed),
                    lane.repaint(),
                )
            )[1]
        )
        musician.workspace.undo()
    row("window: from Enter on a pinned word to the painted answer", spread(times), "p95 100 ms")
    musician.window.guard = None
    musician.window.close()
    application.quit()


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["CHIMP_STUDIO_HOME"] = home
        count, default = 200 if FULL else 48, WordControls()
        readiness("default corpus", default, "15 s", "1 s")
        project = hymn(default)
        pins("default corpus", project, count)
        source = " | ".join(line for book in scripture.books() for _, line in book.lines)
        stanzas("default corpus", default, source, count)
        long_piece()
        tools()
        command_line(home)
        window(project)
        if TEXTS.is_dir():
            verse = WordControls(scripture=False, books=(str(TEXTS / "verse"),))
            readiness("verse", verse)
            pins("verse", hymn(verse), count)
            stanzas(
                "verse",
                verse,
                " ".join(path.read_text("utf-8") for path in (TEXTS / "verse").iterdir()),
                count,
            )
        if TEXTS.is_dir() and FULL:
            everything = WordControls(scripture=False, books=(str(TEXTS),))
            readiness("verse and novels", everything, "90 s, 1,500 MB")
            pins("verse and novels", hymn(everything), 40, "")


if __name__ == "__main__":
    main()
